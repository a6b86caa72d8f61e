/* The types of 2D physics. */
#include "world/features/physics2d/physics2d.h"

#define RANGE(least, most) .min = #least, .max = #most

static const ll_field_desc material_fields[] = {
    {LL_FIELD(ll_material2d, custom, LL_BOOL), .description = "Whether this material counts."},
    {LL_FIELD(ll_material2d, friction, LL_F32), .initial = "0.4", RANGE(0, 100000),
     .description = "0 is ice. Two that touch take their geometric mean."},
    {LL_FIELD(ll_material2d, bounciness, LL_F32), RANGE(0, 100000),
     .description = "1 loses no speed. Two that touch take the greater."},
    {0},
};

/* --- Authoring --- */

#define VELOCITY_FIELDS(type, linear, angular)                                        \
    {LL_NAMED_FIELD("velocity", type, linear, LL_VEC2), RANGE(-1000, 1000),           \
     .description = "Metres a second."},                                              \
    {                                                                                 \
        LL_NAMED_FIELD("angularVelocity", type, angular, LL_F32), RANGE(-5400, 5400), \
            .description = "Degrees a second, anticlockwise."                         \
    }

#define DRAG_FIELDS(type, linear, angular)                                                   \
    {LL_NAMED_FIELD("linearDrag", type, linear, LL_F32), RANGE(0, 1000000),                  \
     .description = "About the part of its speed that it loses in a second."},               \
    {                                                                                        \
        LL_NAMED_FIELD("angularDrag", type, angular, LL_F32),                                \
            .initial = "0.05", RANGE(0, 1000000), .description = "Likewise, of its turning." \
    }

#define GRAVITY_FIELD(type, scale)                                        \
    {                                                                     \
        LL_NAMED_FIELD("gravityScale", type, scale, LL_F32),              \
            .initial = "1", RANGE(-1000000, 1000000),                     \
            .description = "Multiplies the gravity in Physics2DSettings." \
    }

static const ll_field_desc body_fields[] = {
    {LL_NAMED_FIELD("bodyType", ll_rigidbody2d, body_type, LL_ENUM),
     .values = (const char *const[]){"dynamic", "kinematic", "static", NULL},
     .description = "Moved by forces, by its velocity alone, or not at all."},
    {LL_FIELD(ll_rigidbody2d, simulated, LL_BOOL), .initial = "true",
     .description = "If not, neither it nor its colliders are converted."},
    {LL_FIELD(ll_rigidbody2d, mass, LL_F32), .initial = "1", RANGE(0.0001, 1000000),
     .description = "Kilograms."},
    DRAG_FIELDS(ll_rigidbody2d, linear_drag, angular_drag),
    GRAVITY_FIELD(ll_rigidbody2d, gravity_scale),
    {LL_NAMED_FIELD("freezeRotation", ll_rigidbody2d, freeze_rotation, LL_BOOL),
     .description = "Collisions do not turn it."},
    VELOCITY_FIELDS(ll_rigidbody2d, velocity, angular_velocity),
    {LL_FIELD(ll_rigidbody2d, material, LL_STRUCT), .fields = material_fields,
     .description = "For those of its colliders that have none."},
    {0},
};

#define COLLIDER_FIELDS                                                                      \
    {LL_FIELD(ll_collider2d, offset, LL_VEC2), .description = "In the object's own space."}, \
        {LL_NAMED_FIELD("isTrigger", ll_collider2d, is_trigger, LL_BOOL),                    \
         .description = "It stops nothing, and raises Trigger2D."},                          \
        {LL_NAMED_FIELD("usedByComposite", ll_collider2d, used_by_composite, LL_BOOL),       \
         .description = "It is only a part of another collider, and is not converted."},     \
    {                                                                                        \
        LL_FIELD(ll_collider2d, material, LL_STRUCT),                                        \
            .fields = material_fields,                                                       \
            .description = "Unless it is custom, the body's counts, or else the default."    \
    }

