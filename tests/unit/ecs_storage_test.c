/* Entities, chunks, shared values, groups and instantiation. */
#include "tests/unit/support/ecs_fixture.h"
#include "world/ecs/entity_json.h"

static void assert_component(ll_world *world, const char *guid, ll_type_id type, const char *json) {
    ll_text text = {0};
    ll_value_writer writer = ll_world_value_writer(world);
    const void *value = ll_entity_get(world, ecs_find(world, guid), type);
    assert_non_null(value);
    ll_value_write(&writer, &ll_schema_type(ll_world_schema(world), type)->value, value, &text);
    assert_json_equal(text.data, json);
    ll_text_free(&text);
}

static void a_handle_stays_stale_after_reuse_and_after_a_clear(void **state) {
    ll_world *world = *state;
    ll_entity first = ecs_create(world, "a", COMPONENTS(INT(A, 1)));
    assert_false(ll_entity_alive(world, ecs_create(world, "a", NULL, 0)));
    ll_entity_destroy(world, first);
    ll_entity second = ecs_create(world, "b", COMPONENTS(INT(A, 2)));
    assert_int_equal(second.index, first.index);
    assert_false(ll_entity_set(world, first, A, NULL));
    ll_world_clear(world);
    assert_int_equal(ecs_create(world, "b", NULL, 0).index, second.index);
    assert_false(ll_entity_alive(world, second));
}

static void a_spawned_entity_is_written_with_its_defaults(void **state) {
    ll_world *world = *state;
    ecs_spawn(world, 2, COMPONENTS(TAGGED(TAG), TAGGED(A), INT(TEAM, 3)));
    ll_text text = {0};
    ll_entity_write_json(world, ecs_find(world, "~2"), NULL, 0, &text);
    assert_json_equal(text.data, "{\"guid\":\"~2\",\"name\":\"~2\",\"components\":"
                                 "{\"A\":{\"value\":7},\"Team\":{\"value\":3},\"Tag\":{}}}");
    ll_text_free(&text);
}

static void chunks_start_small_and_grow_to_16_kib(void **state) {
    ll_world *world = *state;
    ecs_spawn(world, 1, COMPONENTS(INT(A, 5)));
    assert_in_range(ll_world_get_stats(world).chunk_bytes, 1, 128);
    /* Each value is read from the chunk that is growing. */
    while (ll_world_get_stats(world).chunks == 1)
        ecs_spawn(world, 1, &(ll_component){A, ll_entity_get(world, ecs_find(world, "~1"), A)}, 1);
    /* A full chunk holds as many whole vectors of eight rows as fit. */
    ll_world_stats stats = ll_world_get_stats(world);
    size_t rows = stats.entities - 1, bytes = stats.chunk_bytes / 2;
    assert_int_equal(rows % 8, 0);
    assert_in_range(LL_CHUNK_BYTES, bytes, bytes / rows * (rows + 8) - 1);
    assert_int_equal(ecs_int(world, ecs_find(world, "~300"), A), 5);
}

static void a_row_larger_than_a_chunk_gets_one_of_its_own(void **state) {
    ll_world *world = *state;
    enum { MATRIX_BYTES = 64, MATRICES = LL_TYPE_BYTES_MAX / MATRIX_BYTES };
    char field_names[MATRICES][8];
    ll_field_desc fields[MATRICES + 1] = {0};
    for (size_t i = 0; i < MATRICES; i++) {
        (void)snprintf(field_names[i], sizeof field_names[i], "m%zu", i);
        fields[i] = (ll_field_desc){.name = field_names[i],
                                    .offset = i * MATRIX_BYTES,
                                    .size = MATRIX_BYTES,
                                    .kind = LL_MAT4};
    }
    static const char *const names[] = {"Big1", "Big2", "Big3"};
    ll_component big[3] = {0};
    ll_error error;
    for (int i = 0; i < 3; i++) {
        ll_type_desc desc = {.name = names[i], .size = LL_TYPE_BYTES_MAX, .fields = fields};
        if (!ll_schema_add((ll_schema *)ll_world_schema(world), &desc, &error))
            fail_msg("%s", error.message);
        big[i].type = ll_world_type(world, names[i]);
    }
    ecs_spawn(world, 4, big, 3);
    assert_int_equal(ll_world_get_stats(world).chunks, 4);
    assert_true(ll_entity_set(world, ecs_find(world, "~2"), A, NULL));
}

