/* Prefab instances, their overrides, and the operations on them. */
#include "tests/unit/support/editor.h"

static void put_prefab(peer *editor, const char *path, const char *objects) {
    rig_put_scene(editor->rig, path, objects);
}

/* An enemy with a gun and a nested turret, and two instances of it. */
static peer *open_enemies(void **state, const char *first, const char *more) {
    peer *editor = *state;
    put_prefab(editor, "parts/turret.scene.json",
               "{'id': 'base'}, {'id': 'barrel', 'parent': 'base', 'components': "
               "{'MeshRenderer': {'mesh': 'barrel.glb#1'}, 'Health': {'guard': 'base'}}}");
    put_prefab(editor, "enemy.scene.json",
               "{'id': 'body', 'components': {'Health': {'hp': 50, 'guard': 'gun'}}},"
               "{'id': 'gun', 'parent': 'body', 'components': {'Spin': {'speed': 5},"
               "'Transform': {'position': [1, 1, 1]}}},"
               "{'id': 'turret', 'parent': 'gun', 'prefab': 'parts/turret.scene.json'}");
    editor_put(editor, "parts/barrel.glb", "-");
    ll_text objects = {0};
    ll_text_printf(&objects,
                   "{'id': 'e1', 'prefab': 'enemy.scene.json'%s},"
                   "{'id': 'e2', 'prefab': 'enemy.scene.json'}%s",
                   first, more);
    editor_open(editor, objects.data);
    ll_text_free(&objects);
    return editor;
}

#define POSITION "/components/Transform/position"

static void members_are_named_and_linked_through_their_instance(void **state) {
    peer *editor = open_enemies(state, "", "");
    assert_entity(editor, "e1", "/components/Health/guard", "'e1/gun'");
    assert_object(
        editor, "e2/turret/barrel", "",
        "{'id': 'e2/turret/barrel', 'name': 'barrel', 'parent': 'e2/turret', 'components':"
        "{'MeshRenderer': {'mesh': 'parts/barrel.glb#1'}, 'Health': {'guard': 'e2/turret'}}}");
    assert_nothing(editor_entity(editor, "e1", "/components/LinkedEntityGroup"));
    assert_nothing(editor_entity(editor, "enemy.scene.json:body", ""));
}

static void an_instance_overrides_field_by_field_and_leaf_by_leaf(void **state) {
    peer *editor = open_enemies(
        state,
        ", 'components': {'Health': {'hp': 7}}, 'overrides': {'': {'" POSITION "/0': 3},"
        "'gun': {'" POSITION "/1': 9, '/components/Spin': null, '" POSITION "': [2, 2, 2]},"
        "'turret': null}",
        "");
    assert_entity(editor, "e1", "/components/Health", "{'hp': 7, 'guard': 'e1/gun', 'squad': []}");
    assert_entity(editor, "e1", "/components/Translation/value", "[3, 0, 0]");
    assert_object(editor, "e1/gun", "/components", "{'Transform': {'position': [2, 9, 2]}}");
    assert_nothing(editor_entity(editor, "e1/turret/barrel", ""));
    assert_nothing(editor_check(editor, "main.scene.json"));
}

static void editing_a_member_writes_an_override_and_unset_takes_it_back(void **state) {
    peer *editor = open_enemies(state, "", "");
    editor_edit(editor,
                SET("e1/gun", POSITION "/1", "4") "," SET("e1", POSITION "/2", "6") "," SET(
                    "e1", "/components/Health/hp",
                    "1") "," AT("unset", "e1/gun",
                                "/components/Spin") ", {'op': 'delete', 'id': 'e1/turret/barrel'}");
    assert_contains(editor_saved(editor, "main.scene.json"),
                    "{'id':'e1','prefab':'enemy.scene.json','overrides':{'gun':{'" POSITION
                    "/1':4,'/components/Spin':null},'':{'" POSITION "/2':6},'turret/barrel':null},"
                    "'components':{'Health':{'hp':1}}}");
    editor_edit(editor, AT("unset", "e1/gun", POSITION "/1") "," AT("unset", "e1",
                                                                    "/components/Health/hp"));
    assert_entity(editor, "e1/gun", "/components/Translation/value", "[1, 1, 1]");
    assert_entity(editor, "e1", "/components/Health/hp", "50");
}

