/* A move that keeps the authored world pose keeps the live one too, although the game may have
 * taken the entity, or either parent, far from where they were authored. */
#ifndef LL_DIFF_CARRY_H
#define LL_DIFF_CARRY_H

#include "diff/change_set.h"

typedef struct ll_carried {
    ll_entity entity;
    ll_pose pose;
    ll_mat4 parent;
    uint32_t depth;
} ll_carried;

typedef LL_VEC(ll_carried) ll_carry;

/* Before the patch: notes where each carried entity is, and gives it its old baked pose, so that
 * the patch finds nothing to overwrite. Where the game has moved nothing that matters, the bake is
 * exact, and the entity is left to the patch. */
void ll_carry_begin(ll_carry *carry, ll_world *world, const ll_scene *scene,
                    const ll_change_set *changes);
/* After the patch, with the world settled: puts each back there, and frees `carry`. */
void ll_carry_end(ll_carry *carry, ll_world *world);

#endif
