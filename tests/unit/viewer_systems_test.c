/* The systems that follow the viewer, against plain loops over everything, while the world is
 * changed at random. Twins that are reloaded from snapshots, on other threads, must keep in step.
 */
#include <math.h>

#include "tests/unit/support/feature_world.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"
#include "world/ecs/snapshot.h"
#include "world/features/light_pool/light_pool.h"
#include "world/features/lod/lod.h"
#include "world/features/triggers/triggers.h"
#include "world/features/viewer/viewer.h"

enum { THINGS = 60, VISITORS = 6, SLOTS = 5, TICKS = 500 };

static const float HEIGHTS[] = {0.3F, 0.1F};

typedef struct name {
    char text[16];
} name;

/* A thing is a group, a light and a box at once. "f3" and "c3" are the meshes of "t3". */
static name named(char kind, uint32_t number) {
    name it;
    (void)snprintf(it.text, sizeof it.text, "%c%u", kind, number);
    return it;
}

static const void *get(const feature_world *w, name id, const char *type) {
    return ll_entity_get(w->world, ll_world_find(w->world, ll_guid_parse(id.text)),
                         ll_world_type(w->world, type));
}

static bool is_active(const feature_world *w, name id) {
    return get(w, id, "LocalToWorld") && !get(w, id, "Disabled");
}

static ll_vec3 anywhere(test_random *random) {
    return (ll_vec3){test_float(random, -60, 60), test_float(random, -8, 8),
                     test_float(random, -60, 60)};
}

static void shape_thing(feature_world *w, test_random *random, uint32_t number) {
    name id = named('t', number);
    ll_lod_mesh meshes[] = {{ll_guid_parse(named('f', number).text), 1},
                            {ll_guid_parse(named('c', number).text), 2}};
    ll_vec3 position = anywhere(random);
    ll_quat rotation = ll_quat_from_axis_angle(anywhere(random), test_float(random, 0, 360));
    float size = test_below(random, 8) ? test_float(random, 1, 40) : 90;
    feature_set(w, id.text, "Translation", &position);
    feature_set(w, id.text, "Rotation", &rotation);
    feature_set(w, id.text, "LodLevels",
                &(ll_lod_levels){size / 4, .heights = {(void *)HEIGHTS, 2, 2}, {meshes, 2, 2}});
    feature_set(w, id.text, "BoxTrigger", &(ll_box_trigger){{1, 0, 0}, {size, 30, size / 2}});
    feature_set(w, id.text, "Light", &(ll_light){.range = size});
    feature_set(w, id.text, "PooledLight", NULL);
}

static void change_something(feature_world *w, test_random *random) {
    uint32_t number = test_below(random, THINGS), change = test_below(random, 6);
    name id = named("ttfc"[test_below(random, 4)], number);
    if (!get(w, id, "LocalToWorld")) {
        feature_add(w, id.text, NULL);
        change = 5;
    }
    if (change == 0)
        ll_entity_destroy(w->world, feature_find(w, id.text));
    else if (change == 1)
        ll_entity_enable(w->world, feature_find(w, id.text), !is_active(w, id));
    else if (id.text[0] == 't')
        shape_thing(w, random, number);
}

static void wander(feature_world *w, test_random *random, name id) {
    ll_vec3 at = *(const ll_vec3 *)get(w, id, "Translation"), to = anywhere(random);
    float share = test_below(random, 50) ? 0.02F : 1;
    at = (ll_vec3){at.x + (to.x - at.x) * share, at.y, at.z + (to.z - at.z) * share};
    feature_set(w, id.text, "Translation", &at);
}

static void play_a_tick(feature_world *w, test_random random) {
    for (int i = 0; i < 3; i++)
        change_something(w, &random);
    for (uint32_t i = 0; i < VISITORS; i++)
        wander(w, &random, named('v', i));
    if (test_below(&random, 10) == 0)
        feature_set(w, "v0", "Camera", &(ll_camera){.fov = test_float(&random, 50, 70), .far = 99});
    feature_tick(w, 1);
}

static feature_world *populate(uint32_t threads) {
    feature_world *w = feature_world_create(threads);
    for (uint32_t i = 0; i < VISITORS; i++) {
        feature_add(w, named('v', i).text, NULL);
        feature_set(w, named('v', i).text, i ? "TriggerVisitor" : "Viewer", NULL);
    }
    feature_set(w, "v0", "LightPoolSettings", &(ll_light_pool_settings){SLOTS, 0, 20});
    return w;
}

