/* Each tick lists who is inside what, and compares that with the last list. The list is kept in
 * keyframes rather than in components, since an exit must outlive either of its two entities. */
#include "world/features/triggers/system.h"

#include <stdlib.h>
#include <string.h>

#include "world/features/transform/transform.h"
#include "world/features/triggers/boxes.h"
#include "world/features/triggers/triggers.h"
#include "world/features/viewer/viewer.h"

enum { ENTERED, EXITED, OCCUPIED, TAG_COUNT };
static const char *const tag_names[] = {"TriggerEntered", "TriggerExited", "TriggerOccupied"};

/* Stored in keyframes as it is. */
typedef struct visit {
    ll_guid trigger, visitor;
    uint64_t by_viewer;
} visit;

typedef struct triggers {
    ll_world *world;
    ll__boxes boxes;
    ll_query *viewers, *visitors, *tagged[TAG_COUNT];
    ll_type_id tags[TAG_COUNT], enter_event, exit_event, matrix;
    ll_list last; /* Of visit, in order. */

    /* For one run. */
    ll_guid viewer;
    ll_list now, hits, to_tag[TAG_COUNT];
} triggers;

static int compare_visits(const void *first, const void *second) {
    const visit *a = first, *b = second;
    int order = ll_guid_order(a->trigger, b->trigger);
    return order ? order : ll_guid_order(a->visitor, b->visitor);
}

static int compare_guids(const void *a, const void *b) {
    return ll_guid_order(*(const ll_guid *)a, *(const ll_guid *)b);
}

static void push_visit(ll_list *visits, visit it) {
    *(visit *)ll_list_push(visits, sizeof it) = it;
}

/* --- Who is inside what --- */

static ll_vec3 origin(const ll_local_to_world *matrix) {
    return (ll_vec3){matrix->value.m[12], matrix->value.m[13], matrix->value.m[14]};
}

static void add_visits(triggers *state, const ll_guid *visitors, const ll_vec3 *positions,
                       uint32_t count) {
    state->hits.count = 0;
    ll__boxes_around(&state->boxes, positions, count, &state->hits);
    for (uint32_t i = 0; i < state->hits.count; i++) {
        const ll__hit *hit = (const ll__hit *)state->hits.items + i;
        ll_guid visitor = visitors[hit->point];
        if (ll_guid_equal(hit->box, visitor)) continue;
        push_visit(&state->now, (visit){hit->box, visitor, ll_guid_equal(visitor, state->viewer)});
    }
}

static void add_chunk(ll_view *view, void *state) {
    const ll_local_to_world *matrices = ll_view_read(view, 0);
    for (uint32_t first = 0, rows = ll_view_count(view); first < rows; first += LL__POINTS_MAX) {
        ll_vec3 positions[LL__POINTS_MAX];
        uint32_t count = rows - first < LL__POINTS_MAX ? rows - first : LL__POINTS_MAX;
        for (uint32_t i = 0; i < count; i++)
            positions[i] = origin(&matrices[first + i]);
        add_visits(state, ll_view_guids(view) + first, positions, count);
    }
}

static void list_visits(triggers *state, const ll_trigger_settings *settings) {
    ll_viewpoint view;
    bool found = ll_viewpoint_find(state->viewers, &view);
    state->viewer = found ? view.guid : (ll_guid){0};
    state->now.count = 0;
    if (found && settings->viewer &&
        !ll_query_matches(state->visitors, ll_world_find(state->world, view.guid)))
        add_visits(state, &view.guid, &view.position, 1);
    ll_query_each(state->visitors, add_chunk, state);
    if (state->now.count) qsort(state->now.items, state->now.count, sizeof(visit), compare_visits);
}

/* Whether one that is no longer inside is still within the margin. */
static bool lingers(const triggers *state, const ll_trigger_settings *settings, const visit *it) {
    if (settings->margin == 0) return false;
    ll_entity visitor = ll_world_find(state->world, it->visitor);
    bool visits = ll_query_matches(state->visitors, visitor) ||
                  (settings->viewer && ll_guid_equal(it->visitor, state->viewer));
    return visits && ll__box_holds(&state->boxes, ll_world_find(state->world, it->trigger),
                                   origin(ll_entity_get(state->world, visitor, state->matrix)),
                                   settings->margin);
}

/* --- Telling --- */

static void want_tag(triggers *state, int tag, ll_guid trigger) {
    ll_list *list = &state->to_tag[tag];
    if (list->count && ll_guid_equal(((ll_guid *)list->items)[list->count - 1], trigger)) return;
    *(ll_guid *)ll_list_push(list, sizeof trigger) = trigger;
}

static void announce(const ll_tick *tick, int tag, const visit *it) {
    triggers *state = tick->state;
    ll_commands_raise(ll_tick_commands(tick),
                      tag == ENTERED ? state->enter_event : state->exit_event,
                      &(ll_trigger_event){it->trigger, it->visitor, it->by_viewer != 0});
    want_tag(state, tag, it->trigger);
}

