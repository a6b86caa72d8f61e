/* Making, replacing and destroying a world's systems. */
#include <string.h>

#include "world/base/error.h"
#include "world/ecs/systems.h"

ll__system *ll__system_find(const ll__schedule *schedule, const char *name) {
    for (uint32_t i = 0; schedule && i < schedule->count; i++)
        if (strcmp(schedule->descs[i].name, name) == 0) return &schedule->systems[i];
    return NULL;
}

/* The system of `other` that is this very code, and so shares its state; or NULL. */
static ll__system *find_twin(const ll__schedule *other, const ll_system_desc *desc) {
    ll__system *twin = ll__system_find(other, desc->name);
    const ll_system_desc *its = twin ? twin->desc : NULL;
    bool same = its && its->create == desc->create && its->destroy == desc->destroy &&
                its->run == desc->run && its->each == desc->each && its->entered == desc->entered &&
                its->left == desc->left;
    return same ? twin : NULL;
}

static ll_query *query_holders(ll_world *world, const char *type, ll_error *error) {
    if (!ll_schema_require(world->schema, type, LL_SIDE_RUNTIME, error)) return NULL;
    return ll_query_create(world, &(ll_query_desc){.all = {type}}, error);
}

static bool create_system(ll_world *world, ll__system *system, ll_error *error) {
    const ll_system_desc *desc = system->desc;
    if (desc->each || ll__system_reacts(system)) {
        system->query = ll_query_create(world, &desc->query, error);
        if (!system->query) return false;
    }
    if (desc->settings) {
        system->settings = query_holders(world, desc->settings, error);
        if (!system->settings) return ll_error_prepend(error, "its settings: ");
    }
    const ll__system *twin = find_twin(world->schedule, desc);
    if (twin) system->state = twin->state;
    if (twin || !desc->create) return true;
    ll_error cause;
    ll_fail(&cause, LL_ERROR_INVALID, "it could not be created");
    system->state = desc->create(world, &cause);
    if (!system->state) *error = cause;
    return system->state != NULL;
}

/* States that `survivor` shares stay alive. */
static void destroy_schedule(ll__schedule *schedule, const ll__schedule *survivor) {
    if (!schedule) return;
    for (uint32_t i = schedule->count; i-- > 0;) {
        ll__system *system = &schedule->systems[i];
        if (system->state && system->desc->destroy && !find_twin(survivor, system->desc))
            system->desc->destroy(system->state);
        ll_query_destroy(system->query);
        ll_query_destroy(system->settings);
        ll__membership_free(&system->known);
    }
    ll_query_destroy(schedule->holders);
    ll_free(schedule->descs);
    ll_free(schedule->systems);
    ll_free(schedule->order);
    ll_free(schedule);
}

static bool create_systems(ll_world *world, ll__schedule *schedule, ll_error *error) {
    if (!ll__systems_order(schedule->descs, schedule->count, NULL, schedule->order, error))
        return false;
    for (uint32_t place = 0; place < schedule->count; place++) {
        ll__system *system = &schedule->systems[schedule->order[place]];
        if (!create_system(world, system, error))
            return ll_error_prepend(error, "system \"%s\": ", system->desc->name);
    }
    const ll_type *type = ll_schema_find(world->schema, "Systems");
    if (type && !type->declared) schedule->holders = query_holders(world, type->name, error);
    return true;
}

static void take_over(ll__system *system, const ll__schedule *old) {
    ll__system *forerunner = ll__system_find(old, system->desc->name);
    if (!forerunner) return;
    if (ll__system_reacts(system)) {
        system->known = forerunner->known;
        system->known.since = 0; /* Its query may be another. */
        forerunner->known = (ll__membership){0};
    }
    if (find_twin(old, system->desc) || !system->desc->restore) return;
    const ll_blob *saved =
        forerunner->desc->save ? forerunner->desc->save(forerunner->state) : NULL;
    system->desc->restore(system->state, saved);
    ll_blob_release(saved);
}

bool ll_world_set_systems(ll_world *world, const ll_system_desc *systems, uint32_t count,
                          ll_error *error) {
    if (count > LL_SYSTEMS_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a world can have at most %d systems",
                       LL_SYSTEMS_MAX);
    ll__schedule *schedule = ll_alloc(sizeof *schedule);
    *schedule = (ll__schedule){.count = count,
                               .descs = ll_alloc(count * sizeof *schedule->descs),
                               .systems = ll_alloc(count * sizeof *schedule->systems),
                               .order = ll_alloc(count * sizeof *schedule->order)};
    for (uint32_t i = 0; i < count; i++) {
        schedule->descs[i] = systems[i];
        schedule->systems[i].desc = &schedule->descs[i];
    }
    if (!create_systems(world, schedule, error)) {
        destroy_schedule(schedule, world->schedule);
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        take_over(&schedule->systems[i], world->schedule);
    destroy_schedule(world->schedule, schedule);
    world->schedule = schedule;
    return true;
}

void ll__systems_reset(ll_world *world) {
    for (uint32_t i = 0; i < world->schedule->count; i++) {
        ll__system *system = &world->schedule->systems[i];
        ll__membership_free(&system->known);
        if (system->desc->restore) system->desc->restore(system->state, NULL);
    }
}

void ll__systems_destroy(ll_world *world) {
    destroy_schedule(world->schedule, NULL);
    world->schedule = NULL;
}
