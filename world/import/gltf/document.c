/* From a file's bytes to its JSON document, and from a place in that document back to the file.
 * The content decides between JSON and GLB, not the extension. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "world/base/error.h"
#include "world/base/path.h"
#include "world/import/gltf/gltf.h"

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    WARNINGS_MAX = 100, /* Finding each one's line takes a pass over the text. */
};

static size_t read_u32(const char *data) {
    const unsigned char *bytes = (const unsigned char *)data;
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static bool refuse_version(ll__gltf *gltf, const char *version) {
    return ll_fail(gltf->error, LL_ERROR_INVALID, "this is glTF %s; export it as glTF 2.0",
                   version);
}

static bool truncated(ll__gltf *gltf, size_t needed, size_t present) {
    return ll_fail(gltf->error, LL_ERROR_SYNTAX,
                   "the GLB file is truncated: it needs %zu bytes, and has %zu", needed, present);
}

static bool split_chunks(ll__gltf *gltf) {
    const char *data = gltf->file.data;
    if (gltf->file.size < GLB_HEADER_BYTES)
        return truncated(gltf, GLB_HEADER_BYTES, gltf->file.size);
    size_t version = read_u32(data + 4), size = read_u32(data + 8);
    if (version != 2) return refuse_version(gltf, version == 1 ? "1" : "of an unknown version");
    if (size > gltf->file.size) return truncated(gltf, size, gltf->file.size);

    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        const char *kind = data + at + 4;
        ll_span chunk = {data + at + CHUNK_HEADER_BYTES, read_u32(data + at)};
        at += CHUNK_HEADER_BYTES;
        if (chunk.size > size - at) return truncated(gltf, at + chunk.size, size);
        if (memcmp(kind, "JSON", 4) == 0 && !gltf->json.data) gltf->json = chunk;
        if (memcmp(kind, "BIN", 4) == 0) gltf->binary_chunk_size = chunk.size;
        at += chunk.size;
    }
    /* The padding should be spaces, but some exporters use NULs. */
    while (gltf->json.size && !gltf->json.data[gltf->json.size - 1])
        gltf->json.size--;
    return gltf->json.size ||
           ll_fail(gltf->error, LL_ERROR_SYNTAX, "the GLB file has no JSON chunk");
}

static bool check_version(ll__gltf *gltf) {
    const char *version = ll_json_text(ll_json_member(gltf->document, "asset"), "version");
    if (!version) {
        ll_fail(gltf->error, LL_ERROR_INVALID, "not a glTF 2.0 file: it has no asset.version text");
    } else if (strcmp(version, "2") == 0 || strncmp(version, "2.", 2) == 0) {
        return true;
    } else {
        refuse_version(gltf, version);
    }
    return ll_error_at(gltf->error, "/asset/version");
}

/* The last step of `pointer` is the array's key in `owner`. */
static bool read_table(ll__gltf *gltf, const cJSON *owner, const char *pointer,
                       ll__gltf_table *table) {
    table->pointer = pointer;
    const cJSON *array = NULL, *row = NULL;
    if (!ll__gltf_array_at(gltf, owner, ll_path_name(pointer), &array))
        return ll_error_at(gltf->error, pointer);
    cJSON_ArrayForEach (row, array) {
        if (!cJSON_IsObject(row)) {
            ll_json_expected(gltf->error, "an object", row);
            return ll__gltf_in_row(gltf, table, table->rows.count);
        }
        ll_vec_push(&table->rows, row);
    }
    return true;
}

static bool read_tables(ll__gltf *gltf) {
    const cJSON *document = gltf->document, *lights = NULL;
    return read_table(gltf, document, "/scenes", &gltf->scenes) &&
           read_table(gltf, document, "/nodes", &gltf->nodes) &&
           read_table(gltf, document, "/meshes", &gltf->meshes) &&
           read_table(gltf, document, "/materials", &gltf->materials) &&
           read_table(gltf, document, "/accessors", &gltf->accessors) &&
           read_table(gltf, document, "/cameras", &gltf->cameras) &&
           read_table(gltf, document, "/buffers", &gltf->buffers) &&
           read_table(gltf, document, "/images", &gltf->images) &&
           ll__gltf_lights_of(gltf, document, &lights) &&
           read_table(gltf, lights, "/extensions/KHR_lights_punctual/lights", &gltf->lights);
}

bool ll__gltf_open(ll__gltf *gltf) {
    const ll_host *host = gltf->desc->host;
    if (!host->read(host->context, gltf->desc->path, &gltf->file, gltf->error)) return false;
    gltf->is_binary = strncmp(ll_text_string(&gltf->file), "glTF", 4) == 0;
    if (!gltf->is_binary) gltf->json = (ll_span){gltf->file.data, gltf->file.size};
    if (gltf->is_binary && !split_chunks(gltf)) return false;
    gltf->document = ll_json_parse(gltf->json, gltf->error);
    return gltf->document && check_version(gltf) && read_tables(gltf);
}

void ll__gltf_place(const ll__gltf *gltf, ll_error *error) {
    ll_error_in_file(error, gltf->desc->path);
    if (gltf->is_binary) {
        /* No editor shows a GLB's lines, so the place goes in the message. */
        if (error->line)
            ll_error_append(error, " (JSON chunk, line %u, column %u)", (unsigned)error->line,
                            (unsigned)error->column);
        if (error->path[0]) ll_error_append(error, " (at %s)", error->path);
        error->line = error->column = 0;
    } else if (gltf->document) {
        error->line = error->column = 1;
        ll_json_advance(gltf->json.data, ll_json_locate(gltf->json, error->path, false),
                        &error->line, &error->column);
    }
}

void ll__gltf_warn(ll__gltf *gltf, const ll__gltf_table *table, uint32_t row, const char *format,
                   ...) {
    if (!gltf->desc->warnings || gltf->warning_count > WARNINGS_MAX) return;
    char message[2 * LL_MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    ll_error warning;
    bool too_many = gltf->warning_count++ == WARNINGS_MAX;
    ll_fail(&warning, LL_ERROR_INVALID, "%s",
            too_many ? "further warnings about this file are left out" : message);
    if (row != LL__GLTF_NONE) ll_error_in_index(&warning, row);
    ll_error_in_pointer(&warning, table->pointer);
    ll__gltf_place(gltf, &warning);
    ll_diagnostics_add(gltf->desc->warnings, LL_WARNING, NULL, &warning);
}
