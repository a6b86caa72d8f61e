/* LOD, triggers and the light pool in a city of a million entities, whose blocks come and go as a
 * viewer flies over it. The baseline is the loop that anyone would write for the LOD groups alone,
 * and the world's levels are checked against it. */
#include <math.h>
#include <string.h>

#include "tests/bench/bench.h"
#include "tests/unit/support/random.h"
#include "world/base/pool.h"
#include "world/ecs/world.h"
#include "world/features/features.h"
#include "world/features/lod/lod.h"
#include "world/features/triggers/triggers.h"
#include "world/features/viewer/viewer.h"
#include "world/module/registry.h"

enum { SIDE = 24, BLOCKS = SIDE * SIDE, BLOCK_METRES = 100, TICKS_A_COLUMN = 60 };
enum { GROUPS = 520, LIGHTS = 90, BOXES = 10, PLAIN = 80 }; /* In each block. */
enum { BLOCK_ENTITIES = 3 * GROUPS + LIGHTS + BOXES + PLAIN, VISITORS = 5000, ROUNDS = 15 };

static const float HEIGHTS[] = {0.1F, 0.02F};

typedef struct plain_group {
    ll_vec3 center;
    float size;
    uint32_t level;
    ll_entity entity;
} plain_group;

typedef struct city {
    ll_pool *pool;
    ll_schema *schema;
    ll_world *world;
    test_random random;
    ll_entity viewer, visitors[VISITORS], blocks[BLOCKS][BLOCK_ENTITIES];
    plain_group groups[BLOCKS * GROUPS];
    uint32_t blocks_loaded, ticks;
    double times[(ROUNDS + 2) * TICKS_A_COLUMN];
} city;

static ll_component component(const city *c, const char *type, const void *value) {
    return (ll_component){ll_world_type(c->world, type), value};
}

static ll_mat4 at(ll_vec3 position) {
    return ll_mat4_from_pose(&(ll_pose){position, {0, 0, 0, 1}, {1, 1, 1}});
}

static ll_entity spawn(city *c, ll_vec3 position, ll_component first, ll_component second) {
    ll_mat4 matrix = at(position);
    const ll_component all[] = {component(c, "LocalToWorld", &matrix), first, second};
    ll_entity entity;
    ll_world_spawn(c->world, &(ll_spawn_desc){NULL, all, .component_count = second.type ? 3 : 2},
                   &entity);
    return entity;
}

static ll_vec3 somewhere_in(city *c, uint32_t block) {
    uint32_t column = block / SIDE, row = block % SIDE;
    return (ll_vec3){((float)column + test_float(&c->random, 0, 1)) * BLOCK_METRES,
                     test_float(&c->random, 0, 120),
                     ((float)row + test_float(&c->random, 0, 1)) * BLOCK_METRES};
}

static void add_group(city *c, plain_group *group, ll_vec3 position, ll_entity made[3]) {
    ll_lod_mesh meshes[2];
    for (uint32_t i = 0; i < 2; i++) {
        made[i] = spawn(c, position, component(c, "RenderMesh", NULL), (ll_component){0});
        meshes[i] = (ll_lod_mesh){ll_entity_guid(c->world, made[i]), 1U << i};
    }
    ll_lod_levels levels = {test_float(&c->random, 2, 30), .heights = {(void *)HEIGHTS, 2, 2},
                            .meshes = {meshes, 2, 2}};
    made[2] =
        spawn(c, position, component(c, "LodLevels", &levels), component(c, "LodLevel", NULL));
    *group = (plain_group){position, levels.size, 0, made[2]};
}

/* It takes the place of the one that is farthest behind. */
static void load_block(city *c) {
    uint32_t block = c->blocks_loaded++, place = block % BLOCKS;
    ll_entity *next = c->blocks[place];
    for (uint32_t i = 0; i < BLOCK_ENTITIES; i++)
        ll_entity_destroy(c->world, next[i]);
    for (uint32_t i = 0; i < GROUPS; i++, next += 3)
        add_group(c, &c->groups[place * GROUPS + i], somewhere_in(c, block), next);
    for (uint32_t i = 0; i < LIGHTS; i++)
        *next++ = spawn(c, somewhere_in(c, block), component(c, "Light", NULL),
                        component(c, "PooledLight", NULL));
    for (uint32_t i = 0; i < BOXES; i++) {
        float size = test_float(&c->random, 4, 30);
        *next++ = spawn(c, somewhere_in(c, block),
                        component(c, "BoxTrigger", &(ll_box_trigger){.size = {size, size, size}}),
                        (ll_component){0});
    }
    for (uint32_t i = 0; i < PLAIN; i++)
        *next++ =
            spawn(c, somewhere_in(c, block), component(c, "RenderMesh", NULL), (ll_component){0});
}

static void do_nothing(const ll_tick *tick) {
    (void)tick;
}

