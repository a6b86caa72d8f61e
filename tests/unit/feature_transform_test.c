#include "tests/unit/support/feature_world.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"
#include "world/features/motion/motion.h"

typedef struct id_text {
    char text[16];
} id_text;

static id_text id_of(uint32_t number) {
    id_text id;
    (void)snprintf(id.text, sizeof id.text, "e%u", number);
    return id;
}

#define ID(number) (id_of(number).text)

static void move_to(feature_world *w, const char *id, float x) {
    feature_set(w, id, "Translation", &(ll_vec3){x, 0, 0});
}

static void add_at(feature_world *w, const char *id, const char *parent, float x) {
    feature_add(w, id, parent);
    move_to(w, id, x);
}

static float settled_x(feature_world *w, const char *id) {
    ll_world_settle(w->world);
    return ((const ll_mat4 *)feature_get(w, id, "LocalToWorld"))->m[12];
}

static void children_follow_their_ancestors_even_when_hidden(void **state) {
    feature_world *w = *state;
    add_at(w, "hand", "arm", 1);
    add_at(w, "arm", "body", 10);
    add_at(w, "body", NULL, 100);
    feature_set(w, "arm", "Disabled", NULL);
    feature_set(w, "hand", "Prefab", NULL);
    assert_true(settled_x(w, "hand") == 111);
    feature_set(w, "body", "NonUniformScale", &(ll_vec3){2, 2, 2});
    assert_true(settled_x(w, "hand") == 122);
    feature_remove(w, "body", "NonUniformScale");
    feature_remove(w, "arm", "Translation");
    assert_true(settled_x(w, "hand") == 101);
}

static void a_missing_parent_binds_when_it_appears(void **state) {
    feature_world *w = *state;
    add_at(w, "child", "late", 1);
    assert_true(settled_x(w, "child") == 1);
    add_at(w, "late", NULL, 10);
    assert_true(settled_x(w, "child") == 11);
}

static void children_of_a_destroyed_parent_stay_where_they_are(void **state) {
    feature_world *w = *state;
    add_at(w, "parent", NULL, 10);
    ll_quat turn = ll_quat_from_axis_angle((ll_vec3){0, 1, 0}, 180);
    feature_set(w, "parent", "Rotation", &turn);
    feature_set(w, "parent", "NonUniformScale", &(ll_vec3){2, 2, 2});
    add_at(w, "child", "parent", 1);
    add_at(w, "grandchild", "child", 2);
    add_at(w, "leaver", "parent", 3);
    assert_true(settled_x(w, "grandchild") == 4);

    feature_set_parent(w, "leaver", "child");
    ll_entity_destroy(w->world, feature_find(w, "parent"));
    assert_true(settled_x(w, "child") == 8);
    assert_true(settled_x(w, "grandchild") == 4);
    assert_true(settled_x(w, "leaver") == 2);
    assert_null(feature_get(w, "child", "Parent"));
    assert_non_null(feature_get(w, "leaver", "Parent"));
}

static void a_child_adopted_just_before_its_parent_is_destroyed_is_an_orphan_too(void **state) {
    feature_world *w = *state;
    add_at(w, "top", NULL, 100);
    add_at(w, "old", "top", 10);
    add_at(w, "child", NULL, 1);
    ll_world_settle(w->world);

    feature_set_parent(w, "child", "old");
    add_at(w, "new", NULL, 20);
    add_at(w, "baby", "new", 2);
    ll_entity_destroy(w->world, feature_find(w, "old"));
    ll_entity_destroy(w->world, feature_find(w, "new"));
    assert_true(settled_x(w, "child") == 111);
    assert_true(settled_x(w, "baby") == 22);
    assert_null(feature_get(w, "child", "Parent"));
    assert_null(feature_get(w, "baby", "Parent"));
}

static void a_parent_replaced_in_one_edit_keeps_its_children(void **state) {
    feature_world *w = *state;
    add_at(w, "parent", NULL, 10);
    add_at(w, "child", "parent", 1);
    ll_world_settle(w->world);
    ll_entity_destroy(w->world, feature_find(w, "parent"));
    add_at(w, "parent", NULL, 20);
    assert_true(settled_x(w, "child") == 21);
}

static void members_of_a_cycle_are_roots_until_it_is_broken(void **state) {
    feature_world *w = *state;
    add_at(w, "a", "b", 1);
    add_at(w, "b", "c", 10);
    add_at(w, "c", "a", 100);
    add_at(w, "leaf", "a", 1000);
    assert_true(settled_x(w, "leaf") == 1001 && settled_x(w, "b") == 10);
    feature_remove(w, "c", "Parent");
    assert_true(settled_x(w, "leaf") == 1111);
    feature_set_parent(w, "b", "b");
    assert_true(settled_x(w, "leaf") == 1011);
}

