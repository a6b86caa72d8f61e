/* Subscenes: their sections, references between those, and opening them while the game runs. */
#include "diff/subscenes/catalog.h"
#include "tests/unit/support/district.h"
#include "tests/unit/support/memory_host.h"

#define HOUSE                                                                                      \
    "{'id': 'house', 'components': {'Transform': {'position': [10, 0, 0]}, 'Health': {'hp': 7}}}," \
    "{'id': 'rooms', 'parent': 'house', 'components': {'Section': {'number': 5}}},"                \
    "{'id': 'chair', 'parent': 'rooms', 'components': {'Transform': {'position': [0, 2, 0]},"      \
    "'Health': {'hp': 1, 'guard': 'house'}}}"

static studio *open_block(void **state, const char *holder) {
    studio *s = *state;
    studio_put_scene(s, "block.scene.json", HOUSE);
    studio_open(s, holder);
    s->played = true;
    return s;
}

static uint32_t bakes(const studio *s) {
    return ll_link_catalog(s->link)->oven.bakes;
}

static void a_closed_subscene_has_entities_and_no_objects(void **state) {
    studio *s = open_block(state, SUBSCENE("block", ""));
    assert_live(s, "house", "SceneTag", "{'subscene': 'block'}");
    assert_live(s, "chair", "Health/guard", "'house'");
    assert_live(s, "chair", "LocalToWorld/value/12", "10");
    assert_int_equal(ll_scene_object_count(ll_link_scene(s->link)), 1);
    assert_int_equal(ll_bake_count(ll_link_bake(s->link)), 1);
    assert_contains(author_refused(s, "{'op': 'delete', 'id': 'chair'}"),
                    "in the subscene \"block\", which is closed");

    author_delete(s, "block");
    assert_int_equal(ll_world_entity_count(s->world), 0);
}

static void descendants_inherit_a_section_and_section_0_comes_first_and_goes_last(void **state) {
    studio *s = open_block(state, SUBSCENE("block", ON_REQUEST) ",{'id': 'settings', 'components': "
                                                                "{'Streaming': {'budget': 1}}}");
    assert_gone(s, "house");
    assert_gone(s, "block#section-1");
    game_set(s, "block#section-5", "LoadRequest", "{}");
    district_step(s);
    assert_live(s, "house", "SceneSection/number", "0");
    assert_gone(s, "rooms");
    district_step(s);
    assert_alive(s, "rooms");
    assert_section(s, "block#section-5", "loading");
    assert_false(ll_section_loaded(s->world, studio_entity(s, "house"), 5));
    district_settle(s);
    assert_live(s, "chair", "SceneSection/number", "5");
    assert_true(ll_section_loaded(s->world, studio_entity(s, "house"), 5));

    game_unset(s, "block#section-5", "LoadRequest");
    while (district_step(s))
        assert_true(!studio_entity(s, "rooms").generation || studio_entity(s, "house").generation);
    assert_gone(s, "house");
    assert_section(s, "block#section-0", "unloaded");
}

static void the_items_of_long_lists_count_against_the_budget(void **state) {
    enum { GROUPS = 8, MESHES = 300 };
    studio *s = *state;
    ll_text block = {0};
    for (int group = 0; group < GROUPS; group++) {
        ll_text_printf(
            &block,
            "%s{'id': 'g%d', 'components': {'LodGroup': {'levels': [{'objects': ['g%d']}]}}}",
            group ? "," : "", group, group);
        for (int mesh = 0; mesh < MESHES; mesh++)
            ll_text_printf(&block,
                           ",{'id': 'm%d-%d', 'parent': 'g%d', 'components': {'MeshRenderer': {}}}",
                           group, mesh, group);
    }
    studio_put_scene(s, "block.scene.json", block.data);
    ll_text_free(&block);
    studio_open(
        s,
        SUBSCENE("block",
                 ON_REQUEST) ",{'id': 'settings', 'components': {'Streaming': {'budget': 600}}}");
    ll_query *groups =
        ll_query_create(s->world, &(ll_query_desc){.all = {"LodLevels"}}, &(ll_error){0});

    game_set(s, "block", "LoadRequest", "{}");
    district_step(s);
    assert_int_equal(ll_query_count(groups), 2);
    district_settle(s);
    game_unset(s, "block", "LoadRequest");
    while (ll_query_count(groups) == GROUPS)
        district_step(s);
    assert_true(ll_query_count(groups) >= GROUPS - 2);
    ll_query_destroy(groups);
}

