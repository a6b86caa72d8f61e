#include "world/features/lod/gltf_file.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "world/features/lod/geometry.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };
enum { I8 = 5120, U8, I16, U16, U32 = 5125, F32 };

typedef struct buffer {
    const cJSON *row;
    ll__bytes bytes;
} buffer;

static bool broken(ll__gltf_file *file, const char *cause) {
    ll_fail(file->error, LL_ERROR_INVALID, "%s", cause);
    return false;
}

static uint32_t little_endian(const unsigned char *at, size_t size) {
    uint32_t word = 0;
    while (size-- > 0)
        word = word << 8 | at[size];
    return word;
}

static ll__bytes bytes_of(const ll_blob *blob) {
    return (ll__bytes){ll_blob_data(blob), ll_blob_size(blob)};
}

/* Anything but a whole number that a file could hold gives one that is too large for any use. */
static uint64_t whole(const cJSON *json, uint64_t absent) {
    if (!json) return absent;
    double number = cJSON_IsNumber(json) ? json->valuedouble : -1;
    return number >= 0 && number < UINT32_MAX && number == floor(number) ? (uint64_t)number
                                                                         : UINT32_MAX;
}

/* --- The container --- */

/* Empty if no whole chunk of that kind starts at *at. */
static ll__bytes take_chunk(ll__bytes glb, size_t *at, const char kind[4]) {
    if (glb.size < *at + CHUNK_HEADER_BYTES || memcmp(glb.data + *at + 4, kind, 4) != 0)
        return (ll__bytes){glb.data, 0};
    size_t size = little_endian(glb.data + *at, 4), start = *at + CHUNK_HEADER_BYTES;
    if (size > glb.size - start) return (ll__bytes){glb.data, 0};
    *at = start + size;
    return (ll__bytes){glb.data + start, size};
}

/* Where the file's path ends, in the name of one of its meshes. */
static const char *end_of_path(const char *mesh) {
    for (const char *hash = strchr(mesh, '#'); hash; hash = strchr(hash + 1, '#'))
        if ((hash - mesh >= 4 && strncasecmp(hash - 4, ".glb", 4) == 0) ||
            (hash - mesh >= 5 && strncasecmp(hash - 5, ".gltf", 5) == 0))
            return hash;
    return mesh + strlen(mesh);
}

const char *ll__gltf_file_open(ll__gltf_file *file, ll_convert *context, const ll_string *mesh,
                               ll_error *error) {
    *file = (ll__gltf_file){.context = context, .error = error, .path = ll_string_text(mesh)};
    const char *end = end_of_path(file->path);
    for (const char *at = file->path; at < end; at++)
        if (*at == '/') file->folder_length = (size_t)(at - file->path) + 1;

    const ll_blob *content = ll_convert_asset(context, mesh);
    ll__bytes json = bytes_of(content);
    if (json.size >= GLB_HEADER_BYTES && memcmp(json.data, "glTF", 4) == 0) {
        size_t at = GLB_HEADER_BYTES;
        json = take_chunk(bytes_of(content), &at, "JSON");
        file->binary_chunk = take_chunk(bytes_of(content), &at, "BIN");
    }
    file->document = cJSON_ParseWithLength((const char *)json.data, json.size);
    if (!file->document) broken(file, content ? "it is not glTF" : "its file is missing or empty");
    return *end ? end + 1 : NULL;
}

void ll__gltf_file_close(ll__gltf_file *file) {
    cJSON_Delete(file->document);
    ll_list_free(&file->buffers);
}

const cJSON *ll__gltf_file_row(ll__gltf_file *file, const char *table, const cJSON *index) {
    uint64_t number = whole(index, UINT32_MAX);
    const cJSON *rows = ll__member(file->document, table);
    const cJSON *row = number <= INT32_MAX ? cJSON_GetArrayItem(rows, (int)number) : NULL;
    if (cJSON_IsObject(row)) return row;
    ll_fail(file->error, LL_ERROR_INVALID, "an index into its \"%s\" leads nowhere", table);
    return NULL;
}

/* --- Buffers --- */

static const ll_blob *decode_base64(ll_convert *context, const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char *bytes = ll_alloc(strlen(text) + 1);
    size_t size = 0;
    for (uint32_t bits = 0, held = 0; *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit) continue;
        bits = bits << 6 | (uint32_t)(digit - digits);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes[size++] = (unsigned char)(bits >> held);
    }
    const ll_blob *blob = ll_convert_blob(context, bytes, size);
    ll_free(bytes);
    return blob;
}

static const ll_blob *read_beside(const ll__gltf_file *file, const char *uri) {
    char *path = ll_alloc(file->folder_length + strlen(uri) + 1), *end = path + file->folder_length;
    memcpy(path, file->path, file->folder_length);
    for (; *uri; uri++) {
        *end++ = *uri;
        if (*uri != '%' || !isxdigit((unsigned char)uri[1]) || !isxdigit((unsigned char)uri[2]))
            continue;
        end[-1] = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
        uri += 2;
    }
    const ll_string *asset = ll_convert_blob(file->context, path, strlen(path));
    ll_free(path);
    return ll_convert_asset(file->context, asset);
}

