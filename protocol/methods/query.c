/* `world.query`. Pages go in the order of entity indexes, which last for an entity's life, so one
 * that lives through the paging is returned exactly once. */
#include "protocol/filter.h"
#include "protocol/methods/cursor.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/base/sort.h"
#include "world/ecs/entity_json.h"

enum {
    PAGE_ENTITIES_DEFAULT = 10000,
    PAGE_ENTITIES_MAX = 100000,
    PAGE_BYTES_MAX = 16 << 20,
    SCAN_ENTITIES_MAX = 250000, /* Looked at for one page. */
    /* What is done between two looks at the clock, and so is always from one tick. */
    STRETCH_WRITTEN = 128,
    STRETCH_SCANNED = 16384,
};

typedef struct page {
    ll_filter filter;
    LL_VEC(uint32_t) listed; /* The indexes to look at, rising, if the filter has a list. */
    uint32_t start;          /* The index that the page starts at. */
    uint32_t scanned;
    uint64_t room;
    bool hurried; /* It no longer gives way. */
} page;

static void release(void *held) {
    page *page = held;
    ll__filter_free(&page->filter);
    ll_vec_free(&page->listed);
    ll_free(page);
}

static void begin_page(ll_call *call, page *page) {
    const ll_world *world = ll_link_world(call->service->link);
    page->listed.count = page->scanned = 0;
    page->room = ll__param_count(call, "limit", PAGE_ENTITIES_DEFAULT);
    LL_VEC_EACH (ll_guid, guid, &page->filter.entities) {
        ll_entity entity = ll_world_find(world, *guid);
        if (entity.generation && entity.index >= page->start)
            ll_vec_push(&page->listed, entity.index);
    }
    ll_sort_indexes(page->listed.items, page->listed.count);
    call->began = call->service->play_commands;
    ll_text_truncate(&call->result, 0);
    ll_write_begin_object(&call->result);
    ll_write_begin_array(ll_write_key(&call->result, "entities"));
}

/* False at the end of the world, or of the list. */
static bool next_index(const page *page, const ll_world *world, uint32_t *index) {
    if (!page->filter.lists) {
        *index = page->start + page->scanned;
        return *index < ll_world_index_limit(world);
    }
    if (page->scanned < page->listed.count) *index = page->listed.items[page->scanned];
    return page->scanned < page->listed.count;
}

/* Returns whether the page is complete. */
static bool fill_stretch(page *page, const ll_world *world, ll_text *out) {
    uint32_t written = 0;
    for (uint32_t scanned = 0; scanned < STRETCH_SCANNED && written < STRETCH_WRITTEN; scanned++) {
        uint32_t index = 0;
        if (page->scanned == SCAN_ENTITIES_MAX || !next_index(page, world, &index)) return true;
        ll_entity entity = ll_world_entity_at(world, index);
        if (ll__filter_matches(&page->filter, world, entity)) {
            if (page->room == 0 || out->size > PAGE_BYTES_MAX) return true;
            ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
            uint32_t count = ll__filter_select(&page->filter, world, entity, types);
            ll_entity_write_json(world, entity, types, count, out);
            page->room--;
            written++;
        }
        page->scanned++;
    }
    return false;
}

/* Only a playing world interrupts a page, so one that stands still is seen at one moment. */
static bool fill_page(ll_call *call) {
    ll_service *service = call->service;
    page *page = call->held;
    const ll_world *world = ll_link_world(service->link);
    ll__filter_bind(&page->filter, ll_link_schema(service->link));
    if (call->began != service->play_commands) { /* The world may be another one. */
        page->hurried = true;
        begin_page(call, page);
    }
    bool gives_way = !page->hurried && ll__service_next_tick(service) != LL_NEVER;
    uint64_t until = ll__service_slice_end(service, ll__service_now(service));
    while (!fill_stretch(page, world, &call->result)) {
        if (!gives_way || ll__service_now(service) < until) continue;
        service->stirred = true;
        return ll__call_wait(call, fill_page);
    }
    ll_write_end_array(&call->result);
    ll_cursor next = {0};
    ll__cursor_write(call, next_index(page, world, &next.position) ? &next : NULL);
    ll_write_end_object(&call->result);
    return true;
}

static bool world_query(ll_call *call) {
    ll_cursor cursor = {0};
    page asked = {0};
    if (!ll__cursor_read(call, &cursor) ||
        !ll__filter_read(&asked.filter, call->params, ll_link_schema(call->service->link),
                         &call->error))
        return false;
    asked.start = cursor.position;
    call->held = memcpy(ll_alloc(sizeof asked), &asked, sizeof asked);
    call->release = release;
    begin_page(call, call->held);
    return fill_page(call);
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

const ll_method ll__query_methods[] = {
    {"world.query", "Returns a page of the live entities that match a filter.", QUERY_PARAMS,
     LL_OBJECT_OF(QUERY_RESULT), world_query},
    {0},
};
