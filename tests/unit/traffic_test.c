/* Roads and vehicles, and the ship that they avoid: judged by where things are seen to fly. */
#include <math.h>

#include "tests/unit/support/random.h"
#include "tests/unit/support/studio.h"
#include "world/ecs/snapshot.h"
#include "world/features/traffic/traffic.h"
#include "world/features/traffic/vectors.h"
#include "world/features/transform/transform.h"

#define POINTS(...) (const ll_vec3[]){__VA_ARGS__}, LL_COUNT(((const ll_vec3[]){__VA_ARGS__}))
#define QUIET "'spawns': false, 'minSpeed': 10, 'maxSpeed': 10"

static void open_with(studio *s, const char *settings) {
    studio_open(s, "{'id': 'settings'}");
    author_set(s, "settings", "TrafficSettings", settings);
}

/* Its waypoints are ID-0, ID-1 and so on. */
static void add_road(studio *s, const char *id, const char *fields, const ll_vec3 *points,
                     size_t count) {
    author_edit(s, "{'op': 'create', 'id': '%s', 'components': {'Road': {%s}}}", id, fields);
    for (size_t i = 0; i < count; i++)
        author_edit(s,
                    "{'op': 'create', 'id': '%s-%zu', 'parent': '%s', 'components': {"
                    "'RoadWaypoint': {}, 'Transform': {'position': [%.9g, %.9g, %.9g]}}}",
                    id, i, id, points[i].x, points[i].y, points[i].z);
}

static void add_car(studio *s, const char *id, const char *road, float multiplier, ll_vec3 at) {
    author_edit(s,
                "{'op': 'create', 'id': '%s', 'components': {'Vehicle': {'road': '%s', "
                "'multiplier': %g}, 'Transform': {'position': [%g, %g, %g]}}}",
                id, road, multiplier, at.x, at.y, at.z);
}

static ll_vec3 position_of(const studio *s, const char *guid) {
    assert_has(s, guid, "Translation");
    return ((const ll_translation *)studio_value(s, guid, "Translation"))->value;
}

static ll_vehicle_state state_of(const studio *s, const char *guid) {
    assert_has(s, guid, "VehicleState");
    return *(const ll_vehicle_state *)studio_value(s, guid, "VehicleState");
}

/* Axis 0 is its right, and 2 its back. */
static ll_vec3 axis_of(const studio *s, const char *guid, int axis) {
    const float *m = ((const ll_local_to_world *)studio_value(s, guid, "LocalToWorld"))->value.m;
    return (ll_vec3){m[4 * axis], m[4 * axis + 1], m[4 * axis + 2]};
}

static float apart(const studio *s, const char *a, const char *b) {
    return length_of(minus(position_of(s, a), position_of(s, b)));
}

static float step_of(studio *s, const char *guid) {
    ll_vec3 before = position_of(s, guid);
    game_tick(s, 1);
    return length_of(minus(position_of(s, guid), before));
}

static uint32_t vehicles(studio *s) {
    return studio_count(s, &(ll_query_desc){.all = {"Vehicle"}});
}

static void a_road_is_its_waypoints_in_the_worlds_space(void **state) {
    studio *s = *state;
    open_with(s, "{}");
    add_road(s, "a", "", POINTS({0, 0, 0}));
    assert_contains(studio_problems(s), "a road needs two children");
    add_road(s, "b", "", POINTS({0, 0, 0}, {0, 0, 0}, {100, 0, 0}, {100, 0, 100}, {0, 0, 0}));
    author_set(s, "b", "Transform/position/1", "7");
    assert_live(s, "b", "RoadPath",
                "{'points': [[0, 7, 0], [100, 7, 0], [100, 7, 100], [0, 7, 0]], 'closed': true, "
                "'waypoints': ['b-0', 'b-2', 'b-3', 'b-4']}");

    author_set(s, "b-4", "RoadWaypoint/at", "'a-0'");
    author_set(s, "a-0", "Transform/position/0", "-50");
    assert_live(s, "b", "RoadPath/points/3", "[-50, 0, 0]");
    assert_live(s, "b", "RoadPath/closed", "false");
    author_set(s, "a-0", "RoadWaypoint/at", "'b-4'");
    assert_contains(studio_problems(s), "leads in a circle");
    author_unset(s, "a-0", "RoadWaypoint/at");
    author_set(s, "b-3", "Transform/position/0", "2e6");
    assert_contains(studio_problems(s), "\"b-3\" is more than 1000000 m");
}

