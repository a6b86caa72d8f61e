#include "diff/link.h"
#include "diff/live_edit.h"
#include "tests/unit/support/feature_world.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"
#include "world/ecs/entity_json.h"

/* JSON in this file has ' for ", to be readable. Free the result. */
static ll_text quoted(const char *text) {
    ll_text json = {0};
    for (; *text; text++)
        ll_text_char(&json, *text == '\'' ? '"' : *text);
    return json;
}

static cJSON *parse(const char *text) {
    ll_text json = quoted(text);
    ll_error error;
    cJSON *parsed = ll_json_parse((ll_span){json.data, json.size}, &error);
    if (!parsed) fail_msg("%s in %s", error.message, json.data);
    ll_text_free(&json);
    return parsed;
}

static void assert_text_is(ll_text actual, const char *expected) {
    ll_text json = quoted(expected);
    assert_json_equal(actual.data, json.data);
    ll_text_free(&json);
    ll_text_free(&actual);
}

static bool try_edit(feature_world *w, const char *ops, const char *created, ll_error *error) {
    cJSON *json = parse(ops);
    ll_text out = {0};
    uint64_t hash = ll_world_hash(w->world);
    uint64_t serial = ll_world_next_serial(w->world);
    bool applied = ll_live_edit(w->world, json, &out, error);
    cJSON_Delete(json);
    if (!applied) {
        assert_int_equal(ll_world_hash(w->world), hash);
        assert_int_equal(ll_world_next_serial(w->world), serial);
        assert_int_equal(out.size, 0);
    }
    if (applied && created)
        assert_text_is(out, created);
    else
        ll_text_free(&out);
    return applied;
}

static void edit(feature_world *w, const char *ops, const char *created) {
    ll_error error;
    if (!try_edit(w, ops, created, &error)) fail_msg("%s: %s", error.path, error.message);
}

/* `expected` is NULL for what should be absent. */
static void expect(feature_world *w, const char *id, const char *pointer, const char *expected) {
    ll_text text = {0};
    ll_error error;
    ll_entity entity = feature_find(w, id);
    assert_true(ll_entity_alive(w->world, entity));
    ll_entity_write_json(w->world, entity, NULL, 0, &text);
    cJSON *root = ll_json_parse((ll_span){text.data, text.size}, &error);
    ll_pointer path;
    assert_true(ll_pointer_parse(&path, pointer, &error));
    const cJSON *part = root;
    for (uint32_t i = 0; part && i < path.count; i++)
        part = ll_json_step(part, path.steps[i]);
    assert_int_equal(part != NULL, expected != NULL);
    ll_text_truncate(&text, 0);
    if (part && expected) {
        ll_write_json(&text, part);
        assert_text_is(text, expected);
    } else {
        ll_text_free(&text);
    }
    cJSON_Delete(root);
}

static void add_ship(feature_world *w) {
    feature_add(w, "ship", NULL);
    feature_add(w, "gun", "ship");
    edit(w,
         "[{'op':'set','id':'ship','path':'/components/Spin','value':{'speed':5}},"
         " {'op':'set','id':'ship','path':'/components/LinkedEntityGroup',"
         "  'value':{'value':['ship','gun']}}]",
         "[]");
}

static void set_reaches_names_components_fields_and_axes(void **state) {
    feature_world *w = *state;
    add_ship(w);
    edit(w,
         "[{'op':'set','id':'ship','path':'/name','value':'Корабль'},"
         " {'op':'set','id':'ship','path':'/components/Spin/axis/0','value':2},"
         " {'op':'set','id':'ship','path':'/components/RenderMesh','value':{'mesh':'sphere'}},"
         " {'op':'set','id':'ship','path':'/components/RenderMesh/color/1','value':0.5},"
         " {'op':'set','id':'ship','path':'/components/NonUniformScale/value/0','value':3},"
         " {'op':'set','id':'gun','path':'/components/Translation/value/0','value':2}]",
         "[]");
    expect(w, "ship", "/name", "'Корабль'");
    expect(w, "ship", "/components/Spin", "{'speed':5,'axis':[2,1,0]}");
    expect(w, "ship", "/components/RenderMesh",
           "{'mesh':'sphere','color':[1,0.5,1,1],'colorMode':'multiply'}");
    expect(w, "ship", "/components/NonUniformScale/value", "[3,1,1]");
    expect(w, "gun", "/components/LocalToWorld/value/12", "6");
}

