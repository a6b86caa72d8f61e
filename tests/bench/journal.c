/* A journaled round trip, and what it holds after many edits and after few.
 */
#include <malloc.h>

#include "diff/journal/journal.h"
#include "tests/bench/bench.h"
#include "tests/bench/remote.h"
#include "tests/bench/stage.h"
#include "tests/unit/support/memory_store.h"
#include "tests/unit/support/random.h"

enum { RUN_CALLS = 25, ROUNDS = 400 };
enum { HEAP, FILE_SIZE };

static const level LEVEL = {.objects = 1000};
static const uint32_t MEMORY_EDITS[BENCH_SIDES] = {1000000, 100000};

static void write_edit(uint32_t serial, ll_text *ops) {
    level_edit edit = {LEVEL_SET, test_below(&(test_random){serial}, LEVEL.objects),
                       .serial = serial};
    ll_text_truncate(ops, 0);
    level_write_edit(&LEVEL, &edit, ops);
}

typedef struct fixture {
    remote *remote;
    uint32_t serial;
    double held[BENCH_SIDES][2]; /* All from one run. */
} fixture;

static double sample_round_trip(void *context, bench_side side, int variant) {
    (void)variant;
    fixture *fixture = context;
    if (!fixture->remote) fixture->remote = remote_start(&LEVEL);
    /* Written beforehand, so that the server has no pause in which to catch up. */
    ll_text ops[RUN_CALLS] = {{0}};
    for (int i = 0; i < RUN_CALLS; i++)
        write_edit(fixture->serial++, &ops[i]);
    double seconds = 0;
    for (int i = 0; i < RUN_CALLS; i++)
        seconds += side == BENCH_WORK ? remote_edit(fixture->remote, ops[i].data)
                                      : remote_call(fixture->remote, "play.status", NULL);
    for (int i = 0; i < RUN_CALLS; i++)
        ll_text_free(&ops[i]);
    return seconds / RUN_CALLS;
}

static double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void measure_holding(fixture *fixture) {
    double before = heap_bytes();
    stage stage = stage_open(&LEVEL);
    memory_store disk;
    memory_store_init(&disk);
    ll_journal *journal = ll_journal_create(&disk.store, stage.host);
    ll_error error;
    if (!ll_journal_claim(journal, LEVEL_PATH, false, &error)) bench_fail("%s", error.message);
    ll_journal_attach(journal, stage.link, &(ll_conflicts){0});
    ll_text ops = {0};
    for (uint32_t done = 1; done <= MEMORY_EDITS[BENCH_WORK]; done++) {
        write_edit(done, &ops);
        stage_edit(&stage, ops.data);
        for (bench_side side = 0; side < BENCH_SIDES; side++) {
            if (done != MEMORY_EDITS[side]) continue;
            fixture->held[side][FILE_SIZE] = (double)disk.largest;
            fixture->held[side][HEAP] = heap_bytes() - before - (double)disk.content.capacity;
        }
    }
    ll_text_free(&ops);
    stage_close(&stage);
    ll_journal_destroy(journal);
    memory_store_free(&disk);
}

static double sample_holding(void *context, bench_side side, int what) {
    double *held = ((fixture *)context)->held[side];
    if (held[what] == 0) measure_holding(context);
    return held[what];
}

static void *open_fixture(void) {
    return ll_alloc(sizeof(fixture));
}

static void close_fixture(void *context) {
    fixture *fixture = context;
    if (fixture->remote) remote_stop(fixture->remote);
    ll_free(fixture);
}

static const bench_row ROWS[] = {
    {"journal/edit", "A journaled edit, over a socket", "`play.status`", 2, ROUNDS,
     sample_round_trip, 0},
    {BENCH_MEMORY "journal", "A link and its journal after 1,000,000 edits", "After 100,000", 1.05,
     1, sample_holding, HEAP},
    {BENCH_MEMORY "journal-file", "The journal's largest size in 1,000,000 edits", "In 100,000",
     1.05, 1, sample_holding, FILE_SIZE},
    {0},
};

const bench_suite bench_journal = {.open = open_fixture, .close = close_fixture, .rows = ROWS};
