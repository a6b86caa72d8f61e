#include "server/cli/listener.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>
#include <wslay/wslay.h>

#include "server/cli/client.h"

/* A server that is silent for this long is pinged, and given as long again. */
enum { SILENCE_MS = 30 * 1000 };

typedef struct listener {
    ll_peer *peer;
    ll_heard_fn *heard;
    void *context;
    bool done;
} listener;

static ssize_t on_receive(wslay_event_context_ptr wslay, uint8_t *buffer, size_t capacity,
                          int flags, void *context) {
    (void)flags;
    const listener *self = context;
    ssize_t count = self->done ? LL_READ_ENDED : ll_peer_read(self->peer, buffer, capacity);
    if (count > 0) return count;
    bool is_drained = count == LL_READ_LATER;
    wslay_event_set_error(wslay, is_drained ? WSLAY_ERR_WOULDBLOCK : WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static ssize_t on_send(wslay_event_context_ptr wslay, const uint8_t *data, size_t size, int flags,
                       void *context) {
    (void)flags;
    const listener *self = context;
    if (ll_peer_write(self->peer, data, size)) return (ssize_t)size;
    wslay_event_set_error(wslay, WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static int make_mask(wslay_event_context_ptr wslay, uint8_t *mask, size_t size, void *context) {
    (void)wslay, (void)context;
    return getentropy(mask, size);
}

static void on_message(wslay_event_context_ptr wslay,
                       const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)wslay;
    listener *self = context;
    if (self->done || wslay_is_ctrl_frame(message->opcode)) return;
    ll_span text = {message->msg ? (const char *)message->msg : "", message->msg_length};
    self->done = !self->heard(self->context, text, message->opcode == WSLAY_BINARY_FRAME);
}

/* With no events asked for, poll reports only a hang-up or an error. */
bool ll_output_closed(int ms) {
    return poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, ms) > 0;
}

static void converse(const listener *self, wslay_event_context_ptr wslay) {
    bool pinged = false;
    while (wslay_event_send(wslay) == 0 && wslay_event_want_read(wslay) && !self->done) {
        struct pollfd watched[] = {{.fd = self->peer->socket, .events = POLLIN},
                                   {.fd = STDOUT_FILENO}};
        bool is_held = self->peer->channel && ll_channel_holds_input(self->peer->channel);
        int ready = is_held ? 1 : poll(watched, 2, SILENCE_MS);
        if (ready < 0 && errno == EINTR) continue;
        if (ready < 0 || watched[1].revents || (!ready && pinged)) return;
        pinged = !ready;
        if (pinged)
            wslay_event_queue_msg(wslay, &(struct wslay_event_msg){.opcode = WSLAY_PING});
        else if (wslay_event_recv(wslay) != 0)
            return;
    }
}

void ll_listen(ll_peer *peer, const ll_text *request, ll_heard_fn *heard, void *context) {
    static const struct wslay_event_callbacks CALLBACKS = {.recv_callback = on_receive,
                                                           .send_callback = on_send,
                                                           .genmask_callback = make_mask,
                                                           .on_msg_recv_callback = on_message};
    listener self = {.peer = peer, .heard = heard, .context = context};
    peer->hurried = true;
    wslay_event_context_ptr wslay;
    if (wslay_event_context_client_init(&wslay, &CALLBACKS, &self) == 0) {
        wslay_event_config_set_max_recv_msg_length(wslay, LL_REPLY_BYTES_MAX);
        struct wslay_event_msg message = {WSLAY_TEXT_FRAME, (const uint8_t *)request->data,
                                          request->size};
        if (wslay_event_queue_msg(wslay, &message) == 0) converse(&self, wslay);
        wslay_event_context_free(wslay);
    }
    ll_peer_close(peer);
}
