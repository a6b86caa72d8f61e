/* The viewer's components, its velocity, and the methods by which a tool's camera becomes one. */
#include "world/features/viewer/viewer.h"

#include "world/features/transform/transform.h"

enum { VIEWER, MATRIX, MOTION, TOOL_CAMERA };

/* A tool tells of its camera less often than the game ticks. For this long, it is taken to be
 * flying on. */
enum { COASTING_TICKS = 15 };

typedef struct look_params {
    ll_vec3 position;
    ll_rotation rotation;
    float fov, size, near, far;
    ll_viewer viewer;
} look_params;

#define ASPECT_FIELD                                       \
    .initial = "1.7777778", .min = "0.001", .max = "1000", \
    .description = "The width of the view over its height."

static const ll_field_desc viewer_fields[] = {
    {LL_FIELD(ll_viewer, priority, LL_I32),
     .description = "Of several viewers, the highest counts."},
    {LL_FIELD(ll_viewer, aspect, LL_F32), ASPECT_FIELD},
    {0},
};

static const ll_field_desc motion_fields[] = {
    {LL_FIELD(ll_viewer_motion, position, LL_VEC3), .description = "Where it was last seen."},
    {LL_FIELD(ll_viewer_motion, velocity, LL_VEC3), .description = "Metres a second."},
    {LL_FIELD(ll_viewer_motion, still, LL_U32),
     .description = "Ticks for which a tool's camera has not been heard to move."},
    {0},
};

static const ll_field_desc look_fields[] = {
    {LL_FIELD(look_params, position, LL_VEC3), .description = "Metres, in the world."},
    {LL_FIELD(look_params, rotation, LL_ROTATION),
     .description = "As in Transform. The camera looks along -Z."},
    {LL_FIELD(look_params, fov, LL_F32), .initial = "60", .min = "0", .max = "180",
     .description = "The vertical field of view in degrees."},
    {LL_FIELD(look_params, size, LL_F32), .min = "0",
     .description = "Half the height of an orthographic view, in metres; 0 for perspective."},
    {LL_FIELD(look_params, near, LL_F32), .initial = "0.1",
     .description = "Metres to the nearest thing seen."},
    {LL_FIELD(look_params, far, LL_F32), .initial = "10000", .min = "0",
     .description = "Metres to the farthest thing seen."},
    {LL_NAMED_FIELD("priority", look_params, viewer.priority, LL_I32), .initial = "-1",
     .description = "As in Viewer. By default, a viewer of the scene's own comes first."},
    {LL_NAMED_FIELD("aspect", look_params, viewer.aspect, LL_F32), ASPECT_FIELD},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "Viewer",
     .size = sizeof(ll_viewer),
     .fields = viewer_fields,
     .description = "What streaming, LOD, triggers, lights and sound follow."},
    {.name = "ViewerMotion",
     .size = sizeof(ll_viewer_motion),
     .fields = motion_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "How a viewer moves."},
    {.name = "ToolCamera",
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "Marks the viewer that Viewer.look made."},
    {.name = "ViewerLook",
     .size = sizeof(look_params),
     .fields = look_fields,
     .flags = LL_TYPE_MESSAGE,
     .description = "A tool's camera."},
};

/* --- Velocity --- */