static void speed_is_even_however_the_waypoints_are_spaced(void **state) {
    studio *s = *state;
    const ll_vec3 points[] = {{0, 0, 0}, {40, 0, 0}, {160, 20, 30}, {400, 0, 200}, {450, 0, 280}};
    open_with(s, "{}");
    add_road(s, "road", QUIET, points, LL_COUNT(points));
    add_car(s, "car", "road", 3, points[0]);
    float nearest[LL_COUNT(points)] = {0, 1e9F, 1e9F, 1e9F, 1e9F};
    int ticks = 0;
    for (ll_vec3 last = points[0]; game_tick(s, 1), studio_value(s, "car", "Vehicle"); ticks++) {
        assert_true(ticks < 2000);
        ll_vec3 now = position_of(s, "car");
        assert_float_equal(length_of(minus(now, last)), 0.5, 1e-3);
        assert_float_equal(dot(axis_of(s, "car", 2), minus(now, last)), -0.5, 1e-3);
        for (size_t i = 0; i < LL_COUNT(points); i++)
            nearest[i] = lesser(nearest[i], length_of(minus(now, points[i])));
        last = now;
    }
    for (size_t i = 0; i < LL_COUNT(points); i++)
        assert_true(nearest[i] < 0.6F);
}

static void lanes_lie_side_by_side_and_a_turn_is_banked(void **state) {
    studio *s = *state;
    open_with(s, "{}");
    add_road(s, "road", QUIET ", 'width': 40",
             POINTS({0, 0, 0}, {0, 0, -100}, {0, 0, -200}, {30, 0, -250}, {90, 0, -260}));
    add_car(s, "left", "road", 3, (ll_vec3){-11, 0, 0});
    add_car(s, "right", "road", 3, (ll_vec3){20, 0, 0});
    game_tick(s, 190);
    assert_float_equal(position_of(s, "left").x, -15, 0.1);
    assert_float_equal(position_of(s, "right").x, 15, 0.1);
    assert_int_equal(state_of(s, "right").lane, 2);
    assert_float_equal(axis_of(s, "left", 0).y, 0, 0.01);
    game_tick(s, 300);
    assert_true(axis_of(s, "left", 0).y < -0.1F);
    assert_true(state_of(s, "left").bank <= 3 * 11.25F);
}

static void a_fast_vehicle_queues_and_then_overtakes(void **state) {
    studio *s = *state;
    open_with(s, "{'closingSpeed': 8, 'patience': 1}");
    add_road(s, "road", QUIET ", 'width': 40", POINTS({0, 0, 0}, {300, 0, 0}));
    add_road(s, "next", QUIET ", 'width': 40", POINTS({300.004F, 0, 0}, {2000, 0, 0}));
    add_car(s, "slow", "road", 1, (ll_vec3){140, 0, 0});
    add_car(s, "fast", "road", 4, (ll_vec3){0, 0, 0});
    for (int tick = 0; tick < 1300; tick++) {
        game_tick(s, 1);
        assert_true(apart(s, "slow", "fast") > 27);
    }
    assert_live(s, "fast", "VehicleState/road", "'next'");
    assert_float_equal(apart(s, "slow", "fast"), 30, 1);
    assert_float_equal(state_of(s, "fast").speed, 10, 0.2);

    author_set(s, "settings", "TrafficSettings/patience", "0.1");
    game_tick(s, 400);
    assert_int_not_equal(state_of(s, "fast").lane, 1);
    assert_true(position_of(s, "fast").x > position_of(s, "slow").x + 30);
    assert_float_equal(state_of(s, "fast").speed, 40, 0.5);
}

static void a_lane_that_fills_is_given_up(void **state) {
    studio *s = *state;
    open_with(s, "{'laneChangeDistance': 100}");
    add_road(s, "road", QUIET ", 'width': 40", POINTS({0, 0, 0}, {2000, 0, 0}));
    add_car(s, "car", "road", 2, (ll_vec3){0, 0, 0});
    game_tick(s, 1);
    game_set(s, "car", "VehicleState/lane", "2");
    game_tick(s, 60);
    add_car(s, "other", "road", 2, (ll_vec3){position_of(s, "car").x - 5, 0, 15});
    game_tick(s, 1);
    assert_int_equal(state_of(s, "car").lane, 1);
    assert_int_equal(state_of(s, "car").committed, 99);
    game_tick(s, 240);
    assert_float_equal(position_of(s, "car").z, 0, 0.3);
}

