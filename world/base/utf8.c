/* UTF-8 as RFC 3629 has it. */
#include "world/base/utf8.h"

size_t ll_utf8_decode(const char *text, size_t size, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (!size) return 0;
    uint32_t value = (unsigned char)text[0];
    if (value < 0x80) {
        *character = value;
        return 1;
    }
    size_t length = 2 + (size_t)(value >= 0xE0) + (size_t)(value >= 0xF0);
    if (value < 0xC0 || value >= 0xF8 || length > size) return 0;
    value &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!ll_utf8_continues(text[i])) return 0;
        value = value << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000)) {
        return 0;
    }
    *character = value;
    return length;
}

size_t ll_utf8_encode(uint32_t character, char bytes[LL_UTF8_BYTES_MAX]) {
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1 + (size_t)(character >= 0x80) + (size_t)(character >= 0x800) +
                    (size_t)(character >= 0x10000);
    for (size_t i = length - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (character & 0x3F));
        character >>= 6;
    }
    bytes[0] = (char)(lead[length] | character);
    return length;
}

int32_t ll_hex_value(const char *digits, size_t count) {
    int32_t value = 0;
    for (size_t i = 0; i < count; i++) {
        char digit = ll_ascii_lower(digits[i]);
        if (!ll_is_digit(digit) && (digit < 'a' || digit > 'f')) return -1;
        value = value * 16 + (ll_is_digit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return value;
}
