/* Going back: inverse edits, reversed change sets, whole reconversions and numbered changes. */
#include "diff/patch.h"
#include "tests/unit/support/studio.h"
#include "world/base/pool.h"
#include "world/features/features.h"

static void the_inverse_of_an_edit_is_a_forward_edit(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {'hp': 80}}}");
    game_set(s, "a", "Health", "{'hp': 7, 'armor': 2}");
    author_set(s, "a", "Health/hp", "50");
    author_set(s, "a", "Health/hp", "80");
    assert_int_equal(s->result.revision, 2);
    assert_changes(s, "/changed",
                   "[{'guid': 'a', 'path': '/components/Health/hp', 'old': 50, 'new': 80}]");
    assert_live(s, "a", "Health", "{'hp': 80, 'armor': 2, 'guard': null, 'squad': []}");
}

/* --- A link's parts, driven by hand, since a link keeps no bake but its latest. --- */

typedef struct parts {
    ll_pool *pool;
    ll_registry registry;
    ll_scene *scene;
    ll_bake_desc desc;
    ll_bake *bake;
    ll_world *world;
    ll_text scratch;
} parts;

static void parts_open(parts *p, studio *s) {
    studio_put_scene(s, "main.scene.json",
                     "{'id': 'a', 'components': {'Health': {'hp': 80, 'guard': 'b'}, 'Spin': {}}},"
                     "{'id': 'b', 'components': {'Inventory': {'slots': [4]}}}");
    ll_error error;
    ll_diagnostics problems = {0};
    *p = (parts){.pool = ll_pool_create()};
    p->registry.schema = ll_schema_create(p->pool);
    assert_true(ll_registry_load(&p->registry, ll_features_module, &error));
    p->scene = ll_scene_load(
        &(ll_scene_desc){s->host, p->registry.schema, .path = "main.scene.json"}, &problems);
    assert_non_null(p->scene);
    p->desc = (ll_bake_desc){.scene = p->scene, .registry = &p->registry, .host = s->host};
    p->bake = ll_bake_create(&p->desc);
    s->world = p->world = ll_world_create(&(ll_world_desc){.schema = p->registry.schema}, &error);
    ll_patch_rebuild(p->world, p->bake);
}

static void parts_close(parts *p) {
    ll_world_destroy(p->world);
    ll_bake_destroy(p->bake);
    ll_scene_destroy(p->scene);
    ll_schema_destroy(p->registry.schema);
    ll_registry_free(&p->registry);
    ll_pool_destroy(p->pool);
    ll_text_free(&p->scratch);
}

/* Edits the scene, and returns a whole new bake of it. */
static ll_bake *edit_and_bake(parts *p) {
    static const char OPS[] =
        "[{\"op\": \"delete\", \"id\": \"b\"}, {\"op\": \"create\", \"id\": \"c\"},"
        "{\"op\": \"set\", \"id\": \"a\", \"path\": \"/name\", \"value\": \"Ship\"},"
        "{\"op\": \"unset\", \"id\": \"a\", \"path\": \"/components/Spin\"},"
        "{\"op\": \"set\", \"id\": \"a\", \"path\": \"/components/Health/hp\", \"value\": 5}]";
    ll_error error;
    ll_diagnostics warnings = {0};
    cJSON *ops = ll_json_parse((ll_span){OPS, sizeof OPS - 1}, &error);
    ll_scene_report report = {.created = &p->scratch, .ops = &p->scratch, .warnings = &warnings};
    assert_true(ll_scene_apply(p->scene, ops, &report, &error));
    ll_scene_commit(p->scene);
    cJSON_Delete(ops);
    return ll_bake_create(&p->desc);
}

static void patch(parts *p, const ll_change_set *changes) {
    ll_text_free(&p->scratch);
    ll_patch_apply(p->world, changes,
                   &(ll_patch_report){.overwritten = &p->scratch, .missed = &p->scratch});
    assert_string_equal(ll_text_string(&p->scratch), "");
}

