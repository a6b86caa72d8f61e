#include "server/cli/terminal.h"

#include <stdarg.h>

#include "world/base/text.h"

void ll_print_line(FILE *stream, const char *text) {
    ll_text line = {0};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_c1 = at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f; /* U+0080 to U+009F. */
        if (is_c1) at++;
        if (is_c1 || *at < ' ' || *at == 0x7f)
            ll_text_printf(&line, "\\u%04x", *at);
        else
            ll_text_char(&line, (char)*at);
    }
    fprintf(stream, "%s\n", ll_text_string(&line));
    ll_text_free(&line);
}

bool ll_complain(const char *format, ...) {
    char message[2 * LL_PATH_BYTES_MAX + LL_MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("livelink: ", stderr);
    ll_print_line(stderr, message);
    return false;
}
