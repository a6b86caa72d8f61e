/* A session lists only keys that the world holds, so the world's bound is the list's too. */
#include "protocol/keys.h"

#include <assert.h>

#include "protocol/methods/record.h"

static bool holds(const ll_held_keys *keys, const ll_string *name) {
    for (uint32_t i = 0; i < keys->count; i++)
        if (keys->names[i] == name) return true;
    return false;
}

static void drop(ll_held_keys *keys, const ll_string *name) {
    for (uint32_t i = 0; i < keys->count; i++) {
        if (keys->names[i] != name) continue;
        keys->names[i] = keys->names[--keys->count];
        ll_blob_release(name);
        return;
    }
}

bool ll__keys_input(ll_service *service, ll_session *session, const char *key, bool down,
                    ll_error *error) {
    ll_world *world = ll_link_world(service->link);
    if (!ll_world_input(world, key, down, error)) return false;

    const ll_string *name = ll_string_make(ll_world_pool(world), key);
    if (!down) {
        LL_VEC_EACH (ll_session *, other, &service->sessions)
            drop(&(*other)->keys, name);
    } else if (session && session->desc.streams && !holds(&session->keys, name)) {
        ll_held_keys *keys = &session->keys;
        assert(keys->count < LL_KEYS_HELD_MAX);
        keys->names[keys->count++] = ll_blob_retain(name);
    }
    ll_blob_release(name);
    return true;
}

void ll__keys_release(ll_session *session) {
    ll_service *service = session->service;
    while (session->keys.count) {
        const ll_string *name = session->keys.names[--session->keys.count];
        bool held = false;
        LL_VEC_EACH (ll_session *, other, &service->sessions)
            held = held || holds(&(*other)->keys, name);
        ll_error unused;
        if (!held) {
            ll_world_input(ll_link_world(service->link), ll_string_text(name), false, &unused);
            ll__record_key(service, NULL, ll_string_text(name), false);
        }
        ll_blob_release(name);
    }
}

void ll__keys_forget(ll_service *service) {
    LL_VEC_EACH (ll_session *, session, &service->sessions) {
        ll_held_keys *keys = &(*session)->keys;
        while (keys->count)
            ll_blob_release(keys->names[--keys->count]);
    }
}
