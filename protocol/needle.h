/* Looking for text whatever its letter case, in any script. */
#ifndef LL_PROTOCOL_NEEDLE_H
#define LL_PROTOCOL_NEEDLE_H

#include <locale.h>

#include "world/base/vec.h"

typedef LL_VEC(uint32_t) ll_letters;

typedef struct ll_needle {
    locale_t unicode; /* Only for text beyond ASCII; the process's own locale plays no part. */
    ll_letters wanted, scratch;
} ll_needle;

void ll__needle_init(ll_needle *needle, const char *text);
bool ll__needle_in(ll_needle *needle, const char *text); /* An empty needle is in everything. */
void ll__needle_free(ll_needle *needle);

#endif
