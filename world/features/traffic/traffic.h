/* Flying traffic. A `Road` and its waypoints become a `RoadPath`, and the system "Traffic" spawns
 * vehicles on the roads and drives them. */
#ifndef LL_FEATURES_TRAFFIC_H
#define LL_FEATURES_TRAFFIC_H

#include "livelink/module.h"

enum {
    LL_ROAD_LANES_MAX = 8,
    LL_ROAD_WAYPOINTS_MAX = 4096,
    LL_ROAD_METRES_MAX = 1000000, /* From the origin, along each axis. */
    LL_VEHICLES_MAX = 100000,
};

typedef struct ll_road {
    float width;
    uint32_t lanes;
    float min_speed, max_speed;
    bool ramp;
    float chance;
    bool spawns;
    uint32_t start_with;
    ll_list vehicles; /* Of ll_guid. */
} ll_road;

typedef struct ll_road_waypoint {
    ll_guid at;
} ll_road_waypoint;

/* A uniform Catmull-Rom curve through `points`, in the world's space. If it is closed, the last
 * point is the first again; otherwise the control points beyond the ends are mirrored. */
typedef struct ll_road_path {
    ll_list points;    /* Of ll_vec3. */
    ll_list waypoints; /* Of ll_guid: the object that gave each point. */
    bool closed;
} ll_road_path;

/* Never baked, so no edit of the scene resets it. */
typedef struct ll_road_state {
    uint64_t next_spawn;
} ll_road_state;

typedef struct ll_vehicle {
    float multiplier, radius;
    ll_guid road;
} ll_vehicle;

/* On each vehicle that is under way. It has no parent, so its `Translation` is in the world. */
typedef struct ll_vehicle_state {
    ll_guid road, from, to, ramp;
    uint32_t segment;
    float progress;
    float pace, speed;
    ll_vec3 heading, velocity, dodge;
    float bank;
    uint32_t lane, from_lane;
    float blend;
    uint32_t committed;
} ll_vehicle_state;

typedef struct ll_traffic_obstacle {
    float radius;
    ll_vec3 velocity;
} ll_traffic_obstacle;

typedef struct ll_traffic_settings {
    uint32_t max_vehicles;
    ll_list vehicles; /* Of ll_guid. */
    float speed, spawn_rate;
    float follow_distance, closing_speed, look_ahead;
    float vehicle_width;
    float patience, lane_change_distance;
    float agility, leash, avoid_time, bank;
} ll_traffic_settings;

/* Points -Z along the unit vector `heading`, with the right wing up to 90 degrees down. */
ll_quat ll_flight_rotation(ll_vec3 heading, float bank);

/* Needs ll_transform_module and ll_render_module. */
void ll_traffic_module(ll_module *module);

#endif
