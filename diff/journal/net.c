#include "diff/journal/net.h"

#include <string.h>

#include "world/base/hash.h"

static void set_text(char **place, const char *text) {
    if (!text) {
        ll_free(*place);
        *place = NULL;
        return;
    }
    size_t size = strlen(text) + 1;
    *place = memcpy(ll_realloc(*place, size), text, size);
}

ll__net_file *ll__net_file_of(ll__net *net, const char *name) {
    ll_map_entry *entry = ll_map_insert(&net->by_name, ll_hash_text(name));
    if (!entry->pointer) {
        ll__net_file *file = ll_alloc(sizeof *file);
        set_text(&file->name, name);
        ll_vec_push(&net->files, file);
        entry->pointer = file;
    }
    return entry->pointer;
}

bool ll__net_is_empty(const ll__net *net) {
    LL_VEC_EACH (ll__net_file *const, file, &net->files)
        if (!ll__net_file_is_empty(*file)) return false;
    return true;
}

static void change_free(ll__change *change) {
    ll_free(change->id);
    ll_free(change->old_text);
    ll_free(change->new_text);
    ll_free(change);
}

void ll__net_forget(ll__net_file *file) {
    LL_MAP_EACH (entry, &file->changes)
        change_free(entry->pointer);
    ll_map_free(&file->changes);
    set_text(&file->outline, NULL);
}

void ll__net_free(ll__net *net) {
    LL_VEC_EACH (ll__net_file *, file, &net->files) {
        ll__net_forget(*file);
        ll_free((*file)->name);
        ll_free(*file);
    }
    ll_vec_free(&net->files);
    ll_map_free(&net->by_name);
}

void ll__net_set_outline(ll__net_file *file, const char *outline) {
    set_text(&file->outline, outline);
}

static ll__change *change_of(ll__net_file *file, const char *id) {
    ll_map_entry *entry = ll_map_insert(&file->changes, ll_hash_text(id));
    if (!entry->pointer) {
        ll__change *change = ll_alloc(sizeof *change);
        set_text(&change->id, id);
        entry->pointer = change;
    }
    return entry->pointer;
}

static void drop_if_idle(ll__net_file *file, ll__change *change) {
    const char *old = change->old_text;
    const char *new = change->new_text;
    bool same = old && new ? strcmp(old, new) == 0 : old == new;
    if (!same || change->previous || change->next) return;
    ll_map_remove(&file->changes, ll_hash_text(change->id));
    change_free(change);
}

/* Those that followed it now follow the entry that was before it. */
static void leave_chain(ll__net_file *file, ll__change *change, const char *from) {
    ll__change *previous = change->previous;
    ll__change *next = change->next;
    if (!previous && next) {
        previous = change_of(file, from);
        /* Only where a damaged journal lacks steps: the followers then stay where they are. */
        if (previous->next) previous = NULL;
    }
    change->previous = change->next = NULL;
    if (next) next->previous = previous;
    if (!previous) return;
    previous->next = next;
    if (previous != change) drop_if_idle(file, previous);
}

static void join_chain(ll__change *change, ll__change *previous) {
    if (previous == change) return;
    change->previous = previous;
    change->next = previous->next;
    if (change->next) change->next->previous = change;
    previous->next = change;
}

void ll__net_step(ll__net_file *file, const ll__entry_step *step) {
    ll__change *change = change_of(file, step->id);
    if (!change->edited) set_text(&change->old_text, step->old_text);
    set_text(&change->new_text, step->new_text);
    change->edited = file->stepped = true;
    if (step->after || !step->new_text) leave_chain(file, change, step->from);
    if (step->after && step->new_text) join_chain(change, change_of(file, step->after));
    drop_if_idle(file, change);
}

/* No entry has followers yet when its step comes, so where it came from does not matter. */
void ll__net_each(const ll__net_file *file,
                  void (*visit)(void *context, const ll__net_file *file,
                                const ll__entry_step *step),
                  void *context) {
    LL_MAP_EACH (entry, &file->changes) {
        const ll__change *head = entry->pointer;
        if (head->previous) continue;
        for (const ll__change *each = head; each; each = each->next) {
            ll__entry_step step = {each->id, each->old_text, each->new_text, "",
                                   each->previous ? each->previous->id : NULL};
            if (each->edited) visit(context, file, &step);
        }
    }
}
