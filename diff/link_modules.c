#include "diff/link_modules.h"

#include <string.h>

#include "world/base/error.h"
#include "world/ecs/schedule.h"
#include "world/features/features.h"
#include "world/scene/types.h"

static bool run_all(ll_link_modules *modules, ll_registry *registry, ll_error *error) {
    LL_VEC_EACH (ll_module_fn *const, declare, &modules->fixed)
        if (!ll_registry_load(registry, *declare, error)) return false;
    modules->fixed_system_count = registry->systems.count;
    for (const ll_module_build *build = modules->builds.items; build->declare; build++) {
        if (ll_module_build_find(build + 1, build->name))
            return ll_fail(error, LL_ERROR_INVALID, "two modules are named \"%s\"", build->name);
        if (!ll_registry_load_build(registry, build, error)) return false;
    }
    return true;
}

bool ll__modules_open(ll_link_modules *modules, const ll_link_desc *desc, ll_registry *registry,
                      ll_error *error) {
    ll_vec_push(&modules->fixed, ll_features_module);
    for (ll_module_fn *const *declare = desc->modules; declare && *declare; declare++)
        ll_vec_push(&modules->fixed, *declare);
    for (const ll_module_build *build = desc->builds; build && build->declare; build++) {
        ll_vec_push(&modules->builds, *build);
        ll_vec_push(&modules->faults, NULL);
    }
    ll_vec_push(&modules->builds, (ll_module_build){0});
    return run_all(modules, registry, error);
}

bool ll__modules_copy(ll_link_modules *modules, const ll_link_modules *running,
                      ll_registry *registry, ll_error *error) {
    LL_VEC_EACH (ll_module_fn *const, declare, &running->fixed)
        ll_vec_push(&modules->fixed, *declare);
    LL_VEC_EACH (const ll_module_build, build, &running->builds)
        ll_vec_push(&modules->builds, *build);
    return run_all(modules, registry, error);
}

void ll__modules_free(ll_link_modules *modules) {
    LL_VEC_EACH (ll_error *const, fault, &modules->faults)
        ll_free(*fault);
    ll_vec_free(&modules->fixed);
    ll_vec_free(&modules->builds);
    ll_vec_free(&modules->faults);
}

void ll__modules_set_fault(ll_link_modules *modules, const char *name, const ll_error *fault) {
    const ll_module_build *build = ll_module_build_find(modules->builds.items, name);
    if (!build) return;
    ll_error **kept = &modules->faults.items[build - modules->builds.items];
    ll_free(*kept);
    *kept = fault ? memcpy(ll_alloc(sizeof *fault), fault, sizeof *fault) : NULL;
}

void ll__modules_problems(const ll_link_modules *modules, ll_diagnostics *problems) {
    LL_VEC_EACH (ll_error *const, fault, &modules->faults)
        if (*fault) ll_diagnostics_add(problems, LL_ERROR, NULL, *fault);
}

/* --- Declared types --- */

static bool lists(const char *const *terms, const char *name) {
    for (uint32_t i = 0; i < LL_QUERY_TERMS_MAX && terms[i]; i++)
        if (strcmp(terms[i], name) == 0) return true;
    return false;
}

static const ll_system_desc *find_reader(const ll_registry *registry, const char *type) {
    LL_VEC_EACH (const ll_system_desc, system, &registry->systems) {
        if (lists(system->query.all, type) || lists(system->query.any, type) ||
            lists(system->query.optional, type) ||
            (system->settings && strcmp(system->settings, type) == 0))
            return system;
    }
    return NULL;
}

bool ll__modules_check_declared(const ll_registry *registry, ll_error *error) {
    const ll_schema *schema = registry->schema;
    for (ll_type_id id = 1; ll_schema_mark(schema) > 0 && id <= ll_schema_count(schema); id++) {
        const ll_type *old = ll_schema_settled_type(schema, id);
        const ll_type *type = ll_schema_type(schema, id);
        if (!old || !old->declared || (old->layout == type->layout && !type->removed)) continue;
        const ll_system_desc *reader = find_reader(registry, type->name);
        if (reader)
            return ll_fail(error, LL_ERROR_CONFLICT,
                           "the system \"%s\" is compiled against the fields that %s has now; to "
                           "change them while it runs, define the type in its module",
                           reader->name, type->name);
    }
    return true;
}

/* --- Reloading --- */

/* The second run finds whatever still names a type that the first showed to be gone. */
static bool register_afresh(ll_link_modules *modules, ll_registry *registry, ll_error *error) {
    if (!run_all(modules, registry, error)) return false;
    if (!ll_registry_remove_dropped_types(registry)) return true;
    ll_registry_free(registry);
    return run_all(modules, registry, error);
}

/* In a world of their own, since the live one must be migrated before they can see it, and that
 * cannot be taken back. */
static bool try_systems(const ll_registry *registry, ll_error *error) {
    ll_world *trial = ll_world_create(&(ll_world_desc){.schema = registry->schema,
                                                       .systems = registry->systems.items,
                                                       .system_count = registry->systems.count},
                                      error);
    ll_world_destroy(trial);
    return trial != NULL;
}

bool ll__reload_begin(ll_link_modules *modules, ll_registry *registry, ll_scene *scene,
                      const ll_module_build *build, ll_error *error) {
    ll_module_build *running =
        (ll_module_build *)ll_module_build_find(modules->builds.items, build->name);
    if (!running)
        return ll_fail(error, LL_ERROR_NOT_FOUND, "this scene does not run the module \"%s\"",
                       build->name);
    ll_module_build replaced = *running;
    modules->former = *registry;
    *running = *build;
    *registry = (ll_registry){.schema = registry->schema};
    ll_scene_begin_retyping(scene);
    if (register_afresh(modules, registry, error) && try_systems(registry, error) &&
        ll_scene_retype(scene, error)) {
        ll__modules_set_fault(modules, build->name, NULL);
        modules->reloading = running;
        return true;
    }
    ll_scene_rollback(scene);
    ll_registry_free(registry);
    *registry = modules->former;
    *running = replaced;
    return false;
}

/* The old systems cannot stay, whatever happens: their code is about to go. */
void ll__reload_systems(ll_link_modules *modules, const ll_registry *registry, ll_world *world) {
    ll_error error;
    if (ll_world_set_systems(world, registry->systems.items, registry->systems.count, &error))
        return;
    ll_error_prepend(&error, "no module's systems run until the next reload: ");
    ll__modules_set_fault(modules, modules->reloading->name, &error);
    if (!ll_world_set_systems(world, registry->systems.items, modules->fixed_system_count, &error))
        ll_world_set_systems(world, NULL, 0, &error);
}

void ll__reload_end(ll_link_modules *modules) {
    ll_registry_free(&modules->former);
}
