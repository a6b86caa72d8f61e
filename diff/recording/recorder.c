#include "diff/recording/recorder.h"

#include <inttypes.h>

#include "diff/recording/modules.h"
#include "diff/recording/player.h"
#include "world/ecs/snapshot.h"

static uint64_t current_tick(const ll_recorder *recorder) {
    return ll_world_tick_count(ll_link_world(recorder->link));
}

/* --- The file --- */

static void fail_recording(ll_recorder *recorder, const ll_error *error) {
    ll_error ignored;
    recorder->failure = *error;
    if (recorder->file) recorder->sink.close(recorder->file, &ignored);
    recorder->file = NULL;
    if (recorder->sink.failed) recorder->sink.failed(recorder->sink.context, error);
}

/* Takes the text. A recording ends short of the size at which it could not be read again. */
static void emit(ll_recorder *recorder, ll_text *lines) {
    ll_error error;
    recorder->written += lines->size;
    bool done = recorder->written <= LL_FILE_BYTES_MAX
                    ? recorder->sink.write(recorder->file, lines, &error)
                    : ll_fail(&error, LL_ERROR_LIMIT, "%s has reached the limit of %zu MiB",
                              recorder->path.text, LL_FILE_BYTES_MAX >> 20);
    ll_text_free(lines);
    if (!done) fail_recording(recorder, &error);
}

/* A line of the world as it is now: a hash, a keyframe or the end. Returns the hash. */
static uint64_t write_world(const ll_recorder *recorder, ll_line_type type, uint64_t position,
                            ll_text *out) {
    ll_world *world = ll_link_world(recorder->link);
    ll_moment moment = {position, ll_world_tick_count(world)};
    uint64_t hash = ll_world_hash(world);
    if (type == LL_LINE_KEYFRAME || type == LL_LINE_RESTORE) {
        ll_text snapshot = {0};
        ll_snapshot_save(world, &snapshot);
        ll__write_keyframe(out, type, moment, hash, &snapshot);
        ll_text_free(&snapshot);
    } else {
        ll__line_begin(out, type, moment);
        ll_write_hash(ll_write_key(out, "hash"), hash);
        ll__line_end(out);
    }
    return hash;
}

static void emit_world(ll_recorder *recorder, ll_line_type type) {
    if (!recorder->file) return;
    ll_text line = {0};
    recorder->totals.hash = write_world(recorder, type, recorder->totals.ticks, &line);
    emit(recorder, &line);
}

static void *open_file(const ll_recorder *recorder, const char *path, ll_error *error) {
    if (!recorder->sink.open)
        ll_fail(error, LL_ERROR_FILE, "this server writes no recordings");
    else if (ll_path_has_extension(path, ".scene.json") ||
             ll_scene_has_file(ll_link_scene(recorder->link), path))
        ll_fail(error, LL_ERROR_FILE, "\"%s\" names a scene; call a recording NAME.jsonl", path);
    else
        return recorder->sink.open(recorder->sink.context, path, error);
    return NULL;
}

bool ll_recorder_start(ll_recorder *recorder, const char *path, ll_error *error) {
    if (recorder->file)
        return ll_fail(error, LL_ERROR_CONFLICT, "%s is being recorded; stop that first",
                       recorder->path.text);
    if (!(recorder->file = open_file(recorder, path, error))) return false;
    ll_copy_text(recorder->path.text, sizeof recorder->path.text, path);
    recorder->written = 0;
    recorder->totals = (ll_recording_totals){0};
    recorder->failure.code = LL_OK;

    ll_save scene;
    ll_text lines = {0};
    ll__capture_scene(ll_link_scene(recorder->link), &scene);
    ll__write_prologue(&lines, recorder->link, &scene, current_tick(recorder));
    ll__capture_free(&scene);
    write_world(recorder, LL_LINE_KEYFRAME, 0, &lines);
    emit(recorder, &lines);
    if (!recorder->file) *error = recorder->failure;
    return recorder->file != NULL;
}

/* With a last keyframe, so that any mismatch has one after it to be explained by. */
bool ll_recorder_stop(ll_recorder *recorder, ll_error *error) {
    emit_world(recorder, LL_LINE_KEYFRAME);
    emit_world(recorder, LL_LINE_END);
    void *file = recorder->file;
    recorder->file = NULL;
    if (file && !recorder->sink.close(file, error)) fail_recording(recorder, error);
    if (recorder->failure.code) *error = recorder->failure;
    return !recorder->failure.code;
}

