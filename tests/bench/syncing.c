/* How long a record waits for its sync, in the server's own store, while others keep coming. */
#include <unistd.h>

#include "server/journal/store.h"
#include "tests/bench/bench.h"

enum { RECORDS = 4000, RECORD_BYTES = 640, COMPACT_EVERY = 1600, PAUSE_US = 100, ROUNDS = 9 };

static const double PROMISED_SECONDS = 0.05;

typedef struct fixture {
    ll_text folder;
    ll_disk disk;
    uv_loop_t loop;
    ll_disk_store journals;
    void *file;
    ll_text record;
    double longest; /* In any round. */
} fixture;

static void append(fixture *it, uint64_t number) {
    const ll_journal_store *store = &it->journals.store;
    ll_error error;
    if (!store->append(it->file, &it->record, &error)) bench_fail("%s", error.message);
    if (number % COMPACT_EVERY == COMPACT_EVERY - 1) store->compact(it->file, &it->record);
}

static double longest_wait(fixture *it) {
    const ll_journal_store *store = &it->journals.store;
    double written_at[RECORDS], longest = 0;
    ll_error error;
    for (uint64_t written = 0, synced = 0; synced < RECORDS; usleep(PAUSE_US)) {
        if (written < RECORDS) {
            written_at[written] = bench_now();
            append(it, written++);
        }
        if (!store->sound(it->file, &error)) bench_fail("%s", error.message);
        uint64_t reached = written - store->unsynced(it->file);
        double wait = reached > synced ? bench_now() - written_at[synced] : 0;
        if (wait > longest) longest = wait;
        synced = reached;
    }
    if (longest > it->longest) it->longest = longest;
    return longest;
}

static double sample(void *it, bench_side side, int variant) {
    (void)variant;
    return side == BENCH_WORK ? longest_wait(it) : PROMISED_SECONDS;
}

static void *open_fixture(void) {
    fixture *it = ll_alloc(sizeof *it);
    ll_error error;
    it->folder = bench_make_folder();
    if (!ll_disk_open(&it->disk, it->folder.data, &error)) bench_fail("%s", error.message);
    ll_save_file scene = {.path = {"main.scene.json"}};
    if (!ll_disk_save(&it->disk, &(ll_save){.files = {&scene, 1, 1}}, &error))
        bench_fail("%s", error.message);
    uv_loop_init(&it->loop);
    it->journals.disk = &it->disk;
    ll_disk_store_init(&it->journals, &it->loop, "nowhere");
    it->file = it->journals.store.open(&it->journals, scene.path.text, &it->record, &error);
    if (!it->file) bench_fail("%s", error.message);
    memset(ll_text_extend(&it->record, RECORD_BYTES), '\n', RECORD_BYTES);
    return it;
}

static void close_fixture(void *context) {
    fixture *it = context;
    ll_text_printf(bench_notes(), "In all rounds, the longest wait for a sync was %.1f ms.\n",
                   it->longest * 1000);
    ll_disk_store_stop(&it->journals);
    it->journals.store.close(it->file);
    uv_close((uv_handle_t *)&it->journals.synced, NULL);
    uv_run(&it->loop, UV_RUN_DEFAULT);
    uv_loop_close(&it->loop);
    ll_disk_store_free(&it->journals);
    bench_remove_folder(it->folder.data);
    ll_text_free(&it->folder);
    ll_text_free(&it->record);
    ll_free(it);
}

static const bench_row ROWS[] = {
    {"journal/sync", "The longest that any of 4,000 records waits for its sync", "What is promised",
     1, ROUNDS, sample, 0},
    {0},
};

const bench_suite bench_syncing = {open_fixture, close_fixture, .rows = ROWS};
