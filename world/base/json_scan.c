/* Walking JSON that is known to be valid. Nothing here reads beyond the span that it is given. */
#include "world/base/json_scan.h"

#include <string.h>

#include "world/base/pointer.h"
#include "world/base/utf8.h"

bool ll__json_starts_with(const char *at, const char *end, const char *prefix) {
    size_t size = strlen(prefix);
    return (size_t)(end - at) >= size && memcmp(at, prefix, size) == 0;
}

const char *ll__json_skip_bom(const char *at, const char *end) {
    return ll__json_starts_with(at, end, LL_UTF8_BOM) ? at + strlen(LL_UTF8_BOM) : at;
}

static const char *skip_string(const char *at, const char *end) {
    for (at++; (at = ll__json_find_quote_or_escape(at, end)) < end; at++) {
        if (*at == '"') return at + 1;
        if (at + 1 < end) at++;
    }
    return end;
}

enum { STRETCH_BYTES = 64 };

/* A bit for each such byte in a stretch. */
typedef struct marks {
    uint64_t quotes, backslashes, openers, closers;
} marks;

#if defined(__SSE2__)
static inline uint64_t bits_of(__m128i bytes, char wanted, int from) {
    return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))) << from;
}
#endif

static marks find_marks(const char *at, const char *end) {
    enum { BRACKET_TO_BRACE = '{' ^ '[' };
    marks found = {0};
#if defined(__SSE2__)
    if (end - at >= STRETCH_BYTES) {
#pragma GCC unroll 4
        for (int i = 0; i < STRETCH_BYTES; i += sizeof(__m128i)) {
            __m128i bytes = _mm_loadu_si128((const void *)(at + i));
            __m128i folded = _mm_or_si128(bytes, _mm_set1_epi8(BRACKET_TO_BRACE));
            found.quotes |= bits_of(bytes, '"', i);
            found.backslashes |= bits_of(bytes, '\\', i);
            found.openers |= bits_of(folded, '{', i);
            found.closers |= bits_of(folded, '}', i);
        }
        return found;
    }
#endif
    for (int i = 0; i < STRETCH_BYTES && i < end - at; i++) {
        found.quotes |= (uint64_t)(at[i] == '"') << i;
        found.backslashes |= (uint64_t)(at[i] == '\\') << i;
        found.openers |= (uint64_t)((at[i] | BRACKET_TO_BRACE) == '{') << i;
        found.closers |= (uint64_t)((at[i] | BRACKET_TO_BRACE) == '}') << i;
    }
    return found;
}

/* The bytes that follow an escape's backslash. `carry` is 1 if a stretch's first byte does. */
static uint64_t find_escaped(uint64_t backslashes, uint64_t *carry) {
    uint64_t escaped = *carry;
    for (*carry = 0; (backslashes &= ~escaped); backslashes &= backslashes - 1) {
        uint64_t first = backslashes & -backslashes;
        escaped |= first << 1;
        *carry = first >> (STRETCH_BYTES - 1);
    }
    return escaped;
}

