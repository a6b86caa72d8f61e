/* The box around each chunk's entities, kept from one walk to the next. A section's entities share
 * their chunks, so this is a spatial index that costs nothing to load into or unload from. A box
 * may be too large but is never too small, so no result depends on what is remembered. */
#ifndef LL_FEATURES_SOUND_EXTENTS_H
#define LL_FEATURES_SOUND_EXTENTS_H

#include "livelink/module.h"

typedef struct ll__extent {
    uint32_t key; /* The index of the chunk's first entity, plus 1; 0 in an empty slot. */
    ll_vec3 low, high;
} ll__extent;

/* Zeroed is empty. */
typedef struct ll__extents {
    ll__extent *known; /* A hash table of the last walk's boxes. */
    uint32_t slots;
    uint64_t since;
    ll_list seen; /* Of ll__extent: this walk's. */
} ll__extents;

/* The square of the distance from a point to the box of a view's LocalToWorld `term`. */
float ll__extents_gap_squared(ll__extents *extents, const ll_view *view, uint32_t term,
                              ll_vec3 point);
/* After each walk. Chunks that it did not ask about are forgotten. */
void ll__extents_finish(ll__extents *extents, ll_world *world);
void ll__extents_free(ll__extents *extents);

#endif