static void unset_removes_a_component_or_restores_a_default(void **state) {
    feature_world *w = *state;
    add_ship(w);
    edit(w,
         "[{'op':'set','id':'ship','path':'/components/Spin/axis','value':[7,7,7]},"
         " {'op':'unset','id':'ship','path':'/components/Spin/axis/1'},"
         " {'op':'unset','id':'ship','path':'/components/Spin/speed'},"
         " {'op':'set','id':'gun','path':'/name','value':'Gun'},"
         " {'op':'unset','id':'gun','path':'/name'},"
         " {'op':'unset','id':'gun','path':'/components/Parent'}]",
         "[]");
    expect(w, "ship", "/components/Spin", "{'speed':90,'axis':[7,1,7]}");
    expect(w, "gun", "/name", "'gun'");
    expect(w, "gun", "/components/Parent", NULL);
}

static void an_authoring_component_can_be_edited_while_the_entity_carries_it(void **state) {
    feature_world *w = *state;
    feature_add(w, "ship", NULL);
    feature_set(w, "ship", "MeshRenderer", NULL);
    edit(w,
         "[{'op':'set','id':'ship','path':'/components/MeshRenderer/color/0','value':0},"
         " {'op':'create','prefab':'ship','components':{'MeshRenderer':{'mesh':'plane'}}},"
         " {'op':'unset','id':'ship','path':'/components/MeshRenderer'}]",
         "['~1']");
    expect(w, "~1", "/components/MeshRenderer",
           "{'mesh':'plane','color':[0,1,1,1],'colorMode':'multiply','emission':0}");
    expect(w, "ship", "/components/MeshRenderer", NULL);
    ll_error error;
    assert_false(try_edit(w,
                          "[{'op':'set','id':'ship','path':'/components/MeshRenderer','value':{}}]",
                          NULL, &error));
    assert_contains(error.message, "use RenderMesh");
}

static void active_and_delete_act_on_the_group(void **state) {
    feature_world *w = *state;
    add_ship(w);
    edit(w, "[{'op':'set','id':'ship','path':'/active','value':false}]", "[]");
    expect(w, "gun", "/components/Disabled", "{}");
    edit(w, "[{'op':'unset','id':'ship','path':'/active'}]", "[]");
    expect(w, "gun", "/components/Disabled", NULL);
    edit(w, "[{'op':'delete','id':'ship'}]", "[]");
    assert_int_equal(ll_world_entity_count(w->world), 0);
}

static void later_operations_see_what_earlier_ones_create(void **state) {
    feature_world *w = *state;
    edit(w,
         "[{'op':'create','name':'Base','components':{'Translation':{'value':[1,2,3]}}},"
         " {'op':'create','parent':'~1'},"
         " {'op':'set','id':'~2','path':'/components/Translation/value/1','value':5},"
         " {'op':'create'}, {'op':'delete','id':'~3'}]",
         "['~1','~2','~3']");
    expect(w, "~1", "/name", "'Base'");
    expect(w, "~2", "/components/Rotation/value", "[0,0,0,1]");
    expect(w, "~2", "/components/LocalToWorld/value/13", "7");
    assert_int_equal(ll_world_entity_count(w->world), 2);
}

static void an_instance_copies_its_source_as_it_is_at_that_point(void **state) {
    feature_world *w = *state;
    add_ship(w);
    edit(w,
         "[{'op':'set','id':'ship','path':'/components/Prefab','value':{}},"
         " {'op':'set','id':'ship','path':'/components/Spin/speed','value':6},"
         " {'op':'create','prefab':'ship','components':{'Spin':{'axis':[1,0,0]}}},"
         " {'op':'set','id':'ship','path':'/components/Spin/speed','value':7},"
         " {'op':'set','id':'~1/gun','path':'/components/Light','value':{}},"
         " {'op':'create','prefab':'~1'}]",
         "['~1','~2']");
    expect(w, "~1", "/components/Spin", "{'speed':6,'axis':[1,0,0]}");
    expect(w, "~1", "/components/Prefab", NULL);
    expect(w, "~2/gun", "/components/Parent/value", "'~2'");
    expect(w, "~2/gun", "/components/Light/intensity", "1");
}

