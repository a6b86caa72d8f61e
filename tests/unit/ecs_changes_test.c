/* Following changes; and random edits checked against a plain model and against a follower. */
#include "tests/unit/support/ecs_fixture.h"
#include "tests/unit/support/random.h"

enum { ENTITIES = 1500, NUMBERS = 3 /* A, B and Team. */ };

typedef struct record {
    bool alive;
    int32_t numbers[NUMBERS]; /* -1 where the component is absent. */
} record;

/* Both tables go by serial number, less one. */
typedef struct trial {
    record model[ENTITIES], mirror[ENTITIES];
    uint64_t since;
    test_random random;
} trial;

static size_t place_of(ll_guid guid) {
    return (guid.owner & ~LL_GUID_SPAWNED) - 1;
}

static void note_created(void *context, ll_entity entity, ll_guid guid) {
    (void)entity;
    ((trial *)context)->mirror[place_of(guid)].alive = true;
}

static void note_destroying(void *context, ll_entity entity, ll_guid guid) {
    (void)entity;
    ((trial *)context)->mirror[place_of(guid)].alive = false;
}

static void follow(ll_view *view, void *context) {
    trial *run = context;
    for (uint32_t term = 0; term < NUMBERS; term++) {
        if (!ll_view_changed(view, term, run->since)) continue;
        const int32_t *column = ll_view_read(view, term);
        bool all = ll_view_rewritten(view, term, run->since);
        for (uint32_t row = 0; row < ll_view_count(view); row++) {
            if (!all && ll_view_row_versions(view)[row] <= run->since) continue;
            run->mirror[place_of(ll_view_guids(view)[row])].numbers[term] =
                column ? column[A + term == TEAM ? 0 : row] : -1;
        }
    }
}

static void write_some(ll_view *view, void *context) {
    trial *run = context;
    if (!ll_view_read(view, 0) || test_below(&run->random, 3)) return;
    int32_t *column = test_below(&run->random, 2) ? ll_view_write(view, 0) : NULL;
    for (uint32_t row = 0; row < ll_view_count(view); row += column ? 1 : 7) {
        ++*(column ? &column[row] : (int32_t *)ll_view_write_row(view, 0, row));
        run->model[place_of(ll_view_guids(view)[row])].numbers[0]++;
    }
}

static void edit_at_random(ll_world *world, ll_query *query, trial *run) {
    uint32_t at = test_below(&run->random, ENTITIES), term = test_below(&run->random, NUMBERS);
    int32_t number = (int32_t)test_below(&run->random, 3);
    ll_guid guid = {.owner = LL_GUID_SPAWNED | (at + 1)};
    ll_entity entity = ll_world_find(world, guid);
    record *expected = &run->model[at];
    uint32_t choice = test_below(&run->random, 20);
    if (!expected->alive) {
        ll_entity_create(world, &(ll_entity_desc){guid, NULL, {0}, COMPONENTS(INT(A, 0))});
        *expected = (record){true, {0, -1, -1}};
    } else if (choice < 6) {
        ll_entity_destroy(world, entity);
        expected->alive = false;
    } else if (choice < 13) {
        assert_true(ll_entity_set(world, entity, A + term, &number));
        expected->numbers[term] = number;
    } else if (choice < 18) {
        ll_entity_remove(world, entity, A + term);
        expected->numbers[term] = -1;
    } else if (choice == 18) {
        ll_query_each(query, write_some, run);
    } else {
        (void)ll_world_hash(world);
    }
}

static void compare(ll_world *world, const trial *run) {
    ecs_validate(world);
    for (uint32_t at = 0; at < ENTITIES; at++) {
        ll_entity entity = ll_world_find(world, (ll_guid){.owner = LL_GUID_SPAWNED | (at + 1)});
        const record *expected = &run->model[at];
        assert_int_equal(ll_entity_alive(world, entity), expected->alive);
        assert_int_equal(run->mirror[at].alive, expected->alive);
        for (uint32_t term = 0; expected->alive && term < NUMBERS; term++) {
            assert_int_equal(ecs_int(world, entity, A + term), expected->numbers[term]);
            assert_int_equal(run->mirror[at].numbers[term], expected->numbers[term]);
        }
    }
}

