/* Building the live world from the bake. */
#include "diff/patch.h"

typedef struct building {
    ll_world *world;
    const ll_bake *bake;
    ll_baked_parts parts;
} building;

ll_entity_desc ll__baked_entity(const ll_baked *baked, const ll_baked_parts *parts, uint32_t first,
                                ll_component components[LL_ENTITY_COMPONENTS_MAX]) {
    ll_entity_desc desc = {parts->items[first].entity, ll_baked_name(baked),
                           .components = components};
    for (uint32_t i = first + 1; i < parts->count && parts->items[i].type; i++)
        components[desc.component_count++] =
            (ll_component){parts->items[i].type->id, parts->items[i].value};
    return desc;
}

static void create_entities(void *context, const ll_baked *baked) {
    building *work = context;
    ll_world_prefetch(work->world, ll_baked_guid(baked));
    ll_baked_list(work->bake, baked, &work->parts);
    for (uint32_t i = 0; i < work->parts.count; i++) {
        if (work->parts.items[i].type) continue;
        ll_component components[LL_ENTITY_COMPONENTS_MAX];
        ll_entity_desc desc = ll__baked_entity(baked, &work->parts, i, components);
        ll_entity_create(work->world, &desc);
    }
}

void ll_patch_rebuild(ll_world *world, const ll_bake *bake) {
    building work = {.world = world, .bake = bake};
    ll_world_clear(world);
    ll_world_reserve(world, ll_bake_count(bake));
    ll_bake_each_in_order(bake, create_entities, &work);
    ll_vec_free(&work.parts);
}
