/* Validating, parsing, walking and writing JSON. */
#include <math.h>
#include <stdlib.h>

#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"
#include "world/base/json_write.h"
#include "world/base/vec.h"

static ll_span span(const char *text) {
    return (ll_span){text, strlen(text)};
}

static void assert_written(ll_text *out, const char *expected) {
    assert_string_equal(ll_text_string(out), expected);
    ll_text_free(out);
}

static void mistakes_are_named_with_their_place(void **state) {
    (void)state;
    const struct {
        const char *text, *cause;
        uint32_t line, column;
    } cases[] = {
        {"", "empty", 1, 1},
        {"\xFF\xFE{", "UTF-16", 1, 1},
        {"[1, // x\n2]", "comments", 1, 5},
        {"[1,\n]", "trailing comma", 1, 3},
        {"{'a': 1}", "single quotes", 1, 2},
        {"{a: 1}", "unquoted key", 1, 2},
        {"[NaN]", "NaN", 1, 2},
        {"[-Infinity]", "Infinity", 1, 2},
        {"[01]", "leading zero", 1, 2},
        {"{\r\n<<<<<<< HEAD", "conflict", 2, 1},
        {"version https://git-lfs", "Git LFS", 1, 1},
        {"\"é\xE9\"", "UTF-8", 1, 3},
        {"\"\xED\xA0\x80\"", "UTF-8", 1, 2},
        {"\"a\tb\"", "control character", 1, 3},
        {"[\"abc", "unterminated", 1, 2},
        {"[1 2]", "missing comma", 1, 4},
        {"{\"a\":1\n\"b\":2}", "missing comma", 2, 1},
        {"\xEF\xBB\xBF{} x", "after the end", 1, 4},
        {"{\"a\":1,\"\\u0061\":2}", "repeated key", 1, 8},
        {"\"\\u0000\"", "u0000", 1, 2},
        {"\"\\ud800\"", "surrogate", 1, 2},
        {"[2.]", "decimal point", 1, 2},
        {"[1,", "ends too early", 1, 4},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        ll_error error;
        assert_false(ll_json_validate(span(cases[i].text), &error));
        assert_contains(error.message, cases[i].cause);
        assert_int_equal(error.line, cases[i].line);
        assert_int_equal(error.column, cases[i].column);
    }
}

static void nesting_is_bounded(void **state) {
    (void)state;
    char text[2 * LL_JSON_DEPTH_MAX + 3] = "";
    memset(text, '[', LL_JSON_DEPTH_MAX + 1);
    memset(text + LL_JSON_DEPTH_MAX + 1, ']', LL_JSON_DEPTH_MAX + 1);
    ll_error error;
    assert_true(ll_json_validate((ll_span){text + 1, strlen(text) - 2}, &error));
    assert_false(ll_json_validate(span(text), &error));
    assert_int_equal(error.code, LL_ERROR_LIMIT);
}

static void a_repeated_key_is_found_in_a_huge_object(void **state) {
    (void)state;
    ll_text text = {0};
    for (int i = 0; i < 100000; i++)
        ll_text_printf(&text, "%c\"k%d\":0", i ? ',' : '{', i);
    ll_text_add(&text, ",\"k777\":0}");
    ll_error error;
    assert_false(ll_json_validate(span(text.data), &error));
    assert_contains(error.message, "repeated key \"k777\"");
    ll_text_free(&text);
}

/* Each text ends where its allocation does, so the sanitizer sees any read beyond it. */
static void damaged_text_is_refused_or_survives_a_round_trip(void **state) {
    (void)state;
    const char *whole = "{\"a\":[1,-2.5e3,true,null],\"é\\n\\ud83d\\ude00\":{\"b\":\"\\\"\"}}";
    test_random random = {2};
    int accepted = 0;
    for (int i = 0; i < 20000; i++) {
        size_t size = i % 2 ? strlen(whole) : 1 + test_below(&random, (uint32_t)strlen(whole));
        char *text = memcpy(ll_alloc(size), whole, size);
        text[test_below(&random, (uint32_t)size)] =
            whole[test_below(&random, (uint32_t)strlen(whole) + 1)];
        ll_error error;
        cJSON *tree = ll_json_parse((ll_span){text, size}, &error);
        if (tree) {
            ll_text out = {0};
            ll_write_json(&out, tree);
            cJSON *again = ll_json_parse(span(out.data), &error);
            assert_true(ll_json_equal(tree, again));
            cJSON_Delete(again);
            ll_text_free(&out);
            accepted++;
        }
        cJSON_Delete(tree);
        ll_free(text);
    }
    assert_in_range(accepted, 100, 10000);
}

