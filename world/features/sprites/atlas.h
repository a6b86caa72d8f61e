/* Converting an image, or a built-in shape, to an atlas and its sprites. */
#ifndef LL_FEATURES_SPRITES_ATLAS_H
#define LL_FEATURES_SPRITES_ATLAS_H

#include "livelink/convert.h"

/* A bake-only type on the atlas: a blob by which renderers find its sprites. They read this and
 * not the atlas, so that a new size or pivot reconverts none of them. */
#define LL__SPRITE_INDEX "SpriteIndex"

/* Whether `file` is a built-in shape, or is named like an image. */
bool ll__is_sprite_source(const char *file);
bool ll__convert_atlas(ll_convert *context, const void *path);
/* By name or by Unity's file id; the first if `part` is empty. Null if there is none. */
ll_guid ll__find_sprite(const ll_blob *index, const char *part);

#endif
