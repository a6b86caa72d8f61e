/* Instantiating a prefab, against a plain loop that knows the prefab's layout when it is compiled.
 * The loop copies the same components into columns, points each copy's references at its own
 * members, and enters each entity in a slot table and a hash index by GUID. Its memory is allocated
 * beforehand; the world has to allocate its chunks. */
#include <stdio.h>
#include <string.h>

#include "tests/bench/bench.h"
#include "tests/bench/stage.h"
#include "world/features/motion/motion.h"

enum { COPIES = 20000, MEMBERS = LEVEL_PREFAB_OBJECTS, INDEX_BITS = 18, ROUNDS = 31 };
enum { CART, AXLE };

static const char *const NAMES[MEMBERS] = {"cart", "axle", "left", "right", "lamp"};
static const int PARENTS[MEMBERS] = {0, CART, AXLE, AXLE, CART};

typedef struct pattern {
    uint64_t member;
    const ll_string *name;
    ll_vec3 translation;
    ll_quat rotation;
    ll_mat4 matrix;
} pattern;

typedef struct columns {
    ll_entity entities[COPIES];
    ll_guid guids[COPIES], parents[COPIES];
    const ll_string *names[COPIES];
    ll_vec3 translations[COPIES];
    ll_quat rotations[COPIES];
    ll_mat4 matrices[COPIES];
} columns;

typedef struct plain_world {
    columns of_member[MEMBERS];
    ll_gravity gravities[COPIES];
    ll_spin spins[COPIES];
    ll_guid groups[COPIES][MEMBERS];
    struct slot {
        columns *columns;
        uint32_t row, generation;
    } slots[COPIES * MEMBERS];
    struct entry {
        uint64_t key, slot;
    } index[1 << INDEX_BITS];
} plain_world;

typedef struct foundry {
    stage stage;
    pattern patterns[MEMBERS];
    ll_gravity gravity;
    ll_spin spin;
    plain_world plain;
} foundry;

static void add_to_index(plain_world *world, ll_guid guid, uint32_t slot) {
    uint64_t key = (guid.owner ^ guid.member) * 0x9e3779b97f4a7c15U;
    key = (key ^ (key >> 32)) * 0x9e3779b97f4a7c15U;
    uint64_t at = key >> (64 - INDEX_BITS);
    while (world->index[at].key)
        at = (at + 1) % LL_COUNT(world->index);
    world->index[at] = (struct entry){key, slot};
}

static void copy_member(plain_world *world, const pattern *patterns, uint32_t member) {
    const pattern *pattern = &patterns[member];
    columns *to = &world->of_member[member];
    for (uint32_t row = 0; row < COPIES; row++) {
        uint32_t slot = row * MEMBERS + member;
        ll_guid guid = {LL_GUID_SPAWNED | (row + 1), pattern->member};
        to->entities[row] = (ll_entity){slot, 1};
        to->guids[row] = guid;
        to->names[row] = pattern->name;
        to->translations[row] = pattern->translation;
        to->rotations[row] = pattern->rotation;
        to->matrices[row] = pattern->matrix;
        if (member != CART)
            to->parents[row] = (ll_guid){guid.owner, patterns[PARENTS[member]].member};
        world->groups[row][member] = guid;
        world->slots[slot] = (struct slot){to, row, 1};
        add_to_index(world, guid, slot);
    }
}

static double time_plain_loop(foundry *foundry) {
    plain_world *world = &foundry->plain;
    memset(world->index, 0, sizeof world->index);
    double start = bench_cpu_now();
    for (uint32_t member = 0; member < MEMBERS; member++)
        copy_member(world, foundry->patterns, member);
    for (uint32_t row = 0; row < COPIES; row++) {
        world->gravities[row] = foundry->gravity;
        world->spins[row] = foundry->spin;
    }
    return bench_cpu_now() - start;
}

static double sample(void *fixture, bench_side side, int variant) {
    (void)variant;
    foundry *foundry = fixture;
    if (side == BENCH_BASELINE) return time_plain_loop(foundry);
    double seconds = stage_spawn(&foundry->stage, COPIES);
    ll_link_set_state(foundry->stage.link, LL_STOPPED);
    return seconds;
}

static const void *template_value(const stage *stage, uint32_t member, const char *type) {
    char guid[LL_GUID_BYTES_MAX];
    snprintf(guid, sizeof guid, LEVEL_SPAWNED ":%s", NAMES[member]);
    ll_world *world = ll_link_world(stage->link);
    const void *value = ll_entity_get(world, stage_find(stage, guid), ll_world_type(world, type));
    if (!value) bench_fail("%s has no %s", guid, type);
    return value;
}

static void *open_foundry(void) {
    foundry *foundry = ll_alloc(sizeof *foundry);
    foundry->stage = stage_open(&(level){.objects = 1000, .instances = 1});
    const stage *stage = &foundry->stage;
    for (uint32_t member = 0; member < MEMBERS; member++) {
        foundry->patterns[member] = (pattern){
            .member = member == CART ? 0 : ll_hash_text(NAMES[member]),
            .translation = *(const ll_vec3 *)template_value(stage, member, "Translation"),
            .rotation = *(const ll_quat *)template_value(stage, member, "Rotation"),
            .matrix = *(const ll_mat4 *)template_value(stage, member, "LocalToWorld"),
        };
    }
    foundry->gravity = *(const ll_gravity *)template_value(stage, CART, "Gravity");
    foundry->spin = *(const ll_spin *)template_value(stage, AXLE, "Spin");
    return foundry;
}

static void close_foundry(void *fixture) {
    foundry *foundry = fixture;
    stage_close(&foundry->stage);
    ll_free(foundry);
}

static const bench_row ROWS[] = {
    {"instantiate", "Instantiate a 5-entity prefab 20,000 times", "A plain loop", 3, ROUNDS, sample,
     0},
    {0},
};

const bench_suite bench_instantiate = {open_foundry, close_foundry, .rows = ROWS};
