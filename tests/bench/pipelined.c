/* Edits from many clients that do not wait for their replies. */
#include <string.h>

#include "tests/bench/bench.h"
#include "tests/bench/client.h"
#include "tests/bench/remote.h"
#include "tests/unit/support/random.h"

enum { CLIENTS = 16, EDITS_EACH = 200, ROUNDS = 21 };

static const level LEVEL = {.objects = 1000};

typedef struct fixture {
    remote *server;
    client clients[CLIENTS];
    uint32_t serial;
} fixture;

static void write_edits(fixture *load, ll_text *frames) {
    for (int i = 0; i < EDITS_EACH; i++) {
        uint32_t serial = load->serial++;
        level_edit edit = {LEVEL_SET, test_below(&(test_random){serial}, LEVEL.objects),
                           .serial = serial};
        ll_text params = {0};
        ll_text_add(&params, "{\"ops\":");
        level_write_edit(&LEVEL, &edit, &params);
        ll_text_char(&params, '}');
        client_frame("scene.edit", params.data, frames);
        ll_text_free(&params);
    }
}

static void send_and_await(fixture *load, const ll_text *frames) {
    for (int c = 0; c < CLIENTS; c++)
        client_send(&load->clients[c], &frames[c]);
    for (int reply = 0; reply < CLIENTS * EDITS_EACH; reply++) {
        ll_span text = client_receive(&load->clients[reply / EDITS_EACH]);
        if (!memmem(text.data, text.size, "\"result\"", strlen("\"result\"")))
            bench_fail("an edit was answered by %.*s", (int)text.size, text.data);
    }
}

static void parse(const ll_text *frames) {
    for (int c = 0; c < CLIENTS; c++) {
        client reader = {.input = frames[c]};
        for (int i = 0; i < EDITS_EACH; i++) {
            ll_span text = client_receive(&reader);
            cJSON *request = cJSON_ParseWithLength(text.data, text.size);
            if (!request) bench_fail("cJSON refuses a request");
            cJSON_Delete(request);
        }
    }
}

static double sample(void *context, bench_side side, int variant) {
    (void)variant;
    ll_text frames[CLIENTS] = {{0}};
    for (int c = 0; c < CLIENTS; c++)
        write_edits(context, &frames[c]);
    double start = bench_now();
    if (side == BENCH_WORK)
        send_and_await(context, frames);
    else
        parse(frames);
    double seconds = bench_now() - start;
    for (int c = 0; c < CLIENTS; c++)
        ll_text_free(&frames[c]);
    return seconds / (CLIENTS * EDITS_EACH);
}

static void *open_fixture(void) {
    fixture *load = ll_alloc(sizeof *load);
    load->server = remote_start(&LEVEL);
    for (int c = 0; c < CLIENTS; c++)
        load->clients[c] = client_open(remote_port(load->server));
    return load;
}

static void close_fixture(void *context) {
    fixture *load = context;
    for (int c = 0; c < CLIENTS; c++)
        client_close(&load->clients[c]);
    remote_stop(load->server);
    ll_free(load);
}

static const bench_row ROWS[] = {
    {"pipelined", "Each edit of 16 clients that do not wait", "cJSON parses the request", 5, ROUNDS,
     sample, 0},
    {0},
};

const bench_suite bench_pipelined = {open_fixture, close_fixture, .rows = ROWS};
