#include "world/features/streaming/streaming.h"

static const char *const loads[] = {"distance", "always", "request", NULL};
static const char *const stages[] = {"unloaded", "loading", "loaded", "unloading", "failed", NULL};

static const ll_field_desc subscene_fields[] = {
    {LL_FIELD(ll_subscene, scene, LL_ASSET), .description = "The scene file."},
    {LL_FIELD(ll_subscene, load, LL_ENUM), .values = loads,
     .description = "When its sections load: near the viewer, always, or by a LoadRequest alone."},
    {LL_FIELD(ll_subscene, copy, LL_BOOL),
     .description = "Load the saved file as a further copy, at this object and under its id."},
    {0},
};

static const ll_field_desc tag_fields[] = {
    {LL_FIELD(ll_scene_tag, subscene, LL_STRING), .description = "The id of the SubScene object."},
    {0},
};

static const ll_field_desc section_fields[] = {
    {LL_FIELD(ll_scene_section, number, LL_U32), .max = "65535",
     .description = "Section 0 loads first and unloads last."},
    {0},
};

static const ll_field_desc extent_fields[] = {
    {LL_FIELD(ll_extent, min, LL_VEC3), .description = "The lowest corner, in its own space."},
    {LL_FIELD(ll_extent, max, LL_VEC3), .description = "The highest corner."},
    {0},
};

static const ll_field_desc info_fields[] = {
    {LL_FIELD(ll_section_info, subscene, LL_ENTITY), .description = "The SubScene object."},
    {LL_FIELD(ll_section_info, number, LL_U32), .description = "Which of its sections this is."},
    {LL_FIELD(ll_section_info, min, LL_VEC3), .description = "The lowest corner of its bounds."},
    {LL_FIELD(ll_section_info, max, LL_VEC3), .description = "The highest corner."},
    {0},
};

static const ll_field_desc demand_fields[] = {
    {LL_FIELD(ll_section_demand, wanted, LL_BOOL), .description = "Whether it should be loaded."},
    {LL_FIELD(ll_section_demand, distance, LL_F32),
     .description = "Metres from the viewer, while it waits; the nearest loads first."},
    {0},
};

static const ll_field_desc state_fields[] = {
    {LL_FIELD(ll_section_state, state, LL_ENUM), .values = stages,
     .description = "How far it has come."},
    {LL_FIELD(ll_section_state, progress, LL_U32),
     .description = "While it is loading: how many of its entities are in."},
    {0},
};

static const ll_field_desc request_fields[] = {
    {LL_FIELD(ll_load_request, loaded, LL_BOOL), .initial = "true",
     .description = "Whether to keep it loaded, or unloaded."},
    {0},
};

static const ll_field_desc streaming_fields[] = {
    {LL_NAMED_FIELD("loadDistance", ll_streaming, load_distance, LL_F32), .initial = "1200",
     .min = "0", .description = "Metres from the viewer within which a section loads."},
    {LL_NAMED_FIELD("unloadDistance", ll_streaming, unload_distance, LL_F32), .initial = "1250",
     .min = "0", .description = "Metres beyond which it unloads; at least the load distance."},
    {LL_NAMED_FIELD("baseScale", ll_streaming, base_scale, LL_F32), .initial = "1", .min = "1",
     .description = "Multiplies both distances for section 0, which holds what is seen from afar."},
    {LL_FIELD(ll_streaming, budget, LL_U32), .initial = "4096", .min = "1",
     .description = "How many entities may come or go in a tick."},
    {0},
};

#define TYPE(type_name, type, type_fields) \
    .name = (type_name), .size = sizeof(type), .fields = (type_fields)

static const ll_type_desc types[] = {
    {TYPE("SubScene", ll_subscene, subscene_fields),
     .description = "Brings in another scene file, which is baked to sections and streamed."},
    {TYPE("Section", ll_scene_section, section_fields), .flags = LL_TYPE_BAKE_ONLY,
     .description = "Puts an object of a subscene, and its descendants, in a section."},
    {TYPE("Extent", ll_extent, extent_fields), .flags = LL_TYPE_BAKE_ONLY,
     .description = "The room that an object takes, for the bounds of its section."},
    {TYPE("SceneTag", ll_scene_tag, tag_fields), .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_SHARED,
     .description = "The subscene that an entity belongs to."},
    {TYPE("SceneSection", ll_scene_section, section_fields),
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_SHARED,
     .description = "The section that an entity goes with. Without it, the entity stays."},
    {TYPE("SectionInfo", ll_section_info, info_fields),
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED, .description = "A section of a subscene."},
    {TYPE("SectionDemand", ll_section_demand, demand_fields), .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "What the system Streaming asks of a section."},
    {TYPE("SectionState", ll_section_state, state_fields),
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED,
     .description = "Whether a section's entities are in the world."},
    {TYPE("LoadRequest", ll_load_request, request_fields),
     .description = "Loads or unloads a subscene or a section, whatever the distance."},
    {TYPE("Streaming", ll_streaming, streaming_fields),
     .description = "When sections load and unload, and how fast."},
};

static void draw_section(ll_pen *pen, const void *value) {
    static const ll_color colors[] = {[LL_SECTION_UNLOADED] = {0.35F, 0.35F, 0.4F, 1},
                                      [LL_SECTION_LOADING] = {1, 0.7F, 0.1F, 1},
                                      [LL_SECTION_LOADED] = {0.2F, 0.9F, 0.4F, 1},
                                      [LL_SECTION_UNLOADING] = {1, 0.7F, 0.1F, 1},
                                      [LL_SECTION_FAILED] = {1, 0.15F, 0.15F, 1}};
    const ll_section_state *state = ll_pen_get(pen, "SectionState");
    ll_vec3 min = ((const ll_section_info *)value)->min,
            max = ((const ll_section_info *)value)->max;
    ll_pen_space(pen, LL_PEN_WORLD);
    ll_pen_color(pen, colors[state ? state->state : LL_SECTION_UNLOADED]);
    ll_pen_box(pen, (ll_vec3){(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2},
               (ll_vec3){(max.x - min.x) / 2, (max.y - min.y) / 2, (max.z - min.z) / 2});
}

void ll_streaming_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll__streaming_system_module(module);
    ll_module_add_overlay(module, &(ll_overlay_desc){.title = "Sections",
                                                     .type = "SectionInfo",
                                                     .reads = {"SectionState"},
                                                     .draw = draw_section});
}
