/* Making a certificate that vouches for itself. It is no authority, so trusting it lets it stand
 * for nothing but its own names. */
#include <mbedtls/asn1write.h>
#include <mbedtls/oid.h>
#include <mbedtls/x509_crt.h>
#include <psa/crypto.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "server/net/mbed.h"
#include "server/net/tls.h"

/* Apple's systems accept no certificate that is valid for over 825 days. */
enum { DAY_SECONDS = 24 * 60 * 60, VALID_DAYS = 820, PEM_BYTES_MAX = 64 << 10, SERIAL_BYTES = 16 };

static int generate_key(mbedtls_pk_context *key) {
#if MBEDTLS_VERSION_MAJOR < 4
    int status = mbedtls_pk_setup(key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY));
    if (status) return status;
    return mbedtls_ecp_gen_key(LL__WITH_RANDOM(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(*key)));
#else
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    mbedtls_svc_key_id_t id;
    psa_set_key_type(&attributes, PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1));
    psa_set_key_bits(&attributes, 256);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_EXPORT);
    int status = psa_generate_key(&attributes, &id);
    if (status) return status;
    status = mbedtls_pk_copy_from_psa(id, key);
    psa_destroy_key(id);
    return status;
#endif
}

/* Browsers refuse two certificates with one issuer and number, so both are random. */
static int set_identity(mbedtls_x509write_cert *certificate) {
    ll_digest random;
    if (getentropy(random.bytes, sizeof random.bytes)) return MBEDTLS_ERR_X509_FATAL_ERROR;
    char name[64];
    snprintf(name, sizeof name, "CN=livelink %.8s", ll_digest_hex(&random).text);
    unsigned char *serial = random.bytes + LL_DIGEST_BYTES - SERIAL_BYTES;
    serial[0] = (serial[0] & 0x3f) | 0x40; /* Positive, and with no leading zero. */
#if MBEDTLS_VERSION_NUMBER < 0x03040000
    mbedtls_mpi number;
    mbedtls_mpi_init(&number);
    int status = mbedtls_mpi_read_binary(&number, serial, SERIAL_BYTES);
    if (!status) status = mbedtls_x509write_crt_set_serial(certificate, &number);
    mbedtls_mpi_free(&number);
#else
    int status = mbedtls_x509write_crt_set_serial_raw(certificate, serial, SERIAL_BYTES);
#endif
    if (!status) status = mbedtls_x509write_crt_set_subject_name(certificate, name);
    return status ? status : mbedtls_x509write_crt_set_issuer_name(certificate, name);
}

/* From yesterday, for clients whose clocks are behind. */
static int set_validity(mbedtls_x509write_cert *certificate) {
    time_t now = time(NULL),
           moments[] = {now - DAY_SECONDS, now + (time_t)VALID_DAYS * DAY_SECONDS};
    char texts[2][sizeof "YYYYMMDDhhmmss"];
    for (size_t i = 0; i < 2; i++)
        strftime(texts[i], sizeof texts[i], "%Y%m%d%H%M%S", gmtime_r(&moments[i], &(struct tm){0}));
    return mbedtls_x509write_crt_set_validity(certificate, texts[0], texts[1]);
}

static void add_der(ll_text *out, int tag, const void *content, size_t size) {
    unsigned char head[8] = {0}, *start = head + sizeof head;
    mbedtls_asn1_write_len(&start, head, size);
    mbedtls_asn1_write_tag(&start, head, (unsigned char)tag);
    ll_text_append(out, start, (size_t)(head + sizeof head - start));
    ll_text_append(out, content, size);
}

/* Frees `items`. Release 2 has no setters of its own for these extensions. */
static int set_sequence(mbedtls_x509write_cert *certificate, const char *oid, size_t oid_size,
                        ll_text *items) {
    ll_text der = {0};
    add_der(&der, MBEDTLS_ASN1_CONSTRUCTED | MBEDTLS_ASN1_SEQUENCE, items->data, items->size);
    int status = mbedtls_x509write_crt_set_extension(certificate, oid, oid_size, 0,
                                                     (const unsigned char *)der.data, der.size);
    ll_text_free(&der);
    ll_text_free(items);
    return status;
}

#define OID(name) MBEDTLS_OID_##name, MBEDTLS_OID_SIZE(MBEDTLS_OID_##name)

static int set_extensions(mbedtls_x509write_cert *certificate, const ll_host_names *names) {
    ll_text items = {0};
    LL_VEC_EACH (const ll_host_name, name, names) {
        unsigned char address[16];
        size_t size = ll_host_name_bytes(name, address);
        int kind = size ? MBEDTLS_X509_SAN_IP_ADDRESS : MBEDTLS_X509_SAN_DNS_NAME;
        add_der(&items, MBEDTLS_ASN1_CONTEXT_SPECIFIC | kind,
                size ? (const void *)address : name->text, size ? size : strlen(name->text));
    }
    int status = set_sequence(certificate, OID(SUBJECT_ALT_NAME), &items);
    if (status) return status;
    add_der(&items, MBEDTLS_ASN1_OID, OID(SERVER_AUTH));
    status = set_sequence(certificate, OID(EXTENDED_KEY_USAGE), &items);
    return status ? status : mbedtls_x509write_crt_set_basic_constraints(certificate, 0, -1);
}

static int write_certificate(mbedtls_pk_context *key, const ll_host_names *names,
                             unsigned char *pem) {
    mbedtls_x509write_cert certificate;
    mbedtls_x509write_crt_init(&certificate);
    mbedtls_x509write_crt_set_md_alg(&certificate, MBEDTLS_MD_SHA256);
    mbedtls_x509write_crt_set_subject_key(&certificate, key);
    mbedtls_x509write_crt_set_issuer_key(&certificate, key);
    int status = set_identity(&certificate);
    if (!status) status = set_validity(&certificate);
    if (!status) status = set_extensions(&certificate, names);
    if (!status)
        status = mbedtls_x509write_crt_pem(LL__WITH_RANDOM(&certificate, pem, PEM_BYTES_MAX));
    mbedtls_x509write_crt_free(&certificate);
    return status;
}

bool ll_tls_self_sign(const ll_host_names *names, ll_text *pem, ll_error *error) {
    unsigned char *buffer = ll_alloc(PEM_BYTES_MAX);
    mbedtls_pk_context key;
    mbedtls_pk_init(&key);
    int status = ll__mbed_start();
    if (!status) status = generate_key(&key);
    if (!status) status = mbedtls_pk_write_key_pem(&key, buffer, PEM_BYTES_MAX);
    if (!status) ll_text_add(pem, (const char *)buffer);
    if (!status) status = write_certificate(&key, names, buffer);
    if (!status) ll_text_add(pem, (const char *)buffer);
    mbedtls_pk_free(&key);
    ll_free(buffer);
    return !status || ll__mbed_fail(error, "cannot make a certificate", status);
}
