/* Telling followers what changed: version stamps for writes, and observers for comings and goings.
 * world->by_change is sorted by version, so the chunks that changed since one are a prefix of it.
 */
#include "world/ecs/storage.h"

uint64_t ll_world_mark(ll_world *world) {
    return world->parallel ? world->version - 1 : world->version++;
}

void ll__chunk_touch(ll_world *world, ll__chunk *chunk) {
    ll__hash_invalidate(world, chunk);
    if (chunk->changed == world->version) return;
    chunk->changed = world->version;
    TAILQ_REMOVE(&world->by_change, chunk, by_change);
    TAILQ_INSERT_HEAD(&world->by_change, chunk, by_change);
}

void ll_world_observe(ll_world *world, const ll_observer *observer) {
    ll_vec_push(&world->observers, observer);
}

void ll_world_unobserve(ll_world *world, const ll_observer *observer) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->observers.count; i++)
        if (world->observers.items[i] != observer)
            world->observers.items[kept++] = world->observers.items[i];
    world->observers.count = kept;
}

static ll_guid guid_of(const ll_world *world, ll_entity entity) {
    const ll__slot *slot = &world->slots.items[entity.index];
    return slot->chunk->guids[slot->row];
}

void ll__observers_created(ll_world *world, const ll_entity *entities, const ll_guid *guids,
                           uint32_t count) {
    world->locks++;
    for (uint32_t o = 0; o < world->observers.count; o++) {
        const ll_observer *observer = world->observers.items[o];
        for (uint32_t i = 0; observer->created && i < count; i++)
            observer->created(observer->context, entities[i], guids[i]);
    }
    world->locks--;
}

void ll__observers_destroying(ll_world *world, ll_entity entity) {
    world->locks++;
    for (uint32_t o = 0; o < world->observers.count; o++) {
        const ll_observer *observer = world->observers.items[o];
        if (observer->destroying)
            observer->destroying(observer->context, entity, guid_of(world, entity));
    }
    world->locks--;
}
