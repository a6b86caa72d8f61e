/* What the streamer's files share: the sections as the world has them, and working on one. */
#ifndef LL_SUBSCENES_SECTIONS_H
#define LL_SUBSCENES_SECTIONS_H

#include "diff/subscenes/image.h"
#include "diff/subscenes/reader.h"
#include "diff/subscenes/streamer.h"

/* A section's file, on its way in. */
typedef struct ll__flight {
    ll_guid section;
    uint64_t file; /* 0 for an open subscene's. */
    ll_reading *reading;
    ll_image *image;
    bool needed;
} ll__flight;

typedef struct ll__failure {
    ll_guid section;
    ll_error error;
} ll__failure;

typedef struct ll__section {
    ll_entity entity;
    ll_guid guid;
    const ll_mount *mount;
    uint32_t number;
    ll_section_demand demand;
    ll_section_state state;
    const struct ll__section *base; /* Its subscene's section 0; NULL if the game destroyed that. */
    bool supports;                  /* It is a section 0, and another of its subscene's is in. */
} ll__section;

typedef LL_VEC(ll__section) ll__sections;

struct ll_streamer {
    ll_world *world;
    ll_catalog *catalog;
    const ll_bake *bake;
    ll_query *query;
    struct {
        ll_type_id tag, section, info, demand, state, parent;
    } types;

    ll_reader *reader;
    LL_VEC(ll__flight) flights;
    LL_VEC(ll__failure) failures;
    uint32_t failure_count;
    ll_map hurried; /* The keys of the holders that the open edit has changed. */
    bool working;
};

/* Those of `mounts`, with what is wanted made consistent within each subscene. */
ll__sections ll__sections_survey(ll_streamer *streamer, const ll_mounts *mounts);
void ll__section_set_state(ll_streamer *streamer, ll__section *section, ll_section_stage stage);
/* Makes the section's entity with this state, or else gives it these bounds. */
void ll__section_define(ll_streamer *streamer, const ll_mount *mount, const ll_outline *outline,
                        ll_section_stage stage);
/* All of a subscene's: from its manifest or, if it is open, from the bake. */
void ll__sections_define(ll_streamer *streamer, const ll_mount *mount, ll_section_stage stage);

/* Both return how many entities came or went, and leave the state that they reach. */
uint32_t ll__section_load(ll_streamer *streamer, ll__section *section, uint32_t budget);
uint32_t ll__section_unload(ll_streamer *streamer, ll__section *section, uint32_t budget);
/* Its SceneTag and SceneSection. */
void ll__section_marks(const ll_streamer *streamer, const ll__section *section,
                       ll_component marks[2]);

/* --- flights.c --- */

/* Starts reading its file if need be, and returns whether ll__flight_image would not wait. */
bool ll__flight_ready(ll_streamer *streamer, const ll__section *section);
/* Reads it now if need be. It lasts until it is dropped. NULL on failure, which is noted. */
ll_image *ll__flight_image(ll_streamer *streamer, const ll__section *section);
void ll__flight_drop(ll_streamer *streamer, ll_guid section);
/* Drops those that have not been asked for since the last call, unless they are loading. */
void ll__flights_prune(ll_streamer *streamer, const ll__sections *sections);
void ll__flights_clear(ll_streamer *streamer);
void ll__failure_forget(ll_streamer *streamer, ll_guid section);

/* --- streamer.c --- */

/* Steps without a budget until the subscenes in `holders`, or all if that is NULL, are at rest. */
void ll__streamer_catch_up(ll_streamer *streamer, const ll_map *holders);

#endif
