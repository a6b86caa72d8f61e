/* Undo, redo and the history, through the protocol. */
#include "protocol/methods/scene_edit.h"
#include "protocol/state.h"
#include "tests/unit/support/rig.h"

#define POSITION "/components/Transform/position"
#define SET(id, path, value) "{'op': 'set', 'id': '" id "', 'path': '" path "', 'value': " value "}"
#define DELETE(id) "{'op': 'delete', 'id': '" id "'}"
#define CREATE(id, parent) "{'op': 'create', 'id': '" id "', 'parent': '" parent "'}"
#define MOVE(id, parent) "{'op': 'move', 'id': '" id "', 'parent': " parent "}"
#define MAKE_PREFAB "{'op': 'makePrefab', 'id': 'ship', 'prefab': 'ship.scene.json'}"

static const char OBJECTS[] =
    "{'id':'ship',  'components': {'Health': {'hp': 8.0e1, 'guard': 'wing'}}},\n\n"
    "{'id': 'wing', 'parent': 'ship'} ,\t{'id': 'rock'},"
    "{'id': 'flap', 'parent': 'wing'},"
    "{'id': 'post', 'components': {'Health': {'guard': 'flap'}, 'Spin': {}}}";

static int start(void **state) {
    rig *rig = rig_create(OBJECTS);
    rig_put_scene(rig, "tank.scene.json",
                  "{'id': 'hull', 'components': {'Transform': {'position': [1, 2, 3]}}},"
                  "{'id': 'gun', 'parent': 'hull'}");
    *state = peer_open(rig, true);
    return 0;
}

static int stop(void **state) {
    rig_destroy(((peer *)*state)->rig);
    return 0;
}

static void edit(peer *client, const char *author, const char *ops) {
    peer_call(client, "scene.edit", "{'author': '%s', 'ops': [%s]}", author, ops);
}

static void drag(peer *client, const char *author, const char *id, int axis, int value) {
    peer_call(client, "scene.edit",
              "{'author': '%s', 'gesture': 'g', 'ops': [" SET("%s", POSITION "/%d", "%d") "]}",
              author, id, axis, value);
}

static void undo(peer *client, const char *author) {
    peer_call(client, "scene.undo", "{'author': '%s'}", author);
}

static void redo(peer *client, const char *author) {
    peer_call(client, "scene.redo", "{'author': '%s'}", author);
}

static peer *get(peer *client, const char *id) {
    peer_call(client, "scene.get", "{'id': '%s'}", id);
    return client;
}

static ll_link *link_of(const peer *client) {
    return ll_service_link(client->rig->service);
}

/* Every file that a save would write, one after the other. */
static ll_text unsaved_text(const peer *client) {
    ll_scene *scene = ll_link_scene(link_of(client));
    ll_save save;
    ll_error error;
    ll_text all = {0};
    assert_true(ll_save_prepare(scene, NULL, &save, &error));
    LL_VEC_EACH (ll_save_file, file, &save.files)
        ll_text_add(&all, file->content.data);
    ll_save_finish(scene, &save, 0);
    return all;
}

static void assert_as_on_disk(const peer *client) {
    const ll_host *host = client->rig->host;
    ll_text disk = {0};
    ll_error error;
    assert_true(host->read(host->context, "main.scene.json", &disk, &error));
    ll_text now = unsaved_text(client);
    assert_string_equal(ll_text_string(&now), disk.data);
    ll_text_free(&now);
    ll_text_free(&disk);
}

static void assert_refused(peer *client, const char *method, const char *code, const char *who,
                           const char *what) {
    uint64_t revision = ll_link_revision(link_of(client));
    ll_text before = unsaved_text(client);
    peer_request(client, method, "{'author': 'ann'}");
    assert_reply(client, "/error/code", code);
    assert_contains(peer_reply_at(client, "/error/message"), who);
    assert_contains(peer_reply_at(client, "/error/message"), what);
    ll_text after = unsaved_text(client);
    assert_string_equal(ll_text_string(&before), ll_text_string(&after));
    assert_int_equal(ll_link_revision(link_of(client)), revision);
    ll_text_free(&before);
    ll_text_free(&after);
}

static void assert_conflict(peer *client, const char *what) {
    assert_refused(client, "scene.undo", "-32002", "bob", what);
}

