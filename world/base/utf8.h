/* Reading and writing single UTF-8 characters. */
#ifndef LL_BASE_UTF8_H
#define LL_BASE_UTF8_H

#include "livelink/base.h"

#define LL_UTF8_BOM "\xEF\xBB\xBF"
#define LL_UTF8_REPLACEMENT "\xEF\xBF\xBD"

enum { LL_UTF8_BYTES_MAX = 4 };

/* The size of the character that starts the `size` bytes at `text`; 0 if it is cut short, overlong,
 * a surrogate or beyond U+10FFFF. */
size_t ll_utf8_decode(const char *text, size_t size, uint32_t *character);
size_t ll_utf8_encode(uint32_t character, char bytes[LL_UTF8_BYTES_MAX]); /* Returns its size. */

static inline bool ll_utf8_continues(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* C0, DEL and C1: what a terminal may take for a command. */
static inline bool ll_is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7F && character < 0xA0);
}

/* Unlike <ctype.h>, these two ignore the locale and take any char. */
static inline bool ll_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline char ll_ascii_lower(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

/* The value of `count` hexadecimal digits, or -1. Reads no further than the first that is none. */
int32_t ll_hex_value(const char *digits, size_t count);

#endif
