/* A restored world is the original in all that decides its future, and bad bytes are refused. */
#include "tests/unit/support/ecs_fixture.h"
#include "world/ecs/snapshot.h"

enum { CHECKSUM_AT = 8, CHECKED_FROM = 16, HEAD_BYTES = 24 };

static ll_span span_of(const ll_text *text) {
    return (ll_span){text->data, text->size};
}

static ll_text snapshot_of(const ll_world *world) {
    ll_text bytes = {0};
    ll_snapshot_save(world, &bytes);
    return bytes;
}

static void assert_same_future(ll_world *a, ll_world *b) {
    assert_int_equal(ll_world_hash(a), ll_world_hash(b));
    ll_text left = snapshot_of(a), right = snapshot_of(b);
    assert_int_equal(left.size, right.size);
    assert_memory_equal(left.data, right.data, left.size);
    ll_text_free(&left);
    ll_text_free(&right);
}

/* Leaves chunks part full, archetypes empty, and the free indexes in no order. */
static void churn(ll_world *world, uint64_t seed, uint32_t steps, uint32_t burst) {
    for (uint32_t step = 0; step < steps; step++) {
        uint64_t bits = ll_hash_mix(seed, step);
        uint32_t limit = ll_world_index_limit(world);
        ll_entity entity = ll_world_entity_at(world, limit ? (uint32_t)(bits >> 32) % limit : 0);
        int32_t number = (int32_t)(bits >> 8 & 1);
        if (step % 100 == 0)
            ecs_spawn(world, burst, COMPONENTS(INT(A, (int32_t)step), INT(TEAM, number)));
        else if (bits % 4 == 0)
            ll_entity_set(world, entity, B, &number);
        else if (bits % 4 == 1)
            ll_entity_set(world, entity, TEAM, &number);
        else
            ll_entity_destroy_alone(world, entity);
    }
}

static void furnish(ll_world *world) {
    const ll_string *label = ll_string_make(ll_world_pool(world), "käpt'n");
    ll_guid others[] = {ll_guid_parse("gone"), ll_guid_parse("~2")};
    ecs_links links = {.target = ll_guid_parse("ship"), .others = {others, 2, 2}};
    ecs_create(world, "ship", COMPONENTS({LABEL, (const void *)&label}, TAGGED(TAG)));
    ecs_create(world, "a.scene.json:gun#x", COMPONENTS({LINKS, &links}));
    ll_blob_release(label);
    ll_error error;
    ll_world_input(world, "Space", true, &error);
    ll_world_tick(world);
    ll_world_input(world, "KeyW", true, &error);
}

static void a_restored_world_goes_on_like_the_original(void **state) {
    ll_world *original = *state, *restored = ecs_open((ll_world_desc){.seed = 99});
    furnish(original);
    churn(original, 1, 1000, 300);
    churn(restored, 2, 150, 20);
    ll_entity old = ecs_create(restored, "old", NULL, 0);

    ll_text bytes = snapshot_of(original);
    ll_error error;
    assert_true(ll_snapshot_load(restored, span_of(&bytes), &error));
    ecs_validate(restored);
    assert_false(ll_entity_alive(restored, old));
    assert_int_equal(ll_world_tick_count(restored), 1);
    assert_same_future(original, restored);

    churn(original, 3, 600, 300);
    churn(restored, 3, 600, 300);
    assert_same_future(original, restored);
    ll_text_free(&bytes);
    ecs_close(restored);
}

static void damage_leaves_the_world_alone(void **state) {
    ll_world *world = *state;
    furnish(world);
    uint64_t hash = ll_world_hash(world);
    ll_text bytes = snapshot_of(world);
    ll_error error;
    for (size_t at = 0; at < bytes.size; at++) {
        assert_false(ll_snapshot_load(world, (ll_span){bytes.data, at}, &error));
        bytes.data[at] ^= 4;
        assert_false(ll_snapshot_load(world, span_of(&bytes), &error));
        bytes.data[at] ^= 4;
    }
    assert_int_equal(ll_world_hash(world), hash);
    ll_text_free(&bytes);
}

