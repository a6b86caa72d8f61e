/* The entities that a subscriber knows of. Each has a seat: a small number that is reused after it
 * leaves. A seat belongs to a GUID, so it lasts while the entity behind it is rebuilt. */
#ifndef LL_PROTOCOL_ROSTER_H
#define LL_PROTOCOL_ROSTER_H

#include "livelink/world.h"
#include "world/base/guid.h"
#include "world/base/map.h"
#include "world/base/vec.h"

#define LL_NO_SEAT UINT32_MAX

typedef struct ll_seat {
    ll_guid guid;   /* Null if the seat is free. */
    char *spelling; /* Kept once the entity is gone, since its pool may forget it. */
} ll_seat;

/* Zeroed is empty. */
typedef struct ll_roster {
    LL_VEC(ll_seat) seats;
    LL_VEC(uint32_t) free_seats;
    ll_map by_guid;
    LL_VEC(uint32_t) by_index; /* The seat plus one, of live entities that were placed. */
} ll_roster;

uint32_t ll__roster_find(const ll_roster *roster, ll_guid guid);
uint32_t ll__roster_add(ll_roster *roster, ll_guid guid);
void ll__roster_remove(ll_roster *roster, uint32_t seat);
/* Records the seat of the entity at `index`, or that it has none. */
void ll__roster_place(ll_roster *roster, uint32_t index, uint32_t seat);
/* Returns the GUID's text, which the seat keeps from now on. */
const char *ll__roster_spell(ll_roster *roster, uint32_t seat, const ll_pool *pool);
void ll__roster_free(ll_roster *roster);

static inline uint32_t ll__roster_at(const ll_roster *roster, uint32_t index) {
    return index < roster->by_index.count ? roster->by_index.items[index] - 1 : LL_NO_SEAT;
}

#endif
