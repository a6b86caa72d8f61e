/* What `livelink serve` needs beyond the public API, since it has no loop of its own. */
#ifndef LL_SERVER_EMBED_SERVE_H
#define LL_SERVER_EMBED_SERVE_H

#include "livelink/server.h"
#include "server/embed/game.h"
#include "server/server.h"

enum { LL_REWIND_MIB_DEFAULT = 64, LL_REWIND_MIB_MAX = 512 };

ll_server *ll_game_server(const ll_game *game); /* It must have come from ll_game_serve. */

#endif
