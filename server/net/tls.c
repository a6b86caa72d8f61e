#include "server/net/tls.h"

#include <mbedtls/error.h>
#include <mbedtls/net_sockets.h>
#include <mbedtls/ssl.h>
#include <psa/crypto.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/net/mbed.h"

/* How subjectAltName marks an IP address. */
enum { IP_ADDRESS_TAG = MBEDTLS_ASN1_CONTEXT_SPECIFIC | MBEDTLS_X509_SAN_IP_ADDRESS };

struct ll_tls {
    mbedtls_ssl_config config;
    mbedtls_x509_crt certificates; /* A server's chain, or what a client trusts. */
    mbedtls_pk_context key;
    ll_host_name host; /* Empty in a server. */
    bool pinned;
    ll_digest fingerprint;
};

struct ll_channel {
    mbedtls_ssl_context ssl;
    const ll_tls *tls;
    ll_transport transport;
    uint32_t objections; /* To a server's certificate. */
};

/* --- The library --- */

#if MBEDTLS_VERSION_MAJOR < 4
int ll__mbed_random(void *unused, unsigned char *bytes, size_t size) {
    enum { PIECE_BYTES_MAX = 256 };
    (void)unused;
    for (size_t done = 0; done < size; done += PIECE_BYTES_MAX)
        if (getentropy(bytes + done, size - done < PIECE_BYTES_MAX ? size - done : PIECE_BYTES_MAX))
            return MBEDTLS_ERR_ERROR_GENERIC_ERROR;
    return 0;
}
#endif

int ll__mbed_start(void) {
    return MBEDTLS_VERSION_MAJOR < 3 ? 0 : psa_crypto_init();
}

bool ll__mbed_fail(ll_error *error, const char *what, int status) {
    char cause[LL_MESSAGE_BYTES_MAX / 2];
    mbedtls_strerror(status, cause, sizeof cause);
    return ll_fail(error, LL_ERROR_FILE, "%s (%s)", what, cause);
}

/* PEM must be counted with its NUL, and DER without. */
static size_t parsed_size(const ll_text *text) {
    return text->size + (strstr(ll_text_string(text), "-----BEGIN ") != NULL);
}

static const unsigned char *bytes_of(const ll_text *text) {
    return (const unsigned char *)ll_text_string(text);
}

/* --- Both sides --- */

/* Only with forward secrecy and authenticated encryption. */
static const int CIPHER_SUITES[] = {
#ifdef MBEDTLS_SSL_PROTO_TLS1_3
    MBEDTLS_TLS1_3_AES_128_GCM_SHA256,
    MBEDTLS_TLS1_3_AES_256_GCM_SHA384,
    MBEDTLS_TLS1_3_CHACHA20_POLY1305_SHA256,
#endif
    MBEDTLS_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
    MBEDTLS_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
    MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
    MBEDTLS_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
    MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
    MBEDTLS_TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
    0,
};

static ll_tls *create(int side, ll_error *error) {
    ll_tls *tls = ll_alloc(sizeof *tls);
    mbedtls_ssl_config_init(&tls->config);
    mbedtls_x509_crt_init(&tls->certificates);
    mbedtls_pk_init(&tls->key);
    int status = ll__mbed_start();
    if (!status)
        status = mbedtls_ssl_config_defaults(&tls->config, side, MBEDTLS_SSL_TRANSPORT_STREAM,
                                             MBEDTLS_SSL_PRESET_DEFAULT);
    if (status) {
        ll__mbed_fail(error, "cannot set up TLS", status);
        ll_tls_destroy(tls);
        return NULL;
    }
    mbedtls_ssl_conf_ciphersuites(&tls->config, CIPHER_SUITES);
#if MBEDTLS_VERSION_MAJOR < 4
    mbedtls_ssl_conf_rng(LL__WITH_RANDOM(&tls->config));
#endif
#if MBEDTLS_VERSION_MAJOR < 3
    /* Later releases have nothing older than 1.2, and prefer the quick curves by themselves. */
    static const mbedtls_ecp_group_id curves[] = {
        MBEDTLS_ECP_DP_CURVE25519, MBEDTLS_ECP_DP_SECP256R1, MBEDTLS_ECP_DP_SECP384R1,
        MBEDTLS_ECP_DP_SECP521R1, MBEDTLS_ECP_DP_NONE};
    mbedtls_ssl_conf_curves(&tls->config, curves);
    mbedtls_ssl_conf_min_version(&tls->config, MBEDTLS_SSL_MAJOR_VERSION_3,
                                 MBEDTLS_SSL_MINOR_VERSION_3);
#endif
    return tls;
}

void ll_tls_destroy(ll_tls *tls) {
    if (!tls) return;
    mbedtls_ssl_config_free(&tls->config);
    mbedtls_x509_crt_free(&tls->certificates);
    mbedtls_pk_free(&tls->key);
    ll_free(tls);
}

