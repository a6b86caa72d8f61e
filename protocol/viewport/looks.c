#include "protocol/viewport/looks.h"

#include <string.h>

#include "world/base/hash.h"
#include "world/base/json_write.h"
#include "world/schema/value_json.h"

/* A look must not depend on what else exists, or it could go stale without changing. */
static bool always_exists(const void *context, ll_guid guid) {
    (void)context;
    return !ll_guid_is_null(guid);
}

static void define(ll_looks *looks, uint32_t number, const ll_pool *pool, const ll_look_part *parts,
                   uint32_t count) {
    ll_value_writer writer = {.pool = pool, .exists = always_exists};
    ll_text json = {0};
    ll_write_begin_object(&json);
    for (const ll_look_part *part = parts; part < parts + count; part++)
        ll_value_write(&writer, &part->type->value, part->value,
                       ll_write_key(&json, part->type->name));
    ll_write_end_object(&json);

    uint32_t head[] = {number, (uint32_t)json.size};
    ll_text_append(&looks->definitions, head, sizeof head);
    ll_text_append(&looks->definitions, json.data, json.size);
    looks->defined++;
    ll_text_free(&json);
}

static uint32_t unused_number(ll_looks *looks) {
    if (looks->free_numbers.count) return looks->free_numbers.items[--looks->free_numbers.count];
    ll_vec_push(&looks->known, (ll_look){0});
    return looks->known.count;
}

uint32_t ll__looks_take(ll_looks *looks, const ll_pool *pool, const ll_look_part *parts,
                        uint32_t count) {
    if (count == 0) return LL_NO_LOOK;
    uint64_t hash = 0;
    for (const ll_look_part *part = parts; part < parts + count; part++)
        hash = ll_value_hash(&part->type->value, part->value,
                             ll_hash_mix(hash, part->type->name_hash));
    hash |= 1; /* A map's key is never 0. */

    ll_map_entry *entry = ll_map_insert(&looks->by_hash, hash);
    if (entry->number == LL_NO_LOOK) {
        entry->number = unused_number(looks);
        looks->known.items[entry->number - 1].hash = hash;
        define(looks, (uint32_t)entry->number, pool, parts, count);
    }
    looks->known.items[entry->number - 1].wearers++;
    return (uint32_t)entry->number;
}

void ll__looks_release(ll_looks *looks, uint32_t number) {
    if (number == LL_NO_LOOK) return;
    ll_look *look = &looks->known.items[number - 1];
    if (--look->wearers > 0) return;
    ll_map_remove(&looks->by_hash, look->hash);
    ll_vec_push(&looks->free_numbers, number);
}

void ll__looks_free(ll_looks *looks) {
    ll_vec_free(&looks->known);
    ll_vec_free(&looks->free_numbers);
    ll_map_free(&looks->by_hash);
    ll_text_free(&looks->definitions);
}
