#include "world/module/registry.h"

#include <string.h>

#include "world/base/error.h"

struct ll_module {
    ll_registry *registry;
    ll_error *error;
    bool reloadable, failed;
};

void ll_module_add_type(ll_module *module, const ll_type_desc *desc) {
    if (module->failed) return;
    ll_registry *registry = module->registry;
    const ll_type *type =
        ll_schema_define(registry->schema, desc, module->reloadable, module->error);
    bool repeated = type && ll_map_insert(&registry->types, type->id)->number++ > 0;
    if (repeated)
        ll_fail(module->error, LL_ERROR_INVALID, "there is a type named \"%s\" already",
                type->name);
    module->failed = !type || repeated;
}

static bool check_converter(const ll_schema *schema, const ll_converter_desc *desc,
                            ll_error *error) {
    if (!desc->type || !desc->convert)
        return ll_fail(error, LL_ERROR_INVALID, "a converter needs a type and a function");
    if (desc->phase > LL_PHASE_EXPORT)
        return ll_fail(error, LL_ERROR_INVALID, "the converter of %s has no valid phase",
                       desc->type);
    if (desc->on_descendants && desc->phase == LL_PHASE_DECLARE)
        return ll_fail(error, LL_ERROR_INVALID,
                       "the converter of %s cannot run on descendants in the declare phase",
                       desc->type);
    if (ll_schema_find(schema, desc->type) == ll_schema_type(schema, LL_TYPE_ASSET)) return true;
    const ll_type *type = ll_schema_require(schema, desc->type, LL_SIDE_AUTHORING, error);
    if (!type) return ll_error_prepend(error, "cannot add a converter: ");
    /* Only a reload can see one, and the scene would then not open again. */
    return !type->declared ||
           ll_fail(error, LL_ERROR_INVALID,
                   "cannot add a converter: \"%s\" is declared by a file, not by a module",
                   type->name);
}

void ll_module_add_converter(ll_module *module, const ll_converter_desc *desc) {
    if (module->failed) return;
    module->failed = !check_converter(module->registry->schema, desc, module->error);
    if (module->failed) return;
    ll_registry *registry = module->registry;
    const ll_type *type = ll_schema_find(registry->schema, desc->type);
    ll_vec_cover(&registry->converter_ranges, type->id);
    ll_converter_range *range = &registry->converter_ranges.items[type->id];
    if (!range->end) range->first = registry->converters.count;
    ll_converter_desc kept = *desc;
    kept.type = type->name;
    ll_vec_push(&registry->converters, kept);
    range->end = registry->converters.count;
}

/* Systems may name each other, so the world checks them when it has them all. */
void ll_module_add_system(ll_module *module, const ll_system_desc *desc) {
    if (!module->failed) ll_vec_push(&module->registry->systems, *desc);
}

void ll_module_add_method(ll_module *module, const ll_method_desc *desc) {
    if (module->failed) return;
    module->failed = !ll_registry_check_method(module->registry, desc, module->error);
    if (!module->failed) ll_vec_push(&module->registry->methods, *desc);
}

static bool check_overlay(const ll_schema *schema, const ll_overlay_desc *desc, ll_error *error) {
    if (!desc->title || !*desc->title || !desc->type || !desc->draw)
        return ll_fail(error, LL_ERROR_INVALID, "an overlay needs a title, a type and a function");
    return ll_schema_require(schema, desc->type, LL_SIDE_RUNTIME, error) ||
           ll_error_prepend(error, "cannot add the overlay \"%s\": ", desc->title);
}

void ll_module_add_overlay(ll_module *module, const ll_overlay_desc *desc) {
    if (module->failed) return;
    module->failed = !check_overlay(module->registry->schema, desc, module->error);
    if (!module->failed) ll_vec_push(&module->registry->overlays, *desc);
}

bool ll_registry_load(ll_registry *registry, ll_module_fn *declare, ll_error *error) {
    ll_module module = {.registry = registry, .error = error};
    declare(&module);
    return !module.failed;
}

bool ll_registry_load_build(ll_registry *registry, const ll_module_build *build, ll_error *error) {
    ll_module module = {.registry = registry, .error = error, .reloadable = true};
    build->declare(&module);
    return !module.failed || ll_error_prepend(error, "in the module \"%s\": ", build->name);
}

const ll_module_build *ll_module_build_find(const ll_module_build *builds, const char *name) {
    const ll_module_build *found = NULL;
    for (; builds && builds->declare; builds++)
        if (strcmp(builds->name, name) == 0) found = builds;
    return found;
}

bool ll_registry_remove_dropped_types(const ll_registry *registry) {
    bool found = false;
    for (ll_type_id id = 1; id <= ll_schema_count(registry->schema); id++) {
        const ll_type *type = ll_schema_type(registry->schema, id);
        if (!type->changeable || type->declared || ll_map_find(&registry->types, id)) continue;
        ll_schema_remove(registry->schema, id);
        found = true;
    }
    return found;
}

void ll_registry_free(ll_registry *registry) {
    ll_map_free(&registry->types);
    ll_vec_free(&registry->converters);
    ll_vec_free(&registry->converter_ranges);
    ll_vec_free(&registry->systems);
    ll_vec_free(&registry->methods);
    ll_vec_free(&registry->overlays);
}
