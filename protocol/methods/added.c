#include "protocol/methods/added.h"

#include "diff/call.h"
#include "protocol/methods/record.h"
#include "protocol/methods/shapes.h"
#include "protocol/streams/subscription.h"
#include "world/schema/json_schema.h"

static const ll_shape AUTHOR[] = {LL_AUTHOR_PARAM, {0}};

/* --- Calling --- */

/* Moves the method's own parameters out of the call's, which are left with the protocol's. */
static cJSON *take_own_params(ll_call *call) {
    if (!cJSON_IsObject(call->params)) return NULL;
    cJSON *own = call->params;
    cJSON *author = cJSON_DetachItemFromObjectCaseSensitive(own, "author");
    call->params = cJSON_CreateObject();
    if (author) ll_json_put(call->params, "author", author);
    return own;
}

/* A call that failed is recorded too: it may have changed something all the same. */
static void record(ll_call *call, const char *method, const cJSON *params, bool failed) {
    if (!cJSON_IsObject(call->params)) {
        cJSON_Delete(call->params);
        call->params = cJSON_CreateObject();
    }
    ll_json_put(call->params, "method", cJSON_CreateString(method));
    if (params) ll_json_put(call->params, "params", cJSON_Duplicate(params, true));
    if (failed) ll_json_put(call->params, "failed", cJSON_CreateTrue());
    ll__record_call(call, LL_LINE_CALL);
}

static bool run_recorded(ll_call *call, const ll_method_desc *method, const cJSON *params) {
    ll_service *service = call->service;
    if (!ll__playback_require_live(service, &call->error)) return false;
    ll__streams_notice(service, LL_EVENT_EDITING);
    ll_call_outcome outcome =
        ll_link_call(service->link, method, params, &call->result, &call->error);
    ll__streams_notice(service, LL_EVENT_EDITED);
    if (outcome != LL_CALL_REFUSED) record(call, method->name, params, outcome == LL_CALL_FAILED);
    return outcome == LL_CALL_DONE && ll__call_await_streams(call);
}

bool ll__added_run(ll_call *call, const ll_method_desc *method) {
    cJSON *params = take_own_params(call);
    bool done = ll__params_check(call->params, AUTHOR, &call->error);
    if (done && method->read_only)
        done = ll_link_call(call->service->link, method, params, &call->result, &call->error) ==
               LL_CALL_DONE;
    else if (done)
        done = run_recorded(call, method, params);
    cJSON_Delete(params);
    return done;
}

/* --- Describing --- */

static void write_schema(const ll_field *field, ll_text *out) {
    cJSON *schema = ll_field_json_schema(field);
    ll_write_json(out, schema);
    cJSON_Delete(schema);
}

static void write_param(const ll_field *field, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "name"), field->name);
    ll_write_string(ll_write_key(out, "summary"), field->description ? field->description : "");
    ll_write_bool(ll_write_key(out, "required"), false);
    write_schema(field, ll_write_key(out, "schema"));
    ll_write_end_object(out);
}

static void write_method(const ll_schema *schema, const ll_method_desc *method, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "name"), method->name);
    ll_write_string(ll_write_key(out, "summary"), method->description ? method->description : "");
    ll_write_string(ll_write_key(out, "paramStructure"), "by-name");
    ll_write_bool(ll_write_key(out, "x-read-only"), method->read_only);
    ll_write_begin_array(ll_write_key(out, "params"));
    const ll_field *params = ll_method_field(schema, method->params);
    for (uint32_t i = 0; i < params->count; i++)
        write_param(&params->fields[i], out);
    ll__shape_write_param(AUTHOR, out);
    ll_write_end_array(out);
    ll_write_begin_object(ll_write_key(out, "result"));
    ll_write_string(ll_write_key(out, "name"), "result");
    write_schema(ll_method_field(schema, method->result), ll_write_key(out, "schema"));
    ll_write_end_object(out);
    ll_write_end_object(out);
}

void ll__added_describe(const ll_registry *registry, ll_text *out) {
    LL_VEC_EACH (const ll_method_desc, method, &registry->methods)
        write_method(registry->schema, method, out);
}
