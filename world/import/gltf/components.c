/* A node's transform, mesh, camera, light and extras as components, with defaults left out. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "livelink/math.h"
#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/base/map.h"
#include "world/base/path.h"
#include "world/import/gltf/gltf.h"

enum { EXTRAS_DEPTH_MAX = 64, ENDLESS_FAR_METRES = 100000 };

static const double DEGREES_PER_RADIAN = 180 / M_PI;
static const float ONES[4] = {1, 1, 1, 1}, ZEROS[3] = {0}, NO_ROTATION[4] = {0, 0, 0, 1};

/* The component, which is added if it is not there yet. */
static cJSON *component(cJSON *components, const char *type) {
    cJSON *present = ll_json_member(components, type);
    return present ? present : cJSON_AddObjectToObject(components, type);
}

static void add_number(cJSON *fields, const char *key, double value, float initial) {
    if ((float)value != initial) cJSON_AddNumberToObject(fields, key, ll_f32_widen((float)value));
}

/* To a ten-thousandth of a degree: a float of radians holds no more, and 45 should read 45. */
static void add_angle(cJSON *fields, const char *key, double radians, double degrees_max,
                      float initial) {
    add_number(fields, key, fmin(round(radians * DEGREES_PER_RADIAN * 1e4) / 1e4, degrees_max),
               initial);
}

static void add_floats(cJSON *components, const char *type, const char *key, int count,
                       const float *values, const float *initial) {
    int same = 0;
    while (same < count && values[same] == initial[same])
        same++;
    if (same == count) return;
    cJSON *array = cJSON_AddArrayToObject(component(components, type), key);
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(ll_f32_widen(values[i])));
}

static bool refuse_type(ll__gltf *gltf, const char *type, const char *choices) {
    ll_fail(gltf->error, LL_ERROR_INVALID, "expected the type %s, got \"%s\"", choices, type);
    return ll_error_in_key(gltf->error, "type");
}

/* --- Transform --- */

typedef struct trs {
    float position[3], rotation[4], scale[3];
} trs;

static bool read_matrix(ll__gltf *gltf, const ll__gltf_object *object, trs *result) {
    ll_mat4 matrix = ll_mat4_identity();
    if (!ll__gltf_floats_at(gltf, gltf->nodes.rows.items[object->node], "matrix", 16, matrix.m))
        return false;
    ll_pose pose;
    bool exact = ll_mat4_to_pose(&matrix, &pose);
    ll_quat q = pose.rotation;
    if (!isfinite((double)pose.scale.x + pose.scale.y + pose.scale.z + q.x + q.y + q.z + q.w)) {
        ll_fail(gltf->error, LL_ERROR_INVALID,
                "the matrix's scale is not finite as a 32-bit float");
        return ll_error_in_key(gltf->error, "matrix");
    }
    if (!exact || matrix.m[3] != 0 || matrix.m[7] != 0 || matrix.m[11] != 0) {
        ll__gltf_warn(gltf, &gltf->nodes, object->node,
                      "the matrix of \"%s\" has shear or perspective, which is left out",
                      object->id);
    }
    *result = (trs){{pose.position.x, pose.position.y, pose.position.z},
                    {q.x, q.y, q.z, q.w},
                    {pose.scale.x, pose.scale.y, pose.scale.z}};
    return true;
}

static bool add_transform(ll__gltf *gltf, const ll__gltf_object *object, cJSON *components) {
    const cJSON *node = gltf->nodes.rows.items[object->node];
    trs pose = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    if (!ll__gltf_floats_at(gltf, node, "translation", 3, pose.position) ||
        !ll__gltf_floats_at(gltf, node, "rotation", 4, pose.rotation) ||
        !ll__gltf_floats_at(gltf, node, "scale", 3, pose.scale) ||
        (ll_json_member(node, "matrix") && !read_matrix(gltf, object, &pose))) {
        return false;
    }
    const float *q = pose.rotation;
    if (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] < FLT_EPSILON) {
        ll__gltf_warn(gltf, &gltf->nodes, object->node,
                      "the rotation of \"%s\" is a zero quaternion, and is left out", object->id);
        q = NO_ROTATION;
    }
    add_floats(components, "Transform", "position", 3, pose.position, ZEROS);
    add_floats(components, "Transform", "rotation", 4, q, NO_ROTATION);
    add_floats(components, "Transform", "scale", 3, pose.scale, ONES);
    return true;
}

/* --- Extras --- */

static bool can_be_kept(const cJSON *value, int depth) {
    if (depth > EXTRAS_DEPTH_MAX || (cJSON_IsNumber(value) && !isfinite(value->valuedouble)))
        return false;
    for (const cJSON *item = value->child; item; item = item->next) {
        if (!can_be_kept(item, depth + 1)) return false;
    }
    return true;
}

