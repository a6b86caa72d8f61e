/* Viewport frames: what they cost, and the editing state. */
#include <stdio.h>

#include "tests/unit/support/random_edits.h"
#include "tests/unit/support/screen.h"

enum { HEADER_BYTES = 48, COUNT = 500, SEEDS = 6, EDITS = 60 };

/* The editing state multiplies a chain of matrices in another order than the world does. */
static const float ROUNDING = 1e-3F;

static size_t bytes_heard(peer *client) {
    size_t bytes = 0;
    LL_VEC_EACH (const ll_text, frame, &client->frames)
        bytes += frame->size;
    peer_forget(client);
    return bytes;
}

static void set(peer *editor, const char *id, const char *path, const char *value) {
    peer_call(editor, "scene.edit",
              "{'ops': [{'op': 'set', 'id': '%s', 'path': '/components/%s', 'value': %s}]}", id,
              path, value);
}

static void a_moved_entity_takes_its_id_and_the_axes_that_changed(void **state) {
    (void)state;
    rig *rig = rig_create_many(COUNT, "'Gravity': {}, 'MeshRenderer': {}");
    peer *client = peer_open(rig, true);
    peer_call(client, "viewport.subscribe", "{'components': ['RenderMesh']}");
    peer_call(client, "play.step", "{'ticks': 5}");
    peer_forget(client);
    peer_call(client, "play.step", "{}");
    assert_string_equal(client->order.data, "br");
    assert_int_equal(bytes_heard(client), HEADER_BYTES + COUNT * 8);
    set(client, "o1", "Transform/position", "[1, 2, 3]");
    assert_int_equal(bytes_heard(client), HEADER_BYTES + 16);
    set(client, "o1", "Gravity/mass", "2");
    assert_int_equal(bytes_heard(client), 0);
    rig_destroy(rig);
}

static void each_set_of_axes_arrives_exactly(void **state) {
    (void)state;
    rig *rig = rig_create("{'id': 'a'}");
    peer *client = peer_open(rig, true);
    screen *screen = screen_open(client, "'state': 'live'");
    int place[3] = {0};
    for (int axes = 1; axes < 8; axes++) {
        char value[128];
        for (int axis = 0; axis < 3; axis++)
            place[axis] += (axes >> axis & 1) * (1000 + axis);
        snprintf(value, sizeof value, "[%d.001, %d.002, %d.003]", place[0], place[1], place[2]);
        set(client, "a", "Transform/position", value);
        screen_read(screen, client);
        peer_forget(client);
        screen_check(screen, rig_world(rig), 0);
    }
    screen_close(screen);
    rig_destroy(rig);
}

/* The rows of one chunk move alike up to one that waits, turns or goes another way. */
static void one_that_leaves_a_falling_crowd_arrives_exactly(void **state) {
    static const char *const EDITS_OF_ONE[][2] = {{"Gravity/delay", "1"},
                                                  {"Spin/speed", "40"},
                                                  {"Transform/position/0", "3"},
                                                  {"Gravity/mass", "0"}};
    (void)state;
    rig *rig = rig_create_many(COUNT, "'Gravity': {}, 'Spin': {'speed': 0}");
    peer *client = peer_open(rig, true), *editor = peer_open(rig, false);
    screen *screen = screen_open(client, "'state': 'live'");
    for (uint32_t i = 0; i < 2 * LL_COUNT(EDITS_OF_ONE); i++) {
        char id[16];
        snprintf(id, sizeof id, "o%u", i * 61);
        const char *const *edit = EDITS_OF_ONE[i % LL_COUNT(EDITS_OF_ONE)];
        set(editor, id, edit[0], edit[1]);
        peer_call(client, "play.step", "{}");
        screen_read(screen, client);
        peer_forget(client);
        screen_check(screen, rig_world(rig), 0);
    }
    screen_close(screen);
    rig_destroy(rig);
}

