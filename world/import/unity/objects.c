/* From a file's documents to its objects, each with its components. */
#include <inttypes.h>

#include "world/import/unity/unity.h"
#include "world/scene/scene.h"

typedef struct assembly {
    ll__unity_file *file;
    ll_map instances; /* By file id. */
} assembly;

bool ll__unity_is(const ll__unity_item *item, const char *class_name) {
    return strcmp(item->body.key, class_name) == 0;
}

ll__unity_object *ll__unity_object_create(ll__unity_file *file, int64_t id, uint32_t line) {
    ll__unity_object *object = ll_arena_alloc(&file->unity->arena, sizeof *object);
    object->item = (ll__unity_item){.file = file, .id = id, .line = line, .object = object};
    object->item.body = (ll__yaml){.key = "GameObject", .kind = LL__YAML_MAP};
    object->order = INT64_MAX;
    return object;
}

const char *ll__unity_name(const ll__unity_object *object) {
    return ll__yaml_text(ll__yaml_get(&object->item.body, "m_Name"));
}

bool ll__unity_active(const ll__unity_object *object) {
    return strcmp(ll__yaml_text(ll__yaml_get(&object->item.body, "m_IsActive")), "0") != 0;
}

void ll__unity_attach(ll__unity_object *object, ll__unity_item *component) {
    component->object = object;
    if (!object->transform &&
        (ll__unity_is(component, "Transform") || ll__unity_is(component, "RectTransform")))
        object->transform = component;
    *(object->last_component ? &object->last_component->next_component : &object->first_component) =
        component;
    object->last_component = component;
}

static bool is_instance(const ll__yaml_document *document) {
    return strcmp(document->body.key, "PrefabInstance") == 0 ||
           strcmp(document->body.key, "Prefab") == 0;
}

static bool check_ids(const ll__unity_file *file, ll_error *error) {
    ll_map lines = {0};
    bool distinct = true;
    for (uint32_t i = 0; distinct && i < file->documents.count; i++) {
        const ll__yaml_document *document = &file->documents.items[i];
        ll_map_entry *first = document->id ? ll_map_insert(&lines, (uint64_t)document->id) : NULL;
        distinct = first && !first->number;
        if (distinct)
            first->number = document->line;
        else if (first)
            ll_fail(error, LL_ERROR_INVALID,
                    "the id %" PRId64 " is on line %" PRIu64 " too, as after a faulty merge",
                    document->id, first->number);
        else
            ll_fail(error, LL_ERROR_INVALID, "an object's id cannot be 0");
        if (!distinct) ll__yaml_at_line(error, document->line);
    }
    ll_map_free(&lines);
    return distinct;
}

static const ll__yaml_link *prefab_of(const ll__yaml_document *document) {
    return ll__unity_either(&document->body, "m_SourcePrefab", "m_ParentPrefab");
}

static const ll__yaml_link *source_of(const ll__yaml_document *document) {
    return ll__unity_either(&document->body, "m_CorrespondingSourceObject", "m_PrefabParentObject");
}

/* The instance that a document is a stub or a copy for. */
static ll__unity_instance *instance_of(const assembly *work, const ll__yaml_document *document) {
    const ll__yaml_link *link =
        ll__unity_either(&document->body, "m_PrefabInstance", "m_PrefabInternal");
    return link && (document->stripped || source_of(document))
               ? ll_map_get(&work->instances, (uint64_t)link->id)
               : NULL;
}

static void add_instances(assembly *work) {
    ll__unity_file *file = work->file;
    LL_VEC_EACH (const ll__yaml_document, document, &file->documents) {
        /* An old prefab describes itself with the same class. */
        bool is_own = strcmp(document->body.key, "Prefab") == 0 && !prefab_of(document) &&
                      ll_path_has_extension(file->path, ".prefab");
        if (!is_instance(document) || is_own) continue;
        ll__unity_instance *instance = ll_arena_alloc(&file->unity->arena, sizeof *instance);
        *instance = (ll__unity_instance){.document = document, .file = file};
        ll_vec_push(&file->instances, instance);
        ll_map_put(&work->instances, (uint64_t)document->id, instance);
    }
    LL_VEC_EACH (const ll__yaml_document, document, &file->documents) {
        ll__unity_instance *instance = document->stripped ? NULL : instance_of(work, document);
        if (instance) instance->has_copies = true;
    }
    LL_VEC_EACH (ll__unity_instance *, instance, &file->instances)
        ll__unity_instance_open(*instance, prefab_of((*instance)->document));
}

