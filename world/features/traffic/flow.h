/* The state of the system "Traffic", and the steps of its tick. All of it is worked out from the
 * components, so none is saved. */
#ifndef LL_FEATURES_TRAFFIC_FLOW_H
#define LL_FEATURES_TRAFFIC_FLOW_H

#include "world/features/traffic/airspace.h"
#include "world/features/traffic/lanes.h"

typedef struct ll__flow {
    ll_query *driving, *waiting, *obstacles;
    ll_type_id road_type, road_state_type, vehicle_type, vehicle_state_type;
    ll_type_id translation_type, rotation_type, scale_type, parent_type, matrix_type, mesh_type;

    ll__network network;
    ll__buckets lanes, airspace;

    /* For the tick under way. */
    const ll_tick *tick;
    ll_traffic_settings settings; /* Bounded. */
    float dt;                     /* Scaled by `settings.speed`. */
} ll__flow;

/* One vehicle, with its values bounded and its place found on the road as that is now. */
typedef struct ll__driver {
    ll_guid guid;
    uint32_t who;
    ll_vehicle vehicle;
    ll_vehicle_state state;
    ll_vec3 position;
    ll__place place;
    /* Where it is along its road; and along the next, if it can see that far. */
    ll__spot spots[2];
    uint32_t spot_count;
} ll__driver;

/* --- route.c --- */

/* Fills in `place` and the spots. False if its road is gone. */
bool ll__route_locate(const ll__flow *flow, ll__driver *driver);
/* Puts it in a segment, and decides whether it will take a ramp at the end of that. */
void ll__route_enter(const ll__flow *flow, ll__driver *driver, ll__place place);
/* False if it has run off the end of the network. */
bool ll__route_advance(const ll__flow *flow, ll__driver *driver, float metres);
/* The middle of its lane, at its place. */
ll__curve_point ll__route_target(const ll__flow *flow, const ll__driver *driver);

/* --- follow.c --- */

float ll__follow_wish(const ll__driver *driver); /* Its speed on an empty road. */
void ll__follow_traffic(const ll__flow *flow,
                        ll__driver *driver); /* Sets its speed and its lane. */

/* --- steer.c --- */

ll__body ll__steer_body(const ll__driver *driver);
/* Turns and moves it, and returns how far its place should move along the road. */
float ll__steer(const ll__flow *flow, ll__driver *driver);

/* --- departures.c --- */

void ll__departures_admit(ll__flow *flow); /* Vehicles that name a road, and are not on one. */
void ll__departures_spawn(ll__flow *flow);

/* --- system.c, actions.c and overlay.c --- */

void ll__traffic_system_module(ll_module *module);
void ll__traffic_actions_module(ll_module *module);
void ll__traffic_overlay_module(ll_module *module);

#endif
