/* Reading the scene: one object, a page of children, a page of search results. A cursor names the
 * next object, so paging is exact under edits; if that object has gone, its position stands in. */
#include <string.h>
#include <strings.h>

#include "protocol/methods/cursor.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/needle.h"
#include "protocol/state.h"
#include "world/base/error.h"

enum {
    PAGE_ROWS_DEFAULT = 1000,
    PAGE_ROWS_MAX = 10000,
    PAGE_BYTES_MAX = 8 << 20,
    SEARCH_OBJECTS_MAX = 50000, /* Looked at in one call. */
};

static const ll_object *require_object(ll_call *call, const char *param) {
    const ll_scene *scene = ll_link_scene(call->service->link);
    const ll_object *object = ll_scene_require(scene, ll__param_text(call, param), &call->error);
    if (!object) ll_error_in_key(&call->error, param);
    return object;
}

static bool scene_get(ll_call *call) {
    const ll_object *object = require_object(call, "id");
    if (object) ll_object_write_json(ll_link_scene(call->service->link), object, &call->result);
    return object != NULL;
}

/* --- Rows --- */

static const char *spell_id(const ll_link *link, const ll_object *object,
                            char text[LL_GUID_BYTES_MAX]) {
    if (!object) return NULL;
    return ll_guid_spell(ll_schema_pool(ll_link_schema(link)), ll_object_guid(object), text);
}

static void write_prefab_facts(const ll_link *link, const ll_object *object, ll_text *out) {
    char id[LL_GUID_BYTES_MAX];
    ll_mode mode = ll_object_mode(object);
    if (mode != LL_MODE_CONVERT)
        ll_write_string(ll_write_key(out, "mode"), mode == LL_MODE_STOP ? "stop" : "inject");
    if (ll_object_prefab(object))
        ll_write_string(ll_write_key(out, "prefab"), ll_object_prefab(object));
    if (ll_object_is_member(object)) ll_write_bool(ll_write_key(out, "member"), true);
    if (ll_object_source(object))
        ll_write_string(ll_write_key(out, "source"), spell_id(link, ll_object_source(object), id));
}

/* Leaves the row's object open. */
static void begin_row(const ll_link *link, const ll_object *object, ll_text *out) {
    char id[LL_GUID_BYTES_MAX];
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "id"), spell_id(link, object, id));
    ll_write_string(ll_write_key(out, "name"), ll_string_text(ll_object_name(object)));
    ll_write_string(ll_write_key(out, "parent"), spell_id(link, ll_object_parent(object), id));
    ll_write_bool(ll_write_key(out, "active"), ll_object_active(object));
    ll_write_bool(ll_write_key(out, "activeInHierarchy"), ll_object_active_in_hierarchy(object));
    ll_write_uint(ll_write_key(out, "children"), ll_scene_child_count(ll_link_scene(link), object));
    const ll_authored *const *components;
    uint32_t count = ll_object_components(object, &components);
    ll_write_begin_array(ll_write_key(out, "components"));
    for (uint32_t i = 0; i < count; i++)
        ll_write_string(out, ll_string_text(components[i]->key));
    ll_write_end_array(out);
    const ll_baked *baked = ll_bake_find(ll_link_bake(link), ll_object_guid(object));
    ll_write_bool(ll_write_key(out, "problems"),
                  ll_object_has_problems(object) ||
                      (baked && ll_baked_has_problems(ll_link_bake(link), baked)));
    write_prefab_facts(link, object, out);
}

static void write_lineage(const ll_link *link, const ll_object *youngest, ll_text *out) {
    LL_VEC(const ll_object *) lineage = {0};
    for (const ll_object *object = youngest; object; object = ll_object_parent(object))
        ll_vec_push(&lineage, object);
    char id[LL_GUID_BYTES_MAX];
    ll_write_begin_array(out);
    while (lineage.count)
        ll_write_string(out, spell_id(link, lineage.items[--lineage.count], id));
    ll_write_end_array(out);
    ll_vec_free(&lineage);
}

