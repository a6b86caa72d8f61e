#include "world/ecs/bulk.h"

#include <string.h>

#include "world/base/guid.h"
#include "world/ecs/storage.h"
#include "world/schema/value.h"

enum { LOOK_AHEAD = 16 }; /* Enough for a load from memory to arrive. */

static bool is_by_row(const ll_type *type) {
    return type->value.size > 0 && !(type->flags & LL_TYPE_SHARED);
}

/* --- Costs --- */

enum { SHORT_LIST_ITEMS_MAX = 16 };

uint64_t ll_value_burden(const ll_field *type, const void *value) {
    uint64_t items = 0;
    for (uint32_t i = 0; type->owns && i < type->count; i++) {
        if (type->fields[i].kind != LL_LIST) continue;
        const ll_list *list = (const ll_list *)((const char *)value + type->fields[i].offset);
        if (list->count > SHORT_LIST_ITEMS_MAX) items += list->count;
    }
    return items;
}

uint64_t ll_batch_cost(const ll_schema *schema, const ll_batch *batch) {
    uint64_t cost = batch->count;
    for (uint32_t i = 0; i < batch->column_count; i++) {
        const ll_type *type = ll_schema_type(schema, batch->columns[i].type);
        for (size_t row = 0; type->value.owns && is_by_row(type) && row < batch->count; row++)
            cost += ll_value_burden(&type->value,
                                    (const char *)batch->columns[i].value + row * type->value.size);
    }
    return cost;
}

static uint64_t row_cost(const ll__chunk *chunk, uint32_t row) {
    uint64_t cost = 1;
    for (uint32_t i = 0; i < chunk->archetype->count; i++) {
        const ll__member *member = &chunk->archetype->members[i];
        if (member->stride)
            cost += ll_value_burden(&member->type->value, ll__chunk_value(chunk, i, row));
    }
    return cost;
}

/* --- Inserting --- */

static void let_go(ll_world *world, const ll_batch *batch, uint32_t row) {
    ll_guid_release(world->pool, batch->guids[row]);
    ll_blob_release(batch->names[row]);
    for (uint32_t i = 0; i < batch->column_count; i++) {
        const ll_type *type = ll_schema_type(world->schema, batch->columns[i].type);
        if (is_by_row(type))
            ll_value_free(&type->value,
                          (char *)batch->columns[i].value + (size_t)row * type->value.size);
    }
}

static void copy_rows(const ll_batch *batch, uint32_t from, ll__rows rows) {
    const ll__chunk *chunk = rows.chunk;
    memcpy((void *)(chunk->names + rows.first), (const void *)(batch->names + from),
           rows.count * sizeof(const ll_string *));
    for (uint32_t i = 0; i < batch->column_count; i++) {
        uint32_t member = ll__archetype_member(chunk->archetype, batch->columns[i].type);
        size_t stride = chunk->archetype->members[member].stride;
        if (stride)
            memcpy(ll__chunk_value(chunk, member, rows.first),
                   (const char *)batch->columns[i].value + from * stride, rows.count * stride);
    }
}

static ll__pending_copy widest_column(const ll_batch *batch, uint32_t from, ll__rows rows) {
    ll__pending_copy widest = {0};
    for (uint32_t i = 0; i < batch->column_count; i++) {
        uint32_t member = ll__archetype_member(rows.chunk->archetype, batch->columns[i].type);
        size_t stride = rows.chunk->archetype->members[member].stride;
        if (stride > widest.stride)
            widest = (ll__pending_copy){(uintptr_t)batch->columns[i].value + from * stride,
                                        (uintptr_t)ll__chunk_value(rows.chunk, member, rows.first),
                                        stride};
    }
    return widest;
}

/* Adds rows from `from` on, up to one whose GUID is in use. Returns where it stopped. */
static uint32_t add_run(ll_world *world, const ll__recipe *recipe, const ll_batch *batch,
                        uint32_t from) {
    /* Where one is in use, the next may well be, and is not worth adding a chunk's rows for. */
    if (from > 0 && ll_world_find(world, batch->guids[from]).generation) return from;
    ll__family *family = ll__family_get(world, recipe);
    for (bool whole = true; whole && from < batch->count;) {
        ll__rows rows = ll__rows_add(world, family, batch->count - from);
        memcpy(rows.chunk->guids + rows.first, batch->guids + from, rows.count * sizeof(ll_guid));
        uint32_t kept = ll__rows_claim(world, rows, widest_column(batch, from, rows));
        if (kept == 0) break;
        copy_rows(batch, from, (ll__rows){rows.chunk, rows.first, kept});
        ll__observers_created(world, rows.chunk->entities + rows.first, batch->guids + from, kept);
        whole = kept == rows.count;
        from += kept;
    }
    return from;
}

