/* Settling the hierarchy a chunk at a time, for when much of it moves. */
#ifndef LL_FEATURES_SWEEP_H
#define LL_FEATURES_SWEEP_H

#include "world/features/transform/hierarchy.h"
#include "world/features/transform/matrices.h"

/* The terms of both of LocalToWorld's queries. */
enum { LL__PARENT, LL__TRANSLATION, LL__ROTATION, LL__SCALE, LL__MATRIX, LL__TERM_COUNT };

static inline ll__poses ll__poses_in(const ll_view *view) {
    return (ll__poses){ll_view_read(view, LL__TRANSLATION), ll_view_read(view, LL__ROTATION),
                       ll_view_read(view, LL__SCALE)};
}

/* Computes the entities of `parented`, a query, whose parents have moved or that are dirty. Every
 * root must be final, and no link new. What lies too deep is left dirty. */
void ll__sweep(ll__hierarchy *hierarchy, ll_query *parented, bool wide);

#endif
