/* Runs modules, and holds what they declare. */
#ifndef LL_MODULE_REGISTRY_H
#define LL_MODULE_REGISTRY_H

#include "livelink/module.h"
#include "world/base/guid.h"
#include "world/base/map.h"
#include "world/base/vec.h"
#include "world/schema/schema.h"

/* A module that comes from a file, and so can be replaced by another build of the same name. */
typedef struct ll_module_build {
    char name[LL_ID_BYTES_MAX + 1];
    uint64_t hash; /* Of the file. */
    ll_module_fn *declare;
} ll_module_build;

/* The last of that name; or NULL. `builds` is NULL, or ended by a zeroed one. */
const ll_module_build *ll_module_build_find(const ll_module_build *builds, const char *name);

/* From a type's first converter to its last. Other types' may lie between. */
typedef struct ll_converter_range {
    uint32_t first, end;
} ll_converter_range;

typedef struct ll_registry {
    ll_schema *schema; /* Borrowed; receives the types. */
    LL_VEC(ll_converter_desc) converters;
    LL_VEC(ll_converter_range) converter_ranges; /* By type number. */
    LL_VEC(ll_system_desc) systems;
    LL_VEC(ll_method_desc) methods;
    LL_VEC(ll_overlay_desc) overlays;
    ll_map types; /* The numbers of those that its modules have added. */
} ll_registry;

static inline ll_converter_range ll_registry_range(const ll_registry *registry, ll_type_id type) {
    return type < registry->converter_ranges.count ? registry->converter_ranges.items[type]
                                                   : (ll_converter_range){0};
}

bool ll_registry_load(ll_registry *registry, ll_module_fn *declare, ll_error *error);
/* Its types are changeable, and replace those that an earlier build left in the schema. */
bool ll_registry_load_build(ll_registry *registry, const ll_module_build *build, ll_error *error);
/* Removes those that earlier builds left and no module has added now. Returns whether any was. */
bool ll_registry_remove_dropped_types(const ll_registry *registry);
void ll_registry_free(ll_registry *registry); /* Leaves it empty, with its schema. */

const ll_method_desc *ll_registry_find_method(const ll_registry *registry, const char *name);
/* Whether it can be added. */
bool ll_registry_check_method(const ll_registry *registry, const ll_method_desc *method,
                              ll_error *error);

#endif