static void a_bad_operation_names_its_place_and_changes_nothing(void **state) {
    static const struct {
        const char *op, *path, *message;
        ll_code code;
    } cases[] = {
        {"7", "/2", "expected an object", 0},
        {"{'op':'sett'}", "/2/op", "did you mean \"set\"", 0},
        {"{'op':'move','id':'gun'}", "/2/op", "set, unset, create and delete", 0},
        {"{'op':'delete'}", "/2/id", "expected a string", 0},
        {"{'op':'delete','id':'~2'}", "/2/id", "~2", LL_ERROR_NOT_FOUND},
        {"{'op':'delete','id':'ship'},{'op':'delete','id':'gun'}", "/3/id", "gun",
         LL_ERROR_NOT_FOUND},
        {"{'op':'create','id':'x'}", "/2/id", "no id", 0},
        {"{'op':'create','nmae':'x'}", "/2/nmae", "did you mean \"name\"", 0},
        {"{'op':'create','name':1}", "/2/name", "expected a string", 0},
        {"{'op':'create','parent':'x'}", "/2/parent", "no entity", LL_ERROR_NOT_FOUND},
        {"{'op':'create','parent':'~2'}", "/2/parent", "own ancestor", 0},
        {"{'op':'create','prefab':'x'}", "/2/prefab", "no entity", LL_ERROR_NOT_FOUND},
        {"{'op':'create','components':{'Transform':{}}}", "/2/components/Transform",
         "use Translation", 0},
        {"{'op':'create','components':{'Spin':{'sped':1}}}", "/2/components/Spin/sped",
         "did you mean \"speed\"", 0},
        {"{'op':'set','id':'gun','path':'/name'}", "/2/value", "needs a value", 0},
        {"{'op':'set','id':'gun','path':'/activ','value':true}", "/2/path", "\"active\"?", 0},
        {"{'op':'set','id':'gun','path':'/active','value':0}", "/2/value", "true or false", 0},
        {"{'op':'set','id':'gun','path':'/components/Spim','value':{}}", "/2/path", "\"Spin\"?", 0},
        {"{'op':'set','id':'gun','path':'/components/Spin','value':{'speed':'x'}}",
         "/2/value/speed", "number", 0},
        {"{'op':'set','id':'gun','path':'/components/Spin/speed','value':1}", "/2/path",
         "has no Spin", 0},
        {"{'op':'set','id':'ship','path':'/components/Spin/speed','value':1e999}", "/2/value", "",
         0},
        {"{'op':'set','id':'gun','path':'/components/Rotation/value/0','value':1}", "/2/path",
         "set whole", 0},
        {"{'op':'unset','id':'gun','path':'/components/LocalToWorld'}", "/2/path", "computed", 0},
        {"{'op':'set','id':'ship','path':'/components/Parent','value':{'value':'gun'}}", "/2/value",
         "\"ship\" would be its own ancestor", 0},
        {"{'op':'set','id':'gun','path':'/components/Parent/value','value':'x'}", "/2/value",
         "no entity", LL_ERROR_NOT_FOUND},
    };
    feature_world *w = *state;
    add_ship(w);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ll_text ops = {0};
        ll_text_printf(&ops,
                       "[{'op':'create','prefab':'ship','name':'Copy'},"
                       " {'op':'set','id':'gun','path':'/components/RenderMesh','value':{}}, %s]",
                       cases[i].op);
        ll_error error;
        if (try_edit(w, ops.data, NULL, &error)) fail_msg("accepted %s", cases[i].op);
        assert_contains(error.message, cases[i].message);
        assert_string_equal(error.path, cases[i].path);
        assert_int_equal(error.code, cases[i].code ? cases[i].code : LL_ERROR_INVALID);
        ll_text_free(&ops);
    }
}

static void the_largest_edit_is_taken_and_one_more_is_refused(void **state) {
    feature_world *w = *state;
    ll_text ops = {0};
    ll_text_add(&ops, "[{'op':'create'}");
    for (int i = 1; i < LL_TRANSACTION_OPS_MAX; i++)
        ll_text_printf(&ops, ",{'op':'create','parent':'~%d'}", i);
    size_t full = ops.size;
    ll_text_add(&ops, ",{'op':'create'}]");
    ll_error error;
    assert_false(try_edit(w, ops.data, NULL, &error));
    assert_int_equal(error.code, LL_ERROR_LIMIT);
    ll_text_truncate(&ops, full);
    ll_text_add(&ops, "]");
    edit(w, ops.data, NULL);
    assert_int_equal(ll_world_entity_count(w->world), LL_TRANSACTION_OPS_MAX);
    ll_text_free(&ops);
}

