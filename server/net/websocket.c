/* WebSocket framing, by wslay. Left to itself, wslay handles every frame that it has been given,
 * and lets a close overtake the replies before it. So it is fed one frame at a time, and what it
 * queues is moved to the stream at once: it never holds anything back in either direction. */
#include "server/net/websocket.h"

#include <string.h>
#include <wslay/wslay.h>

enum { FINAL_BIT = 0x80, OPCODE_MASK = 0x0f };

typedef enum frame_stage {
    BETWEEN_FRAMES,
    IN_HEADER, /* Fed a byte at a time, since only wslay knows where a header ends. */
    IN_PAYLOAD,
    FRAME_ENDED,
} frame_stage;

typedef struct websocket {
    ll_connection *connection;
    wslay_event_context_ptr wslay;
    frame_stage stage;
    uint64_t payload_left;
    bool is_control;
    ll_text message; /* Gathered here: wslay would allocate for each fragment, however small. */
    bool message_whole;
    uint16_t objection; /* The close code that a frame has earned, or 0. */
    bool heard, pinged;
} websocket;

/* --- Sending --- */

static ssize_t on_send(wslay_event_context_ptr wslay, const uint8_t *data, size_t size, int flags,
                       void *context) {
    (void)wslay, (void)flags;
    websocket *self = context;
    ll_stream_write(self->connection->stream, data, size);
    return (ssize_t)size;
}

static void send_queued(websocket *self) {
    if (wslay_event_send(self->wslay) != 0) ll_stream_close(self->connection->stream);
    ll_stream_flush(self->connection->stream);
}

static void send_frame(websocket *self, uint8_t opcode, const char *data, size_t size) {
    struct wslay_event_msg message = {opcode, (const uint8_t *)data, size};
    if (wslay_event_queue_msg(self->wslay, &message) != 0)
        ll_stream_close(self->connection->stream);
    send_queued(self);
}

/* Where wslay has queued a close of its own, that one is sent. */
static void close_with(websocket *self, uint16_t code, const char *reason) {
    wslay_event_queue_close(self->wslay, code, (const uint8_t *)reason, strlen(reason));
    send_queued(self);
    ll_connection_end(self->connection);
}

/* For a frame that it cannot parse, wslay queues a close with no code, and then takes no other. */
static void close_for_bad_frame(websocket *self) {
    static const uint8_t frame[] = {FINAL_BIT | WSLAY_CONNECTION_CLOSE, 2,
                                    WSLAY_CODE_PROTOCOL_ERROR >> 8,
                                    WSLAY_CODE_PROTOCOL_ERROR & 0xff};
    ll_stream_write(self->connection->stream, frame, sizeof frame);
    ll_connection_end(self->connection);
}

static void send_message(void *state, ll_message_kind kind, const char *data, size_t size) {
    if (size == 0) return;
    send_frame(state, kind == LL_MESSAGE_BINARY ? WSLAY_BINARY_FRAME : WSLAY_TEXT_FRAME, data,
               size);
}

/* --- Receiving --- */

