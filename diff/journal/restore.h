/* Bringing a journal's net change into a scene that has just been opened, as one transaction. */
#ifndef LL_DIFF_JOURNAL_RESTORE_H
#define LL_DIFF_JOURNAL_RESTORE_H

#include "diff/conflicts.h"
#include "diff/journal/net.h"
#include "diff/link.h"

typedef struct ll__restored {
    uint32_t objects, files;
    bool merged;   /* A file had changed some of the same objects meanwhile. */
    uint32_t lost; /* Objects that could not be restored; `fault` has the first reason. */
    ll_error fault;
} ll__restored;

void ll__restore(ll_link *link, const ll_host *host, const ll__net *net, ll_conflicts *conflicts,
                 ll__restored *restored);

#endif
