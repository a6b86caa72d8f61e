/* Shapes in which a quadratic cost could hide. Each row opens a scene and edits it, at one size and
 * at a tenth of that: a linear cost gives a ratio near 10, and a quadratic one near 100. */
#include <sys/resource.h>

#include "tests/bench/bench.h"
#include "tests/bench/stage.h"

enum { ROUNDS = 3, STEPS_MAX = 8, RATIO_MAX = 15 };

/* Text with ' for ". In `each`, which is written once for every object, @ is the object's number, ^
 * is the one before, and ? is the number of some object, each of them once, in scattered order. */
typedef struct script {
    const char *each, *last;
    bool refused;
} script;

typedef struct shape {
    uint32_t size;
    script objects; /* They follow `o0` and `hub`, and are numbered from 1. */
    script steps[STEPS_MAX];
} shape;

enum { CHILDREN, CHAIN, REFERENCES, INSTANCES, TRANSACTION, ROLLBACK };

#define NUDGE(id) \
    "{'op': 'set', 'id': '" id "', 'path': '/components/Transform/position/0', 'value': 7}"
#define DELETE(id) "{'op': 'delete', 'id': '" id "'}"
#define SWITCH_OFF(id) "{'op': 'set', 'id': '" id "', 'path': '/active', 'value': false}"
#define CREATE_CHILD "{'op': 'create', 'id': 'n@', 'parent': 'o?'}"
#define MOVE_TO_HUB "{'op': 'move', 'id': 'o?', 'parent': 'hub'}"

static const shape SHAPES[] = {
    [CHILDREN] = {500000,
                  {.each = "{'id': 'o@', 'parent': 'hub'}"},
                  {{.last = NUDGE("hub")}, {.last = SWITCH_OFF("hub")}, {.last = DELETE("hub")}}},
    [CHAIN] = {LL_HIERARCHY_DEPTH_MAX - 24,
               {.each = "{'id': 'o@', 'parent': 'o^'}"},
               {{.each = NUDGE("o?")},
                {.last = "{'op': 'move', 'id': 'o0', 'parent': 'hub'}"},
                {.last = "{'op': 'duplicate', 'id': 'o0'}"},
                {.last = SWITCH_OFF("o0")},
                {.last = DELETE("o0")}}},
    [REFERENCES] = {100000,
                    {.each = "{'id': 'o@', 'components': {'Follow': {'target': 'hub'}}}"},
                    {{.last = DELETE("hub")},
                     {.last = "{'op': 'create', 'id': 'hub'}"},
                     {.each = DELETE("o?")}}},
    [INSTANCES] = {100000,
                   {.each = "{'id': 'o@', 'prefab': '" LEVEL_PLACED "'}"},
                   {{.last = NUDGE(LEVEL_PLACED ":lamp")}, {.last = DELETE(LEVEL_PLACED ":lamp")}}},
    [TRANSACTION] = {100000,
                     {.each = "{'id': 'o@'}"},
                     {{.each = NUDGE("o?")},
                      {.each = MOVE_TO_HUB},
                      {.each = CREATE_CHILD},
                      {.each = DELETE("o?")}}},
    [ROLLBACK] = {100000,
                  {.each = "{'id': 'o@'}"},
                  {{NUDGE("o?"), DELETE("nothing"), true},
                   {MOVE_TO_HUB, DELETE("nothing"), true},
                   {CREATE_CHILD, DELETE("nothing"), true},
                   {DELETE("o?"), DELETE("nothing"), true}}},
};

static void write_item(const char *item, uint32_t number, uint32_t size, ll_text *out) {
    const uint64_t stride = 7919; /* A prime that divides no size. */
    if (out->data[out->size - 1] == '}') ll_text_add(out, ",\n");
    for (; *item; item++) {
        if (*item == '@' || *item == '^')
            ll_text_printf(out, "%u", number - (*item == '^'));
        else if (*item == '?')
            ll_text_printf(out, "%u", 1 + (uint32_t)(number * stride % size));
        else
            ll_text_char(out, *item == '\'' ? '"' : *item);
    }
}

static void write_script(const script *script, uint32_t size, ll_text *out) {
    for (uint32_t number = 1; script->each && number <= size; number++)
        write_item(script->each, number, size, out);
    if (script->last) write_item(script->last, 0, size, out);
    ll_text_char(out, ']');
}

static double sample(void *fixture, bench_side side, int variant) {
    (void)fixture;
    const shape *shape = &SHAPES[variant];
    uint32_t size = side == BENCH_WORK ? shape->size : shape->size / 10;
    ll_text text = {0};
    ll_text_add(&text, LEVEL_HEAD "{\"id\": \"o0\"}, {\"id\": \"hub\"}");
    write_script(&shape->objects, size, &text);
    ll_text_char(&text, '}');
    stage stage = stage_open_text(&text);

    double seconds = stage.opening_seconds;
    for (const script *step = shape->steps; step->each || step->last; step++) {
        ll_text_truncate(&text, 0);
        ll_text_char(&text, '[');
        write_script(step, size, &text);
        seconds += step->refused ? stage_refuse(&stage, text.data) : stage_edit(&stage, text.data);
    }
    stage_close(&stage);
    ll_text_free(&text);
    return seconds;
}

static double peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

static double rise_in_peak(void *fixture, bench_side side, int variant) {
    double before = peak_bytes();
    sample(fixture, side, variant);
    return peak_bytes() - before;
}

static double sample_memory(void *fixture, bench_side side, int variant) {
    return bench_apart(rise_in_peak, fixture, side, variant);
}

#define GROWTH_ROWS(name, work, shape)                                                      \
    {name, work, "A tenth", RATIO_MAX, ROUNDS, sample, shape}, {                            \
        BENCH_MEMORY name, "Its peak memory", "A tenth", RATIO_MAX, 1, sample_memory, shape \
    }

static const bench_row ROWS[] = {
    GROWTH_ROWS("growth/children", "500,000 children of one parent", CHILDREN),
    GROWTH_ROWS("growth/chain", "A chain 1,000 deep", CHAIN),
    GROWTH_ROWS("growth/references", "100,000 references to one object", REFERENCES),
    GROWTH_ROWS("growth/instances", "100,000 instances of one prefab", INSTANCES),
    GROWTH_ROWS("growth/transaction", "Transactions of 100,000 operations", TRANSACTION),
    GROWTH_ROWS("growth/rollback", "The same, failing at the last", ROLLBACK),
    {0},
};

const bench_suite bench_growth = {.rows = ROWS, .on_request = true};
