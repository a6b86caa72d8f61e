/* Systems: their order, input, command buffers, and equal results on any number of threads. */
#include "tests/unit/support/ecs_fixture.h"

/* Each of these systems spawns an entity under its own name, so serials show their order. */
#define SIGNING(letter)                                     \
    static void sign_##letter(const ll_tick *tick) {        \
        ll_commands_spawn(ll_tick_commands(tick), #letter); \
    }
SIGNING(a)
SIGNING(b)
SIGNING(c)
SIGNING(d)

static void systems_run_by_group_then_ordering_then_declaration(void **state) {
    (void)state;
    const ll_system_desc systems[] = {
        {.name = "d", .run = sign_d, .group = LL_GROUP_DERIVE},
        {.name = "c", .run = sign_c, .after = {"b"}},
        {.name = "b", .run = sign_b, .before = {"d"}},
        {.name = "a", .run = sign_a, .group = LL_GROUP_BEGIN},
        {.name = "last", .run = sign_a},
    };
    ll_world *world = ecs_open((ll_world_desc){.systems = systems, .system_count = 5});
    ll_world_tick(world);
    ll_world_settle(world);
    char order[8] = "";
    for (uint32_t i = 0; i < 7; i++)
        order[i] = ll_string_text(ll_entity_name(world, ll_world_entity_at(world, i)))[0];
    assert_string_equal(order, "abcadd");
    ecs_close(world);
}

static void assert_refused(const ll_system_desc *systems, uint32_t count, const char *message) {
    ll_schema *schema = ecs_schema();
    ll_error error;
    ll_world_desc desc = {.schema = schema, .systems = systems, .system_count = count};
    assert_null(ll_world_create(&desc, &error));
    assert_contains(error.message, message);
    ecs_schema_free(schema);
}

static void breed(const ll_tick *tick, ll_view *view) {
    int32_t *a = ll_view_write(view, 0);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        ll_guid guid = ll_view_guids(view)[row];
        float chance = ll_random(tick, guid, 0);
        a[row] += (int32_t)(chance * 10) + ecs_int(tick->world, ecs_find(tick->world, "seed"), B);
        if (chance < 0.02F) ll_commands_destroy(ll_view_commands(view), guid);
        if (chance < 0.97F) continue;
        ll_commands *commands = ll_view_commands(view);
        ll_guid child = ll_commands_instantiate(commands, ll_guid_parse("seed"));
        ll_commands_set(commands, child, A, &a[row]);
        ll_commands_set(commands, child, LINKS, &(ecs_links){.target = guid});
    }
}

static void bad_systems_are_named(void **state) {
    (void)state;
    const ll_system_desc cycle[] = {{.name = "x", .run = sign_a, .after = {"b"}},
                                    {.name = "a", .run = sign_a, .before = {"b"}},
                                    {.name = "b", .run = sign_a, .before = {"a"}}};
    assert_refused(cycle, 3, "cycle: \"a\" runs after \"b\", which runs after \"a\"");
    assert_refused(cycle, 1, "\"x\" runs after \"b\", but there is no such system");
    assert_refused(&(ll_system_desc){.name = "x", .query.all = {"Nope"}, .each = breed}, 1,
                   "system \"x\": ");
}

/* The hash, with the GUID at each index folded in. */
static uint64_t breed_for_a_while(ll_world *world, bool watched) {
    ecs_create(world, "seed", COMPONENTS(INT(B, 1)));
    ecs_spawn(world, 20000, COMPONENTS(INT(A, 0)));
    for (int i = 0; i < 10; i++) {
        ll_world_tick(world);
        if (watched) assert_true(ll_world_mark(world) && ll_world_hash(world));
    }
    assert_true(ll_world_next_serial(world) > 25000);
    uint64_t hash = ll_world_hash(world);
    for (uint32_t i = 0; i < ll_world_index_limit(world); i++)
        hash = ll_hash_mix(hash, ll_entity_guid(world, ll_world_entity_at(world, i)).owner);
    return hash;
}