static void add_random_op(ll_text *op, test_random *random) {
    static const char *const ids[] = {"ship",  "gun",    "~1",       "~2",      "~3",
                                      "~4",    "~1/gun", "~2/gun",   "~3/gun",  "~2/ship",
                                      "~3/_1", "~4/_2",  "~2/gun-2", "~3/gun-2"};
    const char *a = ids[test_below(random, sizeof ids / sizeof *ids)];
    const char *b = ids[test_below(random, sizeof ids / sizeof *ids)];
    const char *c = ids[test_below(random, sizeof ids / sizeof *ids)];
    uint32_t number = test_below(random, 100);
    uint32_t kind = test_below(random, 12);
    if (kind < 3) {
        ll_text_printf(op, "{'op':'create'%s%s%s}", kind ? ",'prefab':'" : "", kind ? a : "",
                       kind ? "'" : "");
        return;
    }
    ll_text_printf(op, "{'id':'%s','op':", a);
    switch (kind) {
    case 3: ll_text_add(op, "'delete'}"); break;
    case 4: ll_text_add(op, "'unset','path':'/components/Spin'}"); break;
    case 5: ll_text_add(op, "'set','path':'/components/Spin','value':{}}"); break;
    case 6: ll_text_printf(op, "'set','path':'/components/Spin/speed','value':%u}", number); break;
    case 7: ll_text_printf(op, "'set','path':'/name','value':'%u'}", number); break;
    case 8:
        ll_text_printf(op, "'set','path':'/active','value':%s}", number % 2 ? "true" : "false");
        break;
    case 9:
        ll_text_printf(op, "'set','path':'/components/LinkedEntityGroup/value/1','value':'%s'}", b);
        break;
    default:
        ll_text_printf(
            op, "'set','path':'/components/LinkedEntityGroup','value':{'value':['%s','%s','%s']}}",
            a, b, c);
    }
}

/* This is what shows that the stage predicts the world. Parents are left out, since detaching
 * happens at the end of an edit and so depends on where the edits end. */
static void one_edit_does_what_its_operations_do_one_by_one(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        test_random random = {seed};
        feature_world *worlds[] = {feature_world_create(1), feature_world_create(1)};
        for (int i = 0; i < 2; i++) {
            add_ship(worlds[i]);
            edit(worlds[i], "[{'op':'unset','id':'gun','path':'/components/Parent'}]", "[]");
        }
        ll_text all = {0};
        ll_text_add(&all, "[{'op':'unset','id':'gun','path':'/name'}");
        for (int i = 0; i < 80; i++) {
            ll_text one = {0};
            ll_error error;
            ll_text_char(&one, '[');
            add_random_op(&one, &random);
            ll_text_char(&one, ']');
            if (try_edit(worlds[0], one.data, NULL, &error))
                ll_text_printf(&all, ",%.*s", (int)one.size - 2, one.data + 1);
            ll_text_free(&one);
        }
        ll_text_char(&all, ']');
        edit(worlds[1], all.data, NULL);
        assert_int_equal(ll_world_hash(worlds[0]->world), ll_world_hash(worlds[1]->world));
        ll_text_free(&all);
        feature_world_destroy(worlds[0]);
        feature_world_destroy(worlds[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        feature_world_test(set_reaches_names_components_fields_and_axes),
        feature_world_test(unset_removes_a_component_or_restores_a_default),
        feature_world_test(an_authoring_component_can_be_edited_while_the_entity_carries_it),
        feature_world_test(active_and_delete_act_on_the_group),
        feature_world_test(later_operations_see_what_earlier_ones_create),
        feature_world_test(an_instance_copies_its_source_as_it_is_at_that_point),
        feature_world_test(a_bad_operation_names_its_place_and_changes_nothing),
        feature_world_test(the_largest_edit_is_taken_and_one_more_is_refused),
        cmocka_unit_test(one_edit_does_what_its_operations_do_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
