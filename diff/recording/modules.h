/* The modules that a recording needs. It only names them: the code comes from whoever plays it. */
#ifndef LL_RECORDING_MODULES_H
#define LL_RECORDING_MODULES_H

#include "diff/recording/tape.h"

/* The members "name" and "hash", of an item of the header's "modules" or of a `module` line. */
void ll__module_members(ll_text *out, const ll_module_build *build);

/* The one of `given` that `named` asks for; else the last of that name, and then `warning` says so
 * unless it is set already. Fails if none has the name. */
const ll_module_build *ll__module_choose(const ll_module_build *given, const cJSON *named,
                                         ll_error *warning, ll_error *error);

#endif
