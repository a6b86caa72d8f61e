/* The files that a document names: its buffers and its images. */
#include <string.h>

#include "world/base/path.h"
#include "world/base/utf8.h"
#include "world/import/gltf/gltf.h"

void ll__gltf_decode_uri(const char *uri, ll_text *path) {
    for (; *uri; uri++) {
        int32_t byte = *uri == '%' ? ll_hex_value(uri + 1, 2) : -1;
        ll_text_char(path, (char)(byte > 0 ? byte : *uri));
        if (byte > 0) uri += 2;
    }
}

void ll__gltf_visit_files(const ll__gltf *gltf, const ll__gltf_table *table,
                          ll_import_part_fn *visit, void *context) {
    ll_path folder;
    ll_path_folder(&folder, gltf->desc->path);
    LL_VEC_EACH (const cJSON *const, row, &table->rows) {
        const char *uri = ll_json_text(*row, "uri");
        if (!uri || strncmp(uri, "data:", 5) == 0 || strstr(uri, "://")) continue;
        ll_text relative = {0};
        ll_path path;
        ll_error ignored;
        ll__gltf_decode_uri(uri, &relative);
        if (ll_path_resolve(&path, folder.text, ll_text_string(&relative), &ignored))
            visit(context, path.text);
        ll_text_free(&relative);
    }
}
