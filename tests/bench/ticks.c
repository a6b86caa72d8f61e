/* A tick of the built-in systems, against the loops that anyone would write over C arrays. Both
 * sides start from the same bodies, and the plain side's results are checked against the world's.
 */
#include <math.h>

#include "tests/bench/bench.h"
#include "tests/unit/support/random.h"
#include "world/base/pool.h"
#include "world/ecs/world.h"
#include "world/features/motion/motion.h"
#include "world/features/transform/transform.h"
#include "world/module/registry.h"

enum { WARM_TICKS = 300, BODIES_A_SAMPLE = 2000000, ROUNDS = 31, TREE_ENTITIES = 10 };

typedef struct setup {
    uint32_t count, threads;
    bool falls, matrices, trees;
} setup;

enum { FALL_FEW, FALL_MANY, BOTH_FEW, BOTH_MANY, BOTH_THREADED, HIERARCHY, STILL, SETUPS };

static const setup SETUP[SETUPS] = {
    [FALL_FEW] = {20000, 1, .falls = true},
    [FALL_MANY] = {1000000, 1, .falls = true},
    [BOTH_FEW] = {20000, 1, .falls = true, .matrices = true},
    [BOTH_MANY] = {1000000, 1, .falls = true, .matrices = true},
    [BOTH_THREADED] = {1000000, 2, .falls = true, .matrices = true},
    [HIERARCHY] = {100000, 1, .falls = true, .matrices = true, .trees = true},
    [STILL] = {1000000, 1, .matrices = true},
};

/* --- The obvious loops --- */

/* Roots come first and have the bodies; each child comes after its parent. */
typedef struct arrays {
    uint32_t roots, count;
    ll_gravity *bodies;
    ll_vec3 *positions;
    ll_quat *rotations;
    uint32_t *parents;
    ll_mat4 *matrices;
    test_random random;
} arrays;

static void plain_gravity(arrays *plain) {
    const float dt = 1.0F / LL_TICKS_PER_SECOND;
    for (uint32_t i = 0; i < plain->roots; i++) {
        ll_gravity *body = &plain->bodies[i];
        if (body->delay > 0) {
            body->delay -= dt;
            continue;
        }
        body->velocity -= 9.81F * body->mass * dt;
        plain->positions[i].y += body->velocity * dt;
        if (plain->positions[i].y >= -20) continue;
        plain->positions[i].y = 20;
        *body = (ll_gravity){body->mass, test_float(&plain->random, 0, 5), 0};
    }
}

static inline ll_mat4 plain_matrix(ll_vec3 p, ll_quat q) {
    return (ll_mat4){{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z),
                      2 * (q.x * q.z - q.w * q.y), 0, 2 * (q.x * q.y - q.w * q.z),
                      1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.w * q.x), 0,
                      2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
                      1 - 2 * (q.x * q.x + q.y * q.y), 0, p.x, p.y, p.z, 1}};
}

static void plain_matrices(arrays *plain) {
    for (uint32_t i = 0; i < plain->roots; i++)
        plain->matrices[i] = plain_matrix(plain->positions[i], plain->rotations[i]);
    for (uint32_t i = plain->roots; i < plain->count; i++) {
        ll_mat4 local = plain_matrix(plain->positions[i], plain->rotations[i]);
        ll_mat4 parent = plain->matrices[plain->parents[i]];
        for (int column = 0; column < 16; column += 4)
            for (int row = 0; row < 4; row++)
                plain->matrices[i].m[column + row] = parent.m[row] * local.m[column] +
                                                     parent.m[4 + row] * local.m[column + 1] +
                                                     parent.m[8 + row] * local.m[column + 2] +
                                                     parent.m[12 + row] * local.m[column + 3];
    }
}

/* A tree is a root, its three children, and two children of each of those. */
static arrays plain_create(const setup *with) {
    uint32_t count = with->count;
    arrays plain = {with->trees ? count / TREE_ENTITIES : count, count,
                    ll_alloc(count * sizeof(ll_gravity)),        ll_alloc(count * sizeof(ll_vec3)),
                    ll_alloc(count * sizeof(ll_quat)),           ll_alloc(count * sizeof(uint32_t)),
                    ll_alloc(count * sizeof(ll_mat4)),           {1}};
    test_random *random = &plain.random;
    for (uint32_t i = 0; i < count; i++) {
        plain.bodies[i] = (ll_gravity){test_float(random, 0.5F, 2), test_float(random, 0, 5), 0};
        plain.positions[i] = (ll_vec3){test_float(random, -9, 9), 20, test_float(random, -9, 9)};
        plain.rotations[i] = ll_quat_from_axis_angle((ll_vec3){1, 2, 3}, test_below(random, 360));
        if (i < plain.roots) continue;
        uint32_t tree = (i - plain.roots) / (TREE_ENTITIES - 1);
        uint32_t below_child = (i - plain.roots) % 3;
        plain.parents[i] = below_child ? i - below_child : tree;
    }
    return plain;
}

/* --- The world --- */

typedef struct fixture {
    const setup *with; /* NULL while there is none. */
    arrays plain;
    ll_pool *pool;
    ll_registry registry;
    ll_world *world;
} fixture;