static void section_0_exists_even_if_it_is_empty(void **state) {
    studio *s = *state;
    studio_put_scene(s, "block.scene.json",
                     "{'id': 'a', 'components': {'Section': {'number': 2},"
                     "'Transform': {'position': [50, 0, 0]}}}");
    studio_open(s, SUBSCENE("block", ""));
    assert_section(s, "block#section-0", "loaded");
    assert_live(s, "block#section-0", "SectionInfo/min", "[50, 0, 0]");
}

static void a_reference_into_another_section_is_warned_of_and_binds_while_that_is_in(void **state) {
    studio *s = *state;
    studio_put_scene(s, "block.scene.json",
                     "{'id': 'a', 'components': {'Health': {'guard': 'b'}}},"
                     "{'id': 'b', 'components': {'Section': {'number': 1}}}");
    studio_open(s, SUBSCENE("block", ""));
    assert_contains(studio_problems(s), "warning on a: Health leads from section 0 to \"b\"");
    assert_live(s, "a", "Health/guard", "'b'");
    district_request(s, "block#section-1", false);
    assert_live(s, "a", "Health/guard", "null");
    district_request(s, "block#section-1", true);
    assert_live(s, "a", "Health/guard", "'b'");
}

static void an_open_subscene_streams_and_its_edits_show_when_a_section_loads(void **state) {
    studio *s = open_block(state, SUBSCENE("block", ""));
    district_request(s, "block#section-5", false);
    district_open(s, "block");
    assert_gone(s, "chair");
    author_set(s, "chair", "Health/hp", "3");
    author_create(s, "'id': 'table', 'parent': 'rooms'");
    assert_missed(s, "[]");
    assert_gone(s, "table");

    district_request(s, "block#section-5", true);
    assert_live(s, "chair", "Health/hp", "3");
    assert_live(s, "table", "SceneSection/number", "5");
    district_request(s, "block#section-5", false);
    author_set(s, "rooms", "Section/number", "0");
    assert_live(s, "chair", "Health/hp", "3");
    author_set(s, "rooms", "Section/number", "5");
    assert_gone(s, "chair");
    author_set(s, "house", "Section", "{'number': 9}");
    assert_section(s, "block#section-9", "loaded");
    assert_live(s, "house", "SceneSection/number", "9");
}

static void an_edit_finishes_a_section_that_is_half_in(void **state) {
    studio *s = open_block(state, SUBSCENE("block", ON_REQUEST) ",{'id': 'settings', 'components': "
                                                                "{'Streaming': {'budget': 1}}}");
    district_open(s, "block");
    game_set(s, "block", "LoadRequest", "{}");
    district_step(s);
    district_step(s);
    assert_section(s, "block#section-5", "loading");
    author_dry_run(s, "{'op': 'delete', 'id': 'chair'}");
    assert_gone(s, "chair");
    author_set(s, "chair", "Health/hp", "3");
    assert_live(s, "chair", "Health/hp", "3");
    assert_section(s, "block#section-5", "loaded");
}

static void opening_and_closing_keep_the_games_state(void **state) {
    studio *s = open_block(state, SUBSCENE("block", ""));
    game_set(s, "house", "Health/hp", "2");
    game_destroy(s, "chair");
    ll_entity house = studio_entity(s, "house");
    uint64_t hash = ll_world_hash(s->world);
    district_open(s, "block");
    assert_int_equal(ll_world_hash(s->world), hash);
    district_close(s, "block");
    assert_int_equal(ll_world_hash(s->world), hash);

    district_open(s, "block");
    author_set(s, "house", "Health/armor", "4");
    assert_contains(author_refused(s, "{'op': 'close', 'id': 'block'}"), "has unsaved edits");
    assert_contains(author_refused(s, "{'op': 'delete', 'id': 'block'}"), "has unsaved edits");
    district_save(s);
    author_dry_run(s, "{'op': 'close', 'id': 'block'}");
    author_set(s, "house", "Health/armor", "4");
    district_close(s, "block");
    assert_true(ll_entity_alive(s->world, house));
    assert_live(s, "house", "Health/hp", "2");
    assert_live(s, "house", "Health/armor", "4");
    assert_gone(s, "chair");
    assert_int_equal(ll_scene_object_count(ll_link_scene(s->link)), 1);
}

