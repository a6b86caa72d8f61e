/* Recordings of seeded random sessions: replays, seeks and rewinds all arrive where the session
 * was. */
#include "diff/recording/player.h"
#include "diff/recording/recorder.h"
#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/random_edits.h"
#include "tests/unit/support/test.h"

enum { TICKS = 700, SEEDS = 3, WARM_UP_TICKS = 40 };

static ll_module_fn *const MODULES[] = {random_project_module, NULL};

typedef struct session {
    ll_host *host, *nowhere;
    ll_link *link;
    ll_recorder recorder;
    test_random random;
    ll_text file;
    size_t room; /* On the disk. */
    uint64_t hashes[TICKS + 1];
} session;

static void *open_file(void *context, const char *path, ll_error *error) {
    (void)path, (void)error;
    ll_text_free(&((session *)context)->file);
    return context;
}

static bool write_file(void *context, ll_text *text, ll_error *error) {
    session *live = context;
    if (live->file.size + text->size > live->room) return ll_fail(error, LL_ERROR_FILE, "no space");
    ll_text_append(&live->file, text->data, text->size);
    return true;
}

static bool close_file(void *context, ll_error *error) {
    (void)context, (void)error;
    return true;
}

static uint64_t hash_of(const ll_link *link) {
    return ll_world_hash(ll_link_world(link));
}

static bool edit(session *live, cJSON *ops) {
    ll_edit_result result;
    ll_error error;
    bool done = ll_link_edit(live->link, &(ll_edit){.ops = ops}, &result, &error);
    if (done) ll_edit_result_free(&result);
    cJSON_Delete(ops);
    return done;
}

static cJSON *parse(const char *text) {
    return ll_tape_parse((ll_span){text, strlen(text)});
}

static session *session_open(uint64_t seed, size_t budget) {
    session *live = ll_alloc(sizeof *live);
    live->host = memory_host_create();
    live->nowhere = memory_host_create();
    live->random = (test_random){seed};
    live->room = SIZE_MAX;
    random_project_put(live->host);
    live->link = random_project_open(live->host);
    live->recorder =
        (ll_recorder){.sink = {live, .open = open_file, .write = write_file, .close = close_file},
                      .desc.modules = MODULES,
                      .buffer.budget = budget};
    ll_recorder_follow(&live->recorder, live->link);
    assert_true(edit(live, parse("[{\"op\":\"create\",\"id\":\"mover\",\"components\":"
                                 "{\"Spin\":{},\"Bounce\":{}}}]")));
    return live;
}

static void session_close(session *live) {
    ll_recorder_follow(&live->recorder, NULL);
    ll_link_close(live->link);
    memory_host_destroy(live->host);
    memory_host_destroy(live->nowhere);
    ll_text_free(&live->file);
    ll_free(live);
}

/* Notes the hash at each position, after that position's edits. */
static void live_through(session *live, uint32_t ticks) {
    for (uint32_t position = 0; position <= ticks; position++) {
        if (position > 0) {
            ll_link_tick(live->link);
            ll_recorder_ticked(&live->recorder);
        }
        if (position % 10 == 0) edit(live, random_ops(&live->random, live->link, false));
        live->hashes[position] = hash_of(live->link);
    }
}

static session *record(uint64_t seed, uint32_t ticks) {
    session *live = session_open(seed, 0);
    ll_error error;
    live_through(live, WARM_UP_TICKS);
    assert_true(ll_recorder_start(&live->recorder, "a.jsonl", &error));
    live_through(live, ticks);
    assert_true(ll_recorder_stop(&live->recorder, &error));
    return live;
}

/* With a disk that has no files at all. */
static ll_player *try_open(const session *live, size_t size, uint32_t threads, ll_error *error) {
    ll_text text = {0};
    ll_text_append(&text, live->file.data, size);
    ll_player_desc desc = {.link = {.host = live->nowhere, .modules = MODULES, .threads = threads}};
    return ll_player_open(&desc, &text, error);
}

static ll_player *open_player(const session *live, uint32_t threads) {
    ll_error error;
    ll_player *player = try_open(live, live->file.size, threads, &error);
    if (!player) fail_msg("%s", error.message);
    return player;
}

static void seek(ll_player *player, uint64_t position) {
    ll_error error;
    if (!ll_player_seek(player, position, &error)) fail_msg("%s", error.message);
    if (player->mismatch.code) fail_msg("%s", player->mismatch.message);
}

