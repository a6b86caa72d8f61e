/* A whole tick of a room full of bodies, against cpSpaceStep on the same ones. */
#include <chipmunk/chipmunk.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/bench.h"
#include "tests/bench/stage.h"
#include "tests/unit/support/random.h"
#include "world/features/transform/transform.h"

enum { BODIES = 2000, WARM_TICKS = 400, TICKS_A_SAMPLE = 10, ROUNDS = 31 };
enum { PILE, TOWER, FLIGHT, ROOMS };

static const double SIZE = 0.5, FRICTION = 0.4, WALL = 4;

/* The bodies start in a grid that fills it. Those that do not fall drift and bounce. */
typedef struct layout {
    uint32_t columns;
    double spacing;
    bool falls;
} layout;

static const layout LAYOUTS[ROOMS] = {
    [PILE] = {100, 0.6, true}, [TOWER] = {10, 2, false}, [FLIGHT] = {50, 2, false}};

typedef struct room {
    stage stage;
    cpSpace *space;
    cpBody *bodies[BODIES];
    cpShape *shapes[BODIES + 4];
    ll_text scene;
} room;

/* A debug build of Chipmunk greets its first space on stdout, where the table goes. */
static cpSpace *make_space(const layout *with) {
    fflush(stdout);
    int kept = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    if (kept < 0 || nowhere < 0) bench_fail("cannot silence Chipmunk");
    dup2(nowhere, STDOUT_FILENO);
    cpSpace *space = cpSpaceNew();
    fflush(stdout);
    dup2(kept, STDOUT_FILENO);
    close(kept);
    close(nowhere);
    cpSpaceSetGravity(space, cpv(0, with->falls ? -9.81 : 0));
    cpSpaceSetCollisionSlop(space, 0.005);
    cpSpaceSetCollisionBias(space, cpfpow(1 - 0.2, LL_TICKS_PER_SECOND));
    return space;
}

/* Chipmunk multiplies the frictions of two shapes, and their elasticities. */
static cpShape *add_shape(room *in, const layout *with, cpShape *shape) {
    cpShapeSetFriction(shape, with->falls ? cpfsqrt(FRICTION) : 0);
    cpShapeSetElasticity(shape, !with->falls);
    return cpSpaceAddShape(in->space, shape);
}

static void write_material(room *in, const layout *with) {
    ll_text_printf(&in->scene,
                   "\"material\": {\"custom\": true, \"friction\": %g, \"bounciness\": %d}",
                   with->falls ? FRICTION : 0, !with->falls);
}

static void add_wall(room *in, const layout *with, int number, cpBB box) {
    in->shapes[BODIES + number] =
        add_shape(in, with, cpBoxShapeNew2(cpSpaceGetStaticBody(in->space), box, 0));
    ll_text_printf(&in->scene,
                   "%s{\"id\": \"w%d\", \"components\": {\"BoxCollider2D\": {\"offset\": [%g, %g], "
                   "\"size\": [%g, %g], ",
                   number ? "," : "", number, cpBBCenter(box).x, cpBBCenter(box).y, box.r - box.l,
                   box.t - box.b);
    write_material(in, with);
    ll_text_add(&in->scene, "}}}");
}

static void add_body(room *in, const layout *with, uint32_t number, test_random *random) {
    uint32_t row = number / with->columns;
    cpVect at = {(number % with->columns + 0.5) * with->spacing + test_float(random, -0.04F, 0.04F),
                 (row + 0.5) * with->spacing};
    cpVect velocity = {test_float(random, -3, 3), test_float(random, -3, 3)};
    bool round = test_below(random, 2);
    double moment =
        round ? cpMomentForCircle(1, 0, SIZE / 2, cpvzero) : cpMomentForBox(1, SIZE, SIZE);
    cpBody *body = in->bodies[number] = cpSpaceAddBody(in->space, cpBodyNew(1, moment));
    cpBodySetPosition(body, at);
    cpBodySetVelocity(body, velocity);
    in->shapes[number] = add_shape(in, with,
                                   round ? cpCircleShapeNew(body, SIZE / 2, cpvzero)
                                         : cpBoxShapeNew(body, SIZE, SIZE, 0));

    ll_text_printf(
        &in->scene,
        ",{\"id\": \"b%u\", \"components\": {\"Transform\": {\"position\": [%g, %g, 0]}, "
        "\"Rigidbody2D\": {\"velocity\": [%g, %g], \"angularDrag\": 0, \"gravityScale\": %d, ",
        number, at.x, at.y, velocity.x, velocity.y, with->falls);
    write_material(in, with);
    ll_text_printf(&in->scene, round ? "}, \"CircleCollider2D\": {\"radius\": 0.25}}}"
                                     : "}, \"BoxCollider2D\": {\"size\": [0.5, 0.5]}}}");
}

