/* "Did you mean": the candidate that the fewest slips of the hand lead to. A slip is a missing,
 * extra or wrong letter, or two swapped; letter case is free. The result does not depend on the
 * order of the offers. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/utf8.h"

enum { NAME_BYTES_MAX = 128 };

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static bool alike(char a, char b) {
    return ll_ascii_lower(a) == ll_ascii_lower(b);
}

/* The optimal string alignment distance, keeping the last three rows of its table. */
static uint32_t count_slips(const char *a, uint32_t a_size, const char *b, uint32_t b_size) {
    uint32_t rows[3][NAME_BYTES_MAX + 1] = {{0}};
    for (uint32_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (uint32_t i = 1; i <= a_size; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_size; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_size % 3][b_size];
}

/* Short names are all near each other, so they get less leeway. */
static uint32_t slips_allowed(uint32_t size) {
    return (uint32_t)(size >= 2) + (uint32_t)(size >= 6) + (uint32_t)(size >= 12);
}

void ll_suggestion_offer(ll_suggestion *suggestion, const char *candidate) {
    if (!suggestion->given || strcmp(suggestion->given, candidate) == 0) return;
    uint32_t given_size = (uint32_t)strnlen(suggestion->given, NAME_BYTES_MAX + 1);
    uint32_t candidate_size = (uint32_t)strnlen(candidate, NAME_BYTES_MAX + 1);
    uint32_t longer = given_size > candidate_size ? given_size : candidate_size;
    uint32_t allowed = slips_allowed(longer);
    if (longer > NAME_BYTES_MAX || longer - smaller(given_size, candidate_size) > allowed) return;

    uint32_t distance = count_slips(suggestion->given, given_size, candidate, candidate_size);
    if (distance > allowed) return;
    if (!suggestion->best || distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool ll_error_suggest(ll_error *error, const ll_suggestion *suggestion) {
    if (suggestion->best) ll_error_append(error, "; did you mean \"%s\"?", suggestion->best);
    return false;
}
