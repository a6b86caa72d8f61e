#include "diff/recording/buffer.h"

#include <string.h>

#include "diff/recording/player.h"
#include "world/base/error.h"
#include "world/ecs/snapshot.h"
#include "world/scene/files.h"
#include "world/scene/types.h"

/* Lines get this part of the budget, in at least this many segments, so that a flood of edits
 * gives up its oldest ones a few at a time. */
enum { LINE_SHARE = 8, LINE_SEGMENTS = 8 };

typedef struct entry {
    ll_line_type type;
    ll_moment moment;
    size_t members, undo, end; /* Offsets in the segment's text. */
} entry;

/* A keyframe, and the lines up to the next. */
struct ll__segment {
    ll_line_type type;
    ll_moment moment;
    uint64_t hash;
    uint32_t file_count; /* A scene only gains files, so these are the first of today's. */
    ll_text snapshot, text;
    LL_VEC(entry) entries;
};

static size_t line_bytes(const ll__segment *segment) {
    return segment->text.capacity + segment->entries.capacity * sizeof(entry);
}

static void drop_oldest(ll_buffer *buffer) {
    ll__segment *segment = buffer->segments.items[0];
    buffer->keyframe_bytes -= segment->snapshot.capacity + sizeof *segment;
    buffer->line_bytes -= line_bytes(segment);
    ll_text_free(&segment->snapshot);
    ll_text_free(&segment->text);
    ll_vec_free(&segment->entries);
    ll_free(segment);
    memmove((void *)buffer->segments.items, (void *)(buffer->segments.items + 1),
            --buffer->segments.count * sizeof(ll__segment *));
}

static void trim(ll_buffer *buffer) {
    while (buffer->line_bytes > buffer->budget / LINE_SHARE ||
           buffer->line_bytes + buffer->keyframe_bytes > buffer->budget)
        drop_oldest(buffer);
}

void ll_buffer_clear(ll_buffer *buffer) {
    while (buffer->segments.count)
        drop_oldest(buffer);
    ll_vec_free(&buffer->segments);
}

void ll_buffer_keyframe(ll_buffer *buffer, ll_link *link, ll_line_type type, uint64_t position) {
    ll_world *world = ll_link_world(link);
    if (!buffer->budget || ll_world_entity_count(world) > LL_BUFFER_ENTITIES_MAX) {
        ll_buffer_clear(buffer);
        return;
    }
    ll__segment *segment = ll_alloc(sizeof *segment);
    *segment = (ll__segment){.type = type,
                             .moment = {position, ll_world_tick_count(world)},
                             .hash = ll_world_hash(world),
                             .file_count = ll__capture_count(ll_link_scene(link))};
    ll_text *snapshot = &segment->snapshot;
    ll_snapshot_save(world, snapshot);
    snapshot->capacity = snapshot->size + 1;
    snapshot->data = ll_realloc(snapshot->data, snapshot->capacity);
    buffer->keyframe_bytes += snapshot->capacity + sizeof *segment;
    ll_vec_push(&buffer->segments, segment);
    trim(buffer);
}

static void write_declaration(const ll_step *step, ll_text *out) {
    cJSON *op = ll_types_op(step->id, step->before.text, NULL);
    ll_text text = {0};
    ll_write_json(&text, op);
    ll_text_printf(out, "%s,", text.data);
    ll_text_free(&text);
    cJSON_Delete(op);
}

/* As items of an array, each followed by a comma. */
static void write_undo(const ll_transaction *transaction, ll_text *out) {
    for (uint32_t i = transaction->step_count; i-- > 0;) {
        const ll_step *step = &transaction->steps[i];
        if (ll_step_is_types(step)) {
            write_declaration(step, out);
            continue;
        }
        ll_text_add(out, step->before.text ? "{\"op\":\"put\"" : "{\"op\":\"delete\"");
        ll_write_string(ll_write_key(out, "id"), step->id);
        if (step->before.text) {
            ll_write_string(ll_write_key(out, "text"), step->before.text);
            ll_write_string(ll_write_key(out, "after"), step->before.previous);
        }
        ll_text_add(out, "},");
    }
}

bool ll_buffer_add(ll_buffer *buffer, ll_line_type type, ll_moment moment, const ll_text *members,
                   const ll_transaction *transaction) {
    if (!buffer->segments.count) return false;
    ll__segment *segment = buffer->segments.items[buffer->segments.count - 1];
    buffer->line_bytes -= line_bytes(segment);
    entry added = {type, moment, .members = segment->text.size};
    ll_text_append(&segment->text, members->data, members->size);
    added.undo = segment->text.size;
    if (transaction) write_undo(transaction, &segment->text);
    added.end = segment->text.size;
    ll_vec_push(&segment->entries, added);
    buffer->line_bytes += line_bytes(segment);
    bool full = line_bytes(segment) > buffer->budget / LINE_SHARE / LINE_SEGMENTS;
    trim(buffer);
    return full;
}

uint64_t ll_buffer_start(const ll_buffer *buffer) {
    return buffer->segments.items[0]->moment.position;
}

/* --- Reading it back --- */

bool ll_buffer_each_edit(const ll_buffer *buffer,
                         bool (*visit)(void *context, uint64_t position, ll_span members),
                         void *context) {
    for (uint32_t s = buffer->segments.count; s-- > 0;) {
        const ll__segment *segment = buffer->segments.items[s];
        for (uint32_t i = segment->entries.count; i-- > 0;) {
            const entry *line = &segment->entries.items[i];
            if (line->type != LL_LINE_EDIT) continue;
            ll_span members = {segment->text.data + line->members, line->undo - line->members};
            if (!visit(context, line->moment.position, members)) return false;
        }
    }
    return true;
}

