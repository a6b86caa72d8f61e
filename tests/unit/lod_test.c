/* LOD groups and HLODs, from the scene to what shows. The viewer's field of view is 90 degrees, so
 * something 10 m across fills a share h of the view from 5 / h metres. */
#include "tests/unit/support/feature_scene.h"
#include "tests/unit/support/random.h"
#include "world/features/lod/lod.h"

#define EYE "{'id':'eye','components':{'Viewer':{},'Camera':{'fov':90}}},"
#define MESH(id, parent) ",{'id':'" id "','parent':'" parent "','components':{'MeshRenderer':{}}}"
#define EMPTY(id, parent) ",{'id':'" id "','parent':'" parent "'}"
#define TREE_WITH(parent)                                                           \
    "{'id':'tree'," parent "'components':{'LodGroup':{'size':10,'levels':["         \
    "{'height':0.5,'objects':['fine','trunk']},{'height':0.05,'objects':['far',"    \
    "'trunk']}]}}}" MESH("fine", "tree") MESH("trunk", "tree") EMPTY("far", "tree") \
        MESH("blob", "far")
#define TREE TREE_WITH("")
#define BLOCK                                                                              \
    "{'id':'block','components':{'Hlod':{'size':10,'levels':[{'height':0.01,'root':'l0'}," \
    "{'height':0.005,'root':'l1'},{'height':0.001,'root':'l2'}]}}}" EMPTY("l0", "block")   \
        EMPTY("l1", "block") EMPTY("l2", "block") MESH("mid", "l1") MESH("a", "l2")        \
            MESH("b", "l2") "," TREE_WITH("'parent':'l0',")

static const scene_file NO_FILES[] = {{0}};

static feature_scene *open_scene(void **state, const char *objects) {
    return *state = feature_scene_open(objects, NO_FILES, 1);
}

static void look_from(feature_scene *s, double z) {
    char text[32];
    (void)snprintf(text, sizeof text, "%g", z);
    feature_scene_set(s, "eye", "/components/Transform/position/2", text);
}

static bool shows(const feature_scene *s, const char *id) {
    return ll_entity_alive(s->world, feature_scene_find(s, id)) &&
           !feature_scene_get(s, id, "LodHidden") &&
           ll_hlod_shows(s->world, feature_scene_get(s, id, "HlodMember"));
}

static const char *shown(const feature_scene *s) {
    static const char *const ids[] = {"fine", "trunk", "blob", "mid", "a", "b", "block#merged"};
    static char text[128];
    int length = 0;
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++)
        if (shows(s, ids[i]))
            length += snprintf(text + length, sizeof text - (size_t)length, " %s", ids[i]);
    return length ? text + 1 : "";
}

static const char *shown_from(feature_scene *s, double z) {
    look_from(s, z);
    return shown(s);
}

static uint32_t merged_vertices(const feature_scene *s) {
    const ll_merged_mesh *mesh = feature_scene_get(s, "block#merged", "MergedMesh");
    return (uint32_t)(ll_blob_size(mesh->positions) / sizeof(ll_vec3));
}

static void a_level_ends_where_the_group_looks_as_high_as_it_says(void **state) {
    feature_scene *s = open_scene(state, EYE TREE);
    assert_string_equal(shown_from(s, 9.99), "fine trunk");
    assert_string_equal(shown_from(s, 10.01), "trunk blob");
    assert_string_equal(shown_from(s, 99.9), "trunk blob");
    assert_string_equal(shown_from(s, 100.1), "");
    assert_int_equal(*(const uint32_t *)feature_scene_get(s, "tree", "LodLevel"), 2);
    assert_string_equal(shown_from(s, -9.99), "fine trunk");
}

static void scale_centre_zoom_and_settings_count_at_once(void **state) {
    feature_scene *s = open_scene(state, EYE TREE);
    assert_string_equal(shown_from(s, 15), "trunk blob");
    feature_scene_set(s, "tree", "/components/Transform/scale/1", "2");
    assert_string_equal(shown(s), "fine trunk");
    feature_scene_set(s, "tree", "/components/LodGroup/center/2", "-10");
    assert_string_equal(shown(s), "trunk blob");
    feature_scene_set(s, "eye", "/components/Camera/fov", "60");
    assert_string_equal(shown(s), "fine trunk");
    feature_scene_set(s, "eye", "/components/LodSettings", "{'bias':0.5}");
    assert_string_equal(shown(s), "trunk blob");
    feature_scene_set(s, "eye", "/components/LodSettings/force", "0");
    assert_string_equal(shown(s), "fine trunk");
    feature_scene_set(s, "eye", "/components/LodSettings/force", "7");
    assert_string_equal(shown(s), "trunk blob");
}