static void step(room *in, bench_side side, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        if (side == BENCH_WORK)
            ll_link_tick(in->stage.link);
        else
            cpSpaceStep(in->space, 1.0 / LL_TICKS_PER_SECOND);
    }
}

/* The two soon differ body by body, but must end up as high as each other on the whole. */
static void check_alike(const room *in) {
    const ll_world *world = ll_link_world(in->stage.link);
    double ours = 0, theirs = 0;
    for (uint32_t i = 0; i < BODIES; i++) {
        char id[16];
        snprintf(id, sizeof id, "b%u", i);
        const ll_translation *at =
            ll_entity_get(world, stage_find(&in->stage, id), ll_world_type(world, "Translation"));
        ours += at->value.y / BODIES;
        theirs += cpBodyGetPosition(in->bodies[i]).y / BODIES;
    }
    if (!(fabs(ours - theirs) < theirs / 20))
        bench_fail("the bodies are %g m up on average, and Chipmunk's %g m", ours, theirs);
}

static void fill(room *in, const layout *with) {
    uint32_t rows = BODIES / with->columns;
    double width = with->columns * with->spacing, height = rows * with->spacing;
    in->space = make_space(with);
    ll_text_add(&in->scene, "{\"livelink\": 1, \"objects\": [");
    add_wall(in, with, 0, cpBBNew(-WALL, -WALL, width + WALL, 0));
    add_wall(in, with, 1, cpBBNew(-WALL, height, width + WALL, height + WALL));
    add_wall(in, with, 2, cpBBNew(-WALL, 0, 0, height));
    add_wall(in, with, 3, cpBBNew(width, 0, width + WALL, height));
    test_random random = {1};
    for (uint32_t i = 0; i < BODIES; i++)
        add_body(in, with, i, &random);
    ll_text_add(&in->scene, "]}");
    in->stage = stage_open_text(&in->scene);
    step(in, BENCH_WORK, WARM_TICKS);
    step(in, BENCH_BASELINE, WARM_TICKS);
    check_alike(in);
}

static double sample(void *fixture, bench_side side, int variant) {
    room *in = (room *)fixture + variant;
    if (!in->space) fill(in, &LAYOUTS[variant]);
    double start = bench_cpu_now();
    step(in, side, TICKS_A_SAMPLE);
    return (bench_cpu_now() - start) / TICKS_A_SAMPLE;
}

static void *open_rooms(void) {
    return ll_alloc(ROOMS * sizeof(room));
}

static void close_rooms(void *fixture) {
    for (room *in = fixture; in < (room *)fixture + ROOMS; in++) {
        if (!in->space) continue;
        stage_close(&in->stage);
        cpSpaceFree(in->space);
        for (uint32_t i = 0; i < BODIES + 4; i++)
            cpShapeFree(in->shapes[i]);
        for (uint32_t i = 0; i < BODIES; i++)
            cpBodyFree(in->bodies[i]);
        ll_text_free(&in->scene);
    }
    ll_free(fixture);
}

static const bench_row ROWS[] = {
    {"physics/pile", "A tick with 2,000 bodies in a pile", "`cpSpaceStep`", 1.25, ROUNDS, sample,
     PILE},
    {"physics/flight", "The same, bouncing about a square room", "`cpSpaceStep`", 1.25, ROUNDS,
     sample, FLIGHT},
    {"physics/tower", "The same, in a room 20 times as tall as wide", "`cpSpaceStep`", 1.25, ROUNDS,
     sample, TOWER},
    {0},
};

const bench_suite bench_physics = {open_rooms, close_rooms, .rows = ROWS};