static void seal(ll_text *bytes) {
    uint64_t checksum = ll_hash_bytes(bytes->data + CHECKED_FROM, bytes->size - CHECKED_FROM);
    for (int i = 0; i < 8; i++)
        bytes->data[CHECKSUM_AT + i] = (char)(checksum >> 8 * i);
}

static void wrong_bytes_under_a_right_checksum_leave_a_sound_world(void **state) {
    ll_world *world = *state;
    furnish(world);
    churn(world, 4, 8, 8);
    ll_text bytes = snapshot_of(world);
    uint32_t refused = 0;
    for (size_t at = HEAD_BYTES; at < bytes.size; at++) {
        for (int bit = 0; bit < 8; bit += 3) {
            bytes.data[at] = (char)(bytes.data[at] ^ 1 << bit);
            seal(&bytes);
            ll_error error;
            if (!ll_snapshot_load(world, span_of(&bytes), &error)) {
                refused++;
                assert_int_equal(ll_world_entity_count(world), 0);
            }
            ecs_validate(world);
            bytes.data[at] = (char)(bytes.data[at] ^ 1 << bit);
        }
    }
    assert_true(refused > bytes.size);
    ll_text_free(&bytes);
}

static void a_missing_type_is_named(void **state) {
    furnish(*state);
    ll_text bytes = snapshot_of(*state);
    ll_schema *bare = ll_schema_create(ll_pool_create());
    ll_error error;
    ll_world *world = ll_world_create(&(ll_world_desc){.schema = bare}, &error);
    assert_false(ll_snapshot_load(world, span_of(&bytes), &error));
    assert_contains(error.message, "a type is unknown: Tag");
    ll_world_destroy(world);
    ecs_schema_free(bare);
    ll_text_free(&bytes);
}

static ll_world *world_with(const char *fields) {
    ll_schema *schema = ll_schema_create(ll_pool_create());
    cJSON *json = cJSON_Parse(fields);
    ll_error error;
    assert_non_null(ll_schema_declare(schema, "Hull", json, "", &error));
    cJSON_Delete(json);
    return ll_world_create(&(ll_world_desc){.schema = schema}, &error);
}

static void close_world(ll_world *world) {
    ll_schema *schema = (ll_schema *)ll_world_schema(world);
    ecs_validate(world);
    ll_world_destroy(world);
    ecs_schema_free(schema);
}

/* The new rows are larger, so what filled one chunk needs several. */
static void values_are_migrated_to_a_type_that_has_other_fields_now(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    ll_world *old =
        world_with("{\"hp\": \"i32\", \"gone\": {\"type\": \"list\", \"of\": \"string\"}}");
    ll_world *new =
        world_with("{\"pose\": \"mat4\", \"armour\": {\"type\": \"f32\", \"default\": 3},"
                   " \"health\": {\"type\": \"f64\", \"was\": \"hp\"}}");
    ll_type_id hull = ll_world_type(old, "Hull");
    ecs_spawn(old, COUNT, COMPONENTS(TAGGED(hull)));
    for (uint32_t i = 0; i < COUNT; i++)
        *(uint32_t *)ll_entity_write(old, ll_world_entity_at(old, i), hull) = i;
    ll_text bytes = snapshot_of(old);
    ll_error error;
    assert_true(ll_snapshot_load(new, span_of(&bytes), &error));
    for (uint32_t i = 0; i < COUNT; i++) {
        ll_entity entity = ll_world_entity_at(new, i);
        assert_true(*(const double *)ll_entity_field(new, entity, "Hull", "health", LL_F64) == i);
        assert_true(*(const float *)ll_entity_field(new, entity, "Hull", "armour", LL_F32) == 3);
    }
    ll_text_free(&bytes);
    close_world(old);
    close_world(new);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ECS_TEST(a_restored_world_goes_on_like_the_original),
        ECS_TEST(damage_leaves_the_world_alone),
        ECS_TEST(wrong_bytes_under_a_right_checksum_leave_a_sound_world),
        ECS_TEST(a_missing_type_is_named),
        ECS_TEST(values_are_migrated_to_a_type_that_has_other_fields_now),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
