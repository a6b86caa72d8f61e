/* A viewport frame of 20,000 falling entities, against a plain loop that packs ids and positions.
 * The loop reads an array of matrices that it has just moved, as the server reads what the tick has
 * just written. The server's side is a whole advance of the service with a frame due: finding the
 * chunks, comparing with what was sent, packing, and handing the frame to the session. */
#include <string.h>

#include "protocol/pacer.h"
#include "protocol/state.h"
#include "tests/bench/bench.h"
#include "tests/unit/support/memory_host.h"

enum { ENTITIES = 20000, ROUNDS = 101, BYTES_PER_ENTITY_MAX = 16 };

/* So light that none reaches the bottom, and rests there, while the row runs. */
static const char BALL[] =
    "{\"livelink\": 1, \"objects\": [{\"id\": \"ball\", \"components\": {"
    "\"MeshRenderer\": {\"mesh\": \"sphere\"}, \"Gravity\": {\"mass\": 0.1}}}]}";
static const char SCENE[] =
    "{\"livelink\": 1, \"objects\": [{\"id\": \"shower\", \"components\": {"
    "\"Spawner\": {\"prefab\": \"ball.scene.json\", \"count\": 20000, \"radius\": 20}}}]}";
static const char SUBSCRIBE[] =
    "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"viewport.subscribe\", \"params\": "
    "{\"components\": [\"RenderMesh\", \"RenderSprite\", \"Light\", \"Camera\", "
    "\"ParticleEmitter\"]}}";

typedef struct shower {
    ll_host *host;
    ll_service *service;
    ll_session *session;
    uint64_t now_ns;
    size_t bytes; /* Of the last round's frames. */

    uint32_t ids[ENTITIES];
    ll_mat4 matrices[ENTITIES];
    struct packed {
        uint32_t id;
        float position[3];
    } packed[ENTITIES];
} shower;

static uint64_t read_clock(void *context) {
    return ((const shower *)context)->now_ns;
}

static void count_bytes(void *context, ll_message_kind kind, const char *data, size_t size) {
    (void)data;
    if (kind == LL_MESSAGE_BINARY) ((shower *)context)->bytes += size;
}

static double time_frame(shower *shower) {
    ll__service_tick(shower->service);
    shower->now_ns += LL_SECOND_NS / 30;
    shower->bytes = 0;
    double start = bench_cpu_now();
    while (ll_service_advance(shower->service) <= shower->now_ns)
        continue;
    return bench_cpu_now() - start;
}

static double time_plain_loop(shower *shower) {
    for (uint32_t i = 0; i < ENTITIES; i++)
        shower->matrices[i].m[13] -= 0.01F;
    double start = bench_cpu_now();
    for (uint32_t i = 0; i < ENTITIES; i++) {
        shower->packed[i].id = shower->ids[i];
        memcpy(shower->packed[i].position, &shower->matrices[i].m[12], 3 * sizeof(float));
    }
    return bench_cpu_now() - start;
}

static double sample(void *fixture, bench_side side, int variant) {
    (void)variant;
    shower *shower = fixture;
    if (side == BENCH_BASELINE) return time_plain_loop(shower);
    double seconds = time_frame(shower);
    if (shower->bytes < (size_t)ENTITIES * 8) bench_fail("some entities did not fall");
    return seconds;
}

static void *open_shower(void) {
    shower *shower = ll_alloc(sizeof *shower);
    shower->host = memory_host_create();
    memory_host_put(shower->host, "ball.scene.json", BALL);
    memory_host_put(shower->host, "main.scene.json", SCENE);
    ll_diagnostics problems = {0};
    ll_service_desc desc = {.link = {.host = shower->host, .path = "main.scene.json"},
                            .context = shower,
                            .now_ns = read_clock};
    shower->service = ll_service_create(&desc, &problems);
    if (!shower->service) bench_fail("in the scene: %s", problems.list.items[0].error.message);
    shower->session = ll_session_open(
        shower->service,
        &(ll_session_desc){.context = shower, .streams = true, .send = count_bytes});
    ll_session_receive(shower->session, SUBSCRIBE, strlen(SUBSCRIBE));
    for (int i = 0; i < 5; i++)
        time_frame(shower);
    for (uint32_t i = 0; i < ENTITIES; i++)
        shower->ids[i] = i;
    return shower;
}

static void close_shower(void *fixture) {
    shower *shower = fixture;
    double each = (double)shower->bytes / ENTITIES;
    ll_text_printf(bench_notes(),
                   "A viewport frame takes %.2f bytes for each falling entity; the target of at "
                   "most %d is %s.\n",
                   each, BYTES_PER_ENTITY_MAX, each <= BYTES_PER_ENTITY_MAX ? "met" : "**missed**");
    ll_session_close(shower->session);
    ll_service_destroy(shower->service);
    memory_host_destroy(shower->host);
    ll_free(shower);
}

static const bench_row ROWS[] = {
    {"viewport/frame", "A viewport frame of 20,000 falling entities",
     "A plain loop that packs ids and positions", 3, ROUNDS, sample, 0},
    {0},
};

const bench_suite bench_frames = {open_shower, close_shower, .rows = ROWS};
