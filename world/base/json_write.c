/* The writer has no state but the text itself. Whatever it is given, it writes valid JSON. */
#include "world/base/json_write.h"

#include <math.h>
#include <string.h>

#include "world/base/json_scan.h"
#include "world/base/number.h"
#include "world/base/utf8.h"

enum { STRETCH_BYTES = 16, COMMON_BYTES_MAX = 4096 };

/* Makes room for `size` bytes, after a comma if one is needed. Returns where they go. */
static inline char *open_value(ll_text *out, size_t size) {
    static const bool OPENS[256] = {
        ['{'] = 1, ['['] = 1, [':'] = 1, [','] = 1, [' '] = 1, ['\t'] = 1, ['\r'] = 1, ['\n'] = 1};
    bool follows = out->size && !OPENS[(unsigned char)out->data[out->size - 1]];
    char *start = ll_text_extend(out, follows + size);
    if (follows) *start = ',';
    return start + follows;
}

/* Gives back the room from `end` on. */
static void close_value(ll_text *out, char *end) {
    *end = '\0';
    out->size = (size_t)(end - out->data);
}

void ll_write_raw(ll_text *out, const char *json, size_t size) {
    char *room = open_value(out, size);
    if (size) memcpy(room, json, size);
}

static inline void write_word(ll_text *out, const char *word) {
    size_t size = strlen(word);
    memcpy(open_value(out, size), word, size);
}

void ll_write_begin_object(ll_text *out) {
    write_word(out, "{");
}

void ll_write_end_object(ll_text *out) {
    ll_text_char(out, '}');
}

void ll_write_begin_array(ll_text *out) {
    write_word(out, "[");
}

void ll_write_end_array(ll_text *out) {
    ll_text_char(out, ']');
}

ll_text *ll__write_plain_key(ll_text *out, const char *key, size_t size) {
    char *room = open_value(out, size + strlen("\"\":"));
    room[0] = room[size + 1] = '"';
    room[size + 2] = ':';
    memcpy(room + 1, key, size);
    return out;
}

void ll_write_null(ll_text *out) {
    write_word(out, "null");
}

void ll_write_bool(ll_text *out, bool value) {
    write_word(out, value ? "true" : "false");
}

/* Writes one character that is not plain ASCII, and returns how many bytes of `text` it took. */
static size_t write_special(ll_text *out, const char *text) {
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    uint32_t character = 0;
    size_t size = ll_utf8_decode(text, strnlen(text, LL_UTF8_BYTES_MAX), &character);
    const char *short_form = strchr(escaped, *text);
    if (!size) {
        ll_text_add(out, LL_UTF8_REPLACEMENT);
        return 1;
    }
    if (short_form) {
        ll_text_char(out, '\\');
        ll_text_char(out, letters[short_form - escaped]);
    } else if (ll_is_control(character)) {
        ll_text_printf(out, "\\u%04x", (unsigned)character);
    } else {
        ll_text_append(out, text, size);
    }
    return size;
}

/* Copies what is plain ASCII, and the quotes and line ends that an object's text is full of, into
 * room for twice as much. Moves *to on, and returns where in `text` it stopped. */
static inline const char *copy_common(char **to, const char *text, const char *end) {
    static const char ESCAPES[256] = {['"'] = '"', ['\\'] = '\\', ['\n'] = 'n'};
    char *at = *to;
#if defined(__SSE2__)
    while (end - text >= STRETCH_BYTES) {
        __m128i bytes = _mm_loadu_si128((const void *)text);
        _mm_storeu_si128((void *)at, bytes);
        /* Adding one makes DEL negative, as all beyond it are. */
        __m128i unprintable =
            _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(1)), _mm_set1_epi8(' ' + 1));
        int marks =
            _mm_movemask_epi8(_mm_or_si128(unprintable, ll__json_quotes_and_escapes(bytes)));
        size_t plain = marks ? (unsigned)__builtin_ctz((unsigned)marks) : STRETCH_BYTES;
        at += plain;
        text += plain;
        if (!marks) continue;
        char escape = ESCAPES[(unsigned char)*text];
        if (!escape) break;
        *at++ = '\\';
        *at++ = escape;
        text++;
    }
