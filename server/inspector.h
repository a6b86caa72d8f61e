/* The inspector's files. The build generates their definition from web/dist. */
#ifndef LL_SERVER_INSPECTOR_H
#define LL_SERVER_INSPECTOR_H

#include <stddef.h>

typedef struct ll_embedded_file {
    const char *name;
    const char *data;
    size_t size;
} ll_embedded_file;

extern const ll_embedded_file ll_inspector_files[]; /* Ended by a NULL name. */

#endif
