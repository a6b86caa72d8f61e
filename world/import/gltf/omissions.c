/* Why the viewport may show less than the file's author saw. These are warnings: the hierarchy is
 * still whole, and can be edited. */
#include <string.h>
#include <strings.h>

#include "world/base/error.h"
#include "world/base/letter_case.h"
#include "world/base/path.h"
#include "world/base/utf8.h"
#include "world/import/gltf/gltf.h"

/* What three.js's loader handles with no further decoder. */
static const char *const drawable_extensions[] = {
    "EXT_materials_bump",      "EXT_mesh_gpu_instancing",    "EXT_texture_avif",
    "EXT_texture_webp",        "KHR_lights_punctual",        "KHR_materials_anisotropy",
    "KHR_materials_clearcoat", "KHR_materials_dispersion",   "KHR_materials_emissive_strength",
    "KHR_materials_ior",       "KHR_materials_iridescence",  "KHR_materials_sheen",
    "KHR_materials_specular",  "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_materials_volume",    "KHR_mesh_quantization",      "KHR_texture_transform",
};

static bool is_drawable(const char *extension) {
    for (size_t i = 0; i < LL_COUNT(drawable_extensions); i++) {
        if (strcmp(extension, drawable_extensions[i]) == 0) return true;
    }
    return false;
}

static bool report_extensions(ll__gltf *gltf) {
    const ll__gltf_table table = {.pointer = "/extensionsRequired"};
    const cJSON *required = NULL, *name = NULL;
    if (!ll__gltf_array_at(gltf, gltf->document, "extensionsRequired", &required)) return false;
    uint32_t row = 0;
    cJSON_ArrayForEach (name, required) {
        if (!cJSON_IsString(name)) {
            ll_json_expected(gltf->error, "a string", name);
            return ll__gltf_in_row(gltf, &table, row);
        }
        if (!is_drawable(name->valuestring)) {
            ll__gltf_warn(gltf, &table, row,
                          "the viewport cannot draw the required extension %s; export without it",
                          name->valuestring);
        }
        row++;
    }
    return true;
}

static void report_uri(ll__gltf *gltf, const ll__gltf_table *table, uint32_t row, const char *uri) {
    if (strncmp(uri, "data:", 5) == 0) return;
    if (strstr(uri, "://")) {
        ll__gltf_warn(gltf, table, row, "\"%s\" is not loaded: only files in the project are", uri);
        return;
    }
    const ll_host *host = gltf->desc->host;
    ll_text relative = {0};
    ll_path folder, path;
    ll_error refusal;
    ll__gltf_decode_uri(uri, &relative);
    ll_path_folder(&folder, gltf->desc->path);
    if (!ll_path_resolve(&path, folder.text, ll_text_string(&relative), &refusal)) {
        ll__gltf_warn(gltf, table, row, "a file is not loaded: %s", refusal.message);
    } else if (!host->exists(host->context, path.text)) {
        ll_fail(&refusal, LL_ERROR_FILE, "the %s \"%s\" is missing",
                table == &gltf->buffers ? "buffer" : "image", relative.data);
        ll_error_other_case(&refusal, host, path.text);
        ll__gltf_warn(gltf, table, row, "%s", refusal.message);
    }
    ll_text_free(&relative);
}

static bool report_files(ll__gltf *gltf, const ll__gltf_table *table) {
    for (uint32_t row = 0; row < table->rows.count; row++) {
        const char *uri = NULL;
        if (!ll__gltf_text_at(gltf, table->rows.items[row], "uri", &uri))
            return ll__gltf_in_row(gltf, table, row);
        if (uri) report_uri(gltf, table, row, uri);
    }
    return true;
}