static void an_object_moves_between_files_with_its_guid_and_state(void **state) {
    studio *s = *state;
    studio_put_scene(s, "yard.scene.json", "");
    open_block(state, SUBSCENE("block", "") "," SUBSCENE("yard", ""));
    district_open(s, "block");
    game_set(s, "chair", "Health/hp", "50");
    ll_entity chair = studio_entity(s, "chair");
    assert_contains(author_refused(s, "{'op': 'move', 'id': 'rooms', 'parent': 'yard'}"),
                    "is closed");
    district_open(s, "yard");
    author_edit(s, "{'op': 'move', 'id': 'rooms', 'parent': 'yard'}");
    assert_live(s, "chair", "SceneTag/subscene", "'yard'");
    assert_live(s, "chair", "LocalToWorld/value/12", "10");
    assert_lacks(s, "rooms", "Parent");
    author_edit(s, "{'op': 'move', 'id': 'rooms', 'parent': null}");
    assert_lacks(s, "chair", "SceneTag");
    assert_true(ll_entity_alive(s->world, chair));
    assert_live(s, "chair", "Health/hp", "50");
    assert_contains(author_refused(s, "{'op': 'move', 'id': 'yard', 'parent': 'house'}"),
                    "do not nest");
}

static void instances_go_with_their_spawners_section_unless_the_game_frees_them(void **state) {
    studio *s = *state;
    studio_put_scene(s, "drop.scene.json", "{'id': 'drop'}, {'id': 'tail', 'parent': 'drop'}");
    studio_put_scene(s, "block.scene.json",
                     "{'id': 'cloud', 'components': {'Spawner': {'prefab': 'drop.scene.json',"
                     "'count': 2}}}, {'id': 'rock'}");
    studio_open(s, SUBSCENE("block", ""));
    assert_has(s, "drop.scene.json:drop", "Prefab");
    game_tick(s, 1);
    game_unset(s, "~2", "SceneSection");
    game_unset(s, "rock", "SceneSection");
    district_request(s, "block", false);
    assert_gone(s, "~1");
    assert_gone(s, "~1/tail");
    assert_alive(s, "~2/tail");
    ll_entity rock = studio_entity(s, "rock");
    district_request(s, "block", true);
    assert_true(ll_entity_alive(s->world, rock));
    assert_alive(s, "cloud");
    author_delete(s, "block");
    assert_gone(s, "drop.scene.json:drop");
}

static void a_copy_has_its_own_ids_and_follows_only_the_saved_file(void **state) {
    studio *s = open_block(
        state, SUBSCENE("block", "") ",{'id': 'twin', 'components': {"
                                     "'Transform': {'position': [100, 0, 0]},"
                                     "'SubScene': {'scene': 'block.scene.json', 'copy': true}}}");
    assert_live(s, "twin/chair", "Health/guard", "'twin/house'");
    assert_live(s, "twin/chair", "LocalToWorld/value/12", "110");
    district_open(s, "block");
    author_set(s, "house", "Health/hp", "9");
    assert_live(s, "house", "Health/hp", "9");
    assert_live(s, "twin/house", "Health/hp", "7");
    assert_contains(author_refused(s, "{'op': 'open', 'id': 'twin'}"), "is a copy");
    district_save(s);
    author_edit(s,
                "{'op': 'set', 'id': 'twin', 'path': '/components/SubScene/copy', 'value': false}");
    assert_contains(studio_problems(s), "to load it twice, set \"copy\"");
}

static void a_changed_file_is_baked_again_and_only_what_differs_is_written(void **state) {
    studio *s = open_block(state, SUBSCENE("block", ""));
    game_set(s, "house", "Health/hp", "2");
    district_rewrite(s, "block.scene.json",
                     "{'id': 'house', 'components': {'Health': {'hp': 7, 'armor': 3}}},"
                     "{'id': 'chair', 'components': {'Section': {'number': 1}}}");
    assert_live(s, "house", "Health/hp", "2");
    assert_live(s, "house", "Health/armor", "3");
    assert_live(s, "chair", "SceneSection/number", "1");
    assert_gone(s, "rooms");
    assert_gone(s, "block#section-5");

    author_write_asset(s, "block.scene.json", "{\"livelink\": 1, \"objects\": [");
    assert_contains(studio_problems(s), "error");
    district_request(s, "block", false);
    district_request(s, "block", true);
    assert_live(s, "house", "Health/armor", "3");
    district_rewrite(s, "block.scene.json", HOUSE);
    assert_string_equal(studio_problems(s), "");
    assert_alive(s, "rooms");
}

