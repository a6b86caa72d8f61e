/* Viewport frames that carry only what a camera sees, and overlays. */
#include <math.h>
#include <stdio.h>

#include "livelink/module.h"
#include "protocol/viewport/sight.h"
#include "tests/unit/support/random_edits.h"
#include "tests/unit/support/screen.h"

#define TYPES "'components': ['RenderMesh', 'MergedMesh', 'Light', 'LitLight']"
#define AT(id, position, more) \
    "{'id': '" id "', 'components': {'Transform': {'position': [" position "]}, " more "}}"
#define CUBE(id, position) AT(id, position, "'MeshRenderer': {}")

typedef struct camera {
    char text[400];
} camera;

/* At (x, 0, z), turned left from -Z, seeing 90 degrees each way and for 1,000 m. */
static camera camera_at(double x, double z, double degrees) {
    double s, c, a = -1001.0 / 999, b = -2000.0 / 999;
    ll_sincos_degrees(degrees, &s, &c);
    double across = s * z - c * x, back = -s * x - c * z;
    camera made;
    snprintf(
        made.text, sizeof made.text,
        "'camera': [%.9g, 0, %.9g, %.9g, 0, 1, 0, 0, %.9g, 0, %.9g, %.9g, %.9g, 0, %.9g, %.9g]", c,
        a * s, -s, -s, a * c, -c, across, a * back + b, -back);
    return made;
}

typedef struct watcher {
    peer *peer;
    screen *screen;
} watcher;

static const screen *seen(watcher *watcher) {
    rig_settle(watcher->peer->rig);
    screen_read(watcher->screen, watcher->peer);
    peer_forget(watcher->peer);
    return watcher->screen;
}

static watcher watch(rig *rig, const char *camera, const char *more) {
    watcher made = {peer_open(rig, true), screen_create()};
    peer_call(made.peer, "viewport.subscribe", "{" TYPES ", %s %s}", camera, more);
    return made;
}

static void look(watcher *watcher, const char *camera, const char *more) {
    peer_call(watcher->peer, "viewport.look", "{'subscription': 1, %s %s}", camera, more);
}

static void finish(watcher *watcher) {
    screen_close(watcher->screen);
    rig_destroy(watcher->peer->rig);
}

/* `guids` has a letter for each. */
static void expect(watcher *watcher, const char *guids) {
    char found[27] = "";
    for (char guid[] = "a"; *guid <= 'z'; ++*guid)
        if (screen_look(seen(watcher), guid)) found[strlen(found)] = *guid;
    assert_string_equal(found, guids);
}

static void set(peer *editor, const char *id, const char *path, const char *value) {
    peer_call(editor, "scene.edit",
              "{'ops': [{'op': 'set', 'id': '%s', 'path': '/components/%s', 'value': %s}]}", id,
              path, value);
}

static void only_what_touches_the_frustum_is_sent(void **state) {
    (void)state;
    rig *rig = rig_create(
        CUBE("a", "0, 0, -10") "," CUBE("b", "0, 0, 10") "," CUBE("c", "10.9, 0, -10") ","   //
        CUBE("d", "13, 0, -10") "," CUBE("e", "0, 0, -1002") "," CUBE("f", "0, 0, -900") "," //
        AT("g", "0, 0, 50", "'Light': {}") ", {'id': 'h'}");
    uint64_t hash = ll_world_hash(rig_world(rig));
    watcher it = watch(rig, camera_at(0, 0, 0).text, "");
    expect(&it, "acfg");
    look(&it, camera_at(0, 0, 180).text, "");
    assert_string_equal(it.peer->order.data, "br");
    expect(&it, "bg");
    look(&it, camera_at(0, 0, 0).text, ", 'margin': 2, 'minSize': 0.01");
    expect(&it, "acdg");
    look(&it, camera_at(0, 0, 90).text, ", 'keep': ['b', 'h', 'nothing']");
    expect(&it, "bgh");
    look(&it, "'keep': []", "");
    expect(&it, "abcdefg");
    assert_int_equal(ll_world_hash(rig_world(rig)), hash);

    look(&it, camera_at(0, 0, 0).text, "");
    set(it.peer, "a", "Transform/position/2", "10");
    set(it.peer, "b", "Transform/scale/2", "30");
    expect(&it, "bcfg");
    finish(&it);
}