static void an_orthographic_view_goes_by_its_size_and_none_by_the_finest(void **state) {
    feature_scene *s = open_scene(state, EYE TREE);
    feature_scene_set(s, "eye", "/components/Camera", "{'projection':'orthographic','size':9}");
    assert_string_equal(shown_from(s, 500), "fine trunk");
    feature_scene_set(s, "eye", "/components/Camera/size", "11");
    assert_string_equal(shown(s), "trunk blob");
    feature_scene_edit(s, "[{'op':'delete','id':'eye'}]");
    assert_string_equal(shown(s), "fine trunk");
}

static void meshes_follow_edits_of_their_group(void **state) {
    feature_scene *s = open_scene(state, EYE TREE);
    feature_scene_edit(s, "[{'op':'create','id':'mid','parent':'far','components':"
                          "{'MeshRenderer#leaves':{}}}]");
    assert_false(shows(s, "mid#leaves"));
    assert_string_equal(shown_from(s, 50), "trunk blob mid");
    assert_true(shows(s, "mid#leaves"));
    feature_scene_edit(s, "[{'op':'unset','id':'tree','path':'/components/LodGroup'}]");
    assert_string_equal(shown(s), "fine trunk blob mid");
}

static void levels_out_of_order_are_an_error(void **state) {
    feature_scene *s = open_scene(state, EYE TREE);
    feature_scene_set(s, "tree", "/components/LodGroup/levels/1/height", "0.75");
    feature_scene_expect_problem(s, LL_ERROR, "level 1, 0.75, is above that of level 0, 0.5");
    assert_string_equal(shown_from(s, 50), "trunk blob");
}

static void a_mesh_must_pass_its_hlod_and_then_its_group(void **state) {
    feature_scene *s = open_scene(state, EYE BLOCK);
    assert_string_equal(shown(s), "fine trunk");
    assert_string_equal(shown_from(s, 50), "trunk blob");
    assert_string_equal(shown_from(s, 501), "mid");
    assert_string_equal(shown_from(s, 1001), "block#merged");
    assert_string_equal(shown_from(s, 5001), "");
    feature_scene_set(s, "tree", "/components/LodGroup/size", "100000");
    assert_string_equal(shown_from(s, 501), "mid");
}

static void the_merged_mesh_follows_edits_but_not_the_hlods_own_moves(void **state) {
    feature_scene *s = open_scene(state, EYE BLOCK);
    assert_int_equal(merged_vertices(s), 48);
    assert_int_equal(feature_scene_set(s, "block", "/components/Transform/position/0", "7"), 1);
    assert_position(s, "block#merged", 7, 0, 0);
    feature_scene_set(s, "b", "/components/Transform/position/1", "3");
    const ll_merged_mesh *mesh = feature_scene_get(s, "block#merged", "MergedMesh");
    assert_true(mesh->max.y == 3.5F && mesh->max.x == 0.5F);
    feature_scene_set(s, "b", "/active", "false");
    assert_int_equal(merged_vertices(s), 24);
    feature_scene_set(s, "l2", "/mode", "'stop'");
    assert_int_equal(merged_vertices(s), 24);
}

static void a_last_level_without_a_root_is_made_of_the_coarsest_meshes(void **state) {
    feature_scene *s = open_scene(state, EYE BLOCK);
    feature_scene_set(s, "fine", "/components/MeshRenderer/mesh", "'sphere'");
    feature_scene_set(s, "block", "/components/Hlod", "{'levels':[{'height':0.1,'root':'l0'},{}]}");
    assert_int_equal(merged_vertices(s), 48);
    assert_string_equal(shown_from(s, 4.9), "fine trunk mid a b");
    assert_string_equal(shown_from(s, 5.1), "mid a b block#merged");
}

static void a_root_must_be_below_its_hlod(void **state) {
    feature_scene *s = open_scene(state, EYE BLOCK);
    feature_scene_set(s, "block", "/components/Hlod/levels/1/root", "'eye'");
    feature_scene_expect_problem(s, LL_ERROR, "the root of level 1 must be an object below");
}

