/* What the validator, the parser and the cursor share: stepping over JSON's tokens. */
#ifndef LL_BASE_JSON_SCAN_H
#define LL_BASE_JSON_SCAN_H

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "world/base/json.h"
#include "world/base/text.h"

static inline bool ll__json_is_space(char byte) {
    return byte <= ' ' && (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
}

static inline const char *ll__json_skip_space(const char *at, const char *end) {
    while (at < end && ll__json_is_space(*at))
        at++;
    return at;
}

#if defined(__SSE2__)
static inline __m128i ll__json_quotes_and_escapes(__m128i bytes) {
    return _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
}
#endif

/* Returns `end` if there is neither. */
static inline const char *ll__json_find_quote_or_escape(const char *at, const char *end) {
#if defined(__SSE2__)
    for (; end - at >= (ptrdiff_t)sizeof(__m128i); at += sizeof(__m128i)) {
        int marks =
            _mm_movemask_epi8(ll__json_quotes_and_escapes(_mm_loadu_si128((const void *)at)));
        if (marks) return at + __builtin_ctz((unsigned)marks);
    }
#endif
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

bool ll__json_starts_with(const char *at, const char *end, const char *prefix);
const char *ll__json_skip_bom(const char *at, const char *end);

/* The rest take valid tokens; a string comes with its quotes. */
const char *ll__json_skip_value(const char *at, const char *end);
void ll__json_decode_string(ll_span string, ll_text *decoded);

/* What the validator was looking for when it met something else. */
typedef enum ll__json_wanted {
    LL__JSON_VALUE,
    LL__JSON_KEY,
    LL__JSON_COLON,
    LL__JSON_MORE_ITEMS,
    LL__JSON_MORE_MEMBERS,
    LL__JSON_END,
} ll__json_wanted;

/* Fails with the likeliest reason why `at` is not what was wanted. */
bool ll__json_explain(ll_span text, const char *at, ll__json_wanted wanted, ll_error *error);

#endif
