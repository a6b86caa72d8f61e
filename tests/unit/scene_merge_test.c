/* Merging entries and whole scene files. JSON is written here with ' for ". */
#include "diff/files/scene_diff.h"
#include "diff/files/scene_merge.h"
#include "tests/unit/support/test.h"
#include "world/base/json_write.h"

static ll_text quoted(const char *text) {
    ll_text out = {0};
    for (; *text; text++)
        ll_text_char(&out, *text == '\'' ? (char)'"' : *text);
    return out;
}

static void note(void *context, const char *id, const char *path, const cJSON *a, const cJSON *b) {
    ll_text *log = context;
    ll_text_printf(log, "%s%s ", id, path);
    if (a) ll_write_json(log, a);
    ll_text_add(log, "> ");
    if (b) ll_write_json(log, b);
    ll_text_char(log, ';');
}

static void assert_text(const ll_text *actual, const char *expected) {
    ll_text wanted = quoted(expected);
    assert_string_equal(ll_text_string(actual), ll_text_string(&wanted));
    ll_text_free(&wanted);
}

static void check_files(const char *const sides[3], const char *expected, const char *losses) {
    ll_text bytes[3], merged = {0}, log = {0};
    ll_scene_text texts[3] = {0};
    ll_error error;
    for (int i = 0; i < 3; i++) {
        bytes[i] = quoted(sides[i]);
        if (bytes[i].size && !ll_scene_text_read(&texts[i], ll__span_of(&bytes[i]), &error))
            fail_msg("%s", error.message);
    }
    ll_scene_merge(&(ll_scene_merge_desc){&texts[0], &texts[1], &texts[2], note, &log}, &merged);
    assert_text(&merged, expected);
    assert_text(&log, losses);
    for (int i = 0; i < 3; i++) {
        ll_scene_text_free(&texts[i]);
        ll_text_free(&bytes[i]);
    }
    ll_text_free(&merged);
    ll_text_free(&log);
}

#define SCENE(objects) "{'livelink': 1, 'objects': [" objects "]}"
#define FILES(base, winner, other, expected, losses) \
    check_files((const char *[]){base, winner, other}, expected, losses)
#define MERGE(base, winner, other, expected, losses) \
    FILES(SCENE(base), SCENE(winner), SCENE(other), SCENE(expected), losses)
#define POSED(transform) "{'id': 'a', 'components': {'Transform': {" transform "}}}"
#define A "{'id': 'a'}"
#define B "{'id': 'b'}"
#define C "{'id': 'c'}"
#define D "{'id': 'd'}"
#define UNDER(id, parent) "{'id': '" id "', 'parent': '" parent "'}"

static void axes_merge_even_where_the_base_left_them_out(void **state) {
    (void)state;
    MERGE(POSED("'position': [1, 2, 3]"), POSED("'position': [9, 2, 3]"),
          POSED("'position': [1, 2, 0.10]"), POSED("'position': [9, 2, 0.10]"), "");
    MERGE(A, POSED("'scale': [2, 1, 1]"), POSED("'scale': [1, 3, 1]"), POSED("'scale': [2, 3, 1]"),
          "");
    MERGE(POSED("'position': [1, 0, 0]"), A, POSED("'position': [1, 5, 0]"),
          POSED("'position': [0, 5, 0]"), "");
}

static void an_instance_is_not_assumed_to_have_the_defaults(void **state) {
    (void)state;
#define INSTANCE(x) "{'id': 'a', 'prefab': 'p', 'components': {'Transform': {'position': " x "}}}"
    MERGE("{'id': 'a', 'prefab': 'p'}", INSTANCE("[0, 2, 0]"), INSTANCE("[1, 2, 0]"),
          INSTANCE("[0, 2, 0]"), "a/components/Transform/position [1,2,0]> [0,2,0];");
}

static void a_quaternion_is_one_value(void **state) {
    (void)state;
    MERGE(POSED("'rotation': [0, 0, 0, 1]"), POSED("'rotation': [1, 0, 0, 0]"),
          POSED("'rotation': [0, 1, 0, 0]"), POSED("'rotation': [1, 0, 0, 0]"),
          "a/components/Transform/rotation [0,1,0,0]> [1,0,0,0];");
}

static void a_clash_costs_only_its_own_field(void **state) {
    (void)state;
    MERGE(A, "{'id': 'a', 'name': 'W'}", "{'id': 'a', 'name': 'O', 'active': false}",
          "{'id': 'a', 'name': 'W', 'active': false}", "a/name 'O'> 'W';");
}

