/* Reading the scene: one object, a page of children, a page of search results. A cursor names the
 * next object, so paging is exact under edits; if that object has gone, its position stands in. */
#include <string.h>
#include <strings.h>

#include "protocol/methods/cursor.h"
#include "protocol/methods/rows.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/needle.h"
#include "protocol/state.h"
#include "world/base/error.h"
#include "world/scene/subscenes.h"

enum {
    PAGE_ROWS_DEFAULT = 1000,
    PAGE_ROWS_MAX = 10000,
    PAGE_BYTES_MAX = 8 << 20,
    SEARCH_OBJECTS_MAX = 50000, /* Looked at in one call. */
    SEARCH_STRETCH = 2048,      /* Looked at between two looks at the clock. */
};

static const ll_object *require_object(ll_call *call, const char *param) {
    const ll_scene *scene = ll_link_scene(call->service->link);
    const ll_object *object = ll_scene_require(scene, ll__param_text(call, param), &call->error);
    if (object) return object;
    ll_link_explain_missing(call->service->link, ll__param_text(call, param), &call->error);
    ll_error_in_key(&call->error, param);
    return NULL;
}

static bool find_optional(ll_call *call, const char *param, const ll_object **object) {
    if (!ll__param_text(call, param)) return true;
    *object = require_object(call, param);
    return *object != NULL;
}

static bool scene_get(ll_call *call) {
    const ll_object *object = require_object(call, "id");
    if (object) ll_object_write_json(ll_link_scene(call->service->link), object, &call->result);
    return object != NULL;
}

/* --- Pages --- */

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
    if (!find_optional(call, "parent", &parent)) return false;
    ll_cursor cursor = {.position = (uint32_t)ll__param_count(call, "offset", 0)};
    if (!ll__cursor_read(call, &cursor)) return false;
    const ll_object *child = ll_scene_find(scene, cursor.guid);
    if (!child || ll_outline_parent(child) != parent) {
        child = ll_outline_first_child(scene, parent);
        for (uint32_t i = 0; child && i < cursor.position; i++)
            child = ll_outline_next_sibling(child);
    }

    ll_text *out = &call->result;
    begin_page(call);
    uint64_t room = ll__param_count(call, "limit", PAGE_ROWS_DEFAULT);
    for (; child && room > 0 && out->size < PAGE_BYTES_MAX; room--, cursor.position++) {
        ll__row_begin(link, child, out);
        ll_write_end_object(out);
        child = ll_outline_next_sibling(child);
    }
    end_rows(call, child, cursor.position);
    ll_write_uint(ll_write_key(out, "total"), ll_outline_child_count(scene, parent));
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
           ll__needle_in(needle, ll__spell_id(link, object, id));
}

typedef struct search {
    const char *text, *component;
    bool text_names_types;
    ll_needle needle;
} search;

static bool is_match(const ll_link *link, const ll_object *object, search *wanted) {
    if (wanted->component && !has_component(object, wanted->component)) return false;
    return is_named(link, object, &wanted->needle) ||
           (wanted->text_names_types && has_component(object, wanted->text));
}

static bool is_within(const ll_object *object, const ll_object *top) {
    while (top && object && object != top)
        object = ll_outline_parent(object);
    return object != NULL;
}

static const ll_object *resume_search(const ll_scene *scene, const ll_object *top,
                                      const ll_cursor *cursor) {
    const ll_object *object = ll_scene_find(scene, cursor->guid);
    if (is_within(object, top)) return object;
    object = top ? top : ll_outline_first_child(scene, NULL);
    for (uint32_t i = 0; object && i < cursor->position; i++)
        object = ll_outline_walk(object, top);
    return object;
}

/* A page ends early sooner than make a tick late. */
static bool gives_way(ll_service *service, uint32_t looked_at, uint64_t until) {
    return looked_at > 0 && looked_at % SEARCH_STRETCH == 0 &&
           ll__service_next_tick(service) != LL_NEVER && ll__service_now(service) >= until;
}

