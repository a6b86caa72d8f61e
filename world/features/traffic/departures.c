/* How vehicles come onto the roads: from each road's spawner, or by naming a road. */
#include "world/features/traffic/flow.h"
#include "world/features/traffic/vectors.h"
#include "world/features/transform/transform.h"

enum { PACE_SALT = 0x74726400, MODEL_SALT, WAIT_SALT, PLACE_SALT };
enum { VEHICLE, MATRIX };

static const ll_vec3 PLAIN_SIZE = {3, 1.5F, 7};

static ll__driver new_driver(const ll__flow *flow, ll_entity entity, ll__place place,
                             uint32_t lane) {
    ll_world *world = flow->tick->world;
    ll__driver driver = {.guid = ll_entity_guid(world, entity),
                         .vehicle =
                             *(const ll_vehicle *)ll_entity_get(world, entity, flow->vehicle_type),
                         .state = {.lane = lane, .from_lane = lane}};
    driver.state.pace = ll_random(flow->tick, driver.guid, PACE_SALT);
    ll__route_enter(flow, &driver, place);
    ll__curve_point target = ll__route_target(flow, &driver);
    driver.position = target.position;
    driver.state.heading = target.tangent;
    driver.state.speed = within(ll__follow_wish(&driver), 0, 1e5F);
    return driver;
}

static void set_off(const ll__flow *flow, ll_entity entity, ll__driver *driver) {
    ll_world *world = flow->tick->world;
    ll_vehicle_state *state = &driver->state;
    state->velocity = times(state->heading, state->speed * flow->settings.speed);
    ll_entity_remove(world, entity, flow->parent_type);
    ll_entity_set(world, entity, flow->translation_type, &(ll_translation){driver->position});
    ll_entity_set(world, entity, flow->rotation_type,
                  &(ll_local_rotation){ll_flight_rotation(state->heading, 0)});
    ll_entity_set(world, entity, flow->vehicle_state_type, state);
}

/* --- Vehicles that name a road --- */

typedef struct applicant {
    ll_entity entity;
    const ll__road *road;
    ll_vec3 position;
} applicant;

typedef struct queue {
    const ll__network *network;
    ll_list applicants;
} queue;

static void list_applicants(ll_view *view, void *context) {
    queue *waiting = context;
    const ll_vehicle *vehicles = ll_view_read(view, VEHICLE);
    const ll_local_to_world *matrices = ll_view_read(view, MATRIX);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        const ll__road *road = ll__network_find(waiting->network, vehicles[row].road);
        if (!road) continue;
        const float *m = matrices[row].value.m;
        *(applicant *)ll_list_push(&waiting->applicants, sizeof(applicant)) =
            (applicant){ll_view_entities(view)[row], road,
                        within_cube((ll_vec3){m[12], m[13], m[14]}, LL_ROAD_METRES_MAX)};
    }
}

static uint32_t nearest_lane(const ll__flow *flow, ll__place place, ll_vec3 position) {
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t lane = 0; lane < place.road->rules.lanes; lane++) {
        ll__driver trial = {.place = place, .state = {.lane = lane, .from_lane = lane}};
        float distance = length_of(minus(ll__route_target(flow, &trial).position, position));
        if (distance >= least) continue;
        least = distance;
        best = lane;
    }
    return best;
}

void ll__departures_admit(ll__flow *flow) {
    queue waiting = {.network = &flow->network};
    ll_query_each(flow->waiting, list_applicants, &waiting);
    for (uint32_t i = 0; i < waiting.applicants.count; i++) {
        const applicant *one = (const applicant *)waiting.applicants.items + i;
        ll__place place = ll__road_nearest(one->road, one->position);
        ll__driver driver =
            new_driver(flow, one->entity, place, nearest_lane(flow, place, one->position));
        driver.position = one->position;
        set_off(flow, one->entity, &driver);
    }
    ll_list_free(&waiting.applicants);
}

/* --- Spawners --- */

static ll_entity make_plain(const ll__flow *flow) {
    ll_component components[] = {{flow->vehicle_type, NULL},
                                 {flow->matrix_type, NULL},
                                 {flow->mesh_type, NULL},
                                 {flow->scale_type, &(ll_scale){PLAIN_SIZE}}};
    ll_entity made = {0};
    ll_world_spawn(
        flow->tick->world,
        &(ll_spawn_desc){.name = "Vehicle", .components = components, .component_count = 4}, &made);
    return made;
}

