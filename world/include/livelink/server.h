/* Makes a game live-editable. This alone is missing from liblivelink-core, which is for shipping.
 */
#ifndef LIVELINK_SERVER_H
#define LIVELINK_SERVER_H

#include "livelink/game.h"

LL_API_BEGIN

enum { LL_PORT_DEFAULT = 7420 }; /* Where tools look first. */

typedef struct ll_server_desc {
    uint16_t port;         /* 0: any free one. */
    bool stopped;          /* Wait for an editor to start play. */
    bool discard;          /* Drop the unsaved edits of an earlier run. */
    bool sync_always;      /* Reply to an edit only once its journal is on the disk. */
    uint32_t idle_seconds; /* How long a client may be silent. 0: 60. */
    int32_t rewind_mib;    /* Memory for rewinding, up to 512. 0: 64. Negative: none. */
    const char *record;    /* A file to record to, from the working directory; or NULL. */
    /* Hears what becomes of the journal, recordings and modules, with the game's `context`. */
    ll_report_fn *notify;

    /* Each is as the flag of `livelink serve` with that name; see docs/security.md. No string need
     * outlast ll_game_serve, and no environment variable is read for a token. */
    const char *host;                 /* NULL: 127.0.0.1. */
    const char *token, *read_token;   /* NULL: generated, if one is needed. */
    const char *tls_cert, *tls_key;   /* Files, from the working directory; or NULL. */
    const char *const *allow_origins; /* NULL, or ended by NULL. */
    const char *const *allow_hosts;   /* The same. */
    bool tls, allow_plain_text, require_token;
    LL_RESERVED(16);
} ll_server_desc;

/* As ll_game_open, with the inspector, the protocol, the journal, file watching and recording. The
 * scene may also be a recording to play. Call ll_game_poll once a frame. */
ll_game *ll_game_serve(const ll_game_desc *desc, const ll_server_desc *server, ll_error *error);

/* The game's URL with a generated token in it, to show to its user and keep out of logs. NULL if
 * that token was given, or there is none. */
const char *ll_game_link(const ll_game *game, bool read_only);
/* The SHA-256 of its certificate, as "AB:CD:…". NULL without TLS. */
const char *ll_game_fingerprint(const ll_game *game);

LL_API_END

#endif
