/* The system "Traffic". It notes where everybody is, and then each vehicle drives by those notes
 * alone, so the order in which they drive, and on how many threads, cannot matter. */
#include "world/features/traffic/flow.h"
#include "world/features/traffic/vectors.h"
#include "world/features/transform/transform.h"

enum { VEHICLE, STATE, TRANSLATION, ROTATION };
enum { OBSTACLE, OBSTACLE_MATRIX };
enum { CACHE_LINE_BYTES = 64 };

static const ll_query_desc driving = {
    .all = {"Vehicle", "VehicleState", "Translation", "Rotation"}};
static const ll_query_desc waiting = {.all = {"Vehicle", "LocalToWorld"}, .none = {"VehicleState"}};
static const ll_query_desc obstacles = {.all = {"TrafficObstacle", "LocalToWorld"}};

static const float REACH = 2.0F * LL_ROAD_METRES_MAX;

static ll_traffic_settings bounded(ll_traffic_settings settings) {
    if (settings.max_vehicles > LL_VEHICLES_MAX) settings.max_vehicles = LL_VEHICLES_MAX;
    settings.speed = within(settings.speed, 0, 10);
    settings.follow_distance = within(settings.follow_distance, 0.1F, 1000);
    settings.lane_change_distance = within(settings.lane_change_distance, 0.1F, 1000);
    settings.agility = within(settings.agility, 0.01F, 100);
    settings.leash = within(settings.leash, 1, 10000);
    return settings;
}

/* --- Driving --- */

typedef struct columns {
    const ll_guid *guids;
    const ll_entity *entities;
    const ll_vehicle *vehicles;
    const ll_vehicle_state *states;
    const ll_translation *translations;
} columns;

static void prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)memory + at);
}

/* Vehicles lie in no order along the roads, so each would otherwise wait for its own segment. */
static columns fetch_columns(const ll__flow *flow, const ll_view *view) {
    columns in = {ll_view_guids(view), ll_view_entities(view), ll_view_read(view, VEHICLE),
                  ll_view_read(view, STATE), ll_view_read(view, TRANSLATION)};
    uint32_t count = ll_view_count(view);
    prefetch(in.states, count * sizeof *in.states);
    prefetch(in.vehicles, count * sizeof *in.vehicles);
    prefetch(in.translations, count * sizeof *in.translations);
    for (const ll_vehicle_state *state = in.states; state < in.states + count; state++) {
        const ll__road *road = ll__network_find(&flow->network, state->road);
        if (road && state->segment < road->segment_count)
            prefetch(&road->segments[state->segment], sizeof(ll__segment) + CACHE_LINE_BYTES / 2);
    }
    return in;
}

/* False if its road is gone. */
static bool read_driver(const ll__flow *flow, const columns *in, uint32_t row, ll__driver *driver) {
    driver->guid = in->guids[row];
    driver->who = in->entities[row].index;
    driver->position = within_cube(in->translations[row].value, REACH);
    driver->vehicle.multiplier = within(in->vehicles[row].multiplier, 0, 100);
    driver->vehicle.radius = within(in->vehicles[row].radius, 0, LL__BODY_RADIUS_MAX);
    ll_vehicle_state *state = &driver->state;
    *state = in->states[row];
    state->pace = within(state->pace, 0, 1);
    state->speed = within(state->speed, 0, 1e5F);
    state->blend = within(state->blend, 0, 1);
    state->bank = within(state->bank, -90, 90);
    if (!(fabsf(dot(state->heading, state->heading) - 1) < 1e-3F))
        state->heading = unit_or(state->heading, (ll_vec3){0, 0, -1});
    return ll__route_locate(flow, driver);
}

static void note_vehicles(ll_view *view, void *context) {
    ll__flow *flow = context;
    columns in = fetch_columns(flow, view);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        ll__driver driver;
        if (!read_driver(flow, &in, row, &driver)) continue;
        const ll_vehicle_state *state = &driver.state;
        for (uint32_t i = 0; i < driver.spot_count; i++) {
            ll__spot spot = driver.spots[i];
            ll__mark mark = {spot.distance, state->speed, driver.who, .arriving = i > 0};
            ll__lanes_mark(&flow->lanes, spot.road, state->lane, mark);
            if (state->from_lane != state->lane)
                ll__lanes_mark(&flow->lanes, spot.road, state->from_lane, mark);
        }
        ll__body body = ll__steer_body(&driver);
        ll__airspace_add(&flow->airspace, &body);
    }
}

