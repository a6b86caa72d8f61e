/* Types that come, change and go while the world runs. */
#include <stdlib.h>

#include "tests/unit/support/random.h"
#include "tests/unit/support/studio.h"

#define DECLARE(types) "{'op': 'declare', 'types': {" types "}}"
#define CAR "'Car': {'speed': 'f32', 'fuel': {'type': 'f32', 'default': 50}}"
#define RENAMED "'Car': {'velocity': {'type': 'f32', 'was': 'speed'}}"
#define TWO_CARS                                            \
    "{'id': 'a', 'components': {'Car': {'speed': 7}}},"     \
    "{'id': 'b', 'components': {'Car': {}, 'Health': {}}}," \
    "{'id': 'c', 'components': {'Health': {}}}"

static void open_cars(studio *s) {
    s->types = CAR;
    studio_open(s, TWO_CARS);
}

static void a_new_type_wakes_the_components_that_waited_for_it(void **state) {
    studio *s = *state;
    studio_open(s, TWO_CARS);
    author_edit(s, DECLARE(CAR));
    assert_json(studio_items(s, &s->result.types), "['Car']");
    assert_int_equal(s->result.converted, 2);
    assert_live(s, "a", "Car", "{'speed': 7, 'fuel': 50}");
    assert_string_equal(studio_problems(s), "");

    author_edit(
        s, DECLARE("'Car': {'speed': {'type': 'f32'}, 'fuel': {'default': 50, 'type': 'f32'}}"));
    assert_json(studio_items(s, &s->result.types), "[]");
    studio_save_and_reopen(s);
    assert_live(s, "a", "Car/speed", "7");
}

static void the_game_keeps_its_state_through_a_change(void **state) {
    studio *s = *state;
    open_cars(s);
    game_set(s, "a", "Car/fuel", "12");
    game_set(s, "b", "Health/hp", "3");
    game_set(s, "c", "Car", "{'speed': 2}");
    game_instantiate(s, "a", 1);
    ll_entity handle = studio_entity(s, "a");
    ll_type_id id = ll_world_type(s->world, "Car");

    author_edit(s, DECLARE("'Car': {'name': {'type': 'string', 'default': 'x'},"
                           "'fuel': {'type': 'f64', 'default': 50}, 'speed': 'i32'}"));
    assert_int_equal(s->result.converted, 2);
    assert_no_changes(s);
    assert_overwritten(s, "[]");
    assert_live(s, "a", "Car", "{'name': 'x', 'fuel': 12, 'speed': 7}");
    assert_live(s, "~1", "Car", "{'name': 'x', 'fuel': 12, 'speed': 7}");
    assert_live(s, "c", "Car", "{'name': 'x', 'fuel': 50, 'speed': 2}");
    assert_live(s, "b", "Health/hp", "3");
    assert_true(ll_entity_has(s->world, handle, id));
}

static void a_new_default_is_an_edit_to_those_that_leave_the_field_out(void **state) {
    studio *s = *state;
    open_cars(s);
    author_edit(s, DECLARE("'Car': {'speed': {'type': 'f32', 'default': 1},"
                           "'fuel': {'type': 'f32', 'default': 50}}"));
    assert_changes(s, "/changed",
                   "[{'guid': 'b', 'path': '/components/Car/speed', 'old': 0, 'new': 1}]");
    assert_live(s, "a", "Car/speed", "7");
}

static void a_value_waits_in_the_text_until_its_rename_is_declared(void **state) {
    studio *s = *state;
    open_cars(s);
    author_edit(s, DECLARE("'Car': {'velocity': 'f32'}"));
    studio_save_and_reopen(s);
    assert_live(s, "a", "Car", "{'velocity': 0}");
    assert_contains(studio_problems(s), "warning on a: unknown field \"speed\" in Car");
    author_edit(s, DECLARE(RENAMED));
    assert_live(s, "a", "Car", "{'velocity': 7}");
    assert_string_equal(studio_problems(s), "");
    studio_save_and_reopen(s);
    assert_live(s, "a", "Car", "{'velocity': 7}");

    author_set(s, "a", "Car/velocity", "8");
    const ll_object *a = ll_scene_find(ll_link_scene(s->link), ll_guid_parse("a"));
    assert_null(strstr(ll_object_text(a), "speed"));
}

