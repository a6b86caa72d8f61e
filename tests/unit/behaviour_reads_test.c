/* What makes a converter run again, and what does not. */
#include "tests/unit/support/studio.h"

#define PROBE(fields) "{'id': 'p', 'components': {'Probe': {" fields "}}}"
#define assert_seen(s, text) assert_live(s, "p", "Seen/text", "'" text "'")

static void an_edit_reruns_only_that_components_converters_and_its_readers(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {}, 'Maker': {}, 'Fragile': {},"
                   "'Probe': {'reads': 'health'}}}," PROBE("'reads': 'health', 'target': 'a'"));
    author_set(s, "a", "Fragile/value", "1");
    assert_ran(s, "Fragile@a");
    assert_int_equal(s->result.converted, 1);
    author_set(s, "a", "Health/hp", "5");
    assert_ran(s, "Probe@a Probe@p");
    assert_int_equal(s->result.converted, 2);
    assert_seen(s, "5");
}

static void a_converter_can_say_why_it_ran(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'target': 'a'") ", {'id': 'a', 'components': {'Health': {}}}");
    author_set(s, "a", "Health/hp", "5");
    const ll_bake *bake = ll_link_bake(s->link);
    ll_text why = {0};
    ll_baked_explain(bake, ll_bake_find(bake, ll_guid_parse("p")), &why);
    assert_json(studio_pick(s, why.data, "/0/because"), "'the scene was opened'");
    assert_json(studio_pick(s, why.data, "/1"),
                "{'component': 'Probe', 'phase': 'convert', 'revision': 1,"
                "'because': 'the Health of a changed', 'reads': ['the Health of a']}");
    ll_text_free(&why);
}

static void a_read_that_found_nothing_is_a_dependency(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'reads': 'health', 'target': 'a'"));
    author_create(s, "'id': 'a'");
    assert_ran(s, "");
    assert_seen(s, "none");
    author_set(s, "a", "Health", "{}");
    assert_seen(s, "100");
    author_set(s, "a", "Health/$enabled", "false");
    assert_seen(s, "none");
}

static void a_read_that_is_no_longer_made_is_forgotten(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'target': 'a'") ", {'id': 'a', 'components': {'Health': {}}}");
    author_set(s, "p", "Probe/target", "null");
    author_set(s, "a", "Health/hp", "5");
    assert_ran(s, "");
}

static void reading_children_follows_their_number_and_order_alone(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'reads': 'children'") ", {'id': 'x', 'parent': 'p'}");
    author_create(s, "'id': 'y', 'parent': 'p'");
    assert_seen(s, "x y");
    author_edit(s, "{'op': 'move', 'id': 'y', 'parent': 'p', 'before': 'x'}");
    assert_seen(s, "y x");
    author_create(s, "'id': 'deep', 'parent': 'x'");
    assert_ran(s, "");
    author_set(s, "x", "Health", "{}");
    assert_ran(s, "");
    author_edit(s, "{'op': 'create', 'id': 'z', 'parent': 'p'}, {'op': 'delete', 'id': 'z'}");
    assert_ran(s, "");
    author_move(s, "y", NULL);
    assert_seen(s, "x");
}

static void reading_the_children_of_a_deleted_object_finds_none(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'reads': 'children', 'target': 'a'") ", {'id': 'a'},"
                                                               "{'id': 'x', 'parent': 'a'}");
    author_delete(s, "a");
    assert_seen(s, "");
}

static void reading_the_parent_follows_a_move_but_not_the_parents_own(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'reads': 'parent'") ", {'id': 'a'}, {'id': 'b'}");
    author_move(s, "p", "a");
    assert_seen(s, "a");
    author_move(s, "a", "b");
    assert_ran(s, "");
}

static void reading_a_world_matrix_follows_every_ancestor(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'top'}, {'id': 'mid', 'parent': 'top'}, {'id': 'a', 'parent': 'mid'},"
                   "{'id': 'far', 'components': {'Transform': {'position': [100, 0, 0]}}}," PROBE(
                       "'reads': 'matrix', 'target': 'a'"));
    author_set(s, "a", "Transform/position/0", "1");
    author_set(s, "top", "Transform/position/0", "10");
    assert_seen(s, "x=11");
    author_move(s, "mid", "far");
    assert_seen(s, "x=101");
    author_set(s, "top", "Transform/position/0", "20");
    assert_ran(s, "");
    author_create(s, "'id': 'other', 'parent': 'mid'");
    assert_ran(s, "");
}

static void reading_a_name_follows_it(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'reads': 'name', 'target': 'a'") ", {'id': 'a'}");
    author_set(s, "a", "/name", "'Ship'");
    assert_seen(s, "Ship");
    author_set(s, "a", "/active", "false");
    assert_ran(s, "");
}

