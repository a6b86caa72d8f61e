/* Pacing, and the calls that take a while: steps, saves and opening. */
#include "protocol/pacer.h"
#include "tests/unit/support/rig.h"

#define RENAME "{'ops': [{'op': 'set', 'id': 'top', 'path': '/name', 'value': '%s'}]}"

static int connect(void **state) {
    rig *rig = rig_create("{'id': 'top', 'components': {'Spin': {}, 'Bounce': {}}}");
    rig_put_scene(rig, "other.scene.json", "{'id': 'a'}, {'id': 'b'}");
    *state = peer_open(rig, true);
    return 0;
}

static int disconnect(void **state) {
    rig_destroy(((peer *)*state)->rig);
    return 0;
}

static uint64_t tick(const peer *client) {
    return ll_world_tick_count(rig_world(client->rig));
}

static void an_idle_service_sleeps(void **state) {
    peer *client = *state;
    peer_call(client, "world.subscribe", "{}");
    peer_call(client, "viewport.subscribe", "{}");
    peer_call(client, "play.subscribe", "{}");
    peer_call(client, "timeline.subscribe", "{}");
    peer_call(client, "presence.subscribe", "{}");
    assert_true(rig_settle(client->rig) == LL_NEVER);
    peer_call(client, "play.start", "{}");
    rig_run(client->rig, SECOND / 4);
    peer_call(client, "play.pause", "{}");
    assert_true(rig_settle(client->rig) == LL_NEVER);
}

static void late_timers_cause_no_drift(void **state) {
    peer *client = *state;
    rig *rig = client->rig;
    uint64_t end = rig->now + 60 * SECOND;
    peer_call(client, "play.start", "{}");
    while (rig->now < end)
        rig->now = ll_service_advance(rig->service) + 3 * MILLISECOND;
    rig_settle(rig);
    assert_int_equal(tick(client), 3600);
}

static void timings_tell_how_late_ticks_were(void **state) {
    peer *client = *state;
    rig *rig = client->rig;
    peer_call(client, "play.start", "{}");
    for (int i = 0; i < 200; i++)
        rig->now = ll_service_advance(rig->service) + (i == 100 ? 9 : 3) * MILLISECOND;
    peer_call(client, "play.timings", "{}");
    assert_reply(client, "/result/response", "{'p50': 3, 'p99': 3, 'max': 9}");
    peer_call(client, "play.timings", "{'ticks': 10}");
    assert_reply(client, "/result",
                 "{'ticks': 10, 'work': {'p50': 0, 'p99': 0, 'max': 0},"
                 " 'response': {'p50': 3, 'p99': 3, 'max': 3}}");
}

static void catching_up_is_bounded(void **state) {
    peer *client = *state;
    peer_call(client, "play.start", "{}");
    client->rig->now += 100 * SECOND;
    rig_run(client->rig, SECOND);
    assert_int_equal(tick(client), LL_CATCH_UP_TICKS_MAX + 60);
}

static void speed_sets_the_pace(void **state) {
    peer *client = *state;
    peer_call(client, "play.speed", "{'speed': 0.25}");
    peer_call(client, "play.start", "{}");
    rig_run(client->rig, SECOND);
    assert_int_equal(tick(client), 15);
    peer_call(client, "play.speed", "{'speed': 4}");
    rig_run(client->rig, SECOND);
    assert_int_equal(tick(client), 15 + 240);
}

static void a_long_step_lets_others_in(void **state) {
    peer *client = *state;
    peer_request(client, "play.step", "{'ticks': 2000}");
    ll_service_advance(client->rig->service);
    peer *other = peer_open(client->rig, false);
    peer_request(other, "play.status", "{}");
    assert_reply(other, "/result/state", "'paused'");
    assert_in_range(tick(client), 1, 1999);
    assert_true(ll_session_busy(client->session));
    rig_settle(client->rig);
    assert_reply(client, "/result/tick", "2000");
}

static void check_page(const peer *client, int entities) {
    const cJSON *result = ll_json_member(client->reply_json, "result");
    assert_int_equal(cJSON_GetArraySize(ll_json_member(result, "entities")), entities);
    assert_true(cJSON_IsNull(ll_json_member(result, "cursor")));
}

static void a_long_page_lets_ticks_pass(void **state) {
    (void)state;
    enum { ENTITIES = 5000 };
    rig *rig = rig_create_many(ENTITIES, "'Spin': {}");
    peer *reader = peer_open(rig, false), *other = peer_open(rig, false);
    peer *leaver = peer_open(rig, false);
    rig->reading_ns = MILLISECOND;
    peer_request(reader, "world.query", "{}");
    check_page(reader, ENTITIES);

    peer_call(other, "play.start", "{}");
    for (int stops = 0; stops < 2; stops++) {
        uint32_t replies = reader->replies;
        uint64_t before = tick(reader);
        peer_request(reader, "world.query", "{}");
        assert_int_equal(reader->replies, replies);
        if (stops) peer_request(leaver, "world.query", "{}");
        if (stops) peer_close(leaver);
        if (stops) peer_request(other, "play.stop", "{}");
        while (reader->replies == replies)
            ll_service_advance(rig->service);
        check_page(reader, ENTITIES);
        assert_true(stops || tick(reader) > before);
    }
    rig_destroy(rig);
}

