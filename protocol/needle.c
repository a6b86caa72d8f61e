/* Both texts are decoded and folded a letter at a time, then compared. */
#include "protocol/needle.h"

#include <string.h>
#include <wctype.h>

static uint32_t decode(const unsigned char **text) {
    uint32_t letter = *(*text)++;
    if (letter < 0xc0) return letter;
    letter &= letter >= 0xf0 ? 0x07 : letter >= 0xe0 ? 0x0f : 0x1f;
    while ((**text & 0xc0) == 0x80)
        letter = letter << 6 | (*(*text)++ & 0x3f);
    return letter;
}

static void fold(const ll_needle *needle, const char *text, ll_letters *letters) {
    letters->count = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        uint32_t letter = decode(&at);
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