static void undo_and_redo_are_edits_with_new_revisions(void **state) {
    peer *client = *state;
    peer_call(client, "scene.subscribe", "{}");
    peer_call(client, "scene.edit", "{'label': 'Heal', 'ops': [%s]}",
              SET("ship", "/components/Health/hp", "99"));
    peer_call(client, "scene.undo", "{'dryRun': true}");
    peer_call(client, "scene.undo", "{}");
    assert_reply(client, "/result", "{'revision': 2, 'created': [], 'converted': 1}");
    assert_heard(client, "/1/params/label", "'Heal'");
    assert_heard(client, "/1/params/changes/changed/0/new", "80");
    assert_as_on_disk(client);
    peer_call(client, "scene.redo", "{}");
    assert_reply(client, "/result/revision", "3");
    assert_reply(get(client, "ship"), "/result/components/Health/hp", "99");
}

static void a_new_edit_clears_only_its_authors_redo(void **state) {
    peer *client = *state;
    assert_refused(client, "scene.undo", "-32602", "ann", "nothing to undo");
    edit(client, "ann", SET("ship", "/name", "'A'"));
    edit(client, "bob", SET("rock", "/name", "'B'"));
    undo(client, "ann");
    undo(client, "bob");
    edit(client, "ann", SET("wing", "/name", "'C'"));
    assert_refused(client, "scene.redo", "-32602", "ann", "nothing to redo");
    redo(client, "bob");
    assert_reply(get(client, "rock"), "/result/name", "'B'");
}

static void a_drag_is_one_step_though_others_edit_meanwhile(void **state) {
    peer *client = *state;
    for (int i = 1; i <= 50; i++) {
        drag(client, "ann", "rock", 0, i);
        drag(client, "ann", "wing", 0, i);
        drag(client, "bob", "rock", 1, -i);
    }
    undo(client, "ann");
    assert_reply(get(client, "rock"), "/result" POSITION, "[0, -50, 0]");
    assert_refused(client, "scene.undo", "-32602", "ann", "nothing");
    undo(client, "bob");
    assert_string_equal(
        ll_object_text(ll_scene_find(ll_link_scene(link_of(client)), ll_guid_parse("rock"))),
        "{\"id\":\"rock\"}");
    redo(client, "ann");
    assert_reply(get(client, "rock"), "/result" POSITION, "[50, 0, 0]");
}

static void a_drag_keeps_only_its_net_change(void **state) {
    peer *client = *state;
    for (int i = 0; i < 2000; i++)
        drag(client, "ann", i % 2 ? "rock" : "wing", 0, i + 1);
    peer_call(client, "scene.subscribe", "{}");
    undo(client, "ann");
    const cJSON *params = ll_json_member(client->notifications->child, "params");
    assert_int_equal(cJSON_GetArraySize(ll_json_member(params, "ops")), 2);
    assert_as_on_disk(client);
}

static void another_axis_survives_where_the_vector_was_left_out(void **state) {
    peer *client = *state;
    edit(client, "ann", SET("post", "/components/Spin/axis/0", "5"));
    edit(client, "bob",
         SET("post", "/components/Spin/axis/2", "7") "," SET("post", "/name", "'P'"));
    undo(client, "ann");
    assert_reply(get(client, "post"), "/result/components/Spin/axis", "[0, 1, 7]");
    assert_reply(client, "/result/name", "'P'");
}

static void an_instance_falls_back_to_its_prefabs_axes(void **state) {
    peer *client = *state;
    edit(client, "cy", "{'op': 'create', 'id': 't', 'prefab': 'tank.scene.json'}");
    edit(client, "ann", SET("t", POSITION, "[9, 2, 3]") "," SET("t/gun", POSITION, "[9, 0, 0]"));
    edit(client, "bob", SET("t", POSITION "/1", "7") "," SET("t/gun", POSITION "/1", "7"));
    undo(client, "ann");
    assert_reply(get(client, "t"), "/result" POSITION, "[1, 7, 3]");
    assert_reply(get(client, "t/gun"), "/result" POSITION, "[0, 7, 0]");
}

static void a_delete_comes_back_with_its_order_and_references(void **state) {
    peer *client = *state;
    edit(client, "ann", DELETE("ship") "," DELETE("rock"));
    undo(client, "ann");
    assert_as_on_disk(client);
    peer_call(client, "world.get", "{'entity': 'post'}");
    assert_reply(client, "/result/components/Health/guard", "'flap'");
}

static void a_delete_finds_its_place_when_its_neighbour_is_gone(void **state) {
    peer *client = *state;
    edit(client, "ann", DELETE("rock"));
    edit(client, "bob", DELETE("wing"));
    undo(client, "ann");
    peer_call(client, "scene.list", "{}");
    assert_reply(client, "/result/objects/1/id", "'rock'");
}

