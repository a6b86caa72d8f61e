/* The templates that prefab fields declare, and the instances that the game spawns from them. */
#include "tests/unit/support/studio.h"

#define P "p.scene.json:"
#define Q "q.scene.json:"
#define LAUNCHES(file) "'components': {'Launcher': {'prefab': '" file ".scene.json'}}"

/* The prefab p: a root that is guarded by its gun. The object l declares it. */
static studio *open_template(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json",
                     "{'id': 'root', 'components': {'Health': {'guard': 'gun'}}},"
                     "{'id': 'gun', 'parent': 'root', 'components': {'MeshRenderer': {}}}");
    studio_open(s, "{'id': 'l', " LAUNCHES("p") "}");
    return s;
}

static studio *open_with_two_instances(void **state) {
    studio *s = open_template(state);
    game_instantiate(s, P "root", 2);
    return s;
}

static uint32_t count_templates(studio *s) {
    return studio_count(s, &(ll_query_desc){.all = {"Prefab"}, .include_disabled = true});
}

/* --- Templates --- */

static void one_hidden_template_lasts_until_its_last_referrer_lets_go(void **state) {
    studio *s = open_template(state);
    ll_entity root = studio_entity(s, P "root");
    author_create(s, "'id': 'm', " LAUNCHES("p"));
    assert_int_equal(count_templates(s), 2);
    assert_int_equal(studio_count(s, &(ll_query_desc){.all = {"Health"}}), 0);
    author_delete(s, "l");
    assert_true(ll_entity_alive(s->world, root));
    author_set(s, "m", "Launcher/prefab", "null");
    assert_int_equal(count_templates(s), 0);
    author_set(s, "m", "Launcher/prefab", "'p.scene.json'");
    assert_group(s, P "root", "['" P "root', '" P "gun']");
}

static void a_template_survives_being_handed_between_referrers(void **state) {
    studio *s = open_template(state);
    ll_entity root = studio_entity(s, P "root");
    author_edit(s, "{'op': 'delete', 'id': 'l'}, {'op': 'create', 'id': 'm', " LAUNCHES("p") "}");
    assert_changes(s, "/destroyed", "['l']");
    assert_true(ll_entity_alive(s->world, root));
}

static void a_template_survives_being_handed_to_a_new_template(void **state) {
    studio *s = open_with_two_instances(state);
    ll_entity root = studio_entity(s, P "root");
    studio_put_scene(s, "q.scene.json", "{'id': 'root', " LAUNCHES("p") "}");
    author_edit(s, "{'op': 'set', 'id': 'l', 'path': '/components/Launcher/prefab',"
                   "'value': 'q.scene.json'},"
                   "{'op': 'set', 'id': '" P "root', 'path': '/components/Health/hp', 'value': 5}");
    assert_changes(s, "/destroyed", "[]");
    assert_true(ll_entity_alive(s->world, root));
    assert_live(s, "~1", "Health/hp", "5");
}

static void a_switched_off_or_unconverted_field_declares_nothing(void **state) {
    studio *s = open_template(state);
    author_set(s, "l", "Launcher/$enabled", "false");
    assert_int_equal(count_templates(s), 0);
    author_set(s, "l", "Launcher/$enabled", "true");
    author_set(s, "l", "/active", "false");
    assert_int_equal(count_templates(s), 2);
    author_set(s, "l", "/mode", "'stop'");
    assert_int_equal(count_templates(s), 0);
}

static void a_templates_group_is_depth_first_with_additional_entities(void **state) {
    studio *s = open_template(state);
    studio_put_scene(s, "q.scene.json", "{'id': 'top'}, {'id': 'tip', 'parent': 'top'}");
    author_create(s, "'id': 'hat', 'parent': '" P "root'");
    author_create(s, "'id': 'sight', 'parent': '" P "gun', 'prefab': 'q.scene.json'");
    author_set(s, P "gun", "Maker", "{'keys': ['k']}");
    assert_group(s, P "root",
                 "['" P "root', '" P "gun', '" P "gun#k', '" P "sight', '" P "sight/tip',"
                 "'" P "hat']");
    assert_has(s, P "gun#k", "Prefab");
    assert_lacks(s, P "sight", "LinkedEntityGroup");
    assert_gone(s, Q "top");
}

