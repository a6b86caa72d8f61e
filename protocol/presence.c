#include "protocol/presence.h"

#include "protocol/state.h"
#include "world/base/error.h"

bool ll__presence_set(ll_session *session, const cJSON *params, ll_error *error) {
    ll_presence *presence = &session->presence;
    ll_presence_totals *totals = &session->service->presence;
    uint64_t person = presence->person ? presence->person : totals->people + 1;
    const char *author = ll_author_or_default(ll_json_text(params, "author"));
    const char *name = ll_json_text(params, "name");
    const cJSON *selection = ll_json_member(params, "selection");

    ll_text json = {0};
    ll_write_begin_object(&json);
    ll_write_uint(ll_write_key(&json, "person"), person);
    ll_write_string(ll_write_key(&json, "author"), author);
    ll_write_string(ll_write_key(&json, "name"), name ? name : author);
    ll_write_begin_array(ll_write_key(&json, "selection"));
    for (const cJSON *guid = selection ? selection->child : NULL; guid; guid = guid->next)
        ll_write_json(&json, guid);
    ll_write_end_array(&json);
    ll_write_end_object(&json);
    if (json.size > LL_PRESENCE_BYTES_MAX) {
        ll_text_free(&json);
        ll_fail(error, LL_ERROR_LIMIT, "a presence may take at most %d bytes",
                LL_PRESENCE_BYTES_MAX);
        return ll_error_at(error, "/selection");
    }

    if (!presence->person) totals->people++;
    totals->changes++;
    ll_text_free(&presence->json);
    *presence = (ll_presence){person, json};
    return true;
}

void ll__presence_end(ll_session *session) {
    if (session->presence.person) session->service->presence.changes++;
    ll_text_free(&session->presence.json);
}

void ll__presence_write(const ll_service *service, ll_text *out) {
    ll_write_begin_array(out);
    LL_VEC_EACH (ll_session *, session, &service->sessions) {
        const ll_text *json = &(*session)->presence.json;
        if (json->size) ll_write_raw(out, json->data, json->size);
    }
    ll_write_end_array(out);
}
