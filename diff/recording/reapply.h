/* Carrying a recording's scene edits over to a scene that has changed since. */
#ifndef LL_RECORDING_REAPPLY_H
#define LL_RECORDING_REAPPLY_H

#include "diff/link.h"

enum { LL_REAPPLY_LISTED_MAX = 1000 };

typedef struct ll_reapply_desc {
    ll_link_desc link; /* For playing the recording. */
    const ll_link *target;
    const char *author; /* NULL keeps each edit's own. */
    void *context;
    bool (*edit)(void *context, const ll_edit *edit, ll_edit_result *result, ll_error *error);
} ll_reapply_desc;

typedef struct ll_reapply_report {
    uint64_t applied, skipped;
    ll_text misfits; /* Items of an array: {"line", "author", "label"?, "message"}. */
} ll_reapply_report;

/* Takes `recording`. Each edit applies wholly or is skipped. Fails, having changed nothing, only
 * if the recording does not open. */
bool ll_reapply(const ll_reapply_desc *desc, ll_text *recording, ll_reapply_report *report,
                ll_error *error);

#endif
