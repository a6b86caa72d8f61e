/* Subscenes, as the scene knows them. One that is open for editing is a further file, whose objects
 * share the main scene's ids and have roots of their own. Of a closed one it knows nothing.
 *
 * Where a file must be told from an id, as in a transaction's steps, an entry of a subscene is
 * spelled like a prefab's: "block.scene.json:door" for the object "door". */
#ifndef LL_SCENE_SUBSCENES_H
#define LL_SCENE_SUBSCENES_H

#include "world/base/guid.h"
#include "world/scene/scene.h"

/* An object of the main scene that has a SubScene, and is converted. */
typedef struct ll_holding_object {
    const ll_object *object;
    const ll_string *file; /* From the main scene's folder. */
    bool copy;
} ll_holding_object;

/* False if it is none, or names no file. `object` may be NULL. */
bool ll_object_holds_subscene(const ll_object *object, ll_holding_object *holding);
bool ll_scene_may_hold(const ll_scene *scene, ll_guid guid); /* A quick first look. */
/* Appends them all, as ll_holding_object, in no order. */
void ll_scene_list_holders(const ll_scene *scene, ll_list *holders);

/* The id of the SubScene object whose file this one is in; NULL outside subscenes. */
const ll_string *ll_object_subscene(const ll_object *object);
/* Whether it, or an ancestor, has `Static`. Never so in a prefab's own file. */
bool ll_object_static(const ll_object *object);
/* Whether converting `reader` may look at `object`: not across subscenes, which may be closed. */
bool ll_object_sees(const ll_object *reader, const ll_object *object);

/* --- Those that are open. One that the open transaction closes counts as closed. --- */

uint32_t ll_scene_open_count(const ll_scene *scene);
ll_guid ll_scene_open_holder(const ll_scene *scene, uint32_t index);
bool ll_scene_is_open(const ll_scene *scene, ll_guid holder);
bool ll_scene_has_subscene(const ll_scene *scene, const char *path); /* From the project root. */
const ll_object *ll_subscene_first_root(const ll_scene *scene, ll_guid holder); /* Or NULL. */
bool ll_object_is_closing(const ll_object *object);
/* The object that holds the file which starts an entry's id, if that is closed; else NULL. */
const ll_object *ll_scene_closed_holder(const ll_scene *scene, const char *entry);

/* Outside a transaction, for baking: opens a file as the subscene of an object that is not there.
 * In a `copy`, nothing is static. Adds what is wrong to `problems`. */
bool ll_scene_open_alone(ll_scene *scene, const char *file, const char *holder, bool copy,
                         ll_diagnostics *problems);
/* Opens the prefab that a template's GUID starts with. */
bool ll_scene_open_template(ll_scene *scene, const char *guid, ll_error *error);
/* Reads components again whose types have just been declared. */
bool ll_scene_apply_types(ll_scene *scene, ll_error *error);
/* A replay is told of no saves, so in one a subscene closes whatever its edits. */
void ll_scene_set_replaying(ll_scene *scene, bool replaying);
/* Counts an object among what the open transaction has changed. */
void ll_scene_touch(ll_scene *scene, ll_guid guid);

/* --- Entries --- */

const ll_object *ll_scene_find_entry(const ll_scene *scene, const char *entry); /* Or NULL. */
const char *ll_object_entry_id(const ll_object *object, char id[LL_GUID_BYTES_MAX]);
/* The GUID within an entry's id: its end, in a subscene; otherwise all of it. */
const char *ll_scene_entry_guid(const ll_scene *scene, const char *entry);

/* --- The tree as people see it, where a subscene's roots follow its object's own children --- */

const ll_object *ll_outline_parent(const ll_object *object);
const ll_object *ll_outline_first_child(const ll_scene *scene, const ll_object *parent);
const ll_object *ll_outline_next_sibling(const ll_object *object);
uint32_t ll_outline_child_count(const ll_scene *scene, const ll_object *parent);
const ll_object *ll_outline_walk(const ll_object *object, const ll_object *within);

#endif
