#include "server/cli/endpoint.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "server/cli/terminal.h"
#include "server/net/percent.h"
#include "server/user_files.h"
#include "world/base/utf8.h"

static bool skip_prefix(const char **text, const char *prefix) {
    if (strncasecmp(*text, prefix, strlen(prefix)) != 0) return false;
    *text += strlen(prefix);
    return true;
}

/* A link from the inspector may have other things in its fragment. */
static bool read_fragment(const char *rest, ll_token_text *token) {
    if (!skip_prefix(&rest, LL_TOKEN_FRAGMENT)) return !*rest || *rest == '#';
    ll_error ignored;
    return ll_percent_decode((ll_span){rest, strcspn(rest, "&")}, token->text,
                             sizeof token->text) &&
           ll_token_check(token->text, "", &ignored);
}

/* With any scheme of HTTP or WebSocket, or none; with no path, or with /, /rpc or /ws. */
static bool read_url(ll_endpoint *endpoint, const char *url, bool *secure, ll_error *error) {
    const char *at = url;
    *secure = skip_prefix(&at, "https://") || skip_prefix(&at, "wss://");
    if (!*secure && !skip_prefix(&at, "http://")) skip_prefix(&at, "ws://");
    size_t size = strcspn(at, "/#");
    const char *rest = at + size;
    if (!skip_prefix(&rest, "/rpc") && !skip_prefix(&rest, "/ws")) skip_prefix(&rest, "/");
    if (!ll_authority_split(at, size, &endpoint->host, &endpoint->port) ||
        !read_fragment(rest, &endpoint->token)) {
        int shown = (int)strcspn(url, "#?"); /* The rest may be a token. */
        return ll_fail(error, LL_ERROR_INVALID,
                       "expected a URL like " LL_URL_DEFAULT ", got \"%.*s%s\"", shown, url,
                       url[shown] ? "…" : "");
    }
    if (!endpoint->port) endpoint->port = *secure ? 443 : 80;
    return true;
}

static bool read_fingerprint(const char *text, ll_digest *digest, ll_error *error) {
    size_t count = 0;
    for (int32_t byte; count < LL_DIGEST_BYTES && (byte = ll_hex_value(text, 2)) >= 0;) {
        digest->bytes[count++] = (unsigned char)byte;
        text += text[2] == ':' ? 3 : 2;
    }
    return (count == LL_DIGEST_BYTES && !*text) ||
           ll_fail(error, LL_ERROR_INVALID,
                   "--fingerprint takes the 32 hexadecimal pairs that the server printed");
}

/* NULL if this system keeps them somewhere else. */
static const char *system_authorities(void) {
    const char *places[] = {getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt",
                            "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"};
    for (size_t i = 0; i < LL_COUNT(places); i++)
        if (places[i] && access(places[i], R_OK) == 0) return places[i];
    return NULL;
}

static ll_tls *trust_file(const ll_host_name *host, const char *file, ll_error *error) {
    ll_text certificates = {0};
    ll_tls_trust trust = {host, &certificates, file ? file : system_authorities(), NULL};
    ll_tls *tls = NULL;
    if (!trust.certificates_name)
        ll_fail(error, LL_ERROR_FILE, "no certificate is trusted; give --fingerprint or --ca");
    else if (ll_user_file_read(trust.certificates_name, &certificates, error))
        tls = ll_tls_for_client(&trust, error);
    ll_text_free(&certificates);
    return tls;
}

static bool check_trust(const char *fingerprint, const char *ca, bool secure, ll_error *error) {
    if (fingerprint && ca)
        return ll_fail(error, LL_ERROR_INVALID, "give --fingerprint or --ca, not both");
    return secure || !(fingerprint || ca) ||
           ll_fail(error, LL_ERROR_INVALID, "%s needs a URL that starts with https://",
                   ca ? "--ca" : "--fingerprint");
}

ll_exit ll_endpoint_open(ll_endpoint *endpoint, const ll_arguments *arguments) {
    const char *url = ll_argument(arguments, "--url"), *ca = ll_argument(arguments, "--ca");
    const char *fingerprint = ll_argument(arguments, "--fingerprint");
    const char *token_file = ll_argument(arguments, "--token-file");
    ll_digest digest;
    ll_error error;
    bool secure;
    *endpoint = (ll_endpoint){0};
    if (!read_url(endpoint, url ? url : LL_URL_DEFAULT, &secure, &error) ||
        !check_trust(fingerprint, ca, secure, &error) ||
        (fingerprint && !read_fingerprint(fingerprint, &digest, &error)))
        return ll_command_misused(arguments->command, &error);

    bool ready = (endpoint->token.text[0] && !token_file) ||
                 ll_token_read(token_file, LL_TOKEN_VARIABLE, &endpoint->token, &error);
    if (ready && secure) {
        ll_tls_trust pinned = {.host = &endpoint->host, .fingerprint = &digest};
        endpoint->tls = fingerprint ? ll_tls_for_client(&pinned, &error)
                                    : trust_file(&endpoint->host, ca, &error);
        ready = endpoint->tls != NULL;
    }
    if (!ready) {
        ll_complain("%s", error.message);
        return LL_EXIT_FAILURE;
    }
    ll_authority_write(&endpoint->host, endpoint->port, &endpoint->authority);
    return LL_EXIT_SUCCESS;
}

void ll_endpoint_close(ll_endpoint *endpoint) {
    ll_text_free(&endpoint->authority);
    ll_tls_destroy(endpoint->tls);
}