static void neither_threads_nor_watching_nor_an_earlier_run_changes_a_result(void **state) {
    (void)state;
    const ll_system_desc system = {
        .name = "breed", .query.all = {"A"}, .each = breed, .parallel = true};
    uint64_t expected = 0;
    for (uint32_t threads = 1; threads <= 4; threads *= 2) {
        ll_world *world =
            ecs_open((ll_world_desc){.systems = &system, .system_count = 1, .threads = threads});
        if (threads == 4) {
            ecs_spawn(world, 9, COMPONENTS(TAGGED(A), TAGGED(B), TAGGED(LINKS)));
            ll_world_tick(world);
            ll_world_clear(world);
        }
        uint64_t hash = breed_for_a_while(world, threads == 2);
        if (threads == 1) expected = hash;
        assert_int_equal(hash, expected);
        ecs_close(world);
    }
}

static void chain(const ll_tick *tick) {
    ll_commands *commands = ll_tick_commands(tick);
    ll_guid source = ll_commands_spawn(commands, NULL), previous = source;
    for (int i = 0; i < 3; i++) {
        ll_guid copy = ll_commands_instantiate(commands, source);
        ll_commands_set(commands, copy, LINKS, &(ecs_links){.target = previous});
        if (i == 1) ll_commands_set(commands, source, A, NULL);
        previous = copy;
    }
    ll_commands_destroy(commands, source);
    ll_commands_set(commands, source, B, NULL);
}

static void commands_play_in_order_with_stand_ins_resolved(void **state) {
    (void)state;
    const ll_system_desc system = {.name = "chain", .run = chain};
    ll_world *world = ecs_open((ll_world_desc){.systems = &system, .system_count = 1});
    ll_world_tick(world);
    assert_int_equal(ll_world_entity_count(world), 3);
    assert_int_equal(ecs_int(world, ecs_find(world, "~3"), A), -1);
    assert_int_equal(ecs_int(world, ecs_find(world, "~4"), A), 7);
    const ecs_links *links = ll_entity_get(world, ecs_find(world, "~3"), LINKS);
    assert_true(ll_guid_equal(links->target, ll_guid_parse("~2")));
    ecs_close(world);
}

static void count_keys(const ll_tick *tick, ll_view *view) {
    *(int32_t *)ll_view_write(view, 0) += ll_key_held(tick, "Space");
    *(int32_t *)ll_view_write(view, 1) += ll_key_pressed(tick, "Space");
}

static void a_tap_counts_for_one_tick_and_a_hold_for_each(void **state) {
    (void)state;
    const ll_system_desc system = {.name = "keys", .query.all = {"A", "B"}, .each = count_keys};
    ll_world *world = ecs_open((ll_world_desc){.systems = &system, .system_count = 1});
    ll_entity entity = ecs_create(world, "a", COMPONENTS(INT(A, 0), INT(B, 0)));
    ll_error error;
    assert_false(ll_world_input(world, "no such key", true, &error));
    ll_world_input(world, "Space", true, &error);
    ll_world_input(world, "Space", false, &error);
    for (int i = 0; i < 5; i++) {
        if (i >= 2) ll_world_input(world, "Space", true, &error);
        ll_world_tick(world);
    }
    assert_int_equal(ecs_int(world, entity, A), 4);
    assert_int_equal(ecs_int(world, entity, B), 2);
    ecs_close(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(systems_run_by_group_then_ordering_then_declaration),
        cmocka_unit_test(bad_systems_are_named),
        cmocka_unit_test(neither_threads_nor_watching_nor_an_earlier_run_changes_a_result),
        cmocka_unit_test(commands_play_in_order_with_stand_ins_resolved),
        cmocka_unit_test(a_tap_counts_for_one_tick_and_a_hold_for_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
