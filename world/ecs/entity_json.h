/* Live entities as JSON. A reference whose target is not in the world is written as null. */
#ifndef LL_ECS_ENTITY_JSON_H
#define LL_ECS_ENTITY_JSON_H

#include "world/ecs/world.h"
#include "world/schema/value_json.h"

ll_value_writer ll_world_value_writer(const ll_world *world);

/* {"guid", "name", "components"}, with those of `types` that it has; all, if `types` is NULL.
 * A stale handle is written as null. */
void ll_entity_write_json(const ll_world *world, ll_entity entity, const ll_type_id *types,
                          uint32_t type_count, ll_text *out);

#endif
