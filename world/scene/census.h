/* Counting what prefabs would expand to, before they do. A few small files can stand for billions
 * of objects, and making even the millions that are allowed takes seconds and gigabytes. A count
 * includes the members that overrides remove. */
#ifndef LL_SCENE_CENSUS_H
#define LL_SCENE_CENSUS_H

#include "world/scene/model.h"

/* Each fails with LL_ERROR_LIMIT if the scene would come to have too many objects. */

/* Before a file's objects are made. It opens the prefabs that they name, however deep. */
bool ll__census_of_file(ll_scene *scene, ll_document *document, ll_error *error);
/* Before an edit makes an object, and so each copy of it, an instance of `prefab`. */
bool ll__census_of_instance(const ll_object *object, const ll_document *prefab, ll_error *error);
/* For the operations from `op` on, as far as they copy what is there already. */
bool ll__census_of_ops(const ll_scene *scene, const cJSON *op, ll_error *error);

#endif
