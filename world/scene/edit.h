/* Editing a scene. A transaction is applied at once, so that it can be converted and looked at, and
 * is then either kept or taken back without trace. */
#ifndef LL_SCENE_EDIT_H
#define LL_SCENE_EDIT_H

#include "world/scene/scene.h"

/* What the open transaction may have changed, possibly more than once each. */
typedef struct ll_scene_changes {
    LL_VEC(ll_guid) objects;  /* Made, gone, or changed in content, parent, activity or mode. */
    LL_VEC(ll_guid) families; /* Gained, lost or reordered children. */
    LL_VEC(ll_guid) carried;  /* Given a new parent, with their authored world pose kept. */
} ll_scene_changes;

/* An object's entry in its file, at one moment. */
typedef struct ll_step_side {
    const char *text;     /* In the file's own ids and paths. NULL: there is no such object. */
    const char *previous; /* The id of the entry before it in the file; NULL if it is the first. */
    const char *gap;      /* The comma and space before it; NULL if they are the file's usual. */
} ll_step_side;

/* Every operation comes down to steps, each changing one entry. Going through them backwards, with
 * `put` for each `before` that has text and `delete` for the rest, takes a transaction back. A step
 * may also be on a file's types, which `declare` takes back: see types.h. */
typedef struct ll_step {
    const char *id; /* In full, like `previous`. */
    ll_step_side before, after;
    bool values_only; /* It is known to leave the entry's place, parent and prefab alone. */
} ll_step;

/* Whether an entry that is there both before and after has changed its place in its file. */
bool ll_step_moves(const ll_step *step);

/* Appends an operation to an array of them, and returns it. `id` may be NULL. */
cJSON *ll_ops_add(cJSON *ops, const char *name, const char *id);
bool ll_op_is(const cJSON *op, const char *name);

typedef struct ll_scene_report {
    ll_text *created; /* Receives an array of ids. */
    ll_text *ops;     /* Receives the operations, with the ids that were made up filled in. */
    ll_diagnostics *warnings;
} ll_scene_report;

/* On success the transaction stays open. On failure it has been taken back, and error->path leads
 * from `ops` to the fault. */
bool ll_scene_apply(ll_scene *scene, const cJSON *ops, const ll_scene_report *report,
                    ll_error *error);
const ll_scene_changes *ll_scene_get_changes(const ll_scene *scene);
/* The open transaction's steps, in order. They last until it ends. */
uint32_t ll_scene_get_steps(const ll_scene *scene, const ll_step **steps);
/* Both settle the schema, so no value may be left of a type that was replaced, or is taken back. */
void ll_scene_commit(ll_scene *scene);
void ll_scene_rollback(ll_scene *scene);

/* A running total of the objects that edits have changed or walked over. */
uint64_t ll_scene_objects_visited(const ll_scene *scene);

#endif