static void spawn_like(fixture *both, uint32_t i) {
    const arrays *plain = &both->plain;
    ll_world *world = both->world;
    ll_component parts[4] = {{ll_world_type(world, "Translation"), &plain->positions[i]},
                             {ll_world_type(world, "Rotation"), &plain->rotations[i]},
                             {ll_world_type(world, "LocalToWorld"), NULL}};
    uint32_t count = 3;
    ll_guid parent = ll_entity_guid(world, ll_world_entity_at(world, plain->parents[i]));
    if (i >= plain->roots)
        parts[count++] = (ll_component){ll_world_type(world, "Parent"), &parent};
    else if (both->with->falls)
        parts[count++] = (ll_component){ll_world_type(world, "Gravity"), &plain->bodies[i]};
    ll_world_spawn(world, &(ll_spawn_desc){"body", parts, .component_count = count}, NULL);
}

/* The first tick has nothing random in it yet. */
static void check_agreement(const fixture *both) {
    ll_type_id type = ll_world_type(both->world, "LocalToWorld");
    for (uint32_t i = 0; both->with->matrices && i < both->plain.count; i += 997) {
        const ll_mat4 *live = ll_entity_get(both->world, ll_world_entity_at(both->world, i), type);
        for (int m = 0; m < 16; m++)
            if (fabsf(live->m[m] - both->plain.matrices[i].m[m]) > 0.001F)
                bench_fail("the plain loops and the world disagree on entity %u", i);
    }
}

static void tick_plain(fixture *both) {
    if (both->with->falls) plain_gravity(&both->plain);
    if (both->with->matrices) plain_matrices(&both->plain);
}

static void create_world(fixture *both) {
    ll_error error;
    both->pool = ll_pool_create();
    both->registry = (ll_registry){.schema = ll_schema_create(both->pool)};
    if (!ll_registry_load(&both->registry, ll_transform_module, &error) ||
        !ll_registry_load(&both->registry, ll__gravity_module, &error))
        bench_fail("%s", error.message);
    uint32_t skipped = !both->with->matrices; /* LocalToWorld is the first. */
    ll_world_desc desc = {both->registry.schema, both->registry.systems.items + skipped,
                          both->registry.systems.count - skipped, .threads = both->with->threads};
    both->world = ll_world_create(&desc, &error);
    if (!both->world) bench_fail("%s", error.message);
}

static void empty(fixture *both) {
    if (!both->with) return;
    void *columns[] = {both->plain.bodies, both->plain.positions, both->plain.rotations,
                       both->plain.parents, both->plain.matrices};
    for (size_t i = 0; i < LL_COUNT(columns); i++)
        ll_free(columns[i]);
    ll_world_destroy(both->world);
    ll_schema_destroy(both->registry.schema);
    ll_registry_free(&both->registry);
    ll_pool_destroy(both->pool);
}

/* After five seconds, some bodies wait and some fall, in no pattern. */
static void fill(fixture *both, const setup *with) {
    empty(both);
    both->with = with;
    both->plain = plain_create(with);
    create_world(both);
    for (uint32_t i = 0; i < with->count; i++)
        spawn_like(both, i);
    for (uint32_t tick = 0; tick < (with->falls ? WARM_TICKS : 1); tick++) {
        ll_world_tick(both->world);
        tick_plain(both);
        if (tick == 0) check_agreement(both);
    }
}

static double sample(void *context, bench_side side, int variant) {
    fixture *both = context;
    if (both->with != &SETUP[variant]) fill(both, &SETUP[variant]);
    double (*now)(void) = both->with->threads > 1 ? bench_now : bench_cpu_now;
    uint32_t ticks = BODIES_A_SAMPLE / both->with->count;
    double start = now();
    for (uint32_t tick = 0; tick < ticks; tick++) {
        if (side == BENCH_WORK)
            ll_world_tick(both->world);
        else
            tick_plain(both);
    }
    return (now() - start) / ticks;
}

static void *open_fixture(void) {
    return ll_alloc(sizeof(fixture));
}

static void close_fixture(void *both) {
    empty(both);
    ll_free(both);
}

static const bench_row ROWS[] = {
    {"tick/gravity-20k", "Gravity, 20,000 entities", "The obvious loop", 0.5, ROUNDS, sample,
     FALL_FEW},
    {"tick/gravity-1m", "Gravity, 1,000,000", "The obvious loop", 0.5, ROUNDS, sample, FALL_MANY},
    {"tick/matrices-20k", "Gravity and `LocalToWorld`, 20,000", "The obvious loops", 0.7, ROUNDS,
     sample, BOTH_FEW},
    {"tick/matrices-1m", "Gravity and `LocalToWorld`, 1,000,000", "The obvious loops", 0.7, ROUNDS,
     sample, BOTH_MANY},
    {"tick/threads", "The same, on two threads", "The obvious loops, on one", 0.45, ROUNDS, sample,
     BOTH_THREADED},
    {"tick/hierarchy", "A hierarchy of 100,000, whose roots fall", "The obvious loops", 1, ROUNDS,
     sample, HIERARCHY},
    {"tick/still", "1,000,000 entities that do not move", "The obvious `LocalToWorld` loop", 0.01,
     ROUNDS, sample, STILL},
    {0},
};

const bench_suite bench_ticks = {open_fixture, close_fixture, .rows = ROWS};
