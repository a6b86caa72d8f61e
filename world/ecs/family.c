/* Families: the entities that may share a chunk. Those with one origin are linked together, which
 * is the index from a template to its copies. */
#include <string.h>

#include "world/ecs/storage.h"

static void link_to_origin(ll_world *world, ll__family *family) {
    ll_map_entry *first = ll_map_insert(&world->by_origin, ll_guid_key(family->origin));
    family->next_of_origin = first->pointer;
    if (family->next_of_origin) family->next_of_origin->previous_of_origin = family;
    first->pointer = family;
}

static void unlink_from_origin(ll_world *world, const ll__family *family) {
    ll__family *previous = family->previous_of_origin, *next = family->next_of_origin;
    if (next) next->previous_of_origin = previous;
    if (previous)
        previous->next_of_origin = next;
    else if (next)
        ll_map_put(&world->by_origin, ll_guid_key(family->origin), next);
    else
        ll_map_remove(&world->by_origin, ll_guid_key(family->origin));
}

static ll__family *create(ll_world *world, ll__archetype *archetype, ll__shared *const *shared,
                          ll_guid origin) {
    ll__family *family = ll_alloc(sizeof *family + archetype->count * sizeof(ll__shared *));
    family->archetype = archetype;
    family->origin = origin;
    for (uint32_t i = 0; i < archetype->count; i++) {
        family->shared[i] = shared[i];
        if (shared[i]) shared[i]->families++;
    }
    if (!ll_guid_is_null(origin)) link_to_origin(world, family);
    return family;
}

ll__family *ll__family_get(ll_world *world, const ll__recipe *recipe) {
    ll__archetype *archetype = ll__archetype_get(world, recipe->types, recipe->count);
    ll__shared *shared[LL_ENTITY_COMPONENTS_MAX];
    uint64_t hash = ll_hash_mix(archetype->node.hash, ll_guid_key(recipe->origin));
    for (uint32_t i = 0; i < archetype->count; i++) {
        const ll__member *member = &archetype->members[i];
        shared[i] = member->shared ? ll__shared_get(world, member->type, recipe->values[i]) : NULL;
        if (shared[i]) hash = ll_hash_mix(hash, shared[i]->node.hash);
    }

    for (ll__table_node *it = ll__table_chain(&world->families, hash); it; it = it->next) {
        ll__family *known = (ll__family *)it;
        if (known->archetype == archetype && ll_guid_equal(known->origin, recipe->origin) &&
            memcmp(known->shared, shared, archetype->count * sizeof(ll__shared *)) == 0)
            return known;
    }
    ll__family *family = create(world, archetype, shared, recipe->origin);
    ll__table_add(&world->families, &family->node, hash);
    return family;
}

ll__family *ll__family_toggle(ll_world *world, const ll__chunk *chunk, uint32_t row,
                              ll_type_id type) {
    ll__family *from = chunk->family;
    if (from->shortcut.family && from->shortcut.type == type &&
        from->shortcut.frees == world->family_frees)
        return from->shortcut.family;
    ll__recipe recipe;
    ll__recipe_read(&recipe, chunk, row);
    if (ll__archetype_has(from->archetype, type))
        ll__recipe_remove(&recipe, type);
    else if (!ll__recipe_set(&recipe, world->schema, (ll_component){type, NULL}))
        return NULL;
    from->shortcut.type = type;
    from->shortcut.frees = world->family_frees;
    return from->shortcut.family = ll__family_get(world, &recipe);
}

void ll__family_free(ll_world *world, ll__family *family) {
    world->family_frees++;
    ll__table_remove(&world->families, &family->node);
    if (!ll_guid_is_null(family->origin)) unlink_from_origin(world, family);
    for (uint32_t i = 0; i < family->archetype->count; i++)
        if (family->shared[i]) ll__shared_release(world, family->shared[i]);
    ll_free(family);
}

ll_guid ll_entity_origin(const ll_world *world, ll_entity entity) {
    const ll__slot *slot = ll__slot_visit(world, entity);
    return slot ? slot->chunk->family->origin : (ll_guid){0};
}

static void append_entities(const ll_world *world, const struct ll__chunk_list *chunks,
                            ll_list *entities) {
    for (const ll__chunk *chunk = LIST_FIRST(chunks); chunk; chunk = LIST_NEXT(chunk, in_family)) {
        if (!world->parallel) world->work->chunks++;
        for (uint32_t row = 0; row < chunk->count; row++)
            *(ll_entity *)ll_list_push(entities, sizeof(ll_entity)) = chunk->entities[row];
    }
}

void ll_world_copies(const ll_world *world, ll_guid origin, ll_list *copies) {
    const ll__family *family = ll_map_get(&world->by_origin, ll_guid_key(origin));
    for (; family; family = family->next_of_origin) {
        append_entities(world, &family->full, copies);
        append_entities(world, &family->open, copies);
    }
}
