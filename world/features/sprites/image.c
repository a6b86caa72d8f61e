/* The size of an image, without decoding it. */
#include <string.h>

#include "world/features/sprites/sheet.h"

typedef struct pixels {
    uint32_t width, height;
} pixels;

static uint32_t big_endian(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static uint32_t little_endian(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

static pixels measure_png(const uint8_t *data, size_t size) {
    if (size < 24 || memcmp(data + 12, "IHDR", 4) != 0) return (pixels){0};
    return (pixels){big_endian(data + 16, 4), big_endian(data + 20, 4)};
}

/* Three of the markers from 0xC0 to 0xCF are tables; the rest start a frame. */
static bool starts_frame(uint8_t marker) {
    return (marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

static pixels measure_jpeg(const uint8_t *data, size_t size) {
    for (size_t at = 2; at + 9 <= size && data[at] == 0xFF;) {
        uint8_t marker = data[at + 1];
        if (starts_frame(marker))
            return (pixels){big_endian(data + at + 7, 2), big_endian(data + at + 5, 2)};
        at += marker == 0xFF ? 1 : 2 + big_endian(data + at + 2, 2);
    }
    return (pixels){0};
}

/* The first chunk is an extended header, a lossless image or a lossy one. */
static pixels measure_webp(const uint8_t *data, size_t size) {
    enum { SIDE_BITS = 14, SIDE_MASK = (1 << SIDE_BITS) - 1 };
    if (size < 30 || memcmp(data + 8, "WEBPVP8", 7) != 0) return (pixels){0};
    if (data[15] == 'X')
        return (pixels){little_endian(data + 24, 3) + 1, little_endian(data + 27, 3) + 1};
    if (data[15] == 'L') {
        uint32_t sides = little_endian(data + 21, 4);
        return (pixels){(sides & SIDE_MASK) + 1, (sides >> SIDE_BITS & SIDE_MASK) + 1};
    }
    return (pixels){little_endian(data + 26, 2) & SIDE_MASK,
                    little_endian(data + 28, 2) & SIDE_MASK};
}

bool ll__image_size(const ll_blob *image, ll_vec2 *size) {
    const uint8_t *data = ll_blob_data(image);
    size_t bytes = ll_blob_size(image);
    if (bytes < 4) return false;
    pixels found = {0};
    if (memcmp(data, "\x89PNG", 4) == 0) found = measure_png(data, bytes);
    if (memcmp(data, "\xFF\xD8", 2) == 0) found = measure_jpeg(data, bytes);
    if (memcmp(data, "RIFF", 4) == 0) found = measure_webp(data, bytes);
    if (found.width == 0 || found.height == 0) return false;
    *size = (ll_vec2){(float)found.width, (float)found.height};
    return true;
}
