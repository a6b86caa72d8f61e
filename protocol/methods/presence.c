/* Showing yourself to the others, and seeing them. */
#include "protocol/methods/shapes.h"
#include "protocol/methods/subscribe.h"
#include "protocol/methods/table.h"
#include "protocol/streams/summary_stream.h"
#include "world/base/error.h"

static uint64_t count_changes(const ll_service *service) {
    return service->presence.changes;
}

static void write_people(const ll_service *service, ll_text *out) {
    ll__presence_write(service, ll_write_key(out, "people"));
}

static bool presence_set(ll_call *call) {
    if (!call->session->desc.streams)
        return ll_fail(&call->error, LL_ERROR_INVALID,
                       "a presence lasts as long as its connection: use the WebSocket at /ws");
    if (!ll__presence_set(call->session, call->params, &call->error)) return false;
    ll_write_begin_object(&call->result);
    ll_write_uint(ll_write_key(&call->result, "person"), call->session->presence.person);
    ll_write_end_object(&call->result);
    return true;
}

static bool presence_list(ll_call *call) {
    ll_write_begin_object(&call->result);
    write_people(call->service, &call->result);
    ll_write_end_object(&call->result);
    return true;
}

static bool presence_subscribe(ll_call *call) {
    static const ll_summary PEOPLE = {"presence.changed", count_changes, write_people};
    return ll__subscribe_check_room(call) &&
           ll__subscribe_reply(call, ll__summary_stream_open(call->session, &PEOPLE));
}

#define PERSON_MEMBER \
    { LL_REQUIRED("person", COUNT, "The connection's number; later arrivals have higher ones.") }

static const ll_shape SET_PARAMS[] = {
    LL_AUTHOR_PARAM,
    {LL_OPTIONAL("name", STRING, "What to call this person; the author if absent."),
     .max = LL_PRESENCE_NAME_BYTES_MAX},
    {LL_OPTIONAL("selection", ARRAY, "The GUIDs that they have selected."), .of = &ll__string_shape,
     .max = LL_PRESENCE_SELECTION_MAX},
    {0},
};

static const ll_shape PERSON[] = {
    PERSON_MEMBER,
    {LL_REQUIRED("author", STRING, "The author of their edits.")},
    {LL_REQUIRED("name", STRING, "What to call them.")},
    {LL_REQUIRED("selection", ARRAY, "GUIDs, which need not exist."), .of = &ll__string_shape},
    {0},
};

#define PEOPLE_MEMBER                                                      \
    {                                                                      \
        LL_REQUIRED("people", ARRAY, "All who have called presence.set."), \
            .of = LL_OBJECT_OF(PERSON)                                     \
    }

const ll_shape ll__presence_changed[] = {
    {LL_REQUIRED("subscription", COUNT, "The number that subscribing returned.")},
    PEOPLE_MEMBER,
    {0},
};

const ll_method ll__presence_methods[] = {
    {"presence.set", "Shows a name and a selection to the others, until this connection ends.",
     SET_PARAMS, LL_OBJECT_OF(LL_MEMBERS(PERSON_MEMBER)), presence_set},
    {"presence.list", "Lists who is here, and what they have selected.", NULL,
     LL_OBJECT_OF(LL_MEMBERS(PEOPLE_MEMBER)), presence_list},
    {"presence.subscribe", "Sends presence.changed, with all who are here.", NULL,
     LL_OBJECT_OF(ll__subscription_result), presence_subscribe},
    {0},
};
