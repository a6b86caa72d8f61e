/* The values that lost a merge, kept until someone takes or dismisses them. */
#ifndef LL_DIFF_CONFLICTS_H
#define LL_DIFF_CONFLICTS_H

#include "world/base/json.h"
#include "world/base/text.h"
#include "world/base/vec.h"
#include "world/scene/scene.h"

enum { LL_CONFLICTS_MAX = 100000, LL_CONFLICTS_BYTES_MAX = 256 << 20 };

/* The path of a conflict over an entry's place in its file. Its values are the id of the entry
 * before it, or null. */
#define LL_PLACE_PATH "/$after"

typedef struct ll_conflict {
    uint64_t number;  /* Rises, from 1. */
    char *id, *path;  /* The object in full, and a JSON Pointer into its entry: "" for all of it. */
    char *file;       /* From the main scene's folder. */
    char *lost, *won; /* As JSON, in the file's own ids and paths; NULL where there was nothing. */
} ll_conflict;

/* Zeroed is empty. Past a bound, the oldest go, and are counted. */
typedef struct ll_conflicts {
    LL_VEC(ll_conflict) list; /* By number. */
    uint64_t last_number, dropped;
    size_t bytes;
} ll_conflicts;

/* Copies all that it is given. Either value may be NULL. */
void ll_conflicts_add(ll_conflicts *conflicts, const char *id, const char *path, const cJSON *lost,
                      const cJSON *won, const char *file);
/* Adds a copy, under its own number unless the list has come that far already. */
void ll_conflicts_copy(ll_conflicts *conflicts, const ll_conflict *conflict);
/* Moves all of `from` to the end of `conflicts`, numbered likewise. */
void ll_conflicts_take(ll_conflicts *conflicts, ll_conflicts *from);
const ll_conflict *ll_conflicts_find(const ll_conflicts *conflicts, uint64_t number);
void ll_conflicts_remove(ll_conflicts *conflicts, uint64_t number);
void ll_conflicts_free(ll_conflicts *conflicts); /* Leaves it usable; numbers go on rising. */

/* Writes {"conflict", "id", "path", "file", "lost"?, "won"?}. */
void ll_conflict_write(const ll_conflict *conflict, ll_text *out);
/* Returns the operations that bring the lost value back into the scene as it is now. */
cJSON *ll_conflict_ops(const ll_conflict *conflict, const ll_scene *scene, ll_error *error);

#endif
