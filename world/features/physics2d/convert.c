/* Converting bodies and colliders. A body gathers the colliders on its object and below it into one
 * compound. Colliders with no body above them are static: an object's first gathers its others. */
#include "world/features/physics2d/shapes.h"

static const char *const COLLIDER_TYPES[LL__FORMS] = {
    [LL__BOX] = "BoxCollider2D",         [LL__CIRCLE] = "CircleCollider2D",
    [LL__CAPSULE] = "CapsuleCollider2D", [LL__POLYGON] = "PolygonCollider2D",
    [LL__EDGE] = "EdgeCollider2D",
};

static const ll_material2d DEFAULT_MATERIAL = {.friction = 0.4F};

/* --- Placing ---
 * In doubles, so that equal colliders round to equal blobs wherever they stand. */

typedef struct affine {
    double columns[4][3]; /* The three axes, and the origin. */
} affine;

static affine local_matrix(ll_convert *context, ll_guid object) {
    ll_pose pose = ll_transform_pose(ll_convert_read(context, object, "Transform"));
    double x = pose.rotation.x, y = pose.rotation.y, z = pose.rotation.z, w = pose.rotation.w;
    double s = 2 / (x * x + y * y + z * z + w * w);
    affine local = {{{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
                     {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
                     {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)},
                     {pose.position.x, pose.position.y, pose.position.z}}};
    const double scale[3] = {pose.scale.x, pose.scale.y, pose.scale.z};
    for (int axis = 0; axis < 3; axis++)
        for (int row = 0; row < 3; row++)
            local.columns[axis][row] *= scale[axis];
    return local;
}

static affine multiply(const affine *outer, const affine *inner) {
    affine product = {0};
    for (int row = 0; row < 3; row++) {
        product.columns[3][row] = outer->columns[3][row];
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 3; k++)
                product.columns[column][row] += outer->columns[k][row] * inner->columns[column][k];
    }
    return product;
}

/* From an object's own space to its frame: its world matrix, less its position and its turn. */
static affine into_own_frame(ll_convert *context, ll_guid object) {
    affine world = local_matrix(context, object);
    while (!ll_guid_is_null(object = ll_convert_parent(context, object))) {
        affine above = local_matrix(context, object);
        world = multiply(&above, &world);
    }
    world.columns[3][0] = world.columns[3][1] = world.columns[3][2] = 0;
    cpVect x = ll__heading(world.columns[0][0], world.columns[0][1]);
    return multiply(&(affine){{{x.x, -x.y, 0}, {x.y, x.x, 0}, {0, 0, 1}}}, &world);
}

/* An object on the way down from the body. */
typedef struct branch {
    struct branch *parent; /* NULL for the body's own. */
    ll_guid object;
    bool placed;
    affine to_frame;
} branch;

/* Only when a collider asks, so that moving a child without one reconverts no body. */
static const affine *place(ll_convert *context, branch *branch) {
    if (branch->placed) return &branch->to_frame;
    if (branch->parent) {
        affine local = local_matrix(context, branch->object);
        branch->to_frame = multiply(place(context, branch->parent), &local);
    } else {
        branch->to_frame = into_own_frame(context, branch->object);
    }
    branch->placed = true;
    return &branch->to_frame;
}

static cpTransform flatten(const affine *matrix) {
    const double(*m)[3] = matrix->columns;
    return cpTransformNew(m[0][0], m[0][1], m[1][0], m[1][1], m[3][0], m[3][1]);
}

/* --- Gathering --- */

typedef struct compound {
    ll_convert *context;
    ll_material2d material; /* For colliders that have none. */
    ll_list shapes;
} compound;

static void add_piece(compound *whole, branch *branch, ll__form form, const ll_collider2d *collider,
                      uint32_t piece) {
    ll_convert *context = whole->context;
    ll_shape2d shape;
    const char *fault =
        whole->shapes.count == LL_COMPOUND_SHAPES_MAX
            ? "is past the 4096 that a body can have"
            : ll__shape_make(form, collider, piece, flatten(place(context, branch)), &shape);
    if (fault) {
        ll_convert_warn(context, "%sthe %s of \"%s\" %s, so it is left out",
                        ll__shape_pieces(form, collider) > 1 ? "a part of " : "",
                        COLLIDER_TYPES[form], ll_convert_name(context, branch->object), fault);
        return;
    }
    const ll_material2d *material =
        collider->material.custom ? &collider->material : &whole->material;
    shape.flags = collider->is_trigger ? LL_SHAPE_TRIGGER : 0;
    shape.friction = material->friction;
    shape.bounciness = material->bounciness;
    *(ll_shape2d *)ll_list_push(&whole->shapes, sizeof shape) = shape;
}

static void add_collider(compound *whole, branch *branch, ll__form form,
                         const ll_collider2d *collider) {
    if (collider->used_by_composite) return;
    /* A bad outline is reported by the polygon's own converter. */
    if (form == LL__POLYGON && ll__polygon_outline((const void *)collider, &(ll_shape2d){0}))
        return;
    for (uint32_t piece = 0; piece < ll__shape_pieces(form, collider); piece++)
        add_piece(whole, branch, form, collider, piece);
}

