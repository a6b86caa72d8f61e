/* The operation `newPrefab`: adds a prefab that has no file yet, from the text of that file. */
#include "world/base/error.h"
#include "world/scene/ops.h"

bool ll__op_new_prefab(ll__op *op, ll_error *error) {
    const cJSON *path = ll_json_member(op->json, "prefab");
    const cJSON *text = ll_json_member(op->json, "text");
    if (!cJSON_IsString(path))
        return ll_json_expected(error, "the new file's path in a string", path) ||
               ll_error_at(error, "/prefab");
    if (!cJSON_IsString(text))
        return ll_json_expected(error, "the new file's text in a string", text) ||
               ll_error_at(error, "/text");
    if (ll__prefab_create(op->scene, path->valuestring, text->valuestring, error) &&
        ll__finish_loading(op->scene, error))
        return true;
    return ll_error_at(error, error->line ? "/text" : "/prefab");
}
