#include "server/net/gate.h"

#include <strings.h>

#include "server/net/certificate.h"

bool ll_origin_read(const char *text, ll_origin *origin) {
    origin->secure = strncasecmp(text, "https://", strlen("https://")) == 0;
    if (!origin->secure && strncasecmp(text, "http://", strlen("http://")) != 0) return false;
    const char *authority = strchr(text, '/') + 2;
    size_t size = strcspn(authority, "/");
    if ((authority[size] && authority[size + 1]) ||
        !ll_authority_split(authority, size, &origin->host, &origin->port))
        return false;
    if (!origin->port) origin->port = origin->secure ? 443 : 80;
    return true;
}

/* --- Reading the options --- */

static bool read_name(const char *typed, const char *flag, ll_host_name *name, ll_error *error) {
    return ll_host_name_read(typed, name) ||
           ll_fail(error, LL_ERROR_INVALID,
                   "%s takes a name or an IP address, without a port, not \"%s\"", flag, typed);
}

static bool read_lists(ll_gate *gate, const ll_server_desc *desc, ll_error *error) {
    for (const char *const *typed = desc->allow_hosts; typed && *typed; typed++) {
        ll_host_name alias;
        if (!read_name(*typed, "--allow-host", &alias, error)) return false;
        ll_host_names_add(&gate->aliases, &alias);
    }
    for (const char *const *typed = desc->allow_origins; typed && *typed; typed++) {
        ll_origin origin;
        if (!ll_origin_read(*typed, &origin))
            return ll_fail(error, LL_ERROR_INVALID,
                           "--allow-origin takes one origin, such as http://localhost:5173, not "
                           "\"%s\"",
                           *typed);
        ll_vec_push(&gate->origins, origin);
    }
    return true;
}

static bool check_tokens(const ll_server_desc *desc, ll_error *error) {
    if (desc->token && !ll_token_check(desc->token, "the token", error)) return false;
    if (!desc->read_token) return true;
    if (desc->token && strcmp(desc->token, desc->read_token) == 0)
        return ll_fail(error, LL_ERROR_INVALID, "the read-only token must differ from the other");
    return ll_token_check(desc->read_token, "the read-only token", error);
}

static bool check_encryption(const ll_gate *gate, const ll_server_desc *desc, ll_error *error) {
    if (!desc->tls_cert != !desc->tls_key)
        return ll_fail(error, LL_ERROR_INVALID, "--tls-cert and --tls-key go together");
    return desc->tls || desc->tls_cert || desc->allow_plain_text ||
           ll_address_is_loopback(&gate->address) ||
           ll_fail(error, LL_ERROR_INVALID,
                   "%s is beyond loopback, where others could read the token and the scene: add "
                   "--tls, or --tls-cert and --tls-key, or else --allow-plain-text",
                   desc->host);
}

static bool read_options(ll_gate *gate, const ll_server_desc *desc, ll_host_name *host,
                         ll_error *error) {
    return read_name(desc->host ? desc->host : LL_HOST_DEFAULT, "--host", host, error) &&
           read_lists(gate, desc, error) && check_tokens(desc, error) &&
           ll_address_find(&gate->address, host, desc->port, error) &&
           check_encryption(gate, desc, error);
}

bool ll_gate_check(const ll_server_desc *desc, ll_error *error) {
    ll_gate gate = {0};
    ll_host_name host;
    bool valid = read_options(&gate, desc, &host, error);
    ll_gate_close(&gate);
    return valid;
}

/* --- Opening --- */

/* Whoever gives a token keeps it out of the output, so no read-only one is printed for them. */
static bool make_tokens(ll_gate *gate, const ll_server_desc *desc, ll_error *error) {
    const char *edit = desc->token, *read = desc->read_token;
    bool required = desc->require_token || read || gate->aliases.count > 0 ||
                    !ll_address_is_loopback(&gate->address);
    if (!edit && required) {
        if (!ll_token_generate(&gate->generated_edit_token, error) ||
            (!read && !ll_token_generate(&gate->generated_read_token, error)))
            return false;
        edit = gate->generated_edit_token.text;
        if (!read) read = gate->generated_read_token.text;
    }
    if (edit) ll_token_init(&gate->edit_token, edit);
    if (read) ll_token_init(&gate->read_token, read);
    return true;
}

static ll_tls *use_own_certificate(ll_gate *gate, const ll_host_name *host, ll_error *error) {
    ll_host_names given = {0}, names = {0};
    ll_host_names_add(&given, host);
    LL_VEC_EACH (const ll_host_name, name, &gate->names)
        ll_host_names_add(&names, name);
    LL_VEC_EACH (const ll_host_name, alias, &gate->aliases) {
        ll_host_names_add(&given, alias);
        ll_host_names_add(&names, alias);
    }
    ll_tls *tls = ll_certificate_own(&given, &names, &gate->certificate_file, error);
    ll_vec_free(&given);
    ll_vec_free(&names);
    return tls;
}

static bool start_tls(ll_gate *gate, const ll_server_desc *desc, const ll_host_name *host,
                      ll_error *error) {
    if (!desc->tls && !desc->tls_cert) return true;
    gate->tls = desc->tls_cert ? ll_certificate_load(desc->tls_cert, desc->tls_key, error)
                               : use_own_certificate(gate, host, error);
    if (!gate->tls) return false;
    ll_digest fingerprint = ll_tls_fingerprint(gate->tls);
    for (size_t i = 0; i < LL_DIGEST_BYTES; i++)
        ll_text_printf(&gate->fingerprint, i ? ":%02X" : "%02X", fingerprint.bytes[i]);
    return true;
}

bool ll_gate_open(ll_gate *gate, const ll_server_desc *desc, ll_error *error) {
    ll_host_name host;
    *gate = (ll_gate){0};
    if (!read_options(gate, desc, &host, error)) return false;
    ll_address_names(&gate->address, &host, &gate->names);
    return make_tokens(gate, desc, error) && start_tls(gate, desc, &host, error);
}

static void write_link(const ll_gate *gate, const ll_hex_digest *token, ll_text *link) {
    if (token->text[0])
        ll_text_printf(link, "%s" LL_TOKEN_FRAGMENT "%s", gate->url.data, token->text);
}

void ll_gate_write_links(ll_gate *gate) {
    ll_text_add(&gate->url, gate->tls ? "https://" : "http://");
    ll_authority_write(&gate->names.items[0], ll_address_port(&gate->address), &gate->url);
    ll_text_char(&gate->url, '/');
    write_link(gate, &gate->generated_edit_token, &gate->edit_link);
    write_link(gate, &gate->generated_read_token, &gate->read_link);
}

void ll_gate_close(ll_gate *gate) {
    ll_text *texts[] = {&gate->fingerprint, &gate->certificate_file, &gate->url, &gate->edit_link,
                        &gate->read_link};
    for (size_t i = 0; i < LL_COUNT(texts); i++)
        ll_text_free(texts[i]);
    ll_vec_free(&gate->names);
    ll_vec_free(&gate->aliases);
    ll_vec_free(&gate->origins);
    ll_tls_destroy(gate->tls);
}
