/* TLS between a stream's buffers. It does a bounded amount of work in each call, when asked. */
#ifndef LL_SERVER_NET_CIPHER_H
#define LL_SERVER_NET_CIPHER_H

#include "server/net/inbox.h"
#include "server/net/tls.h"

typedef struct ll_cipher {
    ll_channel *channel;
    ll_inbox sealed; /* From the peer. */
    ll_text unsent;  /* For the peer, and not yet encrypted... */
    size_t taken;    /* ...but for this much at its start. */
    ll_text *wire;
    bool greeted, said_goodbye;
} ll_cipher;

/* All that is for the peer is appended to `wire`. */
ll_cipher *ll_cipher_create(ll_tls *tls, ll_text *wire);
void ll_cipher_destroy(ll_cipher *cipher); /* May be NULL. */

/* Whether the peer's first bytes are no TLS at all. */
bool ll_cipher_hears_plain_text(ll_cipher *cipher);
/* Decrypts one record into an empty inbox, or notes its end. False if the peer is at fault. */
bool ll_cipher_decrypt(ll_cipher *cipher, ll_inbox *input);

size_t ll_cipher_backlog(const ll_cipher *cipher);
/* Encrypts a piece of `unsent`. If that was the last, and the stream is `ending`, says goodbye. */
bool ll_cipher_encrypt(ll_cipher *cipher, bool ending);

#endif
