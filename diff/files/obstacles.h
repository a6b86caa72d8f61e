/* An unsaved edit to one file can stand in the way of a change to another: both may have come to
 * use one id, or to hold each other as prefabs. Here too the disk wins. */
#ifndef LL_DIFF_FILES_OBSTACLES_H
#define LL_DIFF_FILES_OBSTACLES_H

#include "diff/conflicts.h"

/* `ops` bring in the file of that number, and are refused. Returns the operations that take back
 * what is in their way, and adds a conflict for each; or NULL, if that would not help. */
cJSON *ll__clear_obstacles(ll_scene *scene, uint32_t number, const cJSON *ops,
                           ll_conflicts *conflicts);

#endif