static void reading_activity_follows_the_ancestors_too(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'reads': 'active', 'target': 'a'") ", {'id': 'top'},"
                                                             "{'id': 'a', 'parent': 'top'}");
    author_set(s, "top", "/active", "false");
    assert_seen(s, "no");
    author_set(s, "a", "/name", "'Ship'");
    assert_ran(s, "");
    author_move(s, "a", NULL);
    assert_seen(s, "yes");
}

static void reading_a_tag_follows_its_presence(void **state) {
    studio *s = *state;
    studio_open(s, PROBE("'reads': 'has', 'key': 'Enemy'"));
    author_set(s, "p", "Enemy", "{}");
    assert_seen(s, "yes");
    author_unset(s, "p", "Enemy");
    assert_seen(s, "no");
}

static void every_reader_of_a_file_follows_its_change_removal_and_return(void **state) {
    studio *s = *state;
    memory_host_put(s->host, "art/a.txt", "one");
    studio_put_scene(
        s, "art/q.scene.json",
        "{'id': 'r', 'components': {'Probe': {'reads': 'content', 'asset': 'a.txt'}}}");
    studio_open(
        s,
        PROBE("'reads': 'exists', 'asset': 'art/a.txt#part'") ","
                                                              "{'id': 'e', 'prefab': "
                                                              "'art/q.scene.json',"
                                                              "'components': {'Launcher': "
                                                              "{'prefab': 'art/q.scene.json'}}}");
    author_write_asset(s, "art/a.txt", "two");
    assert_ran(s, "Probe@art/q.scene.json:r Probe@e");
    assert_live(s, "e", "Seen/text", "'two'");
    author_write_asset(s, "art/a.txt", NULL);
    assert_ran(s, "Probe@art/q.scene.json:r Probe@e Probe@p");
    assert_seen(s, "no");
    author_write_asset(s, "art/a.txt", "three");
    assert_seen(s, "yes");
    assert_live(s, "art/q.scene.json:r", "Seen/text", "'three'");
    author_write_asset(s, "art/a.txt", "three");
    assert_ran(s, "");
}

static void a_file_read_between_two_notices_is_not_mistaken_for_the_first(void **state) {
    studio *s = *state;
    memory_host_put(s->host, "a.txt", "one");
    studio_open(s, PROBE("'reads': 'content', 'asset': 'a.txt'"));
    memory_host_put(s->host, "a.txt", "two");
    author_set(s, "p", "Probe/key", "'again'");
    assert_seen(s, "two");
    author_write_asset(s, "a.txt", "one");
    assert_seen(s, "one");
}

/* The context is all that a converter is given, so each way to read is tried here. */
static void no_read_escapes_being_tracked(void **state) {
    static const char *const READS[] = {"health",  "has",    "parent",  "children",
                                        "name",    "active", "matrix",  "exists",
                                        "content", "output", "entities"};
    studio *s = *state;
    for (size_t i = 0; i < LL_COUNT(READS); i++) {
        memory_host_remove(s->host, "a.txt");
        studio_open(s, "{'id': 'top'}");
        author_edit(s,
                    "{'op': 'create', 'id': 'p', 'components': {'Survey': {'reads': '%s',"
                    "'target': 'a', 'key': 'Health', 'asset': 'a.txt'}}}",
                    READS[i]);
        char before[64];
        (void)snprintf(before, sizeof before, "%s", studio_live(s, "p", "Seen/text"));
        author_write_asset(s, "a.txt", "text");
        author_edit(s, "{'op': 'create', 'id': 'a', 'parent': 'top', 'components': {'Health': {},"
                       "'Transform': {'position': [1, 0, 0]}}}, {'op': 'create', 'parent': 'a'}");
        assert_string_not_equal(studio_live(s, "p", "Seen/text"), before);
    }
}

/* Gives each object that has children the sum of their converted x. */
static bool sum_children(ll_convert *context, const void *value) {
    (void)value;
    ll_guid self = ll_convert_self(context);
    const ll_guid *children = NULL;
    uint32_t count = ll_convert_children(context, self, &children);
    probe_mark sum = {0};
    probes_note(context, "Sum");
    for (uint32_t i = 0; i < count; i++) {
        const ll_vec3 *position = ll_convert_output(context, children[i], "Translation");
        if (position) sum.value += position->x;
    }
    if (count > 0) ll_convert_add(context, self, "Mark", &sum);
    return true;
}

static void sum_module(ll_module *module) {
    ll_module_add_converter(module, &(ll_converter_desc){.type = "Transform",
                                                         .convert = sum_children,
                                                         .phase = LL_PHASE_AFTER});
}

