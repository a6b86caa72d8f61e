/* What it takes to open a large level: time in process, and the real server's memory. */
#include "tests/bench/bench.h"
#include "tests/bench/remote.h"
#include "tests/bench/stage.h"
#include "world/base/json.h"

enum { OPENED_OBJECTS = 100000, RESIDENT_OBJECTS = 300000, BYTES_AN_OBJECT = 1000, ROUNDS = 9 };

static double time_opening(const ll_text *scene) {
    return stage_open_text(scene).opening_seconds;
}

static double time_parsing(const ll_text *scene) {
    double start = bench_cpu_now();
    if (!cJSON_ParseWithLength(scene->data, scene->size)) bench_fail("cJSON refuses the level");
    return bench_cpu_now() - start;
}

static double open_or_parse(void *fixture, bench_side side, int plain) {
    const ll_text *scene = (const ll_text *)fixture + plain;
    return side == BENCH_WORK ? time_opening(scene) : time_parsing(scene);
}

/* A program opens its scene on a new heap, and pays for every page. */
static double sample_opening(void *fixture, bench_side side, int plain) {
    return bench_apart(open_or_parse, fixture, side, plain);
}

static void *write_scenes(void) {
    ll_text *scenes = ll_alloc(2 * sizeof *scenes);
    for (int plain = 0; plain < 2; plain++)
        level_write(&(level){.objects = OPENED_OBJECTS, .plain = plain}, &scenes[plain]);
    return scenes;
}

static void free_scenes(void *fixture) {
    ll_text *scenes = fixture;
    ll_text_free(&scenes[0]);
    ll_text_free(&scenes[1]);
    ll_free(scenes);
}

static double sample_resident(void *fixture, bench_side side, int plain) {
    (void)fixture;
    if (side == BENCH_BASELINE) return (double)RESIDENT_OBJECTS * BYTES_AN_OBJECT;
    remote *server = remote_start(&(level){.objects = RESIDENT_OBJECTS, .plain = plain});
    remote_call(server, "play.status", NULL);
    double bytes = (double)remote_resident_bytes(server);
    remote_stop(server);
    return bytes;
}

static const bench_row ROWS[] = {
    {"open/plain", "Open and convert 100,000 objects with a transform and a mesh",
     "cJSON parses the file", 1.5, ROUNDS, sample_opening, true},
    {"open/level", "The same, with names, parents and references", "cJSON parses the file", 1.5,
     ROUNDS, sample_opening, false},
    {BENCH_MEMORY "resident", "The whole server, with 300,000 objects with a transform and a mesh",
     "1,000 bytes an object", 1, 1, sample_resident, true},
    {0},
};

const bench_suite bench_opening = {write_scenes, free_scenes, .rows = ROWS};