static void note_obstacles(ll_view *view, void *context) {
    ll__flow *flow = context;
    const ll_traffic_obstacle *column = ll_view_read(view, OBSTACLE);
    const ll_local_to_world *matrices = ll_view_read(view, OBSTACLE_MATRIX);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        const float *m = matrices[row].value.m;
        ll__body body = {.position = within_cube((ll_vec3){m[12], m[13], m[14]}, REACH),
                         .velocity = within_cube(column[row].velocity, 1e5F),
                         .radius = within(column[row].radius, 0, LL__BODY_RADIUS_MAX)};
        ll__airspace_add(&flow->airspace, &body);
    }
}

/* One that names its road waits where it is for that to return. */
static void lose_road(const ll__flow *flow, ll_view *view, const columns *in, uint32_t row) {
    if (ll_guid_is_null(in->vehicles[row].road))
        ll_commands_destroy(ll_view_commands(view), in->guids[row]);
    else
        ll_commands_remove(ll_view_commands(view), in->guids[row], flow->vehicle_state_type);
}

static void drive(ll_view *view, void *context) {
    const ll__flow *flow = context;
    ll_vehicle_state *states = ll_view_write(view, STATE);
    ll_translation *translations = ll_view_write(view, TRANSLATION);
    ll_local_rotation *rotations = ll_view_write(view, ROTATION);
    columns in = fetch_columns(flow, view);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        ll__driver driver;
        if (!read_driver(flow, &in, row, &driver)) {
            lose_road(flow, view, &in, row);
            continue;
        }
        if (flow->dt == 0) {
            states[row].velocity = (ll_vec3){0, 0, 0};
            continue;
        }
        ll__follow_traffic(flow, &driver);
        if (!ll__route_advance(flow, &driver, ll__steer(flow, &driver)))
            ll_commands_destroy(ll_view_commands(view), driver.guid);
        states[row] = driver.state;
        translations[row].value = driver.position;
        rotations[row].value = ll_flight_rotation(driver.state.heading, driver.state.bank);
    }
}

static void run(const ll_tick *tick) {
    ll__flow *flow = tick->state;
    ll__network_update(&flow->network, tick->world);
    if (flow->network.road_count == 0 && ll_query_count(flow->driving) == 0) return;
    flow->tick = tick;
    flow->settings = bounded(*(const ll_traffic_settings *)tick->settings);
    flow->dt = tick->dt * flow->settings.speed;
    ll__departures_admit(flow);

    ll__lanes_reset(&flow->lanes, &flow->network);
    ll__airspace_reset(&flow->airspace, ll_query_count(flow->driving));
    ll_query_each(flow->driving, note_vehicles, flow);
    ll_query_each(flow->obstacles, note_obstacles, flow);
    ll__lanes_sort(&flow->lanes);
    ll__buckets_sort(&flow->airspace);

    ll_query_each_parallel(flow->driving, drive, flow);
    if (flow->dt > 0) ll__departures_spawn(flow);
}

/* --- The system's life --- */

static void destroy(void *context) {
    ll__flow *flow = context;
    ll_query_destroy(flow->driving);
    ll_query_destroy(flow->waiting);
    ll_query_destroy(flow->obstacles);
    ll__network_free(&flow->network);
    ll__buckets_free(&flow->lanes);
    ll__buckets_free(&flow->airspace);
    ll_free(flow);
}

static void *create(ll_world *world, ll_error *error) {
    ll__flow *flow = ll_alloc(sizeof *flow);
    *flow = (ll__flow){.driving = ll_query_create(world, &driving, error),
                       .waiting = ll_query_create(world, &waiting, error),
                       .obstacles = ll_query_create(world, &obstacles, error),
                       .road_type = ll_world_type(world, "Road"),
                       .road_state_type = ll_world_type(world, "RoadState"),
                       .vehicle_type = ll_world_type(world, "Vehicle"),
                       .vehicle_state_type = ll_world_type(world, "VehicleState"),
                       .translation_type = ll_world_type(world, "Translation"),
                       .rotation_type = ll_world_type(world, "Rotation"),
                       .scale_type = ll_world_type(world, "NonUniformScale"),
                       .parent_type = ll_world_type(world, "Parent"),
                       .matrix_type = ll_world_type(world, "LocalToWorld"),
                       .mesh_type = ll_world_type(world, "RenderMesh")};
    if (ll__network_init(&flow->network, world, error) && flow->driving && flow->waiting &&
        flow->obstacles)
        return flow;
    destroy(flow);
    return NULL;
}

static void restore(void *context, const ll_blob *saved) {
    (void)saved;
    ll__network_forget(&((ll__flow *)context)->network);
}

void ll__traffic_system_module(ll_module *module) {
    ll_module_add_system(
        module, &(ll_system_desc){.name = "Traffic",
                                  .description = "Spawns vehicles on roads, and drives them.",
                                  .settings = "TrafficSettings",
                                  .query = driving,
                                  .run = run,
                                  .create = create,
                                  .destroy = destroy,
                                  .restore = restore});
}