static void a_look_is_sent_once_however_many_share_it(void **state) {
    (void)state;
    static const char LOOK[] =
        "{'RenderMesh':{'mesh':'cube','color':[0,1,0,1],'colorMode':'multiply'}}";
    rig *rig = rig_create("{'id': 's'}");
    peer *client = peer_open(rig, true);
    rig_put_scene(rig, "ball.scene.json", "{'id': 'ball', 'components': {'MeshRenderer': {}}}");
    set(client, "s", "Spawner", "{'prefab': 'ball.scene.json', 'count': 500}");
    screen *screen = screen_open(client, "'rate': 60");
    peer_call(client, "play.step", "{}");
    screen_read(screen, client);
    peer_forget(client);

    set(client, "ball.scene.json:ball", "MeshRenderer/color", "[0, 1, 0, 1]");
    screen_read(screen, client);
    screen_check(screen, rig_world(rig), 0);
    assert_int_equal(bytes_heard(client), HEADER_BYTES + COUNT * 8 + 8 + strlen(LOOK));
    peer_request(client, "viewport.subscribe", "{'components': ['RenderMash']}");
    assert_reply(client, "/error/data/path", "'/components/0'");
    screen_close(screen);
    rig_destroy(rig);
}

static void the_editing_state_ignores_the_game(void **state) {
    (void)state;
    rig *rig = rig_create("{'id': 'a', 'components': {'Gravity': {}}}, {'id': 'b', 'parent': 'a',"
                          "'components': {'MeshRenderer#left': {}}}, {'id': 'c'}");
    peer *client = peer_open(rig, true);
    peer_call(client, "play.step", "{'ticks': 30}");
    peer_call(client, "world.edit", "{'ops': [{'op': 'create'}, {'op': 'delete', 'id': 'c'}]}");
    screen *screen = screen_open(client, "'state': 'editing'");
    set(client, "a", "Transform/position/0", "4");
    screen_read(screen, client);
    peer_forget(client);
    peer_call(client, "play.step", "{'ticks': 30}");
    peer_call(client, "play.stop", "{}");
    assert_int_equal(bytes_heard(client), 0);
    screen_check(screen, rig_world(rig), 0);
    screen_close(screen);
    rig_destroy(rig);
}

static void edit_randomly(test_random *random, peer *editor) {
    cJSON *ops = random_ops(random, ll_service_link(editor->rig->service), false);
    char *text = cJSON_PrintUnformatted(ops);
    peer_request(editor, "scene.edit", "{'ops': %s}", text);
    cJSON_free(text);
    cJSON_Delete(ops);
}

static void the_editing_state_is_always_the_stopped_world(void **state) {
    (void)state;
    static ll_module_fn *const modules[] = {random_project_module, NULL};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        test_random random = {seed};
        ll_host *host = memory_host_create();
        random_project_put(host);
        rig *rig = rig_serve(host, modules);
        peer *editor = peer_open(rig, false);
        peer *client = peer_open(rig, true);
        screen *screen = screen_open(client, "'state': 'editing'");
        for (int i = 0; i < EDITS; i++) {
            edit_randomly(&random, editor);
            if (test_below(&random, 20) == 0)
                peer_call(editor, "scene.open", "{'path': 'main.scene.json', 'discard': true}");
            if (test_below(&random, 3) == 0) continue; /* Let edits pile up. */
            peer_call(editor, "play.stop", "{}");
            screen_read(screen, client);
            peer_forget(client);
            screen_check(screen, rig_world(rig), ROUNDING);
        }
        assert_true(ll_link_revision(ll_service_link(rig->service)) > EDITS / 8);
        screen_close(screen);
        rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_entity_takes_its_id_and_the_axes_that_changed),
        cmocka_unit_test(each_set_of_axes_arrives_exactly),
        cmocka_unit_test(one_that_leaves_a_falling_crowd_arrives_exactly),
        cmocka_unit_test(a_look_is_sent_once_however_many_share_it),
        cmocka_unit_test(the_editing_state_ignores_the_game),
        cmocka_unit_test(the_editing_state_is_always_the_stopped_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
