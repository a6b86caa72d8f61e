/* The spawner, with real prefab files, through the link. */
#include <math.h>

#include "tests/unit/support/feature_scene.h"
#include "world/features/motion/motion.h"
#include "world/features/spawn/spawn.h"

static const scene_file prefabs[] = {
    {"ball", "{'id':'ball','components':{'Transform':{'position':[9,9,9]},"
             " 'Gravity':{'mass':2,'delay':100}}}"},
    {"ship", "{'id':'ship'},{'id':'gun','parent':'ship','components':{'Gravity':{'delay':7}}}"},
    {"nest",
     "{'id':'nest'},{'id':'egg','parent':'nest','components':{"
     " 'Transform':{'position':[0,1,0]},'Spawner':{'prefab':'ball.scene.json','count':3}}}"},
    {"rabbit",
     "{'id':'rabbit','components':{'Spawner':{'prefab':'rabbit.scene.json','count':99}}}"},
    {0},
};

/* The object `s`, at [11, 2, 3] in the world, has a Spawner with these fields. */
static feature_scene *open_on_threads(const char *fields, uint32_t threads) {
    char objects[512];
    (void)snprintf(objects, sizeof objects,
                   "{'id':'base','components':{'Transform':{'position':[10,0,0]}}},"
                   "{'id':'s','parent':'base','components':{'Transform':{'position':[1,2,3]},"
                   " 'Spawner':{%s}}}",
                   fields);
    return feature_scene_open(objects, prefabs, threads);
}

static feature_scene *open_spawner(const char *fields) {
    return open_on_threads(fields, 1);
}

static uint32_t spawned_after(feature_scene *s, int ticks) {
    feature_scene_tick(s, ticks);
    return ll_world_spawned_count(s->world);
}

static const void *of_copy(const feature_scene *s, uint32_t serial, const char *type) {
    char id[16];
    (void)snprintf(id, sizeof id, "~%u", serial);
    const void *value = feature_scene_get(s, id, type);
    assert_non_null(value);
    return value;
}

static float delay_of(const feature_scene *s, uint32_t serial) {
    return ((const ll_gravity *)of_copy(s, serial, "Gravity"))->delay;
}

static void press(feature_scene *s, const char *key, bool down) {
    ll_error error;
    assert_true(ll_world_input(s->world, key, down, &error));
}

static void one_copy_appears_exactly_at_the_spawner_on_the_first_tick(void **state) {
    feature_scene *s = *state = open_spawner("'prefab':'ball.scene.json'");
    assert_int_equal(spawned_after(s, 0), 0);
    assert_int_equal(spawned_after(s, 1), 1);
    assert_position(s, "~1", 11, 2, 3);
    assert_null(feature_scene_get(s, "~1", "Prefab"));
    assert_int_equal(spawned_after(s, 5), 1);
}

static void copies_cover_the_disc_evenly_with_varied_masses_and_staggered_delays(void **state) {
    enum { COUNT = 4000 };
    feature_scene *s = *state =
        open_spawner("'prefab':'ball.scene.json','count':4000,'radius':8,'interval':0.25");
    assert_int_equal(spawned_after(s, 1), COUNT);
    uint32_t inner = 0;
    uint32_t in_quadrant = 0;
    uint32_t light = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        const ll_vec3 *at = of_copy(s, i + 1, "Translation");
        const ll_gravity *body = of_copy(s, i + 1, "Gravity");
        float distance = hypotf(at->x - 11, at->z - 3);
        assert_true(distance < 8.001F && at->y == 2);
        assert_true(body->mass >= 1 && body->mass <= 3 && body->delay == 100 + 0.25F * (float)i);
        inner += distance < 4;
        in_quadrant += at->x > 11 && at->z < 3;
        light += body->mass < 1.5F;
    }
    assert_in_range(inner, 900, 1100);
    assert_in_range(in_quadrant, 900, 1100);
    assert_in_range(light, 900, 1100);
}

static void only_the_root_of_a_copy_is_set_up(void **state) {
    feature_scene *s = *state = open_spawner("'prefab':'ship.scene.json','count':2,'interval':1");
    assert_int_equal(spawned_after(s, 1), 4);
    assert_position(s, "~2/gun", 11, 2, 3);
    assert_null(feature_scene_get(s, "~2", "Gravity"));
    const ll_gravity *gun = feature_scene_get(s, "~2/gun", "Gravity");
    assert_true(gun->mass == 1 && gun->delay == 7);
}

static void raising_the_count_spawns_the_difference_and_lowering_it_nothing(void **state) {
    feature_scene *s = *state = open_spawner("'prefab':'ball.scene.json','count':5,'interval':1");
    assert_int_equal(spawned_after(s, 1), 5);
    feature_scene_set(s, "s", "/components/Spawner/count", "2");
    assert_int_equal(spawned_after(s, 1), 5);
    feature_scene_set(s, "s", "/components/Spawner/count", "7");
    assert_int_equal(spawned_after(s, 1), 7);
    assert_true(delay_of(s, 6) == 100 && delay_of(s, 7) == 101);
    ll_entity_destroy(s->world, feature_scene_find(s, "~1"));
    assert_int_equal(spawned_after(s, 1), 6);
}

static void each_press_of_its_key_spawns_a_burst_beside_the_count(void **state) {
    feature_scene *s = *state = open_spawner("'prefab':'ball.scene.json','count':2,'burst':3");
    press(s, "KeyB", true);
    assert_int_equal(spawned_after(s, 4), 5);
    press(s, "KeyB", false);
    feature_scene_set(s, "s", "/components/Spawner/key", "'Enter'");
    feature_scene_set(s, "s", "/components/Spawner/count", "3");
    press(s, "KeyB", true);
    assert_int_equal(spawned_after(s, 1), 6);
    press(s, "Enter", true);
    assert_int_equal(spawned_after(s, 1), 9);
}

