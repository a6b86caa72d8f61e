/* The modules that a link runs, and replacing one with another build of it.
 *
 * A reload runs every module's function again, into a new registry. So whatever the old build
 * registered is gone, and what the others register comes out as it was. */
#ifndef LL_DIFF_LINK_MODULES_H
#define LL_DIFF_LINK_MODULES_H

#include "diff/link.h"

typedef struct ll_link_modules {
    LL_VEC(ll_module_fn *) fixed;   /* The built-in features, then the program's own. */
    LL_VEC(ll_module_build) builds; /* Ended by a zeroed one. */
    LL_VEC(ll_error *) faults;      /* For each build: why it is out of date, or NULL. */
    uint32_t fixed_system_count;

    /* During a reload. */
    ll_registry former;
    const ll_module_build *reloading;
} ll_link_modules;

/* Fills the registry, which has only its schema. Free the modules even after a failure. */
bool ll__modules_open(ll_link_modules *modules, const ll_link_desc *desc, ll_registry *registry,
                      ll_error *error);
void ll__modules_free(ll_link_modules *modules);
/* As ll__modules_open, with the modules that `running` has now. */
bool ll__modules_copy(ll_link_modules *modules, const ll_link_modules *running,
                      ll_registry *registry, ll_error *error);
void ll__modules_set_fault(ll_link_modules *modules, const char *name, const ll_error *fault);
void ll__modules_problems(const ll_link_modules *modules, ll_diagnostics *problems);

/* Fails if the schema's unsettled changes pull a declared type from under a system. */
bool ll__modules_check_declared(const ll_registry *registry, ll_error *error);

/* Replaces the registry, and opens a transaction in the scene with the new types. Nothing can fail
 * after that; on failure, all is as it was. */
bool ll__reload_begin(ll_link_modules *modules, ll_registry *registry, ll_scene *scene,
                      const ll_module_build *build, ll_error *error);
/* Once the world has the new layouts, and before any system runs. */
void ll__reload_systems(ll_link_modules *modules, const ll_registry *registry, ll_world *world);
void ll__reload_end(ll_link_modules *modules); /* Once the bake is committed. */

#endif
