/* When author and game disagree: listing the differences, and settling them either way. */
#include "diff/divergence.h"

#include "protocol/methods/cursor.h"
#include "protocol/methods/record.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/subscription.h"
#include "world/base/error.h"

enum {
    PAGE_ENTITIES_DEFAULT = 1000,
    PAGE_ENTITIES_MAX = 100000,
    PAGE_BYTES_MAX = 16 << 20,
    SCAN_ENTITIES_MAX = 20000, /* Compared in one call. */
    PATHS_MAX = 10000,
};

typedef struct page {
    const ll_link *link;
    ll_text changed, spawned, destroyed;
    uint64_t room;
} page;

static void add_guid(const page *page, ll_guid guid, ll_text *list) {
    char text[LL_GUID_BYTES_MAX];
    ll_write_string(list, ll_guid_spell(ll_world_pool(ll_link_world(page->link)), guid, text));
}

static void add_entity(page *page, ll_entity entity) {
    ll_guid guid = ll_entity_guid(ll_link_world(page->link), entity);
    size_t before = page->changed.size + page->spawned.size;
    if (ll_guid_is_spawned(guid))
        add_guid(page, guid, &page->spawned);
    else
        ll_divergence_write(page->link, entity, &page->changed);
    page->room -= page->changed.size + page->spawned.size != before;
}

static void add_destroyed(void *context, ll_guid guid) {
    page *page = context;
    add_guid(page, guid, &page->destroyed);
}

static void add_listed(page *page, const cJSON *listed) {
    const ll_world *world = ll_link_world(page->link);
    ll_guid guid = ll_guid_parse(listed->valuestring);
    ll_entity entity = ll_world_find(world, guid);
    if (ll_entity_alive(world, entity))
        add_entity(page, entity);
    else if (ll_bake_owner(ll_link_bake(page->link), guid))
        add_destroyed(page, guid);
}

/* Goes through the listed GUIDs, or else the world's indexes. Returns whether it reached the end.
 */
static bool fill(page *page, const cJSON *entities, ll_cursor *cursor) {
    const ll_world *world = ll_link_world(page->link);
    uint32_t end = entities ? (uint32_t)cJSON_GetArraySize(entities) : ll_world_index_limit(world);
    const cJSON *listed = entities && cursor->position < end
                              ? cJSON_GetArrayItem(entities, (int)cursor->position)
                              : NULL;
    if (!entities && cursor->position == 0) ll_link_each_destroyed(page->link, add_destroyed, page);
    for (uint32_t scanned = 0; cursor->position < end; cursor->position++, scanned++) {
        if (page->room == 0 || scanned == SCAN_ENTITIES_MAX || page->changed.size > PAGE_BYTES_MAX)
            return false;
        if (listed) {
            add_listed(page, listed);
            listed = listed->next;
        } else {
            add_entity(page, ll_world_entity_at(world, cursor->position));
        }
    }
    return true;
}

static void write_list(const char *key, ll_text *items, ll_text *out) {
    ll__write_items(key, items, out);
    ll_text_free(items);
}

static bool world_differences(ll_call *call) {
    ll_cursor cursor = {0};
    if (!ll__cursor_read(call, &cursor)) return false;
    page page = {call->service->link,
                 .room = ll__param_count(call, "limit", PAGE_ENTITIES_DEFAULT)};
    bool ended = fill(&page, ll_json_member(call->params, "entities"), &cursor);
    ll_write_begin_object(&call->result);
    write_list("changed", &page.changed, &call->result);
    write_list("spawned", &page.spawned, &call->result);
    write_list("destroyed", &page.destroyed, &call->result);
    ll__cursor_write(call, ended ? NULL : &(ll_cursor){.position = cursor.position});
    ll_write_end_object(&call->result);
    return true;
}

static bool world_reset(ll_call *call) {
    ll_link *link = call->service->link;
    const char *entity = ll__param_text(call, "entity");
    const cJSON *paths = ll_json_member(call->params, "paths");
    if (!ll_divergence_check(link, entity, paths, &call->error)) return false;

    ll__streams_notice(call->service, LL_EVENT_EDITING);
    ll_divergence_reset(link, ll_guid_parse(entity), paths);
    if (ll__param_flag(call, "descendants"))
        ll_divergence_reset_subtree(link, ll_guid_parse(entity), paths);
    ll_world_settle(ll_link_world(link));
    ll__streams_notice(call->service, LL_EVENT_EDITED);
    ll__record_call(call, LL_LINE_RESET);
    ll_write_null(&call->result);
    return ll__call_await_streams(call);
}

