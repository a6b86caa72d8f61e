/* The system "Physics2D": read the components, step, and write them back. A game can put anything
 * in a component, so every value is bounded on its way in, and again on its way out. */
#include <stdlib.h>

#include "world/features/physics2d/simulation.h"
#include "world/features/transform/transform.h"

enum { VELOCITY, TRANSLATION, ROTATION, COLLIDER, MASS, DAMPING, GRAVITY, SCALE, PARENT };
enum { STILL_COLLIDER, STILL_MATRIX };

static const ll_query_desc moving_bodies = {
    .all = {"PhysicsVelocity", "Translation", "Rotation"},
    .optional = {"PhysicsCollider", "PhysicsMass", "PhysicsDamping", "PhysicsGravity",
                 "NonUniformScale", "Parent"},
};

static const ll_query_desc still_bodies = {.all = {"PhysicsCollider", "LocalToWorld"},
                                           .none = {"PhysicsVelocity"}};

static const double RADIANS = CP_PI / 180;

/* A body with a parent, and where it is to go. */
typedef struct child {
    uint32_t depth;
    ll_entity entity;
    cpVect origin, heading;
} child;

typedef struct physics {
    ll_world *world;
    ll_query *moving, *still;
    ll__pose_types pose_types;
    uint64_t since;
    ll__cast cast;
    ll__broadphase broadphase;
    ll__contacts contacts;

    /* For the tick under way. */
    const ll_tick *tick;
    ll_list movers;   /* Of ll__actor *. */
    ll_list children; /* Of child. */
} physics;

static cpVect bound_vector(cpVect vector, double most) {
    return cpv(ll__bound(vector.x, -most, most), ll__bound(vector.y, -most, most));
}

/* --- Reading --- */

static void read_still(ll_view *view, void *context) {
    physics *state = context;
    const ll_physics_collider *colliders = ll_view_read(view, STILL_COLLIDER);
    const ll_local_to_world *matrices = ll_view_read(view, STILL_MATRIX);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        ll__actor *actor = ll__cast_enter(&state->cast, ll_view_entities(view)[row],
                                          ll_view_guids(view)[row], false, colliders[row].shapes);
        ll__actor_place(&state->cast, actor, &matrices[row].value);
    }
}

/* The columns of a chunk of moving bodies. The optional ones may be NULL. */
typedef struct columns {
    const ll_physics_velocity *velocities;
    const ll_translation *translations;
    const ll_local_rotation *rotations;
    const ll_physics_collider *colliders;
    const ll_physics_mass *masses;
    const ll_physics_damping *dampings;
    const ll_physics_gravity *gravities;
    const ll_scale *scales;
    const ll_parent *parents;
} columns;

static ll_mat4 read_matrix(const physics *state, const columns *in, uint32_t row,
                           ll_entity entity) {
    if (in->parents) return ll__world_matrix(state->world, &state->pose_types, entity, NULL);
    return ll_mat4_from_pose(&(ll_pose){in->translations[row].value, in->rotations[row].value,
                                        in->scales ? in->scales[row].value : (ll_vec3){1, 1, 1}});
}

static void read_dynamics(const physics *state, const columns *in, uint32_t row, ll__actor *actor) {
    const ll_physics2d_settings *settings = state->tick->settings;
    const ll_physics_mass *mass = &in->masses[row];
    actor->body.m_inv = ll__bound(mass->inverse_mass, 1e-9, 1e9);
    actor->body.i_inv = ll__bound(mass->inverse_inertia, 0, 1e15);
    actor->body.cog = bound_vector(ll__cpv(mass->center), LL__SHAPE_REACH_MAX);
    actor->acceleration =
        cpvmult(ll__cpv(settings->gravity), in->gravities ? in->gravities[row].scale : 1);
    if (!in->dampings) return;
    actor->linear_drag = ll__bound(in->dampings[row].linear, 0, FLT_MAX);
    actor->angular_drag = ll__bound(in->dampings[row].angular, 0, FLT_MAX);
}

static void read_motion(const physics *state, const columns *in, uint32_t row, ll__actor *actor) {
    const ll_physics_velocity *velocity = &in->velocities[row];
    actor->body =
        (cpBody){.v = bound_vector(ll__cpv(velocity->linear), LL__SPEED_MAX),
                 .w = ll__bound(velocity->angular, -LL__SPIN_MAX, LL__SPIN_MAX) * RADIANS};
    actor->acceleration = cpvzero;
    actor->linear_drag = actor->angular_drag = 0;
    if (in->masses) read_dynamics(state, in, row, actor);
    actor->body.p = cpvadd(actor->origin, cpvrotate(actor->body.cog, actor->heading));
}

