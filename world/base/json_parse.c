/* cJSON builds the tree, and a second walk gives numbers their text: a tree's numbers, depth first,
 * are the text's numbers in order. The text is allocated by cJSON's allocator and hung on
 * `valuestring`, which cJSON_Duplicate copies and cJSON_Delete frees for any kind of node. */
#include <assert.h>
#include <float.h>
#include <string.h>

#include "world/base/json_scan.h"
#include "world/base/number.h"
#include "world/base/utf8.h"

enum { CJSON_NUMBER_BYTES_MAX = 63 }; /* It fails on longer ones. */

typedef struct number_scan {
    const char *at, *end;
    ll_span literal;
} number_scan;

static bool next_number(number_scan *scan) {
    for (const char *at = scan->at; at < scan->end;) {
        if (*at == '-' || ll_is_digit(*at)) {
            scan->at = ll__json_skip_value(at, scan->end);
            scan->literal = (ll_span){at, (size_t)(scan->at - at)};
            return true;
        }
        at = *at == '"' ? ll__json_skip_value(at, scan->end) : at + 1;
    }
    return false;
}

static number_scan scan_numbers(ll_span text) {
    return (number_scan){.at = text.data, .end = text.data + text.size};
}

/* Whether a double may lose some of it. */
static bool is_long(ll_span literal) {
    size_t digits = 0;
    for (size_t i = 0; i < literal.size; i++) {
        if (ll_ascii_lower(literal.data[i]) == 'e') return true;
        digits += ll_is_digit(literal.data[i]);
    }
    return digits > DBL_DIG;
}

static bool keep_literal(cJSON *number, ll_span literal) {
    char *text = cJSON_malloc(literal.size + 1);
    if (!text) return false;
    memcpy(text, literal.data, literal.size);
    text[literal.size] = '\0';
    number->valuestring = text;
    if (literal.size > CJSON_NUMBER_BYTES_MAX)
        cJSON_SetNumberHelper(number, ll_literal_value(text));
    return true;
}

static bool keep_literals(cJSON *value, number_scan *scan, ll_json_numbers numbers) {
    if (cJSON_IsNumber(value) && next_number(scan)) {
        bool wanted = numbers == LL_JSON_ALL_LITERALS || is_long(scan->literal);
        return !wanted || keep_literal(value, scan->literal);
    }
    for (cJSON *item = value->child; item; item = item->next) {
        if (!keep_literals(item, scan, numbers)) return false;
    }
    return true;
}

/* Parses a copy in which every number that is too long for cJSON is 0. */
static cJSON *parse_without_overlong_numbers(ll_span text) {
    char *copy = memcpy(ll_alloc(text.size), text.data, text.size);
    for (number_scan scan = scan_numbers(text); next_number(&scan);) {
        if (scan.literal.size <= CJSON_NUMBER_BYTES_MAX) continue;
        char *literal = copy + (scan.literal.data - text.data);
        memset(literal, ' ', scan.literal.size);
        literal[0] = '0';
    }
    cJSON *tree = cJSON_ParseWithLength(copy, text.size);
    ll_free(copy);
    return tree;
}

cJSON *ll_json_parse_valid(ll_span text, ll_json_numbers numbers) {
    text = ll_json_root(text);
    cJSON *tree = cJSON_ParseWithLength(text.data, text.size);
    if (!tree) tree = parse_without_overlong_numbers(text);
    number_scan scan = scan_numbers(text);
    bool whole = tree && keep_literals(tree, &scan, numbers);
    assert(whole && "out of memory, or the text was not validated");
    (void)whole;
    return tree;
}

cJSON *ll_json_parse(ll_span text, ll_error *error) {
    return ll_json_validate(text, error) ? ll_json_parse_valid(text, LL_JSON_LONG_LITERALS) : NULL;
}

cJSON *ll_json_parse_exact(const char *text) {
    return text ? ll_json_parse_valid((ll_span){text, strlen(text)}, LL_JSON_ALL_LITERALS) : NULL;
}
