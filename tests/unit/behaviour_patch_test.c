/* How finely an edit is written into the world, and what happens where the game disagrees. */
#include "tests/unit/support/studio.h"

#define SHIP "{'id': 'a', 'components': {'Health': {'hp': 80}, 'Spin': {'speed': 0}}}"

/* --- What is written --- */

static void an_edit_leaves_other_components_as_the_game_has_them(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_set(s, "a", "Health/hp", "7");
    author_set(s, "a", "Spin/speed", "30");
    assert_live(s, "a", "Health/hp", "7");
    assert_live(s, "a", "Spin/speed", "30");
    assert_changes(s, "/changed",
                   "[{'guid': 'a', 'path': '/components/Spin/speed', 'old': 0, 'new': 30}]");
}

static void an_edit_leaves_other_fields_and_axes_as_the_game_has_them(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_set(s, "a", "Health/hp", "7");
    game_set(s, "a", "Translation/value/1", "9");
    author_set(s, "a", "Health/armor", "3");
    assert_live(s, "a", "Health", "{'hp': 7, 'armor': 3, 'guard': null, 'squad': []}");
    author_set(s, "a", "Transform/position", "[4, 0, 0]");
    assert_live(s, "a", "Translation/value", "[4, 9, 0]");
    assert_live(s, "a", "LocalToWorld/value/13", "9");
    assert_overwritten(s, "[]");
}

static void the_author_wins_a_leaf_and_is_told_what_it_held(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_set(s, "a", "Health/hp", "7");
    game_set(s, "a", "Health/armor", "2");
    author_set(s, "a", "Health", "{'hp': 50, 'armor': 2}");
    assert_live(s, "a", "Health/hp", "50");
    assert_overwritten(
        s, "[{'guid': 'a', 'path': '/components/Health/hp', 'runtime': 7, 'authored': 50}]");
    assert_missed(s, "[]");
}

#define SET_HP "{'ops': [{'op': 'set', 'id': 'a', 'path': '/components/Health/hp', 'value': %d}]}"

static void a_disagreement_can_be_settled_either_way(void **state) {
    (void)state;
    rig *rig = rig_create("{'id': 'a', 'components': {'Health': {'hp': 80}}}");
    peer *client = peer_open(rig, false);
    peer_call(client, "world.edit", SET_HP, 7);
    peer_call(client, "scene.edit", SET_HP, 50);
    assert_reply(client, "/result/overwritten/0/runtime", "7");
    peer_call(client, "world.edit", SET_HP, 7);
    peer_call(client, "scene.keep", "{'entity': 'a'}");
    peer_call(client, "scene.get", "{'id': 'a'}");
    assert_reply(client, "/result/components/Health/hp", "7");
    peer_call(client, "world.edit", SET_HP, 1);
    peer_call(client, "world.reset", "{'entity': 'a'}");
    peer_call(client, "world.get", "{'entity': 'a'}");
    assert_reply(client, "/result/components/Health/hp", "7");
    rig_destroy(rig);
}

static void a_rotation_is_overwritten_whole(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_set(s, "a", "Rotation/value", "[1, 0, 0, 0]");
    author_set(s, "a", "Transform/rotation", "[0, 180, 0]");
    assert_live(s, "a", "Rotation/value", "[0, 1, 0, 0]");
    assert_overwritten(s, "[{'guid': 'a', 'path': '/components/Rotation/value',"
                          "'runtime': [1, 0, 0, 0], 'authored': [0, 1, 0, 0]}]");
}

static void a_name_that_the_game_gave_is_reported_when_overwritten(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_set(s, "a", "/name", "'Wreck'");
    author_set(s, "a", "Health/hp", "1");
    assert_live(s, "a", "/name", "'Wreck'");
    author_set(s, "a", "/name", "'Ship'");
    assert_overwritten(s,
                       "[{'guid': 'a', 'path': '/name', 'runtime': 'Wreck', 'authored': 'Ship'}]");
}

static void a_reconversion_with_an_equal_result_writes_nothing(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Probe': {'reads': 'has', 'key': 'Health'},"
                   "'Health': {'guard': 'a'}, 'Transform': {'rotation': [0, 90, 0]}}}");
    game_set(s, "a", "Seen/text", "'played'");
    game_set(s, "a", "Rotation/value", "[1, 0, 0, 0]");
    uint64_t hash = ll_world_hash(s->world);
    author_set(s, "a", "Probe/target", "'a'");
    assert_ran(s, "Probe@a");
    assert_no_changes(s);
    author_set(s, "a", "Transform/rotation", "[0, 450, 0]");
    assert_int_equal(s->result.converted, 1);
    assert_no_changes(s);
    assert_int_equal(ll_world_hash(s->world), hash);
}

