/* Choosing levels. A group's level follows from where the viewer is, and from nothing in the past.
 * But it need not be worked out again until the viewer has travelled as far as the group's nearest
 * threshold, so a tick compares one number for each group and looks at few of them. */
#include <math.h>
#include <string.h>

#include "livelink/sections.h"
#include "world/features/lod/copies.h"
#include "world/features/lod/hiding.h"
#include "world/features/lod/parts.h"
#include "world/features/transform/transform.h"
#include "world/features/viewer/viewer.h"

enum { LEVELS, MATRIX, SECTIONS, WATCHED_COUNT, LEVEL = WATCHED_COUNT };

/* Metres. The odometer is wound back before a float loses the precision that SLACK allows for. */
static const double ODOMETER_MAX = 16384, SLACK = 0.02;

enum { NO_LEVEL = UINT8_MAX };

typedef struct group {
    ll_vec3 center;
    float ends[LL_LOD_LEVELS_MAX]; /* The size over each level's height. */
    uint8_t level_count, level;
    uint8_t absent; /* A bit for each level whose section is out. */
    uint32_t mesh_count;
    ll_lod_mesh *meshes; /* A copy: what it has hidden must be shown again when it changes. */
} group;

/* All that levels depend on, of the viewer and the settings. */
typedef struct lens {
    ll_vec3 eye;
    double reach;    /* A level ends this many times as far away as its `end`. */
    double constant; /* What counts as every group's distance; negative in perspective. */
    int32_t force;
} lens;

typedef struct lod {
    ll_world *world;
    ll_roster groups;
    ll_list due; /* Of float, beside `groups`: the odometer's reading at which to look again. */
    ll__hiding hiding;
    ll_query *viewers, *hlods, *members, *sections;
    ll_type_id level_type;

    lens lens;
    double odometer;
    float farthest_end; /* Of any that is finite. */
    uint64_t since;
    uint64_t sections_out; /* A sum over the sections that are not wholly in. */
} lod;

static uint32_t place_of(const lod *state, const group *it) {
    return (uint32_t)(it - (const group *)state->groups.records.items);
}

/* --- One group --- */

static bool hides(const ll_lod_mesh *mesh, uint8_t level) {
    return level != NO_LEVEL && !(mesh->levels >> level & 1);
}

static void show_level(lod *state, group *it, uint8_t level) {
    for (uint32_t i = 0; i < it->mesh_count; i++) {
        bool hidden = hides(&it->meshes[i], level);
        if (hidden != hides(&it->meshes[i], it->level))
            ll__hiding_wish(&state->hiding, it->meshes[i].entity, hidden);
    }
    it->level = level;
}

/* Also gives how far the viewer can travel before the answer may be another. */
static uint8_t level_by_size(const lens *lens, const group *it, double *leeway) {
    double x = (double)it->center.x - lens->eye.x, y = (double)it->center.y - lens->eye.y,
           z = (double)it->center.z - lens->eye.z;
    double distance = lens->constant < 0 ? sqrt(x * x + y * y + z * z) : lens->constant;
    uint8_t level = 0;
    while (level < it->level_count && distance >= it->ends[level] * lens->reach)
        level++;
    double back = level > 0 ? distance - it->ends[level - 1] * lens->reach : INFINITY;
    double on = level < it->level_count ? it->ends[level] * lens->reach - distance : INFINITY;
    if (lens->constant < 0) *leeway = back < on ? back : on;
    return level;
}

/* Returns whether its level has changed. */
static bool choose_level(lod *state, group *it) {
    double leeway = INFINITY;
    int32_t force = state->lens.force, last = it->level_count ? it->level_count - 1 : 0;
    uint8_t level = force < 0 ? level_by_size(&state->lens, it, &leeway)
                              : (uint8_t)(force < last ? force : last);
    while (level < last && it->absent >> level & 1)
        level++;
    double due = state->odometer + leeway * 0.999 - SLACK;
    ((float *)state->due.items)[place_of(state, it)] = due < 1e30 ? (float)due : INFINITY;
    if (level == it->level) return false;
    show_level(state, it, level);
    return true;
}

static void look_again(lod *state, group *it) {
    if (!choose_level(state, it)) return;
    ll_entity entity = ((const ll_entity *)state->groups.entities.items)[place_of(state, it)];
    ll_lod_level *level = ll_entity_write(state->world, entity, state->level_type);
    if (level) level->value = it->level;
}

/* --- Following the world --- */

static uint8_t absent_levels(const lod *state, ll_entity entity, const ll_hlod_sections *sections) {
    unsigned absent = 0;
    for (uint32_t i = 0; i < sections->value.count && i < LL_LOD_LEVELS_MAX; i++)
        if (!ll_section_loaded(state->world, entity, ((const uint32_t *)sections->value.items)[i]))
            absent |= 1U << i;
    return (uint8_t)absent;
}