static void overrides_do_not_outlive_their_prefab(void **state) {
    (void)state;
    MERGE("{'id': 'a', 'prefab': 'p'}", A, "{'id': 'a', 'prefab': 'p', 'overrides': {'g': null}}",
          A, "a/overrides {'g':null}> ;");
}

#define OWN(transform) "'components': {'Transform': {" transform "}}"
#define GUN(overrides) "'overrides': {'g': " overrides "}"
#define OF_P(keys) "{'id': 'a', 'prefab': 'p', " keys "}"
#define BARE "{'id': 'a', 'prefab': 'p'}"
#define WHOLE "'/components/Transform/position': [7, 8, 9]"
#define AXIS "'/components/Transform/position/1': 2"
#define WHOLE_KEY "~1components~1Transform~1position"

static void overrides_of_one_value_clash_whatever_their_width(void **state) {
    (void)state;
    MERGE(BARE, OF_P(GUN("{" WHOLE "}")), OF_P(GUN("{" AXIS "}")), OF_P(GUN("{" WHOLE "}")),
          "a/overrides/g/" WHOLE_KEY "~11 2> ;");
    /* The other axes are not in dispute. */
    MERGE(BARE, OF_P(GUN("{" AXIS "}")), OF_P(GUN("{" WHOLE "}")),
          OF_P(GUN("{" AXIS ", " WHOLE "}")), "a/overrides/g/" WHOLE_KEY "~11 8> 2;");
}

static void an_override_clashes_with_the_instances_own_component(void **state) {
    (void)state;
    MERGE(BARE, OF_P(OWN("'position': [7, 8, 9]")), OF_P("'overrides': {'': {" AXIS "}}"),
          OF_P(OWN("'position': [7, 8, 9]")), "a/overrides//" WHOLE_KEY "~11 2> ;");
}

static void a_removed_component_clashes_with_an_override_of_its_field(void **state) {
    (void)state;
    MERGE(BARE, OF_P(GUN("{'/components/Spin/speed': 2}")), OF_P(GUN("{'/components/Spin': null}")),
          OF_P(GUN("{'/components/Spin/speed': 2}")), "a/overrides/g/~1components~1Spin null> ;");
}

static void additions_deletions_and_moves_combine(void **state) {
    (void)state;
    MERGE(A, A ", " B, A ", " C, A ", " B ", " C, "");
    MERGE(A ", " B ", " C, B ", " C, A ", " B ", " D ", " C, B ", " D ", " C, "");
    MERGE(A ", " B ", " C, A ", " B ", " C ", " D, C ", " A ", " B, C ", " A ", " B ", " D, "");
    MERGE(A ", " B ", " C, B ", " A ", " C, B ", " A, B ", " A, "");
}

static void two_places_for_one_object_clash(void **state) {
    (void)state;
    MERGE(A ", " B ", " C ", " D, B ", " C ", " D ", " A, B ", " C ", " A ", " D,
          B ", " C ", " D ", " A, "a/$after 'c'> 'd';");
}

static void a_delete_clashes_with_an_edit_but_not_with_layout(void **state) {
    (void)state;
    MERGE(A ", " B, B, "{'id': 'a', 'name': 'N'}, " B, B, "a {'id':'a','name':'N'}> ;");
    MERGE(A ", " B, "{'id': 'a', 'name': 'N'}, " B, B, "{'id': 'a', 'name': 'N'}, " B,
          "a > {'id':'a','name':'N'};");
    MERGE(A ", " B, "{ 'id':'a' }, " B, B, B, "");
}

static void a_cycle_is_broken_for_the_winner(void **state) {
    (void)state;
    MERGE(A ", " B, UNDER("a", "b") ", " B, A ", " UNDER("b", "a"), UNDER("a", "b") ", " B,
          "b/parent 'a'> null;");
}

static void no_object_is_left_an_orphan(void **state) {
    (void)state;
    MERGE(A ", " UNDER("b", "a"), A, A ", " UNDER("b", "a") ", " UNDER("c", "b"),
          A ", " UNDER("c", "a"), "c/parent 'b'> 'a';");
    MERGE(A ", " B, A ", " B ", " UNDER("c", "b"), A, A ", " B ", " UNDER("c", "b"),
          "b > {'id':'b'};");
    MERGE("{'id': 'a', 'prefab': 'p'}", A, "{'id': 'a', 'prefab': 'p'}, " UNDER("c", "a/gun"),
          A ", " UNDER("c", "a"), "c/parent 'a/gun'> 'a';");
}

