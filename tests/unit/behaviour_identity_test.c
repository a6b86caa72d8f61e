/* Which entity an object is, and what keeps it the same one. */
#include "tests/unit/support/studio.h"

static void assert_same_entity(const studio *s, const char *guid, ll_entity before) {
    ll_entity now = studio_entity(s, guid);
    assert_true(ll_entity_alive(s->world, before));
    assert_memory_equal(&now, &before, sizeof now);
}

static void an_unchanged_scene_changes_nothing(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {'hp': 5}, 'Spin': {}, 'Probe': {}}}");
    game_tick(s, 10);
    uint64_t hash = ll_world_hash(s->world);
    author_edit(s, " ");
    assert_no_changes(s);
    author_set(s, "a", "Health/hp", "5");
    assert_no_changes(s);
    assert_ran(s, "");
    assert_int_equal(s->result.converted, 0);
    assert_int_equal(ll_world_hash(s->world), hash);
}

static void editing_renaming_and_reparenting_keep_the_entity(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {}}}, {'id': 'b'}");
    ll_entity entity = studio_entity(s, "a");
    author_set(s, "a", "Health/hp", "5");
    author_set(s, "a", "/name", "'Ship'");
    assert_changes(s, "/changed", "[{'guid': 'a', 'path': '/name', 'old': 'a', 'new': 'Ship'}]");
    author_move(s, "a", "b");
    assert_same_entity(s, "a", entity);
    assert_live(s, "a", "Health/hp", "5");
    assert_live(s, "a", "/name", "'Ship'");
    assert_live(s, "a", "Parent/value", "'b'");
}

static void guids_outlive_a_restart(void **state) {
    studio *s = *state;
    studio_open(s, "");
    author_create(s, "'name': 'Made up', 'components': {'Maker': {'keys': ['trail']}}");
    char id[LL_ID_BYTES_MAX + 1];
    assert_int_equal(sscanf(s->result.created.data, "[\"%64[^\"]", id), 1);
    uint64_t hash = ll_world_hash(s->world);
    studio_save_and_reopen(s);
    assert_live(s, id, "/name", "'Made up'");
    assert_int_equal(ll_world_entity_count(s->world), 2);
    assert_int_equal(ll_world_hash(s->world), hash);
}

static void additional_entities_are_known_by_key_not_by_order(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Maker': {'keys': ['trail']}}}");
    ll_entity trail = studio_entity(s, "a#trail");
    game_set(s, "a#trail", "Health", "{'hp': 7}");
    author_set(s, "a", "Maker/keys", "['glow', 'trail']");
    assert_changes(s, "/created",
                   "[{'guid': 'a#glow', 'name': 'a', 'components': {'Mark': {'value': 0}}}]");
    assert_changes(s, "/destroyed", "[]");
    assert_same_entity(s, "a#trail", trail);
    assert_live(s, "a#trail", "Health/hp", "7");
    assert_live(s, "a#trail", "Mark/value", "1");
    author_set(s, "a", "Maker/keys", "['glow']");
    assert_changes(s, "/destroyed", "['a#trail']");
    assert_gone(s, "a#trail");
}

static void an_edit_that_repeats_an_id_is_refused_naming_its_holder(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'name': 'First'}");
    const char *message = author_refused(s, "{'op': 'create', 'id': 'a', 'name': 'Second'}");
    assert_contains(message, "\"a\"");
    assert_contains(message, "First");
    assert_live(s, "a", "/name", "'First'");
    assert_int_equal(ll_link_revision(s->link), 0);
}

static void a_file_that_repeats_an_id_is_refused_naming_its_holder(void **state) {
    const char *problems =
        studio_refused(*state, "\n{'id': 'a', 'name': 'First'},\n{'id': 'a', 'name': 'Second'}");
    assert_contains(problems, "\"a\"");
    assert_contains(problems, "line 2");
}

static void an_object_moved_between_branches_keeps_identity_and_state(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'west'}, {'id': 'east'},"
                   "{'id': 'car', 'parent': 'west', 'components': {'Health': {}}},"
                   "{'id': 'wheel', 'parent': 'car'}");
    ll_entity car = studio_entity(s, "car");
    ll_entity wheel = studio_entity(s, "wheel");
    game_set(s, "car", "Health/hp", "7");
    author_move(s, "car", "east");
    assert_changes(s, "",
                   "{'created': [], 'destroyed': [], 'changed': [{'guid': 'car',"
                   "'path': '/components/Parent/value', 'old': 'west', 'new': 'east'}]}");
    assert_same_entity(s, "car", car);
    assert_same_entity(s, "wheel", wheel);
    assert_live(s, "car", "Health/hp", "7");
}

static bool convert_weigh(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_self(context), "Weight", &(probe_mark){3});
    return true;
}

static void weight_module(ll_module *module) {
    static const ll_field_desc fields[] = {{LL_FIELD(probe_mark, value, LL_F32)}, {0}};
    ll_module_add_type(
        module, &(ll_type_desc){"Weight", sizeof(probe_mark), fields, .flags = LL_TYPE_BAKE_ONLY});
    probes_add_tag(module, &(ll_converter_desc){.type = "Weigh", .convert = convert_weigh});
}

static void bake_only_components_reach_later_phases_but_not_the_game(void **state) {
    studio *s = *state;
    s->module = weight_module;
    studio_open(s, "{'id': 'a', 'components': {'Survey': {'reads': 'output', 'key': 'Weight'}}}");
    author_set(s, "a", "Weigh", "{}");
    assert_changes(s, "/changed",
                   "[{'guid': 'a', 'path': '/components/Seen/text', 'old': 'none', 'new': '3'}]");
    assert_lacks(s, "a", "Weight");
    author_unset(s, "a", "Weigh");
    assert_live(s, "a", "Seen/text", "'none'");
}

static void authoring_only_objects_never_reach_the_game(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'note', 'mode': 'stop', 'components': {'Health': {}}}");
    author_set(s, "note", "Health/hp", "5");
    assert_no_changes(s);
    author_create(s, "'id': 'below', 'parent': 'note'");
    assert_no_changes(s);
    assert_int_equal(ll_world_entity_count(s->world), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(an_unchanged_scene_changes_nothing),
        studio_test(editing_renaming_and_reparenting_keep_the_entity),
        studio_test(guids_outlive_a_restart),
        studio_test(additional_entities_are_known_by_key_not_by_order),
        studio_test(an_edit_that_repeats_an_id_is_refused_naming_its_holder),
        studio_test(a_file_that_repeats_an_id_is_refused_naming_its_holder),
        studio_test(an_object_moved_between_branches_keeps_identity_and_state),
        studio_test(bake_only_components_reach_later_phases_but_not_the_game),
        studio_test(authoring_only_objects_never_reach_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
