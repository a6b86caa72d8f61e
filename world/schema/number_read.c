#include "world/schema/number_read.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/schema/kinds.h"
#include "world/schema/value_json.h"

typedef struct integer {
    uint64_t magnitude;
    bool negative;
} integer;

typedef enum integer_result { WHOLE, NOT_WHOLE, TOO_LARGE } integer_result;

/* Reads decimal text, such as "-12", "1.0" or "9e18", without passing through a double. */
static integer_result parse_integer(const char *text, integer *result) {
    enum { EXPONENT_MAX = 100000 };
    result->negative = text[0] == '-';
    const char *digits = text + result->negative;
    const char *end = digits + strspn(digits, "0123456789.");
    long exponent = *end ? strtol(end + 1, NULL, 10) : 0;
    if (exponent > EXPONENT_MAX) exponent = EXPONENT_MAX;
    if (exponent < -EXPONENT_MAX) exponent = -EXPONENT_MAX;

    long whole_digits = (long)strspn(digits, "0123456789") + exponent;
    uint64_t magnitude = 0;
    for (const char *at = digits; at < end || whole_digits > 0; at += at < end) {
        if (at < end && *at == '.') continue;
        unsigned digit = at < end ? (unsigned)(*at - '0') : 0;
        if (whole_digits-- <= 0) {
            if (digit != 0) return NOT_WHOLE;
        } else if (magnitude > (UINT64_MAX - digit) / 10) {
            return TOO_LARGE;
        } else {
            magnitude = magnitude * 10 + digit;
        }
    }
    result->magnitude = magnitude;
    return WHOLE;
}

static bool is_decimal(const char *text) {
    const char *digits = text + (text[0] == '-');
    return digits[0] && !digits[strspn(digits, "0123456789")];
}

static integer_result json_integer(const cJSON *json, integer *result) {
    if (json->valuestring) return parse_integer(json->valuestring, result);
    double size = fabs(json->valuedouble);
    if (!(size < 0x1p64)) return TOO_LARGE;
    *result = (integer){(uint64_t)size, json->valuedouble < 0};
    return (double)result->magnitude == size ? WHOLE : NOT_WHOLE;
}

/* Ends a message with the value that was refused. */
static bool append_got(ll_error *error, const cJSON *json) {
    ll_text got = {0};
    ll_write_json(&got, json);
    ll_error_append(error, ", got %s", got.data);
    ll_text_free(&got);
    return false;
}

static bool store_integer(ll_kind kind, void *value, integer number) {
    bool is_signed = kind == LL_I16 || kind == LL_I32 || kind == LL_I64;
    uint32_t bits = ll__kind(kind)->size * 8 - is_signed;
    uint64_t largest = UINT64_MAX >> (64 - bits);
    if (number.magnitude > (number.negative ? is_signed * (largest + 1) : largest)) return false;

    uint64_t pattern = number.negative ? 0 - number.magnitude : number.magnitude;
    if (kind == LL_I16)
        *(uint16_t *)value = (uint16_t)pattern;
    else if (kind == LL_I32 || kind == LL_U32)
        *(uint32_t *)value = (uint32_t)pattern;
    else
        *(uint64_t *)value = pattern;
    return true;
}

static bool read_integer(ll_kind kind, void *value, const cJSON *json, ll_error *error) {
    bool wide = kind == LL_I64 || kind == LL_U64;
    bool spelled = wide && cJSON_IsString(json);
    if (!spelled && !cJSON_IsNumber(json)) return ll_json_expected(error, "a whole number", json);

    integer number = {0};
    integer_result result =
        spelled && !is_decimal(json->valuestring) ? NOT_WHOLE : json_integer(json, &number);
    if (result == WHOLE && store_integer(kind, value, number)) return true;
    if (result == NOT_WHOLE)
        ll_fail(error, LL_ERROR_INVALID, "expected a whole number");
    else
        ll_fail(error, LL_ERROR_INVALID, "expected a number that fits %s", ll__kind(kind)->name);
    return append_got(error, json);
}

static bool read_real(double *value, double limit, const cJSON *json, ll_error *error) {
    if (!cJSON_IsNumber(json)) return ll_json_expected(error, "a number", json);
    if (!isfinite(json->valuedouble))
        return ll_fail(error, LL_ERROR_INVALID, "expected a finite number; this one is too large");
    if (fabs(json->valuedouble) > limit) {
        ll_fail(error, LL_ERROR_INVALID, "expected a number that is finite as f32");
        return append_got(error, json);
    }
    *value = json->valuedouble == 0 ? 0 : json->valuedouble;
    return true;
}

bool ll__float_read(float *value, const cJSON *json, ll_error *error) {
    /* The shortest text for FLT_MAX is a little above it, and must read back. */
    const double largest = 3.4028235e38;
    double number = 0;
    if (!read_real(&number, largest, json, error)) return false;
    *value = fabs(number) > FLT_MAX ? copysignf(FLT_MAX, (float)(number / 2)) : (float)number;
    return true;
}

static bool fail_bound(const ll_field *field, const char *relation, const void *bound,
                       const cJSON *json, ll_error *error) {
    ll_text text = {0};
    ll_value_write(&(ll_value_writer){0}, field, bound, &text);
    ll_fail(error, LL_ERROR_INVALID, "expected %s %s", relation, text.data);
    ll_text_free(&text);
    return append_got(error, json);
}

bool ll__number_read(const ll_field *field, void *value, const cJSON *json, ll_error *error) {
    bool read = false;
    if (field->kind == LL_F32)
        read = ll__float_read(value, json, error);
    else if (field->kind == LL_F64)
        read = read_real(value, DBL_MAX, json, error);
    else
        read = read_integer(field->kind, value, json, error);
    if (!read) return false;

    if (field->min && ll__number_compare(field->kind, value, field->min) < 0)
        return fail_bound(field, "at least", field->min, json, error);
    if (field->max && ll__number_compare(field->kind, value, field->max) > 0)
        return fail_bound(field, "at most", field->max, json, error);
    return true;
}
