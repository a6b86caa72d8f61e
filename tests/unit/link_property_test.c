/* Seeded properties of the whole link, under random edits to a scene and its prefabs. */
#include <stdlib.h>

#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/random_edits.h"
#include "tests/unit/support/test.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"
#include "world/ecs/entity_json.h"
#include "world/scene/save.h"

enum { SEEDS = 6, EDITS = 120 };

typedef struct trial {
    ll_host *host;
    ll_link *link;
    test_random random;
    uint32_t applied, refused;
    ll_text log; /* Every edit so far, to show on failure. */
} trial;

static cJSON *parse(const ll_text *text) {
    return ll_json_parse_valid((ll_span){text->data, text->size}, LL_JSON_LONG_LITERALS);
}

static void expect_same(const trial *run, const char *what, const char *a, const char *b) {
    if (strcmp(a, b) == 0) return;
    (void)fprintf(stderr, "%s\n%s differ:\n%s\n%s\n", ll_text_string(&run->log), what, a, b);
    fail();
}

static void edit(const trial *run, const char *text) {
    cJSON *ops = cJSON_Parse(text);
    ll_edit_result result;
    ll_error error;
    assert_true(ll_link_edit(run->link, &(ll_edit){.ops = ops}, &result, &error));
    ll_edit_result_free(&result);
    cJSON_Delete(ops);
}

/* Returns false if it was refused. The result, if wanted, is the caller's to free. */
static bool edit_randomly(trial *run, bool spoil, bool dry_run, ll_edit_result *wanted) {
    ll_edit_result result;
    ll_error error;
    cJSON *ops = random_ops(&run->random, run->link, spoil);
    bool applied =
        ll_link_edit(run->link, &(ll_edit){.ops = ops, .dry_run = dry_run}, &result, &error);
    if (applied && !dry_run) ll_text_printf(&run->log, "%s\n", result.ops.data);
    if (applied && wanted)
        *wanted = result;
    else if (applied)
        ll_edit_result_free(&result);
    *(applied ? &run->applied : &run->refused) += 1;
    cJSON_Delete(ops);
    return applied;
}

/* LIVELINK_SEEDS asks for a longer search. */
static void for_each_seed(void (*property)(trial *run)) {
    const char *wanted = getenv("LIVELINK_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : SEEDS;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        trial run = {memory_host_create(), .random = {seed}};
        random_project_put(run.host);
        run.link = random_project_open(run.host);
        ll_text_printf(&run.log, "seed %u\n", (unsigned)seed);
        property(&run);
        assert_true(run.applied > EDITS / 8 && run.refused > 0);
        ll_link_close(run.link);
        memory_host_destroy(run.host);
        ll_text_free(&run.log);
    }
}

static void expect_verified(const trial *run) {
    ll_text report = {0};
    ll_error error;
    if (!ll_link_verify(run->link, &report)) expect_same(run, "the bakes", report.data, "");
    assert_true(ll_world_validate(ll_link_world(run->link), &error));
    ll_text_free(&report);
}

static void edit_while_playing(trial *run) {
    ll_world *world = ll_link_world(run->link);
    for (int i = 0; i < EDITS; i++) {
        edit_randomly(run, false, false, NULL);
        expect_verified(run);
        ll_entity some =
            ll_world_entity_at(world, test_below(&run->random, ll_world_index_limit(world)));
        uint32_t game = test_below(&run->random, 12);
        if (game == 0) ll_entity_destroy(world, some);
        if (game == 1) ll_world_instantiate(world, some, 1, NULL);
        if (game < 6) ll_link_tick(run->link);
    }
}

static void incremental_conversion_equals_full_conversion(void **state) {
    (void)state;
    for_each_seed(edit_while_playing);
}

/* --- Change sets --- */

static void mirror_entity(cJSON *mirror, cJSON *entity) {
    cJSON_DeleteItemFromObjectCaseSensitive(ll_json_member(entity, "components"), "LocalToWorld");
    ll_json_put(mirror, ll_json_text(entity, "guid"), entity);
}

static cJSON *world_json(const ll_world *world) {
    cJSON *entities = cJSON_CreateObject();
    for (uint32_t i = 0; i < ll_world_index_limit(world); i++) {
        ll_text text = {0};
        if (!ll_entity_alive(world, ll_world_entity_at(world, i))) continue;
        ll_entity_write_json(world, ll_world_entity_at(world, i), NULL, 0, &text);
        mirror_entity(entities, parse(&text));
        ll_text_free(&text);
    }
    return entities;
}

static void apply_change(cJSON *mirror, const cJSON *change) {
    ll_pointer path;
    ll_error error;
    assert_true(ll_pointer_parse(&path, ll_json_text(change, "path"), &error));
    cJSON *holder = ll_json_member(mirror, ll_json_text(change, "guid"));
    for (uint32_t i = 0; i + 1 < path.count; i++)
        holder = ll_json_step(holder, path.steps[i]);
    assert_non_null(holder);
    const char *last = path.steps[path.count - 1];
    cJSON *old = ll_json_step(holder, last);
    assert_true(ll_json_equal(old, ll_json_member(change, "old")));
    cJSON *value = cJSON_Duplicate(ll_json_member(change, "new"), true);
    if (!value)
        cJSON_Delete(cJSON_DetachItemViaPointer(holder, old));
    else if (cJSON_IsArray(holder))
        cJSON_ReplaceItemViaPointer(holder, old, value);
    else
        ll_json_put(holder, last, value);
}