static void a_rename_reaches_the_game_and_overrides_and_can_be_taken_back(void **state) {
    studio *s = *state;
    s->types = CAR;
    studio_put_scene(s, "p.scene.json",
                     "{'id': 'r', 'components': {'Car': {'speed': 1}}},"
                     "{'id': 'm', 'parent': 'r', 'components': {'Car': {'speed': 2}}}");
    studio_open(s, "{'id': 'i', 'prefab': 'p.scene.json', 'components': {'Car': {'speed': 3}},"
                   "'overrides': {'m': {'/components/Car/speed': 4}}},"
                   "{'id': 'j', 'prefab': 'p.scene.json'}");
    game_set(s, "j", "Car/speed", "99");
    author_edit(s, DECLARE(RENAMED));
    assert_live(s, "i", "Car", "{'velocity': 3}");
    assert_live(s, "i/m", "Car", "{'velocity': 4}");
    assert_live(s, "j", "Car", "{'velocity': 99}");
    assert_live(s, "j/m", "Car", "{'velocity': 2}");
    assert_string_equal(studio_problems(s), "");
    author_edit(s, DECLARE(CAR));
    assert_live(s, "j", "Car/speed", "99");

    author_edit(s, DECLARE(RENAMED));
    author_set(s, "p.scene.json:r", "Car/velocity", "5");
    studio_save_and_reopen(s);
    assert_live(s, "i", "Car/velocity", "3");
    assert_live(s, "j", "Car/velocity", "5");
}

static void a_value_that_no_longer_fits_is_kept_and_flagged(void **state) {
    studio *s = *state;
    open_cars(s);
    author_edit(s, DECLARE("'Car': {'speed': {'type': 'f32', 'max': 5, 'default': 1}}"));
    assert_int_equal(s->result.problems.errors, 1);
    author_set(s, "a", "/name", "'Still editable'");
    studio_save_and_reopen(s);
    assert_live(s, "a", "Car/speed", "1");
    assert_contains(studio_problems(s), "error on a: ");
    assert_contains(studio_problems(s), "the value is kept");
    author_refused(s, "{'op': 'set', 'id': 'b', 'path': '/components/Car/speed', 'value': 7}");
    author_edit(s, DECLARE(CAR));
    assert_live(s, "a", "Car/speed", "7");
    assert_string_equal(studio_problems(s), "");
}

static void lists_structs_and_enums_are_matched_part_by_part(void **state) {
    studio *s = *state;
    s->types = "'Bag': {'mood': {'type': 'enum', 'values': ['calm', 'cross']}, 'items': {'type':"
               "'list', 'of': {'type': 'struct', 'fields': {'n': 'i64', 'to': 'entity'}}}}";
    studio_open(s, "{'id': 'a', 'components': {'Bag': {}}}");
    game_set(s, "a", "Bag", "{'mood': 'cross', 'items': [{'n': '3', 'to': 'a'}]}");
    author_edit(s,
                DECLARE("'Bag': {'items': {'type': 'list', 'of': {'type': 'struct', 'fields':"
                        "{'to': 'entity', 'count': {'type': 'f32', 'was': 'n'}, 'new': 'bool'}}},"
                        "'mood': {'type': 'enum', 'values': ['calm', 'glad', 'cross']}}"));
    assert_live(s, "a", "Bag",
                "{'mood': 'cross', 'items': [{'to': 'a', 'count': 3, 'new': false}]}");
}

static void a_removed_type_leaves_the_world_and_stays_in_the_text(void **state) {
    studio *s = *state;
    open_cars(s);
    game_set(s, "c", "Car", "{}");
    ll_type_id id = ll_world_type(s->world, "Car");
    author_edit(s, DECLARE("'Car': null"));
    assert_changes(s, "/changed/0/path", "'/components/Car'");
    assert_missed(s, "[]");
    assert_int_equal(ll_world_type(s->world, "Car"), 0);
    assert_false(ll_entity_set(s->world, studio_entity(s, "a"), id, NULL));
    assert_false(ll_entity_has(s->world, studio_entity(s, "a"), id));
    assert_false(ll_entity_has(s->world, studio_entity(s, "c"), id));
    assert_contains(studio_problems(s), "warning on a: unknown component \"Car\"");
    author_edit(s, DECLARE(CAR));
    assert_int_equal(ll_world_type(s->world, "Car"), id);
    assert_live(s, "a", "Car/speed", "7");
}

static void a_bad_declaration_changes_nothing(void **state) {
    studio *s = *state;
    open_cars(s);
    assert_contains(author_refused(s, DECLARE("'Car': {}, 'Spin': {}")), "built-in");
    assert_contains(author_refused(s, DECLARE("'Spin': null")), "defined by code");
    assert_contains(author_refused(s, DECLARE("'Cra': null")), "did you mean \"Car\"");
    assert_contains(
        author_refused(s, DECLARE("'Car': {'a': 'f32', 'b': {'type': 'f32', 'was': 'a'}}")),
        "still a field named \"a\"");
    assert_contains(author_refused(s, "{'op': 'declare', 'types': [1]}"), "an object of types");
    assert_contains(author_refused(s, "{'op': 'declare', 'text': ' {}'}"), "an object of types");
    author_dry_run(s, DECLARE(RENAMED));
    assert_live(s, "a", "Car", "{'speed': 7, 'fuel': 50}");
    assert_false(ll_scene_unsaved(ll_link_scene(s->link)));
}