/* A bundle may hold some that cannot be read, so long as others can. */
static bool read_certificates(ll_tls *tls, const ll_text *text, const char *name, ll_error *error) {
    if (mbedtls_x509_crt_parse(&tls->certificates, bytes_of(text), parsed_size(text)) >= 0)
        return true;
    return ll_fail(error, LL_ERROR_FILE, "%s holds no certificate in PEM or DER", name);
}

/* --- A server --- */

/* The library's own check differs in each release, and in 4.1 refuses RSA keys that do fit. */
static bool key_fits(ll_tls *tls) {
    enum { PUBLIC_KEY_BYTES_MAX = 4096 };
    unsigned char of_key[PUBLIC_KEY_BYTES_MAX] = {0}, of_certificate[PUBLIC_KEY_BYTES_MAX] = {0};
    return mbedtls_pk_write_pubkey_der(&tls->key, of_key, sizeof of_key) > 0 &&
           mbedtls_pk_write_pubkey_der(&tls->certificates.pk, of_certificate, sizeof of_key) > 0 &&
           memcmp(of_key, of_certificate, sizeof of_key) == 0;
}

static bool read_key(ll_tls *tls, const ll_tls_identity *identity, ll_error *error) {
    const unsigned char *key = bytes_of(identity->key);
    size_t size = parsed_size(identity->key);
#if MBEDTLS_VERSION_MAJOR < 3
    int status = mbedtls_pk_parse_key(&tls->key, key, size, NULL, 0);
#else
    int status = mbedtls_pk_parse_key(LL__WITH_RANDOM(&tls->key, key, size, NULL, 0));
#endif
    if (status && strstr((const char *)key, "ENCRYPTED"))
        return ll_fail(error, LL_ERROR_FILE, "the key in %s has a passphrase; give one without",
                       identity->key_name);
    if (status)
        return ll_fail(error, LL_ERROR_FILE, "%s holds no RSA or ECDSA private key in PEM or DER",
                       identity->key_name);
    return key_fits(tls) ||
           ll_fail(error, LL_ERROR_FILE, "the key in %s is not that of the certificate in %s",
                   identity->key_name, identity->certificate_name);
}

ll_tls *ll_tls_for_server(const ll_tls_identity *identity, ll_error *error) {
    ll_tls *tls = create(MBEDTLS_SSL_IS_SERVER, error);
    if (!tls) return NULL;
    if (read_certificates(tls, identity->certificate, identity->certificate_name, error) &&
        read_key(tls, identity, error)) {
        int status = mbedtls_ssl_conf_own_cert(&tls->config, &tls->certificates, &tls->key);
        if (!status) return tls;
        ll__mbed_fail(error, "cannot use the certificate", status);
    }
    ll_tls_destroy(tls);
    return NULL;
}

static ll_digest fingerprint_of(const mbedtls_x509_crt *certificate) {
    return ll_digest_of(certificate->raw.p, certificate->raw.len);
}

ll_digest ll_tls_fingerprint(const ll_tls *tls) {
    return fingerprint_of(&tls->certificates);
}

bool ll_tls_has_expired(const ll_tls *tls) {
    return mbedtls_x509_time_is_past(&tls->certificates.valid_to);
}

/* --- A client --- */

ll_tls *ll_tls_for_client(const ll_tls_trust *trust, ll_error *error) {
    ll_tls *tls = create(MBEDTLS_SSL_IS_CLIENT, error);
    if (!tls) return NULL;
    tls->host = *trust->host;
    tls->pinned = trust->fingerprint != NULL;
    if (tls->pinned) {
        tls->fingerprint = *trust->fingerprint;
    } else if (!read_certificates(tls, trust->certificates, trust->certificates_name, error)) {
        ll_tls_destroy(tls);
        return NULL;
    }
    mbedtls_ssl_conf_authmode(&tls->config, MBEDTLS_SSL_VERIFY_REQUIRED);
    mbedtls_ssl_conf_ca_chain(&tls->config, &tls->certificates, NULL);
    return tls;
}

static bool holds(const mbedtls_x509_buf *buffer, const void *bytes, size_t size) {
    return buffer->len == size && memcmp(buffer->p, bytes, size) == 0;
}

/* Release 2 matches DNS names only. */
static bool names_address(const mbedtls_x509_crt *certificate, const ll_host_name *host) {
    unsigned char bytes[16];
    size_t size = ll_host_name_bytes(host, bytes);
    for (const mbedtls_x509_sequence *name = &certificate->subject_alt_names; size && name;
         name = name->next)
        if (name->buf.tag == IP_ADDRESS_TAG && holds(&name->buf, bytes, size)) return true;
    return false;
}

