#include "world/ecs/storage.h"

static void free_events(ll__events *events) {
    LL_VEC_EACH (ll_event_queue, queue, &events->queues) {
        const ll_field *field = &queue->type->value;
        for (uint32_t i = 0; field->owns && i < queue->values.count; i++)
            ll_value_free(field, (void *)ll_event_at(queue, i));
        ll_list_free(&queue->values);
    }
    ll_vec_free(&events->queues);
    *events = (ll__events){0};
}

static ll_event_queue *find_queue(const ll__events *events, ll_type_id type) {
    LL_VEC_EACH (ll_event_queue, queue, &events->queues)
        if (queue->type->id == type) return queue;
    return NULL;
}

void ll__event_raise(ll_world *world, ll_type_id type, const void *value) {
    /* A seek settles more often than the session did, so nothing may come of settling. */
    if (world->activity == LL__SETTLING) return;
    ll__events *events = world->activity == LL__TICKING ? &world->events : &world->next_events;
    if (events->count == LL_EVENTS_MAX) {
        events->dropped++;
        return;
    }
    events->count++;
    if (!find_queue(events, type))
        ll_vec_push(&events->queues, (ll_event_queue){.type = ll_schema_type(world->schema, type)});
    ll_event_queue *queue = find_queue(events, type);
    const ll_field *field = &queue->type->value;
    void *added = ll_list_push(&queue->values, field->size ? field->size : 1);
    if (field->size) ll_value_copy(field, added, value);
}

void ll__events_begin_tick(ll_world *world) {
    free_events(&world->events);
    world->events = world->next_events;
    world->next_events = (ll__events){0};
}

void ll_world_clear_events(ll_world *world) {
    free_events(&world->events);
    free_events(&world->next_events);
}

/* A keyframe does not keep a finished tick's events, so nothing that is replayed may see them. */
const void *ll_world_events(const ll_world *world, ll_type_id type, uint32_t *count) {
    bool hidden = world->in_system && world->activity != LL__TICKING;
    const ll_event_queue *queue = hidden ? NULL : find_queue(&world->events, type);
    *count = queue ? queue->values.count : 0;
    return queue ? queue->values.items : NULL;
}

uint32_t ll_world_event_queues(const ll_world *world, const ll_event_queue **queues) {
    *queues = world->events.queues.items;
    return world->events.queues.count;
}

uint32_t ll_world_events_dropped(const ll_world *world) {
    return world->events.dropped;
}
