/* Following what happens to the scene: edits, saves, and changes that come from the disk. */
#include <string.h>

#include "diff/journal/format.h"
#include "diff/journal/sheet.h"
#include "diff/journal/state.h"
#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/scene/files.h"
#include "world/scene/listing.h"
#include "world/scene/types.h"

static const ll_scene *scene_of(const ll_journal *journal) {
    return ll_link_scene(journal->link);
}

/* An imported scene that was saved in another folder names its assets from there. */
static const char *as_saved(ll_journal *journal, const char *file, const char *text, int side) {
    if (*file) return text;
    return ll_listing_moved(scene_of(journal), text, journal->folder.text, &journal->scratch[side]);
}

/* --- Edits --- */

static const char *local_id(const char *id) {
    if (!id) return "";
    const char *colon = strrchr(id, ':');
    return colon ? colon + 1 : id;
}

static void name_file(const char *id, ll_path *file) {
    ll_copy_text(file->text, sizeof file->text, id);
    char *colon = strrchr(file->text, ':');
    *(colon ? colon : file->text) = '\0';
}

static ll__entry_step entry_step(ll_journal *journal, const ll_step *step, ll_path *file) {
    name_file(step->id, file);
    const char *from = local_id(step->before.previous);
    const char *after = local_id(step->after.previous);
    bool placed = step->after.text && (!step->before.text || strcmp(from, after) != 0);
    return (ll__entry_step){local_id(step->id), as_saved(journal, file->text, step->before.text, 0),
                            as_saved(journal, file->text, step->after.text, 1), from,
                            placed ? after : NULL};
}

/* Finds the next new prefab, from *index on, whose outline the journal lacks. */
static bool find_outline(const ll_journal *journal, uint32_t *index, ll_listing *found) {
    while (*index < ll_listing_count(scene_of(journal))) {
        *found = ll_listing_at(scene_of(journal), (*index)++);
        if (!found->outline) continue;
        const ll__net_file *file = ll_map_get(&journal->net.by_name, ll_hash_text(found->name));
        if (!file || !file->outline || strcmp(file->outline, found->outline) != 0) return true;
    }
    return false;
}

static void follow_outlines(ll_journal *journal) {
    for (uint32_t i = journal->first_unwritten; i < ll_listing_count(scene_of(journal)); i++) {
        ll_listing listing = ll_listing_at(scene_of(journal), i);
        if (listing.unwritten)
            ll__net_set_outline(ll__net_file_of(&journal->net, listing.name), listing.outline);
        else if (i == journal->first_unwritten)
            journal->first_unwritten++;
    }
}

static bool write_transaction(ll_journal *journal, const ll_transaction *transaction,
                              ll_error *error) {
    size_t start = ll__journal_begin(journal, transaction, "steps");
    ll_path file;
    ll_path name;
    ll_listing made;
    for (uint32_t i = journal->first_unwritten; find_outline(journal, &i, &made);)
        ll__format_outline(&journal->record, ll__journal_name(journal, made.name, &name),
                           made.outline);
    for (uint32_t i = 0; i < transaction->step_count; i++) {
        ll__entry_step step = entry_step(journal, &transaction->steps[i], &file);
        ll__format_step(&journal->record, ll__journal_name(journal, file.text, &name), &step);
    }
    return ll__journal_append(journal, start, error);
}

static bool needs_record(const ll_journal *journal, const ll_transaction *transaction) {
    ll_edit_origin origin = transaction->edit->origin;
    if (origin == LL_FROM_FILE || origin == LL_FROM_JOURNAL) return false;
    uint32_t index = journal->first_unwritten;
    ll_listing made;
    return transaction->step_count > 0 || find_outline(journal, &index, &made);
}

static bool accept(void *context, const ll_transaction *transaction, ll_error *error) {
    ll_journal *journal = context;
    if (!needs_record(journal, transaction)) return true;
    if (!ll__journal_mend(journal))
        *error = journal->fault;
    else if (write_transaction(journal, transaction, error))
        return true;
    return ll_error_prepend(error, "the edit is refused, since it could not be kept: ");
}

static void add_to_net(ll_journal *journal, const ll_transaction *transaction) {
    for (uint32_t i = 0; i < transaction->step_count; i++) {
        ll_path file;
        ll__entry_step step = entry_step(journal, &transaction->steps[i], &file);
        ll__net_step(ll__net_file_of(&journal->net, file.text), &step);
    }
}

/* --- A file that has changed under unsaved edits --- */

/* Makes the net change whatever leads from `sheet` to the scene as it is. Entries that had been
 * moved still count as the ones that moved, so that the others need not. */
static void compare_afresh(ll_journal *journal, ll__net_file *file, ll_listing listing,
                           const ll__sheet *sheet) {
    ll__net_file old = *file;
    file->changes = (ll_map){0};
    file->outline = NULL;
    bool *stays = ll_alloc(sheet->entries.count + 1);
    const ll__sheet_entry *last_unmoved = NULL;
    char ids[2][LL_GUID_BYTES_MAX];
    const char *previous = "";
    uint32_t index = 0;
    for (const ll_object *each = listing.first; each; each = ll_listing_next(each), index++) {
        const char *id = ll_listing_id(scene_of(journal), each, ids[index % 2]);
        const char *text = as_saved(journal, file->name, ll_object_text(each), 1);
        const ll__sheet_entry *entry = ll__sheet_find(sheet, id);
        const ll__change *change = ll_map_get(&old.changes, ll_hash_text(id));
        bool moved =
            !entry || (change && change->previous) || (last_unmoved && entry < last_unmoved);
        if (entry) stays[entry - sheet->entries.items] = true;
        if (!moved) last_unmoved = entry;
        if (moved || strcmp(text, entry->text) != 0)
            ll__net_step(file, &(ll__entry_step){id, entry ? entry->text : NULL, text, "",
                                                 moved ? previous : NULL});
        previous = id;
    }
    LL_VEC_EACH (const ll__sheet_entry, entry, &sheet->entries) {
        const char *text = ll_id_is_types(entry->id) ? listing.types : NULL;
        if (!stays[entry - sheet->entries.items])
            ll__net_step(file, &(ll__entry_step){entry->id, entry->text, text, .from = ""});
    }
    ll_free(stays);
    ll__net_forget(&old);
    journal->outdated = true;
}