static ll__bytes read_buffer(ll__gltf_file *file, const cJSON *row) {
    const buffer *known = file->buffers.items;
    for (uint32_t i = 0; i < file->buffers.count; i++)
        if (known[i].row == row) return known[i].bytes;
    const char *uri = cJSON_GetStringValue(ll__member(row, "uri"));
    ll__bytes bytes = file->binary_chunk;
    if (uri && strncmp(uri, "data:", 5) == 0)
        bytes = bytes_of(decode_base64(file->context, uri + strcspn(uri, ",")));
    else if (uri)
        bytes = bytes_of(read_beside(file, uri));
    *(buffer *)ll_list_push(&file->buffers, sizeof(buffer)) = (buffer){row, bytes};
    return bytes;
}

/* --- Accessors --- */

typedef struct format {
    uint64_t type;
    bool normalized;
} format;

static size_t size_of(format it) {
    if (it.type == I8 || it.type == U8) return 1;
    if (it.type == I16 || it.type == U16) return 2;
    return it.type == U32 || it.type == F32 ? 4 : 0;
}

static double decode(const unsigned char *at, format it) {
    uint32_t word = little_endian(at, size_of(it));
    float real;
    memcpy(&real, &word, sizeof real);
    switch (it.type) {
    case I8: return it.normalized ? fmax((int8_t)word / 127.0, -1) : (int8_t)word;
    case I16: return it.normalized ? fmax((int16_t)word / 32767.0, -1) : (int16_t)word;
    case U8: return it.normalized ? word / 255.0 : word;
    case U16: return it.normalized ? word / 65535.0 : word;
    case U32: return word;
    default: return real;
    }
}

/* Fills `into` from the buffer view, and the offset into it, that `owner` names. */
static bool read_view(ll__gltf_file *file, const cJSON *owner, format it, ll__elements *into) {
    const cJSON *view = ll__gltf_file_row(file, "bufferViews", ll__member(owner, "bufferView"));
    const cJSON *row = view ? ll__gltf_file_row(file, "buffers", ll__member(view, "buffer")) : NULL;
    if (!row) return false;
    if (!size_of(it)) return broken(file, "an accessor has an unknown componentType");
    ll__bytes bytes = read_buffer(file, row);
    if (!bytes.size) return broken(file, "one of its buffers is missing or empty");

    uint64_t element = into->width * size_of(it);
    uint64_t stride = whole(ll__member(view, "byteStride"), element);
    uint64_t start = whole(ll__member(view, "byteOffset"), 0);
    uint64_t length = whole(ll__member(view, "byteLength"), 0);
    uint64_t offset = whole(ll__member(owner, "byteOffset"), 0);
    if (start + length > bytes.size || offset + (into->count - 1) * stride + element > length)
        return broken(file, "an accessor reaches past the end of its buffer");
    for (size_t i = 0; i < (size_t)into->count * into->width; i++) {
        const unsigned char *at = bytes.data + start + offset + i / into->width * stride;
        into->numbers[i] = decode(at + i % into->width * size_of(it), it);
        if (!isfinite(into->numbers[i])) return broken(file, "it has a number that is not finite");
    }
    return true;
}

static ll__elements make_elements(uint32_t count, uint32_t width) {
    return (ll__elements){ll_alloc((size_t)count * width * sizeof(double)), count, width};
}

static bool read_sparse(ll__gltf_file *file, const cJSON *sparse, format it, ll__elements *into) {
    uint64_t count = whole(ll__member(sparse, "count"), 0);
    if (count == 0 || count > into->count) return broken(file, "a sparse accessor has a bad count");
    const cJSON *indices = ll__member(sparse, "indices");
    format of_places = {whole(ll__member(indices, "componentType"), 0), false};
    ll__elements places = make_elements((uint32_t)count, 1);
    ll__elements values = make_elements((uint32_t)count, into->width);
    bool read = read_view(file, indices, of_places, &places) &&
                read_view(file, ll__member(sparse, "values"), it, &values);
    for (size_t i = 0; read && i < count; i++) {
        if (places.numbers[i] >= 0 && places.numbers[i] < into->count)
            memcpy(into->numbers + (size_t)places.numbers[i] * into->width,
                   values.numbers + i * into->width, into->width * sizeof(double));
        else
            read = broken(file, "a sparse accessor has an index out of range");
    }
    ll_free(places.numbers);
    ll_free(values.numbers);
    return read;
}

static uint32_t width_of(const char *type) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    for (uint32_t i = 0; type && i < 4; i++)
        if (strcmp(type, types[i]) == 0) return i + 1;
    return 0;
}

bool ll__gltf_file_read(ll__gltf_file *file, const cJSON *accessor_index, ll__elements *elements) {
    const cJSON *accessor = ll__gltf_file_row(file, "accessors", accessor_index);
    if (!accessor) return false;
    uint32_t width = width_of(cJSON_GetStringValue(ll__member(accessor, "type")));
    uint64_t count = whole(ll__member(accessor, "count"), 0);
    if (!width) return broken(file, "an accessor has a type that no mesh uses");
    if (count == 0 || count > (width == 1 ? LL__INDICES_MAX : LL__VERTICES_MAX))
        return broken(file, "an accessor is empty, or too long to merge");
    *elements = make_elements((uint32_t)count, width);
    format it = {whole(ll__member(accessor, "componentType"), 0),
                 cJSON_IsTrue(ll__member(accessor, "normalized"))};
    const cJSON *sparse = ll__member(accessor, "sparse");
    if (!sparse && !ll__member(accessor, "bufferView"))
        return broken(file, "it is compressed, or an accessor has no data");
    return (!ll__member(accessor, "bufferView") || read_view(file, accessor, it, elements)) &&
           (!sparse || read_sparse(file, sparse, it, elements));
}
