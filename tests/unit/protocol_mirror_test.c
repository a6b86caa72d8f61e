/* Seeded: whatever happens, a subscriber's mirror comes to equal the world, the viewport's mirror
 * its matrices and looks, and watching changes nothing. */
#include "protocol/streams/subscription.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/screen.h"

enum { SEEDS = 12, MOVES = 250, IDS = 10 };

static const char *const FILTERS[] = {
    "{}",
    "{'includeDisabled': true, 'includePrefab': true}",
    "{'all': ['Health'], 'components': ['Health', 'Parent']}",
    "{'any': ['Spin', 'Disabled'], 'none': ['Gravity']}",
    "{'entities': ['o1', 'o2', 'o9', '~1', '~2']}",
    "{'none': ['Parent'], 'components': []}",
};

typedef struct watcher {
    peer *peer;
    const char *filter;
    cJSON *mirror; /* By GUID. */
    screen *screen;
} watcher;

/* --- Mirroring --- */

static const cJSON *first(const cJSON *object, const char *list) {
    return ll_json_member(object, list)->child;
}

static void mention(cJSON *mentioned, const char *guid) {
    assert_null(ll_json_member(mentioned, guid));
    cJSON_AddNullToObject(mentioned, guid);
}

static void apply_update(cJSON *entity, const cJSON *update) {
    assert_non_null(entity);
    cJSON *components = ll_json_member(entity, "components");
    const cJSON *name = ll_json_member(update, "name");
    assert_true(name || first(update, "components") || first(update, "removed"));
    if (name) ll_json_put(entity, "name", cJSON_Duplicate(name, true));
    for (const cJSON *it = first(update, "components"); it; it = it->next) {
        assert_false(ll_json_equal(ll_json_member(components, it->string), it));
        ll_json_put(components, it->string, cJSON_Duplicate(it, true));
    }
    for (const cJSON *it = first(update, "removed"); it; it = it->next) {
        assert_non_null(ll_json_member(components, it->valuestring));
        cJSON_DeleteItemFromObjectCaseSensitive(components, it->valuestring);
    }
}

static void apply_message(cJSON *mirror, const cJSON *message) {
    cJSON *mentioned = cJSON_CreateObject();
    for (const cJSON *it = first(message, "created"); it; it = it->next) {
        mention(mentioned, ll_json_text(it, "guid"));
        assert_null(ll_json_member(mirror, ll_json_text(it, "guid")));
        ll_json_put(mirror, ll_json_text(it, "guid"), cJSON_Duplicate(it, true));
    }
    for (const cJSON *it = first(message, "updated"); it; it = it->next) {
        mention(mentioned, ll_json_text(it, "guid"));
        apply_update(ll_json_member(mirror, ll_json_text(it, "guid")), it);
    }
    for (const cJSON *it = first(message, "destroyed"); it; it = it->next) {
        mention(mentioned, it->valuestring);
        assert_non_null(ll_json_member(mirror, it->valuestring));
        cJSON_DeleteItemFromObjectCaseSensitive(mirror, it->valuestring);
    }
    cJSON_Delete(mentioned);
}

static void check(watcher *watcher, peer *reader) {
    for (const cJSON *it = watcher->peer->notifications->child; it; it = it->next)
        apply_message(watcher->mirror, ll_json_member(it, "params"));
    screen_read(watcher->screen, watcher->peer);
    peer_forget(watcher->peer);

    const cJSON *page = peer_call(reader, "world.query", "%s", watcher->filter);
    assert_int_equal(cJSON_GetArraySize(watcher->mirror),
                     cJSON_GetArraySize(ll_json_member(page, "entities")));
    for (const cJSON *it = first(page, "entities"); it; it = it->next)
        assert_true(ll_json_equal(it, ll_json_member(watcher->mirror, ll_json_text(it, "guid"))));
    screen_check(watcher->screen, rig_world(reader->rig), 0);
}

/* --- Random moves. Some are refused, which is part of the test. --- */

