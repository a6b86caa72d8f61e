/* The triangles of a glTF mesh, with the colours of its vertices and materials. Textures are not
 * read; points and lines are left out. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "world/features/lod/geometry.h"
#include "world/features/lod/gltf_file.h"

enum { TRIANGLES = 4, STRIP, FAN };

typedef struct primitive {
    int mode;
    ll__elements positions, normals, colors, indices;
    ll_color material;
    float emission;
    bool two_sided;
} primitive;

static float factor(const cJSON *factors, int index, float absent) {
    const cJSON *json = cJSON_GetArrayItem(factors, index);
    return cJSON_IsNumber(json) ? (float)fmin(fmax(json->valuedouble, 0), 1) : absent;
}

static bool is_absent_or_numbers(const cJSON *factors, int count) {
    for (int i = 0; factors && i < count; i++)
        if (!cJSON_IsNumber(cJSON_GetArrayItem(factors, i))) return false;
    return true;
}

static bool read_material(ll__gltf_file *file, const cJSON *index, primitive *it) {
    const cJSON *material = index ? ll__gltf_file_row(file, "materials", index) : NULL;
    if (index && !material) return false;
    const cJSON *base = ll__member(ll__member(material, "pbrMetallicRoughness"), "baseColorFactor");
    const cJSON *glow = ll__member(material, "emissiveFactor");
    if (!is_absent_or_numbers(base, 4) || !is_absent_or_numbers(glow, 3))
        return ll_fail(file->error, LL_ERROR_INVALID, "a material's colour is not made of numbers");
    it->material =
        (ll_color){factor(base, 0, 1), factor(base, 1, 1), factor(base, 2, 1), factor(base, 3, 1)};
    /* With a texture, the factor is mostly 1, however little of the surface glows. */
    if (!ll__member(material, "emissiveTexture"))
        it->emission = fmaxf(factor(glow, 0, 0), fmaxf(factor(glow, 1, 0), factor(glow, 2, 0)));
    it->two_sided = cJSON_IsTrue(ll__member(material, "doubleSided"));
    return true;
}

/* Positions come first, and the others must have as many. */
static bool read_attribute(ll__gltf_file *file, const cJSON *json, const char *name, primitive *it,
                           ll__elements *into) {
    const cJSON *index = ll__member(ll__member(json, "attributes"), name);
    if (!index) return true;
    if (!ll__gltf_file_read(file, index, into)) return false;
    return (into->width >= 3 && into->count == it->positions.count) ||
           ll_fail(file->error, LL_ERROR_INVALID, "its %s has the wrong type or count", name);
}

static bool read_primitive(ll__gltf_file *file, const cJSON *json, primitive *it) {
    const cJSON *indices = ll__member(json, "indices");
    if (!read_attribute(file, json, "POSITION", it, &it->positions) ||
        !read_attribute(file, json, "NORMAL", it, &it->normals) ||
        !read_attribute(file, json, "COLOR_0", it, &it->colors) ||
        !read_material(file, ll__member(json, "material"), it) ||
        (indices && !ll__gltf_file_read(file, indices, &it->indices)))
        return false;
    if (it->indices.width > 1)
        return ll_fail(file->error, LL_ERROR_INVALID, "its indices are not scalars");
    for (uint32_t i = 0; i < it->indices.count; i++)
        if (it->indices.numbers[i] < 0 || it->indices.numbers[i] >= it->positions.count)
            return ll_fail(file->error, LL_ERROR_INVALID, "it has an index out of range");
    return true;
}

static ll_vec3 vector_at(const ll__elements *elements, uint32_t index) {
    const double *at = elements->numbers + (size_t)index * elements->width;
    return (ll_vec3){(float)at[0], (float)at[1], (float)at[2]};
}

static uint32_t add_vertex(ll__geometry *geometry, const primitive *it, uint32_t index,
                           ll_vec3 normal) {
    ll_vec3 rgb = it->colors.count ? vector_at(&it->colors, index) : (ll_vec3){1, 1, 1};
    float alpha = it->colors.width == 4 ? (float)it->colors.numbers[4 * index + 3] : 1;
    *(ll__vertex *)ll_list_push(&geometry->vertices, sizeof(ll__vertex)) =
        (ll__vertex){vector_at(&it->positions, index),
                     normal,
                     {rgb.x, rgb.y, rgb.z, alpha},
                     it->material,
                     it->emission};
    return geometry->vertices.count - 1;
}

static uint32_t triangle_count(const primitive *it) {
    uint32_t corners = it->indices.count ? it->indices.count : it->positions.count;
    if (it->mode == TRIANGLES) return corners / 3;
    return corners > 2 ? corners - 2 : 0;
}