static void a_prefab_edit_reconverts_only_that_member_of_each_instance(void **state) {
    peer *editor = open_enemies(state, ", 'overrides': {'gun': {'" POSITION "/1': 9}}", "");
    editor_edit(editor, SET("enemy.scene.json:gun", POSITION, "[5, 5, 5]"));
    assert_reply(editor, "/result/converted", "2");
    assert_entity(editor, "e1/gun", "/components/Translation/value", "[5, 9, 5]");
    assert_entity(editor, "e2/gun", "/components/Translation/value", "[5, 5, 5]");
    editor_edit(editor, SET("parts/turret.scene.json:barrel", "/name", "'Tube'"));
    assert_reply(editor, "/result/converted", "2");
    assert_entity(editor, "e2/turret/barrel", "/name", "'Tube'");
    peer_call(editor, "scene.save", "{}");
    assert_reply(editor, "/result/written", "['parts/turret.scene.json', 'enemy.scene.json']");
}

static void requests_name_ids_and_paths_in_full_and_files_hold_their_own(void **state) {
    peer *editor = open_enemies(state, "", "");
    editor_edit(editor, "{'op': 'create', 'id': 'lid', 'parent': 'parts/turret.scene.json:base',"
                        "'components': {'MeshRenderer': {'mesh': 'parts/barrel.glb'}, 'Health': "
                        "{'guard': 'parts/turret.scene.json:barrel'}}}");
    assert_reply(editor, "/result/created", "['parts/turret.scene.json:lid']");
    assert_contains(
        editor_saved(editor, "parts/turret.scene.json"),
        "{'id':'lid','parent':'base','components':{'MeshRenderer':{'mesh':'barrel.glb'},"
        "'Health':{'guard':'barrel'}}}");
    assert_entity(editor, "e1/turret/lid", "/components/Health/guard", "'e1/turret/barrel'");
    assert_string_equal(editor_children(editor, "e1/turret"), "e1/turret/barrel e1/turret/lid");
}

static void overrides_and_added_children_survive_a_rename_in_the_prefab(void **state) {
    peer *editor = open_enemies(state, ", 'overrides': {'gun': {'/components/Spin/speed': 8}}",
                                ", {'id': 'scope', 'parent': 'e1/gun'}");
    editor_edit(editor, SET("enemy.scene.json:gun", "/name", "'Cannon'"));
    assert_entity(editor, "e1/gun", "/name", "'Cannon'");
    assert_entity(editor, "e1/gun", "/components/Spin/speed", "8");
    assert_string_equal(editor_children(editor, "e1/gun"), "e1/turret scope");
}

static void what_loses_its_target_is_kept_flagged_and_taken_up_again(void **state) {
    peer *editor = open_enemies(state, ", 'overrides': {'gun': {'/components/Spin/speed': 8}}",
                                ", {'id': 'scope', 'parent': 'e1/gun'}");
    editor_edit(editor, AT("unset", "enemy.scene.json:gun", "/components/Spin"));
    peer_call(editor, "scene.problems", "{}");
    assert_contains(editor->reply.data, "kept, but not applied");

    editor_edit(editor, "{'op': 'delete', 'id': 'enemy.scene.json:gun'}");
    assert_entity(editor, "scope", "/components/Parent/value", "'e1'");
    editor_saved(editor, "enemy.scene.json");
    const char *report = editor_check(editor, "main.scene.json");
    assert_contains(report,
                    "warning: these overrides are kept, but enemy.scene.json has no member 'gun'");
    assert_contains(report, "warning: the parent 'e1/gun' is no longer in its prefab");

    editor_edit(editor, "{'op': 'create', 'id': 'gun', 'parent': 'enemy.scene.json:body', "
                        "'components': {'Spin': {}}}");
    assert_entity(editor, "e1/gun", "/components/Spin/speed", "8");
    assert_entity(editor, "scope", "/components/Parent/value", "'e1/gun'");
    peer_call(editor, "scene.problems", "{}");
    assert_reply(editor, "/result/problems", "[]");
}

