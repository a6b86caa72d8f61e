#include <float.h>
#include <math.h>

#include "livelink/math.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"

#define assert_near(a, b, tolerance) assert_true(fabs((double)(a) - (b)) <= (tolerance))
#define assert_vec3(v, a, b, c) assert_true((v).x == (a) && (v).y == (b) && (v).z == (c))

static ll_quat euler(float x, float y, float z) {
    return ll_rotation_to_quat(&(ll_rotation){{x, y, z}, 3});
}

static ll_mat4 matrix(ll_vec3 position, ll_quat rotation, ll_vec3 scale) {
    return ll_mat4_from_pose(&(ll_pose){position, rotation, scale});
}

static ll_mat4 turned(ll_quat rotation) {
    return matrix((ll_vec3){0, 0, 0}, rotation, (ll_vec3){1, 1, 1});
}

static void assert_matrix_near(ll_mat4 a, ll_mat4 b, double tolerance) {
    for (int i = 0; i < 16; i++)
        assert_near(a.m[i], b.m[i], tolerance);
}

static ll_vec3 random_vec3(test_random *random, float low, float high) {
    ll_vec3 v;
    v.x = test_float(random, low, high);
    v.y = test_float(random, low, high);
    v.z = test_float(random, low, high);
    return v;
}

static ll_pose random_pose(test_random *random, bool uniform) {
    ll_vec3 angles = random_vec3(random, -180, 180);
    ll_pose pose = {.rotation = euler(angles.x, angles.y, angles.z)};
    pose.position = random_vec3(random, -10, 10);
    pose.scale = random_vec3(random, 0.5F, 2);
    if (uniform) pose.scale.y = pose.scale.z = pose.scale.x;
    return pose;
}

static void sine_and_cosine_match_the_c_library(void **state) {
    (void)state;
    for (int step = -5000; step <= 5000; step++) {
        double sine;
        double cosine;
        ll_sincos_degrees(step * 0.173, &sine, &cosine);
        assert_near(sine, sin(step * 0.173 * M_PI / 180), 1e-14);
        assert_near(cosine, cos(step * 0.173 * M_PI / 180), 1e-14);
    }
}

static void quarter_turns_are_exact(void **state) {
    (void)state;
    const double sines[] = {0, 1, 0, -1};
    for (int quarter = -12; quarter <= 12; quarter++) {
        double sine;
        double cosine;
        ll_sincos_degrees(90.0 * quarter, &sine, &cosine);
        assert_true(sine == sines[(quarter + 12) % 4] && cosine == sines[(quarter + 13) % 4]);
    }
    assert_matrix_near(turned(euler(0, 90, 0)),
                       (ll_mat4){{0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1}}, 0);
}

static void huge_inputs_give_unit_rotations(void **state) {
    (void)state;
    const ll_quat rotations[] = {
        euler(FLT_MAX, -FLT_MAX, 1e30F),
        ll_quat_from_axis_angle((ll_vec3){FLT_MAX, FLT_MAX, 0}, DBL_MAX),
        ll_quat_from_axis_angle((ll_vec3){FLT_TRUE_MIN, 0, 0}, INFINITY),
        ll_quat_normalize((ll_quat){FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}),
        ll_quat_normalize((ll_quat){0, 0, 0, 0}),
    };
    for (size_t i = 0; i < sizeof rotations / sizeof *rotations; i++) {
        ll_quat q = rotations[i];
        assert_near(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-6);
    }
    assert_matrix_near(turned((ll_quat){0, FLT_MAX, 0, FLT_MAX}), turned(euler(0, 90, 0)), 0);
}

static void euler_angles_apply_z_then_x_then_y(void **state) {
    (void)state;
    ll_mat4 x = turned(ll_quat_from_axis_angle((ll_vec3){1, 0, 0}, 20));
    ll_mat4 y = turned(ll_quat_from_axis_angle((ll_vec3){0, 5, 0}, 50));
    ll_mat4 z = turned(ll_quat_from_axis_angle((ll_vec3){0, 0, 1}, -70));
    ll_mat4 yx = ll_mat4_multiply(&y, &x);
    assert_matrix_near(turned(euler(20, 50, -70)), ll_mat4_multiply(&yx, &z), 1e-6);
}

