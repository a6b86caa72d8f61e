/* Coming back to one chunk without walking the others. */
#ifndef LL_ECS_BOOKMARK_H
#define LL_ECS_BOOKMARK_H

#include "livelink/world.h"

/* Good for as long as the world is. Once its chunk has gone, it may come to mark a new one of the
 * same types, which ll_query_each_changed reports like any other. */
typedef struct ll__chunk ll_bookmark;

ll_bookmark *ll_view_bookmark(const ll_view *view);
/* `bookmark` is from a view of this query. `visit` may only read. False if the chunk has gone. */
bool ll_query_revisit(const ll_query *query, ll_bookmark *bookmark, ll_view_fn *visit,
                      void *context);

#endif
