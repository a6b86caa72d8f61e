/* The live world: entities, their components, and queries over them.
 *
 * Entities with the same types and the same shared values fill chunks of up to 16 KiB, a column
 * for each component. A pointer into a chunk lasts until the next structural change: creating or
 * destroying an entity, adding or removing a component, or changing a shared value. While a query
 * is being walked, structural changes go through a command buffer (systems.h): made directly, they
 * are refused, and do nothing but return false or null.
 *
 * A string or blob that the world stops using stays readable until the end of the next tick, unless
 * tens of thousands more, or 64 MiB, are given up first. Retain one to keep it longer. */
#ifndef LIVELINK_WORLD_H
#define LIVELINK_WORLD_H

#include "livelink/types.h"

LL_API_BEGIN

typedef struct ll_world ll_world;

/* A handle: quick to follow, and detectably stale once its entity is gone. Zeroed is null. Indexes
 * are dense, so they suit side tables. Components refer to entities by GUID, not by handle. */
typedef struct ll_entity {
    uint32_t index, generation;
} ll_entity;

/* A component to give to an entity. The value is copied; NULL is the type's default. */
typedef struct ll_component {
    ll_type_id type;
    const void *value;
} ll_component;

enum { LL_ENTITIES_MAX = 1 << 24, LL_ENTITY_COMPONENTS_MAX = 256 };

ll_pool *ll_world_pool(const ll_world *world);
ll_type_id ll_world_type(const ll_world *world, const char *name); /* 0 if there is none. */
uint32_t ll_world_entity_count(const ll_world *world);
uint32_t ll_world_spawned_count(const ll_world *world);       /* Those of them made at run time. */
ll_entity ll_world_find(const ll_world *world, ll_guid guid); /* Null if there is none. */

/* For tables by entity: each keeps its index for life, and all indexes are below the limit. */
uint32_t ll_world_index_limit(const ll_world *world);
ll_entity ll_world_entity_at(const ll_world *world, uint32_t index); /* Null if it is free. */

/* A hint that this GUID is about to be looked for. Given some steps ahead in a loop over many, it
 * lets their waits for memory overlap. */
void ll_world_prefetch(const ll_world *world, ll_guid guid);

/* --- Entities ---
 * Given a stale handle, readers return null and writers do nothing. */

typedef struct ll_spawn_desc {
    const char *name; /* NULL: each is named by its GUID. */
    const ll_component *components;
    uint32_t component_count;
    uint32_t count; /* 0: one. */
    LL_RESERVED(4);
} ll_spawn_desc;

/* Creates equal entities in one batch, as "~1", "~2" and so on. `created` may be NULL. Over
 * LL_ENTITIES_MAX, it creates none and returns false. */
bool ll_world_spawn(ll_world *world, const ll_spawn_desc *desc, ll_entity *created);

/* Copies `source` with its LinkedEntityGroup `count` times, without `Prefab`. References inside
 * the group lead to the same copy's members: "~17", "~17/gun"; `prefab` fields stay as they are.
 * Members that no longer exist are left out, and references to them are null. `roots` may be NULL.
 * With a stale source, or over LL_ENTITIES_MAX, it creates none and returns false. */
bool ll_world_instantiate(ll_world *world, ll_entity source, uint32_t count, ll_entity *roots);

/* Both act on the entity and on all that its LinkedEntityGroup lists, if it has one. As in Unity,
 * enabling enables them all, even a member that had been disabled on its own. */
void ll_entity_destroy(ll_world *world, ll_entity entity);
void ll_entity_enable(ll_world *world, ll_entity entity, bool enabled);

bool ll_entity_alive(const ll_world *world, ll_entity entity);
ll_guid ll_entity_guid(const ll_world *world, ll_entity entity);
bool ll_entity_has(const ll_world *world, ll_entity entity, ll_type_id type);
/* NULL if the entity lacks it; for a tag, a pointer that is not NULL. */
const void *ll_entity_get(const ll_world *world, ll_entity entity, ll_type_id type);
/* One field by its names, for a type whose struct the caller does not have: a built-in one, or one
 * that the scene declares. NULL if the entity lacks it, or it is not of that kind. */
const void *ll_entity_field(const ll_world *world, ll_entity entity, const char *type,
                            const char *field, ll_kind kind);
