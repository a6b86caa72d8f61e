#include "protocol/viewport/looks.h"

#include "world/base/guid.h"
#include "world/base/hash.h"
#include "world/base/json_write.h"
#include "world/schema/value_json.h"

/* The pool forgets a GUID's spelling when nothing has that GUID. */
static bool can_be_spelled(const void *pool, ll_guid guid) {
    char text[LL_GUID_BYTES_MAX];
    return !ll_guid_is_null(guid) && *ll_guid_spell(pool, guid, text);
}

typedef struct hashing {
    const ll_pool *pool;
    uint64_t hash;
} hashing;

static void hash_reference(void *context, const ll_field *field, void *part) {
    (void)field;
    hashing *work = context;
    work->hash = ll_hash_mix(work->hash, can_be_spelled(work->pool, *(const ll_guid *)part));
}

/* Never 0. Equal for looks that are written alike. */
static uint64_t hash_look(const ll_pool *pool, const ll_look_part *parts, uint32_t count) {
    hashing work = {pool, 0};
    for (const ll_look_part *part = parts; part < parts + count; part++) {
        const ll_type *type = part->type;
        work.hash = ll_hash_mix(ll_hash_mix(work.hash, type->name_hash), type->shape);
        work.hash = ll_value_hash(&type->value, part->value, work.hash);
        if (type->value.refers)
            ll_value_visit(&type->value, (void *)part->value, LL_REFERENCE_KINDS, hash_reference,
                           &work);
    }
    return work.hash | 1;
}

static void define(ll_looks *looks, uint32_t number, const ll_pool *pool, const ll_look_part *parts,
                   uint32_t count) {
    ll_value_writer writer = {.pool = pool, .context = pool, .exists = can_be_spelled};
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
    uint64_t hash = hash_look(pool, parts, count);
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
