/* An HLOD in a subscene, while its sections come and go one entity at a time. */
#include "tests/unit/support/district.h"
#include "world/features/lod/lod.h"

#define MESH(id, parent) \
    ",{'id': '" id "', 'parent': '" parent "', 'components': {'MeshRenderer': {}}}"
#define BLOCK                                                                                      \
    "{'id': 'hlod', 'components': {'Static': {}, 'Hlod': {'size': 10, 'levels': [{'height': 0.1, " \
    "'root': 'fine'}, {'height': 0.01, 'root': 'shell'}, {'root': 'box'}]}}},"                     \
    "{'id': 'shell', 'parent': 'hlod', 'components': {'MeshRenderer': {}, 'Section': {'number': "  \
    "2}}},"                                                                                        \
    "{'id': 'box', 'parent': 'hlod', 'components': {'MeshRenderer': {}, 'Transform': {'scale': "   \
    "[80, 1, 1]}}},"                                                                               \
    "{'id': 'fine', 'parent': 'hlod'}" MESH("wall", "fine") MESH("roof", "fine")

static bool shows(const studio *s, const char *id) {
    ll_entity entity = ll_world_find(s->world, ll_guid_parse(id));
    ll_type_id member = ll_world_type(s->world, "HlodMember");
    return entity.generation && ll_hlod_shows(s->world, ll_entity_get(s->world, entity, member));
}

/* After every step, exactly one level shows, and it is whole. */
static void request_without_a_hole(studio *s, const char *section, const char *request) {
    game_set(s, section, "LoadRequest", request);
    do {
        assert_int_equal(shows(s, "wall"), shows(s, "roof"));
        assert_int_equal(shows(s, "wall") + shows(s, "shell") + shows(s, "hlod#merged"), 1);
        assert_false(shows(s, "box"));
    } while (district_step(s));
}

static void a_coarser_level_shows_while_the_finer_is_out(void **state) {
    studio *s = *state;
    studio_put_scene(s, "block.scene.json", BLOCK);
    studio_open(s, SUBSCENE("block", ON_REQUEST) ",{'id': 'eye', 'components': {'Viewer': {}, "
                                                 "'Streaming': {'budget': 1}}}");
    s->played = true;
    district_request(s, "block#section-0", true);
    assert_live(s, "hlod#merged", "SceneSection/number", "0");
    assert_live(s, "hlod#merged", "MergedMesh/max", "[40, 0.5, 0.5]");
    assert_gone(s, "wall");
    assert_gone(s, "box");
    assert_true(shows(s, "hlod#merged"));

    request_without_a_hole(s, "block#section-2", "{'loaded': true}");
    assert_true(shows(s, "shell"));
    request_without_a_hole(s, "block#section-1", "{'loaded': true}");
    assert_true(shows(s, "wall"));
    request_without_a_hole(s, "block#section-2", "{'loaded': false}");
    assert_true(shows(s, "wall"));
    request_without_a_hole(s, "block#section-1", "{'loaded': false}");
    assert_true(shows(s, "hlod#merged"));
}

static void what_was_merged_is_there_only_while_it_is_edited(void **state) {
    studio *s = *state;
    studio_put_scene(
        s, "block.scene.json",
        "{'id': 'hlod', 'components': {'Hlod': {'levels': [{'root': 'far'}]}}},"
        "{'id': 'vane', 'parent': 'far', 'components': {'MeshRenderer': {}, 'Spin': {}}},"
        "{'id': 'tower', 'components': {'Health': {'guard': 'named'}}}" MESH("far", "hlod")
            MESH("plain", "far") MESH("named", "far"));
    studio_open(s, SUBSCENE("block", ""));
    assert_gone(s, "plain");
    static const char *const kept[] = {"far", "vane", "named"};
    for (size_t i = 0; i < LL_COUNT(kept); i++)
        assert_lacks(s, kept[i], "RenderMesh");

    district_open(s, "block");
    assert_live(s, "plain", "RenderMesh/mesh", "'cube'");
    assert_live(s, "vane", "RenderMesh/mesh", "'cube'");
    district_close(s, "block");
    assert_gone(s, "plain");
    assert_lacks(s, "vane", "RenderMesh");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_coarser_level_shows_while_the_finer_is_out),
        studio_test(what_was_merged_is_there_only_while_it_is_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
