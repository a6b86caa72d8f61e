/* Serves one project over HTTP and WebSocket. It owns its loop, prints nothing and knows no command
 * line, so that a program other than `livelink` can hold one. The process must ignore SIGPIPE. */
#ifndef LL_SERVER_SERVER_H
#define LL_SERVER_SERVER_H

#include "protocol/service.h"
#include "server/disk.h"

#define LL_SERVER_ADDRESS "127.0.0.1"

enum { LL_IDLE_SECONDS_DEFAULT = 60 };

typedef struct ll_server ll_server;

typedef struct ll_server_desc {
    const ll_disk *disk; /* Must outlive the server. */
    ll_link_desc link;   /* Its host is filled in from `disk`. */
    bool play;
    uint16_t port;                       /* 0: any free one. */
    uint32_t idle_seconds;               /* 0: LL_IDLE_SECONDS_DEFAULT. */
    bool stop_on_signals;                /* SIGINT and SIGTERM. */
    bool discard;                        /* Drop the scene's unsaved edits. */
    bool sync_always;                    /* Reply to an edit only once it is synced. */
    void (*notify)(const char *message); /* Hears what becomes of the journal. May be NULL. */
    ll_service_recording recording;
} ll_server_desc;

/* Listens, and opens the scene. On failure returns NULL and fills *error; if the scene is at fault,
 * `problems` has the details. */
ll_server *ll_server_create(const ll_server_desc *desc, ll_diagnostics *problems, ll_error *error);
/* Stops the server first, if it is still running. */
void ll_server_destroy(ll_server *server);

uint16_t ll_server_port(const ll_server *server);
ll_service *ll_server_service(const ll_server *server);
ll_link *ll_server_link(const ll_server *server);

/* Returns once the server has been stopped, a save under way has ended and the clients are gone. */
void ll_server_run(ll_server *server);

#endif
