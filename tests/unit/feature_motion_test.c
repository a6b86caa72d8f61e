#include <float.h>
#include <math.h>

#include "tests/unit/support/feature_world.h"
#include "tests/unit/support/test.h"
#include "world/features/motion/motion.h"

#define assert_near(a, b, tolerance) assert_true(fabs((double)(a) - (b)) <= (tolerance))

static void add_mover(feature_world *w, const char *id, float y, const char *type,
                      const void *value) {
    feature_add(w, id, NULL);
    feature_set(w, id, "Translation", &(ll_vec3){0, y, 0});
    feature_set(w, id, type, value);
}

static float y_of(const feature_world *w, const char *id) {
    return ((const ll_mat4 *)feature_get(w, id, "LocalToWorld"))->m[13];
}

static void spin_turns_about_the_entitys_own_axis(void **state) {
    feature_world *w = *state;
    add_mover(w, "top", 0, "Spin", NULL);
    ll_quat tilt = ll_quat_from_axis_angle((ll_vec3){1, 0, 0}, 90);
    feature_set(w, "top", "Rotation", &tilt);
    feature_tick(w, 60);
    const ll_mat4 *matrix = feature_get(w, "top", "LocalToWorld");
    assert_near(matrix->m[6], 1, 1e-5); /* Its Y still points along the world's Z. */
    assert_near(matrix->m[1], 1, 1e-5); /* Its X has come round to the world's Y. */
}

static void spin_keeps_the_quaternion_of_unit_length(void **state) {
    feature_world *w = *state;
    add_mover(w, "a", 0, "Spin", &(ll_spin){777, {1, 2, 3}});
    add_mover(w, "b", 0, "Spin", &(ll_spin){FLT_MAX, {FLT_MAX, 0, -FLT_MAX}});
    feature_tick(w, 5000);
    for (int i = 0; i < 2; i++) {
        const ll_quat *q = feature_get(w, i ? "a" : "b", "Rotation");
        assert_near(q->x * q->x + q->y * q->y + q->z * q->z + q->w * q->w, 1, 3e-7);
    }
}

static void a_bounce_added_in_play_starts_where_the_entity_is(void **state) {
    feature_world *w = *state;
    add_mover(w, "ball", 3, "Bounce", NULL);
    feature_tick(w, 30);
    assert_near(y_of(w, "ball"), 3.5, 1e-4);
    feature_tick(w, 30);
    assert_near(y_of(w, "ball"), 4, 1e-4);

    feature_remove(w, "ball", "Bounce");
    feature_tick(w, 1);
    feature_set(w, "ball", "Bounce", NULL);
    feature_tick(w, 120);
    assert_near(y_of(w, "ball"), 4, 1e-4);
}

static void space_speeds_a_bounce_up_without_a_jump(void **state) {
    feature_world *w = *state;
    ll_error error;
    add_mover(w, "ball", 0, "Bounce", NULL);
    feature_tick(w, 20);
    assert_true(ll_world_input(w->world, "Space", true, &error));
    feature_tick(w, 10);
    assert_near(y_of(w, "ball"), 1, 1e-4);
    assert_true(ll_world_input(w->world, "Space", false, &error));
    feature_tick(w, 30);
    assert_near(y_of(w, "ball"), 0.5, 1e-4);
}

static void gravity_waits_for_its_delay_and_then_accelerates(void **state) {
    feature_world *w = *state;
    add_mover(w, "drop", 10, "Gravity", &(ll_gravity){.mass = 2, .delay = 0.5F});
    feature_tick(w, 30);
    assert_true(y_of(w, "drop") == 10);
    feature_tick(w, 60);
    const ll_gravity *body = feature_get(w, "drop", "Gravity");
    assert_near(body->velocity, -2 * 9.81, 1e-3);
    assert_near(y_of(w, "drop"), 10 - 9.81 * 61 / 60, 1e-3);
}

static void below_the_floor_each_returns_to_the_top_with_its_own_delay(void **state) {
    feature_world *w = *state;
    add_mover(w, "a", -20, "Gravity", NULL);
    add_mover(w, "b", 0, "Gravity", &(ll_gravity){.mass = FLT_MAX});
    feature_tick(w, 1);
    const ll_gravity *a = feature_get(w, "a", "Gravity");
    const ll_gravity *b = feature_get(w, "b", "Gravity");
    assert_true(y_of(w, "a") == 20 && y_of(w, "b") == 20);
    assert_true(a->velocity == 0 && b->velocity == 0);
    assert_true(a->delay > 0 && a->delay <= 5 && a->delay != b->delay);
}

static void what_does_not_move_is_not_marked_changed(void **state) {
    feature_world *w = *state;
    add_mover(w, "waiting", 0, "Gravity", &(ll_gravity){.mass = 1, .delay = 9});
    add_mover(w, "weightless", 0, "Gravity", &(ll_gravity){0});
    add_mover(w, "still", 0, "Spin", &(ll_spin){0, {0, 1, 0}});
    add_mover(w, "resting", 0, "Bounce", &(ll_bounce){.height = 1});
    feature_tick(w, 1);
    uint64_t since = ll_world_mark(w->world);
    feature_tick(w, 3);
    assert_int_equal(feature_rows_changed(w, "Gravity", since), 2);
    const char *const types[] = {"Translation", "Rotation", "BounceState", "LocalToWorld"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        assert_int_equal(feature_rows_changed(w, types[i], since), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        feature_world_test(spin_turns_about_the_entitys_own_axis),
        feature_world_test(spin_keeps_the_quaternion_of_unit_length),
        feature_world_test(a_bounce_added_in_play_starts_where_the_entity_is),
        feature_world_test(space_speeds_a_bounce_up_without_a_jump),
        feature_world_test(gravity_waits_for_its_delay_and_then_accelerates),
        feature_world_test(below_the_floor_each_returns_to_the_top_with_its_own_delay),
        feature_world_test(what_does_not_move_is_not_marked_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