static void a_key_that_no_keyboard_has_gets_a_warning(void **state) {
    feature_scene *s = *state = open_spawner("'key':''");
    feature_scene_set(s, "s", "/components/Spawner/key", "'B'");
    feature_scene_expect_problem(s, LL_WARNING, "no key is named \"B\"");
}

static void no_other_edit_respawns_or_moves_anything(void **state) {
    static const char *const edits[][3] = {
        {"s", "/components/Spawner/radius", "50"},
        {"s", "/components/Spawner/interval", "2"},
        {"s", "/components/Spawner/$enabled", "false"},
        {"s", "/components/Spawner/$enabled", "true"},
        {"s", "/active", "false"},
        {"s", "/active", "true"},
        {"base", "/components/Transform/position/0", "-4"},
        {"ball.scene.json:ball", "/components/Transform/position/0", "1"},
        {"ball.scene.json:ball", "/components/Spin", "{}"},
        {"s", "/components/Spawner/prefab", "'ship.scene.json'"},
    };
    feature_scene *s = *state = open_spawner("'prefab':'ball.scene.json','count':3");
    feature_scene_tick(s, 1);
    for (size_t i = 0; i < LL_COUNT(edits); i++) {
        feature_scene_set(s, edits[i][0], edits[i][1], edits[i][2]);
        assert_int_equal(spawned_after(s, 1), 3);
        assert_position(s, "~3", 11, 2, 3);
    }
    assert_non_null(feature_scene_get(s, "~3", "Spin"));
}

static void it_waits_while_it_has_no_prefab_or_is_disabled(void **state) {
    feature_scene *s = *state = open_spawner("'count':3");
    press(s, "KeyB", true);
    assert_int_equal(spawned_after(s, 2), 0);
    feature_scene_set(s, "base", "/active", "false");
    feature_scene_set(s, "s", "/components/Spawner/prefab", "'ball.scene.json'");
    assert_int_equal(spawned_after(s, 2), 0);
    feature_scene_set(s, "base", "/active", "true");
    assert_int_equal(spawned_after(s, 1), 3);
}

static void a_spawner_in_a_prefab_works_in_each_copy_but_not_in_the_template(void **state) {
    feature_scene *s = *state = open_spawner("'prefab':'nest.scene.json','count':0");
    assert_int_equal(spawned_after(s, 2), 0);
    feature_scene_set(s, "s", "/components/Spawner/count", "2");
    assert_int_equal(spawned_after(s, 1), 2 * 2);
    assert_int_equal(spawned_after(s, 3), 2 * 2 + 2 * 3);
    assert_position(s, "~8", 11, 3, 3);
}

static void a_batch_too_large_for_a_tick_goes_on_in_the_next(void **state) {
    feature_scene *s = *state =
        open_spawner("'prefab':'ball.scene.json','count':262150,'interval':1");
    assert_int_equal(spawned_after(s, 1), LL_SPAWN_TICK_ENTITIES_MAX);
    assert_int_equal(spawned_after(s, 1), 262150);
    assert_true(delay_of(s, 262150) == 100 + 262149);
}

static void a_prefab_that_spawns_itself_stops_at_the_bounds(void **state) {
    feature_scene *s = *state = open_spawner("'prefab':'rabbit.scene.json'");
    uint32_t count = spawned_after(s, 3);
    assert_int_equal(count, 1 + 99 + 99 * 99);
    for (int tick = 0; tick < 6; tick++) {
        uint32_t before = count;
        count = spawned_after(s, 1);
        assert_in_range(count - before, 0, LL_SPAWN_TICK_ENTITIES_MAX);
    }
    assert_int_equal(count, LL_SPAWN_TOTAL_ENTITIES_MAX);
}

static uint64_t hash_after_playing(feature_scene *s) {
    feature_scene_tick(s, 2);
    press(s, "KeyB", true);
    feature_scene_tick(s, 2);
    return ll_world_hash(s->world);
}

static void every_run_is_the_same_on_any_number_of_threads(void **state) {
    static const char fields[] = "'prefab':'nest.scene.json','count':2500,'radius':9";
    feature_scene *alone = open_spawner(fields);
    uint64_t hash = hash_after_playing(alone);
    feature_scene_close(alone);

    feature_scene *s = *state = open_on_threads(fields, 4);
    assert_int_equal(hash_after_playing(s), hash);
    ll_link_set_state(s->link, LL_STOPPED);
    assert_int_equal(spawned_after(s, 0), 0);
    assert_int_equal(hash_after_playing(s), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        feature_scene_test(one_copy_appears_exactly_at_the_spawner_on_the_first_tick),
        feature_scene_test(copies_cover_the_disc_evenly_with_varied_masses_and_staggered_delays),
        feature_scene_test(only_the_root_of_a_copy_is_set_up),
        feature_scene_test(raising_the_count_spawns_the_difference_and_lowering_it_nothing),
        feature_scene_test(each_press_of_its_key_spawns_a_burst_beside_the_count),
        feature_scene_test(a_key_that_no_keyboard_has_gets_a_warning),
        feature_scene_test(no_other_edit_respawns_or_moves_anything),
        feature_scene_test(it_waits_while_it_has_no_prefab_or_is_disabled),
        feature_scene_test(a_spawner_in_a_prefab_works_in_each_copy_but_not_in_the_template),
        feature_scene_test(a_batch_too_large_for_a_tick_goes_on_in_the_next),
        feature_scene_test(a_prefab_that_spawns_itself_stops_at_the_bounds),
        feature_scene_test(every_run_is_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
