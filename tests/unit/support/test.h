/* cmocka, with the headers that it needs first, and assertions on text that show both sides. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "world/base/json.h"

/* Whatever the spacing, the order of keys and the spelling of numbers. */
#define assert_json_equal(actual_text, expected_text) \
    test_check_json_equal(actual_text, expected_text, __FILE__, __LINE__)
#define assert_contains(text, part) test_check_contains(text, part, __FILE__, __LINE__)

static inline void test_check_json_equal(const char *actual, const char *expected, const char *file,
                                         int line) {
    if (!actual) actual = "";
    ll_error error = {0};
    cJSON *left = ll_json_parse((ll_span){actual, strlen(actual)}, &error);
    cJSON *right = ll_json_parse((ll_span){expected, strlen(expected)}, &error);
    bool equal = left && right && ll_json_equal(left, right);
    cJSON_Delete(left);
    cJSON_Delete(right);
    if (equal) return;
    /* Not print_error, which cuts its text at 1 KiB. */
    (void)fprintf(stderr, "JSON differs. %s\n  actual:   %s\n  expected: %s\n", error.message,
                  actual, expected);
    _fail(file, line);
}

static inline void test_check_contains(const char *text, const char *part, const char *file,
                                       int line) {
    if (text && strstr(text, part)) return;
    (void)fprintf(stderr, "expected to find: %s\n              in: %s\n", part,
                  text ? text : "(null)");
    _fail(file, line);
}

#endif
