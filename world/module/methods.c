/* The methods that modules add: checking them, and finding one. */
#include <string.h>

#include "world/base/error.h"
#include "world/module/registry.h"

enum { NAME_BYTES_MAX = 128 };

static const char name_characters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.";

const ll_method_desc *ll_registry_find_method(const ll_registry *registry, const char *name) {
    LL_VEC_EACH (const ll_method_desc, method, &registry->methods)
        if (strcmp(method->name, name) == 0) return method;
    return NULL;
}

static bool check_name(const char *name, ll_error *error) {
    size_t size = strlen(name);
    if (name[0] >= 'A' && name[0] <= 'Z' && size <= NAME_BYTES_MAX &&
        strspn(name, name_characters) == size)
        return true;
    return ll_fail(error, LL_ERROR_INVALID,
                   "a name is a capital and then letters, digits, _ and dots, such as Doors.open");
}

static bool check_type(const ll_schema *schema, const char *name, ll_error *error) {
    if (!name || ll_schema_find(schema, name)) return true;
    return ll_fail(error, LL_ERROR_INVALID, "there is no type \"%s\"", name);
}

static bool check_params(const ll_schema *schema, const char *name, ll_error *error) {
    if (!check_type(schema, name, error)) return false;
    const ll_field *params = name ? &ll_schema_find(schema, name)->value : NULL;
    for (uint32_t i = 0; params && i < params->count; i++)
        if (strcmp(params->fields[i].name, "author") == 0)
            return ll_fail(error, LL_ERROR_INVALID, "the parameter \"author\" is the protocol's");
    return true;
}

static bool check_system(const ll_registry *registry, const char *name, ll_error *error) {
    if (!name) return true;
    ll_suggestion suggestion = {.given = name};
    LL_VEC_EACH (const ll_system_desc, system, &registry->systems) {
        if (!system->name) continue;
        if (strcmp(system->name, name) == 0) return true;
        ll_suggestion_offer(&suggestion, system->name);
    }
    ll_fail(error, LL_ERROR_INVALID, "there is no system \"%s\"", name);
    return ll_error_suggest(error, &suggestion);
}

bool ll_registry_check_method(const ll_registry *registry, const ll_method_desc *method,
                              ll_error *error) {
    if (!method->name || !method->run)
        return ll_fail(error, LL_ERROR_INVALID, "a method needs a name and a function");
    if (ll_registry_find_method(registry, method->name))
        return ll_fail(error, LL_ERROR_INVALID, "two methods are named \"%s\"", method->name);
    return (check_name(method->name, error) &&
            check_params(registry->schema, method->params, error) &&
            check_type(registry->schema, method->result, error) &&
            check_system(registry, method->system, error)) ||
           ll_error_prepend(error, "method \"%s\": ", method->name);
}
