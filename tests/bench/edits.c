/* One edit of a random object, in a large level and in a small one. A sample is the mean of a run
 * of edits, so that the small level is measured as it would be alone: with warm caches. */
#include "tests/bench/bench.h"
#include "tests/bench/remote.h"
#include "tests/bench/stage.h"
#include "tests/unit/support/random.h"

enum { RUN_EDITS = 25, RUNS = 4, ROUNDS = 200 };

static const level LEVELS[BENCH_SIDES] = {{.objects = 1000000}, {.objects = 1000}};

typedef struct editor {
    stage stage;
    remote *remote; /* If there is one, it is edited instead. */
    test_random random;
    uint32_t serial;
} editor;

typedef void edit_writer(const level *level, const level_edit *edit, ll_text *ops);

static double send_edit(editor *editor, const level *level, const level_edit *edit,
                        edit_writer *write) {
    ll_text ops = {0};
    write(level, edit, &ops);
    double seconds = editor->remote ? remote_edit(editor->remote, ops.data)
                                    : stage_edit(&editor->stage, ops.data);
    ll_text_free(&ops);
    return seconds;
}

/* No two objects of a run are in one prop, so no edit gets in another's way. */
static void pick_objects(editor *editor, const level *level, uint32_t *objects, uint32_t count) {
    for (uint32_t picked = 0; picked < count;) {
        objects[picked] = test_below(&editor->random, level->objects);
        uint32_t first = 0;
        while (objects[first] / LEVEL_PROP_OBJECTS != objects[picked] / LEVEL_PROP_OBJECTS)
            first++;
        picked += first == picked;
    }
}

/* Repairs come after the edits, so they never warm the cache for one. */
static double time_run(editor *editor, const level *level, level_edit_kind kind) {
    uint32_t objects[2 * RUN_EDITS];
    pick_objects(editor, level, objects, LL_COUNT(objects));
    level_edit edits[RUN_EDITS];
    double seconds = 0;
    for (uint32_t i = 0; i < RUN_EDITS; i++) {
        edits[i] = (level_edit){kind, objects[i], objects[RUN_EDITS + i], editor->serial++};
        seconds += send_edit(editor, level, &edits[i], level_write_edit);
    }
    for (uint32_t i = 0; i < RUN_EDITS && kind != LEVEL_SET; i++)
        send_edit(editor, level, &edits[i], level_write_repair);
    return seconds;
}

static double sample(void *fixture, bench_side side, int kind) {
    editor *editors = fixture;
    double seconds = 0;
    for (uint32_t run = 0; run < RUNS; run++)
        seconds += time_run(&editors[side], &LEVELS[side], kind);
    return seconds / (RUNS * RUN_EDITS);
}

static void *open_links(void) {
    editor *editors = ll_alloc(BENCH_SIDES * sizeof *editors);
    for (bench_side side = 0; side < BENCH_SIDES; side++)
        editors[side].stage = stage_open(&LEVELS[side]);
    return editors;
}

static void *start_servers(void) {
    editor *editors = ll_alloc(BENCH_SIDES * sizeof *editors);
    for (bench_side side = 0; side < BENCH_SIDES; side++)
        editors[side].remote = remote_start(&LEVELS[side]);
    const remote *large = editors[BENCH_WORK].remote;
    ll_text_printf(
        bench_notes(),
        "The server opened 1,000,000 objects in %.1f s, and held %.0f resident bytes for each.\n",
        remote_starting_seconds(large),
        (double)remote_resident_bytes(large) / LEVELS[BENCH_WORK].objects);
    return editors;
}

static void close_editors(void *fixture) {
    editor *editors = fixture;
    for (bench_side side = 0; side < BENCH_SIDES; side++) {
        if (editors[side].remote)
            remote_stop(editors[side].remote);
        else
            stage_close(&editors[side].stage);
    }
    ll_free(editors);
}

#define EDIT_ROW(name, work, target, kind) \
    { name, work " among 1,000,000", "Among 1,000", target, ROUNDS, sample, kind }

static const bench_row LINK_ROWS[] = {
    EDIT_ROW("edit/set", "Set a position", 3, LEVEL_SET),
    EDIT_ROW("edit/create", "Create", 3, LEVEL_CREATE),
    EDIT_ROW("edit/delete", "Delete", 3, LEVEL_DELETE),
    EDIT_ROW("edit/reparent", "Reparent", 3, LEVEL_REPARENT),
    {0},
};

static const bench_row SOCKET_ROWS[] = {
    EDIT_ROW("socket/set", "Set a position", 1.5, LEVEL_SET),
    EDIT_ROW("socket/create", "Create", 1.5, LEVEL_CREATE),
    EDIT_ROW("socket/delete", "Delete", 1.5, LEVEL_DELETE),
    EDIT_ROW("socket/reparent", "Reparent", 1.5, LEVEL_REPARENT),
    {0},
};

const bench_suite bench_link_edits = {open_links, close_editors, .rows = LINK_ROWS};
const bench_suite bench_socket_edits = {start_servers, close_editors, .rows = SOCKET_ROWS};