static void two_streams_merge_in_turn(void **state) {
    studio *s = *state;
    open_with(s, "{'closingSpeed': 8, 'avoidTime': 0}");
    add_road(s, "main", QUIET ", 'lanes': 1", POINTS({0, 0, 0}, {200, 0, 0}, {900, 0, 0}));
    add_road(s, "side", QUIET ", 'lanes': 1", POINTS({8, 0, 56}, {200, 0, 0}));
    add_car(s, "a", "main", 3, (ll_vec3){0, 0, 0});
    add_car(s, "b", "side", 3, (ll_vec3){8, 0, 56});
    for (int tick = 0; tick < 600; tick++) {
        game_tick(s, 1);
        assert_true(apart(s, "a", "b") > 20);
    }
    assert_live(s, "b", "VehicleState/road", "'main'");
}

static uint32_t count_on(studio *s, const char *road, uint32_t spawned) {
    uint32_t count = 0;
    for (uint32_t i = 1; i <= spawned; i++) {
        char guid[16];
        (void)snprintf(guid, sizeof guid, "~%u", i);
        count += ll_guid_equal(state_of(s, guid).road, ll_guid_parse(road));
    }
    return count;
}

static void ramps_are_taken_by_their_chance(void **state) {
    studio *s = *state;
    open_with(s, "{'followDistance': 0.5, 'avoidTime': 0}");
    add_road(s, "feed", QUIET ", 'lanes': 8, 'startWith': 600", POINTS({-50, 0, 0}, {0, 0, 0}));
    add_road(s, "main", QUIET ", 'lanes': 8", POINTS({0, 0, 0}, {70, 0, 0}, {200, 0, 0}));
    add_road(s, "up", QUIET ", 'ramp': true, 'chance': 20, 'lanes': 8",
             POINTS({70, 0, 0}, {300, 50, 0}));
    add_road(s, "down", QUIET ", 'ramp': true, 'chance': 50, 'lanes': 8",
             POINTS({70, 0, 0}, {300, -50, 0}));
    add_road(s, "never", "'ramp': true", POINTS({0, 0, 0}, {300, 0, 90}));
    game_tick(s, 300);
    assert_int_equal(vehicles(s), 600);
    assert_in_range(count_on(s, "up", 600), 90, 150);
    assert_in_range(count_on(s, "down", 600), 260, 340);
    assert_in_range(count_on(s, "main", 600), 145, 215);
    assert_int_equal(count_on(s, "never", 600), 0);
}

static void spawners_keep_their_pace_their_room_and_their_limit(void **state) {
    studio *s = *state;
    studio_put_scene(s, "taxi.scene.json", "{'id': 'taxi', 'components': {'Enemy': {}}}");
    open_with(s, "{'maxVehicles': 8, 'vehicles': ['taxi.scene.json']}");
    add_road(s, "road", "'minSpeed': 20, 'maxSpeed': 20", POINTS({0, 0, 0}, {900, 0, 0}));
    game_tick(s, 30);
    assert_int_equal(vehicles(s), 1);
    assert_has(s, "~1", "Enemy");
    assert_float_equal(position_of(s, "~1").z, 3, 1e-3);
    game_tick(s, 8);
    assert_int_equal(vehicles(s), 2);
    author_set(s, "settings", "TrafficSettings/spawnRate", "100");
    game_tick(s, 400);
    assert_int_equal(vehicles(s), 8);
    assert_true(apart(s, "~7", "~8") >= 29.9F);

    author_set(s, "settings", "TrafficSettings/speed", "0");
    assert_float_equal(step_of(s, "~8"), 0, 0);
    author_set(s, "settings", "TrafficSettings/speed", "2");
    assert_float_equal(step_of(s, "~1"), 2, 1e-3);
    author_delete(s, "road");
    game_tick(s, 1);
    assert_int_equal(vehicles(s), 0);
}

