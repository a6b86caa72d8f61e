/* Converters that fail, or break the rules. */
#include "tests/unit/support/studio.h"

#define FRAGILE "{'id': 'a', 'components': {'Fragile': {'value': 2}, 'Health': {}}}"

static void a_failing_converter_keeps_its_last_good_output(void **state) {
    studio *s = *state;
    studio_open(s, FRAGILE);
    author_edit(s, "{'op': 'set', 'id': 'a', 'path': '/components/Fragile/value', 'value': -1},"
                   "{'op': 'set', 'id': 'a', 'path': '/components/Health/hp', 'value': 5}");
    assert_live(s, "a", "Health/hp", "5");
    author_set(s, "a", "Fragile/value", "-2");
    assert_no_changes(s);
    assert_live(s, "a", "Mark/value", "2");
    assert_live(s, "a#part", "Mark/value", "2");
    assert_json(studio_stale(s), "['a']");
    author_set(s, "a", "Fragile/value", "3");
    assert_live(s, "a#part", "Mark/value", "3");
    assert_json(studio_stale(s), "[]");
    assert_string_equal(studio_problems(s), "");
}

static void a_failure_is_pinned_on_its_object_and_component(void **state) {
    studio *s = *state;
    studio_open(s, FRAGILE);
    author_set(s, "a", "Fragile/value", "-1");
    assert_int_equal(s->result.problems.errors, 1);
    const ll_error *error = &s->result.problems.list.items[0].error;
    assert_string_equal(error->path, "/components/Fragile");
    assert_string_equal(error->file, "main.scene.json");
    assert_string_equal(studio_problems(s), "error on a: cannot convert Fragile: -1 is negative\n");
    author_delete(s, "a");
    assert_string_equal(studio_problems(s), "");
}

static void what_builds_on_a_kept_output_still_verifies(void **state) {
    studio *s = *state;
    studio_open(s, FRAGILE ", {'id': 'g', 'components': {'Maker': {'group': true},"
                           "'Survey': {'reads': 'output', 'target': 'a', 'key': 'Mark'}}}");
    author_move(s, "a", "g");
    author_set(s, "a", "Fragile/value", "-1");
    assert_group(s, "g", "['g', 'a', 'a#part']");
    assert_live(s, "g", "Seen/text", "'2'");
    assert_json(studio_stale(s), "['a']");
}

static void a_first_run_that_fails_gives_nothing_and_remembers_its_reads(void **state) {
    studio *s = *state;
    studio_open(s,
                "{'id': 'a', 'components': {'Fragile': {'value': 2, 'needs': 'b'}}},{'id': 'b'}");
    assert_lacks(s, "a", "Mark");
    assert_gone(s, "a#part");
    author_set(s, "b", "Health", "{}");
    assert_ran(s, "Fragile@a");
    assert_live(s, "a", "Mark/value", "2");
    assert_string_equal(studio_problems(s), "");
}

static void a_warning_stands_beside_the_output_until_its_cause_goes(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'MeshRenderer': {'mesh': 'ship.glb'}}}");
    assert_contains(studio_problems(s), "warning on a: the file of the mesh \"ship.glb\" is");
    assert_live(s, "a", "RenderMesh/mesh", "'ship.glb'");
    assert_json(studio_stale(s), "[]");
    author_write_asset(s, "ship.glb", "");
    assert_string_equal(studio_problems(s), "");
}

static void a_dry_run_reports_a_failure_without_leaving_it(void **state) {
    studio *s = *state;
    studio_open(s, FRAGILE);
    author_dry_run(s, "{'op': 'set', 'id': 'a', 'path': '/components/Fragile/value', 'value': -1}");
    assert_int_equal(s->result.problems.errors, 1);
    assert_string_equal(studio_problems(s), "");
}

static bool add_twice(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_self(context), "Mark", NULL);
    ll_convert_add(context, ll_convert_self(context), "Mark", NULL);
    return true;
}

static bool add_mark(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_self(context), "Mark", &(probe_mark){9});
    return true;
}

static bool add_to_parent(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_parent(context, ll_convert_self(context)), "Mark", NULL);
    return true;
}

static bool add_unknown(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_self(context), "Marc", NULL);
    return true;
}

static bool fail_silently(ll_convert *context, const void *value) {
    (void)context;
    (void)value;
    return false;
}

