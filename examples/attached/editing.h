#ifndef COINS_EDITING_H
#define COINS_EDITING_H

#include "game.h"
#include "livelink_client.h"

ll_client *editing_attach(game *game, const char *url); /* `url` may be NULL. */

#endif
