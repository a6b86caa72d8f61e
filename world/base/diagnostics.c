/* The list holds every error until it holds nothing else. */
#include "world/base/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "world/base/text.h"

/* Where the next one goes, or NULL if it is only counted. */
static ll_diagnostic *find_room(ll_diagnostics *diagnostics, ll_severity severity) {
    if (diagnostics->list.count < LL_DIAGNOSTICS_MAX) {
        ll_vec_reserve(&diagnostics->list, diagnostics->list.count + 1);
        return &diagnostics->list.items[diagnostics->list.count++];
    }
    if (severity == LL_WARNING || diagnostics->errors >= LL_DIAGNOSTICS_MAX) return NULL;
    for (uint32_t i = diagnostics->list.count; i-- > 0;) {
        if (diagnostics->list.items[i].severity == LL_WARNING) return &diagnostics->list.items[i];
    }
    return NULL;
}

void ll_diagnostics_add(ll_diagnostics *diagnostics, ll_severity severity, const char *object,
                        const ll_error *error) {
    ll_diagnostic *added = find_room(diagnostics, severity);
    if (severity == LL_ERROR) {
        diagnostics->errors++;
    } else {
        diagnostics->warnings++;
    }
    if (!added) return;
    added->severity = severity;
    added->error = *error;
    ll_copy_text(added->object, sizeof added->object, object ? object : "");
}

static int compare_numbers(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int compare_diagnostics(const void *left, const void *right) {
    const ll_diagnostic *a = left, *b = right;
    int order = strcmp(a->error.file, b->error.file);
    if (!order) order = compare_numbers(a->error.line, b->error.line);
    if (!order) order = compare_numbers(a->error.column, b->error.column);
    if (!order) order = strcmp(a->object, b->object);
    if (!order) order = strcmp(a->error.message, b->error.message);
    return order ? order : strcmp(a->error.path, b->error.path);
}

void ll_diagnostics_sort(ll_diagnostics *diagnostics) {
    if (!diagnostics->list.count) return;
    qsort(diagnostics->list.items, diagnostics->list.count, sizeof(ll_diagnostic),
          compare_diagnostics);
}

void ll_diagnostics_free(ll_diagnostics *diagnostics) {
    ll_vec_free(&diagnostics->list);
    *diagnostics = (ll_diagnostics){0};
}
