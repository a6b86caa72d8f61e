/* An undo that is being planned. The scene is not touched: `entries` holds what the operations so
 * far will have made of it. */
#ifndef LL_DIFF_HISTORY_PLANNER_H
#define LL_DIFF_HISTORY_PLANNER_H

#include "diff/history/state.h"
#include "world/base/arena.h"
#include "world/scene/subscenes.h"

typedef struct ll__planner {
    const ll_scene *scene;
    const ll_pool *pool;
    const ll__log *log;
    const ll__action *action;
    const char *author;
    ll_edit_origin origin;
    ll_error *error;
    ll_map entries; /* By ll__id_key: the text, or NULL for one that is deleted. */
    ll_arena texts;
    cJSON *ops;
} ll__planner;

/* Fails if the author has nothing to take back. */
static inline bool ll__planner_begin(ll__planner *planner, const ll_history *history,
                                     const char *author, ll_edit_origin origin, ll_error *error) {
    const ll_link *link = history->desc.link;
    *planner = (ll__planner){.scene = ll_link_scene(link),
                             .pool = ll_world_pool(ll_link_world(link)),
                             .log = &history->log,
                             .action = ll__history_next(history, author, origin, error),
                             .author = author,
                             .origin = origin,
                             .error = error};
    return planner->action != NULL;
}

/* The entry as it will be; NULL if there will be none. */
static inline const char *ll__planned_text(const ll__planner *planner, const char *id) {
    const ll_map_entry *planned = ll_map_find(&planner->entries, ll__id_key(id));
    if (planned) return planned->pointer;
    if (ll_id_is_types(id)) return ll_scene_types_text(planner->scene, id);
    const ll_object *object = ll_scene_find_entry(planner->scene, id);
    return object ? ll_object_text(object) : NULL;
}

/* --- obstacles.c: each fails with a conflict that says who is in the way --- */

/* `deed` is what they did: "changed". `path` is in the entry of `id`. */
bool ll__refuse(const ll__planner *planner, const char *deed, const char *id, const char *path);
/* The entry is to be deleted, and should still be as `expected`. */
bool ll__check_deletion(const ll__planner *planner, const char *id, const char *expected);
/* The entry is to go from `current`, which may be NULL, to `text`. */
bool ll__check_place(const ll__planner *planner, const char *id, const char *current,
                     const char *text);
bool ll__check_order(const ll__planner *planner, const ll_step *step);
/* Nothing may be left in a prefab that is being unmade. */
bool ll__check_emptied(const ll__planner *planner, const ll_object *root);

#endif
