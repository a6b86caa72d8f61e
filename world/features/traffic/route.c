/* A vehicle's place on the network: a segment, and a part of its length. That stays good when a
 * waypoint is dragged, and a step along it is a distance, whatever the curve's parameter does. */
#include "world/features/traffic/flow.h"
#include "world/features/traffic/vectors.h"

enum {
    RAMP_SALT = 0x74726100,
    SEGMENTS_A_TICK_MAX = 16,
};

static bool is_on(const ll_vehicle_state *state, const ll__segment *segment) {
    return ll_guid_equal(segment->from, state->from) && ll_guid_equal(segment->to, state->to);
}

static void settle(ll__driver *driver, ll__place place) {
    ll_vehicle_state *state = &driver->state;
    driver->place = place;
    state->road = place.road->guid;
    state->segment = place.segment;
    state->progress = place.progress;
    state->from = ll__place_segment(place)->from;
    state->to = ll__place_segment(place)->to;
    state->lane = ll__lane_on(place.road, state->lane);
    state->from_lane = ll__lane_on(place.road, state->from_lane);
}

/* Waypoints may have been added or removed: before its segment, or at one of its ends. */
static ll__place place_on(const ll__road *road, const ll__driver *driver) {
    const ll_vehicle_state *state = &driver->state;
    float progress = within(state->progress, 0, 1);
    if (state->segment < road->segment_count && is_on(state, &road->segments[state->segment]))
        return (ll__place){road, state->segment, progress};
    for (uint32_t i = 0; i < road->segment_count; i++)
        if (is_on(state, &road->segments[i])) return (ll__place){road, i, progress};
    return ll__road_nearest(road, driver->position);
}

/* NULL if it chose none, or that one has been moved away since. */
static const ll__road *chosen_ramp(const ll__driver *driver) {
    const ll__road *ramp = ll__place_segment(driver->place)->ramps;
    while (ramp && !ll_guid_equal(ramp->guid, driver->state.ramp))
        ramp = ramp->next_ramp;
    return ramp;
}

static void look_ahead(const ll__flow *flow, ll__driver *driver) {
    const ll__road *road = driver->place.road, *ramp = chosen_ramp(driver);
    const ll__segment *segment = ll__place_segment(driver->place);
    float distance = ll__place_distance(driver->place);
    float left = (ramp ? segment->start + segment->curve.length : road->length) - distance;
    driver->spots[0] = (ll__spot){road, distance};
    driver->spot_count = 1;
    if (left > flow->settings.look_ahead || !(ramp || road->onward)) return;
    driver->spots[driver->spot_count++] =
        ramp ? (ll__spot){ramp, -left}
             : (ll__spot){road->onward, road->onward->segments[road->onward_segment].start - left};
}

bool ll__route_locate(const ll__flow *flow, ll__driver *driver) {
    const ll__road *road = ll__network_find(&flow->network, driver->state.road);
    if (!road) return false;
    settle(driver, place_on(road, driver));
    look_ahead(flow, driver);
    return true;
}

void ll__route_enter(const ll__flow *flow, ll__driver *driver, ll__place place) {
    settle(driver, place);
    driver->state.ramp = (ll_guid){0};
    const ll__road *ramp = ll__place_segment(place)->ramps;
    if (!ramp) return;
    /* One throw for all the ramps at a waypoint, so that each gets its whole chance. */
    float percent = 100 * ll_random(flow->tick, driver->guid, RAMP_SALT + place.segment);
    for (; ramp; ramp = ramp->next_ramp) {
        percent -= ramp->rules.chance;
        if (percent >= 0) continue;
        driver->state.ramp = ramp->guid;
        return;
    }
}

/* Its road is NULL if there is none. */
static ll__place next_place(const ll__driver *driver) {
    const ll__road *road = driver->place.road, *ramp = chosen_ramp(driver);
    if (ramp) return (ll__place){.road = ramp};
    if (driver->place.segment + 1 < road->segment_count)
        return (ll__place){.road = road, .segment = driver->place.segment + 1};
    return (ll__place){.road = road->onward, .segment = road->onward_segment};
}

bool ll__route_advance(const ll__flow *flow, ll__driver *driver, float metres) {
    for (uint32_t passed = 0; passed < SEGMENTS_A_TICK_MAX; passed++) {
        float length = ll__place_segment(driver->place)->curve.length;
        float progress = driver->place.progress + metres / length;
        if (progress < 1) {
            driver->state.progress = driver->place.progress = progress;
            break;
        }
        metres = (progress - 1) * length;
        ll__place next = next_place(driver);
        if (!next.road) return false;
        ll__route_enter(flow, driver, next);
    }
    return true;
}

ll__curve_point ll__route_target(const ll__flow *flow, const ll__driver *driver) {
    const ll_road *rules = &driver->place.road->rules;
    const ll_vehicle_state *state = &driver->state;
    ll__curve_point point =
        ll__curve_at(&ll__place_segment(driver->place)->curve, driver->place.progress);
    if (rules->lanes == 1) return point;
    float blend = state->blend * state->blend * (3 - 2 * state->blend);
    float lane = (float)state->from_lane + ((float)state->lane - (float)state->from_lane) * blend;
    float room = greater(rules->width - flow->settings.vehicle_width, 0);
    point.position = moved(point.position, right_of(point.tangent),
                           (lane / (float)(rules->lanes - 1) - 0.5F) * room);
    return point;
}