static void a_prefab_is_an_input_too(void **state) {
    studio *s = *state;
    studio_put_scene(s, "lamp.scene.json", "{'id': 'lamp'}, {'id': 'bulb', 'parent': 'lamp'}");
    studio_put_scene(s, "block.scene.json", "{'id': 'one', 'prefab': 'lamp.scene.json'}");
    studio_put_scene(s, "yard.scene.json", "{'id': 'tree'}");
    studio_open(s, SUBSCENE("block", "") "," SUBSCENE("yard", ""));
    district_rewrite(s, "lamp.scene.json", "{'id': 'lamp'}, {'id': 'pole', 'parent': 'lamp'}");
    assert_gone(s, "one/bulb");
    assert_alive(s, "one/pole");
    assert_int_equal(bakes(s), 3);
}

static void ids_are_unique_among_a_scene_and_its_subscenes(void **state) {
    studio *s = *state;
    studio_put_scene(s, "yard.scene.json", "{'id': 'tree'}, {'id': 'chair'}");
    open_block(state, SUBSCENE("block", "") "," SUBSCENE("yard", ""));
    assert_contains(studio_problems(s), "error on yard: duplicate id: \"chair\" is in "
                                        "yard.scene.json, and in block.scene.json too");
    assert_gone(s, "tree");
    assert_contains(author_refused(s, "{'op': 'create', 'id': 'rooms'}"),
                    "\"rooms\" is taken in the subscene \"block\"");
    district_rewrite(s, "block.scene.json", "{'id': 'house'}");
    assert_string_equal(studio_problems(s), "");
    assert_live(s, "chair", "SceneTag/subscene", "'yard'");
    district_rewrite(s, "block.scene.json", "{'id': 'yard'}");
    assert_contains(studio_problems(s), "and in the main scene too");
    assert_alive(s, "house");
}

static void put_typed(studio *s, const char *path, const char *types, const char *object) {
    ll_text text = {0};
    ll_text_printf(&text, "{\"livelink\": 1, \"types\": {%s}, \"objects\": [%s]}", types, object);
    if (s->link)
        author_write_asset(s, path, text.data);
    else
        memory_host_put(s->host, path, text.data);
    ll_text_free(&text);
}

#define RENT(fallback) "\"Rent\": {\"sum\": {\"type\": \"i32\", \"default\": " fallback "}}"
#define TENANT(id) "{\"id\": \"" id "\", \"components\": {\"Rent\": {}}}"

static void the_types_of_subscenes_join_the_scenes(void **state) {
    studio *s = *state;
    put_typed(s, "block.scene.json", "", TENANT("a"));
    put_typed(s, "yard.scene.json", RENT("5"), TENANT("b"));
    studio_open(s, SUBSCENE("block",
                            "") "," SUBSCENE("yard", "") ","
                                                         "{'id': 'c', 'components': {'Rent': {}}}");
    assert_string_equal(studio_problems(s), "");
    assert_live(s, "a", "Rent/sum", "5");
    assert_live(s, "c", "Rent/sum", "5");

    put_typed(s, "yard.scene.json", RENT("6"), TENANT("b"));
    assert_live(s, "a", "Rent/sum", "6");
    assert_live(s, "b", "Rent/sum", "6");
    assert_live(s, "c", "Rent/sum", "6");
    put_typed(s, "block.scene.json", RENT("7"), TENANT("a"));
    assert_contains(studio_problems(s), "error on block: in block.scene.json");
    assert_live(s, "a", "Rent/sum", "6");
}

static void a_converter_sees_no_object_of_another_file(void **state) {
    studio *s = *state;
    studio_put_scene(s, "block.scene.json",
                     "{'id': 'road', 'components': {'LodGroup': "
                     "{'levels': [{'objects': ['far']}]}}}");
    studio_open(s, SUBSCENE("block", "") ",{'id': 'far', 'components': {'MeshRenderer': {}}}");
    uint64_t hash = ll_world_hash(s->world);
    district_open(s, "block");
    assert_int_equal(ll_world_hash(s->world), hash);
}

static void a_missing_or_nested_subscene_is_a_problem_and_the_rest_runs(void **state) {
    studio *s = *state;
    studio_put_scene(s, "block.scene.json", SUBSCENE("inner", ""));
    studio_open(s, SUBSCENE("block", "") "," SUBSCENE("gone", "") "," SUBSCENE("main", ""));
    assert_contains(studio_problems(s), "error on gone: cannot use the subscene");
    assert_contains(studio_problems(s), "error on inner: subscenes do not nest");
    assert_contains(studio_problems(s), "a scene cannot contain itself");
    district_rewrite(s, "gone.scene.json", "{'id': 'back'}");
    assert_alive(s, "back");
}