static void a_reversed_change_set_leads_back_to_the_old_bake(void **state) {
    studio *s = *state;
    parts p;
    parts_open(&p, s);
    uint64_t old_hash = ll_world_hash(p.world);
    ll_bake *newer = edit_and_bake(&p);
    ll_change_set changes;
    ll_change_set_between(&changes, p.bake, newer);
    patch(&p, &changes);
    uint64_t new_hash = ll_world_hash(p.world);
    assert_int_not_equal(new_hash, old_hash);

    ll_change_set_reverse(&changes);
    patch(&p, &changes);
    assert_int_equal(ll_world_hash(p.world), old_hash);
    ll_change_set_write(&changes, NULL, &s->result.changes);
    assert_changes(s, "/created/0/components/Inventory", "{'slots': [4]}");
    assert_changes(s, "/destroyed", "['c']");
    assert_changes(
        s, "/changed",
        "[{'guid': 'a', 'path': '/name', 'old': 'Ship', 'new': 'a'},"
        "{'guid': 'a', 'path': '/components/Spin', 'new': {'speed': 90, 'axis': [0,1,0]}},"
        "{'guid': 'a', 'path': '/components/Health/hp', 'old': 5, 'new': 80},"
        "{'guid': 'a', 'path': '/components/Health/guard', 'old': null, 'new': 'b'}]");

    ll_change_set_reverse(&changes);
    patch(&p, &changes);
    assert_int_equal(ll_world_hash(p.world), new_hash);
    ll_change_set_free(&changes);
    ll_bake_destroy(newer);
    parts_close(&p);
}

static void a_whole_reconversion_keeps_what_the_game_changed(void **state) {
    studio *s = *state;
    parts p;
    parts_open(&p, s);
    game_set(s, "a", "Health/armor", "2");
    ll_entity entity = studio_entity(s, "a");
    ll_bake *newer = edit_and_bake(&p);
    ll_change_set changes;
    ll_change_set_between(&changes, p.bake, newer);
    patch(&p, &changes);
    assert_true(ll_entity_alive(p.world, entity));
    assert_live(s, "a", "Health", "{'hp': 5, 'armor': 2, 'guard': null, 'squad': []}");
    ll_change_set_free(&changes);
    ll_bake_destroy(newer);
    parts_close(&p);
}

/* --- Over the protocol --- */

#define SET_HP "{'ops': [{'op': 'set', 'id': 'a', 'path': '/components/Health/hp', 'value': %d}]}"

static void every_subscriber_gets_numbered_change_sets_and_catches_up_after_a_gap(void **state) {
    (void)state;
    rig *rig = rig_create("{'id': 'a', 'components': {'Health': {}}}");
    peer *games[] = {peer_open(rig, true), peer_open(rig, true)};
    peer *editor = peer_open(rig, false);
    for (size_t i = 0; i < LL_COUNT(games); i++)
        peer_call(games[i], "scene.subscribe", "{}");
    peer_call(editor, "scene.edit", SET_HP, 1);
    peer_call(editor, "scene.edit", SET_HP, 2);
    for (size_t i = 0; i < LL_COUNT(games); i++) {
        assert_int_equal(peer_heard(games[i]), 2);
        assert_heard(games[i], "/0/params/revision", "1");
        assert_heard(games[i], "/1/params/revision", "2");
        assert_heard(games[i], "/1/params/changes/changed",
                     "[{'guid': 'a', 'path': '/components/Health/hp', 'old': 1, 'new': 2}]");
    }
    peer *late = peer_open(rig, true);
    peer_call(late, "scene.subscribe", "{'since': 1}");
    assert_int_equal(peer_heard(late), 1);
    assert_heard(late, "/0/params/revision", "2");
    peer_call(late, "scene.subscribe", "{'since': 7}");
    assert_reply(late, "/result/snapshotNeeded", "true");
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(the_inverse_of_an_edit_is_a_forward_edit),
        studio_test(a_reversed_change_set_leads_back_to_the_old_bake),
        studio_test(a_whole_reconversion_keeps_what_the_game_changed),
        studio_test(every_subscriber_gets_numbered_change_sets_and_catches_up_after_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