/* For the edits in the segments from `first` on, at `position` or later. */
static cJSON *undo_from(const ll_buffer *buffer, uint32_t first, uint64_t position) {
    ll_text ops = {0};
    ll_text_char(&ops, '[');
    for (uint32_t s = buffer->segments.count; s-- > first;) {
        const ll__segment *segment = buffer->segments.items[s];
        for (uint32_t i = segment->entries.count; i-- > 0;) {
            const entry *line = &segment->entries.items[i];
            if (line->moment.position >= position)
                ll_text_append(&ops, segment->text.data + line->undo, line->end - line->undo);
        }
    }
    if (ops.size > 1) ll_text_truncate(&ops, ops.size - 1);
    ll_text_char(&ops, ']');
    cJSON *json = ll_tape_parse((ll_span){ops.data, ops.size});
    ll_text_free(&ops);
    return json;
}

cJSON *ll_buffer_undo_after(const ll_buffer *buffer, uint64_t position) {
    return undo_from(buffer, 0, position + 1);
}

static void write_start(const ll__segment *segment, ll_link *link, const ll_save *scene,
                        ll_text *out) {
    ll__write_prologue(out, link, scene, segment->moment.tick);
    ll__write_keyframe(out, LL_LINE_KEYFRAME, (ll_moment){0, segment->moment.tick}, segment->hash,
                       &segment->snapshot);
}

/* The copy has the same files, though it may have opened them in another order. */
static void take_texts(ll_save *scene, const ll_scene *copy) {
    ll_map numbers = {0};
    for (uint32_t number = ll_scene_file_count(copy); number-- > 0;)
        ll_map_insert(&numbers, ll_hash_text(ll_scene_get_file(copy, number).path))->number =
            number;
    LL_VEC_EACH (ll_save_file, file, &scene->files) {
        const ll_map_entry *found = ll_map_find(&numbers, ll_hash_text(file->path.text));
        if (!found) continue;
        ll_text_truncate(&file->content, 0);
        ll_scene_file_write(copy, (uint32_t)found->number, &file->content);
    }
    ll_map_free(&numbers);
}

/* Takes the edits back in a copy of the scene, and gives `scene`'s files that copy's text. */
static bool turn_back(ll_link *link, const ll_link_desc *desc, const cJSON *undo, ll_save *scene,
                      ll_error *error) {
    /* An earlier keyframe may have types that the scene no longer has. */
    ll__segment now = {.hash = ll_world_hash(ll_link_world(link))};
    ll_text present = {0};
    ll_snapshot_save(ll_link_world(link), &now.snapshot);
    write_start(&now, link, scene, &present);
    ll_text_free(&now.snapshot);
    ll_player *copy = ll_player_open(&(ll_player_desc){.link = *desc}, &present, error);
    ll_edit_result result;
    bool done = copy && ll_link_edit(copy->link, &(ll_edit){.ops = undo, .origin = LL_FROM_FILE},
                                     &result, error);
    if (done) {
        ll_edit_result_free(&result);
        take_texts(scene, ll_link_scene(copy->link));
    }
    ll_player_close(copy);
    return done || ll_error_prepend(error, "the earlier scene cannot be made again: ");
}

static void write_segments(const ll_buffer *buffer, uint32_t first, ll_text *out, uint64_t *edits) {
    uint64_t origin = buffer->segments.items[first]->moment.position;
    for (uint32_t s = first; s < buffer->segments.count; s++) {
        const ll__segment *segment = buffer->segments.items[s];
        if (s > first)
            ll__write_keyframe(out, segment->type,
                               (ll_moment){segment->moment.position - origin, segment->moment.tick},
                               segment->hash, &segment->snapshot);
        LL_VEC_EACH (const entry, line, &segment->entries) {
            ll__line_write(
                out, line->type, (ll_moment){line->moment.position - origin, line->moment.tick},
                (ll_span){segment->text.data + line->members, line->undo - line->members});
            *edits += line->type == LL_LINE_EDIT;
        }
    }
}

bool ll_buffer_write(const ll_buffer *buffer, ll_link *link, const ll_link_desc *desc,
                     uint64_t *from, ll_text *out, uint64_t *edits, ll_error *error) {
    uint32_t first = buffer->segments.count - 1;
    while (first > 0 && (*from <= ll_buffer_start(buffer) ||
                         buffer->segments.items[first]->moment.position > *from))
        first--;
    const ll__segment *segment = buffer->segments.items[first];
    *from = segment->moment.position;

    ll_save scene;
    ll__capture_scene(ll_link_scene(link), &scene);
    cJSON *undo = undo_from(buffer, first, 0);
    /* A value that did not fit its type then is no slip, as it would be without a `declare`. */
    if (undo->child) cJSON_AddItemToArray(undo, cJSON_Parse("{\"op\":\"declare\",\"types\":{}}"));
    bool done = !undo->child || turn_back(link, desc, undo, &scene, error);
    if (done) {
        ll_save then = scene;
        then.files.count = segment->file_count;
        write_start(segment, link, &then, out);
        write_segments(buffer, first, out, edits);
    }
    cJSON_Delete(undo);
    ll__capture_free(&scene);
    return done;
}
