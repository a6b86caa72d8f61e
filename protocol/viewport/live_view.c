/* Frames of the live world. */
#include "protocol/viewport/frames.h"
#include "protocol/viewport/sight.h"
#include "protocol/viewport/viewport.h"
#include "world/base/hash.h"

/* For one frame; the rest of a round is queued for later ones. */
enum { SWEPT_ROWS_MAX = 1 << 16 };

enum { DROP_WORK = 8 };

typedef struct live_view {
    ll_follower follower;
    ll_styler styler;
    ll_frames frames;
    uint32_t swept_rows;
    uint64_t builds; /* A hash of the modules that the overlays came from. */

    bool culls;
    ll_sight sight;
    LL_VEC(bool) stays; /* For each row of the chunk in hand. */
    bool looking;
    uint64_t look_end; /* In the follower's `played`. */
} live_view;

static const ll_link *link_of(const live_view *view) {
    return view->follower.base.session->service->link;
}

static ll_type_id matrix_type(const ll_follower *follower) {
    return follower->filter.any.items[0].type;
}

static bool looks_changed(const ll_follower *follower, const ll_view *chunk, uint64_t since) {
    LL_VEC_EACH (const ll_filter_term, term, &follower->filter.components)
        if (term->type != matrix_type(follower) && ll_view_type_changed(chunk, term->type, since))
            return true;
    return false;
}

/* --- Rounds --- */

static void queue_changed(live_view *view, const ll_view *chunk, uint64_t since) {
    ll_follower *follower = &view->follower;
    bool all = false;
    LL_VEC_EACH (const ll_filter_term, term, &follower->filter.components)
        all |= ll_view_type_rewritten(chunk, term->type, since);
    const uint64_t *versions = ll_view_row_versions(chunk);
    for (uint32_t row = 0; row < ll_view_count(chunk); row++)
        if (view->stays.items[row] && (all || versions[row] > since))
            ll__follower_queue_entity(follower, ll_view_entities(chunk)[row]);
}

/* One that is about to be dropped must not also move, so they go in runs. */
static void move_staying(live_view *view, const ll_view *chunk) {
    const ll_mat4 *matrices = ll_view_read(chunk, 0);
    for (uint32_t first = 0, count = ll_view_count(chunk), end; first < count; first = end + 1) {
        for (end = first; end < count && view->stays.items[end];)
            end++;
        if (end > first)
            ll__frames_move(&view->frames, &view->follower.roster, ll_view_entities(chunk) + first,
                            matrices + first, end - first);
        view->swept_rows += end - first;
    }
}

/* Most rounds change nothing but matrices, and need no look at a single entity's components. */
static bool sweep(ll_follower *follower, const ll_view *chunk, uint64_t since) {
    live_view *view = (live_view *)follower;
    bool redress = looks_changed(follower, chunk, since);
    if (!ll_view_read(chunk, 0)) return !redress;
    if (!redress && !ll_view_changed(chunk, 0, since)) return true;
    bool one_by_one = redress || view->swept_rows >= SWEPT_ROWS_MAX;
    if (view->culls) {
        ll_vec_reserve(&view->stays, ll_view_count(chunk));
        ll__sight_review(&view->sight, chunk, since, view->stays.items);
        if (one_by_one) {
            queue_changed(view, chunk, since);
        } else {
            move_staying(view, chunk);
        }
        return true;
    }
    if (one_by_one) return false;
    view->swept_rows += ll_view_count(chunk);
    return ll__frames_move(&view->frames, &follower->roster, ll_view_entities(chunk),
                           ll_view_read(chunk, 0), ll_view_count(chunk));
}

/* --- One entity --- */

static bool admits(ll_follower *follower, ll_entity entity, bool seated) {
    const live_view *view = (const live_view *)follower;
    return !view->culls ||
           ll__sight_admits(&view->sight, entity,
                            ll_entity_get(follower->world, entity, matrix_type(follower)), seated);
}

static uint32_t show(ll_follower *follower, uint32_t seat, ll_entity entity, bool fresh) {
    live_view *view = (live_view *)follower;
    const ll_world *world = follower->world;
    const ll_footprint_rules *rules = &view->sight.rules;
    bool no_mesh = view->culls && ll__footprint_of(rules, world, entity).mesh_hidden;
    ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
    ll_typed_value values[LL_ENTITY_COMPONENTS_MAX];
    uint32_t count = ll__filter_select(&follower->filter, world, entity, types), kept = 0;
    for (const ll_type_id *type = types; type < types + count; type++)
        if (!no_mesh || (*type != rules->mesh && *type != rules->merged))
            values[kept++] = (ll_typed_value){ll_schema_type(ll_world_schema(world), *type),
                                              ll_entity_get(world, entity, *type)};

    const ll_mat4 unmoved = ll_mat4_identity();
    const ll_mat4 *matrix = ll_entity_get(world, entity, matrix_type(follower));
    ll_drawn_entity drawn = {ll_entity_guid(world, entity), matrix ? matrix : &unmoved, {0}};
    drawn.look =
        ll__styler_dress(&view->styler, ll_link_registry(link_of(view)), drawn.guid, values, kept);
    return ll__frames_show(&view->frames, ll_world_pool(world), seat, fresh, &drawn);
}

static uint32_t hide(ll_follower *follower, uint32_t seat) {
    ll__frames_drop(&((live_view *)follower)->frames, seat);
    return DROP_WORK;
}

