/* Carrying out what the world's SectionDemand components ask for, a step at a time, between ticks.
 *
 * All that decides the future is in the sections' entities, so snapshots hold it. The one thing
 * that comes from outside is the step at which a section's file has been read: given those, steps
 * are deterministic. The streamer itself keeps only files that it could read again. */
#ifndef LL_SUBSCENES_STREAMER_H
#define LL_SUBSCENES_STREAMER_H

#include "diff/patch.h"
#include "diff/subscenes/catalog.h"

enum { LL_SECTIONS_IN_FLIGHT_MAX = 8 }; /* Being read or loaded. */

typedef struct ll_streamer ll_streamer;

/* The catalog and the bake must outlive it. */
ll_streamer *ll_streamer_create(ll_world *world, ll_catalog *catalog, const ll_bake *bake);
void ll_streamer_destroy(ll_streamer *streamer); /* Takes NULL. */

/* Gives a world that has just been rebuilt its sections, settles it and, if it `loads`, loads those
 * that are wanted. */
void ll_streamer_start(ll_streamer *streamer, bool loads);
void ll_streamer_load_all(ll_streamer *streamer); /* Wanted or not. */

/* The sections whose reading ended at one step. */
typedef struct ll_arrival {
    ll_guid section;
    bool failed;
} ll_arrival;

typedef struct ll_arrivals {
    ll_arrival items[LL_SECTIONS_IN_FLIGHT_MAX];
    uint32_t count;
} ll_arrivals;

typedef enum ll_pace {
    LL_PACE_POLL,  /* Take the files that have been read by now. */
    LL_PACE_WAIT,  /* Wait for those that are wanted, so that timing makes no difference. */
    LL_PACE_GIVEN, /* Take the arrivals that are given, as a replay does. */
} ll_pace;

/* Returns whether the world changed, in which case it has been settled. */
bool ll_streamer_step(ll_streamer *streamer, ll_pace pace, ll_arrivals *arrivals);
bool ll_streamer_busy(ll_streamer *streamer); /* Whether steps have anything left to do. */
/* Differs when other sections are wanted. */
uint64_t ll_streamer_demand_hash(ll_streamer *streamer);
bool ll_streamer_is_working(const ll_streamer *streamer); /* What is destroyed now is its doing. */
/* Why sections are in the state `failed`. */
void ll_streamer_problems(const ll_streamer *streamer, ll_diagnostics *problems);
uint32_t ll_streamer_failures(const ll_streamer *streamer); /* A running total. */
const ll_error *ll_streamer_failure(const ll_streamer *streamer, ll_guid section); /* Or NULL. */

/* --- Edits: transition.c --- */

void ll_streamer_before_edit(ll_streamer *streamer);
/* As ll_patch_apply, for the entities that are loaded. It also takes those of each subscene that
 * has opened, closed or been baked again from their old values to their new ones. */
void ll_streamer_patch(ll_streamer *streamer, const ll_change_set *changes,
                       const ll_patch_report *report);
/* Once the world is settled: a SubScene that the edit changed gets its way at once. */
void ll_streamer_after_edit(ll_streamer *streamer);

#endif
