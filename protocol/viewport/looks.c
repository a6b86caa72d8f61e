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
static uint64_t hash_look(const ll_pool *pool, const ll_look_desc *desc) {
    hashing work = {pool, 0};
    for (const ll_typed_value *part = desc->parts; part < desc->parts + desc->part_count; part++) {
        const ll_type *type = part->type;
        work.hash = ll_hash_mix(ll_hash_mix(work.hash, type->name_hash), type->shape);
        work.hash = ll_value_hash(&type->value, part->value, work.hash);
        if (type->value.refers)
            ll_value_visit(&type->value, (void *)part->value, LL_REFERENCE_KINDS, hash_reference,
                           &work);
    }
    const ll_pen *pen = desc->drawing;
    if (pen->points.count) {
        work.hash = ll_hash_mix(
            work.hash, ll_hash_bytes(pen->strokes.items, pen->strokes.count * sizeof(ll_stroke)));
        work.hash = ll_hash_mix(
            work.hash, ll_hash_bytes(pen->points.items, pen->points.count * sizeof(ll_vec3)));
    }
    return work.hash | 1;
}

static void write_floats(const void *floats, size_t bytes, ll_text *out) {
    ll_write_begin_array(out);
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        ll_write_f32(out, ((const float *)floats)[i]);
    ll_write_end_array(out);
}

static void write_drawing(const ll_pen *pen, ll_text *out) {
    static const char *const FRAMES[] = {"local", "unscaled", "planar", "world"};
    const ll_vec3 *points = pen->points.items;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "strokes"));
    LL_VEC_EACH (const ll_stroke, stroke, &pen->strokes) {
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "space"), FRAMES[stroke->frame]);
        write_floats(&stroke->color, sizeof stroke->color, ll_write_key(out, "color"));
        write_floats(points, stroke->count * sizeof *points,
                     ll_write_key(out, stroke->dots ? "dots" : "lines"));
        ll_write_end_object(out);
        points += stroke->count;
    }
    ll_write_end_array(out);
    ll_write_end_object(out);
}

static void define(ll_looks *looks, uint32_t number, const ll_pool *pool,
                   const ll_look_desc *desc) {
    ll_value_writer writer = {.pool = pool, .context = pool, .exists = can_be_spelled};
    ll_text json = {0};
    ll_write_begin_object(&json);
    for (const ll_typed_value *part = desc->parts; part < desc->parts + desc->part_count; part++)
        ll_value_write(&writer, &part->type->value, part->value,
                       ll_write_key(&json, part->type->name));
    if (desc->drawing->points.count) write_drawing(desc->drawing, ll_write_key(&json, "$overlay"));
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

uint32_t ll__looks_take(ll_looks *looks, const ll_pool *pool, const ll_look_desc *desc) {
    if (desc->part_count == 0 && desc->drawing->points.count == 0) return LL_NO_LOOK;
    uint64_t hash = hash_look(pool, desc);
    ll_map_entry *entry = ll_map_insert(&looks->by_hash, hash);
    if (entry->number == LL_NO_LOOK) {
        entry->number = unused_number(looks);
        looks->known.items[entry->number - 1].hash = hash;
        define(looks, (uint32_t)entry->number, pool, desc);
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