static void flush(ll_follower *follower, bool always) {
    live_view *view = (live_view *)follower;
    view->swept_rows = 0;
    view->sight.lagged |= follower->played.popped < follower->played.pushed;
    if (view->looking && !follower->surveying) {
        view->looking = false;
        view->look_end = follower->played.pushed;
    }
    ll__frames_send(&view->frames, &follower->base, always);
}

/* --- The scene and its modules --- */

static uint64_t hash_builds(const live_view *view) {
    uint64_t hash = 0;
    for (const ll_module_build *build = ll_link_builds(link_of(view)); build->declare; build++)
        hash = ll_hash_mix(hash, build->hash);
    return hash;
}

static void queue_unplaced(ll_view *chunk, void *context) {
    ll_follower *follower = context;
    const ll_entity *entities = ll_view_entities(chunk);
    if (ll_view_read(chunk, 0) ||
        !ll__filter_matches_types(&follower->filter, follower->world, entities[0]))
        return;
    for (uint32_t row = 0; row < ll_view_count(chunk); row++)
        ll__follower_queue_entity(follower, entities[row]);
}

static void attached(ll_follower *follower) {
    live_view *view = (live_view *)follower;
    view->builds = hash_builds(view);
    view->look_end = 0;
    if (!view->culls) return;
    follower->scan_end = 0; /* A survey finds them, without a look at each. */
    ll__footprint_bind(&view->sight.rules, &view->styler, ll_link_registry(link_of(view)));
    ll__sight_attach(&view->sight, follower);
    ll_query_each(follower->everything, queue_unplaced, follower);
}

/* A new build of a module may draw its overlays in another way. */
static void redraw_after_reload(live_view *view) {
    uint64_t builds = hash_builds(view);
    if (builds == view->builds) return;
    view->builds = builds;
    for (uint32_t seat = 0; seat < view->follower.roster.seats.count; seat++)
        ll__follower_queue_seat(&view->follower, seat);
    if (!view->culls) return;
    ll__footprint_bind(&view->sight.rules, &view->styler, ll_link_registry(link_of(view)));
    ll__sight_remeasure(&view->sight);
}

static void gathered(ll_follower *follower) {
    live_view *view = (live_view *)follower;
    redraw_after_reload(view);
    if (view->culls) ll__sight_check_hlods(&view->sight);
}

static void survey(ll_follower *follower, uint32_t work) {
    ll__sight_survey(&((live_view *)follower)->sight, work);
}

static void destroy(ll_follower *follower) {
    live_view *view = (live_view *)follower;
    ll__frames_free(&view->frames);
    ll__styler_free(&view->styler);
    ll__sight_free(&view->sight);
    ll_vec_free(&view->stays);
    ll_free(view);
}

static const ll_mirror_kind MIRROR = {
    .show = show,
    .hide = hide,
    .flush = flush,
    .destroy = destroy,
    .sweep = sweep,
    .swept_type = LL_MATRIX_TYPE,
    .admits = admits,
    .attached = attached,
    .gathered = gathered,
    .survey = survey,
};

/* An entity matches by its matrix or by an overlay, and is watched in all that overlays read. */
static void widen_filter(ll_filter *filter, const ll_styler *styler, const ll_registry *registry) {
    filter->selects = true;
    ll__filter_add(filter, &filter->any, LL_MATRIX_TYPE);
    ll__filter_add(filter, &filter->components, LL_MATRIX_TYPE);
    LL_VEC_EACH (const ll_overlay_desc, overlay, &registry->overlays) {
        if (!ll__styler_wants_overlay(styler, overlay)) continue;
        ll__filter_add(filter, &filter->any, overlay->type);
        ll__filter_add(filter, &filter->components, overlay->type);
        for (size_t i = 0; i < LL_OVERLAY_READS_MAX && overlay->reads[i]; i++)
            ll__filter_add(filter, &filter->components, overlay->reads[i]);
    }
}

ll_subscription *ll__live_view_open(ll_session *session, ll_filter *filter, const ll_styler *styler,
                                    uint64_t period_ns, const ll_gaze *gaze) {
    live_view *view = ll_alloc(sizeof *view);
    view->styler = *styler;
    view->culls = gaze != NULL;
    widen_filter(filter, styler, ll_link_registry(session->service->link));
    ll__follower_open(&view->follower, session, &MIRROR, filter, period_ns);
    if (gaze) ll__live_view_look(&view->follower.base, gaze);
    return &view->follower.base;
}

/* --- Looking --- */

bool ll__live_view_culls(const ll_subscription *subscription) {
    return ll__follower_has_mirror(subscription, &MIRROR) &&
           ((const live_view *)subscription)->culls;
}

void ll__live_view_look(ll_subscription *subscription, const ll_gaze *gaze) {
    live_view *view = (live_view *)subscription;
    bool resized = false;
    for (const cJSON *it = gaze->extents ? gaze->extents->child : NULL; it; it = it->next)
        resized |=
            ll__footprint_measure_model(&view->sight.rules, it->string, (float)it->valuedouble);
    if (resized) ll__sight_remeasure(&view->sight);
    if (gaze->keep) ll__sight_keep(&view->sight, gaze->keep);
    ll__sight_aim(&view->sight, gaze->lens);
    view->looking = true;
}

bool ll__live_view_has_looked(const ll_subscription *subscription) {
    const live_view *view = (const live_view *)subscription;
    return !view->looking && view->follower.played.popped >= view->look_end;
}
