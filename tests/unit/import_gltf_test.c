/* The glTF reader. Documents are written with ' for ", and without their `asset`. */
#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/test.h"
#include "world/import/import.h"

#define ONE_ROOT "'scenes':[{'nodes':[0]}],"

typedef struct result {
    char scene[4096], problem[2048]; /* The error, or all warnings, each as "path: message". */
    bool imported;
} result;

static result import_bytes(const void *data, size_t size, bool as_prefab) {
    ll_host *host = memory_host_create();
    memory_host_put_bytes(host, "art/m.gltf", data, size);
    memory_host_put(host, "art/a b.bin", "");
    ll_diagnostics warnings = {0};
    ll_text scene = {0}, problem = {0};
    ll_error error;
    result r = {.imported = ll_import(
                    &(ll_import_desc){host, "art/m.gltf", as_prefab, .warnings = &warnings}, &scene,
                    &error)};
    if (!r.imported) ll_text_printf(&problem, "%s: %s\n", error.path, error.message);
    LL_VEC_EACH (ll_diagnostic, it, &warnings.list)
        ll_text_printf(&problem, "%s: %s\n", it->error.path, it->error.message);
    ll_copy_text(r.scene, sizeof r.scene, ll_text_string(&scene));
    ll_copy_text(r.problem, sizeof r.problem, ll_text_string(&problem));
    for (char *at = r.scene; (at = strchr(at, '"')) != NULL;)
        *at = '\'';
    ll_text_free(&scene);
    ll_text_free(&problem);
    ll_diagnostics_free(&warnings);
    memory_host_destroy(host);
    return r;
}

