/* Baking a closed subscene from its saved files, and telling whether a bake is still good. Each is
 * converted alone, in a scene of its own that goes afterwards. */
#ifndef LL_SUBSCENES_OVEN_H
#define LL_SUBSCENES_OVEN_H

#include "diff/link_modules.h"
#include "diff/subscenes/depot.h"
#include "diff/subscenes/manifest.h"

typedef struct ll_oven {
    /* The link's. */
    const ll_host *host;
    const ll_link_modules *modules;
    const ll_registry *registry;
    const ll_scene *scene;
    ll_depot depot;

    ll_map asked;   /* The hashes of the paths of all files that it has ever asked about. */
    ll_map hashes;  /* Of those files' contents, and of builds, until ll_oven_look_again. */
    uint32_t bakes; /* A running total. */
} ll_oven;

typedef struct ll_order {
    const char *file; /* From the main scene's folder. */
    const char *holder;
    bool copy;
} ll_order;

void ll_oven_look_again(ll_oven *oven);
bool ll_oven_same_files(ll_oven *oven, const ll_manifest *manifest);
bool ll_oven_same_types(ll_oven *oven, const ll_manifest *manifest);
/* From the depot, if that has one whose files are the same; else NULL. */
ll_manifest *ll_oven_find(ll_oven *oven, ll_order order);
/* Puts its files in the depot. NULL, with an error in `problems`, if it does not load. */
ll_manifest *ll_oven_bake(ll_oven *oven, ll_order order, ll_diagnostics *problems);
void ll_oven_free(ll_oven *oven);

/* --- For baking.c --- */

uint64_t ll__oven_key(const ll_oven *oven, ll_order order, uint64_t content);
uint64_t ll__oven_code(ll_oven *oven);
uint64_t ll__oven_type_hash(ll_oven *oven, const char *name); /* 0 if there is no such type. */

#endif
