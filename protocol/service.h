/* The protocol, apart from any socket: bytes in, bytes out, and a clock that is passed in. All of
 * it runs on the one thread that owns the link. */
#ifndef LL_PROTOCOL_SERVICE_H
#define LL_PROTOCOL_SERVICE_H

#include "diff/journal/store.h"
#include "diff/link.h"
#include "diff/recording/recorder.h"
#include "world/scene/save.h"

/* The longest request, over WebSocket or HTTP. */
#define LL_REQUEST_BYTES_MAX ((size_t)32 << 20)

#define LL_NEVER UINT64_MAX

typedef struct ll_service ll_service;
typedef struct ll_session ll_session;

/* Zeroed, nothing is recorded or kept. */
typedef struct ll_service_recording {
    ll_recording_sink sink;
    size_t buffer_bytes; /* For rewinding. */
    ll_text *playback;   /* A recording to play in place of the first scene. Its text is taken. */
} ll_service_recording;

typedef struct ll_service_desc {
    ll_link_desc link; /* The first scene; later ones are opened the same way. */
    bool play;
    void *context;
    uint64_t (*now_ns)(void *context); /* Monotonic. */
    /* Starts writing the files, in order and each atomically, off this thread. Call
     * ll_service_saved when that ends, at once or later; `save` lasts until then. */
    void (*write_files)(void *context, const ll_save *save);
    uint64_t (*wall_ms)(void *context); /* Since 1970, to date the history. May be NULL. */
    const ll_journal_store *journal;    /* NULL: unsaved edits are only in memory. */
    bool discard;                       /* Drop the first scene's journal, unread. */
    bool sync_always; /* Reply to an edit only once it is synced; advance after each sync. */
    ll_service_recording recording;
} ll_service_desc;

/* On failure returns NULL, with at least one error in `problems`. */
ll_service *ll_service_create(const ll_service_desc *desc, ll_diagnostics *problems);
/* Close every session, and let a save end, first. */
void ll_service_destroy(ll_service *service);
ll_link *ll_service_link(const ll_service *service); /* Another one after `scene.open`. */
/* Its scene is being played back, or has branched from that, and so has no journal. */
bool ll_service_is_from_recording(const ll_service *service);
/* As `record.start`, with a path from the project root. */
bool ll_service_record(ll_service *service, const char *path, ll_error *error);

/* Does what is due: ticks, a slice of long work, notifications. Returns when to call it next, or
 * LL_NEVER. Call it again after any other call here, which may have brought that time forward. */
uint64_t ll_service_advance(ll_service *service);
/* `error` is NULL if all the files were written. */
void ll_service_saved(ll_service *service, uint32_t written, const ll_error *error);
/* Brings in what has changed in these files, named from the project root; those that are not the
 * scene's are passed over. False, with nothing done, while a save is under way: call it again. */
bool ll_service_files_changed(ll_service *service, const char *const *paths, uint32_t count);

/* --- Inside a game's loop --- */

/* Whether it ticks by its own clock, as it does at first, or only when a tick is offered. */
void ll_service_set_paced(ll_service *service, bool paced);
uint32_t ll_service_offer_tick(ll_service *service); /* Returns how many ticks the world took. */
/* As `play.input`; ignored while stopped, or while a recording plays. */
bool ll_service_input(ll_service *service, const char *key, bool down, ll_error *error);
uint64_t ll_service_generation(const ll_service *service); /* From 1; rises with each new link. */

/* --- Sessions --- */

typedef enum ll_message_kind {
    LL_MESSAGE_REPLY, /* Exactly one for each ll_session_receive, in order. Empty: send nothing. */
    LL_MESSAGE_NOTIFICATION,
    LL_MESSAGE_BINARY,
} ll_message_kind;

/* Callbacks must not call back into the service: close a session later, from the loop. */
typedef struct ll_session_desc {
    void *context;
    bool streams; /* It can carry notifications, so it may subscribe. */
    bool read_only;
    void (*send)(void *context, ll_message_kind kind, const char *data, size_t size);
    /* Bytes sent but not yet taken by the peer. While there are many, updates are coalesced. */
    size_t (*backlog)(void *context);
} ll_session_desc;

ll_session *ll_session_open(ll_service *service, const ll_session_desc *desc);
void ll_session_close(ll_session *session); /* No callback follows. */
/* One JSON-RPC request or batch. The session must not be busy. */
void ll_session_receive(ll_session *session, const char *data, size_t size);
/* Whether a reply is still owed. Hold further input until it is sent: that keeps requests in
 * order, and leaves the queueing to the socket. */
bool ll_session_busy(const ll_session *session);
/* Tells the session that its backlog has shrunk. */
void ll_session_drained(ll_session *session);

#endif
