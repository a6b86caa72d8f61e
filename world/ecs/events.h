/* The events of one tick: a packed queue for each type. Zeroed is none. */
#ifndef LL_ECS_EVENTS_H
#define LL_ECS_EVENTS_H

#include "world/base/vec.h"
#include "world/ecs/world.h"

typedef struct ll_event_queue {
    const ll_type *type;
    ll_list values;
} ll_event_queue;

typedef struct ll__events {
    LL_VEC(ll_event_queue) queues; /* In the order of their first events. */
    uint32_t count, dropped;
} ll__events;

static inline const void *ll_event_at(const ll_event_queue *queue, uint32_t index) {
    return (const char *)queue->values.items + (size_t)index * queue->type->value.size;
}

/* Those of the last tick. Returns how many queues there are. */
uint32_t ll_world_event_queues(const ll_world *world, const ll_event_queue **queues);
uint32_t ll_world_events_dropped(const ll_world *world); /* In the last tick, over the limit. */
/* Forgets the last tick's and the next one's. Call it before a type's layout changes. */
void ll_world_clear_events(ll_world *world);

void ll__event_raise(ll_world *world, ll_type_id type, const void *value); /* NULL: the default. */
void ll__events_begin_tick(ll_world *world);

#endif
