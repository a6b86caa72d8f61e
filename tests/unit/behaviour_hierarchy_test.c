/* Moving, deactivating and switching off, and the modes that limit conversion. */
#include "tests/unit/support/studio.h"

#define AT(x) "'components': {'Transform': {'position': [" #x ", 0, 0]}}"
#define BRANCH                                                        \
    "{'id': 'top', " AT(100) "}, {'id': 'mid', 'parent': 'top', " AT( \
        10) "},"                                                      \
            "{'id': 'leaf', 'parent': 'mid', " AT(1) "}, {'id': 'far', " AT(1000) "}"
#define assert_world_x(s, guid, x) assert_live(s, guid, "LocalToWorld/value/12", #x)

/* --- Moving --- */

static void reparenting_recomputes_the_whole_subtree(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    author_move(s, "mid", "far");
    assert_live(s, "mid", "Parent/value", "'far'");
    assert_world_x(s, "leaf", 1011);
    assert_int_equal(s->result.converted, 1);
    author_move(s, "mid", NULL);
    assert_lacks(s, "mid", "Parent");
    assert_world_x(s, "leaf", 11);
}

static void reparenting_reaches_through_an_entity_with_no_pose(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    game_unset(s, "mid", "Translation");
    game_unset(s, "mid", "Rotation");
    author_move(s, "top", "far");
    assert_world_x(s, "leaf", 1101);
}

static void a_move_that_keeps_the_world_pose_keeps_the_live_one(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    game_set(s, "mid", "Translation/value", "[20, 5, 0]");
    game_set(s, "top", "Translation/value/0", "200");
    game_set(s, "far", "Translation/value/0", "2000");
    author_edit(s, "{'op': 'move', 'id': 'mid', 'parent': 'far'}");
    assert_live(s, "mid", "Translation/value", "[-1780, 5, 0]");
    assert_world_x(s, "leaf", 221);
    assert_overwritten(s, "[]");
    ll_link_set_state(s->link, LL_STOPPED);
    assert_world_x(s, "leaf", 111);
}

static void a_spinning_object_moved_under_a_spinning_one_does_not_jump(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Spin': {}, 'Transform': {'position': [3, 0, 0]}}},"
                   "{'id': 'b', 'components': {'Spin': {'axis': [1, 0, 0]},"
                   "'Transform': {'position': [0, 2, 1], 'scale': [2, 2, 2]}}}");
    game_tick(s, 20);
    ll_mat4 before = *(const ll_mat4 *)studio_value(s, "a", "LocalToWorld");
    author_edit(s, "{'op': 'move', 'id': 'a', 'parent': 'b'}");
    const ll_mat4 *after = studio_value(s, "a", "LocalToWorld");
    for (int i = 0; i < 16; i++)
        assert_float_equal(after->m[i], before.m[i], 1e-5);
    assert_live(s, "a", "Parent/value", "'b'");
}

static void several_moves_in_one_edit_each_keep_their_live_pose(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    game_set(s, "mid", "Translation/value/0", "20");
    game_set(s, "far", "NonUniformScale", "{'value': [2, 2, 2]}");
    author_edit(s, "{'op': 'move', 'id': 'leaf', 'parent': 'far'},"
                   "{'op': 'move', 'id': 'top', 'parent': 'leaf'}");
    assert_live(s, "leaf", "NonUniformScale/value", "[0.5, 0.5, 0.5]");
    assert_lacks(s, "top", "NonUniformScale");
    assert_world_x(s, "leaf", 121);
    assert_world_x(s, "top", 100);
    assert_world_x(s, "mid", 120);
}

