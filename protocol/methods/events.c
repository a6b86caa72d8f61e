/* Subscribing to what systems raise. */
#include "protocol/methods/shapes.h"
#include "protocol/methods/subscribe.h"
#include "protocol/methods/table.h"
#include "protocol/streams/streams.h"
#include "world/base/error.h"

static bool check_type(const ll_schema *schema, const char *name, ll_error *error) {
    if (ll_schema_find(schema, name)) return true;
    ll_suggestion suggestion = {.given = name};
    for (ll_type_id id = 1; id <= ll_schema_count(schema); id++)
        ll_suggestion_offer(&suggestion, ll_schema_type(schema, id)->name);
    ll_fail(error, LL_ERROR_INVALID, "unknown type \"%s\"", name);
    return ll_error_suggest(error, &suggestion);
}

static bool events_subscribe(ll_call *call) {
    const cJSON *types = ll_json_member(call->params, "types");
    size_t index = 0;
    for (const cJSON *name = types ? types->child : NULL; name; name = name->next, index++) {
        if (check_type(ll_link_schema(call->service->link), name->valuestring, &call->error))
            continue;
        ll_error_in_index(&call->error, index);
        return ll_error_in_key(&call->error, "types");
    }
    return ll__subscribe_check_room(call) &&
           ll__subscribe_reply(call, ll__event_stream_open(call->session, types));
}

static const ll_shape PARAMS[] = {LL_TYPES_PARAM("types", "Only these; all if absent."), {0}};

const ll_method ll__event_methods[] = {
    {"events.subscribe", "Sends events.raised, with the events of each tick.", PARAMS,
     LL_OBJECT_OF(ll__subscription_result), events_subscribe},
    {0},
};