static uint64_t work_done(const feature_world *w) {
    ll_world_stats stats = ll_world_get_stats(w->world);
    return stats.entities_visited + stats.chunks_visited;
}

static uint64_t work_to_settle(feature_world *w) {
    uint64_t before = work_done(w);
    ll_world_settle(w->world);
    return work_done(w) - before;
}

static void a_deep_chain_is_computed_once_however_much_of_it_moved(void **state) {
    enum { DEPTH = 50000 };
    feature_world *w = *state;
    for (uint32_t i = 0; i < DEPTH; i++)
        add_at(w, ID(i), ID(i + 1), 1);
    assert_true(settled_x(w, "e0") == DEPTH);
    move_to(w, ID(DEPTH - 1), 2);
    uint64_t top_moved = work_to_settle(w);
    for (uint32_t i = 0; i < DEPTH; i++)
        move_to(w, ID(i), 3);
    assert_in_range(work_to_settle(w), DEPTH, top_moved * 3 / 2);
    assert_true(settled_x(w, "e0") == 3 * DEPTH);
}

static uint64_t work_of_edits_among(uint32_t siblings) {
    feature_world *w = feature_world_create(1);
    feature_add(w, "root", NULL);
    feature_add(w, "hub", NULL);
    for (uint32_t i = 0; i < siblings; i++)
        feature_add(w, ID(i), i % 2 ? "hub" : NULL);
    feature_add(w, "leaf", "e1");
    feature_tick(w, 2);

    uint64_t before = work_done(w);
    feature_tick(w, 1);
    uint64_t since = ll_world_mark(w->world);
    move_to(w, "e1", 1);
    move_to(w, "e2", 1);
    move_to(w, "hub", 0); /* Where it is already. */
    ll_world_settle(w->world);
    uint64_t work = work_done(w) - before;
    assert_in_range(feature_rows_changed(w, "LocalToWorld", since), 3, 4);

    feature_set_parent(w, "e3", "root");
    work += work_to_settle(w);
    ll_entity_destroy(w->world, feature_find(w, "e1"));
    work += work_to_settle(w);
    feature_world_destroy(w);
    return work;
}

static void work_follows_the_edit_and_not_the_world(void **state) {
    (void)state;
    assert_in_range(work_of_edits_among(40000), 1, work_of_edits_among(1000));
}

/* --- Against a naive recomputation --- */

enum { POPULATION = 40 };

static const void *component_of(feature_world *w, ll_entity entity, const char *type) {
    return ll_entity_get(w->world, entity, ll_world_type(w->world, type));
}

static ll_entity parent_of(feature_world *w, ll_entity entity) {
    const ll_guid *parent = component_of(w, entity, "Parent");
    return parent ? ll_world_find(w->world, *parent) : (ll_entity){0};
}

static bool is_own_ancestor(feature_world *w, ll_entity entity) {
    ll_entity at = parent_of(w, entity);
    for (int i = 0; i < POPULATION && at.generation; i++, at = parent_of(w, at))
        if (at.index == entity.index) return true;
    return false;
}

static ll_mat4 naive_matrix(feature_world *w, ll_entity entity) {
    const ll_vec3 *position = component_of(w, entity, "Translation");
    const ll_quat *rotation = component_of(w, entity, "Rotation");
    const ll_vec3 *scale = component_of(w, entity, "NonUniformScale");
    ll_mat4 local = ll_mat4_from_pose(&(ll_pose){position ? *position : (ll_vec3){0, 0, 0},
                                                 rotation ? *rotation : (ll_quat){0, 0, 0, 1},
                                                 scale ? *scale : (ll_vec3){1, 1, 1}});
    ll_entity parent = parent_of(w, entity);
    if (!component_of(w, parent, "LocalToWorld") || is_own_ancestor(w, entity)) return local;
    ll_mat4 above = naive_matrix(w, parent);
    return ll_mat4_multiply(&above, &local);
}

static void edit_at_random(feature_world *w, test_random *random) {
    static const char *const parts[] = {"Translation",  "Rotation", "NonUniformScale",
                                        "LocalToWorld", "Parent",   "Disabled",
                                        "Spin",         "Gravity"};
    id_text id = id_of(test_below(random, POPULATION));
    id_text other = id_of(test_below(random, POPULATION));
    const char *part = parts[test_below(random, sizeof parts / sizeof *parts)];
    float number = test_float(random, 0.5F, 1.5F);
    ll_vec3 vector = {number, 1, 2 - number};
    ll_quat turn = ll_quat_from_axis_angle(vector, 100.0 * number);
    if (!feature_find(w, id.text).generation) {
        feature_add(w, id.text, test_below(random, 2) ? other.text : NULL);
        return;
    }
    switch (test_below(random, 9)) {
    case 0: feature_set(w, id.text, "Translation", &vector); break;
    case 1: feature_set(w, id.text, "Rotation", &turn); break;
    case 2: feature_set(w, id.text, "NonUniformScale", &vector); break;
    case 3: feature_set(w, id.text, part, NULL); break;
    case 4: feature_remove(w, id.text, part); break;
    case 5: ll_entity_destroy(w->world, feature_find(w, id.text)); break;
    default: feature_set_parent(w, id.text, other.text); break;
    }
}

