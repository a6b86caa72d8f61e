/* At most one write is with libuv at a time; later bytes gather in `queued`. Over TLS, a cipher
 * stands between the socket and `input`, and between what is written and `queued`. */
#include "server/net/stream.h"

#include <string.h>

#include "server/net/cipher.h"

enum { KEPT_CAPACITY_BYTES = 256 << 10, GATHERED_BYTES_MAX = 16 << 10 };

struct ll_stream {
    uv_tcp_t tcp;
    uv_write_t write;
    uv_shutdown_t shutdown;
    ll_stream_desc desc;
    ll_cipher *cipher;
    ll_text queued, in_flight;
    uint64_t handed_over; /* To libuv, in all. */
    bool reading, ending, output_ended, gathering;
    ll_inbox input;
};

static uv_stream_t *socket_of(ll_stream *stream) {
    return (uv_stream_t *)&stream->tcp;
}

static bool is_closing(const ll_stream *stream) {
    return uv_is_closing((const uv_handle_t *)&stream->tcp);
}

bool ll_stream_is_open(const ll_stream *stream) {
    return !stream->ending && !is_closing(stream);
}

static void on_closed(uv_handle_t *handle) {
    ll_stream *stream = handle->data;
    stream->desc.closed(stream->desc.context);
    ll_cipher_destroy(stream->cipher);
    ll_text_free(&stream->queued);
    ll_text_free(&stream->in_flight);
    ll_free(stream);
}

void ll_stream_close(ll_stream *stream) {
    if (!is_closing(stream)) uv_close((uv_handle_t *)&stream->tcp, on_closed);
}

bool ll_stream_is_tls(const ll_stream *stream) {
    return stream->cipher != NULL;
}

/* --- Input --- */

/* Where the socket's bytes go. */
static ll_inbox *arrivals(ll_stream *stream) {
    return stream->cipher ? &stream->cipher->sealed : &stream->input;
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    ll_inbox *inbox = arrivals(handle->data);
    ll_span content = ll_inbox_content(inbox);
    memmove(inbox->bytes, content.data, content.size);
    inbox->start = 0;
    inbox->end = content.size;
    *buffer = uv_buf_init(inbox->bytes + inbox->end, (unsigned)(sizeof inbox->bytes - inbox->end));
}

static void regulate_reading(ll_stream *stream);

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *buffer) {
    (void)buffer;
    ll_stream *stream = socket->data;
    if (count == UV_EOF) {
        arrivals(stream)->ended = true;
        if (stream->output_ended) ll_stream_close(stream);
    } else if (count < 0) {
        ll_stream_close(stream);
    } else if (!stream->ending) {
        arrivals(stream)->end += (size_t)count;
    }
    regulate_reading(stream);
    if (ll_stream_is_open(stream)) stream->desc.changed(stream->desc.context);
}

static void regulate_reading(ll_stream *stream) {
    const ll_inbox *inbox = arrivals(stream);
    bool wanted = !inbox->ended && ll_inbox_content(inbox).size < sizeof inbox->bytes;
    if (wanted == stream->reading || is_closing(stream)) return;
    stream->reading = wanted;
    if (!wanted)
        uv_read_stop(socket_of(stream));
    else if (uv_read_start(socket_of(stream), on_allocate, on_read) != 0)
        ll_stream_close(stream);
}

bool ll_stream_decrypt(ll_stream *stream) {
    ll_inbox *input = &stream->input;
    if (!stream->cipher || ll_stream_input(stream).size || input->ended) return false;
    if (ll_cipher_hears_plain_text(stream->cipher)) {
        *input = stream->cipher->sealed;
        ll_cipher_destroy(stream->cipher);
        stream->cipher = NULL;
        return true;
    }
    size_t queued = stream->queued.size;
    bool sound = ll_cipher_decrypt(stream->cipher, input);
    if (stream->queued.size > queued) ll_stream_flush(stream); /* The handshake, or an alert. */
    if (!sound) ll_stream_close(stream);
    regulate_reading(stream);
    return !sound || input->end > 0 || input->ended || ll_inbox_content(arrivals(stream)).size > 0;
}

ll_span ll_stream_input(const ll_stream *stream) {
    return ll_inbox_content(&stream->input);
}

void ll_stream_consume(ll_stream *stream, size_t size) {
    if (stream->ending) return; /* Ending has discarded it already. */
    stream->input.start += size;
    regulate_reading(stream);
}

