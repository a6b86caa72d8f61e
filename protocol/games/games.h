/* What the service knows of attached games. Their subscriptions own the entries. */
#ifndef LL_PROTOCOL_GAMES_H
#define LL_PROTOCOL_GAMES_H

#include "world/base/vec.h"

typedef struct ll_attached ll_attached;
typedef struct ll_onlooker ll_onlooker;

/* Zeroed is empty, and an empty one holds no memory. */
typedef struct ll_games {
    LL_VEC(ll_attached *) attached; /* Oldest first. */
    LL_VEC(ll_onlooker *) onlookers;
} ll_games;

/* Takes `entry` out of either list. */
#define ll__games_unlist(list, entry)                                                  \
    do {                                                                               \
        uint32_t kept = 0;                                                             \
        for (uint32_t i = 0; i < (list)->count; i++)                                   \
            if ((list)->items[i] != (entry)) (list)->items[kept++] = (list)->items[i]; \
        (list)->count = kept;                                                          \
        if (kept == 0) ll_vec_free(list);                                              \
    } while (0)

#endif
