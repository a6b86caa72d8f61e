#include "diff/conflicts.h"

#include <string.h>

#include "diff/object_merge.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"
#include "world/scene/edit.h"
#include "world/scene/types.h"

static char *copy_text(const char *text) {
    if (!text) return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(ll_alloc(size), text, size);
}

static char *copy_json(const cJSON *value) {
    ll_text text = {0};
    if (value) ll_write_json(&text, value);
    return text.data;
}

static size_t size_of(const ll_conflict *conflict) {
    return strlen(conflict->id) + strlen(conflict->path) + strlen(conflict->file) +
           (conflict->lost ? strlen(conflict->lost) : 0) +
           (conflict->won ? strlen(conflict->won) : 0);
}

static void remove_run(ll_conflicts *conflicts, uint32_t first, uint32_t count) {
    if (count == 0) return;
    ll_conflict *run = conflicts->list.items + first;
    for (ll_conflict *conflict = run; conflict < run + count; conflict++) {
        conflicts->bytes -= size_of(conflict);
        char *texts[] = {conflict->id, conflict->path, conflict->file, conflict->lost,
                         conflict->won};
        for (size_t i = 0; i < LL_COUNT(texts); i++)
            ll_free(texts[i]);
    }
    conflicts->list.count -= count;
    memmove(run, run + count, (conflicts->list.count - first) * sizeof *run);
}

static void push(ll_conflicts *conflicts, ll_conflict conflict) {
    conflicts->bytes += size_of(&conflict);
    while (conflicts->list.count >= LL_CONFLICTS_MAX ||
           (conflicts->list.count > 0 && conflicts->bytes > LL_CONFLICTS_BYTES_MAX)) {
        /* Many at a time, so that a full list is not moved for each new one. */
        uint32_t count = conflicts->list.count / 16 + 1;
        remove_run(conflicts, 0, count);
        conflicts->dropped += count;
    }
    if (conflict.number <= conflicts->last_number) conflict.number = conflicts->last_number + 1;
    conflicts->last_number = conflict.number;
    ll_vec_push(&conflicts->list, conflict);
}

void ll_conflicts_add(ll_conflicts *conflicts, const char *id, const char *path, const cJSON *lost,
                      const cJSON *won, const char *file) {
    push(conflicts, (ll_conflict){0, copy_text(id), copy_text(path), copy_text(file),
                                  copy_json(lost), copy_json(won)});
}

void ll_conflicts_copy(ll_conflicts *conflicts, const ll_conflict *conflict) {
    push(conflicts, (ll_conflict){conflict->number, copy_text(conflict->id),
                                  copy_text(conflict->path), copy_text(conflict->file),
                                  copy_text(conflict->lost), copy_text(conflict->won)});
}

void ll_conflicts_take(ll_conflicts *conflicts, ll_conflicts *from) {
    LL_VEC_EACH (const ll_conflict, conflict, &from->list)
        push(conflicts, *conflict);
    conflicts->dropped += from->dropped;
    ll_vec_free(&from->list);
    *from = (ll_conflicts){0};
}

const ll_conflict *ll_conflicts_find(const ll_conflicts *conflicts, uint64_t number) {
    LL_VEC_EACH (const ll_conflict, conflict, &conflicts->list) {
        if (conflict->number == number) return conflict;
    }
    return NULL;
}

void ll_conflicts_remove(ll_conflicts *conflicts, uint64_t number) {
    const ll_conflict *conflict = ll_conflicts_find(conflicts, number);
    if (conflict) remove_run(conflicts, (uint32_t)(conflict - conflicts->list.items), 1);
}

void ll_conflicts_free(ll_conflicts *conflicts) {
    remove_run(conflicts, 0, conflicts->list.count);
    ll_vec_free(&conflicts->list);
    conflicts->dropped = 0;
}

