/* Frames of the live world. */
#include "protocol/streams/follower.h"
#include "protocol/viewport/frames.h"
#include "protocol/viewport/viewport.h"

enum {
    SWEPT_ROWS_MAX = 1 << 16
}; /* For one frame; the rest of a round is queued for later ones. */

typedef struct live_view {
    ll_follower follower;
    ll_frames frames;
    uint32_t swept_rows;
} live_view;

static ll_type_id matrix_type(const ll_follower *follower) {
    return follower->filter.all.items[0].type;
}

static bool looks_changed(const ll_follower *follower, const ll_view *chunk, uint64_t since) {
    LL_VEC_EACH (const ll_filter_term, term, &follower->filter.components)
        if (term->type != matrix_type(follower) && ll_view_type_changed(chunk, term->type, since))
            return true;
    return false;
}

/* Most rounds change nothing but matrices, and need no look at a single entity's components. */
static bool sweep(ll_follower *follower, const ll_view *chunk, uint64_t since) {
    live_view *view = (live_view *)follower;
    if (looks_changed(follower, chunk, since)) return false;
    if (!ll_view_changed(chunk, 0, since)) return true;
    if (view->swept_rows >= SWEPT_ROWS_MAX) return false;
    view->swept_rows += ll_view_count(chunk);
    return ll__frames_move(&view->frames, &follower->roster, ll_view_entities(chunk),
                           ll_view_read(chunk, 0), ll_view_count(chunk));
}

static uint32_t show(ll_follower *follower, uint32_t seat, ll_entity entity, bool fresh) {
    const ll_world *world = follower->world;
    ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
    ll_look_part parts[LL_ENTITY_COMPONENTS_MAX];
    ll_drawn_entity drawn = {.guid = ll_entity_guid(world, entity), .parts = parts};
    uint32_t count = ll__filter_select(&follower->filter, world, entity, types);
    for (const ll_type_id *type = types; type < types + count; type++) {
        const void *value = ll_entity_get(world, entity, *type);
        if (*type == matrix_type(follower)) {
            drawn.matrix = value;
        } else {
            parts[drawn.part_count++] =
                (ll_look_part){ll_schema_type(ll_world_schema(world), *type), value};
        }
    }
    return ll__frames_show(&((live_view *)follower)->frames, ll_world_pool(world), seat, fresh,
                           &drawn);
}

static uint32_t hide(ll_follower *follower, uint32_t seat) {
    ll__frames_drop(&((live_view *)follower)->frames, seat);
    return 1;
}

static void flush(ll_follower *follower, bool always) {
    live_view *view = (live_view *)follower;
    view->swept_rows = 0;
    ll__frames_send(&view->frames, &follower->base, always);
}

static void destroy(ll_follower *follower) {
    ll__frames_free(&((live_view *)follower)->frames);
    ll_free(follower);
}

static const ll_mirror_kind MIRROR = {
    .show = show,
    .hide = hide,
    .flush = flush,
    .destroy = destroy,
    .sweep = sweep,
    .swept_type = LL_MATRIX_TYPE,
};

ll_subscription *ll__live_view_open(ll_session *session, ll_filter *filter, uint64_t period_ns) {
    live_view *view = ll_alloc(sizeof *view);
    ll__filter_require(filter, LL_MATRIX_TYPE, ll_link_schema(session->service->link));
    ll__follower_open(&view->follower, session, &MIRROR, filter, period_ns);
    return &view->follower.base;
}
