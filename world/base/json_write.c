/* The writer has no state but the text itself. Whatever it is given, it writes valid JSON. */
#include "world/base/json_write.h"

#include <math.h>
#include <string.h>

#include "world/base/number.h"
#include "world/base/utf8.h"

enum { COMMON_BYTES_MAX = 4096 };

static void separate(ll_text *out) {
    if (!out->size) return;
    switch (out->data[out->size - 1]) {
    case '{':
    case '[':
    case ':':
    case ',':
    case ' ':
    case '\t':
    case '\r':
    case '\n': return;
    default: ll_text_char(out, ',');
    }
}

void ll_write_raw(ll_text *out, const char *json, size_t size) {
    separate(out);
    ll_text_append(out, json, size);
}

static inline void write_word(ll_text *out, const char *word) {
    separate(out);
    ll_text_add(out, word);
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

ll_text *ll_write_key(ll_text *out, const char *key) {
    ll_write_string(out, key);
    ll_text_char(out, ':');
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
 * room that is made once. Returns how many bytes of `text` that took. */
static size_t write_common(ll_text *out, const char *text, size_t size) {
    if (size > COMMON_BYTES_MAX) size = COMMON_BYTES_MAX;
    char *end = ll_text_extend(out, 2 * size);
    size_t taken = 0;
    for (; taken < size; taken++) {
        char byte = text[taken];
        if (byte == '"' || byte == '\\' || byte == '\n')
            *end++ = '\\';
        else if (byte < ' ' || byte > '~')
            break;
        *end++ = (char)(byte == '\n' ? 'n' : byte);
    }
    *end = '\0';
    out->size = (size_t)(end - out->data);
    return taken;
}

void ll_write_string(ll_text *out, const char *value) {
    if (!value) {
        ll_write_null(out);
        return;
    }
    write_word(out, "\"");
    for (const char *end = value + strlen(value); value < end;) {
        size_t taken = write_common(out, value, (size_t)(end - value));
        value += taken ? taken : write_special(out, value);
    }
    ll_text_char(out, '"');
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
    if (cJSON_IsString(value)) {
        ll_write_string(out, value->valuestring);
    } else if (cJSON_IsBool(value)) {
        ll_write_bool(out, cJSON_IsTrue(value));
    } else if ((cJSON_IsNumber(value) || cJSON_IsRaw(value)) && value->valuestring) {
        write_word(out, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        ll_write_f64(out, value->valuedouble);
    } else {
        ll_write_null(out);
    }
}

static void write_tree(ll_text *out, const cJSON *value, bool spaced) {
    bool is_object = cJSON_IsObject(value);
    if (!is_object && !cJSON_IsArray(value)) {
        write_scalar(out, value);
        return;
    }
    write_word(out, is_object ? "{" : "[");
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