static void removing_a_component_takes_only_its_own_output(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Fragile': {'value': 2}, 'Probe': {}}}");
    author_unset(s, "a", "Fragile");
    assert_changes(s, "",
                   "{'created': [], 'destroyed': ['a#part'], 'changed':"
                   "[{'guid': 'a', 'path': '/components/Mark', 'old': {'value': 2}}]}");
    assert_lacks(s, "a", "Mark");
    assert_has(s, "a", "Seen");
}

static void one_converter_can_take_over_a_type_from_another(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Probe': {'reads': 'active'}}}");
    author_edit(s, "{'op': 'unset', 'id': 'a', 'path': '/components/Probe'},"
                   "{'op': 'set', 'id': 'a', 'path': '/components/Survey',"
                   "'value': {'reads': 'name'}}");
    assert_changes(s, "/changed",
                   "[{'guid': 'a', 'path': '/components/Seen/text', 'old': 'yes', 'new': 'a'}]");
    assert_live(s, "a", "Seen/text", "'a'");
    assert_string_equal(studio_problems(s), "");
}

#define MIXED_OPS                                                             \
    "{'op': 'delete', 'id': 'b'}, {'op': 'create', 'id': 'c', 'components': " \
    "{'Launcher': {'prefab': 'p.scene.json'}}},"                              \
    "{'op': 'unset', 'id': 'a', 'path': '/components/Spin'},"                 \
    "{'op': 'set', 'id': 'a', 'path': '/components/Enemy', 'value': {}},"     \
    "{'op': 'set', 'id': 'a', 'path': '/components/Health/guard', 'value': 'c'}"

static void a_mixed_edit_lands_wholly_or_not_at_all(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json", "{'id': 'root'}");
    studio_open(s, SHIP ", {'id': 'b'}");
    uint64_t hash = ll_world_hash(s->world);
    author_refused(s, MIXED_OPS ", {'op': 'set', 'id': 'b', 'path': '/name', 'value': 'Gone'}");
    assert_int_equal(ll_world_hash(s->world), hash);
    author_edit(s, MIXED_OPS);
    assert_gone(s, "b");
    assert_lacks(s, "a", "Spin");
    assert_has(s, "a", "Enemy");
    assert_live(s, "a", "Health/guard", "'c'");
    assert_live(s, "c", "Launcher/prefab", "'p.scene.json:root'");
}

static void a_dry_run_tells_the_changes_and_makes_none(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json", "{'id': 'root'}");
    studio_open(s, SHIP ", {'id': 'b', 'components': {'Maker': {'keys': ['x'], 'group': true}}}");
    uint64_t hash = ll_world_hash(s->world);
    author_dry_run(s, MIXED_OPS);
    assert_changes(s, "/destroyed", "['b', 'b#x']");
    assert_int_equal(ll_world_hash(s->world), hash);
    assert_int_equal(ll_link_revision(s->link), 0);
    author_edit(s, MIXED_OPS);
    assert_alive(s, "p.scene.json:root");
}

static void an_absent_scale_diffs_as_one(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    assert_lacks(s, "a", "NonUniformScale");
    game_set(s, "a", "NonUniformScale", "{'value': [1, 5, 1]}");
    author_set(s, "a", "Transform/scale/0", "2");
    assert_live(s, "a", "NonUniformScale/value", "[2, 5, 1]");
    assert_overwritten(s, "[]");
    author_set(s, "a", "Transform/scale/0", "1");
    assert_live(s, "a", "NonUniformScale/value", "[1, 5, 1]");
    assert_overwritten(s, "[]");
}

static void a_scale_of_one_leaves_no_component(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    author_set(s, "a", "Transform/scale/2", "3");
    assert_live(s, "a", "NonUniformScale/value", "[1, 1, 3]");
    author_set(s, "a", "Transform/scale/2", "1");
    assert_lacks(s, "a", "NonUniformScale");
}

/* --- What the game destroyed or added --- */

static void an_edit_of_a_destroyed_entity_is_reported_and_it_stays_dead(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_destroy(s, "a");
    author_set(s, "a", "Health/hp", "5");
    assert_missed(s, "[{'guid': 'a'}]");
    assert_gone(s, "a");
    ll_link_set_state(s->link, LL_STOPPED);
    assert_live(s, "a", "Health/hp", "5");
}

static void a_destroyed_entity_is_shown_as_such_and_can_be_brought_back(void **state) {
    (void)state;
    rig *rig = rig_create("{'id': 'a', 'components': {'Health': {}}},"
                          "{'id': 'b', 'components': {'Health': {'guard': 'a'}}}");
    peer *client = peer_open(rig, false);
    peer_call(client, "world.edit", "{'ops': [{'op': 'delete', 'id': 'a'}]}");
    peer_call(client, "scene.edit", SET_HP, 5);
    assert_reply(client, "/result/missed", "[{'guid': 'a'}]");
    peer_call(client, "world.differences", "{}");
    assert_reply(client, "/result/destroyed", "['a']");
    peer_call(client, "world.reset", "{'entity': 'a'}");
    peer_call(client, "world.get", "{'entity': 'a'}");
    assert_reply(client, "/result/components/Health/hp", "5");
    peer_call(client, "world.get", "{'entity': 'b'}");
    assert_reply(client, "/result/components/Health/guard", "'a'");
    rig_destroy(rig);
}

