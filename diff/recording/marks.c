#include "diff/recording/marks.h"

#include "world/base/hash.h"

typedef struct marker {
    ll_text *out;
    uint32_t room, edits;
    uint64_t gesture; /* A hash of the last mark's, with its author; 0 for none. */
    ll_text line;     /* Scratch. */
} marker;

static uint64_t hash_gesture(ll_span author, ll_span gesture) {
    if (!author.size || !gesture.size) return 0;
    uint64_t parts[] = {ll_hash_bytes(author.data, author.size),
                        ll_hash_bytes(gesture.data, gesture.size)};
    return ll_hash_bytes(parts, sizeof parts);
}

static void write_member(ll_text *out, const char *key, ll_span value) {
    if (value.size) ll_write_raw(ll_write_key(out, key), value.data, value.size);
}

/* Returns whether to go on. */
static bool mark(marker *self, uint64_t position, ll_span line) {
    if (self->edits++ == LL_MARKED_EDITS_MAX) return false;
    ll_span author = {0}, label = {0}, gesture = {0}, origin = {0};
    for (ll_json_cursor members = ll_json_enter(line); ll_json_next(&members);) {
        if (members.value.data[0] != '"') continue;
        if (ll_json_key_is(&members, "author")) author = members.value;
        if (ll_json_key_is(&members, "label")) label = members.value;
        if (ll_json_key_is(&members, "gesture")) gesture = members.value;
        if (ll_json_key_is(&members, "origin")) origin = members.value;
    }
    uint64_t hash = hash_gesture(author, gesture);
    if (hash && hash == self->gesture) return true;
    if (!self->room) return false;
    self->room--;
    self->gesture = hash;

    ll_write_begin_object(self->out);
    ll_write_uint(ll_write_key(self->out, "position"), position);
    if (!author.size)
        ll_write_string(ll_write_key(self->out, "author"), ll_author_or_default(NULL));
    write_member(self->out, "author", author);
    write_member(self->out, "label", label);
    write_member(self->out, "origin", origin);
    ll_write_end_object(self->out);
    return true;
}

static bool mark_buffered(void *context, uint64_t position, ll_span members) {
    marker *self = context;
    ll_text_truncate(&self->line, 0);
    ll_text_char(&self->line, '{');
    ll_text_append(&self->line, members.data, members.size);
    ll_text_char(&self->line, '}');
    return mark(self, position, (ll_span){self->line.data, self->line.size});
}

bool ll_buffer_write_marks(const ll_buffer *buffer, uint32_t limit, ll_text *out) {
    marker self = {.out = out, .room = limit};
    ll_write_begin_array(out);
    bool all = ll_buffer_each_edit(buffer, mark_buffered, &self);
    ll_text_free(&self.line);
    ll_write_end_array(out);
    return all;
}

bool ll_tape_write_marks(const ll_tape *tape, uint64_t start, uint32_t limit, ll_text *out) {
    marker self = {.out = out, .room = limit};
    bool all = true;
    ll_write_begin_array(out);
    for (uint32_t i = tape->lines.count; all && i-- > 0;) {
        const ll_tape_line *line = &tape->lines.items[i];
        if (line->type == LL_LINE_EDIT) all = mark(&self, start + line->position, line->text);
    }
    ll_write_end_array(out);
    return all;
}