static void assert_naive_matrices(feature_world *w, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const ll_mat4 *stored = feature_get(w, ID(i), "LocalToWorld");
        if (!stored) continue;
        ll_mat4 expected = naive_matrix(w, feature_find(w, ID(i)));
        assert_memory_equal(stored, &expected, sizeof expected);
    }
}

static void matrices_equal_a_naive_recomputation_after_any_edits(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        test_random random = {seed};
        feature_world *w = feature_world_create(1);
        for (int round = 0; round < 400; round++) {
            if (test_below(&random, 200) == 0) ll_world_clear(w->world);
            for (uint32_t edits = test_below(&random, 6); edits > 0; edits--)
                edit_at_random(w, &random);
            (test_below(&random, 3) ? ll_world_settle : ll_world_tick)(w->world);
            assert_naive_matrices(w, POPULATION);
        }
        feature_world_destroy(w);
    }
}

/* Parents come after their children, and some chains are deeper than a sweep goes. */
static void matrices_are_the_same_when_so_much_moves_that_chunks_are_swept(void **state) {
    (void)state;
    enum { COUNT = 400 };
    for (uint64_t seed = 1; seed <= 4; seed++) {
        test_random random = {seed};
        feature_world *w = feature_world_create(1);
        for (uint32_t i = 0; i < COUNT; i++) {
            bool is_root = test_below(&random, 8) == 0;
            add_at(w, ID(i), is_root ? NULL : ID(i + 1 + test_below(&random, 3)), (float)i);
            if (is_root) feature_set(w, ID(i), "Gravity", NULL);
            if (test_below(&random, 5) == 0) feature_set(w, ID(i), "Spin", NULL);
        }
        for (int round = 0; round < 40; round++) {
            for (uint32_t edits = test_below(&random, 4); edits > 0; edits--)
                edit_at_random(w, &random);
            feature_tick(w, 1 + (int)test_below(&random, 2));
            assert_naive_matrices(w, COUNT);
        }
        feature_world_destroy(w);
    }
}

static uint64_t hash_after_playing(uint32_t threads) {
    enum { COUNT = 12000 };
    feature_world *w = feature_world_create(threads);
    test_random random = {5};
    for (uint32_t i = 0; i < COUNT; i++) {
        feature_add(w, ID(i), i % 4 == 3 ? ID(test_below(&random, i)) : NULL);
        feature_set(w, ID(i), "Translation", &(ll_vec3){1, test_float(&random, -20, -19), 0});
        if (i % 2) feature_set(w, ID(i), "Spin", &(ll_spin){i, {1, 2, 3}});
        feature_set(w, ID(i), i % 3 ? "Gravity" : "Bounce", NULL);
    }
    for (int tick = 0; tick < 15; tick++) {
        ll_entity_destroy(w->world, feature_find(w, ID(test_below(&random, 100))));
        ll_world_tick(w->world);
    }
    uint64_t hash = ll_world_hash(w->world);
    feature_world_destroy(w);
    return hash;
}

static void the_hash_is_the_same_at_any_thread_count(void **state) {
    (void)state;
    uint64_t alone = hash_after_playing(1);
    assert_int_equal(hash_after_playing(2), alone);
    assert_int_equal(hash_after_playing(5), alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        feature_world_test(children_follow_their_ancestors_even_when_hidden),
        feature_world_test(a_missing_parent_binds_when_it_appears),
        feature_world_test(children_of_a_destroyed_parent_stay_where_they_are),
        feature_world_test(a_child_adopted_just_before_its_parent_is_destroyed_is_an_orphan_too),
        feature_world_test(a_parent_replaced_in_one_edit_keeps_its_children),
        feature_world_test(members_of_a_cycle_are_roots_until_it_is_broken),
        feature_world_test(a_deep_chain_is_computed_once_however_much_of_it_moved),
        cmocka_unit_test(work_follows_the_edit_and_not_the_world),
        cmocka_unit_test(matrices_equal_a_naive_recomputation_after_any_edits),
        cmocka_unit_test(matrices_are_the_same_when_so_much_moves_that_chunks_are_swept),
        cmocka_unit_test(the_hash_is_the_same_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
