/* Looking into, changing and comparing cJSON trees. Keys always match by exact case. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "world/base/error.h"
#include "world/base/json.h"
#include "world/base/number.h"
#include "world/base/vec.h"

cJSON *ll_json_member(const cJSON *object, const char *key) {
    if (ll_json_kind(object) != cJSON_Object || !key) return NULL;
    cJSON *member = object->child;
    while (member && (*member->string != *key || strcmp(member->string, key) != 0))
        member = member->next;
    return member;
}

const char *ll_json_text(const cJSON *object, const char *key) {
    const cJSON *member = ll_json_member(object, key);
    return ll_json_kind(member) == cJSON_String ? member->valuestring : NULL;
}

cJSON *ll_json_put(cJSON *object, const char *key, cJSON *value) {
    cJSON *old = ll_json_member(object, key);
    if (old == value) return value;
    /* Adding copies the key first, so `key` may belong to either value. */
    cJSON_AddItemToObject(object, key, value);
    if (old) cJSON_ReplaceItemViaPointer(object, old, cJSON_DetachItemViaPointer(object, value));
    return value;
}

static bool numbers_equal(const cJSON *a, const cJSON *b) {
    if (a->valuedouble != b->valuedouble) return false;
    if (a->valuestring && b->valuestring) return ll_literal_equal(a->valuestring, b->valuestring);
    const char *literal = a->valuestring ? a->valuestring : b->valuestring;
    if (!literal) return true;
    if (!isfinite(a->valuedouble)) return false;
    char shortest[LL_NUMBER_BYTES_MAX + 1] = "";
    ll_format_f64(shortest, a->valuedouble);
    return ll_literal_equal(literal, shortest);
}

typedef struct member {
    const char *key;
    const cJSON *value;
} member;

typedef LL_VEC(member) members;

static int compare_members(const void *a, const void *b) {
    return strcmp(((const member *)a)->key, ((const member *)b)->key);
}

static members sorted_members(const cJSON *first) {
    members list = {0};
    for (const cJSON *it = first; it; it = it->next)
        ll_vec_push(&list, (member){it->string, it});
    if (list.items) qsort(list.items, list.count, sizeof(member), compare_members);
    return list;
}

static bool members_equal(const cJSON *a, const cJSON *b) {
    /* Keys nearly always come in the same order; only the rest is sorted. */
    for (; a && b && strcmp(a->string, b->string) == 0; a = a->next, b = b->next) {
        if (!ll_json_equal(a, b)) return false;
    }
    if (!a || !b) return a == b;
    members left = sorted_members(a), right = sorted_members(b);
    bool equal = left.count == right.count;
    for (uint32_t i = 0; equal && i < left.count; i++) {
        equal = compare_members(&left.items[i], &right.items[i]) == 0 &&
                ll_json_equal(left.items[i].value, right.items[i].value);
    }
    ll_vec_free(&left);
    ll_vec_free(&right);
    return equal;
}

static bool items_equal(const cJSON *a, const cJSON *b) {
    for (; a && b; a = a->next, b = b->next) {
        if (!ll_json_equal(a, b)) return false;
    }
    return a == b;
}

bool ll_json_equal(const cJSON *a, const cJSON *b) {
    if (a == b) return true;
    if (!a || !b || ll_json_kind(a) != ll_json_kind(b)) return false;
    switch (ll_json_kind(a)) {
    case cJSON_Number: return numbers_equal(a, b);
    case cJSON_String:
    case cJSON_Raw: return strcmp(a->valuestring, b->valuestring) == 0;
    case cJSON_Array: return items_equal(a->child, b->child);
    case cJSON_Object: return members_equal(a->child, b->child);
    default: return true;
    }
}

const char *ll_json_describe(const cJSON *value) {
    switch (ll_json_kind(value)) {
    case cJSON_False:
    case cJSON_True: return "a boolean";
    case cJSON_NULL: return "null";
    case cJSON_Number: return "a number";
    case cJSON_String: return "a string";
    case cJSON_Array: return "an array";
    case cJSON_Object: return "an object";
    default: return "nothing";
    }
}

bool ll_json_expected(ll_error *error, const char *wanted, const cJSON *got) {
    return ll_fail(error, LL_ERROR_INVALID, "expected %s, got %s", wanted, ll_json_describe(got));
}

bool ll_json_check_keys(const cJSON *object, const char *const *known, const char *noun,
                        ll_error *error) {
    if (!cJSON_IsObject(object)) return true;
    for (const cJSON *it = object->child; it; it = it->next) {
        const char *const *name = known;
        while (*name && strcmp(*name, it->string) != 0)
            name++;
        if (*name) continue;

        ll_suggestion suggestion = {.given = it->string};
        for (name = known; *name; name++)
            ll_suggestion_offer(&suggestion, *name);
        ll_fail(error, LL_ERROR_INVALID, "unknown %s \"%s\"", noun, it->string);
        ll_error_suggest(error, &suggestion);
        return ll_error_in_key(error, it->string);
    }
    return true;
}
