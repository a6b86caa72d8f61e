/* Who may talk to the server. Listening on loopback keeps other machines out, but not the pages in
 * the user's own browser: the Origin check stops those, and the Host check stops one that has
 * pointed its own domain name at this machine. */
#ifndef LL_SERVER_NET_ACCESS_H
#define LL_SERVER_NET_ACCESS_H

#include "server/net/connection.h"
#include "server/net/request.h"

ll_refusal ll_access_check(const ll_site *site, const ll_request *request);

#endif