#endif
    for (; text < end; text++) {
        char byte = *text, escape = ESCAPES[(unsigned char)byte];
        if (escape)
            *at++ = '\\';
        else if (byte < ' ' || byte > '~')
            break;
        *at++ = (char)(escape ? escape : byte);
    }
    *to = at;
    return text;
}

static size_t piece_of(const char *text, const char *end) {
    return end - text < COMMON_BYTES_MAX ? (size_t)(end - text) : COMMON_BYTES_MAX;
}

void ll_write_string(ll_text *out, const char *value) {
    if (!value) {
        ll_write_null(out);
        return;
    }
    const char *end = value + strlen(value);
    char *at = open_value(out, 2 * piece_of(value, end) + 2);
    *at++ = '"';
    while ((value = copy_common(&at, value, value + piece_of(value, end))) < end) {
        close_value(out, at);
        value += write_special(out, value);
        at = ll_text_extend(out, 2 * piece_of(value, end) + 1);
    }
    *at++ = '"';
    close_value(out, at);
}

void ll_write_uint(ll_text *out, uint64_t value) {
    char text[LL_NUMBER_BYTES_MAX];
    ll_write_raw(out, text, ll_format_uint(text, value));
}

void ll_write_int(ll_text *out, int64_t value) {
    if (value >= 0) {
        ll_write_uint(out, (uint64_t)value);
        return;
    }
    char text[1 + LL_NUMBER_BYTES_MAX] = "-";
    ll_write_raw(out, text, 1 + ll_format_uint(text + 1, 0 - (uint64_t)value));
}

void ll_write_f32(ll_text *out, float value) {
    char text[LL_NUMBER_BYTES_MAX];
    if (isfinite(value)) {
        ll_write_raw(out, text, ll_format_f32(text, value));
    } else {
        ll_write_null(out);
    }
}

void ll_write_f64(ll_text *out, double value) {
    char text[LL_NUMBER_BYTES_MAX];
    if (isfinite(value)) {
        ll_write_raw(out, text, ll_format_f64(text, value));
    } else {
        ll_write_null(out);
    }
}

static void write_scalar(ll_text *out, const cJSON *value) {
    int kind = ll_json_kind(value);
    if (kind == cJSON_String) {
        ll_write_string(out, value->valuestring);
    } else if (kind == cJSON_True || kind == cJSON_False) {
        ll_write_bool(out, kind == cJSON_True);
    } else if ((kind == cJSON_Number || kind == cJSON_Raw) && value->valuestring) {
        write_word(out, value->valuestring);
    } else if (kind == cJSON_Number) {
        ll_write_f64(out, value->valuedouble);
    } else {
        ll_write_null(out);
    }
}

static void write_tree(ll_text *out, const cJSON *value, bool spaced) {
    bool is_object = ll_json_kind(value) == cJSON_Object;
    if (!is_object && ll_json_kind(value) != cJSON_Array) {
        write_scalar(out, value);
        return;
    }
    *open_value(out, 1) = is_object ? '{' : '[';
    for (const cJSON *item = value->child; item; item = item->next) {
        if (spaced && item != value->child) ll_text_add(out, ", ");
        if (is_object) ll_write_key(out, item->string);
        if (is_object && spaced) ll_text_char(out, ' ');
        write_tree(out, item, spaced);
    }
    ll_text_char(out, is_object ? '}' : ']');
}

void ll_write_json(ll_text *out, const cJSON *value) {
    write_tree(out, value, false);
}

void ll_write_json_spaced(ll_text *out, const cJSON *value) {
    write_tree(out, value, true);
}