static void read_moving(ll_view *view, void *context) {
    physics *state = context;
    columns in = {
        ll_view_read(view, VELOCITY), ll_view_read(view, TRANSLATION), ll_view_read(view, ROTATION),
        ll_view_read(view, COLLIDER), ll_view_read(view, MASS),        ll_view_read(view, DAMPING),
        ll_view_read(view, GRAVITY),  ll_view_read(view, SCALE),       ll_view_read(view, PARENT)};
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        ll_entity entity = ll_view_entities(view)[row];
        ll__actor *actor = ll__cast_enter(&state->cast, entity, ll_view_guids(view)[row], true,
                                          in.colliders ? in.colliders[row].shapes : NULL);
        ll_mat4 matrix = read_matrix(state, &in, row, entity);
        ll__actor_place(&state->cast, actor, &matrix);
        if (!actor->present) continue;
        read_motion(state, &in, row, actor);
        *(ll__actor **)ll_list_push(&state->movers, sizeof(ll__actor *)) = actor;
    }
}

/* --- Stepping --- */

static void accelerate(ll__actor *actor, double dt) {
    cpBody *body = &actor->body;
    cpVect velocity = cpvadd(body->v, cpvmult(actor->acceleration, dt));
    body->v = bound_vector(cpvmult(velocity, 1 / (1 + actor->linear_drag * dt)), LL__SPEED_MAX);
    body->w /= 1 + actor->angular_drag * dt;
}

/* A body turns about its centre of mass. */
static child advance(const ll__actor *actor, double dt) {
    const cpBody *body = &actor->body;
    cpVect velocity = bound_vector(cpvadd(body->v, body->v_bias), LL__SPEED_MAX);
    double spin = ll__bound((body->w + body->w_bias) / RADIANS, -LL__SPIN_MAX, LL__SPIN_MAX);
    cpVect turn;
    ll_sincos_degrees(spin * dt, &turn.y, &turn.x);
    cpVect heading = cpvrotate(actor->heading, turn);
    cpVect center = cpvadd(body->p, cpvmult(velocity, dt));
    return (child){.entity = actor->entity,
                   .origin = cpvsub(center, cpvrotate(body->cog, heading)),
                   .heading = heading};
}

/* --- Writing --- */

/* One that is not is left as it is, so it is not marked changed, and it rides on its parent. */
static bool is_under_way(const ll__actor *actor) {
    const cpBody *body = &actor->body;
    return actor->present && (body->m_inv > 0 || !cpveql(body->v, cpvzero) || body->w != 0);
}

static void write_moving(ll_view *view, void *context) {
    physics *state = context;
    bool parented = ll_view_read(view, PARENT) != NULL;
    ll_physics_velocity *velocities = NULL;
    ll_translation *translations = NULL;
    ll_local_rotation *rotations = NULL;
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        const ll__actor *actor = ll__cast_find(&state->cast, ll_view_entities(view)[row]);
        if (!is_under_way(actor)) continue;
        if (!velocities) {
            velocities = ll_view_write(view, VELOCITY);
            translations = ll_view_write(view, TRANSLATION);
            rotations = ll_view_write(view, ROTATION);
        }
        velocities[row] = (ll_physics_velocity){
            ll__vec2(bound_vector(actor->body.v, LL__SPEED_MAX)),
            (float)ll__bound(actor->body.w / RADIANS, -LL__SPIN_MAX, LL__SPIN_MAX)};
        child next = advance(actor, state->tick->dt);
        if (parented) {
            ll__world_matrix(state->world, &state->pose_types, actor->entity, &next.depth);
            *(child *)ll_list_push(&state->children, sizeof next) = next;
            continue;
        }
        translations[row].value.x = (float)next.origin.x;
        translations[row].value.y = (float)next.origin.y;
        rotations[row].value = ll__turn(rotations[row].value, actor->heading, next.heading);
    }
}

static int compare_depths(const void *first, const void *second) {
    const child *a = first, *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return a->entity.index < b->entity.index ? -1 : 1;
}