/* Walks both lists in step, and makes of them the one to keep. */
static void compare_with_last(const ll_tick *tick) {
    triggers *state = tick->state;
    const visit *last = state->last.items, *now = state->now.items;
    ll_list kept = {0};
    for (uint32_t l = 0, n = 0; l < state->last.count || n < state->now.count;) {
        int order = l == state->last.count ? 1 : -1;
        if (l < state->last.count && n < state->now.count)
            order = compare_visits(&last[l], &now[n]);
        const visit *it = order < 0 ? &last[l] : &now[n];
        l += order <= 0;
        n += order >= 0;
        if (order < 0 && !lingers(state, tick->settings, it)) {
            announce(tick, EXITED, it);
            continue;
        }
        if (order > 0) announce(tick, ENTERED, it);
        want_tag(state, OCCUPIED, it->trigger);
        push_visit(&kept, *it);
    }
    ll_list_free(&state->last);
    state->last = kept;
}

static void apply_tag(triggers *state, int tag) {
    ll_list *wanted = &state->to_tag[tag], tagged = {0};
    ll_list_matches(state->tagged[tag], &tagged);
    for (uint32_t i = 0; i < tagged.count; i++) {
        ll_entity entity = ((ll_entity *)tagged.items)[i];
        ll_guid guid = ll_entity_guid(state->world, entity);
        if (!wanted->count ||
            !bsearch(&guid, wanted->items, wanted->count, sizeof guid, compare_guids))
            ll_entity_remove(state->world, entity, state->tags[tag]);
    }
    for (uint32_t i = 0; i < wanted->count; i++)
        ll_entity_set(state->world, ll_world_find(state->world, ((ll_guid *)wanted->items)[i]),
                      state->tags[tag], NULL);
    wanted->count = 0;
    ll_list_free(&tagged);
}

static void run(const ll_tick *tick) {
    triggers *state = tick->state;
    ll_roster_update(&state->boxes.roster);
    if (state->boxes.roster.records.count || state->last.count) {
        list_visits(state, tick->settings);
        compare_with_last(tick);
    }
    for (int tag = 0; tag < TAG_COUNT; tag++)
        apply_tag(state, tag);
    ll_roster_pass_over(&state->boxes.roster);
}

/* --- Its life --- */

static const ll_blob *save(void *context) {
    const triggers *state = context;
    return ll_blob_make(ll_world_pool(state->world), state->last.items,
                        state->last.count * sizeof(visit));
}

static void restore(void *context, const ll_blob *saved) {
    triggers *state = context;
    const visit *visits = ll_blob_data(saved);
    size_t count = ll_blob_size(saved) % sizeof(visit) ? 0 : ll_blob_size(saved) / sizeof(visit);
    state->last.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_visits(&visits[i - 1], &visits[i]) >= 0) {
            state->last.count = 0;
            return;
        }
        push_visit(&state->last, visits[i]);
    }
}

static void destroy(void *context) {
    triggers *state = context;
    ll__boxes_free(&state->boxes);
    ll_query_destroy(state->viewers);
    ll_query_destroy(state->visitors);
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        ll_query_destroy(state->tagged[tag]);
        ll_list_free(&state->to_tag[tag]);
    }
    ll_list_free(&state->last);
    ll_list_free(&state->now);
    ll_list_free(&state->hits);
    ll_free(state);
}

static void *create(ll_world *world, ll_error *error) {
    static const ll_query_desc visitors = {.all = {"LocalToWorld", "TriggerVisitor"}};
    triggers *state = ll_alloc(sizeof *state);
    *state = (triggers){.world = world,
                        .viewers = ll_viewers_query(world, error),
                        .visitors = ll_query_create(world, &visitors, error),
                        .enter_event = ll_world_type(world, "TriggerEnter"),
                        .exit_event = ll_world_type(world, "TriggerExit"),
                        .matrix = ll_world_type(world, "LocalToWorld")};
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        ll_query_desc tagged = {.all = {tag_names[tag]}, .include_disabled = true};
        state->tags[tag] = ll_world_type(world, tag_names[tag]);
        state->tagged[tag] = ll_query_create(world, &tagged, error);
    }
    if (ll__boxes_init(&state->boxes, world, error) && state->viewers) return state;
    destroy(state);
    return NULL;
}

const ll_system_desc ll__triggers_system = {
    .name = "Triggers",
    .description = "Tells when a visitor enters or leaves a BoxTrigger.",
    .group = LL_GROUP_END,
    .after = {"Viewer"},
    .settings = "TriggerSettings",
    .run = run,
    .create = create,
    .destroy = destroy,
    .save = save,
    .restore = restore,
};
