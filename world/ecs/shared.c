/* Shared values: stored once for each type and content, for as long as a family uses them. */
#include "world/ecs/storage.h"

ll__shared *ll__shared_get(ll_world *world, const ll_type *type, const void *value) {
    uint64_t hash = ll_value_hash(&type->value, value, type->name_hash);
    for (ll__table_node *it = ll__table_chain(&world->shared_values, hash); it; it = it->next) {
        ll__shared *known = (ll__shared *)it;
        if (known->type == type && ll_value_equal(&type->value, known->value, value)) return known;
    }
    ll__shared *shared = ll_alloc(sizeof *shared + type->value.size);
    shared->type = type;
    ll_value_copy(&type->value, shared->value, value);
    ll__table_add(&world->shared_values, &shared->node, hash);
    return shared;
}

void ll__shared_release(ll_world *world, ll__shared *shared) {
    if (--shared->families > 0) return;
    ll__table_remove(&world->shared_values, &shared->node);
    ll__retire_value(&world->retired, &shared->type->value, shared->value);
    ll_value_free(&shared->type->value, shared->value);
    ll_free(shared);
}
