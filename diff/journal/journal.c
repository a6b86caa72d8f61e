/* Taking up a scene's journal, and saying what was found in it. */
#include "diff/journal/format.h"
#include "diff/journal/restore.h"
#include "diff/journal/state.h"
#include "world/base/error.h"

ll_journal *ll_journal_create(const ll_journal_store *store, const ll_host *host) {
    ll_journal *journal = ll_alloc(sizeof *journal);
    journal->store = store;
    journal->host = host;
    return journal;
}

void ll_journal_destroy(ll_journal *journal) {
    if (!journal) return;
    ll_journal_release(journal);
    if (journal->file) journal->store->close(journal->file);
    ll__net_free(&journal->net);
    ll_text_free(&journal->unkept);
    ll_text_free(&journal->record);
    for (size_t i = 0; i < LL_COUNT(journal->scratch); i++)
        ll_text_free(&journal->scratch[i]);
    ll_free(journal);
}

bool ll_journal_claim(ll_journal *journal, const char *scene, bool discard, ll_error *error) {
    const ll_journal_store *store = journal->store;
    ll__claim *claim = &journal->claim;
    if (!store) return true;
    claim->discard = discard;
    if (journal->file && store->is_for(journal->file, scene)) {
        claim->file = journal->file;
        return true;
    }
    claim->file = store->open(store->context, scene, &claim->content, error);
    if (claim->file && (discard || ll__format_check(&claim->content, error))) return true;
    ll_journal_release(journal);
    return ll_error_prepend(error, "cannot open %s: ", scene);
}

void ll_journal_release(ll_journal *journal) {
    ll__claim *claim = &journal->claim;
    if (claim->file && claim->file != journal->file) journal->store->close(claim->file);
    claim->file = NULL;
    ll_text_free(&claim->content);
}

void *ll__journal_switch(ll_journal *journal, const char *scene) {
    void *old = journal->file;
    journal->file = journal->claim.file;
    ll_copy_text(journal->scene.text, sizeof journal->scene.text, scene);
    ll_path_folder(&journal->folder, scene);
    if (old == journal->file) return NULL;
    ll_text_free(&journal->unkept);
    journal->size = journal->claim.content.size;
    journal->compact_at = 0;
    journal->outdated = false;
    journal->broken = !journal->store->sound(journal->file, &journal->fault);
    return old;
}

void ll_journal_leave(ll_journal *journal, bool discard) {
    if (!journal->file) return;
    bool any = !ll__net_is_empty(&journal->net) || (discard && journal->conflicts->list.count);
    if (discard) ll_conflicts_free(journal->conflicts);
    ll__net_free(&journal->net);
    journal->outdated = true;
    ll__journal_tidy(journal);
    if (any && (journal->broken || journal->outdated))
        ll__journal_say(journal, "the journal of %s cannot be emptied: its edits will come back",
                        journal->scene.text);
    /* The same scene again: its journal was not read for the claim. */
    if (journal->claim.file == journal->file) journal->claim.content = ll__journal_afresh(journal);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void report_reading(const ll_journal *journal, const ll__reading *reading) {
    if (reading->torn)
        ll__journal_say(journal, "dropped an unfinished last record from the journal of %s",
                        journal->scene.text);
    if (reading->damaged)
        ll__journal_say(journal,
                        "the journal of %s is damaged at line %u (%u line%s in all); edits may be "
                        "missing",
                        journal->scene.text, reading->first_damaged, reading->damaged,
                        plural(reading->damaged));
    uint32_t open = reading->conflicts.list.count;
    if (open)
        ll__journal_say(journal, "%s still has %u open conflict%s; see scene.conflicts",
                        journal->scene.text, open, plural(open));
}

static void report_restored(const ll_journal *journal, const ll__restored *restored,
                            uint64_t conflicts) {
    const char *scene = journal->scene.text;
    if (restored->files)
        ll__journal_say(journal, "restored unsaved edits to %s: %u object%s in %u file%s%s", scene,
                        restored->objects, plural(restored->objects), restored->files,
                        plural(restored->files),
                        restored->merged ? ", merged with changes on the disk" : "");
    if (restored->lost)
        ll__journal_say(journal, "could not restore %u object%s of %s; %s", restored->lost,
                        plural(restored->lost), scene, restored->fault.message);
    if (conflicts)
        ll__journal_say(journal, "%llu unsaved value%s of %s lost to the disk; see scene.conflicts",
                        (unsigned long long)conflicts, plural(conflicts), scene);
}

static void restore(ll_journal *journal, ll_conflicts *conflicts) {
    ll_text *content = &journal->claim.content;
    ll__reading reading = {0};
    ll__format_read(content, journal->host, journal->scene.text, &reading);
    report_reading(journal, &reading);
    ll_conflicts_take(conflicts, &reading.conflicts);

    ll__restored restored;
    uint64_t before = conflicts->last_number;
    ll__restore(journal->link, journal->host, &reading.net, conflicts, &restored);
    report_restored(journal, &restored, conflicts->last_number - before);
    /* So that the live world is the one that these files, once saved, would give. */
    if (restored.files) ll_link_set_state(journal->link, LL_STOPPED);
    if (reading.damaged || restored.lost || conflicts->last_number != before) {
        journal->unkept = *content;
        *content = (ll_text){0};
    }
    ll__net_free(&reading.net);
}

void ll_journal_attach(ll_journal *journal, ll_link *link, ll_conflicts *conflicts) {
    if (!journal->store) return;
    journal->link = link;
    journal->conflicts = conflicts;
    void *old = ll__journal_switch(journal, ll_scene_path(ll_link_scene(link)));
    if (old) journal->store->close(old);
    ll__journal_listen(journal);

    if (journal->claim.content.size) {
        if (!journal->claim.discard) restore(journal, conflicts);
        journal->broken = true;
        if (!ll__journal_mend(journal))
            ll__journal_say(journal, "%s; the journal stays as it is", journal->fault.message);
        else if (journal->claim.discard)
            ll__journal_say(journal, "discarded the unsaved edits to %s", journal->scene.text);
    }
    ll_journal_release(journal);
}
