#include "world/features/lod/merge.h"

#include <math.h>

#include "world/features/lod/geometry.h"
#include "world/features/tracking/tracking.h"

typedef struct source {
    const ll_string *mesh;
    ll__geometry geometry;
} source;

static void free_geometry(ll__geometry *geometry) {
    ll_list_free(&geometry->vertices);
    ll_list_free(&geometry->indices);
}

static const ll__geometry *find_geometry(ll__merger *merger, ll_convert *context,
                                         const ll_string *mesh) {
    source *sources = merger->sources.items;
    for (uint32_t i = 0; i < merger->sources.count; i++)
        if (sources[i].mesh == mesh) return &sources[i].geometry;
    source *added = ll_list_push(&merger->sources, sizeof *added);
    added->mesh = mesh;
    ll_error error;
    if (!ll__shape_geometry(ll_string_text(mesh), &added->geometry) &&
        !ll__gltf_geometry(context, mesh, &added->geometry, &error)) {
        ll_convert_warn(context, "\"%s\" is left out of the merged mesh: %s", ll_string_text(mesh),
                        error.message);
        free_geometry(&added->geometry);
    }
    return &added->geometry;
}

/* Normals go through the matrix of cofactors, which needs no inverse. */
static ll_mat4 normal_matrix(const ll_mat4 *matrix, bool *mirrors) {
    const float *m = matrix->m;
    ll_vec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    ll_vec3 a = ll__cross(y, z), b = ll__cross(z, x), c = ll__cross(x, y);
    *mirrors = a.x * x.x + a.y * x.y + a.z * x.z < 0;
    return (ll_mat4){{a.x, a.y, a.z, 0, b.x, b.y, b.z, 0, c.x, c.y, c.z, 0, 0, 0, 0, 1}};
}

static ll_vec3 unit(ll_vec3 v, bool reversed) {
    float length = sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
    if (!(length > 0 && length < INFINITY)) return (ll_vec3){0, 1, 0};
    if (reversed) length = -length;
    return (ll_vec3){v.x / length, v.y / length, v.z / length};
}

static ll_color tinted(ll_color a, ll_color b) {
    return (ll_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

static void add_look(ll__merger *merger, const ll__vertex *vertex,
                     const ll_mesh_renderer *renderer) {
    ll_color color = tinted(vertex->color, renderer->mesh.color);
    if (renderer->mesh.color_mode != LL_COLOR_REPLACE) color = tinted(color, vertex->material);
    float emission = vertex->emission + renderer->emission;
    *(ll_color *)ll_list_push(&merger->colors, sizeof color) = color;
    *(float *)ll_list_push(&merger->emissions, sizeof emission) = emission;
    merger->glows |= emission > 0;
}

bool ll__merger_add(ll__merger *merger, ll_convert *context, const ll_mesh_renderer *renderer,
                    const ll_mat4 *matrix) {
    const ll__geometry *geometry = find_geometry(merger, context, renderer->mesh.mesh);
    uint32_t first = merger->positions.count;
    if (first + geometry->vertices.count > LL__VERTICES_MAX ||
        merger->indices.count + geometry->indices.count > LL__INDICES_MAX)
        return ll_convert_fail(context,
                               "a merged mesh may have at most %d vertices and %d triangles",
                               LL__VERTICES_MAX, LL__INDICES_MAX / 3);
    bool mirrors = false;
    ll_mat4 for_normals = normal_matrix(matrix, &mirrors);
    for (uint32_t i = 0; i < geometry->vertices.count; i++) {
        const ll__vertex *vertex = (const ll__vertex *)geometry->vertices.items + i;
        ll_vec3 position = ll_point_through(matrix, vertex->position);
        if (!isfinite(position.x + position.y + position.z))
            return ll_convert_fail(context, "a vertex of \"%s\" lies too far out to be merged",
                                   ll_string_text(renderer->mesh.mesh));
        *(ll_vec3 *)ll_list_push(&merger->positions, sizeof position) = position;
        *(ll_vec3 *)ll_list_push(&merger->normals, sizeof(ll_vec3)) =
            unit(ll_point_through(&for_normals, vertex->normal), mirrors);
        add_look(merger, vertex, renderer);
    }
    for (uint32_t i = 0; i < geometry->indices.count; i += 3) {
        const uint32_t *corners = (const uint32_t *)geometry->indices.items + i;
        ll__add_triangle(&merger->indices, first + corners[0], first + corners[mirrors ? 2 : 1],
                         first + corners[mirrors ? 1 : 2]);
    }
    return true;
}

static const ll_blob *blob_of(ll_convert *context, const ll_list *list, size_t item_size) {
    return ll_convert_blob(context, list->items, list->count * item_size);
}

ll_merged_mesh ll__merger_result(const ll__merger *merger, ll_convert *context) {
    ll_merged_mesh mesh = {
        .positions = blob_of(context, &merger->positions, sizeof(ll_vec3)),
        .normals = blob_of(context, &merger->normals, sizeof(ll_vec3)),
        .colors = blob_of(context, &merger->colors, sizeof(ll_color)),
        .emissions = merger->glows ? blob_of(context, &merger->emissions, sizeof(float)) : NULL,
        .indices = blob_of(context, &merger->indices, sizeof(uint32_t))};
    for (uint32_t i = 0; i < merger->positions.count; i++) {
        ll_vec3 p = ((const ll_vec3 *)merger->positions.items)[i];
        ll_vec3 min = i ? mesh.min : p, max = i ? mesh.max : p;
        mesh.min = (ll_vec3){fminf(min.x, p.x), fminf(min.y, p.y), fminf(min.z, p.z)};
        mesh.max = (ll_vec3){fmaxf(max.x, p.x), fmaxf(max.y, p.y), fmaxf(max.z, p.z)};
    }
    return mesh;
}

void ll__merger_free(ll__merger *merger) {
    for (uint32_t i = 0; i < merger->sources.count; i++)
        free_geometry(&((source *)merger->sources.items)[i].geometry);
    ll_list_free(&merger->sources);
    ll_list_free(&merger->positions);
    ll_list_free(&merger->normals);
    ll_list_free(&merger->colors);
    ll_list_free(&merger->emissions);
    ll_list_free(&merger->indices);
}
