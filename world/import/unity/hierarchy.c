/* The parents, order and ids of a file's objects. */
#include <inttypes.h>
#include <stdlib.h>

#include "world/import/unity/unity.h"
#include "world/scene/scene.h"

static ll__unity_object *object_at(ll__unity_file *file, const ll__yaml *node) {
    const ll__yaml_link *link = ll__yaml_link_of(node);
    const ll__unity_item *item = link ? ll__unity_find(file, link->id) : NULL;
    return item ? item->object : NULL;
}

static void set_parent(ll__unity_object *object, const ll__yaml *link) {
    ll__unity_file *file = object->item.file;
    object->parent = object_at(file, link);
    if (!object->parent && ll__yaml_link_of(link))
        ll__unity_note(&file->report, link->line,
                       "this parent is not in the file, so its child is put at the top");
}

static void find_parents(ll__unity_file *file) {
    LL_VEC_EACH (ll__unity_object *, each, &file->objects) {
        ll__unity_object *object = *each;
        const ll__yaml *transform = object->transform ? &object->transform->body : NULL;
        ll__yaml_integer(ll__yaml_text(ll__yaml_get(transform, "m_RootOrder")), &object->order);
        if (!transform)
            ll__unity_note(&file->report, object->item.line,
                           "this GameObject has no Transform, so it is put at the origin");
        if (!object->instance) set_parent(object, ll__yaml_get(transform, "m_Father"));
    }
    LL_VEC_EACH (ll__unity_instance *, instance, &file->instances)
        if ((*instance)->root)
            set_parent((*instance)->root, ll__unity_changes(*instance, "m_TransformParent"));
}

/* `key` leads from an entry to its link; NULL if it is one. */
static void number_listed(ll__unity_file *file, const ll__yaml *list, const char *key) {
    int64_t order = 0;
    LL__YAML_EACH(entry, list) {
        const ll__yaml *link = key ? ll__yaml_get(entry, key) : entry;
        ll__unity_object *object = object_at(file, link);
        if (object)
            object->order = order++;
        else if (!key && ll__yaml_link_of(link))
            ll__unity_note(&file->report, entry->line,
                           "this child is not in the file, which may be cut short");
    }
}

/* A list, where there is one, outranks m_RootOrder. */
static void find_order(ll__unity_file *file) {
    LL_VEC_EACH (ll__unity_object *, object, &file->objects)
        if (!(*object)->instance && (*object)->transform)
            number_listed(file, ll__yaml_get(&(*object)->transform->body, "m_Children"), NULL);
    LL_VEC_EACH (ll__unity_instance *, instance, &file->instances)
        number_listed(file, ll__unity_changes(*instance, "m_AddedGameObjects"), "addedObject");
    LL_VEC_EACH (const ll__yaml_document, document, &file->documents)
        if (strcmp(document->body.key, "SceneRoots") == 0)
            number_listed(file, ll__yaml_get(&document->body, "m_Roots"), NULL);
}

static int compare_order(const void *first, const void *second) {
    const ll__unity_object *a = *(ll__unity_object *const *)first;
    const ll__unity_object *b = *(ll__unity_object *const *)second;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->item.line > b->item.line) - (a->item.line < b->item.line);
}

static bool find_root(ll__unity_file *file, ll_error *error) {
    LL_VEC_EACH (ll__unity_object *, object, &file->objects) {
        if ((*object)->parent) continue;
        (*object)->parent = file->root;
        if (file->root)
            ll__unity_note(&file->report, (*object)->item.line,
                           "a prefab has one root, so this second one is put under the first");
        else
            file->root = *object;
    }
    if (file->objects.count > 0) return true;
    ll_fail(error, LL_ERROR_INVALID, "this prefab has no GameObject");
    return ll__yaml_at_line(error, 1);
}

/* The parent, or the root of the instance that the parent is in. */
static ll__unity_object *holder_of(const ll__unity_object *object) {
    ll__unity_object *parent = object->parent;
    return parent && parent->instance ? parent->instance->root : parent;
}

static bool check_depth(const ll__unity_object *object, ll_error *error) {
    const ll__unity_object *above = object;
    for (uint32_t depth = 0; above && depth < LL_HIERARCHY_DEPTH_MAX; depth++)
        if ((above = holder_of(above)) == object) break;
    if (!above) return true;
    if (above == object)
        ll_fail(error, LL_ERROR_INVALID, "this object is its own ancestor");
    else
        ll_fail(error, LL_ERROR_LIMIT, "this object is below a loop, or more than %d levels deep",
                LL_HIERARCHY_DEPTH_MAX);
    return ll__yaml_at_line(error, object->item.line);
}

bool ll__unity_arrange(ll__unity_file *file, ll_error *error) {
    find_parents(file);
    find_order(file);
    if (file->objects.count > 1)
        qsort(file->objects.items, file->objects.count, sizeof(ll__unity_object *), compare_order);
    if (ll_path_has_extension(file->path, ".prefab") && !find_root(file, error)) return false;
    for (uint32_t i = file->objects.count; i-- > 0;) {
        ll__unity_object *object = file->objects.items[i];
        if (!check_depth(object, error)) return false;
        ll__unity_object *holder = holder_of(object);
        ll__unity_object **first = holder ? &holder->first_child : &file->first_top;
        object->next_sibling = *first;
        *first = object;
    }
    return true;
}

/* An instance is its prefab's root, so that drops out of its members' ids. */
static const char *spell_member(ll__unity_object *member) {
    const char *inside = ll__unity_id(member->item.source->object);
    if (strncmp(inside, LL__UNITY_ROOT_ID "/", sizeof LL__UNITY_ROOT_ID) == 0)
        inside += sizeof LL__UNITY_ROOT_ID;
    return ll__unity_print(member->item.file->unity, "%s/%s", ll__unity_id(member->instance->root),
                           inside);
}

const char *ll__unity_id(ll__unity_object *object) {
    const ll__unity_file *file = object->item.file;
    if (object->id) return object->id;
    if (object == file->root) return object->id = LL__UNITY_ROOT_ID;
    if (object->instance && object->instance->root != object)
        return object->id = spell_member(object);
    /* A scene shares its ids with its subscenes, and a variant with its base. */
    bool shares = !file->root || file->root->instance;
    int64_t id = object->instance ? object->instance->document->id : object->item.id;
    return object->id = shares ? ll__unity_print(file->unity, "%" PRId64 "-%06x", id, file->mark)
                               : ll__unity_print(file->unity, "%" PRId64, id);
}