static void a_search_ends_its_page_for_a_tick(void **state) {
    (void)state;
    rig *rig = rig_create_many(5000, "'Spin': {}");
    peer *reader = peer_open(rig, false);
    const char *commands[] = {"play.pause", "play.start"};
    for (int playing = 0; playing < 2; playing++) {
        rig->reading_ns = 0;
        peer_call(reader, commands[playing], "{}");
        rig->reading_ns = 20 * MILLISECOND;
        peer_request(reader, "scene.search", "{'text': 'no such name'}");
        const cJSON *result = ll_json_member(reader->reply_json, "result");
        assert_non_null(result);
        assert_int_equal(cJSON_IsNull(ll_json_member(result, "cursor")), !playing);
    }
    rig_destroy(rig);
}

static void stopping_or_opening_ends_a_step(void **state) {
    peer *client = *state;
    peer *other = peer_open(client->rig, false);
    peer_request(client, "play.step", "{'ticks': 100000}");
    peer_call(other, "play.stop", "{}");
    assert_reply(client, "/result/interrupted", "true");
    peer_request(client, "play.step", "{'ticks': 100000}");
    peer_call(other, "scene.open", "{'path': 'other.scene.json'}");
    assert_reply(client, "/result/interrupted", "true");
    assert_int_equal(tick(client), 0);
}

static void a_step_ends_with_its_session(void **state) {
    peer *client = *state;
    peer_request(client, "play.step", "{'ticks': 100000}");
    peer_close(client);
    assert_true(rig_settle(client->rig) == LL_NEVER);
    assert_in_range(tick(client), 1, 1000);
    assert_int_equal(client->replies, 0);
}

static void a_batch_waits_for_its_step_and_its_save(void **state) {
    peer *client = *state;
    client->rig->slow_disk = true;
    peer_call(client, "scene.edit", RENAME, "Top");
    peer_send(client,
              "[{'jsonrpc': '2.0', 'id': 1, 'method': 'play.step', 'params': {'ticks': 900}},"
              "{'jsonrpc': '2.0', 'id': 2, 'method': 'scene.save'},"
              "{'jsonrpc': '2.0', 'id': 3, 'method': 'scene.info'}]");
    assert_true(rig_settle(client->rig) == LL_NEVER);
    assert_true(ll_session_busy(client->session));
    rig_finish_save(client->rig, NULL);
    rig_settle(client->rig);
    assert_reply(client, "/0/result/tick", "900");
    assert_reply(client, "/1/result", "{'written': ['main.scene.json']}");
    assert_reply(client, "/2/result/unsaved", "false");
}

static void saves_take_turns_and_outlive_their_sessions(void **state) {
    peer *first = *state;
    rig *rig = first->rig;
    peer *second = peer_open(rig, false);
    rig->slow_disk = true;
    peer_call(first, "scene.edit", RENAME, "One");
    peer_request(first, "scene.save", "{}");
    peer_call(second, "scene.edit", RENAME, "Two");
    peer_request(second, "scene.save", "{}");
    peer_close(first);
    rig_finish_save(rig, NULL);
    rig_settle(rig);
    assert_contains(rig->save->files.items[0].content.data, "Two");
    rig_finish_save(rig, NULL);
    rig_settle(rig);
    assert_reply(second, "/result/written", "['main.scene.json']");
}

static void opening_waits_for_a_save_and_heeds_its_failure(void **state) {
    peer *client = *state;
    rig *rig = client->rig;
    peer *opener = peer_open(rig, false);
    rig->slow_disk = true;
    peer_call(client, "scene.edit", RENAME, "Top");
    peer_request(client, "scene.save", "{}");
    peer_request(opener, "scene.open", "{'path': 'other.scene.json'}");
    rig_settle(rig);
    assert_int_equal(opener->replies, 0);
    rig_finish_save(rig, &(ll_error){.code = LL_ERROR_FILE, .file = "main.scene.json"});
    rig_settle(rig);
    assert_reply(client, "/error/code", "-32004");
    assert_reply(client, "/error/data/file", "'main.scene.json'");
    assert_reply(opener, "/error/code", "-32002");
}

static uint64_t hash_after_space(bool leaves, bool releases) {
    rig *rig = rig_create("{'id': 'top', 'components': {'Bounce': {}}}");
    peer *driver = peer_open(rig, false);
    peer *player = peer_open(rig, true);
    peer_call(driver, "play.step", "{}");
    peer_call(player, "play.input", "{'key': 'Space', 'down': true}");
    assert_reply(player, "/result/tick", "2");
    peer_call(driver, "play.step", "{'ticks': 3}");
    if (releases) peer_call(player, "play.input", "{'key': 'Space', 'down': false}");
    if (leaves) peer_close(player);
    peer_call(driver, "play.step", "{'ticks': 3}");
    uint64_t hash = ll_world_hash(rig_world(rig));
    rig_destroy(rig);
    return hash;
}

static void a_client_that_goes_lets_go_of_its_keys(void **state) {
    (void)state;
    assert_true(hash_after_space(true, false) == hash_after_space(false, true));
    assert_true(hash_after_space(true, false) != hash_after_space(false, false));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, connect, disconnect)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_idle_service_sleeps),
        TEST(late_timers_cause_no_drift),
        TEST(timings_tell_how_late_ticks_were),
        TEST(catching_up_is_bounded),
        TEST(speed_sets_the_pace),
        TEST(a_long_step_lets_others_in),
        TEST(a_long_page_lets_ticks_pass),
        TEST(a_search_ends_its_page_for_a_tick),
        TEST(stopping_or_opening_ends_a_step),
        TEST(a_step_ends_with_its_session),
        TEST(a_batch_waits_for_its_step_and_its_save),
        TEST(saves_take_turns_and_outlive_their_sessions),
        TEST(opening_waits_for_a_save_and_heeds_its_failure),
        cmocka_unit_test(a_client_that_goes_lets_go_of_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
