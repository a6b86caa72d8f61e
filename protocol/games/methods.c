/* The `game.*` methods. */
#include <inttypes.h>

#include "protocol/games/declarations.h"
#include "protocol/games/onlookers.h"
#include "protocol/games/shapes.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/methods/subscribe.h"
#include "protocol/methods/table.h"
#include "world/base/error.h"
#include "world/base/pointer.h"

enum {
    RESUMED_BYTES_MAX = 512 << 20, /* In all of a game's calls. */
    VALUES_BYTES_MAX = 16 << 10,   /* For each entity. */
};

static ll_attached *find_game(const ll_call *call) {
    LL_VEC_EACH (ll_attached *, game, &call->service->games.attached)
        if ((*game)->base.session == call->session) return *game;
    return NULL;
}

static ll_attached *require_game(ll_call *call) {
    ll_attached *game = find_game(call);
    if (!game) ll_fail(&call->error, LL_ERROR_INVALID, "call game.attach on this connection first");
    return game;
}

static bool check_guid(const char *spelling, ll_error *error) {
    return !ll_guid_is_null(ll_guid_parse(spelling)) ||
           ll_fail(error, LL_ERROR_INVALID, "\"%s\" is not a GUID", spelling);
}

typedef bool item_check(void *context, const cJSON *item, ll_error *error);

/* Checks each item of a parameter that is an array, or each member of one that is an object. */
static bool check_each(ll_call *call, const char *name, item_check *check, void *context) {
    const cJSON *item;
    size_t index = 0;
    cJSON_ArrayForEach (item, ll_json_member(call->params, name)) {
        if (!check(context, item, &call->error)) {
            if (item->string)
                ll_error_in_key(&call->error, item->string);
            else
                ll_error_in_index(&call->error, index);
            return ll_error_in_key(&call->error, name);
        }
        index++;
    }
    return true;
}

static bool expect_member(const cJSON *object, const char *key, cJSON_bool (*is)(const cJSON *),
                          const char *wanted, ll_error *error) {
    const cJSON *member = ll_json_member(object, key);
    return is(member) || ll_json_expected(error, wanted, member) || ll_error_in_key(error, key);
}

static size_t json_size(const cJSON *value) {
    ll_text text = {0};
    ll_write_json(&text, value);
    size_t size = text.size;
    ll_text_free(&text);
    return size;
}

/* --- game.attach --- */

static bool check_type_name(void *context, const cJSON *name, ll_error *error) {
    const ll_call *call = context;
    return ll_json_member(ll_json_member(call->params, "types"), name->valuestring) ||
           ll_schema_require(ll_link_schema(call->service->link), name->valuestring,
                             LL_SIDE_RUNTIME, error);
}

static bool check_fields(void *context, const cJSON *fields, ll_error *error) {
    (void)context;
    return cJSON_IsObject(fields) || ll_json_expected(error, "an object of fields", fields);
}

static bool game_attach(ll_call *call) {
    if (!ll__subscribe_check_room(call)) return false;
    if (find_game(call))
        return ll_fail(&call->error, LL_ERROR_CONFLICT, "this connection has a game already");
    if (call->service->games.attached.count == LL_GAMES_MAX)
        return ll_fail(&call->error, LL_ERROR_LIMIT, "at most %d games may be attached",
                       LL_GAMES_MAX);
    ll_text declared = {0};
    /* A recording cannot be edited, so the types wait for the live scene. */
    bool attaches = check_each(call, "types", check_fields, NULL) &&
                    check_each(call, "any", check_type_name, call) &&
                    (call->service->playback.active ||
                     ll__game_types_declare(call->service, call->params, &declared, &call->error));
    if (attaches) {
        ll_attached *game = ll__attached_open(call->session, cJSON_Duplicate(call->params, true));
        ll_text *out = &call->result;
        ll_write_begin_object(out);
        ll_write_uint(ll_write_key(out, "subscription"), game->base.id);
        ll_write_uint(ll_write_key(out, "revision"), ll_link_revision(call->service->link));
        ll__write_items("declared", &declared, out);
        ll_write_end_object(out);
    }
    ll_text_free(&declared);
    return attaches;
}

/* --- game.resume --- */

static bool check_held(void *context, const cJSON *entity, ll_error *error) {
    (void)context;
    if (!expect_member(entity, "guid", cJSON_IsString, "a GUID", error)) return false;
    if (!check_guid(ll_json_text(entity, "guid"), error)) return ll_error_in_key(error, "guid");
    return !ll_json_member(entity, "components") ||
           expect_member(entity, "components", cJSON_IsObject, "an object", error);
}

static bool game_resume(ll_call *call) {
    ll_attached *game = require_game(call);
    if (!game || !check_each(call, "entities", check_held, NULL)) return false;
    if (!game->resuming)
        return ll_fail(&call->error, LL_ERROR_CONFLICT,
                       "this game is not resuming: attach with \"resume\": true");
    const cJSON *entities = ll_json_member(call->params, "entities");
    size_t bytes = game->resumed_bytes + json_size(entities) +
                   (size_t)cJSON_GetArraySize(entities) * sizeof(ll_holding);
    if (bytes > RESUMED_BYTES_MAX)
        return ll_fail(&call->error, LL_ERROR_LIMIT, "a game may resume with at most %d MiB",
                       RESUMED_BYTES_MAX >> 20);

    ll_text text = {0};
    for (const cJSON *entity = entities->child; entity; entity = entity->next) {
        ll_text_truncate(&text, 0);
        ll_write_json(&text, entity);
        ll__ledger_hold(&game->ledger, ll_json_text(entity, "guid"),
                        ll_json_member(entity, "components") ? text.data : NULL);
    }
    ll_text_free(&text);
    game->resumed_bytes = bytes;
    game->resuming = ll__param_flag(call, "more");
    ll_write_null(&call->result);
    return true;
}