/* NULL if the row has none. */
static cJSON *copy_extras(ll__gltf *gltf, const ll__gltf_table *table, uint32_t row) {
    const cJSON *extras = ll_json_member(table->rows.items[row], "extras");
    if (!extras || cJSON_IsNull(extras) || (cJSON_IsObject(extras) && !extras->child)) return NULL;
    if (can_be_kept(extras, 0)) return cJSON_Duplicate(extras, true);
    ll__gltf_warn(
        gltf, table, row,
        "these extras are left out: they hold a number that is not finite, or more than %d levels",
        EXTRAS_DEPTH_MAX);
    return NULL;
}

static void add_extras(cJSON *components, const char *field, cJSON *extras) {
    if (extras) ll_json_put(component(components, "Extras"), field, extras);
}

/* --- Meshes --- */

/* A mesh's distinct materials, in order of use. LL__GLTF_NONE is glTF's default material. */
typedef struct material_set {
    LL_VEC(uint32_t) rows;
    ll_map seen;
} material_set;

static bool read_primitive(ll__gltf *gltf, const cJSON *primitive, material_set *materials) {
    if (!cJSON_IsObject(primitive)) return ll_json_expected(gltf->error, "an object", primitive);
    const cJSON *attributes = NULL, *attribute = NULL;
    uint32_t accessor = 0, material = LL__GLTF_NONE;
    if (!ll__gltf_object_at(gltf, primitive, "attributes", &attributes) ||
        !ll__gltf_index_at(gltf, primitive, "indices", &gltf->accessors, &accessor) ||
        !ll__gltf_index_at(gltf, primitive, "material", &gltf->materials, &material)) {
        return false;
    }
    cJSON_ArrayForEach (attribute, attributes) {
        if (ll__gltf_index(gltf, attribute, &gltf->accessors, &accessor)) continue;
        ll_error_in_key(gltf->error, attribute->string);
        return ll_error_in_key(gltf->error, "attributes");
    }
    if (!ll_map_insert(&materials->seen, (uint64_t)material + 1)->number++)
        ll_vec_push(&materials->rows, material);
    return true;
}

static bool read_primitives(ll__gltf *gltf, uint32_t mesh, material_set *materials) {
    const cJSON *primitives = NULL, *primitive = NULL;
    if (!ll__gltf_array_at(gltf, gltf->meshes.rows.items[mesh], "primitives", &primitives))
        return false;
    size_t index = 0;
    cJSON_ArrayForEach (primitive, primitives) {
        if (!read_primitive(gltf, primitive, materials)) {
            ll_error_in_index(gltf->error, index);
            return ll_error_in_key(gltf->error, "primitives");
        }
        index++;
    }
    return true;
}

static bool add_only_material(ll__gltf *gltf, uint32_t row, cJSON *components) {
    const cJSON *pbr = NULL;
    float color[4] = {1, 1, 1, 1};
    if (!ll__gltf_object_at(gltf, gltf->materials.rows.items[row], "pbrMetallicRoughness", &pbr))
        return false;
    if (!ll__gltf_floats_at(gltf, pbr, "baseColorFactor", 4, color))
        return ll_error_in_key(gltf->error, "pbrMetallicRoughness");
    add_floats(components, "MeshRenderer", "color", 4, color, ONES);
    cJSON_AddStringToObject(component(components, "MeshRenderer"), "colorMode", "replace");
    add_extras(components, "material", copy_extras(gltf, &gltf->materials, row));
    return true;
}

static bool add_materials(ll__gltf *gltf, const material_set *materials, cJSON *components) {
    if (materials->rows.count == 1 && materials->rows.items[0] != LL__GLTF_NONE) {
        uint32_t row = materials->rows.items[0];
        return add_only_material(gltf, row, components) ||
               ll__gltf_in_row(gltf, &gltf->materials, row);
    }
    cJSON *list = cJSON_CreateArray();
    bool any = false;
    LL_VEC_EACH (const uint32_t, row, &materials->rows) {
        cJSON *extras = *row == LL__GLTF_NONE ? NULL : copy_extras(gltf, &gltf->materials, *row);
        any = any || extras;
        cJSON_AddItemToArray(list, extras ? extras : cJSON_CreateNull());
    }
    if (any) {
        add_extras(components, "material", list);
    } else {
        cJSON_Delete(list);
    }
    return true;
}

static bool describe_mesh(ll__gltf *gltf, uint32_t mesh, cJSON *components) {
    ll_text asset = {0};
    ll_text_printf(&asset, "%s#%u", ll_path_name(gltf->desc->path), (unsigned)mesh);
    cJSON_AddStringToObject(component(components, "MeshRenderer"), "mesh", asset.data);
    ll_text_free(&asset);
    add_extras(components, "mesh", copy_extras(gltf, &gltf->meshes, mesh));

    material_set materials = {0};
    bool described = read_primitives(gltf, mesh, &materials)
                         ? add_materials(gltf, &materials, components)
                         : ll__gltf_in_row(gltf, &gltf->meshes, mesh);
    ll_vec_free(&materials.rows);
    ll_map_free(&materials.seen);
    return described;
}

