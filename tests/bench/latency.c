/* From one client's sending an edit to another's seeing it, while the ball shower plays. */
#include <arpa/inet.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "tests/bench/bench.h"
#include "tests/bench/client.h"
#include "tests/bench/remote.h"

enum { EDITS = 4000, REST_US = 700, SHOWER_TICKS = 300, RELAY_TIMES = 3 };
enum { MEDIAN, TAIL };

/* --- The baseline: a process that copies its first connection's bytes to its second --- */

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)handle, (void)suggested;
    static char bytes[1 << 16];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void pass_on(uv_stream_t *from, ssize_t size, const uv_buf_t *buffer) {
    if (size < 0) _exit(0);
    uv_try_write(from->data, &(uv_buf_t){.base = buffer->base, .len = (size_t)size}, 1);
}

static _Noreturn void become_relay(int listener) {
    uv_tcp_t ends[2];
    for (int i = 0; i < 2; i++) {
        uv_tcp_init(uv_default_loop(), &ends[i]);
        uv_tcp_open(&ends[i], accept(listener, NULL, NULL));
        uv_tcp_nodelay(&ends[i], 1);
    }
    ends[0].data = &ends[1];
    uv_read_start((uv_stream_t *)&ends[0], lend_buffer, pass_on);
    _exit(uv_run(uv_default_loop(), UV_RUN_DEFAULT));
}

static pid_t start_relay(client *sender, client *watcher) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 2) ||
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}))
        bench_fail("cannot start the relay");
    pid_t relay = fork();
    if (relay < 0) bench_fail("cannot start the relay");
    if (relay == 0) become_relay(listener);
    close(listener);
    *sender = client_connect(ntohs(address.sin_port));
    *watcher = client_connect(ntohs(address.sin_port));
    return relay;
}

/* --- Measuring --- */

typedef struct figures {
    double median[BENCH_SIDES], tail[BENCH_SIDES];
} figures;

static double time_edit(client *sender, client *watcher, uint32_t serial) {
    ll_text params = {0}, frame = {0};
    ll_text_printf(&params,
                   "{\"ops\":[{\"op\":\"set\",\"id\":\"marker\","
                   "\"path\":\"/components/Transform/position\",\"value\":[%u.5,1,2]}]}",
                   serial);
    client_frame("scene.edit", params.data, &frame);
    usleep(REST_US);
    double start = bench_now();
    client_send(sender, &frame);
    client_receive(watcher);
    double seconds = bench_now() - start;
    ll_text_free(&params);
    ll_text_free(&frame);
    return seconds;
}

static void start_playing(client *sender, client *watcher) {
    ll_text step = {0};
    ll_text_printf(&step, "{\"ticks\":%d}", SHOWER_TICKS);
    cJSON_Delete(
        client_call(sender, "scene.edit", "{\"ops\":[{\"op\":\"create\",\"id\":\"marker\"}]}"));
    cJSON_Delete(client_call(sender, "play.step", step.data));
    cJSON_Delete(client_call(sender, "play.start", "{}"));
    cJSON_Delete(client_call(watcher, "world.subscribe", "{\"entities\":[\"marker\"]}"));
    client_receive(watcher); /* The marker, as it is now. */
    ll_text_free(&step);
}

/* Both rows come from one run, in which the two sides take turns. */
static void *measure(void) {
    remote *server = remote_start_copy("examples/ball-shower", "ball-shower.scene.json");
    client senders[BENCH_SIDES], watchers[BENCH_SIDES];
    pid_t relay = start_relay(&senders[BENCH_BASELINE], &watchers[BENCH_BASELINE]);
    senders[BENCH_WORK] = client_open(remote_port(server));
    watchers[BENCH_WORK] = client_open(remote_port(server));
    start_playing(&senders[BENCH_WORK], &watchers[BENCH_WORK]);

    static double times[BENCH_SIDES][EDITS];
    for (uint32_t i = 0; i < EDITS; i++) {
        for (bench_side side = 0; side < BENCH_SIDES; side++)
            times[side][i] = time_edit(&senders[side], &watchers[side], i);
        client_receive(&senders[BENCH_WORK]);
    }
    figures *found = ll_alloc(sizeof *found);
    for (bench_side side = 0; side < BENCH_SIDES; side++)
        found->median[side] = bench_percentile(times[side], EDITS, 50);
    found->tail[BENCH_WORK] = bench_percentile(times[BENCH_WORK], EDITS, 99);
    found->tail[BENCH_BASELINE] = RELAY_TIMES * found->median[BENCH_BASELINE] +
                                  client_tick_seconds(&senders[BENCH_WORK], "work", "p50", 0);

    for (bench_side side = 0; side < BENCH_SIDES; side++) {
        client_close(&senders[side]);
        client_close(&watchers[side]);
    }
    kill(relay, SIGKILL);
    waitpid(relay, NULL, 0);
    remote_stop(server);
    return found;
}

static double sample(void *fixture, bench_side side, int which) {
    const figures *found = fixture;
    return which == MEDIAN ? found->median[side] : found->tail[side];
}

static const bench_row ROWS[] = {
    {"latency/p50", "An edit, until another client sees it", "A bare libuv relay", RELAY_TIMES, 1,
     sample, MEDIAN},
    {"latency/p99", "The same, at the 99th percentile", "Three times the relay, plus a tick", 1, 1,
     sample, TAIL},
    {0},
};

const bench_suite bench_latency = {measure, ll_free, .rows = ROWS};