static void vehicles_carry_on_while_their_road_is_edited(void **state) {
    studio *s = *state;
    open_with(s, "{}");
    add_road(s, "other", QUIET, POINTS({0, 500, 0}, {100, 500, 0}));
    add_road(s, "road", QUIET, POINTS({0, 0, 0}, {200, 0, 0}, {900, 0, 0}, {1500, 0, 0}));
    add_car(s, "car", "road", 3, (ll_vec3){400, 0, 0});
    game_tick(s, 10);
    author_set(s, "road-2", "Transform/position/1", "5");
    assert_int_equal(s->result.converted, 2);
    author_delete(s, "road-0");
    assert_float_equal(step_of(s, "car"), 0.5, 1e-3);
    author_edit(s, "{'op': 'create', 'id': 'new', 'components': {'RoadWaypoint': {}, 'Transform': "
                   "{'position': [300, 0, 0]}}}, {'op': 'move', 'id': 'new', 'parent': 'road', "
                   "'before': 'road-2'}");
    game_tick(s, 1);
    assert_live(s, "car", "VehicleState/from", "'new'");
    assert_true(state_of(s, "car").heading.x > 0.99F);

    author_set(s, "road", "Transform/position/2", "200");
    for (int tick = 0; tick < 800; tick++)
        assert_float_equal(step_of(s, "car"), 0.5, 1e-3);
    assert_float_equal(position_of(s, "car").z, 200, 0.5);

    author_set(s, "road", "/active", "false");
    assert_float_equal(step_of(s, "car"), 0, 0);
    author_set(s, "road", "/active", "true");
    assert_float_equal(step_of(s, "car"), 0.5, 1e-3);
}

static float closest_in(studio *s, int ticks, const char *a, const char *b) {
    float least = INFINITY;
    for (int tick = 0; tick < ticks; tick++) {
        game_tick(s, 1);
        least = lesser(least, apart(s, a, b));
    }
    return least;
}

static void vehicles_miss_the_ship_and_each_other(void **state) {
    studio *s = *state;
    open_with(s, "{}");
    add_road(s, "east", QUIET, POINTS({-150, 0, 0}, {900, 0, 0}));
    add_road(s, "south", QUIET, POINTS({0, 0, -150}, {0, 0, 900}));
    add_car(s, "a", "east", 3, (ll_vec3){-150, 0, 0});
    add_car(s, "b", "south", 3, (ll_vec3){0, 0, -150});
    author_create(s, "'id': 'ship', 'components': {'PlayerShip': {}, "
                     "'Transform': {'position': [256, 0, 0]}}");
    assert_true(closest_in(s, 400, "a", "b") > 7);
    assert_true(closest_in(s, 700, "a", "ship") > 27);
    assert_true(position_of(s, "a").x > 380);
    assert_float_equal(position_of(s, "a").z, 0, 0.5);

    ll_link_set_state(s->link, LL_STOPPED);
    author_set(s, "settings", "TrafficSettings/avoidTime", "0");
    assert_true(closest_in(s, 400, "a", "b") < 1);
    assert_true(closest_in(s, 700, "a", "ship") < 1);
}

static void hold(studio *s, const char *key, int ticks) {
    ll_error error;
    assert_true(ll_world_input(s->world, key, true, &error));
    game_tick(s, ticks);
    assert_true(ll_world_input(s->world, key, false, &error));
}

static void the_ship_follows_the_keys_and_comes_to_rest(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'ship', 'components': {'PlayerShip': {'floor': -5, 'turnRate': 90}}}");
    hold(s, "KeyD", 60);
    assert_true(axis_of(s, "ship", 0).y < -0.3F);
    game_tick(s, 200);
    assert_float_equal(axis_of(s, "ship", 2).x, -1, 1e-3);
    hold(s, "KeyW", 300);
    assert_float_equal(step_of(s, "ship"), 1, 0.05);
    assert_float_equal(position_of(s, "ship").x, 272, 2);
    const ll_traffic_obstacle *obstacle = studio_value(s, "ship", "TrafficObstacle");
    assert_float_equal(obstacle->velocity.x, 58, 1);

    author_set(s, "ship", "Transform/rotation", "[0, 180, 0]");
    hold(s, "ArrowUp", 200);
    assert_true(position_of(s, "ship").z > 150);
    hold(s, "KeyC", 400);
    assert_float_equal(position_of(s, "ship").y, -5, 0);
    hold(s, "Space", 60);
    game_tick(s, 400);
    assert_float_equal(position_of(s, "ship").y, 25, 0.1);
    assert_float_equal(step_of(s, "ship"), 0, 0);
}

