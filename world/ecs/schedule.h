/* The owner's side of a world's systems: replacing them, listing them, and calling methods. Which
 * run, in what order and with what settings follows from the world's own components. */
#ifndef LL_ECS_SCHEDULE_H
#define LL_ECS_SCHEDULE_H

#include "world/ecs/world.h"

enum { LL_TIMED_TICKS = 60 };

/* Replaces all the systems, or fails and leaves the old ones running. One with the same name and
 * functions as before keeps its state. Any other of the same name takes over what its forerunner
 * saves, and the entities that it knew. Not inside a system or a walk. */
bool ll_world_set_systems(ll_world *world, const ll_system_desc *systems, uint32_t count,
                          ll_error *error);

/* Only timings come of it. Zeroed is none. */
typedef struct ll_clock {
    uint64_t (*now_ns)(void *context);
    void *context;
} ll_clock;

void ll_world_set_clock(ll_world *world, ll_clock clock);

/* The entity whose component of some type counts: of those that are enabled and no templates, the
 * first by GUID. */
typedef struct ll_holder {
    const ll_type *type; /* NULL if there is nothing to hold. */
    ll_entity entity;    /* Null if none has it. */
    const void *value;   /* The entity's, or else the default. */
    uint32_t candidates;
} ll_holder;

typedef struct ll_system_info {
    const ll_system_desc *desc;
    const ll_query *query; /* NULL if it has only `run`. */
    bool enabled;
    ll_holder settings;
    uint64_t last_ns, mean_ns, max_ns; /* Over the last LL_TIMED_TICKS that were timed. */
} ll_system_info;

uint32_t ll_world_system_count(const ll_world *world);
ll_system_info ll_world_get_system(ll_world *world, uint32_t place); /* In running order. */
/* The error suggests a name. */
bool ll_world_find_system(ll_world *world, const char *name, ll_system_info *info, ll_error *error);
const char *ll_group_name(ll_group group);

ll_holder ll_world_schedule(const ll_world *world); /* Of `Systems`. */
/* Whether the systems can run as a value of `Systems` says. Where they cannot, a world passes over
 * the list at fault, to which error->path leads. */
bool ll_world_check_schedule(const ll_world *world, const ll_systems *schedule, ll_error *error);

/* Runs a method, plays its commands and settles. `params` and `result` hold values of its types. */
bool ll_world_call(ll_world *world, const ll_method_desc *method, const void *params, void *result,
                   ll_error *error);

#endif
