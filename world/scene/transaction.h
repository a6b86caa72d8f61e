/* The three ways in which a file's records change, each logged so that it can be taken back. Every
 * operation is made of these. After a failure, the transaction must be rolled back. */
#ifndef LL_SCENE_TRANSACTION_H
#define LL_SCENE_TRANSACTION_H

#include "world/scene/model.h"

/* A place in the file. */
typedef struct ll__position {
    ll_object *previous; /* NULL: the start. */
    ll_object *hint;     /* The sibling that will follow, if known; it saves a search. */
} ll__position;

void ll__transaction_begin(ll_scene *scene);

/* `record` has the id, and names a parent that exists. */
ll_object *ll__record_insert(ll_scene *scene, ll_document *document, const cJSON *record,
                             ll__position position, ll_error *error);
/* `position` may be NULL, to stay. A new parent must not be within the object. */
bool ll__record_replace(ll_scene *scene, ll_object *object, const cJSON *record,
                        const ll__position *position, ll_error *error);
/* The same, for a record whose parent and prefab are as they were. `differs`: the caller knows that
 * it says something else than the object's text. */
bool ll__record_revalue(ll_scene *scene, ll_object *object, const cJSON *record, bool differs,
                        ll_error *error);
/* Inserts (if `object` is NULL) or replaces. `exact` is the record's text, or NULL to format it. */
bool ll__record_put(ll_scene *scene, ll_document *document, ll_object *object, const cJSON *record,
                    const char *exact, const ll__position *position, ll_error *error);
/* It may have no children but members. */
bool ll__record_remove(ll_scene *scene, ll_object *object, ll_error *error);

/* Gives a file new text for its `types`. The schema is the caller's to change. */
bool ll__types_replace(ll_scene *scene, ll_document *document, const char *text, ll_error *error);
/* Logs that an object is being read again with types that the transaction has changed. */
void ll__note_retyped(ll_scene *scene, const ll_object *object);

#endif
