/* What ll_client_poll costs a game's frame, attached to the real server with 10,000 entities. Times
 * are this thread's own, so the server's work and the wait for it do not count. */
#include <cjson/cJSON.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/clients/c/livelink_client.h"
#include "tests/bench/bench.h"
#include "tests/bench/remote.h"
#include "world/base/guid.h"

enum { OBJECTS = 10000, IDLE_POLLS = 1000, FULL_BATCH = 256, ROUNDS = 200, WAIT_SECONDS_MAX = 60 };

static const level LEVEL = {.objects = OBJECTS};

typedef struct attached {
    remote *remote;
    ll_client *client;
    int pair[2];                               /* For the baselines. */
    char ids[FULL_BATCH][LL_ID_BYTES_MAX + 1]; /* Of the first objects. */
    uint32_t id_count, serial, changes;
    float x;
} attached;

static const char *created(void *context, const ll_client_change *change) {
    attached *game = context;
    if (game->id_count < FULL_BATCH)
        ll_copy_text(game->ids[game->id_count++], sizeof *game->ids, change->guid);
    return NULL;
}

static const char *changed(void *context, const ll_client_change *change) {
    attached *game = context;
    game->changes += ll_client_read(change, "Translation/value/0", 0, &game->x);
    return NULL;
}

static void keep_quiet(void *context, const char *message) {
    (void)context, (void)message;
}

static void rest(double since) {
    if (bench_now() - since > WAIT_SECONDS_MAX) bench_fail("the attached game heard nothing");
    poll(NULL, 0, 1);
}

/* Over TCP, as the game's own connection is. */
static void connect_pair(int pair[2]) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *place = (struct sockaddr *)&address;
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    pair[0] = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, place, size) != 0 || listen(listener, 1) != 0 ||
        getsockname(listener, place, &size) != 0 || connect(pair[0], place, size) != 0)
        bench_fail("cannot connect two sockets");
    pair[1] = accept(listener, NULL, NULL);
    close(listener);
}

static void *open_game(void) {
    attached *game = ll_alloc(sizeof *game);
    game->remote = remote_start(&LEVEL);
    ll_text url = {0};
    ll_text_printf(&url, "http://127.0.0.1:%u/", remote_port(game->remote));
    game->client = ll_client_attach(&(ll_client_desc){.url = url.data,
                                                      .context = game,
                                                      .created = created,
                                                      .changed = changed,
                                                      .log = keep_quiet});
    ll_text_free(&url);
    for (double since = bench_now(); !ll_client_is_live(game->client); rest(since))
        ll_client_poll(game->client);
    connect_pair(game->pair);
    return game;
}

static void close_game(void *fixture) {
    attached *game = fixture;
    ll_client_detach(game->client);
    remote_stop(game->remote);
    close(game->pair[0]);
    close(game->pair[1]);
    ll_free(game);
}

static double sample_idle(void *fixture, bench_side side, int variant) {
    (void)variant;
    attached *game = fixture;
    double start = bench_cpu_now();
    for (int i = 0; i < IDLE_POLLS; i++) {
        if (side == BENCH_WORK)
            ll_client_poll(game->client);
        else
            recv(game->pair[0], &(char){0}, 1, MSG_DONTWAIT);
    }
    return (bench_cpu_now() - start) / IDLE_POLLS;
}

/* Sets x of `count` objects. The operations are about the size and shape of the batch. */
static void write_ops(attached *game, uint32_t count, ll_text *ops) {
    ll_text_char(ops, '[');
    for (uint32_t i = 0; i < count; i++) {
        game->serial++;
        ll_text_printf(
            ops,
            "%s{\"op\":\"set\",\"id\":\"%s\",\"path\":\"/components/Transform/position/0\","
            "\"value\":%u.25}",
            i ? "," : "", game->ids[game->serial % FULL_BATCH], game->serial);
    }
    ll_text_char(ops, ']');
}

/* All the frames that take some of the edit's changes. */
static double time_frames(attached *game, uint32_t count) {
    double seconds = 0;
    game->changes = 0;
    for (double since = bench_now(); game->changes < count;) {
        rest(since);
        uint32_t before = game->changes;
        double start = bench_cpu_now();
        ll_client_poll(game->client);
        if (game->changes > before) seconds += bench_cpu_now() - start;
    }
    return seconds;
}

/* The least that any JSON client does: read a message, parse it, and answer. */
static double time_bare_exchange(const attached *game, ll_text *message) {
    send(game->pair[1], message->data, message->size, 0);
    rest(bench_now());
    double start = bench_cpu_now();
    recv(game->pair[0], message->data, message->size, MSG_WAITALL);
    cJSON_Delete(cJSON_Parse(message->data));
    send(game->pair[0], "!", 1, 0);
    double seconds = bench_cpu_now() - start;
    recv(game->pair[1], &(char){0}, 1, 0);
    return seconds;
}

static double sample_changes(void *fixture, bench_side side, int count) {
    attached *game = fixture;
    ll_text ops = {0};
    write_ops(game, (uint32_t)count, &ops);
    if (side == BENCH_WORK) remote_edit(game->remote, ops.data);
    double seconds =
        side == BENCH_WORK ? time_frames(game, (uint32_t)count) : time_bare_exchange(game, &ops);
    ll_text_free(&ops);
    return seconds;
}

static const bench_row ROWS[] = {
    {"attached/idle", "A game's frame with no edit", "One empty read of a socket", 2, ROUNDS,
     sample_idle, 0},
    {"attached/drag", "A game's frame with one change", "Reading, parsing and answering it", 5,
     ROUNDS, sample_changes, 1},
    {"attached/full", "A game's frame with 256 changes", "Reading, parsing and answering them", 5,
     ROUNDS, sample_changes, FULL_BATCH},
    {0},
};

const bench_suite bench_attached = {.open = open_game, .close = close_game, .rows = ROWS};
