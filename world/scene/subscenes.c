/* Which objects hold subscenes, and reading those that are open. */
#include "world/scene/subscenes.h"

#include <assert.h>
#include <stdio.h>

#include "livelink/sections.h"
#include "world/base/error.h"
#include "world/scene/model.h"

static const ll_authored *find_enabled(const ll_object *object, const char *type_name) {
    for (uint32_t i = 1; i < object->component_count; i++) {
        const ll_authored *each = ll__components(object)[i];
        if (each->type && each->type->name == type_name && each->enabled &&
            !strchr(ll_string_text(each->key), '#'))
            return each;
    }
    return NULL;
}

void ll__note_markers(ll_scene *scene, ll_object *object) {
    object->marked_static = find_enabled(object, scene->static_name) != NULL;
    bool holds = find_enabled(object, scene->subscene_name) != NULL;
    if (holds == object->holds_subscene) return;
    object->holds_subscene = holds;
    if (holds)
        ll_map_put(&scene->holders, ll_guid_key(object->guid), object);
    else
        ll_map_remove(&scene->holders, ll_guid_key(object->guid));
}

bool ll_object_holds_subscene(const ll_object *object, ll_holding_object *holding) {
    if (!object || !object->holds_subscene || !object->converts || !ll__is_main(object->document))
        return false;
    const ll_authored *component = find_enabled(object, object->document->scene->subscene_name);
    assert(component);
    const ll_subscene *value = (const ll_subscene *)component->value;
    *holding = (ll_holding_object){object, value->scene, value->copy};
    return value->scene != NULL;
}

void ll_scene_list_holders(const ll_scene *scene, ll_list *holders) {
    LL_MAP_EACH (entry, &scene->holders) {
        ll_holding_object holding;
        if (ll_object_holds_subscene(entry->pointer, &holding))
            *(ll_holding_object *)ll_list_push(holders, sizeof holding) = holding;
    }
}

ll_object *ll__holder_of_file(const ll_scene *scene, const char *name) {
    ll_object *first = NULL;
    LL_MAP_EACH (entry, &scene->holders) {
        ll_holding_object holding;
        if (ll_object_holds_subscene(entry->pointer, &holding) && !holding.copy &&
            strcmp(ll_string_text(holding.file), name) == 0 &&
            (!first || entry->key < ll_guid_key(first->guid)))
            first = entry->pointer;
    }
    return first;
}

void ll__subscene_problems(const ll_scene *scene, ll_diagnostics *problems) {
    LL_MAP_EACH (entry, &scene->holders) {
        const ll_object *object = entry->pointer;
        if (!object->document->is_subscene) continue;
        ll_error error;
        ll__id id;
        ll_fail(&error, LL_ERROR_INVALID,
                "subscenes do not nest; give this object a place in the main scene");
        ll_error_at(&error, "/components/SubScene");
        ll_scene_locate(scene, object, &error);
        ll_diagnostics_add(problems, LL_ERROR, ll_guid_spell(scene->pool, object->guid, id.text),
                           &error);
    }
}

const ll_string *ll_object_subscene(const ll_object *object) {
    return object->document->holder_id;
}

bool ll_object_is_closing(const ll_object *object) {
    return !object->document->top.converts;
}

bool ll_scene_may_hold(const ll_scene *scene, ll_guid guid) {
    return ll_map_find(&scene->holders, ll_guid_key(guid)) != NULL;
}

void ll_scene_touch(ll_scene *scene, ll_guid guid) {
    const ll_object *object = ll__find(scene, guid);
    if (object) ll__touch(scene, object);
}

bool ll_object_static(const ll_object *object) {
    return object->is_static;
}

bool ll_object_sees(const ll_object *reader, const ll_object *object) {
    return object->document == reader->document || object->document->is_prefab ||
           !(object->document->is_subscene || reader->document->is_subscene);
}

/* --- Those that are open --- */

ll_document *ll__open_subscene(const ll_scene *scene, ll_guid holder) {
    LL_VEC_EACH (ll_document *const, each, &scene->subscenes)
        if (ll_guid_equal((*each)->holder, holder) && (*each)->top.converts) return *each;
    return NULL;
}

uint32_t ll_scene_open_count(const ll_scene *scene) {
    return scene->subscenes.count;
}

ll_guid ll_scene_open_holder(const ll_scene *scene, uint32_t index) {
    return scene->subscenes.items[index]->holder;
}

