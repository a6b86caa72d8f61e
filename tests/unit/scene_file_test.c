/* Reading and saving scene files, and the types that they declare. */
#include "tests/unit/support/editor.h"

static const char *check(peer *editor, const char *text) {
    editor_put(editor, "x.scene.json", text);
    return editor_check(editor, "x.scene.json");
}

static void every_fault_is_named_with_its_line_and_column(void **state) {
    assert_string_equal(
        check(*state, "{'livelink': 1, 'objects': [\n"
                      "{'id': 'a', 'components': {'Transform': {'position': [0, 'x', 0]}}},\n"
                      "{'id': 'a'},\n"
                      "{'name': 'no id'},\n"
                      "{'id': 'b c'},\n"
                      "{'id': 'tower', 'active': 1},\n"
                      "{'id': 'd', 'parent': 'towre'},\n"
                      "{'id': 'e', 'components': {'MeshRenderer': {'mesh': 'cub'}}}]}"),
        "x.scene.json:2:58: expected a number, got a string\n"
        "x.scene.json:3:8: duplicate id: 'a' is taken, on line 2\n"
        "x.scene.json:4:1: this object needs an 'id'\n"
        "x.scene.json:5:8: an id is 1 to 64 of A-Z a-z 0-9 _ -, unlike 'b c'\n"
        "x.scene.json:6:27: expected true or false, got a number\n"
        "x.scene.json:7:23: there is no object 'towre' in this file to be the parent; did you mean "
        "'tower'?\n"
        "x.scene.json:8:53: 'cub' is not a file's path, or one of cube, sphere, plane, cylinder, "
        "capsule, quad, plane10m, cylinder2m; did you mean 'cube'?\n");
}

static void a_cycle_of_parents_is_spelled_out(void **state) {
    const char *report = check(*state, "{'livelink': 1, 'objects': [{'id': 'c', 'parent': 'a'},"
                                       "{'id': 'a', 'parent': 'b'}, {'id': 'b', 'parent': 'a'}]}");
    assert_contains(report, "the parents form a cycle: ");
    assert_true(strstr(report, "a -> b -> a") || strstr(report, "b -> a -> b"));
    assert_contains(check(*state, "{'livelink': 1, 'objects': [{'id': 'a', 'parent': 'a'}]}"),
                    "cycle: a -> a");
}

static void what_is_not_a_scene_says_so(void **state) {
    assert_contains(check(*state, "[]"), "x.scene.json:1:1: this is not a scene file");
    assert_contains(check(*state, "{'objects': []}"), "it has no 'livelink': 1");
    assert_contains(check(*state, "{'livelink': 2}"), "1:14: this scene has format 2");
    assert_contains(check(*state, "{'livelink': '1'}"), "expected the format's number");
    assert_contains(check(*state, "{'livelink': 1, 'objects': {}}"), "1:28: expected an array");
    assert_contains(check(*state, "{'livelink': 1, 'objects': [3]}"), "1:29: expected an object");
}

static void a_hierarchy_may_be_as_deep_as_the_limit_and_no_deeper(void **state) {
    ll_text text = {0};
    ll_text_add(&text, "{'id': 'o1'}");
    for (int i = 2; i <= LL_HIERARCHY_DEPTH_MAX; i++)
        ll_text_printf(&text, ",{'id': 'o%d', 'parent': 'o%d'}", i, i - 1);
    ll_text_add(&text, ", {'id': 'free'}");
    editor_open(*state, text.data);
    editor_refused(*state, "{'op': 'create', 'parent': 'o1024'}", -32003, "/ops/0", "1024 deep");
    editor_refused(*state, "{'op': 'move', 'id': 'o1', 'parent': 'free'}", -32003, "/ops/0/parent",
                   "1024 deep");
    ll_text_add(&text, ", {'id': 'last', 'parent': 'o1024'}");
    rig_put_scene(((peer *)*state)->rig, "x.scene.json", text.data);
    assert_contains(editor_check(*state, "x.scene.json"), "at most 1024 deep");
    ll_text_free(&text);
}

static const char UNKNOWN[] =
    "{'livelink': 1, 'note': 1, 'objects': [\n"
    "  {'id': 'a', 'naem': 'A', 'components': {'Spinn': {'x': 1.50}, 'Spin': {'sped': 7}}}\n]}";

static void unknown_names_are_flagged_with_a_suggestion(void **state) {
    assert_string_equal(
        check(*state, UNKNOWN),
        "x.scene.json:1:17: warning: unknown key 'note' in a scene\n"
        "x.scene.json:2:15: warning: unknown key 'naem' in an object; did you mean 'name'?\n"
        "x.scene.json:2:43: warning: unknown component 'Spinn'; did you mean 'Spin'?\n"
        "x.scene.json:2:74: warning: unknown field 'sped' in Spin; did you mean 'speed'?\n");
}

