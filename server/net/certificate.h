/* A server's certificate: the user's, or one of our own that is kept between runs. */
#ifndef LL_SERVER_NET_CERTIFICATE_H
#define LL_SERVER_NET_CERTIFICATE_H

#include "server/net/tls.h"

ll_tls *ll_certificate_load(const char *certificate_file, const char *key_file, ll_error *error);
/* One is kept for each set of names that the user has `given`. It is made, for all the `names`, if
 * it is missing or has expired. Appends the path of its public half, for clients to trust. */
ll_tls *ll_certificate_own(const ll_host_names *given, const ll_host_names *names,
                           ll_text *public_file, ll_error *error);

#endif
