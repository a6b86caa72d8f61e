/* A growable run of bytes, kept NUL-terminated once it has any. Zeroed is empty. */
#ifndef LL_BASE_TEXT_H
#define LL_BASE_TEXT_H

#include <string.h>

#include "livelink/base.h"

typedef struct ll_text {
    char *data;
    size_t size, capacity;
} ll_text;

void ll__text_grow(ll_text *text, size_t size); /* Makes room for `size` more bytes. */

/* Adds `size` bytes for the caller to fill, and returns them. */
static inline char *ll_text_extend(ll_text *text, size_t size) {
    if (size >= text->capacity - text->size) ll__text_grow(text, size);
    char *added = text->data + text->size;
    text->size += size;
    added[size] = '\0';
    return added;
}

static inline void ll_text_append(ll_text *text, const void *data, size_t size) {
    if (size) memcpy(ll_text_extend(text, size), data, size);
}

static inline void ll_text_add(ll_text *text, const char *string) {
    ll_text_append(text, string, strlen(string));
}

static inline void ll_text_char(ll_text *text, char character) {
    *ll_text_extend(text, 1) = character;
}

void ll_text_printf(ll_text *text, const char *format, ...) LL_PRINTF(2, 3);
void ll_text_truncate(ll_text *text, size_t size);
const char *ll_text_string(const ll_text *text); /* Never NULL. */
void ll_text_free(ll_text *text);

/* Copies UTF-8 into a buffer, cutting it between characters. False if it had to cut. */
bool ll_copy_text(char *buffer, size_t capacity, const char *string);

#endif