static const ll_field_desc box_fields[] = {
    {LL_FIELD(ll_box_collider2d, size, LL_VEC2), .initial = "[1, 1]", .min = "0",
     .description = "Width and height, before scaling."},
    {LL_NAMED_FIELD("edgeRadius", ll_box_collider2d, radius, LL_F32), .min = "0",
     .description = "Metres added all round, with round corners. It is not scaled."},
    COLLIDER_FIELDS,
    {0},
};

static const ll_field_desc circle_fields[] = {
    {LL_FIELD(ll_circle_collider2d, radius, LL_F32), .initial = "0.5", .min = "0",
     .description = "It is multiplied by the greater of the scales along X and Y."},
    COLLIDER_FIELDS,
    {0},
};

static const ll_field_desc capsule_fields[] = {
    {LL_FIELD(ll_capsule_collider2d, size, LL_VEC2), .initial = "[0.5, 1]", .min = "0",
     .description = "Width and height, ends included, before scaling."},
    {LL_FIELD(ll_capsule_collider2d, direction, LL_ENUM),
     .values = (const char *const[]){"vertical", "horizontal", NULL},
     .description = "The way from one round end to the other."},
    COLLIDER_FIELDS,
    {0},
};

static const ll_field_desc point_item = {.kind = LL_VEC2};
static const ll_field_desc path_item = {.kind = LL_LIST, .of = &point_item};

static const ll_field_desc polygon_fields[] = {
    {LL_FIELD(ll_polygon_collider2d, paths, LL_LIST), .of = &path_item,
     .initial = "[[[-0.5, -0.5], [0.5, -0.5], [0, 0.5]]]",
     .description = "Outlines. The first is converted; it must be convex, of 3 to 16 points."},
    COLLIDER_FIELDS,
    {0},
};

static const ll_field_desc edge_fields[] = {
    {LL_FIELD(ll_edge_collider2d, points, LL_LIST), .of = &point_item,
     .initial = "[[-0.5, 0], [0.5, 0]]", .description = "Each is joined to the next."},
    {LL_NAMED_FIELD("edgeRadius", ll_edge_collider2d, radius, LL_F32), .min = "0",
     .description = "Metres added on both sides. It is not scaled."},
    COLLIDER_FIELDS,
    {0},
};

/* --- Runtime --- */

static const ll_field_desc shapes_fields[] = {
    {LL_FIELD(ll_physics_collider, shapes, LL_BLOB), .description = "Stored once for equal ones."},
    {0},
};

static const ll_field_desc velocity_fields[] = {
    VELOCITY_FIELDS(ll_physics_velocity, linear, angular), {0}};
static const ll_field_desc damping_fields[] = {DRAG_FIELDS(ll_physics_damping, linear, angular),
                                               {0}};
static const ll_field_desc gravity_fields[] = {GRAVITY_FIELD(ll_physics_gravity, scale), {0}};

static const ll_field_desc mass_fields[] = {
    {LL_NAMED_FIELD("inverseMass", ll_physics_mass, inverse_mass, LL_F32), .initial = "1",
     .min = "0", .description = "One over its kilograms."},
    {LL_NAMED_FIELD("inverseInertia", ll_physics_mass, inverse_inertia, LL_F32), .initial = "1",
     .min = "0", .description = "One over its moment of inertia; 0 if collisions do not turn it."},
    {LL_FIELD(ll_physics_mass, center, LL_VEC2), .description = "Of mass, in metres."},
    {0},
};

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_physics2d_settings, gravity, LL_VEC2), .initial = "[0, -9.81]",
     RANGE(-1000000, 1000000), .description = "Metres a second squared."},
    {LL_FIELD(ll_physics2d_settings, iterations, LL_U32), .initial = "10", RANGE(1, 100),
     .description = "Of the solver, in each tick. More make piles stiffer."},
    {0},
};

/* --- Events and actions --- */

