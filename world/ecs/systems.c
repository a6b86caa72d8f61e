/* Making systems and running them, a fixed step at a time. */
#include "world/ecs/systems.h"

#include "world/base/error.h"
#include "world/ecs/commands.h"

static bool create_system(ll_world *world, const ll_system_desc *desc, ll_error *error) {
    ll__system system = {.desc = *desc};
    if (desc->each) {
        system.query = ll_query_create(world, &desc->query, error);
        if (!system.query) return false;
    }
    if (desc->create) {
        ll_error cause;
        ll_fail(&cause, LL_ERROR_INVALID, "it could not be created");
        system.state = desc->create(world, &cause);
        if (!system.state) {
            ll_query_destroy(system.query);
            *error = cause;
            return false;
        }
    }
    ll_vec_push(&world->systems, system);
    return true;
}

bool ll__systems_create(ll_world *world, const ll_system_desc *systems, uint32_t count,
                        ll_error *error) {
    if (count > LL_SYSTEMS_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a world can have at most %d systems",
                       LL_SYSTEMS_MAX);
    uint32_t order[LL_SYSTEMS_MAX];
    if (!ll__systems_order(systems, count, order, error)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const ll_system_desc *desc = &systems[order[i]];
        if (!create_system(world, desc, error))
            return ll_error_prepend(error, "system \"%s\": ", desc->name);
    }
    return true;
}

void ll__systems_destroy(ll_world *world) {
    for (uint32_t i = world->systems.count; i-- > 0;) {
        const ll__system *system = &world->systems.items[i];
        if (system->desc.destroy && system->state) system->desc.destroy(system->state);
        ll_query_destroy(system->query);
    }
    ll_vec_free(&world->systems);
}

typedef struct step {
    const ll_system_desc *desc;
    ll_tick tick;
} step;

static void visit_chunk(ll_view *view, void *context) {
    const step *step = context;
    step->desc->each(&step->tick, view);
}

static void run_system(ll_world *world, const ll__system *system, float dt) {
    step step = {&system->desc, {world, world->tick, dt, system->state}};
    world->in_system = true;
    if (system->desc.run) system->desc.run(&step.tick);
    if (system->query && system->desc.parallel)
        ll_query_each_parallel(system->query, visit_chunk, &step);
    else if (system->query)
        ll_query_each(system->query, visit_chunk, &step);
    world->in_system = false;
    ll__commands_flush(world);
}

void ll_world_tick(ll_world *world) {
    if (world->locks || world->in_system) return;
    world->tick++;
    ll__input_begin_tick(&world->input);
    ll__retired_begin_tick(&world->retired);
    LL_VEC_EACH (ll__system, system, &world->systems)
        run_system(world, system, 1.0f / LL_TICKS_PER_SECOND);
    ll__retired_end_tick(&world->retired);
}

void ll_world_settle(ll_world *world) {
    if (world->locks || world->in_system) return;
    LL_VEC_EACH (ll__system, system, &world->systems) {
        if (system->desc.group == LL_GROUP_DERIVE) run_system(world, system, 0);
    }
}

uint64_t ll_world_tick_count(const ll_world *world) {
    return world->tick;
}