static void shared_values_are_stored_once_and_freed_when_unused(void **state) {
    ll_world *world = *state;
    ecs_create(world, "a", COMPONENTS(INT(TEAM, 1)));
    ll_entity b = ecs_create(world, "b", COMPONENTS(INT(TEAM, 2)));
    assert_int_equal(ll_world_get_stats(world).chunks, 2);
    assert_null(ll_entity_write(world, b, TEAM));
    ll_entity_set(world, b, TEAM, &(int32_t){1});
    assert_int_equal(ll_world_get_stats(world).chunks, 1);
    assert_int_equal(ll_world_get_stats(world).shared_values, 1);
}

static void distinct_shared_values_cost_a_row_each_and_not_a_full_chunk(void **state) {
    enum { COUNT = 100000, ROW_BYTES_MAX = 128 };
    ll_world *world = *state;
    for (int32_t team = 0; team < COUNT; team++)
        ecs_spawn(world, 1, COMPONENTS(INT(TEAM, team), INT(A, team)));
    ll_world_stats stats = ll_world_get_stats(world);
    assert_int_equal(stats.shared_values, COUNT);
    assert_in_range(stats.chunk_bytes, COUNT, COUNT * ROW_BYTES_MAX);
    ll_world_clear(world);
    assert_int_equal(ll_world_get_stats(world).chunk_bytes, 0);
}

/* Enough chunks to lie in slabs, where each one's columns border on its neighbours'. */
static void a_large_archetype_keeps_its_rows_as_chunks_come_and_go(void **state) {
    enum { COUNT = 60000, STRETCH = 1000 };
    ll_world *world = *state;
    ll_entity *entities = ll_alloc(COUNT * sizeof *entities);
    for (int32_t round = 0; round < 3; round++) {
        for (int32_t i = 0; i < COUNT; i++)
            if (i / STRETCH % 3 == round) ll_entity_destroy(world, entities[i]);
        for (int32_t i = 0; i < COUNT; i++) {
            ll_spawn_desc desc = {NULL, COMPONENTS(INT(A, i), INT(B, -i)), .count = 1};
            if (!ll_entity_alive(world, entities[i])) ll_world_spawn(world, &desc, &entities[i]);
        }
    }
    for (int32_t i = 0; i < COUNT; i++) {
        assert_int_equal(ecs_int(world, entities[i], A), i);
        assert_int_equal(ecs_int(world, entities[i], B), -i);
    }
    ll_free(entities);
}

static void the_spawned_count_covers_living_entities_made_at_run_time(void **state) {
    ll_world *world = *state;
    ll_entity authored = ecs_create(world, "a", COMPONENTS(TAGGED(A)));
    ecs_spawn(world, 2, COMPONENTS(TAGGED(A)));
    assert_true(ll_world_instantiate(world, authored, 3, NULL));
    assert_int_equal(ll_world_spawned_count(world), 5);
    ll_entity_destroy(world, authored);
    ll_entity_destroy(world, ecs_find(world, "~4"));
    assert_int_equal(ll_world_spawned_count(world), 4);
    ll_world_clear(world);
    assert_int_equal(ll_world_spawned_count(world), 0);
}

static void set_label(ll_world *world, ll_entity entity, const char *text) {
    const ll_string *label = ll_string_make(ll_world_pool(world), text);
    ll_entity_set(world, entity, LABEL, (const void *)&label);
    ll_blob_release(label);
}

