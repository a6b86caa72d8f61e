/* An archetype keeps its address and its place in queries. Its chunks are handed to a copy that has
 * the old layout, and their rows are moved back one by one. */
#include "world/ecs/migrate.h"

#include <string.h>

#include "world/ecs/query.h"
#include "world/schema/migrate.h"

static bool is_outdated(const ll_world *world, const ll__archetype *archetype) {
    for (uint32_t m = 0; m < archetype->count; m++)
        if (archetype->members[m].type != ll_schema_type(world->schema, archetype->types[m]))
            return true;
    return false;
}

/* Leaves `archetype` empty, with the new layout, and `old` with its rows. */
static void set_aside(const ll_world *world, ll__archetype *archetype, ll__archetype *old) {
    *old = *archetype;
    LL_VEC_EACH (ll__chunk *const, chunk, &old->chunks)
        (*chunk)->archetype = (*chunk)->family->archetype = old;
    memset(&archetype->chunks, 0, sizeof archetype->chunks);
    archetype->entity_count = 0;
    archetype->members = ll_alloc(archetype->count * sizeof *archetype->members);
    ll__archetype_lay_out(world->schema, archetype);
}

/* Gives the recipe values of its own, in `values`, for the types that have changed. */
static void migrate_recipe(const ll_world *world, const ll__archetype *old, ll__recipe *recipe,
                           ll_value_buffer *values) {
    for (uint32_t m = 0; m < old->count; m++) {
        const ll_type *type = ll_schema_type(world->schema, old->types[m]);
        if (type == old->members[m].type) continue;
        ll_value_migrate(world->pool, &type->value, values[m].bytes, &old->members[m].type->value,
                         recipe->values[m]);
        recipe->values[m] = values[m].bytes;
    }
}

/* The old row is left holding nothing. */
static void move_row(ll_world *world, ll__chunk *from, uint32_t row, ll_value_buffer *values) {
    const ll__archetype *old = from->archetype;
    ll__recipe recipe;
    ll__recipe_read(&recipe, from, row);
    migrate_recipe(world, old, &recipe, values);
    ll__rows to = ll__rows_add(world, ll__family_get(world, &recipe), 1);
    to.chunk->entities[to.first] = from->entities[row];
    to.chunk->guids[to.first] = from->guids[row];
    to.chunk->names[to.first] = from->names[row];
    for (uint32_t m = 0; m < old->count; m++) {
        const ll__member *member = &to.chunk->archetype->members[m];
        if (member->stride)
            memcpy(ll__chunk_value(to.chunk, m, to.first), recipe.values[m], member->stride);
        if (member->type == old->members[m].type) continue;
        if (!member->stride) ll_value_free(&member->type->value, values[m].bytes);
        ll__value_discard(world, from, m, row);
    }
    ll__slot *slot = ll__slot_visit(world, from->entities[row]);
    slot->chunk = to.chunk;
    slot->row = to.first;
}

static void migrate_archetype(ll_world *world, ll__archetype *archetype) {
    ll__archetype old;
    set_aside(world, archetype, &old);
    ll_value_buffer *values = ll_realloc(NULL, old.count * sizeof *values);
    LL_VEC_EACH (ll__chunk *const, chunk, &old.chunks)
        for (uint32_t row = 0; row < (*chunk)->count; row++)
            move_row(world, *chunk, row, values);
    while (old.chunks.count > 0) {
        ll__chunk *last = old.chunks.items[old.chunks.count - 1];
        ll__row_remove(world, last, last->count - 1);
    }
    ll_free(values);
    ll_free(old.members);
    ll_vec_free(&old.chunks);
}

void ll_world_migrate(ll_world *world) {
    LL_VEC_EACH (ll__archetype *const, archetype, &world->listed)
        if (is_outdated(world, *archetype)) migrate_archetype(world, *archetype);
    /* Those that are not listed have no rows. */
    LL_MAP_EACH (entry, &world->archetypes.chains)
        for (ll__table_node *node = entry->pointer; node; node = node->next)
            if (is_outdated(world, (ll__archetype *)node))
                ll__archetype_lay_out(world->schema, (ll__archetype *)node);
}

/* 0 if it has none. */
static ll_type_id find_removed(const ll__archetype *archetype) {
    for (uint32_t m = 0; m < archetype->count; m++)
        if (archetype->members[m].type->removed) return archetype->types[m];
    return 0;
}

/* A snapshot names the types of every listed archetype, even of an empty one. */
static void unlist_removed(ll_world *world) {
    uint32_t count = world->listed.count;
    world->listed.count = 0;
    LL_VEC_EACH (ll_query *const, query, &world->queries)
        ll__query_forget(*query);
    for (uint32_t i = 0; i < count; i++) {
        ll__archetype *archetype = world->listed.items[i];
        archetype->listed = false;
        if (find_removed(archetype))
            ll_vec_free(&archetype->chunks);
        else
            ll__archetype_list(world, archetype);
    }
}

void ll_world_drop_removed_types(ll_world *world) {
    bool found = false;
    /* An entity with two of them may come to rest in an archetype that has been passed. */
    for (bool moved = true; moved;) {
        moved = false;
        for (uint32_t i = 0; i < world->listed.count; i++) {
            const ll__archetype *archetype = world->listed.items[i];
            ll_type_id removed = find_removed(archetype);
            found |= removed != 0;
            moved |= removed && archetype->chunks.count > 0;
            while (removed && archetype->chunks.count > 0) {
                const ll__chunk *last = archetype->chunks.items[archetype->chunks.count - 1];
                ll_entity_remove(world, last->entities[last->count - 1], removed);
            }
        }
    }
    if (found) unlist_removed(world);
}
