/* One edit of a prefab, which must cost in proportion to its instances and not to the scene. */
#include <stdio.h>

#include "tests/bench/bench.h"
#include "tests/bench/stage.h"
#include "world/features/transform/transform.h"

enum { USUAL, LARGE_SCENE, MANY_INSTANCES, LEVEL_COUNT };
/* A row's variant is the level that it compares with the usual one, and perhaps this flag. */
enum { SPAWNED = 1 << 8 };
enum { RUN_EDITS = 4, ROUNDS = 15 };

/* Each has as many spawned instances as placed ones. */
static const level LEVELS[LEVEL_COUNT] = {
    [USUAL] = {.objects = 1000, .instances = 1000},
    [LARGE_SCENE] = {.objects = 1000000, .instances = 1000},
    [MANY_INSTANCES] = {.objects = 1000, .instances = 10000},
};

typedef struct stages {
    stage of_level[LEVEL_COUNT];
    uint32_t height; /* Rises with each edit. */
} stages;

/* Each is opened when a row first needs it. */
static const stage *stage_of(stages *stages, int level) {
    stage *stage = &stages->of_level[level];
    if (!stage->link) {
        *stage = stage_open(&LEVELS[level]);
        stage_spawn(stage, LEVELS[level].instances);
    }
    return stage;
}

static void check_lamp(const stage *stage, const char *guid, uint32_t height) {
    ll_world *world = ll_link_world(stage->link);
    const ll_translation *lamp =
        ll_entity_get(world, stage_find(stage, guid), ll_world_type(world, "Translation"));
    if (lamp->value.y != (float)height) bench_fail("the edit did not reach %s", guid);
}

static double sample(void *fixture, bench_side side, int variant) {
    stages *stages = fixture;
    bool spawned = variant & SPAWNED;
    const stage *stage = stage_of(stages, side == BENCH_WORK ? variant & ~SPAWNED : USUAL);
    double seconds = 0;
    for (uint32_t i = 0; i < RUN_EDITS; i++) {
        char ops[256];
        snprintf(ops, sizeof ops,
                 "[{\"op\": \"set\", \"id\": \"%s:lamp\", "
                 "\"path\": \"/components/Transform/position/1\", \"value\": %u}]",
                 spawned ? LEVEL_SPAWNED : LEVEL_PLACED, ++stages->height);
        seconds += stage_edit(stage, ops);
    }
    check_lamp(stage, spawned ? "~999/lamp" : "cart999/lamp", stages->height);
    return seconds / RUN_EDITS;
}

static void *open_stages(void) {
    return ll_alloc(sizeof(stages));
}

static void close_stages(void *fixture) {
    stages *stages = fixture;
    for (int i = 0; i < LEVEL_COUNT; i++)
        if (stages->of_level[i].link) stage_close(&stages->of_level[i]);
    ll_free(stages);
}

static const bench_row ROWS[] = {
    {"prefab/placed-scene", "Edit a prefab with 1,000 instances among 1,000,000 objects",
     "Among 1,000", 3, ROUNDS, sample, LARGE_SCENE},
    {"prefab/placed-count", "Edit a prefab with 10,000 instances", "With 1,000", 15, ROUNDS, sample,
     MANY_INSTANCES},
    {"prefab/spawned-scene", "Edit a prefab spawned 1,000 times among 1,000,000 objects",
     "Among 1,000", 3, ROUNDS, sample, LARGE_SCENE | SPAWNED},
    {"prefab/spawned-count", "Edit a prefab spawned 10,000 times", "1,000 times", 15, ROUNDS,
     sample, MANY_INSTANCES | SPAWNED},
    {0},
};

const bench_suite bench_prefab_edits = {open_stages, close_stages, .rows = ROWS};
