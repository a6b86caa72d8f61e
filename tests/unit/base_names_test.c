/* GUIDs, paths, pointers, and the errors that name them. */
#include "tests/unit/support/test.h"
#include "world/base/diagnostics.h"
#include "world/base/error.h"
#include "world/base/path.h"
#include "world/base/pointer.h"
#include "world/base/pool.h"

static void guids_are_spelled_as_they_were_read(void **state) {
    (void)state;
    const char *good[] = {"ship", "ship#trail", "e1/turret/barrel", "a/b.scene.json:gun#x",
                          "~17",  "~17/gun",    "a/b.png:",         "~9223372036854775807"};
    ll_pool *pool = ll_pool_create();
    char text[LL_GUID_BYTES_MAX];
    for (size_t i = 0; i < LL_COUNT(good); i++) {
        ll_guid guid = ll_guid_intern(pool, good[i]);
        assert_true(ll_guid_equal(guid, ll_guid_parse(good[i])));
        ll_guid_release(pool, ll_guid_retain(pool, guid));
        assert_string_equal(ll_guid_spell(pool, guid, text), good[i]);
        ll_guid_release(pool, guid);
    }
    assert_string_equal(ll_guid_spell(pool, ll_guid_parse("ship"), text), "");
    ll_pool_destroy(pool);
}

static void other_spellings_are_not_guids(void **state) {
    (void)state;
    const char *bad[] = {"",
                         "~",
                         "~0",
                         "~017",
                         "~1x",
                         "a b",
                         "a/",
                         "/a",
                         "a#",
                         "a#b/c",
                         ":a",
                         "é",
                         "~9223372036854775808"};
    for (size_t i = 0; i < LL_COUNT(bad); i++)
        assert_true(ll_guid_is_null(ll_guid_parse(bad[i])));
    char id[LL_ID_BYTES_MAX + 2] = "";
    memset(id, 'a', LL_ID_BYTES_MAX + 1);
    assert_false(ll_id_valid(id));
    assert_true(ll_id_valid(id + 1));
    for (int byte = 1; byte < 256; byte++)
        assert_int_equal(ll_id_valid((char[]){(char)byte, 0}),
                         strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-",
                                byte) != NULL);
}

static void a_suffix_names_a_member_within_a_copy(void **state) {
    (void)state;
    const char *cases[][3] = {{"ship", "ship", ""},       {"ship", "ship#trail", "#trail"},
                              {"ship", "wing", "/wing"},  {"e/g", "e/g/x", "/x"},
                              {"e/g", "e/gun", "/e/gun"}, {"f.json:top", "f.json:gun", "/gun"},
                              {"a", "~3/gun", "/gun"},    {"a", "~3", "/_3"}};
    ll_pool *pool = ll_pool_create();
    char text[LL_GUID_BYTES_MAX];
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        ll_guid root = ll_guid_intern(pool, cases[i][0]), guid = ll_guid_intern(pool, cases[i][1]);
        assert_string_equal(ll_guid_suffix(pool, root, guid, text), cases[i][2]);
        ll_guid_release(pool, root);
        ll_guid_release(pool, guid);
    }
    ll_pool_destroy(pool);
}

static void paths_fold_and_stay_in_the_root(void **state) {
    (void)state;
    ll_path path;
    ll_error error;
    assert_true(ll_path_resolve(&path, "a/b", "..\\c/./d//..e", &error));
    assert_string_equal(path.text, "a/c/d/..e");
    assert_true(ll_path_join(&path, "a", "../../../x", &error));
    assert_string_equal(path.text, "../../x");
    const char *bad[] = {"", "/x", "C:\\x", "../..", "b/../../../x"};
    for (size_t i = 0; i < LL_COUNT(bad); i++) {
        assert_false(ll_path_resolve(&path, "a", bad[i], &error));
        assert_int_equal(error.code, LL_ERROR_FILE);
    }
    assert_true(ll_path_relative(&path, "a/b/c", "a/bc/x"));
    assert_string_equal(path.text, "../../bc/x");
    ll_path_folder(&path, "a/b/c");
    assert_string_equal(path.text, "a/b");
    assert_true(ll_path_has_extension("a.GLB", ".glb"));
    assert_false(ll_path_has_extension("aglb", ".glb"));
}

static void pointers_escape_and_unescape(void **state) {
    (void)state;
    ll_error error;
    ll_fail(&error, LL_ERROR_INVALID, "bad");
    ll_error_in_index(&error, 3);
    ll_error_in_key(&error, "a/~b");
    assert_string_equal(error.path, "/a~1~0b/3");
    ll_pointer pointer;
    assert_true(ll_pointer_parse(&pointer, error.path, &error));
    assert_int_equal(pointer.count, 2);
    assert_string_equal(pointer.steps[0], "a/~b");
    assert_false(ll_pointer_parse(&pointer, "a", &error));
    assert_false(ll_pointer_parse(&pointer, "/a~", &error));
    uint32_t index = 0;
    assert_false(ll_pointer_index("01", &index) || ll_pointer_index("4294967296", &index));
    assert_true(ll_pointer_within("/a/b", "/a") && !ll_pointer_within("/ab", "/a"));
}

static void messages_are_one_line_of_valid_utf8(void **state) {
    (void)state;
    ll_error error;
    ll_fail(&error, LL_ERROR_INVALID, "%s", "a\n\x1b\xff");
    assert_string_equal(error.message, "a\\n\\u001b\xEF\xBF\xBD");
    ll_fail(&error, LL_ERROR_INVALID, "é");
    for (int i = 0; i < 300; i++)
        ll_error_prepend(&error, "é");
    assert_int_equal(strlen(error.message), LL_MESSAGE_BYTES_MAX - 2);
}

static void only_near_names_are_suggested(void **state) {
    (void)state;
    const char *known[] = {"Spin", "position", "rotation", "color", "y"};
    const char *cases[][2] = {{"SPIN", "Spin"},    {"Sipn", "Spin"}, {"postion", "position"},
                              {"colour", "color"}, {"x", "-"},       {"mass", "-"}};
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        ll_suggestion suggestion = {.given = cases[i][0]};
        for (size_t k = 0; k < LL_COUNT(known); k++)
            ll_suggestion_offer(&suggestion, known[k]);
        assert_string_equal(suggestion.best ? suggestion.best : "-", cases[i][1]);
    }
}

static void an_error_displaces_a_warning_in_a_full_list(void **state) {
    (void)state;
    ll_diagnostics found = {0};
    for (int i = 0; i < LL_DIAGNOSTICS_MAX + 5; i++)
        ll_diagnostics_add(&found, LL_WARNING, NULL, &(ll_error){.line = 2});
    ll_diagnostics_add(&found, LL_ERROR, "ship", &(ll_error){.line = 1});
    ll_diagnostics_sort(&found);
    assert_int_equal(found.list.count, LL_DIAGNOSTICS_MAX);
    assert_int_equal(found.warnings, LL_DIAGNOSTICS_MAX + 5);
    assert_string_equal(found.list.items[0].object, "ship");
    ll_diagnostics_free(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(guids_are_spelled_as_they_were_read),
        cmocka_unit_test(other_spellings_are_not_guids),
        cmocka_unit_test(a_suffix_names_a_member_within_a_copy),
        cmocka_unit_test(paths_fold_and_stay_in_the_root),
        cmocka_unit_test(pointers_escape_and_unescape),
        cmocka_unit_test(messages_are_one_line_of_valid_utf8),
        cmocka_unit_test(only_near_names_are_suggested),
        cmocka_unit_test(an_error_displaces_a_warning_in_a_full_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
