/* The player's ship: its components, and the system that flies it. Its direction is read from its
 * `Rotation` on each tick, so an author can turn it in flight. */
#include "world/features/ship/ship.h"

#include <math.h>

#include "world/features/traffic/traffic.h"
#include "world/features/transform/transform.h"

enum { SHIP, TRANSLATION, ROTATION, STATE, OBSTACLE };

static const ll_field_desc ship_fields[] = {
    {LL_FIELD(ll_player_ship, speed, LL_F32), .initial = "60", .min = "0", .max = "10000",
     .description = "Metres a second, forwards or back."},
    {LL_FIELD(ll_player_ship, boost, LL_F32), .initial = "2.5", .min = "0", .max = "100",
     .description = "Times faster while Shift is held."},
    {LL_FIELD(ll_player_ship, cruise, LL_F32), .min = "0", .max = "1",
     .description = "The part of its speed that it keeps with no key held."},
    {LL_FIELD(ll_player_ship, climb, LL_F32), .initial = "30", .min = "0", .max = "10000",
     .description = "Metres a second, up or down."},
    {LL_NAMED_FIELD("turnRate", ll_player_ship, turn_rate, LL_F32), .initial = "70", .min = "0",
     .max = "720", .description = "Degrees a second."},
    {LL_FIELD(ll_player_ship, response, LL_F32), .initial = "2", .min = "0.01", .max = "60",
     .description = "About the part of a change of speed or turn that it makes in a second."},
    {LL_FIELD(ll_player_ship, bank, LL_F32), .initial = "25", .min = "0", .max = "90",
     .description = "Degrees in a full turn."},
    {LL_FIELD(ll_player_ship, floor, LL_F32), .initial = "-1000000", .min = "-1000000",
     .max = "1000000", .description = "The least y that it flies to."},
    {LL_FIELD(ll_player_ship, radius, LL_F32), .initial = "24", .min = "0", .max = "256",
     .description = "Metres that vehicles keep clear; 0 for none."},
    {0},
};

static const ll_field_desc state_fields[] = {
    {LL_FIELD(ll_player_ship_state, velocity, LL_VEC3), .description = "Metres a second."},
    {LL_FIELD(ll_player_ship_state, turn, LL_F32), .min = "-1", .max = "1",
     .description = "How hard it is turning, from -1 for left to 1 for right."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "PlayerShip",
     .size = sizeof(ll_player_ship),
     .fields = ship_fields,
     .flags = LL_TYPE_MOVES,
     .description =
         "Flown with W, S, A and D or the arrows; Space and C climb and sink, and Shift boosts."},
    {.name = "PlayerShipState",
     .size = sizeof(ll_player_ship_state),
     .fields = state_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "How a ship is moving."},
};

static bool convert_ship(ll_convert *context, const void *value) {
    const ll_player_ship *ship = value;
    ll_guid self = ll_convert_self(context);
    ll_convert_add(context, self, "PlayerShip", ship);
    ll_convert_add(context, self, "PlayerShipState", NULL);
    if (ship->radius > 0 && !ll_convert_read(context, self, "TrafficObstacle"))
        ll_convert_add(context, self, "TrafficObstacle",
                       &(ll_traffic_obstacle){.radius = ship->radius});
    return true;
}

/* Each from -1 to 1. */
typedef struct controls {
    float thrust, turn, lift;
    bool boost;
} controls;

static bool either(const ll_tick *tick, const char *key, const char *other) {
    return ll_key_held(tick, key) || ll_key_held(tick, other);
}

static controls read_controls(const ll_tick *tick) {
    return (controls){
        (float)(either(tick, "KeyW", "ArrowUp") - either(tick, "KeyS", "ArrowDown")),
        (float)(either(tick, "KeyD", "ArrowRight") - either(tick, "KeyA", "ArrowLeft")),
        (float)(either(tick, "Space", "PageUp") - either(tick, "KeyC", "PageDown")),
        either(tick, "ShiftLeft", "ShiftRight")};
}