static void replays_and_seeks_agree_with_the_session_at_each_tick(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        session *live = record(seed, TICKS);
        ll_player *straight = open_player(live, seed), *jumping = open_player(live, 1);
        assert_true(straight->tape.edits > 10);
        while (!ll_player_ended(straight)) {
            ll_player_step(straight);
            assert_int_equal(hash_of(straight->link), live->hashes[straight->position]);
        }
        assert_int_equal(straight->mismatch.code, LL_OK);
        for (uint32_t turn = 0; turn < 10; turn++) {
            uint64_t position = turn < 2 ? TICKS - turn : ll_hash_mix(seed, turn) % TICKS;
            uint64_t ticks = jumping->ticks_run, loads = jumping->keyframes_loaded;
            seek(jumping, position);
            assert_int_equal(hash_of(jumping->link), live->hashes[position]);
            assert_true(jumping->ticks_run - ticks < LL_KEYFRAME_TICKS);
            assert_true(jumping->keyframes_loaded - loads <= 1);
        }
        ll_player_close(straight);
        ll_player_close(jumping);
        session_close(live);
    }
}

static void recording_changes_no_hash(void **state) {
    (void)state;
    session *recorded = record(7, 320), *plain = session_open(7, 0);
    live_through(plain, WARM_UP_TICKS);
    live_through(plain, 320);
    assert_memory_equal(recorded->hashes, plain->hashes, sizeof plain->hashes);
    session_close(recorded);
    session_close(plain);
}

static void a_cut_file_replays_what_is_whole(void **state) {
    (void)state;
    session *live = record(4, 70);
    uint32_t opened = 0;
    for (size_t size = 0; size < live->file.size - 1; size += live->file.size / 40) {
        ll_error error;
        ll_player *player = try_open(live, size, 1, &error);
        assert_true(player || !opened);
        if (!player) continue;
        opened++;
        assert_true(player->tape.cut);
        seek(player, player->tape.ticks);
        ll_player_close(player);
    }
    assert_true(opened > 5);
    session_close(live);
}

static void a_full_disk_ends_the_recording(void **state) {
    (void)state;
    session *live = session_open(5, 0);
    ll_error error;
    assert_true(ll_recorder_start(&live->recorder, "a.jsonl", &error));
    live->room = live->file.size + 1000;
    live_through(live, 310);
    assert_null(live->recorder.file);
    assert_string_equal(live->recorder.failure.message, "no space");
    ll_player *player = open_player(live, 1);
    assert_true(player->tape.cut);
    ll_player_close(player);
    session_close(live);
}

static void a_rewind_arrives_where_the_session_was_and_can_be_replayed(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        session *live = session_open(seed, 64 << 20);
        live_through(live, TICKS);
        uint32_t back = 170 * seed;
        ll_rewind rewind;
        ll_error error;
        if (!ll_recorder_plan_rewind(&live->recorder, back, &rewind, &error))
            fail_msg("%s", error.message);
        assert_true(edit(live, cJSON_Duplicate(rewind.ops, true)));
        assert_true(ll_recorder_restore(&live->recorder, &rewind, &error));
        ll_rewind_free(&rewind);
        assert_int_equal(hash_of(live->link), live->hashes[TICKS - back]);

        live_through(live, 30);
        ll_recording_totals totals;
        if (!ll_recorder_save(&live->recorder, "a.jsonl", 200, &totals, &error))
            fail_msg("%s", error.message);
        assert_int_equal(totals.ticks, TICKS + 30 - 2 * LL_KEYFRAME_TICKS);
        ll_player *player = open_player(live, 1);
        while (!ll_player_ended(player))
            ll_player_step(player);
        assert_string_equal(player->mismatch.message, "");
        assert_int_equal(hash_of(player->link), hash_of(live->link));
        ll_player_close(player);
        session_close(live);
    }
}

static void the_buffer_keeps_to_its_budget(void **state) {
    (void)state;
    enum { BUDGET = 256 << 10 };
    session *live = session_open(6, BUDGET);
    const ll_buffer *buffer = &live->recorder.buffer;
    for (int i = 0; i < 1000; i++) {
        assert_true(edit(live, parse("[{\"op\":\"set\",\"id\":\"mover\",\"path\":\"/name\","
                                     "\"value\":\"again\"}]")));
        ll_link_tick(live->link);
        ll_recorder_ticked(&live->recorder);
        assert_true(buffer->keyframe_bytes + buffer->line_bytes <= BUDGET);
    }
    uint64_t reach = ll_recorder_reach(&live->recorder);
    assert_in_range(reach, 10, 500);
    ll_rewind rewind;
    ll_error error;
    assert_false(ll_recorder_plan_rewind(&live->recorder, reach + 1, &rewind, &error));
    assert_true(ll_recorder_plan_rewind(&live->recorder, reach, &rewind, &error));
    ll_rewind_free(&rewind);
    session_close(live);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replays_and_seeks_agree_with_the_session_at_each_tick),
        cmocka_unit_test(recording_changes_no_hash),
        cmocka_unit_test(a_cut_file_replays_what_is_whole),
        cmocka_unit_test(a_full_disk_ends_the_recording),
        cmocka_unit_test(a_rewind_arrives_where_the_session_was_and_can_be_replayed),
        cmocka_unit_test(the_buffer_keeps_to_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
