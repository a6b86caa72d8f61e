/* Loading a baked section, from its file to entities in a world that has others already. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "diff/link.h"
#include "diff/subscenes/seal.h"
#include "diff/subscenes/streamer.h"
#include "server/section_folder.h"
#include "tests/bench/bench.h"
#include "tests/bench/remote.h"

enum { INSTANCES = 2000, MEMBERS = 24, LOOKS = 6, DISTRICT_ENTITIES_MIN = 49000, ROUNDS = 101 };

typedef enum variant { INSTANCED, DISTINCT, DISTRICT, VARIANTS } variant;
static const char *const NAMES[] = {"instanced", "distinct", "district"};
static const char *const FILES[] = {"instanced", "distinct", "districts/d0-0"};

typedef struct fixture {
    ll_text folder;
    ll_disk disk;
    ll_section_folder cache;
    ll_link *link;
} fixture;

/* Takes the text of the objects. */
static void write_scene(const fixture *it, const char *name, ll_text *objects) {
    ll_save_file file = {0};
    ll_error error;
    (void)snprintf(file.path.text, sizeof file.path.text, "%s.scene.json", name);
    ll_text_printf(&file.content, "{\"livelink\": 1, \"objects\": [%s]}", objects->data);
    if (!ll_disk_save(&it->disk, &(ll_save){.files = {&file, 1, 1}}, &error))
        bench_fail("%s", error.message);
    ll_text_free(&file.content);
    ll_text_free(objects);
}

static void add_part(ll_text *objects, const char *parent, uint32_t number) {
    ll_text_printf(objects,
                   ",{\"id\": \"part-%u\", \"parent\": \"%s\", \"components\": {\"Transform\": "
                   "{\"position\": [%u, %u, 0]}, \"MeshRenderer\": {\"color\": [0.%u, 0, 0, 1]}}}",
                   number, parent, number % 200, number / 200, number % LOOKS);
}

static void write_instances(const fixture *it, const char *name) {
    ll_text objects = {0};
    ll_text_printf(&objects, "{\"id\": \"%s-top\", \"components\": {\"Static\": {}}}", name);
    for (uint32_t i = 0; i < INSTANCES; i++)
        ll_text_printf(
            &objects,
            ",{\"id\": \"%s-%u\", \"parent\": \"%s-top\", \"prefab\": \"house.scene.json\","
            " \"components\": {\"Transform\": {\"position\": [%u, 0, %u]}}}",
            name, i, name, i % 50 * 20, i / 50 * 20);
    write_scene(it, name, &objects);
}

static void write_scenes(const fixture *it) {
    ll_text objects = {0};
    ll_text_add(&objects, "{\"id\": \"house\"}");
    for (uint32_t i = 0; i < MEMBERS; i++)
        add_part(&objects, "house", i);
    write_scene(it, "house", &objects);
    write_instances(it, "neighbour");
    write_instances(it, NAMES[INSTANCED]);

    ll_text_add(&objects, "{\"id\": \"top\", \"components\": {\"Static\": {}}}");
    for (uint32_t i = 0; i < INSTANCES * (MEMBERS + 1); i++)
        add_part(&objects, "top", i);
    write_scene(it, NAMES[DISTINCT], &objects);

    ll_text_add(&objects, "{\"id\": \"neighbour\", \"components\": {\"Streaming\": {\"budget\": "
                          "1000000}, \"SubScene\": {\"scene\": \"neighbour.scene.json\"}}}");
    for (variant each = 0; each < VARIANTS; each++)
        ll_text_printf(&objects,
                       ",{\"id\": \"%s\", \"components\": {\"SubScene\": {\"scene\": "
                       "\"%s.scene.json\", \"load\": \"request\"}}}",
                       NAMES[each], FILES[each]);
    write_scene(it, "main", &objects);
}

static void *open_fixture(void) {
    fixture *it = ll_alloc(sizeof *it);
    ll_error error;
    it->folder = bench_make_folder();
    if (!ll_disk_open(&it->disk, it->folder.data, &error)) bench_fail("%s", error.message);
    remote_make_city(it->folder.data,
                     (const char *[]){"--districts", "2", "--blocks", "4", "--detail", "5",
                                      "--sounds", "examples/city/sounds", NULL});
    write_scenes(it);
    ll_section_folder_init(&it->cache, &it->disk, "main.scene.json");
    ll_diagnostics problems = {0};
    it->link = ll_link_open(
        &(ll_link_desc){&it->disk.host, "main.scene.json", .sections = &it->cache.store},
        &problems);
    if (!it->link) bench_fail("%s", problems.list.items[0].error.message);
    ll_diagnostics_free(&problems);
    return it;
}

