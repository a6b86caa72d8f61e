/* `PlayerShip`: a ship that is flown with the keys, and that traffic avoids. */
#ifndef LL_FEATURES_SHIP_H
#define LL_FEATURES_SHIP_H

#include "livelink/module.h"

typedef struct ll_player_ship {
    float speed, boost, cruise, climb, turn_rate, response, bank, floor, radius;
} ll_player_ship;

typedef struct ll_player_ship_state {
    ll_vec3 velocity;
    float turn;
} ll_player_ship_state;

/* Needs ll_transform_module and ll_traffic_module. */
void ll_ship_module(ll_module *module);

#endif