static void undoing_a_move_keeps_the_live_pose(void **state) {
    peer *client = *state;
    edit(client, "cy", SET("ship", POSITION, "[10, 0, 0]"));
    edit(client, "ann", MOVE("rock", "'ship'"));
    peer_call(client, "world.edit", "{'ops': [%s]}",
              SET("ship", "/components/Translation/value", "[10, 4, 0]"));
    for (int i = 0; i < 2; i++) {
        (i ? redo : undo)(client, "ann");
        peer_call(client, "world.get", "{'entity': 'rock'}");
        assert_reply(client, "/result/components/LocalToWorld/value/13", "4");
    }
}

static void the_same_field_conflicts_until_that_is_undone(void **state) {
    peer *client = *state;
    edit(client, "ann", SET("wing", "/name", "'W'") "," SET("rock", POSITION "/0", "1"));
    edit(client, "bob", SET("rock", POSITION "/0", "2"));
    assert_conflict(client, POSITION "/0");
    undo(client, "bob");
    undo(client, "ann");
    assert_as_on_disk(client);
}

static void a_blocked_step_can_be_skipped(void **state) {
    peer *client = *state;
    edit(client, "ann", SET("wing", "/name", "'W'"));
    edit(client, "ann", SET("rock", "/name", "'A'"));
    edit(client, "bob", DELETE("rock"));
    assert_conflict(client, "deleted");
    peer_call(client, "scene.skipUndo", "{'author': 'ann'}");
    undo(client, "ann");
    assert_reply(get(client, "wing"), "/result/parent", "'ship'");
    assert_null(strstr(client->reply.data, "\"W\""));
}

static void what_another_built_on_is_not_deleted(void **state) {
    static const char *const CASES[][2] = {
        {CREATE("kid", "new"), "kid"},
        {MOVE("post", "'new'"), "/parent"},
        {SET("new", "/name", "'N'"), "/name"},
    };
    peer *client = *state;
    edit(client, "ann", CREATE("new", "rock"));
    for (size_t i = 0; i < LL_COUNT(CASES); i++) {
        edit(client, "bob", CASES[i][0]);
        assert_conflict(client, CASES[i][1]);
        undo(client, "bob");
    }
    undo(client, "ann");
    assert_as_on_disk(client);
}

static void a_lost_parent_or_a_taken_id_conflicts(void **state) {
    peer *client = *state;
    edit(client, "ann", DELETE("flap"));
    edit(client, "bob", DELETE("ship"));
    assert_conflict(client, "/parent");
    undo(client, "bob");
    edit(client, "bob", CREATE("flap", "rock"));
    assert_conflict(client, "flap");
}

static void a_cycle_or_a_later_reordering_conflicts(void **state) {
    peer *client = *state;
    edit(client, "ann", MOVE("wing", "null"));
    edit(client, "bob", MOVE("ship", "'wing'"));
    assert_conflict(client, "cycle");
    edit(client, "ann", MOVE("post", "null, 'before': 'rock'"));
    edit(client, "bob", MOVE("post", "null"));
    assert_conflict(client, "/$after");
}

static void a_prefabs_object_stays_while_another_overrides_it(void **state) {
    peer *client = *state;
    edit(client, "cy", "{'op': 'create', 'id': 't', 'prefab': 'tank.scene.json'}");
    edit(client, "ann", CREATE("flag", "tank.scene.json:hull"));
    edit(client, "bob", SET("t/flag", "/name", "'F'"));
    assert_conflict(client, "t/flag");
    undo(client, "bob");
    edit(client, "bob", CREATE("pole", "t/flag"));
    assert_conflict(client, "pole");
}

static void the_disk_is_another_author_whatever_its_name(void **state) {
    peer *client = *state;
    edit(client, "ann", SET("rock", "/name", "'A'"));
    cJSON *ops =
        cJSON_Parse("[{\"op\":\"set\",\"id\":\"rock\",\"path\":\"/name\",\"value\":\"D\"}]");
    ll_edit_result result;
    ll_error error;
    assert_true(ll__service_edit(client->rig->service,
                                 &(ll_edit){ops, "ann", .origin = LL_FROM_FILE}, &result, &error));
    ll_edit_result_free(&result);
    cJSON_Delete(ops);
    assert_refused(client, "scene.undo", "-32002", "on disk", "/name");
}

