/* Serves one project over HTTP and WebSocket. It owns its loop, prints nothing and knows no command
 * line, so that a game can hold one. SIGPIPE must be ignored or blocked while it runs. */
#ifndef LL_SERVER_SERVER_H
#define LL_SERVER_SERVER_H

#include <uv.h>

#include "livelink/server.h"
#include "protocol/service.h"
#include "server/disk.h"
#include "server/modules/modules.h"
#include "server/net/gate.h"

enum { LL_IDLE_SECONDS_DEFAULT = 60 };

typedef struct ll_server ll_server;

typedef struct ll_server_setup {
    const ll_server_desc *options;
    void *context;       /* For their `notify`. */
    const ll_disk *disk; /* Must outlive the server. */
    ll_link_desc link;   /* Its host is filled in from `disk`. */
    ll_modules *modules; /* Those behind the link's builds, to be reloaded; or NULL. */
    ll_service_recording recording;
} ll_server_setup;

/* Listens, and opens the scene. On failure returns NULL and fills *error; if the scene is at fault,
 * `problems` has the details. */
ll_server *ll_server_create(const ll_server_setup *setup, ll_diagnostics *problems,
                            ll_error *error);
/* Stops the server first, if it is still running. */
void ll_server_destroy(ll_server *server);

const ll_gate *ll_server_gate(const ll_server *server);
uv_loop_t *ll_server_loop(ll_server *server); /* Stopping closes every handle on it. */
ll_service *ll_server_service(const ll_server *server);
ll_link *ll_server_link(const ll_server *server);

/* Does what is waiting, and neither blocks nor ticks. */
void ll_server_poll(ll_server *server);
/* Keeps time itself. Returns once the server has been stopped, a save under way has ended and the
 * clients are gone. */
void ll_server_run(ll_server *server);
void ll_server_stop(ll_server *server);

#endif
