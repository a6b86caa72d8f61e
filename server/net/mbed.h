/* What tls.c and self_sign.c share about Mbed TLS. */
#ifndef LL_SERVER_NET_MBED_H
#define LL_SERVER_NET_MBED_H

#include <mbedtls/version.h>

#include "livelink/base.h"

/* Release 4 brings its own randomness. Earlier ones take a source after the other arguments. */
#if MBEDTLS_VERSION_MAJOR < 4
int ll__mbed_random(void *unused, unsigned char *bytes, size_t size);
#define LL__WITH_RANDOM(...) __VA_ARGS__, ll__mbed_random, NULL
#else
#define LL__WITH_RANDOM(...) __VA_ARGS__
#endif

int ll__mbed_start(void); /* Before anything else; again does no harm. */
/* Fails with `what`, and then the library's words for `status`. */
bool ll__mbed_fail(ll_error *error, const char *what, int status);

#endif
