/* The files of the sections that are on their way in. An open subscene has no files: its images are
 * made from the bake, so they have every edit. */
#include "diff/subscenes/sections.h"
#include "world/base/error.h"

static void free_flight(ll_streamer *streamer, const ll__flight *flight) {
    if (flight->reading) ll_reading_cancel(streamer->reader, flight->reading);
    ll_image_close(flight->image);
}

static ll__flight *find_flight(const ll_streamer *streamer, ll_guid section) {
    LL_VEC_EACH (ll__flight, flight, &streamer->flights)
        if (ll_guid_equal(flight->section, section)) return flight;
    return NULL;
}

void ll__flight_drop(ll_streamer *streamer, ll_guid section) {
    ll__flight *flight = find_flight(streamer, section);
    if (!flight) return;
    free_flight(streamer, flight);
    *flight = streamer->flights.items[--streamer->flights.count];
}

void ll__flights_clear(ll_streamer *streamer) {
    LL_VEC_EACH (const ll__flight, flight, &streamer->flights)
        free_flight(streamer, flight);
    ll_vec_free(&streamer->flights);
}

void ll__flights_prune(ll_streamer *streamer, const ll__sections *sections) {
    LL_VEC_EACH (const ll__section, section, sections) {
        ll__flight *flight = section->state.state == LL_SECTION_LOADING
                                 ? find_flight(streamer, section->guid)
                                 : NULL;
        if (flight) flight->needed = true;
    }
    for (uint32_t i = streamer->flights.count; i-- > 0;) {
        ll__flight *flight = &streamer->flights.items[i];
        bool needed = flight->needed;
        flight->needed = false;
        if (!needed) ll__flight_drop(streamer, flight->section);
    }
}

static ll__flight *flight_for(ll_streamer *streamer, const ll__section *section) {
    const ll_outline *outline = ll_manifest_section(section->mount->manifest, section->number);
    uint64_t file = outline ? outline->file : 0;
    ll__flight *flight = find_flight(streamer, section->guid);
    if (!flight || flight->file != file) {
        ll__flight_drop(streamer, section->guid);
        ll_vec_push(&streamer->flights, (ll__flight){section->guid, .file = file});
        flight = &streamer->flights.items[streamer->flights.count - 1];
    }
    flight->needed = true;
    return flight;
}

bool ll__flight_ready(ll_streamer *streamer, const ll__section *section) {
    ll__flight *flight = flight_for(streamer, section);
    const ll_depot *depot = &streamer->catalog->oven.depot;
    if (flight->image || !flight->file || ll_depot_in_memory(depot, LL_BAKED_SECTION, flight->file))
        return true;
    if (!flight->reading) flight->reading = ll_reading_begin(streamer->reader, flight->file);
    return ll_reading_ready(streamer->reader, flight->reading);
}

static bool fetch(ll_streamer *streamer, const ll__section *section, ll__flight *flight,
                  ll_text *file, ll_error *error) {
    ll_reading *reading = flight->reading;
    flight->reading = NULL;
    if (reading && ll_reading_take(streamer->reader, reading, file)) return true;
    if (flight->file)
        return ll_catalog_read(streamer->catalog, section->mount, LL_BAKED_SECTION, flight->file,
                               file, error);
    ll_section_layout layout = {streamer->catalog->scene, streamer->bake,
                                .holder = section->mount->holder, .open = true};
    ll_section_layout_make(&layout);
    ll_section_layout_write(&layout, section->number, file);
    ll_section_layout_free(&layout);
    return true;
}

void ll__failure_forget(ll_streamer *streamer, ll_guid section) {
    for (uint32_t i = streamer->failures.count; i-- > 0;)
        if (ll_guid_equal(streamer->failures.items[i].section, section))
            streamer->failures.items[i] = streamer->failures.items[--streamer->failures.count];
}

static void note_failure(ll_streamer *streamer, const ll__section *section, ll_error *error) {
    ll_mount_blame_section(section->mount, section->number, error);
    ll__failure_forget(streamer, section->guid);
    if (streamer->failures.count < LL_DIAGNOSTICS_MAX)
        ll_vec_push(&streamer->failures, (ll__failure){section->guid, *error});
    streamer->failure_count++;
}

ll_image *ll__flight_image(ll_streamer *streamer, const ll__section *section) {
    ll__flight *flight = flight_for(streamer, section);
    if (flight->image) return flight->image;
    ll_text file = {0};
    ll_error error;
    if (fetch(streamer, section, flight, &file, &error)) {
        flight->image = ll_image_open(&file, ll_world_schema(streamer->world), &error);
        if (!flight->image)
            ll_store_blame(streamer->catalog->oven.depot.store, LL_BAKED_SECTION, flight->file,
                           &error);
    }
    ll_text_free(&file);
    if (!flight->image) note_failure(streamer, section, &error);
    return flight->image;
}
