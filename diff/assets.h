/* The files that a link refers to: those that a field of kind `asset` names. Finding them takes a
 * walk, so they are gathered when they are asked about, and kept until the scene changes. */
#ifndef LL_DIFF_ASSETS_H
#define LL_DIFF_ASSETS_H

#include "diff/link.h"

/* Zeroed is empty. */
typedef struct ll_assets {
    uint64_t generation, revision; /* Of the link that they are from. */
    bool has_scene;                /* Its objects have been gone through. */
    ll_map seen;                   /* The hashes of the fields' texts. */
    ll_map paths;                  /* From the project root, by their hashes. */
} ll_assets;

/* Whether an object, or an entity of the live world, names the file at `path`, from the project
 * root. If not, `paths` now has all that they do name. `generation` tells links apart, and is not
 * 0.
 */
bool ll_assets_hold(ll_assets *assets, const ll_link *link, uint64_t generation, const char *path);
void ll_assets_free(ll_assets *assets);

#endif
