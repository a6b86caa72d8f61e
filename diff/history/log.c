/* The latest edits, as the text of their steps. Fields are compared only when someone asks, so an
 * edit pays for no more than a copy. Each object's steps are chained, newest first. */
#include "diff/history/state.h"
#include "world/base/pointer.h"

enum { STEP_BITS = 28 };

/* Never 0, which ends a chain. */
static uint64_t address_of(uint64_t number, uint32_t step) {
    return (number + 1) << STEP_BITS | step;
}

static const ll__kept_step *step_at(const ll__log *log, uint64_t address, const ll__logged **edit) {
    if (address >> STEP_BITS <= log->first) return NULL;
    *edit = ll__log_at(log, (address >> STEP_BITS) - 1);
    return &(*edit)->steps[address & ((1U << STEP_BITS) - 1)];
}

static const ll__kept_step *latest_step(const ll__log *log, const char *id,
                                        const ll__logged **edit) {
    const ll_map_entry *entry = ll_map_find(&log->latest, ll__id_key(id));
    return entry ? step_at(log, entry->number, edit) : NULL;
}

static void forget_oldest(ll__log *log) {
    ll__logged *edit = ll__log_at(log, log->first);
    for (uint32_t i = 0; i < edit->step_count; i++) {
        uint64_t key = ll__id_key(edit->steps[i].step.id);
        if (ll_map_find(&log->latest, key)->number == address_of(log->first, i))
            ll_map_remove(&log->latest, key);
        ll__step_free(&edit->steps[i]);
    }
    log->first++;
    log->horizon = edit->revision;
    log->bytes -= edit->bytes;
    ll_free(edit->author);
    ll_free(edit->label);
    ll_free(edit->gesture);
    ll_free(edit);
}

static char *keep_text(ll__logged *edit, const char *text) {
    edit->bytes += text ? strlen(text) + 1 : 0;
    return ll__text_copy(text);
}

void ll__log_add(ll__log *log, const ll_transaction *transaction, uint64_t wall_ms) {
    if (transaction->step_count == 0) return;
    if (log->end - log->first == LL_LOG_EDITS_MAX) forget_oldest(log);
    ll__logged *edit = ll_alloc(sizeof *edit + transaction->step_count * sizeof edit->steps[0]);
    *edit = (ll__logged){transaction->revision,
                         transaction->tick,
                         wall_ms,
                         .origin = transaction->edit->origin,
                         .bytes = sizeof *edit,
                         .step_count = transaction->step_count};
    edit->author = keep_text(edit, transaction->edit->author);
    edit->label = keep_text(edit, transaction->edit->label);
    edit->gesture = keep_text(edit, transaction->edit->gesture);
    for (uint32_t i = 0; i < edit->step_count; i++) {
        ll_map_entry *latest = ll_map_insert(&log->latest, ll__id_key(transaction->steps[i].id));
        edit->steps[i] = ll__step_keep(&transaction->steps[i]);
        edit->steps[i].earlier = latest->number;
        latest->number = address_of(log->end, i);
        edit->bytes += edit->steps[i].bytes;
    }
    log->edits[log->end++ % LL_LOG_EDITS_MAX] = edit;
    log->bytes += edit->bytes;
    while (log->bytes > LL_LOG_BYTES_MAX && log->end - log->first > 1)
        forget_oldest(log);
}

void ll__log_free(ll__log *log) {
    while (log->first < log->end)
        forget_oldest(log);
    ll_map_free(&log->latest);
}

typedef struct overlap {
    const char *path;
    bool found;
} overlap;

static void note_overlap(void *context, const char *path, const cJSON *before, const cJSON *after) {
    (void)before;
    (void)after;
    overlap *search = context;
    search->found |= ll_pointer_within(path, search->path) || ll_pointer_within(search->path, path);
}

static bool touches(const ll_scene *scene, const ll__kept_step *kept, const char *path) {
    if (!path[0]) return true;
    if (strcmp(path, LL_PLACE_PATH) == 0) return kept->moved;
    overlap search = {path, false};
    ll__step_each_field(scene, &kept->step, note_overlap, &search);
    return search.found;
}

const ll__logged *ll__log_blame(const ll__log *log, const ll_scene *scene,
                                ll__suspicion suspicion) {
    const ll__logged *edit = NULL;
    for (const ll__kept_step *kept = latest_step(log, suspicion.id, &edit);
         kept && edit->revision > suspicion.after; kept = step_at(log, kept->earlier, &edit)) {
        bool foreign =
            edit->origin == LL_FROM_FILE || strcmp(edit->author, suspicion.innocent) != 0;
        if (foreign && touches(scene, kept, suspicion.path)) return edit;
    }
    return NULL;
}

const ll_step *ll__log_deletion(const ll__log *log, const char *id) {
    const ll__logged *edit = NULL;
    const ll__kept_step *kept = latest_step(log, id, &edit);
    return kept && !kept->step.after.text ? &kept->step : NULL;
}
