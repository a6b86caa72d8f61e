/* Applying a change set to the live world. What the game added or changed stays, except in the very
 * leaves that the author changed. None of this can fail, and none of it settles the world. */
#ifndef LL_DIFF_PATCH_H
#define LL_DIFF_PATCH_H

#include "diff/change_set.h"
#include "diff/merge.h"

/* Where author and game disagreed. Each receives the items of a JSON array. */
typedef struct ll_patch_report {
    ll_text *overwritten; /* {"guid", "path", "runtime", "authored"} */
    ll_text *missed;      /* {"guid", "path"?}: the game had destroyed or removed it. */
} ll_patch_report;

void ll_patch_apply(ll_world *world, const ll_change_set *set, const ll_patch_report *report);

/* Empties the world and fills it from the bake, in the order of ll_bake_each_in_order. */
void ll_patch_rebuild(ll_world *world, const ll_bake *bake);

/* --- Shared by the files that patch. --- */

/* Returns false if the game has removed the component, so there was nothing to change. */
bool ll__patch_component(ll_world *world, ll_entity entity, const ll_component_change *change,
                         ll_merge *merge);
/* The entity whose parts open at `first`. */
ll_entity_desc ll__baked_entity(const ll_baked *baked, const ll_baked_parts *parts, uint32_t first,
                                ll_component components[LL_ENTITY_COMPONENTS_MAX]);
/* Passes changes of templates on to the instances spawned from them. */
void ll__patch_copies(ll_world *world, const ll_change_set *set);

#endif
