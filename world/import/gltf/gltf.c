/* A glTF file as a scene file: one object for each node, parents first, a component to a line. */
#include "world/import/gltf/gltf.h"

#include <string.h>

#include "world/base/json_write.h"
#include "world/base/path.h"

/* Leaves the object open. */
static void write_head(ll_text *out, const char *id, const char *name, const char *parent) {
    ll_text_printf(out, "%s\n    {\"id\": \"%s\"", out->data[out->size - 1] == '}' ? "," : "", id);
    if (strcmp(name, id) != 0) {
        ll_text_add(out, ", \"name\": ");
        ll_write_string(out, name);
    }
    if (parent) ll_text_printf(out, ", \"parent\": \"%s\"", parent);
}

static void write_components(ll_text *out, const cJSON *components) {
    if (!components->child) return;
    ll_text_add(out, ", \"components\": {");
    for (const cJSON *it = components->child; it; it = it->next) {
        ll_text_printf(out, "\n      \"%s\": ", it->string);
        ll_write_json_spaced(out, it);
        if (it->next) ll_text_char(out, ',');
    }
    ll_text_add(out, "\n    }");
}

static bool write_object(ll__gltf *gltf, const ll__gltf_object *object, ll_text *out) {
    const char *parent = gltf->desc->as_prefab ? LL__GLTF_ROOT_ID : NULL;
    if (object->parent != LL__GLTF_NONE) parent = gltf->objects.items[object->parent].id;
    cJSON *components = cJSON_CreateObject();
    bool converted = ll__gltf_add_components(gltf, object, components);
    if (converted) {
        write_head(out, object->id, object->name, parent);
        write_components(out, components);
        ll_text_char(out, '}');
    }
    cJSON_Delete(components);
    return converted;
}

/* Named after the file, without its extension. */
static void write_root(const ll__gltf *gltf, ll_text *out) {
    ll_path name;
    ll_copy_text(name.text, sizeof name.text, ll_path_name(gltf->desc->path));
    char *dot = strrchr(name.text, '.');
    if (dot) *dot = '\0';
    write_head(out, LL__GLTF_ROOT_ID, name.text, NULL);
    ll_text_char(out, '}');
}

static bool write_scene(ll__gltf *gltf, ll_text *out) {
    ll__gltf_assign_ids(gltf);
    gltf->mesh_components = ll_alloc(gltf->meshes.rows.count * sizeof(cJSON *));
    ll_text_add(out, "{\n  \"livelink\": 1,\n  \"objects\": [");
    if (gltf->desc->as_prefab) write_root(gltf, out);
    LL_VEC_EACH (const ll__gltf_object, object, &gltf->objects) {
        if (!write_object(gltf, object, out)) return false;
    }
    ll_text_add(out, "\n  ]\n}\n");
    return true;
}

static void close_gltf(ll__gltf *gltf) {
    for (uint32_t i = 0; gltf->mesh_components && i < gltf->meshes.rows.count; i++)
        cJSON_Delete(gltf->mesh_components[i]);
    ll_free((void *)gltf->mesh_components);
    ll__gltf_table *tables[] = {&gltf->scenes,    &gltf->nodes,     &gltf->meshes,
                                &gltf->materials, &gltf->accessors, &gltf->cameras,
                                &gltf->lights,    &gltf->buffers,   &gltf->images};
    for (size_t i = 0; i < LL_COUNT(tables); i++)
        ll_vec_free(&tables[i]->rows);
    ll_vec_free(&gltf->objects);
    cJSON_Delete(gltf->document);
    ll_text_free(&gltf->file);
}

bool ll__gltf_import(const ll_import_desc *desc, ll_text *scene, ll_error *error) {
    ll__gltf gltf = {.desc = desc, .error = error};
    bool imported = ll__gltf_open(&gltf) && ll__gltf_collect_objects(&gltf) &&
                    ll__gltf_report_omissions(&gltf) && write_scene(&gltf, scene);
    if (!imported) ll__gltf_place(&gltf, error);
    close_gltf(&gltf);
    return imported;
}

void ll__gltf_parts(const ll_import_desc *desc, ll_import_part_fn *visit, void *context) {
    ll_error ignored;
    ll__gltf gltf = {.desc = desc, .error = &ignored};
    if (ll__gltf_open(&gltf)) {
        ll__gltf_visit_files(&gltf, &gltf.buffers, visit, context);
        ll__gltf_visit_files(&gltf, &gltf.images, visit, context);
    }
    close_gltf(&gltf);
}
