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
    /* A value of the system's `settings` type: the scene's, or else the default. */
    const void *settings;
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

/* --- Events ---
 * An event is a value of any type. It is raised when its buffer is played, and is there for the
 * rest of the tick: for later systems, and then for the host and for subscribers. One that a method
 * raises belongs to the next tick; one raised while settling after an edit is dropped. */

enum { LL_EVENTS_MAX = 1 << 18 }; /* In one tick; any more are dropped. */

void ll_commands_raise(ll_commands *commands, ll_type_id type, const void *value);
/* The tick's events of one type, packed in the order of raising. They last until the system
 * returns or, for the host, until the next tick. Methods, and systems after an edit, see none. */
const void *ll_world_events(const ll_world *world, ll_type_id type, uint32_t *count);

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

/* Give any of `left`, `entered`, `run` and `each`, which are called in that order. All but `run`
 * go by `query`. Strings must outlive the world. */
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

    const char *description;
    /* A type whose value the system gets as `tick->settings`, from the entity that has it. */
    const char *settings;

    /* Once for each entity that has begun, or ceased, to match since the system last ran. They run
     * outside any walk, so they may change the world directly. `entity` is null if it is gone. */
    void (*entered)(const ll_tick *tick, ll_guid guid, ll_entity entity);
    void (*left)(const ll_tick *tick, ll_guid guid, ll_entity entity);

    /* For simulation state that cannot live in components, such as a solver's. `save` makes a blob
     * for each keyframe, and changes nothing. `restore` is called whenever the world is replaced:
     * with NULL when it has been emptied, and then, if a keyframe has filled it again, with what
     * was saved. That may come from another build or a damaged file: check it, and start afresh if
     * it will not do. Entities that the system knew at the keyframe do not enter again. */
    const ll_blob *(*save)(void *state);
    void (*restore)(void *state, const ll_blob *saved);
    LL_RESERVED(8);
} ll_system_desc;

/* The component `Systems`, by which a scene switches systems off and orders them. Both are lists of
 * names, as `const ll_string *`. */
typedef struct ll_systems {
    ll_list disabled;
    ll_list order; /* Each runs before the next, besides what `before` and `after` say. */
} ll_systems;

/* --- Methods ---
 * Code that tools call over the protocol, between two ticks. Calls are recorded and replayed, so a
 * method must be as deterministic as a system. */

typedef struct ll_method_desc {
    const char *name; /* "Doors.open". The capital keeps it apart from the protocol's own. */
    const char *description;
    /* Makes it one of that system's actions, with its `state` and `settings`. May be NULL. */
    const char *system;
    const char *params, *result; /* Types, or NULL for none. */
    /* `params` is checked already. `result` holds the default, and owns what is put in it. On
     * failure its commands are dropped, and it should have changed nothing. */
    bool (*run)(const ll_tick *tick, const void *params, void *result, ll_error *error);
    /* It changes neither the world, which refuses, nor its system's state. It is then not recorded,
     * and can be called during playback. */
    bool read_only;
    LL_RESERVED(8);
} ll_method_desc;

LL_API_END

#endif
