/* JSON-RPC 2.0, and the checking of parameters. */
#include "protocol/rpc/exchange.h"
#include "tests/unit/support/rig.h"

#define STATUS "'jsonrpc': '2.0', 'method': 'play.status'"

static int connect(void **state) {
    *state = peer_open(rig_create("{'id': 'ship'}"), false);
    return 0;
}

static int disconnect(void **state) {
    rig_destroy(((peer *)*state)->rig);
    return 0;
}

static void ids_come_back_as_they_were_written(void **state) {
    peer *client = *state;
    const char *ids[] = {"0",   "-7",   "1.50", "12345678901234567890123",
                         "1e2", "null", "\"\"", "\"\\u00e9\\n\""};
    for (size_t i = 0; i < LL_COUNT(ids); i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "{" STATUS ", 'id': %s }", ids[i]);
        peer_send(client, text);
        (void)snprintf(text, sizeof text, "\"id\":%s,\"result\"", ids[i]);
        assert_contains(client->reply.data, text);
    }
}

#define RENAME                                                                                  \
    "'jsonrpc': '2.0', 'method': 'scene.edit', 'params': {'ops': [{'op': 'set', 'id': 'ship', " \
    "'path': '/name', 'value': '%s'}]}"

/* An edit that is alone in its message is answered from the middle of its call. */
static void an_edit_is_answered_once_however_it_is_sent(void **state) {
    static const char *const FORMS[][3] = {
        {"{" RENAME ", 'id': 1}", "alone", "/result/converted"},
        {"[{" RENAME ", 'id': 1}, {" STATUS ", 'id': 2}]", "batched", "/0/result/converted"},
        {"{" RENAME "}", "unanswered", NULL}};
    peer *client = *state, *watcher = peer_open(client->rig, true);
    peer_call(watcher, "scene.subscribe", "{}");
    for (uint32_t i = 0; i < LL_COUNT(FORMS); i++) {
        ll_text message = {0};
        uint32_t replies = client->replies;
        ll_text_printf(&message, FORMS[i][0], FORMS[i][1]);
        peer_send(client, message.data);
        ll_text_free(&message);
        assert_int_equal(client->replies, replies + 1);
        if (FORMS[i][2])
            assert_reply(client, FORMS[i][2], "1");
        else
            assert_null(client->reply_json);
        assert_int_equal(peer_heard(watcher), i + 1);
    }
    peer_call(client, "scene.undo", "{}");
    assert_heard(watcher, "/3/params/changes/changed/0/new", "'batched'");
}

static void invalid_json_is_a_parse_error_with_a_place(void **state) {
    peer *client = *state;
    char deep[1000] = {0};
    memset(deep, '[', sizeof deep - 1);
    const char *texts[] = {"", " ", "{", "[1,]", "01", "{} x", "NaN", "'\xff'", deep};
    for (size_t i = 0; i < LL_COUNT(texts); i++) {
        peer_send(client, texts[i]);
        assert_reply(client, "/error/code", "-32700");
        assert_reply(client, "/id", "null");
        assert_reply(client, "/error/data/line", "1");
    }
    peer_send(client, "{\n  'id': ?}");
    assert_reply(client, "/error/data", "{'line': 2, 'column': 9}");
}

static void what_is_not_a_request_is_refused(void **state) {
    peer *client = *state;
    const char *cases[][2] = {
        {"1", "null"},
        {"[]", "null"},
        {"{'jsonrpc': '2.0', 'method': 1}", "null"},
        {"{" STATUS ", 'id': true}", "null"},
        {"{" STATUS ", 'id': []}", "null"},
        {"{" STATUS ", 'id': 3, 'params': 'x'}", "3"},
        {"{'method': 'play.status', 'id': 4}", "4"},
        {"{'jsonrpc': 2.0, 'method': 'play.status', 'id': 5}", "5"},
        {"{'jsonrpc': '1.0', 'method': 'play.status', 'id': 6}", "6"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        peer_send(client, cases[i][0]);
        assert_reply(client, "/error/code", "-32600");
        assert_reply(client, "/id", cases[i][1]);
    }
}

static void misspelled_params_are_refused_and_extensions_are_not(void **state) {
    peer *client = *state;
    const char *keys[] = {"param", "Params", "parmas", "parameters"};
    for (size_t i = 0; i < LL_COUNT(keys); i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "{" STATUS ", 'id': 1, '%s': {}}", keys[i]);
        peer_send(client, text);
        assert_reply(client, "/error/code", "-32600");
        assert_contains(peer_reply_at(client, "/error/message"), keys[i]);
    }
    peer_send(client, "{" STATUS ", 'id': 1, 'meta': {}, 'a long extension': {}, '': {}}");
    assert_reply(client, "/result/state", "'stopped'");
}

