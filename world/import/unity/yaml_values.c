#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "world/base/number.h"
#include "world/base/utf8.h"
#include "world/import/unity/yaml.h"

const ll__yaml *ll__yaml_next(const ll__yaml *container, const ll__yaml *previous) {
    if (!container || container->count == 0) return NULL;
    if (!previous) return container->items;
    return previous + 1 < container->items + container->count ? previous + 1 : NULL;
}

const ll__yaml *ll__yaml_get(const ll__yaml *map, const char *key) {
    if (!map || map->kind != LL__YAML_MAP) return NULL;
    for (uint32_t i = 0; i < map->count; i++)
        if (strcmp(map->items[i].key, key) == 0) return &map->items[i];
    /* Unity's own keys never differ by case alone, so one that was typed by hand is clear. */
    for (uint32_t i = 0; key[0] == 'm' && key[1] == '_' && i < map->count; i++)
        if (strcasecmp(map->items[i].key, key) == 0) return &map->items[i];
    return NULL;
}

const char *ll__yaml_text(const ll__yaml *node) {
    return node && node->kind == LL__YAML_SCALAR ? node->text : "";
}

const ll__yaml_link *ll__yaml_link_of(const ll__yaml *node) {
    return node && node->kind == LL__YAML_LINK && node->link->id ? node->link : NULL;
}

const ll__yaml_link *ll__yaml_link_at(const ll__yaml *map, const char *key) {
    return ll__yaml_link_of(ll__yaml_get(map, key));
}

bool ll__yaml_is_empty(const ll__yaml *node) {
    if (node->kind == LL__YAML_SCALAR) return !node->text[0];
    return node->kind == LL__YAML_LINK ? !node->link->id : node->count == 0;
}

bool ll__yaml_integer(const char *text, int64_t *value) {
    bool negative = *text == '-';
    uint64_t limit = (uint64_t)INT64_MAX + negative;
    uint64_t size = 0;
    const char *at = text + negative;
    do {
        if (!ll_is_digit(*at) || size > (limit - (uint64_t)(*at - '0')) / 10) return false;
        size = size * 10 + (uint64_t)(*at - '0');
    } while (*++at);
    *value = (int64_t)(negative ? 0 - size : size);
    return true;
}

/* The count of digits passed. They are added to *digits, which wraps if they are many. */
static size_t pass_digits(const char **at, uint64_t *digits) {
    size_t count = 0;
    for (; ll_is_digit(**at); ++*at, count++)
        *digits = *digits * 10 + (uint64_t)(**at - '0');
    return count;
}

/* Without its sign. */
static bool read_magnitude(const char *text, double *value) {
    enum { EXACT_DIGITS_MAX = 15 };
    if (strcmp(text, "Infinity") == 0) {
        *value = INFINITY;
        return true;
    }
    const char *at = text;
    uint64_t digits = 0, exponent = 0;
    size_t whole = pass_digits(&at, &digits);
    at += *at == '.';
    size_t fraction = pass_digits(&at, &digits);
    bool has_exponent = ll_ascii_lower(*at) == 'e';
    if (has_exponent) {
        at += at[1] == '-' || at[1] == '+' ? 2 : 1;
        if (pass_digits(&at, &exponent) == 0) return false;
    }
    if (*at || whole + fraction == 0) return false;
    if (has_exponent || whole + fraction > EXACT_DIGITS_MAX) {
        *value = ll_literal_value(text);
        return true;
    }
    double power = 1;
    while (fraction-- > 0)
        power *= 10;
    *value = (double)digits / power;
    return true;
}

bool ll__yaml_number(const ll__yaml *node, double *value) {
    static const double LARGEST = 3.402823e38; /* Reads back as a finite float. */
    const char *text = ll__yaml_text(node);
    double size = 0;
    if (!read_magnitude(text + (*text == '-' || *text == '+'), &size)) return false;
    *value = (*text == '-' ? -1 : 1) * fmin(size, LARGEST);
    return true;
}

bool ll__yaml_unpack(const ll__yaml *scalar, ll_arena *arena, ll__yaml *list) {
    enum { ITEM_DIGITS = 8, TEXT_BYTES = sizeof "-2147483648" };
    const char *digits = ll__yaml_text(scalar);
    size_t size = strspn(digits, "0123456789abcdef");
    if (scalar->kind != LL__YAML_SCALAR || digits[size] || size % ITEM_DIGITS != 0) return false;
    *list = (ll__yaml){.key = scalar->key, .kind = LL__YAML_LIST, .count = size / ITEM_DIGITS};
    list->items = ll_arena_alloc(arena, list->count * sizeof *list);
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t word = 0;
        for (int byte = 0; byte < 4; byte++, digits += 2)
            word |= (uint32_t)ll_hex_value(digits, 2) << 8 * byte;
        char *text = ll_arena_take(arena, TEXT_BYTES);
        snprintf(text, TEXT_BYTES, "%" PRId32, (int32_t)word);
        list->items[i] = (ll__yaml){.kind = LL__YAML_SCALAR, .text = text};
    }
    return true;
}
