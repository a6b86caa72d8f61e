/* The operations of a transaction. Each one's error->path leads from the operation to the fault. */
#ifndef LL_SCENE_OPS_H
#define LL_SCENE_OPS_H

#include "world/scene/object_json.h"
#include "world/scene/transaction.h"

typedef struct ll__op {
    ll_scene *scene;
    const cJSON *json;
    const ll_scene_report *report;
    cJSON *chosen; /* What the operation made up, to be replayed with it. NULL if nothing. */
    ll_map *posed; /* The objects whose pose the transaction has set. */
} ll__op;

/* --- ops.c --- */

/* Reads the file that an id starts with, if any: a prefab can be edited before anything uses it. */
bool ll__open_prefab_of(ll_scene *scene, const char *id, ll_error *error);
/* The object that the operation names under `key`. */
ll_object *ll__op_object(ll__op *op, const char *key, ll_error *error);
/* As ll__op_object; null or absent gives NULL without failing. */
bool ll__op_optional_object(ll__op *op, const char *key, ll_object **object, ll_error *error);
bool ll__op_target(const ll__op *op, ll__target *target, ll_error *error); /* Its "path". */
/* Fails, naming `action`, on a prefab's root or an instance's member. */
bool ll__op_check_free(const ll_object *object, const char *action, ll_error *error);
void ll__op_created(const ll__op *op, const ll_object *object);
void ll__op_choose(ll__op *op, const char *key, cJSON *value);
void ll__new_id(const ll_scene *scene, const ll_document *document, ll__id *id);

/* --- op_values.c --- */

bool ll__op_set(ll__op *op, ll_error *error);
bool ll__op_unset(ll__op *op, ll_error *error);
/* Checks a request's component, with its ids and paths already those of `document`. */
bool ll__check_component(ll_scene *scene, ll_document *document, const char *key,
                         const cJSON *value, ll_error *error);

/* --- layers.c: changing a holder's parsed record on behalf of `object`. --- */

/* Takes `value`, even when it fails. */
bool ll__layer_set(const ll_scene *scene, const ll_object *object, cJSON *record,
                   const ll__target *target, cJSON *value, ll_error *error);
bool ll__layer_unset(const ll_scene *scene, const ll_object *object, cJSON *record,
                     const ll__target *target, ll_error *error);
/* Lets an instance or member follow its prefab again at the target. */
bool ll__layer_revert(const ll_scene *scene, const ll_object *object, cJSON *record,
                      const ll__target *target, ll_error *error);
/* Drops the overrides and blocks that have become empty. */
void ll__layer_tidy(cJSON *record);

/* --- op_tree.c --- */

bool ll__op_create(ll__op *op, ll_error *error);
bool ll__op_delete(ll__op *op, ll_error *error);
bool ll__op_move(ll__op *op, ll_error *error);
/* Removes the records below `root`, and leaves it and its members. */
bool ll__delete_below(ll_scene *scene, ll_object *root, ll_error *error);
/* Deletes an object with its subtree; a member, by an override. */
bool ll__delete(ll_scene *scene, ll_object *object, ll_error *error);

/* --- op_subscene.c --- */

bool ll__op_open(ll__op *op, ll_error *error);
bool ll__op_close(ll__op *op, ll_error *error);
/* Where the operation's "parent" puts an object: below *parent, or if that is NULL at the top of
 * *file. Below a SubScene object means in its subscene, unless `moving` is its child already. */
bool ll__op_destination(ll__op *op, const ll_object *moving, ll_object **parent, ll_document **file,
                        ll_error *error);
/* Moves a subtree between the main scene and subscenes, ids and all. `record` is the root's. */
bool ll__move_to_file(ll_scene *scene, ll_object *root, const cJSON *record, ll_document *to,
                      ll__position position, ll_error *error);

/* --- op_duplicate.c --- */

bool ll__op_duplicate(ll__op *op, ll_error *error);
bool ll__op_paste(ll__op *op, ll_error *error);

/* --- op_put.c --- */

bool ll__op_put(ll__op *op, ll_error *error);

/* --- op_declare.c --- */

bool ll__op_declare(ll__op *op, ll_error *error);

/* --- op_overrides.c --- */

bool ll__op_revert(ll__op *op, ll_error *error);
bool ll__op_apply(ll__op *op, ll_error *error);

/* --- op_transplant.c --- */

bool ll__op_new_prefab(ll__op *op, ll_error *error);
bool ll__op_make_prefab(ll__op *op, ll_error *error);
/* Moves a child that was added to an instance, with its subtree, into the instance's prefab. */
bool ll__apply_added_child(ll_scene *scene, ll_object *child, ll_error *error);

/* --- follow_transplant.c --- */

/* Renames, in every open file, what has become `instance`'s members. `moved` leads from the hash
 * of the id that each had in its file to the owner in the GUID that it had. */
bool ll__follow_transplant(ll_scene *scene, const ll_object *instance, const ll_map *moved,
                           ll_error *error);

#endif
