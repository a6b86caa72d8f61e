/* Saying where an error is, and what may have been meant. */
#ifndef LL_BASE_ERROR_H
#define LL_BASE_ERROR_H

#include "livelink/base.h"

/* Each puts a step in front of error->path as the failure travels outwards, and returns false. */
bool ll_error_in_key(ll_error *error, const char *key);
bool ll_error_in_index(ll_error *error, size_t index);
bool ll_error_in_pointer(ll_error *error, const char *pointer); /* Already escaped: "/a/b". */

/* Replaces error->path. Returns false. */
bool ll_error_at(ll_error *error, const char *pointer);
/* Names the file, unless one is named already. Returns false. */
bool ll_error_in_file(ll_error *error, const char *file);
/* Both add to the message, cutting it between characters if it is too long. Return false. */
bool ll_error_prepend(ll_error *error, const char *format, ...) LL_PRINTF(2, 3);
bool ll_error_append(ll_error *error, const char *format, ...) LL_PRINTF(2, 3);

/* Finds the candidate that a misspelled name is nearest to: start with {.given = name}. */
typedef struct ll_suggestion {
    const char *given;
    const char *best; /* NULL while nothing is near enough. */
    uint32_t distance;
} ll_suggestion;

void ll_suggestion_offer(ll_suggestion *suggestion, const char *candidate);
/* Appends `; did you mean "best"?` if there is a best. Returns false. */
bool ll_error_suggest(ll_error *error, const ll_suggestion *suggestion);

#endif
