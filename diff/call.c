#include "diff/call.h"

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/ecs/entity_json.h"
#include "world/ecs/schedule.h"

static const ll_field NOTHING = {.kind = LL_STRUCT};

const ll_field *ll_method_field(const ll_schema *schema, const char *type_name) {
    const ll_type *type = type_name ? ll_schema_find(schema, type_name) : NULL;
    return type && type->value.size ? &type->value : &NOTHING;
}

static bool read_reference(void *world, const ll_field *field, const char *text, ll_guid *guid,
                           ll_error *error) {
    (void)field;
    *guid = ll_guid_parse(text);
    return ll_world_find(world, *guid).generation ||
           ll_fail(error, LL_ERROR_NOT_FOUND, "there is no entity \"%s\"", text);
}

static bool read_params(ll_link *link, const ll_field *field, void *value, const cJSON *params,
                        ll_error *error) {
    if (!params || !params->child) return true;
    if (field == &NOTHING) {
        ll_fail(error, LL_ERROR_INVALID, "unknown parameter \"%s\"",
                params->child->string ? params->child->string : "");
        return params->child->string && ll_error_in_key(error, params->child->string);
    }
    ll_world *world = ll_link_world(link);
    ll_value_reader reader = {.pool = ll_world_pool(world),
                              .context = world,
                              .reference = read_reference,
                              .confine_from = ll_scene_folder(ll_link_scene(link))};
    return ll_value_read(&reader, field, value, params, error);
}

ll_call_outcome ll_link_call(ll_link *link, const ll_method_desc *method, const cJSON *params,
                             ll_text *result, ll_error *error) {
    const ll_field *takes = ll_method_field(ll_link_schema(link), method->params);
    const ll_field *gives = ll_method_field(ll_link_schema(link), method->result);
    ll_value_buffer taken, given;
    if (takes->size) ll_value_copy(takes, taken.bytes, NULL);
    if (gives->size) ll_value_copy(gives, given.bytes, NULL);

    ll_world *world = ll_link_world(link);
    ll_call_outcome outcome = LL_CALL_REFUSED;
    if (read_params(link, takes, taken.bytes, params, error))
        outcome = ll_world_call(world, method, taken.bytes, given.bytes, error) ? LL_CALL_DONE
                                                                                : LL_CALL_FAILED;
    if (outcome == LL_CALL_DONE) {
        ll_value_writer writer = ll_world_value_writer(world);
        ll_value_write(&writer, gives, given.bytes, result);
    }
    ll_value_free(takes, taken.bytes);
    ll_value_free(gives, given.bytes);
    return outcome;
}
