/* Who changed what: a page of the log, field by field. */
#include "diff/history/state.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"
#include "world/scene/subscenes.h"

typedef struct page {
    const ll_scene *scene;
    ll_history_query *query;
    ll_text *out;
    const ll__logged *edit;
    const ll_step *step;
    uint32_t written;
    uint32_t fields_seen; /* In this step. */
    size_t bytes_compared;
    bool full;
} page;

static void write_change(const page *work, const char *id, const char *path, const cJSON *before,
                         const cJSON *after) {
    const ll__logged *edit = work->edit;
    ll_text *out = work->out;
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "revision"), edit->revision);
    ll_write_uint(ll_write_key(out, "tick"), edit->tick);
    if (edit->wall_ms) ll_write_uint(ll_write_key(out, "time"), edit->wall_ms);
    ll_write_string(ll_write_key(out, "author"), edit->author);
    ll_write_string(ll_write_key(out, "origin"), ll_origin_names[edit->origin]);
    if (edit->label) ll_write_string(ll_write_key(out, "label"), edit->label);
    if (edit->gesture) ll_write_string(ll_write_key(out, "gesture"), edit->gesture);
    ll_write_string(ll_write_key(out, "id"), id);
    ll_write_string(ll_write_key(out, "path"), path);
    if (before) ll_write_json(ll_write_key(out, "old"), before);
    if (after) ll_write_json(ll_write_key(out, "new"), after);
    ll_write_end_object(out);
}

static const cJSON *descend(const cJSON *value, const char *path) {
    ll_pointer pointer;
    ll_error ignored;
    if (!ll_pointer_parse(&pointer, path, &ignored)) return NULL;
    for (uint32_t i = 0; value && i < pointer.count; i++)
        value = ll_json_step(value, pointer.steps[i]);
    return value;
}

/* A change to more than was asked about is cut down to that. */
static void offer(page *work, const char *id, const char *path, const cJSON *before,
                  const cJSON *after) {
    ll_history_query *query = work->query;
    id = ll_scene_entry_guid(work->scene, id);
    if (query->id && strcmp(query->id, id) != 0) return;
    if (query->path && !ll_pointer_within(path, query->path)) {
        if (!ll_pointer_within(query->path, path)) return;
        before = descend(before, query->path + strlen(path));
        after = descend(after, query->path + strlen(path));
        path = query->path;
        if (before == after || ll_json_equal(before, after)) return;
    }
    if (work->fields_seen++ < query->place.fields) return;
    work->full = work->written == query->limit;
    if (work->full) return;
    write_change(work, id, path, before, after);
    work->written++;
    query->place.fields++;
}

static void visit_field(void *context, const char *path, const cJSON *before, const cJSON *after) {
    page *work = context;
    ll_text id = {0};
    ll_text field = {0};
    ll__field_name(work->step->id, path, &id, &field);
    offer(work, id.data, ll_text_string(&field), before, after);
    ll_text_free(&id);
    ll_text_free(&field);
}

static cJSON *id_or_null(const char *id) {
    return id ? cJSON_CreateString(id) : cJSON_CreateNull();
}

static void visit_step(page *work, const ll__kept_step *kept) {
    const char *wanted = work->query->id;
    const ll_step *step = &kept->step;
    size_t length = wanted ? ll__holder_length(wanted) : 0;
    const char *id = ll_scene_entry_guid(work->scene, step->id);
    if (wanted && (strncmp(id, wanted, length) != 0 || id[length])) return;
    work->full = work->bytes_compared > LL_LOG_PAGE_BYTES_MAX;
    if (work->full) return;
    work->bytes_compared += kept->bytes;
    work->step = step;
    work->fields_seen = 0;
    ll__step_each_field(work->scene, step, visit_field, work);
    if (!kept->moved) return;
    cJSON *before = id_or_null(step->before.previous);
    cJSON *after = id_or_null(step->after.previous);
    offer(work, step->id, LL_PLACE_PATH, before, after);
    cJSON_Delete(before);
    cJSON_Delete(after);
}

static void visit_edit(page *work, const ll__logged *edit) {
    ll_history_place *place = &work->query->place;
    if (edit->revision > place->revision) return;
    if (edit->revision < place->revision) *place = (ll_history_place){.revision = edit->revision};
    if (work->query->author && strcmp(work->query->author, edit->author) != 0) return;
    work->edit = edit;
    for (; place->steps < edit->step_count; place->steps++, place->fields = 0) {
        visit_step(work, &edit->steps[edit->step_count - 1 - place->steps]);
        if (work->full) return;
    }
}

bool ll_history_write_changes(const ll_history *history, ll_history_query *query, ll_text *out) {
    const ll__log *log = &history->log;
    page work = {ll_link_scene(history->desc.link), query, .out = out};
    ll_write_begin_array(out);
    for (uint64_t number = log->end; !work.full && number > log->first; number--)
        visit_edit(&work, ll__log_at(log, number - 1));
    ll_write_end_array(out);
    return work.full;
}

uint64_t ll_history_horizon(const ll_history *history) {
    return history->log.horizon;
}
