/* References between entities, and the groups that are lists of them. */
#include "tests/unit/support/studio.h"

#define GUARDED "{'id': 'a', 'components': {'Health': {'guard': 'b'}}}, {'id': 'b'}"
#define LAUNCHER "{'id': 'l', 'components': {'Launcher': {'prefab': 'p.scene.json'}}}"
#define GROUPED                                              \
    "{'id': 'g', 'components': {'Maker': {'group': true}}}," \
    "{'id': 'x', 'parent': 'g'}, {'id': 'y', 'parent': 'g'}"

/* --- References --- */

static void entities_made_together_can_refer_to_each_other(void **state) {
    studio *s = *state;
    studio_open(s, "");
    author_edit(s, "{'op': 'create', 'id': 'a', 'components':"
                   "{'Health': {'guard': 'b', 'squad': ['b#x', 'a', 'b']}}},"
                   "{'op': 'create', 'id': 'b', 'components':"
                   "{'Health': {'guard': 'a'}, 'Maker': {'keys': ['x']}}}");
    assert_live(s, "a", "Health/guard", "'b'");
    assert_live(s, "b", "Health/guard", "'a'");
    assert_live(s, "a", "Health/squad", "['b#x', 'a', 'b']");
    assert_changes(s, "/created/0/components/Health/squad", "['b#x', 'a', 'b']");
}

static void a_reference_to_something_without_an_entity_is_null(void **state) {
    studio *s = *state;
    studio_open(s, GUARDED ", {'id': 'note', 'mode': 'stop'}");
    author_set(s, "a", "Health/guard", "'note'");
    assert_live(s, "a", "Health/guard", "null");
    assert_changes(s, "/changed",
                   "[{'guid': 'a', 'path': '/components/Health/guard', 'old': 'b', 'new': null}]");
    author_set(s, "a", "Health/guard", "'nobody'");
    assert_live(s, "a", "Health/guard", "null");
    assert_no_changes(s);
}

static void deleting_a_target_nulls_the_references_to_it(void **state) {
    studio *s = *state;
    studio_open(s, GUARDED ", {'id': 'c', 'components': {'Health': {'squad': ['a', 'b']}}}");
    author_delete(s, "b");
    assert_live(s, "a", "Health/guard", "null");
    assert_live(s, "c", "Health/squad", "['a', null]");
    const char *changes = s->result.changes.data;
    assert_contains(changes, "\"path\":\"/components/Health/guard\",\"old\":\"b\",\"new\":null");
    assert_contains(changes, "\"path\":\"/components/Health/squad/1\",\"old\":\"b\",\"new\":null");
}

static void restoring_a_target_rebinds_references_and_reruns_its_readers(void **state) {
    studio *s = *state;
    studio_open(s, GUARDED ", {'id': 'c', 'components': {'Probe':"
                           "{'reads': 'name', 'target': 'b'}}}");
    author_delete(s, "b");
    assert_live(s, "c", "Seen/text", "'none'");
    author_create(s, "'id': 'b'");
    assert_ran(s, "Probe@c");
    assert_live(s, "c", "Seen/text", "'b'");
    assert_live(s, "a", "Health/guard", "'b'");
    assert_contains(s->result.changes.data, "Health/guard\",\"old\":null,\"new\":\"b\"");
}

static void a_reference_follows_an_additional_entity_as_it_comes_and_goes(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'b'},"
                   "{'id': 'a', 'parent': 'b', 'components': {'Health': {'guard': 'b#x'}}}");
    author_set(s, "b", "Maker", "{'keys': ['x']}");
    assert_changes(s, "/changed/0/new", "'b#x'");
    author_unset(s, "b", "Maker");
    assert_changes(s, "/changed/0/old", "'b#x'");
    assert_live(s, "a", "Health/guard", "null");
}

static void a_reference_to_a_destroyed_entity_is_null_until_it_returns(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {}}}, {'id': 'b'}");
    game_destroy(s, "b");
    author_set(s, "a", "Health/guard", "'b'");
    assert_live(s, "a", "Health/guard", "null");
    author_delete(s, "b");
    author_create(s, "'id': 'b'");
    assert_live(s, "a", "Health/guard", "'b'");
}

static void a_target_that_comes_or_goes_leaves_the_games_own_reference(void **state) {
    studio *s = *state;
    studio_open(s, GUARDED);
    game_set(s, "a", "Health/guard", "'a'");
    author_delete(s, "b");
    author_create(s, "'id': 'b'");
    assert_live(s, "a", "Health/guard", "'a'");
    assert_overwritten(s, "[]");
}

static void a_patched_reference_leads_into_the_referrers_own_instance(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json",
                     "{'id': 'root', 'components': {'Health': {}}},"
                     "{'id': 'gun', 'parent': 'root'}");
    studio_open(s, LAUNCHER ", {'id': 'e', 'prefab': 'p.scene.json'},"
                            "{'id': 'a', 'components': {'Health': {}}}");
    game_instantiate(s, "p.scene.json:root", 2);
    author_set(s, "p.scene.json:root", "Health/guard", "'p.scene.json:gun'");
    assert_live(s, "~1", "Health/guard", "'~1/gun'");
    assert_live(s, "~2", "Health/guard", "'~2/gun'");
    assert_live(s, "e", "Health/guard", "'e/gun'");
    assert_live(s, "p.scene.json:root", "Health/guard", "'p.scene.json:gun'");
    author_set(s, "a", "Health/guard", "'p.scene.json:gun'");
    assert_live(s, "a", "Health/guard", "'p.scene.json:gun'");
}

