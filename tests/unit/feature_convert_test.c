/* The built-in converters, through the link. */
#include <math.h>

#include "diff/link.h"
#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/test.h"
#include "world/features/motion/motion.h"
#include "world/features/render/render.h"

#define JSON(...) #__VA_ARGS__

// clang-format off
static const char scene[] = JSON({"livelink": 1, "objects": [
    {"id": "base", "components": {
        "Transform": {"position": [1, 2, 3], "rotation": [0, 180, 0], "scale": [2, 2, 2]},
        "MeshRenderer": {}}},
    {"id": "ball", "parent": "base", "components": {
        "Transform": {"position": [1, 5, 0]},
        "MeshRenderer": {"mesh": "Models/Ball.GLB#2"},
        "Bounce": {}}},
    {"id": "crate", "components": {"MeshRenderer": {"mesh": "cube"}}}
]});
// clang-format on

typedef struct fixture {
    ll_host *host;
    ll_link *link;
} fixture;

static int open_scene(void **state) {
    fixture *f = *state = ll_alloc(sizeof *f);
    f->host = memory_host_create();
    memory_host_put(f->host, "main.scene.json", scene);
    memory_host_put(f->host, "Models/Ball.GLB", "");
    ll_diagnostics problems = {0};
    f->link = ll_link_open(&(ll_link_desc){.host = f->host, .path = "main.scene.json"}, &problems);
    uint32_t count = problems.list.count;
    ll_diagnostics_free(&problems);
    return !f->link || count > 0;
}

static int close_scene(void **state) {
    fixture *f = *state;
    ll_link_close(f->link);
    memory_host_destroy(f->host);
    ll_free(f);
    return 0;
}

static const void *get(const fixture *f, const char *id, const char *type) {
    ll_world *world = ll_link_world(f->link);
    return ll_entity_get(world, ll_world_find(world, ll_guid_parse(id)),
                         ll_world_type(world, type));
}

/* Returns how many objects were reconverted. */
static uint32_t set(fixture *f, const char *id, const char *path, const char *value) {
    char text[256];
    (void)snprintf(text, sizeof text,
                   "[{\"op\":\"set\",\"id\":\"%s\",\"path\":\"/components/%s\",\"value\":%s}]", id,
                   path, value);
    ll_error error;
    cJSON *ops = ll_json_parse((ll_span){text, strlen(text)}, &error);
    ll_edit_result result;
    if (!ll_link_edit(f->link, &(ll_edit){.ops = ops}, &result, &error))
        fail_msg("%s", error.message);
    uint32_t converted = result.converted;
    ll_edit_result_free(&result);
    cJSON_Delete(ops);
    return converted;
}

static void expect_problem(const fixture *f, ll_severity severity, const char *message) {
    ll_diagnostics problems = {0};
    ll_link_problems(f->link, &problems);
    assert_int_equal(problems.list.count, 1);
    assert_int_equal(problems.list.items[0].severity, severity);
    assert_contains(problems.list.items[0].error.message, message);
    ll_diagnostics_free(&problems);
}

static void a_transform_becomes_only_the_components_that_it_needs(void **state) {
    fixture *f = *state;
    assert_memory_equal(get(f, "base", "Rotation"), (&(ll_quat){0, 1, 0, 0}), sizeof(ll_quat));
    assert_null(get(f, "base", "Transform"));
    assert_null(get(f, "base", "Parent"));
    assert_null(get(f, "ball", "NonUniformScale"));
    const ll_mat4 *matrix = get(f, "ball", "LocalToWorld");
    assert_true(matrix->m[12] == -1 && matrix->m[13] == 12 && matrix->m[14] == 3);
}

static void moving_a_parent_moves_its_child_without_reconverting_it(void **state) {
    fixture *f = *state;
    assert_int_equal(set(f, "base", "Transform/position/0", "10"), 1);
    assert_true(((const ll_mat4 *)get(f, "ball", "LocalToWorld"))->m[12] == 8);
}

static void equal_renderers_share_one_mesh(void **state) {
    fixture *f = *state;
    assert_non_null(get(f, "base", "RenderMesh"));
    assert_ptr_equal(get(f, "base", "RenderMesh"), get(f, "crate", "RenderMesh"));
}

static void a_missing_model_warns_and_another_format_fails(void **state) {
    fixture *f = *state;
    set(f, "crate", "MeshRenderer/mesh", "\"gone.gltf\"");
    expect_problem(f, LL_WARNING, "gone.gltf");
    set(f, "crate", "MeshRenderer/mesh", "\"crate.glb.obj\"");
    expect_problem(f, LL_ERROR, "crate.glb.obj");
    const ll_render_mesh *kept = get(f, "crate", "RenderMesh");
    assert_string_equal(ll_string_text(kept->mesh), "gone.gltf");
}

static void edits_move_a_bounce_without_restarting_it(void **state) {
    fixture *f = *state;
    ll_link_set_state(f->link, LL_PLAYING);
    for (int i = 0; i < 59; i++)
        ll_link_tick(f->link);
    set(f, "ball", "Transform/position/1", "7");
    set(f, "ball", "Bounce/height", "2");
    ll_link_tick(f->link);
    assert_true(((const ll_bounce_state *)get(f, "ball", "BounceState"))->rest == 7);
    assert_true(fabsf(((const ll_vec3 *)get(f, "ball", "Translation"))->y - 9) < 1e-4F);
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_transform_becomes_only_the_components_that_it_needs),
        scene_test(moving_a_parent_moves_its_child_without_reconverting_it),
        scene_test(equal_renderers_share_one_mesh),
        scene_test(a_missing_model_warns_and_another_format_fails),
        scene_test(edits_move_a_bounce_without_restarting_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