static void a_bad_override_is_an_error_at_its_own_place(void **state) {
    peer *editor = open_enemies(state, "", "");
    editor_put(editor, "x.scene.json",
               "{'livelink': 1, 'objects': [\n"
               "{'id': 'e', 'prefab': 'enemy.scene.json', 'overrides': {\n"
               "  'gun': {'/components/Spin/speed': 'fast'}}},\n"
               "{'id': 'f', 'prefab': 'gone.scene.json'}]}");
    const char *report = editor_check(editor, "x.scene.json");
    assert_contains(report, "x.scene.json:3:37: expected a number, got a string\n");
    assert_contains(report, "x.scene.json:4:23: cannot use the prefab 'gone.scene.json'");
}

static void a_variant_is_its_base_with_changes(void **state) {
    peer *editor = open_enemies(state, "", "");
    put_prefab(
        editor, "boss.scene.json",
        "{'id': 'boss', 'prefab': 'enemy.scene.json', 'components': {'Health': {'hp': 500}},"
        "'overrides': {'gun': {'/components/Spin/speed': 50}}},"
        "{'id': 'crown', 'parent': 'boss/gun', 'components': {'Health': {'guard': 'boss/gun'}}}");
    editor_edit(editor,
                "{'op': 'create', 'id': 'b', 'prefab': 'boss.scene.json'}," SET(
                    "enemy.scene.json:gun", "/components/Spin", "{'speed': 1, 'axis': [1, 0, 0]}"));
    assert_entity(editor, "b", "/components/Health", "{'hp': 500, 'guard': 'b/gun', 'squad': []}");
    assert_entity(editor, "b/gun", "/components/Spin", "{'speed': 50, 'axis': [1, 0, 0]}");
    assert_entity(editor, "b/crown", "/components/Health/guard", "'b/gun'");
    editor_refused(editor, "{'op': 'create', 'id': 'crown', 'parent': 'enemy.scene.json:body'}",
                   -32602, "/ops/0",
                   "the variant boss.scene.json and its base prefab both have a \"crown\"");
    editor_refused(editor,
                   "{'op': 'delete', 'id': 'b'}, {'op': 'create', 'id': 'gun', 'parent': "
                   "'boss.scene.json:boss'}",
                   -32602, "/ops/1/id", "both have a \"gun\"");
}

static void a_prefab_that_contains_itself_is_refused_with_the_chain(void **state) {
    peer *editor = open_enemies(state, "", "");
    editor_refused(editor,
                   "{'op': 'create', 'parent': 'parts/turret.scene.json:base', 'prefab': "
                   "'enemy.scene.json'}",
                   -32602, "/ops/0/prefab",
                   "parts/turret.scene.json -> enemy.scene.json -> parts/turret.scene.json");
    editor_refused(editor, "{'op': 'create', 'prefab': 'main.scene.json'}", -32602, "/ops/0/prefab",
                   "main.scene.json -> main.scene.json");
    put_prefab(editor, "a.scene.json", "{'id': 'a', 'prefab': 'b.scene.json'}");
    put_prefab(editor, "b.scene.json",
               "{'id': 'b'}, {'id': 'c', 'parent': 'b', 'prefab': 'a.scene.json'}");
    assert_contains(editor_check(editor, "a.scene.json"),
                    "a.scene.json -> b.scene.json -> a.scene.json");
    editor_refused(editor, "{'op': 'create', 'prefab': 'b.scene.json'}", -32602, "/ops/0/prefab",
                   "b.scene.json -> a.scene.json -> b.scene.json");
}