static void an_inner_hlod_shows_only_within_the_outer_ones_level(void **state) {
    feature_scene *s = open_scene(state, EYE BLOCK ",{'id':'town'}");
    feature_scene_edit(s, "[{'op':'move','id':'block','parent':'town'}]");
    feature_scene_set(s, "town", "/components/Hlod",
                      "{'size':10,'levels':[{'height':0.0025,'root':'block'},{}]}");
    assert_string_equal(shown_from(s, 1999), "block#merged");
    assert_false(shows(s, "town#merged"));
    assert_string_equal(shown_from(s, 2001), "");
    assert_true(shows(s, "town#merged"));
    const ll_merged_mesh *mesh = feature_scene_get(s, "town#merged", "MergedMesh");
    assert_int_equal(ll_blob_size(mesh->positions), 48 * sizeof(ll_vec3));
}

static void a_spawned_hlod_has_a_level_of_its_own(void **state) {
    const scene_file files[] = {{"block", BLOCK}, {0}};
    feature_scene *s = *state = feature_scene_open(
        EYE "{'id':'s','components':{'Spawner':{'prefab':'block.scene.json','count':0}}}", files,
        1);
    assert_true(
        ll_world_instantiate(s->world, feature_scene_find(s, "block.scene.json:block"), 1, NULL));
    look_from(s, 2000);
    assert_true(shows(s, "~1#merged"));
    assert_false(shows(s, "~1/mid"));
    look_from(s, 600);
    assert_false(shows(s, "~1#merged"));
    assert_true(shows(s, "~1/mid"));
}

static void random_edit(test_random *random, char *ops, size_t size) {
    static const char *const ids[] = {"block", "l0", "l1", "l2", "mid", "a", "tree", "far", "blob"};
    const char *id = ids[test_below(random, 9)], *other = ids[test_below(random, 9)];
    const char *formats[] = {
        "[{'op':'move','id':'%s','parent':'%s','keepWorld':false}]",
        "[{'op':'set','id':'%s','path':'/components/Hlod','value':{'levels':[{'root':'%s'},{}]}}]",
        "[{'op':'unset','id':'%s','path':'/components/Hlod'}]",
        "[{'op':'set','id':'%s','path':'/components/MeshRenderer#%s','value':{}}]",
        "[{'op':'unset','id':'%s','path':'/components/MeshRenderer#%s'}]",
        "[{'op':'move','id':'%s','parent':null}]"};
    (void)snprintf(ops, size, formats[test_below(random, 6)], id, other);
    for (char *quote = strchr(ops, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
}

static void any_edits_convert_as_a_fresh_start_does(void **state) {
    feature_scene *s = open_scene(state, EYE BLOCK);
    test_random random = {11};
    int accepted = 0;
    for (int i = 0; i < 400; i++) {
        char ops[256];
        random_edit(&random, ops, sizeof ops);
        ll_error error;
        ll_edit_result result = {0};
        cJSON *json = ll_json_parse((ll_span){ops, strlen(ops)}, &error);
        accepted += ll_link_edit(s->link, &(ll_edit){.ops = json}, &result, &error);
        ll_edit_result_free(&result);
        cJSON_Delete(json);
        ll_text report = {0};
        if (!ll_link_verify(s->link, &report)) fail_msg("after %s: %s", ops, report.data);
        ll_text_free(&report);
    }
    assert_true(accepted > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        feature_scene_test(a_level_ends_where_the_group_looks_as_high_as_it_says),
        feature_scene_test(scale_centre_zoom_and_settings_count_at_once),
        feature_scene_test(an_orthographic_view_goes_by_its_size_and_none_by_the_finest),
        feature_scene_test(meshes_follow_edits_of_their_group),
        feature_scene_test(levels_out_of_order_are_an_error),
        feature_scene_test(a_mesh_must_pass_its_hlod_and_then_its_group),
        feature_scene_test(the_merged_mesh_follows_edits_but_not_the_hlods_own_moves),
        feature_scene_test(a_last_level_without_a_root_is_made_of_the_coarsest_meshes),
        feature_scene_test(a_root_must_be_below_its_hlod),
        feature_scene_test(an_inner_hlod_shows_only_within_the_outer_ones_level),
        feature_scene_test(a_spawned_hlod_has_a_level_of_its_own),
        feature_scene_test(any_edits_convert_as_a_fresh_start_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
