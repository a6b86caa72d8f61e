/* Systems as data, as a module and a tool see them: the schedule, settings, entering and leaving,
 * events, saved state and methods. */
#include "tests/unit/support/studio.h"
#include "world/ecs/schedule.h"
#include "world/ecs/snapshot.h"

/* --- A module. "Watch" raises Seen as Doors enter and leave; "Tally" counts those, privately. ---
 */

typedef struct seen {
    ll_guid door;
    bool entered;
} seen;

typedef struct amount {
    int32_t count;
} amount;

static void raise_seen(const ll_tick *tick, ll_guid door, bool entered) {
    ll_commands_raise(ll_tick_commands(tick), ll_world_type(tick->world, "Seen"),
                      &(seen){door, entered});
}

static void door_entered(const ll_tick *tick, ll_guid guid, ll_entity entity) {
    assert_true(ll_guid_equal(ll_entity_guid(tick->world, entity), guid));
    raise_seen(tick, guid, true);
}

static void door_left(const ll_tick *tick, ll_guid guid, ll_entity entity) {
    assert_true(!entity.generation || ll_guid_equal(ll_entity_guid(tick->world, entity), guid));
    raise_seen(tick, guid, false);
}

typedef struct tally {
    ll_pool *pool;
    int32_t total;
} tally;

static void *tally_create(ll_world *world, ll_error *error) {
    (void)error;
    tally *state = ll_alloc(sizeof *state);
    state->pool = ll_world_pool(world);
    return state;
}

static void tally_run(const ll_tick *tick) {
    uint32_t count;
    ll_world_events(tick->world, ll_world_type(tick->world, "Seen"), &count);
    ((tally *)tick->state)->total += (int32_t)count * ((const amount *)tick->settings)->count;
}

static const ll_blob *tally_save(void *context) {
    const tally *state = context;
    return ll_blob_make(state->pool, &state->total, sizeof state->total);
}

static void tally_restore(void *context, const ll_blob *saved) {
    ((tally *)context)->total = saved ? *(const int32_t *)ll_blob_data(saved) : 0;
}

static bool tally_read(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)params;
    ((amount *)result)->count = ((tally *)tick->state)->total;
    assert_false(ll_world_spawn(tick->world, &(ll_spawn_desc){0}, NULL));
    ll_query *query = ll_query_create(tick->world, &(ll_query_desc){.all = {"Door"}}, error);
    ll_query_destroy(query);
    return query != NULL;
}

static bool knock(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)result;
    int32_t count = ((const amount *)params)->count;
    for (int32_t i = 0; i < count; i++)
        raise_seen(tick, (ll_guid){0}, true);
    return count != 13 || ll_fail(error, LL_ERROR_CONFLICT, "unlucky");
}

static const ll_system_desc WATCH = {
    .name = "Watch", .query = {.all = {"Door"}}, .entered = door_entered, .left = door_left};
static const ll_system_desc TALLY = {.name = "Tally",
                                     .settings = "Worth",
                                     .run = tally_run,
                                     .create = tally_create,
                                     .destroy = ll_free,
                                     .save = tally_save,
                                     .restore = tally_restore};

static void door_module(ll_module *module) {
    static const ll_field_desc seen_fields[] = {
        {LL_FIELD(seen, door, LL_ENTITY)}, {LL_FIELD(seen, entered, LL_BOOL)}, {0}};
    static const ll_field_desc amount_fields[] = {
        {LL_FIELD(amount, count, LL_I32), .initial = "1", .min = "0"}, {0}};
    ll_module_add_type(module, &(ll_type_desc){.name = "Door"});
    ll_module_add_type(
        module, &(ll_type_desc){"Seen", sizeof(seen), seen_fields, .flags = LL_TYPE_MESSAGE});
    ll_module_add_type(module, &(ll_type_desc){"Worth", sizeof(amount), .fields = amount_fields});
    ll_module_add_system(module, &WATCH);
    ll_module_add_system(module, &TALLY);
    ll_module_add_method(module,
                         &(ll_method_desc){"Tally.read", .system = "Tally", .result = "Worth",
                                           .run = tally_read, .read_only = true});
    ll_module_add_method(module, &(ll_method_desc){"Doors.knock", .params = "Worth", .run = knock});
}

