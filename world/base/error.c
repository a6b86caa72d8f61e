/* Messages quote users' text and end up in terminals and JSON, so each is kept one line of valid
 * UTF-8. A path that grows too long loses whole steps at its end, and so still names an ancestor of
 * the offending value. */
#include "world/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "world/base/pointer.h"
#include "world/base/utf8.h"

static void add_printable(ll_text *out, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character = 0;
        size_t size = ll_utf8_decode(text, left, &character);
        if (!size) {
            ll_text_add(out, LL_UTF8_REPLACEMENT);
            size = 1;
        } else if (character == '\n') {
            ll_text_add(out, "\\n");
        } else if (ll_is_control(character)) {
            ll_text_printf(out, "\\u%04x", (unsigned)character);
        } else {
            ll_text_append(out, text, size);
        }
        text += size;
        left -= size;
    }
}

/* Any of the inputs may be the message itself. */
LL_PRINTF(3, 0)
static void set_message(ll_error *error, const char *before, const char *format, va_list arguments,
                        const char *after) {
    /* With room to spare, a character that vsnprintf cuts lies beyond what is kept. */
    char formatted[LL_MESSAGE_BYTES_MAX + LL_UTF8_BYTES_MAX];
    (void)vsnprintf(formatted, sizeof formatted, format, arguments);
    ll_text message = {0};
    ll_text_add(&message, before);
    add_printable(&message, formatted);
    ll_text_add(&message, after);
    ll_copy_text(error->message, sizeof error->message, ll_text_string(&message));
    ll_text_free(&message);
}

bool ll_fail(ll_error *error, ll_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message(error, "", format, arguments, "");
    va_end(arguments);
    error->code = code;
    error->path[0] = error->file[0] = '\0';
    error->line = error->column = 0;
    return false;
}

bool ll_error_prepend(ll_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message(error, "", format, arguments, error->message);
    va_end(arguments);
    return false;
}

bool ll_error_append(ll_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message(error, error->message, format, arguments, "");
    va_end(arguments);
    return false;
}

bool ll_error_at(ll_error *error, const char *pointer) {
    size_t size = strnlen(pointer, sizeof error->path);
    if (size == sizeof error->path) {
        size--;
        while (size > 0 && pointer[size] != '/')
            size--;
    }
    memmove(error->path, pointer, size);
    error->path[size] = '\0';
    return false;
}

/* Takes `steps`. */
static bool put_in_front(ll_error *error, ll_text *steps) {
    ll_text_add(steps, error->path);
    ll_error_at(error, ll_text_string(steps));
    ll_text_free(steps);
    return false;
}

bool ll_error_in_key(ll_error *error, const char *key) {
    ll_text steps = {0};
    ll_pointer_add_key(&steps, key);
    return put_in_front(error, &steps);
}

bool ll_error_in_index(ll_error *error, size_t index) {
    ll_text steps = {0};
    ll_pointer_add_index(&steps, index);
    return put_in_front(error, &steps);
}

bool ll_error_in_pointer(ll_error *error, const char *pointer) {
    ll_text steps = {0};
    ll_text_add(&steps, pointer);
    return put_in_front(error, &steps);
}

bool ll_error_in_file(ll_error *error, const char *file) {
    if (!error->file[0]) ll_copy_text(error->file, sizeof error->file, file);
    return false;
}
