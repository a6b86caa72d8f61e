/* JSON Pointers (RFC 6901). */
#ifndef LL_BASE_POINTER_H
#define LL_BASE_POINTER_H

#include "world/base/json.h"
#include "world/base/text.h"

enum { LL_POINTER_STEPS_MAX = 32 };

/* A pointer split into unescaped steps. They point into `storage`, so it must not be copied. */
typedef struct ll_pointer {
    const char *steps[LL_POINTER_STEPS_MAX];
    uint32_t count;
    char storage[LL_POINTER_BYTES_MAX];
} ll_pointer;

/* Fails with LL_ERROR_INVALID, or LL_ERROR_LIMIT. */
bool ll_pointer_parse(ll_pointer *pointer, const char *text, ll_error *error);
/* Whether a step is an array index: digits, with no leading zero. */
bool ll_pointer_index(const char *step, uint32_t *index);
void ll_pointer_add_key(ll_text *pointer, const char *key);
void ll_pointer_add_index(ll_text *pointer, size_t index);
/* Whether `pointer` is `prefix` or leads below it. */
bool ll_pointer_within(const char *pointer, const char *prefix);

/* A member of an object or an item of an array; NULL if there is none. */
cJSON *ll_json_step(const cJSON *container, const char *step);

#endif