static void a_move_in_an_unplayed_world_gives_exactly_the_bake(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    author_set(s, "far", "Transform", "{'rotation': [10, 20, 30], 'position': [9000, 0.1, 0.7]}");
    author_set(s, "top", "Transform", "{'rotation': [3, 2, 1], 'position': [9000.3, 7, 1]}");
    author_edit(s, "{'op': 'move', 'id': 'leaf', 'parent': 'far'},"
                   "{'op': 'move', 'id': 'mid', 'parent': 'leaf'},"
                   "{'op': 'move', 'id': 'leaf', 'parent': 'top'}");
    uint64_t patched = ll_world_hash(s->world);
    ll_link_set_state(s->link, LL_STOPPED);
    assert_int_equal(ll_world_hash(s->world), patched);
}

/* --- Deactivating and switching off --- */

static void deactivating_disables_a_branch_and_reactivating_restores_it(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'top'},"
                   "{'id': 'on', 'parent': 'top', 'components': {'Maker': {'keys': ['k']}}},"
                   "{'id': 'off', 'parent': 'top', 'active': false}, {'id': 'z', 'parent': 'off'}");
    game_set(s, "on#k", "Mark/value", "7");
    author_set(s, "top", "/active", "false");
    assert_changes(s, "/destroyed", "[]");
    assert_int_equal(studio_count(s, &(ll_query_desc){.all = {"Disabled"}}), 5);
    author_set(s, "top", "/active", "true");
    assert_lacks(s, "on#k", "Disabled");
    assert_live(s, "on#k", "Mark/value", "7");
    assert_has(s, "off", "Disabled");
    assert_has(s, "z", "Disabled");
}

static void only_the_top_of_an_inactive_branch_has_a_group(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    author_set(s, "mid", "/active", "false");
    assert_group(s, "mid", "['mid', 'leaf']");
    author_set(s, "top", "/active", "false");
    assert_group(s, "top", "['top', 'mid', 'leaf']");
    assert_lacks(s, "mid", "LinkedEntityGroup");
    author_move(s, "far", "leaf");
    assert_group(s, "top", "['top', 'mid', 'leaf', 'far']");
    author_move(s, "mid", NULL);
    assert_group(s, "top", "['top']");
    game_enable(s, "mid", true);
    assert_lacks(s, "far", "Disabled");
}

static bool convert_anyway(ll_convert *context, const void *value) {
    bool on = ll_convert_read(context, ll_convert_self(context), "Anyway") != NULL;
    probes_report(context, on ? "on" : "off");
    ll_convert_add(context, ll_convert_self(context), "Anyway", value);
    return true;
}

static bool convert_hidden(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_self(context), "Disabled", NULL);
    return true;
}

static void switches_module(ll_module *module) {
    static const ll_field_desc fields[] = {
        {.name = "prefab", .size = sizeof(ll_guid), .kind = LL_PREFAB}, {0}};
    ll_module_add_type(module, &(ll_type_desc){"Anyway", sizeof(ll_guid), .fields = fields});
    ll_module_add_converter(module, &(ll_converter_desc){.type = "Anyway",
                                                         .convert = convert_anyway,
                                                         .when_switched_off = true});
    probes_add_tag(module, &(ll_converter_desc){.type = "Hidden", .convert = convert_hidden});
}

static void a_switched_off_component_has_its_output_withdrawn(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Fragile': {}, 'Health': {'hp': 5}}}");
    author_set(s, "a", "Fragile/$enabled", "false");
    author_set(s, "a", "Health/$enabled", "false");
    assert_lacks(s, "a", "Mark");
    assert_lacks(s, "a", "Health");
    assert_gone(s, "a#part");
    author_set(s, "a", "Health/$enabled", "true");
    assert_live(s, "a", "Health/hp", "5");
}

static void a_converter_can_ask_to_run_while_switched_off(void **state) {
    studio *s = *state;
    s->module = switches_module;
    studio_put_scene(s, "p.scene.json", "{'id': 'root'}");
    studio_open(s, "{'id': 'a', 'components': {'Anyway': {'prefab': 'p.scene.json'}}}");
    assert_live(s, "a", "Seen/text", "'on'");
    author_set(s, "a", "Anyway/$enabled", "false");
    assert_live(s, "a", "Seen/text", "'off'");
    assert_live(s, "a", "Anyway/prefab", "'p.scene.json:root'");
}

