#include "world/scene/scene.h"

#include <string.h>

#include "world/base/error.h"
#include "world/import/import.h"
#include "world/scene/model.h"
#include "world/scene/subscenes.h"

void ll__begin_loading(ll_scene *scene, ll_diagnostics *problems) {
    scene->load_errors = problems;
}

void ll__end_loading(ll_scene *scene) {
    scene->load_errors = NULL;
    ll_import_cache_trim(scene->imports);
    for (uint32_t i = 0; i < LL__RECENT_COMPONENTS; i++) {
        ll__authored_release(scene->recent_components[i]);
        scene->recent_components[i] = NULL;
    }
    ll_schema_settle(scene->schema);
}

static const char *name_of(const ll_schema *schema, const char *type) {
    return ll_schema_find(schema, type) ? ll_schema_find(schema, type)->name : NULL;
}

ll_scene *ll_scene_load(const ll_scene_desc *desc, ll_diagnostics *problems) {
    ll_scene *scene = ll_alloc(sizeof *scene);
    scene->host = desc->host;
    scene->schema = desc->schema;
    scene->imports = ll_import_cache_create();
    scene->pool = ll_schema_pool(desc->schema);
    scene->default_transform =
        ll__authored_default(scene, ll_schema_find(desc->schema, "Transform"));
    scene->subscene_name = name_of(desc->schema, "SubScene");
    scene->static_name = name_of(desc->schema, "Static");

    ll_error error;
    uint32_t errors_before = problems->errors;
    ll__begin_loading(scene, problems);
    bool loaded = ll__document_open_main(scene, desc->path, desc->empty, &error) != NULL;
    scene->types_applied = ll_schema_version(desc->schema);
    for (const char *const *prefab = desc->prefabs; loaded && prefab && *prefab; prefab++)
        loaded = ll__prefab_open(scene, "", *prefab, &error) != NULL;
    loaded = loaded && ll__finish_loading(scene, &error);
    for (const char *const *id = desc->subscenes; loaded && id && *id; id++) {
        const ll_object *holder = ll_scene_require(scene, *id, &error);
        loaded = holder && ll__open_held(scene, holder, &error);
    }
    ll__end_loading(scene);
    if (loaded) return scene;

    if (problems->errors == errors_before) ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
    ll_scene_problems(scene, problems);
    ll_diagnostics_sort(problems);
    ll_scene_destroy(scene);
    return NULL;
}

void ll_scene_destroy(ll_scene *scene) {
    if (!scene) return;
    while (scene->documents.count > 0)
        ll__document_destroy_last(scene);
    ll__authored_release(scene->default_transform);
    ll_import_cache_destroy(scene->imports);
    ll_vec_free(&scene->documents);
    ll_vec_free(&scene->populating);
    ll_vec_free(&scene->subscenes);
    ll_map_free(&scene->holders);
    ll_vec_free(&scene->changes.objects);
    ll_vec_free(&scene->changes.families);
    ll_vec_free(&scene->changes.carried);
    ll_map_free(&scene->documents_by_path);
    ll_map_free(&scene->objects);
    ll_map_free(&scene->troubled);
    ll_index_free(&scene->referrers);
    ll_arena_free(&scene->view_arena);
    ll_free(scene);
}

static const ll_document *main_document(const ll_scene *scene) {
    return scene->documents.items[0];
}

const char *ll_scene_path(const ll_scene *scene) {
    const ll_document *document = main_document(scene);
    return document->save_path.text[0] ? document->save_path.text : document->path.text;
}

const char *ll_scene_folder(const ll_scene *scene) {
    return main_document(scene)->folder.text;
}

bool ll_scene_has_file(const ll_scene *scene, const char *path) {
    return strcmp(path, ll_scene_path(scene)) == 0 ||
           ll_map_get(&scene->documents_by_path, ll_hash_text(path));
}

bool ll_scene_imported(const ll_scene *scene) {
    return !main_document(scene)->save_path.text[0];
}

bool ll_scene_unsaved(const ll_scene *scene) {
    LL_VEC_EACH (ll_document *const, document, &scene->documents) {
        if ((*document)->edits != (*document)->saved_edits &&
            !ll__document_vacant(scene, *document))
            return true;
    }
    return false;
}

