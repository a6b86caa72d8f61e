/* Acting on an entity together with its LinkedEntityGroup. */
#include "world/ecs/storage.h"

typedef void member_fn(ll_world *world, ll_entity member);

/* The holder goes last. Its list's items stay where they are until then, even if its row moves. */
static void each_member(ll_world *world, ll_entity holder, member_fn *act) {
    const ll_list *found = ll_entity_get(world, holder, LL_TYPE_GROUP);
    ll_list group = found ? *found : (ll_list){0};
    for (uint32_t i = 0; i < group.count; i++) {
        ll_entity member = ll_world_find(world, ((const ll_guid *)group.items)[i]);
        if (member.generation && member.index != holder.index) act(world, member);
    }
    act(world, holder);
}

static void enable(ll_world *world, ll_entity entity) {
    ll_entity_remove(world, entity, LL_TYPE_DISABLED);
}

static void disable(ll_world *world, ll_entity entity) {
    ll_entity_set(world, entity, LL_TYPE_DISABLED, NULL);
}

void ll_entity_destroy(ll_world *world, ll_entity entity) {
    each_member(world, entity, ll_entity_destroy_alone);
}

void ll_entity_enable(ll_world *world, ll_entity entity, bool enabled) {
    each_member(world, entity, enabled ? enable : disable);
}