bool ll_scene_is_open(const ll_scene *scene, ll_guid holder) {
    return ll__open_subscene(scene, holder) != NULL;
}

bool ll_scene_has_subscene(const ll_scene *scene, const char *path) {
    LL_VEC_EACH (ll_document *const, each, &scene->subscenes)
        if ((*each)->top.converts && strcmp((*each)->path.text, path) == 0) return true;
    return false;
}

const ll_object *ll_subscene_first_root(const ll_scene *scene, ll_guid holder) {
    const ll_document *document = ll__open_subscene(scene, holder);
    return document ? document->top.first_child : NULL;
}

/* --- Entries --- */

const char *ll__split_entry(const char *entry, ll_path *file) {
    const char *colon = strrchr(entry, ':');
    if (!colon || (size_t)(colon - entry) >= sizeof file->text) return NULL;
    ll_copy_text(file->text, (size_t)(colon - entry) + 1, entry);
    return colon + 1;
}

static const ll_document *subscene_named(const ll_scene *scene, const char *name) {
    LL_VEC_EACH (ll_document *const, each, &scene->subscenes)
        if (strcmp((*each)->name.text, name) == 0) return *each;
    return NULL;
}

const ll_object *ll_scene_closed_holder(const ll_scene *scene, const char *entry) {
    ll_path file;
    if (!ll__split_entry(entry, &file) || subscene_named(scene, file.text)) return NULL;
    return ll__holder_of_file(scene, file.text);
}

const ll_object *ll_scene_find_entry(const ll_scene *scene, const char *entry) {
    ll_path file;
    const char *local = scene->subscenes.count ? ll__split_entry(entry, &file) : NULL;
    const ll_document *subscene = local ? subscene_named(scene, file.text) : NULL;
    const ll_object *object = ll__find(scene, ll_guid_parse(subscene ? local : entry));
    if (!object) return NULL;
    return (subscene ? object->document == subscene : !object->document->is_subscene) ? object
                                                                                      : NULL;
}

const char *ll__entry_id(const ll_document *document, const char *guid, ll__id *id) {
    if (!document->is_subscene) return guid;
    int size = snprintf(id->text, sizeof id->text, "%s:%s", document->name.text, guid);
    return size < (int)sizeof id->text ? id->text : guid;
}

const char *ll_object_entry_id(const ll_object *object, char id[LL_GUID_BYTES_MAX]) {
    ll__id guid, entry;
    ll_guid_spell(object->document->scene->pool, object->guid, guid.text);
    ll_copy_text(id, LL_GUID_BYTES_MAX, ll__entry_id(object->document, guid.text, &entry));
    return id;
}

const char *ll_scene_entry_guid(const ll_scene *scene, const char *entry) {
    ll_path file;
    const char *local = scene->holders.count ? ll__split_entry(entry, &file) : NULL;
    return local && ll__holder_of_file(scene, file.text) ? local : entry;
}

/* --- The outline --- */

static const ll_document *held_by(const ll_object *object) {
    return object && object->holds_subscene
               ? ll__open_subscene(object->document->scene, object->guid)
               : NULL;
}

const ll_object *ll_outline_parent(const ll_object *object) {
    const ll_object *parent = ll_object_parent(object);
    const ll_document *document = object->document;
    return parent || !document->is_subscene ? parent : ll__find(document->scene, document->holder);
}

const ll_object *ll_outline_first_child(const ll_scene *scene, const ll_object *parent) {
    const ll_object *child = ll_scene_first_child(scene, parent);
    const ll_document *held = child ? NULL : held_by(parent);
    return held ? held->top.first_child : child;
}

const ll_object *ll_outline_next_sibling(const ll_object *object) {
    const ll_document *held = object->next ? NULL : held_by(ll_object_parent(object));
    return held ? held->top.first_child : object->next;
}

uint32_t ll_outline_child_count(const ll_scene *scene, const ll_object *parent) {
    const ll_document *held = held_by(parent);
    return ll_scene_child_count(scene, parent) + (held ? held->top.child_count : 0);
}

const ll_object *ll_outline_walk(const ll_object *object, const ll_object *within) {
    const ll_object *next = ll_outline_first_child(object->document->scene, object);
    for (; !next && object && object != within; object = ll_outline_parent(object))
        next = ll_outline_next_sibling(object);
    return next;
}