bool ll_stream_input_ended(const ll_stream *stream) {
    return stream->input.ended;
}

/* --- Output --- */

static void empty(ll_text *buffer) {
    if (buffer->capacity > KEPT_CAPACITY_BYTES) ll_text_free(buffer);
    ll_text_truncate(buffer, 0);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    ll_stream *stream = request->handle->data;
    stream->output_ended = true;
    if (status != 0 || arrivals(stream)->ended) ll_stream_close(stream);
}

static void send_rest(ll_stream *stream) {
    ll_stream_flush(stream);
    if (!stream->ending || stream->in_flight.size || is_closing(stream)) return;
    if (uv_shutdown(&stream->shutdown, socket_of(stream), on_shut_down) != 0)
        ll_stream_close(stream);
}

static void on_written(uv_write_t *request, int status) {
    ll_stream *stream = request->handle->data;
    if (status != 0) ll_stream_close(stream);
    empty(&stream->in_flight);
    send_rest(stream);
    if (ll_stream_is_open(stream)) stream->desc.changed(stream->desc.context);
}

void ll_stream_write(ll_stream *stream, const void *data, size_t size) {
    if (!size || !ll_stream_is_open(stream)) return;
    ll_text_append(stream->cipher ? &stream->cipher->unsent : &stream->queued, data, size);
}

static size_t unencrypted(const ll_stream *stream) {
    return stream->cipher ? ll_cipher_backlog(stream->cipher) : 0;
}

void ll_stream_flush(ll_stream *stream) {
    if (stream->in_flight.size || is_closing(stream)) return;
    if (stream->gathering && !stream->ending && ll_stream_input(stream).size &&
        ll_stream_backlog(stream) < GATHERED_BYTES_MAX)
        return;
    if (stream->cipher && !ll_cipher_encrypt(stream->cipher, stream->ending))
        ll_stream_close(stream);
    if (!stream->queued.size || is_closing(stream)) return;
    stream->handed_over += stream->queued.size;
    uv_buf_t buffer = {.base = stream->queued.data, .len = stream->queued.size};
    /* Usually the system takes it all. If this fails, so will uv_write, which reports it. While
     * more waits to be encrypted, that write's callback is what comes back for it. */
    int taken = unencrypted(stream) ? 0 : uv_try_write(socket_of(stream), &buffer, 1);
    if (taken > 0) {
        buffer.base += taken;
        buffer.len -= (size_t)taken;
    }
    if (buffer.len == 0) {
        empty(&stream->queued);
        return;
    }
    ll_text spare = stream->in_flight;
    stream->in_flight = stream->queued;
    stream->queued = spare;
    if (uv_write(&stream->write, socket_of(stream), &buffer, 1, on_written) != 0)
        ll_stream_close(stream);
}

void ll_stream_gather(ll_stream *stream, bool on) {
    stream->gathering = on;
    if (!on) ll_stream_flush(stream);
}

static size_t with_libuv(const ll_stream *stream) {
    return uv_stream_get_write_queue_size((const uv_stream_t *)&stream->tcp);
}

size_t ll_stream_backlog(const ll_stream *stream) {
    return unencrypted(stream) + stream->queued.size + with_libuv(stream);
}

uint64_t ll_stream_sent(const ll_stream *stream) {
    return stream->handed_over - with_libuv(stream);
}

/* --- Life --- */

ll_stream *ll_stream_accept(uv_stream_t *listener, const ll_stream_desc *desc) {
    ll_stream *stream = ll_alloc(sizeof *stream);
    stream->desc = *desc;
    if (desc->tls) stream->cipher = ll_cipher_create(desc->tls, &stream->queued);
    uv_tcp_init(listener->loop, &stream->tcp);
    stream->tcp.data = stream;
    if (uv_accept(listener, socket_of(stream)) == 0)
        uv_tcp_nodelay(&stream->tcp, 1);
    else
        ll_stream_close(stream);
    regulate_reading(stream);
    return stream;
}

void ll_stream_end(ll_stream *stream) {
    if (!ll_stream_is_open(stream)) return;
    arrivals(stream)->start = arrivals(stream)->end;
    ll_stream_consume(stream, ll_stream_input(stream).size);
    stream->ending = true;
    send_rest(stream);
}
