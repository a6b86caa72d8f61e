/* A strict, single pass over JSON text. A check that fails leaves `at` on the place to blame; lines
 * and columns are counted only then. Recursion is bounded by LL_JSON_DEPTH_MAX. */
#include <string.h>

#include "world/base/hash.h"
#include "world/base/json_scan.h"
#include "world/base/map.h"
#include "world/base/utf8.h"

enum { FEW_KEYS_MAX = 16, SHOWN_KEY_BYTES_MAX = 128 };

typedef struct validator {
    ll_span text;
    const char *at, *end;
    uint32_t depth;
    bool escaped;    /* Whether the last string had an escape. */
    ll_text decoded; /* Scratch for keys with escapes. */
    ll_error *error;
} validator;

/* The keys of one object so far, from hash to opening quote. Most objects have few, and need no
 * allocation; the keys beyond those go in the map. */
typedef struct key_set {
    ll_map_entry few[FEW_KEYS_MAX];
    uint32_t few_count;
    ll_map many;
} key_set;

static bool check_value(validator *v);

static bool refuse(validator *v, const char *at, const char *cause) {
    v->at = at;
    return ll_fail(v->error, LL_ERROR_SYNTAX, "%s", cause);
}

static bool unexpected(validator *v, ll__json_wanted wanted) {
    return ll__json_explain(v->text, v->at, wanted, v->error);
}

/* NUL at the end of the text. */
static char peek(const validator *v) {
    return (char)(v->at < v->end ? *v->at : '\0');
}

static bool accept(validator *v, char byte) {
    if (peek(v) != byte) return false;
    v->at++;
    return true;
}

static inline void skip_space(validator *v) {
    v->at = ll__json_skip_space(v->at, v->end);
}

/* --- Strings --- */

/* The value of the \uXXXX at `at`, or -1. */
static int32_t escaped_unit(const validator *v, const char *at) {
    return v->end - at >= 6 && at[0] == '\\' && at[1] == 'u' ? ll_hex_value(at + 2, 4) : -1;
}

static bool check_escape(validator *v) {
    const char *start = v->at++;
    if (v->at == v->end) return true; /* The string's own check reports this. */
    if (*v->at && strchr("\"\\/bfnrt", *v->at)) {
        v->at++;
        return true;
    }
    if (*v->at != 'u') {
        return refuse(v, start, "unknown escape in a string; write a backslash as \\\\");
    }
    int32_t unit = escaped_unit(v, start);
    if (unit < 0) return refuse(v, start, "\\u must be followed by four hexadecimal digits");
    if (unit == 0) return refuse(v, start, "a string may not hold \\u0000");
    v->at = start + 6;
    if (unit < 0xD800 || unit >= 0xE000) return true;
    int32_t low = escaped_unit(v, v->at);
    if (unit >= 0xDC00 || low < 0xDC00 || low >= 0xE000) {
        return refuse(v, start, "this escape is half of a surrogate pair, without the other half");
    }
    v->at += 6;
    return true;
}

static bool check_character(validator *v) {
    uint32_t character = 0;
    size_t size = ll_utf8_decode(v->at, (size_t)(v->end - v->at), &character);
    if (!size) return unexpected(v, LL__JSON_VALUE);
    if (character < ' ') {
        return ll_fail(v->error, LL_ERROR_SYNTAX,
                       "control character in a string; write it as \\u%04x", (unsigned)character);
    }
    v->at += size;
    return true;
}

