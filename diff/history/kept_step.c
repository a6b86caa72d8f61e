/* Copies of steps, and what can be told from their text without parsing it. */
#include "diff/history/state.h"

char *ll__text_copy(const char *text) {
    if (!text) return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(ll_alloc(size), text, size);
}

ll__kept_step ll__step_keep(const ll_step *step) {
    ll__kept_step kept = {.step = *step};
    kept.moved = ll_step_moves(step);
    kept.step.after.gap = NULL;
    const char **texts[] = {&kept.step.id,         &kept.step.before.text,
                            &kept.step.before.gap, &kept.step.before.previous,
                            &kept.step.after.text, &kept.step.after.previous};
    size_t sizes[LL_COUNT(texts)];
    for (size_t i = 0; i < LL_COUNT(texts); i++) {
        sizes[i] = *texts[i] ? strlen(*texts[i]) + 1 : 0;
        kept.bytes += sizes[i];
    }
    char *at = ll_alloc(kept.bytes);
    for (size_t i = 0; i < LL_COUNT(texts); at += sizes[i++])
        if (*texts[i]) *texts[i] = memcpy(at, *texts[i], sizes[i]);
    kept.bytes += sizeof kept;
    return kept;
}

void ll__step_free(ll__kept_step *kept) {
    ll_free((void *)kept->step.id);
}

static ll_span value_of(const char *entry, const char *key) {
    for (ll_json_cursor c = ll_json_enter((ll_span){entry, strlen(entry)}); ll_json_next(&c);)
        if (ll_json_key_is(&c, key) && c.value.data[0] != 'n') return c.value;
    return (ll_span){"", 0};
}

bool ll__entries_differ_in(const char *a, const char *b, const char *key) {
    ll_span left = value_of(a, key);
    ll_span right = value_of(b, key);
    return left.size != right.size || memcmp(left.data, right.data, left.size) != 0;
}
