/* In a pointer's text, "~0" is a tilde and "~1" a slash; steps hold neither escape. */
#include "world/base/pointer.h"

#include <string.h>

#include "world/base/number.h"
#include "world/base/utf8.h"

bool ll_pointer_parse(ll_pointer *pointer, const char *text, ll_error *error) {
    pointer->count = 0;
    if (strnlen(text, sizeof pointer->storage) == sizeof pointer->storage) {
        return ll_fail(error, LL_ERROR_LIMIT, "the path is longer than %d bytes",
                       LL_POINTER_BYTES_MAX - 1);
    }
    if (*text && *text != '/') {
        return ll_fail(error, LL_ERROR_INVALID,
                       "the path \"%s\" is not a JSON Pointer: it must start with \"/\"", text);
    }
    char *out = pointer->storage;
    for (const char *at = text; *at;) {
        if (pointer->count == LL_POINTER_STEPS_MAX) {
            return ll_fail(error, LL_ERROR_LIMIT, "the path has more than %d steps",
                           LL_POINTER_STEPS_MAX);
        }
        pointer->steps[pointer->count++] = out;
        for (at++; *at && *at != '/'; at++) {
            if (*at != '~') {
                *out++ = *at;
            } else if (at[1] == '0' || at[1] == '1') {
                *out++ = *++at == '0' ? '~' : '/';
            } else {
                return ll_fail(error, LL_ERROR_INVALID, "in the path \"%s\", write \"~\" as \"~0\"",
                               text);
            }
        }
        *out++ = '\0';
    }
    return true;
}

bool ll_pointer_index(const char *step, uint32_t *index) {
    if (!*step || (step[0] == '0' && step[1])) return false;
    uint64_t value = 0;
    for (; *step; step++) {
        if (!ll_is_digit(*step)) return false;
        value = value * 10 + (uint64_t)(*step - '0');
        if (value > UINT32_MAX) return false;
    }
    *index = (uint32_t)value;
    return true;
}

void ll_pointer_add_key(ll_text *pointer, const char *key) {
    ll_text_char(pointer, '/');
    for (;;) {
        size_t plain = strcspn(key, "~/");
        ll_text_append(pointer, key, plain);
        if (!key[plain]) return;
        ll_text_add(pointer, key[plain] == '~' ? "~0" : "~1");
        key += plain + 1;
    }
}

void ll_pointer_add_index(ll_text *pointer, size_t index) {
    char step[1 + LL_NUMBER_BYTES_MAX] = "/";
    ll_text_append(pointer, step, 1 + ll_format_uint(step + 1, index));
}

bool ll_pointer_within(const char *pointer, const char *prefix) {
    size_t size = strlen(prefix);
    return strncmp(pointer, prefix, size) == 0 && (pointer[size] == '\0' || pointer[size] == '/');
}

cJSON *ll_json_step(const cJSON *container, const char *step) {
    if (!cJSON_IsArray(container)) return ll_json_member(container, step);
    uint32_t index = 0;
    if (!ll_pointer_index(step, &index)) return NULL;
    cJSON *item = container->child;
    for (; item && index > 0; index--)
        item = item->next;
    return item;
}