/* --- A tool --- */

static int open_doors(void **state) {
    static ll_module_fn *const MODULES[] = {door_module, NULL};
    rig files = {.host = memory_host_create()};
    rig_put_scene(&files, "main.scene.json",
                  "{'id': 'a', 'components': {'Door': {}}}, {'id': 'b'}");
    *state = peer_open(rig_serve(files.host, MODULES), true);
    return 0;
}

static int close_doors(void **state) {
    rig_destroy(((peer *)*state)->rig);
    return 0;
}

#define SET_DOOR(id) "{'op': 'set', 'id': '" id "', 'path': '/components/Door', 'value': {}}"
#define EDIT(tool, ops) peer_call(tool, "scene.edit", "{'ops': [" ops "]}")

static int total(peer *tool) {
    return ll_json_member(peer_call(tool, "Tally.read", "{}"), "count")->valueint;
}

static void step(peer *tool) {
    peer_forget(tool);
    peer_call(tool, "play.step", "{}");
}

static void refused(peer *tool, const char *method, const char *params, const char *path,
                    const char *cause) {
    peer_request(tool, method, "%s", params);
    assert_contains(peer_reply_at(tool, "/error/message"), cause);
    if (path) assert_reply(tool, "/error/data/path", path);
}

static void entities_enter_and_leave_once(void **state) {
    peer *tool = *state;
    peer_call(tool, "events.subscribe", "{'types': ['Seen']}");
    step(tool);
    assert_heard(tool, "/0/params/events",
                 "[{'tick': 1, 'type': 'Seen', 'value': {'door': 'a', 'entered': true}}]");

    /* Changing its other components, and coming and going between two ticks, are no news. */
    EDIT(tool, "{'op': 'set', 'id': 'a', 'path': '/components/Spin', 'value': {}}," SET_DOOR("b"));
    EDIT(tool, "{'op': 'unset', 'id': 'b', 'path': '/components/Door'}");
    step(tool);
    assert_int_equal(peer_heard(tool), 0);

    peer_call(tool, "systems.edit", "{'system': 'Watch', 'enabled': false}");
    EDIT(tool, SET_DOOR("b") ", {'op': 'set', 'id': 'a', 'path': '/active', 'value': false}");
    step(tool);
    assert_int_equal(peer_heard(tool), 0);
    peer_call(tool, "systems.edit", "{'system': 'Watch', 'enabled': true}");
    step(tool);
    assert_heard(tool, "/0/params/events/0/value", "{'door': 'a', 'entered': false}");
    assert_heard(tool, "/0/params/events/1/value", "{'door': 'b', 'entered': true}");
    assert_int_equal(total(tool), 3);

    peer_call(tool, "play.stop", "{}");
    assert_int_equal(total(tool), 0);
    step(tool);
    assert_heard(tool, "/0/params/events",
                 "[{'tick': 1, 'type': 'Seen', 'value': {'door': 'b', 'entered': true}}]");
}

static void order_and_settings_are_scene_data(void **state) {
    peer *tool = *state;
    peer_call(tool, "systems.edit",
              "{'system': 'Tally', 'settings': {'count': 10}, 'order': ['Tally', 'Watch']}");
    peer_call(tool, "scene.get", "{'id': 'systems'}");
    assert_reply(tool, "/result/components/Systems", "{'order': ['Tally', 'Watch']}");
    assert_reply(tool, "/result/components/Worth", "{'count': 10}");
    step(tool);
    assert_int_equal(total(tool), 0); /* It ran too early to see the event. */

    peer_call(tool, "systems.edit", "{'order': []}");
    EDIT(tool, SET_DOOR("b"));
    step(tool);
    assert_int_equal(total(tool), 10);

    EDIT(tool, "{'op': 'set', 'id': 'b', 'path': '/components/Worth', 'value': {'count': 200}}");
    peer_call(tool, "scene.problems", "{}");
    assert_reply(tool, "/result/problems/0/id", "'b'");
    peer_call(tool, "Doors.knock", "{}");
    step(tool);
    assert_int_equal(total(tool), 210);

    peer_call(tool, "systems.edit", "{'system': 'Tally', 'settings': {'count': null}}");
    peer_call(tool, "Doors.knock", "{}");
    step(tool);
    assert_int_equal(total(tool), 211);
}

