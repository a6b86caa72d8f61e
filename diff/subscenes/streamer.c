/* Steps: which sections are read next, and how a step's budget is shared out. */
#include <stdlib.h>

#include "diff/subscenes/sections.h"
#include "world/base/hash.h"
#include "world/ecs/schedule.h"

/* Loading a viewer may bring in sections that bring in another. */
enum { SETTLINGS_MAX = 16 };

typedef struct step {
    ll_streamer *streamer;
    ll__sections all;
    LL_VEC(ll__section *) pending; /* Nearest first. */
    bool changed;
} step;

static bool is_in(const ll__section *section, ll_section_stage stage) {
    return section->state.state == (int32_t)stage;
}

static bool is_at_rest(const ll__section *section) {
    if (!section->demand.wanted) return is_in(section, LL_SECTION_UNLOADED);
    return is_in(section, LL_SECTION_LOADED) || is_in(section, LL_SECTION_FAILED);
}

static int compare_urgency(const void *first, const void *second) {
    const ll__section *a = *(ll__section *const *)first, *b = *(ll__section *const *)second;
    if (a->demand.distance != b->demand.distance)
        return a->demand.distance < b->demand.distance ? -1 : 1;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    return (a->mount > b->mount) - (a->mount < b->mount);
}

static step begin_step(ll_streamer *streamer, const ll_map *holders) {
    step work = {streamer, .all = ll__sections_survey(streamer, &streamer->catalog->mounts)};
    LL_VEC_EACH (ll__section, section, &work.all)
        if (!is_at_rest(section) &&
            (!holders || ll_map_find(holders, ll_guid_key(section->mount->holder))))
            ll_vec_push(&work.pending, section);
    if (work.pending.count)
        qsort((void *)work.pending.items, work.pending.count, sizeof(ll__section *),
              compare_urgency);
    return work;
}

static void end_step(step *work) {
    ll_vec_free(&work->all);
    ll_vec_free(&work->pending);
}

static void move_on(step *work, ll__section *section, ll_section_stage stage) {
    ll__section_set_state(work->streamer, section, stage);
    work->changed = true;
}

/* --- Arrivals --- */

static bool base_is_coming(const ll__section *section) {
    const ll__section *base = section->base;
    return !base || base == section || is_in(base, LL_SECTION_LOADING) ||
           is_in(base, LL_SECTION_LOADED);
}

/* All are asked for before any is waited for, so that the thread can get on with the rest. */
static void collect(step *work, bool waits, ll_arrivals *arrivals) {
    ll__section *next[LL_SECTIONS_IN_FLIGHT_MAX];
    bool ready[LL_SECTIONS_IN_FLIGHT_MAX];
    uint32_t loading = 0, count = 0;
    LL_VEC_EACH (ll__section *const, section, &work->pending)
        loading += is_in(*section, LL_SECTION_LOADING);
    LL_VEC_EACH (ll__section *const, section, &work->pending) {
        if (loading + count >= LL_SECTIONS_IN_FLIGHT_MAX) break;
        if (!is_in(*section, LL_SECTION_UNLOADED)) continue;
        /* One that is waited for at once would gain nothing by the thread. */
        ready[count] = (waits && count == 0) || ll__flight_ready(work->streamer, *section);
        next[count++] = *section;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!(ready[i] || waits) || !base_is_coming(next[i])) continue;
        bool failed = !ll__flight_image(work->streamer, next[i]);
        arrivals->items[arrivals->count++] = (ll_arrival){next[i]->guid, failed};
        move_on(work, next[i], failed ? LL_SECTION_FAILED : LL_SECTION_LOADING);
    }
}

static void admit(step *work, const ll_arrivals *arrivals) {
    for (const ll_arrival *each = arrivals->items; each < arrivals->items + arrivals->count; each++)
        LL_VEC_EACH (ll__section *const, section, &work->pending)
            if (ll_guid_equal((*section)->guid, each->section) &&
                is_in(*section, LL_SECTION_UNLOADED))
                move_on(work, *section, each->failed ? LL_SECTION_FAILED : LL_SECTION_LOADING);
}

/* --- Spending the budget --- */

static bool must_leave(const ll__section *section) {
    if (is_in(section, LL_SECTION_UNLOADING)) return true;
    return !section->demand.wanted && !section->supports && !is_in(section, LL_SECTION_UNLOADED);
}

static bool may_load(const ll__section *section) {
    const ll__section *base = section->base;
    return is_in(section, LL_SECTION_LOADING) && section->demand.wanted &&
           (!base || base == section || is_in(base, LL_SECTION_LOADED));
}

static uint32_t left_of(uint32_t budget, uint32_t spent) {
    return budget > spent ? budget - spent : 0;
}

/* Unloading gets half while there is anything to load, so that neither can starve the other. */
static void spend(step *work, uint32_t budget) {
    bool loads = false;
    LL_VEC_EACH (ll__section *const, section, &work->pending)
        loads |= may_load(*section);
    uint32_t share = loads ? budget - budget / 2 : budget, spent = 0;
    LL_VEC_EACH (ll__section *const, section, &work->pending) {
        if (!must_leave(*section)) continue;
        if (spent < share) spent += ll__section_unload(work->streamer, *section, share - spent);
        work->changed = true;
    }
    LL_VEC_EACH (ll__section *const, section, &work->pending) {
        if (!may_load(*section) || spent >= budget) continue;
        spent += ll__section_load(work->streamer, *section, left_of(budget, spent));
        work->changed = true;
    }
}

static uint32_t budget_of(ll_world *world) {
    ll_system_info system;
    ll_error ignored;
    if (!ll_world_find_system(world, "Streaming", &system, &ignored)) return UINT32_MAX;
    uint32_t budget = ((const ll_streaming *)system.settings.value)->budget;
    return budget ? budget : 1;
}