static void types_and_unknown_keys_merge_by_field(void **state) {
    (void)state;
    FILES("{'livelink': 1, 'types': {'H': {'hp': 'f32'}}, 'x': 1, 'objects': []}",
          "{'livelink': 1, 'types': {'H': {'hp': 'f32'}, 'W': {}}, 'x': 2, 'objects': []}",
          "{'livelink': 1, 'types': {'H': {'hp': 'f32', 'n': 'i32'}}, 'x': 3, 'y': [ 1 ]}",
          "{'livelink': 1, 'types': {'H': {'hp': 'f32', 'n': 'i32'}, 'W': {}}, 'x': 2, "
          "'objects': [], 'y': [ 1 ]}",
          "/x 3> 2;");
}

static void an_empty_base_joins_both_sides(void **state) {
    (void)state;
    FILES("", SCENE(A ", " B), SCENE(A ", " C), SCENE(A ", " B ", " C), "");
}

static void line_ends_follow_the_side_that_changed_them(void **state) {
    (void)state;
    FILES(SCENE("\n" A "\n"), SCENE("\n" A ",\n" B "\n"), "\xEF\xBB\xBF" SCENE("\r\n" A "\r\n"),
          "\xEF\xBB\xBF" SCENE("\r\n" A ",\r\n" B "\r\n"), "");
}

static void a_file_that_is_no_scene_is_refused_with_its_place(void **state) {
    (void)state;
    const char *cases[][2] = {
        {SCENE(A ",\n" A), "is taken"},
        {SCENE(A ",\n" UNDER("b", "x")), "no object \"x\""},
        {SCENE(A ",\n" UNDER("b", "b")), "cycle"},
        {SCENE(A ",\n7"), "\"id\""},
        {"{'objects': [],\n'livelink': 2}", "not a scene file"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        ll_text bytes = quoted(cases[i][0]);
        ll_scene_text text;
        ll_error error;
        assert_false(ll_scene_text_read(&text, ll__span_of(&bytes), &error));
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(error.line, 2);
        ll_scene_text_free(&text);
        ll_text_free(&bytes);
    }
}

static void a_difference_names_ids_and_fields(void **state) {
    (void)state;
    ll_text old = quoted(SCENE(A ", " B ", " C ", {'id': 'e'}")), log = {0};
    ll_text new = quoted(SCENE("{ 'id': 'e' }, " POSED("'position': [0, 4, 0]") ", " C ", " D));
    ll_scene_text before, after;
    ll_error error;
    assert_true(ll_scene_text_read(&before, ll__span_of(&old), &error));
    assert_true(ll_scene_text_read(&after, ll__span_of(&new), &error));
    ll_scene_diff(&before, &after, note, &log);
    assert_text(&log, "b {'id':'b'}> ;e/$after 'c'> null;a/components/Transform/position/1 0> 4;"
                      "d > {'id':'d'};");
    ll_scene_text_free(&before);
    ll_scene_text_free(&after);
    ll_text_free(&old);
    ll_text_free(&new);
    ll_text_free(&log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_merge_even_where_the_base_left_them_out),
        cmocka_unit_test(an_instance_is_not_assumed_to_have_the_defaults),
        cmocka_unit_test(a_quaternion_is_one_value),
        cmocka_unit_test(a_clash_costs_only_its_own_field),
        cmocka_unit_test(overrides_do_not_outlive_their_prefab),
        cmocka_unit_test(overrides_of_one_value_clash_whatever_their_width),
        cmocka_unit_test(an_override_clashes_with_the_instances_own_component),
        cmocka_unit_test(a_removed_component_clashes_with_an_override_of_its_field),
        cmocka_unit_test(additions_deletions_and_moves_combine),
        cmocka_unit_test(two_places_for_one_object_clash),
        cmocka_unit_test(a_delete_clashes_with_an_edit_but_not_with_layout),
        cmocka_unit_test(a_cycle_is_broken_for_the_winner),
        cmocka_unit_test(no_object_is_left_an_orphan),
        cmocka_unit_test(types_and_unknown_keys_merge_by_field),
        cmocka_unit_test(an_empty_base_joins_both_sides),
        cmocka_unit_test(line_ends_follow_the_side_that_changed_them),
        cmocka_unit_test(a_file_that_is_no_scene_is_refused_with_its_place),
        cmocka_unit_test(a_difference_names_ids_and_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
