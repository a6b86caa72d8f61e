/* The difference between two bakes, by entity GUID. Computing one only reads; patch.h applies it.
 * It points into both bakes, so it lasts only as long as they do. */
#ifndef LL_DIFF_CHANGE_SET_H
#define LL_DIFF_CHANGE_SET_H

#include "world/base/map.h"
#include "world/convert/bake.h"
#include "world/ecs/world.h"

typedef struct ll_component_change {
    const ll_type *type;
    /* NULL where the entity lacks it. They may be equal if a reference gained or lost its target.
     */
    const void *before, *after;
} ll_component_change;

typedef struct ll_entity_change {
    ll_guid guid;
    ll_guid template_root; /* Null outside templates. */
    bool existed, exists;
    const ll_string *old_name, *name;
    uint32_t first, count; /* In the set's components. */
    ll_home old_home, home;
} ll_entity_change;

typedef struct ll_change_set {
    const ll_bake *bake; /* The newer one, which the set leads to unless it is reversed. */
    bool reversed;
    LL_VEC(ll_entity_change) entities;
    LL_VEC(ll_component_change) components;
    ll_map flipped; /* The entities created or destroyed, by ll_guid_key. */
} ll_change_set;

void ll_change_set_of_update(ll_change_set *set, const ll_bake *bake, const ll_bake_update *update);
/* The two must share a schema. */
void ll_change_set_between(ll_change_set *set, const ll_bake *before, const ll_bake *after);
/* Turns it around, so that it leads from the newer bake back to the older, or forward again. */
void ll_change_set_reverse(ll_change_set *set);
void ll_change_set_free(ll_change_set *set);

/* Whether a reference has a target on either side. The context is the change set. */
bool ll_change_set_had(const void *set, ll_guid guid);
bool ll_change_set_has(const void *set, ll_guid guid);

/* Writes {"created", "destroyed", "changed"}, and returns whether any has an entry. Derived values
 * of created entities come from `world`, and are left out if it is NULL. */
bool ll_change_set_write(const ll_change_set *set, const ll_world *world, ll_text *out);

#endif
