#include "diff/recording/tape.h"

#include <stdlib.h>
#include <string.h>

#include "world/base/error.h"
#include "world/base/utf8.h"

bool ll__line_hash(const cJSON *line, uint64_t *hash) {
    const char *text = ll_json_text(line, "hash");
    if (!text || strlen(text) != 16 || strspn(text, "0123456789abcdef") != 16) return false;
    *hash = strtoull(text, NULL, 16);
    return true;
}

static bool read_header(ll_tape *tape, ll_span text, ll_error *error) {
    tape->header = ll_tape_parse(text);
    double format = cJSON_GetNumberValue(ll_json_member(tape->header, "format"));
    if (format > LL_RECORDING_FORMAT)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "this recording has format %g, and this livelink reads up to %d; use a "
                       "newer livelink",
                       format, LL_RECORDING_FORMAT);
    const cJSON *prefabs = ll_json_member(tape->header, "prefabs");
    const cJSON *simulation = ll_json_member(tape->header, "simulation");
    if (format != LL_RECORDING_FORMAT || !cJSON_IsNumber(simulation) || !cJSON_IsArray(prefabs) ||
        !ll_json_text(tape->header, "scene"))
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "expected the numbers \"format\" and \"simulation\", the path \"scene\" and "
                       "the list \"prefabs\"");
    tape->same_simulation = simulation->valuedouble == LL_SIMULATION_VERSION;
    for (const cJSON *prefab = prefabs->child; prefab; prefab = prefab->next) {
        if (!cJSON_IsString(prefab)) return ll_json_expected(error, "a prefab's path", prefab);
        ll_vec_push(&tape->prefabs, prefab->valuestring);
    }
    ll_vec_push(&tape->prefabs, NULL);
    const cJSON *id = NULL;
    cJSON_ArrayForEach (id, ll_json_member(tape->header, "subscenes")) {
        if (!cJSON_IsString(id)) return ll_json_expected(error, "a subscene's id", id);
        ll_vec_push(&tape->subscenes, id->valuestring);
    }
    ll_vec_push(&tape->subscenes, NULL);
    return true;
}

/* Some tools write 60 as 60.0. */
static bool is_whole_number(ll_span value) {
    size_t size = strspn(value.data, "0123456789");
    if (size > 0 && value.data[size] == '.') size += 1 + strspn(value.data + size + 1, "0");
    return size == value.size;
}

/* Without a tree, since most of a recording's bytes are in keyframes that may never be needed. */
static void read_type_and_position(ll_tape_line *line) {
    line->type = LL_LINE_TYPES;
    line->position = UINT64_MAX;
    if (line->text.data[0] != '{') return;
    for (ll_json_cursor cursor = ll_json_enter(line->text);
         (line->type == LL_LINE_TYPES || line->position == UINT64_MAX) && ll_json_next(&cursor);) {
        ll_span value = cursor.value;
        if (ll_json_key_is(&cursor, "position") && is_whole_number(value))
            line->position = strtoull(value.data, NULL, 10);
        if (!ll_json_key_is(&cursor, "type")) continue;
        for (int type = 0; type < LL_LINE_TYPES; type++)
            if (value.size == strlen(ll__line_names[type]) + 2 &&
                memcmp(value.data + 1, ll__line_names[type], value.size - 2) == 0)
                line->type = (ll_line_type)type;
    }
}

/* Other keys are passed over, but one of ours in capitals would be missed without a word. */
static bool check_keys(ll_span line, ll_error *error) {
    if (line.data[0] != '{') return true;
    for (ll_json_cursor cursor = ll_json_enter(line); ll_json_next(&cursor);) {
        if (cursor.key.data[1] == ll_ascii_lower(cursor.key.data[1])) continue;
        return ll_fail(error, LL_ERROR_SYNTAX, "the key %.*s must be in lower case",
                       (int)cursor.key.size, cursor.key.data);
    }
    return true;
}

static bool add_line(ll_tape *tape, ll_tape_line line, ll_error *error) {
    read_type_and_position(&line);
    bool started = tape->first_keyframe != UINT32_MAX;
    uint64_t latest = started ? tape->ticks + LL_SEEK_TICKS_MAX : 0;
    if (line.type == LL_LINE_TYPES)
        return ll_fail(error, LL_ERROR_SYNTAX, "expected a line with a known \"type\"");
    if (!tape->cut) return ll_fail(error, LL_ERROR_SYNTAX, "a line follows the recording's end");
    if (line.position < tape->ticks || line.position > latest)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "expected a \"position\": a number from %llu to %llu",
                       (unsigned long long)tape->ticks, (unsigned long long)latest);
    if (!started && line.type == LL_LINE_KEYFRAME)
        tape->first_keyframe = tape->lines.count;
    else if (!started && line.type != LL_LINE_FILE)
        return ll_fail(error, LL_ERROR_SYNTAX, "expected a file, or the first keyframe");
    tape->ticks = line.position;
    tape->edits += line.type == LL_LINE_EDIT;
    tape->cut = line.type != LL_LINE_END;
    ll_vec_push(&tape->lines, line);
    return true;
}

/* UTF-16, an empty file and the like are best described as JSON that fails. */
static bool refuse_start(ll_span text, ll_error *error) {
    if (ll_json_validate(text, error) || error->line > 1)
        ll_fail(error, LL_ERROR_SYNTAX, "its first line has no \"type\": \"recording\"");
    return ll_error_prepend(error, "this is not a recording: ");
}

static bool read_lines(ll_tape *tape, ll_error *error) {
    const char *at = ll_text_string(&tape->text), *end = at + tape->text.size;
    if (!ll_is_recording((ll_span){at, tape->text.size}))
        return refuse_start((ll_span){at, tape->text.size}, error);
    for (uint32_t number = 1; at < end; number++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        ll_span text = {at, (size_t)((newline ? newline : end) - at)};
        at = newline ? newline + 1 : end;
        if (strspn(text.data, " \t\r") >= text.size) continue;
        bool valid = ll_json_validate(text, error);
        if (!valid && !newline) break;
        ll_tape_line line = {.text = valid ? ll_json_root(text) : text, .number = number};
        if (!valid || !check_keys(line.text, error) ||
            !(tape->header ? add_line(tape, line, error) : read_header(tape, line.text, error))) {
            error->line = number;
            return false;
        }
        tape->last_line = number;
    }
    if (tape->first_keyframe != UINT32_MAX) return true;
    ll_fail(error, LL_ERROR_SYNTAX, "the recording is cut off before its first keyframe");
    error->line = tape->last_line + 1;
    return false;
}

bool ll_tape_read(ll_tape *tape, ll_text *text, ll_error *error) {
    *tape = (ll_tape){.text = *text, .first_keyframe = UINT32_MAX, .cut = true};
    *text = (ll_text){0};
    if (read_lines(tape, error)) return true;
    ll_tape_free(tape);
    return false;
}

void ll_tape_free(ll_tape *tape) {
    ll_text_free(&tape->text);
    cJSON_Delete(tape->header);
    ll_vec_free(&tape->prefabs);
    ll_vec_free(&tape->subscenes);
    ll_vec_free(&tape->lines);
    *tape = (ll_tape){0};
}
