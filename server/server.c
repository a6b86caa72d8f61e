/* The loop. Socket, timer and thread callbacks only note what happened and wake the server. The
 * work is done in `pump`, once in each pass of the loop: every connection that has something to do
 * gets a short turn, and the service advances whenever it is due. With nothing to do, nothing runs.
 */
#include "server/server.h"

#include "server/journal/store.h"
#include "server/modules/reloader.h"
#include "server/net/connection.h"
#include "server/net/http.h"
#include "server/revision.h"
#include "server/saver.h"
#include "server/watcher.h"

enum { LISTEN_BACKLOG = 511, NS_PER_MS = 1000000 };

/* A poll starts no further pass of the loop after this long. */
enum { POLL_NS = 2 * NS_PER_MS };

typedef enum phase {
    SERVING,
    DRAINING,   /* Taking no more requests; waiting for a save to end. */
    DISMISSING, /* Waiting for the clients to go. */
} phase;

struct ll_server {
    ll_site site;
    ll_gate gate;
    ll_saver saver;
    ll_disk_store journals;
    ll_watcher *watcher;
    ll_reloader reloader;
    phase phase;
    uint64_t due_ns; /* When the service wants to advance. */
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_check_t pump;
    uv_idle_t awake; /* While active, the loop does not sleep. */
    uv_timer_t alarm;
    bool woken; /* In this pass of the loop. */
};

static void stay_awake(uv_idle_t *awake) {
    (void)awake;
}

static void wake(void *context) {
    ll_server *server = context;
    server->woken = true;
    if (!uv_is_closing((uv_handle_t *)&server->awake)) uv_idle_start(&server->awake, stay_awake);
}

static void on_alarm(uv_timer_t *alarm) {
    wake(alarm->loop->data);
}

/* Timers count whole milliseconds, so a repeating one cannot keep 60 Hz: aim each shot afresh. */
static void set_alarm(ll_server *server) {
    uint64_t now = uv_hrtime();
    if (server->due_ns == LL_NEVER) {
        uv_timer_stop(&server->alarm);
    } else if (server->due_ns <= now) {
        wake(server);
    } else {
        uv_update_time(&server->loop);
        uv_timer_start(&server->alarm, on_alarm, (server->due_ns - now - 1) / NS_PER_MS + 1, 0);
    }
}

static void advance(ll_server *server) {
    server->due_ns = ll_service_advance(server->site.service);
}