static void begin_page(ll_call *call) {
    ll_write_begin_object(&call->result);
    ll_write_begin_array(ll_write_key(&call->result, "objects"));
}

/* Leaves the result's object open. */
static void end_rows(ll_call *call, const ll_object *next, uint32_t position) {
    ll_write_end_array(&call->result);
    ll__cursor_write(call, next ? &(ll_cursor){position, ll_object_guid(next)} : NULL);
}

/* --- Listing --- */

static bool scene_list(ll_call *call) {
    const ll_link *link = call->service->link;
    const ll_scene *scene = ll_link_scene(link);
    const ll_object *parent = NULL;
    if (ll__param_text(call, "parent")) {
        parent = require_object(call, "parent");
        if (!parent) return false;
    }
    ll_cursor cursor = {.position = (uint32_t)ll__param_count(call, "offset", 0)};
    if (!ll__cursor_read(call, &cursor)) return false;
    const ll_object *child = ll_scene_find(scene, cursor.guid);
    if (!child || ll_object_parent(child) != parent) {
        child = ll_scene_first_child(scene, parent);
        for (uint32_t i = 0; child && i < cursor.position; i++)
            child = ll_object_next_sibling(child);
    }

    ll_text *out = &call->result;
    begin_page(call);
    uint64_t room = ll__param_count(call, "limit", PAGE_ROWS_DEFAULT);
    for (; child && room > 0 && out->size < PAGE_BYTES_MAX; room--, cursor.position++) {
        begin_row(link, child, out);
        ll_write_end_object(out);
        child = ll_object_next_sibling(child);
    }
    end_rows(call, child, cursor.position);
    ll_write_uint(ll_write_key(out, "total"), ll_scene_child_count(scene, parent));
    ll_write_end_object(out);
    return true;
}

/* --- Searching --- */

static bool has_component(const ll_object *object, const char *type) {
    size_t length = strlen(type);
    const ll_authored *const *components;
    uint32_t count = ll_object_components(object, &components);
    for (uint32_t i = 0; i < count; i++) {
        const char *key = ll_string_text(components[i]->key);
        if (strncasecmp(key, type, length) == 0 && (!key[length] || key[length] == '#'))
            return true;
    }
    return false;
}

static bool is_named(const ll_link *link, const ll_object *object, ll_needle *needle) {
    char id[LL_GUID_BYTES_MAX];
    return ll__needle_in(needle, ll_string_text(ll_object_name(object))) ||
           ll__needle_in(needle, spell_id(link, object, id));
}

static bool scene_search(ll_call *call) {
    const ll_link *link = call->service->link;
    ll_cursor cursor = {0};
    if (!ll__cursor_read(call, &cursor)) return false;
    const ll_object *object = ll_scene_find(ll_link_scene(link), cursor.guid);
    if (!object) {
        object = ll_scene_first_child(ll_link_scene(link), NULL);
        for (uint32_t i = 0; object && i < cursor.position; i++)
            object = ll_object_walk(object, NULL);
    }

    const char *text = ll__param_text(call, "text");
    const char *type = ll__param_text(call, "component");
    ll_needle needle;
    ll__needle_init(&needle, text ? text : "");
    ll_text *out = &call->result;
    begin_page(call);
    uint64_t room = ll__param_count(call, "limit", PAGE_ROWS_DEFAULT);
    uint32_t end = cursor.position + SEARCH_OBJECTS_MAX;
    for (; object && room > 0 && cursor.position < end && out->size < PAGE_BYTES_MAX;
         object = ll_object_walk(object, NULL), cursor.position++) {
        if ((type && !has_component(object, type)) || !is_named(link, object, &needle)) continue;
        begin_row(link, object, out);
        write_lineage(link, ll_object_parent(object), ll_write_key(out, "ancestors"));
        ll_write_end_object(out);
        room--;
    }
    end_rows(call, object, cursor.position);
    ll_write_end_object(out);
    ll__needle_free(&needle);
    return true;
}

#define LIMIT_PARAM                                                                          \
    {                                                                                        \
        LL_OPTIONAL("limit", COUNT, "The most rows; 1,000 if absent."), .min = 1,            \
                                                                        .max = PAGE_ROWS_MAX \
    }

