/* libFuzzer's side: FUZZ_TARGET names the target. Random bytes nearly always break a text's syntax,
 * or shift all of a binary file, so most changes here swap one whole value instead. */
#include <ctype.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"
#include "tests/unit/support/random.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const char *const NUMBERS[] = {
    "0",    "1",     "-1",    "2",          "3",           "0.5",        "-0",
    "255",  "65536", "1e9",   "1e-9",       "1e30",        "-1e30",      "3.4e38",
    "1e39", "1e999", "1e-45", "2147483648", "-2147483649", "4294967295", "18446744073709551615",
};
static const char *const VALUES[] = {
    "null",     "true",     "false",     "[]",           "{}",           "[null]",
    "[[]]",     "[{}]",     "0",         "\"\"",         "\"/\"",        "\"~1\"",
    "\"a/b\"",  "\"a#b\"",  "\"a:b\"",   "\"..\"",       "\"0\"",        "\"/-\"",
    "\"%s%n\"", "\"é\\n\"", "[0, 0, 0]", "[0, 0, 0, 0]", "{\"\": null}",
};
/* The last five are floats: 1, the largest, infinity, NaN and the smallest. */
static const uint32_t WORDS[] = {0,          1,          2,          3,          8,
                                 255,        256,        65536,      0x80000000, 0xffffffff,
                                 0x3f800000, 0x7f7fffff, 0x7f800000, 0x7fc00000, 0x00800000};

static const fuzz_target *target;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    target = fuzz_target_named(getenv("FUZZ_TARGET"));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->run((ll_span){(const char *)data, size});
    return 0;
}

static size_t below(test_random *random, size_t bound) {
    return test_next(random) % bound;
}

static const char *end_of_value(const char *at, const char *end) {
    int depth = 0;
    for (bool quoted = false; at < end; at++) {
        if (quoted && *at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (quoted)
            continue;
        else if (*at == '[' || *at == '{')
            depth++;
        else if (*at == ']' || *at == '}' ? depth-- == 0 : depth == 0 && strchr(",:\n", *at))
            break;
    }
    return at;
}

/* A value, or a key, of JSON or YAML; empty if there is none. */
static ll_span pick_value(test_random *random, ll_span text) {
    const char *end = text.data + text.size, *at = text.data + below(random, text.size);
    while (at < end && !strchr(below(random, 4) ? ":[" : ":[,", *at))
        at++;
    do
        at += at < end;
    while (at < end && isspace((unsigned char)*at));
    return (ll_span){at, (size_t)(end_of_value(at, end) - at)};
}

static ll_span pick_like(test_random *random, ll_span text, ll_span model) {
    ll_span other = model;
    for (int tries = 0; tries < 20; tries++) {
        other = pick_value(random, text);
        if (other.size && model.size && other.data[0] == model.data[0]) break;
    }
    return other;
}

static ll_span pick_line(test_random *random, ll_span text) {
    const char *start = memrchr(text.data, '\n', below(random, text.size));
    start = start ? start + 1 : text.data;
    ll_span rest = {start, (size_t)(text.data + text.size - start)};
    span_cut(&rest, "\n");
    return (ll_span){start, (size_t)(rest.data - start)};
}

/* Returns the part of `text` that `with` is to replace. */
static ll_span choose_change(test_random *random, ll_span text, ll_text *with) {
    size_t kind = below(random, 10);
    ll_span old = kind < 2 ? pick_line(random, text) : pick_value(random, text);
    bool is_number = old.size && strchr("-0123456789", old.data[0]);
    if (kind == 0) return old;
    if (kind == 1) {
        ll_span line = pick_line(random, text);
        ll_text_append(with, line.data, line.size);
        old.size = 0;
    } else if (kind < 4) {
        ll_text_add(with, VALUES[below(random, LL_COUNT(VALUES))]);
    } else if (kind < 9 && is_number) {
        ll_text_add(with, NUMBERS[below(random, LL_COUNT(NUMBERS))]);
    } else {
        ll_span other = pick_like(random, text, old);
        ll_text_append(with, other.data, other.size);
    }
    return old;
}

static size_t change_text(test_random *random, char *data, size_t size, size_t capacity) {
    ll_text with = {0};
    ll_span old = choose_change(random, (ll_span){data, size}, &with);
    size_t at = (size_t)(old.data - data), changed = size - old.size + with.size;
    if (changed > 0 && changed <= capacity) {
        memmove(data + at + with.size, data + at + old.size, size - at - old.size);
        memcpy(data + at, ll_text_string(&with), with.size);
        size = changed;
    }
    ll_text_free(&with);
    return size;
}

static void change_word(test_random *random, uint8_t *data, size_t size) {
    uint8_t *word = data + below(random, size - 3);
    switch (below(random, 3)) {
    case 0: memcpy(word, &WORDS[below(random, LL_COUNT(WORDS))], 4); break;
    case 1: memmove(word, data + below(random, size - 3), 4); break;
    default: *word += (uint8_t)(below(random, 9) - 4);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    test_random random = {seed + 1ULL};
    size_t way = below(&random, 10);
    if (size < 4 || way == 0) return LLVMFuzzerMutate(data, size, capacity);
    if (target->binary ? way == 1 : way > 1)
        return change_text(&random, (char *)data, size, capacity);
    change_word(&random, data, size);
    return size;
}
