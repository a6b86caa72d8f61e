/* Listing where the game has moved away from the scene, and settling it either way. */
#include "tests/unit/support/editor.h"

static void game(peer *editor, const char *ops) {
    peer_call(editor, "world.edit", "{'ops': [%s]}", ops);
}

static peer *open_and_play(void **state) {
    peer *editor = *state;
    editor_open(editor,
                "{'id': 'a', 'components': {'Health': {}, 'MeshRenderer': {}, 'Bounce': {}}},"
                "{'id': 'b'}, {'id': 'c', 'parent': 'b'}");
    game(editor,
         SET("a", "/components/Health/hp", "3") "," SET(
             "a", "/components/Translation/value/0",
             "2") "," SET("a", "/components/Spin",
                          "{'speed': 4}") ", {'op': 'delete', 'id': 'b'}, {'op': 'create'}");
    return editor;
}

static void differences_are_listed_leaf_by_leaf(void **state) {
    peer *editor = open_and_play(state);
    peer_call(editor, "world.differences", "{}");
    assert_reply(
        editor, "/result",
        "{'changed': [{'guid': 'a', 'path': '/components/Translation/value/0', 'authored': 0, "
        "'runtime': 2},"
        "{'guid': 'a', 'path': '/components/Health/hp', 'authored': 100, 'runtime': 3},"
        "{'guid': 'a', 'path': '/components/Spin', 'runtime': {'speed': 4, 'axis': [0, 1, 0]}},"
        "{'guid': 'c', 'path': '/components/Parent', 'authored': {'value': 'b'}}],"
        "'spawned': ['~1'], 'destroyed': ['b'], 'cursor': null}");
    peer_call(editor, "world.differences", "{'entities': ['b', 'nobody']}");
    assert_reply(editor, "/result",
                 "{'changed': [], 'spawned': [], 'destroyed': ['b'], 'cursor': null}");
    peer_call(editor, "play.stop", "{}");
    peer_call(editor, "world.differences", "{}");
    assert_reply(editor, "/result",
                 "{'changed': [], 'spawned': [], 'destroyed': [], 'cursor': null}");
}

static void differences_come_in_pages(void **state) {
    peer *editor = open_and_play(state);
    char cursor[64] = "null";
    int pages = 0;
    int entries = 0;
    do {
        const cJSON *page =
            peer_call(editor, "world.differences", "{'limit': 1, 'cursor': %s}", cursor);
        for (const cJSON *list = page->child; list; list = list->next)
            entries += cJSON_GetArraySize(list);
        (void)snprintf(cursor, sizeof cursor, "%s", peer_reply_at(editor, "/result/cursor"));
    } while (strcmp(cursor, "null") != 0 && ++pages < 10);
    assert_int_equal(entries, 6);
    assert_in_range(pages, 2, 3);
}

static void an_edit_reports_what_it_overwrote_and_what_it_missed(void **state) {
    peer *editor = open_and_play(state);
    editor_edit(editor,
                SET("a", "/components/Health/hp", "70") "," SET("b", "/name", "'B'") "," SET(
                    "a", "/components/Transform/position/2", "1"));
    assert_reply(editor, "/result/overwritten",
                 "[{'guid': 'a', 'path': '/components/Health/hp', 'runtime': 3, 'authored': 70}]");
    assert_reply(editor, "/result/missed", "[{'guid': 'b'}]");
}

static void reset_restores_chosen_leaves_or_the_whole_entity(void **state) {
    peer *editor = open_and_play(state);
    peer_call(editor, "world.reset", "{'entity': 'a', 'paths': ['/components/Translation']}");
    assert_entity(editor, "a", "/components/LocalToWorld/value/12", "0");
    assert_entity(editor, "a", "/components/Health/hp", "3");

    game(editor,
         SET("a", "/components/NonUniformScale/value/1", "2") "," SET(
             "a", "/name", "'x'") ", {'op': 'unset', 'id': 'a', 'path': '/components/RenderMesh'}, "
                                  "{'op': 'delete', 'id': '~1'}");
    peer_call(editor, "world.reset", "{'entity': 'a'}");
    peer_call(editor, "world.reset", "{'entity': 'b', 'descendants': true}");
    uint64_t hash = ll_world_hash(rig_world(editor->rig));
    peer_call(editor, "world.differences", "{}");
    assert_reply(editor, "/result/destroyed", "[]");
    peer_call(editor, "play.stop", "{}");
    assert_int_equal(ll_world_hash(rig_world(editor->rig)), hash);
}