static void follow_file(ll_journal *journal, ll_listing listing, ll_span content) {
    ll__sheet sheet = {0};
    ll_error ignored; /* It is a text that the scene has read or written. */
    if (ll__sheet_parse(&sheet, content, &ignored))
        compare_afresh(journal, ll__net_file_of(&journal->net, listing.name), listing, &sheet);
    ll__sheet_free(&sheet);
}

void ll_journal_file_changed(ll_journal *journal, uint32_t number, bool clashed) {
    if (!journal->file) return;
    ll_listing listing = ll_listing_at(scene_of(journal), number);
    if (!clashed && ll__net_file_is_empty(ll__net_file_of(&journal->net, listing.name))) return;
    if (clashed) ll__journal_keep_copy(journal);
    follow_file(journal, listing, ll_scene_get_file(scene_of(journal), number).known);
    ll__journal_tidy(journal);
}

bool ll_journal_resolving(ll_journal *journal, uint64_t conflict, ll_error *error) {
    if (!journal->file) return true;
    if (ll__journal_mend(journal)) {
        size_t start = ll__journal_begin(journal, NULL, "resolved");
        ll_write_uint(&journal->record, conflict);
        if (ll__journal_append(journal, start, error)) return true;
    } else {
        *error = journal->fault;
    }
    return ll_error_prepend(error, "the conflict stays open, since its end could not be kept: ");
}

/* --- Listening --- */

static void applied(void *context, const ll_transaction *transaction) {
    ll_journal *journal = context;
    ll_edit_origin origin = transaction->edit->origin;
    if (origin == LL_FROM_FILE) return; /* Its steps say too little: see ll_journal_file_changed. */
    add_to_net(journal, transaction);
    follow_outlines(journal);
    if (origin != LL_FROM_JOURNAL) ll__journal_tidy(journal);
}

void ll__journal_listen(ll_journal *journal) {
    journal->first_unwritten = ll_listing_count(scene_of(journal));
    journal->listener =
        (ll_link_listener){.context = journal, .accept = accept, .applied = applied};
    ll_link_listen(journal->link, &journal->listener);
}

/* --- Saves --- */

static bool is_copy(const ll_journal *journal, const ll_save_file *file) {
    return !*ll_listing_of(scene_of(journal), file->document).name &&
           strcmp(file->path.text, journal->scene.text) != 0;
}

/* The record says what each file is about to be, so that a restart can tell which were written. If
 * it cannot be added the save goes ahead, since that is the way out of a broken journal. */
void ll_journal_saving(ll_journal *journal, const ll_save *save) {
    if (!journal->file) return;
    journal->saving = true;
    LL_VEC_EACH (ll__net_file *, file, &journal->net.files)
        (*file)->stepped = false;
    if (journal->broken || journal->size == 0) return;
    size_t start = ll__journal_begin(journal, NULL, "saving");
    LL_VEC_EACH (const ll_save_file, file, &save->files) {
        ll_path buffer;
        const char *name = ll__journal_name(
            journal, ll_listing_of(scene_of(journal), file->document).name, &buffer);
        if (!is_copy(journal, file)) ll__format_saving(&journal->record, name, &file->content);
    }
    ll_error ignored;
    ll__journal_append(journal, start, &ignored);
}

static void follow_save(ll_journal *journal, const ll_save_file *saved) {
    ll_listing listing = ll_listing_of(scene_of(journal), saved->document);
    ll__net_file *file = ll__net_file_of(&journal->net, listing.name);
    if (file->stepped)
        follow_file(journal, listing, (ll_span){saved->content.data, saved->content.size});
    else
        ll__net_forget(file);
    journal->outdated = true;
}

/* An imported scene is the file that it was saved as from now on, so its edits go on in that file's
 * journal. The old one is emptied only once the new one is written. */
static void move_house(ll_journal *journal, const ll_save_file *saved) {
    ll_error error;
    if (!ll_journal_claim(journal, saved->path.text, true, &error)) {
        ll__journal_say(journal, "%s; edits stay in the journal of %s", error.message,
                        journal->scene.text);
        return;
    }
    void *old = ll__journal_switch(journal, saved->path.text);
    ll_text_free(&journal->unkept);
    /* These were edits to the file that has just been written over. */
    journal->unkept = journal->claim.content;
    journal->claim.content = (ll_text){0};
    ll_journal_release(journal);
    follow_save(journal, saved);
    journal->broken = true;
    if (ll__journal_mend(journal) && old) journal->store->clear(old, &error);
    if (old) journal->store->close(old);
}

void ll_journal_saved(ll_journal *journal, const ll_save *save, uint32_t written) {
    if (!journal->file) return;
    for (uint32_t i = 0; i < written; i++) {
        const ll_save_file *file = &save->files.items[i];
        if (!is_copy(journal, file))
            follow_save(journal, file);
        else if (ll_scene_imported(scene_of(journal)))
            move_house(journal, file);
    }
    journal->saving = false;
    ll__journal_tidy(journal);
}
