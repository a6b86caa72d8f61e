/* Running systems, a fixed step at a time, and methods between the steps. */
#include "world/ecs/systems.h"

#include "world/ecs/commands.h"

/* One run of a system or a method. */
typedef struct turn {
    ll_tick tick;
    const ll__system *system;
    const ll_field *settings_field;
    ll_value_buffer settings; /* A copy, since a structural change may move the entity's. */
} turn;

/* `system` is NULL for a method that has none. */
static void begin_turn(turn *turn, ll_world *world, const ll__system *system, float dt) {
    turn->tick = (ll_tick){.world = world, .number = world->tick, .dt = dt};
    turn->system = system;
    turn->settings_field = NULL;
    world->in_system = true;
    if (!system) return;
    turn->tick.state = system->state;
    ll_holder settings = ll__holder_find(system->settings);
    if (!settings.type || !settings.type->value.size) return;
    turn->settings_field = &settings.type->value;
    turn->tick.settings = turn->settings.bytes;
    ll_value_copy(turn->settings_field, turn->settings.bytes, settings.value);
}

static void end_turn(turn *turn) {
    if (turn->settings_field) ll_value_free(turn->settings_field, turn->settings.bytes);
    turn->tick.world->in_system = false;
}

/* --- Systems --- */

static ll_entity unless_gone(const ll_world *world, ll_entity entity) {
    return ll_entity_alive(world, entity) ? entity : (ll_entity){0};
}

static void react(const ll_tick *tick, ll__system *system) {
    ll__turnover turnover = ll__membership_compare(&system->known, system->query);
    ll__membership_update(&system->known, system->query, &turnover);
    const ll_system_desc *desc = system->desc;
    LL_VEC_EACH (const ll__known, it, &turnover.left)
        if (desc->left) desc->left(tick, it->guid, unless_gone(tick->world, it->entity));
    LL_VEC_EACH (const ll__known, it, &turnover.entered)
        if (desc->entered) desc->entered(tick, it->guid, unless_gone(tick->world, it->entity));
    ll__turnover_free(&turnover);
}

static void visit_chunk(ll_view *view, void *context) {
    const turn *turn = context;
    turn->system->desc->each(&turn->tick, view);
}

static void run_system(ll_world *world, ll__system *system, float dt) {
    const ll_system_desc *desc = system->desc;
    turn turn;
    begin_turn(&turn, world, system, dt);
    if (ll__system_reacts(system)) react(&turn.tick, system);
    if (desc->run) desc->run(&turn.tick);
    if (desc->each)
        (desc->parallel ? ll_query_each_parallel : ll_query_each)(system->query, visit_chunk,
                                                                  &turn);
    end_turn(&turn);
    ll__commands_flush(world);
}

static uint64_t read_clock(const ll_world *world) {
    return world->clock.now_ns ? world->clock.now_ns(world->clock.context) : 0;
}

static void run_schedule(ll_world *world) {
    ll__schedule *schedule = world->schedule;
    uint64_t started = read_clock(world);
    for (uint32_t place = 0; place < schedule->count; place++) {
        ll__system *system = &schedule->systems[schedule->order[place]];
        uint64_t took = 0;
        if (!system->disabled) {
            run_system(world, system, 1.0f / LL_TICKS_PER_SECOND);
            took = read_clock(world) - started;
        }
        started += took;
        system->times_ns[schedule->timed_ticks % LL_TIMED_TICKS] =
            took < UINT32_MAX ? (uint32_t)took : UINT32_MAX;
    }
    schedule->timed_ticks++;
}

void ll_world_tick(ll_world *world) {
    if (world->locks || world->in_system) return;
    world->tick++;
    ll__input_begin_tick(&world->input);
    ll__events_begin_tick(world);
    ll__retired_begin_tick(&world->retired);
    ll__schedule_follow(world);
    world->activity = LL__TICKING;
    run_schedule(world);
    world->activity = LL__BETWEEN_TICKS;
    ll__retired_end_tick(&world->retired);
}

void ll_world_settle(ll_world *world) {
    if (world->locks || world->in_system) return;
    ll__schedule_follow(world);
    world->activity = LL__SETTLING;
    for (uint32_t place = 0; place < world->schedule->count; place++) {
        ll__system *system = &world->schedule->systems[world->schedule->order[place]];
        if (system->desc->group == LL_GROUP_DERIVE) run_system(world, system, 0);
    }
    world->activity = LL__BETWEEN_TICKS;
}

uint64_t ll_world_tick_count(const ll_world *world) {
    return world->tick;
}

/* --- Methods --- */

static void set_inspecting(ll_world *world, bool inspecting) {
    world->inspecting = world->parallel = inspecting;
    world->locks = inspecting;
}

bool ll_world_call(ll_world *world, const ll_method_desc *method, const void *params, void *result,
                   ll_error *error) {
    if (world->locks || world->in_system)
        return ll_fail(error, LL_ERROR_CONFLICT, "%s cannot be called inside a system or a walk",
                       method->name);
    turn turn;
    begin_turn(&turn, world,
               method->system ? ll__system_find(world->schedule, method->system) : NULL, 0);
    ll_error cause;
    ll_fail(&cause, LL_ERROR_INVALID, "%s failed", method->name);
    set_inspecting(world, method->read_only);
    bool done = method->run(&turn.tick, params, result, &cause);
    set_inspecting(world, false);
    end_turn(&turn);
    (done ? ll__commands_flush : ll__commands_drop)(world);
    if (!method->read_only) ll_world_settle(world);
    if (!done) *error = cause;
    return done;
}
