/* Joins roads where their waypoints meet. Places are compared by distance, since rounding would
 * part two that lie on either side of a step. */
#include <stdlib.h>

#include "world/features/traffic/network.h"
#include "world/features/traffic/vectors.h"

/* A waypoint: the start of a segment or, past the last, the road's end. */
typedef struct stop {
    ll_vec3 position;
    ll__road *road;
    uint32_t index;
} stop;

typedef struct stop_range {
    const stop *next, *end;
    ll_vec3 position;
} stop_range;

static ll_vec3 position_of(const ll__road *road, uint32_t index) {
    if (index < road->segment_count) return road->segments[index].curve.terms[0];
    return ll__curve_at(&road->segments[index - 1].curve, 1).position;
}

static int compare_stops(const void *first, const void *second) {
    const stop *a = first, *b = second;
    if (a->position.x != b->position.x) return a->position.x < b->position.x ? -1 : 1;
    if (a->road != b->road) return a->road < b->road ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static stop_range stops_at(const ll_list *stops, ll_vec3 position) {
    const stop *all = stops->items;
    uint32_t low = 0, high = stops->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (position.x - all[middle].position.x > LL__JUNCTION_METRES)
            low = middle + 1;
        else
            high = middle;
    }
    return (stop_range){all + low, all + stops->count, position};
}

static const stop *next_stop(stop_range *range) {
    while (range->next < range->end) {
        const stop *found = range->next++;
        ll_vec3 apart = minus(found->position, range->position);
        if (apart.x > LL__JUNCTION_METRES) break;
        if (fabsf(apart.y) <= LL__JUNCTION_METRES && fabsf(apart.z) <= LL__JUNCTION_METRES)
            return found;
    }
    return NULL;
}

/* A main road before a ramp, then a road's start before its middle. */
static bool is_better(const stop *candidate, const stop *best) {
    if (!best) return true;
    if (candidate->road->rules.ramp != best->road->rules.ramp) return best->road->rules.ramp;
    return candidate->index == 0 && best->index > 0;
}

static void join_end(ll__road *road, const ll_list *stops) {
    if (road->closed) {
        road->onward = road;
        return;
    }
    const stop *best = NULL;
    stop_range range = stops_at(stops, position_of(road, road->segment_count));
    for (const stop *found; (found = next_stop(&range));) {
        bool taken_by_chance = found->index == 0 && found->road->rules.ramp;
        bool leads_on = found->index < found->road->segment_count;
        if (leads_on && !taken_by_chance && is_better(found, best)) best = found;
    }
    if (!best) return;
    road->onward = best->road;
    road->onward_segment = best->index;
}

static void join_start(ll__road *ramp, const ll_list *stops) {
    const stop *best = NULL;
    stop_range range = stops_at(stops, position_of(ramp, 0));
    for (const stop *found; (found = next_stop(&range));)
        if (found->road != ramp && found->index > 0 && is_better(found, best)) best = found;
    if (!best) return;
    ll__segment *before = &best->road->segments[best->index - 1];
    ramp->source = best->road;
    ramp->next_ramp = before->ramps;
    before->ramps = ramp;
}

void ll__junctions_find(ll__road *roads, uint32_t count) {
    ll_list stops = {0};
    for (ll__road *road = roads; road < roads + count; road++) {
        for (uint32_t i = 0; i <= road->segment_count; i++)
            *(stop *)ll_list_push(&stops, sizeof(stop)) = (stop){position_of(road, i), road, i};
        for (uint32_t i = 0; i < road->segment_count; i++)
            road->segments[i].ramps = NULL;
    }
    if (stops.count) qsort(stops.items, stops.count, sizeof(stop), compare_stops);
    for (ll__road *road = roads; road < roads + count; road++) {
        join_end(road, &stops);
        if (road->rules.ramp) join_start(road, &stops);
    }
    ll_list_free(&stops);
}
