/* `Extras`: what a glTF file's author attached to a node, for the game to read. */
#ifndef LL_FEATURES_EXTRAS_H
#define LL_FEATURES_EXTRAS_H

#include "livelink/module.h"

/* Each is minified JSON. */
typedef struct ll_extras {
    const ll_string *node, *mesh, *material;
} ll_extras;

void ll_extras_module(ll_module *module);

#endif