/* A first buffer without a URI is the GLB's binary chunk. */
static void report_binary_chunk(ll__gltf *gltf) {
    if (!gltf->buffers.rows.count) return;
    const cJSON *buffer = gltf->buffers.rows.items[0];
    double size = cJSON_GetNumberValue(ll_json_member(buffer, "byteLength"));
    if (!ll_json_member(buffer, "uri") && size > (double)gltf->binary_chunk_size) {
        ll__gltf_warn(gltf, &gltf->buffers, 0,
                      "the buffer needs %.15g bytes, and the file holds %zu", size,
                      gltf->binary_chunk_size);
    }
}

static void report_list(ll__gltf *gltf, const char *pointer, const char *message) {
    if (cJSON_GetArraySize(ll_json_member(gltf->document, pointer + 1)) == 0) return;
    ll__gltf_warn(gltf, &(ll__gltf_table){.pointer = pointer}, LL__GLTF_NONE, "%s", message);
}

static bool has_morphs(const cJSON *mesh) {
    /* Every primitive of a mesh has the same targets. */
    return ll_json_member(cJSON_GetArrayItem(ll_json_member(mesh, "primitives"), 0), "targets");
}

static bool has_instances(const cJSON *node) {
    return ll_json_member(ll_json_member(node, "extensions"), "EXT_mesh_gpu_instancing");
}

static void report_first(ll__gltf *gltf, const ll__gltf_table *table, bool (*has)(const cJSON *),
                         const char *message) {
    uint32_t row = 0;
    while (row < table->rows.count && !has(table->rows.items[row]))
        row++;
    if (row < table->rows.count) ll__gltf_warn(gltf, table, row, "%s", message);
}

/* glTF lets any object have keys of its own, so one in the wrong case would go unnoticed. */
static void report_wrong_case(ll__gltf *gltf, const ll__gltf_table *table, uint32_t row,
                              const cJSON *owner) {
    static const char *const READ[] = {
        "baseColorFactor", "camera",    "cameras",     "children",  "color",    "extensions",
        "extras",          "intensity", "material",    "materials", "matrix",   "mesh",
        "meshes",          "name",      "nodes",       "range",     "rotation", "scale",
        "scene",           "scenes",    "translation", "uri",       "zfar",
    };
    for (const cJSON *member = owner->child; member; member = member->next) {
        const char *key = member->string;
        if (key && strcmp(key, "extras") == 0) continue;
        for (size_t i = 0; key && i < LL_COUNT(READ); i++)
            if (ll_ascii_lower(key[0]) == READ[i][0] && strcasecmp(key, READ[i]) == 0 &&
                strcmp(key, READ[i]) != 0)
                ll__gltf_warn(gltf, table, row, "\"%s\" is ignored; did you mean \"%s\"?", key,
                              READ[i]);
        if (row != LL__GLTF_NONE) report_wrong_case(gltf, table, row, member);
    }
}

static void report_keys(ll__gltf *gltf) {
    report_wrong_case(gltf, &(ll__gltf_table){.pointer = ""}, LL__GLTF_NONE, gltf->document);
    const ll__gltf_table *tables[] = {&gltf->scenes,    &gltf->nodes,   &gltf->meshes,
                                      &gltf->materials, &gltf->cameras, &gltf->lights,
                                      &gltf->buffers};
    for (size_t i = 0; i < LL_COUNT(tables); i++)
        for (uint32_t row = 0; row < tables[i]->rows.count; row++)
            report_wrong_case(gltf, tables[i], row, tables[i]->rows.items[row]);
}

bool ll__gltf_report_omissions(ll__gltf *gltf) {
    if (!report_extensions(gltf) || !report_files(gltf, &gltf->buffers) ||
        !report_files(gltf, &gltf->images))
        return false;
    report_keys(gltf);
    report_binary_chunk(gltf);
    report_list(gltf, "/animations", "animations are left out");
    report_list(gltf, "/skins", "skins are left out");
    report_first(gltf, &gltf->meshes, has_morphs, "morph targets are left out");
    report_first(gltf, &gltf->nodes, has_instances,
                 "EXT_mesh_gpu_instancing is left out: each mesh is drawn once");
    return true;
}