static void an_overwritten_string_lasts_until_the_next_tick_ends(void **state) {
    ll_world *world = *state;
    ll_entity entity = ecs_create(world, "a", NULL, 0);
    set_label(world, entity, "old");
    set_label(world, entity, "new");
    assert_non_null(ll_pool_find(ll_world_pool(world), ll_hash_text("old")));
    ll_world_tick(world);
    assert_null(ll_pool_find(ll_world_pool(world), ll_hash_text("old")));
}

static void a_stopped_world_keeps_a_bounded_number_of_old_strings(void **state) {
    ll_world *world = *state;
    ll_entity entity = ecs_create(world, "a", NULL, 0);
    for (int i = 0; i < 3 * LL_RETIRED_MAX; i++) {
        char text[16];
        (void)snprintf(text, sizeof text, "%d", i);
        set_label(world, entity, text);
    }
    assert_in_range(ll_pool_count(ll_world_pool(world)), LL_RETIRED_MAX, 2 * LL_RETIRED_MAX + 99);
}

static uint32_t count_matches(ll_world *world, ll_query_desc desc) {
    ll_query *query = ecs_query(world, desc);
    uint32_t count = ll_query_count(query);
    ll_query_destroy(query);
    return count;
}

static void queries_match_all_any_none_and_hide_two_tags(void **state) {
    ll_world *world = *state;
    ecs_spawn(world, 1, COMPONENTS(TAGGED(A)));
    ecs_spawn(world, 2, COMPONENTS(TAGGED(A), TAGGED(B)));
    ecs_spawn(world, 4, COMPONENTS(TAGGED(TAG)));
    ecs_spawn(world, 8, COMPONENTS(TAGGED(A), TAGGED(LL_TYPE_DISABLED)));
    ecs_spawn(world, 16, COMPONENTS(TAGGED(A), TAGGED(LL_TYPE_PREFAB)));
    assert_int_equal(count_matches(world, (ll_query_desc){.all = {"A"}}), 3);
    assert_int_equal(count_matches(world, (ll_query_desc){.any = {"B", "Tag"}}), 6);
    assert_int_equal(count_matches(world, (ll_query_desc){.none = {"B"}}), 5);
    assert_int_equal(count_matches(world, (ll_query_desc){.all = {"Disabled"}}), 8);
    assert_int_equal(count_matches(world, (ll_query_desc){.include_prefab = true}), 23);
}

/* A template whose group lists a dead member, and two members that are both called "gun". */
static ll_entity make_template(ll_world *world) {
    ll_guid members[] = {ll_guid_parse("p:root"), ll_guid_parse("p:gun"), ll_guid_parse("p:dead"),
                         ll_guid_parse("q:gun")};
    ll_guid others[] = {members[3], ll_guid_parse("outside"), members[2]};
    ecs_links links = {members[0], members[0], {others, 3, 3}};
    ll_list group = {members, 4, 4};
    ecs_create(world, "outside", NULL, 0);
    ecs_create(world, "p:gun", COMPONENTS(TAGGED(LL_TYPE_PREFAB), {LINKS, &links}));
    ecs_create(world, "q:gun", COMPONENTS(TAGGED(LL_TYPE_PREFAB)));
    return ecs_create(world, "p:root", COMPONENTS(TAGGED(LL_TYPE_PREFAB), {LL_TYPE_GROUP, &group}));
}

static void copies_refer_to_their_own_members_but_not_through_prefab_fields(void **state) {
    ll_world *world = *state;
    assert_true(ll_world_instantiate(world, make_template(world), 1000, NULL));
    assert_false(ll_entity_has(world, ecs_find(world, "~900/gun"), LL_TYPE_PREFAB));
    assert_component(world, "~900", LL_TYPE_GROUP,
                     "{\"value\":[\"~900\",\"~900/gun\",\"~900/gun-2\"]}");
    assert_component(world, "~900/gun", LINKS,
                     "{\"target\":\"~900\",\"prefab\":\"p:root\",\"others\":"
                     "[{\"who\":\"~900/gun-2\"},{\"who\":\"outside\"},{\"who\":null}]}");
}

