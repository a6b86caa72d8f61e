/* The shapes of the `game.*` methods and notifications. Each list is ended by a zeroed one. */
#ifndef LL_PROTOCOL_GAMES_SHAPES_H
#define LL_PROTOCOL_GAMES_SHAPES_H

#include "protocol/rpc/shape.h"

extern const ll_shape ll__game_attach_params[], ll__game_attach_result[], ll__game_resume_params[],
    ll__game_ack_params[], ll__game_report_params[], ll__game_list_result[],
    ll__game_subscribe_params[];
extern const ll_shape ll__game_batch_members[], ll__game_watched_members[],
    ll__game_changed_members[];

#endif
