/* The owner's side of the live world: making and ticking it, and what patching and streaming need
 * beyond the module API. */
#ifndef LL_ECS_WORLD_H
#define LL_ECS_WORLD_H

#include "livelink/systems.h"
#include "world/schema/schema.h"

enum {
    LL_CHUNK_BYTES = 16 * 1024, /* Unless a single row is larger. */
    LL_THREADS_MAX = 64,
    LL_SYSTEMS_MAX = 1024,
    LL_KEYS_HELD_MAX = 32,
    LL_KEY_BYTES_MAX = 32, /* With its NUL. */
    /* Of strings and blobs that the world no longer uses, the newest this many are sure to last
     * until the next tick ends; at most twice as many are kept. */
    LL_RETIRED_MAX = 1 << 16,
    LL_RETIRED_BYTES_MAX = 64 << 20,
};

typedef struct ll_world_desc {
    const ll_schema *schema; /* Must outlive the world; may gain types meanwhile. */
    const ll_system_desc *systems;
    uint32_t system_count;
    uint32_t threads; /* Including the caller's. 0: one. */
    uint64_t seed;
} ll_world_desc;

/* Fails on a bad system: an unknown name, or an ordering cycle, which it spells out. */
ll_world *ll_world_create(const ll_world_desc *desc, ll_error *error);
void ll_world_destroy(ll_world *world); /* Observers are not told. */
const ll_schema *ll_world_schema(const ll_world *world);

/* Destroys every entity, telling observers; resets the tick, spawn serials and keys. What is built
 * afterwards is laid out and numbered as in a new world, while old handles stay stale. */
void ll_world_clear(ll_world *world);

/* --- Time and input ---
 * Ticking, settling and clearing do nothing inside a system, a walk or an observer. */

bool ll_world_busy(const ll_world *world); /* Whether it is inside one of those. */
void ll_world_tick(ll_world *world);
/* Runs LL_GROUP_DERIVE alone: call it after changing the world between ticks. */
void ll_world_settle(ll_world *world);
uint64_t ll_world_tick_count(const ll_world *world);
/* Takes effect on the next tick. A press released before then still counts for that one tick. */
bool ll_world_input(ll_world *world, const char *key, bool down, ll_error *error);
void ll_world_release_keys(ll_world *world); /* All of them, from the next tick. */

/* --- Entities --- */

typedef struct ll_entity_desc {
    ll_guid guid;          /* Unused so far, and its spelling alive; the world retains it. */
    const ll_string *name; /* Retained. */
    ll_guid origin;        /* See ll_entity_origin. Its spelling need not be alive. */
    const ll_component *components;
    uint32_t component_count;
} ll_entity_desc;

/* Null over LL_ENTITIES_MAX or LL_ENTITY_COMPONENTS_MAX, or if the GUID is null or in use. */
ll_entity ll_entity_create(ll_world *world, const ll_entity_desc *desc);
/* A hint that there will be so many entities. */
void ll_world_reserve(ll_world *world, size_t count);
/* Unlike ll_entity_destroy, it leaves the entity's group alone. */
void ll_entity_destroy_alone(ll_world *world, ll_entity entity);

const ll_string *ll_entity_name(const ll_world *world, ll_entity entity);
void ll_entity_rename(ll_world *world, ll_entity entity, const ll_string *name);
/* In rising order; returns how many. The array lasts as long as the world. */
uint32_t ll_entity_types(const ll_world *world, ll_entity entity, const ll_type_id **types);

/* The serial number that the next spawned entity or instance will have. */
uint64_t ll_world_next_serial(const ll_world *world);

/* The template that a spawned entity was copied from, directly or through other copies; null if
 * its source had no `Prefab` tag. */
ll_guid ll_entity_origin(const ll_world *world, ll_entity entity);
/* Appends, as ll_entity, the entities with that origin. The cost follows their number. */
void ll_world_copies(const ll_world *world, ll_guid origin, ll_list *copies);

/* As ll_view_changed and ll_view_rewritten, for any type, whether or not it is a term. */
bool ll_view_type_changed(const ll_view *view, ll_type_id type, uint64_t since);
bool ll_view_type_rewritten(const ll_view *view, ll_type_id type, uint64_t since);

/* --- Whole-world facts --- */

/* Covers GUIDs, names and components, whatever their order in memory or their type numbers. Only
 * chunks that changed since the last call are hashed again. */
uint64_t ll_world_hash(ll_world *world);

typedef struct ll_world_stats {
    uint32_t entities, chunks, archetypes, shared_values;
    uint64_t chunk_bytes;
    /* Running totals of work, by which tests show that cost follows the edit: entities looked up
     * or changed through a handle, and chunks considered by walks. Main thread only. */
    uint64_t entities_visited, chunks_visited;
} ll_world_stats;

ll_world_stats ll_world_get_stats(const ll_world *world);
/* Checks every invariant of the storage; for tests. */
bool ll_world_validate(const ll_world *world, ll_error *error);

#endif
