/* Values that only C code can put in the world. The server must go on, and speak valid JSON. */
#include <math.h>

#include "tests/unit/support/embedded.h"

typedef struct odd {
    float number;
    int32_t choice;
    ll_rotation turn;
    const ll_string *text, *json, *asset;
    ll_guid target, prefab;
} odd;

static void odd_module(ll_module *module) {
    static const char *const choices[] = {"one", NULL};
    static const ll_field_desc fields[] = {
        {LL_FIELD(odd, number, LL_F32), .min = "0"},
        {LL_FIELD(odd, choice, LL_ENUM), .values = choices},
        {LL_FIELD(odd, turn, LL_ROTATION)},
        {LL_FIELD(odd, text, LL_STRING)},
        {LL_FIELD(odd, json, LL_JSON)},
        {LL_FIELD(odd, asset, LL_ASSET)},
        {LL_FIELD(odd, target, LL_ENTITY)},
        {LL_FIELD(odd, prefab, LL_PREFAB)},
        {0},
    };
    ll_module_add_type(module,
                       &(ll_type_desc){.name = "Odd", .size = sizeof(odd), .fields = fields});
}

static ll_world *start(embedded *it) {
    embedded_write(it, EMBEDDED_SCENE,
                   "{\"livelink\": 1, \"objects\": [{\"id\": \"a\", \"components\": {\"Odd\": {}}},"
                   "{\"id\": \"b\", \"parent\": \"a\"}]}");
    ll_game_desc desc = embedded_desc(it, (ll_module_fn *[]){odd_module, NULL});
    it->game = ll_game_serve(&desc, NULL, &it->error);
    assert_non_null(it->game);
    return ll_game_world(it->game);
}

static ll_entity find(const ll_world *world, const char *id) {
    return ll_world_find(world, ll_guid_parse(id));
}

/* Through all that reads the world; any answer will do. */
static void exercise(embedded *it) {
    static const char *const calls[][2] = {
        {"world.query", "{\"includeDisabled\": true}"},
        {"world.hash", "{}"},
        {"record.start", "{\"path\": \"odd.jsonl\"}"},
        {"world.differences", "{}"},
        {"scene.keep", "{\"entity\": \"a\"}"},
        {"world.edit", "{\"ops\": [{\"op\": \"set\", \"id\": \"a\", \"path\": "
                       "\"/components/Odd/number\", \"value\": 1}]}"},
        {"scene.edit", "{\"ops\": [{\"op\": \"move\", \"id\": \"b\", \"parent\": null}]}"},
        {"scene.edit", "{\"ops\": [{\"op\": \"unset\", \"id\": \"a\", \"path\": "
                       "\"/components/Odd\"}]}"},
        {"record.stop", "{}"},
        {"record.rewind", "{\"ticks\": 1}"},
        {"play.stop", "{}"},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        ll_game_tick(it->game);
        const char *reply = embedded_receive(it, embedded_send(it, calls[i][0], calls[i][1]));
        assert_valid_json(reply);
        if (strstr(reply, "\"code\":-32601") || strstr(reply, "unknown key")) fail_msg("%s", reply);
    }
    assert_holds(embedded_call(it, "world.get", "{\"entity\": \"b\"}"), "LocalToWorld");
}

static void values_outside_their_types(void **state) {
    ll_world *world = start(*state);
    const ll_string *broken = ll_blob_make(ll_world_pool(world), "{\"\xff\0\xc3", 5);
    odd value = {.number = NAN,
                 .choice = -7,
                 .turn.count = 900,
                 .text = broken,
                 .json = broken,
                 .asset = broken,
                 .target = {123, 456},
                 .prefab = ll_guid_parse("nobody/gun")};
    assert_true(ll_entity_set(world, find(world, "a"), ll_world_type(world, "Odd"), &value));
    ll_blob_release(broken);
    ll_vec3 far = {INFINITY, NAN, -INFINITY};
    assert_true(ll_entity_set(world, find(world, "a"), ll_world_type(world, "Translation"), &far));
    assert_true(ll_world_spawn(world, &(ll_spawn_desc){.name = "\xfe\x1b"}, NULL));
    assert_holds(embedded_call(*state, "world.get", "{\"entity\": \"a\"}"), "\"json\":null");
    exercise(*state);
}

static void cycles_of_parents_and_groups(void **state) {
    ll_world *world = start(*state);
    ll_guid a = ll_guid_parse("a"), b = ll_guid_parse("b");
    ll_guid members[] = {b, b, {0}, {9, 9}, a, a};
    ll_list group = {members, 6, 6};
    assert_true(ll_entity_set(world, find(world, "a"), ll_world_type(world, "Parent"), &b));
    assert_true(ll_entity_set(world, find(world, "a"), LL_TYPE_GROUP, &group));
    assert_true(ll_entity_set(world, find(world, "b"), LL_TYPE_GROUP, &group));
    ll_entity copies[2];
    assert_true(ll_world_instantiate(world, find(world, "a"), 2, copies));
    assert_true(ll_world_instantiate(world, copies[0], 1, NULL));
    ll_entity_enable(world, copies[0], false);
    ll_entity_destroy(world, copies[1]);
    assert_false(ll_entity_alive(world, copies[1]));
    exercise(*state);
}

static void numbers_and_names_that_mean_nothing(void **state) {
    ll_world *world = start(*state);
    ll_entity a = find(world, "a"), nobody = {UINT32_MAX, 3};
    assert_int_equal(ll_world_type(world, NULL), 0);
    for (ll_type_id type = UINT32_MAX; type != 1; type++) {
        assert_false(ll_entity_set(world, a, type, NULL));
        assert_false(ll_entity_has(world, a, type));
        assert_null(ll_entity_get(world, a, type));
        assert_null(ll_entity_write(world, a, type));
        ll_entity_remove(world, a, type);
        ll_spawn_desc spawn = {.components = &(ll_component){.type = type}, .component_count = 1};
        assert_false(ll_world_spawn(world, &spawn, NULL));
    }
    assert_false(ll_world_spawn(world, &(ll_spawn_desc){.count = UINT32_MAX}, NULL));
    assert_false(ll_world_instantiate(world, a, UINT32_MAX, NULL));
    assert_false(ll_world_instantiate(world, nobody, 1, NULL));
    ll_entity_destroy(world, nobody);
    ll_world_unobserve(world, &(ll_observer){0});
    assert_null(ll_blob_make(ll_world_pool(world), "", SIZE_MAX));

    ll_list list = {0};
    ll_list_push(&list, 4);
    ll_list_remove(&list, 4, 1);
    assert_int_equal(list.count, 1);
    ll_list_free(&list);

    /* What the built-in features count on, taken away or put where it does not belong. */
    assert_true(ll_entity_set(world, a, ll_world_type(world, "Transform"), NULL));
    ll_entity_remove(world, a, ll_world_type(world, "LocalToWorld"));
    ll_entity_remove(world, find(world, "b"), ll_world_type(world, "Translation"));
    ll_entity_remove(world, find(world, "b"), ll_world_type(world, "Rotation"));
    exercise(*state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMBEDDED_TEST(values_outside_their_types),
        EMBEDDED_TEST(cycles_of_parents_and_groups),
        EMBEDDED_TEST(numbers_and_names_that_mean_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
