/* A world's systems, from the inside. */
#ifndef LL_ECS_SYSTEMS_H
#define LL_ECS_SYSTEMS_H

#include "world/ecs/membership.h"

typedef struct ll__system {
    const ll_system_desc *desc;
    ll_query *query;    /* NULL if it has only `run`. */
    ll_query *settings; /* Of the entities that have them; NULL if it takes none. */
    void *state;
    bool disabled;
    ll__membership known;
    uint32_t times_ns[LL_TIMED_TICKS]; /* A ring, by `timed_ticks`. */
} ll__system;

typedef struct ll__schedule {
    uint32_t count;
    ll_system_desc *descs; /* As declared... */
    ll__system *systems;   /* ...and likewise. */
    uint32_t *order;       /* Their indexes, as they run. */
    ll_query *holders;     /* Of `Systems`; NULL in a world without that type. */
    uint64_t followed;     /* The hash of the value that `order` and `disabled` come from. */
    uint64_t timed_ticks;
} ll__schedule;

/* Checks the systems, and fills `order` with their indexes in the order in which they run.
 * `sequence` is NULL, or has names of which each is to run before the next. */
bool ll__systems_order(const ll_system_desc *systems, uint32_t count, const ll_list *sequence,
                       uint32_t *order, ll_error *error);

ll__system *ll__system_find(const ll__schedule *schedule, const char *name); /* Or NULL. */
void ll__systems_reset(ll_world *world); /* It has been emptied. */
void ll__systems_destroy(ll_world *world);

/* Of the one type that the query asks for. The query may be NULL. */
ll_holder ll__holder_find(const ll_query *query);
/* Brings the order and the switches up to date with the world's `Systems`. */
void ll__schedule_follow(ll_world *world);

static inline bool ll__system_reacts(const ll__system *system) {
    return system->desc->entered || system->desc->left;
}

#endif
