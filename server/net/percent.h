/* Percent-encoding, as in URLs. */
#ifndef LL_SERVER_NET_PERCENT_H
#define LL_SERVER_NET_PERCENT_H

#include "world/base/json.h"

/* False if the text is badly encoded, holds a NUL, or does not fit with one after it. */
bool ll_percent_decode(ll_span text, char *decoded, size_t capacity);

#endif