static void keep_converts_live_values_back_into_an_ordinary_edit(void **state) {
    peer *editor = open_and_play(state);
    game(editor,
         SET("a", "/components/Rotation/value", "[0, 1, 0, 0]") "," SET(
             "a", "/components/RenderMesh/color/1",
             "0.5") "," SET("a", "/components/NonUniformScale/value/2",
                            "3") "," SET("a", "/components/Health/guard",
                                         "'~1'") "," SET("a", "/components/BounceState/phase",
                                                         "0.5"));
    peer_call(editor, "scene.keep", "{'entity': 'a', 'paths': ['/components/Health/hp']}");
    assert_reply(editor, "/result/ops", "[" SET("a", "/components/Health/hp", "3") "]");

    peer_call(editor, "scene.keep", "{'entity': 'a'}");
    assert_nothing(peer_reply_at(editor, "/result/overwritten"));
    assert_reply(editor, "/result/skipped/0/path", "'/components/BounceState/phase'");
    assert_reply(editor, "/result/skipped/1/path", "'/components/Health/guard'");
    assert_object(
        editor, "a", "/components",
        "{'Health': {'hp': 3}, 'MeshRenderer': {'color': [1, 0.5, 1, 1]}, 'Bounce': {}, 'Spin': "
        "{'speed': 4},"
        "'Transform': {'position': [2, 0, 0], 'rotation': [0, 180, 0], 'scale': [1, 1, 3]}}");
    peer_call(editor, "scene.keep", "{'entity': 'c'}");
    assert_object(editor, "c", "", "{'id': 'c'}");
}

static void keeping_a_members_value_writes_an_override(void **state) {
    peer *editor = *state;
    rig_put_scene(editor->rig, "p.scene.json",
                  "{'id': 'r'}, {'id': 'm', 'parent': 'r', 'components': {'Spawner': {}}}");
    editor_open(editor, "{'id': 'e', 'prefab': 'p.scene.json'}, {'id': 's', 'components': "
                        "{'Spawner': {'prefab': 'p.scene.json'}}}");
    game(editor, SET("e/m", "/components/Spawner/prefab",
                     "'p.scene.json:r'") "," SET("e/m", "/active", "false"));
    peer_call(editor, "scene.keep", "{'entity': 'e/m'}");
    assert_object(editor, "e", "/overrides",
                  "{'m': {'/components/Spawner/prefab': 'p.scene.json', '/active': false}}");
}

static void only_authored_entities_can_be_reset_or_kept(void **state) {
    static const char *const CASES[][4] = {
        {"world.reset", "{'entity': '~1'}", "-32602", "'/entity'"},
        {"world.reset", "{'entity': 'x'}", "-32001", "'/entity'"},
        {"world.reset", "{'entity': 'a', 'paths': ['/components/Helth']}", "-32602", "'/paths/0'"},
        {"scene.keep", "{'entity': 'b'}", "-32001", "'/entity'"},
    };
    peer *editor = open_and_play(state);
    for (size_t i = 0; i < LL_COUNT(CASES); i++) {
        peer_request(editor, CASES[i][0], "%s", CASES[i][1]);
        assert_reply(editor, "/error/code", CASES[i][2]);
        assert_reply(editor, "/error/data/path", CASES[i][3]);
    }
}

static void explain_says_what_an_object_became_and_why(void **state) {
    peer *editor = *state;
    editor_open(
        editor,
        "{'id': 'a', 'components': {'Bounce': {}, 'Spin#x': {}}}, {'id': 'note', 'mode': 'stop'}");
    editor_edit(editor, SET("a", "/components/Transform/position/1", "1"));
    peer_call(editor, "scene.explain", "{'id': 'a#x'}");
    assert_reply(editor, "/result/entities", "['a', 'a#x']");
    assert_reply(editor, "/result/converters/0/because", "'Transform changed'");
    assert_reply(editor, "/result/converters/1/because", "'the Transform of a changed'");
    assert_reply(editor, "/result/converters/2/because", "'the scene was opened'");
    peer_call(editor, "scene.explain", "{'id': 'note'}");
    assert_contains(peer_reply_at(editor, "/result/unconverted"), "authoring only");
}

static void reloading_an_asset_reconverts_what_read_it(void **state) {
    peer *editor = *state;
    editor_open(editor,
                "{'id': 'a', 'components': {'MeshRenderer': {'mesh': 'rock.glb'}}}, {'id': 'b'}");
    peer_call(editor, "scene.list", "{}");
    assert_reply(editor, "/result/objects/0/problems", "true");
    editor_put(editor, "rock.glb", "-");
    peer_call(editor, "asset.reload", "{'path': './rock.glb'}");
    assert_reply(editor, "/result/converted", "1");
    peer_call(editor, "scene.problems", "{}");
    assert_reply(editor, "/result/problems", "[]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        editor_test(differences_are_listed_leaf_by_leaf),
        editor_test(differences_come_in_pages),
        editor_test(an_edit_reports_what_it_overwrote_and_what_it_missed),
        editor_test(reset_restores_chosen_leaves_or_the_whole_entity),
        editor_test(keep_converts_live_values_back_into_an_ordinary_edit),
        editor_test(keeping_a_members_value_writes_an_override),
        editor_test(only_authored_entities_can_be_reset_or_kept),
        editor_test(explain_says_what_an_object_became_and_why),
        editor_test(reloading_an_asset_reconverts_what_read_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
