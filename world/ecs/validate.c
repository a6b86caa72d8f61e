/* Checking every invariant of the storage, by walking all of it. */
#include "world/ecs/query.h"

#define CHECK(condition)                                                                     \
    do {                                                                                     \
        if (!(condition))                                                                    \
            return ll_fail(error, LL_ERROR_INVALID, "%s: not so: %s", __func__, #condition); \
    } while (0)

typedef struct totals {
    uint32_t entities, chunks, unhashed;
    uint64_t chunk_bytes, hash;
} totals;

static bool check_row(const ll_world *world, const ll__chunk *chunk, uint32_t row,
                      ll_error *error) {
    const ll__slot *slot = ll__slot_find(world, chunk->entities[row]);
    CHECK(slot && slot->chunk == chunk && slot->row == row);
    CHECK(ll__slot_find(world, ll_world_find(world, chunk->guids[row])) == slot);
    CHECK(chunk->row_versions[row] > 0 && chunk->row_versions[row] <= chunk->changed);
    char spelling[LL_GUID_BYTES_MAX];
    CHECK(ll_guid_spell(world->pool, chunk->guids[row], spelling)[0] != '\0');
    return true;
}

static bool check_column(const ll__chunk *chunk, uint32_t member, ll_error *error) {
    const ll__column *column = &chunk->columns[member];
    const ll__member *about = &chunk->archetype->members[member];
    CHECK(column->data != NULL);
    CHECK(column->rewritten <= column->written && column->written <= chunk->changed);
    CHECK(!about->stride || (uintptr_t)column->data % LL__COLUMN_ALIGN_BYTES == 0);
    CHECK(!about->shared || column->data == chunk->family->shared[member]->value);
    return true;
}

static bool check_chunk(const ll_world *world, const ll__chunk *chunk, totals *totals,
                        ll_error *error) {
    const ll__archetype *archetype = chunk->archetype;
    size_t bytes = ll__chunk_bytes(archetype, chunk->capacity);
    CHECK(chunk->count > 0 && chunk->count <= chunk->capacity);
    CHECK(bytes <= LL_CHUNK_BYTES || chunk->capacity == 1);
    CHECK(chunk->family->archetype == archetype);
    CHECK(chunk->arrived <= chunk->changed && chunk->changed <= world->version);
    CHECK(chunk->unhashed_at ? world->unhashed.items[chunk->unhashed_at - 1] == chunk
                             : chunk->hash == ll__chunk_hash(chunk));
    for (uint32_t member = 0; member < archetype->count; member++)
        if (!check_column(chunk, member, error)) return false;
    for (uint32_t row = 0; row < chunk->count; row++)
        if (!check_row(world, chunk, row, error)) return false;
    totals->entities += chunk->count;
    totals->chunks++;
    totals->unhashed += chunk->unhashed_at != 0;
    totals->chunk_bytes += bytes;
    totals->hash += chunk->hash;
    return true;
}

static bool check_archetype(const ll_world *world, const ll__archetype *archetype, totals *totals,
                            ll_error *error) {
    for (uint32_t i = 0; i < archetype->count; i++) {
        CHECK(i == 0 || archetype->types[i - 1] < archetype->types[i]);
        CHECK(ll__archetype_member(archetype, archetype->types[i]) == i);
    }
    uint32_t entities_before = totals->entities;
    for (uint32_t i = 0; i < archetype->chunks.count; i++) {
        const ll__chunk *chunk = archetype->chunks.items[i];
        CHECK(chunk->archetype == archetype && chunk->position == i);
        if (!check_chunk(world, chunk, totals, error)) return false;
    }
    CHECK(totals->entities - entities_before == archetype->entity_count);
    return true;
}

static bool check_archetypes(const ll_world *world, ll_error *error) {
    totals totals = {0};
    for (uint32_t i = 0; i < world->listed.count; i++) {
        const ll__archetype *archetype = world->listed.items[i];
        CHECK(archetype->listed && archetype->order == i);
        if (!check_archetype(world, archetype, &totals, error)) return false;
    }
    CHECK(totals.entities == ll_world_entity_count(world));
    CHECK(totals.chunks == world->chunk_count && totals.chunk_bytes == world->chunk_bytes);
    CHECK(totals.hash == world->hash && totals.unhashed == world->unhashed.count);
    for (uint32_t i = 0; i < world->queries.count; i++)
        CHECK(world->queries.items[i]->matches.count == world->listed.count);
    return true;
}

typedef struct family_totals {
    uint32_t chunks, with_origin;
    uint64_t shared_uses;
} family_totals;

static bool check_family(const ll__family *family, family_totals *totals, ll_error *error) {
    CHECK(!LIST_EMPTY(&family->open) || !LIST_EMPTY(&family->full));
    uint32_t rows_max = family->archetype->rows_max;
    for (const ll__chunk *it = LIST_FIRST(&family->open); it; it = LIST_NEXT(it, in_family)) {
        CHECK(it->family == family && it->count < rows_max);
        totals->chunks++;
    }
    for (const ll__chunk *it = LIST_FIRST(&family->full); it; it = LIST_NEXT(it, in_family)) {
        CHECK(it->family == family && it->count == rows_max);
        totals->chunks++;
    }
    for (uint32_t i = 0; i < family->archetype->count; i++)
        totals->shared_uses += family->shared[i] != NULL;
    totals->with_origin += !ll_guid_is_null(family->origin);
    return true;
}

static bool check_origins(const ll_world *world, uint32_t families, ll_error *error) {
    LL_MAP_EACH (entry, &world->by_origin) {
        const ll__family *previous = NULL;
        for (const ll__family *it = entry->pointer; it; previous = it, it = it->next_of_origin) {
            CHECK(ll_guid_key(it->origin) == entry->key && it->previous_of_origin == previous);
            families--;
        }
    }
    CHECK(families == 0);
    return true;
}

static bool check_shared_values(const ll_world *world, uint64_t uses, ll_error *error) {
    LL_MAP_EACH (entry, &world->shared_values.chains) {
        for (const ll__table_node *it = entry->pointer; it; it = it->next) {
            const ll__shared *shared = (const ll__shared *)it;
            const ll_type *type = shared->type;
            CHECK(shared->families > 0);
            CHECK(it->hash == ll_value_hash(&type->value, shared->value, type->name_hash));
            uses -= shared->families;
        }
    }
    CHECK(uses == 0);
    return true;
}

static bool check_families(const ll_world *world, ll_error *error) {
    family_totals totals = {0};
    LL_MAP_EACH (entry, &world->families.chains) {
        for (const ll__table_node *it = entry->pointer; it; it = it->next)
            if (!check_family((const ll__family *)it, &totals, error)) return false;
    }
    CHECK(totals.chunks == world->chunk_count);
    return check_origins(world, totals.with_origin, error) &&
           check_shared_values(world, totals.shared_uses, error);
}

static bool check_change_order(const ll_world *world, ll_error *error) {
    uint32_t chunks = 0;
    uint64_t later = world->version;
    for (const ll__chunk *it = TAILQ_FIRST(&world->by_change); it; it = TAILQ_NEXT(it, by_change)) {
        CHECK(it->changed <= later);
        later = it->changed;
        chunks++;
    }
    CHECK(chunks == world->chunk_count);
    return true;
}

static bool check_free_slots(const ll_world *world, ll_error *error) {
    CHECK(world->vacancies.count == world->index_limit - ll_world_entity_count(world));
    for (uint32_t index = 0; index < world->index_limit; index++)
        CHECK(ll__vacancies_have(&world->vacancies, index) == !world->slots.items[index].chunk);
    return true;
}

bool ll_world_validate(const ll_world *world, ll_error *error) {
    return check_archetypes(world, error) && check_families(world, error) &&
           check_change_order(world, error) && check_free_slots(world, error);
}