static void sections_follow_the_viewer_nearest_first_and_with_hysteresis(void **state) {
    studio *s = *state;
    studio_put_scene(s, "a.scene.json",
                     "{'id': 'far', 'components': {'Transform': {'position': [1000, 0, 0]}}}");
    studio_put_scene(s, "b.scene.json",
                     "{'id': 'near', 'components': {'Transform': {'position': [990, 0, 0]}}}");
    studio_open(
        s, SUBSCENE("a", "") "," SUBSCENE(
               "b", "") ",{'id': 'eye', 'components': {'Viewer': {},"
                        "'Streaming': {'loadDistance': 100, 'unloadDistance': 150, 'budget': 1}}}");
    assert_gone(s, "near");
    game_set(s, "eye", "Translation/value/0", "950");
    district_step(s);
    assert_alive(s, "near");
    assert_gone(s, "far");
    district_settle(s);
    game_set(s, "eye", "Translation/value/0", "845");
    district_settle(s);
    assert_alive(s, "near");
    assert_gone(s, "far");
    game_set(s, "eye", "Translation/value/0", "895");
    district_settle(s);
    assert_gone(s, "far");

    author_set(s, "a", "SubScene/load", "'always'");
    assert_alive(s, "far");
    author_set(s, "a", "/active", "false");
    assert_gone(s, "far");
}

static void static_objects_bake_flat(void **state) {
    studio *s = *state;
    studio_open(
        s,
        "{'id': 'wall', 'components': {'Static': {}, 'Transform': {'position': [1, 0, 0]}}},"
        "{'id': 'brick', 'parent': 'wall', 'components': {'Transform': {'position': [2, 0, 0]}}}");
    assert_live(s, "brick", "LocalToWorld/value/12", "3");
    assert_has(s, "brick", "Static");
    assert_lacks(s, "brick", "Parent");
    assert_lacks(s, "wall", "Translation");
    author_set(s, "wall", "Transform/position/0", "5");
    assert_live(s, "brick", "LocalToWorld/value/12", "7");
    game_edit(s, "{'op': 'create', 'parent': 'brick'}");
    assert_live(s, "~1", "LocalToWorld/value/12", "7");

    author_unset(s, "wall", "Static");
    assert_overwritten(s, "[]");
    assert_live(s, "brick", "Parent/value", "'wall'");
    assert_live(s, "brick", "LocalToWorld/value/12", "7");
    author_set(s, "brick", "Static", "{}");
    assert_overwritten(s, "[]");
    assert_live(s, "brick", "LocalToWorld/value/12", "7");
    assert_lacks(s, "brick", "Translation");

    author_set(s, "brick", "Spin", "{}");
    assert_contains(studio_problems(s),
                    "warning on brick: Spin cannot move an object that is Static");
    author_unset(s, "brick", "Static");
    assert_string_equal(studio_problems(s), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_closed_subscene_has_entities_and_no_objects),
        studio_test(descendants_inherit_a_section_and_section_0_comes_first_and_goes_last),
        studio_test(the_items_of_long_lists_count_against_the_budget),
        studio_test(section_0_exists_even_if_it_is_empty),
        studio_test(a_reference_into_another_section_is_warned_of_and_binds_while_that_is_in),
        studio_test(an_open_subscene_streams_and_its_edits_show_when_a_section_loads),
        studio_test(an_edit_finishes_a_section_that_is_half_in),
        studio_test(opening_and_closing_keep_the_games_state),
        studio_test(an_object_moves_between_files_with_its_guid_and_state),
        studio_test(instances_go_with_their_spawners_section_unless_the_game_frees_them),
        studio_test(a_copy_has_its_own_ids_and_follows_only_the_saved_file),
        studio_test(a_changed_file_is_baked_again_and_only_what_differs_is_written),
        studio_test(a_prefab_is_an_input_too),
        studio_test(ids_are_unique_among_a_scene_and_its_subscenes),
        studio_test(the_types_of_subscenes_join_the_scenes),
        studio_test(a_converter_sees_no_object_of_another_file),
        studio_test(a_missing_or_nested_subscene_is_a_problem_and_the_rest_runs),
        studio_test(sections_follow_the_viewer_nearest_first_and_with_hysteresis),
        studio_test(static_objects_bake_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
