/* What taking an edit back must know of a scene, beyond the text of its entries. */
#ifndef LL_SCENE_ENTRIES_H
#define LL_SCENE_ENTRIES_H

#include "world/base/json.h"
#include "world/base/map.h"
#include "world/scene/scene.h"

/* Marks, in a backdrop, a component that is not there at all when it is left out. */
#define LL_BACKDROP_OPTIONAL "$optional"

/* Adds to `backdrop`, in an entry's shape, what the components and overrides that `entry` names
 * stand for where they leave something out. An instance's values come from the prefab of `object`;
 * if that is NULL, it is given none. */
void ll_scene_add_backdrop(const ll_scene *scene, const ll_object *object, const cJSON *entry,
                           cJSON *backdrop);

/* The instances and members that follow an object in a prefab. */
const ll_object *ll_object_first_copy(const ll_object *source);
const ll_object *ll_object_next_copy(const ll_object *copy);

/* The root of a prefab that `makePrefab` made and no save has written; else NULL. `name` is from
 * the main scene's folder. */
const ll_object *ll_scene_unwritten_prefab(const ll_scene *scene, const char *name);
/* Whether it has an instance, or the main scene a field naming it, whose key is not in `except`. */
bool ll_scene_prefab_used(const ll_scene *scene, const ll_object *root, const ll_map *except);

#endif
