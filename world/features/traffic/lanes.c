#include "world/features/traffic/lanes.h"

#include <math.h>

void ll__lanes_reset(ll__buckets *lanes, const ll__network *network) {
    ll__buckets_reset(lanes, sizeof(ll__mark), network->lane_count);
}

void ll__lanes_mark(ll__buckets *lanes, const ll__road *road, uint32_t lane, ll__mark mark) {
    *(ll__mark *)ll__buckets_add(lanes, road->first_lane + ll__lane_on(road, lane)) = mark;
}

static bool is_behind(const ll__mark *a, const ll__mark *b) {
    return a->distance < b->distance || (a->distance == b->distance && a->who < b->who);
}

/* Shell's sort: most lanes hold a few dozen marks, for which qsort's calls cost more. */
static void sort_marks(ll__mark *marks, uint32_t count) {
    uint32_t step = 1;
    while (step < count / 9)
        step = 3 * step + 1;
    for (; step; step /= 3) {
        for (uint32_t i = step; i < count; i++) {
            ll__mark mark = marks[i];
            uint32_t place = i;
            for (; place >= step && is_behind(&mark, &marks[place - step]); place -= step)
                marks[place] = marks[place - step];
            marks[place] = mark;
        }
    }
}

void ll__lanes_sort(ll__buckets *lanes) {
    ll__buckets_sort(lanes);
    for (uint32_t lane = 0; lane < lanes->bucket_count; lane++) {
        uint32_t count;
        ll__mark *marks = ll__buckets_get(lanes, lane, &count);
        sort_marks(marks, count);
    }
}

ll__neighbours ll__lanes_around(const ll__buckets *lanes, ll__spot spot, uint32_t lane,
                                uint32_t who) {
    uint32_t count;
    const ll__mark *marks =
        ll__buckets_get(lanes, spot.road->first_lane + ll__lane_on(spot.road, lane), &count);
    ll__mark self = {.distance = spot.distance, .who = who};
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (is_behind(&marks[middle], &self))
            low = middle + 1;
        else
            high = middle;
    }
    while (low > 0 && marks[low - 1].who == who)
        low--;
    while (high < count && marks[high].who == who)
        high++;

    ll__neighbours found = {.gap_ahead = INFINITY, .gap_behind = INFINITY};
    if (low > 0) found.gap_behind = spot.distance - marks[low - 1].distance;
    if (high == count) return found;
    found.ahead = marks[high];
    found.gap_ahead = marks[high].distance - spot.distance;
    return found;
}
