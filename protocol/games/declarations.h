/* The component types that a game declares. `params` are those of its game.attach, and errors'
 * paths lead from there. */
#ifndef LL_PROTOCOL_GAMES_DECLARATIONS_H
#define LL_PROTOCOL_GAMES_DECLARATIONS_H

#include "protocol/state.h"

/* Writes those that differ from the scene's into it, by one transaction. If `declared` is given,
 * adds their names to it as the items of a JSON array. */
bool ll__game_types_declare(ll_service *service, const cJSON *params, ll_text *declared,
                            ll_error *error);
/* Fails at the first that differs from the scene's. */
bool ll__game_types_agree(const ll_service *service, const cJSON *params, ll_error *error);

#endif
