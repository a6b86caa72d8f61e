#include "diff/journal/format.h"

#include <stdlib.h>
#include <string.h>

#include "world/base/hash.h"
#include "world/base/json_write.h"

#define SIGNATURE "livelink journal "

enum { SUM_DIGITS = 16, SUM_BYTES = SUM_DIGITS + 1 /* With the space after it. */ };

static void spell_sum(const char *data, size_t size, char digits[SUM_DIGITS]) {
    uint64_t sum = ll_hash_bytes(data, size);
    for (int i = SUM_DIGITS; i-- > 0; sum >>= 4)
        digits[i] = "0123456789abcdef"[sum & 15];
}

/* --- Writing --- */

void ll__format_header(ll_text *out) {
    ll_text_printf(out, SIGNATURE "%d\n", LL_JOURNAL_FORMAT);
}

size_t ll__format_begin(ll_text *out) {
    size_t start = out->size;
    memset(ll_text_extend(out, SUM_BYTES), ' ', SUM_BYTES);
    ll_write_begin_object(out);
    return start;
}

void ll__format_end(ll_text *out, size_t start) {
    ll_write_end_object(out);
    char *line = out->data + start;
    spell_sum(line + SUM_BYTES, out->size - start - SUM_BYTES, line);
    ll_text_char(out, '\n');
}

static void write_text(ll_text *out, const char *key, const char *text) {
    if (text) ll_write_string(ll_write_key(out, key), text);
}

static void begin_item(ll_text *out, const char *file) {
    ll_write_begin_object(out);
    if (*file) write_text(out, "file", file);
}

void ll__format_step(ll_text *out, const char *file, const ll__entry_step *step) {
    begin_item(out, file);
    write_text(out, "id", step->id);
    write_text(out, "old", step->old_text);
    write_text(out, "new", step->new_text);
    if (*step->from && (step->after || !step->new_text)) write_text(out, "from", step->from);
    write_text(out, "after", step->after);
    ll_write_end_object(out);
}

void ll__format_outline(ll_text *out, const char *file, const char *outline) {
    begin_item(out, file);
    write_text(out, "outline", outline);
    ll_write_end_object(out);
}

void ll__format_saving(ll_text *out, const char *file, const ll_text *content) {
    char digits[SUM_DIGITS + 1] = {0};
    spell_sum(ll_text_string(content), content->size, digits);
    begin_item(out, file);
    write_text(out, "sum", digits);
    ll_write_end_object(out);
}

void ll__format_conflict(ll_text *out, const ll_conflict *conflict, const char *id,
                         const char *file) {
    begin_item(out, file);
    ll_write_uint(ll_write_key(out, "conflict"), conflict->number);
    write_text(out, "id", id);
    write_text(out, "path", conflict->path);
    write_text(out, "lost", conflict->lost);
    write_text(out, "won", conflict->won);
    ll_write_end_object(out);
}

/* --- Reading --- */

bool ll__format_locate(const char *scene, const char *file, ll_path *path, ll_error *error) {
    ll_path folder;
    ll_path_folder(&folder, scene);
    return ll_path_resolve(path, folder.text, *file ? file : ll_path_name(scene), error);
}

/* 0 if the first line names none. */
static unsigned long format_of(const ll_text *content) {
    const char *text = ll_text_string(content);
    if (strncmp(text, SIGNATURE, strlen(SIGNATURE)) != 0) return 0;
    char *end = NULL;
    unsigned long format = strtoul(text + strlen(SIGNATURE), &end, 10);
    return end[*end == '\r'] == '\n' ? format : 0;
}

bool ll__format_check(const ll_text *content, ll_error *error) {
    return format_of(content) <= LL_JOURNAL_FORMAT ||
           ll_fail(error, LL_ERROR_FILE,
                   "its journal has format %lu, and this livelink reads up to %d; use a newer "
                   "livelink, or give up the unsaved edits with --discard",
                   format_of(content), LL_JOURNAL_FORMAT);
}

static const char *text_or_empty(const cJSON *item, const char *key) {
    const char *text = ll_json_text(item, key);
    return text ? text : "";
}

static void read_step(ll__net *net, const cJSON *item) {
    ll__net_file *file = ll__net_file_of(net, text_or_empty(item, "file"));
    ll__entry_step step = {ll_json_text(item, "id"), ll_json_text(item, "old"),
                           ll_json_text(item, "new"), text_or_empty(item, "from"),
                           ll_json_text(item, "after")};
    if (step.id)
        ll__net_step(file, &step);
    else
        ll__net_set_outline(file, ll_json_text(item, "outline"));
}

