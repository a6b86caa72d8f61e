#include "diff/recording/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "diff/recording/modules.h"
#include "world/base/base64.h"
#include "world/import/import.h"
#include "world/scene/files.h"
#include "world/scene/subscenes.h"

const char *const ll__line_names[LL_LINE_TYPES] = {
    "file",  "keyframe", "restore", "hash",   "edit",   "world", "reset",
    "input", "play",     "call",    "module", "stream", "end",
};

/* Spaces may stand anywhere in `text`. */
static bool starts_with(const char *text, const char *end, const char *wanted) {
    for (; text < end && *wanted; text++) {
        if (*text == *wanted)
            wanted++;
        else if (*text != ' ')
            return false;
    }
    return !*wanted;
}

/* The line may be cut short, so it cannot be parsed; and a tool may have sorted its keys. */
bool ll_is_recording(ll_span start) {
    const char *end = start.data + start.size;
    const char *at = start.data + (starts_with(start.data, end, "\xEF\xBB\xBF") ? 3 : 0);
    if (!starts_with(at, end, "{")) return false;
    int depth = 0;
    for (bool in_string = false; at < end && *at != '\n'; at++) {
        if (!in_string && depth == 1 && *at == '"' &&
            starts_with(at, end, "\"type\":\"recording\""))
            return true;
        if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            at += *at == '\\' && at + 1 < end;
        else
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
    return false;
}

void ll_write_hash(ll_text *out, uint64_t hash) {
    char text[sizeof "0123456789abcdef"];
    (void)snprintf(text, sizeof text, "%016" PRIx64, hash);
    ll_write_string(out, text);
}

/* --- Base64 --- */

static void write_base64(ll_text *out, ll_span bytes) {
    ll_text_char(out, '"');
    ll_base64_encode(bytes, out);
    ll_text_char(out, '"');
}

bool ll__read_base64(const cJSON *json, ll_text *out) {
    return cJSON_IsString(json) &&
           ll_base64_decode((ll_span){json->valuestring, strlen(json->valuestring)}, out);
}

/* --- Lines --- */

void ll__line_begin(ll_text *out, ll_line_type type, ll_moment moment) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "type"), ll__line_names[type]);
    ll_write_uint(ll_write_key(out, "position"), moment.position);
    ll_write_uint(ll_write_key(out, "tick"), moment.tick);
}

void ll__line_end(ll_text *out) {
    ll_write_end_object(out);
    ll_text_char(out, '\n');
}

void ll__line_write(ll_text *out, ll_line_type type, ll_moment moment, ll_span members) {
    ll__line_begin(out, type, moment);
    ll_write_raw(out, members.data, members.size);
    ll__line_end(out);
}

void ll__write_keyframe(ll_text *out, ll_line_type type, ll_moment moment, uint64_t hash,
                        const ll_text *snapshot) {
    ll__line_begin(out, type, moment);
    ll_write_hash(ll_write_key(out, "hash"), hash);
    write_base64(ll_write_key(out, "world"), (ll_span){snapshot->data, snapshot->size});
    ll__line_end(out);
}

void ll__edit_members(ll_text *out, const ll_transaction *transaction) {
    const ll_edit *edit = transaction->edit;
    const ll_text *ops = &transaction->result->ops;
    ll_write_string(ll_write_key(out, "author"), edit->author);
    if (edit->label) ll_write_string(ll_write_key(out, "label"), edit->label);
    if (edit->gesture) ll_write_string(ll_write_key(out, "gesture"), edit->gesture);
    ll_write_string(ll_write_key(out, "origin"), ll_origin_names[edit->origin]);
    if (edit->changed_asset) ll_write_string(ll_write_key(out, "asset"), edit->changed_asset);
    ll_write_raw(ll_write_key(out, "ops"), ops->data, ops->size);
}

void ll__stream_members(ll_text *out, const ll_pool *pool, const ll_arrivals *arrivals) {
    ll_write_begin_array(ll_write_key(out, "arrived"));
    for (uint32_t i = 0; i < arrivals->count; i++) {
        char guid[LL_GUID_BYTES_MAX];
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "section"),
                        ll_guid_spell(pool, arrivals->items[i].section, guid));
        if (arrivals->items[i].failed) ll_write_bool(ll_write_key(out, "failed"), true);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
}

ll_arrivals ll__read_arrivals(const cJSON *line) {
    ll_arrivals arrivals = {0};
    const cJSON *each = NULL;
    cJSON_ArrayForEach (each, ll_json_member(line, "arrived"))
        if (arrivals.count < LL_COUNT(arrivals.items))
            arrivals.items[arrivals.count++] =
                (ll_arrival){ll_guid_parse(ll_json_text(each, "section")),
                             cJSON_IsTrue(ll_json_member(each, "failed"))};
    return arrivals;
}

/* --- Files --- */