static const ll_shape OBJECT[] = {
    {LL_REQUIRED("id", STRING, "Its lasting name.")},
    {LL_OPTIONAL("name", STRING, "Its id, if absent.")},
    {LL_OPTIONAL("parent", STRING, "Absent on a root.")},
    {LL_OPTIONAL("active", BOOL, "True if absent.")},
    {LL_OPTIONAL("prefab", STRING, "The file that it is an instance of.")},
    {LL_OPTIONAL("components", OBJECT, "By type, without default values.")},
    {LL_OPTIONAL("overrides", OBJECT, "By member of the prefab.")},
    {0},
};

static const ll_shape ROW[] = {
    {LL_REQUIRED("id", STRING, "Its lasting name.")},
    {LL_REQUIRED("name", STRING, "Its name for people.")},
    {LL_REQUIRED("parent", STRING, "Null for a root."), .nullable = true},
    {LL_REQUIRED("active", BOOL, "Its own switch.")},
    {LL_REQUIRED("activeInHierarchy", BOOL, "It and all its ancestors are active.")},
    {LL_REQUIRED("children", COUNT, "How many it has.")},
    {LL_REQUIRED("components", ARRAY, "Their keys."), .of = &ll__string_shape},
    {LL_REQUIRED("problems", BOOL, "An error or a warning is pinned on it.")},
    {LL_OPTIONAL("mode", STRING, "stop or inject; absent for convert.")},
    {LL_OPTIONAL("prefab", STRING, "An instance's prefab, from the scene's folder.")},
    {LL_OPTIONAL("member", BOOL, "It is a member of an instance.")},
    {LL_OPTIONAL("source", STRING, "The object in a prefab that it follows.")},
    {LL_OPTIONAL("ancestors", ARRAY, "In a search: from the root down."), .of = &ll__string_shape},
    {0},
};

static const ll_shape LIST_PARAMS[] = {
    {LL_OPTIONAL("parent", STRING, "Absent or null: list the roots."), .nullable = true},
    {LL_OPTIONAL("offset", COUNT, "Where to start, without a cursor."), .max = LL_OBJECTS_MAX},
    LL_CURSOR_PARAM,
    LIMIT_PARAM,
    {0},
};

static const ll_shape LIST_RESULT[] = {
    {LL_REQUIRED("objects", ARRAY, "In the scene's order."), .of = LL_OBJECT_OF(ROW)},
    {LL_REQUIRED("total", COUNT, "How many children there are in all.")},
    LL_CURSOR_RESULT,
    {0},
};

static const ll_shape SEARCH_PARAMS[] = {
    {LL_OPTIONAL("text", STRING, "Part of a name or id, in any case."), .max = LL_LABEL_BYTES_MAX},
    {LL_OPTIONAL("component", STRING, "A type that the object must have."),
     .max = LL_LABEL_BYTES_MAX},
    LL_CURSOR_PARAM,
    LIMIT_PARAM,
    {0},
};

static const ll_shape SEARCH_RESULT[] = {
    {LL_REQUIRED("objects", ARRAY, "Depth first; may be empty before the end."),
     .of = LL_OBJECT_OF(ROW)},
    LL_CURSOR_RESULT,
    {0},
};

/* A file's unknown keys are kept, and come back too. */
static const ll_shape GET_RESULT = {
    .kind = LL_SHAPE_OBJECT, .members = OBJECT, .of = &(const ll_shape){.kind = LL_SHAPE_ANY}};

const ll_method ll__scene_browse_methods[] = {
    {"scene.get", "Returns an object as a scene file would hold it.",
     LL_MEMBERS({LL_REQUIRED("id", STRING, "The object.")}), &GET_RESULT, scene_get},
    {"scene.list", "Lists a page of an object's children.", LIST_PARAMS, LL_OBJECT_OF(LIST_RESULT),
     scene_list},
    {"scene.search", "Finds objects by name, id or component.", SEARCH_PARAMS,
     LL_OBJECT_OF(SEARCH_RESULT), scene_search},
    {0},
};