static void take_turns(ll_server *server) {
    LL_VEC_EACH (ll_connection *, connection, &server->site.connections) {
        if (!(*connection)->ready) continue;
        if (uv_hrtime() >= server->due_ns) advance(server);
        ll_connection_take_turn(*connection);
    }
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

void ll_server_stop(ll_server *server) {
    if (server->phase != SERVING) return;
    server->phase = DRAINING;
    close_handle((uv_handle_t *)&server->listener, NULL);
    wake(server);
}

static void wind_down(ll_server *server) {
    if (ll_saver_busy(&server->saver)) return;
    if (server->phase == DRAINING) {
        server->phase = DISMISSING;
        LL_VEC_EACH (ll_connection *, connection, &server->site.connections)
            ll_connection_dismiss(*connection);
    }
    if (server->site.connections.count > 0) return;
    ll_disk_store_stop(&server->journals);
    uv_walk(&server->loop, close_handle, NULL);
}

static void pump(uv_check_t *check) {
    ll_server *server = check->loop->data;
    uv_idle_stop(&server->awake);
    if (server->phase == SERVING) take_turns(server);
    if (server->phase != DISMISSING) {
        advance(server);
        set_alarm(server);
    }
    if (server->phase != SERVING) wind_down(server);
}

/* A failure here means no descriptors are left; libuv has then turned the client away. */
static void on_connection(uv_stream_t *listener, int status) {
    ll_server *server = listener->loop->data;
    if (status == 0) ll_http_start(ll_connection_accept(&server->site, listener));
}

/* --- What the service asks of the machine --- */

static uint64_t now_ns(void *context) {
    (void)context;
    return uv_hrtime();
}

static uint64_t wall_ms(void *context) {
    (void)context;
    return ll_wall_us() / 1000;
}

static void write_files(void *context, const ll_save *save) {
    ll_server *server = context;
    ll_saver_start(&server->saver, save);
}

static void on_saved(void *context, uint32_t written, const ll_error *error) {
    ll_server *server = context;
    ll_service_saved(server->site.service, written, error);
    wake(server);
}

static bool on_files_changed(void *context, const char *const *paths, uint32_t count) {
    ll_server *server = context;
    wake(server);
    return server->phase != SERVING || ll_service_files_changed(server->site.service, paths, count);
}

/* --- Life --- */

static bool fail_to_listen(const ll_server_desc *options, int status, ll_error *error) {
    const char *cause = uv_strerror(status);
    if (status == UV_EADDRINUSE) cause = "the port is already in use; choose another";
    if (status == UV_EADDRNOTAVAIL) cause = "that is not an address of this machine";
    return ll_fail(error, LL_ERROR_FILE, "cannot listen on %s:%u: %s",
                   options->host ? options->host : LL_HOST_DEFAULT, options->port, cause);
}

static bool start_listening(ll_server *server, const ll_server_desc *options, ll_error *error) {
    if (!ll_gate_open(&server->gate, options, error)) return false;
    struct sockaddr *address = &server->gate.address.any;
    int size = sizeof server->gate.address;
    uv_tcp_init(&server->loop, &server->listener);
    int status = uv_tcp_bind(&server->listener, address, 0);
    if (!status)
        status = uv_listen((uv_stream_t *)&server->listener, LISTEN_BACKLOG, on_connection);
    if (!status) status = uv_tcp_getsockname(&server->listener, address, &size);
    if (status) return fail_to_listen(options, status, error);
    ll_gate_write_links(&server->gate);
    return true;
}

static void start_handles(ll_server *server, const ll_server_setup *setup) {
    server->saver = (ll_saver){.disk = setup->disk, .saved = on_saved, .context = server};
    ll_saver_init(&server->saver, &server->loop);
    server->reloader = (ll_reloader){.modules = setup->modules,
                                     .service = server->site.service,
                                     .wake = wake,
                                     .server = server,
                                     .notify = setup->options->notify,
                                     .context = setup->context};
    ll_reloader_start(&server->reloader, &server->loop);
    uv_timer_init(&server->loop, &server->alarm);
    uv_idle_init(&server->loop, &server->awake);
    uv_check_init(&server->loop, &server->pump);
    uv_check_start(&server->pump, pump);
    wake(server);
}

static const ll_journal_store *open_journals(ll_server *server, const ll_server_setup *setup) {
    server->journals = (ll_disk_store){.disk = setup->disk,
                                       .eager = setup->options->sync_always,
                                       .notify = setup->options->notify,
                                       .context = setup->context};
    ll_disk_store_init(&server->journals, &server->loop, server->gate.url.data);
    return &server->journals.store;
}

static ll_service *create_service(ll_server *server, const ll_server_setup *setup,
                                  ll_diagnostics *problems) {
    ll_service_desc service = {.link = setup->link,
                               .play = !setup->options->stopped,
                               .context = server,
                               .now_ns = now_ns,
                               .wall_ms = wall_ms,
                               .write_files = write_files};
    service.link.host = ll_watcher_host(server->watcher);
    service.journal = open_journals(server, setup);
    service.discard = setup->options->discard;
    service.sync_always = setup->options->sync_always;
    service.recording = setup->recording;
    return ll_service_create(&service, problems);
}

ll_server *ll_server_create(const ll_server_setup *setup, ll_diagnostics *problems,
                            ll_error *error) {
    ll_server *server = ll_alloc(sizeof *server);
    int status = uv_loop_init(&server->loop);
    if (status) {
        fail_to_listen(setup->options, status, error);
        ll_free(server);
        return NULL;
    }
    server->loop.data = server;
    server->watcher = ll_watcher_create(&server->loop, setup->disk, on_files_changed, server);
    uint64_t idle_seconds =
        setup->options->idle_seconds ? setup->options->idle_seconds : LL_IDLE_SECONDS_DEFAULT;
    server->site = (ll_site){.loop = &server->loop,
                             .disk = setup->disk,
                             .gate = &server->gate,
                             .idle_ms = idle_seconds * 1000,
                             .wake = wake,
                             .context = server};

    /* The port first: a large scene takes a while to open. */
    if (start_listening(server, setup->options, error) &&
        !(server->site.service = create_service(server, setup, problems)))
        ll_fail(error, LL_ERROR_INVALID, "cannot open %s", setup->link.path);
    if (!server->site.service) {
        ll_server_destroy(server);
        return NULL;
    }
    ll_service_set_paced(server->site.service, false);
    start_handles(server, setup);
    return server;
}

/* A request takes several passes, from accepting to replying, and should not take as many frames.
 */
void ll_server_poll(ll_server *server) {
    uint64_t until = uv_hrtime() + POLL_NS;
    do {
        server->woken = false;
        uv_run(&server->loop, UV_RUN_NOWAIT);
    } while (server->woken && uv_hrtime() < until);
}

void ll_server_run(ll_server *server) {
    ll_service_set_paced(server->site.service, true);
    uv_run(&server->loop, UV_RUN_DEFAULT);
}

void ll_server_destroy(ll_server *server) {
    if (server->site.service)
        ll_server_stop(server);
    else
        uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    if (server->site.service) ll_service_destroy(server->site.service);
    if (server->journals.disk) ll_disk_store_free(&server->journals);
    ll_watcher_destroy(server->watcher);
    ll_vec_free(&server->site.connections);
    ll_assets_free(&server->site.assets);
    ll_gate_close(&server->gate);
    ll_free(server);
}

const ll_gate *ll_server_gate(const ll_server *server) {
    return &server->gate;
}

uv_loop_t *ll_server_loop(ll_server *server) {
    return &server->loop;
}

ll_service *ll_server_service(const ll_server *server) {
    return server->site.service;
}

ll_link *ll_server_link(const ll_server *server) {
    return ll_service_link(server->site.service);
}
