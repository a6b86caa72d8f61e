/* A bounded list of the errors and warnings found in a project. */
#ifndef LL_BASE_DIAGNOSTICS_H
#define LL_BASE_DIAGNOSTICS_H

#include "world/base/guid.h"
#include "world/base/vec.h"

enum { LL_DIAGNOSTICS_MAX = 1000 };

typedef enum ll_severity { LL_WARNING, LL_ERROR } ll_severity;

typedef struct ll_diagnostic {
    ll_severity severity;
    char object[LL_GUID_BYTES_MAX]; /* The GUID that it is pinned on, or "". */
    ll_error error;                 /* With an object, `path` points into that object. */
} ll_diagnostic;

/* Zeroed is empty. The counts go on past LL_DIAGNOSTICS_MAX; the list then takes only errors, each
 * in place of a warning. */
typedef struct ll_diagnostics {
    LL_VEC(ll_diagnostic) list;
    uint32_t errors, warnings;
} ll_diagnostics;

/* `object` may be NULL. */
void ll_diagnostics_add(ll_diagnostics *diagnostics, ll_severity severity, const char *object,
                        const ll_error *error);
/* By file, line, column, object and message. */
void ll_diagnostics_sort(ll_diagnostics *diagnostics);
void ll_diagnostics_free(ll_diagnostics *diagnostics);

#endif