static bool take_step(ll_streamer *streamer, const ll_map *holders, ll_pace pace,
                      ll_arrivals *arrivals, bool budgeted) {
    step work = begin_step(streamer, holders);
    streamer->working = true;
    if (pace == LL_PACE_GIVEN) {
        admit(&work, arrivals);
    } else {
        arrivals->count = 0;
        collect(&work, pace == LL_PACE_WAIT, arrivals);
    }
    if (work.pending.count) spend(&work, budgeted ? budget_of(streamer->world) : UINT32_MAX);
    ll__flights_prune(streamer, &work.all);
    streamer->working = false;
    end_step(&work);
    return work.changed;
}

bool ll_streamer_step(ll_streamer *streamer, ll_pace pace, ll_arrivals *arrivals) {
    bool changed =
        !ll_world_busy(streamer->world) && take_step(streamer, NULL, pace, arrivals, true);
    if (changed) ll_world_settle(streamer->world);
    return changed;
}

void ll__streamer_catch_up(ll_streamer *streamer, const ll_map *holders) {
    bool changed = true;
    for (int i = 0; changed && i < SETTLINGS_MAX; i++) {
        ll_arrivals arrivals;
        for (changed = false; take_step(streamer, holders, LL_PACE_WAIT, &arrivals, false);)
            changed = true;
        if (changed) ll_world_settle(streamer->world);
    }
}

/* --- Asking --- */

bool ll_streamer_busy(ll_streamer *streamer) {
    step work = begin_step(streamer, NULL);
    bool busy = work.pending.count > 0;
    end_step(&work);
    return busy;
}

uint64_t ll_streamer_demand_hash(ll_streamer *streamer) {
    ll__sections sections = ll__sections_survey(streamer, &streamer->catalog->mounts);
    uint64_t hash = 0;
    LL_VEC_EACH (const ll__section, section, &sections)
        hash += section->demand.wanted ? ll_hash_mix(0, ll_guid_key(section->guid)) : 0;
    ll_vec_free(&sections);
    return hash;
}

bool ll_streamer_is_working(const ll_streamer *streamer) {
    return streamer->working;
}

uint32_t ll_streamer_failures(const ll_streamer *streamer) {
    return streamer->failure_count;
}

const ll_error *ll_streamer_failure(const ll_streamer *streamer, ll_guid section) {
    LL_VEC_EACH (const ll__failure, failure, &streamer->failures)
        if (ll_guid_equal(failure->section, section)) return &failure->error;
    return NULL;
}

void ll_streamer_problems(const ll_streamer *streamer, ll_diagnostics *problems) {
    LL_VEC_EACH (const ll__failure, failure, &streamer->failures)
        ll_diagnostics_add(problems, LL_ERROR, NULL, &failure->error);
}

/* --- Life --- */

ll_streamer *ll_streamer_create(ll_world *world, ll_catalog *catalog, const ll_bake *bake) {
    static const ll_query_desc SECTIONS = {.all = {"SectionInfo", "SectionDemand", "SectionState"},
                                           .include_disabled = true};
    ll_streamer *streamer = ll_alloc(sizeof *streamer);
    ll_error impossible;
    *streamer = (ll_streamer){world,
                              catalog,
                              bake,
                              ll_query_create(world, &SECTIONS, &impossible),
                              .types = {.tag = ll_world_type(world, "SceneTag"),
                                        .section = ll_world_type(world, "SceneSection"),
                                        .info = ll_world_type(world, "SectionInfo"),
                                        .demand = ll_world_type(world, "SectionDemand"),
                                        .state = ll_world_type(world, "SectionState"),
                                        .parent = ll_world_type(world, "Parent")},
                              .reader = ll_reader_create(catalog->oven.depot.store)};
    return streamer;
}

void ll_streamer_destroy(ll_streamer *streamer) {
    if (!streamer) return;
    ll__flights_clear(streamer);
    ll_reader_destroy(streamer->reader);
    ll_query_destroy(streamer->query);
    ll_vec_free(&streamer->failures);
    ll_map_free(&streamer->hurried);
    ll_free(streamer);
}

/* Doubling the index of a million GUIDs takes many ticks' time, which is better spent before play.
 */
static void make_room(ll_streamer *streamer) {
    enum { HEADROOM = 3 };
    uint64_t loaded = ll_world_entity_count(streamer->world), most = loaded;
    LL_VEC_EACH (const ll_mount, mount, &streamer->catalog->mounts.list)
        for (uint32_t i = 0; mount->manifest && i < mount->manifest->sections.count; i++)
            most += mount->manifest->sections.items[i].entities;
    ll_world_reserve(streamer->world, most < HEADROOM * loaded ? most : HEADROOM * loaded);
}

void ll_streamer_start(ll_streamer *streamer, bool loads) {
    ll__flights_clear(streamer);
    ll_vec_free(&streamer->failures);
    LL_VEC_EACH (const ll_mount, mount, &streamer->catalog->mounts.list)
        ll__sections_define(streamer, mount, LL_SECTION_UNLOADED);
    ll_world_settle(streamer->world);
    if (loads) ll__streamer_catch_up(streamer, NULL);
    make_room(streamer);
}

void ll_streamer_load_all(ll_streamer *streamer) {
    ll__sections sections = ll__sections_survey(streamer, &streamer->catalog->mounts);
    LL_VEC_EACH (ll__section, section, &sections)
        if (is_in(section, LL_SECTION_UNLOADED)) ll__section_load(streamer, section, UINT32_MAX);
    if (sections.count) ll_world_settle(streamer->world);
    ll_vec_free(&sections);
}