/* The others keep their names, which these are ordered by. */
static void keep_only_the_measured(ll_registry *registry) {
    LL_VEC_EACH (ll_system_desc, system, &registry->systems) {
        if (strcmp(system->name, "Lod") != 0 && strcmp(system->name, "LightPool") != 0 &&
            strcmp(system->name, "Triggers") != 0 && strcmp(system->name, "Viewer") != 0)
            *system = (ll_system_desc){system->name, system->group, .run = do_nothing};
    }
}

static void *open_city(void) {
    city *c = ll_alloc(sizeof *c);
    c->pool = ll_pool_create();
    c->schema = ll_schema_create(c->pool);
    ll_registry registry = {.schema = c->schema};
    ll_error error;
    if (!ll_registry_load(&registry, ll_features_module, &error)) bench_fail("%s", error.message);
    keep_only_the_measured(&registry);
    c->world = ll_world_create(&(ll_world_desc){.schema = c->schema,
                                                .systems = registry.systems.items,
                                                .system_count = registry.systems.count,
                                                .threads = 1},
                               &error);
    if (!c->world) bench_fail("%s", error.message);
    ll_registry_free(&registry);

    const float middle = SIDE * BLOCK_METRES / 2.0F;
    c->viewer =
        spawn(c, (ll_vec3){middle, 60, middle}, component(c, "Viewer", NULL), (ll_component){0});
    for (uint32_t i = 0; i < VISITORS; i++)
        c->visitors[i] = spawn(c, somewhere_in(c, test_below(&c->random, BLOCKS)),
                               component(c, "TriggerVisitor", NULL), (ll_component){0});
    while (c->blocks_loaded < BLOCKS)
        load_block(c);
    ll_world_tick(c->world);
    return c;
}

static void close_city(void *fixture) {
    city *c = fixture;
    if (c->ticks)
        ll_text_printf(bench_notes(), "city/systems: the 99th percentile of %u ticks is %.2f ms.\n",
                       c->ticks, 1000 * bench_percentile(c->times, c->ticks, 99));
    ll_world_destroy(c->world);
    ll_schema_destroy(c->schema);
    ll_pool_destroy(c->pool);
    ll_free(c);
}

static ll_mat4 *matrix_of(const city *c, ll_entity entity) {
    return ll_entity_write(c->world, entity, ll_world_type(c->world, "LocalToWorld"));
}

static double fly_a_column(city *c) {
    const float step = (float)BLOCK_METRES / TICKS_A_COLUMN;
    double total = 0;
    for (uint32_t i = 0; i < TICKS_A_COLUMN; i++) {
        if (i * SIDE % TICKS_A_COLUMN < SIDE) load_block(c);
        matrix_of(c, c->viewer)->m[12] += step;
        for (uint32_t v = 0; v < VISITORS; v++)
            matrix_of(c, c->visitors[v])->m[12] += step;
        double start = bench_cpu_now();
        ll_world_tick(c->world);
        double took = bench_cpu_now() - start;
        if (c->ticks < sizeof c->times / sizeof *c->times) c->times[c->ticks++] = took;
        total += took;
    }
    return total / TICKS_A_COLUMN;
}

static double test_every_group(city *c) {
    ll_viewpoint view = ll_viewpoint_make(matrix_of(c, c->viewer), NULL, 1);
    double start = bench_cpu_now();
    for (plain_group *it = c->groups; it < c->groups + (size_t)BLOCKS * GROUPS; it++) {
        float x = it->center.x - view.position.x, y = it->center.y - view.position.y,
              z = it->center.z - view.position.z;
        float height = it->size / (sqrtf(x * x + y * y + z * z) * 2 * view.tan_half_fov);
        for (it->level = 0; it->level < 2 && height <= HEIGHTS[it->level];)
            it->level++;
    }
    double took = bench_cpu_now() - start;
    uint32_t differing = 0; /* Rounding may decide a few otherwise. */
    ll_type_id type = ll_world_type(c->world, "LodLevel");
    for (const plain_group *it = c->groups; it < c->groups + (size_t)BLOCKS * GROUPS; it++)
        differing += *(const uint32_t *)ll_entity_get(c->world, it->entity, type) != it->level;
    if (differing > 3) bench_fail("%u groups are at another level than they should be", differing);
    return took;
}

static double sample(void *fixture, bench_side side, int variant) {
    (void)variant;
    return side == BENCH_WORK ? fly_a_column(fixture) : test_every_group(fixture);
}

static const bench_row ROWS[] = {
    {"city/systems", "LOD, triggers and the light pool, among 1,000,000 entities",
     "The obvious loop over the LOD groups alone", 1.5, ROUNDS, sample, 0},
    {0},
};

const bench_suite bench_city_systems = {open_city, close_city, .rows = ROWS};
