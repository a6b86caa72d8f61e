/* Objects' lives and their places in the tree. */
#include <assert.h>
#include <string.h>

#include "world/base/error.h"
#include "world/scene/model.h"

void ll__touch(ll_scene *scene, const ll_object *object) {
    if (!scene->transaction) return;
    scene->objects_visited++;
    ll_vec_push(&scene->changes.objects, object->guid);
}

static void touch_family(ll_scene *scene, const ll_object *parent) {
    if (scene->transaction && !ll_guid_is_null(parent->guid))
        ll_vec_push(&scene->changes.families, parent->guid);
}

void ll__update_troubled(ll_scene *scene, ll_object *object) {
    if (ll_object_has_problems(object))
        ll_map_put(&scene->troubled, ll_guid_key(object->guid), object);
    else
        ll_map_remove(&scene->troubled, ll_guid_key(object->guid));
}

static void set_stray(ll_scene *scene, ll_object *object, bool stray) {
    if (object->stray == stray) return;
    scene->stray_count = scene->stray_count - object->stray + stray;
    object->stray = stray;
    ll__update_troubled(scene, object);
}

static bool fail_taken(const ll_object *taken, const ll_document *document, const char *local_id,
                       ll_error *error) {
    const char *name = ll_string_text(taken->name);
    ll_fail(error, LL_ERROR_INVALID, "duplicate id: \"%s\" is taken", local_id);
    if (name[0] && strcmp(name, local_id) != 0) ll_error_append(error, " by \"%s\"", name);
    if (taken->record.line) ll_error_append(error, ", on line %u", taken->record.line);
    if (taken->document != document) ll_error_append(error, " in %s", taken->document->name.text);
    return false;
}

/* In a variant's instances, its own "crown" and its base's "crown" would be one member. */
static bool check_variant(const ll_scene *scene, const ll_document *prefab, const char *local_id,
                          ll_error *error) {
    size_t first = strcspn(local_id, "/");
    bool of_root = local_id[first] && first == strlen(prefab->root_id) &&
                   strncmp(local_id, prefab->root_id, first) == 0;
    const char *id = of_root ? local_id + first + 1 : local_id;
    if (strchr(id, '/') || strcmp(id, prefab->root_id) == 0) return true;

    ll_text other = {0};
    ll_text_printf(&other, "%s%s%s", of_root ? "" : prefab->root_id, of_root ? "" : "/", id);
    ll_guid guid;
    bool taken = ll__guid_in(prefab, other.data, &guid, error) && ll__find(scene, guid);
    ll_text_free(&other);
    return !taken || ll_fail(error, LL_ERROR_INVALID,
                             "duplicate id: the variant %s and its base prefab both have a \"%s\"",
                             prefab->name.text, id);
}

ll_object *ll__object_create(ll_scene *scene, ll_document *document, const char *local_id,
                             ll_error *error) {
    ll__id id;
    if (scene->objects.count >= LL_OBJECTS_MAX) {
        ll_fail(error, LL_ERROR_LIMIT, "a scene may have at most %d objects, prefabs' included",
                LL_OBJECTS_MAX);
        return NULL;
    }
    /* Leaves room for the key of an additional entity. */
    if (!ll__full_id(document, local_id, &id) ||
        strlen(id.text) + LL_ID_BYTES_MAX + 2 > LL_GUID_BYTES_MAX) {
        ll_fail(error, LL_ERROR_LIMIT, "the full id of \"%s\" is too long", local_id);
        return NULL;
    }
    if (document->is_prefab && !check_variant(scene, document, local_id, error)) return NULL;
    ll_guid guid = ll_guid_intern(scene->pool, id.text);
    ll_map_entry *entry = ll_map_insert(&scene->objects, ll_guid_key(guid));
    if (entry->pointer) {
        ll_guid_release(scene->pool, guid);
        fail_taken(entry->pointer, document, local_id, error);
        return NULL;
    }
    ll_object *object = ll_alloc(sizeof *object);
    entry->pointer = object;
    object->guid = guid;
    object->document = document;
    scene->main_object_count += !document->is_prefab;
    ll__touch(scene, object);
    return object;
}

void ll__object_destroy(ll_scene *scene, ll_object *object) {
    assert(!object->first_child);
    ll__touch(scene, object);
    ll__unlink(scene, object);
    ll__follow(object, NULL);
    while (ll__first_copy(object))
        ll__follow(ll__first_copy(object), NULL);
    if (object->record.text) ll__file_remove(object);
    set_stray(scene, object, false);
    ll_map_remove(&scene->troubled, ll_guid_key(object->guid));
    ll_map_remove(&scene->objects, ll_guid_key(object->guid));
    scene->main_object_count -= !object->document->is_prefab;

    ll__content_release(scene, object);
    ll__note_markers(scene, object);
    ll_blob_release(object->record.gap);
    ll__record_free_text(&object->record);
    ll_guid_release(scene->pool, object->guid);
    ll_free(object->copies);
    ll_free(object);
}

