/* Which entities a query or subscription is about, and which of their components. It keeps the
 * types' names, so that it can outlive a scene: a type that the next one lacks matches nothing. */
#ifndef LL_PROTOCOL_FILTER_H
#define LL_PROTOCOL_FILTER_H

#include "world/base/arena.h"
#include "world/base/map.h"
#include "world/base/vec.h"
#include "world/ecs/world.h"

enum { LL_FILTER_TYPES_MAX = 256, LL_FILTER_ENTITIES_MAX = 100000 };

typedef struct ll_filter_term {
    const char *name;
    ll_type_id type; /* 0 while the scene has no such type. */
} ll_filter_term;

typedef LL_VEC(ll_filter_term) ll_filter_terms;

/* Zeroed matches what is neither Disabled nor Prefab, with all components. */
typedef struct ll_filter {
    ll_arena names;
    ll_filter_terms all, any, none, components;
    bool include_disabled, include_prefab;
    bool selects; /* Only `components` are returned. */
    bool lists;   /* Only `entities` can match. */
    LL_VEC(ll_guid) entities;
    ll_map listed; /* Their keys. */

    /* The last set of types that was judged, since neighbours mostly share theirs. */
    const ll_type_id *judged;
    bool verdict;
} ll_filter;

/* Reads checked parameters. On failure there is nothing to free. */
bool ll__filter_read(ll_filter *filter, const cJSON *params, const ll_schema *schema,
                     ll_error *error);
/* To one of its lists. The filter must then be bound. */
void ll__filter_add(ll_filter *filter, ll_filter_terms *terms, const char *type);
/* Looks the types up again, after the schema was replaced or has grown. */
void ll__filter_bind(ll_filter *filter, const ll_schema *schema);
void ll__filter_free(ll_filter *filter);

/* By types alone, so the answer holds for the entity's whole chunk. */
bool ll__filter_matches_types(ll_filter *filter, const ll_world *world, ll_entity entity);
bool ll__filter_lists(const ll_filter *filter, ll_guid guid); /* True if there is no list. */
bool ll__filter_matches(ll_filter *filter, const ll_world *world, ll_entity entity);
/* The entity's types that are to be returned, in rising order. Returns how many. */
uint32_t ll__filter_select(const ll_filter *filter, const ll_world *world, ll_entity entity,
                           ll_type_id selected[LL_ENTITY_COMPONENTS_MAX]);

#endif
