/* A token: whoever shows it is let in. Only digests are compared, so the time that a comparison
 * takes tells nothing of a token's characters or its length. */
#ifndef LL_SERVER_NET_TOKEN_H
#define LL_SERVER_NET_TOKEN_H

#include "world/base/json.h"

enum { LL_TOKEN_BYTES_MIN = 16, LL_TOKEN_BYTES_MAX = 512, LL_DIGEST_BYTES = 32 };

/* What follows a server's URL in a link. Browsers never send a fragment, so no log on the way sees
 * it. */
#define LL_TOKEN_FRAGMENT "#token="

typedef struct ll_digest {
    unsigned char bytes[LL_DIGEST_BYTES];
} ll_digest;

typedef struct ll_hex_digest {
    char text[2 * LL_DIGEST_BYTES + 1];
} ll_hex_digest;

/* Zeroed, it matches nothing. */
typedef struct ll_token {
    bool exists;
    ll_digest digest, cookie_digest;
    /* A browser sends its cookies to every port of a host, so it keeps this in the token's place.
     */
    ll_hex_digest cookie;
} ll_token;

ll_digest ll_digest_of(const void *data, size_t size); /* SHA-256. */
ll_hex_digest ll_digest_hex(const ll_digest *digest);

/* The error calls it `what`, and never quotes it. */
bool ll_token_check(const char *text, const char *what, ll_error *error);
bool ll_token_generate(ll_hex_digest *text, ll_error *error);
void ll_token_init(ll_token *token, const char *text);
bool ll_token_matches(const ll_token *token, ll_span shown);
bool ll_token_matches_cookie(const ll_token *token, ll_span shown);

#endif