void ll_world_insert(ll_world *world, const ll_batch *batch) {
    if (batch->count == 0) return;
    ll__recipe recipe;
    recipe.count = 0;
    recipe.origin = (ll_guid){0};
    bool fits = ll__entities_fit(world, batch->count);
    for (uint32_t i = 0; fits && i < batch->column_count; i++)
        fits = ll__recipe_set(&recipe, world->schema, batch->columns[i]);

    for (uint32_t row = 0; row < batch->count; row++) {
        if (fits) row = add_run(world, &recipe, batch, row);
        if (row < batch->count) let_go(world, batch, row);
    }
}

/* --- Evicting --- */

typedef struct eviction {
    const ll_component *marks;
    uint64_t budget, spent;
    LL_VEC(ll_entity) doomed;
} eviction;

static bool has_mark(const ll__archetype *archetype, const ll__chunk *chunk, ll_component mark) {
    uint32_t member = ll__archetype_member(archetype, mark.type);
    return ll_value_equal(&archetype->members[member].type->value, chunk->columns[member].data,
                          mark.value);
}

/* From each chunk's end, so that no row has to move. */
static void doom(eviction *work, const ll__archetype *archetype) {
    if (!ll__archetype_has(archetype, work->marks[0].type) ||
        !ll__archetype_has(archetype, work->marks[1].type))
        return;
    uint32_t marked = ll__archetype_member(archetype, work->marks[0].type);
    for (uint32_t i = archetype->chunks.count; i-- > 0 && work->spent < work->budget;) {
        if (i >= LOOK_AHEAD)
            __builtin_prefetch(&archetype->chunks.items[i - LOOK_AHEAD]->columns[marked]);
        const ll__chunk *chunk = archetype->chunks.items[i];
        if (!has_mark(archetype, chunk, work->marks[0]) ||
            !has_mark(archetype, chunk, work->marks[1]))
            continue;
        for (uint32_t row = chunk->count; row-- > 0 && work->spent < work->budget;) {
            ll_vec_push(&work->doomed, chunk->entities[row]);
            work->spent += row_cost(chunk, row);
        }
    }
}

/* Observers read its values, and erasing it the rest. */
__attribute__((always_inline)) static inline void prefetch_entity(const ll_world *world,
                                                                  ll_entity entity) {
    const ll__slot *slot = ll__slot_find(world, entity);
    if (!slot) return;
    const ll__directory *directory = &world->by_guid;
    __builtin_prefetch(ll__directory_home(directory, directory->hashes.items[entity.index]));
    __builtin_prefetch(&slot->chunk->guids[slot->row]);
    __builtin_prefetch((const void *)&slot->chunk->names[slot->row]);
    for (uint32_t member = 0; member < slot->chunk->archetype->count; member++)
        __builtin_prefetch(ll__chunk_value(slot->chunk, member, slot->row));
}

uint32_t ll_world_evict(ll_world *world, const ll_component marks[2], ll_type_id first,
                        uint32_t budget) {
    eviction work = {.marks = marks, .budget = budget};
    for (int pass = 0; pass < 2; pass++)
        LL_VEC_EACH (ll__archetype *const, archetype, &world->listed)
            if (ll__archetype_has(*archetype, first) == (pass == 0)) doom(&work, *archetype);

    LL_VEC_EACH (const ll_entity, entity, &work.doomed) {
        if (work.doomed.items + work.doomed.count - entity > LOOK_AHEAD)
            prefetch_entity(world, entity[LOOK_AHEAD]);
        if (ll_guid_is_spawned(ll_entity_guid(world, *entity)))
            ll_entity_destroy(world, *entity);
        else
            ll_entity_destroy_alone(world, *entity);
    }
    ll_vec_free(&work.doomed);
    return work.spent < budget ? (uint32_t)work.spent : budget;
}