/* --- At random --- */

static const char *pick(test_random *random, const char *const *choices, size_t count) {
    return choices[test_below(random, (uint32_t)count)];
}

#define PICK(random, choices) pick(random, choices, LL_COUNT(choices))

static void write_declaration(test_random *random, ll_text *ops) {
    static const char *const NAMES[] = {"'Car'", "'Van'"};
    static const char *const FIELDS[] = {"'speed': {", "'pace': {'was': 'speed', ", "'other': {"};
    static const char *const KINDS[] = {"'f32'",    "'i16', 'max': 5",     "'u64'",  "'string'",
                                        "'entity'", "'list', 'of': 'i32'", "'vec3'", "'json'"};
    ll_text_printf(ops, "{'op': 'declare', 'types': {%s: ", PICK(random, NAMES));
    if (test_below(random, 5) == 0) {
        ll_text_add(ops, "null}}");
        return;
    }
    ll_text_printf(ops, "{'fuel': {'type': %s}, ", PICK(random, KINDS));
    ll_text_add(ops, PICK(random, FIELDS));
    ll_text_printf(ops, "'type': %s}}}}", PICK(random, KINDS));
}

static void write_op(test_random *random, ll_text *ops) {
    static const char *const IDS[] = {"a", "i", "i/m", "p.scene.json:m", "q.scene.json:r"};
    static const char *const PATHS[] = {"Car", "Van", "Car/speed", "Car/pace", "Van/fuel"};
    static const char *const VALUES[] = {"{}", "3", "9", "'a'", "[1, 2, 3]"};
    if (test_below(random, 2)) {
        write_declaration(random, ops);
        return;
    }
    ll_text_printf(ops, "{'op': 'set', 'id': '%s', ", PICK(random, IDS));
    ll_text_printf(ops, "'path': '/components/%s', ", PICK(random, PATHS));
    ll_text_printf(ops, "'value': %s}", PICK(random, VALUES));
}

/* The studio holds every edit, refusal and dry run against a fresh conversion. */
static void any_run_of_changes_converts_as_a_fresh_scene_does(void **state) {
    studio *s = *state;
    const char *seeds = getenv("LIVELINK_SEEDS");
    s->types = CAR;
    for (uint64_t seed = 0; seed < (seeds ? strtoull(seeds, NULL, 10) : 6); seed++) {
        test_random random = {seed};
        studio_put_scene(s, "q.scene.json", "{'id': 'r', 'components': {'Van': {'fuel': 'r'}}}");
        studio_put_scene(
            s, "p.scene.json",
            "{'id': 'r', 'components': {'Car': {'speed': 1}, 'Van': {'speed': 'm'}}},"
            "{'id': 'm', 'parent': 'r', 'components': {'Car#2': {'fuel': 8}, 'Car': {}}}");
        studio_open(s,
                    TWO_CARS ", {'id': 'i', 'prefab': 'p.scene.json',"
                             "'overrides': {'m': {'/components/Car/speed': 4}}},"
                             "{'id': 'l', 'components': {'Launcher': {'prefab': 'p.scene.json'}}}");
        for (int edit = 0; edit < 40; edit++) {
            ll_text ops = {0};
            for (uint32_t count = test_below(&random, 3) + 1; count-- > 0;) {
                write_op(&random, &ops);
                ll_text_add(&ops, count ? "," : "");
            }
            author_try(s, ops.data, test_below(&random, 4) == 0);
            ll_text_free(&ops);
        }
        /* A prefab that nothing uses is not opened again, and neither are its types. */
        author_try(s, "{'op': 'create', 'id': 'q', 'prefab': 'q.scene.json'}", false);
        ll_link_set_state(s->link, LL_STOPPED);
        uint64_t hash = ll_world_hash(s->world);
        studio_save_and_reopen(s);
        assert_int_equal(ll_world_hash(s->world), hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_new_type_wakes_the_components_that_waited_for_it),
        studio_test(the_game_keeps_its_state_through_a_change),
        studio_test(a_new_default_is_an_edit_to_those_that_leave_the_field_out),
        studio_test(a_value_waits_in_the_text_until_its_rename_is_declared),
        studio_test(a_rename_reaches_the_game_and_overrides_and_can_be_taken_back),
        studio_test(a_value_that_no_longer_fits_is_kept_and_flagged),
        studio_test(lists_structs_and_enums_are_matched_part_by_part),
        studio_test(a_removed_type_leaves_the_world_and_stays_in_the_text),
        studio_test(a_bad_declaration_changes_nothing),
        studio_test(any_run_of_changes_converts_as_a_fresh_scene_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
