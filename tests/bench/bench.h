/* The benchmark harness. A row times some work beside a baseline, turn and turn about, and holds
 * the ratio of their medians to a target. A suite is the rows that share a costly fixture.
 * To add a row, add it to a suite's list; to add a suite, name it here and in main.c. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <time.h>

#include "world/base/text.h"

typedef enum bench_side { BENCH_WORK, BENCH_BASELINE, BENCH_SIDES } bench_side;

/* A row whose name starts so samples bytes, not seconds. */
#define BENCH_MEMORY "memory/"

/* Does one side's work, and returns the seconds that its timed part took. It leaves the fixture as
 * large as it found it. */
typedef double bench_sample_fn(void *fixture, bench_side side, int variant);

typedef struct bench_row {
    const char *name;
    const char *work, *baseline; /* For the table. */
    double target;               /* The highest ratio that will do. */
    uint32_t rounds;             /* Each samples both sides. */
    bench_sample_fn *sample;
    int variant;
} bench_row;

typedef struct bench_suite {
    void *(*open)(void); /* Both may be NULL. */
    void (*close)(void *fixture);
    const bench_row *rows; /* Ended by one without a name. */
    bool on_request;       /* It is slow, so its rows run only when they are named. */
} bench_suite;

extern const bench_suite bench_city_systems, bench_physics, bench_unity, bench_link_edits,
    bench_socket_edits, bench_instantiate, bench_prefab_edits, bench_growth, bench_journal,
    bench_seek, bench_sound, bench_undo, bench_opening, bench_ticks, bench_latency, bench_pipelined,
    bench_crowd, bench_attached, bench_frames, bench_sight, bench_scale, bench_sections,
    bench_syncing;

/* This thread's processor time: for work that never waits, and so that other programs' turns on
 * the processor do not count. */
double bench_cpu_now(void);
double bench_now(void); /* In seconds. */
double bench_clock(clockid_t clock);
/* Samples in a process of its own, after giving back whatever earlier rows have freed. */
double bench_apart(bench_sample_fn *sample, void *fixture, bench_side side, int variant);
ll_text bench_read(const char *folder, const char *name); /* A whole file. */
ll_text bench_make_folder(void);                          /* An empty one, under $TMPDIR. */
void bench_remove_folder(const char *folder);
double bench_percentile(double *times, uint32_t count, uint32_t percent); /* Sorts them. */
ll_text *bench_notes(void); /* Lines to print below the table, for figures that have no target. */
/* For work that went wrong: its time would mean nothing. */
_Noreturn void bench_fail(const char *format, ...) LL_PRINTF(1, 2);

#endif
