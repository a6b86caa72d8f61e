/* What a save would change in the files. */
#include "diff/files/scene_diff.h"
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/scene/files.h"

enum { LIMIT_DEFAULT = 1000, LIMIT_MAX = 100000, RESULT_BYTES_MAX = 16 << 20 };

typedef struct listing {
    ll_text *out;
    ll_scene_file file;
    uint64_t limit, total;
} listing;

static void write_change(void *context, const char *id, const char *path, const cJSON *before,
                         const cJSON *after) {
    listing *list = context;
    ll_text *out = list->out;
    if (list->total++ >= list->limit || out->size > RESULT_BYTES_MAX) return;
    ll_text guid = {0};
    if (list->file.prefab && !list->file.is_subscene && id[0])
        ll_text_printf(&guid, "%s:", list->file.prefab);
    ll_text_add(&guid, id);
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "file"), list->file.path);
    ll_write_string(ll_write_key(out, "id"), ll_text_string(&guid));
    ll_write_string(ll_write_key(out, "path"), path);
    if (before) ll_write_json(ll_write_key(out, "old"), before);
    if (after) ll_write_json(ll_write_key(out, "new"), after);
    ll_write_end_object(out);
    ll_text_free(&guid);
}

static bool compare_file(const ll_scene *scene, uint32_t number, listing *list, ll_error *error) {
    list->file = ll_scene_get_file(scene, number);
    if (!list->file.unsaved) return true;
    ll_text edited = {0};
    ll_scene_file_write(scene, number, &edited);
    ll_scene_text before = {0}, after = {0};
    bool read = (!list->file.known.size || ll_scene_text_read(&before, list->file.known, error)) &&
                ll_scene_text_read(&after, ll__span_of(&edited), error);
    if (read) ll_scene_diff(&before, &after, write_change, list);
    ll_scene_text_free(&before);
    ll_scene_text_free(&after);
    ll_text_free(&edited);
    return read;
}

static bool scene_unsaved(ll_call *call) {
    const ll_scene *scene = ll_link_scene(call->service->link);
    ll_text *out = &call->result;
    listing list = {.out = out, .limit = ll__param_count(call, "limit", LIMIT_DEFAULT)};
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "changes"));
    for (uint32_t number = 0; number < ll_scene_file_count(scene); number++)
        if (!compare_file(scene, number, &list, &call->error)) return false;
    ll_write_end_array(out);
    ll_write_uint(ll_write_key(out, "total"), list.total);
    ll_write_end_object(out);
    return true;
}

static const ll_shape PARAMS[] = {
    {LL_OPTIONAL("limit", COUNT, "How many changes to list; 1,000 if absent."), .max = LIMIT_MAX},
    {0},
};

static const ll_shape CHANGE[] = {
    {LL_REQUIRED("file", STRING, "The scene or prefab, from the project root.")},
    {LL_REQUIRED("id", STRING, "The object; empty for what is outside \"objects\".")},
    {LL_REQUIRED("path", STRING, "Into the object: empty for all of it, /$after for its place.")},
    {LL_OPTIONAL("old", ANY, "What the file has, if anything.")},
    {LL_OPTIONAL("new", ANY, "What a save would write, if anything.")},
    {0},
};

static const ll_shape RESULT[] = {
    {LL_REQUIRED("changes", ARRAY, "By file and object."), .of = LL_OBJECT_OF(CHANGE)},
    {LL_REQUIRED("total", COUNT, "Counts those past the end of the list too.")},
    {0},
};

const ll_method ll__unsaved_methods[] = {
    {"scene.unsaved", "Lists how the scene differs from its files, by object and field.", PARAMS,
     LL_OBJECT_OF(RESULT), scene_unsaved},
    {0},
};