static void a_bad_schedule_or_setting_is_refused_by_name(void **state) {
    peer *tool = *state;
    refused(tool, "systems.edit", "{'order': ['Bounce', 'Spin', 'BounceStart']}", "'/order'",
            "cycle");
    assert_contains(peer_reply_at(tool, "/error/message"), "which runs after \\\"Spin\\\"");
    refused(tool, "scene.edit",
            "{'dryRun': true, 'ops': [{'op': 'create', 'components': {'Systems': {'order': "
            "['Spin', 'Tally', 'Spin']}}}]}",
            "'/ops'", "cycle");
    refused(tool, "systems.edit", "{'order': ['LocalToWorld', 'Spin']}", "'/order'",
            "derive group");
    refused(tool, "systems.edit", "{'order': ['Spin', 'Taly']}", "'/order/1'", "did you mean");
    refused(tool, "systems.edit", "{'system': 'LocalToWorld', 'enabled': false}", NULL,
            "cannot be switched off");
    refused(tool, "systems.edit", "{'system': 'Tally', 'settings': {'count': -1}}",
            "'/settings/count'", "at least");
    refused(tool, "systems.edit", "{'system': 'Tally', 'settings': {'cuont': 1}}",
            "'/settings/cuont'", "did you mean");
    refused(tool, "systems.edit", "{'system': 'Spin', 'settings': {}}", "'/settings'",
            "no settings");
    refused(tool, "systems.edit", "{'enabled': true}", "'/system'", "missing");
    peer_call(tool, "play.status", "{}");
    assert_reply(tool, "/result/revision", "0");
}

static void a_bad_schedule_in_a_file_is_a_problem_and_the_world_still_runs(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 's', 'components': {'Spin': {}, 'Systems': "
                   "{'order': ['Bounce', 'BounceStart'], 'disabled': ['Spin', 'Gravty']}}}");
    assert_contains(studio_problems(s), "error on s: systems are ordered in a cycle");
    assert_contains(studio_problems(s), "unknown system \"Gravty\"; did you mean \"Gravity\"?");
    game_tick(s, 1);
    assert_live(s, "s", "Rotation/value", "[0, 0, 0, 1]");
    author_unset(s, "s", "Systems/disabled");
    game_tick(s, 1);
    assert_string_not_equal(studio_live(s, "s", "Rotation/value/3"), "1");
    author_unset(s, "s", "Systems/order");
    assert_string_equal(studio_problems(s), "");
}

static void methods_are_checked_and_events_are_bounded(void **state) {
    peer *tool = *state;
    refused(tool, "Doors.knock", "{'count': 'two'}", "'/count'", "expected");
    refused(tool, "Doors.knock", "{'cuont': 2}", "'/cuont'", "did you mean");
    refused(tool, "Doors.knock", "[2]", NULL, "by name");
    refused(tool, "Tally.read", "{'count': 2}", "'/count'", "unknown parameter");
    refused(tool, "Doors.knok", "{}", NULL, "Doors.knock");
    refused(tool, "Doors.knock", "{'count': 13}", NULL, "unlucky");
    refused(tool, "events.subscribe", "{'types': ['Sen']}", "'/types/0'", "Seen");
    refused(tool, "scene.edit", "{'ops': [{'op': 'create', 'components': {'Seen': {}}}]}", NULL,
            "is a message");
    step(tool);
    assert_int_equal(total(tool), 1);

    peer_call(tool, "events.subscribe", "{}");
    peer_call(tool, "Doors.knock", "{'count': %d, 'author': 'me'}", LL_EVENTS_MAX + 5);
    step(tool);
    assert_int_equal(total(tool), 1 + LL_EVENTS_MAX);
    const cJSON *heard = ll_json_member(tool->notifications->child, "params");
    int sent = cJSON_GetArraySize(ll_json_member(heard, "events"));
    assert_in_range(sent, 1000, LL_EVENTS_MAX / 2);
    assert_int_equal(sent + ll_json_member(heard, "dropped")->valueint, LL_EVENTS_MAX + 5);
}

