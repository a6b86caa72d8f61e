#include "world/ecs/census.h"

#include "world/ecs/storage.h"

void ll_world_census(const ll_world *world, ll_census_fn *visit, void *context) {
    LL_VEC_EACH (ll__archetype *, listed, &world->listed) {
        const ll__archetype *archetype = *listed;
        ll_archetype_census census = {.types = archetype->types,
                                      .type_count = archetype->count,
                                      .entities = archetype->entity_count,
                                      .chunks = archetype->chunks.count,
                                      .chunk_rows = archetype->rows_max};
        LL_VEC_EACH (ll__chunk *, chunk, &archetype->chunks) {
            census.capacity += (*chunk)->capacity;
            census.bytes += ll__chunk_bytes(archetype, (*chunk)->capacity);
        }
        if (census.entities) visit(context, &census);
    }
}
