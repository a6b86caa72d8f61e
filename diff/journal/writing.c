/* Getting records into the store, and keeping it small and sound. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "diff/journal/format.h"
#include "diff/journal/state.h"
#include "world/base/json_write.h"

enum {
    GROWTH_BYTES = 1 << 20,       /* A journal may grow to twice its compacted size, plus this. */
    RECORD_BYTES_USUAL = 16 << 10 /* Compacted records end here, so that damage takes little. */
};

void ll__journal_say(const ll_journal *journal, const char *format, ...) {
    char message[LL_MESSAGE_BYTES_MAX + 2 * LL_PATH_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    journal->store->notify(journal->store->context, message);
}

const char *ll__journal_name(const ll_journal *journal, const char *name, ll_path *buffer) {
    const char *folder = ll_scene_folder(ll_link_scene(journal->link));
    ll_path path;
    ll_error ignored;
    bool differs = *name && strcmp(folder, journal->folder.text) != 0 &&
                   ll_path_resolve(&path, folder, name, &ignored) &&
                   ll_path_relative(buffer, journal->folder.text, path.text);
    return differs ? buffer->text : name;
}

static size_t begin_record(ll_journal *journal) {
    ll_text_truncate(&journal->record, 0);
    if (journal->size == 0) ll__format_header(&journal->record);
    return ll__format_begin(&journal->record);
}

size_t ll__journal_begin(ll_journal *journal, const ll_transaction *transaction, const char *key) {
    ll_text *out = &journal->record;
    size_t start = begin_record(journal);
    if (transaction) {
        ll_write_string(ll_write_key(out, "author"), transaction->edit->author);
        ll_write_uint(ll_write_key(out, "tick"), transaction->tick);
    }
    ll_write_begin_array(ll_write_key(out, key));
    return start;
}

bool ll__journal_append(ll_journal *journal, size_t start, ll_error *error) {
    ll_write_end_array(&journal->record);
    ll__format_end(&journal->record, start);
    bool written = journal->store->append(journal->file, &journal->record, error);
    if (written) {
        journal->size += journal->record.size;
        journal->position++;
    }
    if (journal->record.capacity > GROWTH_BYTES) ll_text_free(&journal->record);
    return written;
}

/* --- The net change and the conflicts as records --- */

typedef struct summary {
    const ll_journal *journal;
    ll_text *out;
    size_t start, record_bytes; /* Where the open record starts, and when to open another. */
} summary;

static void open_record(summary *summary, const char *key) {
    summary->start = ll__format_begin(summary->out);
    ll_write_begin_array(ll_write_key(summary->out, key));
}

static void close_record(const summary *summary) {
    ll_write_end_array(summary->out);
    ll__format_end(summary->out, summary->start);
}

static void make_room(summary *summary, const char *key) {
    if (summary->out->size - summary->start <= summary->record_bytes) return;
    close_record(summary);
    open_record(summary, key);
}

static void write_step(void *context, const ll__net_file *file, const ll__entry_step *step) {
    summary *summary = context;
    make_room(summary, "steps");
    ll_path name;
    ll__format_step(summary->out, ll__journal_name(summary->journal, file->name, &name), step);
}

static void write_net(summary *summary) {
    LL_VEC_EACH (ll__net_file *const, each, &summary->journal->net.files) {
        const ll__net_file *file = *each;
        ll_path name;
        if (file->outline)
            ll__format_outline(summary->out, ll__journal_name(summary->journal, file->name, &name),
                               file->outline);
        ll__net_each(file, write_step, summary);
    }
}

static void write_conflict(summary *summary, const ll_conflict *conflict) {
    const char *colon = strrchr(conflict->id, ':');
    ll_path buffer;
    const char *file = ll__journal_name(summary->journal, conflict->file, &buffer);
    ll_text id = {0};
    ll_text_printf(&id, "%s%s", colon ? file : "", colon ? colon : conflict->id);
    make_room(summary, "conflicts");
    ll__format_conflict(summary->out, conflict, ll_text_string(&id), file);
    ll_text_free(&id);
}

/* Follows the steps in their record, and leaves its own array open in place of theirs. */
static void write_conflicts(summary *summary) {
    const ll_conflicts *conflicts = summary->journal->conflicts;
    if (conflicts->list.count == 0) return;
    ll_write_end_array(summary->out);
    if (conflicts->dropped)
        ll_write_uint(ll_write_key(summary->out, "dropped"), conflicts->dropped);
    ll_write_begin_array(ll_write_key(summary->out, "conflicts"));
    LL_VEC_EACH (const ll_conflict, conflict, &conflicts->list)
        write_conflict(summary, conflict);
}

static bool has_nothing_to_keep(const ll_journal *journal) {
    return ll__net_is_empty(&journal->net) && journal->conflicts->list.count == 0;
}

ll_text ll__journal_afresh(const ll_journal *journal) {
    ll_text content = {0};
    if (has_nothing_to_keep(journal)) return content;
    summary summary = {journal, &content, .record_bytes = RECORD_BYTES_USUAL};
    ll__format_header(&content);
    open_record(&summary, "steps");
    write_net(&summary);
    write_conflicts(&summary);
    close_record(&summary);
    return content;
}

static void note_afresh(ll_journal *journal, size_t size) {
    journal->size = size;
    journal->compact_at = 2 * size + GROWTH_BYTES;
    journal->outdated = journal->broken = false;
}

void ll__journal_keep_copy(ll_journal *journal) {
    ll_text content = ll__journal_afresh(journal);
    ll_text_append(&journal->unkept, ll_text_string(&content), content.size);
    ll_text_free(&content);
    journal->broken = true;
}

static bool set_aside(ll_journal *journal) {
    if (journal->unkept.size == 0) return true;
    ll_path path;
    if (!journal->store->keep(journal->file, &journal->unkept, &path, &journal->fault))
        return false;
    ll__journal_say(journal, "the journal as it was is kept in %s", path.text);
    ll_text_free(&journal->unkept);
    return true;
}

bool ll__journal_mend(ll_journal *journal) {
    if (!journal->broken) return true;
    if (!set_aside(journal)) return false;
    ll_text content = ll__journal_afresh(journal);
    if (journal->store->replace(journal->file, &content, &journal->fault))
        note_afresh(journal, content.size);
    ll_text_free(&content);
    return !journal->broken;
}

/* One record, so that it counts wholly or not at all, and no wait for the disk. */
static void start_over(ll_journal *journal) {
    ll_error ignored;
    if (has_nothing_to_keep(journal)) {
        if (journal->store->clear(journal->file, &ignored)) note_afresh(journal, 0);
        return;
    }
    size_t start = begin_record(journal);
    ll_write_bool(ll_write_key(&journal->record, "reset"), true);
    ll_write_begin_array(ll_write_key(&journal->record, "steps"));
    summary summary = {journal, &journal->record, start, SIZE_MAX};
    write_net(&summary);
    write_conflicts(&summary);
    journal->outdated = !ll__journal_append(journal, start, &ignored);
}

void ll__journal_tidy(ll_journal *journal) {
    if (journal->saving) return;
    if (journal->broken) ll__journal_mend(journal);
    if (journal->broken) return;
    if (journal->outdated) start_over(journal);
    if (journal->size < GROWTH_BYTES || journal->size < journal->compact_at) return;
    ll_text content = ll__journal_afresh(journal);
    if (journal->store->compact(journal->file, &content))
        note_afresh(journal, content.size);
    else
        journal->compact_at = journal->size + content.size + GROWTH_BYTES / 4;
    ll_text_free(&content);
}

/* --- Syncing --- */

uint64_t ll_journal_position(const ll_journal *journal) {
    return journal->position;
}

void ll_journal_check(ll_journal *journal) {
    if (!journal->file || journal->broken || journal->store->sound(journal->file, &journal->fault))
        return;
    ll_error cause = journal->fault;
    journal->broken = true;
    ll__journal_say(journal, "%s; %s", cause.message,
                    ll__journal_mend(journal) ? "the journal has been written afresh"
                                              : "edits are refused until it can be written again");
}

ll_sync_state ll_journal_progress(const ll_journal *journal, uint64_t position, ll_error *error) {
    if (!journal->file || position + journal->store->unsynced(journal->file) <= journal->position)
        return LL_SYNCED;
    if (!journal->broken) return LL_SYNCING;
    *error = journal->fault;
    return LL_SYNC_FAILED;
}
