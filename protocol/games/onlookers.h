/* Those who look at attached games, by `game.subscribe`. Games report the values of only the
 * entities that some onlooker watches, so reporting costs nothing while nobody looks. */
#ifndef LL_PROTOCOL_ONLOOKERS_H
#define LL_PROTOCOL_ONLOOKERS_H

#include "protocol/games/attached.h"

enum {
    LL_GAME_WATCHED_MAX = 256, /* By all onlookers together. */
    LL_GAME_REJECTIONS_LISTED_MAX = 100,
};

/* `entities` is an array of valid GUIDs, or NULL. */
ll_subscription *ll__onlooker_open(ll_session *session, const cJSON *entities);
uint32_t ll__onlookers_watched_count(const ll_service *service);
bool ll__onlookers_watch(const ll_service *service, ll_guid guid);
void ll__onlookers_stir(ll_service *service); /* Some game has changed, come or gone. */
void ll__onlookers_tell_watched(ll_attached *game);
/* Writes the array of games, with the values of what `onlooker` watches; if NULL, anyone. */
void ll__games_write(const ll_service *service, const ll_onlooker *onlooker, ll_text *out);

#endif
