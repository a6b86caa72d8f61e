/* The traffic's components. */
#include "world/features/traffic/traffic.h"

#include "world/features/traffic/flow.h"
#include "world/features/traffic/roads.h"

static const ll_field_desc prefab_item = {.kind = LL_PREFAB};
static const ll_field_desc point_item = {.kind = LL_VEC3};
static const ll_field_desc entity_item = {.kind = LL_ENTITY};

static const ll_field_desc road_fields[] = {
    {LL_FIELD(ll_road, width, LL_F32), .initial = "16", .min = "0", .max = "1000",
     .description = "Metres. The outer lanes lie half a vehicle's width inside it."},
    {LL_FIELD(ll_road, lanes, LL_U32), .initial = "3", .min = "1", .max = "8",
     .description = "Side by side, all in one direction."},
    {LL_NAMED_FIELD("minSpeed", ll_road, min_speed, LL_F32), .initial = "0.2", .min = "0",
     .max = "1000",
     .description = "Metres a second that the slowest vehicle wishes, before its multiplier."},
    {LL_NAMED_FIELD("maxSpeed", ll_road, max_speed, LL_F32), .initial = "1", .min = "0",
     .max = "1000", .description = "The same for the fastest."},
    {LL_FIELD(ll_road, ramp, LL_BOOL),
     .description = "It branches from the road at whose waypoint it starts, and spawns nothing."},
    {LL_FIELD(ll_road, chance, LL_F32), .min = "0", .max = "100",
     .description = "The percentage of passing vehicles that take this ramp."},
    {LL_FIELD(ll_road, spawns, LL_BOOL), .initial = "true",
     .description = "Whether vehicles keep appearing at its start."},
    {LL_NAMED_FIELD("startWith", ll_road, start_with, LL_U32), .max = "100000",
     .description = "Vehicles spread along it when it first appears in play."},
    {LL_FIELD(ll_road, vehicles, LL_LIST), .of = &prefab_item,
     .description = "Prefabs to choose from; if empty, those of TrafficSettings."},
    {0},
};

static const ll_field_desc waypoint_fields[] = {
    {LL_FIELD(ll_road_waypoint, at, LL_ENTITY),
     .description = "An object whose place it takes, so that a junction moves as one."},
    {0},
};

static const ll_field_desc path_fields[] = {
    {LL_FIELD(ll_road_path, points, LL_LIST), .of = &point_item,
     .description = "What its Catmull-Rom curve passes through, in the world's space."},
    {LL_FIELD(ll_road_path, waypoints, LL_LIST), .of = &entity_item,
     .description = "The object that gave each point."},
    {LL_FIELD(ll_road_path, closed, LL_BOOL),
     .description = "Whether the last point is the first again."},
    {0},
};

static const ll_field_desc road_state_fields[] = {
    {LL_NAMED_FIELD("nextSpawn", ll_road_state, next_spawn, LL_U64),
     .description = "The tick from which its spawner may work again."},
    {0},
};

static const ll_field_desc vehicle_fields[] = {
    {LL_FIELD(ll_vehicle, multiplier, LL_F32), .initial = "3", .min = "0", .max = "100",
     .description = "Of the road's speeds, and of the bank."},
    {LL_FIELD(ll_vehicle, radius, LL_F32), .initial = "4", .min = "0", .max = "256",
     .description = "Metres that it keeps clear."},
    {LL_FIELD(ll_vehicle, road, LL_ENTITY),
     .description = "For one placed by hand: the road that it joins, at the nearest point."},
    {0},
};

static const ll_field_desc vehicle_state_fields[] = {
    {LL_FIELD(ll_vehicle_state, road, LL_ENTITY), .description = "The road that it is on."},
    {LL_FIELD(ll_vehicle_state, from, LL_ENTITY), .description = "The waypoint behind it."},
    {LL_FIELD(ll_vehicle_state, to, LL_ENTITY), .description = "The waypoint ahead."},
    {LL_FIELD(ll_vehicle_state, ramp, LL_ENTITY),
     .description = "The ramp that it will take there, if any."},
    {LL_FIELD(ll_vehicle_state, segment, LL_U32),
     .description = "The place of \"from\" among the road's waypoints."},
    {LL_FIELD(ll_vehicle_state, progress, LL_F32), .min = "0", .max = "1",
     .description = "The part of the distance between the two that it has covered."},
    {LL_FIELD(ll_vehicle_state, pace, LL_F32), .min = "0", .max = "1",
     .description = "Its wish, from the road's least speed to its greatest."},
    {LL_FIELD(ll_vehicle_state, speed, LL_F32), .min = "0",
     .description = "Metres a second, before the settings' speed."},
    {LL_FIELD(ll_vehicle_state, heading, LL_VEC3), .description = "A unit vector."},
    {LL_FIELD(ll_vehicle_state, velocity, LL_VEC3), .description = "Metres a second."},
    {LL_FIELD(ll_vehicle_state, dodge, LL_VEC3),
     .description = "The way in which it is swerving, or zero."},
    {LL_FIELD(ll_vehicle_state, bank, LL_F32), .description = "Degrees, right wing down."},
    {LL_FIELD(ll_vehicle_state, lane, LL_U32),
     .description = "The lane that it is in or making for, from 0 on the left."},
    {LL_NAMED_FIELD("fromLane", ll_vehicle_state, from_lane, LL_U32),
     .description = "The lane that it is leaving; otherwise the same."},
    {LL_FIELD(ll_vehicle_state, blend, LL_F32), .min = "0", .max = "1",
     .description = "How far the change of lane has got."},
    {LL_FIELD(ll_vehicle_state, committed, LL_U32),
     .description = "Ticks until it may change its mind about a lane again."},
    {0},
};

