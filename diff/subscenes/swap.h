/* Pairing entities that go with those that come, by GUID, wherever each is described: in the bake,
 * or in a section's image. One that does both is only changed, and so keeps the game's state. */
#ifndef LL_SUBSCENES_SWAP_H
#define LL_SUBSCENES_SWAP_H

#include "diff/change_set.h"
#include "diff/subscenes/image.h"
#include "world/base/arena.h"

/* Zeroed, but for `schema`, is empty. */
typedef struct ll_swap {
    const ll_schema *schema;
    /* Entities that only go or only come have all their components here, by type number. */
    ll_change_set going, coming;
    /* What came from images, and so is its own. */
    ll_arena values;
    LL_VEC(ll_component) owned;
    LL_VEC(ll_guid) guids;
    LL_VEC(const ll_string *) names;
} ll_swap;

/* Adds an entry of another set: to `going` if it destroys, and otherwise to `coming`. */
void ll_swap_add_change(ll_swap *swap, const ll_change_set *set, const ll_entity_change *change);
void ll_swap_add_baked(ll_swap *swap, const ll_bake *bake, ll_guid entity); /* It comes. */
void ll_swap_add_image(ll_swap *swap, ll_image *image, const ll_component marks[2], bool comes);

/* Appends the result to `set`, which then points into the swap. */
void ll_swap_resolve(ll_swap *swap, ll_change_set *set);
void ll_swap_free(ll_swap *swap);

#endif
