/* Reading and editing the live world. */
#include <inttypes.h>
#include <stdio.h>

#include "diff/live_edit.h"
#include "protocol/methods/record.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/streams/subscription.h"
#include "world/base/error.h"
#include "world/ecs/entity_json.h"

static bool world_get(ll_call *call) {
    const ll_world *world = ll_link_world(call->service->link);
    const char *guid = ll__param_text(call, "entity");
    ll_entity entity = ll_world_find(world, ll_guid_parse(guid));
    if (!ll_entity_alive(world, entity)) {
        ll_fail(&call->error, LL_ERROR_NOT_FOUND, "there is no entity \"%s\"", guid);
        return ll_error_in_key(&call->error, "entity");
    }
    ll_entity_write_json(world, entity, NULL, 0, &call->result);
    return true;
}

static bool world_edit(ll_call *call) {
    ll_service *service = call->service;
    ll_write_begin_object(&call->result);
    ll__streams_notice(service, LL_EVENT_EDITING);
    bool applied = ll_live_edit(ll_link_world(service->link), ll_json_member(call->params, "ops"),
                                ll_write_key(&call->result, "created"), &call->error);
    ll__streams_notice(service, LL_EVENT_EDITED);
    if (!applied) return ll__refuse_ops(ll_json_member(call->params, "ops"), &call->error);
    ll__record_call(call, LL_LINE_WORLD);
    ll_write_end_object(&call->result);
    return ll__call_await_streams(call);
}

static bool world_hash(ll_call *call) {
    ll_world *world = ll_link_world(call->service->link);
    char hash[sizeof "0123456789abcdef"];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, ll_world_hash(world));
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "hash"), hash);
    ll_write_uint(ll_write_key(out, "tick"), ll_world_tick_count(world));
    ll_write_end_object(out);
    return true;
}

static bool world_verify(ll_call *call) {
    ll_write_begin_object(&call->result);
    ll_link_verify(call->service->link, &call->result);
    ll_write_end_object(&call->result);
    return true;
}

static const ll_shape EDIT_PARAMS[] = {LL_OPS_PARAM, LL_AUTHOR_PARAM, {0}};

static const ll_shape EDIT_RESULT[] = {
    {LL_REQUIRED("created", ARRAY, "A GUID for each create."), .of = &ll__string_shape},
    {0},
};

static const ll_shape HASH_RESULT[] = {
    {LL_REQUIRED("hash", STRING, "16 hexadecimal digits.")},
    {LL_REQUIRED("tick", COUNT, "The last tick that was computed.")},
    {0},
};

static const ll_shape VERIFY_RESULT[] = {
    {LL_REQUIRED("equal", BOOL, "There are no differences.")},
    {LL_REQUIRED("differences", OBJECT, "From the kept bake to the fresh."),
     .members = ll__changes_members},
    {LL_REQUIRED("stale", ARRAY, "Objects that keep the last good output of a failing converter."),
     .of = &ll__string_shape},
    {0},
};

const ll_method ll__world_methods[] = {
    {"world.get", "Returns a live entity.", LL_MEMBERS({LL_REQUIRED("entity", STRING, "A GUID.")}),
     &ll__entity_shape, world_get},
    {"world.edit", "Edits the live world as the game would, leaving the scene alone.", EDIT_PARAMS,
     LL_OBJECT_OF(EDIT_RESULT), world_edit},
    {"world.hash", "Hashes the live world, whatever its order in memory.", NULL,
     LL_OBJECT_OF(HASH_RESULT), world_hash},
    {"world.verify", "Compares the incremental bake with a fresh one.", NULL,
     LL_OBJECT_OF(VERIFY_RESULT), world_verify},
    {0},
};