static void apply_changes(cJSON *mirror, const ll_text *text) {
    cJSON *changes = parse(text);
    for (cJSON *each = ll_json_member(changes, "destroyed")->child; each; each = each->next) {
        assert_non_null(ll_json_member(mirror, each->valuestring));
        cJSON_DeleteItemFromObjectCaseSensitive(mirror, each->valuestring);
    }
    for (cJSON *each = ll_json_member(changes, "created")->child; each; each = each->next)
        mirror_entity(mirror, cJSON_Duplicate(each, true));
    for (cJSON *each = ll_json_member(changes, "changed")->child; each; each = each->next)
        apply_change(mirror, each);
    cJSON_Delete(changes);
}

static void expect_same_json(const trial *run, const char *what, const cJSON *a, const cJSON *b) {
    ll_text texts[2] = {0};
    assert_int_equal(cJSON_GetArraySize(a), cJSON_GetArraySize(b));
    for (const cJSON *each = a->child; each; each = each->next) {
        if (ll_json_equal(each, ll_json_member(b, each->string))) continue;
        ll_write_json(&texts[0], each);
        ll_write_json(&texts[1], ll_json_member(b, each->string));
        expect_same(run, what, texts[0].data, texts[1].data);
    }
}

static void follow_change_sets(trial *run) {
    ll_world *world = ll_link_world(run->link);
    cJSON *mirror = world_json(world);
    for (int i = 0; i < EDITS; i++) {
        ll_edit_result result;
        if (!edit_randomly(run, false, false, &result)) continue;
        apply_changes(mirror, &result.changes);
        assert_int_equal(result.overwritten.size + result.missed.size, 0);
        ll_edit_result_free(&result);

        cJSON *patched = world_json(world);
        uint64_t hash = ll_world_hash(world);
        ll_link_set_state(run->link, LL_STOPPED);
        cJSON *rebuilt = world_json(world);
        expect_same_json(run, "the patched and the rebuilt world", patched, rebuilt);
        expect_same_json(run, "the mirror and the world", mirror, rebuilt);
        assert_int_equal(hash, ll_world_hash(world));
        cJSON_Delete(patched);
        cJSON_Delete(rebuilt);
    }
    cJSON_Delete(mirror);
}

static void applying_the_diff_of_a_and_b_to_a_gives_b(void **state) {
    (void)state;
    for_each_seed(follow_change_sets);
}

/* --- Transactions and files --- */

typedef struct description {
    const ll_link *link;
    bool prefabs;
    ll_text text;
} description;

static void describe_object(void *context, const ll_object *object) {
    description *state = context;
    if (!state->prefabs && ll_object_prefab_root(object)) return;
    ll_object_write_json(ll_link_scene(state->link), object, &state->text);
    ll_text_printf(&state->text, " %d %d %d\n", ll_object_active_in_hierarchy(object),
                   ll_object_converts(object), ll_object_has_problems(object));
}

static void describe_files(const ll_link *link, ll_text *out) {
    ll_save save;
    ll_error error;
    assert_true(ll_save_prepare(ll_link_scene(link), NULL, &save, &error));
    LL_VEC_EACH (const ll_save_file, file, &save.files) {
        ll_text_printf(out, "%s: %s\n", file->path.text, file->content.data);
    }
    ll_save_finish(ll_link_scene(link), &save, 0);
}

static ll_text describe(const ll_link *link) {
    description state = {link, .prefabs = true};
    random_project_each(link, describe_object, &state);
    describe_files(link, &state.text);
    ll_text_printf(&state.text, "%llx %u %u",
                   (unsigned long long)ll_world_hash(ll_link_world(link)),
                   (unsigned)ll_link_revision(link), ll_schema_count(ll_link_schema(link)));
    return state.text;
}

static void fail_and_try_out(trial *run) {
    for (int i = 0; i < EDITS; i++) {
        ll_text before = describe(run->link);
        assert_false(edit_randomly(run, true, false, NULL));
        edit_randomly(run, false, true, NULL);
        ll_text after = describe(run->link);
        expect_same(run, "the states before and after", before.data, after.data);
        ll_text_free(&before);
        ll_text_free(&after);
        edit_randomly(run, false, false, NULL);
        expect_verified(run);
    }
}

static void a_failed_or_dry_transaction_changes_nothing(void **state) {
    (void)state;
    for_each_seed(fail_and_try_out);
}

static void save_all(const trial *run) {
    ll_save save;
    ll_error error;
    assert_true(ll_save_prepare(ll_link_scene(run->link), NULL, &save, &error));
    LL_VEC_EACH (const ll_save_file, file, &save.files) {
        memory_host_put(run->host, file->path.text, file->content.data);
    }
    ll_save_finish(ll_link_scene(run->link), &save, save.files.count);
    assert_false(ll_scene_unsaved(ll_link_scene(run->link)));
}

