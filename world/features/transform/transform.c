/* The transform components, and their conversion. */
#include "world/features/transform/transform.h"

#include "world/features/transform/local_to_world.h"

static const ll_field_desc transform_fields[] = {
    {LL_FIELD(ll_transform, position, LL_VEC3), .description = "Metres, in the parent's space."},
    {LL_FIELD(ll_transform, rotation, LL_ROTATION),
     .description = "Euler angles in degrees (roll, then pitch, then yaw), or a quaternion."},
    {LL_FIELD(ll_transform, scale, LL_VEC3), .initial = "[1, 1, 1]",
     .description = "Along the object's own axes."},
    {0},
};

static const ll_field_desc translation_fields[] = {
    {LL_FIELD(ll_translation, value, LL_VEC3), .description = "Metres."},
    {0},
};

static const ll_field_desc rotation_fields[] = {
    {LL_FIELD(ll_local_rotation, value, LL_QUAT), .description = "A quaternion: x, y, z, w."},
    {0},
};

static const ll_field_desc scale_fields[] = {
    {LL_FIELD(ll_scale, value, LL_VEC3), .initial = "[1, 1, 1]",
     .description = "Along the entity's own axes."},
    {0},
};

static const ll_field_desc matrix_fields[] = {
    {LL_FIELD(ll_local_to_world, value, LL_MAT4), .description = "Column-major."},
    {0},
};

static const ll_field_desc parent_fields[] = {
    {LL_FIELD(ll_parent, value, LL_ENTITY), .description = "The entity that this one moves with."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "Transform",
     .size = sizeof(ll_transform),
     .fields = transform_fields,
     .flags = LL_TYPE_AUTHORING_ONLY,
     .description = "Position, rotation and scale, relative to the parent."},
    {.name = "Translation",
     .size = sizeof(ll_translation),
     .fields = translation_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "The position in the parent's space."},
    {.name = "Rotation",
     .size = sizeof(ll_local_rotation),
     .fields = rotation_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "The rotation in the parent's space."},
    {.name = "NonUniformScale",
     .size = sizeof(ll_scale),
     .fields = scale_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_IMPLIED,
     .description = "The scale; without it, 1."},
    {.name = "LocalToWorld",
     .size = sizeof(ll_local_to_world),
     .fields = matrix_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED,
     .description = "From the entity's own space to the world's."},
    {.name = "Parent",
     .size = sizeof(ll_parent),
     .fields = parent_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "Places the entity relative to another."},
    {.name = "Static",
     .description = "It and its descendants never move, so each bakes to a LocalToWorld alone."},
};

static bool convert_static(ll_convert *context) {
    ll_guid self = ll_convert_self(context);
    ll_convert_add(context, self, "LocalToWorld",
                   &(ll_local_to_world){ll_convert_world_matrix(context, self)});
    if (!ll_convert_read(context, self, "Static")) ll_convert_add(context, self, "Static", NULL);
    return true;
}

/* It reads no other object's transform, so moving a parent reconverts no child. */
static bool convert_transform(ll_convert *context, const void *value) {
    if (ll_convert_static(context)) return convert_static(context);
    ll_guid self = ll_convert_self(context);
    ll_pose pose = ll_transform_pose(value);
    ll_convert_add(context, self, "Translation", &(ll_translation){pose.position});
    ll_convert_add(context, self, "Rotation", &(ll_local_rotation){pose.rotation});
    if (pose.scale.x != 1 || pose.scale.y != 1 || pose.scale.z != 1)
        ll_convert_add(context, self, "NonUniformScale", &(ll_scale){pose.scale});
    ll_convert_add(context, self, "LocalToWorld", NULL);
    ll_parent parent = {ll_convert_parent(context, self)};
    if (!ll_guid_is_null(parent.value)) ll_convert_add(context, self, "Parent", &parent);
    return true;
}

static const ll_counterpart counterparts[] = {
    {"Translation", "position"}, {"Rotation", "rotation"}, {"NonUniformScale", "scale"}, {0}};

void ll_transform_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_converter(module, &(ll_converter_desc){.type = "Transform",
                                                         .convert = convert_transform,
                                                         .when_switched_off = true,
                                                         .counterparts = counterparts});
    ll__local_to_world_module(module);
}