static result import(const char *body, bool as_prefab) {
    ll_text text = {0};
    ll_text_printf(&text, "{'asset':{'version':'2.0'},%s}", body);
    for (char *at = text.data; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    result r = import_bytes(text.data, text.size, as_prefab);
    ll_text_free(&text);
    return r;
}

static void the_default_scene_becomes_tidy_objects(void **state) {
    (void)state;
    result r = import("'scene':1,'scenes':[{},{'nodes':[1]}],'buffers':[{'uri':'a%20b.bin'}],"
                      "'nodes':[{'name':'Cube.001','scale':[1,1,1]},{'name':'Top','children':[0],'"
                      "matrix':[2,0,0,0,0,2,0,0,0,0,2,0,0.1,0,0,1]},{}]",
                      false);
    assert_string_equal(r.problem, "");
    assert_string_equal(
        r.scene, "{\n  'livelink': 1,\n  'objects': [\n"
                 "    {'id': 'Top', 'components': {\n"
                 "      'Transform': {'position': [0.1, 0, 0], 'scale': [2, 2, 2]}\n    }},\n"
                 "    {'id': 'Cube_001', 'name': 'Cube.001', 'parent': 'Top'}\n  ]\n}\n");
}

static void what_a_node_holds_becomes_components(void **state) {
    (void)state;
    result r = import(
        ONE_ROOT
        "'nodes':[{'mesh':0,'camera':0,'extras':{'n':9007199254740993},"
        "'extensions':{'KHR_lights_punctual':{'light':0}}}],'meshes':[{'primitives':[{'material':0}"
        ",{'material':0}]}],"
        "'materials':[{'extras':1,'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]}}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.7853982,'znear':0.1,'zfar':50}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':3,'spot':{'"
        "outerConeAngle':0.5235988}}]}}",
        false);
    assert_contains(r.scene, "'name': ''");
    assert_contains(
        r.scene,
        "'MeshRenderer': {'mesh': 'm.gltf#0', 'color': [1, 0, 0, 1], 'colorMode': 'replace'}");
    assert_contains(r.scene, "'Camera': {'fov': 45, 'far': 50}");
    assert_contains(r.scene, "'Light': {'type': 'spot', 'intensity': 3, 'outerAngle': 30}");
    assert_contains(r.scene, "'Extras': {'material': 1, 'node': {'n': 9007199254740993}}");
}

static void ids_survive_added_and_reordered_nodes(void **state) {
    (void)state;
    result before = import("'scenes':[{'nodes':[0,1]}],'nodes':[{'name':'車','children':[2,3]},"
                           "{'name':'船','children':[4]},{'name':'Wheel'},{},{'name':'Wheel'}]",
                           false);
    result after = import("'scenes':[{'nodes':[5,2,3]}],'nodes':[{},{'name':'Wheel'},"
                          "{'name':'船','children':[4]},{'name':'車','children':[0,1]},{'name':'"
                          "Wheel'},{'name':'Wheel'}]",
                          false);
    int objects = 0;
    for (char *line = before.scene; (line = strstr(line, "{'id'")) != NULL; objects++) {
        char *end = strchr(line, '}');
        *end = '\0';
        assert_contains(after.scene, line);
        line = end + 1;
    }
    assert_int_equal(objects, 5);
}

/* Users store these ids, so they must never change. */
static void ids_keep_their_exact_spelling(void **state) {
    (void)state;
    result r = import("'scenes':[{'nodes':[0,1,2,3]}],'nodes':[{'name':'BézierCurve'},{},{'name':'"
                      "a.b'},{'name':'a_b'}]",
                      false);
    assert_contains(r.scene, "{'id': 'BezierCurve-5b01b9', 'name': 'BézierCurve'}");
    assert_contains(r.scene, "{'id': 'node-b3380b', 'name': ''}");
    assert_contains(r.scene, "{'id': 'a_b-");
    assert_contains(r.scene, "{'id': 'a_b'}");
}

static void a_prefab_gets_a_root_that_no_node_displaces(void **state) {
    (void)state;
    result r = import(ONE_ROOT "'nodes':[{'name':'root'}]", true);
    assert_contains(r.scene, "{'id': 'root', 'name': 'm'},\n    {'id': 'root-");
    assert_contains(r.scene, "'name': 'root', 'parent': 'root'}");
}

static void faults_are_named_with_their_place(void **state) {
    (void)state;
    const char *cases[][2] = {
        {ONE_ROOT "'nodes':[{'children':[1]},{'children':[0]}]",
         "/nodes/1/children/0: node 0 is its own ancestor"},
        {ONE_ROOT "'nodes':[{'children':[1,2]},{'children':[2]},{}]",
         "/nodes/0/children/1: node 2 is in the scene twice"},
        {ONE_ROOT "'nodes':[{'mesh':0}]", "/nodes/0/mesh: index 0 is out of range"},
        {ONE_ROOT "'nodes':[{'name':1}]", "/nodes/0/name: expected a string, got a number"},
        {ONE_ROOT "'nodes':[{'scale':[1,1e999,1]}]", "/nodes/0/scale/1: the number is not finite"},
        {"'nodes':{}", "/nodes: expected an array"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        result r = import(cases[i][0], false);
        assert_false(r.imported);
        assert_string_equal(r.scene, "");
        assert_contains(r.problem, cases[i][1]);
    }
}

static void nodes_nested_too_deep_are_refused(void **state) {
    (void)state;
    ll_text body = {0};
    ll_text_add(&body, ONE_ROOT "'nodes':[");
    for (int i = 1; i <= 1000; i++)
        ll_text_printf(&body, "{'children':[%d]},", i);
    ll_text_add(&body, "{}]");
    result r = import(body.data, false);
    assert_contains(r.problem, "/nodes/999/children/0: nodes are nested too deep");
    ll_text_free(&body);
}

static void what_is_left_out_gets_a_warning(void **state) {
    (void)state;
    result r = import(
        ONE_ROOT
        "'nodes':[{'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]}],'skins':[{}],'animations':[{}],"
        "'meshes':[{'primitives':[{'targets':[]}]}],'images':[{'uri':'gone.png'}],'"
        "extensionsRequired':['KHR_draco_mesh_compression']",
        false);
    assert_true(r.imported);
    const char *parts[] = {
        "shear", "skins are", "animations are", "morph", "\"gone.png\" is missing", "KHR_draco"};
    for (size_t i = 0; i < LL_COUNT(parts); i++)
        assert_contains(r.problem, parts[i]);
}

static void a_glb_must_be_whole_and_of_version_2(void **state) {
    (void)state;
    char glb[] = "glTF\2\0\0\0\x30\0\0\0\x1c\0\0\0JSON{\"asset\":{\"version\":\"2.0\"}} ";
    result r = import_bytes(glb, 48, false);
    assert_true(r.imported);
    for (size_t size = 4; size < 48; size++) {
        r = import_bytes(glb, size, false);
        assert_contains(r.problem, "truncated");
    }
    glb[4] = 1;
    r = import_bytes(glb, 48, false);
    assert_contains(r.problem, "this is glTF 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_scene_becomes_tidy_objects),
        cmocka_unit_test(what_a_node_holds_becomes_components),
        cmocka_unit_test(ids_survive_added_and_reordered_nodes),
        cmocka_unit_test(ids_keep_their_exact_spelling),
        cmocka_unit_test(a_prefab_gets_a_root_that_no_node_displaces),
        cmocka_unit_test(faults_are_named_with_their_place),
        cmocka_unit_test(nodes_nested_too_deep_are_refused),
        cmocka_unit_test(what_is_left_out_gets_a_warning),
        cmocka_unit_test(a_glb_must_be_whole_and_of_version_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
