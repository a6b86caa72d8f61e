/* Finding a method, and the methods by which the server describes itself. */
#include "protocol/methods/table.h"

#include <string.h>

#include "protocol/methods/added.h"
#include "protocol/rpc/reading.h"
#include "protocol/state.h"
#include "world/base/error.h"

static bool rpc_discover(ll_call *call);

static bool schema_list(ll_call *call) {
    const ll_schema *schema = ll_link_schema(call->service->link);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "types"));
    for (ll_type_id id = 1; id <= ll_schema_count(schema); id++)
        if (!ll_schema_type(schema, id)->removed) ll_type_write(ll_schema_type(schema, id), out);
    ll_write_end_array(out);
    ll_write_end_object(out);
    return true;
}

static const ll_shape FIELD_REFERENCE = {.kind = LL_SHAPE_OBJECT, .like = "Field"};

static const ll_shape FIELD[] = {
    {LL_REQUIRED("type", STRING, "As a scene declares it; also rotation, mat4, json or blob.")},
    {LL_REQUIRED("default", ANY, "The value when none is given.")},
    {LL_OPTIONAL("min", ANY, "The least value, of each axis.")},
    {LL_OPTIONAL("max", ANY, "The greatest value, of each axis.")},
    {LL_OPTIONAL("description", STRING, "What it means.")},
    {LL_OPTIONAL("was", STRING, "Its name before a rename.")},
    {LL_OPTIONAL("values", ARRAY, "The names that an enum or asset takes."),
     .of = &ll__string_shape},
    {LL_OPTIONAL("of", OBJECT, "A list's item."), .like = "Field"},
    {LL_OPTIONAL("fields", OBJECT, "A struct's fields."), .of = &FIELD_REFERENCE},
    {0},
};

static const ll_shape TYPE[] = {
    {LL_REQUIRED("name", STRING, "The component's name.")},
    {LL_OPTIONAL("description", STRING, "What it is for.")},
    {LL_REQUIRED("authoring", BOOL, "Objects may have it.")},
    {LL_REQUIRED("runtime", BOOL, "Entities may have it.")},
    {LL_REQUIRED("shared", BOOL, "Entities with equal values share one.")},
    {LL_REQUIRED("derived", BOOL, "A system computes it, so it cannot be edited.")},
    {LL_REQUIRED("declared", BOOL, "A scene file declares it.")},
    {LL_REQUIRED("fields", OBJECT, "By name."), .of = &FIELD_REFERENCE},
    {0},
};

static const ll_shape DOCUMENT[] = {
    {LL_REQUIRED("openrpc", STRING, "The version of the OpenRPC specification.")},
    {LL_REQUIRED("info", OBJECT, "The server's title and version."), .of = &ll__string_shape},
    {LL_REQUIRED("methods", ARRAY, "OpenRPC method objects."), .of = LL_OBJECT_OF(NULL)},
    {LL_REQUIRED("components", OBJECT, "The schemas that others refer to.")},
    {LL_REQUIRED("x-notifications", OBJECT, "By method, a JSON Schema of its params."),
     .of = LL_OBJECT_OF(NULL)},
    {0},
};

static const ll_method DESCRIBING_METHODS[] = {
    {"rpc.discover", "Describes this protocol as an OpenRPC document.", NULL,
     LL_OBJECT_OF(DOCUMENT), rpc_discover},
    {"schema.list", "Lists the component types.", NULL,
     LL_OBJECT_OF(LL_MEMBERS(
         {LL_REQUIRED("types", ARRAY, "Built-in ones first."), .of = LL_OBJECT_OF(TYPE)})),
     schema_list},
    {0},
};

static const ll_method *const SECTIONS[] = {
    ll__scene_edit_methods, ll__scene_browse_methods, ll__selection_methods,
    ll__listing_methods,    ll__scene_file_methods,   ll__conflict_methods,
    ll__history_methods,    ll__explain_methods,      ll__world_methods,
    ll__query_methods,      ll__divergence_methods,   ll__play_methods,
    ll__record_methods,     ll__playback_methods,     ll__timeline_methods,
    ll__presence_methods,   ll__archetype_methods,    ll__unsaved_methods,
    ll__systems_methods,    ll__event_methods,        ll__subscription_methods,
    ll__viewport_methods,   ll__game_methods,         ll__subscene_methods,
    DESCRIBING_METHODS,
};

const ll_method *ll__method_require(const ll_registry *registry, const char *name,
                                    ll_error *error) {
    for (size_t i = 0; i < LL_COUNT(SECTIONS); i++)
        for (const ll_method *method = SECTIONS[i]; method->name; method++)
            if (strcmp(method->name, name) == 0) return method;

    ll_suggestion suggestion = {.given = name};
    for (size_t i = 0; i < LL_COUNT(SECTIONS); i++)
        for (const ll_method *method = SECTIONS[i]; method->name; method++)
            ll_suggestion_offer(&suggestion, method->name);
    LL_VEC_EACH (const ll_method_desc, added, &registry->methods)
        ll_suggestion_offer(&suggestion, added->name);
    ll_fail(error, LL_ERROR_NOT_FOUND, "unknown method \"%s\"", name);
    ll_error_suggest(error, &suggestion);
    return NULL;
}

static void write_method(const ll_method *method, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "name"), method->name);
    ll_write_string(ll_write_key(out, "summary"), method->summary);
    ll_write_string(ll_write_key(out, "paramStructure"), "by-name");
    ll_write_bool(ll_write_key(out, "x-read-only"), ll__method_only_reads(method->name));
    ll_write_begin_array(ll_write_key(out, "params"));
    for (const ll_shape *param = method->params; param && param->name; param++)
        ll__shape_write_param(param, out);
    ll_write_end_array(out);
    ll_write_begin_object(ll_write_key(out, "result"));
    ll_write_string(ll_write_key(out, "name"), "result");
    ll__shape_write_schema(method->result, ll_write_key(out, "schema"));
    ll_write_end_object(out);
    ll_write_end_object(out);
}

static void write_components(ll_text *out) {
    ll_write_begin_object(out);
    ll_write_begin_object(ll_write_key(out, "schemas"));
    ll__shape_write_schema(LL_OBJECT_OF(FIELD), ll_write_key(out, "Field"));
    ll_write_end_object(out);
    ll_write_end_object(out);
}

/* OpenRPC has no place of its own for what a server sends unasked. */
static void write_notifications(ll_text *out) {
    ll_write_begin_object(out);
    for (const ll_shape *shape = ll__notifications; shape->name; shape++)
        ll__shape_write_schema(shape, ll_write_key(out, shape->name));
    ll_write_end_object(out);
}

static bool rpc_discover(ll_call *call) {
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "openrpc"), "1.2.6");
    ll_write_begin_object(ll_write_key(out, "info"));
    ll_write_string(ll_write_key(out, "title"), "livelink");
    ll_write_string(ll_write_key(out, "version"), LL_VERSION);
    ll_write_end_object(out);
    ll_write_begin_array(ll_write_key(out, "methods"));
    for (size_t i = 0; i < LL_COUNT(SECTIONS); i++)
        for (const ll_method *method = SECTIONS[i]; method->name; method++)
            write_method(method, out);
    ll__added_describe(ll_link_registry(call->service->link), out);
    ll_write_end_array(out);
    write_components(ll_write_key(out, "components"));
    write_notifications(ll_write_key(out, "x-notifications"));
    ll_write_end_object(out);
    return true;
}