static bool scene_search(ll_call *call) {
    const ll_link *link = call->service->link;
    const ll_object *top = NULL;
    ll_cursor cursor = {0};
    if (!find_optional(call, "within", &top) || !ll__cursor_read(call, &cursor)) return false;
    const ll_object *object = resume_search(ll_link_scene(link), top, &cursor);

    const char *text = ll__param_text(call, "text");
    search wanted = {.text = text ? text : "",
                     .component = ll__param_text(call, "component"),
                     .text_names_types = ll__param_flag(call, "orComponent")};
    ll__needle_init(&wanted.needle, wanted.text);
    ll_text *out = &call->result;
    begin_page(call);
    uint64_t room = ll__param_count(call, "limit", PAGE_ROWS_DEFAULT);
    uint32_t start = cursor.position;
    uint64_t until = ll__service_slice_end(call->service, ll__service_now(call->service));
    for (; object && room > 0 && out->size < PAGE_BYTES_MAX;
         object = ll_outline_walk(object, top), cursor.position++) {
        uint32_t looked_at = cursor.position - start;
        if (looked_at == SEARCH_OBJECTS_MAX || gives_way(call->service, looked_at, until)) break;
        if (!is_match(link, object, &wanted)) continue;
        ll__row_begin(link, object, out);
        ll__write_lineage(link, ll_outline_parent(object), ll_write_key(out, "ancestors"));
        ll_write_end_object(out);
        room--;
    }
    end_rows(call, object, cursor.position);
    ll_write_end_object(out);
    ll__needle_free(&wanted.needle);
    return true;
}

#define LIMIT_PARAM                                                                          \
    {                                                                                        \
        LL_OPTIONAL("limit", COUNT, "The most rows; 1,000 if absent."), .min = 1,            \
                                                                        .max = PAGE_ROWS_MAX \
    }

static const ll_shape LIST_PARAMS[] = {
    {LL_OPTIONAL("parent", STRING, "Absent or null: list the roots."), .nullable = true},
    {LL_OPTIONAL("offset", COUNT, "Where to start, without a cursor."), .max = LL_OBJECTS_MAX},
    LL_CURSOR_PARAM,
    LIMIT_PARAM,
    {0},
};

static const ll_shape LIST_RESULT[] = {
    {LL_REQUIRED("objects", ARRAY, "In the scene's order."), .of = &ll__row_shape},
    {LL_REQUIRED("total", COUNT, "How many children there are in all.")},
    LL_CURSOR_RESULT,
    {0},
};

static const ll_shape SEARCH_PARAMS[] = {
    {LL_OPTIONAL("text", STRING, "Part of a name or id, in any case."), .max = LL_LABEL_BYTES_MAX},
    {LL_OPTIONAL("component", STRING, "A type that the object must have."),
     .max = LL_LABEL_BYTES_MAX},
    {LL_OPTIONAL("orComponent", BOOL, "The text also matches a component of that type.")},
    {LL_OPTIONAL("within", STRING, "Search only this object and its descendants.")},
    LL_CURSOR_PARAM,
    LIMIT_PARAM,
    {0},
};

static const ll_shape SEARCH_RESULT[] = {
    {LL_REQUIRED("objects", ARRAY, "Depth first; may be empty before the end."),
     .of = &ll__row_shape},
    LL_CURSOR_RESULT,
    {0},
};

const ll_method ll__scene_browse_methods[] = {
    {"scene.get", "Returns an object as a scene file would hold it.",
     LL_MEMBERS({LL_REQUIRED("id", STRING, "The object.")}), &ll__object_shape, scene_get},
    {"scene.list", "Lists a page of an object's children.", LIST_PARAMS, LL_OBJECT_OF(LIST_RESULT),
     scene_list},
    {"scene.search", "Finds objects by name, id or component.", SEARCH_PARAMS,
     LL_OBJECT_OF(SEARCH_RESULT), scene_search},
    {0},
};