/* It does arrive, so that a ship at rest stops changing. */
static float eased(float value, float goal, float part) {
    return fabsf(goal - value) > 1e-3F ? value + (goal - value) * part : goal;
}

/* Its -Z, levelled and turned to the right. */
static ll_vec3 facing(ll_quat q, float degrees) {
    double x = -2.0 * (q.x * q.z + q.w * q.y), z = q.x * q.x + q.y * q.y - q.z * q.z - q.w * q.w;
    double length = sqrt(x * x + z * z), sine, cosine;
    if (!(length > 1e-6)) return (ll_vec3){0, 0, -1};
    ll_sincos_degrees(degrees, &sine, &cosine);
    return (ll_vec3){(float)((x * cosine - z * sine) / length), 0,
                     (float)((z * cosine + x * sine) / length)};
}

static ll_player_ship_state accelerate(const ll_player_ship *ship, ll_player_ship_state state,
                                       controls keys, ll_vec3 forward, float dt) {
    float part = fminf(ship->response * dt, 1), boost = keys.boost ? ship->boost : 1;
    float speed = (keys.thrust != 0 ? keys.thrust : ship->cruise) * ship->speed * boost;
    return (ll_player_ship_state){{eased(state.velocity.x, forward.x * speed, part),
                                   eased(state.velocity.y, keys.lift * ship->climb * boost, part),
                                   eased(state.velocity.z, forward.z * speed, part)},
                                  eased(state.turn, keys.turn, fminf(2 * part, 1))};
}

static bool is_still(const ll_player_ship_state *state) {
    return state->velocity.x == 0 && state->velocity.y == 0 && state->velocity.z == 0 &&
           state->turn == 0;
}

static void fly(const ll_tick *tick, ll_view *view, uint32_t row, controls keys) {
    const ll_player_ship *ship = (const ll_player_ship *)ll_view_read(view, SHIP) + row;
    const ll_player_ship_state *before =
        (const ll_player_ship_state *)ll_view_read(view, STATE) + row;
    ll_quat rotation = ((const ll_local_rotation *)ll_view_read(view, ROTATION))[row].value;
    ll_vec3 forward = facing(rotation, before->turn * ship->turn_rate * tick->dt);
    ll_player_ship_state state = accelerate(ship, *before, keys, forward, tick->dt);
    if (is_still(before) && is_still(&state)) return;

    ll_vec3 *position = &((ll_translation *)ll_view_write_row(view, TRANSLATION, row))->value;
    float lowest = fminf(position->y, ship->floor);
    position->x += state.velocity.x * tick->dt;
    position->y += state.velocity.y * tick->dt;
    position->z += state.velocity.z * tick->dt;
    if (position->y < lowest) {
        position->y = lowest;
        state.velocity.y = 0;
    }
    *(ll_local_rotation *)ll_view_write_row(view, ROTATION, row) =
        (ll_local_rotation){ll_flight_rotation(forward, state.turn * ship->bank)};
    *(ll_player_ship_state *)ll_view_write_row(view, STATE, row) = state;
    if (ll_view_read(view, OBSTACLE))
        ((ll_traffic_obstacle *)ll_view_write_row(view, OBSTACLE, row))->velocity = state.velocity;
}

static void fly_ships(const ll_tick *tick, ll_view *view) {
    controls keys = read_controls(tick);
    bool has_state = ll_view_read(view, STATE) != NULL;
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        if (has_state)
            fly(tick, view, row, keys);
        else
            ll_commands_set(ll_view_commands(view), ll_view_guids(view)[row],
                            ll_world_type(tick->world, "PlayerShipState"), NULL);
    }
}

void ll_ship_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_converter(module,
                            &(ll_converter_desc){.type = "PlayerShip", .convert = convert_ship});
    ll_module_add_system(
        module, &(ll_system_desc){.name = "PlayerShip",
                                  .description = "Flies ships by the keys.",
                                  .query = {.all = {"PlayerShip", "Translation", "Rotation"},
                                            .optional = {"PlayerShipState", "TrafficObstacle"}},
                                  .each = fly_ships});
}
