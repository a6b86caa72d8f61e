#include "server/net/access.h"

#include <string.h>
#include <strings.h>

#include "server/net/percent.h"

/* --- Host and Origin --- */

static bool is_this_machine(const ll_gate *gate, const ll_origin *origin) {
    return origin->secure == (gate->tls != NULL) &&
           origin->port == ll_address_port(&gate->address) &&
           ll_host_names_hold(&gate->names, &origin->host);
}

/* What the Host header stands for, if the client's side of the connection is `secure` or not. */
static bool read_host(const ll_request *request, bool secure, ll_origin *host) {
    host->secure = secure;
    if (!ll_authority_split(request->host.data, request->host.size, &host->host, &host->port))
        return false;
    if (!host->port) host->port = secure ? 443 : 80;
    return true;
}

static bool is_our_host(const ll_gate *gate, const ll_request *request) {
    ll_origin host;
    return read_host(request, gate->tls != NULL, &host) &&
           (is_this_machine(gate, &host) || ll_host_names_hold(&gate->aliases, &host.host));
}

static bool are_equal(const ll_origin *a, const ll_origin *b) {
    return a->secure == b->secure && a->port == b->port && strcmp(a->host.text, b->host.text) == 0;
}

/* Under an alias, our page is at the port that the request went to, and a proxy may add TLS. */
static bool is_our_origin(const ll_gate *gate, const ll_request *request, const ll_origin *origin) {
    ll_origin host;
    return is_this_machine(gate, origin) ||
           (ll_host_names_hold(&gate->aliases, &origin->host) &&
            read_host(request, origin->secure || gate->tls, &host) && are_equal(&host, origin));
}

static bool is_guest_origin(const ll_gate *gate, const ll_origin *origin) {
    LL_VEC_EACH (const ll_origin, allowed, &gate->origins)
        if (are_equal(allowed, origin)) return true;
    return false;
}

static bool check_origins(const ll_gate *gate, const ll_request *request, ll_visitor *visitor) {
    for (const char *text = NULL; (text = ll_request_header(request, "Origin", text));) {
        ll_origin origin;
        if (!ll_origin_read(text, &origin)) return false;
        if (is_our_origin(gate, request, &origin))
            visitor->secure |= origin.secure;
        else if (is_guest_origin(gate, &origin))
            visitor->guest_origin = text;
        else
            return false;
    }
    return true;
}

/* --- Tokens --- */

/* Both are always tried, so that the time tells nothing. */
static const ll_token *match(const ll_gate *gate, ll_span shown,
                             bool (*matches)(const ll_token *, ll_span)) {
    bool edits = matches(&gate->edit_token, shown), reads = matches(&gate->read_token, shown);
    return edits ? &gate->edit_token : reads ? &gate->read_token : NULL;
}

static const ll_token *match_bearer(const ll_gate *gate, const char *header) {
    const char *token = header + strlen("Bearer ");
    token += strspn(token, " ");
    return match(gate, (ll_span){token, strlen(token)}, ll_token_matches);
}

static const ll_token *match_encoded(const ll_gate *gate, ll_span encoded) {
    char token[LL_TOKEN_BYTES_MAX + 1];
    if (!ll_percent_decode(encoded, token, sizeof token)) return NULL;
    return match(gate, (ll_span){token, strlen(token)}, ll_token_matches);
}

void ll_access_write_cookie_name(const ll_gate *gate, ll_text *out) {
    ll_text_printf(out, "livelink-%u=", ll_address_port(&gate->address));
}

static const ll_token *match_cookie(const ll_gate *gate, const ll_request *request) {
    ll_text name = {0};
    ll_access_write_cookie_name(gate, &name);
    ll_span value = ll_request_find_item(request, "Cookie", name.data);
    ll_text_free(&name);
    return value.data ? match(gate, value, ll_token_matches_cookie) : NULL;
}

/* Other schemes are a proxy's business. */
static const char *find_bearer(const ll_request *request) {
    const char *header = ll_request_header(request, "Authorization", NULL);
    return header && strncasecmp(header, "Bearer ", strlen("Bearer ")) == 0 ? header : NULL;
}

/* A browser adds the cookie unasked, so it counts only for our own page. */
static const ll_token *find_token(const ll_gate *gate, const ll_request *request, bool is_guest) {
    const char *bearer = find_bearer(request);
    if (bearer) return match_bearer(gate, bearer);
    ll_span offered = ll_request_find_item(request, "Sec-WebSocket-Protocol", LL_TOKEN_SUBPROTOCOL);
    if (offered.data) return match_encoded(gate, offered);
    return is_guest ? NULL : match_cookie(gate, request);
}

ll_refusal ll_access_demand_token(const ll_request *request) {
    return (ll_refusal){401,
                        find_bearer(request)
                            ? "this is not the server's token"
                            : "this server needs a token: send Authorization: Bearer TOKEN",
                        "WWW-Authenticate: Bearer realm=\"livelink\"\r\n"};
}

ll_refusal ll_access_check(const ll_gate *gate, const ll_request *request, ll_visitor *visitor) {
    *visitor = (ll_visitor){0};
    if (!is_our_host(gate, request))
        return (ll_refusal){.status = 403,
                            .reason =
                                "this Host is not the server's name and port; see --allow-host"};
    ll_visitor found = {.secure = gate->tls != NULL};
    if (!check_origins(gate, request, &found))
        return (ll_refusal){.status = 403,
                            .reason = "this Origin is not allowed; see --allow-origin"};
    if (gate->edit_token.exists) found.token = find_token(gate, request, found.guest_origin);
    if (!gate->edit_token.exists || found.token == &gate->edit_token)
        found.rights = LL_MAY_EDIT;
    else if (found.token)
        found.rights = LL_MAY_READ;
    *visitor = found;
    return (ll_refusal){0};
}
