/* Maps, the pool, arenas, lists and text. */
#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"
#include "world/base/arena.h"
#include "world/base/hash.h"
#include "world/base/map.h"
#include "world/base/pool.h"
#include "world/base/text.h"

static void a_map_agrees_with_an_array_under_random_changes(void **state) {
    (void)state;
    enum { KEYS = 190 }; /* Near a capacity's limit, so that runs are long and wrap around. */
    uint64_t model[KEYS] = {0};
    ll_map map = {0};
    test_random random = {1};
    for (uint64_t step = 1; step <= 50000; step++) {
        uint64_t key = test_below(&random, KEYS);
        const ll_map_entry *found = ll_map_find(&map, key << 32);
        assert_int_equal(found ? found->number : 0, model[key]);
        if (key && test_below(&random, 5)) {
            ll_map_entry *entry = ll_map_insert(&map, key << 32);
            assert_int_equal(entry->number, model[key]);
            entry->number = model[key] = step;
        } else {
            assert_int_equal(ll_map_remove(&map, key << 32), model[key] != 0);
            model[key] = 0;
        }
    }
    uint32_t visited = 0;
    LL_MAP_EACH (it, &map)
        visited += model[it->key >> 32] == it->number;
    assert_int_equal(visited, map.count);
    ll_map_free(&map);
}

static void equal_content_is_stored_once_until_its_last_release(void **state) {
    (void)state;
    ll_pool *pool = ll_pool_create();
    const ll_string *ship = ll_string_make(pool, "ship");
    assert_ptr_equal(ll_blob_make(pool, "shipyard", 4), ship);
    assert_int_equal(ll_blob_hash(ship), ll_hash_text("ship"));
    assert_null(ll_string_make(pool, ""));
    assert_string_equal(ll_string_text(NULL), "");
    ll_blob_release(ship);
    ll_blob_assign(&ship, ship);
    assert_string_equal(ll_string_text(ship), "ship");
    ll_blob_assign(&ship, NULL);
    assert_int_equal(ll_pool_count(pool), 0);
    ll_pool_destroy(pool);
}

static void contents_with_one_hash_stay_apart(void **state) {
    (void)state;
    for (int first = 0; first < 3; first++) {
        ll_pool *pool = ll_pool_create();
        const ll_blob *blobs[3];
        for (int i = 0; i < 3; i++)
            blobs[i] = ll__blob_make_hashed(pool, &"abc"[i], 1, 7, 1);
        ll_blob_release(blobs[first]);
        assert_int_equal(ll_pool_count(pool), 2);
        for (int i = 0; i < 3; i++) {
            if (i == first) continue;
            assert_ptr_equal(ll__blob_make_hashed(pool, &"abc"[i], 1, 7, 1), blobs[i]);
            ll_blob_release(blobs[i]);
            ll_blob_release(blobs[i]);
        }
        assert_null(ll_pool_find(pool, 7));
        ll_pool_destroy(pool);
    }
}

static void arena_pieces_are_aligned_and_zeroed_after_a_reset(void **state) {
    (void)state;
    ll_arena arena = {0};
    for (int round = 0; round < 2; round++) {
        for (size_t size = 1; size < 4000000; size = size * 3 + 1) {
            char *piece = ll_arena_alloc(&arena, size);
            assert_int_equal((uintptr_t)piece % 16, 0);
            assert_int_equal(piece[0] | piece[size - 1], 0);
            memset(piece, 1, size);
        }
        ll_arena_reset(&arena);
    }
    ll_arena_free(&arena);
}

static void removing_from_a_list_keeps_the_order(void **state) {
    (void)state;
    ll_list list = {0};
    for (int i = 0; i < 5; i++)
        *(char *)ll_list_push(&list, 1) = "abcde"[i];
    ll_list_remove(&list, 1, 1);
    assert_int_equal(list.count, 4);
    assert_memory_equal(list.items, "acde", 4);
    ll_list_free(&list);
}

static void text_grows_and_is_cut_between_characters(void **state) {
    (void)state;
    ll_text text = {0};
    ll_text_printf(&text, "%999s", "é");
    ll_text_char(&text, '!');
    assert_string_equal(text.data + 997, "é!");
    ll_text_free(&text);
    char buffer[4];
    assert_false(ll_copy_text(buffer, sizeof buffer, "éé"));
    assert_string_equal(buffer, "é");
    assert_true(ll_copy_text(buffer, sizeof buffer, "abc"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array_under_random_changes),
        cmocka_unit_test(equal_content_is_stored_once_until_its_last_release),
        cmocka_unit_test(contents_with_one_hash_stay_apart),
        cmocka_unit_test(arena_pieces_are_aligned_and_zeroed_after_a_reset),
        cmocka_unit_test(removing_from_a_list_keeps_the_order),
        cmocka_unit_test(text_grows_and_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
