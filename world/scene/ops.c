/* Running a transaction's operations, and what they all need. */
#include "world/scene/ops.h"
#include "world/scene/census.h"

#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"

enum { OP_KEYS_MAX = 12 };
/* Only a transaction that has made this many objects has the rest of its work counted, and again
 * whenever that has doubled. */
enum { GROWTH_BEFORE_CENSUS = 1 << 14 };

typedef struct op_kind {
    const char *name;
    bool (*run)(ll__op *op, ll_error *error);
    const char *keys[OP_KEYS_MAX];
} op_kind;

static const op_kind OP_KINDS[] = {
    {"set", ll__op_set, {"op", "id", "path", "value"}},
    {"unset", ll__op_unset, {"op", "id", "path"}},
    {"create",
     ll__op_create,
     {"op", "id", "name", "parent", "before", "active", "mode", "prefab", "components"}},
    {"delete", ll__op_delete, {"op", "id"}},
    {"move", ll__op_move, {"op", "id", "parent", "before", "keepWorld"}},
    {"duplicate", ll__op_duplicate, {"op", "id", "ids"}},
    {"paste", ll__op_paste, {"op", "objects", "folder", "parent", "ids"}},
    {"put", ll__op_put, {"op", "id", "text", "object", "after", "gap", "keepWorld"}},
    {"declare", ll__op_declare, {"op", "prefab", "types", "whole", "text"}},
    {"revert", ll__op_revert, {"op", "id", "path"}},
    {"apply", ll__op_apply, {"op", "id", "path"}},
    {"makePrefab", ll__op_make_prefab, {"op", "id", "prefab"}},
    {"newPrefab", ll__op_new_prefab, {"op", "prefab", "text"}},
    {"open", ll__op_open, {"op", "id"}},
    {"close", ll__op_close, {"op", "id"}},
};

bool ll__open_prefab_of(ll_scene *scene, const char *id, ll_error *error) {
    ll_path file;
    if (!ll__split_entry(id, &file)) return true;
    ll_path path;
    ll_error ignored;
    bool on_disk = ll_path_resolve(&path, ll_scene_folder(scene), file.text, &ignored) &&
                   scene->host->exists(scene->host->context, path.text);
    return !(on_disk || ll__holder_of_file(scene, file.text)) ||
           ll__file_open(scene, file.text, error);
}

ll_object *ll__op_object(ll__op *op, const char *key, ll_error *error) {
    const cJSON *id = ll_json_member(op->json, key);
    ll_object *object = NULL;
    if (!cJSON_IsString(id))
        ll_json_expected(error, "an id in a string", id);
    else if ((object = ll__find(op->scene, ll_guid_parse(id->valuestring))))
        return object;
    else if (ll__open_prefab_of(op->scene, id->valuestring, error))
        object = (ll_object *)ll_scene_require(op->scene, id->valuestring, error);
    if (!object) {
        error->path[0] = '\0';
        ll_error_in_key(error, key);
    }
    return object;
}

bool ll__op_optional_object(ll__op *op, const char *key, ll_object **object, ll_error *error) {
    const cJSON *id = ll_json_member(op->json, key);
    bool given = id && !cJSON_IsNull(id);
    *object = given ? ll__op_object(op, key, error) : NULL;
    return !given || *object;
}

bool ll__op_target(const ll__op *op, ll__target *target, ll_error *error) {
    const cJSON *path = ll_json_member(op->json, "path");
    bool valid = cJSON_IsString(path)
                     ? ll__target_parse(op->scene, target, path->valuestring, error)
                     : ll_json_expected(error, "a JSON Pointer in a string", path);
    return valid || ll_error_at(error, "/path");
}

bool ll__op_check_free(const ll_object *object, const char *action, ll_error *error) {
    if (ll__instance_of(object))
        ll_fail(error, LL_ERROR_INVALID,
                "a member of a prefab instance cannot be %s; do that in the prefab", action);
    else if (object == ll_object_prefab_root(object))
        ll_fail(error, LL_ERROR_INVALID, "a prefab's root cannot be %s", action);
    else
        return true;
    return ll_error_at(error, "/id");
}

void ll__op_created(const ll__op *op, const ll_object *object) {
    ll__id id;
    ll_write_string(op->report->created, ll_guid_spell(op->scene->pool, object->guid, id.text));
}

