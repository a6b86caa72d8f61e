/* The directory of GUIDs, and entities that come in batches. */
#include "tests/unit/support/ecs_fixture.h"
#include "tests/unit/support/random.h"
#include "world/ecs/bulk.h"
#include "world/ecs/directory.h"

enum { KEYS = 600, STEPS = 40000 };

/* A key whose home is among the last buckets, so that they overflow, and wrap round to the first.
 */
static uint64_t crowded_key(test_random *random) {
    uint64_t key = 0;
    while (ll__directory_hash((ll_guid){.owner = key}) < UINT64_MAX / 16 * 15)
        key = test_next(random);
    return key;
}

static void the_directory_finds_crowded_keys_as_they_come_and_go(void **state) {
    (void)state;
    test_random random = {7};
    ll_guid guids[KEYS];
    bool present[KEYS] = {false};
    for (uint32_t i = 0; i < KEYS; i++)
        guids[i] = (ll_guid){.owner = i % 2 ? crowded_key(&random) : LL_GUID_SPAWNED | (i + 1)};

    ll__directory directory = {0};
    ll__directory_cover(&directory, KEYS);
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t i = test_below(&random, KEYS);
        assert_int_equal(ll__directory_find(&directory, guids[i]), present[i] ? i : LL__NO_INDEX);
        ll__directory_reserve(&directory, directory.count + 1);
        assert_int_equal(
            ll__directory_add(&directory, &guids[i], &(ll_entity){i, 1}, 1, (ll__pending_copy){0}),
            !present[i]);
        present[i] = test_below(&random, 3) > 0;
        if (!present[i]) ll__directory_remove(&directory, i);
    }
    for (uint32_t i = 0; i < KEYS; i++)
        if (present[i]) ll__directory_remove(&directory, i);
    for (uint32_t i = 0; i < directory.bucket_count; i++)
        assert_int_equal(directory.buckets[i].taken + directory.buckets[i].passed, 0);
    ll__directory_free(&directory);
}

static void count_created(void *count, ll_entity entity, ll_guid guid) {
    (void)entity, (void)guid;
    ++*(uint32_t *)count;
}

static void a_batch_leaves_out_guids_that_are_in_use_or_repeated(void **state) {
    static const char *const IDS[] = {"taken", "a", "b", "a", "taken", "c", "c"};
    static const int32_t VALUES[] = {0, 1, 2, 3, 4, 5, 6};
    ll_world *world = *state;
    ecs_create(world, "taken", COMPONENTS(INT(A, -1)));
    ll_guid guids[LL_COUNT(IDS)];
    const ll_string *names[LL_COUNT(IDS)] = {NULL};
    for (size_t i = 0; i < LL_COUNT(IDS); i++)
        guids[i] = ll_guid_intern(ll_world_pool(world), IDS[i]);

    uint32_t created = 0;
    ll_observer observer = {.created = count_created, .context = &created};
    ll_world_observe(world, &observer);
    ll_world_insert(world, &(ll_batch){LL_COUNT(IDS), guids, names, &(ll_component){A, VALUES}, 1});
    ll_world_unobserve(world, &observer);

    assert_int_equal(created, 3);
    assert_int_equal(ll_world_entity_count(world), 4);
    assert_int_equal(ecs_int(world, ecs_find(world, "taken"), A), -1);
    assert_int_equal(ecs_int(world, ecs_find(world, "a"), A), 1);
    assert_int_equal(ecs_int(world, ecs_find(world, "b"), A), 2);
    assert_int_equal(ecs_int(world, ecs_find(world, "c"), A), 5);
}

/* More than the spare slabs hold, so that pages are both kept and given back. */
static void archetypes_take_over_the_memory_that_others_have_left(void **state) {
    enum { COUNT = 500000, KEPT_ONE_IN = 100000 };
    ll_world *world = *state;
    ll_entity *first = ll_alloc(COUNT * sizeof *first);
    ll_world_spawn(world, &(ll_spawn_desc){"a", COMPONENTS(INT(A, 1)), .count = COUNT}, first);
    for (uint32_t i = COUNT; i-- > 0;)
        if (i % KEPT_ONE_IN) ll_entity_destroy(world, first[i]);
    ll_world_spawn(world, &(ll_spawn_desc){"b", COMPONENTS(INT(B, 2)), .count = COUNT / 4}, NULL);
    for (uint32_t i = 0; i < COUNT; i += KEPT_ONE_IN)
        assert_int_equal(ecs_int(world, first[i], A), 1);
    ll_free(first);
}

/* Over enough indexes for several groups of words. */
static void new_entities_get_the_lowest_free_indexes(void **state) {
    enum { LIMIT = 10000, ROUNDS = 60 };
    static ll_entity made[LIMIT];
    ll_world *world = *state;
    test_random random = {3};
    ll_world_spawn(world, &(ll_spawn_desc){"a", COMPONENTS(INT(A, 1)), .count = LIMIT}, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t gaps = test_below(&random, 40); gaps > 0; gaps--) {
            uint32_t first = test_below(&random, LIMIT), length = 1U << test_below(&random, 9);
            for (uint32_t index = first; index < first + length; index++)
                ll_entity_destroy(world, ll_world_entity_at(world, index));
        }
        uint32_t count = 1 + test_below(&random, 2000), lowest = 0;
        uint32_t *expected = ll_alloc(count * sizeof *expected);
        for (uint32_t i = 0; i < count; i++) {
            while (ll_world_entity_at(world, lowest).generation)
                lowest++;
            expected[i] = lowest++;
        }
        ll_world_spawn(world, &(ll_spawn_desc){"a", COMPONENTS(INT(A, 1)), .count = count}, made);
        for (uint32_t i = 0; i < count; i++)
            assert_int_equal(made[i].index, expected[i]);
        ll_free(expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_directory_finds_crowded_keys_as_they_come_and_go),
        ECS_TEST(a_batch_leaves_out_guids_that_are_in_use_or_repeated),
        ECS_TEST(new_entities_get_the_lowest_free_indexes),
        ECS_TEST(archetypes_take_over_the_memory_that_others_have_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