static bool is_plain(unsigned char byte) {
    return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

static inline const char *skip_plain(const char *at, const char *end) {
#if defined(__SSE2__)
    for (; end - at >= (ptrdiff_t)sizeof(__m128i); at += sizeof(__m128i)) {
        __m128i bytes = _mm_loadu_si128((const void *)at);
        __m128i odd = _mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')); /* Beyond ASCII is negative. */
        int marks = _mm_movemask_epi8(_mm_or_si128(odd, ll__json_quotes_and_escapes(bytes)));
        if (marks) return at + __builtin_ctz((unsigned)marks);
    }
#endif
    while (at < end && is_plain((unsigned char)*at))
        at++;
    return at;
}

static bool check_string(validator *v) {
    const char *start = v->at++;
    v->escaped = false;
    for (;;) {
        const char *at = v->at = skip_plain(v->at, v->end);
        if (accept(v, '"')) return true;
        if (at == v->end) return refuse(v, start, "unterminated string: the text ends inside it");
        if (*at == '\n' || *at == '\r') {
            return refuse(v, start,
                          "unterminated string: close it with \", or write the line break as \\n");
        }
        v->escaped |= *at == '\\';
        if (!(*at == '\\' ? check_escape(v) : check_character(v))) return false;
    }
}

/* --- Numbers and words --- */

static bool accept_digits(validator *v) {
    const char *start = v->at, *at = start;
    while (at < v->end && ll_is_digit(*at))
        at++;
    v->at = at;
    return at > start;
}

static bool check_number(validator *v) {
    const char *start = v->at;
    accept(v, '-');
    if (accept(v, '0')) {
        if (ll_is_digit(peek(v))) return refuse(v, start, "a number may not have a leading zero");
        if (ll_ascii_lower(peek(v)) == 'x') {
            return refuse(v, start, "JSON has no hexadecimal numbers");
        }
    } else if (!accept_digits(v)) {
        v->at = start;
        return unexpected(v, LL__JSON_VALUE);
    }
    if (accept(v, '.') && !accept_digits(v)) {
        return refuse(v, start, "a number needs a digit after its decimal point");
    }
    if (!accept(v, 'e') && !accept(v, 'E')) return true;
    if (!accept(v, '+')) accept(v, '-');
    return accept_digits(v) || refuse(v, start, "a number needs a digit in its exponent");
}

static bool check_word(validator *v, const char *word) {
    if (!ll__json_starts_with(v->at, v->end, word)) return unexpected(v, LL__JSON_VALUE);
    v->at += strlen(word);
    return true;
}

/* --- Repeated keys --- */

/* Valid until the next call. */
static ll_span key_content(validator *v, ll_span key) {
    if (!v->escaped) return (ll_span){key.data + 1, key.size - 2};
    ll_text_truncate(&v->decoded, 0);
    ll__json_decode_string(key, &v->decoded);
    return (ll_span){ll_text_string(&v->decoded), v->decoded.size};
}

static const char *find_key(const key_set *keys, uint64_t hash) {
    for (uint32_t i = 0; i < keys->few_count; i++) {
        if (keys->few[i].key == hash) return keys->few[i].pointer;
    }
    return keys->many.count ? ll_map_get(&keys->many, hash) : NULL;
}

static bool key_has_content(const validator *v, const char *quote, ll_span content) {
    ll_text decoded = {0};
    ll__json_decode_string((ll_span){quote, (size_t)(ll__json_skip_value(quote, v->end) - quote)},
                           &decoded);
    bool same = decoded.size == content.size &&
                memcmp(ll_text_string(&decoded), content.data, content.size) == 0;
    ll_text_free(&decoded);
    return same;
}

static bool refuse_repeat(validator *v, ll_span key, const char *first) {
    uint32_t line = 1, column = 1;
    ll_json_advance(v->text.data, first, &line, &column);
    size_t shown = key.size - 2 < SHOWN_KEY_BYTES_MAX ? key.size - 2 : SHOWN_KEY_BYTES_MAX;
    while (ll_utf8_continues(key.data[1 + shown]))
        shown--;
    v->at = key.data;
    return ll_fail(v->error, LL_ERROR_SYNTAX, "repeated key \"%.*s\"; it is first on line %u",
                   (int)shown, key.data + 1, (unsigned)line);
}

static bool add_key(validator *v, key_set *keys, ll_span key) {
    ll_span content = key_content(v, key);
    uint64_t hash = ll_hash_bytes(content.data, content.size);
    /* Another key with the same hash sends this one on to the next number. */
    for (const char *earlier; (earlier = find_key(keys, hash)) != NULL; hash++) {
        if (key_has_content(v, earlier, content)) return refuse_repeat(v, key, earlier);
    }
    if (keys->few_count < FEW_KEYS_MAX) {
        keys->few[keys->few_count++] = (ll_map_entry){.key = hash, .pointer = (void *)key.data};
    } else {
        ll_map_put(&keys->many, hash, (void *)key.data);
    }
    return true;
}

/* --- Containers --- */

static bool check_key(validator *v, key_set *keys) {
    const char *start = v->at;
    if (peek(v) != '"') return unexpected(v, LL__JSON_KEY);
    if (!check_string(v) || !add_key(v, keys, (ll_span){start, (size_t)(v->at - start)})) {
        return false;
    }
    skip_space(v);
    return accept(v, ':') || unexpected(v, LL__JSON_COLON);
}

/* `keys` is NULL for an array. */
static bool check_entries(validator *v, key_set *keys) {
    char closer = keys ? '}' : ']';
    v->at++;
    skip_space(v);
    if (accept(v, closer)) return true;
    for (;;) {
        if ((keys && !check_key(v, keys)) || !check_value(v)) return false;
        skip_space(v);
        if (accept(v, closer)) return true;
        const char *comma = v->at;
        if (!accept(v, ',')) {
            return unexpected(v, keys ? LL__JSON_MORE_MEMBERS : LL__JSON_MORE_ITEMS);
        }
        skip_space(v);
        if (peek(v) == closer) return refuse(v, comma, "JSON allows no trailing comma; remove it");
    }
}

static bool check_container(validator *v) {
    if (v->depth == LL_JSON_DEPTH_MAX) {
        return ll_fail(v->error, LL_ERROR_LIMIT, "nested too deep: more than %d levels",
                       LL_JSON_DEPTH_MAX);
    }
    key_set keys;
    keys.few_count = 0;
    keys.many = (ll_map){0};
    v->depth++;
    bool valid = check_entries(v, *v->at == '{' ? &keys : NULL);
    v->depth--;
    if (keys.many.capacity) ll_map_free(&keys.many);
    return valid;
}

static bool check_value(validator *v) {
    skip_space(v);
    switch (peek(v)) {
    case '{':
    case '[': return check_container(v);
    case '"': return check_string(v);
    case 't': return check_word(v, "true");
    case 'f': return check_word(v, "false");
    case 'n': return check_word(v, "null");
    default: return check_number(v);
    }
}

bool ll_json_validate(ll_span text, ll_error *error) {
    if (!text.size) text.data = "";
    validator v = {.text = text, .end = text.data + text.size, .error = error};
    v.at = ll__json_skip_bom(text.data, v.end);
    bool valid = check_value(&v);
    if (valid) {
        skip_space(&v);
        valid = v.at == v.end || unexpected(&v, LL__JSON_END);
    }
    ll_text_free(&v.decoded);
    if (valid) return true;
    error->line = error->column = 1;
    ll_json_advance(text.data, v.at, &error->line, &error->column);
    return false;
}