static void one_rotation_has_one_quaternion(void **state) {
    (void)state;
    const ll_quat pairs[][2] = {
        {euler(0, 270, 0), euler(0, -90, 0)},
        {euler(0, 180, 0), euler(0, -180, 0)},
        {euler(0, 360, 0), {0, 0, 0, 1}},
        {ll_rotation_to_quat(&(ll_rotation){{0, -2, 0, 0}, 4}), {0, 1, 0, 0}},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        assert_memory_equal(&pairs[i][0], &pairs[i][1], sizeof(ll_quat));
}

static void whole_degrees_come_back_whole(void **state) {
    (void)state;
    for (int x = -75; x <= 75; x += 15)
        for (int y = -165; y <= 180; y += 15)
            for (int z = -150; z <= 180; z += 30)
                assert_vec3(ll_quat_to_euler(euler(x, y, z)), x, y, z);
    assert_vec3(ll_quat_to_euler(euler(90, 30, 0)), 90, 30, 0);
    assert_vec3(ll_quat_to_euler(euler(-90, 30, 10)), -90, 40, 0);
}

static void a_matrix_times_its_inverse_is_the_identity(void **state) {
    (void)state;
    test_random random = {1};
    ll_mat4 inverse;
    for (int i = 0; i < 500; i++) {
        ll_pose pose = random_pose(&random, false);
        ll_mat4 m = ll_mat4_from_pose(&pose);
        assert_true(ll_mat4_invert(&m, &inverse));
        assert_matrix_near(ll_mat4_multiply(&m, &inverse), ll_mat4_identity(), 1e-5);
    }
    ll_mat4 flat = matrix((ll_vec3){1, 2, 3}, euler(10, 20, 30), (ll_vec3){1, 0, 1});
    assert_false(ll_mat4_invert(&flat, &inverse));
}

static void a_matrix_splits_into_its_pose_even_if_mirrored_or_flat(void **state) {
    (void)state;
    test_random random = {2};
    const float factors[] = {1, -1, 0};
    for (int i = 0; i < 27 * 20; i++) {
        ll_pose pose = random_pose(&random, false);
        pose.scale.x *= factors[i % 3];
        pose.scale.y *= factors[i / 3 % 3];
        pose.scale.z *= factors[i / 9 % 3];
        ll_mat4 m = ll_mat4_from_pose(&pose);
        assert_true(ll_mat4_to_pose(&m, &pose));
        assert_true(pose.scale.y >= 0 && pose.scale.z >= 0 && pose.rotation.w >= 0);
        assert_matrix_near(ll_mat4_from_pose(&pose), m, 1e-5);
    }
}

static void shear_is_reported_and_shared_between_the_axes(void **state) {
    (void)state;
    ll_mat4 m = ll_mat4_identity();
    m.m[4] = 1;
    ll_pose pose;
    assert_false(ll_mat4_to_pose(&m, &pose));
    assert_vec3(ll_quat_to_euler(pose.rotation), 0, 0, -22.5F);
}

static void reparenting_keeps_the_world_matrix(void **state) {
    (void)state;
    test_random random = {3};
    for (int i = 0; i < 1000; i++) {
        ll_pose poses[] = {random_pose(&random, true), random_pose(&random, true)};
        if (i % 2) poses[1].scale.y *= -1;
        ll_mat4 from = ll_mat4_from_pose(&poses[0]);
        ll_mat4 to = ll_mat4_from_pose(&poses[1]);
        ll_pose pose = random_pose(&random, false);
        ll_mat4 before = ll_mat4_from_pose(&pose);
        assert_true(ll_pose_reparent(&pose, &from, &to));
        ll_mat4 after = ll_mat4_from_pose(&pose);
        assert_matrix_near(ll_mat4_multiply(&to, &after), ll_mat4_multiply(&from, &before), 3e-5);
    }
}

static void reparenting_there_and_back_gives_clean_numbers(void **state) {
    (void)state;
    ll_mat4 root = ll_mat4_identity();
    for (int degrees = 0; degrees < 360; degrees += 15) {
        ll_mat4 parent = matrix((ll_vec3){1, 0.1F, -3}, euler(0, degrees, 0), (ll_vec3){3, 3, 3});
        ll_pose pose = {{2, 0.4F, 0}, {0, 0, 0, 1}, {1.5F, 6, 1}};
        assert_true(ll_pose_reparent(&pose, &root, &parent));
        assert_true(pose.position.y == 0.1F && pose.scale.x == 0.5F && pose.scale.y == 2);
        assert_true(ll_pose_reparent(&pose, &parent, &root));
        assert_vec3(pose.position, 2, 0.4F, 0);
        assert_vec3(pose.scale, 1.5F, 6, 1);
        assert_vec3(ll_quat_to_euler(pose.rotation), 0, 0, 0);
    }
}

static void reparenting_leaves_other_parts_bit_identical(void **state) {
    (void)state;
    test_random random = {4};
    ll_mat4 root = ll_mat4_identity();
    ll_mat4 shifted = matrix((ll_vec3){5, 0, 0}, euler(0, 0, 0), (ll_vec3){1, 1, 1});
    for (int i = 0; i < 500; i++) {
        ll_pose before = random_pose(&random, false);
        before.scale.z *= -1;
        ll_pose after = before;
        assert_true(ll_pose_reparent(&after, &root, &shifted));
        assert_near(after.position.x, before.position.x - 5, 1e-5);
        after.position.x = before.position.x;
        assert_memory_equal(&after, &before, sizeof after);
    }
}

static void reparenting_says_when_it_cannot_be_exact(void **state) {
    (void)state;
    ll_mat4 root = ll_mat4_identity();
    const ll_vec3 scales[] = {{1, 0, 1}, {1, 3, 1}, {1e-30F, 1e-30F, 1e-30F}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        ll_mat4 parent = matrix((ll_vec3){0, 0, 0}, euler(0, 0, 0), scales[i]);
        ll_pose pose = {{1e30F, 2, 3}, euler(0, 0, 45), {1, 1, 1}};
        assert_false(ll_pose_reparent(&pose, &root, &parent));
        assert_true(isfinite(pose.position.x) && isfinite(pose.scale.y));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_match_the_c_library),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(huge_inputs_give_unit_rotations),
        cmocka_unit_test(euler_angles_apply_z_then_x_then_y),
        cmocka_unit_test(one_rotation_has_one_quaternion),
        cmocka_unit_test(whole_degrees_come_back_whole),
        cmocka_unit_test(a_matrix_times_its_inverse_is_the_identity),
        cmocka_unit_test(a_matrix_splits_into_its_pose_even_if_mirrored_or_flat),
        cmocka_unit_test(shear_is_reported_and_shared_between_the_axes),
        cmocka_unit_test(reparenting_keeps_the_world_matrix),
        cmocka_unit_test(reparenting_there_and_back_gives_clean_numbers),
        cmocka_unit_test(reparenting_leaves_other_parts_bit_identical),
        cmocka_unit_test(reparenting_says_when_it_cannot_be_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
