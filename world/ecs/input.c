/* What reaches systems from outside the components: keys and random numbers. */
#include <string.h>

#include "world/ecs/storage.h"

static const char key_characters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

static ll__key *find_key(ll__keys *keys, const char *name) {
    for (uint32_t i = 0; i < keys->count; i++)
        if (strcmp(keys->items[i].name, name) == 0) return &keys->items[i];
    return NULL;
}

static void drop_idle_keys(ll__keys *keys) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < keys->count; i++)
        if (keys->items[i].down || keys->items[i].pressed) keys->items[kept++] = keys->items[i];
    keys->count = kept;
}

bool ll_world_input(ll_world *world, const char *key, bool down, ll_error *error) {
    size_t size = strlen(key);
    if (size == 0 || size >= LL_KEY_BYTES_MAX || strspn(key, key_characters) != size)
        return ll_fail(error, LL_ERROR_INVALID,
                       "a key's name is 1 to %d letters and digits, such as \"Space\" or \"KeyW\"",
                       LL_KEY_BYTES_MAX - 1);

    ll__keys *keys = &world->input.next;
    ll__key *state = find_key(keys, key);
    if (!state) {
        if (!down) return true;
        if (keys->count == LL_KEYS_HELD_MAX)
            return ll_fail(error, LL_ERROR_LIMIT, "at most %d keys can be held in one tick",
                           LL_KEYS_HELD_MAX);
        state = &keys->items[keys->count++];
        *state = (ll__key){0};
        memcpy(state->name, key, size + 1);
    }
    if (down && !state->down) state->pressed = true;
    state->down = down;
    drop_idle_keys(keys);
    return true;
}

void ll_world_release_keys(ll_world *world) {
    world->input.next.count = 0;
}

void ll__input_begin_tick(ll__input *input) {
    input->current = input->next;
    for (uint32_t i = 0; i < input->next.count; i++)
        input->next.items[i].pressed = false;
    drop_idle_keys(&input->next);
}

bool ll_key_held(const ll_tick *tick, const char *key) {
    return find_key(&tick->world->input.current, key) != NULL;
}

bool ll_key_pressed(const ll_tick *tick, const char *key) {
    const ll__key *state = find_key(&tick->world->input.current, key);
    return state && state->pressed && tick->dt > 0;
}

float ll_random(const ll_tick *tick, ll_guid guid, uint32_t salt) {
    uint64_t hash = ll_hash_mix(ll_hash_mix(tick->world->seed, guid.owner), guid.member);
    hash = ll_hash_mix(ll_hash_mix(hash, tick->number), salt);
    return (float)(hash >> 40) * 0x1p-24f;
}
