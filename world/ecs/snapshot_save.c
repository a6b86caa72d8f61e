/* Writing a snapshot. Its records are:
 *
 *   world       seed, tick, next serial, index limit, archetype and family counts, two sets of keys
 *   archetype   how many types, then each one's name and signature, then perhaps each one's
 *               layout; in the order that queries see
 *   family      its archetype, origin, chunk count and shared values; followed by its chunks
 *   chunk       its position in the archetype, and its row count; followed by its rows
 *   row         index, serial, the GUID's two strings, name and values
 *   free        the free indexes, the next to be used first
 *
 * What snapshot_systems.c lists follows, if there is any of it.
 *
 * Lists that grow at the front are written from the back, so that loading builds them again. */
#include <string.h>

#include "world/base/pool.h"
#include "world/ecs/snapshot_systems.h"
#include "world/ecs/storage.h"
#include "world/schema/layout.h"

static void put_name(ll__word_writer *writer, const ll_world *world, const char *text) {
    const ll_string *name = ll_string_make(world->pool, text);
    ll__put_blob(writer, name);
    ll_blob_release(name);
}

static void put_keys(ll__word_writer *writer, const ll_world *world, const ll__keys *keys) {
    ll__put_word(writer, keys->count);
    for (uint32_t i = 0; i < keys->count; i++) {
        put_name(writer, world, keys->items[i].name);
        ll__put_word(writer, keys->items[i].down);
        ll__put_word(writer, keys->items[i].pressed);
    }
}

static void put_world(ll__word_writer *writer, const ll_world *world) {
    ll__put_wide(writer, world->seed);
    ll__put_wide(writer, world->tick);
    ll__put_wide(writer, world->next_serial);
    ll__put_word(writer, world->index_limit);
    ll__put_word(writer, world->listed.count);
    ll__put_word(writer, world->families.count);
    put_keys(writer, world, &world->input.current);
    put_keys(writer, world, &world->input.next);
    ll__end_record(writer);
}

static void put_archetype(ll__word_writer *writer, const ll_world *world,
                          const ll__archetype *archetype) {
    ll__put_word(writer, archetype->count);
    for (uint32_t m = 0; m < archetype->count; m++) {
        const ll_type *type = archetype->members[m].type;
        put_name(writer, world, type->name);
        ll__put_wide(writer, ll__field_signature(&type->value));
    }
    for (uint32_t m = 0; m < archetype->count; m++) {
        ll_text layout = {0};
        ll_layout_write(archetype->members[m].type, &layout);
        put_name(writer, world, layout.data);
        ll_text_free(&layout);
    }
    ll__end_record(writer);
}

static void put_row(ll__word_writer *writer, const ll_pool *pool, const ll__chunk *chunk,
                    uint32_t row) {
    ll_guid guid = chunk->guids[row];
    bool spawned = ll_guid_is_spawned(guid);
    ll__put_word(writer, chunk->entities[row].index);
    ll__put_wide(writer, spawned ? guid.owner & ~LL_GUID_SPAWNED : 0);
    ll__put_blob(writer, spawned ? NULL : ll_pool_find(pool, guid.owner));
    ll__put_blob(writer, guid.member ? ll_pool_find(pool, guid.member) : NULL);
    ll__put_blob(writer, chunk->names[row]);
    for (uint32_t m = 0; m < chunk->archetype->count; m++) {
        const ll__member *member = &chunk->archetype->members[m];
        if (member->stride)
            ll__put_value(writer, &member->type->value, ll__chunk_value(chunk, m, row));
    }
    ll__end_record(writer);
}

static void put_family(ll__word_writer *writer, const ll_world *world, const ll__family *family) {
    LL_VEC(const ll__chunk *) chunks = {0};
    for (const ll__chunk *it = LIST_FIRST(&family->open); it; it = LIST_NEXT(it, in_family))
        ll_vec_push(&chunks, it);
    for (const ll__chunk *it = LIST_FIRST(&family->full); it; it = LIST_NEXT(it, in_family))
        ll_vec_push(&chunks, it);

    ll__put_word(writer, family->archetype->order);
    ll__put_wide(writer, family->origin.owner);
    ll__put_wide(writer, family->origin.member);
    ll__put_word(writer, chunks.count);
    for (uint32_t m = 0; m < family->archetype->count; m++) {
        const ll__shared *shared = family->shared[m];
        if (shared) ll__put_value(writer, &shared->type->value, shared->value);
    }
    ll__end_record(writer);

    for (uint32_t i = chunks.count; i-- > 0;) {
        const ll__chunk *chunk = chunks.items[i];
        ll__put_word(writer, chunk->position);
        ll__put_word(writer, chunk->count);
        ll__end_record(writer);
        for (uint32_t row = 0; row < chunk->count; row++)
            put_row(writer, world->pool, chunk, row);
    }
    ll_vec_free(&chunks);
}

/* Each family is met once, at its first chunk; the last of an origin brings the others with it. */
static void put_families_at(ll__word_writer *writer, const ll_world *world,
                            const ll__chunk *chunk) {
    const ll__family *family = chunk->family;
    const ll__chunk *first = LIST_FIRST(LIST_EMPTY(&family->open) ? &family->full : &family->open);
    if (chunk != first || family->next_of_origin) return;
    for (; family; family = family->previous_of_origin)
        put_family(writer, world, family);
}

void ll_snapshot_save(const ll_world *world, ll_text *out) {
    ll__word_writer writer = ll__words_begin(out);
    put_world(&writer, world);
    LL_VEC_EACH (ll__archetype *const, archetype, &world->listed)
        put_archetype(&writer, world, *archetype);
    LL_VEC_EACH (ll__archetype *const, archetype, &world->listed)
        LL_VEC_EACH (ll__chunk *const, chunk, &(*archetype)->chunks)
            put_families_at(&writer, world, *chunk);
    for (uint32_t index = 0; world->vacancies.count && index < world->index_limit; index++)
        if (ll__vacancies_have(&world->vacancies, index)) ll__put_word(&writer, index);
    ll__end_record(&writer);
    ll__put_systems(&writer, world);
    ll__words_end(&writer);
}