static void write_operation(test_random *random, bool live, ll_text *out) {
    static const char *const TYPES[] = {"Spin", "Gravity", "Bounce", "Health", "MeshRenderer"};
    uint32_t a = test_below(random, IDS);
    uint32_t b = test_below(random, IDS);
    const char *type = TYPES[test_below(random, live ? 4 : 5)];
    char prefix = live && test_below(random, 4) == 0 ? '~' : 'o';
    uint32_t kind = test_below(random, 10);
    if (kind == 0 && live) {
        ll_text_printf(out, "{'op': 'create', 'components': {'Health': {'guard': 'o%u'}}", b);
    } else if (kind <= 1) {
        ll_text_printf(out, "{'op': 'create', 'id': 'o%u', 'components': {'%s': {}}", a, type);
    } else {
        const char *op = kind == 2 ? "delete" : kind == 3 ? "move" : kind == 4 ? "unset" : "set";
        ll_text_printf(out, "{'op': '%s', 'id': '%c%u'", op, prefix, a);
    }
    switch (kind) {
    case 3: ll_text_printf(out, ", 'parent': 'o%u'", b); break;
    case 4: ll_text_printf(out, ", 'path': '/components/%s'", type); break;
    case 5: ll_text_printf(out, ", 'path': '/components/%s', 'value': {}", type); break;
    case 6: ll_text_printf(out, ", 'path': '/name', 'value': 'n%u'", b); break;
    case 7:
        ll_text_printf(out, ", 'path': '/active', 'value': %s", b % 3 ? "true" : "false");
        break;
    case 8:
        ll_text_printf(out, ", 'path': '/components/%s/0', 'value': %u",
                       live ? "Translation/value" : "Transform/position", b);
        break;
    case 9:
        ll_text_printf(out,
                       ", 'path': '/components/Health',"
                       "'value': {'guard': 'o%u', 'squad': ['o1', 'o%u', 'o1']}",
                       b, a);
        break;
    default: break;
    }
    ll_text_char(out, '}');
}

/* Returns whether it was an edit that went through. */
static bool make_move(test_random *random, peer *player) {
    static const char *const COMMANDS[] = {"play.start", "play.pause", "play.stop", "play.step"};
    uint32_t kind = test_below(random, 100);
    if (kind < 70) {
        ll_text ops = {0};
        write_operation(random, kind < 25, &ops);
        peer_request(player, kind < 25 ? "world.edit" : "scene.edit", "{'ops': [%s]}", ops.data);
        ll_text_free(&ops);
        return ll_json_member(player->reply_json, "result") != NULL;
    }
    if (kind < 84) {
        rig_run(player->rig, test_below(random, 120) * MILLISECOND);
    } else if (kind < 98) {
        peer_request(player, COMMANDS[test_below(random, LL_COUNT(COMMANDS))], "{}");
    } else {
        peer_request(player, "scene.open", "{'path': 'main.scene.json', 'discard': true}");
    }
    return false;
}

static void start_watching(watcher *watcher, rig *rig, const char *filter) {
    *watcher = (struct watcher){
        .peer = peer_open(rig, true), .filter = filter, .mirror = cJSON_CreateObject()};
    peer_call(watcher->peer, "world.subscribe", "%s", filter);
    watcher->screen = screen_open(watcher->peer, "'rate': 20");
}

static uint64_t play(uint64_t seed, uint32_t watching) {
    test_random random = {seed};
    test_random stalls = {~seed};
    rig *rig = rig_create_many(IDS - 2, "'Spin': {}, 'Health': {'guard': 'o2'}");
    peer *player = peer_open(rig, false);
    watcher *watchers = ll_alloc(LL_COUNT(FILTERS) * sizeof *watchers);
    for (uint32_t i = 0; i < watching; i++)
        start_watching(&watchers[i], rig, FILTERS[i]);

    uint32_t edits = 0;
    for (int move = 0; move < MOVES; move++) {
        edits += make_move(&random, player);
        if (test_below(&stalls, 3) == 0) continue; /* Let moves pile up between advances. */
        rig_settle(rig);
        bool playing = ll_link_state(ll_service_link(rig->service)) == LL_PLAYING;
        if (!watching) continue;
        watcher *chosen = &watchers[test_below(&stalls, watching)];
        if (!chosen->peer->backlog && !playing) check(chosen, player);
        peer_drain(chosen->peer);
        if (test_below(&stalls, 3) == 0) chosen->peer->backlog = LL_BACKLOG_BYTES_MAX + 1;
    }
    assert_true(edits > MOVES / 10);

    for (uint32_t i = 0; i < watching; i++)
        peer_drain(watchers[i].peer);
    peer_call(player, "play.pause", "{}");
    for (uint32_t i = 0; i < watching; i++) {
        check(&watchers[i], player);
        cJSON_Delete(watchers[i].mirror);
        screen_close(watchers[i].screen);
    }
    uint64_t hash = ll_world_hash(rig_world(rig));
    ll_free(watchers);
    rig_destroy(rig);
    return hash;
}

static void mirrors_equal_the_world_and_leave_it_alone(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        assert_true(play(seed, LL_COUNT(FILTERS)) == play(seed, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrors_equal_the_world_and_leave_it_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
