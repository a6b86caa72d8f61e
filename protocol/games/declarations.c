#include "protocol/games/declarations.h"

#include "protocol/methods/scene_edit.h"
#include "world/base/error.h"

/* A copy of those that differ from the scene's. */
static cJSON *find_differing(const ll_service *service, const cJSON *params) {
    cJSON *differing = cJSON_CreateObject();
    const cJSON *fields;
    cJSON_ArrayForEach (fields, ll_json_member(params, "types"))
        if (!ll_schema_agrees(ll_link_schema(service->link), fields->string, fields, ""))
            ll_json_put(differing, fields->string, cJSON_Duplicate(fields, true));
    return differing;
}

/* From "/0/types/Enemy" to "/types/Enemy". */
static bool lead_from_params(ll_error *error) {
    char path[sizeof error->path];
    ll_copy_text(path, sizeof path, error->path[0] ? error->path + sizeof "/0" - 1 : "/types");
    return ll_error_at(error, path);
}

static bool edit_as_game(ll_service *service, const char *name, const cJSON *ops, ll_error *error) {
    ll_text author = {0};
    ll_text_printf(&author, "game:%s", name);
    ll_edit edit = {.ops = ops, .author = author.data, .label = "Declare a game's types"};
    ll_edit_result result;
    bool done = ll__service_edit(service, &edit, &result, error) || lead_from_params(error);
    if (done) ll_edit_result_free(&result);
    ll_text_free(&author);
    return done;
}

bool ll__game_types_declare(ll_service *service, const cJSON *params, ll_text *declared,
                            ll_error *error) {
    cJSON *ops = ll_json_parse_exact("[{\"op\": \"declare\"}]");
    const cJSON *types = ll_json_put(ops->child, "types", find_differing(service, params));
    bool done = !types->child || edit_as_game(service, ll_json_text(params, "name"), ops, error);
    for (const cJSON *type = types->child; declared && type; type = type->next)
        ll_write_string(declared, type->string);
    cJSON_Delete(ops);
    return done;
}

bool ll__game_types_agree(const ll_service *service, const cJSON *params, ll_error *error) {
    cJSON *types = find_differing(service, params);
    bool agree =
        !types->child || ll_fail(error, LL_ERROR_CONFLICT,
                                 "the scene's type \"%s\" is no longer as this game declared it",
                                 types->child->string);
    cJSON_Delete(types);
    return agree;
}
