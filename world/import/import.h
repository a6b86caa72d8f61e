/* Other programs' files, turned into the text of a scene file. */
#ifndef LL_IMPORT_IMPORT_H
#define LL_IMPORT_IMPORT_H

#include "world/base/diagnostics.h"
#include "world/base/host.h"
#include "world/schema/schema.h"

/* What the imports of one scene's Unity files share: which asset has which GUID, and until it is
 * trimmed, the files that have been parsed. */
typedef struct ll_import_cache ll_import_cache;

ll_import_cache *ll_import_cache_create(void);
void ll_import_cache_destroy(ll_import_cache *cache);
void ll_import_cache_trim(ll_import_cache *cache);
/* A file has changed. Returns whether any import has read it. */
bool ll_import_cache_forget(ll_import_cache *cache, const char *path);

typedef struct ll_import_desc {
    const ll_host *host;
    const char *path; /* From the project root. Asset paths in the result start at its folder. */
    bool as_prefab;   /* Put everything under one added root, whose id is "root". */
    ll_diagnostics *warnings; /* What was left out or approximated. May be NULL. */

    /* For Unity's files. */
    ll_import_cache *cache;
    const ll_schema *schema;    /* A script's values are fitted to a type that it has already, */
    bool may_change_types;      /* unless the result can replace that. */
    const char *project_folder; /* From the project root; NULL to look for it there. */
} ll_import_desc;

/* Whether the file's extension is one that ll_import reads. */
bool ll_import_handles(const char *path);
bool ll_import_is_gltf(const char *path);
bool ll_import_is_unity(const char *path);
/* Appends a scene file that loads without error. Its ids survive a re-export that adds or reorders
 * objects. */
bool ll_import(const ll_import_desc *desc, ll_text *scene, ll_error *error);

struct ll_save;
/* Adds to `save` a Unity file as the scene file `destination`, then its prefabs and subscenes, each
 * after one that names it. The caller frees their contents, even after a failure. */
bool ll_import_unity_files(const ll_import_desc *desc, const char *destination,
                           struct ll_save *save, ll_error *error);

/* `folder` ends in a dot, as "a/b/." does. */
typedef bool ll_holds_assets_fn(const void *context, const char *folder);
/* Spells so the folder of the Unity project that `path` is in. Leaves it empty if there is none. */
void ll_import_project_folder(const char *path, ll_holds_assets_fn *holds, const void *context,
                              ll_text *folder);

typedef void ll_import_part_fn(void *context, const char *path);
/* Visits the buffers and images that a glTF file names within the project, whether or not they
 * exist, by their paths from its root. A broken file has none, and no other kind is even read. */
void ll_import_parts(const ll_host *host, const char *path, ll_import_part_fn *visit,
                     void *context);

#endif