static void a_converter_may_disable_an_object_that_is_also_inactive(void **state) {
    studio *s = *state;
    s->module = switches_module;
    studio_open(s, "{'id': 'a', 'active': false, 'components': {'Hidden': {}}}");
    assert_string_equal(studio_problems(s), "");
    author_set(s, "a", "/active", "true");
    assert_has(s, "a", "Disabled");
}

/* --- Modes --- */

static void stop_keeps_a_subtree_out_of_the_game_but_readable(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    author_set(s, "top", "Probe", "{'reads': 'matrix', 'target': 'leaf'}");
    author_set(s, "mid", "/mode", "'stop'");
    assert_changes(s, "/destroyed", "['mid', 'leaf']");
    author_set(s, "leaf", "Transform/position/0", "2");
    assert_live(s, "top", "Seen/text", "'x=112'");
    author_move(s, "far", "leaf");
    assert_gone(s, "far");
    author_unset(s, "mid", "/mode");
    assert_world_x(s, "far", 1112);
}

static void stop_is_ignored_inside_a_prefab(void **state) {
    studio *s = *state;
    studio_put_scene(s, "p.scene.json",
                     "{'id': 'root'}, {'id': 'gun', 'parent': 'root', 'mode': 'stop'}");
    studio_open(s, "{'id': 'l', 'components': {'Launcher': {'prefab': 'p.scene.json'}}}");
    assert_group(s, "p.scene.json:root", "['p.scene.json:root', 'p.scene.json:gun']");
}

static void inject_adds_the_authoring_components_and_leaves_out_the_children(void **state) {
    studio *s = *state;
    studio_open(s, BRANCH);
    author_set(s, "mid", "MeshRenderer", "{}");
    author_set(s, "mid", "Health", "{}");
    author_set(s, "mid", "/mode", "'inject'");
    assert_gone(s, "leaf");
    assert_string_equal(studio_problems(s), "");
    assert_int_equal(
        studio_count(s, &(ll_query_desc){.all = {"Transform", "MeshRenderer", "RenderMesh"}}), 1);
    author_set(s, "mid", "MeshRenderer/mesh", "'sphere'");
    assert_live(s, "mid", "MeshRenderer/mesh", "'sphere'");
    assert_live(s, "mid", "RenderMesh/mesh", "'sphere'");
    assert_live(s, "mid", "Transform/position", "[10, 0, 0]");
    author_set(s, "mid", "/mode", "'convert'");
    assert_lacks(s, "mid", "MeshRenderer");
    assert_has(s, "mid", "Health");
    assert_alive(s, "leaf");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(reparenting_recomputes_the_whole_subtree),
        studio_test(reparenting_reaches_through_an_entity_with_no_pose),
        studio_test(a_move_that_keeps_the_world_pose_keeps_the_live_one),
        studio_test(a_spinning_object_moved_under_a_spinning_one_does_not_jump),
        studio_test(several_moves_in_one_edit_each_keep_their_live_pose),
        studio_test(a_move_in_an_unplayed_world_gives_exactly_the_bake),
        studio_test(deactivating_disables_a_branch_and_reactivating_restores_it),
        studio_test(only_the_top_of_an_inactive_branch_has_a_group),
        studio_test(a_switched_off_component_has_its_output_withdrawn),
        studio_test(a_converter_can_ask_to_run_while_switched_off),
        studio_test(a_converter_may_disable_an_object_that_is_also_inactive),
        studio_test(stop_keeps_a_subtree_out_of_the_game_but_readable),
        studio_test(stop_is_ignored_inside_a_prefab),
        studio_test(inject_adds_the_authoring_components_and_leaves_out_the_children),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