static void a_model_is_sent_until_its_size_is_told(void **state) {
    (void)state;
    rig *rig = rig_create(AT("a", "0, 0, 10", "'MeshRenderer': {'mesh': 'm.glb#1'}"));
    watcher it = watch(rig, camera_at(0, 0, 0).text, "");
    expect(&it, "a");
    look(&it, camera_at(0, 0, 0).text, ", 'extents': {'m.glb#1': 1}");
    expect(&it, "");
    look(&it, camera_at(0, 0, 0).text, ", 'extents': {'m.glb#1': 12}");
    expect(&it, "a");
    finish(&it);
}

static void meshes_come_at_the_level_chosen_and_lights_from_the_pool(void **state) {
    (void)state;
    rig *rig = rig_create(
        AT("eye", "0, 0, 0", "'Viewer': {}, 'Camera': {}") "," //
        AT("group", "0, 0, -5",
           "'LodGroup': {'size': 1, 'levels': [{'height': 0.05, 'objects': "
           "['a']}, {'height': 0, 'objects': ['b']}]}") "," //
        CUBE("a", "0, 0, -5") "," CUBE("b", "0, 0, -5") "," //
        AT("block", "0, 0, -5",
           "'Hlod': {'size': 1, 'levels': [{'height': 0.05, 'root': 'c'}, "
           "{'height': 0, 'root': 'd'}]}") "," //
                                           "{'id': 'c', 'parent': 'block', 'components': "
                                           "{'MeshRenderer': {}, 'Light': {}}},"
                                           "{'id': 'd', 'parent': 'block', 'components': "
                                           "{'MeshRenderer': {}}},"         //
        AT("e", "0, 0, -5", "'Light': {'range': 5}, 'PooledLight': {}") "," //
        AT("f", "0, 0, 900", "'Light': {'range': 5}, 'PooledLight': {}"));
    watcher it = watch(rig, camera_at(0, 0, 0).text, "");
    peer_call(it.peer, "play.step", "{'ticks': 2}");
    expect(&it, "ace");
    assert_non_null(strstr(screen_look(it.screen, "c"), "RenderMesh"));
    assert_int_equal(screen_count(it.screen), 3);

    set(it.peer, "eye", "Transform/position/2", "200");
    peer_call(it.peer, "play.step", "{'ticks': 2}");
    expect(&it, "bce");
    assert_null(strstr(screen_look(it.screen, "c"), "RenderMesh"));
    assert_non_null(strstr(screen_look(it.screen, "block#merged"), "MergedMesh"));

    set(it.peer, "eye", "Transform/position/2", "0");
    peer_call(it.peer, "play.stop", "{}");
    assert_non_null(strstr(screen_look(seen(&it), "c"), "RenderMesh"));
    assert_null(screen_look(it.screen, "block#merged"));

    watcher editing = watch(rig, "'state': 'editing'", "");
    assert_non_null(strstr(screen_look(seen(&editing), "a"), "RenderMesh"));
    assert_string_equal(screen_look(editing.screen, "b"), "{}");
    assert_string_equal(screen_look(editing.screen, "d"), "{}");
    set(it.peer, "group", "LodGroup/levels/0/objects", "['b']");
    assert_non_null(strstr(screen_look(seen(&editing), "b"), "RenderMesh"));
    screen_close(editing.screen);
    finish(&it);
}

static void spawn_row(ll_world *world, float x, uint32_t count) {
    ll_mat4 matrix = ll_mat4_identity();
    matrix.m[12] = x;
    matrix.m[14] = -50;
    ll_component parts[] = {{ll_world_type(world, "LocalToWorld"), &matrix},
                            {ll_world_type(world, "RenderMesh"), NULL},
                            {ll_world_type(world, "Translation"), &matrix.m[12]}};
    ll_world_spawn(world, &(ll_spawn_desc){NULL, parts, LL_COUNT(parts), count, {0}}, NULL);
}

static void a_turn_does_not_look_at_what_stays_in_or_out_of_sight(void **state) {
    (void)state;
    rig *rig = rig_create("");
    spawn_row(rig_world(rig), 0, 1000);
    spawn_row(rig_world(rig), 500, LL_OVERVIEW_ENTITIES_MAX);
    watcher it = watch(rig, "'cull': true", "");
    assert_int_equal(screen_count(seen(&it)), LL_OVERVIEW_ENTITIES_MAX);
    look(&it, camera_at(0, 0, 0).text, "");
    assert_int_equal(screen_count(seen(&it)), 1000);

    ll_world_stats before = ll_world_get_stats(rig_world(rig));
    look(&it, camera_at(0, 0, 5).text, "");
    ll_world_stats after = ll_world_get_stats(rig_world(rig));
    assert_int_equal(it.peer->frames.count, 0);
    assert_true(before.chunks > 100);
    assert_in_range(after.chunks_visited - before.chunks_visited, 0, 2);
    assert_in_range(after.entities_visited - before.entities_visited, 0, 10);
    finish(&it);
}

