/* Whether clients hold up the game: how late ticks end, with a crowd of them and with none. And
 * what a server costs when nothing happens. */
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/bench/bench.h"
#include "tests/bench/client.h"
#include "tests/bench/remote.h"

enum { SUBSCRIBERS = 100, MOVERS = 20, SECONDS = 5, ROUNDS = 3, ALLOWANCE_US = 2000 };
enum { SETTLING_SECONDS = 1, IDLE_SECONDS = 2 };

static const level LEVEL = {.objects = 1000000, .plain = true};

static void drain(const client *subscribers) {
    struct pollfd ready[SUBSCRIBERS];
    for (int i = 0; i < SUBSCRIBERS; i++)
        ready[i] = (struct pollfd){subscribers[i].socket, POLLIN, 0};
    poll(ready, SUBSCRIBERS, 0);
    static char bytes[1 << 16];
    for (int i = 0; i < SUBSCRIBERS; i++)
        if (ready[i].revents && recv(ready[i].fd, bytes, sizeof bytes, 0) <= 0)
            bench_fail("a subscriber was dropped");
}

/* Round and round the world, a thousand entities at a time. */
static void page_for(client *pager, const client *subscribers, double seconds) {
    ll_text params = {0};
    cJSON *page = NULL;
    for (double end = bench_now() + seconds; bench_now() < end; drain(subscribers)) {
        const char *cursor = ll_json_text(page, "cursor");
        ll_text_truncate(&params, 0);
        ll_text_printf(&params,
                       cursor ? "{\"limit\":1000,\"cursor\":\"%s\"}" : "{\"limit\":1000%s}",
                       cursor ? cursor : "");
        cJSON_Delete(page);
        page = client_call(pager, "world.query", params.data);
    }
    cJSON_Delete(page);
    ll_text_free(&params);
}

static double time_with_crowd(uint16_t port, client *pager) {
    client subscribers[SUBSCRIBERS];
    for (int i = 0; i < SUBSCRIBERS; i++) {
        subscribers[i] = client_open(port);
        cJSON_Delete(client_call(&subscribers[i], "world.subscribe", "{\"all\":[\"Gravity\"]}"));
    }
    client deaf = client_open(port);
    cJSON_Delete(client_call(&deaf, "world.subscribe", "{}"));
    page_for(pager, subscribers, SETTLING_SECONDS + SECONDS);
    double late = client_tick_seconds(pager, "response", "p99", SECONDS * 60);
    client_close(&deaf);
    for (int i = 0; i < SUBSCRIBERS; i++)
        client_close(&subscribers[i]);
    return late;
}

static double sample_lateness(void *server, bench_side side, int variant) {
    (void)variant;
    client pager = client_open(remote_port(server));
    cJSON_Delete(client_call(&pager, "play.start", "{}"));
    double late = ALLOWANCE_US * 1e-6;
    if (side == BENCH_WORK) {
        late = time_with_crowd(remote_port(server), &pager);
    } else {
        sleep(SETTLING_SECONDS + SECONDS);
        late += client_tick_seconds(&pager, "response", "p99", SECONDS * 60);
    }
    cJSON_Delete(client_call(&pager, "play.pause", "{}"));
    client_close(&pager);
    return late;
}

static double sample_idling(void *server, bench_side side, int variant) {
    (void)variant;
    if (side == BENCH_BASELINE) return IDLE_SECONDS;
    client watcher = client_open(remote_port(server));
    cJSON_Delete(client_call(&watcher, "world.subscribe", "{\"all\":[\"Gravity\"]}"));
    sleep(SETTLING_SECONDS);
    double before = remote_cpu_seconds(server);
    sleep(IDLE_SECONDS);
    client_close(&watcher);
    return remote_cpu_seconds(server) - before;
}

static void *open_fixture(void) {
    remote *server = remote_start(&LEVEL);
    for (int i = 0; i < MOVERS; i++)
        remote_edit(server, "[{\"op\":\"create\",\"components\":{\"Gravity\":{}}}]");
    return server;
}

static void close_fixture(void *server) {
    remote_stop(server);
}

static const bench_row ROWS[] = {
    {"idle", "Processor time of a stopped server with a subscriber", "The time that passed", 0.001,
     1, sample_idling, 0},
    {"crowd",
     "A tick's p99, while a client pages through 1,000,000 entities, 100 subscribe and one "
     "never reads",
     "With no clients, plus 2 ms", 1, ROUNDS, sample_lateness, 0},
    {0},
};

const bench_suite bench_crowd = {open_fixture, close_fixture, .rows = ROWS};