/* A type stays known until the scene is closed, even when the prefab that brought it goes, so the
 * one object that uses such a type is left out. */
static void save_and_reopen(trial *run) {
    edit(run, "[{\"op\": \"unset\", \"id\": \"d\", \"path\": \"/components/Late\"}]");
    for (int i = 0; i < EDITS; i++) {
        if (!edit_randomly(run, false, false, NULL)) continue;
        save_all(run);
        description states[] = {{.link = run->link}, {.link = random_project_open(run->host)}};
        for (int side = 0; side < 2; side++) {
            random_project_each(states[side].link, describe_object, &states[side]);
            ll_text_printf(&states[side].text, "%llx",
                           (unsigned long long)ll_world_hash(ll_link_world(states[side].link)));
        }
        expect_same(run, "the edited and the reopened scene", states[0].text.data,
                    states[1].text.data);
        ll_link_close((ll_link *)states[1].link);
        ll_text_free(&states[0].text);
        ll_text_free(&states[1].text);
    }
}

static void a_saved_scene_reopens_as_it_was(void **state) {
    (void)state;
    for_each_seed(save_and_reopen);
}

static void replay_reported_ops(trial *run) {
    ll_link *twin = random_project_open(run->host);
    for (int i = 0; i < EDITS; i++) {
        ll_edit_result result;
        ll_edit_result replayed;
        ll_error error;
        if (!edit_randomly(run, false, false, &result)) continue;
        cJSON *ops = parse(&result.ops);
        assert_true(ll_link_edit(twin, &(ll_edit){.ops = ops}, &replayed, &error));
        expect_same(run, "the created ids", result.created.data, replayed.created.data);
        cJSON_Delete(ops);
        ll_edit_result_free(&result);
        ll_edit_result_free(&replayed);
    }
    ll_text texts[] = {describe(run->link), describe(twin)};
    expect_same(run, "the scene and its twin", texts[0].data, texts[1].data);
    ll_text_free(&texts[0]);
    ll_text_free(&texts[1]);
    ll_link_close(twin);
}

static void the_reported_operations_replay_to_the_same_files(void **state) {
    (void)state;
    for_each_seed(replay_reported_ops);
}

/* --- Spawned instances --- */

/* An instance's entities by their suffixes, with its own number taken out of every GUID. */
static cJSON *instance_json(const ll_world *world, ll_entity root) {
    char number[32];
    (void)snprintf(number, sizeof number, "\"~%u",
                   (unsigned)(ll_entity_guid(world, root).owner & ~LL_GUID_SPAWNED));
    cJSON *members = cJSON_CreateObject();
    const ll_list *group = ll_entity_get(world, root, LL_TYPE_GROUP);
    for (uint32_t i = 0; i < group->count; i++) {
        ll_text text = {0};
        ll_entity_write_json(world, ll_world_find(world, ((ll_guid *)group->items)[i]), NULL, 0,
                             &text);
        for (char *at = strstr(text.data, number); at; at = strstr(at, number))
            memmove(at + 2, at + strlen(number), strlen(at + strlen(number)) + 1);
        text.size = strlen(text.data);
        mirror_entity(members, parse(&text));
        ll_text_free(&text);
    }
    return members;
}

static void edit_under_an_instance(trial *run) {
    ll_world *world = ll_link_world(run->link);
    ll_guid template = ll_guid_parse("parts/tank.scene.json:hull");
    ll_entity old = {0};
    uint32_t compared = 0;
    for (int i = 0; i < EDITS; i++) {
        if (!ll_entity_alive(world, ll_world_find(world, template)))
            edit(run, "[{\"op\": \"create\", \"components\": "
                      "{\"Maker\": {\"what\": \"parts/tank.scene.json\"}}}]");
        if (!ll_entity_alive(world, old))
            ll_world_instantiate(world, ll_world_find(world, template), 1, &old);
        edit_randomly(run, false, false, NULL);
        ll_entity fresh = {0};
        if (ll_world_instantiate(world, ll_world_find(world, template), 1, &fresh) &&
            ll_entity_alive(world, old)) {
            cJSON *sides[] = {instance_json(world, old), instance_json(world, fresh)};
            expect_same_json(run, "the old and the new instance", sides[0], sides[1]);
            cJSON_Delete(sides[0]);
            cJSON_Delete(sides[1]);
            compared++;
        }
        ll_entity_destroy(world, ll_entity_alive(world, fresh) ? fresh : old);
    }
    assert_true(compared > EDITS / 2);
}

static void an_untouched_spawned_instance_stays_equal_to_a_new_one(void **state) {
    (void)state;
    for_each_seed(edit_under_an_instance);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(incremental_conversion_equals_full_conversion),
        cmocka_unit_test(applying_the_diff_of_a_and_b_to_a_gives_b),
        cmocka_unit_test(a_failed_or_dry_transaction_changes_nothing),
        cmocka_unit_test(a_saved_scene_reopens_as_it_was),
        cmocka_unit_test(the_reported_operations_replay_to_the_same_files),
        cmocka_unit_test(an_untouched_spawned_instance_stays_equal_to_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
