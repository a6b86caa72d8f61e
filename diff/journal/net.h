/* The net change to each file since it was saved: for each entry, its first old text, its last new
 * text and its place. Its size follows the entries that were changed, not the number of edits.
 *
 * Entries that never moved keep their order, so only the others need a place. They hang in chains,
 * in file order, from the unmoved entry before them; the id "" stands for the file's start. */
#ifndef LL_DIFF_JOURNAL_NET_H
#define LL_DIFF_JOURNAL_NET_H

#include "world/base/map.h"
#include "world/base/vec.h"

/* One change to an entry. Ids are the file's own. */
typedef struct ll__entry_step {
    const char *id;
    const char *old_text, *new_text; /* NULL: there is no such entry. */
    const char *from;                /* The entry that it followed. */
    const char *after;               /* The one that it follows now; NULL if it stays put. */
} ll__entry_step;

typedef struct ll__change {
    char *id;
    bool edited; /* If not, it only heads a chain, and has no texts. */
    char *old_text, *new_text;
    struct ll__change *previous, *next; /* It has moved if it has a `previous`. */
} ll__change;

typedef struct ll__net_file {
    char *name;     /* From the main scene's folder; "" for the main scene. */
    char *outline;  /* What a prefab that has no file yet started as; else NULL. */
    ll_map changes; /* By the hash of their ids. */
    bool stepped;   /* Set by each step; for its owner to reset. */
} ll__net_file;

/* Zeroed is empty. */
typedef struct ll__net {
    LL_VEC(ll__net_file *) files;
    ll_map by_name;
} ll__net;

ll__net_file *ll__net_file_of(ll__net *net, const char *name); /* Adds it if need be. */
bool ll__net_is_empty(const ll__net *net);
void ll__net_free(ll__net *net);

static inline bool ll__net_file_is_empty(const ll__net_file *file) {
    return !file->outline && file->changes.count == 0;
}

void ll__net_set_outline(ll__net_file *file, const char *outline);
void ll__net_step(ll__net_file *file, const ll__entry_step *step);
void ll__net_forget(ll__net_file *file);
/* Visits the fewest steps that add up to the same change. */
void ll__net_each(const ll__net_file *file,
                  void (*visit)(void *context, const ll__net_file *file,
                                const ll__entry_step *step),
                  void *context);

#endif
