/* Archetypes: one for each set of types that an entity has ever had. */
#include <string.h>

#include "world/ecs/query.h"

enum { VECTOR_ROWS = 8, MANY_ROWS = 8 * VECTOR_ROWS };

static void place_members(const ll_schema *schema, ll__archetype *archetype) {
    archetype->image_bytes = 0;
    for (uint32_t i = 0; i < archetype->count; i++) {
        const ll_type *type = ll_schema_type(schema, archetype->types[i]);
        bool shared = (type->flags & LL_TYPE_SHARED) && type->value.size > 0;
        uint32_t stride = shared ? 0 : type->value.size;
        archetype->members[i] = (ll__member){
            .type = type,
            .stride = stride,
            .offset = archetype->image_bytes,
            .shared = shared,
            .holds_blobs = ll__field_holds_blobs(&type->value),
        };
        archetype->member_of[type->id] = (uint16_t)i;
        archetype->image_bytes += (stride + 7) / 8 * 8;
    }
}

/* At least one, however large a row is. Many come in whole vectors, so that a system's wide loop
 * has no rows left over. */
static uint32_t rows_that_fit(const ll__archetype *archetype) {
    uint32_t fits = 1;
    for (uint32_t step = LL_CHUNK_BYTES / 2; step > 0; step /= 2)
        if (ll__chunk_bytes(archetype, fits + step) <= LL_CHUNK_BYTES) fits += step;
    return fits >= MANY_ROWS ? fits - fits % VECTOR_ROWS : fits;
}

void ll__archetype_lay_out(const ll_schema *schema, ll__archetype *archetype) {
    place_members(schema, archetype);
    archetype->rows_max = rows_that_fit(archetype);
}

static ll__archetype *create(const ll_schema *schema, const ll_type_id *types, uint32_t count) {
    ll__archetype *archetype = ll_alloc(sizeof *archetype);
    archetype->count = count;
    archetype->types = ll_alloc(count * sizeof *types);
    memcpy(archetype->types, types, count * sizeof *types);
    archetype->members = ll_alloc(count * sizeof *archetype->members);
    archetype->type_limit = count ? types[count - 1] + 1 : 0;
    archetype->member_of = ll_alloc(archetype->type_limit * sizeof *archetype->member_of);
    for (uint32_t type = 0; type < archetype->type_limit; type++)
        archetype->member_of[type] = LL__ABSENT;
    ll__archetype_lay_out(schema, archetype);
    return archetype;
}

ll__archetype *ll__archetype_get(ll_world *world, const ll_type_id *types, uint32_t count) {
    size_t bytes = count * sizeof *types;
    uint64_t hash = ll_hash_bytes(types, bytes);
    for (ll__table_node *it = ll__table_chain(&world->archetypes, hash); it; it = it->next) {
        ll__archetype *known = (ll__archetype *)it;
        if (known->count == count && memcmp(known->types, types, bytes) == 0) return known;
    }
    ll__archetype *archetype = create(world->schema, types, count);
    ll__table_add(&world->archetypes, &archetype->node, hash);
    return archetype;
}

void ll__archetype_add_chunk(ll_world *world, ll__archetype *archetype, ll__chunk *chunk) {
    chunk->position = archetype->chunks.count;
    ll_vec_push(&archetype->chunks, chunk);
    ll__archetype_list(world, archetype);
}

void ll__archetype_list(ll_world *world, ll__archetype *archetype) {
    if (archetype->listed) return;
    archetype->listed = true;
    archetype->order = world->listed.count;
    ll_vec_push(&world->listed, archetype);
    for (uint32_t i = 0; i < world->queries.count; i++)
        ll__query_offer(world->queries.items[i], archetype);
}

void ll__archetype_remove_chunk(ll__archetype *archetype, const ll__chunk *chunk) {
    ll__chunk *last = archetype->chunks.items[--archetype->chunks.count];
    last->position = chunk->position;
    archetype->chunks.items[last->position] = last;
}

void ll__archetypes_unlist(ll_world *world) {
    for (uint32_t i = 0; i < world->listed.count; i++) {
        world->listed.items[i]->listed = false;
        ll_vec_free(&world->listed.items[i]->chunks);
    }
    ll_vec_free(&world->listed);
    for (uint32_t i = 0; i < world->queries.count; i++)
        ll__query_forget(world->queries.items[i]);
}

void ll__archetypes_free(ll_world *world) {
    LL_MAP_EACH (entry, &world->archetypes.chains) {
        for (ll__archetype *archetype = entry->pointer, *next; archetype; archetype = next) {
            next = (ll__archetype *)archetype->node.next;
            ll_free(archetype->types);
            ll_free(archetype->members);
            ll_free(archetype->member_of);
            ll_arena_free(&archetype->headers);
            ll_free(archetype);
        }
    }
    ll__table_free(&world->archetypes);
}
