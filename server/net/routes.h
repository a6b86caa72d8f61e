/* Which route serves which request. */
#ifndef LL_SERVER_NET_ROUTES_H
#define LL_SERVER_NET_ROUTES_H

#include "server/net/http.h"

/* Judges a request by its head, and sets *visitor. Unless it is refused, sets *route. */
ll_refusal ll_route_request(const ll_site *site, const ll_request *request, ll_visitor *visitor,
                            const ll_route **route);

#endif
