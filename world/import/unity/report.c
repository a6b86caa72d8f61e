#include <stdarg.h>
#include <stdio.h>

#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/import/unity/unity.h"

enum { NOTES_MAX = 100 };

typedef struct ll__unity_note {
    char message[LL_MESSAGE_BYTES_MAX];
    uint32_t line, count;
} note;

void ll__unity_note(ll__unity_report *report, uint32_t line, const char *format, ...) {
    note added = {.line = line, .count = 1};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added.message, sizeof added.message, format, arguments);
    va_end(arguments);

    uint64_t key = ll_hash_text(added.message);
    const ll_map_entry *known = ll_map_find(&report->numbers, key);
    if (known) {
        report->notes.items[known->number - 1].count++;
    } else if (report->notes.count == NOTES_MAX) {
        report->unlisted++;
    } else {
        ll_vec_push(&report->notes, added);
        ll_map_insert(&report->numbers, key)->number = report->notes.count;
    }
}

void ll__unity_report_copy(ll__unity_report *empty, const ll__unity_report *report) {
    LL_VEC_EACH (const note, each, &report->notes) {
        ll__unity_note(empty, each->line, "%s", each->message);
        empty->notes.items[empty->notes.count - 1].count = each->count;
    }
    empty->unlisted = report->unlisted;
}

static void tell(ll_error *warning, const char *path, uint32_t line, ll_diagnostics *warnings) {
    ll_error_in_file(warning, path);
    ll__yaml_at_line(warning, line);
    ll_diagnostics_add(warnings, LL_WARNING, NULL, warning);
}

void ll__unity_report_tell(const ll__unity_report *report, const char *path,
                           ll_diagnostics *warnings) {
    ll_error warning;
    LL_VEC_EACH (const note, each, &report->notes) {
        ll_fail(&warning, LL_ERROR_INVALID, "%s", each->message);
        if (each->count > 1) ll_error_append(&warning, " (%u times)", each->count);
        tell(&warning, path, each->line, warnings);
    }
    if (report->unlisted == 0) return;
    ll_fail(&warning, LL_ERROR_LIMIT, "%u more things were not converted", report->unlisted);
    tell(&warning, path, 1, warnings);
}

void ll__unity_report_free(ll__unity_report *report) {
    ll_vec_free(&report->notes);
    ll_map_free(&report->numbers);
}