/* A mesh is read once, however many nodes use it. */
static bool add_mesh(ll__gltf *gltf, uint32_t mesh, cJSON *components) {
    cJSON **described = &gltf->mesh_components[mesh];
    if (!*described) {
        *described = cJSON_CreateObject();
        if (!describe_mesh(gltf, mesh, *described)) return false;
    }
    for (const cJSON *it = (*described)->child; it; it = it->next)
        ll_json_put(components, it->string, cJSON_Duplicate(it, true));
    return true;
}

/* --- Cameras and lights --- */

static bool add_camera(ll__gltf *gltf, const cJSON *camera, cJSON *components) {
    const char *type = "";
    const cJSON *lens = NULL;
    if (!ll__gltf_text_at(gltf, camera, "type", &type)) return false;
    bool orthographic = strcmp(type, "orthographic") == 0;
    if (!orthographic && strcmp(type, "perspective") != 0)
        return refuse_type(gltf, type, "perspective or orthographic");
    if (!ll__gltf_object_at(gltf, camera, type, &lens)) return false;
    double fov = M_PI / 3, size = 5, near = 0.1, far = ENDLESS_FAR_METRES;
    if (!ll__gltf_number_at(gltf, lens, "yfov", 0, FLT_MAX, &fov) ||
        !ll__gltf_number_at(gltf, lens, "ymag", -FLT_MAX, FLT_MAX, &size) ||
        !ll__gltf_number_at(gltf, lens, "znear", -FLT_MAX, FLT_MAX, &near) ||
        !ll__gltf_number_at(gltf, lens, "zfar", 0, FLT_MAX, &far)) {
        return ll_error_in_key(gltf->error, type);
    }
    cJSON *fields = component(components, "Camera");
    if (orthographic) cJSON_AddStringToObject(fields, "projection", type);
    add_angle(fields, "fov", fov, 180, 60);
    add_number(fields, "size", size, 5);
    add_number(fields, "near", near, 0.1F);
    add_number(fields, "far", far, 1000);
    return true;
}

static bool add_light(ll__gltf *gltf, const cJSON *light, cJSON *components) {
    const char *type = "";
    const cJSON *spot = NULL;
    float color[4] = {1, 1, 1, 1};
    double intensity = 1, range = 0, inner = 0, outer = M_PI / 4;
    if (!ll__gltf_text_at(gltf, light, "type", &type) ||
        !ll__gltf_floats_at(gltf, light, "color", 3, color) ||
        !ll__gltf_number_at(gltf, light, "intensity", 0, FLT_MAX, &intensity) ||
        !ll__gltf_number_at(gltf, light, "range", 0, FLT_MAX, &range) ||
        !ll__gltf_object_at(gltf, light, "spot", &spot)) {
        return false;
    }
    if (!ll__gltf_number_at(gltf, spot, "innerConeAngle", 0, FLT_MAX, &inner) ||
        !ll__gltf_number_at(gltf, spot, "outerConeAngle", 0, FLT_MAX, &outer)) {
        return ll_error_in_key(gltf->error, "spot");
    }
    bool point = strcmp(type, "point") == 0;
    if (!point && strcmp(type, "directional") != 0 && strcmp(type, "spot") != 0)
        return refuse_type(gltf, type, "point, directional or spot");
    cJSON *fields = component(components, "Light");
    if (!point) cJSON_AddStringToObject(fields, "type", type);
    add_floats(components, "Light", "color", 4, color, ONES);
    add_number(fields, "intensity", intensity, 1);
    add_number(fields, "range", range, 0);
    add_angle(fields, "innerAngle", inner, 90, 0);
    add_angle(fields, "outerAngle", outer, 90, 45);
    return true;
}

bool ll__gltf_add_components(ll__gltf *gltf, const ll__gltf_object *object, cJSON *components) {
    if (!add_transform(gltf, object, components))
        return ll__gltf_in_row(gltf, &gltf->nodes, object->node);
    if (object->mesh != LL__GLTF_NONE && !add_mesh(gltf, object->mesh, components)) return false;
    if (object->camera != LL__GLTF_NONE &&
        !add_camera(gltf, gltf->cameras.rows.items[object->camera], components)) {
        return ll__gltf_in_row(gltf, &gltf->cameras, object->camera);
    }
    if (object->light != LL__GLTF_NONE &&
        !add_light(gltf, gltf->lights.rows.items[object->light], components)) {
        return ll__gltf_in_row(gltf, &gltf->lights, object->light);
    }
    add_extras(components, "node", copy_extras(gltf, &gltf->nodes, object->node));
    return true;
}