void ll__unlink(ll_scene *scene, ll_object *object) {
    ll_object *parent = object->parent;
    if (!parent) return;
    *(object->previous ? &object->previous->next : &parent->first_child) = object->next;
    *(object->next ? &object->next->previous : &parent->last_child) = object->previous;
    parent->child_count--;
    object->parent = object->previous = object->next = NULL;
    touch_family(scene, parent);
}

void ll__link(ll_scene *scene, ll_object *object, ll_object *parent, ll_object *next) {
    if (object->parent == parent && (next == object || next == object->next)) return;
    if (object->parent != parent) ll__touch(scene, object);
    ll__unlink(scene, object);
    object->parent = parent;
    object->next = next;
    object->previous = next ? next->previous : parent->last_child;
    *(object->previous ? &object->previous->next : &parent->first_child) = object;
    *(next ? &next->previous : &parent->last_child) = object;
    parent->child_count++;
    touch_family(scene, parent);
}

static bool comes_after(const ll_object *sibling, const ll_object *object) {
    return !ll__instance_of(sibling) && sibling->record.order > object->record.order;
}

void ll__link_in_order(ll_scene *scene, ll_object *object, ll_object *parent, ll_object *hint) {
    ll_object *next = hint && hint->parent == parent && comes_after(hint, object) ? hint : NULL;
    for (ll_object *before = next ? next->previous : parent->last_child;
         before && (before == object || comes_after(before, object)); before = before->previous) {
        scene->objects_visited++;
        if (before != object) next = before;
    }
    ll__link(scene, object, parent, next);
}

ll_object *ll__find_parent(ll_scene *scene, ll_object *object, const char *written,
                           ll_error *error) {
    ll_document *document = object->document;
    ll_object *parent =
        object->record.parent ? ll_map_get(&scene->objects, object->record.parent) : &document->top;
    set_stray(scene, object, false);
    if (parent && parent->document == document) return parent;

    ll__id owner;
    ll_guid guid;
    ll_copy_text(owner.text, sizeof owner.text, written ? written : "");
    owner.text[strcspn(owner.text, "/")] = '\0';
    if (!parent && ll__guid_in(document, owner.text, &guid, error)) {
        ll_object *instance = ll__find(scene, guid);
        set_stray(scene, object, instance && instance != object && ll__source_of(instance));
        if (object->stray) return instance;
    }
    ll_fail(error, LL_ERROR_INVALID, "there is no object \"%s\" in this file to be the parent",
            written ? written : "");
    return NULL;
}

static bool stops(const ll_object *object) {
    return object->mode == LL_MODE_STOP && !object->document->is_prefab;
}

/* Returns whether its children may need the same. */
static bool derive_one(ll_scene *scene, ll_object *object) {
    const ll_object *parent = object->parent;
    bool active = object->active && parent->active_in_hierarchy;
    bool converts = parent->converts && parent->mode != LL_MODE_INJECT && !stops(object);
    uint16_t depth = parent->depth > LL_HIERARCHY_DEPTH_MAX ? parent->depth : parent->depth + 1;
    bool is_static = (object->marked_static || parent->is_static) && !object->document->is_prefab &&
                     !object->document->is_copy;
    bool switched = active != object->active_in_hierarchy || converts != object->converts ||
                    is_static != object->is_static;
    bool changed = switched || depth != object->depth;

    object->active_in_hierarchy = active;
    object->converts = converts;
    object->is_static = is_static;
    object->depth = depth;
    scene->too_deep |= depth > LL_HIERARCHY_DEPTH_MAX;
    scene->objects_visited++;
    if (!switched) return changed;
    ll__touch(scene, object);
    /* An inactive child starts or stops being the top of its branch. */
    for (const ll_object *child = object->first_child; child; child = child->next)
        if (!child->active) ll__touch(scene, child);
    return true;
}

void ll__derive(ll_scene *scene, ll_object *object) {
    /* What hangs from no root yet has depth 0, and is derived when it does. */
    const ll_object *parent = object->parent;
    if (!parent || (parent->depth == 0 && parent != &object->document->top)) return;
    for (ll_object *each = object; each;) {
        if (derive_one(scene, each) && each->first_child) {
            each = each->first_child;
            continue;
        }
        while (each != object && !each->next)
            each = each->parent;
        each = each == object ? NULL : each->next;
    }
}

bool ll__fail_too_deep(ll_error *error) {
    return ll_fail(error, LL_ERROR_LIMIT, "the hierarchy may be at most %d deep",
                   LL_HIERARCHY_DEPTH_MAX);
}

ll__copies *ll__copies_of(ll_object *object) {
    if (!object->copies) object->copies = ll_alloc(sizeof *object->copies);
    return object->copies;
}

void ll__follow(ll_object *object, ll_object *source) {
    if (ll__source_of(object) == source) return;
    ll__copies *own = ll__copies_of(object);
    if (own->source) {
        *(own->previous ? &own->previous->copies->next : &own->source->copies->first) = own->next;
        if (own->next) own->next->copies->previous = own->previous;
    }
    own->source = source;
    own->previous = NULL;
    own->next = source ? ll__first_copy(source) : NULL;
    if (own->next) own->next->copies->previous = object;
    if (source) ll__copies_of(source)->first = object;
}