/* For changing a value in place; marks it changed. NULL if it is absent, a tag or shared. */
void *ll_entity_write(ll_world *world, ll_entity entity, ll_type_id type);
/* Adds or replaces. False for a stale handle, or over LL_ENTITY_COMPONENTS_MAX. */
bool ll_entity_set(ll_world *world, ll_entity entity, ll_type_id type, const void *value);
void ll_entity_remove(ll_world *world, ll_entity entity, ll_type_id type);

/* --- Queries --- */

enum { LL_QUERY_TERMS_MAX = 16 };

/* Type names; each list ends at its first NULL. `Disabled` and `Prefab` entities are left out
 * unless the flag is set, or the tag is named in `all` or `any`. */
typedef struct ll_query_desc {
    const char *all[LL_QUERY_TERMS_MAX];
    const char *any[LL_QUERY_TERMS_MAX];
    const char *none[LL_QUERY_TERMS_MAX];
    const char *optional[LL_QUERY_TERMS_MAX]; /* Not matched on, only read or written. */
    bool include_disabled, include_prefab;
    LL_RESERVED(4);
} ll_query_desc;

/* Remembers which archetypes match. Once its world is gone it matches nothing. */
typedef struct ll_query ll_query;

/* One chunk, as a query sees it. Terms are numbered through `all`, then `any`, then `optional`. */
typedef struct ll_view ll_view;
typedef void ll_view_fn(ll_view *view, void *context);

ll_query *ll_query_create(ll_world *world, const ll_query_desc *desc, ll_error *error);
void ll_query_destroy(ll_query *query);
bool ll_query_matches(const ll_query *query, ll_entity entity);
uint32_t ll_query_count(const ll_query *query);
void ll_query_each(ll_query *query, ll_view_fn *visit, void *context);
/* On the worker threads, if the work is worth sharing. `visit` may write only to its own view: on
 * any number of threads, ll_entity_write and ll_entity_set are refused, and a walk that it starts
 * can only read. It may find and read other entities, in columns that this walk does not write. */
void ll_query_each_parallel(ll_query *query, ll_view_fn *visit, void *context);

uint32_t ll_view_count(const ll_view *view);
const ll_entity *ll_view_entities(const ll_view *view);
const ll_guid *ll_view_guids(const ll_view *view);
/* A term's column, packed and aligned to 16 bytes, or its one value if it is shared; NULL if the
 * chunk lacks it. */
const void *ll_view_read(const ll_view *view, uint32_t term);
/* As ll_view_read, and marks the whole column changed. NULL for a tag or a shared type. */
void *ll_view_write(ll_view *view, uint32_t term);
/* One row's value; marks only that row changed. */
void *ll_view_write_row(ll_view *view, uint32_t term, uint32_t row);

/* --- Following changes ---
 * Every write is stamped with the world's version. Keep what ll_world_mark returned, and later ask
 * for what changed since; 0 asks for everything. The cost follows the changes, not the world. */

/* Returns a version that covers every write so far and none to come. */
uint64_t ll_world_mark(ll_world *world);

/* Visits the matching chunks that were written to, or gained an entity, after `since` and before
 * the walk began, in the same order as ll_query_each. */
void ll_query_each_changed(ll_query *query, uint64_t since, ll_view_fn *visit, void *context);
void ll_query_each_changed_parallel(ll_query *query, uint64_t since, ll_view_fn *visit,
                                    void *context);
/* Whether any row of the term may have changed. An entity's arrival counts, even for a term that
 * the chunk lacks: the entity may just have lost it. */
bool ll_view_changed(const ll_view *view, uint32_t term, uint64_t since);
/* Whether the term's whole column was handed out by ll_view_write. */
bool ll_view_rewritten(const ll_view *view, uint32_t term, uint64_t since);
/* For each row, the version at which it arrived, was renamed, or had a value written alone. */
const uint64_t *ll_view_row_versions(const ll_view *view);

/* Callbacks run in the middle of a change: they may note it, and read the entity, but must not
 * change the world. Either may be NULL, and may be set or cleared at any time. */
typedef struct ll_observer {
    void (*created)(void *context, ll_entity entity, ll_guid guid);
    void (*destroying)(void *context, ll_entity entity, ll_guid guid);
    void *context;
    LL_RESERVED(4);
} ll_observer;

/* The observer must stay where it is until ll_world_unobserve. */
void ll_world_observe(ll_world *world, const ll_observer *observer);
void ll_world_unobserve(ll_world *world, const ll_observer *observer);

LL_API_END

#endif
