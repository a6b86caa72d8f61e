/* Text that goes to strtod never has a decimal point, and text from printf is read for its digits
 * alone, so the locale cannot matter. */
#include "world/base/number.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "world/base/json_write.h"
#include "world/base/utf8.h"

enum {
    EXACT_POWER_MAX = 22, /* The last power of ten that a double holds exactly. */
    PLAIN_POINT_MIN = -5, /* 0.000001, but 1e-7. */
    PLAIN_POINT_MAX = 21, /* 100000000000000000000, but 1e21. */
};

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* --- Finding the shortest digits --- */

/* One correctly rounded operation. */
static double scale(double value, int exponent) {
    static const double powers[EXACT_POWER_MAX + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    assert(exponent >= -EXACT_POWER_MAX && exponent <= EXACT_POWER_MAX);
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

/* Up to FLT_DIG or DBL_DIG digits, at most one decimal reads back as `value`, so the search may
 * start there and leave the trailing zeros to be stripped. With at most 15 digits and an exact
 * power of ten, one multiplication or division gives just what strtod would. */
static bool shortest_by_arithmetic(double value, bool single, decimal *found) {
    int magnitude = (int)floor((ilogb(value) + 1) * 0.30102999566398120); /* log10, or one over. */
    int exponent = magnitude + 1 - (single ? FLT_DIG : DBL_DIG);
    for (; abs(exponent) <= EXACT_POWER_MAX; exponent--) {
        double digits = rint(scale(value, -exponent));
        if (digits >= 1e15) break;
        double back = scale(digits, exponent);
        if (single ? (float)back == (float)value : back == value) {
            *found = (decimal){(uint64_t)digits, exponent};
            return true;
        }
    }
    return false;
}

/* A float must survive both ways of reading it: directly, and through a double. */
static bool reads_back(decimal number, double value, bool single) {
    char text[LL_NUMBER_BYTES_MAX + 8];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
    if (!single) return strtod(text, NULL) == value;
    return strtof(text, NULL) == (float)value && (float)strtod(text, NULL) == (float)value;
}

static decimal round_to_digits(double value, int count) {
    char text[LL_NUMBER_BYTES_MAX + 8];
    (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
    decimal number = {0};
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (ll_is_digit(*at)) number.digits = number.digits * 10 + (uint64_t)(*at - '0');
    }
    number.exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
    return number;
}

static decimal shortest_by_printing(double value, bool single) {
    int count = single ? FLT_DIG : DBL_DIG;
    if (value < (single ? FLT_MIN : DBL_MIN)) count = 1; /* Subnormals have less precision. */
    int unused = 0;
    bool power_of_two = frexp(value, &unused) == 0.5;
    for (; count < DBL_DECIMAL_DIG; count++) {
        decimal number = round_to_digits(value, count);
        if (reads_back(number, value, single)) return number;
        /* Above a power of two the gap is twice as wide, so the farther decimal may still do. */
        number.digits++;
        if (power_of_two && reads_back(number, value, single)) return number;
    }
    return round_to_digits(value, DBL_DECIMAL_DIG);
}

/* What people type mostly has a few decimals, and then needs no search. */
static bool is_thousandths(double value, bool single, decimal *found) {
    if (value >= (single ? 1e3 : 1e12)) return false;
    *found = (decimal){(uint64_t)(value * 1e3 + 0.5), -3};
    double back = (double)found->digits / 1e3;
    return single ? (float)back == (float)value : back == value;
}

/* `value` is finite and above zero. */
static decimal shortest(double value, bool single) {
    decimal number;
    if (!is_thousandths(value, single, &number) &&
        !shortest_by_arithmetic(value, single, &number)) {
        number = shortest_by_printing(value, single);
    }
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    return number;
}

/* --- Laying digits out --- */

static char *put_digits(char *out, uint64_t value) {
    char *end = out + 1;
    for (uint64_t rest = value / 10; rest; rest /= 10)
        end++;
    for (char *at = end; at > out; value /= 10)
        *--at = (char)('0' + value % 10);
    return end;
}

static char *put_zeros(char *out, int count) {
    for (; count > 0; count--)
        *out++ = '0';
    return out;
}

/* Opens a gap for the point at `at`, and returns the new end. */
static char *insert_point(char *at, char *end) {
    if (at == end) return end;
    memmove(at + 1, at, (size_t)(end - at));
    *at = '.';
    return end + 1;
}

static char *put_decimal(char *out, decimal number) {
    char *end = put_digits(out, number.digits);
    int point = (int)(end - out) + number.exponent; /* How many digits stand before the point. */
    if (point < PLAIN_POINT_MIN || point > PLAIN_POINT_MAX) {
        end = insert_point(out + 1, end);
        *end++ = 'e';
        if (point < 1) *end++ = '-';
        return put_digits(end, (uint64_t)abs(point - 1));
    }
    if (number.exponent >= 0) return put_zeros(end, number.exponent);
    if (point > 0) return insert_point(out + point, end);
    *out++ = '0';
    *out++ = '.';
    return put_digits(put_zeros(out, -point), number.digits);
}

static size_t format_float(char *text, double value, bool single) {
    char *out = text;
    if (value < 0) *out++ = '-';
    value = fabs(value);
    bool small_integer = value < 1e7 && value == (double)(uint32_t)value;
    out = small_integer ? put_digits(out, (uint32_t)value)
                        : put_decimal(out, shortest(value, single));
    return (size_t)(out - text);
}

size_t ll_format_uint(char text[LL_NUMBER_BYTES_MAX], uint64_t value) {
    return (size_t)(put_digits(text, value) - text);
}

size_t ll_format_f32(char text[LL_NUMBER_BYTES_MAX], float value) {
    return format_float(text, value, true);
}

size_t ll_format_f64(char text[LL_NUMBER_BYTES_MAX], double value) {
    return format_float(text, value, false);
}

double ll_f32_widen(float value) {
    if (value == 0 || !isfinite(value)) return value;
    decimal number = shortest(fabsf(value), true);
    if (abs(number.exponent) <= EXACT_POWER_MAX) {
        return copysign(scale((double)number.digits, number.exponent), value);
    }
    char text[LL_NUMBER_BYTES_MAX] = "";
    put_decimal(text, number);
    return copysign(ll_literal_value(text), value);
}

/* --- Literals --- */

/* The one spelling of a literal's value: "0", or a sign, digits with no zero at either end, and an
 * exponent. The caller frees it. */
static ll_text normalize(const char *literal) {
    const long long exponent_max = 1000000000000000000; /* Leaves room to add a digit count. */
    ll_text text = {0};
    ll_text_char(&text, *literal == '-' ? '-' : '+');
    long long exponent = 0;
    bool in_fraction = false;
    for (; *literal && ll_ascii_lower(*literal) != 'e'; literal++) {
        if (*literal == '.') in_fraction = true;
        if (!ll_is_digit(*literal)) continue;
        if (in_fraction) exponent--;
        if (*literal != '0' || text.size > 1) ll_text_char(&text, *literal);
    }
    if (text.size == 1) {
        text.data[0] = '0';
        return text;
    }
    for (; text.data[text.size - 1] == '0'; exponent++)
        ll_text_truncate(&text, text.size - 1);
    long long written = *literal ? strtoll(literal + 1, NULL, 10) : 0;
    if (written > exponent_max) written = exponent_max;
    if (written < -exponent_max) written = -exponent_max;
    ll_text_printf(&text, "e%lld", exponent + written);
    return text;
}

double ll_literal_value(const char *literal) {
    ll_text text = normalize(literal);
    double value = strtod(text.data, NULL);
    ll_text_free(&text);
    return value;
}

bool ll_literal_equal(const char *a, const char *b) {
    if (strcmp(a, b) == 0) return true;
    ll_text left = normalize(a), right = normalize(b);
    bool equal = strcmp(left.data, right.data) == 0;
    ll_text_free(&left);
    ll_text_free(&right);
    return equal;
}
