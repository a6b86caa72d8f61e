/* The world's hash: a sum over entities, each of which has a sum over its components, so that no
 * order matters. Chunks keep their part of it, and those that changed wait in world->unhashed. */
#include "world/ecs/storage.h"

void ll__hash_invalidate(ll_world *world, ll__chunk *chunk) {
    if (chunk->unhashed_at) return;
    ll_vec_push(&world->unhashed, chunk);
    chunk->unhashed_at = world->unhashed.count;
}

void ll__hash_forget(ll_world *world, ll__chunk *chunk) {
    world->hash -= chunk->hash;
    if (!chunk->unhashed_at) return;
    ll__chunk *last = world->unhashed.items[--world->unhashed.count];
    last->unhashed_at = chunk->unhashed_at;
    world->unhashed.items[last->unhashed_at - 1] = last;
}

static uint64_t hash_component(const ll__chunk *chunk, uint32_t member, uint32_t row) {
    const ll_type *type = chunk->archetype->members[member].type;
    const void *value = ll__chunk_value(chunk, member, row);
    return ll_hash_mix(type->name_hash, ll_value_hash(&type->value, value, 0));
}

uint64_t ll__chunk_hash(const ll__chunk *chunk) {
    const ll__archetype *archetype = chunk->archetype;
    uint64_t in_every_row = 0, sum = 0;
    for (uint32_t m = 0; m < archetype->count; m++)
        if (!archetype->members[m].stride) in_every_row += hash_component(chunk, m, 0);

    for (uint32_t row = 0; row < chunk->count; row++) {
        uint64_t components = in_every_row;
        for (uint32_t m = 0; m < archetype->count; m++)
            if (archetype->members[m].stride) components += hash_component(chunk, m, row);
        uint64_t hash = ll_hash_mix(chunk->guids[row].owner, chunk->guids[row].member);
        sum += ll_hash_mix(ll_hash_mix(hash, ll_blob_hash(chunk->names[row])), components);
    }
    return sum;
}

uint64_t ll_world_hash(ll_world *world) {
    for (uint32_t i = 0; i < world->unhashed.count; i++) {
        ll__chunk *chunk = world->unhashed.items[i];
        world->hash -= chunk->hash;
        chunk->hash = ll__chunk_hash(chunk);
        world->hash += chunk->hash;
        chunk->unhashed_at = 0;
    }
    world->work->chunks += world->unhashed.count;
    world->unhashed.count = 0;
    return world->hash;
}