/* The bytes at or after an odd number of the quotes. */
static uint64_t after_odd(uint64_t quotes) {
#pragma GCC unroll 6
    for (int shift = 1; shift < STRETCH_BYTES; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

static const char *skip_container(const char *at, const char *end) {
    uint64_t carry = 0, quoted = 0;
    for (ptrdiff_t depth = 0;; at += STRETCH_BYTES) {
        marks found = find_marks(at, end);
        uint64_t quotes = found.quotes & ~find_escaped(found.backslashes, &carry);
        quoted = after_odd(quotes) ^ -(quoted >> (STRETCH_BYTES - 1));
        for (uint64_t left = (found.openers | found.closers) & ~quoted; left; left &= left - 1) {
            depth += found.openers & left & -left ? 1 : -1;
            if (depth == 0) return at + __builtin_ctzll(left) + 1;
        }
        if (end - at <= STRETCH_BYTES) return end;
    }
}

const char *ll__json_skip_value(const char *at, const char *end) {
    if (*at == '"') return skip_string(at, end);
    if (*at == '{' || *at == '[') return skip_container(at, end);
    while (at < end && *at != ',' && *at != '}' && *at != ']' && !ll__json_is_space(*at))
        at++;
    return at;
}

/* `at` is just after the backslash. Returns what follows the escape. */
static const char *decode_escape(const char *at, ll_text *decoded) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (*at != 'u') {
        ll_text_char(decoded, meanings[strchr(letters, *at) - letters]);
        return at + 1;
    }
    uint32_t character = (uint32_t)ll_hex_value(at + 1, 4);
    at += 5;
    if (character >= 0xD800 && character < 0xDC00) {
        uint32_t low = (uint32_t)ll_hex_value(at + 2, 4);
        character = 0x10000 + ((character - 0xD800) << 10) + (low - 0xDC00);
        at += 6;
    }
    char bytes[LL_UTF8_BYTES_MAX];
    ll_text_append(decoded, bytes, ll_utf8_encode(character, bytes));
    return at;
}

void ll__json_decode_string(ll_span string, ll_text *decoded) {
    const char *at = string.data + 1, *end = string.data + string.size - 1;
    while (at < end) {
        const char *escape = memchr(at, '\\', (size_t)(end - at));
        ll_text_append(decoded, at, (size_t)((escape ? escape : end) - at));
        at = escape ? decode_escape(escape + 1, decoded) : end;
    }
}

static ll_span span_between(const char *from, const char *to) {
    return (ll_span){from, (size_t)(to - from)};
}

ll_span ll_json_root(ll_span text) {
    if (!text.size) return text;
    const char *end = text.data + text.size;
    const char *at = ll__json_skip_space(ll__json_skip_bom(text.data, end), end);
    while (end > at && ll__json_is_space(end[-1]))
        end--;
    return span_between(at, end);
}

ll_json_cursor ll_json_enter(ll_span container) {
    if (container.size < 2 || (*container.data != '{' && *container.data != '[')) {
        return (ll_json_cursor){.at = container.data, .end = container.data};
    }
    return (ll_json_cursor){.at = container.data + 1, .end = container.data + container.size - 1};
}

bool ll_json_next(ll_json_cursor *cursor) {
    const char *end = cursor->end;
    const char *at = ll__json_skip_space(cursor->at, end);
    if (at == end) return false;
    if (*at == ',') at = ll__json_skip_space(at + 1, end);
    cursor->key = span_between(at, at);
    if (*end == '}') { /* `end` is the closing bracket. */
        cursor->key = span_between(at, skip_string(at, end));
        const char *colon = ll__json_skip_space(at + cursor->key.size, end);
        at = ll__json_skip_space(colon + 1, end);
    }
    cursor->at = ll__json_skip_value(at, end);
    cursor->value = span_between(at, cursor->at);
    return true;
}

bool ll_json_key_is(const ll_json_cursor *cursor, const char *key) {
    ll_span quoted = cursor->key;
    if (!quoted.size) return false;
    if (!memchr(quoted.data, '\\', quoted.size)) {
        return strlen(key) == quoted.size - 2 && memcmp(quoted.data + 1, key, quoted.size - 2) == 0;
    }
    ll_text decoded = {0};
    ll__json_decode_string(quoted, &decoded);
    bool equal = strcmp(ll_text_string(&decoded), key) == 0;
    ll_text_free(&decoded);
    return equal;
}

/* Moves the cursor into its value, to the member or item that `step` names. */
static bool descend(ll_json_cursor *cursor, const char *step) {
    uint32_t index = 0;
    bool by_index = *cursor->value.data == '[' && ll_pointer_index(step, &index);
    for (ll_json_cursor inner = ll_json_enter(cursor->value); ll_json_next(&inner); index--) {
        if (by_index ? index == 0 : ll_json_key_is(&inner, step)) {
            *cursor = inner;
            return true;
        }
    }
    return false;
}

const char *ll_json_locate(ll_span text, const char *pointer, bool at_key) {
    ll_json_cursor cursor = {.value = ll_json_root(text)};
    if (!cursor.value.size) return text.data;
    ll_pointer parsed;
    ll_error ignored;
    if (!ll_pointer_parse(&parsed, pointer, &ignored)) {
        /* Of a pointer with too many steps, the first ones are whole and still lead close by. */
        if (ignored.code != LL_ERROR_LIMIT) return cursor.value.data;
        at_key = false;
    }
    for (uint32_t i = 0; i < parsed.count; i++) {
        if (!descend(&cursor, parsed.steps[i])) return cursor.value.data;
    }
    return at_key && cursor.key.size ? cursor.key.data : cursor.value.data;
}

void ll_json_advance(const char *from, const char *to, uint32_t *line, uint32_t *column) {
    uint32_t lines = *line, columns = *column;
    if (lines == 1 && columns == 1) from = ll__json_skip_bom(from, to);
    /* Whole lines need only be counted, unless a lone CR may break one. */
    if (from < to && !memchr(from, '\r', (size_t)(to - from))) {
        for (const char *at; (at = memchr(from, '\n', (size_t)(to - from))); from = at + 1) {
            lines++;
            columns = 1;
        }
    }
    for (const char *at = from; at < to; at++) {
        if (*at == '\n' || (*at == '\r' && at + 1 < to && at[1] != '\n')) {
            lines++;
            columns = 1;
        } else if (*at != '\r' && !ll_utf8_continues(*at)) {
            columns++;
        }
    }
    *line = lines;
    *column = columns;
}
