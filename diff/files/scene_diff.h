/* The difference between two texts of one scene file: for people to read, or as operations. */
#ifndef LL_DIFF_FILES_SCENE_DIFF_H
#define LL_DIFF_FILES_SCENE_DIFF_H

#include "diff/files/scene_text.h"

/* `id` is "" for what is outside "objects", and `path` then leads from the top of the file. The
 * path is "" for a whole object, and LL_PLACE_PATH for its place. NULL stands for nothing. */
typedef void ll_difference_fn(void *context, const char *id, const char *path, const cJSON *before,
                              const cJSON *after);

/* Layout is no difference. */
void ll_scene_diff(const ll_scene_text *before, const ll_scene_text *after, ll_difference_fn *visit,
                   void *context);

/* The operations that turn one into the other, at most one for each object. `prefab` is the file's
 * name from the main scene's folder, or NULL for the main scene. */
cJSON *ll_scene_diff_ops(const ll_scene_text *before, const ll_scene_text *after,
                         const char *prefab);

#endif