static ll_viewpoint viewpoint_of(const feature_world *w) {
    return ll_viewpoint_make(get(w, named('v', 0), "LocalToWorld"), get(w, named('v', 0), "Camera"),
                             1.7777778F);
}

static double distance_to(const feature_world *w, const ll_viewpoint *view, uint32_t thing) {
    const ll_vec3 *at = get(w, named('t', thing), "Translation"), *eye = &view->position;
    return hypot(hypot((double)at->x - eye->x, (double)at->y - eye->y), (double)at->z - eye->z);
}

static void check_levels(const feature_world *w, const ll_viewpoint *view) {
    for (uint32_t i = 0; i < THINGS; i++) {
        const ll_lod_levels *levels = get(w, named('t', i), "LodLevels");
        bool counts = is_active(w, named('t', i));
        double height =
            counts ? levels->size / (distance_to(w, view, i) * 2 * view->tan_half_fov) : 0;
        int level = (height <= HEIGHTS[0]) + (height <= HEIGHTS[1]);
        for (int mesh = 0; mesh < 2; mesh++)
            if (get(w, named("fc"[mesh], i), "LocalToWorld"))
                assert_int_equal(get(w, named("fc"[mesh], i), "LodHidden") != NULL,
                                 counts && level != mesh);
    }
}

static bool is_in_view(const feature_world *w, const ll_viewpoint *view, uint32_t thing) {
    name id = named('t', thing);
    return is_active(w, id) &&
           ll_frustum_touches(&view->frustum, *(const ll_vec3 *)get(w, id, "Translation"),
                              ((const ll_light *)get(w, id, "Light"))->range);
}

static void check_lights(const feature_world *w, const ll_viewpoint *view) {
    double distances[THINGS];
    for (uint32_t i = 0; i < THINGS; i++)
        distances[i] = is_in_view(w, view, i) ? distance_to(w, view, i) : INFINITY;
    uint32_t slots = 0;
    for (uint32_t i = 0; i < THINGS; i++) {
        uint32_t nearer = 0;
        for (uint32_t other = 0; other < THINGS; other++)
            nearer += distances[other] < distances[i];
        const ll_lit_light *lit = get(w, named('t', i), "LitLight");
        assert_int_equal(lit != NULL, distances[i] < INFINITY && nearer < SLOTS);
        if (!lit) continue;
        assert_true(lit->slot < SLOTS && !(slots >> lit->slot & 1));
        slots |= 1U << lit->slot;
    }
}

static bool is_inside(const feature_world *w, uint32_t thing, uint32_t visitor) {
    if (!is_active(w, named('t', thing))) return false;
    const ll_box_trigger *box = get(w, named('t', thing), "BoxTrigger");
    ll_mat4 inverse;
    ll_mat4_invert(get(w, named('t', thing), "LocalToWorld"), &inverse);
    ll_mat4 local = ll_mat4_multiply(&inverse, get(w, named('v', visitor), "LocalToWorld"));
    return fabsf(local.m[12] - 1) < box->size.x / 2 && fabsf(local.m[13]) < box->size.y / 2 &&
           fabsf(local.m[14]) < box->size.z / 2;
}

static int count_events(const feature_world *w, const char *type, uint32_t thing,
                        uint32_t visitor) {
    ll_guid box = ll_guid_parse(named('t', thing).text),
            by = ll_guid_parse(named('v', visitor).text);
    uint32_t count = 0;
    const ll_trigger_event *events =
        ll_world_events(w->world, ll_world_type(w->world, type), &count);
    int found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += ll_guid_equal(events[i].trigger, box) && ll_guid_equal(events[i].visitor, by) &&
                 events[i].viewer == (visitor == 0);
    return found;
}

