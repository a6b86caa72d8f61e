/* The components of LOD groups and HLODs. */
#include "world/features/lod/lod.h"

#include <math.h>

#include "world/features/lod/parts.h"

enum { OVERLAY_METRES = 100 };
enum { NESTING_MAX = 1024 }; /* As deep as a hierarchy can be. */

#define HEIGHT_FIELD \
    .min = "0", .description = "The share of the view's height below which the next level shows."
#define CENTER_FIELD .description = "The point to measure from, in the object's own space."

static const ll_field_desc entity_item = {.kind = LL_ENTITY};
static const ll_field_desc float_item = {.kind = LL_F32};
static const ll_field_desc number_item = {.kind = LL_U32};

static const ll_field_desc group_level_fields[] = {
    {LL_FIELD(ll_lod_group_level, height, LL_F32), HEIGHT_FIELD},
    {LL_FIELD(ll_lod_group_level, objects, LL_LIST), .of = &entity_item,
     .description = "Its meshes. An object that has none stands for all those below it."},
    {0},
};
static const ll_field_desc group_level = {
    .kind = LL_STRUCT, .size = sizeof(ll_lod_group_level), .fields = group_level_fields};

static const ll_field_desc group_fields[] = {
    {LL_FIELD(ll_lod_group, size, LL_F32), .initial = "1", .min = "0",
     .description = "Metres across, before the object's scale."},
    {LL_FIELD(ll_lod_group, center, LL_VEC3), CENTER_FIELD},
    {LL_FIELD(ll_lod_group, levels, LL_LIST), .of = &group_level,
     .description = "The finest first; at most 8."},
    {0},
};

static const ll_field_desc hlod_level_fields[] = {
    {LL_FIELD(ll_hlod_level, height, LL_F32), HEIGHT_FIELD},
    {LL_FIELD(ll_hlod_level, root, LL_ENTITY),
     .description = "The object below this one whose subtree is the level. Without one, the last "
                    "level is made from the level before."},
    {0},
};
static const ll_field_desc hlod_level = {
    .kind = LL_STRUCT, .size = sizeof(ll_hlod_level), .fields = hlod_level_fields};

static const ll_field_desc hlod_fields[] = {
    {LL_FIELD(ll_lod_group, size, LL_F32), .min = "0",
     .description = "Metres across, before the object's scale. With 0, the merged mesh gives both "
                    "this and the centre."},
    {LL_FIELD(ll_lod_group, center, LL_VEC3), CENTER_FIELD},
    {LL_FIELD(ll_lod_group, levels, LL_LIST), .of = &hlod_level,
     .description = "The finest first; at most 8. The last is merged into one mesh."},
    {0},
};

static const ll_field_desc mesh_fields[] = {
    {LL_FIELD(ll_lod_mesh, entity, LL_ENTITY), .description = "What is shown and hidden."},
    {LL_FIELD(ll_lod_mesh, levels, LL_U32), .description = "A bit for each at which it shows."},
    {0},
};
static const ll_field_desc mesh_item = {
    .kind = LL_STRUCT, .size = sizeof(ll_lod_mesh), .fields = mesh_fields};

static const ll_field_desc levels_fields[] = {
    {LL_FIELD(ll_lod_levels, size, LL_F32), .min = "0", .description = "Metres, before scale."},
    {LL_FIELD(ll_lod_levels, center, LL_VEC3), CENTER_FIELD},
    {LL_FIELD(ll_lod_levels, heights, LL_LIST), .of = &float_item,
     .description = "Where each level ends, as a share of the view's height."},
    {LL_FIELD(ll_lod_levels, meshes, LL_LIST), .of = &mesh_item,
     .description = "Those of a LodGroup."},
    {0},
};

static const ll_field_desc level_fields[] = {
    {LL_FIELD(ll_lod_level, value, LL_U32),
     .description = "0 is the finest. Past the last, nothing shows."},
    {0},
};

static const ll_field_desc sections_fields[] = {
    {LL_FIELD(ll_hlod_sections, value, LL_LIST), .of = &number_item,
     .description = "One for each level but the last."},
    {0},
};

static const ll_field_desc parent_fields[] = {
    {LL_FIELD(ll_hlod_parent, value, LL_ENTITY), .description = "The nearest HLOD above."},
    {0},
};

static const ll_field_desc member_fields[] = {
    {LL_FIELD(ll_hlod_member, owner, LL_U64), .description = "Half of its HLOD's GUID."},
    {LL_FIELD(ll_hlod_member, member, LL_U64), .description = "The other half."},
    {LL_FIELD(ll_hlod_member, level, LL_I32),
     .description = "-1 for a mesh that the merged one has replaced."},
    {0},
};