static void deleting_a_destroyed_entity_is_fine_and_restoring_makes_it_afresh(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_destroy(s, "a");
    author_delete(s, "a");
    assert_changes(s, "/destroyed", "['a']");
    assert_missed(s, "[]");
    author_create(s, "'id': 'a', 'components': {'Health': {'hp': 80}}");
    assert_live(s, "a", "Health/hp", "80");
}

static void a_component_that_the_game_removed_stays_absent_and_is_reported(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_unset(s, "a", "Health");
    author_set(s, "a", "Health/hp", "5");
    assert_missed(s, "[{'guid': 'a', 'path': '/components/Health'}]");
    assert_lacks(s, "a", "Health");
    author_unset(s, "a", "Health");
    assert_missed(s, "[{'guid': 'a', 'path': '/components/Health'}]");
    assert_lacks(s, "a", "Health");
}

static void a_component_that_the_game_added_stays(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_set(s, "a", "Inventory", "{'slots': [4]}");
    author_set(s, "a", "Enemy", "{}");
    author_unset(s, "a", "Health");
    assert_live(s, "a", "Inventory/slots", "[4]");
}

static void baking_a_component_that_the_game_added_overwrites_and_reports_it(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_set(s, "a", "Inventory", "{'slots': [4]}");
    author_set(s, "a", "Inventory", "{'slots': [1, 2]}");
    assert_live(s, "a", "Inventory/slots", "[1, 2]");
    assert_overwritten(s, "[{'guid': 'a', 'path': '/components/Inventory',"
                          "'runtime': {'slots': [4]}, 'authored': {'slots': [1, 2]}}]");
}

static void removing_a_component_that_the_game_changed_reports_its_value(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Inventory': {}}}");
    game_set(s, "a", "Inventory/slots", "[4]");
    author_unset(s, "a", "Inventory");
    assert_lacks(s, "a", "Inventory");
    assert_overwritten(
        s, "[{'guid': 'a', 'path': '/components/Inventory', 'runtime': {'slots': [4]}}]");
}

static void the_games_children_follow_their_parent_and_are_detached_where_they_stand(void **state) {
    studio *s = *state;
    studio_open(s, SHIP);
    game_edit(s, "{'op': 'create', 'parent': 'a', 'components':"
                 "{'Translation': {'value': [1, 0, 0]}}}");
    author_set(s, "a", "Transform/position/0", "4");
    assert_live(s, "~1", "Parent/value", "'a'");
    assert_live(s, "~1", "LocalToWorld/value/12", "5");
    author_delete(s, "a");
    assert_lacks(s, "~1", "Parent");
    assert_live(s, "~1", "Translation/value", "[5, 0, 0]");
    assert_live(s, "~1", "LocalToWorld/value/12", "5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(an_edit_leaves_other_components_as_the_game_has_them),
        studio_test(an_edit_leaves_other_fields_and_axes_as_the_game_has_them),
        studio_test(the_author_wins_a_leaf_and_is_told_what_it_held),
        studio_test(a_disagreement_can_be_settled_either_way),
        studio_test(a_rotation_is_overwritten_whole),
        studio_test(a_name_that_the_game_gave_is_reported_when_overwritten),
        studio_test(a_reconversion_with_an_equal_result_writes_nothing),
        studio_test(removing_a_component_takes_only_its_own_output),
        studio_test(one_converter_can_take_over_a_type_from_another),
        studio_test(a_mixed_edit_lands_wholly_or_not_at_all),
        studio_test(a_dry_run_tells_the_changes_and_makes_none),
        studio_test(an_absent_scale_diffs_as_one),
        studio_test(a_scale_of_one_leaves_no_component),
        studio_test(an_edit_of_a_destroyed_entity_is_reported_and_it_stays_dead),
        studio_test(a_destroyed_entity_is_shown_as_such_and_can_be_brought_back),
        studio_test(deleting_a_destroyed_entity_is_fine_and_restoring_makes_it_afresh),
        studio_test(a_component_that_the_game_removed_stays_absent_and_is_reported),
        studio_test(a_component_that_the_game_added_stays),
        studio_test(baking_a_component_that_the_game_added_overwrites_and_reports_it),
        studio_test(removing_a_component_that_the_game_changed_reports_its_value),
        studio_test(the_games_children_follow_their_parent_and_are_detached_where_they_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
