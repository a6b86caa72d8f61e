/* Spin turns Rotation a step further on each tick, so an edit of either carries on from there. */
#include "world/features/motion/motion.h"
#include "world/features/transform/transform.h"

enum { SPIN, ROTATION };

static const ll_field_desc spin_fields[] = {
    {LL_FIELD(ll_spin, speed, LL_F32), .initial = "90",
     .description = "Degrees a second, anticlockwise as seen from the tip of the axis."},
    {LL_FIELD(ll_spin, axis, LL_VEC3), .initial = "[0, 1, 0]",
     .description = "In the object's own space; its length does not matter."},
    {0},
};

static bool turns(const ll_spin *spin) {
    return spin->speed != 0 && (spin->axis.x != 0 || spin->axis.y != 0 || spin->axis.z != 0);
}

static bool same_spin(const ll_spin *a, const ll_spin *b) {
    return a->speed == b->speed && a->axis.x == b->axis.x && a->axis.y == b->axis.y &&
           a->axis.z == b->axis.z;
}

static void spin_chunk(const ll_tick *tick, ll_view *view) {
    const ll_spin *spins = ll_view_read(view, SPIN);
    ll_local_rotation *rotations = NULL;
    ll_spin stepped = {0}; /* Neighbours often spin alike, and then share a step. */
    ll_quat step = {0, 0, 0, 1};
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        if (!turns(&spins[row])) continue;
        if (!rotations) rotations = ll_view_write(view, ROTATION);
        if (!same_spin(&stepped, &spins[row])) {
            stepped = spins[row];
            step = ll_quat_from_axis_angle(stepped.axis, (double)stepped.speed * tick->dt);
        }
        ll_quat *rotation = &rotations[row].value;
        *rotation = ll_quat_normalize(ll_quat_multiply(*rotation, step));
    }
}

void ll__spin_module(ll_module *module) {
    ll_module_add_type(module, &(ll_type_desc){.name = "Spin",
                                               .size = sizeof(ll_spin),
                                               .fields = spin_fields,
                                               .flags = LL_TYPE_MOVES,
                                               .description = "Turns steadily about an axis."});
    ll_module_add_system(module, &(ll_system_desc){.name = "Spin",
                                                   .query = {.all = {"Spin", "Rotation"}},
                                                   .each = spin_chunk,
                                                   .parallel = true});
}
