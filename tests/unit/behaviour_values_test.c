/* Lists, shared values and blobs. */
#include "tests/unit/support/studio.h"
#include "world/base/pool.h"

/* --- Lists --- */

static studio *open_inventory(void **state, const char *played) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Inventory': {'slots': [1, 2, 3]}}}");
    game_set(s, "a", "Inventory/slots", played);
    return s;
}

static void editing_one_item_keeps_the_games_others(void **state) {
    studio *s = open_inventory(state, "[10, 2, 3, 40]");
    author_set(s, "a", "Inventory/slots/1", "5");
    assert_changes(s, "/changed",
                   "[{'guid': 'a', 'path': '/components/Inventory/slots/1', 'old': 2, 'new': 5}]");
    assert_live(s, "a", "Inventory/slots", "[10, 5, 3, 40]");
    assert_overwritten(s, "[]");
}

static void inserting_or_removing_items_keeps_the_games_on_either_side(void **state) {
    studio *s = open_inventory(state, "[10, 2, 30, 40]");
    author_set(s, "a", "Inventory/slots", "[1, 2, 7, 8, 3]");
    assert_live(s, "a", "Inventory/slots", "[10, 2, 7, 8, 30, 40]");
    author_set(s, "a", "Inventory/slots", "[1, 8, 3]");
    assert_live(s, "a", "Inventory/slots", "[10, 8, 30, 40]");
    assert_overwritten(s, "[]");
}

static void removing_an_item_that_the_game_changed_is_reported(void **state) {
    studio *s = open_inventory(state, "[1, 20, 3]");
    author_set(s, "a", "Inventory/slots", "[1, 3]");
    assert_overwritten(s, "[{'guid': 'a', 'path': '/components/Inventory/slots',"
                          "'runtime': [1, 20, 3], 'authored': [1, 3]}]");
    assert_live(s, "a", "Inventory/slots", "[1, 3]");
}

static void editing_an_item_that_the_game_dropped_is_reported(void **state) {
    studio *s = open_inventory(state, "[10]");
    author_set(s, "a", "Inventory/slots/2", "9");
    assert_live(s, "a", "Inventory/slots", "[10]");
    assert_missed(s, "[{'guid': 'a', 'path': '/components/Inventory/slots/2'}]");
}

static void references_in_a_list_are_merged_by_target(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {'squad': ['b', 'c']}}},"
                   "{'id': 'b'}, {'id': 'c'}, {'id': 'd'}");
    game_set(s, "a", "Health/squad", "['a', 'c']");
    author_set(s, "a", "Health/squad", "['b', 'd']");
    assert_live(s, "a", "Health/squad", "['a', 'd']");
}

/* --- Shared values --- */

static uint32_t shared_values(const studio *s) {
    return ll_world_get_stats(s->world).shared_values;
}

static void editing_a_shared_value_changes_one_entity_and_frees_what_is_unused(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'MeshRenderer': {}}},"
                   "{'id': 'b', 'components': {'MeshRenderer': {}}}");
    assert_int_equal(shared_values(s), 1);
    author_set(s, "a", "MeshRenderer/mesh", "'sphere'");
    assert_live(s, "a", "RenderMesh/mesh", "'sphere'");
    assert_live(s, "b", "RenderMesh/mesh", "'cube'");
    assert_int_equal(shared_values(s), 2);
    author_set(s, "b", "MeshRenderer/mesh", "'sphere'");
    assert_int_equal(shared_values(s), 1);
    assert_ptr_equal(studio_value(s, "a", "RenderMesh"), studio_value(s, "b", "RenderMesh"));
}

static void spelling_out_a_default_is_no_change(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'MeshRenderer': {}}}");
    author_set(s, "a", "MeshRenderer", "{'mesh': 'cube', 'color': [1, 1, 1, 1]}");
    assert_no_changes(s);
}

typedef struct holder {
    ll_guid target;
    void *pointer;
} holder;

static void shared_reference_module(ll_module *module) {
    static const ll_field_desc fields[] = {{LL_FIELD(holder, target, LL_ENTITY)}, {0}};
    ll_module_add_type(module,
                       &(ll_type_desc){"Team", sizeof(ll_guid), fields, .flags = LL_TYPE_SHARED});
}

static void raw_pointer_module(ll_module *module) {
    static const ll_field_desc fields[] = {{LL_FIELD(holder, target, LL_ENTITY)}, {0}};
    ll_module_add_type(module, &(ll_type_desc){"Raw", sizeof(holder), .fields = fields});
}

