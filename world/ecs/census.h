/* How the world's entities are spread over archetypes and chunks. */
#ifndef LL_ECS_CENSUS_H
#define LL_ECS_CENSUS_H

#include "world/ecs/world.h"

typedef struct ll_archetype_census {
    const ll_type_id *types; /* In rising order. */
    uint32_t type_count;
    uint32_t entities, chunks;
    uint32_t chunk_rows; /* The most that one chunk takes. */
    uint64_t capacity;   /* The rows that its chunks have grown to so far. */
    uint64_t bytes;
} ll_archetype_census;

typedef void ll_census_fn(void *context, const ll_archetype_census *census);

/* Visits each archetype that has entities. It looks at every chunk, and at no entity. */
void ll_world_census(const ll_world *world, ll_census_fn *visit, void *context);

#endif
