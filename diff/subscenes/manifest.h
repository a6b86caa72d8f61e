/* What a closed subscene was baked from, and to. It is JSON:
 *
 *   inputs     [{path, hash} or {path, exists}]: the files that baking asked about
 *   uses       {TYPE: hash}: the types that it met and does not declare, with their converters
 *   code       a hash of livelink's own build
 *   types      [{path, folder, types}]: what it and its prefabs declare
 *   needs      the GUIDs of the templates and assets that its objects declare
 *   sections   [{number, entities, min, max, file}]
 *   ids        the checksum of its id table; `filter` goes with that, in base64
 *   problems   [{error, object, file, line, column, path, message}]
 *
 * A shipped subscene has only `sections`. */
#ifndef LL_SUBSCENES_MANIFEST_H
#define LL_SUBSCENES_MANIFEST_H

#include "diff/subscenes/layout.h"
#include "world/base/json.h"

enum { LL_MANIFEST_PROBLEMS_MAX = 100 };

typedef struct ll_manifest {
    uint32_t holders;
    uint64_t key; /* In the depot. */
    ll_pool *pool;
    cJSON *json;
    ll_outlines sections;
    LL_VEC(ll_guid) needs; /* Their spellings are kept alive. */
    uint64_t ids;
    ll_text filter;
} ll_manifest;

/* Takes `json`, which may be NULL. Returns NULL if it is no manifest. */
ll_manifest *ll_manifest_read(cJSON *json, ll_pool *pool);
ll_manifest *ll_manifest_retain(ll_manifest *manifest); /* Both take NULL. */
void ll_manifest_release(ll_manifest *manifest);
const ll_outline *ll_manifest_section(const ll_manifest *manifest, uint32_t number); /* Or NULL. */
/* Adds those whose hashes are not in `told` yet, since many subscenes may share one prefab. */
void ll_manifest_problems(const ll_manifest *manifest, ll_map *told, ll_diagnostics *problems);

/* Each writes that member of an open object. */
void ll_manifest_write_sections(const ll_outlines *sections, ll_text *out);
void ll_manifest_write_problems(const ll_diagnostics *problems, ll_text *out);
void ll_bounds_write(const ll_extent *bounds, ll_text *out); /* "min" and "max". */

uint64_t ll_json_hash(const cJSON *text); /* As ll_write_hash wrote it; else 0. */

#endif
