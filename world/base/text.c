/* Once `data` is allocated, size < capacity and data[size] is NUL. */
#include "world/base/text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "world/base/utf8.h"

/* Most texts are scratch. Allocators hand out blocks of this size fastest, but are slow to grow
 * them. */
enum { CAPACITY_BYTES_MIN = 256, SMALL_BYTES_MAX = 1024 };

void ll__text_grow(ll_text *text, size_t size) {
    size_t capacity = text->capacity ? text->capacity * 2 : CAPACITY_BYTES_MIN;
    if (capacity <= text->size + size) capacity = text->size + size + 1;
    if (text->data && capacity <= SMALL_BYTES_MAX) {
        char *small = text->data;
        capacity = SMALL_BYTES_MAX;
        text->data = memcpy(ll_realloc(NULL, capacity), small, text->size + 1);
        ll_free(small);
    } else {
        text->data = ll_realloc(text->data, capacity);
    }
    text->capacity = capacity;
}

void ll_text_printf(ll_text *text, const char *format, ...) {
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    assert(length >= 0);

    size_t size = (size_t)length;
    if (size < sizeof small) {
        ll_text_append(text, small, size);
        return;
    }
    va_start(arguments, format);
    (void)vsnprintf(ll_text_extend(text, size), size + 1, format, arguments);
    va_end(arguments);
}

void ll_text_truncate(ll_text *text, size_t size) {
    if (size >= text->size) return;
    text->size = size;
    text->data[size] = '\0';
}

const char *ll_text_string(const ll_text *text) {
    return text->data ? text->data : "";
}

void ll_text_free(ll_text *text) {
    ll_free(text->data);
    *text = (ll_text){0};
}

bool ll_copy_text(char *buffer, size_t capacity, const char *string) {
    assert(capacity > 0);
    size_t size = strnlen(string, capacity);
    bool fits = size < capacity;
    if (!fits) {
        size--;
        while (size > 0 && ll_utf8_continues(string[size]))
            size--;
    }
    memmove(buffer, string, size);
    buffer[size] = '\0';
    return fits;
}
