/* A server's way in, as its options describe it: the address, the names, the tokens and the
 * certificate. access.h judges requests by it. */
#ifndef LL_SERVER_NET_GATE_H
#define LL_SERVER_NET_GATE_H

#include "livelink/server.h"
#include "server/net/tls.h"

typedef struct ll_origin {
    bool secure;
    ll_host_name host;
    uint16_t port; /* Never 0. */
} ll_origin;

typedef struct ll_gate {
    ll_address address;
    ll_host_names names;   /* This machine's, which count with our port. */
    ll_host_names aliases; /* A proxy's or a tunnel's, which count with any port. */
    LL_VEC(ll_origin) origins;
    ll_token edit_token, read_token; /* Without the first, everyone may edit. */
    ll_hex_digest generated_edit_token, generated_read_token; /* Empty unless they were. */
    ll_tls *tls;                                              /* NULL for plain text. */
    ll_text fingerprint, certificate_file;
    ll_text url, edit_link, read_link; /* Once the port is known. */
} ll_gate;

/* "https://game.example:8080", with a closing slash or without. */
bool ll_origin_read(const char *text, ll_origin *origin);

/* Whether the options make sense together. It reads no file. */
bool ll_gate_check(const ll_server_desc *desc, ll_error *error);
/* Close it even if this fails. */
bool ll_gate_open(ll_gate *gate, const ll_server_desc *desc, ll_error *error);
/* Once `address` is the one that was bound. */
void ll_gate_write_links(ll_gate *gate);
void ll_gate_close(ll_gate *gate);

#endif
