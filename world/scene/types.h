/* The types that a scene's files declare. To undo and the journal, a file's `types` is one more
 * entry, with the id "$types" or "enemy.scene.json:$types". It is always there: "{}" if the file
 * declares none. */
#ifndef LL_SCENE_TYPES_H
#define LL_SCENE_TYPES_H

#include <string.h>

#include "world/scene/edit.h"

#define LL_TYPES_ID "$types"

static inline bool ll_id_is_types(const char *id) {
    const char *colon = strrchr(id, ':');
    return strcmp(colon ? colon + 1 : id, LL_TYPES_ID) == 0;
}

static inline bool ll_step_is_types(const ll_step *step) {
    return ll_id_is_types(step->id);
}

/* The `types` in a valid scene text, as written. */
ll_span ll_types_in(ll_span file);
/* Those of the file that `id` starts with, as they would be saved; NULL if it is not open. */
const char *ll_scene_types_text(const ll_scene *scene, const char *id);

bool ll_scene_declares(const ll_scene *scene, const char *name); /* In any open file. */
/* The operation that gives the file that `id` starts with these types and no others: as `text`,
 * byte for byte, or else as `types`, which it takes. */
cJSON *ll_types_op(const char *id, const char *text, cJSON *types);

/* Opens a transaction for a change to the types that code defines. Once they are changed,
 * ll_scene_retype reads the objects that have them again. Then commit, or roll back. */
void ll_scene_begin_retyping(ll_scene *scene);
bool ll_scene_retype(ll_scene *scene, ll_error *error);

/* Adds the problems of the objects that the open transaction has read again with other types. */
void ll_scene_retyped_problems(const ll_scene *scene, ll_diagnostics *problems);

#endif