/* Whatever is inside a placeholder's model is found at the placeholder. */
static ll__unity_item *find_stubbed(ll__unity_instance *instance, const ll__yaml_document *stub) {
    if (!instance->prefab) return &instance->root->item;
    const ll__yaml_link *link = source_of(stub);
    ll__unity_item *source = link ? ll__unity_find(instance->prefab, link->id) : NULL;
    if (source && source->object) return ll__unity_member(instance, source);
    bool holds_others =
        strcmp(stub->body.key, "GameObject") == 0 || strstr(stub->body.key, "Transform") != NULL;
    if (!holds_others) return NULL;
    ll__unity_note(&instance->file->report, stub->line,
                   "%s no longer has this object; the instance's root takes its place",
                   instance->prefab->path);
    return &instance->root->item;
}

static ll__unity_item *make_item(const assembly *work, const ll__yaml_document *document) {
    ll__unity_file *file = work->file;
    ll__unity_instance *instance = instance_of(work, document);
    if (instance && instance->root) return find_stubbed(instance, document);
    if (document->stripped) return NULL;
    if (strcmp(document->body.key, "GameObject") == 0) {
        ll__unity_object *object = ll__unity_object_create(file, document->id, document->line);
        object->item.body = document->body;
        ll_vec_push(&file->objects, object);
        return &object->item;
    }
    ll__unity_item *item = ll_arena_alloc(&file->unity->arena, sizeof *item);
    *item = (ll__unity_item){file, document->id, document->line, .body = document->body};
    return item;
}

static void adopt(ll__unity_object *object, ll__unity_item *component) {
    ll__unity_attach(object, component);
    ll__unity_touch(object);
    if (ll__unity_is(component, "MonoBehaviour")) ll_vec_push(&component->file->scripts, component);
}

/* Each is `component: LINK`, or in old files, `CLASS: LINK`. */
static void attach_listed(ll__unity_object *object) {
    ll__unity_file *file = object->item.file;
    const ll__yaml *list = ll__yaml_get(&object->item.body, "m_Component");
    LL__YAML_EACH(entry, list) {
        const ll__yaml_link *link = ll__yaml_link_of(ll__yaml_next(entry, NULL));
        ll__unity_item *component = link ? ll_map_get(&file->items, (uint64_t)link->id) : NULL;
        if (component && !component->object) adopt(object, component);
        if (link && !component)
            ll__unity_note(&file->report, entry->line,
                           "this component is not in the file, which may be cut short");
    }
}

/* What no object lists has been added to an instance, or is not a component. */
static void attach_unlisted(ll__unity_item *item) {
    const ll__yaml_link *link = ll__yaml_link_at(&item->body, "m_GameObject");
    ll__unity_item *owner = link ? ll__unity_find(item->file, link->id) : NULL;
    ll__unity_report *report = &item->file->report;
    const char *class_name = item->body.key;
    if (owner && owner->object)
        adopt(owner->object, item);
    else if (link)
        ll__unity_note(report, item->line, "this %s is left out: its GameObject is not in the file",
                       class_name);
    else if (strstr(class_name, "Settings"))
        ll__unity_note(report, item->line,
                       "lighting, occlusion and navigation settings are left out");
    else if (!ll__unity_is(item, "SceneRoots") && !ll__unity_is(item, "Material") &&
             !ll__unity_is(item, "PhysicsMaterial2D"))
        ll__unity_note(report, item->line, "this %s belongs to no object, and is left out",
                       class_name);
}

static void add_items(const assembly *work) {
    ll__unity_file *file = work->file;
    LL_VEC_EACH (const ll__yaml_document, document, &file->documents)
        if (!is_instance(document))
            ll_map_put(&file->items, (uint64_t)document->id, make_item(work, document));
    LL_VEC_EACH (ll__unity_object *, object, &file->objects)
        if (!(*object)->instance) attach_listed(*object);
    LL_VEC_EACH (const ll__yaml_document, document, &file->documents) {
        ll__unity_item *item = ll_map_get(&file->items, (uint64_t)document->id);
        if (item && !item->object) attach_unlisted(item);
    }
}

bool ll__unity_assemble(ll__unity_file *file, ll_error *error) {
    if (!check_ids(file, error)) return false;
    assembly work = {.file = file};
    if (ll_import_is_unity(file->path)) add_instances(&work);
    add_items(&work);
    ll_map_free(&work.instances);
    LL_VEC_EACH (ll__unity_instance *, instance, &file->instances)
        if ((*instance)->prefab) ll__unity_instance_modify(*instance);
    file->expanded += file->objects.count;
    if (file->expanded > LL_OBJECTS_MAX) {
        ll_fail(error, LL_ERROR_LIMIT, "with its prefabs, this comes to more than %d objects",
                LL_OBJECTS_MAX);
        return ll__yaml_at_line(error, 1);
    }
    return ll__unity_arrange(file, error);
}