/* --- Following --- */

static void keep_keyframe(ll_recorder *recorder, ll_line_type type) {
    if (recorder->asset_changed) ll_buffer_clear(&recorder->buffer);
    recorder->asset_changed = false;
    ll_buffer_keyframe(&recorder->buffer, recorder->link, type, recorder->position);
}

static void add_line(ll_recorder *recorder, ll_line_type type, uint64_t tick,
                     const ll_transaction *transaction) {
    const ll_text *members = &recorder->members;
    if (recorder->file) {
        ll_text line = {0};
        ll__line_write(&line, type, (ll_moment){recorder->totals.ticks, tick},
                       (ll_span){members->data, members->size});
        recorder->totals.edits += type == LL_LINE_EDIT;
        emit(recorder, &line);
    }
    bool full = ll_buffer_add(&recorder->buffer, type, (ll_moment){recorder->position, tick},
                              members, transaction);
    /* A file is read in the middle of an edit, which is no time for a keyframe. */
    if (type != LL_LINE_FILE && (full || recorder->asset_changed))
        keep_keyframe(recorder, LL_LINE_KEYFRAME);
    if (members->capacity > LL_EMBEDDED_ASSET_BYTES_MAX) ll_text_free(&recorder->members);
}

ll_text *ll_recorder_begin(ll_recorder *recorder) {
    ll_text_truncate(&recorder->members, 0);
    return &recorder->members;
}

void ll_recorder_end(ll_recorder *recorder, ll_line_type type, uint64_t tick) {
    if (recorder->link) add_line(recorder, type, tick, NULL);
}

static bool is_listening(const ll_recorder *recorder) {
    return recorder->file || recorder->buffer.segments.count;
}

/* The buffer starts again, since the code that made its past is gone. */
static void on_reload(ll_recorder *recorder, const ll_transaction *transaction) {
    ll_buffer_clear(&recorder->buffer);
    ll__module_members(ll_recorder_begin(recorder), transaction->edit->changed_module);
    add_line(recorder, LL_LINE_MODULE, transaction->tick, NULL);
    emit_world(recorder, LL_LINE_KEYFRAME);
    keep_keyframe(recorder, LL_LINE_KEYFRAME);
}

static void on_edit(void *context, const ll_transaction *transaction) {
    ll_recorder *recorder = context;
    if (!is_listening(recorder)) return;
    if (transaction->edit->changed_module) {
        on_reload(recorder, transaction);
        return;
    }
    /* Files come and go with subscenes, and the buffer knows an earlier scene by today's files. */
    recorder->asset_changed |= transaction->result->opened_or_closed;
    ll__edit_members(ll_recorder_begin(recorder), transaction);
    add_line(recorder, LL_LINE_EDIT, transaction->tick, transaction);
}

static void on_file(void *context, const ll_tapped_file *file, const ll_span *content,
                    bool changed) {
    ll_recorder *recorder = context;
    if (!is_listening(recorder) ||
        (!file->saved && ll_scene_has_file(ll_link_scene(recorder->link), file->path)))
        return;
    recorder->asset_changed |= changed;
    ll__file_members(ll_recorder_begin(recorder), file, content);
    add_line(recorder, LL_LINE_FILE, current_tick(recorder), NULL);
}

void ll_recorder_streamed(ll_recorder *recorder, const ll_arrivals *arrivals) {
    if (!recorder->link || !is_listening(recorder)) return;
    ll__stream_members(ll_recorder_begin(recorder), ll_world_pool(ll_link_world(recorder->link)),
                       arrivals);
    add_line(recorder, LL_LINE_STREAM, current_tick(recorder), NULL);
}

void ll_recorder_ticked(ll_recorder *recorder) {
    if (++recorder->position % LL_KEYFRAME_TICKS == 0) keep_keyframe(recorder, LL_LINE_KEYFRAME);
    if (recorder->file && ++recorder->totals.ticks % LL_HASH_TICKS == 0)
        emit_world(recorder,
                   recorder->totals.ticks % LL_KEYFRAME_TICKS ? LL_LINE_HASH : LL_LINE_KEYFRAME);
}