static void kept_literals_survive_duplication(void **state) {
    (void)state;
    const char *text = "[1.50,\"7\",9007199254740993,1e999,0."
                       "5000000000000000000000000000000000000000000000000000000000000000001]";
    cJSON *tree = ll_json_parse_valid(span(text), LL_JSON_ALL_LITERALS);
    cJSON *copy = cJSON_Duplicate(tree, true);
    cJSON_Delete(tree);
    ll_text out = {0};
    ll_write_json(&out, copy);
    assert_written(&out, text);
    assert_true(cJSON_GetArrayItem(copy, 4)->valuedouble == 0.5);
    cJSON_Delete(copy);
}

static bool equal_texts(const char *a, const char *b) {
    cJSON *left = ll_json_parse_valid(span(a), LL_JSON_LONG_LITERALS);
    cJSON *right = ll_json_parse_valid(span(b), LL_JSON_LONG_LITERALS);
    bool equal = ll_json_equal(left, right);
    cJSON_Delete(left);
    cJSON_Delete(right);
    return equal;
}

static void equality_is_exact_and_ignores_key_order(void **state) {
    (void)state;
    assert_true(equal_texts("{\"a\":1.50,\"b\":[]}", "{\"b\":[],\"a\":15e-1}"));
    assert_false(equal_texts("9007199254740993", "9007199254740992"));
    assert_false(equal_texts("{\"a\":1,\"b\":2}", "{\"b\":2,\"A\":1}"));
    assert_false(equal_texts("[1]", "[1,1]"));
}

static void put_replaces_in_place_and_unknown_keys_get_a_suggestion(void **state) {
    (void)state;
    cJSON *tree = ll_json_parse_valid(span("{\"id\":1}"), LL_JSON_LONG_LITERALS);
    ll_json_put(tree, "id", cJSON_CreateNull());
    ll_json_put(tree, "nmae", cJSON_CreateNull());
    ll_json_put(tree, "id", cJSON_CreateTrue());
    ll_text out = {0};
    ll_write_json_spaced(&out, tree);
    assert_written(&out, "{\"id\": true, \"nmae\": null}");
    ll_error error;
    assert_false(ll_json_check_keys(tree, (const char *[]){"id", "name", NULL}, "key", &error));
    assert_string_equal(error.message, "unknown key \"nmae\"; did you mean \"name\"?");
    cJSON_Delete(tree);
}

static void a_pointer_is_located_in_text(void **state) {
    (void)state;
    ll_span text = span(" {\"x\":\"}\", \"\\u0061\" : [[0], 7]}");
    assert_string_equal(ll_json_locate(text, "/a/1", false), "7]}");
    assert_string_equal(ll_json_locate(text, "/a/2", false), "[[0], 7]}");
    assert_string_equal(ll_json_locate(text, "/a", true), "\"\\u0061\" : [[0], 7]}");
}

static void values_are_spelled_as_in_javascript(void **state) {
    (void)state;
    const double values[] = {0.1, 100, 1e-7, 1e21, 1e20, -0.0, 1e-6, 5e-324, 0.1 + 0.2, NAN};
    ll_text out = {0};
    for (size_t i = 0; i < LL_COUNT(values); i++)
        ll_write_f64(&out, values[i]);
    assert_written(
        &out, "0.1,100,1e-7,1e21,100000000000000000000,0,0.000001,5e-324,0.30000000000000004,null");
    ll_write_f32(&out, 0.1F);
    ll_write_int(&out, INT64_MIN);
    ll_write_string(&out, "\"\n\x7f\xC2\x9B\xFF");
    assert_written(&out, "0.1,-9223372036854775808,\"\\\"\\n\\u007f\\u009b\xEF\xBF\xBD\"");
}

