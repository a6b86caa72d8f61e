#include "world/ecs/bookmark.h"

#include "world/ecs/query.h"

ll_bookmark *ll_view_bookmark(const ll_view *view) {
    return view->chunk;
}

/* A chunk's header outlives it, as a spare of its archetype. */
bool ll_query_revisit(const ll_query *query, ll_bookmark *bookmark, ll_view_fn *visit,
                      void *context) {
    const ll__archetype *archetype = bookmark->archetype;
    if (bookmark->position >= archetype->chunks.count ||
        archetype->chunks.items[bookmark->position] != bookmark)
        return false;
    query->world->work->chunks++;
    visit(&(ll_view){query, bookmark, .read_only = true}, context);
    return true;
}
