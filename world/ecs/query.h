/* Queries and views, from the inside. */
#ifndef LL_ECS_QUERY_H
#define LL_ECS_QUERY_H

#include "world/ecs/storage.h"

struct ll_query {
    ll_world *world; /* NULL once that is gone. */
    /* `all`, then `any`, then `optional`. */
    ll_type_id terms[3 * LL_QUERY_TERMS_MAX];
    uint32_t term_count, all_count, any_count;
    ll_type_id none[LL_QUERY_TERMS_MAX + 2]; /* With Disabled and Prefab, if they are hidden. */
    uint32_t none_count;

    LL_VEC(ll__archetype *) archetypes; /* Those that match, in the order of listing. */
    LL_VEC(bool) matches;               /* For every listed archetype, by its `order`. */
};

struct ll_view {
    const ll_query *query;
    ll__chunk *chunk;
    ll_commands *commands; /* Made when first asked for. */
    bool read_only;        /* Its walk began inside a parallel one. */
    bool wrote;            /* In a parallel walk, which touches the chunk when it ends. */
};

/* Tells a query of the archetype that was listed last. */
void ll__query_offer(ll_query *query, ll__archetype *archetype);
void ll__query_forget(ll_query *query);

#endif
