#include "server/net/connection.h"

#include "server/net/bounds.h"

/* --- The session --- */

static void session_send(void *context, ll_message_kind kind, const char *data, size_t size) {
    ll_connection *connection = context;
    if (ll_stream_backlog(connection->stream) > LL_BACKLOG_BYTES_MAX)
        ll_stream_close(connection->stream);
    if (!ll_stream_is_open(connection->stream)) return;
    connection->handler->send(connection->state, kind, data, size);
    ll_stream_flush(connection->stream);
    if (kind == LL_MESSAGE_REPLY) ll_connection_wake(connection);
}

static size_t session_backlog(void *context) {
    const ll_connection *connection = context;
    return ll_stream_backlog(connection->stream);
}

static void close_session(ll_connection *connection) {
    if (connection->session) ll_session_close(connection->session);
    connection->session = NULL;
}

void ll_connection_grant(ll_connection *connection, ll_rights rights) {
    if (rights != connection->rights) close_session(connection);
    connection->rights = rights;
}

void ll_connection_receive(ll_connection *connection, const ll_text *request) {
    if (!connection->session) {
        ll_session_desc desc = {.context = connection,
                                .streams = connection->handler->streams,
                                .read_only = connection->rights != LL_MAY_EDIT,
                                .send = session_send,
                                .backlog = session_backlog};
        connection->session = ll_session_open(connection->site->service, &desc);
    }
    ll_session_receive(connection->session, ll_text_string(request), request->size);
}

bool ll_connection_busy(const ll_connection *connection) {
    return connection->session && ll_session_busy(connection->session);
}

/* --- Turns --- */

void ll_connection_wake(ll_connection *connection) {
    connection->ready = true;
    connection->site->wake(connection->site->context);
}

static bool step(ll_connection *connection) {
    size_t pause_bytes =
        connection->rights == LL_MAY_NOTHING ? LL_STRANGER_PAUSE_BYTES : LL_BACKLOG_PAUSE_BYTES;
    return ll_stream_is_open(connection->stream) &&
           ll_stream_backlog(connection->stream) < pause_bytes &&
           (connection->handler->step(connection->state) || ll_stream_decrypt(connection->stream));
}

void ll_connection_take_turn(ll_connection *connection) {
    ll_stream *stream = connection->stream;
    if (connection->session && ll_stream_sent(stream) != connection->sent_at_last_turn)
        ll_session_drained(connection->session);

    uint64_t until = uv_hrtime() + LL_TURN_NS_MAX;
    ll_stream_gather(stream, true);
    bool more = step(connection);
    while (more && uv_hrtime() < until)
        more = step(connection);
    ll_stream_gather(stream, false);

    connection->ready = false;
    connection->sent_at_last_turn = ll_stream_sent(stream);
    if (!ll_stream_is_open(stream))
        close_session(connection);
    else if (more)
        ll_connection_wake(connection);
}

/* --- Deadlines --- */

static void on_deadline(uv_timer_t *deadline) {
    ll_connection *connection = deadline->data;
    ll_stream *stream = connection->stream;
    bool taking = ll_stream_backlog(stream) > 0 &&
                  ll_stream_sent(stream) != connection->sent_at_deadline_start;
    if (!connection->dismissed && (taking || ll_connection_busy(connection)))
        ll_connection_set_deadline(connection, connection->site->idle_ms);
    else if (ll_stream_is_open(stream))
        connection->handler->expired(connection->state);
    else
        ll_stream_close(stream);
}

void ll_connection_set_deadline(ll_connection *connection, uint64_t ms) {
    connection->sent_at_deadline_start = ll_stream_sent(connection->stream);
    uv_update_time(connection->site->loop); /* A long request may have left it behind. */
    uv_timer_start(&connection->deadline, on_deadline, ms, 0);
}

/* --- Life --- */

static void on_stream_changed(void *context) {
    ll_connection_wake(context);
}

static void on_deadline_closed(uv_handle_t *deadline) {
    ll_free(deadline->data);
}

static void on_stream_closed(void *context) {
    ll_connection *connection = context;
    ll_site *site = connection->site;
    ll_connection_set_handler(connection, NULL, NULL);
    LL_VEC_EACH (ll_connection *, slot, &site->connections) {
        if (*slot == connection) *slot = site->connections.items[--site->connections.count];
    }
    uv_close((uv_handle_t *)&connection->deadline, on_deadline_closed);
    site->wake(site->context);
}

ll_connection *ll_connection_accept(ll_site *site, uv_stream_t *listener) {
    ll_connection *connection = ll_alloc(sizeof *connection);
    ll_stream_desc desc = {.tls = site->gate->tls,
                           .context = connection,
                           .changed = on_stream_changed,
                           .closed = on_stream_closed};
    connection->site = site;
    connection->opened_ns = uv_hrtime();
    connection->stream = ll_stream_accept(listener, &desc);
    uv_timer_init(site->loop, &connection->deadline);
    connection->deadline.data = connection;
    ll_vec_push(&site->connections, connection);
    if (site->connections.count > LL_CONNECTIONS_MAX + LL_CONNECTIONS_REFUSING_MAX)
        ll_stream_close(connection->stream);
    return connection;
}

bool ll_connection_find_room(ll_connection *connection) {
    const ll_site *site = connection->site;
    if (site->connections.count <= LL_CONNECTIONS_MAX) return true;
    if (!site->gate->edit_token.exists || !ll_stream_is_open(connection->stream)) return false;
    const ll_connection *oldest = connection;
    LL_VEC_EACH (ll_connection *const, other, &site->connections)
        if ((*other)->rights == LL_MAY_NOTHING && ll_stream_is_open((*other)->stream) &&
            (*other)->opened_ns < oldest->opened_ns)
            oldest = *other;
    if (oldest != connection) ll_stream_close(oldest->stream);
    return oldest != connection;
}

void ll_connection_set_handler(ll_connection *connection, const ll_handler *handler, void *state) {
    close_session(connection);
    if (connection->handler) connection->handler->destroy(connection->state);
    connection->handler = handler;
    connection->state = state;
}

void ll_connection_end(ll_connection *connection) {
    ll_stream_end(connection->stream);
    bool unsent = ll_stream_backlog(connection->stream) > 0;
    ll_connection_set_deadline(connection, unsent ? connection->site->idle_ms : LL_LINGER_MS_MAX);
    /* The service may be calling, so the session is left for the next turn to close. */
    ll_connection_wake(connection);
}

void ll_connection_dismiss(ll_connection *connection) {
    const ll_handler *handler = connection->handler;
    close_session(connection);
    if (handler->say_goodbye && ll_stream_is_open(connection->stream))
        handler->say_goodbye(connection->state);
    ll_stream_end(connection->stream);
    /* Browsers do not watch their idle connections, so waiting for those would only delay. */
    if (!handler->say_goodbye && ll_stream_backlog(connection->stream) == 0)
        ll_stream_close(connection->stream);
    connection->dismissed = true;
    ll_connection_set_deadline(connection, LL_LINGER_MS_MAX);
}
