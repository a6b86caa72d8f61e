/* Entities coming and going by the thousand, as a section's do. Not inside a system or a walk. */
#ifndef LL_ECS_BULK_H
#define LL_ECS_BULK_H

#include "world/ecs/world.h"

/* Entities with the same types and the same shared values. */
typedef struct ll_batch {
    uint32_t count;
    const ll_guid *guids;
    const ll_string *const *names;
    /* Each value is a packed array with one for each entity; for a shared type, just one. */
    const ll_component *columns;
    uint32_t column_count;
} ll_batch;

/* Takes over a count of each GUID's spelling and of each name, and all that the arrays own; shared
 * values are copied. An entity whose GUID is in use, or for which there is no room, is let go. */
void ll_world_insert(ll_world *world, const ll_batch *batch);

/* Destroys up to `budget` of the entities that have both shared values, those with the type
 * `first` before the rest. A spawned one takes its group with it. Returns how many it came to, so
 * fewer than `budget` means that none is left. */
uint32_t ll_world_evict(ll_world *world, const ll_component marks[2], ll_type_id first,
                        uint32_t budget);

#endif
