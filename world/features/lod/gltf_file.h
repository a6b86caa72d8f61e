/* A glTF file's binary data: its container, buffers and accessors. Nothing in it is trusted. */
#ifndef LL_FEATURES_LOD_GLTF_FILE_H
#define LL_FEATURES_LOD_GLTF_FILE_H

#include <cjson/cJSON.h>

#include "livelink/module.h"

typedef struct ll__bytes {
    const unsigned char *data;
    size_t size;
} ll__bytes;

typedef struct ll__gltf_file {
    ll_convert *context;
    ll_error *error;
    const char *path; /* Its first `folder_length` bytes are the folder. */
    size_t folder_length;
    cJSON *document;
    ll__bytes binary_chunk;
    ll_list buffers; /* Those read so far. */
} ll__gltf_file;

/* An accessor's elements, as numbers: normalized, and with sparse values in their places. */
typedef struct ll__elements {
    double *numbers; /* The caller frees them, even after a failure. */
    uint32_t count, width;
} ll__elements;

/* Returns what follows "#" in a mesh's name, or NULL. It can be closed even if `document` is NULL,
 * which says that it has failed. */
const char *ll__gltf_file_open(ll__gltf_file *file, ll_convert *context, const ll_string *mesh,
                               ll_error *error);
void ll__gltf_file_close(ll__gltf_file *file);
/* The row of one of the document's tables that `index` names; else NULL, with an error. */
const cJSON *ll__gltf_file_row(ll__gltf_file *file, const char *table, const cJSON *index);
bool ll__gltf_file_read(ll__gltf_file *file, const cJSON *accessor_index, ll__elements *elements);

static inline const cJSON *ll__member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

#endif
