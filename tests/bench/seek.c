/* Seeking in a ten-minute recording of the ball shower, against the ticks that it may cost. */
#include <stdio.h>

#include "diff/recording/player.h"
#include "diff/recording/recorder.h"
#include "tests/bench/bench.h"
#include "tests/unit/support/memory_host.h"

enum { TICKS = 10 * 60 * LL_TICKS_PER_SECOND, KEYFRAMES = TICKS / LL_KEYFRAME_TICKS, ROUNDS = 9 };

typedef struct shower {
    ll_host *host;
    ll_player *player;
    uint64_t turns[BENCH_SIDES];
} shower;

static void *open_text(void *text, const char *path, ll_error *error) {
    (void)path, (void)error;
    return text;
}

static bool write_text(void *text, ll_text *lines, ll_error *error) {
    (void)error;
    ll_text_append(text, lines->data, lines->size);
    return true;
}

static bool close_text(void *text, ll_error *error) {
    (void)text, (void)error;
    return true;
}

static void put_example(ll_host *host, const char *name) {
    ll_text content = bench_read("examples/ball-shower", name);
    memory_host_put_bytes(host, name, content.data, content.size);
    ll_text_free(&content);
}

static void *open_shower(void) {
    shower *fixture = ll_alloc(sizeof *fixture);
    fixture->host = memory_host_create();
    put_example(fixture->host, "ball-shower.scene.json");
    put_example(fixture->host, "ball.scene.json");
    ll_link_desc desc = {.host = fixture->host, .path = "ball-shower.scene.json"};
    ll_diagnostics problems = {0};
    ll_link *link = ll_link_open(&desc, &problems);
    if (!link) bench_fail("the ball shower does not load");

    ll_text text = {0};
    ll_error error;
    ll_recorder recorder = {
        .sink = {&text, .open = open_text, .write = write_text, .close = close_text}};
    ll_recorder_follow(&recorder, link);
    ll_recorder_start(&recorder, "shower.jsonl", &error);
    for (int tick = 0; tick < TICKS; tick++) {
        ll_link_tick(link);
        ll_recorder_ticked(&recorder);
    }
    ll_recorder_follow(&recorder, NULL);
    ll_link_close(link);
    ll_diagnostics_free(&problems);
    fixture->player = ll_player_open(&(ll_player_desc){.link = desc}, &text, &error);
    if (!fixture->player) bench_fail("%s", error.message);
    return fixture;
}

static void close_shower(void *fixture) {
    shower *state = fixture;
    ll_player_close(state->player);
    memory_host_destroy(state->host);
    ll_free(state);
}

static void seek(ll_player *player, uint64_t position) {
    ll_error error;
    if (!ll_player_seek(player, position, &error)) bench_fail("%s", error.message);
    if (player->mismatch.code) bench_fail("%s", player->mismatch.message);
}

/* Each seek starts from the recording's start, and goes to the worst place in its stretch. */
static double sample(void *fixture, bench_side side, int variant) {
    (void)variant;
    shower *state = fixture;
    ll_player *player = state->player;
    uint64_t keyframe = (1 + state->turns[side]++ * 47 % (KEYFRAMES - 2)) * LL_KEYFRAME_TICKS;
    seek(player, 0);
    double started = bench_now();
    seek(player, side == BENCH_WORK ? keyframe + LL_KEYFRAME_TICKS - 1 : keyframe);
    for (int tick = 0; side == BENCH_BASELINE && tick < LL_SEEK_TICKS_MAX; tick++)
        ll_player_step(player);
    return bench_now() - started;
}

static const bench_row ROWS[] = {
    {"seek", "Seek anywhere in ten minutes of the ball shower", "Load a keyframe, play 300 ticks",
     1, ROUNDS, sample, 0},
    {0},
};

const bench_suite bench_seek = {.open = open_shower, .close = close_shower, .rows = ROWS};
