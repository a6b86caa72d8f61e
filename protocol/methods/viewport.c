/* Subscribing to viewport frames, and telling the server what the camera sees. */
#include "protocol/viewport/viewport.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "protocol/methods/shapes.h"
#include "protocol/methods/subscribe.h"
#include "protocol/methods/table.h"
#include "protocol/viewport/sight.h"
#include "world/base/error.h"

enum { RATE_DEFAULT = 60, MATRIX_NUMBERS = 16 };

static bool read_lens(ll_call *call, const cJSON *camera, ll_lens *lens) {
    double clip[MATRIX_NUMBERS] = {0};
    int count = 0;
    for (const cJSON *number = camera->child; number && count < MATRIX_NUMBERS;
         number = number->next)
        clip[count++] = number->valuedouble;
    if (count == MATRIX_NUMBERS && ll__lens_make(lens, clip, ll__param_number(call, "margin", 0),
                                                 ll__param_number(call, "minSize", 0)))
        return true;
    ll_fail(&call->error, LL_ERROR_INVALID,
            "expected the 16 numbers of a matrix from the world to clip space");
    return ll_error_in_key(&call->error, "camera");
}

static bool check_extents(ll_call *call, const cJSON *extents) {
    for (const cJSON *extent = extents ? extents->child : NULL; extent; extent = extent->next) {
        if (cJSON_IsNumber(extent) && extent->valuedouble >= 0) continue;
        ll_fail(&call->error, LL_ERROR_INVALID, "expected a number that is not negative");
        ll_error_in_key(&call->error, extent->string);
        return ll_error_in_key(&call->error, "extents");
    }
    return true;
}

static bool read_gaze(ll_call *call, ll_gaze *gaze, ll_lens *lens) {
    const cJSON *camera = ll_json_member(call->params, "camera");
    *gaze = (ll_gaze){.lens = camera ? lens : NULL,
                      .keep = ll_json_member(call->params, "keep"),
                      .extents = ll_json_member(call->params, "extents")};
    return (!camera || read_lens(call, camera, lens)) && check_extents(call, gaze->extents);
}

static bool subscribe(ll_call *call) {
    const ll_link *link = call->service->link;
    ll_gaze gaze;
    ll_lens lens;
    ll_filter filter;
    if (!ll__subscribe_check_room(call) || !read_gaze(call, &gaze, &lens) ||
        !ll__filter_read(&filter, call->params, ll_link_schema(link), &call->error))
        return false;
    ll_styler styler;
    if (!ll__styler_read(&styler, &filter, ll_json_member(call->params, "overlays"),
                         ll_link_registry(link), &call->error)) {
        ll__filter_free(&filter);
        return false;
    }
    const char *state = ll__param_text(call, "state");
    if (state && strcmp(state, "editing") == 0) {
        ll__filter_free(&filter);
        return ll__subscribe_reply(call, ll__editing_view_open(call->session, &styler));
    }
    bool culls = gaze.lens || ll__param_flag(call, "cull");
    return ll__subscribe_reply(call, ll__live_view_open(call->session, &filter, &styler,
                                                        ll__subscribe_period_ns(call, RATE_DEFAULT),
                                                        culls ? &gaze : NULL));
}

static ll_subscription *find_culling(ll_call *call) {
    uint64_t id = ll__param_count(call, "subscription", 0);
    LL_VEC_EACH (ll_subscription *, subscription, &call->session->subscriptions)
        if ((*subscription)->id == id && ll__live_view_culls(*subscription)) return *subscription;
    ll_fail(&call->error, LL_ERROR_INVALID,
            "this connection has no subscription %" PRIu64
            " to the live state with `cull` or `camera`",
            id);
    ll_error_in_key(&call->error, "subscription");
    return NULL;
}

static bool await_look(ll_call *call) {
    const ll_subscription *subscription = find_culling(call);
    if (!subscription) return false;
    /* Within the batch that made it, it cannot send yet. */
    if (subscription->announced && !ll__live_view_has_looked(subscription))
        return ll__call_wait(call, await_look);
    ll_write_null(&call->result);
    return true;
}

