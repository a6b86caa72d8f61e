/* The simulation, from the inside.
 *
 * Poses, velocities and masses are read from the components at every tick, and written back. All
 * else here is a cache of them, but for the touches: the impulses of the last tick, which the
 * solver starts from. Keyframes carry those, so a world can be saved at any tick and go on exactly.
 *
 * That is why there is no cpSpace. One keeps its contacts to itself, and solves them in an order
 * that follows from the history of its tree. Here, pairs are found anew and sorted by GUID, and
 * then given to the same collision tests and solver. */
#ifndef LL_FEATURES_PHYSICS2D_SIMULATION_H
#define LL_FEATURES_PHYSICS2D_SIMULATION_H

#include <chipmunk/chipmunk_private.h>

#include "world/features/physics2d/shapes.h"

enum {
    /* In one tick. Past either, further pairs pass through each other. */
    LL__BOX_TESTS_MAX = 1 << 26,
    LL__PAIRS_MAX = 1 << 19,
};

#define LL__DISTANCE_MAX 1e6 /* Metres along an axis. Beyond it, a body is left alone. */
#define LL__SPEED_MAX 1000.0 /* Metres a second, along an axis. */
#define LL__SPIN_MAX 5400.0  /* Degrees a second: a quarter turn in a tick. */

/* NaN counts as 0. */
static inline double ll__bound(double value, double least, double most) {
    return cpfclamp(isnan(value) ? 0 : value, least, most);
}

/* --- Actors: the entities that take part --- */

typedef struct ll__actor ll__actor;

typedef struct ll__part {
    cpShape *shape;
    ll__actor *actor;
    uint32_t index;
} ll__part;

struct ll__actor {
    cpBody body;
    ll_entity entity;
    ll_guid guid;
    bool moving;  /* Dynamic or kinematic. */
    bool present; /* Its pose is within bounds. */
    cpVect origin, heading;
    cpVect acceleration;
    double linear_drag, angular_drag;
    const ll_blob *shapes; /* Retained. */
    ll__part *parts;
    uint32_t part_count;
};

/* Zeroed is empty. */
typedef struct ll__cast {
    ll_list all;      /* Of ll__actor *, in no order. */
    ll_list by_index; /* Likewise, or NULL, by the entity's index. */
    bool statics_changed;
    bool parts_changed; /* Any has come or gone. */
} ll__cast;

/* Finds or makes the entity's actor, with those shapes. */
ll__actor *ll__cast_enter(ll__cast *cast, ll_entity entity, ll_guid guid, bool moving,
                          const ll_blob *shapes);
ll__actor *ll__cast_find(const ll__cast *cast, ll_entity entity); /* It must have entered. */
/* Drops the actors whose entities match neither query. */
void ll__cast_prune(ll__cast *cast, const ll_query *moving, const ll_query *still);
void ll__cast_free(ll__cast *cast);
/* Puts it, and its shapes, where a world matrix says. */
void ll__actor_place(ll__cast *cast, ll__actor *actor, const ll_mat4 *matrix);

/* --- Pairs: the parts whose bounding boxes overlap --- */

typedef enum ll__touch_kind { LL__SOLID, LL__A_TRIGGERS, LL__B_TRIGGERS } ll__touch_kind;

typedef struct ll__pair_key {
    uint64_t bodies; /* A hash of both GUIDs and the kind. */
    uint32_t parts;  /* Both indexes. */
    uint32_t kind;
} ll__pair_key;

typedef struct ll__pair {
    ll__pair_key key;
    const ll__part *a, *b; /* In the order of their GUIDs. */
} ll__pair;

/* Zeroed is empty. */
typedef struct ll__broadphase {
    ll_list moving, still; /* Bounding boxes, from left to right. */
    ll_list bands;         /* Lists of the moving ones, by their height above the ground. */
    ll_list pairs;         /* Of ll__pair, by key. */
    uint32_t tests;
} ll__broadphase;

/* `movers` is a list of ll__actor *. The result follows from the poses and shapes alone. */
void ll__broadphase_run(ll__broadphase *broadphase, ll__cast *cast, const ll_list *movers);
void ll__broadphase_free(ll__broadphase *broadphase);

static inline int ll__pair_compare(const ll__pair_key *a, const ll__pair_key *b) {
    if (a->bodies != b->bodies) return a->bodies < b->bodies ? -1 : 1;
    return (a->parts > b->parts) - (a->parts < b->parts);
}

static inline uint64_t ll__stir(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* --- Contacts --- */

/* Zeroed is empty, but for the two types. */
typedef struct ll__contacts {
    ll_type_id contact_event, trigger_event;
    ll_list touches, earlier; /* This tick's and the last one's, by key. */
    ll_list arbiters;
} ll__contacts;

/* Tests the pairs, raises events for what has changed, and prepares the solver. */
void ll__contacts_find(ll__contacts *contacts, const ll_list *pairs, const ll_tick *tick);
/* Changes the bodies' velocities, and their biases, which push overlapping ones apart. */
void ll__contacts_solve(ll__contacts *contacts, uint32_t iterations);
const ll_blob *ll__contacts_save(const ll__contacts *contacts, ll_pool *pool);
void ll__contacts_restore(ll__contacts *contacts, const ll_blob *saved);
void ll__contacts_free(ll__contacts *contacts);

/* --- Poses: between an entity's components and its frame --- */

typedef struct ll__pose_types {
    ll_type_id translation, rotation, scale, parent;
} ll__pose_types;

/* From the poses of the entity and its ancestors as they are now, which LocalToWorld will be only
 * at the end of the tick. `depth` may be NULL. */
ll_mat4 ll__world_matrix(const ll_world *world, const ll__pose_types *types, ll_entity entity,
                         uint32_t *depth);
/* Turns a rotation about Z, by the angle from one direction to another. */
ll_quat ll__turn(ll_quat rotation, cpVect from, cpVect to);
/* Gives an entity that has a parent the pose that puts its frame there. */
void ll__move_child(ll_world *world, const ll__pose_types *types, ll_entity entity, cpVect origin,
                    cpVect heading);

#endif
