/* GET /assets/PATH: the models, images and sounds that the scene refers to, and recordings. */
#ifndef LL_SERVER_NET_ASSETS_H
#define LL_SERVER_NET_ASSETS_H

#include "server/net/http.h"

#define LL_ASSETS_PREFIX "/assets/"

extern const ll_route ll_asset_route;

#endif
