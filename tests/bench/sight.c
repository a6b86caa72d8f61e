/* Turning a viewport's camera among 1,000,000 entities that stand still, against a plain loop that
 * tests a packed sphere for each against the same planes. The server's side is all of a
 * `viewport.look`, with the frames for what has come into sight or left it. */

#include <string.h>

#include "protocol/state.h"
#include "protocol/viewport/lens.h"
#include "tests/bench/bench.h"
#include "tests/unit/support/memory_host.h"
#include "world/features/render/render.h"

enum {
    BLOCKS_ACROSS = 40,
    BLOCK_METRES = 100,
    LOOKS = 5,
    PER_LOOK = 125,
    ENTITIES = BLOCKS_ACROSS * BLOCKS_ACROSS * LOOKS * PER_LOOK,
    ROUNDS = 45,
};

/* The row's turn brings few entities in or out, so that it times the search and not the sending. */
static const double MIN_SIZE = 0.001, ROW_DEGREES = 0.1, WIDE_DEGREES = 2;

typedef struct town {
    ll_host *host;
    ll_service *service;
    ll_session *session;
    double degrees, clip[16];
    size_t bytes;
    uint32_t count, seen;
    ll_ball balls[ENTITIES];
} town;

static void count_bytes(void *context, ll_message_kind kind, const char *data, size_t size) {
    (void)data;
    if (kind == LL_MESSAGE_BINARY) ((town *)context)->bytes += size;
}

static uint64_t stopped_clock(void *context) {
    (void)context;
    return 0;
}

/* From the middle of the town: 90 degrees wide, 53 high, and without end. */
static double turn(town *town, double degrees, const char *method, const char *params) {
    double s, c;
    ll_sincos_degrees(town->degrees += degrees, &s, &c);
    const double clip[16] = {c, 0, -s, -s, 0, 2, 0, 0, -s, 0, -c, -c, 0, 0, -1, 0};
    memcpy(town->clip, clip, sizeof clip);
    ll_text request = {0};
    ll_text_printf(&request,
                   "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"%s\", \"params\": {%s, "
                   "\"minSize\": %g, \"camera\": [",
                   method, params, MIN_SIZE);
    for (size_t i = 0; i < LL_COUNT(clip); i++)
        ll_text_printf(&request, "%.9g%s", clip[i], i + 1 < LL_COUNT(clip) ? "," : "]}}");
    town->bytes = 0;
    double start = bench_cpu_now();
    ll_session_receive(town->session, request.data, request.size);
    while (ll_service_advance(town->service) == 0)
        continue;
    double seconds = bench_cpu_now() - start;
    ll_text_free(&request);
    if (!town->bytes) bench_fail("nothing came into sight");
    return seconds;
}

static double sample(void *fixture, bench_side side, int variant) {
    (void)variant;
    town *town = fixture;
    if (side == BENCH_WORK) return turn(town, ROW_DEGREES, "viewport.look", "\"subscription\": 1");
    ll_lens lens;
    ll__lens_make(&lens, town->clip, 0, MIN_SIZE);
    double start = bench_cpu_now();
    uint32_t seen = 0;
    for (uint32_t i = 0; i < ENTITIES; i++)
        seen += ll__lens_sees(&lens, &town->balls[i]);
    town->seen = seen;
    return bench_cpu_now() - start;
}

/* A block's own colours keep it in chunks of its own, as a section's tag does. */
static void build_block(town *town, ll_world *world, int block) {
    ll_type_id translation = ll_world_type(world, "Translation");
    ll_type_id mesh = ll_world_type(world, "RenderMesh");
    const ll_blob *cube = ll_blob_make(ll_world_pool(world), "cube", strlen("cube"));
    int west = (block % BLOCKS_ACROSS - BLOCKS_ACROSS / 2) * BLOCK_METRES;
    int north = (block / BLOCKS_ACROSS - BLOCKS_ACROSS / 2) * BLOCK_METRES;
    for (int look = 0; look < LOOKS; look++) {
        ll_render_mesh drawn = {.mesh = cube, .color = {(float)block, (float)look, 0, 1}};
        for (int i = 0; i < PER_LOOK; i++) {
            ll_vec3 at = {(float)(west + i * 37 % BLOCK_METRES), (float)(look * 10 + i % 10),
                          (float)(north + i * 61 % BLOCK_METRES)};
            const ll_component parts[] = {
                {translation, &at}, {mesh, &drawn}, {ll_world_type(world, "LocalToWorld"), NULL}};
            ll_world_spawn(world, &(ll_spawn_desc){.components = parts, .component_count = 3},
                           NULL);
            town->balls[town->count++] = (ll_ball){at, 0.866F, 0.866F};
        }
    }
    ll_blob_release(cube);
}

static void *open_town(void) {
    town *town = ll_alloc(sizeof *town);
    town->host = memory_host_create();
    memory_host_put(town->host, "main.scene.json", "{\"livelink\": 1, \"objects\": []}");
    ll_diagnostics problems = {0};
    ll_service_desc desc = {.link = {.host = town->host, .path = "main.scene.json"},
                            .now_ns = stopped_clock};
    town->service = ll_service_create(&desc, &problems);
    if (!town->service) bench_fail("in the scene: %s", problems.list.items[0].error.message);
    ll_world *world = ll_link_world(ll_service_link(town->service));
    for (int block = 0; block < BLOCKS_ACROSS * BLOCKS_ACROSS; block++)
        build_block(town, world, block);
    ll_world_settle(world);
    town->session = ll_session_open(
        town->service, &(ll_session_desc){.context = town, .streams = true, .send = count_bytes});
    turn(town, 0, "viewport.subscribe", "\"components\": [\"RenderMesh\"]");
    return town;
}

static void close_town(void *fixture) {
    town *town = fixture;
    double wide = turn(town, WIDE_DEGREES, "viewport.look", "\"subscription\": 1");
    ll_text_printf(bench_notes(),
                   "The turning camera sees %u of the entities. A turn of %g degrees takes %.1f "
                   "ms, and sends %zu KiB.\n",
                   town->seen, WIDE_DEGREES, wide * 1000, town->bytes >> 10);
    ll_session_close(town->session);
    ll_service_destroy(town->service);
    memory_host_destroy(town->host);
    ll_free(town);
}

static const bench_row ROWS[] = {
    {"viewport/turn", "Turn a viewport's camera among 1,000,000 still entities",
     "A plain loop that tests each against the frustum", 1, ROUNDS, sample, 0},
    {0},
};

const bench_suite bench_sight = {open_town, close_town, .rows = ROWS};
