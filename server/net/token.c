#include "server/net/token.h"

#include <errno.h>
#include <mbedtls/constant_time.h>
#include <mbedtls/md.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GENERATED_DIGITS = 40 };

static const mbedtls_md_info_t *sha256(void) {
    return mbedtls_md_info_from_type(MBEDTLS_MD_SHA256);
}

ll_digest ll_digest_of(const void *data, size_t size) {
    ll_digest digest;
    /* It fails only for want of memory, and a digest of nothing would match another such. */
    if (mbedtls_md(sha256(), data, size, digest.bytes) != 0) abort();
    return digest;
}

ll_hex_digest ll_digest_hex(const ll_digest *digest) {
    ll_hex_digest hex;
    for (size_t i = 0; i < LL_DIGEST_BYTES; i++)
        snprintf(hex.text + 2 * i, 3, "%02x", digest->bytes[i]);
    return hex;
}

bool ll_token_check(const char *text, const char *what, ll_error *error) {
    size_t size = strlen(text);
    for (size_t i = 0; i < size; i++)
        if (text[i] <= ' ' || text[i] > '~')
            return ll_fail(error, LL_ERROR_INVALID,
                           "%s must be printable ASCII, with no space or line break", what);
    return (size >= LL_TOKEN_BYTES_MIN && size <= LL_TOKEN_BYTES_MAX) ||
           ll_fail(error, LL_ERROR_INVALID, "%s must have %d to %d characters, not %zu", what,
                   LL_TOKEN_BYTES_MIN, LL_TOKEN_BYTES_MAX, size);
}

bool ll_token_generate(ll_hex_digest *text, ll_error *error) {
    ll_digest random;
    if (getentropy(random.bytes, sizeof random.bytes) != 0)
        return ll_fail(error, LL_ERROR_FILE, "cannot make a token: %s", strerror(errno));
    *text = ll_digest_hex(&random);
    text->text[GENERATED_DIGITS] = '\0';
    return true;
}

void ll_token_init(ll_token *token, const char *text) {
    token->exists = true;
    token->digest = ll_digest_of(text, strlen(text));
    ll_digest cookie = ll_digest_of(token->digest.bytes, LL_DIGEST_BYTES);
    token->cookie = ll_digest_hex(&cookie);
    token->cookie_digest = ll_digest_of(token->cookie.text, strlen(token->cookie.text));
}

static bool is_digest_of(const ll_digest *digest, ll_span shown) {
    ll_digest other = ll_digest_of(shown.data, shown.size);
    return mbedtls_ct_memcmp(digest->bytes, other.bytes, LL_DIGEST_BYTES) == 0;
}

bool ll_token_matches(const ll_token *token, ll_span shown) {
    return token->exists && is_digest_of(&token->digest, shown);
}

bool ll_token_matches_cookie(const ll_token *token, ll_span shown) {
    return token->exists && is_digest_of(&token->cookie_digest, shown);
}