static void the_world_and_a_follower_agree_with_a_model(void **state) {
    ll_world *world = *state;
    ll_query *query = ecs_query(world, (ll_query_desc){.optional = {"A", "B", "Team"}});
    trial *run = ll_alloc(sizeof *run);
    ll_observer observer = {.created = note_created, .destroying = note_destroying, .context = run};
    ll_world_observe(world, &observer);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        run->random.state = seed;
        for (int round = 0; round < 150; round++) {
            for (uint32_t edits = test_below(&run->random, 100); edits > 0; edits--)
                edit_at_random(world, query, run);
            ll_query_each_changed(query, run->since, follow, run);
            run->since = ll_world_mark(world);
            compare(world, run);
        }
        ll_world_clear(world);
        memset(run->model, 0, sizeof run->model);
    }
    ll_world_unobserve(world, &observer);
    ll_free(run);
    ll_query_destroy(query);
}

typedef struct tally {
    uint64_t since;
    uint32_t rows, order;
} tally;

static void count_rows(ll_view *view, void *context) {
    tally *seen = context;
    seen->order = seen->order * 10 + (uint32_t) * (const int32_t *)ll_view_read(view, 0);
    for (uint32_t row = 0; row < ll_view_count(view); row++)
        seen->rows += ll_view_row_versions(view)[row] > seen->since;
}

static void following_one_edit_looks_at_one_chunk_and_one_row(void **state) {
    ll_world *world = *state;
    ecs_spawn(world, 50000, COMPONENTS(INT(A, 1)));
    ll_query *query = ecs_query(world, (ll_query_desc){.all = {"A"}});
    (void)ll_world_hash(world);
    tally seen = {.since = ll_world_mark(world)};
    uint64_t before = ll_world_get_stats(world).chunks_visited;
    *(int32_t *)ll_entity_write(world, ecs_find(world, "~777"), A) = 2;
    ll_query_each_changed(query, seen.since, count_rows, &seen);
    (void)ll_world_hash(world);
    assert_int_equal(seen.rows, 1);
    assert_int_equal(ll_world_get_stats(world).chunks_visited - before, 2);
    ll_query_destroy(query);
}

static void changed_chunks_come_in_one_order_however_they_changed(void **state) {
    ll_world *world = *state;
    for (int32_t team = 1; team <= 3; team++)
        ecs_spawn(world, 1, COMPONENTS(INT(TEAM, team), TAGGED(A)));
    ll_query *query = ecs_query(world, (ll_query_desc){.all = {"Team"}});
    tally seen = {.since = ll_world_mark(world)};
    ll_entity_write(world, ecs_find(world, "~2"), A);
    ll_entity_write(world, ecs_find(world, "~3"), A);
    ll_entity_write(world, ecs_find(world, "~1"), A);
    ll_query_each_changed(query, seen.since, count_rows, &seen);
    assert_int_equal(seen.order, 123);
    ll_query_destroy(query);
}

static void copy_changed_rows(ll_view *view, void *since) {
    const int32_t *column = ll_view_read(view, 0);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        if (ll_view_row_versions(view)[row] <= *(uint64_t *)since) continue;
        *(int32_t *)ll_view_write_row(view, 1, row) += column[row];
        ll_commands_spawn(ll_view_commands(view), NULL);
        ll_commands_set(ll_view_commands(view), ll_view_guids(view)[row], TAG, NULL);
    }
}

static bool is_edited(uint32_t index) {
    return index >= 10000 && index < 30000 && index % 50 == 0;
}

