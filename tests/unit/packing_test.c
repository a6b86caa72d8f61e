/* Values as a section stores them. */
#include "diff/subscenes/packing.h"
#include "tests/unit/support/ecs_fixture.h"
#include "world/base/pool.h"
#include "world/schema/value_json.h"

/* One has a fixed size, padding and every kind that is checked; the other has lists within lists.
 */
#define FLAT                                                                                     \
    "{\"on\": \"bool\", \"far\": \"f64\", \"small\": \"i16\", \"label\": \"string\", \"turn\": " \
    "\"rotation\", \"mood\": {\"type\": \"enum\", \"values\": [\"calm\", \"wild\"]}, \"at\": "   \
    "\"vec3\", \"who\": \"entity\", \"extra\": \"json\"}"
#define NESTED                                                                                  \
    "{\"count\": \"u32\", \"rows\": {\"type\": \"list\", \"of\": {\"type\": \"list\", \"of\": " \
    "{\"type\": \"struct\", \"fields\": " FLAT "}}}, \"last\": \"bool\"}"

#define FIRST                                                                                 \
    "{\"on\": true, \"far\": 1e100, \"small\": -3, \"label\": \"one\", \"turn\": [1, 2, 3], " \
    "\"mood\": \"wild\", \"at\": [4, 5, 6], \"who\": \"door\", \"extra\": {\"a\": [1]}}"
#define SECOND "{\"small\": 9, \"label\": \"two\", \"turn\": [0, 1, 0, 0], \"who\": \"a/b\"}"

enum { VALUES = 3, STRINGS_MAX = 64, VALUE_BYTES_MAX = 256 };

typedef struct table {
    const ll_blob *items[STRINGS_MAX];
    uint32_t count;
} table;

static uint32_t number_of(void *context, const ll_blob *blob) {
    table *strings = context;
    if (blob) strings->items[strings->count++] = blob;
    return blob ? strings->count : 0;
}

static const ll_blob *blob_of(void *context, uint32_t number) {
    const table *strings = context;
    return number - 1 < strings->count ? strings->items[number - 1] : NULL;
}

static ll_guid same_guid(void *context, ll_guid guid) {
    (void)context;
    return guid;
}

static cJSON *parse(const char *text) {
    cJSON *json = cJSON_Parse(text);
    assert_non_null(json);
    return json;
}

/* Also from every shorter run of the bytes, each in an allocation that ends where it does. */
static void check_round_trip(const char *fields, const char *const texts[VALUES]) {
    ll_pool *pool = ll_pool_create();
    ll_schema *schema = ll_schema_create(pool);
    ll_error error;
    cJSON *json = parse(fields);
    const ll_type *type = ll_schema_declare(schema, "Packed", json, "", &error);
    cJSON_Delete(json);
    if (!type) fail_msg("%s", error.message);
    const ll_field *field = &type->value;

    _Alignas(8) char given[VALUES][VALUE_BYTES_MAX];
    table strings = {0};
    ll_text packed = {0};
    for (size_t i = 0; i < VALUES; i++) {
        ll_value_copy(field, given[i], NULL);
        json = parse(texts[i]);
        if (!ll_value_read(&(ll_value_reader){.pool = pool}, field, given[i], json, &error))
            fail_msg("%s", error.message);
        cJSON_Delete(json);
        ll_pack(&(ll_packer){&packed, &strings, number_of, same_guid}, field, given[i]);
    }
    for (size_t size = 1; size <= packed.size; size++) {
        char *bytes = memcpy(ll_alloc(size), packed.data, size);
        char *values = ll_alloc((size_t)VALUES * field->size);
        ll_unpack(&(ll_unpacker){bytes, bytes + size, &strings, blob_of}, field, values, VALUES);
        for (size_t i = 0; i < VALUES; i++) {
            if (size == packed.size)
                assert_true(ll_value_equal(field, values + i * field->size, given[i]));
            ll_value_free(field, values + i * field->size);
        }
        ll_free(values);
        ll_free(bytes);
    }
    for (size_t i = 0; i < VALUES; i++)
        ll_value_free(field, given[i]);
    ll_text_free(&packed);
    ll_schema_destroy(schema);
    assert_int_equal(ll_pool_count(pool), 0);
    ll_pool_destroy(pool);
}

static void values_of_one_size_come_back_as_they_were(void **state) {
    (void)state;
    check_round_trip(FLAT, (const char *[]){FIRST, "{}", SECOND});
}

static void lists_of_lists_come_back_as_they_were(void **state) {
    (void)state;
    check_round_trip(NESTED, (const char *[]){"{\"count\": 7, \"rows\": [[" FIRST "," SECOND
                                              "], [], [" FIRST "]]}",
                                              "{\"last\": true}",
                                              "{\"rows\": [[" SECOND "]], \"last\": true}"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_of_one_size_come_back_as_they_were),
        cmocka_unit_test(lists_of_lists_come_back_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