static void open_busy(studio *s) {
    open_with(s, "{'closingSpeed': 6, 'followDistance': 12}");
    add_road(s, "ring", "'minSpeed': 8, 'maxSpeed': 20, 'width': 30, 'startWith': 500",
             POINTS({0, 0, 0}, {900, 0, 0}, {900, 30, 900}, {0, 0, 900}, {0, 0, 0}));
    add_road(s, "cut", "'minSpeed': 8, 'maxSpeed': 20, 'ramp': true, 'chance': 40, 'startWith': 99",
             POINTS({900, 0, 0}, {450, 0, 450}, {0, 0, 900}));
}

static void busy_tick(studio *s, int tick) {
    if (tick == 25) game_set(s, "cut", "RoadPath/points/1/1", "40");
    game_tick(s, 1);
}

static void traffic_goes_on_exactly_from_a_snapshot_on_any_threads(void **state) {
    enum { TICKS = 90, STRIDE = 40 };
    studio *s = *state;
    open_busy(s);
    uint64_t hashes[TICKS];
    ll_text snapshots[TICKS] = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick % STRIDE == 0) ll_snapshot_save(s->world, &snapshots[tick]);
        busy_tick(s, tick);
        hashes[tick] = ll_world_hash(s->world);
    }
    assert_true(vehicles(s) >= 599);
    s->threads = 3;
    studio_save_and_reopen(s);
    for (int from = 0; from < TICKS; from += STRIDE) {
        ll_error error;
        assert_true(ll_snapshot_load(
            s->world, (ll_span){snapshots[from].data, snapshots[from].size}, &error));
        for (int tick = from; tick < TICKS; tick++) {
            busy_tick(s, tick);
            assert_int_equal(ll_world_hash(s->world), hashes[tick]);
        }
        ll_text_free(&snapshots[from]);
    }
}

/* Words of components, overwritten as a faulty game might. */
static void no_value_ends_the_process(void **state) {
    static const float WILD[] = {0, -1, 1e-30F, 999, -1e6F, 3e38F, NAN, INFINITY};
    static const struct {
        const char *guid, *type;
        size_t bytes;
    } targets[] = {{"car", "VehicleState", sizeof(ll_vehicle_state)},
                   {"car", "Vehicle", 2 * sizeof(float)},
                   {"car", "Translation", sizeof(ll_translation)},
                   {"ring", "Road", offsetof(ll_road, ramp)},
                   {"ship", "TrafficObstacle", sizeof(ll_traffic_obstacle)}};
    studio *s = *state;
    open_with(s, "{}");
    add_road(s, "ring", "'startWith': 9", POINTS({0, 0, 0}, {90, 0, 0}, {90, 90, 0}, {0, 0, 0}));
    add_car(s, "car", "ring", 3, (ll_vec3){0, 0, 0});
    author_create(s, "'id': 'ship', 'components': {'TrafficObstacle': {}}");
    test_random random = {8};
    for (int round = 0; round < 600; round++) {
        game_tick(s, 2);
        assert_true(isfinite(length_of(position_of(s, "~1"))));
        assert_true(isfinite(length_of(position_of(s, "car"))));
        uint32_t i = test_below(&random, LL_COUNT(targets));
        float *words = ll_entity_write(s->world, studio_entity(s, targets[i].guid),
                                       ll_world_type(s->world, targets[i].type));
        if (words)
            words[test_below(&random, targets[i].bytes / sizeof(float))] =
                WILD[test_below(&random, LL_COUNT(WILD))];
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_road_is_its_waypoints_in_the_worlds_space),
        studio_test(speed_is_even_however_the_waypoints_are_spaced),
        studio_test(lanes_lie_side_by_side_and_a_turn_is_banked),
        studio_test(a_fast_vehicle_queues_and_then_overtakes),
        studio_test(a_lane_that_fills_is_given_up),
        studio_test(two_streams_merge_in_turn),
        studio_test(ramps_are_taken_by_their_chance),
        studio_test(spawners_keep_their_pace_their_room_and_their_limit),
        studio_test(vehicles_carry_on_while_their_road_is_edited),
        studio_test(vehicles_miss_the_ship_and_each_other),
        studio_test(the_ship_follows_the_keys_and_comes_to_rest),
        studio_test(traffic_goes_on_exactly_from_a_snapshot_on_any_threads),
        studio_test(no_value_ends_the_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
