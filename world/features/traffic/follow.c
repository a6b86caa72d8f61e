/* How fast a vehicle goes, and in which lane. */
#include "world/features/traffic/flow.h"
#include "world/features/traffic/vectors.h"

enum {
    LANE_SALT = 0x74726c00,
    COMMITTED_TICKS = 99, /* After turning back from a lane change. */
};

/* Of the following distance: no vehicle closes in further on one in its own lane. */
static const float LEAST_GAP = 0.5F;
static const float EMERGENCY_BRAKING = 4; /* The part of the gap above that, a second. */
/* Of its wish. Without it, a ring that has been crowded would come to rest for ever. */
static const float CREEP = 0.25F;
/* In each tick, so that neighbours rarely make for one gap together. */
static const float LANE_CHANGE_CHANCE = 0.125F;

/* What a lane is like from where the vehicle is. */
typedef struct outlook {
    float goal;      /* The speed to tend to. */
    float limit;     /* The speed not to pass. */
    float clearance; /* To the nearest vehicle, ahead or behind. */
} outlook;

float ll__follow_wish(const ll__driver *driver) {
    const ll_road *rules = &driver->place.road->rules;
    return driver->vehicle.multiplier *
           (rules->min_speed + (rules->max_speed - rules->min_speed) * driver->state.pace);
}

static float speed_behind(const ll_traffic_settings *settings, float gap, float leader,
                          float wish) {
    float lengths = gap / settings->follow_distance;
    if (lengths >= 1) return leader + settings->closing_speed * (lengths - 1);
    return greater(leader, CREEP * wish) * greater(lengths - LEAST_GAP, 0) / (1 - LEAST_GAP);
}

static outlook look(const ll__flow *flow, const ll__driver *driver, uint32_t lane) {
    const ll_traffic_settings *settings = &flow->settings;
    float wish = ll__follow_wish(driver);
    outlook seen = {wish, INFINITY, INFINITY};
    for (uint32_t i = 0; i < driver->spot_count; i++) {
        ll__neighbours near = ll__lanes_around(&flow->lanes, driver->spots[i], lane, driver->who);
        float gap = near.gap_ahead;
        seen.clearance = lesser(seen.clearance, lesser(gap, near.gap_behind));
        if (gap > settings->look_ahead) continue;
        seen.goal = lesser(seen.goal, speed_behind(settings, gap, near.ahead.speed, wish));
        if (near.ahead.arriving) continue;
        float spare = greater(gap - LEAST_GAP * settings->follow_distance, 0);
        seen.limit = lesser(seen.limit, near.ahead.speed + EMERGENCY_BRAKING * spare);
    }
    return seen;
}

static void consider_lanes(const ll__flow *flow, ll__driver *driver, float held_to) {
    ll_vehicle_state *state = &driver->state;
    if (held_to >= ll__follow_wish(driver) * (1 - flow->settings.patience)) return;
    if (ll_random(flow->tick, driver->guid, LANE_SALT) >= LANE_CHANGE_CHANCE) return;
    uint32_t sides[] = {state->from_lane - 1, state->from_lane + 1};
    for (size_t i = 0; i < 2; i++) {
        if (sides[i] >= driver->place.road->rules.lanes) continue;
        outlook there = look(flow, driver, sides[i]);
        if (there.goal <= held_to || there.clearance < flow->settings.follow_distance) continue;
        held_to = there.goal;
        state->lane = sides[i];
    }
}

static void change_lane(const ll__flow *flow, ll_vehicle_state *state, float clearance) {
    if (clearance < LEAST_GAP * flow->settings.follow_distance && !state->committed) {
        uint32_t wanted = state->lane;
        state->lane = state->from_lane;
        state->from_lane = wanted;
        state->blend = 1 - state->blend;
        state->committed = COMMITTED_TICKS;
    }
    state->blend += state->speed * flow->dt / flow->settings.lane_change_distance;
    if (state->blend < 1) return;
    state->from_lane = state->lane;
    state->blend = 0;
}

void ll__follow_traffic(const ll__flow *flow, ll__driver *driver) {
    ll_vehicle_state *state = &driver->state;
    outlook ahead = look(flow, driver, state->lane);
    if (state->committed) state->committed--;
    if (state->lane == state->from_lane) {
        state->blend = 0;
        if (!state->committed) consider_lanes(flow, driver, ahead.goal);
    } else {
        /* It may always crawl out from behind the one that it is leaving. */
        outlook leaving = look(flow, driver, state->from_lane);
        ahead.goal = lesser(ahead.goal, greater(leaving.goal, CREEP * ll__follow_wish(driver)));
        ahead.limit = lesser(ahead.limit, leaving.limit);
        change_lane(flow, state, ahead.clearance);
    }
    state->speed += (ahead.goal - state->speed) * lesser(flow->dt, 1);
    state->speed = lesser(state->speed, ahead.limit);
}
