/* One build of a module, loaded from a private copy of its file: the file may then be rewritten at
 * any time, and an old build and a new one can be loaded side by side. */
#ifndef LL_SERVER_MODULES_LIBRARY_H
#define LL_SERVER_MODULES_LIBRARY_H

#include "world/module/registry.h"

enum { LL_MODULE_BYTES_MAX = 1 << 30 };

typedef struct ll_library {
    ll_module_build build;
    void *handle;
    int copy; /* A file descriptor. */
} ll_library;

/* The error does not name the file. */
bool ll_library_open(ll_library *library, const char *path, ll_error *error);
void ll_library_close(ll_library *library); /* Nothing may point into it any more. */

#endif