static void prefabs_nest_no_deeper_than_the_limit(void **state) {
    peer *editor = *state;
    put_prefab(editor, "p0.scene.json", "{'id': 'r'}");
    for (int level = 1; level <= LL_PREFAB_DEPTH_MAX + 1; level++) {
        char path[32];
        char objects[128];
        (void)snprintf(path, sizeof path, "p%d.scene.json", level);
        (void)snprintf(objects, sizeof objects,
                       "{'id': 'r'}, {'id': 'c', 'parent': 'r', 'prefab': 'p%d.scene.json'}",
                       level - 1);
        put_prefab(editor, path, objects);
    }
    assert_nothing(editor_check(editor, "p32.scene.json"));
    assert_contains(editor_check(editor, "p33.scene.json"), "prefabs may nest at most 32 deep");

    editor_edit(editor, "{'op': 'create', 'prefab': 'p31.scene.json'}");
    put_prefab(editor, "q.scene.json", "{'id': 'q'}");
    editor_refused(editor,
                   "{'op': 'create', 'parent': 'p0.scene.json:r', 'prefab': 'q.scene.json'}",
                   -32003, "/ops/0/prefab", "at most 32 deep");
}

static void members_and_roots_stay_where_their_prefab_has_them(void **state) {
    peer *editor = open_enemies(state, "", "");
    editor_refused(editor, "{'op': 'move', 'id': 'e1/gun', 'parent': null}", -32602, "/ops/0/id",
                   "member");
    editor_refused(editor, "{'op': 'duplicate', 'id': 'e1/gun'}", -32602, "/ops/0/id", "member");
    editor_refused(editor, "{'op': 'delete', 'id': 'enemy.scene.json:body'}", -32602, "/ops/0/id",
                   "root");
    editor_refused(editor, "{'op': 'move', 'id': 'enemy.scene.json:gun', 'parent': 'e1'}", -32602,
                   "/ops/0/parent", "same file");
}

static void a_prefabs_types_join_the_scenes_unless_they_differ(void **state) {
    peer *editor = *state;
    editor_put(editor, "loot.scene.json",
               "{'livelink': 1, 'types': {'Loot': {'gold': 'i32'}}, 'objects': [{'id': 'l'}]}");
    editor_put(editor, "odd.scene.json",
               "{'livelink': 1, 'types': {'Health': {}}, 'objects': [{'id': 'o'}]}");
    editor_open(editor, "{'id': 'a', 'components': {'Loot': {'gold': 3}}}");
    editor_refused(editor,
                   "{'op': 'create', 'prefab': 'loot.scene.json'}, {'op': 'create', 'prefab': "
                   "'odd.scene.json'}",
                   -32602, "/ops/1/prefab", "declares the type \"Health\" differently");
    assert_nothing(editor_entity(editor, "a", "/components/Loot"));
    editor_edit(editor, "{'op': 'create', 'prefab': 'loot.scene.json'}");
    assert_entity(editor, "a", "/components/Loot", "{'gold': 3}");
}

static void overrides_on_a_gltf_prefab_survive_a_re_export(void **state) {
    peer *editor = *state;
    editor_put(editor, "car.gltf",
               "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1]}], 'nodes': "
               "[{'name': 'Body'}, {'name': 'Wheel', 'translation': [1, 0, 0]}]}");
    editor_open(editor, "{'id': 'car', 'prefab': 'car.gltf'}");
    editor_edit(editor, SET("car/Wheel", POSITION "/1", "2"));
    editor_refused(editor, SET("car.gltf:Wheel", "/name", "'x'"), -32004, "/ops/0/id",
                   "never written");
    editor_saved(editor, "main.scene.json");
    editor_put(
        editor, "car.gltf",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1, 2]}], 'nodes': "
        "[{'name': 'Wheel', 'translation': [3, 0, 0]}, {'name': 'Door'}, {'name': 'Body'}]}");
    peer_call(editor, "scene.open", "{'path': 'main.scene.json'}");
    assert_entity(editor, "car/Wheel", "/components/Translation/value", "[3, 2, 0]");
}