static bool is_trusted_as_it_is(const ll_tls *tls, const mbedtls_x509_crt *certificate) {
    ll_digest fingerprint = fingerprint_of(certificate);
    if (tls->pinned) return memcmp(&fingerprint, &tls->fingerprint, sizeof fingerprint) == 0;
    for (const mbedtls_x509_crt *known = &tls->certificates; known; known = known->next)
        if (holds(&known->raw, certificate->raw.p, certificate->raw.len)) return true;
    return false;
}

/* It is called for each certificate from the top of the chain down. The verdict is put off to the
 * server's own, which comes last, and may be trusted whoever signed it. */
static int judge(void *context, mbedtls_x509_crt *certificate, int depth, uint32_t *flags) {
    ll_channel *channel = context;
    const ll_tls *tls = channel->tls;
    if (depth > 0) {
        channel->objections |= *flags;
        *flags = 0;
        return 0;
    }
    if (names_address(certificate, &tls->host)) *flags &= ~MBEDTLS_X509_BADCERT_CN_MISMATCH;
    if (is_trusted_as_it_is(tls, certificate))
        *flags = tls->pinned ? 0 : *flags & ~MBEDTLS_X509_BADCERT_NOT_TRUSTED;
    else
        *flags |= tls->pinned ? MBEDTLS_X509_BADCERT_NOT_TRUSTED : channel->objections;
    channel->objections = *flags;
    return 0;
}

static const char *explain_objections(const ll_channel *channel) {
    uint32_t flags = channel->objections;
    if (channel->tls->pinned) return "has another fingerprint";
    if (flags & MBEDTLS_X509_BADCERT_NOT_TRUSTED)
        return "is not trusted; give --fingerprint as the server printed it, or --ca";
    if (flags & MBEDTLS_X509_BADCERT_CN_MISMATCH) return "is for another name";
    if (flags & MBEDTLS_X509_BADCERT_EXPIRED) return "has expired";
    return flags & MBEDTLS_X509_BADCERT_FUTURE ? "is not valid yet" : "is not fit for a server";
}

bool ll_channel_shake_hands(ll_channel *channel, ll_error *error) {
    int status = mbedtls_ssl_handshake(&channel->ssl);
    if (!status) return true;
    if (channel->objections)
        return ll_fail(error, LL_ERROR_CONFLICT, "its certificate %s", explain_objections(channel));
    return ll__mbed_fail(error, "the TLS handshake failed; does it serve http://?", status);
}

/* --- Channels --- */

static int on_receive(void *context, unsigned char *buffer, size_t capacity) {
    const ll_transport *transport = context;
    ssize_t count = transport->read(transport->context, buffer, capacity);
    if (count >= 0) return (int)count;
    return count == LL_READ_LATER ? MBEDTLS_ERR_SSL_WANT_READ : MBEDTLS_ERR_NET_RECV_FAILED;
}

static int on_send(void *context, const unsigned char *data, size_t size) {
    const ll_transport *transport = context;
    return transport->write(transport->context, data, size) ? (int)size
                                                            : MBEDTLS_ERR_NET_SEND_FAILED;
}

ll_channel *ll_channel_open(ll_tls *tls, const ll_transport *transport) {
    ll_channel *channel = ll_alloc(sizeof *channel);
    channel->tls = tls;
    channel->transport = *transport;
    mbedtls_ssl_init(&channel->ssl);
    bool is_client = tls->host.text[0];
    if (mbedtls_ssl_setup(&channel->ssl, &tls->config) ||
        (is_client && mbedtls_ssl_set_hostname(&channel->ssl, tls->host.text)))
        abort(); /* Out of memory. */
    if (is_client) mbedtls_ssl_set_verify(&channel->ssl, judge, channel);
    mbedtls_ssl_set_bio(&channel->ssl, &channel->transport, on_send, on_receive, NULL);
    return channel;
}

void ll_channel_close(ll_channel *channel) {
    if (!channel) return;
    mbedtls_ssl_free(&channel->ssl);
    ll_free(channel);
}

ssize_t ll_channel_read(ll_channel *channel, void *buffer, size_t capacity) {
    int count = mbedtls_ssl_read(&channel->ssl, buffer, capacity);
#ifdef MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET
    while (count == MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET)
        count = mbedtls_ssl_read(&channel->ssl, buffer, capacity);
#endif
    if (count >= 0) return count;
    if (count == MBEDTLS_ERR_SSL_WANT_READ) return LL_READ_LATER;
    return count == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY ? LL_READ_ENDED : LL_READ_FAILED;
}

bool ll_channel_holds_input(const ll_channel *channel) {
    return mbedtls_ssl_check_pending(&channel->ssl);
}

bool ll_channel_write(ll_channel *channel, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        int count = mbedtls_ssl_write(&channel->ssl, (const uint8_t *)data + done, size - done);
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}

void ll_channel_say_goodbye(ll_channel *channel) {
    mbedtls_ssl_close_notify(&channel->ssl);
}
