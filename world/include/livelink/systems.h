/* Systems: the code that runs on each fixed step, with its input, randomness and command buffer.
 * No result may depend on the wall clock, an address or the number of threads. */
#ifndef LIVELINK_SYSTEMS_H
#define LIVELINK_SYSTEMS_H

#include "livelink/world.h"

LL_API_BEGIN

enum { LL_TICKS_PER_SECOND = 60 };

typedef struct ll_tick {
    ll_world *world;
    uint64_t number; /* The tick being computed, from 1; after an edit, the last one computed. */
    float dt;        /* Seconds; 0 after an edit. */
    void *state;     /* What the system's `create` returned. */
} ll_tick;

/* Keys go by the names that browsers give in KeyboardEvent.code: "Space", "KeyW". */
bool ll_key_held(const ll_tick *tick, const char *key);
bool ll_key_pressed(const ll_tick *tick, const char *key); /* Went down for this tick. */

/* In [0, 1): a hash of the world's seed, the GUID, the tick and `salt`. */
float ll_random(const ll_tick *tick, ll_guid guid, uint32_t salt);

/* --- Command buffers ---
 * Structural changes recorded during a walk, and applied when the system returns: in the order of
 * the walk's chunks and then of recording, whichever thread recorded them. A command whose target
 * is gone by then does nothing. Outside a system, they are applied when the outermost walk ends. */

typedef struct ll_commands ll_commands;

enum { LL_COMMANDS_MAX = 1 << 24 }; /* In one buffer; any more are dropped. */

/* Inside a parallel walk, only its own views have a buffer: the rest are NULL, which records
 * nothing. */
ll_commands *ll_view_commands(ll_view *view);       /* Inside a walk, on any thread. */
ll_commands *ll_tick_commands(const ll_tick *tick); /* Outside one; played after the walks'. */

/* Both return a stand-in GUID, which later commands of the same buffer may use as a target or
 * inside a value. `name` may be NULL. */
ll_guid ll_commands_spawn(ll_commands *commands, const char *name);
ll_guid ll_commands_instantiate(ll_commands *commands, ll_guid source);
void ll_commands_destroy(ll_commands *commands, ll_guid target);
void ll_commands_enable(ll_commands *commands, ll_guid target, bool enabled);
void ll_commands_set(ll_commands *commands, ll_guid target, ll_type_id type, const void *value);
void ll_commands_remove(ll_commands *commands, ll_guid target, ll_type_id type);

/* --- Systems --- */

/* Groups run in the order begin, simulation, derive, end. */
typedef enum ll_group {
    LL_GROUP_SIMULATION, /* The default. */
    LL_GROUP_BEGIN,
    LL_GROUP_DERIVE, /* Also runs after every edit, so it must only compute what follows from
                        other components, and its cost must follow what changed. */
    LL_GROUP_END,
} ll_group;

enum { LL_SYSTEM_ORDERINGS_MAX = 8 };

/* Give `each` with a `query`, or `run`, or both: `run` goes first. Strings must outlive the world.
 */
typedef struct ll_system_desc {
    const char *name;
    ll_group group;
    /* Names of other systems, ended by NULL. Where these leave a choice, declaration decides. */
    const char *before[LL_SYSTEM_ORDERINGS_MAX], *after[LL_SYSTEM_ORDERINGS_MAX];

    ll_query_desc query;
    void (*each)(const ll_tick *tick, ll_view *view);
    bool parallel; /* `each` may run on several chunks at once. */
    void (*run)(const ll_tick *tick);

    /* For queries, type numbers and indexes. Simulation state belongs in components, where
     * snapshots find it. `create` returns NULL on failure. */
    void *(*create)(ll_world *world, ll_error *error);
    void (*destroy)(void *state);
    LL_RESERVED(8);
} ll_system_desc;

LL_API_END

#endif
