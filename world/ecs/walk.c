/* Walking a query. The chunks are listed before the first is visited, so nothing that a visit
 * writes disturbs the walk, and always in one order: by archetype, then by position. */
#include <stdlib.h>

#include "world/ecs/commands.h"
#include "world/ecs/query.h"
#include "world/ecs/workers.h"

/* With fewer, waking the workers costs more than they save. */
enum { PARALLEL_ENTITIES_MIN = 4096 };

/* With fewer, the chunks are in the cache already. */
enum { PREFETCHING_ENTITIES_MIN = 1 << 16, CACHE_LINE_BYTES = 64 };

typedef struct walk {
    ll_query *query;
    ll_view_fn *visit;
    void *context;
    LL_VEC(ll_view) views;
    uint32_t entities, chunks_considered;
} walk;

static void add_view(walk *walk, ll__chunk *chunk) {
    ll_view view = {walk->query, chunk, .read_only = walk->query->world->parallel};
    ll_vec_push(&walk->views, view);
    walk->entities += chunk->count;
}

static void list_all(walk *walk) {
    for (uint32_t a = 0; a < walk->query->archetypes.count; a++) {
        const ll__archetype *archetype = walk->query->archetypes.items[a];
        for (uint32_t i = 0; i < archetype->chunks.count; i++)
            add_view(walk, archetype->chunks.items[i]);
    }
    walk->chunks_considered = walk->views.count;
}

static int compare_views(const void *a, const void *b) {
    const ll__chunk *x = ((const ll_view *)a)->chunk, *y = ((const ll_view *)b)->chunk;
    if (x->archetype != y->archetype) return x->archetype->order < y->archetype->order ? -1 : 1;
    return (x->position > y->position) - (x->position < y->position);
}

static bool in_order(const walk *walk) {
    for (uint32_t i = 1; i < walk->views.count; i++)
        if (compare_views(&walk->views.items[i - 1], &walk->views.items[i]) > 0) return false;
    return true;
}

/* The order of change depends on when others took their marks, so it must not show. Oldest first,
 * it is mostly the order of the walk that wrote the chunks, and needs no sorting. */
static void list_changed(walk *walk, uint64_t since) {
    ll__chunk *chunk = TAILQ_FIRST(&walk->query->world->by_change);
    for (; chunk && chunk->changed > since; chunk = TAILQ_NEXT(chunk, by_change)) {
        walk->chunks_considered++;
        if (walk->query->matches.items[chunk->archetype->order]) add_view(walk, chunk);
    }
    ll_view *views = walk->views.items;
    for (uint32_t i = 0, count = walk->views.count; i < count / 2; i++) {
        ll_view swapped = views[i];
        views[i] = views[count - 1 - i];
        views[count - 1 - i] = swapped;
    }
    if (!in_order(walk)) qsort(views, walk->views.count, sizeof *views, compare_views);
}

static void prefetch(const void *start, size_t bytes) {
    for (size_t at = 0; at < bytes; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + at);
    __asm__ volatile(""); /* Or GCC finds that its callers have no effect, and drops them. */
}

static void visit_range(void *context, uint32_t first, uint32_t end) {
    const walk *walk = context;
    ll_view *views = walk->views.items;
    bool large = walk->entities >= PREFETCHING_ENTITIES_MIN;
    for (uint32_t i = first; i < end; i++) {
        if (large && i + 3 < end) prefetch(views[i + 3].chunk, 4 * CACHE_LINE_BYTES);
        walk->visit(&views[i], walk->context);
    }
}

/* The rules are the same whether or not the workers take part, so the results are too. */
static void visit_in_parallel(ll_world *world, walk *walk) {
    world->parallel = true;
    if (world->workers && walk->entities >= PARALLEL_ENTITIES_MIN)
        ll__workers_run(world->workers, walk->views.count, visit_range, walk);
    else
        visit_range(walk, 0, walk->views.count);
    world->parallel = false;
}

static void run(ll_world *world, walk *walk, bool parallel) {
    world->work->chunks += walk->chunks_considered;
    world->locks++;
    if (parallel)
        visit_in_parallel(world, walk);
    else
        visit_range(walk, 0, walk->views.count);
    world->locks--;

    LL_VEC_EACH (ll_view, view, &walk->views) {
        if (view->wrote) ll__chunk_touch(world, view->chunk);
        if (view->commands) ll_vec_push(&world->pending, view->commands);
    }
    if (!world->locks && !world->in_system) ll__commands_flush(world);
}

static void walk_query(ll_query *query, uint64_t since, bool parallel, ll_view_fn *visit,
                       void *context) {
    if (!query->world) return;
    walk walk = {.query = query, .visit = visit, .context = context};
    if (since == 0)
        list_all(&walk);
    else
        list_changed(&walk, since);
    if (query->world->parallel)
        visit_range(&walk, 0, walk.views.count);
    else
        run(query->world, &walk, parallel);
    ll_vec_free(&walk.views);
}

bool ll_world_busy(const ll_world *world) {
    return world->locks || world->in_system;
}

void ll_query_each(ll_query *query, ll_view_fn *visit, void *context) {
    walk_query(query, 0, false, visit, context);
}

void ll_query_each_parallel(ll_query *query, ll_view_fn *visit, void *context) {
    walk_query(query, 0, true, visit, context);
}

void ll_query_each_changed(ll_query *query, uint64_t since, ll_view_fn *visit, void *context) {
    walk_query(query, since, false, visit, context);
}

void ll_query_each_changed_parallel(ll_query *query, uint64_t since, ll_view_fn *visit,
                                    void *context) {
    walk_query(query, since, true, visit, context);
}