void ll_recorder_follow(ll_recorder *recorder, ll_link *link) {
    if (recorder->link) {
        ll_error reported;
        if (recorder->file) ll_recorder_stop(recorder, &reported);
        ll_link_unlisten(recorder->link, &recorder->listener);
        ll_link_tap(recorder->link)->seen = NULL;
        ll_buffer_clear(&recorder->buffer);
        ll_text_free(&recorder->members);
    }
    recorder->link = link;
    if (!link) return;
    ll_tap *tap = ll_link_tap(link);
    tap->seen = on_file;
    tap->context = recorder;
    recorder->desc.host = tap->inner;
    recorder->listener = (ll_link_listener){.context = recorder, .applied = on_edit};
    ll_link_listen(link, &recorder->listener);
    recorder->position = 0;
    keep_keyframe(recorder, LL_LINE_KEYFRAME);
}

/* --- The buffer --- */

uint64_t ll_recorder_reach(const ll_recorder *recorder) {
    const ll_buffer *buffer = &recorder->buffer;
    return buffer->segments.count ? recorder->position - ll_buffer_start(buffer) : 0;
}

bool ll_recorder_write(ll_recorder *recorder, uint64_t ticks, ll_text *out,
                       ll_recording_totals *totals, ll_error *error) {
    if (!recorder->buffer.segments.count)
        return ll_fail(error, LL_ERROR_LIMIT,
                       "nothing of this session is kept: the buffer is off or too small, or the "
                       "world has over %d entities",
                       LL_BUFFER_ENTITIES_MAX);
    *totals = (ll_recording_totals){0};
    uint64_t from = ticks < recorder->position ? recorder->position - ticks : 0;
    if (!ll_buffer_write(&recorder->buffer, recorder->link, &recorder->desc, &from, out,
                         &totals->edits, error))
        return false;
    totals->ticks = recorder->position - from;
    write_world(recorder, LL_LINE_KEYFRAME, totals->ticks, out);
    totals->hash = write_world(recorder, LL_LINE_END, totals->ticks, out);
    return true;
}

bool ll_recorder_save(ll_recorder *recorder, const char *path, uint64_t ticks,
                      ll_recording_totals *totals, ll_error *error) {
    ll_text text = {0};
    ll_error later;
    void *file = ll_recorder_write(recorder, ticks, &text, totals, error)
                     ? open_file(recorder, path, error)
                     : NULL;
    bool done = file && recorder->sink.write(file, &text, error);
    if (file) done = recorder->sink.close(file, done ? error : &later) && done;
    ll_text_free(&text);
    return done;
}

/* The past is played again on a link of its own, so a failure leaves the session alone. */
bool ll_recorder_plan_rewind(ll_recorder *recorder, uint64_t ticks, ll_rewind *rewind,
                             ll_error *error) {
    *rewind = (ll_rewind){0};
    if (recorder->buffer.segments.count && ticks > ll_recorder_reach(recorder))
        return ll_fail(error, LL_ERROR_INVALID, "only the last %" PRIu64 " ticks are kept",
                       ll_recorder_reach(recorder));
    ll_text text = {0};
    ll_recording_totals totals = {0};
    if (!ll_recorder_write(recorder, ticks, &text, &totals, error)) return false;
    ll_player *player = ll_player_open(&(ll_player_desc){.link = recorder->desc}, &text, error);
    bool done = player && ll_player_seek(player, totals.ticks - ticks, error);
    if (done && player->mismatch.code) {
        *error = player->mismatch;
        done = false;
    }
    if (done) {
        ll_world_release_keys(ll_link_world(player->link));
        ll_snapshot_save(ll_link_world(player->link), &rewind->snapshot);
        rewind->ops = ll_buffer_undo_after(&recorder->buffer, recorder->position - ticks);
    }
    ll_player_close(player);
    return done;
}

bool ll_recorder_restore(ll_recorder *recorder, const ll_rewind *rewind, ll_error *error) {
    bool loaded = ll_snapshot_load(ll_link_world(recorder->link),
                                   (ll_span){rewind->snapshot.data, rewind->snapshot.size}, error);
    emit_world(recorder, LL_LINE_RESTORE);
    keep_keyframe(recorder, LL_LINE_RESTORE);
    return loaded;
}

void ll_rewind_free(ll_rewind *rewind) {
    cJSON_Delete(rewind->ops);
    ll_text_free(&rewind->snapshot);
}