static void prefabs_that_name_each_other_come_and_go_together(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json", "{'id': 'root', " LAUNCHES("q") "}");
    studio_put_scene(s, "q.scene.json", "{'id': 'root', " LAUNCHES("p") "}");
    studio_open(s, "{'id': 'l', " LAUNCHES("p") "}");
    assert_live(s, P "root", "Launcher/prefab", "'" Q "root'");
    assert_live(s, Q "root", "Launcher/prefab", "'" P "root'");
    author_set(s, "l", "Launcher/prefab", "'q.scene.json'");
    assert_changes(s, "/destroyed", "[]");
    author_dry_run(s, "{'op': 'delete', 'id': 'l'}");
    assert_int_equal(count_templates(s), 2);
    author_delete(s, "l");
    assert_int_equal(ll_world_entity_count(s->world), 0);
    author_create(s, "'id': 'l', " LAUNCHES("q"));
    assert_int_equal(count_templates(s), 2);
}

static void a_prefab_can_spawn_itself(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json", "{'id': 'root', " LAUNCHES("p") "}");
    studio_open(s, "{'id': 'l', " LAUNCHES("p") "}");
    game_instantiate(s, P "root", 1);
    author_set(s, P "root", "Launcher/rate", "2");
    assert_live(s, "~1", "Launcher", "{'prefab': '" P "root', 'rate': 2}");
    author_delete(s, "l");
    assert_int_equal(count_templates(s), 0);
}

static void declared_types_carry_references_and_prefabs_in_lists_and_structs(void **state) {
    studio *s = *state;
    s->types = "'Waves': {'waves': {'type': 'list', 'of': {'type': 'struct', 'fields':"
               "{'at': {'type': 'entity'}, 'of': {'type': 'list', 'of': {'type': 'prefab'}}}}},"
               "'boss': {'type': 'struct', 'fields': {'is': {'type': 'prefab'}}}}";
    studio_put_scene(s, "p.scene.json", "{'id': 'root'}");
    studio_put_scene(s, "q.scene.json", "{'id': 'root'}");
    studio_open(s, "{'id': 'gate'}, {'id': 'a', 'components': {'Waves':"
                   "{'waves': [{'at': 'gate', 'of': [null, 'p.scene.json']}]}}}");
    assert_live(s, "a", "Waves/waves", "[{'at': 'gate', 'of': [null, '" P "root']}]");
    author_set(s, "a", "Waves/boss/is", "'q.scene.json'");
    assert_live(s, "a", "Waves/boss/is", "'" Q "root'");
    author_delete(s, "gate");
    assert_changes(s, "/changed/0/path", "'/components/Waves/waves/0/at'");
    author_set(s, "a", "Waves/waves", "[]");
    assert_changes(s, "/destroyed", "['" P "root']");
}

static void the_top_of_an_inactive_branch_in_a_prefab_has_a_group(void **state) {
    studio *s = open_with_two_instances(state);
    author_create(s, "'id': 'sight', 'parent': '" P "gun'");
    author_set(s, P "gun", "/active", "false");
    assert_group(s, P "gun", "['" P "gun', '" P "sight']");
    assert_group(s, "~1/gun", "['~1/gun', '~1/sight']");
    game_instantiate(s, P "root", 1);
    game_enable(s, "~3/gun", true);
    assert_lacks(s, "~3/sight", "Disabled");
    assert_has(s, "~2/sight", "Disabled");
    author_set(s, P "gun", "/active", "true");
    assert_lacks(s, "~2/sight", "Disabled");
    assert_lacks(s, "~2/gun", "LinkedEntityGroup");
}

/* --- Instantiating --- */

static void an_instance_is_the_group_without_the_tag_and_with_its_own_references(void **state) {
    studio *s = open_with_two_instances(state);
    assert_group(s, "~2", "['~2', '~2/gun']");
    assert_live(s, "~2", "Health/guard", "'~2/gun'");
    assert_live(s, "~2/gun", "Parent/value", "'~2'");
    assert_int_equal(count_templates(s), 2);
    assert_int_equal(studio_count(s, &(ll_query_desc){.all = {"RenderMesh"}}), 2);
}

