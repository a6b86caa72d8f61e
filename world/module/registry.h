/* Runs modules, and holds what they declare. */
#ifndef LL_MODULE_REGISTRY_H
#define LL_MODULE_REGISTRY_H

#include "livelink/module.h"
#include "world/base/vec.h"
#include "world/schema/schema.h"

typedef struct ll_registry {
    ll_schema *schema; /* Borrowed; receives the types. */
    LL_VEC(ll_converter_desc) converters;
    LL_VEC(ll_system_desc) systems;
    LL_VEC(ll_method_desc) methods;
} ll_registry;

bool ll_registry_load(ll_registry *registry, ll_module_fn *declare, ll_error *error);
void ll_registry_free(ll_registry *registry);

const ll_method_desc *ll_registry_find_method(const ll_registry *registry, const char *name);
/* Whether it can be added. */
bool ll_registry_check_method(const ll_registry *registry, const ll_method_desc *method,
                              ll_error *error);

#endif
