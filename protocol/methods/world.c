/* Reading and editing the live world. Pages go in the order of entity indexes, which last for an
 * entity's life, so one that lives through the paging is returned exactly once. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "diff/live_edit.h"
#include "protocol/methods/cursor.h"
#include "protocol/methods/record.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/subscription.h"
#include "world/base/error.h"
#include "world/ecs/entity_json.h"

enum {
    PAGE_ENTITIES_DEFAULT = 10000,
    PAGE_ENTITIES_MAX = 100000,
    PAGE_BYTES_MAX = 16 << 20,
    SCAN_ENTITIES_MAX = 250000, /* Looked at in one call. */
};

static bool world_get(ll_call *call) {
    const ll_world *world = ll_link_world(call->service->link);
    const char *guid = ll__param_text(call, "entity");
    ll_entity entity = ll_world_find(world, ll_guid_parse(guid));
    if (!ll_entity_alive(world, entity)) {
        ll_fail(&call->error, LL_ERROR_NOT_FOUND, "there is no entity \"%s\"", guid);
        return ll_error_in_key(&call->error, "entity");
    }
    ll_entity_write_json(world, entity, NULL, 0, &call->result);
    return true;
}

/* --- Queries --- */

typedef struct page {
    const ll_world *world;
    ll_filter filter;
    ll_text *out;
    uint64_t room;
    ll_cursor cursor;
} page;

/* False if the entity belongs on the next page. */
static bool offer(page *page, uint32_t index) {
    ll_entity entity = ll_world_entity_at(page->world, index);
    page->cursor.position = index;
    if (!ll__filter_matches(&page->filter, page->world, entity)) return true;
    if (page->room == 0 || page->out->size > PAGE_BYTES_MAX) return false;
    ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
    uint32_t count = ll__filter_select(&page->filter, page->world, entity, types);
    ll_entity_write_json(page->world, entity, types, count, page->out);
    page->room--;
    return true;
}

/* Both return whether they reached the end. */
static bool fill_by_scanning(page *page) {
    uint32_t first = page->cursor.position;
    for (uint32_t index = first; index < ll_world_index_limit(page->world); index++) {
        page->cursor.position = index;
        if (index - first == SCAN_ENTITIES_MAX || !offer(page, index)) return false;
    }
    return true;
}

static int compare_indexes(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static bool fill_from_list(page *page) {
    LL_VEC(uint32_t) indexes = {0};
    LL_VEC_EACH (ll_guid, guid, &page->filter.entities) {
        ll_entity entity = ll_world_find(page->world, *guid);
        if (entity.generation && entity.index >= page->cursor.position)
            ll_vec_push(&indexes, entity.index);
    }
    if (indexes.count) qsort(indexes.items, indexes.count, sizeof(uint32_t), compare_indexes);
    bool ended = true;
    for (uint32_t i = 0; ended && i < indexes.count; i++)
        ended = offer(page, indexes.items[i]);
    ll_vec_free(&indexes);
    return ended;
}

static bool world_query(ll_call *call) {
    const ll_link *link = call->service->link;
    page page = {
        .world = ll_link_world(link),
        .out = &call->result,
        .room = ll__param_count(call, "limit", PAGE_ENTITIES_DEFAULT),
    };
    if (!ll__cursor_read(call, &page.cursor) ||
        !ll__filter_read(&page.filter, call->params, ll_link_schema(link), &call->error))
        return false;
    ll_write_begin_object(page.out);
    ll_write_begin_array(ll_write_key(page.out, "entities"));
    bool ended = page.filter.lists ? fill_from_list(&page) : fill_by_scanning(&page);
    ll_write_end_array(page.out);
    ll__cursor_write(call, ended ? NULL : &(ll_cursor){.position = page.cursor.position});
    ll_write_end_object(page.out);
    ll__filter_free(&page.filter);
    return true;
}

/* --- The rest --- */

static bool world_edit(ll_call *call) {
    ll_service *service = call->service;
    ll_write_begin_object(&call->result);
    ll__streams_notice(service, LL_EVENT_EDITING);
    bool applied = ll_live_edit(ll_link_world(service->link), ll_json_member(call->params, "ops"),
                                ll_write_key(&call->result, "created"), &call->error);
    ll__streams_notice(service, LL_EVENT_EDITED);
    if (!applied) return ll__refuse_ops(ll_json_member(call->params, "ops"), &call->error);
    ll__record_call(call, LL_LINE_WORLD);
    ll_write_end_object(&call->result);
    return ll__call_await_streams(call);
}

static bool world_hash(ll_call *call) {
    ll_world *world = ll_link_world(call->service->link);
    char hash[sizeof "0123456789abcdef"];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, ll_world_hash(world));
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "hash"), hash);
    ll_write_uint(ll_write_key(out, "tick"), ll_world_tick_count(world));
    ll_write_end_object(out);
    return true;
}

static bool world_verify(ll_call *call) {
    ll_write_begin_object(&call->result);
    ll_link_verify(call->service->link, &call->result);
    ll_write_end_object(&call->result);
    return true;
}

static const ll_shape QUERY_PARAMS[] = {
    LL_FILTER_PARAMS,
    {LL_OPTIONAL("limit", COUNT, "The most entities; 10,000 if absent."), .min = 1,
     .max = PAGE_ENTITIES_MAX},
    LL_CURSOR_PARAM,
    {0},
};

static const ll_shape QUERY_RESULT[] = {
    {LL_REQUIRED("entities", ARRAY, "May be short before the end."), .of = &ll__entity_shape},
    LL_CURSOR_RESULT,
    {0},
};

static const ll_shape EDIT_PARAMS[] = {LL_OPS_PARAM, LL_AUTHOR_PARAM, {0}};

static const ll_shape EDIT_RESULT[] = {
    {LL_REQUIRED("created", ARRAY, "A GUID for each create."), .of = &ll__string_shape},
    {0},
};

static const ll_shape HASH_RESULT[] = {
    {LL_REQUIRED("hash", STRING, "16 hexadecimal digits.")},
    {LL_REQUIRED("tick", COUNT, "The last tick that was computed.")},
    {0},
};

static const ll_shape VERIFY_RESULT[] = {
    {LL_REQUIRED("equal", BOOL, "There are no differences.")},
    {LL_REQUIRED("differences", OBJECT, "From the kept bake to the fresh."),
     .members = ll__changes_members},
    {LL_REQUIRED("stale", ARRAY, "Objects that keep the last good output of a failing converter."),
     .of = &ll__string_shape},
    {0},
};

const ll_method ll__world_methods[] = {
    {"world.get", "Returns a live entity.", LL_MEMBERS({LL_REQUIRED("entity", STRING, "A GUID.")}),
     &ll__entity_shape, world_get},
    {"world.query", "Returns a page of the live entities that match a filter.", QUERY_PARAMS,
     LL_OBJECT_OF(QUERY_RESULT), world_query},
    {"world.edit", "Edits the live world as the game would, leaving the scene alone.", EDIT_PARAMS,
     LL_OBJECT_OF(EDIT_RESULT), world_edit},
    {"world.hash", "Hashes the live world, whatever its order in memory.", NULL,
     LL_OBJECT_OF(HASH_RESULT), world_hash},
    {"world.verify", "Compares the incremental bake with a fresh one.", NULL,
     LL_OBJECT_OF(VERIFY_RESULT), world_verify},
    {0},
};
