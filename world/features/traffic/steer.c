/* A vehicle always flies at its speed along its heading, and only the heading is steered: towards a
 * point ahead of its place on the road, or away from a collision. The place keeps abreast of it. So
 * its speed is even on any curve, and it glides over to a road that has been moved. */
#include "world/features/traffic/flow.h"
#include "world/features/traffic/vectors.h"

enum { LOOKOUT_TICKS = 4 }; /* Vehicles take turns to look for collisions. */

static const float CATCH_UP = 4;     /* The part of its lead that the place makes up in a second. */
static const float AIM_RADII = 0.6F; /* It aims this many of its turning circles' radii ahead. */
static const float BANK_EASING = 4;  /* A second. */

/* Of up to 45 degrees, to within a millionth: a Pade approximant. */
static float tangent_of(float degrees) {
    float x = degrees * 0.017453292F, square = x * x;
    return x * (945 + square * (square - 105)) / (945 + square * (15 * square - 420));
}

/* Yaw, pitch and roll are each a pair in the ratio of their half angle's sine and cosine, such as
 * (sin a, 1 + cos a). Only their product need be normalised. */
ll_quat ll_flight_rotation(ll_vec3 heading, float bank) {
    float level = sqrtf(heading.x * heading.x + heading.z * heading.z);
    ll_vec2 yaw = {-heading.x, level - heading.z};
    if (heading.z > 0) yaw = (ll_vec2){level + heading.z, -heading.x};
    if (level < 1e-6F) yaw = (ll_vec2){0, 1};
    float roll = -tangent_of(within(bank, -90, 90) / 2);
    ll_quat tilt = {heading.y, -heading.y * roll, (1 + level) * roll, 1 + level};
    ll_quat q = {yaw.y * tilt.x + yaw.x * tilt.z, yaw.y * tilt.y + yaw.x * tilt.w,
                 yaw.y * tilt.z - yaw.x * tilt.x, yaw.y * tilt.w - yaw.x * tilt.y};
    float scale = 1 / sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (ll_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

ll__body ll__steer_body(const ll__driver *driver) {
    const ll_vehicle_state *state = &driver->state;
    return (ll__body){driver->position, times(state->heading, state->speed), driver->vehicle.radius,
                      driver->place.road->first_lane + state->lane + 1};
}

static void keep_lookout(const ll__flow *flow, ll__driver *driver) {
    if ((driver->guid.owner + flow->tick->number) % LOOKOUT_TICKS) return;
    ll__body body = ll__steer_body(driver);
    float seconds = flow->settings.avoid_time;
    driver->state.dodge =
        seconds > 0 ? ll__airspace_dodge(&flow->airspace, &body, driver->state.heading, seconds)
                    : (ll_vec3){0, 0, 0};
}

/* By at most `angle` radians, which is small. */
static ll_vec3 turned(ll_vec3 heading, ll_vec3 wanted, float angle) {
    float along = dot(wanted, heading);
    ll_vec3 across = moved(wanted, heading, -along);
    if (along > 0 && dot(across, across) <= angle * angle) return wanted;
    return unit_or(moved(heading, unit_or(across, right_of(heading)), angle), heading);
}

static void bank_into(const ll__flow *flow, ll__driver *driver, ll_vec3 heading) {
    ll_vehicle_state *state = &driver->state;
    float turn = dot(heading, right_of(state->heading)) / (flow->settings.agility * flow->dt);
    float most = lesser(flow->settings.bank * driver->vehicle.multiplier, 90);
    state->bank += (within(turn, -1, 1) * most - state->bank) * lesser(BANK_EASING * flow->dt, 1);
    if (fabsf(state->bank) < 1e-4F) state->bank = 0; /* Denormal numbers are slow. */
}

float ll__steer(const ll__flow *flow, ll__driver *driver) {
    const ll_traffic_settings *settings = &flow->settings;
    ll_vehicle_state *state = &driver->state;
    ll__curve_point target = ll__route_target(flow, driver);
    ll_vec3 astray = minus(driver->position, target.position);
    bool leashed = dot(astray, astray) >= settings->leash * settings->leash;

    /* On the leash it turns tightly enough never to circle its place. */
    float agility = settings->agility;
    if (leashed) agility = greater(agility, 2 * state->speed / settings->leash);
    float aim = lesser(greater(AIM_RADII * state->speed / agility, 2), 0.8F * settings->leash);
    ll_vec3 wanted = unit_or(minus(times(target.tangent, aim), astray), target.tangent);
    keep_lookout(flow, driver);
    if (dot(state->dodge, state->dodge) > 0)
        wanted = unit_or(moved(state->heading, state->dodge, 1), wanted);

    ll_vec3 heading = turned(state->heading, wanted, agility * flow->dt);
    bank_into(flow, driver, heading);
    state->heading = heading;
    state->velocity = times(heading, state->speed * settings->speed);
    driver->position = moved(driver->position, heading, state->speed * flow->dt);

    float lead = dot(astray, target.tangent);
    if (leashed && lead <= 0) return 0;
    return greater(state->speed * flow->dt + lead * lesser(CATCH_UP * flow->dt, 1), 0);
}