static uint32_t corner_of(const primitive *it, uint32_t triangle, uint32_t corner) {
    uint32_t at = 3 * triangle + corner;
    if (it->mode == STRIP) at = triangle + (triangle % 2 && corner ? 3 - corner : corner);
    if (it->mode == FAN) at = corner ? triangle + corner : 0;
    return it->indices.count ? (uint32_t)it->indices.numbers[at] : at;
}

/* Without normals a mesh is faceted, so each triangle has its own vertices. */
static void add_facet(ll__geometry *geometry, const primitive *it, const uint32_t corners[3]) {
    ll_vec3 a = vector_at(&it->positions, corners[0]), b = vector_at(&it->positions, corners[1]),
            c = vector_at(&it->positions, corners[2]);
    ll_vec3 normal = ll__cross((ll_vec3){b.x - a.x, b.y - a.y, b.z - a.z},
                               (ll_vec3){c.x - a.x, c.y - a.y, c.z - a.z});
    uint32_t first = geometry->vertices.count;
    for (int i = 0; i < 3; i++)
        add_vertex(geometry, it, corners[i], normal);
    ll__add_triangle(&geometry->indices, first, first + 1, first + 2);
}

static void add_side(ll__geometry *geometry, const primitive *it, bool back) {
    uint32_t first = geometry->vertices.count;
    for (uint32_t i = 0; i < it->normals.count; i++) {
        ll_vec3 normal = vector_at(&it->normals, i);
        add_vertex(geometry, it, i, back ? (ll_vec3){-normal.x, -normal.y, -normal.z} : normal);
    }
    for (uint32_t i = 0, count = triangle_count(it); i < count; i++) {
        const uint32_t corners[] = {corner_of(it, i, 0), corner_of(it, i, back ? 2 : 1),
                                    corner_of(it, i, back ? 1 : 2)};
        if (it->normals.count)
            ll__add_triangle(&geometry->indices, first + corners[0], first + corners[1],
                             first + corners[2]);
        else
            add_facet(geometry, it, corners);
    }
}

static bool fits(const ll__geometry *geometry, const primitive *it, ll_error *error) {
    uint64_t sides = it->two_sided ? 2 : 1, corners = 3ULL * triangle_count(it);
    uint64_t vertices = it->normals.count ? it->normals.count : corners;
    return (geometry->vertices.count + sides * vertices <= LL__VERTICES_MAX &&
            geometry->indices.count + sides * corners <= LL__INDICES_MAX) ||
           ll_fail(error, LL_ERROR_LIMIT, "it has over %d vertices or %d triangles",
                   LL__VERTICES_MAX, LL__INDICES_MAX / 3);
}

static bool add_primitive(ll__gltf_file *file, const cJSON *json, ll__geometry *geometry) {
    const cJSON *mode = ll__member(json, "mode");
    primitive it = {.mode = cJSON_IsNumber(mode) ? mode->valueint : TRIANGLES};
    if (it.mode < TRIANGLES || it.mode > FAN) return true;
    bool read = read_primitive(file, json, &it) && fits(geometry, &it, file->error);
    if (read) add_side(geometry, &it, false);
    if (read && it.two_sided) add_side(geometry, &it, true);
    ll_free(it.positions.numbers);
    ll_free(it.normals.numbers);
    ll_free(it.colors.numbers);
    ll_free(it.indices.numbers);
    return read;
}

/* `part` is an index or a name. */
static const cJSON *find_mesh(const cJSON *document, const char *part) {
    bool by_index = *part && !part[strspn(part, "0123456789")];
    unsigned long left = by_index ? strtoul(part, NULL, 10) : 0;
    const cJSON *mesh = NULL;
    cJSON_ArrayForEach (mesh, ll__member(document, "meshes")) {
        const char *name = cJSON_GetStringValue(ll__member(mesh, "name"));
        if (by_index ? left-- == 0 : name && strcmp(name, part) == 0) return mesh;
    }
    return NULL;
}

static bool add_mesh(ll__gltf_file *file, const char *part, ll__geometry *geometry) {
    const cJSON *mesh = find_mesh(file->document, part), *each = NULL;
    if (!mesh) return ll_fail(file->error, LL_ERROR_NOT_FOUND, "it has no mesh \"%s\"", part);
    cJSON_ArrayForEach (each, ll__member(mesh, "primitives"))
        if (!add_primitive(file, each, geometry)) return false;
    return true;
}

bool ll__gltf_geometry(ll_convert *context, const ll_string *mesh, ll__geometry *geometry,
                       ll_error *error) {
    ll__gltf_file file;
    const char *part = ll__gltf_file_open(&file, context, mesh, error);
    bool read = file.document && add_mesh(&file, part ? part : "0", geometry);
    ll__gltf_file_close(&file);
    return read;
}
