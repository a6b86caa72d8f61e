/* The operations on plain objects. */
#include "tests/unit/support/editor.h"

static void a_vector_that_was_left_out_can_be_set_by_axis(void **state) {
    editor_open(*state, "{'id': 'a'}");
    editor_edit(*state, SET("a", "/components/Transform/scale/1", "2"));
    assert_object(*state, "a", "",
                  "{'id': 'a', 'components': {'Transform': {'scale': [1, 2, 1]}}}");
    editor_edit(*state, "{'op': 'unset', 'id': 'a', 'path': '/components/Transform/scale/1'}");
    assert_object(*state, "a", "", "{'id': 'a'}");
    assert_nothing(editor_entity(*state, "a", "/components/NonUniformScale"));
}

static void a_rotation_stays_as_it_was_written(void **state) {
    editor_open(*state, "{'id': 'a', 'components': {'Transform': {'rotation': [90, 450, 0]}}},"
                        "{'id': 'q', 'components': {'Transform': {'rotation': [0, -2, 0, 0]}}}");
    editor_edit(*state, SET("a", "/components/Transform/rotation/2", "90"));
    assert_object(*state, "a", "/components/Transform/rotation", "[90, 450, 90]");
    assert_object(*state, "q", "/components/Transform/rotation", "[0, -2, 0, 0]");
    assert_entity(*state, "q", "/components/Rotation/value", "[0, 1, 0, 0]");
    editor_refused(*state, SET("q", "/components/Transform/rotation/1", "45"), -32602,
                   "/ops/0/path", "quaternion");
}

static void list_items_are_set_appended_and_removed(void **state) {
    editor_open(*state, "{'id': 'a', 'components': {'Health': {}}}, {'id': 'b'}");
    editor_edit(*state, SET("a", "/components/Health/squad/-", "'a'") "," SET(
                            "a", "/components/Health/squad/1",
                            "'b'") "," SET("a", "/components/Health/squad/-",
                                           "'x'") ","
                                                  "{'op': 'unset', 'id': 'a', 'path': "
                                                  "'/components/Health/squad/0'}");
    assert_object(*state, "a", "/components/Health/squad", "['b', 'x']");
    assert_entity(*state, "a", "/components/Health/squad", "['b', null]");
}

static void a_bad_operation_names_its_place_and_undoes_those_before_it(void **state) {
    static const struct {
        const char *op;
        int code;
        const char *path, *cause;
    } CASES[] = {
        {"{'op': 'sett'}", -32602, "/op", "did you mean \"set\""},
        {"{'op': 'delete', 'idd': 'a'}", -32602, "/idd", "did you mean \"id\""},
        {"{'op': 'delete', 'id': 'x'}", -32001, "/id", "no object \"x\""},
        {"{'op': 'create', 'id': 'b'}", -32602, "/id", "duplicate id"},
        {"{'op': 'create', 'id': 'a/b'}", -32602, "/id", "1 to 64"},
        {"{'op': 'create', 'parent': 'x'}", -32001, "/parent", "no object"},
        {"{'op': 'create', 'name': 3}", -32602, "/name", "a string"},
        {"{'op': 'create', 'components': {'Spinn': {}}}", -32602, "/components/Spinn", "\"Spin\""},
        {"{'op': 'create', 'components': {'Spin': {'axis': [0, null, 0]}}}", -32602,
         "/components/Spin/axis/1", "a number"},
        {"{'op': 'create', 'components': {'Translation': {}}}", -32602, "/components/Translation",
         "only on entities"},
        {"{'op': 'create', 'prefab': 'x.scene.json'}", -32004, "/prefab", "x.scene.json"},
        {"{'op': 'create', 'prefab': '../x.scene.json'}", -32004, "/prefab", "root"},
        {"{'op': 'set', 'id': 'a', 'path': '/name'}", -32602, "/value", "a value"},
        {SET("a", "name", "''"), -32602, "/path", "/"},
        {SET("a", "/parent", "'b'"), -32602, "/path", "move"},
        {SET("a", "/components/Spin/speed", "1"), -32602, "/path", "has no Spin"},
        {SET("a", "/components/Transform/postion", "1"), -32602, "/path",
         "did you mean \"position\""},
        {SET("a", "/components/Transform/scale/3", "1"), -32602, "/path", "below 3"},
        {SET("a", "/components/Transform#2", "{}"), -32602, "/path", "only one Transform"},
        {SET("a", "/components/MeshRenderer", "{'mesh': '../x.glb'}"), -32004, "/value/mesh",
         "root"},
        {"{'op': 'move', 'id': 'a', 'parent': 'b'}", -32602, "/parent", "cycle"},
        {"{'op': 'move', 'id': 'a', 'parent': 'a'}", -32602, "/parent", "cycle"},
        {"{'op': 'move', 'id': 'b', 'parent': null, 'before': 'b'}", -32602, "/before",
         "not a child"},
        {"{'op': 'revert', 'id': 'a'}", -32602, "/id", "not a prefab instance"},
    };
    editor_open(*state, "{'id': 'a'}, {'id': 'b', 'parent': 'a'}, {'id': 'c'}");
    for (size_t i = 0; i < LL_COUNT(CASES); i++) {
        char ops[512];
        char path[128];
        (void)snprintf(ops, sizeof ops, "{'op': 'delete', 'id': 'c'}, %s", CASES[i].op);
        (void)snprintf(path, sizeof path, "/ops/1%s", CASES[i].path);
        editor_refused(*state, ops, CASES[i].code, path, CASES[i].cause);
    }
    assert_string_equal(editor_children(*state, NULL), "a c");
    peer_call(*state, "scene.info", "{}");
    assert_reply(*state, "/result/unsaved", "false");
}

