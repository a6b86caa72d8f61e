/* What subscribers are sent, when, and at what cost. */
#include "protocol/streams/subscription.h"
#include "tests/unit/support/rig.h"
#include "world/base/pointer.h"

#define SET_HP "{'ops': [{'op': 'set', 'id': '%s', 'path': '/components/Health/hp', 'value': %d}]}"

static peer *watch(rig *rig, const char *filter) {
    peer *watcher = peer_open(rig, true);
    peer_call(watcher, "world.subscribe", "%s", filter);
    peer_forget(watcher);
    return watcher;
}

static int count_items(const peer *watcher, const char *list) {
    int count = 0;
    for (const cJSON *message = watcher->notifications->child; message; message = message->next)
        count += cJSON_GetArraySize(ll_json_member(ll_json_member(message, "params"), list));
    return count;
}

static void a_subscription_is_named_before_it_speaks(void **state) {
    (void)state;
    rig *rig = rig_create("{'id': 'a'}");
    peer *client = peer_open(rig, true);
    peer_send(client, "[{'jsonrpc': '2.0', 'id': 1, 'method': 'scene.subscribe'},"
                      "{'jsonrpc': '2.0', 'id': 2, 'method': 'world.subscribe'},"
                      "{'jsonrpc': '2.0', 'id': 3, 'method': 'scene.edit',"
                      "'params': {'ops': [{'op': 'create'}]}},"
                      "{'jsonrpc': '2.0', 'method': 'play.step', 'params': {'ticks': 900}}]");
    rig_settle(rig);
    assert_string_equal(client->order.data, "rnn");
    assert_heard(client, "/0/params/author", "'anonymous'");
    rig_destroy(rig);
}

static void an_edit_goes_at_once_and_alone_while_systems_wait(void **state) {
    (void)state;
    rig *rig = rig_create_many(20, "'Spin': {}, 'Health': {}");
    peer *client = watch(rig, "{'rate': 1, 'components': ['Rotation', 'Health']}");
    peer_call(client, "play.start", "{}");
    rig_run(rig, SECOND / 2);
    peer_call(client, "scene.edit", SET_HP, "o3", 5);
    assert_string_equal(client->order.data, "rnr");
    assert_int_equal(count_items(client, "updated"), 1);
    peer_forget(client);
    rig_run(rig, 3 * SECOND);
    assert_int_equal(peer_heard(client), 3);
    assert_heard(client, "/0/params/updated/3/removed", "[]");
    assert_string_equal(peer_heard_at(client, "/0/params/updated/3/components/Health"), "");
    peer_call(client, "play.pause", "{}");
    assert_heard(client, "/3/params/tick", "210");
    rig_destroy(rig);
}

static void a_referrer_follows_its_target(void **state) {
    (void)state;
    rig *rig = rig_create("{'id': 'a', 'components': {'Health': {'guard': 'b'}}}, {'id': 'b'}");
    peer *client = watch(rig, "{'entities': ['a']}");
    peer_call(client, "world.edit", "{'ops': [{'op': 'delete', 'id': 'b'}]}");
    assert_heard(client, "/0/params/updated",
                 "[{'guid': 'a', 'removed': [],"
                 "'components': {'Health': {'hp': 100, 'guard': null, 'squad': []}}}]");
    peer_call(client, "play.stop", "{}");
    assert_heard(client, "/1/params/updated/0/components/Health/guard", "'b'");
    rig_destroy(rig);
}

static void a_large_state_comes_in_slices_and_before_the_reply(void **state) {
    (void)state;
    rig *rig = rig_create_many(3000, "'Spin': {}");
    peer *client = peer_open(rig, true);
    peer_request(client, "world.subscribe", "{}");
    ll_service_advance(rig->service);
    assert_in_range(count_items(client, "created"), 1, 2000);
    assert_heard(client, "/0/params/partial", "true");
    rig_settle(rig);
    assert_int_equal(count_items(client, "created"), 3000);

    const char *methods[] = {"play.step", "play.stop"};
    for (size_t i = 0; i < LL_COUNT(methods); i++) {
        peer_forget(client);
        peer_call(client, methods[i], "{}");
        assert_true(peer_heard(client) > 1);
        assert_string_equal(strchr(client->order.data, 'r'), "r");
        assert_int_equal(count_items(client, "updated"), 3000);
        assert_int_equal(count_items(client, "created") + count_items(client, "destroyed"), 0);
    }
    rig_destroy(rig);
}

