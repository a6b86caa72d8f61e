/* The built-in converters, through the link. */
#include <math.h>

#include "tests/unit/support/feature_scene.h"
#include "world/features/motion/motion.h"
#include "world/features/render/render.h"

static feature_scene *open_scene(void) {
    return feature_scene_open(
        "{'id':'base','components':{'MeshRenderer':{},"
        " 'Transform':{'position':[1,2,3],'rotation':[0,180,0],'scale':[2,2,2]}}},"
        "{'id':'ball','parent':'base','components':{'Transform':{'position':[1,5,0]},"
        " 'MeshRenderer':{'mesh':'Models/Ball.GLB#2'},'Bounce':{}}},"
        "{'id':'crate','components':{'MeshRenderer':{'mesh':'cube'}}}",
        (scene_file[]){{"Models/Ball.GLB", NULL}, {0}}, 1);
}

static void a_transform_becomes_only_the_components_that_it_needs(void **state) {
    feature_scene *s = *state = open_scene();
    assert_memory_equal(feature_scene_get(s, "base", "Rotation"), (&(ll_quat){0, 1, 0, 0}),
                        sizeof(ll_quat));
    assert_null(feature_scene_get(s, "base", "Transform"));
    assert_null(feature_scene_get(s, "base", "Parent"));
    assert_null(feature_scene_get(s, "ball", "NonUniformScale"));
    assert_position(s, "ball", -1, 12, 3);
}

static void moving_a_parent_moves_its_child_without_reconverting_it(void **state) {
    feature_scene *s = *state = open_scene();
    assert_int_equal(feature_scene_set(s, "base", "/components/Transform/position/0", "10"), 1);
    assert_position(s, "ball", 8, 12, 3);
}

static void equal_renderers_share_one_mesh(void **state) {
    feature_scene *s = *state = open_scene();
    assert_non_null(feature_scene_get(s, "base", "RenderMesh"));
    assert_ptr_equal(feature_scene_get(s, "base", "RenderMesh"),
                     feature_scene_get(s, "crate", "RenderMesh"));
}

static void a_missing_model_warns_and_another_format_fails(void **state) {
    feature_scene *s = *state = open_scene();
    feature_scene_set(s, "crate", "/components/MeshRenderer/mesh", "'gone.gltf'");
    feature_scene_expect_problem(s, LL_WARNING, "gone.gltf");
    feature_scene_set(s, "crate", "/components/MeshRenderer/mesh", "'crate.glb.obj'");
    feature_scene_expect_problem(s, LL_ERROR, "crate.glb.obj");
    const ll_render_mesh *kept = feature_scene_get(s, "crate", "RenderMesh");
    assert_string_equal(ll_string_text(kept->mesh), "gone.gltf");
}

static void edits_move_a_bounce_without_restarting_it(void **state) {
    feature_scene *s = *state = open_scene();
    feature_scene_tick(s, 59);
    feature_scene_set(s, "ball", "/components/Transform/position/1", "7");
    feature_scene_set(s, "ball", "/components/Bounce/height", "2");
    feature_scene_tick(s, 1);
    assert_true(((const ll_bounce_state *)feature_scene_get(s, "ball", "BounceState"))->rest == 7);
    assert_true(fabsf(((const ll_vec3 *)feature_scene_get(s, "ball", "Translation"))->y - 9) <
                1e-4F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        feature_scene_test(a_transform_becomes_only_the_components_that_it_needs),
        feature_scene_test(moving_a_parent_moves_its_child_without_reconverting_it),
        feature_scene_test(equal_renderers_share_one_mesh),
        feature_scene_test(a_missing_model_warns_and_another_format_fails),
        feature_scene_test(edits_move_a_bounce_without_restarting_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