/* --- game.ack --- */

static bool check_rejection(void *context, const cJSON *rejection, ll_error *error) {
    const ll_attached *game = context;
    if (!expect_member(rejection, "index", cJSON_IsNumber, "a number", error) ||
        !expect_member(rejection, "reason", cJSON_IsString, "a string", error))
        return false;
    double index = ll_json_member(rejection, "index")->valuedouble;
    uint32_t count = game->ledger.offers.count;
    if (index >= 0 && index < count && index == (uint32_t)index) return true;
    ll_fail(error, LL_ERROR_INVALID, "expected one of the batch's %u changes, from 0", count);
    return ll_error_in_key(error, "index");
}

static bool game_ack(ll_call *call) {
    ll_attached *game = require_game(call);
    if (!game) return false;
    uint64_t batch = ll__param_count(call, "batch", 0);
    if (!game->awaiting || batch != game->batch) {
        ll_fail(&call->error, LL_ERROR_CONFLICT, "batch %" PRIu64 " awaits no answer", batch);
        return ll_error_in_key(&call->error, "batch");
    }
    if (!check_each(call, "rejected", check_rejection, game)) return false;
    const cJSON *rejection;
    cJSON_ArrayForEach (rejection, ll_json_member(call->params, "rejected")) {
        uint32_t index = (uint32_t)ll_json_member(rejection, "index")->valuedouble;
        game->ledger.offers.items[index].reason = ll_json_text(rejection, "reason");
    }
    ll__attached_settle(game);
    ll_write_null(&call->result);
    return true;
}

/* --- game.report --- */

static bool check_values(void *context, const cJSON *values, ll_error *error) {
    (void)context;
    if (!check_guid(values->string, error)) return false;
    if (!cJSON_IsObject(values)) return ll_json_expected(error, "an object of values", values);
    ll_pointer pointer;
    for (const cJSON *value = values->child; value; value = value->next)
        if (!ll_pointer_parse(&pointer, value->string, error))
            return ll_error_in_key(error, value->string);
    return json_size(values) <= VALUES_BYTES_MAX ||
           ll_fail(error, LL_ERROR_LIMIT, "an entity's values may take at most %d bytes",
                   VALUES_BYTES_MAX);
}

static bool game_report(ll_call *call) {
    ll_attached *game = require_game(call);
    if (!game || !check_each(call, "values", check_values, NULL)) return false;
    const cJSON *values;
    cJSON_ArrayForEach (values, ll_json_member(call->params, "values")) {
        ll_guid guid = ll_guid_parse(values->string);
        if (!ll__onlookers_watch(call->service, guid)) continue;
        ll_map_entry *entry = ll_map_insert(&game->values, ll_guid_key(guid));
        cJSON_Delete(entry->pointer);
        entry->pointer = cJSON_Duplicate(values, true);
        ll__onlookers_stir(call->service);
    }
    ll_write_null(&call->result);
    return true;
}

/* --- Looking on --- */

static bool game_list(ll_call *call) {
    ll_write_begin_object(&call->result);
    ll__games_write(call->service, NULL, ll_write_key(&call->result, "games"));
    ll_write_end_object(&call->result);
    return true;
}

typedef struct watch_count {
    const ll_service *service;
    uint32_t total;
} watch_count;

static bool check_watched(void *context, const cJSON *guid, ll_error *error) {
    watch_count *count = context;
    if (!check_guid(guid->valuestring, error)) return false;
    count->total += !ll__onlookers_watch(count->service, ll_guid_parse(guid->valuestring));
    return count->total <= LL_GAME_WATCHED_MAX ||
           ll_fail(error, LL_ERROR_LIMIT, "all clients together may watch at most %d entities",
                   LL_GAME_WATCHED_MAX);
}

static bool game_subscribe(ll_call *call) {
    watch_count count = {call->service, ll__onlookers_watched_count(call->service)};
    if (!ll__subscribe_check_room(call) || !check_each(call, "entities", check_watched, &count))
        return false;
    const cJSON *entities = ll_json_member(call->params, "entities");
    return ll__subscribe_reply(call, ll__onlooker_open(call->session, entities));
}

static const ll_shape NOTHING = {.kind = LL_SHAPE_NULL};

const ll_method ll__game_methods[] = {
    {"game.attach", "Declares a game's types, and sends it game.batch and game.watched.",
     ll__game_attach_params, LL_OBJECT_OF(ll__game_attach_result), game_attach},
    {"game.resume", "Says what a game holds already, so that only the difference is sent.",
     ll__game_resume_params, &NOTHING, game_resume},
    {"game.ack", "Accepts or rejects each change of a batch, and lets the next one come.",
     ll__game_ack_params, &NOTHING, game_ack},
    {"game.report", "Replaces the runtime values shown for watched entities.",
     ll__game_report_params, &NOTHING, game_report},
    {"game.list", "Lists the attached games.", NULL, LL_OBJECT_OF(ll__game_list_result), game_list},
    {"game.subscribe", "Sends game.changed, with the games as game.list gives them.",
     ll__game_subscribe_params, LL_OBJECT_OF(ll__subscription_result), game_subscribe},
    {0},
};