static void a_copy_of_a_scene_entity_does_not_follow_its_object(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {'hp': 5}}}");
    game_instantiate(s, "a", 1);
    author_set(s, "a", "Health/hp", "6");
    author_delete(s, "a");
    assert_live(s, "~1", "Health/hp", "5");
}

/* --- Editing a prefab during play --- */

static void values_and_components_reach_present_and_future_instances(void **state) {
    studio *s = open_with_two_instances(state);
    game_instantiate(s, "~2", 1);
    author_set(s, P "gun", "MeshRenderer/color", "[1, 0, 0, 1]");
    author_set(s, P "gun", "Enemy", "{}");
    author_set(s, P "gun", "/name", "'Cannon'");
    game_instantiate(s, P "root", 1);
    const char *guns[] = {"p.scene.json:gun", "~1/gun", "~2/gun", "~3/gun", "~4/gun"};
    for (size_t i = 0; i < LL_COUNT(guns); i++) {
        assert_live(s, guns[i], "RenderMesh/color", "[1, 0, 0, 1]");
        assert_live(s, guns[i], "/name", "'Cannon'");
        assert_has(s, guns[i], "Enemy");
    }
    author_unset(s, P "gun", "MeshRenderer");
    for (size_t i = 0; i < LL_COUNT(guns); i++)
        assert_lacks(s, guns[i], "RenderMesh");
}

static void an_instance_keeps_the_leaves_that_it_changed_itself(void **state) {
    studio *s = open_with_two_instances(state);
    game_set(s, "~1", "Translation/value", "[7, 0, 0]");
    game_set(s, "~1", "NonUniformScale", "{'value': [1, 1, 9]}");
    game_set(s, "~1", "Inventory", "{'slots': [4]}");
    game_unset(s, "~1", "Health");
    author_set(s, P "root", "Inventory", "{'slots': [1]}");
    author_set(s, P "root", "Health/hp", "5");
    author_set(s, P "root", "Transform", "{'position': [1, 2, 0], 'scale': [3, 3, 3]}");
    assert_live(s, "~1", "Translation/value", "[7, 2, 0]");
    assert_live(s, "~1", "NonUniformScale/value", "[3, 3, 9]");
    assert_live(s, "~1", "Inventory/slots", "[4]");
    assert_lacks(s, "~1", "Health");
    assert_live(s, "~2", "Translation/value", "[1, 2, 0]");
    assert_live(s, "~2/gun", "LocalToWorld/value/13", "2");
    assert_overwritten(s, "[]");
}

static void each_instance_gets_its_own_copy_of_a_new_child(void **state) {
    studio *s = open_with_two_instances(state);
    author_create(s, "'id': 'hat', 'parent': '" P "root', 'components':"
                     "{'Health': {'guard': '" P "gun'}, 'Maker': {'keys': ['k']}}");
    assert_group(s, "~1", "['~1', '~1/gun', '~1/hat', '~1/hat#k']");
    assert_live(s, "~1/hat", "Health/guard", "'~1/gun'");
    assert_live(s, "~2/hat", "Parent/value", "'~2'");
    assert_lacks(s, "~2/hat", "Prefab");
    author_set(s, P "hat", "Health/hp", "5");
    assert_live(s, "~2/hat", "Health/hp", "5");
    game_destroy(s, "~1");
    assert_gone(s, "~1/hat#k");
}

static void instances_lose_a_deleted_child_and_regain_a_restored_one(void **state) {
    studio *s = open_with_two_instances(state);
    author_delete(s, P "gun");
    assert_gone(s, "~1/gun");
    assert_group(s, "~1", "['~1']");
    assert_live(s, "~1", "Health/guard", "null");
    game_instantiate(s, P "root", 1);
    author_create(s, "'id': 'gun', 'parent': '" P "root'");
    assert_group(s, "~1", "['~1', '~1/gun']");
    assert_live(s, "~1", "Health/guard", "'~1/gun'");
    assert_live(s, "~3", "Health/guard", "'~3/gun'");
    assert_live(s, "~3/gun", "Parent/value", "'~3'");
}

