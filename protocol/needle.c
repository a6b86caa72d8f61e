/* Both texts are decoded and folded a letter at a time, then compared. */
#include "protocol/needle.h"

#include <string.h>
#include <wctype.h>

#include "world/base/utf8.h"

static void fold(const ll_needle *needle, const char *text, ll_letters *letters) {
    letters->count = 0;
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t letter = 0;
        size_t size = ll_utf8_decode(text, (size_t)(end - text), &letter);
        text += size ? size : 1;
        if (letter >= 'a' && letter <= 'z') letter -= 'a' - 'A';
        /* To upper case, where Greek's two small sigmas meet. */
        if (letter >= 0x80 && needle->unicode) letter = towupper_l(letter, needle->unicode);
        ll_vec_push(letters, letter);
    }
}

void ll__needle_init(ll_needle *needle, const char *text) {
    *needle = (ll_needle){0};
    const char *at = text;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    if (*at) needle->unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    fold(needle, text, &needle->wanted);
}

bool ll__needle_in(ll_needle *needle, const char *text) {
    const ll_letters *wanted = &needle->wanted;
    if (wanted->count == 0) return true;
    fold(needle, text, &needle->scratch);
    for (uint32_t at = 0; at + wanted->count <= needle->scratch.count; at++) {
        const uint32_t *here = needle->scratch.items + at;
        if (*here == wanted->items[0] &&
            memcmp(here, wanted->items, wanted->count * sizeof *here) == 0)
            return true;
    }
    return false;
}

void ll__needle_free(ll_needle *needle) {
    if (needle->unicode) freelocale(needle->unicode);
    ll_vec_free(&needle->wanted);
    ll_vec_free(&needle->scratch);
}
