#include "world/features/traffic/network.h"

#include <stdlib.h>

#include "world/features/traffic/vectors.h"

enum { ROAD, PATH };

static const ll_query_desc roads = {.all = {"Road", "RoadPath"}};

bool ll__network_init(ll__network *network, ll_world *world, ll_error *error) {
    *network = (ll__network){.query = ll_query_create(world, &roads, error)};
    return network->query != NULL;
}

void ll__network_forget(ll__network *network) {
    for (uint32_t i = 0; i < network->road_count; i++)
        ll_free(network->roads[i].segments);
    ll_free(network->roads);
    ll_free(network->table);
    *network = (ll__network){.query = network->query};
}

void ll__network_free(ll__network *network) {
    ll__network_forget(network);
    ll_query_destroy(network->query);
}

/* --- Finding --- */

static uint32_t first_slot(const ll__network *network, ll_guid guid) {
    return (uint32_t)((guid.owner ^ guid.member) * 0x9e3779b97f4a7c15U >> 32) & network->table_mask;
}

const ll__road *ll__network_find(const ll__network *network, ll_guid guid) {
    if (!network->table) return NULL;
    for (uint32_t slot = first_slot(network, guid);; slot = (slot + 1) & network->table_mask) {
        const ll__road *road = network->table[slot];
        if (!road || ll_guid_equal(road->guid, guid)) return road;
    }
}

ll__place ll__road_nearest(const ll__road *road, ll_vec3 position) {
    ll__place best = {.road = road};
    float least = INFINITY;
    for (uint32_t i = 0; i < road->segment_count; i++) {
        float square;
        float progress = ll__curve_nearest(&road->segments[i].curve, position, &square);
        if (square >= least) continue;
        least = square;
        best = (ll__place){road, i, progress};
    }
    return best;
}

ll__place ll__road_place(const ll__road *road, float distance) {
    uint32_t index = 0;
    while (index + 1 < road->segment_count && road->segments[index + 1].start <= distance)
        index++;
    const ll__segment *segment = &road->segments[index];
    return (ll__place){road, index,
                       within((distance - segment->start) / segment->curve.length, 0, 1)};
}

/* --- Building --- */

typedef struct survey {
    ll__network *old;
    ll_list roads;
} survey;

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3U;
    return hash;
}

static uint64_t shape_of(const ll_road_path *path) {
    uint64_t hash = 0xcbf29ce484222325U + path->closed;
    hash = hash_bytes(hash, path->points.items, path->points.count * sizeof(ll_vec3));
    return hash_bytes(hash, path->waypoints.items, path->waypoints.count * sizeof(ll_guid));
}

static ll__segment *measure(const ll_road_path *path) {
    const ll_guid *waypoints = path->waypoints.items;
    ll__segment *segments = ll_alloc((path->points.count - 1) * sizeof *segments);
    for (uint32_t i = 0; i + 1 < path->points.count; i++) {
        ll__curve_make(&segments[i].curve, path, i);
        if (i) segments[i].start = segments[i - 1].start + segments[i - 1].curve.length;
        if (i + 1 >= path->waypoints.count) continue;
        segments[i].from = waypoints[i];
        segments[i].to = waypoints[i + 1];
    }
    return segments;
}

static ll__segment *take_segments(ll__network *old, const ll__road *road) {
    ll__road *before = (ll__road *)ll__network_find(old, road->guid);
    if (!before || before->shape != road->shape || before->segment_count != road->segment_count)
        return NULL;
    ll__segment *segments = before->segments;
    before->segments = NULL;
    return segments;
}

static ll_road bounded(ll_road rules) {
    rules.width = within(rules.width, 0, 1000);
    rules.lanes = (uint32_t)within((float)rules.lanes, 1, LL_ROAD_LANES_MAX);
    rules.min_speed = within(rules.min_speed, 0, 1000);
    rules.max_speed = within(rules.max_speed, 0, 1000);
    rules.vehicles = (ll_list){0};
    return rules;
}

static void survey_roads(ll_view *view, void *context) {
    survey *found = context;
    const ll_road *rules = ll_view_read(view, ROAD);
    const ll_road_path *paths = ll_view_read(view, PATH);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        const ll_road_path *path = &paths[row];
        if (path->points.count < 2 || path->points.count > LL_ROAD_WAYPOINTS_MAX) continue;
        ll__road *road = ll_list_push(&found->roads, sizeof *road);
        *road = (ll__road){.guid = ll_view_guids(view)[row],
                           .entity = ll_view_entities(view)[row],
                           .rules = bounded(rules[row]),
                           .shape = shape_of(path),
                           .closed = path->closed,
                           .segment_count = path->points.count - 1};
        road->segments = take_segments(found->old, road);
        if (!road->segments) road->segments = measure(path);
        const ll__segment *last = &road->segments[road->segment_count - 1];
        road->length = last->start + last->curve.length;
    }
}

static int compare_roads(const void *first, const void *second) {
    ll_guid a = ((const ll__road *)first)->guid, b = ((const ll__road *)second)->guid;
    if (a.owner != b.owner) return a.owner < b.owner ? -1 : 1;
    return (a.member > b.member) - (a.member < b.member);
}

static void index_roads(ll__network *network) {
    qsort(network->roads, network->road_count, sizeof(ll__road), compare_roads);
    uint32_t slots = 4;
    while (slots < 4 * network->road_count)
        slots *= 2;
    network->table = ll_alloc(slots * sizeof *network->table);
    network->table_mask = slots - 1;
    for (ll__road *road = network->roads; road < network->roads + network->road_count; road++) {
        uint32_t slot = first_slot(network, road->guid);
        while (network->table[slot])
            slot = (slot + 1) & network->table_mask;
        network->table[slot] = road;
        road->first_lane = network->lane_count;
        network->lane_count += road->rules.lanes;
    }
}

typedef struct watch {
    uint64_t since;
    bool changed;
} watch;

static void notice_change(ll_view *view, void *context) {
    watch *seen = context;
    if (ll_view_changed(view, ROAD, seen->since) || ll_view_changed(view, PATH, seen->since))
        seen->changed = true;
}

void ll__network_update(ll__network *network, ll_world *world) {
    uint32_t count = ll_query_count(network->query);
    if (count == 0 && network->seen == 0) return;
    watch seen = {network->since, count != network->seen};
    ll_query_each_changed(network->query, network->since, notice_change, &seen);
    if (seen.changed) {
        survey found = {.old = network};
        ll_query_each(network->query, survey_roads, &found);
        ll__network_forget(network);
        network->roads = found.roads.items;
        network->road_count = found.roads.count;
    }
    if (seen.changed && network->road_count) {
        index_roads(network);
        ll__junctions_find(network->roads, network->road_count);
    }
    network->seen = count;
    network->since = ll_world_mark(world);
}
