/* Picks the reader for a file by its extension. */
#include "world/import/import.h"

#include "world/base/error.h"
#include "world/base/path.h"
#include "world/import/gltf/gltf.h"
#include "world/import/unity/unity.h"

bool ll_import_is_unity(const char *path) {
    return ll_path_has_extension(path, ".unity") || ll_path_has_extension(path, ".prefab");
}

bool ll_import_is_gltf(const char *path) {
    return ll_path_has_extension(path, ".gltf") || ll_path_has_extension(path, ".glb");
}

bool ll_import_handles(const char *path) {
    return ll_import_is_gltf(path) || ll_import_is_unity(path);
}

static bool import(const ll_import_desc *desc, ll_text *scene, ll_error *error) {
    if (ll_import_is_unity(desc->path)) return ll__unity_import(desc, scene, error);
    if (ll_import_is_gltf(desc->path)) return ll__gltf_import(desc, scene, error);
    return ll_fail(error, LL_ERROR_INVALID,
                   "only .gltf, .glb, .unity and .prefab files can be imported");
}

bool ll_import(const ll_import_desc *desc, ll_text *scene, ll_error *error) {
    size_t start = scene->size;
    if (import(desc, scene, error)) return true;
    ll_text_truncate(scene, start);
    return ll_error_in_file(error, desc->path);
}

void ll_import_parts(const ll_host *host, const char *path, ll_import_part_fn *visit,
                     void *context) {
    if (ll_import_is_gltf(path))
        ll__gltf_parts(&(ll_import_desc){.host = host, .path = path}, visit, context);
}