void ll_conflict_write(const ll_conflict *conflict, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "conflict"), conflict->number);
    ll_write_string(ll_write_key(out, "id"), conflict->id);
    ll_write_string(ll_write_key(out, "path"), conflict->path);
    ll_write_string(ll_write_key(out, "file"), conflict->file);
    if (conflict->lost)
        ll_write_raw(ll_write_key(out, "lost"), conflict->lost, strlen(conflict->lost));
    if (conflict->won) ll_write_raw(ll_write_key(out, "won"), conflict->won, strlen(conflict->won));
    ll_write_end_object(out);
}

/* An id in the conflict's own file, spelled in full. */
static cJSON *full_id(const ll_conflict *conflict, const cJSON *local) {
    if (!cJSON_IsString(local)) return cJSON_CreateNull();
    const char *colon = strrchr(conflict->id, ':');
    ll_text id = {0};
    ll_text_printf(&id, "%.*s%s", colon ? (int)(colon - conflict->id) + 1 : 0, conflict->id,
                   local->valuestring);
    cJSON *json = cJSON_CreateString(id.data);
    ll_text_free(&id);
    return json;
}

/* The file may have deleted a whole branch, of which only this object was edited. */
static void drop_missing_parent(const ll_conflict *conflict, const ll_scene *scene, cJSON *entry) {
    cJSON *parent = full_id(conflict, ll_json_member(entry, "parent"));
    if (cJSON_IsString(parent) && !strchr(conflict->id, ':') &&
        !ll_scene_find(scene, ll_guid_parse(parent->valuestring)))
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "parent");
    cJSON_Delete(parent);
}

static bool describe_put(const ll_conflict *conflict, const ll_scene *scene, const cJSON *lost,
                         cJSON *op, ll_error *error) {
    if (!conflict->path[0]) {
        drop_missing_parent(conflict, scene,
                            ll_json_put(op, "object", cJSON_Duplicate(lost, true)));
        return true;
    }
    const ll_object *object = ll_scene_require(scene, conflict->id, error);
    if (!object) return false;
    const char *text = ll_object_text(object);
    if (!text) return ll_fail(error, LL_ERROR_CONFLICT, "\"%s\" has no entry", conflict->id);
    if (strcmp(conflict->path, LL_PLACE_PATH) != 0)
        return ll_object_set(ll_json_put(op, "object", ll_json_parse_exact(text)), conflict->path,
                             lost, error);
    cJSON_AddStringToObject(op, "text", text);
    ll_json_put(op, "after", full_id(conflict, lost));
    return true;
}

static cJSON *types_ops(const ll_conflict *conflict, const ll_scene *scene, ll_error *error) {
    const char *text = ll_scene_types_text(scene, conflict->id);
    cJSON *lost = ll_json_parse_exact(conflict->lost);
    cJSON *frame = cJSON_CreateObject();
    ll_json_put(frame, "types", ll_json_parse_exact(text ? text : "{}"));
    cJSON *ops = ll_object_set(frame, conflict->path, lost, error) ? cJSON_CreateArray() : NULL;
    if (ops) {
        cJSON *types = cJSON_DetachItemFromObjectCaseSensitive(frame, "types");
        cJSON_AddItemToArray(ops,
                             ll_types_op(conflict->id, NULL, types ? types : cJSON_CreateObject()));
    }
    cJSON_Delete(frame);
    cJSON_Delete(lost);
    return ops;
}

cJSON *ll_conflict_ops(const ll_conflict *conflict, const ll_scene *scene, ll_error *error) {
    const char *colon = strrchr(conflict->id, ':');
    if (!*(colon ? colon + 1 : conflict->id) && ll_pointer_within(conflict->path, "/types"))
        return types_ops(conflict, scene, error);
    cJSON *ops = cJSON_CreateArray();
    bool deletes = !conflict->path[0] && !conflict->lost;
    cJSON *op = ll_ops_add(ops, deletes ? "delete" : "put", conflict->id);
    cJSON *lost = ll_json_parse_exact(conflict->lost);
    bool described = deletes || describe_put(conflict, scene, lost, op, error);
    cJSON_Delete(lost);
    if (described) return ops;
    cJSON_Delete(ops);
    return NULL;
}
