/* The modules that a program names by their files. Nothing but this loads native code: no request,
 * scene or recording can name a file for it. */
#ifndef LL_SERVER_MODULES_MODULES_H
#define LL_SERVER_MODULES_MODULES_H

#include "server/modules/library.h"
#include "world/base/text.h"

enum { LL_MODULES_MAX = 64 };

typedef struct ll_module_file {
    ll_text name, path; /* As it was given, and from the root: a program may change directory. */
    ll_library library;
    uint64_t seen, tried; /* Its stamp when it was last looked at, and when it was last opened. */
} ll_module_file;

typedef struct ll_modules {
    uint32_t count;
    ll_module_file files[LL_MODULES_MAX];
    ll_module_build builds[LL_MODULES_MAX + 1]; /* For ll_link_desc; kept up to date. */
} ll_modules;

/* `paths` is NULL, or ends with NULL. The error's message names the file. */
ll_modules *ll_modules_open(const char *const *paths, ll_error *error);
void ll_modules_close(ll_modules *modules); /* After every link that has run them. Takes NULL. */

/* Changes whenever the file is written or replaced. 0: there is none. */
uint64_t ll_module_file_stamp(const ll_module_file *file);

#endif
