#include "world/features/render/render.h"

#include <string.h>
#include <strings.h>

static const char *const shapes[] = {"cube", "sphere",   "plane",      "cylinder", "capsule",
                                     "quad", "plane10m", "cylinder2m", NULL};
static const char *const color_modes[] = {"multiply", "replace", NULL};
static const char *const light_types[] = {"point", "directional", "spot", NULL};
static const char *const projections[] = {"perspective", "orthographic", NULL};

/* A MeshRenderer starts with its RenderMesh. */
#define MESH_FIELDS                                                                          \
    {LL_FIELD(ll_render_mesh, mesh, LL_ASSET), .initial = "\"cube\"", .values = shapes,      \
     .description =                                                                          \
         "A built-in shape, or a glTF mesh: model.glb, model.glb#3 or model.glb#Name."},     \
        {LL_FIELD(ll_render_mesh, color, LL_COLOR), .description = "Linear RGBA."}, {        \
        LL_NAMED_FIELD("colorMode", ll_render_mesh, color_mode, LL_ENUM),                    \
            .values = color_modes,                                                           \
            .description = "Whether the colour tints a glTF mesh's own, or takes its place." \
    }

#define EMISSION_FIELD(owner)                                                                      \
    {                                                                                              \
        LL_FIELD(owner, emission, LL_F32),                                                         \
            .min = "0",                                                                            \
            .description = "How much it glows in its own colour: at 1, it shows that in the dark." \
    }

static const ll_field_desc renderer_fields[] = {MESH_FIELDS, EMISSION_FIELD(ll_mesh_renderer), {0}};
static const ll_field_desc mesh_fields[] = {MESH_FIELDS, {0}};
static const ll_field_desc glow_fields[] = {EMISSION_FIELD(ll_render_glow), {0}};

static const ll_field_desc light_fields[] = {
    {LL_FIELD(ll_light, type, LL_ENUM), .values = light_types,
     .description = "From a point, from infinitely far, or in a cone."},
    {LL_FIELD(ll_light, color, LL_COLOR), .description = "Linear RGBA."},
    {LL_FIELD(ll_light, intensity, LL_F32), .initial = "1", .min = "0",
     .description = "Lux for a directional light, otherwise candela."},
    {LL_FIELD(ll_light, range, LL_F32), .min = "0",
     .description = "Metres at which the light ends; 0 for no end."},
    {LL_NAMED_FIELD("innerAngle", ll_light, inner_angle, LL_F32), .min = "0", .max = "90",
     .description = "Degrees from a spot's axis at which it starts to fade."},
    {LL_NAMED_FIELD("outerAngle", ll_light, outer_angle, LL_F32), .initial = "45", .min = "0",
     .max = "90", .description = "Degrees from a spot's axis at which it ends."},
    {LL_FIELD(ll_light, shadows, LL_BOOL), .description = "Whether it casts shadows."},
    {0},
};

static const ll_field_desc camera_fields[] = {
    {LL_FIELD(ll_camera, projection, LL_ENUM), .values = projections,
     .description = "Whether distant things look smaller."},
    {LL_FIELD(ll_camera, fov, LL_F32), .initial = "60", .min = "0", .max = "180",
     .description = "The vertical field of view in degrees, in perspective."},
    {LL_FIELD(ll_camera, size, LL_F32), .initial = "5",
     .description = "Half the height of an orthographic view, in metres."},
    {LL_FIELD(ll_camera, near, LL_F32), .initial = "0.1",
     .description = "Metres to the nearest thing drawn."},
    {LL_FIELD(ll_camera, far, LL_F32), .initial = "1000", .min = "0",
     .description = "Metres to the farthest thing drawn."},
    {0},
};

static const ll_field_desc environment_fields[] = {
    {LL_FIELD(ll_environment, sky, LL_COLOR), .initial = "[0.1, 0.25, 0.65, 1]",
     .description = "The colour overhead."},
    {LL_FIELD(ll_environment, horizon, LL_COLOR), .initial = "[0.55, 0.65, 0.8, 1]",
     .description = "The colour at the horizon and below it, and of the fog."},
    {LL_FIELD(ll_environment, ambient, LL_COLOR), .initial = "[0.4, 0.42, 0.48, 1]",
     .description = "What a white surface that faces up looks like where no light reaches."},
    {LL_NAMED_FIELD("fogDistance", ll_environment, fog_distance, LL_F32), .min = "0",
     .description = "Metres at which fog hides nearly everything; 0 for no fog."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "MeshRenderer",
     .size = sizeof(ll_mesh_renderer),
     .fields = renderer_fields,
     .flags = LL_TYPE_AUTHORING_ONLY,
     .description = "Draws a mesh. Becomes RenderMesh."},
    {.name = "RenderMesh",
     .size = sizeof(ll_render_mesh),
     .fields = mesh_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_SHARED,
     .description = "The mesh to draw, shared between entities that look alike."},
    {.name = "RenderGlow",
     .size = sizeof(ll_render_glow),
     .fields = glow_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_SHARED,
     .description = "Makes a RenderMesh glow."},
    {.name = "Light",
     .size = sizeof(ll_light),
     .fields = light_fields,
     .description = "A light, which shines along -Z."},
    {.name = "Camera",
     .size = sizeof(ll_camera),
     .fields = camera_fields,
     .description = "A point of view, which looks along -Z."},
    {.name = "Environment",
     .size = sizeof(ll_environment),
     .fields = environment_fields,
     .description = "The sky, the fog and the ambient light of the whole scene."},
};

static bool is_shape(const char *mesh) {
    for (const char *const *shape = shapes; *shape; shape++)
        if (strcmp(mesh, *shape) == 0) return true;
    return false;
}

static bool has_extension(const char *mesh, const char *extension) {
    size_t size = strlen(extension);
    for (const char *dot = strchr(mesh, '.'); dot; dot = strchr(dot + 1, '.'))
        if (strncasecmp(dot, extension, size) == 0 && (dot[size] == '\0' || dot[size] == '#'))
            return true;
    return false;
}

static bool convert_mesh_renderer(ll_convert *context, const void *value) {
    const ll_mesh_renderer *whole = value;
    const ll_render_mesh *renderer = &whole->mesh;
    const char *mesh = ll_string_text(renderer->mesh);
    if (!is_shape(mesh)) {
        if (!has_extension(mesh, ".gltf") && !has_extension(mesh, ".glb"))
            return ll_convert_fail(
                context,
                "the mesh \"%s\" is neither a .gltf or .glb file nor one of "
                "cube, sphere, plane, cylinder, capsule, quad, plane10m and cylinder2m",
                mesh);
        if (!ll_convert_asset_exists(context, renderer->mesh))
            ll_convert_warn(context,
                            "the file of the mesh \"%s\" is missing or outside the project root",
                            mesh);
    }
    ll_convert_add(context, ll_convert_self(context), "RenderMesh", renderer);
    if (whole->emission > 0)
        ll_convert_add(context, ll_convert_self(context), "RenderGlow",
                       &(ll_render_glow){whole->emission});
    return true;
}

static const ll_counterpart counterparts[] = {{.type = "RenderMesh"}, {.type = "RenderGlow"}, {0}};

void ll_render_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_converter(module, &(ll_converter_desc){.type = "MeshRenderer",
                                                         .convert = convert_mesh_renderer,
                                                         .counterparts = counterparts});
}