static void a_type_that_cannot_be_diffed_is_refused_when_declared(void **state) {
    studio *s = *state;
    s->module = shared_reference_module;
    const char *problems = studio_refused(s, "");
    assert_contains(problems, "Team");
    assert_contains(problems, "shared");
    s->module = raw_pointer_module;
    problems = studio_refused(s, "");
    assert_contains(problems, "Raw");
    assert_contains(problems, "pointer");
}

/* --- Blobs --- */

typedef struct terrain {
    const ll_blob *heights;
} terrain;

static bool convert_terrain(ll_convert *context, const void *value) {
    const ll_string *const *file = value;
    probes_note(context, "Terrain");
    ll_convert_add(context, ll_convert_self(context), "Heights",
                   &(terrain){ll_convert_asset(context, *file)});
    return true;
}

static void terrain_module(ll_module *module) {
    static const ll_field_desc source[] = {{LL_NAMED_FIELD("file", terrain, heights, LL_ASSET)},
                                           {0}};
    static const ll_field_desc baked[] = {{LL_FIELD(terrain, heights, LL_BLOB)}, {0}};
    ll_module_add_type(module, &(ll_type_desc){"Terrain", sizeof(terrain), source,
                                               .flags = LL_TYPE_AUTHORING_ONLY});
    ll_module_add_type(
        module, &(ll_type_desc){"Heights", sizeof(terrain), baked, .flags = LL_TYPE_RUNTIME_ONLY});
    ll_module_add_converter(module,
                            &(ll_converter_desc){.type = "Terrain", .convert = convert_terrain});
}

static studio *open_terrains(void **state) {
    studio *s = *state;
    s->module = terrain_module;
    memory_host_put(s->host, "one.raw", "hills");
    memory_host_put(s->host, "two.raw", "hills");
    studio_open(s, "{'id': 'a', 'components': {'Terrain': {'file': 'one.raw'}}},"
                   "{'id': 'b', 'components': {'Terrain': {'file': 'two.raw'}}}");
    return s;
}

static const ll_blob *heights(const studio *s, const char *guid) {
    return ((const terrain *)studio_value(s, guid, "Heights"))->heights;
}

static void equal_blobs_are_one_and_are_not_sent_again(void **state) {
    studio *s = open_terrains(state);
    const ll_blob *hills = heights(s, "a");
    assert_string_equal(ll_blob_data(hills), "hills");
    assert_ptr_equal(heights(s, "b"), hills);
    author_set(s, "b", "Terrain/file", "'one.raw'");
    assert_ran(s, "Terrain@b");
    assert_no_changes(s);
    assert_ptr_equal(heights(s, "b"), hills);
}

static void a_replaced_blob_lasts_while_it_is_used_and_a_tick_longer(void **state) {
    studio *s = open_terrains(state);
    const ll_pool *pool = ll_world_pool(s->world);
    const ll_blob *hills = heights(s, "a");
    uint64_t hash = ll_blob_hash(hills);
    author_write_asset(s, "one.raw", "dunes");
    game_tick(s, 3);
    assert_string_equal(ll_blob_data(heights(s, "a")), "dunes");
    assert_ptr_equal(heights(s, "b"), hills);
    author_write_asset(s, "two.raw", NULL);
    assert_null(heights(s, "b"));
    assert_ptr_equal(ll_pool_find(pool, hash), hills);
    game_tick(s, 2);
    assert_null(ll_pool_find(pool, hash));
}

static void a_changed_blob_reaches_every_holder(void **state) {
    studio *s = open_terrains(state);
    author_set(s, "b", "Terrain/file", "'one.raw'");
    author_write_asset(s, "one.raw", "dunes");
    assert_string_equal(ll_blob_data(heights(s, "a")), "dunes");
    assert_ptr_equal(heights(s, "b"), heights(s, "a"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(editing_one_item_keeps_the_games_others),
        studio_test(inserting_or_removing_items_keeps_the_games_on_either_side),
        studio_test(removing_an_item_that_the_game_changed_is_reported),
        studio_test(editing_an_item_that_the_game_dropped_is_reported),
        studio_test(references_in_a_list_are_merged_by_target),
        studio_test(editing_a_shared_value_changes_one_entity_and_frees_what_is_unused),
        studio_test(spelling_out_a_default_is_no_change),
        studio_test(a_type_that_cannot_be_diffed_is_refused_when_declared),
        studio_test(equal_blobs_are_one_and_are_not_sent_again),
        studio_test(a_replaced_blob_lasts_while_it_is_used_and_a_tick_longer),
        studio_test(a_changed_blob_reaches_every_holder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
