/* What an undo costs in a large level and in a small one, and what the history holds after many
 * edits and after few. */
#include <malloc.h>

#include "diff/history/history.h"
#include "tests/bench/bench.h"
#include "tests/bench/stage.h"
#include "tests/unit/support/random.h"

enum { RUN_EDITS = 25, ROUNDS = 100 };

static const level LEVELS[BENCH_SIDES] = {{.objects = 100000}, {.objects = 1000}};
static const uint32_t MEMORY_EDITS[BENCH_SIDES] = {1000000, 100000};

typedef struct editor {
    const level *level;
    stage stage;
    ll_history *history;
    test_random random;
    uint32_t serial;
} editor;

static void open_editor(editor *editor, const level *level) {
    *editor = (struct editor){.level = level, .stage = stage_open(level)};
    editor->history = ll_history_create(&(ll_history_desc){.link = editor->stage.link});
}

static void close_editor(editor *editor) {
    stage_close(&editor->stage);
    ll_history_destroy(editor->history);
}

static void edit_at_random(editor *editor, level_edit_kind kind) {
    level_edit edit = {kind, test_below(&editor->random, editor->level->objects),
                       .serial = editor->serial++};
    ll_text ops = {0};
    level_write_edit(editor->level, &edit, &ops);
    stage_edit(&editor->stage, ops.data);
    ll_text_free(&ops);
}

static double time_undo(const editor *editor) {
    ll_undo_plan plan;
    ll_edit_result result;
    ll_error error;
    double start = bench_now();
    if (!ll_history_plan(editor->history, "anonymous", LL_FROM_UNDO, &plan, &error) ||
        !ll_link_edit(editor->stage.link, &(ll_edit){.ops = plan.ops, .origin = LL_FROM_UNDO},
                      &result, &error))
        bench_fail("%s", error.message);
    ll_edit_result_free(&result);
    ll_undo_plan_free(&plan);
    return bench_now() - start;
}

static double sample_undo(void *fixture, bench_side side, int kind) {
    editor *editor = (struct editor *)fixture + side;
    double seconds = 0;
    for (int i = 0; i < RUN_EDITS; i++) {
        edit_at_random(editor, kind);
        seconds += time_undo(editor);
    }
    return seconds / RUN_EDITS;
}

static double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static double sample_memory(void *fixture, bench_side side, int kind) {
    (void)fixture;
    double before = heap_bytes();
    editor editor;
    open_editor(&editor, &LEVELS[BENCH_BASELINE]);
    for (uint32_t i = 0; i < MEMORY_EDITS[side]; i++)
        edit_at_random(&editor, kind);
    double held = heap_bytes() - before;
    close_editor(&editor);
    return held;
}

static void *open_editors(void) {
    editor *editors = ll_alloc(BENCH_SIDES * sizeof *editors);
    for (bench_side side = 0; side < BENCH_SIDES; side++)
        open_editor(&editors[side], &LEVELS[side]);
    return editors;
}

static void close_editors(void *fixture) {
    for (bench_side side = 0; side < BENCH_SIDES; side++)
        close_editor((editor *)fixture + side);
    ll_free(fixture);
}

static const bench_row ROWS[] = {
    {"undo/set", "Undo a set among 100,000", "Among 1,000", 3, ROUNDS, sample_undo, LEVEL_SET},
    {"undo/delete", "Undo a delete among 100,000", "Among 1,000", 3, ROUNDS, sample_undo,
     LEVEL_DELETE},
    {BENCH_MEMORY "history", "A link and its history after 1,000,000 edits", "After 100,000", 1.05,
     1, sample_memory, LEVEL_SET},
    {0},
};

const bench_suite bench_undo = {.open = open_editors, .close = close_editors, .rows = ROWS};