static void a_pass_over_every_object_is_tracked_and_reverted_like_any_converter(void **state) {
    studio *s = *state;
    s->module = sum_module;
    studio_open(s,
                "{'id': 'g'}, {'id': 'other'}, {'id': 'x', 'parent': 'g'},"
                "{'id': 'y', 'parent': 'g', 'components': {'Transform': {'position': [2, 0, 0]}}}");
    author_set(s, "x", "Transform/position/0", "3");
    assert_ran(s, "Sum@g Sum@x");
    assert_live(s, "g", "Mark/value", "5");
    author_set(s, "x", "Health", "{}");
    assert_ran(s, "");
    author_set(s, "y", "/mode", "'stop'");
    assert_live(s, "g", "Mark/value", "3");
    author_edit(s, "{'op': 'delete', 'id': 'x'}, {'op': 'delete', 'id': 'y'}");
    assert_lacks(s, "g", "Mark");
}

static void any_run_of_edits_gives_the_hash_of_a_clean_conversion(void **state) {
    studio *s = *state;
    studio_put_scene(s, "q.scene.json", "{'id': 'root'}, {'id': 'gun', 'parent': 'root'}");
    studio_open(s, PROBE("'reads': 'matrix', 'target': 'e/gun'") ", {'id': 'a'}");
    uint64_t first = ll_world_hash(s->world);
    author_create(s, "'id': 'e', 'parent': 'a', 'prefab': 'q.scene.json'");
    author_set(s, "a", "Launcher", "{'prefab': 'q.scene.json'}");
    author_set(s, "q.scene.json:gun", "Transform",
               "{'rotation': [10, 20, 30], 'scale': [1, 2, 3]}");
    author_set(s, "e/gun", "Maker", "{'keys': ['x', 'y']}");
    author_set(s, "a", "/active", "false");
    author_edit(s, "{'op': 'duplicate', 'id': 'e'}");
    author_edit(s, "{'op': 'move', 'id': 'p', 'parent': 'e/gun'}");
    author_set(s, "a", "Transform/position", "[1, 2, 3]");
    uint64_t edited = ll_world_hash(s->world);
    assert_int_not_equal(edited, first);
    studio_save_and_reopen(s);
    assert_int_equal(ll_world_hash(s->world), edited);
}

static ll_link_work work_of_edits(studio *s, int bystanders) {
    ll_text objects = {0};
    ll_text_add(&objects, PROBE("'target': 'a'") ", {'id': 'a', 'components': {'Health': {}}}");
    for (int i = 0; i < bystanders; i++)
        ll_text_printf(&objects, ", {'id': 'o%d', 'components': {'Health': {}, 'Probe': {}}}", i);
    studio_open(s, objects.data);
    ll_text_free(&objects);
    ll_link_work before = ll_link_get_work(s->link);
    author_set(s, "a", "Health/hp", "5");
    author_create(s, "'id': 'b', 'parent': 'a'");
    author_set(s, "a", "Transform/position/0", "5");
    author_set(s, "a", "/active", "false");
    author_delete(s, "a");
    ll_link_work after = ll_link_get_work(s->link);
    return (ll_link_work){after.objects - before.objects, after.entities - before.entities,
                          after.chunks - before.chunks};
}

static void an_edit_costs_the_same_in_a_scene_of_any_size(void **state) {
    ll_link_work small = work_of_edits(*state, 300);
    ll_link_work large = work_of_edits(*state, 3000);
    assert_in_range(small.objects, 1, 100);
    assert_int_equal(large.objects, small.objects);
    assert_int_equal(large.entities, small.entities);
    assert_in_range(large.chunks, 1, small.chunks + 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(an_edit_reruns_only_that_components_converters_and_its_readers),
        studio_test(a_converter_can_say_why_it_ran),
        studio_test(a_read_that_found_nothing_is_a_dependency),
        studio_test(a_read_that_is_no_longer_made_is_forgotten),
        studio_test(reading_children_follows_their_number_and_order_alone),
        studio_test(reading_the_children_of_a_deleted_object_finds_none),
        studio_test(reading_the_parent_follows_a_move_but_not_the_parents_own),
        studio_test(reading_a_world_matrix_follows_every_ancestor),
        studio_test(reading_a_name_follows_it),
        studio_test(reading_activity_follows_the_ancestors_too),
        studio_test(reading_a_tag_follows_its_presence),
        studio_test(every_reader_of_a_file_follows_its_change_removal_and_return),
        studio_test(a_file_read_between_two_notices_is_not_mistaken_for_the_first),
        studio_test(no_read_escapes_being_tracked),
        studio_test(a_pass_over_every_object_is_tracked_and_reverted_like_any_converter),
        studio_test(any_run_of_edits_gives_the_hash_of_a_clean_conversion),
        studio_test(an_edit_costs_the_same_in_a_scene_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
