/* Bringing a world up to date with types that have changed. Call both between ticks, before the
 * schema is settled. Every entity keeps its handle, and observers are not told. */
#ifndef LL_ECS_MIGRATE_H
#define LL_ECS_MIGRATE_H

#include "world/ecs/world.h"

/* Gives each value its type's new layout, by ll_value_migrate. A removed type stays, as a tag. */
void ll_world_migrate(ll_world *world);
/* Then takes the removed types off the entities that still have them. */
void ll_world_drop_removed_types(ll_world *world);

#endif