uint32_t ll_scene_object_count(const ll_scene *scene) {
    return scene->main_object_count;
}

uint64_t ll_scene_objects_visited(const ll_scene *scene) {
    return scene->objects_visited;
}

const ll_object *ll_scene_find(const ll_scene *scene, ll_guid guid) {
    return ll__find(scene, guid);
}

const ll_object *ll_scene_require(const ll_scene *scene, const char *id, ll_error *error) {
    const ll_object *object = ll__find(scene, ll_guid_parse(id));
    if (!object) object = ll_scene_find_entry(scene, id);
    if (!object) ll_fail(error, LL_ERROR_NOT_FOUND, "there is no object \"%s\"", id);
    return object;
}

const ll_object *ll_scene_first_child(const ll_scene *scene, const ll_object *parent) {
    return (parent ? parent : &main_document(scene)->top)->first_child;
}

uint32_t ll_scene_child_count(const ll_scene *scene, const ll_object *parent) {
    return (parent ? parent : &main_document(scene)->top)->child_count;
}

const ll_object *ll_object_next_sibling(const ll_object *object) {
    return object->next;
}

const ll_object *ll_object_parent(const ll_object *object) {
    return object->parent == &object->document->top ? NULL : object->parent;
}

const ll_object *ll_object_skip(const ll_object *object, const ll_object *within) {
    while (object && object != within && !object->next)
        object = ll_object_parent(object);
    return object && object != within ? object->next : NULL;
}

const ll_object *ll_object_walk(const ll_object *object, const ll_object *within) {
    return object->first_child ? object->first_child : ll_object_skip(object, within);
}

ll_guid ll_object_guid(const ll_object *object) {
    return object->guid;
}

const ll_string *ll_object_name(const ll_object *object) {
    return object->name;
}

bool ll_object_active(const ll_object *object) {
    return object->active;
}

bool ll_object_active_in_hierarchy(const ll_object *object) {
    return object->active_in_hierarchy;
}

ll_mode ll_object_mode(const ll_object *object) {
    return (ll_mode)object->mode;
}

bool ll_object_converts(const ll_object *object) {
    return object->converts;
}

const ll_object *ll_object_prefab_root(const ll_object *object) {
    return object->document->is_prefab ? object->document->top.first_child : NULL;
}

const ll_object *ll_object_source(const ll_object *object) {
    return ll__source_of(object);
}

const char *ll_object_prefab(const ll_object *object) {
    return ll__is_instance(object) ? ll__source_of(object)->document->name.text : NULL;
}

const ll_object *ll_object_previous_in_file(const ll_object *object) {
    return object->record.previous;
}

bool ll_object_is_member(const ll_object *object) {
    return ll__instance_of(object) != NULL;
}

bool ll_object_has_problems(const ll_object *object) {
    return object->odd_content || object->lost_overrides || object->stray;
}

uint32_t ll_object_components(const ll_object *object, const ll_authored *const **components) {
    *components = ll__components(object);
    return object->component_count;
}

void ll_object_prefetch(const ll_object *object) {
    if (!object) return;
    __builtin_prefetch(object);
    __builtin_prefetch(&object->first_child);
    __builtin_prefetch(&object->child_count);
}

void ll_object_prefetch_components(const ll_object *object) {
    for (uint32_t i = 0; object && i < object->component_count; i++) {
        __builtin_prefetch(ll__components(object)[i]);
        __builtin_prefetch(ll__components(object)[i]->value);
    }
}

const ll_transform *ll_object_transform(const ll_object *object) {
    return (const ll_transform *)ll__components(object)[0]->value;
}

/* From the root down, as the live world multiplies, so that the two round alike. */
ll_mat4 ll_object_world_matrix(const ll_object *object) {
    if (!object) return ll_mat4_identity();
    ll_pose pose = ll_transform_pose(ll_object_transform(object));
    ll_mat4 local = ll_mat4_from_pose(&pose);
    if (!ll_object_parent(object)) return local;
    ll_mat4 parent = ll_object_world_matrix(object->parent);
    return ll_mat4_multiply(&parent, &local);
}