static const ll_field_desc obstacle_fields[] = {
    {LL_FIELD(ll_traffic_obstacle, radius, LL_F32), .initial = "24", .min = "0", .max = "256",
     .description = "Metres."},
    {LL_FIELD(ll_traffic_obstacle, velocity, LL_VEC3),
     .description = "Metres a second, by which vehicles foresee it. This does not move it."},
    {0},
};

static const ll_field_desc settings_fields[] = {
    {LL_NAMED_FIELD("maxVehicles", ll_traffic_settings, max_vehicles, LL_U32), .initial = "2000",
     .max = "100000", .description = "None is spawned while there are this many."},
    {LL_FIELD(ll_traffic_settings, vehicles, LL_LIST), .of = &prefab_item,
     .description = "Prefabs for roads that name none; if empty, plain boxes."},
    {LL_FIELD(ll_traffic_settings, speed, LL_F32), .initial = "1", .min = "0", .max = "10",
     .description = "Runs all the traffic faster or slower; 0 holds it."},
    {LL_NAMED_FIELD("spawnRate", ll_traffic_settings, spawn_rate, LL_F32), .initial = "1",
     .min = "0", .max = "100", .description = "Divides each spawner's wait; 0 stops them."},
    {LL_NAMED_FIELD("followDistance", ll_traffic_settings, follow_distance, LL_F32),
     .initial = "30", .min = "0.1", .max = "1000",
     .description = "Metres between the centres of vehicles in a queue."},
    {LL_NAMED_FIELD("closingSpeed", ll_traffic_settings, closing_speed, LL_F32), .initial = "0.1",
     .min = "0", .max = "100",
     .description =
         "Metres a second by which one may gain on the next, for each spare following distance."},
    {LL_NAMED_FIELD("lookAhead", ll_traffic_settings, look_ahead, LL_F32), .initial = "150",
     .min = "0", .max = "10000",
     .description = "Metres within which it heeds the vehicle ahead, and the next road."},
    {LL_NAMED_FIELD("vehicleWidth", ll_traffic_settings, vehicle_width, LL_F32), .initial = "10",
     .min = "0", .max = "1000", .description = "Metres, for laying out lanes."},
    {LL_FIELD(ll_traffic_settings, patience, LL_F32), .initial = "0.1", .min = "0", .max = "1",
     .description =
         "It looks for another lane when held below its wish by this part; 1 for never."},
    {LL_NAMED_FIELD("laneChangeDistance", ll_traffic_settings, lane_change_distance, LL_F32),
     .initial = "10", .min = "0.1", .max = "1000",
     .description = "Metres travelled in changing lane."},
    {LL_FIELD(ll_traffic_settings, agility, LL_F32), .initial = "1", .min = "0.01", .max = "100",
     .description = "Radians a second that it can turn."},
    {LL_FIELD(ll_traffic_settings, leash, LL_F32), .initial = "50", .min = "1", .max = "10000",
     .description = "Metres from its place on the road at which that waits for it."},
    {LL_NAMED_FIELD("avoidTime", ll_traffic_settings, avoid_time, LL_F32), .initial = "2",
     .min = "0", .max = "10",
     .description = "Seconds ahead that it foresees collisions; 0 for no avoidance."},
    {LL_FIELD(ll_traffic_settings, bank, LL_F32), .initial = "11.25", .min = "0", .max = "90",
     .description = "Degrees in the tightest turn, before a vehicle's multiplier."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "Road",
     .size = sizeof(ll_road),
     .fields = road_fields,
     .description = "A one-way flight path through those of its children that have RoadWaypoint."},
    {.name = "RoadWaypoint",
     .size = sizeof(ll_road_waypoint),
     .fields = waypoint_fields,
     .description = "A point of its parent's Road."},
    {.name = "RoadPath",
     .size = sizeof(ll_road_path),
     .fields = path_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "Where a road runs."},
    {.name = "RoadState",
     .size = sizeof(ll_road_state),
     .fields = road_state_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "A road's spawner."},
    {.name = "Vehicle",
     .size = sizeof(ll_vehicle),
     .fields = vehicle_fields,
     .description = "Flies along roads, facing -Z."},
    {.name = "VehicleState",
     .size = sizeof(ll_vehicle_state),
     .fields = vehicle_state_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "Where a vehicle is on the roads, and how it moves."},
    {.name = "TrafficObstacle",
     .size = sizeof(ll_traffic_obstacle),
     .fields = obstacle_fields,
     .description = "A sphere that vehicles fly around."},
    {.name = "TrafficSettings",
     .size = sizeof(ll_traffic_settings),
     .fields = settings_fields,
     .description = "The settings of the system Traffic."},
};

void ll_traffic_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_converter(module,
                            &(ll_converter_desc){.type = "Road", .convert = ll__convert_road});
    ll__traffic_system_module(module);
    ll__traffic_actions_module(module);
    ll__traffic_overlay_module(module);
}