static void a_snapshot_keeps_what_systems_know_and_have_yet_to_see(void **state) {
    peer *tool = *state;
    ll_world *world = rig_world(tool->rig);
    EDIT(tool, "{'op': 'create', 'id': 'stays', 'components': {'Door': {}}}");
    step(tool);
    EDIT(tool, SET_DOOR("b") ", {'op': 'delete', 'id': 'a'}");
    EDIT(tool, "{'op': 'create', 'id': 'a', 'components': {'Door': {}}}");
    peer_call(tool, "Doors.knock", "{'count': 10}");
    ll_text snapshot = {0}, again = {0};
    ll_snapshot_save(world, &snapshot);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(total(tool), 2);
        step(tool);
        assert_int_equal(total(tool), 2 + 3 + 10);
        ll_error error;
        assert_true(ll_snapshot_load(world, (ll_span){snapshot.data, snapshot.size}, &error));
    }
    ll_snapshot_save(world, &again);
    assert_int_equal(again.size, snapshot.size);
    assert_memory_equal(again.data, snapshot.data, snapshot.size);
    ll_text_free(&snapshot);
    ll_text_free(&again);
}

static void tally_run_twice(const ll_tick *tick) {
    tally_run(tick);
    tally_run(tick);
}

static void replaced_systems_take_over_from_their_forerunners(void **state) {
    peer *tool = *state;
    ll_world *world = rig_world(tool->rig);
    step(tool);
    ll_system_desc systems[] = {WATCH, TALLY};
    systems[1].run = tally_run_twice;
    systems[1].settings = "Wroth";
    ll_error error;
    assert_false(ll_world_set_systems(world, systems, 2, &error));
    assert_contains(error.message, "system \"Tally\": its settings: unknown component \"Wroth\"");
    systems[1].settings = "Worth";
    assert_true(ll_world_set_systems(world, systems, 2, &error));
    EDIT(tool, SET_DOOR("b"));
    step(tool);
    assert_int_equal(total(tool), 1 + 2);
}

static void a_method_that_could_not_be_called_fails_its_module(void **state) {
    const ll_registry *registry = ll_link_registry(ll_service_link(((peer *)*state)->rig->service));
    static const struct {
        ll_method_desc method;
        const char *cause;
    } BAD[] = {
        {{"scene.edit", .run = knock}, "a capital"},
        {{"Doors.knock", .run = knock}, "two methods"},
        {{.name = "Doors.shut"}, "a function"},
        {{"Doors.shut", .system = "Taly", .run = knock}, "did you mean \"Tally\""},
        {{"Doors.shut", .result = "Nothing", .run = knock}, "no type \"Nothing\""},
    };
    for (size_t i = 0; i < LL_COUNT(BAD); i++) {
        ll_error error;
        assert_false(ll_registry_check_method(registry, &BAD[i].method, &error));
        assert_contains(error.message, BAD[i].cause);
    }
}

#define door_test(test) cmocka_unit_test_setup_teardown(test, open_doors, close_doors)

int main(void) {
    const struct CMUnitTest tests[] = {
        door_test(entities_enter_and_leave_once),
        door_test(order_and_settings_are_scene_data),
        door_test(a_bad_schedule_or_setting_is_refused_by_name),
        studio_test(a_bad_schedule_in_a_file_is_a_problem_and_the_world_still_runs),
        door_test(methods_are_checked_and_events_are_bounded),
        door_test(a_snapshot_keeps_what_systems_know_and_have_yet_to_see),
        door_test(replaced_systems_take_over_from_their_forerunners),
        door_test(a_method_that_could_not_be_called_fails_its_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
