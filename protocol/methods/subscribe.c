/* Beginning and ending subscriptions. */
#include "protocol/methods/subscribe.h"

#include <inttypes.h>
#include <math.h>

#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"

enum { WORLD_RATE_DEFAULT = 30 };

bool ll__subscribe_check_room(ll_call *call) {
    if (!call->session->desc.streams)
        return ll_fail(&call->error, LL_ERROR_INVALID,
                       "this connection cannot carry notifications: subscribe over the WebSocket "
                       "at /ws");
    if (call->session->subscriptions.count == LL_SUBSCRIPTIONS_MAX)
        return ll_fail(&call->error, LL_ERROR_LIMIT,
                       "a connection may have at most %d subscriptions", LL_SUBSCRIPTIONS_MAX);
    return true;
}

uint64_t ll__subscribe_period_ns(const ll_call *call, double default_rate) {
    return (uint64_t)ceil((double)LL_SECOND_NS / ll__param_number(call, "rate", default_rate));
}

bool ll__subscribe_reply(ll_call *call, const ll_subscription *subscription) {
    ll_write_begin_object(&call->result);
    ll_write_uint(ll_write_key(&call->result, "subscription"), subscription->id);
    ll_write_end_object(&call->result);
    return true;
}

static bool scene_subscribe(ll_call *call) {
    if (!ll__subscribe_check_room(call)) return false;
    uint64_t revision = ll_link_revision(call->service->link);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_subscription *subscription = ll__scene_stream_open(call->session);
    ll_write_uint(ll_write_key(out, "subscription"), subscription->id);
    ll_write_uint(ll_write_key(out, "revision"), revision);
    if (!ll__scene_stream_catch_up(subscription, ll__param_count(call, "since", revision)))
        ll_write_bool(ll_write_key(out, "snapshotNeeded"), true);
    ll_write_end_object(out);
    return true;
}

static bool world_subscribe(ll_call *call) {
    ll_filter filter;
    if (!ll__subscribe_check_room(call) ||
        !ll__filter_read(&filter, call->params, ll_link_schema(call->service->link), &call->error))
        return false;
    uint64_t period = ll__subscribe_period_ns(call, WORLD_RATE_DEFAULT);
    return ll__subscribe_reply(call, ll__world_stream_open(call->session, &filter, period));
}

static bool play_subscribe(ll_call *call) {
    return ll__subscribe_check_room(call) &&
           ll__subscribe_reply(call, ll__play_stream_open(call->session));
}

static bool unsubscribe(ll_call *call) {
    uint64_t id = ll__param_count(call, "subscription", 0);
    if (!ll__subscription_end(call->session, id)) {
        ll_fail(&call->error, LL_ERROR_INVALID, "this connection has no subscription %" PRIu64, id);
        return ll_error_in_key(&call->error, "subscription");
    }
    ll_write_null(&call->result);
    return true;
}

const ll_shape ll__subscription_result[] = {
    {LL_REQUIRED("subscription", COUNT, "The number that its notifications carry.")},
    {0},
};

static const ll_shape SCENE_PARAMS[] = {
    {LL_OPTIONAL("since", COUNT, "The last revision that the client saw.")},
    {0},
};

static const ll_shape SCENE_RESULT[] = {
    {LL_REQUIRED("subscription", COUNT, "The number that its notifications carry.")},
    {LL_REQUIRED("revision", COUNT, "The revision now; what was missed leads up to it.")},
    {LL_OPTIONAL("snapshotNeeded", BOOL,
                 "What followed `since` is not known: read the scene again.")},
    {0},
};

static const ll_shape WORLD_PARAMS[] = {
    LL_FILTER_PARAMS,
    LL_RATE_PARAM("How often a second the changes made by systems are sent; 30 if absent."),
    {0},
};

const ll_method ll__subscription_methods[] = {
    {"scene.subscribe", "Sends scene.changed for each edit, and scene.opened for a new scene.",
     SCENE_PARAMS, LL_OBJECT_OF(SCENE_RESULT), scene_subscribe},
    {"world.subscribe", "Sends world.changed, which mirrors the entities that match a filter.",
     WORLD_PARAMS, LL_OBJECT_OF(ll__subscription_result), world_subscribe},
    {"play.subscribe", "Sends play.changed, with the state of play and whether edits are unsaved.",
     NULL, LL_OBJECT_OF(ll__subscription_result), play_subscribe},
    {"unsubscribe", "Ends a subscription.", ll__subscription_result,
     &(const ll_shape){.kind = LL_SHAPE_NULL}, unsubscribe},
    {0},
};
