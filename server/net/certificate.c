/* Our own lie among the user's state files, so that no key is ever in a project, to be committed
 * or asked for. NAME.key has the key and the certificate, so that they are replaced together. */
#include "server/net/certificate.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/disk.h"
#include "server/user_files.h"
#include "world/base/error.h"
#include "world/base/hash.h"

static ll_tls *load(const char *certificate_file, const char *key_file, ll_text *certificate,
                    ll_error *error) {
    ll_text key = {0};
    ll_tls_identity identity = {certificate, &key, certificate_file, key_file};
    bool read = ll_user_file_read(certificate_file, certificate, error) &&
                ll_user_file_read(key_file, &key, error);
    ll_tls *tls = read ? ll_tls_for_server(&identity, error) : NULL;
    ll_text_free(&key);
    return tls;
}

ll_tls *ll_certificate_load(const char *certificate_file, const char *key_file, ll_error *error) {
    ll_text certificate = {0};
    ll_tls *tls = load(certificate_file, key_file, &certificate, error);
    ll_text_free(&certificate);
    return tls;
}

static ll_tls *make(const char *file, const ll_host_names *names, ll_text *pem, ll_error *error) {
    ll_text_truncate(pem, 0);
    if (!ll_tls_self_sign(names, pem, error) || !ll_user_file_write(file, pem->data, 0600, error))
        return NULL;
    return ll_tls_for_server(&(ll_tls_identity){pem, pem, file, file}, error);
}

/* One that is damaged is left alone: replacing it would change the fingerprint unasked. */
static ll_tls *load_or_make(const char *file, const ll_host_names *names, ll_text *pem,
                            ll_error *error) {
    if (access(file, F_OK) != 0 && errno == ENOENT) return make(file, names, pem, error);
    ll_tls *tls = load(file, file, pem, error);
    if (!tls) ll_error_append(error, "; remove it to have a new one made");
    if (!tls || !ll_tls_has_expired(tls)) return tls;
    ll_tls_destroy(tls);
    return make(file, names, pem, error);
}

static ll_tls *open_in(const char *folder, uint64_t name, const ll_host_names *names,
                       ll_text *public_file, ll_error *error) {
    ll_text key_file = {0}, pem = {0};
    ll_text_printf(&key_file, "%s/%016" PRIx64 ".key", folder, name);
    ll_text_printf(public_file, "%s/%016" PRIx64 ".crt", folder, name);
    ll_tls *tls = load_or_make(key_file.data, names, &pem, error);
    const char *public_half = strstr(ll_text_string(&pem), "-----BEGIN CERTIFICATE-----");
    if (tls && public_half && !ll_user_file_write(public_file->data, public_half, 0644, error)) {
        ll_tls_destroy(tls);
        tls = NULL;
    }
    ll_text_free(&key_file);
    ll_text_free(&pem);
    return tls;
}

ll_tls *ll_certificate_own(const ll_host_names *given, const ll_host_names *names,
                           ll_text *public_file, ll_error *error) {
    ll_text folder = {0};
    if (!ll_user_state_folder(&folder)) {
        ll_fail(error, LL_ERROR_FILE, "there is nowhere to keep a certificate: set HOME");
        return NULL;
    }
    ll_text_add(&folder, "/tls");
    uint64_t name = 0; /* A sum, so that their order makes no difference. */
    LL_VEC_EACH (const ll_host_name, each, given)
        name += ll_hash_text(each->text);

    ll_tls *tls = NULL;
    int lock, cause = ll_user_folder_open(folder.data, &lock);
    if (cause) {
        ll_fail(error, LL_ERROR_FILE, "cannot keep a certificate in %s: %s", folder.data,
                ll_cause_of(cause).text);
    } else {
        flock(lock, LOCK_EX); /* Two servers that start at once must come to the same one. */
        tls = open_in(folder.data, name, names, public_file, error);
        close(lock);
    }
    ll_text_free(&folder);
    return tls;
}
