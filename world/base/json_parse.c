/* Building cJSON trees from validated text. cJSON's own parser will not do: it forgets how a number
 * was spelled, fails on long ones, asks the locale, writes to a global, and was most of the time
 * that opening a scene took. A number's text hangs on `valuestring`, which cJSON_Duplicate copies
 * and cJSON_Delete frees for any kind of node. */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <string.h>

#include "world/base/json_scan.h"
#include "world/base/number.h"
#include "world/base/utf8.h"

typedef struct builder {
    const char *at, *end;
    ll_json_numbers numbers;
    ll_arena *arena; /* NULL to use cJSON's allocator. */
} builder;

static inline void *take(const builder *b, size_t bytes) {
    void *memory = b->arena ? ll_arena_take(b->arena, bytes) : cJSON_malloc(bytes);
    assert(memory && "out of memory");
    return memory;
}

/* An arena has room to spare for a short text, and a copy of a fixed size is no call. */
static inline char *copy_text(const builder *b, const char *data, size_t size) {
    char *text = take(b, size + 1);
    if (b->arena && size < LL_ARENA_ALIGN_BYTES && b->end - data >= LL_ARENA_ALIGN_BYTES)
        memcpy(text, data, LL_ARENA_ALIGN_BYTES);
    else
        memcpy(text, data, size);
    text[size] = '\0';
    return text;
}

static char *build_escaped_string(builder *b) {
    const char *quote = b->at;
    b->at = ll__json_skip_value(quote, b->end);
    ll_text decoded = {0};
    ll__json_decode_string((ll_span){quote, (size_t)(b->at - quote)}, &decoded);
    size_t size = decoded.size + 1;
    char *text = memcpy(take(b, size), ll_text_string(&decoded), size);
    ll_text_free(&decoded);
    return text;
}

static inline char *build_string(builder *b) {
    const char *quote = b->at;
    const char *stop = ll__json_find_quote_or_escape(quote + 1, b->end);
    if (*stop != '"') return build_escaped_string(b);
    b->at = stop + 1;
    return copy_text(b, quote + 1, (size_t)(stop - quote - 1));
}

/* Reads a literal's value, unless it is long: one of which a double may lose some. Otherwise its
 * digits and its power of ten are both exact, so that one division rounds correctly. */
static bool read_short_number(builder *b, double *value) {
    static const double POWERS[DBL_DIG + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    bool negative = *b->at == '-';
    const char *first = b->at + negative, *at = first, *point = NULL;
    uint64_t digits = 0;
    for (; at < b->end && (ll_is_digit(*at) || *at == '.'); at++) {
        if (*at == '.')
            point = at;
        else
            digits = digits * 10 + (uint64_t)(*at - '0');
    }
    if (at - first - (point != NULL) > DBL_DIG || (at < b->end && ll_ascii_lower(*at) == 'e'))
        return false;
    double size = point ? (double)digits / POWERS[at - point - 1] : (double)digits;
    *value = negative ? -size : size;
    b->at = at;
    return true;
}

static void build_number(builder *b, cJSON *number) {
    const char *start = b->at;
    double value = 0;
    bool is_short = read_short_number(b, &value);
    if (!is_short) b->at = ll__json_skip_value(start, b->end);
    if (!is_short || b->numbers == LL_JSON_ALL_LITERALS)
        number->valuestring = copy_text(b, start, (size_t)(b->at - start));
    if (!is_short) value = ll_literal_value(number->valuestring);
    number->type = cJSON_Number;
    number->valuedouble = value;
    number->valueint = value >= INT_MAX ? INT_MAX : value <= INT_MIN ? INT_MIN : (int)value;
}

/* Steps over the one byte of punctuation that is next, and the space on both sides of it. */
static inline char take_punctuation(builder *b) {
    const char *at = ll__json_skip_space(b->at, b->end);
    b->at = ll__json_skip_space(at + 1, b->end);
    return *at;
}

static cJSON *build_value(builder *b);

static void build_container(builder *b, cJSON *container) {
    bool is_object = take_punctuation(b) == '{';
    container->type = is_object ? cJSON_Object : cJSON_Array;
    if (*b->at == '}' || *b->at == ']') {
        b->at++;
        return;
    }
    cJSON *last = NULL;
    do {
        char *key = is_object ? build_string(b) : NULL;
        if (is_object) take_punctuation(b);
        cJSON *item = build_value(b);
        item->string = key;
        item->prev = last;
        *(last ? &last->next : &container->child) = item;
        last = item;
    } while (take_punctuation(b) == ',');
    container->child->prev = last; /* As cJSON keeps it, for appending. */
}

static cJSON *build_value(builder *b) {
    cJSON *value = take(b, sizeof *value);
    *value = (cJSON){0};
    char first = *b->at;
    if (first == '{' || first == '[') {
        build_container(b, value);
    } else if (first == '"') {
        value->type = cJSON_String;
        value->valuestring = build_string(b);
    } else if (first == '-' || ll_is_digit(first)) {
        build_number(b, value);
    } else {
        value->type = first == 't' ? cJSON_True : first == 'f' ? cJSON_False : cJSON_NULL;
        value->valueint = first == 't';
        b->at += first == 'f' ? strlen("false") : strlen("true");
    }
    return value;
}

static cJSON *build(ll_span text, ll_json_numbers numbers, ll_arena *arena) {
    text = ll_json_root(text);
    assert(text.size > 0 && "the text was not validated");
    return build_value(&(builder){text.data, text.data + text.size, numbers, arena});
}

cJSON *ll_json_parse_valid(ll_span text, ll_json_numbers numbers) {
    return build(text, numbers, NULL);
}

const cJSON *ll_json_view(ll_span text, ll_json_numbers numbers, ll_arena *arena) {
    return build(text, numbers, arena);
}

const cJSON *ll_json_next_view(ll_json_cursor *cursor, ll_json_numbers numbers, ll_arena *arena) {
    builder b = {ll__json_skip_space(cursor->at, cursor->end), cursor->end, numbers, arena};
    if (b.at == b.end) return NULL;
    if (*b.at == ',') take_punctuation(&b);
    const char *start = b.at;
    const cJSON *item = build_value(&b);
    cursor->value = ll_json_root((ll_span){start, (size_t)(b.at - start)}); /* Less the space. */
    cursor->at = b.at;
    return item;
}

cJSON *ll_json_parse(ll_span text, ll_error *error) {
    return ll_json_validate(text, error) ? ll_json_parse_valid(text, LL_JSON_LONG_LITERALS) : NULL;
}

cJSON *ll_json_parse_exact(const char *text) {
    return text ? ll_json_parse_valid((ll_span){text, strlen(text)}, LL_JSON_ALL_LITERALS) : NULL;
}