static const char CHANGED[] = ", 'name': 'One', 'components': {'Transform': {'position': [7, 0, "
                              "0]}, 'Health': {'hp': 1}, 'Bounce': {}},"
                              "'overrides': {'gun': {'" POSITION
                              "': [2, 3, 4], '/components/Spin': null}, 'turret/barrel': null}";

static void revert_takes_back_a_leaf_a_component_or_a_removed_member(void **state) {
    peer *editor = open_enemies(state, CHANGED, "");
    editor_edit(editor, AT("revert", "e1/gun", POSITION "/1") "," AT(
                            "revert", "e1/gun",
                            "/components/Spin") ", {'op': 'revert', 'id': "
                                                "'e1/turret/barrel'}," SET("enemy.scene.json:gun",
                                                                           POSITION, "[8, 8, 8]"));
    assert_entity(editor, "e1/gun", "/components/Translation/value", "[2, 8, 4]");
    assert_entity(editor, "e1/gun", "/components/Spin/speed", "5");
    assert_entity(editor, "e1/turret/barrel", "/name", "'barrel'");
}

static void reverting_an_instance_keeps_its_place_and_references_to_it(void **state) {
    peer *editor = open_enemies(state, CHANGED,
                                ", {'id': 'fan', 'components': {'Health': {'guard': 'e1/gun'}}}");
    editor_edit(editor, "{'op': 'revert', 'id': 'e1'}");
    assert_contains(editor_saved(editor, "main.scene.json"),
                    "{'id':'e1','prefab':'enemy.scene.json','name':'One','components':"
                    "{'Transform':{'position':[7,0,0]}}}");
    assert_entity(editor, "fan", "/components/Health/guard", "'e1/gun'");
}

static void apply_gives_one_override_to_the_prefab(void **state) {
    peer *editor = open_enemies(state, CHANGED, ", {'id': 'boss'}");
    editor_edit(editor, SET("e1", "/components/Health/guard", "'e1/turret'") "," AT(
                            "apply", "e1", "/components/Health/guard") "," AT("apply", "e1/gun",
                                                                              POSITION "/2"));
    assert_entity(editor, "e2", "/components/Health",
                  "{'hp': 50, 'guard': 'e2/turret', 'squad': []}");
    assert_entity(editor, "e2/gun", "/components/Translation/value", "[1, 1, 4]");
    assert_entity(editor, "e1/gun", "/components/Translation/value", "[2, 3, 4]");
    assert_nothing(
        editor_object(editor, "e1", "/overrides/gun/~1components~1Transform~1position~12"));
    editor_refused(editor,
                   SET("e1", "/components/Health/guard",
                       "'boss'") "," AT("apply", "e1", "/components/Health/guard"),
                   -32602, "/ops/1/path", "outside the instance");
}

static void applying_an_instance_gives_all_but_its_place(void **state) {
    peer *editor = open_enemies(state, CHANGED, "");
    editor_edit(editor, "{'op': 'apply', 'id': 'e1'}");
    assert_nothing(editor_object(editor, "e1", "/overrides"));
    assert_object(editor, "e2", "/components",
                  "{'Health': {'hp': 1, 'guard': 'e2/gun'}, 'Bounce': {}}");
    assert_object(editor, "e2/gun", "/components", "{'Transform': {'position': [2, 3, 4]}}");
    assert_nothing(editor_children(editor, "e2/turret"));
    assert_contains(editor_saved(editor, "parts/turret.scene.json"), "barrel");
}

