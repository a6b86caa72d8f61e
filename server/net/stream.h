/* A client's bytes, buffered both ways. This is all that HTTP and WebSocket see of the transport.
 */
#ifndef LL_SERVER_NET_STREAM_H
#define LL_SERVER_NET_STREAM_H

#include <uv.h>

#include "server/net/tls.h"

typedef struct ll_stream ll_stream;

/* The callbacks are called from the loop, never from within a function below. */
typedef struct ll_stream_desc {
    ll_tls *tls; /* NULL for plain text. */
    void *context;
    void (*changed)(void *context); /* Input came or ended, or the backlog shrank. */
    void (*closed)(void *context);  /* The stream is freed when this returns. */
} ll_stream_desc;

/* If accepting fails, the stream just closes. */
ll_stream *ll_stream_accept(uv_stream_t *listener, const ll_stream_desc *desc);
/* False, even if TLS was asked for, once the peer has begun in plain text: it can then be told. */
bool ll_stream_is_tls(const ll_stream *stream);

/* Over TLS, input appears only through this, so that handshakes and decrypting take their turns
 * like other work. Returns false once it has nothing to do. */
bool ll_stream_decrypt(ll_stream *stream);
/* What has arrived and not been consumed. Reading pauses while that fills the buffer. */
ll_span ll_stream_input(const ll_stream *stream);
void ll_stream_consume(ll_stream *stream, size_t size);
bool ll_stream_input_ended(const ll_stream *stream); /* The peer will send no more. */

/* Copies the bytes, which go out at the next flush. Does nothing unless the stream is open. */
void ll_stream_write(ll_stream *stream, const void *data, size_t size);
void ll_stream_flush(ll_stream *stream);
/* While on, a flush waits if there is more input, so that pipelined requests' replies go out in one
 * write. Turning it off flushes. */
void ll_stream_gather(ll_stream *stream, bool on);
size_t ll_stream_backlog(const ll_stream *stream); /* Written, and not yet taken by the system. */
uint64_t ll_stream_sent(const ll_stream *stream);  /* Taken by the system, in all. */

bool ll_stream_is_open(const ll_stream *stream); /* Neither ending nor closing. */
/* Sends what is written, then closes when the peer does. Input is discarded meanwhile: closing with
 * some unread would reset the connection, and the peer could lose our last words. */
void ll_stream_end(ll_stream *stream);
void ll_stream_close(ll_stream *stream); /* At once. */

#endif
