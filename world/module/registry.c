#include "world/module/registry.h"

#include "world/base/error.h"

struct ll_module {
    ll_registry *registry;
    ll_error *error;
    bool failed;
};

void ll_module_add_type(ll_module *module, const ll_type_desc *desc) {
    if (module->failed) return;
    module->failed = !ll_schema_add(module->registry->schema, desc, module->error);
}

static bool check_converter(const ll_schema *schema, const ll_converter_desc *desc,
                            ll_error *error) {
    if (!desc->type || !desc->convert)
        return ll_fail(error, LL_ERROR_INVALID, "a converter needs a type and a function");
    if (desc->phase > LL_PHASE_EXPORT)
        return ll_fail(error, LL_ERROR_INVALID, "the converter of %s has no valid phase",
                       desc->type);
    if (ll_schema_find(schema, desc->type) == ll_schema_type(schema, LL_TYPE_ASSET)) return true;
    if (!ll_schema_require(schema, desc->type, LL_SIDE_AUTHORING, error))
        return ll_error_prepend(error, "cannot add a converter: ");
    return true;
}

void ll_module_add_converter(ll_module *module, const ll_converter_desc *desc) {
    if (module->failed) return;
    module->failed = !check_converter(module->registry->schema, desc, module->error);
    if (module->failed) return;
    ll_converter_desc kept = *desc;
    kept.type = ll_schema_find(module->registry->schema, desc->type)->name;
    ll_vec_push(&module->registry->converters, kept);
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

bool ll_registry_load(ll_registry *registry, ll_module_fn *declare, ll_error *error) {
    ll_module module = {.registry = registry, .error = error};
    declare(&module);
    return !module.failed;
}

void ll_registry_free(ll_registry *registry) {
    ll_vec_free(&registry->converters);
    ll_vec_free(&registry->systems);
    ll_vec_free(&registry->methods);
}