static bool scene_keep(ll_call *call) {
    ll_link *link = call->service->link;
    const char *guid = ll__param_text(call, "entity");
    const cJSON *paths = ll_json_member(call->params, "paths");
    if (!ll_divergence_check(link, guid, paths, &call->error)) return false;
    ll_entity entity = ll_world_find(ll_link_world(link), ll_guid_parse(guid));
    if (!ll_entity_alive(ll_link_world(link), entity)) {
        ll_fail(&call->error, LL_ERROR_NOT_FOUND, "the game has destroyed \"%s\"", guid);
        return ll_error_at(&call->error, "/entity");
    }

    ll_text text = {0};
    ll_text skipped = {0};
    ll_write_begin_array(&text);
    ll_divergence_keep(link, entity, paths, &text, &skipped);
    ll_write_end_array(&text);
    cJSON *ops = ll_json_parse_valid((ll_span){text.data, text.size}, LL_JSON_LONG_LITERALS);
    ll_write_begin_object(&call->result);
    ll_write_raw(ll_write_key(&call->result, "ops"), text.data, text.size);
    write_list("skipped", &skipped, &call->result);
    bool kept = ll__run_edit(call, (ll_edit){.ops = ops});
    /* The operations were ours, so a path into them would mean nothing to the caller. */
    if (!kept && call->error.code != LL_ERROR_CONFLICT) ll_error_at(&call->error, "/entity");
    cJSON_Delete(ops);
    ll_text_free(&text);
    return kept;
}

#define ENTITY_PARAM \
    { LL_REQUIRED("entity", STRING, "A GUID.") }
#define PATHS_PARAM                                                                         \
    {                                                                                       \
        LL_OPTIONAL("paths", ARRAY, "JSON Pointers into the entity; all of it if absent."), \
            .of = &ll__string_shape, .max = PATHS_MAX                                       \
    }

static const ll_shape DIFFERENCES_PARAMS[] = {
    {LL_OPTIONAL("entities", ARRAY, "Only these GUIDs."), .of = &ll__string_shape,
     .max = LL_FILTER_ENTITIES_MAX},
    {LL_OPTIONAL("limit", COUNT, "The most entities that differ; 1,000 if absent."), .min = 1,
     .max = PAGE_ENTITIES_MAX},
    LL_CURSOR_PARAM,
    {0},
};

static const ll_shape DIFFERENCES_RESULT[] = {
    {LL_REQUIRED("changed", ARRAY, "Leaf by leaf."), .of = &ll__disagreement_shape},
    {LL_REQUIRED("spawned", ARRAY, "Entities that the game made."), .of = &ll__string_shape},
    {LL_REQUIRED("destroyed", ARRAY, "Authored entities that it destroyed."),
     .of = &ll__string_shape},
    LL_CURSOR_RESULT,
    {0},
};

static const ll_shape RESET_PARAMS[] = {
    ENTITY_PARAM,
    PATHS_PARAM,
    {LL_OPTIONAL("descendants", BOOL, "Also all that comes from the object's subtree.")},
    LL_AUTHOR_PARAM,
    {0},
};

static const ll_shape KEEP_PARAMS[] = {ENTITY_PARAM, PATHS_PARAM, LL_EDIT_PARAMS, {0}};

static const ll_shape SKIPPED[] = {
    {LL_REQUIRED("path", STRING, "A JSON Pointer into the entity.")},
    {LL_REQUIRED("reason", STRING, "Why the scene cannot hold it.")},
    {0},
};

static const ll_shape KEEP_RESULT[] = {
    {LL_REQUIRED("ops", ARRAY, "The edit that was made."), .of = &ll__operation_shape},
    {LL_REQUIRED("skipped", ARRAY, "What was not kept."), .of = LL_OBJECT_OF(SKIPPED)},
    LL_EDIT_RESULT,
    {0},
};

const ll_method ll__divergence_methods[] = {
    {"world.differences", "Returns a page of where the live world differs from the bake.",
     DIFFERENCES_PARAMS, LL_OBJECT_OF(DIFFERENCES_RESULT), world_differences},
    {"world.reset", "Puts an entity back in its authored state, even if the game destroyed it.",
     RESET_PARAMS, &(const ll_shape){.kind = LL_SHAPE_NULL}, world_reset},
    {"scene.keep", "Edits the scene so that an entity's live values are the authored ones.",
     KEEP_PARAMS, LL_OBJECT_OF(KEEP_RESULT), scene_keep},
    {0},
};