void ll__op_choose(ll__op *op, const char *key, cJSON *value) {
    if (!op->chosen) op->chosen = cJSON_Duplicate(op->json, true);
    ll_json_put(op->chosen, key, value);
}

/* 60 random bits, so that ids made on different branches do not meet in a merge. */
void ll__new_id(const ll_scene *scene, const ll_document *document, ll__id *id) {
    enum { LENGTH = 12 };
    static const char DIGITS[] = "0123456789abcdefghjkmnpqrstvwxyz";
    ll_guid guid;
    ll_error ignored;
    do {
        uint64_t bits = scene->host->random(scene->host->context);
        for (int i = 0; i < LENGTH; i++, bits >>= 5)
            id->text[i] = DIGITS[bits & 31];
        id->text[LENGTH] = '\0';
    } while (ll__guid_in(document, id->text, &guid, &ignored) && ll__find(scene, guid));
}

static bool run_op(ll__op *op, ll_error *error) {
    if (!cJSON_IsObject(op->json)) return ll_json_expected(error, "an operation", op->json);
    const cJSON *name = ll_json_member(op->json, "op");
    if (!cJSON_IsString(name)) {
        ll_json_expected(error, "the name of an operation, such as \"set\"", name);
        return ll_error_at(error, "/op");
    }
    for (const op_kind *kind = OP_KINDS; kind < OP_KINDS + LL_COUNT(OP_KINDS); kind++)
        if (strcmp(kind->name, name->valuestring) == 0)
            return ll_json_check_keys(op->json, kind->keys, "key", error) && kind->run(op, error) &&
                   ll__finish_loading(op->scene, error);

    ll_suggestion suggestion = {.given = name->valuestring};
    for (size_t i = 0; i < LL_COUNT(OP_KINDS); i++)
        ll_suggestion_offer(&suggestion, OP_KINDS[i].name);
    ll_fail(error, LL_ERROR_INVALID, "unknown operation \"%s\"", name->valuestring);
    ll_error_suggest(error, &suggestion);
    return ll_error_at(error, "/op");
}

/* A move keeps the live pose only if the author did not also ask for a new one. */
static void drop_posed(ll_scene *scene, const ll_map *posed) {
    uint32_t kept = 0;
    LL_VEC_EACH (const ll_guid, guid, &scene->changes.carried) {
        const ll_object *above = posed->count > 0 ? ll__find(scene, *guid) : NULL;
        while (above && !ll_map_find(posed, ll_guid_key(above->guid)))
            above = ll_object_parent(above);
        if (!above) scene->changes.carried.items[kept++] = *guid;
    }
    scene->changes.carried.count = kept;
}

static bool run_ops(ll_scene *scene, const cJSON *ops, const ll_scene_report *report, ll_map *posed,
                    ll_error *error) {
    size_t index = 0;
    uint32_t start = scene->objects.count, growth = GROWTH_BEFORE_CENSUS;
    for (const cJSON *json = ops->child; json; json = json->next, index++) {
        if (scene->objects.count > start + growth) {
            if (!ll__census_of_ops(scene, json, error)) return false;
            growth = 2 * (scene->objects.count - start);
        }
        ll__op op = {scene, json, report, NULL, posed};
        bool done = run_op(&op, error);
        if (done) ll_write_json(report->ops, op.chosen ? op.chosen : json);
        cJSON_Delete(op.chosen);
        if (!done) return ll_error_in_index(error, index);
    }
    return true;
}

bool ll_scene_apply(ll_scene *scene, const cJSON *ops, const ll_scene_report *report,
                    ll_error *error) {
    if (!cJSON_IsArray(ops)) return ll_json_expected(error, "an array of operations", ops);
    ll_map posed = {0};
    ll__transaction_begin(scene);
    ll_write_begin_array(report->created);
    ll_write_begin_array(report->ops);
    bool applied = run_ops(scene, ops, report, &posed, error) && ll__begin_closing(scene, error);
    scene->refuses_misfits = false;
    ll_write_end_array(report->created);
    ll_write_end_array(report->ops);
    if (applied)
        drop_posed(scene, &posed);
    else
        ll_scene_rollback(scene);
    ll_map_free(&posed);
    return applied;
}