static void a_disabled_instance_stays_wholly_disabled(void **state) {
    studio *s = open_with_two_instances(state);
    author_set(s, P "gun", "/active", "false");
    game_enable(s, "~1", false);
    author_set(s, P "gun", "/active", "true");
    author_create(s, "'id': 'hat', 'parent': '" P "root'");
    assert_has(s, "~1/gun", "Disabled");
    assert_has(s, "~1/hat", "Disabled");
    assert_lacks(s, "~2/gun", "Disabled");
    assert_lacks(s, "~2/hat", "Disabled");
}

static void a_child_added_as_the_root_is_activated_is_enabled(void **state) {
    studio *s = open_with_two_instances(state);
    author_set(s, P "root", "/active", "false");
    assert_has(s, "~1/gun", "Disabled");
    author_edit(s, "{'op': 'create', 'id': 'hat', 'parent': '" P "root'},"
                   "{'op': 'set', 'id': '" P "root', 'path': '/active', 'value': true}");
    assert_lacks(s, "~1/gun", "Disabled");
    assert_lacks(s, "~1/hat", "Disabled");
}

static void a_member_spawned_alone_follows_values_but_not_the_prefabs_shape(void **state) {
    studio *s = open_template(state);
    author_set(s, P "gun", "Maker", "{'group': true}");
    author_set(s, P "gun", "Health", "{}");
    game_instantiate(s, P "gun", 1);
    author_set(s, P "gun", "Health", "{'hp': 5, 'guard': '" P "root'}");
    author_create(s, "'id': 'sight', 'parent': '" P "gun'");
    assert_live(s, "~1", "Health/hp", "5");
    assert_live(s, "~1", "Health/guard", "'" P "root'");
    assert_group(s, "~1", "['~1']");
}

static void instances_outlive_their_template(void **state) {
    studio *s = open_with_two_instances(state);
    author_delete(s, "l");
    assert_int_equal(count_templates(s), 0);
    author_set(s, P "root", "Health/hp", "5");
    assert_live(s, "~1", "Health", "{'hp': 100, 'armor': 0, 'guard': '~1/gun', 'squad': []}");
    assert_group(s, "~2", "['~2', '~2/gun']");
    author_create(s, "'id': 'l', " LAUNCHES("p"));
    assert_int_equal(ll_world_entity_count(s->world), 7);
}

static void a_reconverted_spawner_still_names_the_template(void **state) {
    studio *s = open_with_two_instances(state);
    author_set(s, "l", "Launcher/rate", "2");
    assert_changes(s, "",
                   "{'created': [], 'destroyed': [], 'changed':"
                   "[{'guid': 'l', 'path': '/components/Launcher/rate', 'old': 0, 'new': 2}]}");
    assert_live(s, "l", "Launcher/prefab", "'" P "root'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(one_hidden_template_lasts_until_its_last_referrer_lets_go),
        studio_test(a_template_survives_being_handed_between_referrers),
        studio_test(a_template_survives_being_handed_to_a_new_template),
        studio_test(a_switched_off_or_unconverted_field_declares_nothing),
        studio_test(a_templates_group_is_depth_first_with_additional_entities),
        studio_test(prefabs_that_name_each_other_come_and_go_together),
        studio_test(a_prefab_can_spawn_itself),
        studio_test(declared_types_carry_references_and_prefabs_in_lists_and_structs),
        studio_test(the_top_of_an_inactive_branch_in_a_prefab_has_a_group),
        studio_test(an_instance_is_the_group_without_the_tag_and_with_its_own_references),
        studio_test(a_copy_of_a_scene_entity_does_not_follow_its_object),
        studio_test(values_and_components_reach_present_and_future_instances),
        studio_test(an_instance_keeps_the_leaves_that_it_changed_itself),
        studio_test(each_instance_gets_its_own_copy_of_a_new_child),
        studio_test(instances_lose_a_deleted_child_and_regain_a_restored_one),
        studio_test(a_disabled_instance_stays_wholly_disabled),
        studio_test(a_child_added_as_the_root_is_activated_is_enabled),
        studio_test(a_member_spawned_alone_follows_values_but_not_the_prefabs_shape),
        studio_test(instances_outlive_their_template),
        studio_test(a_reconverted_spawner_still_names_the_template),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
