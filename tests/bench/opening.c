/* What it takes to open a large level: time in process, and the real server's memory. */
#include "tests/bench/bench.h"
#include "tests/bench/remote.h"
#include "tests/bench/stage.h"
#include "world/base/json.h"

enum { OPENED_OBJECTS = 100000, RESIDENT_OBJECTS = 300000, BYTES_AN_OBJECT = 1000, ROUNDS = 9 };

static double time_opening(const ll_text *scene) {
    stage stage = stage_open_text(scene);
    stage_close(&stage);
    return stage.opening_seconds;
}

static double time_parsing(const ll_text *scene) {
    double start = bench_cpu_now();
    cJSON *tree = cJSON_ParseWithLength(scene->data, scene->size);
    double seconds = bench_cpu_now() - start;
    if (!tree) bench_fail("cJSON cannot parse the level");
    cJSON_Delete(tree);
    return seconds;
}

static double sample_opening(void *fixture, bench_side side, int plain) {
    (void)fixture;
    ll_text scene = {0};
    level_write(&(level){.objects = OPENED_OBJECTS, .plain = plain}, &scene);
    double seconds = side == BENCH_WORK ? time_opening(&scene) : time_parsing(&scene);
    ll_text_free(&scene);
    return seconds;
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

const bench_suite bench_opening = {.rows = ROWS};