/* `content` ends in a NUL, as all that is read does. Valid JSON is sure to be clean UTF-8. */
void ll__file_members(ll_text *out, const ll_tapped_file *file, const ll_span *content) {
    ll_error ignored;
    ll_write_string(ll_write_key(out, "path"), file->path);
    if (file->saved) ll_write_bool(ll_write_key(out, "saved"), true);
    bool embedded = content && (content->size <= LL_EMBEDDED_ASSET_BYTES_MAX ||
                                ll_path_has_extension(file->path, ".json"));
    if (embedded && ll_json_validate(*content, &ignored))
        ll_write_string(ll_write_key(out, "text"), content->data);
    else if (embedded)
        write_base64(ll_write_key(out, "base64"), *content);
    else if (file->hash)
        ll_write_hash(ll_write_key(out, "hash"), file->hash);
    else
        ll_write_bool(ll_write_key(out, "exists"), file->exists);
}

static bool is_captured(const ll_scene *scene, uint32_t number) {
    ll_scene_file file = ll_scene_get_file(scene, number);
    return !file.is_subscene || ll_scene_has_subscene(scene, file.path);
}

void ll__capture_scene(const ll_scene *scene, ll_save *capture) {
    *capture = (ll_save){0};
    for (uint32_t number = 0; number < ll_scene_file_count(scene); number++) {
        ll_save_file file = {0};
        if (!is_captured(scene, number)) continue;
        ll_copy_text(file.path.text, sizeof file.path.text, ll_scene_get_file(scene, number).path);
        ll_scene_file_write(scene, number, &file.content);
        ll_vec_push(&capture->files, file);
    }
}

uint32_t ll__capture_count(const ll_scene *scene) {
    uint32_t count = 0;
    for (uint32_t number = 0; number < ll_scene_file_count(scene); number++)
        count += is_captured(scene, number);
    return count;
}

void ll__capture_free(ll_save *capture) {
    LL_VEC_EACH (ll_save_file, file, &capture->files)
        ll_text_free(&file->content);
    ll_vec_free(&capture->files);
}

static void write_modules(ll_text *out, const ll_module_build *builds) {
    if (!builds->declare) return;
    ll_write_begin_array(ll_write_key(out, "modules"));
    for (; builds->declare; builds++) {
        ll_write_begin_object(out);
        ll__module_members(out, builds);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
}

static void write_open_subscenes(ll_text *out, const ll_link *link) {
    const ll_scene *scene = ll_link_scene(link);
    if (ll_scene_open_count(scene) == 0) return;
    ll_write_begin_array(ll_write_key(out, "subscenes"));
    for (uint32_t i = 0; i < ll_scene_open_count(scene); i++) {
        char id[LL_GUID_BYTES_MAX];
        ll_write_string(out, ll_guid_spell(ll_schema_pool(ll_link_schema(link)),
                                           ll_scene_open_holder(scene, i), id));
    }
    ll_write_end_array(out);
}

static void write_header(ll_text *out, const ll_link *link, const ll_save *scene) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "type"), "recording");
    ll_write_uint(ll_write_key(out, "format"), LL_RECORDING_FORMAT);
    ll_write_uint(ll_write_key(out, "simulation"), LL_SIMULATION_VERSION);
    ll_write_string(ll_write_key(out, "livelink"), LL_VERSION);
    ll_write_string(ll_write_key(out, "scene"), scene->files.items[0].path.text);
    ll_write_begin_array(ll_write_key(out, "prefabs"));
    for (uint32_t i = 1; i < scene->files.count; i++)
        if (!ll_scene_has_subscene(ll_link_scene(link), scene->files.items[i].path.text))
            ll_write_string(out, scene->files.items[i].path.text);
    ll_write_end_array(out);
    write_open_subscenes(out, link);
    write_modules(out, ll_link_builds(link));
    ll__line_end(out);
}

/* The tap keeps only a hash, so the content is embedded if the disk still has the same. */
static void write_asset(ll_text *out, const ll_tap *tap, const ll_tapped_file *file,
                        ll_moment start) {
    ll_text content = {0};
    bool same = file->hash && ll_tap_read_again(tap, file, &content);
    ll__line_begin(out, LL_LINE_FILE, start);
    ll__file_members(out, file, same ? &(ll_span){ll_text_string(&content), content.size} : NULL);
    ll__line_end(out);
    ll_text_free(&content);
}

void ll__write_prologue(ll_text *out, ll_link *link, const ll_save *scene, uint64_t tick) {
    ll_moment start = {0, tick};
    write_header(out, link, scene);
    const ll_tap *tap = ll_link_tap(link);
    LL_VEC_EACH (const ll_tapped_file, file, &tap->files)
        if (file->saved || !ll_scene_has_file(ll_link_scene(link), file->path) ||
            ll_import_handles(file->path))
            write_asset(out, tap, file, start);
    LL_VEC_EACH (const ll_save_file, file, &scene->files) {
        ll__line_begin(out, LL_LINE_FILE, start);
        ll_write_string(ll_write_key(out, "path"), file->path.text);
        ll_write_string(ll_write_key(out, ll_import_handles(file->path.text) ? "imported" : "text"),
                        ll_text_string(&file->content));
        ll__line_end(out);
    }
}