static void an_unmade_prefab_is_not_saved_and_can_be_made_again(void **state) {
    peer *client = *state;
    edit(client, "ann", MAKE_PREFAB);
    ll_text made = unsaved_text(client);
    for (int i = 0; i < 2; i++) {
        undo(client, "ann");
        assert_as_on_disk(client);
        if (i == 0) redo(client, "ann");
        if (i == 1) edit(client, "ann", MAKE_PREFAB);
        ll_text again = unsaved_text(client);
        assert_string_equal(again.data, made.data);
        ll_text_free(&again);
    }
    ll_text_free(&made);
    edit(client, "bob", CREATE("fin", "ship.scene.json:ship"));
    assert_conflict(client, "fin");
}

static void a_prefab_that_is_saved_or_used_stays_whole(void **state) {
    peer *client = *state;
    edit(client, "ann", MAKE_PREFAB);
    edit(client, "bob", "{'op': 'create', 'id': 's', 'prefab': 'ship.scene.json'}");
    undo(client, "ann");
    assert_reply(get(client, "s/flap"), "/result/parent", "'s/wing'");
    assert_reply(get(client, "flap"), "/result/parent", "'wing'");
    undo(client, "bob");
    redo(client, "ann");
    peer_call(client, "scene.save", "{}");
    undo(client, "ann");
    peer_call(client, "scene.save", "{}");
    assert_reply(client, "/result/written", "['main.scene.json']");
}

static void history_says_who_changed_a_field_when_and_from_what(void **state) {
    peer *client = *state;
    edit(client, "ann", SET("rock", POSITION, "[1, 2, 0]") "," SET("ship", "/name", "'S'"));
    peer_call(client, "play.step", "{'ticks': 3}");
    client->rig->now = 9 * SECOND;
    peer_call(client, "scene.edit", "{'author': 'bob', 'label': 'Lift', 'ops': [%s]}",
              SET("rock", POSITION "/1", "5"));
    peer_call(client, "scene.history", "{'id': 'rock', 'path': '" POSITION "/1'}");
    assert_reply(client, "/result",
                 "{'changes': [{'revision': 2, 'tick': 3, 'time': 9000, 'author': 'bob', 'origin': "
                 "'client', 'label': 'Lift', 'id': 'rock', 'path': '" POSITION "/1', 'old': 2, "
                 "'new': 5}, {'revision': 1, 'tick': 0, 'time': 5000, 'author': 'ann', 'origin': "
                 "'client', 'id': 'rock', 'path': '" POSITION "/1', 'old': 0, 'new': 2}],"
                 "'cursor': null, 'since': 0, 'authors': ["
                 "{'author': 'bob', 'undo': {'steps': 1, 'revision': 2, 'label': 'Lift'}, "
                 "'redo': {'steps': 0}}, {'author': 'ann', 'undo': {'steps': 1, 'revision': 1}, "
                 "'redo': {'steps': 0}}]}");
}

static void history_pages_and_names_members(void **state) {
    static const char *const IDS[] = {"'t/gun'", "'rock'", "'rock'", "'t'"};
    peer *client = *state;
    edit(client, "ann", "{'op': 'create', 'id': 't', 'prefab': 'tank.scene.json'}");
    edit(client, "ann", SET("rock", POSITION, "[1, 2, 0]") "," SET("t/gun", "/name", "'G'"));
    char cursor[64] = "null";
    for (size_t i = 0; i < LL_COUNT(IDS); i++) {
        edit(client, "bob", i % 2 ? SET("ship", "/name", "'x'") : SET("ship", "/name", "'y'"));
        peer_call(client, "scene.history", "{'author': 'ann', 'limit': 1, 'cursor': %s}", cursor);
        assert_reply(client, "/result/changes/0/id", IDS[i]);
        ll_copy_text(cursor, sizeof cursor, peer_reply_at(client, "/result/cursor"));
    }
    assert_string_equal(cursor, "null");
    peer_call(client, "scene.history", "{'id': 't/gun', 'path': '/name'}");
    assert_reply(client, "/result/changes/0/new", "'G'");
    peer_request(client, "scene.history", "{'cursor': '1.x'}");
    assert_reply(client, "/error/data/path", "'/cursor'");
}