static const ll_field_desc merged_fields[] = {
    {LL_FIELD(ll_merged_mesh, positions, LL_BLOB), .description = "Three floats a vertex."},
    {LL_FIELD(ll_merged_mesh, normals, LL_BLOB), .description = "Three floats a vertex."},
    {LL_FIELD(ll_merged_mesh, colors, LL_BLOB),
     .description = "Four floats a vertex: linear RGBA."},
    {LL_FIELD(ll_merged_mesh, emissions, LL_BLOB),
     .description = "A float a vertex; empty if nothing glows."},
    {LL_FIELD(ll_merged_mesh, indices, LL_BLOB), .description = "Three of 32 bits a triangle."},
    {LL_FIELD(ll_merged_mesh, min, LL_VEC3), .description = "One corner of its bounds."},
    {LL_FIELD(ll_merged_mesh, max, LL_VEC3), .description = "The opposite corner."},
    {0},
};

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_lod_settings, bias, LL_F32), .initial = "1", .min = "0.001", .max = "1000",
     .description = "Multiplies the distance to which each level lasts."},
    {LL_FIELD(ll_lod_settings, force, LL_I32), .initial = "-1", .min = "-1", .max = "7",
     .description = "The level to show everywhere; -1 to go by size."},
    {0},
};

enum { SYSTEMS_OWN = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED };

static const ll_type_desc types[] = {
    {"LodGroup", sizeof(ll_lod_group), group_fields, .flags = LL_TYPE_AUTHORING_ONLY,
     .description = "Shows one of several sets of meshes, by how large the object looks."},
    {"Hlod", sizeof(ll_lod_group), hlod_fields, .flags = LL_TYPE_AUTHORING_ONLY,
     .description = "Shows one of several subtrees, the last of them merged into one mesh."},
    {"LodSettings", sizeof(ll_lod_settings), settings_fields,
     .description = "How all levels of detail are chosen."},
    {"LodLevels", sizeof(ll_lod_levels), levels_fields, .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "The levels of a LodGroup or an Hlod."},
    {"LodLevel", sizeof(ll_lod_level), level_fields, .flags = SYSTEMS_OWN,
     .description = "The level that shows."},
    {"LodHidden", .flags = SYSTEMS_OWN, .description = "A mesh of a level that does not show."},
    {"HlodSections", sizeof(ll_hlod_sections), sections_fields, .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "The sections that must be loaded for an HLOD's levels to show."},
    {"HlodParent", sizeof(ll_hlod_parent), parent_fields, .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "The HLOD that an entity is part of."},
    {"HlodMember", sizeof(ll_hlod_member), member_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_SHARED,
     .description = "Shows only while its HLOD is at this level."},
    {"MergedMesh", sizeof(ll_merged_mesh), merged_fields, .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "An HLOD's last level, as one mesh."},
};

/* They run late, to find the entities of further MeshRenderers. */
static const ll_converter_desc converters[] = {
    {"LodGroup", ll__convert_lod_group, .phase = LL_PHASE_AFTER},
    {"Hlod", ll__convert_hlod, .phase = LL_PHASE_AFTER, .keeps_to_primary = true},
    {"Hlod", ll__convert_hlod_member, .phase = LL_PHASE_AFTER, .on_descendants = true},
};

bool ll_hlod_shows(const ll_world *world, const ll_hlod_member *member) {
    for (int depth = 0; member && depth < NESTING_MAX; depth++) {
        ll_entity hlod = ll_world_find(world, (ll_guid){member->owner, member->member});
        const ll_lod_level *level = ll_entity_get(world, hlod, ll_world_type(world, "LodLevel"));
        if (member->level != (level ? (int64_t)level->value : 0)) return false;
        member = ll_entity_get(world, hlod, ll_world_type(world, "HlodMember"));
    }
    return true;
}

/* From green through yellow to red, and grey once nothing shows. */
static void draw_level(ll_pen *pen, const void *value) {
    const ll_lod_levels *levels = value;
    const ll_lod_level *level = ll_pen_get(pen, "LodLevel");
    if (!level) return;
    uint32_t count = levels->heights.count;
    float coarse = count > 1 ? (float)level->value / (float)(count - 1) : 0,
          half = levels->size / 2;
    ll_color color = {fminf(2 * coarse, 1), fminf(2 - 2 * coarse, 1), 0.05F, 1};
    ll_pen_color(pen, level->value < count ? color : (ll_color){0.2F, 0.2F, 0.2F, 1});
    ll_pen_box(pen, levels->center, (ll_vec3){half, half, half});
}

void ll_lod_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    for (size_t i = 0; i < sizeof converters / sizeof *converters; i++)
        ll_module_add_converter(module, &converters[i]);
    ll_module_add_system(module, &ll__lod_system);
    ll_module_add_overlay(module, &(ll_overlay_desc){.title = "LOD levels",
                                                     .type = "LodLevels",
                                                     .reads = {"LodLevel"},
                                                     .draw = draw_level,
                                                     .radius = OVERLAY_METRES});
}
