#include "world/ecs/membership.h"

#include <stdlib.h>

static uint64_t handle_key(ll_entity entity) {
    return (uint64_t)entity.generation << 32 | entity.index;
}

static bool still_matches(const ll_query *query, ll_entity entity) {
    const ll__slot *slot = ll__slot_find(query->world, entity);
    return slot && query->matches.items[slot->chunk->archetype->order];
}

static int compare_guids(const void *first, const void *second) {
    ll_guid a = ((const ll__known *)first)->guid, b = ((const ll__known *)second)->guid;
    if (a.owner != b.owner) return a.owner < b.owner ? -1 : 1;
    return (a.member > b.member) - (a.member < b.member);
}

typedef struct search {
    const ll__membership *known;
    ll__known_list *unknown;
} search;

static void list_unknown(ll_view *view, void *context) {
    const search *search = context;
    const ll__chunk *chunk = view->chunk;
    if (chunk->arrived <= search->known->since) return;
    for (uint32_t row = 0; row < chunk->count; row++)
        if (!ll_map_find(&search->known->handles, handle_key(chunk->entities[row])))
            ll_vec_push(search->unknown, (ll__known){chunk->entities[row], chunk->guids[row]});
}

ll__turnover ll__membership_compare(const ll__membership *known, const ll_query *query) {
    ll__turnover turnover = {0};
    ll_query_each_changed((ll_query *)query, known->since, list_unknown,
                          &(search){known, &turnover.entered});
    if (known->members.count + turnover.entered.count == ll_query_count(query)) return turnover;
    LL_VEC_EACH (const ll__known, member, &known->members)
        if (!still_matches(query, member->entity)) ll_vec_push(&turnover.left, *member);
    if (turnover.left.count)
        qsort(turnover.left.items, turnover.left.count, sizeof(ll__known), compare_guids);
    return turnover;
}

static void admit(ll__membership *known, ll__known member) {
    ll_vec_push(&known->members, member);
    if (member.entity.generation) ll_map_insert(&known->handles, handle_key(member.entity));
}

static void dismiss_strays(ll__membership *known, const ll_query *query) {
    uint32_t kept = 0;
    LL_VEC_EACH (const ll__known, member, &known->members) {
        if (still_matches(query, member->entity))
            known->members.items[kept++] = *member;
        else if (member->entity.generation)
            ll_map_remove(&known->handles, handle_key(member->entity));
    }
    known->members.count = kept;
}

void ll__membership_update(ll__membership *known, const ll_query *query,
                           const ll__turnover *turnover) {
    if (turnover->left.count) dismiss_strays(known, query);
    LL_VEC_EACH (const ll__known, member, &turnover->entered)
        admit(known, *member);
    known->since = ll_world_mark(query->world);
}

void ll__membership_rebuild(ll__membership *known, const ll_query *query,
                            const ll__turnover *turnover) {
    ll__membership newcomers = {0};
    LL_VEC_EACH (const ll__known, member, &turnover->entered)
        admit(&newcomers, *member);
    ll__turnover rest = ll__membership_compare(&newcomers, query);
    LL_VEC_EACH (const ll__known, member, &rest.entered)
        admit(known, *member);
    LL_VEC_EACH (const ll__known, member, &turnover->left)
        if (!still_matches(query, member->entity)) admit(known, *member);
    ll__turnover_free(&rest);
    ll__membership_free(&newcomers);
}

void ll__membership_free(ll__membership *known) {
    ll_vec_free(&known->members);
    ll_map_free(&known->handles);
    known->since = 0;
}

void ll__turnover_free(ll__turnover *turnover) {
    ll_vec_free(&turnover->left);
    ll_vec_free(&turnover->entered);
}