/* Ancestors first, so that a body below another moves by its own velocity alone. */
static void write_children(physics *state) {
    child *children = state->children.items;
    if (state->children.count)
        qsort(children, state->children.count, sizeof(child), compare_depths);
    for (uint32_t i = 0; i < state->children.count; i++)
        ll__move_child(state->world, &state->pose_types, children[i].entity, children[i].origin,
                       children[i].heading);
}

/* --- The system --- */

static void run(const ll_tick *tick) {
    physics *state = tick->state;
    const ll_physics2d_settings *settings = tick->settings;
    state->tick = tick;
    state->movers.count = state->children.count = 0;
    ll_query_each_changed(state->still, state->since, read_still, state);
    state->since = ll_world_mark(tick->world);
    ll_query_each(state->moving, read_moving, state);
    ll__cast_prune(&state->cast, state->moving, state->still);

    ll__broadphase_run(&state->broadphase, &state->cast, &state->movers);
    /* Bounces go by the speed before gravity, or each would be higher than the last. */
    ll__contacts_find(&state->contacts, &state->broadphase.pairs, tick);
    for (uint32_t i = 0; i < state->movers.count; i++)
        accelerate(((ll__actor **)state->movers.items)[i], tick->dt);
    ll__contacts_solve(&state->contacts, (uint32_t)ll__bound(settings->iterations, 1, 100));

    ll_query_each(state->moving, write_moving, state);
    write_children(state);
}

static void destroy(void *context) {
    physics *state = context;
    ll_query_destroy(state->moving);
    ll_query_destroy(state->still);
    ll__cast_free(&state->cast);
    ll__broadphase_free(&state->broadphase);
    ll__contacts_free(&state->contacts);
    ll_list_free(&state->movers);
    ll_list_free(&state->children);
    ll_free(state);
}

static void *create(ll_world *world, ll_error *error) {
    physics *state = ll_alloc(sizeof *state);
    state->world = world;
    state->pose_types =
        (ll__pose_types){ll_world_type(world, "Translation"), ll_world_type(world, "Rotation"),
                         ll_world_type(world, "NonUniformScale"), ll_world_type(world, "Parent")};
    state->contacts.contact_event = ll_world_type(world, "Contact2D");
    state->contacts.trigger_event = ll_world_type(world, "Trigger2D");
    state->moving = ll_query_create(world, &moving_bodies, error);
    state->still = ll_query_create(world, &still_bodies, error);
    if (state->moving && state->still) return state;
    destroy(state);
    return NULL;
}

static const ll_blob *save(void *context) {
    const physics *state = context;
    return ll__contacts_save(&state->contacts, ll_world_pool(state->world));
}

static void restore(void *context, const ll_blob *saved) {
    physics *state = context;
    ll__cast_free(&state->cast);
    state->since = 0;
    ll__contacts_restore(&state->contacts, saved);
}

static bool push(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)result;
    const ll_push2d *wanted = params;
    ll_world *world = tick->world;
    ll_entity entity = ll_world_find(world, wanted->entity);
    const ll_physics_mass *mass = ll_entity_get(world, entity, ll_world_type(world, "PhysicsMass"));
    ll_physics_velocity *velocity =
        mass ? ll_entity_write(world, entity, ll_world_type(world, "PhysicsVelocity")) : NULL;
    if (!velocity) return ll_fail(error, LL_ERROR_INVALID, "\"entity\" must be a dynamic body");
    cpVect gained = cpvmult(ll__cpv(wanted->impulse), mass->inverse_mass);
    velocity->linear =
        ll__vec2(bound_vector(cpvadd(ll__cpv(velocity->linear), gained), LL__SPEED_MAX));
    return true;
}

void ll__physics2d_system_module(ll_module *module) {
    ll_module_add_system(module, &(ll_system_desc){.name = "Physics2D",
                                                   .description = "Moves and collides 2D bodies.",
                                                   .settings = "Physics2DSettings",
                                                   .run = run,
                                                   .create = create,
                                                   .destroy = destroy,
                                                   .save = save,
                                                   .restore = restore});
    ll_module_add_method(module,
                         &(ll_method_desc){.name = "Physics2D.push",
                                           .description = "Gives a dynamic body an impulse.",
                                           .system = "Physics2D",
                                           .params = "Push2D",
                                           .run = push});
}
