/* Writing minified JSON. Commas are put in by looking at the last byte written, so a value may
 * follow anything but the start of the text, '{', '[', ':', ',', a space or a line break. */
#ifndef LL_BASE_JSON_WRITE_H
#define LL_BASE_JSON_WRITE_H

#include "world/base/json.h"
#include "world/base/text.h"

void ll_write_begin_object(ll_text *out);
void ll_write_end_object(ll_text *out);
void ll_write_begin_array(ll_text *out);
void ll_write_end_array(ll_text *out);

void ll_write_null(ll_text *out);
void ll_write_bool(ll_text *out, bool value);
/* NULL is null. Control characters (C0, DEL, C1) are escaped; bad UTF-8 becomes U+FFFD. */
void ll_write_string(ll_text *out, const char *value);
void ll_write_int(ll_text *out, int64_t value);
void ll_write_uint(ll_text *out, uint64_t value);
/* The shortest text that reads back equal, in any locale. -0 is 0; non-finite is null. */
void ll_write_f32(ll_text *out, float value);
void ll_write_f64(ll_text *out, double value);
void ll_write_raw(ll_text *out, const char *json, size_t size); /* A value that is JSON already. */
void ll_write_json(ll_text *out, const cJSON *value);           /* Numbers by their kept text. */
/* As ll_write_json, with a space after each colon and comma. */
void ll_write_json_spaced(ll_text *out, const cJSON *value);

ll_text *ll__write_plain_key(ll_text *out, const char *key, size_t size);

/* Returns `out`, for ll_write_bool(ll_write_key(out, "active"), true). Most keys are literals, in
 * which the compiler can see that there is nothing to escape. */
__attribute__((always_inline)) static inline ll_text *ll_write_key(ll_text *out, const char *key) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (__builtin_constant_p(strspn(key, LETTERS)) && !key[strspn(key, LETTERS)])
        return ll__write_plain_key(out, key, strlen(key));
    ll_write_string(out, key);
    ll_text_char(out, ':');
    return out;
}

/* The double with the float's shortest digits: 0.1f gives 0.1, not 0.10000000149011612. */
double ll_f32_widen(float value);

#endif