static void memory_is_flat_once_the_bounds_are_reached(void **state) {
    peer *client = *state;
    const ll_service *service = client->rig->service;
    size_t bytes[2];
    for (size_t round = 0; round < LL_COUNT(bytes); round++) {
        for (int i = 0; i < (round ? 2000 : LL_LOG_EDITS_MAX + 2); i++)
            peer_request(client, "scene.edit", "{'ops': [" SET("rock", "/name", "'%d'") "]}",
                         i % 2);
        bytes[round] = ll_history_bytes(service->history);
    }
    assert_int_equal(bytes[0], bytes[1]);
    peer_call(client, "scene.history", "{'limit': 1}");
    assert_reply(client, "/result/since", "2002");
    assert_reply(client, "/result/authors/0/undo/steps", "1000");
    for (int i = 0; i <= LL_UNDO_AUTHORS_MAX; i++)
        peer_request(client, "scene.edit", "{'author': 'a%d', 'ops': [%s]}", i,
                     SET("rock", "/name", "'r'"));
    const cJSON *result = peer_call(client, "scene.history", "{'limit': 1}");
    assert_int_equal(cJSON_GetArraySize(ll_json_member(result, "authors")), LL_UNDO_AUTHORS_MAX);
}

static void a_subscriber_is_sent_what_it_missed_after_the_reply(void **state) {
    peer *client = *state;
    for (int i = 1; i <= 3; i++)
        drag(client, "ann", "rock", 0, i);
    peer_forget(client);
    peer_call(client, "scene.subscribe", "{'since': 1}");
    assert_reply(client, "/result", "{'subscription': 1, 'revision': 3}");
    assert_string_equal(client->order.data, "rnn");
    assert_heard(client, "/0/params/revision", "2");
    assert_heard(client, "/1/params/ops/0/value", "3");
}

static void assert_snapshot_needed(peer *client, int since) {
    peer_forget(client);
    peer_call(client, "scene.subscribe", "{'since': %d}", since);
    assert_reply(client, "/result/snapshotNeeded", "true");
    assert_int_equal(peer_heard(client), 0);
}

static void too_old_or_future_revisions_need_a_snapshot(void **state) {
    peer *client = *state;
    for (int i = 0; i <= LL_RECENT_EDITS_MAX; i++)
        peer_request(client, "scene.edit", "{'ops': []}");
    assert_snapshot_needed(client, 0);
    assert_snapshot_needed(client, LL_RECENT_EDITS_MAX + 2);
    peer_call(client, "scene.subscribe", "{'since': 1}");
    assert_int_equal(peer_heard(client), LL_RECENT_EDITS_MAX);
}

static void opening_a_scene_forgets_the_old_ones_past(void **state) {
    peer *client = *state;
    edit(client, "ann", DELETE("rock"));
    peer_call(client, "scene.open", "{'path': 'main.scene.json', 'discard': true}");
    assert_snapshot_needed(client, 0);
    assert_snapshot_needed(client, 1);
    assert_refused(client, "scene.undo", "-32602", "ann", "nothing");
    edit(client, "ann", DELETE("rock"));
    assert_snapshot_needed(client, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(undo_and_redo_are_edits_with_new_revisions),
        TEST(a_new_edit_clears_only_its_authors_redo),
        TEST(a_drag_is_one_step_though_others_edit_meanwhile),
        TEST(a_drag_keeps_only_its_net_change),
        TEST(another_axis_survives_where_the_vector_was_left_out),
        TEST(an_instance_falls_back_to_its_prefabs_axes),
        TEST(a_delete_comes_back_with_its_order_and_references),
        TEST(a_delete_finds_its_place_when_its_neighbour_is_gone),
        TEST(undoing_a_move_keeps_the_live_pose),
        TEST(the_same_field_conflicts_until_that_is_undone),
        TEST(a_blocked_step_can_be_skipped),
        TEST(what_another_built_on_is_not_deleted),
        TEST(a_lost_parent_or_a_taken_id_conflicts),
        TEST(a_cycle_or_a_later_reordering_conflicts),
        TEST(a_prefabs_object_stays_while_another_overrides_it),
        TEST(the_disk_is_another_author_whatever_its_name),
        TEST(an_unmade_prefab_is_not_saved_and_can_be_made_again),
        TEST(a_prefab_that_is_saved_or_used_stays_whole),
        TEST(history_says_who_changed_a_field_when_and_from_what),
        TEST(history_pages_and_names_members),
        TEST(memory_is_flat_once_the_bounds_are_reached),
        TEST(a_subscriber_is_sent_what_it_missed_after_the_reply),
        TEST(too_old_or_future_revisions_need_a_snapshot),
        TEST(opening_a_scene_forgets_the_old_ones_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