/* A file that is what a save meant it to be holds all the steps before that save. */
static void read_saving(ll__net *net, const ll_host *host, const char *scene, const cJSON *item) {
    const char *name = text_or_empty(item, "file");
    ll_path path;
    ll_error ignored;
    ll_text content = {0};
    char digits[SUM_DIGITS + 1] = {0};
    if (ll__format_locate(scene, name, &path, &ignored) &&
        host->read(host->context, path.text, &content, &ignored)) {
        spell_sum(ll_text_string(&content), content.size, digits);
        if (strcmp(digits, text_or_empty(item, "sum")) == 0)
            ll__net_forget(ll__net_file_of(net, name));
    }
    ll_text_free(&content);
}

/* 0 for anything that is no count. */
static uint64_t count_of(const cJSON *value) {
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number <= 0x1p53 ? (uint64_t)number : 0;
}

static bool is_json_or_absent(const char *text) {
    ll_error ignored;
    return !text || ll_json_validate((ll_span){text, strlen(text)}, &ignored);
}

static bool read_conflict(ll_conflicts *conflicts, const cJSON *item) {
    ll_conflict conflict = {count_of(ll_json_member(item, "conflict")),
                            cJSON_GetStringValue(ll_json_member(item, "id")),
                            cJSON_GetStringValue(ll_json_member(item, "path")),
                            cJSON_GetStringValue(ll_json_member(item, "file")),
                            cJSON_GetStringValue(ll_json_member(item, "lost")),
                            cJSON_GetStringValue(ll_json_member(item, "won"))};
    bool whole = conflict.id && conflict.path && conflict.file &&
                 is_json_or_absent(conflict.lost) && is_json_or_absent(conflict.won);
    if (whole) ll_conflicts_copy(conflicts, &conflict);
    return whole;
}

static bool read_conflicts(ll_conflicts *conflicts, const cJSON *record) {
    const cJSON *opened = ll_json_member(record, "conflicts");
    const cJSON *resolved = ll_json_member(record, "resolved");
    bool whole = true;
    for (const cJSON *item = opened ? opened->child : NULL; item; item = item->next)
        whole &= read_conflict(conflicts, item);
    for (const cJSON *item = resolved ? resolved->child : NULL; item; item = item->next)
        ll_conflicts_remove(conflicts, count_of(item));
    conflicts->dropped += count_of(ll_json_member(record, "dropped"));
    return whole;
}

/* A project that was copied as text may have got CRLF. */
static cJSON *parse_record(ll_span line) {
    if (line.size && line.data[line.size - 1] == '\r') line.size--;
    if (line.size <= SUM_BYTES || line.data[SUM_DIGITS] != ' ') return NULL;
    ll_span json = {line.data + SUM_BYTES, line.size - SUM_BYTES};
    char digits[SUM_DIGITS];
    spell_sum(json.data, json.size, digits);
    ll_error ignored;
    return memcmp(digits, line.data, SUM_DIGITS) == 0 ? ll_json_parse(json, &ignored) : NULL;
}

static bool read_record(ll__reading *reading, const ll_host *host, const char *scene,
                        ll_span line) {
    cJSON *record = parse_record(line);
    if (!record) return false;
    ll__net *net = &reading->net;
    if (cJSON_IsTrue(ll_json_member(record, "reset"))) {
        ll__net_free(net);
        ll_conflicts_free(&reading->conflicts);
        reading->conflicts.last_number = 0; /* The same numbers are about to come again. */
    }
    const cJSON *steps = ll_json_member(record, "steps");
    const cJSON *saving = ll_json_member(record, "saving");
    for (const cJSON *item = steps ? steps->child : NULL; item; item = item->next)
        read_step(net, item);
    for (const cJSON *item = saving ? saving->child : NULL; item; item = item->next)
        read_saving(net, host, scene, item);
    bool whole = read_conflicts(&reading->conflicts, record);
    cJSON_Delete(record);
    return whole;
}

/* A record ends with its line break, so whatever follows the last one was never acknowledged. But a
 * whole record with one byte after it has had its line break damaged. */
static bool lost_its_line_break(ll_span rest) {
    cJSON *record = parse_record((ll_span){rest.data, rest.size - 1});
    cJSON_Delete(record);
    return record != NULL;
}

void ll__format_read(const ll_text *content, const ll_host *host, const char *scene,
                     ll__reading *reading) {
    const char *at = ll_text_string(content);
    const char *end = at + content->size;
    for (uint32_t number = 1; at < end; number++) {
        const char *line_break = memchr(at, '\n', (size_t)(end - at));
        ll_span line = {at, (size_t)((line_break ? line_break : end) - at)};
        if (!line_break && !lost_its_line_break(line)) {
            reading->torn = line.size;
            return;
        }
        if (!line_break) line.size--;
        bool whole = number == 1 ? format_of(content) == LL_JOURNAL_FORMAT
                                 : read_record(reading, host, scene, line);
        if (!(whole && line_break) && reading->damaged++ == 0) reading->first_damaged = number;
        at += line.size + 1;
    }
}
