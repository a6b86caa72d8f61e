/* Other programs' files, turned into the text of a scene file. */
#ifndef LL_IMPORT_IMPORT_H
#define LL_IMPORT_IMPORT_H

#include "world/base/diagnostics.h"
#include "world/base/host.h"

typedef struct ll_import_desc {
    const ll_host *host;
    const char *path; /* From the project root. Asset paths in the result start at its folder. */
    bool as_prefab;   /* Put everything under one added root, whose id is "root". */
    ll_diagnostics *warnings; /* What was left out or approximated. May be NULL. */
} ll_import_desc;

/* Whether the file's extension is one that ll_import reads. */
bool ll_import_handles(const char *path);
/* Appends a scene file that loads without error. Ids come from names and places in the hierarchy,
 * so they survive a re-export that adds or reorders nodes. */
bool ll_import(const ll_import_desc *desc, ll_text *scene, ll_error *error);

typedef void ll_import_part_fn(void *context, const char *path);
/* Visits the buffers and images that a .gltf file names within the project, whether or not they
 * exist, by their paths from its root. A broken file has none, and no other kind is even read. */
void ll_import_parts(const ll_host *host, const char *path, ll_import_part_fn *visit,
                     void *context);

#endif