static float largest_scale(const ll_mat4 *matrix) {
    float largest = 0;
    for (const float *m = matrix->m; m < matrix->m + 12; m += 4) {
        float squared = m[0] * m[0] + m[1] * m[1] + m[2] * m[2];
        if (squared > largest) largest = squared;
    }
    return sqrtf(largest);
}

static bool has_meshes(const group *it, const ll_list *list) {
    const ll_lod_mesh *meshes = list->items;
    if (it->mesh_count != list->count) return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (!ll_guid_equal(meshes[i].entity, it->meshes[i].entity) ||
            meshes[i].levels != it->meshes[i].levels)
            return false;
    return true;
}

static void take_meshes(lod *state, group *it, const ll_list *meshes) {
    show_level(state, it, NO_LEVEL);
    ll_free(it->meshes);
    size_t bytes = meshes->count * sizeof(ll_lod_mesh);
    it->meshes = bytes ? memcpy(ll_realloc(NULL, bytes), meshes->items, bytes) : NULL;
    it->mesh_count = meshes->count;
}

static void take_shape(lod *state, group *it, const ll_lod_levels *levels, const ll_mat4 *matrix) {
    float size = levels->size * largest_scale(matrix);
    uint32_t count = levels->heights.count;
    it->center = ll_point_through(matrix, levels->center);
    it->level_count = (uint8_t)(count < LL_LOD_LEVELS_MAX ? count : LL_LOD_LEVELS_MAX);
    for (uint32_t i = 0; i < it->level_count; i++) {
        float height = ((const float *)levels->heights.items)[i];
        it->ends[i] = height > 0 ? size / height : INFINITY;
        if (i > 0 && !(it->ends[i] > it->ends[i - 1])) it->ends[i] = it->ends[i - 1];
        if (it->ends[i] > state->farthest_end && it->ends[i] < INFINITY)
            state->farthest_end = it->ends[i];
    }
}

static void update_group(void *context, void *record, ll_view *view, uint32_t row) {
    lod *state = context;
    group *it = record;
    const ll_lod_levels *levels = (const ll_lod_levels *)ll_view_read(view, LEVELS) + row;
    const ll_local_to_world *matrix = (const ll_local_to_world *)ll_view_read(view, MATRIX) + row;
    const ll_hlod_sections *sections = ll_view_read(view, SECTIONS);
    const ll_lod_level *shown = ll_view_read(view, LEVEL);
    if (place_of(state, it) == state->due.count) ll_list_push(&state->due, sizeof(float));
    if (!has_meshes(it, &levels->meshes)) take_meshes(state, it, &levels->meshes);
    take_shape(state, it, levels, &matrix->value);
    it->absent = sections ? absent_levels(state, ll_view_entities(view)[row], &sections[row]) : 0;
    choose_level(state, it);
    if (shown && shown[row].value != it->level)
        ((ll_lod_level *)ll_view_write_row(view, LEVEL, row))->value = it->level;
}

static void remove_group(void *context, void *record) {
    lod *state = context;
    float *due = state->due.items;
    take_meshes(state, record, &(ll_list){0});
    due[place_of(state, record)] = due[--state->due.count];
}

static void sum_sections_out(ll_view *view, void *sum) {
    const ll_section_state *states = ll_view_read(view, 0);
    const ll_guid *guids = ll_view_guids(view);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++)
        if (states[row].state != LL_SECTION_LOADED) *(uint64_t *)sum += ll_tally_key(guids[row]);
}

static bool same_sections(const ll_list *a, const ll_list *b) {
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof(uint32_t)) == 0);
}

/* A chunk's entities are all of one subscene. */
static void check_hlods(ll_view *view, void *context) {
    lod *state = context;
    const ll_hlod_sections *sections = ll_view_read(view, 0);
    const ll_entity *entities = ll_view_entities(view);
    uint8_t absent = 0;
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        if (row == 0 || !same_sections(&sections[row].value, &sections[row - 1].value))
            absent = absent_levels(state, entities[row], &sections[row]);
        group *it = ll_roster_find(&state->groups, entities[row].index);
        if (!it || it->absent == absent) continue;
        it->absent = absent;
        look_again(state, it);
    }
}

static void follow_sections(lod *state) {
    uint64_t out = 0;
    ll_query_each(state->sections, sum_sections_out, &out);
    if (out != state->sections_out) ll_query_each(state->hlods, check_hlods, state);
    state->sections_out = out;
}

/* --- Following the viewer --- */

static lens find_lens(const lod *state, const ll_lod_settings *settings) {
    ll_viewpoint view;
    if (settings->force >= 0) return (lens){.force = settings->force};
    if (!ll_viewpoint_find(state->viewers, &view)) return (lens){.force = 0};
    if (view.camera.projection == LL_CAMERA_ORTHOGRAPHIC)
        return (lens){
            .reach = settings->bias, .constant = 2 * fabsf(view.camera.size), .force = -1};
    return (lens){view.position, settings->bias / (2.0 * view.tan_half_fov), -1, -1};
}