static void a_copy_of_a_copy_keeps_its_origin(void **state) {
    ll_world *world = *state;
    ll_entity root;
    ll_world_instantiate(world, make_template(world), 1, &root);
    assert_false(ll_world_instantiate(world, root, LL_ENTITIES_MAX / 2, NULL));
    assert_true(ll_world_instantiate(world, root, 500, NULL));
    ll_guid gun = ll_guid_parse("p:gun");
    assert_true(ll_guid_equal(ll_entity_origin(world, ecs_find(world, "~501/gun")), gun));
    ll_list copies = {0};
    ll_world_copies(world, gun, &copies);
    assert_int_equal(copies.count, 501);
    ll_list_free(&copies);
}

static void disabling_and_destroying_act_on_one_copy(void **state) {
    ll_world *world = *state;
    ll_entity roots[2];
    ll_world_instantiate(world, make_template(world), 2, roots);
    ll_entity_enable(world, roots[0], false);
    assert_int_equal(count_matches(world, (ll_query_desc){.all = {"Disabled"}}), 3);
    ll_entity_enable(world, roots[0], true);
    assert_int_equal(count_matches(world, (ll_query_desc){.all = {"Disabled"}}), 0);
    ll_entity_destroy(world, roots[0]);
    assert_int_equal(ll_world_entity_count(world), 7);
    assert_true(ll_entity_alive(world, ecs_find(world, "~2/gun")));
}

static void the_hash_follows_content_and_not_order(void **state) {
    ll_world *world = *state;
    ecs_create(world, "a", COMPONENTS(INT(A, 1), INT(B, 2)));
    ecs_create(world, "b", COMPONENTS(INT(A, 3), INT(B, 4)));
    uint64_t hash = ll_world_hash(world);
    ll_world_clear(world);
    ecs_create(world, "b", COMPONENTS(INT(B, 4), INT(A, 3)));
    ll_entity a = ecs_create(world, "a", COMPONENTS(INT(A, 2), INT(B, 1)));
    assert_int_not_equal(ll_world_hash(world), hash);
    ll_entity_set(world, a, A, &(int32_t){1});
    ll_entity_set(world, a, B, &(int32_t){2});
    assert_int_equal(ll_world_hash(world), hash);
    ll_entity_set(world, a, TAG, NULL);
    assert_int_not_equal(ll_world_hash(world), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ECS_TEST(a_handle_stays_stale_after_reuse_and_after_a_clear),
        ECS_TEST(a_spawned_entity_is_written_with_its_defaults),
        ECS_TEST(chunks_start_small_and_grow_to_16_kib),
        ECS_TEST(a_row_larger_than_a_chunk_gets_one_of_its_own),
        ECS_TEST(shared_values_are_stored_once_and_freed_when_unused),
        ECS_TEST(distinct_shared_values_cost_a_row_each_and_not_a_full_chunk),
        ECS_TEST(a_large_archetype_keeps_its_rows_as_chunks_come_and_go),
        ECS_TEST(the_spawned_count_covers_living_entities_made_at_run_time),
        ECS_TEST(an_overwritten_string_lasts_until_the_next_tick_ends),
        ECS_TEST(a_stopped_world_keeps_a_bounded_number_of_old_strings),
        ECS_TEST(queries_match_all_any_none_and_hide_two_tags),
        ECS_TEST(copies_refer_to_their_own_members_but_not_through_prefab_fields),
        ECS_TEST(a_copy_of_a_copy_keeps_its_origin),
        ECS_TEST(disabling_and_destroying_act_on_one_copy),
        ECS_TEST(the_hash_follows_content_and_not_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