static ssize_t on_receive(wslay_event_context_ptr wslay, uint8_t *buffer, size_t capacity,
                          int flags, void *context) {
    (void)flags;
    websocket *self = context;
    ll_span input = ll_stream_input(self->connection->stream);
    if (!input.size || self->stage == FRAME_ENDED || self->objection) {
        wslay_event_set_error(wslay, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    if (self->stage == BETWEEN_FRAMES) self->stage = IN_HEADER;
    size_t size = input.size < capacity ? input.size : capacity;
    uint64_t wanted = self->stage == IN_HEADER ? 1 : self->payload_left;
    if (size > wanted) size = (size_t)wanted;
    memcpy(buffer, input.data, size);
    ll_stream_consume(self->connection->stream, size);
    self->heard = true;
    return (ssize_t)size;
}

static void on_frame_start(wslay_event_context_ptr wslay,
                           const struct wslay_event_on_frame_recv_start_arg *frame, void *context) {
    (void)wslay;
    websocket *self = context;
    self->stage = IN_PAYLOAD;
    self->payload_left = frame->payload_length;
    self->is_control = wslay_is_ctrl_frame(frame->opcode);
    if (frame->opcode == WSLAY_BINARY_FRAME)
        self->objection = WSLAY_CODE_UNSUPPORTED_DATA;
    else if (!self->is_control && frame->payload_length > LL_REQUEST_BYTES_MAX - self->message.size)
        self->objection = WSLAY_CODE_MESSAGE_TOO_BIG;
}

static void on_frame_data(wslay_event_context_ptr wslay,
                          const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *context) {
    (void)wslay;
    websocket *self = context;
    self->payload_left -= chunk->data_length;
    if (!self->is_control) ll_text_append(&self->message, chunk->data, chunk->data_length);
}

static void on_frame_end(wslay_event_context_ptr wslay, void *context) {
    (void)wslay;
    websocket *self = context;
    self->stage = FRAME_ENDED;
}

static void on_message(wslay_event_context_ptr wslay,
                       const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)wslay;
    websocket *self = context;
    self->message_whole = message->opcode == WSLAY_TEXT_FRAME;
}

/* While a reply is owed, only pings and pongs are let through. */
static bool may_read(const websocket *self) {
    ll_span input = ll_stream_input(self->connection->stream);
    if (!input.size) return false;
    if (self->stage != BETWEEN_FRAMES || !ll_connection_busy(self->connection)) return true;
    int opcode = input.data[0] & OPCODE_MASK;
    return opcode == WSLAY_PING || opcode == WSLAY_PONG;
}

static bool step(void *state) {
    websocket *self = state;
    if (!may_read(self)) {
        if (ll_stream_input_ended(self->connection->stream)) ll_connection_end(self->connection);
        return false;
    }
    int status = wslay_event_recv(self->wslay);
    if (self->stage == FRAME_ENDED) self->stage = BETWEEN_FRAMES;

    if (self->objection) {
        bool too_big = self->objection == WSLAY_CODE_MESSAGE_TOO_BIG;
        close_with(self, self->objection, too_big ? "the message is too large" : "send text");
    } else if (status != 0) {
        close_for_bad_frame(self);
    } else if (!wslay_event_want_read(self->wslay)) {
        close_with(self, WSLAY_CODE_PROTOCOL_ERROR, "");
    } else if (self->message_whole) {
        self->message_whole = false;
        ll_connection_receive(self->connection, &self->message);
        ll_text_free(&self->message);
    } else if (wslay_event_want_write(self->wslay)) {
        send_queued(self); /* A pong. */
    }
    return true;
}

/* --- Life --- */

/* A quiet client is pinged after one idle time, and dropped after another without an answer. */
static void expired(void *state) {
    websocket *self = state;
    if (!self->heard && self->pinged) {
        ll_stream_close(self->connection->stream);
        return;
    }
    self->pinged = !self->heard;
    self->heard = false;
    if (self->pinged) send_frame(self, WSLAY_PING, "", 0);
    ll_connection_set_deadline(self->connection, self->connection->site->idle_ms);
}

static void say_goodbye(void *state) {
    close_with(state, WSLAY_CODE_GOING_AWAY, "the server is stopping");
}

static void destroy(void *state) {
    websocket *self = state;
    wslay_event_context_free(self->wslay);
    ll_text_free(&self->message);
    ll_free(self);
}

void ll_websocket_start(ll_connection *connection) {
    static const ll_handler handler = {.streams = true,
                                       .step = step,
                                       .send = send_message,
                                       .expired = expired,
                                       .say_goodbye = say_goodbye,
                                       .destroy = destroy};
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = on_receive,
        .send_callback = on_send,
        .on_frame_recv_start_callback = on_frame_start,
        .on_frame_recv_chunk_callback = on_frame_data,
        .on_frame_recv_end_callback = on_frame_end,
        .on_msg_recv_callback = on_message};
    websocket *self = ll_alloc(sizeof *self);
    self->connection = connection;
    if (wslay_event_context_server_init(&self->wslay, &callbacks, self) != 0) {
        ll_free(self);
        ll_stream_close(connection->stream);
        return;
    }
    wslay_event_config_set_no_buffering(self->wslay, 1);
    ll_connection_set_handler(connection, &handler, self);
    ll_connection_set_deadline(connection, connection->site->idle_ms);
}
