/* What systems build their indexes from. Neither holds simulation state: the order of a roster
 * depends on its past, and so differs after a seek. No result may depend on it. */
#ifndef LL_FEATURES_TRACKING_H
#define LL_FEATURES_TRACKING_H

#include "livelink/module.h"

/* --- Rosters ---
 * A packed array with a record for each entity that a query matches. Keeping it up to date costs as
 * much as has changed, and nothing while there are none. */

typedef struct ll_roster_desc {
    ll_query_desc query;
    uint32_t watched; /* How many of its terms, from the first, the records are made from. */
    size_t record_size;
    /* The entity has come, and its record is zeroed; or it may have changed. This is in a walk. */
    void (*update)(void *context, void *record, ll_view *view, uint32_t row);
    /* The last record is about to take this one's place. It must not change the world. Or NULL. */
    void (*remove)(void *context, void *record);
    void *context;
} ll_roster_desc;

typedef struct ll_roster {
    ll_list records, entities; /* Side by side; the second of ll_entity. */
    ll_query *query;

    ll_roster_desc desc;
    ll_world *world;
    ll_query *everything;
    ll_observer observer;
    uint32_t *places; /* By an entity's index: its record's, plus one. */
    uint32_t place_count;
    uint64_t since; /* 0 while it is idle. */
} ll_roster;

/* The roster must stay where it is. It can be freed even if this fails. */
bool ll_roster_init(ll_roster *roster, ll_world *world, const ll_roster_desc *desc,
                    ll_error *error);
void ll_roster_free(ll_roster *roster);
void ll_roster_update(ll_roster *roster);
/* Takes the writes since ll_roster_update as seen: for a system's own. */
void ll_roster_pass_over(ll_roster *roster);
void *ll_roster_find(const ll_roster *roster, uint32_t entity_index); /* Or NULL. */

/* --- Tallies ---
 * A hash table from keys to numbers, in which every key starts at 0. Zeroed is empty. */

typedef struct ll_tally {
    struct ll_tally_entry *entries;
    uint32_t count, capacity;
} ll_tally;

uint32_t ll_tally_get(const ll_tally *tally, uint64_t key);
void ll_tally_set(ll_tally *tally, uint64_t key, uint32_t number);
void ll_tally_prefetch(const ll_tally *tally, uint64_t key); /* A hint that its turn is near. */
void ll_tally_free(ll_tally *tally);

static inline uint64_t ll_tally_key(ll_guid guid) {
    return guid.owner + guid.member * 0x9e3779b97f4a7c15U;
}

/* --- Helpers --- */

static inline int ll_guid_order(ll_guid a, ll_guid b) {
    if (a.owner != b.owner) return a.owner < b.owner ? -1 : 1;
    return (a.member > b.member) - (a.member < b.member);
}

static inline ll_vec3 ll_point_through(const ll_mat4 *matrix, ll_vec3 p) {
    const float *m = matrix->m;
    return (ll_vec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                     m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                     m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

/* Appends the entities that a query matches, as ll_entity, for changing them after the walk. */
void ll_list_matches(ll_query *query, ll_list *entities);

#endif