static void unknown_data_survives_an_edit_of_its_object(void **state) {
    editor_open_text(*state, UNKNOWN);
    editor_edit(*state, "{'op': 'set', 'id': 'a', 'path': '/components/Spin/speed', 'value': 3},"
                        "{'op': 'set', 'id': 'a', 'path': '/components/Spinn/y', 'value': [1]}");
    assert_string_equal(editor_saved(*state, "main.scene.json"),
                        "{'livelink': 1, 'note': 1, 'objects': [\n"
                        "  {'id': 'a', 'naem': 'A', 'components': {\n"
                        "    'Spinn': {'x': 1.50, 'y': [1]},\n"
                        "    'Spin': {'sped': 7, 'speed': 3}\n"
                        "  }}\n]}");
    editor_edit(*state, "{'op': 'unset', 'id': 'a', 'path': '/components/Spinn'},"
                        "{'op': 'unset', 'id': 'a', 'path': '/components/Spin/sped'}");
    peer_call(*state, "scene.problems", "{}");
    assert_reply(*state, "/result/warnings", "2");
}

#define ODD_HEAD "\xEF\xBB\xBF{ 'objects' : [\r\n\t"
#define ODD_FIRST "{ 'components':{'Transform':{'position':[0.1,1e-7,1.0]}},'id':'a' }"
#define ODD_TAIL " ,{'id':'c','name':'\\u95e8 \xF0\x9F\x9A\xAA'}\r\n], 'livelink':1 }\r\n"
static const char ODD[] = ODD_HEAD ODD_FIRST ",\r\n\r\n\t{'id':'b','parent':'a'}" ODD_TAIL;

static void a_save_changes_only_the_edited_object(void **state) {
    editor_open_text(*state, ODD);
    peer_call(*state, "play.step", "{'ticks': 3}");
    peer_call(*state, "scene.save", "{'path': 'main.scene.json'}");
    assert_string_equal(editor_saved(*state, "main.scene.json"), ODD);

    editor_edit(*state, "{'op': 'set', 'id': 'b', 'path': '/components/Spin', 'value': {}}");
    assert_string_equal(editor_saved(*state, "main.scene.json"), ODD_HEAD ODD_FIRST
                        ",\r\n\r\n\t{'id': 'b', 'parent': 'a', 'components': {\r\n"
                        "\t\t'Spin': {}\r\n\t}}" ODD_TAIL);
}

static void an_edit_that_changes_nothing_leaves_the_scene_saved(void **state) {
    editor_open_text(*state, ODD);
    editor_edit(*state, "{'op': 'set', 'id': 'a', 'path': '/components/Transform/position/2', "
                        "'value': 1}, {'op': 'unset', 'id': 'b', 'path': '/components/Spin'}");
    assert_reply(*state, "/result/converted", "0");
    peer_call(*state, "scene.save", "{}");
    assert_reply(*state, "/result/written", "[]");
}

static void objects_can_be_added_to_and_taken_from_an_empty_file(void **state) {
    editor_open_text(*state, "{\n  'livelink': 1\n}\n");
    editor_edit(*state, "{'op': 'create', 'id': 'a'}, {'op': 'create', 'id': 'b'}");
    assert_string_equal(
        editor_saved(*state, "main.scene.json"),
        "{\n  'livelink': 1, 'objects': [\n    {'id': 'a'},\n    {'id': 'b'}\n  ]\n}\n");
    editor_edit(*state, "{'op': 'delete', 'id': 'a'}, {'op': 'delete', 'id': 'b'}");
    assert_string_equal(editor_saved(*state, "main.scene.json"),
                        "{\n  'livelink': 1, 'objects': []\n}\n");
    assert_nothing(editor_check(*state, "main.scene.json"));
}

static void a_copy_in_another_folder_names_the_same_files(void **state) {
    peer *editor = *state;
    editor_put(editor, "art/rock.glb", "-");
    rig_put_scene(editor->rig, "p.scene.json", "{'id': 'p'}");
    editor_open(editor, "{'id': 'a', 'prefab': 'p.scene.json', 'components': "
                        "{'MeshRenderer': {'mesh': 'art\\\\rock.glb#2'}}},"
                        "{'id': 'b', 'components': {'MeshRenderer': {'mesh': 'cube'}}}");
    peer_call(editor, "scene.save", "{'path': 'old/copy.scene.json'}");
    const char *copy = editor_saved(editor, "old/copy.scene.json");
    assert_contains(copy, "'../p.scene.json'");
    assert_contains(copy, "'../art/rock.glb#2'");
    assert_contains(copy, "'mesh': 'cube'");
    assert_nothing(editor_check(editor, "old/copy.scene.json"));
}