static bool look(ll_call *call) {
    ll_gaze gaze;
    ll_lens lens;
    ll_subscription *subscription = find_culling(call);
    if (!subscription || !read_gaze(call, &gaze, &lens)) return false;
    ll__live_view_look(subscription, &gaze);
    return await_look(call);
}

static bool list_overlays(ll_call *call) {
    const ll_registry *registry = ll_link_registry(call->service->link);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "overlays"));
    LL_VEC_EACH (const ll_overlay_desc, overlay, &registry->overlays) {
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "title"), overlay->title);
        ll_write_string(ll_write_key(out, "type"), overlay->type);
        ll_write_bool(ll_write_key(out, "shown"), overlay->shown);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
    ll_write_end_object(out);
    return true;
}

static const ll_shape ANY_NUMBER = {.kind = LL_SHAPE_NUMBER, .min = -FLT_MAX};
static const ll_shape METRES = {.kind = LL_SHAPE_NUMBER};
static const char *const STATES[] = {"live", "editing", NULL};

#define GAZE_PARAMS                                                                               \
    {LL_OPTIONAL("camera", ARRAY,                                                                 \
                 "From the world to clip space, column-major; else an overview."),                \
     .of = &ANY_NUMBER, .max = MATRIX_NUMBERS},                                                   \
        {LL_OPTIONAL("margin", NUMBER, "Metres past the edges of the view that count as seen.")}, \
        {LL_OPTIONAL("minSize", NUMBER,                                                           \
                     "The share of the view's height under which a mesh is unseen.")},            \
        {LL_OPTIONAL("keep", ARRAY, "The GUIDs to send even when unseen, in place of the last."), \
         .of = &ll__string_shape, .max = LL_KEPT_MAX},                                            \
    {                                                                                             \
        LL_OPTIONAL("extents", OBJECT, "The largest coordinate of each glTF mesh, by its name."), \
            .of = &METRES                                                                         \
    }

static const ll_shape SUBSCRIBE_PARAMS[] = {
    LL_TYPES_PARAM("components", "The types that make up an entity's look; none if absent."),
    LL_TYPES_PARAM("overlays", "The titles of the overlays to draw into looks."),
    {LL_OPTIONAL("state", STRING, "The running world (the default), or what Stop would make it."),
     .values = STATES},
    LL_RATE_PARAM("How often a second the changes made by systems are sent; 60 if absent."),
    {LL_OPTIONAL("cull", BOOL, "Send only what is seen of the live state; `camera` implies it.")},
    GAZE_PARAMS,
    {0},
};

static const ll_shape LOOK_PARAMS[] = {
    {LL_REQUIRED("subscription", COUNT, "One of viewport.subscribe that culls.")},
    GAZE_PARAMS,
    {0},
};

static const ll_shape OVERLAY[] = {
    {LL_REQUIRED("title", STRING, "Several may share one, and are then switched together.")},
    {LL_REQUIRED("type", STRING, "It draws the entities that have this.")},
    {LL_REQUIRED("shown", BOOL, "Whether its switch should start on.")},
    {0},
};

static const ll_shape OVERLAYS_RESULT[] = {
    {LL_REQUIRED("overlays", ARRAY, "As the modules added them."), .of = LL_OBJECT_OF(OVERLAY)},
    {0},
};

const ll_method ll__viewport_methods[] = {
    {"viewport.subscribe", "Sends binary frames with the matrix and look of each entity in view.",
     SUBSCRIBE_PARAMS, LL_OBJECT_OF(ll__subscription_result), subscribe},
    {"viewport.look", "Moves a subscription's camera, and answers once what it sees has been sent.",
     LOOK_PARAMS, &(const ll_shape){.kind = LL_SHAPE_NULL}, look},
    {"viewport.overlays", "Lists the overlays that frames can carry.", NULL,
     LL_OBJECT_OF(OVERLAYS_RESULT), list_overlays},
    {0},
};