/* Returns how many have entered. */
static int check_triggers(const feature_world *w, bool was[THINGS][VISITORS]) {
    int entries = 0;
    for (uint32_t i = 0; i < THINGS; i++) {
        bool entered = false, exited = false, occupied = false;
        for (uint32_t v = 0; v < VISITORS; v++) {
            bool is = is_inside(w, i, v);
            assert_int_equal(count_events(w, "TriggerEnter", i, v), is && !was[i][v]);
            assert_int_equal(count_events(w, "TriggerExit", i, v), !is && was[i][v]);
            entered |= is && !was[i][v];
            exited |= !is && was[i][v] && get(w, named('t', i), "LocalToWorld");
            occupied |= is;
            was[i][v] = is;
        }
        assert_int_equal(get(w, named('t', i), "TriggerEntered") != NULL, entered);
        assert_int_equal(get(w, named('t', i), "TriggerExited") != NULL, exited);
        assert_int_equal(get(w, named('t', i), "TriggerOccupied") != NULL, occupied);
        entries += entered;
    }
    return entries;
}

static void they_agree_with_plain_loops(void **state) {
    (void)state;
    feature_world *w = populate(1);
    bool inside[THINGS][VISITORS] = {0};
    int entries = 0;
    for (uint64_t tick = 0; tick < TICKS; tick++) {
        play_a_tick(w, (test_random){tick * 1000});
        ll_viewpoint view = viewpoint_of(w);
        check_levels(w, &view);
        check_lights(w, &view);
        entries += check_triggers(w, inside);
    }
    assert_true(entries > 100);
    feature_world_destroy(w);
}

/* Equal snapshots mean that even the rows are in the same order. */
static void a_world_from_a_snapshot_goes_on_alike(void **state) {
    (void)state;
    feature_world *w = populate(1), *twin = populate(3);
    for (uint64_t tick = 0; tick < TICKS; tick++) {
        for (int side = 0; side < 2; side++) {
            feature_world *each = side ? twin : w;
            feature_set(each, "v0", "LightPoolSettings",
                        &(ll_light_pool_settings){SLOTS, 0.2F, 20});
            feature_set(each, "v0", "TriggerSettings", &(ll_trigger_settings){2, true});
            play_a_tick(each, (test_random){tick * 777});
        }
        if (tick % 20) continue;
        ll_text ours = {0}, theirs = {0};
        ll_snapshot_save(w->world, &ours);
        ll_snapshot_save(twin->world, &theirs);
        assert_int_equal(ours.size, theirs.size);
        assert_true(memcmp(ours.data, theirs.data, ours.size) == 0);
        ll_error error;
        assert_true(ll_snapshot_load(twin->world, (ll_span){ours.data, ours.size}, &error));
        ll_text_free(&ours);
        ll_text_free(&theirs);
    }
    feature_world_destroy(w);
    feature_world_destroy(twin);
}

static void the_frustum_has_the_cameras_shape(void **state) {
    (void)state;
    ll_pose pose = {{5, 0, 0}, ll_quat_from_axis_angle((ll_vec3){0, 1, 0}, -90), {3, 3, 3}};
    ll_mat4 matrix = ll_mat4_from_pose(&pose);
    ll_camera camera = {.fov = 90, .size = 4, .near = 1, .far = 100};
    ll_viewpoint view = ll_viewpoint_make(&matrix, &camera, 2);
    assert_true(view.forward.x > 0.999F && view.right.z > 0.999F && view.up.y > 0.999F);
    static const ll_vec3 inside[] = {
        {15, 9.9F, 19.9F}, {15, -9.9F, -19.9F}, {6.1F, 0, 0}, {104, 0, 0}};
    static const ll_vec3 outside[] = {
        {15, 10.1F, 0}, {15, 0, -20.1F}, {5.9F, 0, 0}, {105.1F, 0, 0}};
    for (int i = 0; i < 4; i++) {
        assert_true(ll_frustum_touches(&view.frustum, inside[i], 0));
        assert_false(ll_frustum_touches(&view.frustum, outside[i], 0));
        assert_true(ll_frustum_touches(&view.frustum, outside[i], 0.2F));
    }
    camera.projection = LL_CAMERA_ORTHOGRAPHIC;
    view = ll_viewpoint_make(&matrix, &camera, 2);
    assert_true(ll_frustum_touches(&view.frustum, (ll_vec3){90, 3.9F, 7.9F}, 0));
    assert_false(ll_frustum_touches(&view.frustum, (ll_vec3){90, 4.1F, 0}, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_agree_with_plain_loops),
        cmocka_unit_test(a_world_from_a_snapshot_goes_on_alike),
        cmocka_unit_test(the_frustum_has_the_cameras_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