static const char EVERY_KIND[] =
    "{'livelink': 1, 'types': {'All': {"
    "'on': 'bool', 'small': 'i16', 'count': {'type': 'u32', 'min': 1, 'max': 9}, 'big': 'i64',"
    "'huge': 'u64', 'real': 'f64', 'uv': {'type': 'vec2', 'min': 0}, 'turn': 'quat',"
    "'tint': 'color', 'text': 'string', 'file': 'asset',"
    "'mood': {'type': 'enum', 'values': ['calm', 'angry'], 'default': 'angry'},"
    "'stops': {'type': 'list', 'of': {'type': 'struct', 'fields': {'at': 'entity', "
    "'wait': {'type': 'f32', 'default': 2}}}}}, 'Tag': {}},"
    "'objects': [{'id': 'a', 'components': {'Tag': {}, 'All': {'big': -9223372036854775808,"
    "'huge': 18446744073709551615, 'real': 0.30000000000000004, 'stops': [{'at': 'a'}]}}}]}";

static void declared_types_hold_every_kind_exactly(void **state) {
    editor_open_text(*state, EVERY_KIND);
    assert_entity(*state, "a", "/components/Tag", "{}");
    assert_entity(*state, "a", "/components/All",
                  "{'on': false, 'small': 0, 'count': 1, 'big': '-9223372036854775808',"
                  "'huge': '18446744073709551615', 'real': 0.30000000000000004, 'uv': [0, 0],"
                  "'turn': [0, 0, 0, 1], 'tint': [1, 1, 1, 1], 'text': '', 'file': null,"
                  "'mood': 'angry', 'stops': [{'at': 'a', 'wait': 2}]}");
}

static void a_value_outside_its_field_is_refused(void **state) {
    static const char *const CASES[][3] = {
        {"small", "32768", "fits i16"},
        {"small", "1.5", "a whole number"},
        {"count", "0", "at least 1, got 0"},
        {"count", "-1", "fits u32"},
        {"big", "9223372036854775808", "fits i64"},
        {"huge", "'12x'", "a whole number"},
        {"real", "1e999", "finite"},
        {"uv/0", "1e39", "finite"},
        {"uv/1", "-1", "at least 0"},
        {"turn", "[0, 0, 0, 0]", "all zeros"},
        {"tint", "[1, 1, 1]", "4 numbers"},
        {"mood", "'Calm'", "did you mean \"calm\""},
        {"stops/0/at", "'~3'", "made at run time"},
        {"on", "'true'", "true or false"},
    };
    editor_open_text(*state, EVERY_KIND);
    for (size_t i = 0; i < LL_COUNT(CASES); i++) {
        char op[256];
        (void)snprintf(op, sizeof op,
                       "{'op': 'set', 'id': 'a', 'path': '/components/All/%s', 'value': %s}",
                       CASES[i][0], CASES[i][1]);
        editor_refused(*state, op, -32602, "/ops/0/value", CASES[i][2]);
    }
}

static void a_bad_declaration_is_named_where_it_stands(void **state) {
    static const char *const CASES[][2] = {
        {"'T': {'a': 'float'}", "1:38: unknown field type 'float'; did you mean 'f32'?"},
        {"'T': {'a': {'type': 'f32', 'defualt': 1}}", "did you mean 'default'?"},
        {"'T': {'a': {'type': 'i32', 'min': 2, 'default': 1}}", "1:75: expected at least 2"},
        {"'T': {'a': {'type': 'enum'}}", "an enum needs 'values'"},
        {"'T': {'a': {'type': 'list'}}", "a list needs 'of'"},
        {"'T': {'a': {'type': 'entity', 'default': 'x'}}", "can only be null"},
        {"'Spin': {}", "'Spin' is a built-in type"},
    };
    for (size_t i = 0; i < LL_COUNT(CASES); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "{'livelink': 1, 'types': {%s}}", CASES[i][0]);
        assert_contains(check(*state, text), CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        editor_test(every_fault_is_named_with_its_line_and_column),
        editor_test(a_cycle_of_parents_is_spelled_out),
        editor_test(what_is_not_a_scene_says_so),
        editor_test(a_hierarchy_may_be_as_deep_as_the_limit_and_no_deeper),
        editor_test(unknown_names_are_flagged_with_a_suggestion),
        editor_test(unknown_data_survives_an_edit_of_its_object),
        editor_test(a_save_changes_only_the_edited_object),
        editor_test(an_edit_that_changes_nothing_leaves_the_scene_saved),
        editor_test(objects_can_be_added_to_and_taken_from_an_empty_file),
        editor_test(a_copy_in_another_folder_names_the_same_files),
        editor_test(declared_types_hold_every_kind_exactly),
        editor_test(a_value_outside_its_field_is_refused),
        editor_test(a_bad_declaration_is_named_where_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