static const ll_field_desc contact_fields[] = {
    {LL_FIELD(ll_contact2d, phase, LL_ENUM), .values = (const char *const[]){"begin", "end", NULL}},
    {LL_FIELD(ll_contact2d, a, LL_ENTITY)},
    {LL_FIELD(ll_contact2d, b, LL_ENTITY)},
    {LL_FIELD(ll_contact2d, point, LL_VEC2), .description = "Where they met; zero at the end."},
    {LL_FIELD(ll_contact2d, normal, LL_VEC2), .description = "From a to b; zero at the end."},
    {LL_FIELD(ll_contact2d, speed, LL_F32), .description = "At which they met, along the normal."},
    {0},
};

static const ll_field_desc trigger_fields[] = {
    {LL_FIELD(ll_trigger2d, phase, LL_ENUM),
     .values = (const char *const[]){"enter", "exit", NULL}},
    {LL_FIELD(ll_trigger2d, trigger, LL_ENTITY)},
    {LL_FIELD(ll_trigger2d, other, LL_ENTITY)},
    {0},
};

static const ll_field_desc push_fields[] = {
    {LL_FIELD(ll_push2d, entity, LL_ENTITY), .description = "A dynamic body."},
    {LL_FIELD(ll_push2d, impulse, LL_VEC2), .initial = "[0, 5]",
     .description = "Kilogram metres a second."},
    {0},
};

#define TYPE(title, layout, members, side, text)                                       \
    {                                                                                  \
        .name = (title), .size = sizeof(layout), .fields = (members), .flags = (side), \
        .description = (text)                                                          \
    }

enum { AUTHORING = LL_TYPE_AUTHORING_ONLY, RUNTIME = LL_TYPE_RUNTIME_ONLY };

static const ll_type_desc types[] = {
    TYPE("Rigidbody2D", ll_rigidbody2d, body_fields, AUTHORING | LL_TYPE_MOVES,
         "A body in the XY plane, shaped by the colliders on it and below it."),
    TYPE("BoxCollider2D", ll_box_collider2d, box_fields, AUTHORING, "A rectangle to collide with."),
    TYPE("CircleCollider2D", ll_circle_collider2d, circle_fields, AUTHORING,
         "A circle to collide with."),
    TYPE("CapsuleCollider2D", ll_capsule_collider2d, capsule_fields, AUTHORING,
         "A capsule to collide with."),
    TYPE("PolygonCollider2D", ll_polygon_collider2d, polygon_fields, AUTHORING,
         "A convex polygon to collide with."),
    TYPE("EdgeCollider2D", ll_edge_collider2d, edge_fields, AUTHORING,
         "A chain of lines to collide with."),
    TYPE("PhysicsCollider", ll_physics_collider, shapes_fields, RUNTIME, "The shapes of a body."),
    TYPE("PhysicsVelocity", ll_physics_velocity, velocity_fields, RUNTIME, "How a body moves."),
    TYPE("PhysicsMass", ll_physics_mass, mass_fields, RUNTIME, "Makes a body dynamic."),
    TYPE("PhysicsDamping", ll_physics_damping, damping_fields, RUNTIME, "Slows a dynamic body."),
    TYPE("PhysicsGravity", ll_physics_gravity, gravity_fields, RUNTIME,
         "How a dynamic body falls."),
    TYPE("Physics2DSettings", ll_physics2d_settings, settings_fields, 0, "For all 2D bodies."),
    TYPE("Contact2D", ll_contact2d, contact_fields, LL_TYPE_MESSAGE,
         "Two bodies have begun, or ceased, to touch."),
    TYPE("Trigger2D", ll_trigger2d, trigger_fields, LL_TYPE_MESSAGE,
         "A body has entered a trigger, or left it."),
    TYPE("Push2D", ll_push2d, push_fields, LL_TYPE_MESSAGE, "What Physics2D.push takes."),
};

void ll_physics2d_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll__physics2d_convert_module(module);
    ll__physics2d_system_module(module);
    ll__physics2d_outline_module(module);
}