static void close_fixture(void *context) {
    fixture *it = context;
    ll_link_close(it->link);
    bench_remove_folder(it->folder.data);
    ll_text_free(&it->folder);
    ll_free(it);
}

static void request(const fixture *it, variant which, bool loaded) {
    ll_world *world = ll_link_world(it->link);
    ll_entity_set(world, ll_world_find(world, ll_guid_parse(NAMES[which])),
                  ll_world_type(world, "LoadRequest"), &loaded);
    ll_world_settle(world);
}

static const ll_outlines *sections_of(const fixture *it, variant which) {
    return &ll_mounts_find(&ll_link_catalog(it->link)->mounts, ll_guid_parse(NAMES[which]))
                ->manifest->sections;
}

/* So that they have to be fetched from the disk. */
static void forget_files(const fixture *it, variant which) {
    LL_VEC_EACH (const ll_outline, section, sections_of(it, which)) {
        ll_text path = {0};
        ll_text_printf(&path, "%s/%s/%s", it->folder.data, it->cache.path.text,
                       ll_baked_file_name(LL_BAKED_SECTION, section->file).text);
        int file = open(path.data, O_RDONLY | O_CLOEXEC);
        if (file < 0 || fdatasync(file) || posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED))
            bench_fail("cannot drop %s from the page cache", path.data);
        close(file);
        ll_text_free(&path);
    }
}

static void unload(const fixture *it, variant which) {
    ll_streamer *streamer = ll_link_streamer(it->link);
    ll_arrivals arrivals;
    request(it, which, false);
    while (ll_streamer_busy(streamer))
        ll_streamer_step(streamer, LL_PACE_WAIT, &arrivals);
    /* The names of what is gone last a tick or two, and would spare the next load making them. */
    ll_link_tick(it->link);
    ll_link_tick(it->link);
}

static double time_loading(const fixture *it, variant which, clockid_t clock) {
    const ll_outlines *sections = sections_of(it, which);
    uint32_t entities = 0;
    LL_VEC_EACH (const ll_outline, section, sections)
        entities += section->entities;
    uint32_t written = INSTANCES * (MEMBERS + 1) + 1;
    if (which == DISTRICT ? entities < DISTRICT_ENTITIES_MIN : entities != written)
        bench_fail("%s was baked with %u entities", NAMES[which], entities);
    uint32_t expected = ll_world_entity_count(ll_link_world(it->link)) + entities;
    ll_arrivals arrivals;
    request(it, which, true);
    double start = bench_clock(clock);
    for (uint32_t i = 0; i < sections->count; i++)
        ll_streamer_step(ll_link_streamer(it->link), LL_PACE_WAIT, &arrivals);
    double seconds = bench_clock(clock) - start;
    if (ll_world_entity_count(ll_link_world(it->link)) != expected)
        bench_fail("the section did not load");
    unload(it, which);
    return seconds;
}

static double time_reading(const fixture *it, variant which, clockid_t clock) {
    const ll_outlines *sections = sections_of(it, which);
    ll_error error;
    double start = bench_clock(clock);
    LL_VEC_EACH (const ll_outline, section, sections) {
        ll_text file = {0};
        if (!ll_store_get(&it->cache.store, LL_BAKED_SECTION, section->file, &file, &error))
            bench_fail("%s", error.message);
        ll_text_free(&file);
    }
    return bench_clock(clock) - start;
}

/* The whole process's time, since the file may be read by another thread. */
static double sample(void *it, bench_side side, int which) {
    return (side == BENCH_WORK ? time_loading : time_reading)(it, (variant)which,
                                                              CLOCK_PROCESS_CPUTIME_ID);
}

static double sample_cold(void *it, bench_side side, int which) {
    forget_files(it, (variant)which);
    return (side == BENCH_WORK ? time_loading : time_reading)(it, (variant)which, CLOCK_MONOTONIC);
}

static const bench_row ROWS[] = {
    {"section/load", "Load a section of 50,000 static entities from 2,000 prefab instances",
     "Read and checksum its file", 3, ROUNDS, sample, INSTANCED},
    {"section/distinct", "The same, where each entity is an object with an id of its own",
     "Read and checksum its file", 3, ROUNDS, sample, DISTINCT},
    {"section/district", "The sections of one district of the generated city",
     "Read and checksum their files", 3, ROUNDS, sample, DISTRICT},
    {"section/disk/district", "That district, when its files are not in the page cache",
     "Read and checksum them", 3, ROUNDS, sample_cold, DISTRICT},
    {"section/disk/distinct", "The section of distinct ids, likewise", "Read and checksum it", 3,
     ROUNDS, sample_cold, DISTINCT},
    {0},
};

const bench_suite bench_sections = {open_fixture, close_fixture, .rows = ROWS};
