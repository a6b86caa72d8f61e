/* /session: GET tells a browser its rights, POST trades its token for a cookie, and DELETE takes
 * the cookie back. */
#ifndef LL_SERVER_NET_SIGN_IN_H
#define LL_SERVER_NET_SIGN_IN_H

#include "server/net/http.h"

extern const ll_route ll_sign_in_route;

#endif
