/* What can be wrong with the `Systems` and the settings that a scene gives. */
#ifndef LL_DIFF_SCHEDULE_CHECK_H
#define LL_DIFF_SCHEDULE_CHECK_H

#include "diff/change_set.h"

/* Fails if the changes bring in a `Systems` that cannot be followed, as with a cycle. */
bool ll_schedule_check_changes(const ll_world *world, const ll_change_set *changes,
                               ll_error *error);
/* Adds what is wrong now: that, names of no system, and settings that several entities give. */
void ll_schedule_problems(ll_world *world, const ll_scene *scene, ll_diagnostics *problems);

#endif
