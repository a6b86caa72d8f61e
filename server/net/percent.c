#include "server/net/percent.h"

#include "world/base/utf8.h"

bool ll_percent_decode(ll_span text, char *decoded, size_t capacity) {
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        int32_t byte = (unsigned char)text.data[i];
        if (byte == '%') {
            byte = text.size - i > 2 ? ll_hex_value(text.data + i + 1, 2) : -1;
            i += 2;
        }
        if (byte <= 0 || size + 1 == capacity) return false;
        decoded[size++] = (char)byte;
    }
    decoded[size] = '\0';
    return true;
}