static void an_added_child_can_be_applied(void **state) {
    peer *editor = open_enemies(state, "",
                                ", {'id': 'scope', 'parent': 'e1/gun', 'components': {'Health': "
                                "{'guard': 'e1', 'squad': ['fan']}}}, {'id': 'fan', 'components': "
                                "{'Health': {'guard': 'scope'}}}");
    editor_edit(editor, "{'op': 'apply', 'id': 'scope'}");
    assert_entity(editor, "e1/scope", "/components/Health",
                  "{'hp': 100, 'guard': 'e1', 'squad': ['fan']}");
    assert_entity(editor, "e2/scope", "/components/Health",
                  "{'hp': 100, 'guard': 'e2', 'squad': [null]}");
    assert_entity(editor, "fan", "/components/Health/guard", "'e1/scope'");
}

static void a_subtree_becomes_a_prefab_and_looks_the_same(void **state) {
    peer *editor = *state;
    editor_put(editor, "wing.glb", "-");
    editor_open(editor, "{'id': 'ship', 'components': {'Transform': {'position': [4, 0, 0]}, "
                        "'Health': {'guard': 'wing'}}},"
                        "{'id': 'wing', 'parent': 'ship', 'components': {'MeshRenderer': {'mesh': "
                        "'wing.glb'}, 'Health': {'guard': 'dock'}}},"
                        "{'id': 'dock', 'components': {'Health': {'squad': ['ship', 'wing']}}}");
    editor_refused(editor, "{'op': 'makePrefab', 'id': 'ship', 'prefab': 'main.scene.json'}",
                   -32004, "/ops/0/prefab", "exists");
    editor_edit(editor, "{'op': 'makePrefab', 'id': 'ship', 'prefab': 'fleet/ship.scene.json'},"
                        "{'op': 'create', 'id': 'other', 'prefab': 'fleet/ship.scene.json'}");
    for (int pass = 0; pass < 2; pass++) {
        assert_entity(editor, "ship/wing", "/components/LocalToWorld/value/12", "4");
        assert_entity(editor, "ship/wing", "/components/Health/guard", "'dock'");
        assert_entity(editor, "dock", "/components/Health/squad", "['ship', 'ship/wing']");
        assert_entity(editor, "other", "/components/Health/guard", "'other/wing'");
        assert_entity(editor, "other/wing", "/components/LocalToWorld/value/12", "0");
        assert_entity(editor, "other/wing", "/components/RenderMesh/mesh", "'wing.glb'");
        assert_contains(editor_saved(editor, "fleet/ship.scene.json"), "'../wing.glb'");
        peer_call(editor, "scene.open", "{'path': 'main.scene.json'}");
    }
    assert_nothing(editor_check(editor, "fleet/ship.scene.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        editor_test(members_are_named_and_linked_through_their_instance),
        editor_test(an_instance_overrides_field_by_field_and_leaf_by_leaf),
        editor_test(editing_a_member_writes_an_override_and_unset_takes_it_back),
        editor_test(a_prefab_edit_reconverts_only_that_member_of_each_instance),
        editor_test(requests_name_ids_and_paths_in_full_and_files_hold_their_own),
        editor_test(overrides_and_added_children_survive_a_rename_in_the_prefab),
        editor_test(what_loses_its_target_is_kept_flagged_and_taken_up_again),
        editor_test(a_bad_override_is_an_error_at_its_own_place),
        editor_test(a_variant_is_its_base_with_changes),
        editor_test(a_prefab_that_contains_itself_is_refused_with_the_chain),
        editor_test(prefabs_nest_no_deeper_than_the_limit),
        editor_test(members_and_roots_stay_where_their_prefab_has_them),
        editor_test(a_prefabs_types_join_the_scenes_unless_they_differ),
        editor_test(overrides_on_a_gltf_prefab_survive_a_re_export),
        editor_test(revert_takes_back_a_leaf_a_component_or_a_removed_member),
        editor_test(reverting_an_instance_keeps_its_place_and_references_to_it),
        editor_test(apply_gives_one_override_to_the_prefab),
        editor_test(applying_an_instance_gives_all_but_its_place),
        editor_test(an_added_child_can_be_applied),
        editor_test(a_subtree_becomes_a_prefab_and_looks_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