static bool same(ll_vec3 a, ll_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static ll_viewer_motion advance(ll_viewer_motion last, ll_vec3 now, uint32_t coasting, float dt) {
    if (same(last.position, now)) {
        if (last.still < coasting) return (ll_viewer_motion){now, last.velocity, last.still + 1};
        return (ll_viewer_motion){.position = now, .still = coasting};
    }
    float seconds = ((float)last.still + 1) * dt;
    ll_vec3 from = last.position;
    return (ll_viewer_motion){.position = now,
                              .velocity = {(now.x - from.x) / seconds, (now.y - from.y) / seconds,
                                           (now.z - from.z) / seconds}};
}

static void measure_chunk(const ll_tick *tick, ll_view *view) {
    const ll_local_to_world *matrices = ll_view_read(view, MATRIX);
    const ll_viewer_motion *motions = ll_view_read(view, MOTION);
    uint32_t coasting = ll_view_read(view, TOOL_CAMERA) ? COASTING_TICKS : 0;
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        const float *m = matrices[row].value.m;
        ll_vec3 now = {m[12], m[13], m[14]};
        if (!motions) {
            ll_commands_set(ll_view_commands(view), ll_view_guids(view)[row],
                            ll_world_type(tick->world, "ViewerMotion"),
                            &(ll_viewer_motion){.position = now});
            continue;
        }
        ll_viewer_motion last = motions[row], next = advance(last, now, coasting, tick->dt);
        if (!same(last.position, now) || !same(last.velocity, next.velocity) ||
            last.still != next.still)
            *(ll_viewer_motion *)ll_view_write_row(view, MOTION, row) = next;
    }
}

/* --- A tool's camera --- */

static void take_first(ll_view *view, void *context) {
    ll_entity *found = context;
    if (!found->generation && ll_view_count(view)) *found = ll_view_entities(view)[0];
}

static ll_entity tool_camera(const ll_tick *tick) {
    ll_entity found = {0};
    ll_query_each(tick->state, take_first, &found);
    return found;
}

static bool look(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)result;
    const look_params *asked = params;
    ll_world *world = tick->world;
    ll_camera camera = {asked->size > 0 ? LL_CAMERA_ORTHOGRAPHIC : LL_CAMERA_PERSPECTIVE,
                        asked->fov, asked->size, asked->near, asked->far};
    const ll_component components[] = {
        {ll_world_type(world, "Translation"), &(ll_translation){asked->position}},
        {ll_world_type(world, "Rotation"),
         &(ll_local_rotation){ll_rotation_to_quat(&asked->rotation)}},
        {ll_world_type(world, "Camera"), &camera},
        {ll_world_type(world, "Viewer"), &asked->viewer},
        {ll_world_type(world, "LocalToWorld"), NULL},
        {ll_world_type(world, "ToolCamera"), NULL},
    };
    enum { ASKED = 4, ALL = sizeof components / sizeof *components };
    ll_entity entity = tool_camera(tick);
    if (!ll_entity_alive(world, entity)) {
        ll_spawn_desc spawn = {
            .name = "Tool camera", .components = components, .component_count = ALL};
        return ll_world_spawn(world, &spawn, NULL) ||
               ll_fail(error, LL_ERROR_LIMIT, "the world has no room for another entity");
    }
    for (int i = 0; i < ASKED; i++)
        ll_entity_set(world, entity, components[i].type, components[i].value);
    return true;
}

static bool release(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)params, (void)result, (void)error;
    ll_entity_destroy(tick->world, tool_camera(tick));
    return true;
}

static void *create_query(ll_world *world, ll_error *error) {
    return ll_query_create(world, &(ll_query_desc){.all = {"ToolCamera"}, .include_disabled = true},
                           error);
}

static void destroy_query(void *query) {
    ll_query_destroy(query);
}

static const ll_system_desc system_desc = {
    .name = "Viewer",
    .description = "Measures the velocity of viewers.",
    .group = LL_GROUP_END,
    .query = {.all = {"Viewer", "LocalToWorld"}, .optional = {"ViewerMotion", "ToolCamera"}},
    .each = measure_chunk,
    .create = create_query,
    .destroy = destroy_query,
};

static const ll_method_desc methods[] = {
    {.name = "Viewer.look",
     .description = "Makes a tool's camera a viewer, or moves it.",
     .system = "Viewer",
     .params = "ViewerLook",
     .run = look},
    {.name = "Viewer.release",
     .description = "Takes away the viewer that Viewer.look made.",
     .system = "Viewer",
     .run = release},
};

void ll_viewer_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_system(module, &system_desc);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        ll_module_add_method(module, &methods[i]);
}
