/* A world's systems, from the inside. */
#ifndef LL_ECS_SYSTEMS_H
#define LL_ECS_SYSTEMS_H

#include "world/ecs/world.h"

typedef struct ll__system {
    ll_system_desc desc;
    ll_query *query; /* NULL without `each`. */
    void *state;
} ll__system;

/* Checks the systems, and fills `order` with their indexes in the order in which they run. */
bool ll__systems_order(const ll_system_desc *systems, uint32_t count, uint32_t *order,
                       ll_error *error);

/* After a failure, those that were made are left for ll__systems_destroy. */
bool ll__systems_create(ll_world *world, const ll_system_desc *systems, uint32_t count,
                        ll_error *error);
void ll__systems_destroy(ll_world *world);

#endif
