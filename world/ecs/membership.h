/* The entities that a system knows to match its query, from which follows what has entered and
 * left. Zeroed knows none. */
#ifndef LL_ECS_MEMBERSHIP_H
#define LL_ECS_MEMBERSHIP_H

#include "world/ecs/query.h"

typedef struct ll__known {
    ll_entity entity;
    ll_guid guid;
} ll__known;

typedef LL_VEC(ll__known) ll__known_list;

typedef struct ll__membership {
    ll__known_list members;
    ll_map handles;
    uint64_t since; /* No row that arrived up to this version is unknown. */
} ll__membership;

/* Both orders are the same in a world that has been through a snapshot. */
typedef struct ll__turnover {
    ll__known_list left;    /* By GUID. */
    ll__known_list entered; /* As the query walks them. */
} ll__turnover;

/* Only reads. Unless some have left, the cost follows the chunks that changed. */
ll__turnover ll__membership_compare(const ll__membership *known, const ll_query *query);
void ll__membership_update(ll__membership *known, const ll_query *query,
                           const ll__turnover *turnover);
/* Makes `known`, which is empty, such that comparing would give `turnover`. */
void ll__membership_rebuild(ll__membership *known, const ll_query *query,
                            const ll__turnover *turnover);
void ll__membership_free(ll__membership *known); /* Leaves it empty and usable. */
void ll__turnover_free(ll__turnover *turnover);

#endif
