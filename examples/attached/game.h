/* Coins: collect them all, and keep away from the guards. It is seen from above, in metres, with x
 * to the right and z down the screen. This file and game.c know nothing of livelink. */
#ifndef COINS_GAME_H
#define COINS_GAME_H

#include <stdbool.h>

enum { THINGS_MAX = 1024, ID_BYTES_MAX = 128 };

typedef enum thing_kind { PLAYER, WALL, COIN, GUARD, KINDS } thing_kind;

extern const char *const KIND_NAMES[KINDS + 1];

typedef struct thing {
    char id[ID_BYTES_MAX];
    thing_kind kind;
    bool off;
    float x, z, width, depth;
    float red, green, blue; /* Linear. */
    float speed;            /* Of a player or a guard. */
    float range;            /* How far to either side a guard walks. */
    float worth;            /* Of a coin. */

    float offset; /* Of a guard, from x. */
    bool returning, taken;
} thing;

typedef struct game {
    thing things[THINGS_MAX];
    int count;
    int score, round;
    float hurt; /* Seconds left of the player's flashing. */
} game;

thing *game_find(game *game, const char *id);
thing *game_add(game *game, const char *id); /* NULL if there is no room. */
void game_remove(game *game, thing *thing);
/* `right` and `down` are the player's input, from -1 to 1. */
void game_step(game *game, float right, float down, float seconds);

/* The level file has a line for each thing. */
bool game_load(game *game, const char *path);
bool game_save(const game *game, const char *path);

#endif