static bool add_without_end(ll_convert *context, const void *value) {
    (void)value;
    char key[16];
    int count = 0;
    do
        (void)snprintf(key, sizeof key, "k%d", count++);
    while (!ll_guid_is_null(ll_convert_entity(context, key)));
    return true;
}

enum { TAGS = LL_ENTITY_COMPONENTS_MAX };

static bool add_every_tag(ll_convert *context, const void *value) {
    (void)value;
    for (int i = 0; i < TAGS; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "Tag%d", i);
        ll_convert_add(context, ll_convert_self(context), name, NULL);
    }
    return true;
}

static void offenders_module(ll_module *module) {
    probes_add_tag(module, &(ll_converter_desc){.type = "Twice", .convert = add_twice});
    probes_add_tag(module, &(ll_converter_desc){.type = "Rival", .convert = add_mark});
    probes_add_tag(module, &(ll_converter_desc){.type = "Meddler", .convert = add_to_parent});
    probes_add_tag(module, &(ll_converter_desc){.type = "Typo", .convert = add_unknown});
    probes_add_tag(module, &(ll_converter_desc){.type = "Mute", .convert = fail_silently});
    probes_add_tag(module, &(ll_converter_desc){.type = "Endless", .convert = add_without_end});
    probes_add_tag(module, &(ll_converter_desc){.type = "Hoarder", .convert = add_every_tag});
    for (int i = 0; i < TAGS; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "Tag%d", i);
        ll_module_add_type(module, &(ll_type_desc){.name = name});
    }
}

/* Returns the problems that adding the component causes. */
static const char *offend(studio *s, const char *component) {
    s->module = offenders_module;
    studio_open(s, "{'id': 'top'}, {'id': 'a', 'parent': 'top'}");
    author_set(s, "a", component, "{}");
    return studio_problems(s);
}

static void adding_a_type_twice_names_the_offender(void **state) {
    assert_string_equal(offend(*state, "Twice"),
                        "error on a: cannot convert Twice: Mark is added to \"a\" twice\n");
}

static void adding_another_converters_type_names_both_and_keeps_the_first(void **state) {
    studio *s = *state;
    assert_string_equal(offend(s, "Rival"), "");
    author_set(s, "a", "Fragile", "{'value': 2}");
    assert_string_equal(
        studio_problems(s),
        "error on a: Fragile adds Mark to \"a\", which has it from Rival already\n");
    assert_live(s, "a", "Mark/value", "9");
    author_unset(s, "a", "Rival");
    assert_live(s, "a", "Mark/value", "2");
    assert_string_equal(studio_problems(s), "");
}

static void writing_to_another_objects_entity_names_the_offender(void **state) {
    studio *s = *state;
    assert_contains(offend(s, "Meddler"),
                    "error on a: cannot convert Meddler: cannot add Mark to \"top\"");
    assert_lacks(s, "top", "Mark");
}

static void other_mistakes_say_what_they_are(void **state) {
    studio *s = *state;
    assert_contains(offend(s, "Typo"), "did you mean \"Mark\"");
    assert_contains(offend(s, "Mute"), "cannot convert Mute: it failed without giving a reason");
    assert_contains(offend(s, "Endless"), "a converter may add at most 65536 things");
    author_set(s, "top", "Maker", "{'keys': ['no spaces']}");
    assert_contains(studio_problems(s), "unlike \"no spaces\"");
}

static void an_entity_with_too_many_components_is_reported(void **state) {
    studio *s = *state;
    assert_contains(offend(s, "Hoarder"), "error on a: \"a\" has more than 256 components");
    assert_live(s, "a", "Parent/value", "'top'");
    assert_missed(s, "[]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_failing_converter_keeps_its_last_good_output),
        studio_test(a_failure_is_pinned_on_its_object_and_component),
        studio_test(what_builds_on_a_kept_output_still_verifies),
        studio_test(a_first_run_that_fails_gives_nothing_and_remembers_its_reads),
        studio_test(a_warning_stands_beside_the_output_until_its_cause_goes),
        studio_test(a_dry_run_reports_a_failure_without_leaving_it),
        studio_test(adding_a_type_twice_names_the_offender),
        studio_test(adding_another_converters_type_names_both_and_keeps_the_first),
        studio_test(writing_to_another_objects_entity_names_the_offender),
        studio_test(other_mistakes_say_what_they_are),
        studio_test(an_entity_with_too_many_components_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