static void the_order_of_siblings_survives_a_save(void **state) {
    editor_open(*state, "{'id': 'x', 'parent': 'p'}, {'id': 'a'}, {'id': 'p'},"
                        "{'id': 'y', 'parent': 'p'}, {'id': 'b'}");
    editor_edit(*state, "{'op': 'move', 'id': 'b', 'parent': 'p', 'before': 'x'},"
                        "{'op': 'move', 'id': 'x', 'parent': 'p'},"
                        "{'op': 'create', 'id': 'n', 'parent': 'p', 'before': 'y'},"
                        "{'op': 'move', 'id': 'a', 'parent': null}");
    for (int pass = 0; pass < 2; pass++) {
        assert_string_equal(editor_children(*state, "p"), "b n y x");
        assert_string_equal(editor_children(*state, NULL), "p a");
        editor_saved(*state, "main.scene.json");
        peer_call(*state, "scene.open", "{'path': 'main.scene.json'}");
    }
}

static void many_insertions_at_one_place_keep_their_order(void **state) {
    ll_text expected = {0};
    editor_open(*state, "{'id': 'first'}, {'id': 'last'}");
    ll_text_add(&expected, "first");
    for (int i = 0; i < 200; i++) {
        peer_call(*state, "scene.edit",
                  "{'ops': [{'op': 'create', 'id': 'o%d', 'before': 'last'}]}", i);
        ll_text_printf(&expected, " o%d", i);
    }
    ll_text_add(&expected, " last");
    assert_string_equal(editor_children(*state, NULL), expected.data);
    ll_text_free(&expected);
}

static const char POSED[] =
    "{'id': 'p', 'components': {'Transform': {'position': [1, 0, 0], 'rotation': [0, 90, 0], "
    "'scale': [2, 2, 2]}}}, {'id': 'a', 'components': {'Transform': {'position': [5, 2, 0]}}}";

static void a_move_keeps_the_world_pose_unless_told_not_to(void **state) {
    editor_open(*state, POSED);
    editor_edit(*state, "{'op': 'move', 'id': 'a', 'parent': 'p'}");
    assert_object(*state, "a", "/components/Transform",
                  "{'position': [0, 1, 2], 'rotation': [0, -90, 0], 'scale': [0.5, 0.5, 0.5]}");
    editor_edit(*state, "{'op': 'move', 'id': 'a', 'parent': null, 'keepWorld': false}");
    assert_entity(*state, "a", "/components/Translation/value", "[0, 1, 2]");
}

static void a_move_that_would_need_shear_warns(void **state) {
    editor_open(*state, "{'id': 'p', 'components': {'Transform': {'scale': [1, 3, 1]}}},"
                        "{'id': 'a', 'components': {'Transform': {'rotation': [0, 0, 45]}}}");
    editor_edit(*state, "{'op': 'move', 'id': 'a', 'parent': 'p'}");
    assert_contains(peer_reply_at(*state, "/result/problems/0/message"), "shear");
}

static void a_duplicate_follows_its_original_with_inner_references_remapped(void **state) {
    editor_open(*state,
                "{'id': 'a', 'components': {'Health': {'guard': 'b', 'squad': ['z', 'a']}}},"
                "{'id': 'z'}, {'id': 'b', 'parent': 'a', 'name': 'Bee'}");
    editor_edit(*state, "{'op': 'duplicate', 'id': 'a', 'ids': {'a': 'a2', 'b': 'b2'}}");
    assert_reply(*state, "/result/created", "['a2']");
    assert_string_equal(editor_children(*state, NULL), "a a2 z");
    assert_object(*state, "a2", "",
                  "{'id': 'a2', 'name': 'a', 'components': {'Health': {'guard': 'b2', "
                  "'squad': ['z', 'a2']}}}");
    assert_object(*state, "b2", "", "{'id': 'b2', 'name': 'Bee', 'parent': 'a2'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        editor_test(a_vector_that_was_left_out_can_be_set_by_axis),
        editor_test(a_rotation_stays_as_it_was_written),
        editor_test(list_items_are_set_appended_and_removed),
        editor_test(a_bad_operation_names_its_place_and_undoes_those_before_it),
        editor_test(the_order_of_siblings_survives_a_save),
        editor_test(many_insertions_at_one_place_keep_their_order),
        editor_test(a_move_keeps_the_world_pose_unless_told_not_to),
        editor_test(a_move_that_would_need_shear_warns),
        editor_test(a_duplicate_follows_its_original_with_inner_references_remapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