static void a_notification_runs_and_gets_an_empty_reply(void **state) {
    peer *client = *state;
    peer_send(client, "{'jsonrpc': '2.0', 'method': 'play.step'}");
    assert_null(client->reply_json);
    peer_send(client, "[{'jsonrpc': '2.0', 'method': 'nothing'}, {" STATUS "}]");
    assert_null(client->reply_json);
    assert_int_equal(client->replies, 2);
    assert_int_equal(ll_world_tick_count(rig_world(client->rig)), 1);
}

static void a_batch_answers_each_request_in_order(void **state) {
    peer *client = *state;
    peer_send(client, "[{" STATUS ", 'id': 'a'}, {" STATUS "}, [1],"
                      "{'jsonrpc': '2.0', 'method': 'play.stpe', 'id': 2}]");
    assert_int_equal(cJSON_GetArraySize(client->reply_json), 3);
    assert_reply(client, "/0/result/state", "'stopped'");
    assert_reply(client, "/1/error/code", "-32600");
    assert_reply(client, "/2/error/code", "-32601");
    assert_contains(peer_reply_at(client, "/2/error/message"), "play.step");
}

static void send_batch(peer *client, int calls) {
    ll_text batch = {0};
    for (int i = 0; i < calls; i++)
        ll_text_printf(&batch, "%c{" STATUS ", 'id': %d}", i ? ',' : '[', i);
    ll_text_char(&batch, ']');
    peer_send(client, batch.data);
    ll_text_free(&batch);
}

static void a_batch_is_bounded(void **state) {
    send_batch(*state, LL_BATCH_CALLS_MAX + 1);
    assert_reply(*state, "/error/code", "-32003");
}

static void a_slow_batch_gives_way(void **state) {
    peer *client = *state;
    client->rig->reading_ns = MILLISECOND;
    send_batch(client, 50);
    assert_true(ll_session_busy(client->session));
    rig_settle(client->rig);
    assert_int_equal(cJSON_GetArraySize(client->reply_json), 50);
}

static void a_bad_parameter_is_named(void **state) {
    peer *client = *state;
    const char *cases[][4] = {
        {"scene.get", "{}", "-32602", "'/id'"},
        {"scene.get", "['ship']", "-32602", "''"},
        {"scene.get", "{'id': 7}", "-32602", "'/id'"},
        {"scene.get", "{'id': 'boat'}", "-32001", "'/id'"},
        {"scene.list", "{'a/b': 1}", "-32602", "'/a~1b'"},
        {"play.step", "{'ticks': 1.5}", "-32602", "'/ticks'"},
        {"play.step", "{'ticks': -1}", "-32602", "'/ticks'"},
        {"play.step", "{'ticks': 1e9}", "-32003", "'/ticks'"},
        {"world.query", "{'all': ['Spin', 2]}", "-32602", "'/all/1'"},
        {"world.query", "{'none': ['Spin', 'Spun']}", "-32602", "'/none/1'"},
        {"world.query", "{'cursor': '1x'}", "-32602", "'/cursor'"},
        {"scene.edit", "{'ops': [], 'ifRevision': 99}", "-32002", "'/ifRevision'"},
        {"scene.open", "{'path': '../x.scene.json'}", "-32004", "'/path'"},
        {"world.subscribe", "{}", "-32602", "''"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        peer_request(client, cases[i][0], "%s", cases[i][1]);
        assert_reply(client, "/error/code", cases[i][2]);
        assert_reply(client, "/error/data/path", cases[i][3]);
    }
    peer_request(client, "play.step", "{'tick': 1}");
    assert_contains(peer_reply_at(client, "/error/message"), "did you mean \\\"ticks\\\"");
    peer_request(client, "world.query", "{'all': [2]}");
    assert_contains(peer_reply_at(client, "/error/message"), "an item of all: expected a string");
}

static void null_stands_for_an_absent_option(void **state) {
    peer_call(*state, "play.step", "{'ticks': null}");
    assert_reply(*state, "/result/tick", "1");
    peer_call(*state, "play.status", "[]");
    assert_reply(*state, "/result/state", "'paused'");
    peer_call(*state, "play.step", "null");
    assert_reply(*state, "/result/tick", "2");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, connect, disconnect)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ids_come_back_as_they_were_written),
        TEST(invalid_json_is_a_parse_error_with_a_place),
        TEST(what_is_not_a_request_is_refused),
        TEST(misspelled_params_are_refused_and_extensions_are_not),
        TEST(a_notification_runs_and_gets_an_empty_reply),
        TEST(a_batch_answers_each_request_in_order),
        TEST(an_edit_is_answered_once_however_it_is_sent),
        TEST(a_batch_is_bounded),
        TEST(a_slow_batch_gives_way),
        TEST(a_bad_parameter_is_named),
        TEST(null_stands_for_an_absent_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