/* Strings are scanned in stretches, and given room in pieces; any character may lie at an edge. */
static void random_strings_are_escaped_and_read_back(void **state) {
    (void)state;
    static const char *const FORMS[][2] = {{"a", "a"},     {" ", " "},          {"~", "~"},
                                           {"\"", "\\\""}, {"\\", "\\\\"},      {"\n", "\\n"},
                                           {"\t", "\\t"},  {"\x1f", "\\u001f"}, {"\x7f", "\\u007f"},
                                           {"é", "é"},     {"語", "語"}};
    test_random random = {3};
    for (uint32_t round = 0; round < 600; round++) {
        ll_text text = {0}, expected = {0}, out = {0};
        uint32_t kinds = 1 + test_below(&random, LL_COUNT(FORMS)), rarity = 1 + round % 40;
        ll_text_char(&expected, '"');
        for (uint32_t left = round % 10 ? round % 70 : 4000 + round; left > 0; left--) {
            const char *const *form =
                FORMS[test_below(&random, rarity) ? 0 : test_below(&random, kinds)];
            ll_text_add(&text, form[0]);
            ll_text_add(&expected, form[1]);
        }
        ll_text_char(&expected, '"');
        ll_write_string(&out, ll_text_string(&text));
        assert_string_equal(out.data, expected.data);
        ll_arena arena = {0};
        const cJSON *read =
            ll_json_view((ll_span){out.data, out.size}, LL_JSON_ALL_LITERALS, &arena);
        assert_string_equal(read->valuestring, ll_text_string(&text));
        ll_arena_free(&arena);
        ll_text_free(&text);
        ll_text_free(&expected);
        ll_text_free(&out);
    }
}

static void numbers_with_few_decimals_are_written_as_typed(void **state) {
    (void)state;
    ll_text out = {0};
    for (uint32_t thousandths = 1; thousandths < 1000000; thousandths += 37) {
        char typed[16], both[40];
        (void)snprintf(typed, sizeof typed, "%.6g", thousandths / 1e3);
        (void)snprintf(both, sizeof both, "%s,%s", typed, typed);
        ll_text_truncate(&out, 0);
        ll_write_f32(&out, strtof(typed, NULL));
        ll_write_f64(&out, strtod(typed, NULL));
        assert_string_equal(out.data, both);
    }
    ll_text_free(&out);
}

static void random_numbers_read_back_and_floats_are_shortest(void **state) {
    (void)state;
    test_random random = {3};
    for (int i = 0; i < 30000; i++) {
        union {
            uint64_t bits;
            double wide;
            float narrow;
        } number = {test_next(&random)};
        if (!isfinite(number.wide) || !isfinite(number.narrow)) continue;
        ll_text out = {0};
        ll_write_f64(&out, number.wide);
        ll_write_f32(&out, number.narrow);
        char *comma = NULL, shortest[32];
        assert_true(strtod(out.data, &comma) == number.wide);
        int decimals = 0;
        do {
            (void)snprintf(shortest, sizeof shortest, "%.*e", decimals++, number.narrow);
        } while (strtof(shortest, NULL) != number.narrow);
        assert_true(strtod(comma + 1, NULL) == strtod(shortest, NULL));
        assert_true(ll_f32_widen(number.narrow) == strtod(shortest, NULL));
        ll_text_free(&out);
    }
}

static void a_cursor_finds_the_end_wherever_escapes_and_brackets_fall(void **state) {
    (void)state;
    for (int i = 0; i < 2 * 140; i++) {
        int padding = i / 2, quoted = i % 2 * padding;
        ll_text text = {0};
        ll_text_printf(&text, "[{%*s\"%*s]\\\"}\\\\\": [\"\\\\\\\"[\", {}]}", padding - quoted, "",
                       quoted, "");
        size_t size = text.size - 1;
        ll_text_printf(&text, ", 7%*s]", padding, "");
        assert_true(ll_json_validate((ll_span){text.data, text.size}, &(ll_error){0}));
        ll_json_cursor cursor = ll_json_enter((ll_span){text.data, text.size});
        assert_true(ll_json_next(&cursor));
        assert_int_equal(cursor.value.size, size);
        ll_text_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named_with_their_place),
        cmocka_unit_test(nesting_is_bounded),
        cmocka_unit_test(a_repeated_key_is_found_in_a_huge_object),
        cmocka_unit_test(damaged_text_is_refused_or_survives_a_round_trip),
        cmocka_unit_test(kept_literals_survive_duplication),
        cmocka_unit_test(equality_is_exact_and_ignores_key_order),
        cmocka_unit_test(put_replaces_in_place_and_unknown_keys_get_a_suggestion),
        cmocka_unit_test(a_pointer_is_located_in_text),
        cmocka_unit_test(values_are_spelled_as_in_javascript),
        cmocka_unit_test(random_strings_are_escaped_and_read_back),
        cmocka_unit_test(numbers_with_few_decimals_are_written_as_typed),
        cmocka_unit_test(random_numbers_read_back_and_floats_are_shortest),
        cmocka_unit_test(a_cursor_finds_the_end_wherever_escapes_and_brackets_fall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
