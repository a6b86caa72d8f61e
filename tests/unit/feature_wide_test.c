/* The vectorised systems against their plain paths, bit for bit, on values both usual and odd. */
#include <math.h>

#include "tests/unit/support/feature_world.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"
#include "world/features/motion/motion.h"
#include "world/features/wide/wide.h"

enum { ENTITIES = 1003, TICKS = 200 };

static float any_float(test_random *random, float low, float high) {
    static const float ODD[] = {0, -0.0F, 1e-42F, 1.0F / 60, 1.0F / 120, -20, 3e38F, -3e38F};
    return test_below(random, 6) ? test_float(random, low, high)
                                 : ODD[test_below(random, sizeof ODD / sizeof *ODD)];
}

static ll_vec3 any_vector(test_random *random) {
    return (ll_vec3){any_float(random, -9, 9), any_float(random, -25, 25), any_float(random, 1, 2)};
}

static feature_world *populate(uint64_t seed) {
    feature_world *w = feature_world_create(1);
    test_random random = {seed};
    for (uint32_t i = 0; i < ENTITIES; i++) {
        char id[16], parent[16];
        (void)snprintf(id, sizeof id, "e%u", i);
        (void)snprintf(parent, sizeof parent, "e%u", i / 2);
        feature_add(w, id, i % 5 == 4 ? parent : NULL);
        ll_vec3 position = any_vector(&random), scale = any_vector(&random);
        ll_quat turn = ll_quat_from_axis_angle(position, i);
        if (i % 41 == 0) turn.w = 3;
        ll_gravity body = {fabsf(any_float(&random, 0, 9)), fabsf(any_float(&random, 0, 1)),
                           any_float(&random, -9, 9)};
        feature_set(w, id, "Translation", &position);
        feature_set(w, id, "Rotation", &turn);
        feature_set(w, id, "Gravity", i % 7 ? &body : &(ll_gravity){0});
        if (i % 2) feature_set(w, id, "NonUniformScale", &scale);
        if (i % 3 == 0) feature_set(w, id, "Spin", NULL);
    }
    return w;
}

static void both_paths_give_the_same_world(void **state) {
    (void)state;
    if (!ll__wide_usable()) skip();
    for (uint64_t seed = 1; seed <= 3; seed++) {
        feature_world *wide = populate(seed);
        setenv("LIVELINK_NO_SIMD", "1", 1);
        assert_false(ll__wide_usable());
        feature_world *plain = populate(seed);
        unsetenv("LIVELINK_NO_SIMD");
        for (int tick = 0; tick < TICKS; tick++) {
            uint64_t marks[] = {ll_world_mark(wide->world), ll_world_mark(plain->world)};
            feature_tick(wide, 1);
            feature_tick(plain, 1);
            assert_int_equal(ll_world_hash(wide->world), ll_world_hash(plain->world));
            assert_int_equal(feature_rows_changed(wide, "Translation", marks[0]),
                             feature_rows_changed(plain, "Translation", marks[1]));
        }
        feature_world_destroy(wide);
        feature_world_destroy(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_paths_give_the_same_world)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
