/* Base64, with padding. It is our own so that a shipped game links no TLS library for it. */
#ifndef LL_BASE_BASE64_H
#define LL_BASE_BASE64_H

#include "world/base/json.h"
#include "world/base/text.h"

/* Both append to `out`. Text that is not base64 appends nothing. */
void ll_base64_encode(ll_span bytes, ll_text *out);
bool ll_base64_decode(ll_span text, ll_text *out);

#endif