static void disturb(test_random *random, peer *editor, uint32_t count) {
    char id[16], value[64];
    snprintf(id, sizeof id, "o%u", test_below(random, count));
    snprintf(value, sizeof value, "[%d, 0, %d]", (int)test_below(random, 80) - 40,
             (int)test_below(random, 80) - 40);
    switch (test_below(random, 8)) {
    case 0: peer_call(editor, "play.step", "{'ticks': %u}", 1 + test_below(random, 40)); break;
    case 1: peer_call(editor, test_below(random, 4) ? "play.start" : "play.stop", "{}"); break;
    case 2: set(editor, id, "Gravity", "{}"); break;
    case 3: set(editor, id, "MeshRenderer/color/0", test_below(random, 2) ? "0.5" : "0"); break;
    case 4: set(editor, "eye", "Transform/position", value); break;
    case 5: rig_run(editor->rig, 100 * MILLISECOND); break;
    default: set(editor, id, "Transform/position", value);
    }
}

static rig *create_town(uint32_t count) {
    ll_text objects = {0};
    ll_text_printf(&objects, "%s",
                   AT("eye", "0, 0, 0", "'Viewer': {}") "," //
                   AT("block", "0, 0, 0",
                      "'Hlod': {'size': 3, 'levels': [{'height': 0.1, 'root': "
                      "'near'}, {'height': 0}]}") ", {'id': 'near', 'parent': 'block'}");
    for (uint32_t i = 0; i < count; i++)
        ll_text_printf(&objects,
                       ", {'id': 'o%u', %s 'components': {'Transform': {'position': [%d, 0, %d]},"
                       "'MeshRenderer': {'color': [1, 1, 0.%u, 1]} %s}}",
                       i, i % 30 < 10 ? "'parent': 'near'," : "", (int)(i / 10 * 7 % 60) - 30,
                       (int)i - 30, i / 5, i % 7 ? "" : ", 'Gravity': {}");
    rig *rig = rig_create(objects.data);
    ll_text_free(&objects);
    return rig;
}

static void following_a_camera_equals_starting_from_it(void **state) {
    (void)state;
    enum { SEEDS = 4, STEPS = 80, COUNT = 60 };
    uint32_t least = COUNT, most = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        test_random random = {seed};
        rig *rig = create_town(COUNT);
        peer *editor = peer_open(rig, false);
        camera last = camera_at(0, 0, 0);
        watcher it = watch(rig, last.text, ", 'minSize': 0.02");
        for (int step = 0; step < STEPS; step++) {
            disturb(&random, editor, COUNT);
            if (test_below(&random, 2)) {
                last = camera_at(test_below(&random, 40), test_below(&random, 40),
                                 test_below(&random, 360));
                look(&it, last.text, ", 'minSize': 0.02");
            }
            if (test_below(&random, 3)) continue;
            peer_request(editor, "play.pause", "{}");
            watcher fresh = watch(rig, last.text, ", 'minSize': 0.02");
            screen_compare(seen(&it), seen(&fresh));
            uint32_t count = screen_count(it.screen);
            least = count < least ? count : least;
            most = count > most ? count : most;
            screen_close(fresh.screen);
            peer_close(fresh.peer);
        }
        finish(&it);
    }
    assert_true(least < COUNT / 10 && most > COUNT / 3);
}

static void a_bad_camera_is_refused_by_its_place(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"'subscription': 1, 'camera': [1, 2, 3]", "'/camera'"},
        {"'subscription': 1, 'camera': [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]", "'/camera'"},
        {"'subscription': 1, 'extents': {'m.glb': 'big'}", "'/extents/m.glb'"},
        {"'subscription': 2", "'/subscription'"},
        {"'subscription': 3", "'/subscription'"},
    };
    watcher it = watch(rig_create(CUBE("a", "0, 0, 10")), camera_at(0, 0, 0).text, "");
    peer_call(it.peer, "play.subscribe", "{}");
    for (size_t i = 0; i < LL_COUNT(CASES); i++) {
        peer_request(it.peer, "viewport.look", "{%s}", CASES[i][0]);
        assert_reply(it.peer, "/error/data/path", CASES[i][1]);
    }
    peer_request(it.peer, "viewport.subscribe", "{'overlays': ['Colliders', 'Collides']}");
    assert_reply(it.peer, "/error/data/path", "'/overlays/1'");
    expect(&it, "");
    finish(&it);
}

