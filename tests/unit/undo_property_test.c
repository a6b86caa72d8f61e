/* Undo under seeded random edits to a scene and its prefabs, by one author and by several. */
#include <inttypes.h>

#include "tests/unit/support/random_edits.h"
#include "tests/unit/support/rig.h"

enum { SEEDS = 20, EDITS = 40, AUTHORS = 3, TURNS = 120 };

static const char *const FILES[] = {"main.scene.json", "parts/turret.scene.json",
                                    "parts/tank.scene.json", "heavy.scene.json", "late.scene.json"};

static rig *open_project(void) {
    static ll_module_fn *const MODULES[] = {random_project_module, NULL};
    ll_host *host = memory_host_create();
    random_project_put(host);
    return rig_serve(host, MODULES);
}

/* Gives the error's code, or 0. */
static int outcome(const peer *client) {
    const cJSON *code = ll_json_member(ll_json_member(client->reply_json, "error"), "code");
    return code ? code->valueint : 0;
}

static void edit_at_random(peer *client, test_random *random, uint32_t author, uint32_t gesture) {
    cJSON *ops = random_ops(random, ll_service_link(client->rig->service), false);
    ll_text text = {0};
    ll_write_json(&text, ops);
    if (gesture) ll_text_printf(&text, ", 'gesture': 'g%u'", gesture);
    peer_request(client, "scene.edit", "{'author': 'a%u', 'ops': %s}", author, text.data);
    ll_text_free(&text);
    cJSON_Delete(ops);
}

/* The content of each of the project's files, and of any other that a save would write. */
static cJSON *files_now(const rig *rig) {
    cJSON *files = cJSON_CreateObject();
    ll_error error;
    for (size_t i = 0; i < LL_COUNT(FILES); i++) {
        ll_text text = {0};
        assert_true(rig->host->read(rig->host->context, FILES[i], &text, &error));
        cJSON_AddStringToObject(files, FILES[i], text.data);
        ll_text_free(&text);
    }
    ll_scene *scene = ll_link_scene(ll_service_link(rig->service));
    ll_save save;
    assert_true(ll_save_prepare(scene, NULL, &save, &error));
    LL_VEC_EACH (ll_save_file, file, &save.files)
        ll_json_put(files, file->path.text, cJSON_CreateString(file->content.data));
    ll_save_finish(scene, &save, 0);
    return files;
}

static void assert_baked_right(peer *client) {
    peer_call(client, "world.verify", "{}");
    assert_reply(client, "/result/equal", "true");
}

static void take_all_back(peer *client, const char *method, const cJSON *expected) {
    do
        peer_request(client, method, "{'author': 'a0'}");
    while (outcome(client) == 0);
    assert_contains(client->reply.data, "has nothing to");
    cJSON *files = files_now(client->rig);
    for (const cJSON *file = files->child; file; file = file->next) {
        const char *wanted = ll_json_text(expected, file->string);
        assert_string_equal(file->valuestring, wanted ? wanted : "no such file");
    }
    assert_int_equal(cJSON_GetArraySize(files), cJSON_GetArraySize(expected));
    cJSON_Delete(files);
    assert_baked_right(client);
}

static void undoing_and_redoing_everything_restores_every_byte(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        test_random random = {seed};
        rig *rig = open_project();
        peer *client = peer_open(rig, false);
        cJSON *start = files_now(rig);
        for (int i = 0; i < EDITS; i++)
            edit_at_random(client, &random, 0, seed % 2 ? 0 : (uint32_t)i / 6);
        cJSON *end = files_now(rig);
        assert_false(ll_json_equal(start, end));
        take_all_back(client, "scene.undo", start);
        take_all_back(client, "scene.redo", end);
        take_all_back(client, "scene.undo", start);
        cJSON_Delete(start);
        cJSON_Delete(end);
        rig_destroy(rig);
    }
}

/* An author's copy of the project, kept up by the operations in scene.changed alone. */
typedef struct mirror {
    ll_link *link;
    peer *client; /* NULL while it is away. */
} mirror;

static void apply_heard(mirror *mirror) {
    for (const cJSON *each = mirror->client->notifications->child; each; each = each->next) {
        const cJSON *params = ll_json_member(each, "params");
        ll_edit_result result;
        ll_error error;
        if (!ll_link_edit(mirror->link, &(ll_edit){.ops = ll_json_member(params, "ops")}, &result,
                          &error))
            fail_msg("%s", error.message);
        assert_int_equal(result.revision, ll_json_member(params, "revision")->valueint);
        ll_edit_result_free(&result);
    }
    peer_forget(mirror->client);
}

static void reconnect(mirror *mirror, rig *rig) {
    if (mirror->client) return;
    mirror->client = peer_open(rig, true);
    const cJSON *result = peer_call(mirror->client, "scene.subscribe", "{'since': %" PRIu64 "}",
                                    ll_link_revision(mirror->link));
    assert_null(ll_json_member(result, "snapshotNeeded"));
}

static void write_object(void *context, const ll_object *object) {
    const char *text = ll_object_text(object);
    ll_text_add(context, text ? text : ll_string_text(ll_object_name(object)));
}

static void assert_same_scene(const ll_link *a, const ll_link *b) {
    ll_text left = {0};
    ll_text right = {0};
    random_project_each(a, write_object, &left);
    random_project_each(b, write_object, &right);
    assert_string_equal(ll_text_string(&left), ll_text_string(&right));
    ll_text_free(&left);
    ll_text_free(&right);
}

typedef struct tally {
    uint32_t reversed, refused;
} tally;

static void take_turn(mirror *mirror, test_random *random, uint32_t author, tally *count) {
    uint32_t roll = test_below(random, 10);
    peer *client = mirror->client;
    if (roll < 5) {
        edit_at_random(client, random, author, test_below(random, 2));
    } else if (roll < 9) {
        peer_request(client, roll < 8 ? "scene.undo" : "scene.redo", "{'author': 'a%u'}", author);
        count->reversed += outcome(client) == 0;
        count->refused += outcome(client) == -32002;
        if (outcome(client) && outcome(client) != -32002)
            assert_contains(client->reply.data, "has nothing to");
    } else {
        peer_close(client); /* What it has heard but not applied is lost. */
        mirror->client = NULL;
        return;
    }
    rig_settle(client->rig);
    apply_heard(mirror);
}

static void authors_who_edit_undo_and_reconnect_converge(void **state) {
    (void)state;
    tally count = {0};
    for (uint64_t seed = 1; seed <= SEEDS / 2; seed++) {
        test_random random = {seed};
        rig *rig = open_project();
        mirror mirrors[AUTHORS];
        for (int i = 0; i < AUTHORS; i++)
            mirrors[i] = (mirror){random_project_open(rig->host), NULL};
        for (int turn = 0; turn < TURNS; turn++) {
            uint32_t author = test_below(&random, AUTHORS);
            reconnect(&mirrors[author], rig);
            take_turn(&mirrors[author], &random, author, &count);
        }
        for (int i = 0; i < AUTHORS; i++) {
            reconnect(&mirrors[i], rig);
            apply_heard(&mirrors[i]);
            assert_same_scene(mirrors[i].link, ll_service_link(rig->service));
            ll_link_close(mirrors[i].link);
        }
        assert_baked_right(mirrors[0].client);
        rig_destroy(rig);
    }
    assert_true(count.reversed > 100 && count.refused > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undoing_and_redoing_everything_restores_every_byte),
        cmocka_unit_test(authors_who_edit_undo_and_reconnect_converge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
