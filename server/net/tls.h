/* TLS 1.2 or later, over any transport. All that differs among releases 2, 3 and 4 of Mbed TLS is
 * behind this header. */
#ifndef LL_SERVER_NET_TLS_H
#define LL_SERVER_NET_TLS_H

#include <sys/types.h>

#include "server/net/address.h"
#include "server/net/token.h"

/* What one side's connections share: a server's certificate, or whom a client trusts. */
typedef struct ll_tls ll_tls;
typedef struct ll_channel ll_channel; /* One connection. */

/* Both are PEM or DER, and their names are for messages. A chain starts with the server's own. */
typedef struct ll_tls_identity {
    const ll_text *certificate, *key;
    const char *certificate_name, *key_name;
} ll_tls_identity;

/* A fingerprint alone decides, if there is one. */
typedef struct ll_tls_trust {
    const ll_host_name *host;
    const ll_text *certificates; /* Authorities, or the server's own. */
    const char *certificates_name;
    const ll_digest *fingerprint;
} ll_tls_trust;

ll_tls *ll_tls_for_server(const ll_tls_identity *identity, ll_error *error);
ll_tls *ll_tls_for_client(const ll_tls_trust *trust, ll_error *error);
void ll_tls_destroy(ll_tls *tls); /* After its channels. May be NULL. */

/* Of a server's certificate. */
ll_digest ll_tls_fingerprint(const ll_tls *tls);
bool ll_tls_has_expired(const ll_tls *tls);

/* What a read returns in place of a count. */
enum { LL_READ_ENDED = 0, LL_READ_LATER = -1, LL_READ_FAILED = -2 };

typedef struct ll_transport {
    void *context;
    ssize_t (*read)(void *context, void *buffer, size_t capacity);
    bool (*write)(void *context, const void *data, size_t size); /* All of it. */
} ll_transport;

ll_channel *ll_channel_open(ll_tls *tls, const ll_transport *transport);
void ll_channel_close(ll_channel *channel); /* May be NULL. */
/* For a client, whose transport waits. A server's handshake goes on as it reads. The error is
 * LL_ERROR_CONFLICT if the certificate is at fault. */
bool ll_channel_shake_hands(ll_channel *channel, ll_error *error);
ssize_t ll_channel_read(ll_channel *channel, void *buffer, size_t capacity);
bool ll_channel_holds_input(const ll_channel *channel); /* Which polling its socket would miss. */
bool ll_channel_write(ll_channel *channel, const void *data, size_t size);
void ll_channel_say_goodbye(ll_channel *channel);

/* Appends a new key and a certificate that it has signed for those names, both in PEM. */
bool ll_tls_self_sign(const ll_host_names *names, ll_text *pem, ll_error *error);

#endif
