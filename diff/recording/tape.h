/* A recording's text, checked and indexed by line. A tape always has a first keyframe. */
#ifndef LL_RECORDING_TAPE_H
#define LL_RECORDING_TAPE_H

#include "diff/recording/lines.h"

typedef struct ll_tape_line {
    ll_span text; /* A JSON object. */
    ll_line_type type;
    uint32_t number; /* In the file, from 1. */
    uint64_t position;
} ll_tape_line;

typedef struct ll_tape {
    ll_text text;
    cJSON *header;
    LL_VEC(const char *) prefabs, subscenes; /* Each is ended by NULL. */
    LL_VEC(ll_tape_line) lines;              /* After the header. */
    uint32_t first_keyframe;                 /* An index; only files come before it. */
    uint64_t ticks, edits;
    uint32_t last_line;
    bool cut;             /* It has no end line, and perhaps half of its last. */
    bool same_simulation; /* Only then are its hashes promised. */
} ll_tape;

/* Takes `text`, even on failure. The error has a line. */
bool ll_tape_read(ll_tape *tape, ll_text *text, ll_error *error);
void ll_tape_free(ll_tape *tape);

static inline cJSON *ll_tape_parse(ll_span line) {
    return ll_json_parse_valid(line, LL_JSON_ALL_LITERALS);
}

/* False unless the line's "hash" is one. */
bool ll__line_hash(const cJSON *line, uint64_t *hash);

#endif
