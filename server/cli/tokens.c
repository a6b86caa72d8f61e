#include "server/cli/tokens.h"

#include <stdlib.h>

#include "server/user_files.h"

#define BOM "\xef\xbb\xbf"
#define SPACE " \t\r\n"

static const char *trim(ll_text *content) {
    while (content->size && strchr(SPACE, content->data[content->size - 1]))
        ll_text_truncate(content, content->size - 1);
    const char *text = ll_text_string(content);
    if (strncmp(text, BOM, strlen(BOM)) == 0) text += strlen(BOM);
    return text + strspn(text, SPACE);
}

bool ll_token_read(const char *file, const char *variable, ll_token_text *token, ll_error *error) {
    const char *value = getenv(variable);
    token->text[0] = '\0';
    if (!file && !(value && *value)) return true;

    ll_text content = {0}, what = {0};
    ll_text_printf(&what, "the token in %s", file ? file : variable);
    if (!file) ll_text_add(&content, value);
    bool valid = !file || ll_user_file_read(file, &content, error);
    if (valid && strlen(ll_text_string(&content)) < content.size)
        valid =
            ll_fail(error, LL_ERROR_INVALID, "%s must be ASCII, not UTF-16 or binary", what.data);
    const char *text = trim(&content);
    valid = valid && ll_token_check(text, what.data, error);
    if (valid) ll_copy_text(token->text, sizeof token->text, text);
    ll_text_free(&content);
    ll_text_free(&what);
    return valid;
}