/* --- Overlays --- */

static void draw_spin(ll_pen *pen, const void *value) {
    (void)value;
    assert_null(ll_pen_get(pen, "LocalToWorld"));
    ll_pen_line(pen, (ll_vec3){0}, (ll_vec3){1, 2, 3});
    ll_pen_line(pen, (ll_vec3){0}, (ll_vec3){NAN, 0, 0});
    if (!ll_pen_get(pen, "Gravity")) return;
    ll_pen_space(pen, LL_PEN_WORLD);
    ll_pen_color(pen, (ll_color){1, 0, 0, 1});
    ll_pen_dot(pen, (ll_vec3){4, 5, 6});
}

static void spin_module(ll_module *module) {
    ll_module_add_overlay(module,
                          &(ll_overlay_desc){"Spins", "Spin", {"Gravity"}, draw_spin, .radius = 4});
}

#define LINE "{'space':'local','color':[1,1,1,1],'lines':[0,0,0,1,2,3]}"
#define DOT "{'space':'world','color':[1,0,0,1],'dots':[4,5,6]}"

static void expect_look(watcher *watcher, const char *guid, const char *json) {
    assert_non_null(screen_look(seen(watcher), guid));
    rig_check_json(screen_look(watcher->screen, guid), json, __FILE__, __LINE__);
}

static void an_overlay_is_drawn_again_when_what_it_reads_changes(void **state) {
    (void)state;
    static ll_module_fn *const modules[] = {spin_module, NULL};
    static const char *const WAYS[] = {"'cull': true", "'state': 'live'", "'state': 'editing'"};
    for (size_t way = 0; way < LL_COUNT(WAYS); way++) {
        ll_host *host = memory_host_create();
        memory_host_put(host, "main.scene.json",
                        "{\"livelink\": 1, \"objects\": [{\"id\": \"a\", \"components\": "
                        "{\"Spin\": {}}}]}");
        watcher it = watch(rig_serve(host, modules), WAYS[way], ", 'overlays': ['Spins']");
        expect_look(&it, "a", "{'$overlay':{'strokes':[" LINE "]}}");
        set(it.peer, "a", "Gravity", "{}");
        expect_look(&it, "a", "{'$overlay':{'strokes':[" LINE "," DOT "]}}");
        if (way == 0) {
            look(&it, camera_at(0, -3, 0).text, "");
            expect(&it, "a");
            look(&it, camera_at(0, -9, 0).text, "");
            expect(&it, "");
        }
        finish(&it);
    }
}

static void an_overlay_needs_no_matrix(void **state) {
    (void)state;
    static ll_module_fn *const modules[] = {spin_module, NULL};
    ll_host *host = memory_host_create();
    memory_host_put(host, "main.scene.json", "{\"livelink\": 1, \"objects\": []}");
    rig *rig = rig_serve(host, modules);
    ll_component spin = {ll_world_type(rig_world(rig), "Spin"), NULL};
    ll_world_spawn(rig_world(rig), &(ll_spawn_desc){.components = &spin, .component_count = 1},
                   NULL);
    watcher it = watch(rig, camera_at(0, -9, 0).text, ", 'overlays': ['Spins']");
    expect_look(&it, "~1", "{'$overlay':{'strokes':[" LINE "]}}");
    finish(&it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_touches_the_frustum_is_sent),
        cmocka_unit_test(a_model_is_sent_until_its_size_is_told),
        cmocka_unit_test(meshes_come_at_the_level_chosen_and_lights_from_the_pool),
        cmocka_unit_test(a_turn_does_not_look_at_what_stays_in_or_out_of_sight),
        cmocka_unit_test(following_a_camera_equals_starting_from_it),
        cmocka_unit_test(a_bad_camera_is_refused_by_its_place),
        cmocka_unit_test(an_overlay_is_drawn_again_when_what_it_reads_changes),
        cmocka_unit_test(an_overlay_needs_no_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