static void gather_own(compound *whole, branch *branch) {
    for (ll__form form = 0; form < LL__FORMS; form++) {
        const void *const *colliders;
        uint32_t count =
            ll_convert_read_all(whole->context, branch->object, COLLIDER_TYPES[form], &colliders);
        for (uint32_t i = 0; i < count; i++)
            add_collider(whole, branch, form, colliders[i]);
    }
}

/* An inactive body has all its parts, since enabling it enables all its descendants. */
static bool belongs_to_parent(ll_convert *context, ll_guid child) {
    const ll_guid *entities;
    return !ll_convert_read(context, child, "Rigidbody2D") &&
           ll_convert_entities(context, child, &entities) > 0 &&
           (ll_convert_active(context, child) ||
            !ll_convert_active(context, ll_convert_self(context)));
}

static void gather_subtree(compound *whole, branch *top) {
    gather_own(whole, top);
    const ll_guid *children;
    for (uint32_t i = 0, count = ll_convert_children(whole->context, top->object, &children);
         i < count; i++)
        if (belongs_to_parent(whole->context, children[i]))
            gather_subtree(whole, &(branch){.parent = top, .object = children[i]});
}

static void add_shapes(const compound *whole) {
    if (whole->shapes.count == 0) return;
    ll_convert_add(whole->context, ll_convert_self(whole->context), "PhysicsCollider",
                   &(ll_physics_collider){ll__shapes_pack(whole->context, &whole->shapes)});
}

/* --- Bodies --- */

static void add_dynamics(ll_convert *context, const ll_rigidbody2d *body, const ll_list *shapes) {
    ll_guid self = ll_convert_self(context);
    ll_physics_mass mass = ll__shapes_weigh(shapes, body->mass);
    if (body->freeze_rotation) mass.inverse_inertia = 0;
    ll_convert_add(context, self, "PhysicsMass", &mass);
    ll_convert_add(context, self, "PhysicsDamping",
                   &(ll_physics_damping){body->linear_drag, body->angular_drag});
    ll_convert_add(context, self, "PhysicsGravity", &(ll_physics_gravity){body->gravity_scale});
}

static bool convert_body(ll_convert *context, const void *value) {
    const ll_rigidbody2d *body = value;
    ll_guid self = ll_convert_self(context);
    if (value != ll_convert_read(context, self, "Rigidbody2D"))
        return ll_convert_fail(context, "an object has one body, under the key Rigidbody2D");
    if (!body->simulated) return true;

    compound whole = {context,
                      .material = body->material.custom ? body->material : DEFAULT_MATERIAL};
    gather_subtree(&whole, &(branch){.object = self});
    add_shapes(&whole);
    if (body->body_type != LL_BODY_STATIC)
        ll_convert_add(context, self, "PhysicsVelocity",
                       &(ll_physics_velocity){body->velocity, body->angular_velocity});
    if (body->body_type == LL_BODY_DYNAMIC) add_dynamics(context, body, &whole.shapes);
    ll_list_free(&whole.shapes);
    return true;
}

/* --- Colliders --- */

static bool has_body(ll_convert *context, ll_guid object) {
    for (; !ll_guid_is_null(object); object = ll_convert_parent(context, object))
        if (ll_convert_read(context, object, "Rigidbody2D")) return true;
    return false;
}

static const void *first_collider(ll_convert *context) {
    const void *const *colliders;
    for (ll__form form = 0; form < LL__FORMS; form++)
        if (ll_convert_read_all(context, ll_convert_self(context), COLLIDER_TYPES[form],
                                &colliders))
            return colliders[0];
    return NULL;
}

static bool convert_collider(ll_convert *context, const void *value) {
    ll_guid self = ll_convert_self(context);
    if (has_body(context, self) || value != first_collider(context)) return true;
    compound whole = {context, .material = DEFAULT_MATERIAL};
    gather_own(&whole, &(branch){.object = self});
    add_shapes(&whole);
    ll_list_free(&whole.shapes);
    return true;
}

/* A warning, not a failure, which would hold the object's other colliders as they were. */
static bool convert_polygon(ll_convert *context, const void *value) {
    const ll_polygon_collider2d *polygon = value;
    ll_shape2d outline;
    const char *fault =
        polygon->common.used_by_composite ? NULL : ll__polygon_outline(polygon, &outline);
    if (fault)
        ll_convert_warn(context, "the polygon's first path %s, so it is left out", fault);
    else if (!polygon->common.used_by_composite && polygon->paths.count > 1)
        ll_convert_warn(context, "only the first of the polygon's %u paths is converted",
                        polygon->paths.count);
    return convert_collider(context, value);
}

static const ll_counterpart body_counterparts[] = {
    {.type = "PhysicsVelocity"}, {.type = "PhysicsDamping"}, {.type = "PhysicsGravity"}, {0}};

void ll__physics2d_convert_module(ll_module *module) {
    ll_module_add_converter(module, &(ll_converter_desc){.type = "Rigidbody2D",
                                                         .convert = convert_body,
                                                         .counterparts = body_counterparts});
    for (ll__form form = 0; form < LL__FORMS; form++)
        ll_module_add_converter(module, &(ll_converter_desc){.type = COLLIDER_TYPES[form],
                                                             .convert = form == LL__POLYGON
                                                                            ? convert_polygon
                                                                            : convert_collider,
                                                             .keeps_to_primary = true});
}
