/* Reading JSON. cJSON accepts much that is not JSON and reports no causes, so a strict validator
 * stands in front of it. */
#ifndef LL_BASE_JSON_H
#define LL_BASE_JSON_H

#include <cjson/cJSON.h>

#include "world/base/arena.h"

enum { LL_JSON_DEPTH_MAX = 128 };

/* Text that need not end in a NUL. */
typedef struct ll_span {
    const char *data;
    size_t size;
} ll_span;

/* RFC 8259 in UTF-8, after an optional BOM. It also refuses what cJSON would misread: a repeated
 * key, \u0000 and lone surrogates. A number too large for a double passes, for its reader to
 * refuse by path. Fails with LL_ERROR_SYNTAX or LL_ERROR_LIMIT, a line, a column and a cause. */
bool ll_json_validate(ll_span text, ll_error *error);

typedef enum ll_json_numbers {
    LL_JSON_LONG_LITERALS, /* Keep the text of numbers with an exponent or over 15 digits. */
    LL_JSON_ALL_LITERALS,  /* Keep every number's text, so that it is written back as it came. */
} ll_json_numbers;

/* Parses validated text, or any value within it. A number's kept text is in `valuestring`, so
 * change such a number by replacing it, not with cJSON_SetNumberValue. */
cJSON *ll_json_parse_valid(ll_span text, ll_json_numbers numbers);
/* The same, much faster, for a tree that is only read. It goes with the arena: never delete it. */
const cJSON *ll_json_view(ll_span text, ll_json_numbers numbers, ll_arena *arena);
/* As ll_json_parse_valid with LL_JSON_ALL_LITERALS, for a C string. NULL gives NULL. */
cJSON *ll_json_parse_exact(const char *text);
/* Validates, then parses with LL_JSON_LONG_LITERALS. */
cJSON *ll_json_parse(ll_span text, ll_error *error);

/* --- Trees --- */

/* Its type, without the flags that cJSON keeps in the higher bits. */
static inline int ll_json_kind(const cJSON *value) {
    return value ? value->type & 0xFF : cJSON_Invalid;
}

cJSON *ll_json_member(const cJSON *object, const char *key);    /* NULL if absent or no object. */
const char *ll_json_text(const cJSON *object, const char *key); /* NULL unless it is a string. */
/* Replaces a member where it stands, or appends it. Takes `value`, and returns it. */
cJSON *ll_json_put(cJSON *object, const char *key, cJSON *value);
/* Whatever the order of keys; numbers by exact value. Either may be NULL. */
bool ll_json_equal(const cJSON *a, const cJSON *b);
/* For messages: "a string", "an array", "null", "nothing". */
const char *ll_json_describe(const cJSON *value);
/* Fails with LL_ERROR_INVALID: "expected a number, got a string". */
bool ll_json_expected(ll_error *error, const char *wanted, const cJSON *got);
/* Fails with LL_ERROR_INVALID, a path and a suggestion at the first key not in `known`, a
 * NULL-terminated list. `noun` is what to call one: "parameter", "key". */
bool ll_json_check_keys(const cJSON *object, const char *const *known, const char *noun,
                        ll_error *error);

/* --- Walking validated text without building a tree --- */

/* The document's one value, without a BOM or the space around it. */
ll_span ll_json_root(ll_span text);

typedef struct ll_json_cursor {
    const char *at, *end;
    ll_span key; /* With its quotes; empty in an array. */
    ll_span value;
} ll_json_cursor;

/* for (ll_json_cursor c = ll_json_enter(array_or_object); ll_json_next(&c);) */
ll_json_cursor ll_json_enter(ll_span container);
bool ll_json_next(ll_json_cursor *cursor);
/* As ll_json_next in an array, and ll_json_view of the item, in one pass. NULL at the end. */
const cJSON *ll_json_next_view(ll_json_cursor *cursor, ll_json_numbers numbers, ll_arena *arena);
bool ll_json_key_is(const ll_json_cursor *cursor, const char *key); /* Escapes are decoded. */

/* Where the value at `pointer` starts, or its key if `at_key`; where the pointer leads nowhere,
 * the deepest value that it reaches. */
const char *ll_json_locate(ll_span text, const char *pointer, bool at_key);
/* Moves *line and *column (start both at 1) over the text from `from` up to `to`. A BOM takes no
 * column, and CRLF is one line break. */
void ll_json_advance(const char *from, const char *to, uint32_t *line, uint32_t *column);

#endif
