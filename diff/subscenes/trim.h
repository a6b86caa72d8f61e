/* The meshes that an HLOD has merged are never drawn, so only an editor has a use for them. */
#ifndef LL_SUBSCENES_TRIM_H
#define LL_SUBSCENES_TRIM_H

#include "world/convert/bake.h"

/* Takes such meshes out of `parts`, which are those of `baked`. Returns whether its entities are
 * still needed: they have more than a place, or a child, or something refers to them. */
bool ll_trim_merged_meshes(const ll_bake *bake, const ll_scene *scene, const ll_baked *baked,
                           ll_baked_parts *parts);

#endif