/* Null if the chosen prefab is missing, or the world is full. */
static ll_entity make_vehicle(const ll__flow *flow, const ll__road *road, uint32_t serial) {
    ll_world *world = flow->tick->world;
    const ll_road *authored = ll_entity_get(world, road->entity, flow->road_type);
    if (!authored) return (ll_entity){0};
    const ll_list *models =
        authored->vehicles.count ? &authored->vehicles : &flow->settings.vehicles;
    if (!models->count) return make_plain(flow);

    double throw = ll_random(flow->tick, road->guid, MODEL_SALT + (serial << 2));
    ll_guid model = ((const ll_guid *)models->items)[(uint32_t)(throw *models->count)];
    ll_entity made = {0};
    if (!ll_world_instantiate(world, ll_world_find(world, model), 1, &made)) return (ll_entity){0};
    if (ll_entity_has(world, made, flow->vehicle_type) ||
        ll_entity_set(world, made, flow->vehicle_type, NULL))
        return made;
    ll_entity_destroy(world, made);
    return (ll_entity){0};
}

/* Spreads vehicles evenly along each lane, leaving the start to the spawner. Returns how many. */
static uint32_t populate(const ll__flow *flow, const ll__road *road, uint32_t room) {
    uint32_t lanes = road->rules.lanes, made = 0;
    float gap = flow->settings.follow_distance, stretch = road->length - gap;
    uint32_t count = (uint32_t)within(stretch / gap, 0, LL_VEHICLES_MAX) * lanes;
    if (count > road->rules.start_with) count = road->rules.start_with;
    if (count > room) count = room;
    uint32_t rows = (count + lanes - 1) / lanes;
    for (uint32_t i = 0; i < count; i++) {
        ll_entity entity = make_vehicle(flow, road, i);
        if (!entity.generation) continue;
        uint32_t row = i / lanes;
        float pitch = stretch / (float)rows;
        float slack = (pitch - gap) * ll_random(flow->tick, road->guid, PLACE_SALT + (i << 2));
        ll__place place = ll__road_place(road, gap + (float)row * pitch + slack);
        ll__driver driver = new_driver(flow, entity, place, i % lanes);
        set_off(flow, entity, &driver);
        made++;
    }
    return made;
}

/* In the outermost lane, if nobody is near; and no faster than a vehicle that is close ahead. */
static bool spawn(const ll__flow *flow, const ll__road *road) {
    uint32_t lane = road->rules.lanes - 1;
    float gap = flow->settings.follow_distance;
    ll__neighbours near = ll__lanes_around(&flow->lanes, (ll__spot){road, 0}, lane, LL__NOBODY);
    if (near.gap_ahead < gap || near.gap_behind < gap) return false;
    ll_entity entity = make_vehicle(flow, road, 0);
    if (!entity.generation) return false;
    ll__driver driver = new_driver(flow, entity, (ll__place){.road = road}, lane);
    if (near.gap_ahead < 2 * gap) driver.state.speed = lesser(driver.state.speed, near.ahead.speed);
    set_off(flow, entity, &driver);
    return true;
}

static uint64_t ticks_to_wait(const ll__flow *flow, const ll__road *road) {
    float share = 10 + 110 * ll_random(flow->tick, road->guid, WAIT_SALT);
    float ticks = 30 + share / greater(road->rules.min_speed, 0.01F);
    return (uint64_t)within(ticks / (flow->settings.spawn_rate * flow->settings.speed), 1, 1e6F);
}

void ll__departures_spawn(ll__flow *flow) {
    ll_world *world = flow->tick->world;
    const ll__network *network = &flow->network;
    uint32_t count = ll_query_count(flow->driving), most = flow->settings.max_vehicles;
    uint32_t room = count < most ? most - count : 0;
    for (uint32_t i = 0; i < network->road_count && room > 0; i++) {
        /* Roads take turns to be first, or one would get all the room that comes free. */
        const ll__road *road = &network->roads[(i + flow->tick->number) % network->road_count];
        const ll_road_state *state = ll_entity_get(world, road->entity, flow->road_state_type);
        bool is_new = !state, due = is_new || state->next_spawn <= flow->tick->number;
        if (is_new) {
            if (!ll_entity_set(world, road->entity, flow->road_state_type, NULL)) continue;
            room -= populate(flow, road, room);
        }
        bool spawns = road->rules.spawns && !road->rules.ramp && flow->settings.spawn_rate > 0;
        if (!spawns || !due || room == 0 || !spawn(flow, road)) continue;
        room--;
        ll_entity_set(world, road->entity, flow->road_state_type,
                      &(ll_road_state){flow->tick->number + ticks_to_wait(flow, road)});
    }
}