/* Returns the hash that the walk leaves. */
static uint64_t follow_in_parallel(uint32_t threads) {
    enum { COUNT = 50000 };
    ll_world *world = ecs_open((ll_world_desc){.threads = threads});
    ecs_spawn(world, COUNT, COMPONENTS(INT(A, 1), INT(B, 0)));
    ll_query *query = ecs_query(world, (ll_query_desc){.all = {"A", "B"}});
    uint64_t since = ll_world_mark(world);
    for (uint32_t i = 0; i < COUNT; i++)
        if (is_edited(i)) ll_entity_set(world, ll_world_entity_at(world, i), A, &(int32_t){5});

    ll_world_stats before = ll_world_get_stats(world);
    ll_query_each_changed_parallel(query, since, copy_changed_rows, &since);
    ll_world_stats after = ll_world_get_stats(world);
    assert_in_range(after.chunks_visited - before.chunks_visited, 1, before.chunks / 2);
    assert_int_equal(after.entities, COUNT + 400);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(ecs_int(world, ll_world_entity_at(world, i), B), is_edited(i) ? 5 : 0);
        assert_int_equal(ll_entity_has(world, ll_world_entity_at(world, i), TAG), is_edited(i));
    }
    uint64_t hash = ll_world_hash(world);
    ll_query_destroy(query);
    ecs_close(world);
    return hash;
}

static void a_parallel_walk_of_changes_sees_each_once_on_any_number_of_threads(void **state) {
    (void)state;
    assert_int_equal(follow_in_parallel(1), follow_in_parallel(4));
}

static void rename_to(ll_world *world, ll_entity entity, const char *text) {
    const ll_string *name = ll_string_make(ll_world_pool(world), text);
    ll_entity_rename(world, entity, name);
    ll_blob_release(name);
}

static uint32_t rows_changed(ll_query *query, uint64_t since) {
    tally seen = {.since = since};
    ll_query_each_changed(query, since, count_rows, &seen);
    return seen.rows;
}

static void a_new_name_is_a_change_and_the_same_name_is_not(void **state) {
    ll_world *world = *state;
    ecs_spawn(world, 3, COMPONENTS(INT(A, 1)));
    ll_query *query = ecs_query(world, (ll_query_desc){.all = {"A"}});
    ll_entity entity = ecs_find(world, "~2");
    uint64_t hash = ll_world_hash(world);
    uint64_t since = ll_world_mark(world);
    rename_to(world, entity, "~2");
    assert_int_equal(rows_changed(query, since), 0);

    const ll_string *old = ll_entity_name(world, entity);
    rename_to(world, entity, "Zoë");
    assert_string_equal(ll_string_text(ll_entity_name(world, entity)), "Zoë");
    assert_string_equal(ll_string_text(old), "~2");
    assert_int_equal(rows_changed(query, since), 1);
    assert_int_not_equal(ll_world_hash(world), hash);
    rename_to(world, entity, "~2");
    assert_int_equal(ll_world_hash(world), hash);

    ll_entity_destroy(world, entity);
    since = ll_world_mark(world);
    rename_to(world, entity, "Ghost");
    assert_int_equal(rows_changed(query, since), 0);
    ll_query_destroy(query);
}

static void misbehave(ll_view *view, void *world) {
    ll_entity entity = ll_view_entities(view)[0];
    assert_false(ll_entity_set(world, entity, B, NULL));
    assert_false(ll_world_instantiate(world, entity, 1, NULL));
    ll_entity_remove(world, entity, A);
    ll_entity_destroy(world, entity);
    ll_world_clear(world);
    assert_true(ll_entity_set(world, entity, A, &(int32_t){9}));
    ll_commands_set(ll_view_commands(view), ll_view_guids(view)[0], B, NULL);
}

static void a_walk_refuses_structural_changes_but_takes_commands(void **state) {
    ll_world *world = *state;
    ll_entity entity = ecs_create(world, "a", COMPONENTS(INT(A, 1)));
    ll_query *query = ecs_query(world, (ll_query_desc){.all = {"A"}});
    ll_query_each(query, misbehave, world);
    assert_int_equal(ecs_int(world, entity, A), 9);
    assert_int_equal(ecs_int(world, entity, B), 7);
    ll_query_destroy(query);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ECS_TEST(the_world_and_a_follower_agree_with_a_model),
        ECS_TEST(following_one_edit_looks_at_one_chunk_and_one_row),
        ECS_TEST(changed_chunks_come_in_one_order_however_they_changed),
        cmocka_unit_test(a_parallel_walk_of_changes_sees_each_once_on_any_number_of_threads),
        ECS_TEST(a_new_name_is_a_change_and_the_same_name_is_not),
        ECS_TEST(a_walk_refuses_structural_changes_but_takes_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
