/* Who may do what. Listening on loopback keeps other machines out, but not the pages in the user's
 * own browser: the Origin check stops those, and the Host check stops one that has pointed its own
 * domain name at this machine. Everyone else needs a token, if the server has any. */
#ifndef LL_SERVER_NET_ACCESS_H
#define LL_SERVER_NET_ACCESS_H

#include "server/net/gate.h"
#include "server/net/request.h"

/* A page cannot give its WebSocket a header, but it can offer subprotocols. It offers both of
 * these, the second with its token percent-encoded after it, and the server picks the first. */
#define LL_SUBPROTOCOL "livelink"
#define LL_TOKEN_SUBPROTOCOL "livelink.token."

typedef enum ll_rights { LL_MAY_NOTHING, LL_MAY_READ, LL_MAY_EDIT } ll_rights;

/* The sender of one request. */
typedef struct ll_visitor {
    ll_rights rights;
    const ll_token *token;    /* The one that it showed; or NULL. */
    const char *guest_origin; /* Its Origin header, if that is an allowed one and not ours. */
    bool secure;              /* It speaks TLS, to us or to a proxy. */
} ll_visitor;

/* Fills in *visitor, even if it refuses. Having no rights is no refusal yet. */
ll_refusal ll_access_check(const ll_gate *gate, const ll_request *request, ll_visitor *visitor);
ll_refusal ll_access_demand_token(const ll_request *request);
/* The start of our cookie, up to its value. It has the port, since cookies know none. */
void ll_access_write_cookie_name(const ll_gate *gate, ll_text *out);

#endif