/* By how much any group can have come nearer to a threshold, which a zoom moves. */
static double travel(const lod *state, const lens *from, const lens *to) {
    if (from->force != to->force || from->constant != to->constant) return INFINITY;
    if (to->constant >= 0) return from->reach == to->reach ? 0 : INFINITY;
    double x = (double)to->eye.x - from->eye.x, y = (double)to->eye.y - from->eye.y,
           z = (double)to->eye.z - from->eye.z;
    return sqrt(x * x + y * y + z * z) + fabs(to->reach - from->reach) * state->farthest_end;
}

static void wind_back(lod *state) {
    float *due = state->due.items;
    bool lost = !(state->odometer < 2 * ODOMETER_MAX);
    for (uint32_t i = 0; i < state->due.count; i++)
        due[i] = lost ? 0 : (float)(due[i] - state->odometer - SLACK);
    state->odometer = 0;
}

enum { RUN = 16, BATCH = 64 * RUN };

/* A loop that the compiler turns into a few vector instructions. */
static bool any_due(const float due[RUN], float reading) {
    int count = 0;
    for (int i = 0; i < RUN; i++)
        count += due[i] <= reading;
    return count > 0;
}

/* It lists them first, so that the loads of their records can overlap. */
static void look_at_due(lod *state) {
    group *groups = state->groups.records.items;
    const float *due = state->due.items, reading = (float)state->odometer;
    for (uint32_t first = 0, count = state->due.count; first < count; first += BATCH) {
        uint32_t listed[BATCH], found = 0, end = count - first < BATCH ? count : first + BATCH;
        for (uint32_t run = first; run < end; run += RUN) {
            if (end - run >= RUN && !any_due(due + run, reading)) continue;
            for (uint32_t i = run; i < end && i < run + RUN; i++)
                if (due[i] <= reading) listed[found++] = i;
        }
        for (uint32_t i = 0; i < found; i++) {
            __builtin_prefetch(&groups[listed[i]]);
            __builtin_prefetch(&groups[listed[i]].meshes);
        }
        for (uint32_t i = 0; i < found; i++)
            look_again(state, &groups[listed[i]]);
    }
}

static void run(const ll_tick *tick) {
    lod *state = tick->state;
    double travelled = 0;
    if (state->due.count || ll_query_count(state->groups.query)) {
        lens now = find_lens(state, tick->settings);
        travelled = travel(state, &state->lens, &now);
        state->lens = now;
        state->odometer += travelled;
        if (!(state->odometer < ODOMETER_MAX)) wind_back(state);
    }
    ll_roster_update(&state->groups);
    bool has_hlods = ll_query_count(state->hlods) > 0;
    if (has_hlods) {
        ll__rebind_copies(state->world, state->members, state->since);
        follow_sections(state);
    }
    if (travelled != 0) look_at_due(state);
    ll__hiding_apply(&state->hiding);
    ll_roster_pass_over(&state->groups);
    state->since = has_hlods ? ll_world_mark(state->world) : 0;
}

/* --- Its life --- */

static void restore(void *context, const ll_blob *saved) {
    (void)saved;
    ll__hiding_restart(&((lod *)context)->hiding);
}

static void destroy(void *context) {
    lod *state = context;
    ll_roster_free(&state->groups);
    ll_list_free(&state->due);
    ll__hiding_free(&state->hiding);
    ll_query_destroy(state->viewers);
    ll_query_destroy(state->hlods);
    ll_query_destroy(state->members);
    ll_query_destroy(state->sections);
    ll_free(state);
}

static void *create(ll_world *world, ll_error *error) {
    lod *state = ll_alloc(sizeof *state);
    *state =
        (lod){.world = world,
              .viewers = ll_viewers_query(world, error),
              .hlods = ll_query_create(world, &(ll_query_desc){.all = {"HlodSections"}}, error),
              .members = ll__hlod_members_query(world, error),
              .sections = ll_query_create(world, &(ll_query_desc){.all = {"SectionState"}}, error),
              .level_type = ll_world_type(world, "LodLevel")};
    ll__hiding_init(&state->hiding, world, error);
    ll_roster_desc groups = {
        .query = {.all = {"LodLevels", "LocalToWorld"}, .optional = {"HlodSections", "LodLevel"}},
        .watched = WATCHED_COUNT,
        .record_size = sizeof(group),
        .update = update_group,
        .remove = remove_group,
        .context = state};
    if (ll_roster_init(&state->groups, world, &groups, error) && state->viewers && state->sections)
        return state;
    destroy(state);
    return NULL;
}

const ll_system_desc ll__lod_system = {
    .name = "Lod",
    .description = "Chooses the level of each LodGroup and Hlod.",
    .group = LL_GROUP_DERIVE,
    .after = {"LocalToWorld"},
    .settings = "LodSettings",
    .run = run,
    .create = create,
    .destroy = destroy,
    .restore = restore,
};
