/* Which sections are wanted. It also runs after edits, so that a stopped world follows the camera.
 */
#include <math.h>

#include "world/features/streaming/streaming.h"
#include "world/features/viewer/viewer.h"

enum { INFO, STATE, DEMAND, REQUEST };

static const ll_query_desc sections = {.all = {"SectionInfo", "SectionState", "SectionDemand"},
                                       .optional = {"LoadRequest"}};

typedef struct streaming {
    ll_query *sections, *viewers;
    ll_type_id subscene, request, matrix;
} streaming;

typedef struct survey {
    const ll_tick *tick;
    ll_vec3 viewer;
} survey;

static float gap(float at, float min, float max) {
    return fmaxf(0, fmaxf(min - at, at - max));
}

static float distance_to(ll_extent box, ll_vec3 point) {
    float x = gap(point.x, box.min.x, box.max.x), y = gap(point.y, box.min.y, box.max.y);
    float z = gap(point.z, box.min.z, box.max.z);
    return sqrtf(x * x + y * y + z * z);
}

static bool is_near(const ll_streaming *settings, uint32_t number, float distance, bool was_near) {
    float scale = number == 0 ? settings->base_scale : 1;
    return distance < settings->load_distance * scale ||
           (was_near && distance <= settings->unload_distance * scale);
}

static ll_section_demand decide(const survey *work, const ll_section_info *info,
                                const ll_load_request *request, bool was_wanted) {
    const streaming *system = work->tick->state;
    const ll_world *world = work->tick->world;
    ll_entity holder = ll_world_find(world, info->subscene);
    const ll_subscene *subscene = ll_entity_get(world, holder, system->subscene);
    if (!subscene || ll_entity_has(world, holder, LL_TYPE_DISABLED)) return (ll_section_demand){0};

    ll_extent box = {info->min, info->max};
    const ll_mat4 *matrix = subscene->copy ? ll_entity_get(world, holder, system->matrix) : NULL;
    float distance = distance_to(matrix ? ll_extent_placed(box, matrix) : box, work->viewer);
    if (!request) request = ll_entity_get(world, holder, system->request);
    bool wanted = subscene->load == LL_LOAD_ALWAYS;
    if (subscene->load == LL_LOAD_BY_DISTANCE)
        wanted = is_near(work->tick->settings, info->number, distance, was_wanted);
    if (request) wanted = request->loaded;
    return (ll_section_demand){wanted, wanted ? distance : 0};
}

static void survey_chunk(ll_view *view, void *context) {
    const ll_section_info *infos = ll_view_read(view, INFO);
    const ll_section_state *states = ll_view_read(view, STATE);
    const ll_section_demand *demands = ll_view_read(view, DEMAND);
    const ll_load_request *requests = ll_view_read(view, REQUEST);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        ll_section_demand old = demands[row];
        ll_section_demand demand =
            decide(context, &infos[row], requests ? &requests[row] : NULL, old.wanted);
        /* So that a section at rest is not written to with each move of the viewer. */
        if (states[row].state == LL_SECTION_LOADED) demand.distance = 0;
        if (demand.wanted != old.wanted || demand.distance != old.distance)
            *(ll_section_demand *)ll_view_write_row(view, DEMAND, row) = demand;
    }
}

/* With no viewer, distances are from the origin. */
static void run(const ll_tick *tick) {
    const streaming *system = tick->state;
    if (ll_query_count(system->sections) == 0) return;
    survey work = {.tick = tick};
    ll_viewpoint viewpoint;
    if (ll_viewpoint_find(system->viewers, &viewpoint)) work.viewer = viewpoint.position;
    ll_query_each(system->sections, survey_chunk, &work);
}

static void destroy(void *state) {
    streaming *system = state;
    ll_query_destroy(system->sections);
    ll_query_destroy(system->viewers);
    ll_free(system);
}

static void *create(ll_world *world, ll_error *error) {
    streaming *system = ll_alloc(sizeof *system);
    *system = (streaming){.sections = ll_query_create(world, &sections, error),
                          .viewers = ll_viewers_query(world, error),
                          .subscene = ll_world_type(world, "SubScene"),
                          .request = ll_world_type(world, "LoadRequest"),
                          .matrix = ll_world_type(world, "LocalToWorld")};
    if (system->sections && system->viewers) return system;
    destroy(system);
    return NULL;
}

void ll__streaming_system_module(ll_module *module) {
    ll_module_add_system(
        module, &(ll_system_desc){.name = "Streaming",
                                  .description = "Decides which sections should be loaded.",
                                  .group = LL_GROUP_DERIVE,
                                  .after = {"LocalToWorld"},
                                  .settings = "Streaming",
                                  .run = run,
                                  .create = create,
                                  .destroy = destroy});
}