/* --- Groups --- */

static void a_group_lists_its_root_and_then_all_that_is_converted_below(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'g', 'components': {'Maker': {'keys': ['z', 'k'], 'group': true}}},"
                   "{'id': 'x', 'parent': 'g', 'components': {'Maker': {'keys': ['k']}}},"
                   "{'id': 'note', 'parent': 'g', 'mode': 'stop'}, {'id': 'n', 'parent': 'note'},"
                   "{'id': 'y', 'parent': 'g'}, {'id': 'deep', 'parent': 'x'}");
    assert_group(s, "g", "['g', 'g#z', 'g#k', 'x', 'x#k', 'deep', 'y']");
    author_set(s, "deep", "Maker", "{'keys': ['k']}");
    author_set(s, "note", "/mode", "'convert'");
    assert_group(s, "g", "['g', 'g#z', 'g#k', 'x', 'x#k', 'deep', 'deep#k', 'note', 'n', 'y']");
    author_set(s, "x", "/mode", "'stop'");
    assert_group(s, "g", "['g', 'g#z', 'g#k', 'note', 'n', 'y']");
}

static void only_a_converter_gives_an_active_scene_object_a_group(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json", "{'id': 'root'}, {'id': 'gun', 'parent': 'root'}");
    studio_open(s, LAUNCHER ", {'id': 'e', 'prefab': 'p.scene.json'}");
    assert_int_equal(studio_count(s, &(ll_query_desc){.all = {"LinkedEntityGroup"}}), 0);
    author_set(s, "e", "Maker", "{'group': true}");
    assert_group(s, "e", "['e', 'e/gun']");
    author_set(s, "e", "Maker/group", "false");
    assert_lacks(s, "e", "LinkedEntityGroup");
}

static void members_that_the_game_added_to_a_group_stay(void **state) {
    studio *s = *state;
    studio_open(s, GROUPED ", {'id': 'pet'}");
    game_set(s, "g", "LinkedEntityGroup/value", "['g', 'x', 'y', 'pet']");
    author_edit(s, "{'op': 'move', 'id': 'y', 'parent': 'g', 'before': 'x'}");
    assert_group(s, "g", "['g', 'x', 'y', 'pet']");
    author_create(s, "'id': 'z', 'parent': 'g'");
    author_delete(s, "x");
    assert_group(s, "g", "['g', 'y', 'pet', 'z']");
    assert_overwritten(s, "[]");
}

static void a_group_that_the_game_left_alone_follows_a_reordering(void **state) {
    studio *s = *state;
    studio_open(s, GROUPED);
    author_edit(s, "{'op': 'move', 'id': 'y', 'parent': 'g', 'before': 'x'}");
    assert_group(s, "g", "['g', 'y', 'x']");
}

static void a_member_that_leaves_as_its_root_is_deleted_survives(void **state) {
    studio *s = *state;
    studio_open(s, GROUPED);
    ll_entity leaver = studio_entity(s, "x");
    author_edit(s, "{'op': 'move', 'id': 'x', 'parent': null}, {'op': 'delete', 'id': 'g'}");
    assert_gone(s, "g");
    assert_gone(s, "y");
    assert_true(ll_entity_alive(s->world, leaver));
    assert_lacks(s, "x", "Parent");
}

static void destroying_or_disabling_an_instance_takes_its_members_alone(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json",
                     "{'id': 'root'},"
                     "{'id': 'gun', 'parent': 'root', 'components': {'Maker': {'keys': ['k']}}}");
    studio_open(s, LAUNCHER);
    game_instantiate(s, "p.scene.json:root", 3);
    game_destroy(s, "~1");
    game_enable(s, "~2", false);
    assert_gone(s, "~1/gun");
    assert_gone(s, "~1/gun#k");
    assert_has(s, "~2/gun", "Disabled");
    assert_has(s, "~2/gun#k", "Disabled");
    assert_lacks(s, "~3/gun#k", "Disabled");
    assert_lacks(s, "p.scene.json:gun", "Disabled");
    game_enable(s, "~2", true);
    assert_lacks(s, "~2/gun#k", "Disabled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(entities_made_together_can_refer_to_each_other),
        studio_test(a_reference_to_something_without_an_entity_is_null),
        studio_test(deleting_a_target_nulls_the_references_to_it),
        studio_test(restoring_a_target_rebinds_references_and_reruns_its_readers),
        studio_test(a_reference_follows_an_additional_entity_as_it_comes_and_goes),
        studio_test(a_reference_to_a_destroyed_entity_is_null_until_it_returns),
        studio_test(a_target_that_comes_or_goes_leaves_the_games_own_reference),
        studio_test(a_patched_reference_leads_into_the_referrers_own_instance),
        studio_test(a_group_lists_its_root_and_then_all_that_is_converted_below),
        studio_test(only_a_converter_gives_an_active_scene_object_a_group),
        studio_test(members_that_the_game_added_to_a_group_stay),
        studio_test(a_group_that_the_game_left_alone_follows_a_reordering),
        studio_test(a_member_that_leaves_as_its_root_is_deleted_survives),
        studio_test(destroying_or_disabling_an_instance_takes_its_members_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
