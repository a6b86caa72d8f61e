/* Runs the rows whose names start with any of the arguments, or the usual ones, and prints a
 * Markdown table. A missed target is a result, not a failure: the exit status is still 0. */
#include <errno.h>
#include <ftw.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/bench/bench.h"
#include "world/base/vec.h"

static const bench_suite *const SUITES[] = {
    &bench_link_edits,   &bench_socket_edits, &bench_instantiate, &bench_prefab_edits,
    &bench_growth,       &bench_journal,      &bench_syncing,     &bench_seek,
    &bench_sound,        &bench_undo,         &bench_opening,     &bench_ticks,
    &bench_city_systems, &bench_attached,     &bench_latency,     &bench_pipelined,
    &bench_crowd,        &bench_frames,       &bench_sight,       &bench_scale,
    &bench_physics,      &bench_unity,        &bench_sections,
};

ll_text *bench_notes(void) {
    static ll_text notes;
    return &notes;
}

double bench_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_now(void) {
    return bench_clock(CLOCK_MONOTONIC);
}

double bench_cpu_now(void) {
    return bench_clock(CLOCK_THREAD_CPUTIME_ID);
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(1);
}

double bench_apart(bench_sample_fn *sample, void *fixture, bench_side side, int variant) {
    double figure = 0;
    int ends[2];
    if (pipe(ends) != 0) bench_fail("cannot make a pipe");
    malloc_trim(0);
    pid_t child = fork();
    if (child == 0) {
        figure = sample(fixture, side, variant);
        _exit(write(ends[1], &figure, sizeof figure) != sizeof figure);
    }
    close(ends[1]);
    if (child < 0 || read(ends[0], &figure, sizeof figure) != sizeof figure)
        bench_fail("the sample's process failed");
    close(ends[0]);
    waitpid(child, NULL, 0);
    return figure;
}

ll_text bench_read(const char *folder, const char *name) {
    ll_text path = {0}, content = {0};
    ll_text_printf(&path, "%s/%s", folder, name);
    FILE *file = fopen(path.data, "rb");
    if (!file) bench_fail("cannot read %s", path.data);
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        ll_text_append(&content, block, size);
    fclose(file);
    ll_text_free(&path);
    return content;
}

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

ll_text bench_make_folder(void) {
    const char *temporary = getenv("TMPDIR");
    ll_text folder = {0};
    ll_text_printf(&folder, "%s/livelink-bench-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder.data)) bench_fail("cannot make a temporary folder: %s", strerror(errno));
    return folder;
}

void bench_remove_folder(const char *folder) {
    enum { DEPTH_MAX = 8 };
    nftw(folder, remove_entry, DEPTH_MAX, FTW_DEPTH | FTW_PHYS);
}

double bench_percentile(double *times, uint32_t count, uint32_t percent) {
    qsort(times, count, sizeof *times, compare_times);
    return times[(uint64_t)count * percent / 100];
}

/* The sides swap places each round, so that neither always inherits the other's caches. */
static void measure(const bench_row *row, void *fixture, double medians[BENCH_SIDES]) {
    double *times[BENCH_SIDES];
    for (bench_side side = 0; side < BENCH_SIDES; side++)
        times[side] = ll_alloc(row->rounds * sizeof(double));
    for (uint32_t round = 0; round < row->rounds; round++) {
        for (uint32_t turn = 0; turn < BENCH_SIDES; turn++) {
            bench_side side = (round + turn) % BENCH_SIDES;
            times[side][round] = row->sample(fixture, side, row->variant);
        }
    }
    for (bench_side side = 0; side < BENCH_SIDES; side++) {
        medians[side] = bench_percentile(times[side], row->rounds, 50);
        ll_free(times[side]);
    }
}

static void print_time(double seconds) {
    static const char *const UNITS[] = {"s", "ms", "µs", "ns"};
    size_t unit = 0;
    for (; seconds < 0.9995 && unit + 1 < LL_COUNT(UNITS); unit++)
        seconds *= 1000;
    printf("%.3g %s", seconds, UNITS[unit]);
}

static void print_sample(const bench_row *row, double sample) {
    if (strncmp(row->name, BENCH_MEMORY, strlen(BENCH_MEMORY)) == 0)
        printf("%.4g MiB", sample / (1 << 20));
    else
        print_time(sample);
}

static bool run_row(const bench_row *row, void *fixture) {
    double medians[BENCH_SIDES];
    measure(row, fixture, medians);
    double ratio = medians[BENCH_WORK] / medians[BENCH_BASELINE];
    bool met = ratio <= row->target;
    printf("| `%s` | %s | ", row->name, row->work);
    print_sample(row, medians[BENCH_WORK]);
    printf(" | %s | ", row->baseline);
    print_sample(row, medians[BENCH_BASELINE]);
    printf(" | %.2f× | ≤ %g× | %s |\n", ratio, row->target, met ? "met" : "**missed**");
    fflush(stdout);
    return met;
}

/* `prefixes` ends with NULL. */
static bool chosen(const bench_row *row, char *const *prefixes) {
    for (char *const *prefix = prefixes; *prefix; prefix++)
        if (strncmp(row->name, *prefix, strlen(*prefix)) == 0) return true;
    return !*prefixes;
}

static uint32_t count_chosen(const bench_suite *suite, char *const *prefixes) {
    if (suite->on_request && !*prefixes) return 0;
    uint32_t count = 0;
    for (const bench_row *row = suite->rows; row->name; row++)
        count += chosen(row, prefixes);
    return count;
}

/* Returns how many targets were met. */
static uint32_t run_suite(const bench_suite *suite, char *const *prefixes) {
    if (count_chosen(suite, prefixes) == 0) return 0;
    uint32_t met = 0;
    void *fixture = suite->open ? suite->open() : NULL;
    for (const bench_row *row = suite->rows; row->name; row++)
        if (chosen(row, prefixes)) met += run_row(row, fixture);
    if (suite->close) suite->close(fixture);
    return met;
}

static uint32_t count_all_chosen(char *const *prefixes) {
    uint32_t count = 0;
    for (size_t i = 0; i < LL_COUNT(SUITES); i++)
        count += count_chosen(SUITES[i], prefixes);
    return count;
}

static int refuse(const char *prefix) {
    fprintf(stderr, "bench: no row starts with \"%s\". The rows are:\n", prefix);
    for (size_t i = 0; i < LL_COUNT(SUITES); i++)
        for (const bench_row *row = SUITES[i]->rows; row->name; row++)
            fprintf(stderr, "  %-24s %s\n", row->name, row->work);
    return 2;
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++)
        if (count_all_chosen((char *[]){arguments[i], NULL}) == 0) return refuse(arguments[i]);

    puts("| Row | Work | Time | Baseline | Time | Ratio | Target | Result |");
    puts("|---|---|--:|---|--:|--:|--:|---|");
    fflush(stdout);
    uint32_t met = 0;
    for (size_t i = 0; i < LL_COUNT(SUITES); i++)
        met += run_suite(SUITES[i], arguments + 1);
    printf("\nTargets met: %u of %u.\n", met, count_all_chosen(arguments + 1));
    fputs(ll_text_string(bench_notes()), stdout);
    return 0;
}
