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

/* What a value adds to the 1 that its entity counts for in a budget: the items of its long lists,
 * since some system will go through them when it comes or goes. */
uint64_t ll_value_burden(const ll_field *type, const void *value);
uint64_t ll_batch_cost(const ll_schema *schema, const ll_batch *batch);

/* Takes over a count of each GUID's spelling and of each name, and all that the arrays own; shared
 * values are copied. An entity whose GUID is in use, or for which there is no room, is let go. */
void ll_world_insert(ll_world *world, const ll_batch *batch);

/* Destroys entities that have both shared values until `budget` is spent, those with the type
 * `first` before the rest. A spawned one takes its group with it. Returns what it spent, so less
 * than `budget` means that none is left. */
uint32_t ll_world_evict(ll_world *world, const ll_component marks[2], ll_type_id first,
                        uint32_t budget);

#endif