static void a_slow_subscriber_gets_only_the_latest(void **state) {
    (void)state;
    rig *rig = rig_create_many(2, "'Health': {}");
    peer *slow = watch(rig, "{}");
    peer *editor = peer_open(rig, false);
    slow->backlog = LL_BACKLOG_BYTES_MAX + 1;
    for (int i = 1; i <= 50; i++) {
        peer_call(editor, "world.edit", SET_HP, "o0", i);
        peer_call(editor, "scene.edit", "{'ops': [{'op': 'create', 'id': 'brief'}]}");
        peer_call(editor, "scene.edit", "{'ops': [{'op': 'delete', 'id': 'brief'}]}");
    }
    assert_true(rig_settle(rig) == LL_NEVER);
    assert_int_equal(peer_heard(slow), 0);
    peer_drain(slow);
    rig_settle(rig);
    assert_int_equal(peer_heard(slow), 1);
    assert_heard(slow, "/0/params/updated/0/components/Health/hp", "50");
    assert_int_equal(count_items(slow, "created") + count_items(slow, "destroyed"), 0);
    rig_destroy(rig);
}

static uint64_t cost_of_a_watched_edit(uint32_t objects) {
    rig *rig = rig_create_many(objects, "'Health': {}");
    peer *client = watch(rig, "{}");
    peer_call(client, "viewport.subscribe", "{}");
    ll_world_stats before = ll_world_get_stats(rig_world(rig));
    peer_call(client, "scene.edit",
              "{'ops': [{'op': 'set', 'id': 'o1', 'path': '/components/Transform/position/0',"
              "'value': 3}]}");
    ll_world_stats after = ll_world_get_stats(rig_world(rig));
    assert_int_equal(count_items(client, "updated"), 1);
    rig_destroy(rig);
    return after.entities_visited - before.entities_visited + after.chunks_visited -
           before.chunks_visited;
}

static void an_edit_costs_the_same_in_any_world_or_chunk(void **state) {
    (void)state;
    assert_in_range(cost_of_a_watched_edit(2000), 1, cost_of_a_watched_edit(3) + 8);
}

static void subscriptions_are_bounded(void **state) {
    (void)state;
    rig *rig = rig_create("");
    peer *client = peer_open(rig, true);
    for (int i = 0; i < LL_SUBSCRIPTIONS_MAX; i++)
        peer_call(client, "scene.subscribe", "{}");
    peer_request(client, "play.subscribe", "{}");
    assert_reply(client, "/error/code", "-32003");
    peer_call(client, "unsubscribe", "{'subscription': 7}");
    peer_call(client, "play.subscribe", "{}");
    rig_destroy(rig);
}

/* Each page is followed by deleting the last object on it, and creating one. */
static void page_under_change(const char *method, const char *list, const char *key) {
    enum { OBJECTS = 60 };
    rig *rig = rig_create_many(OBJECTS, "");
    peer *reader = peer_open(rig, false);
    peer *editor = peer_open(rig, false);
    int seen[OBJECTS] = {0};
    const char *cursor = "null";
    do {
        const cJSON *page = peer_call(reader, method, "{'limit': 7, 'cursor': %s}", cursor);
        const char *id = NULL;
        for (const cJSON *row = ll_json_member(page, list)->child; row; row = row->next) {
            id = ll_json_text(row, key);
            uint32_t number;
            if (id[0] == 'o' && ll_pointer_index(id + 1, &number)) seen[number]++;
        }
        peer_call(editor, "scene.edit", "{'ops': [{'op': 'delete', 'id': '%s'}, {'op': 'create'}]}",
                  id);
        cursor = peer_reply_at(reader, "/result/cursor");
    } while (strcmp(cursor, "null") != 0);
    for (int i = 0; i < OBJECTS; i++)
        assert_int_equal(seen[i], 1);
    rig_destroy(rig);
}

static void paging_returns_each_survivor_once(void **state) {
    (void)state;
    page_under_change("world.query", "entities", "guid");
    page_under_change("scene.list", "objects", "id");
    page_under_change("scene.search", "objects", "id");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subscription_is_named_before_it_speaks),
        cmocka_unit_test(an_edit_goes_at_once_and_alone_while_systems_wait),
        cmocka_unit_test(a_referrer_follows_its_target),
        cmocka_unit_test(a_large_state_comes_in_slices_and_before_the_reply),
        cmocka_unit_test(a_slow_subscriber_gets_only_the_latest),
        cmocka_unit_test(an_edit_costs_the_same_in_any_world_or_chunk),
        cmocka_unit_test(subscriptions_are_bounded),
        cmocka_unit_test(paging_returns_each_survivor_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
