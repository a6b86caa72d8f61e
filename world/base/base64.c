#include "world/base/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void ll_base64_encode(ll_span bytes, ll_text *out) {
    const unsigned char *from = (const unsigned char *)bytes.data;
    char *to = ll_text_extend(out, (bytes.size + 2) / 3 * 4);
    for (size_t at = 0; at < bytes.size; at += 3, to += 4) {
        size_t left = bytes.size - at;
        uint32_t bits = (uint32_t)from[at] << 16 | (left > 1 ? (uint32_t)from[at + 1] << 8 : 0) |
                        (left > 2 ? from[at + 2] : 0);
        to[0] = digits[bits >> 18];
        to[1] = digits[bits >> 12 & 63];
        to[2] = digits[bits >> 6 & 63];
        to[3] = digits[bits & 63];
        if (left < 3) memset(to + left + 1, '=', 3 - left);
    }
}

bool ll_base64_decode(ll_span text, ll_text *out) {
    if (text.size % 4 != 0) return false;
    size_t length = text.size, start = out->size;
    while (length > 0 && text.size - length < 2 && text.data[length - 1] == '=')
        length--;

    unsigned char values[256];
    memset(values, 64, sizeof values);
    for (unsigned char i = 0; i < 64; i++)
        values[(unsigned char)digits[i]] = i;

    unsigned char *to = (unsigned char *)ll_text_extend(out, length * 3 / 4);
    uint32_t bits = 0, seen = 0;
    for (size_t at = 0; at < length; at++) {
        uint32_t value = values[(unsigned char)text.data[at]];
        seen |= value;
        bits = bits << 6 | value;
        /* Every digit but the first of its four completes a byte. */
        if (at % 4) *to++ = (unsigned char)(bits >> (6 - at % 4 * 2));
    }
    if (seen >= 64) ll_text_truncate(out, start);
    return seen < 64;
}
