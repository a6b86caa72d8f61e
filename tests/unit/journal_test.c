/* The journal over a store in memory. A crash is a second run that starts from the same bytes. */
#include "diff/files/sync.h"
#include "diff/journal/journal.h"
#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/memory_store.h"
#include "tests/unit/support/random_edits.h"
#include "tests/unit/support/test.h"
#include "world/base/error.h"
#include "world/scene/files.h"
#include "world/scene/listing.h"

#define MAIN "main.scene.json"

typedef struct run {
    ll_host *host;
    memory_store store;
    ll_journal *journal;
    ll_link *link;
    ll_conflicts conflicts;
} run;

static run *start(ll_host *host, const char *journal, size_t size) {
    run *run = ll_alloc(sizeof *run);
    run->host = host;
    memory_store_init(&run->store);
    ll_text_append(&run->store.content, journal, size);
    run->journal = ll_journal_create(&run->store.store, host);
    ll_error error;
    assert_true(ll_journal_claim(run->journal, MAIN, false, &error));
    run->link = random_project_open(host);
    ll_journal_attach(run->journal, run->link, &run->conflicts);
    return run;
}

static run *restart(const run *first) {
    return start(first->host, ll_text_string(&first->store.content), first->store.content.size);
}

static void stop(run *run) {
    ll_link_close(run->link);
    ll_journal_destroy(run->journal);
    ll_conflicts_free(&run->conflicts);
    memory_store_free(&run->store);
    ll_free(run);
}

static void finish(run *first, run *second) {
    ll_host *host = first->host;
    stop(first);
    if (second) stop(second);
    memory_host_destroy(host);
}

static ll_text quoted(const char *json) {
    ll_text text = {0};
    for (; *json; json++)
        ll_text_char(&text, *json == '\'' ? '"' : *json);
    return text;
}

static void put_scene(ll_host *host, const char *path, const char *objects) {
    ll_text entries = quoted(objects);
    ll_text text = {0};
    ll_text_printf(&text, "{\"livelink\": 1, \"objects\": [%s]}", entries.data);
    memory_host_put(host, path, text.data);
    ll_text_free(&text);
    ll_text_free(&entries);
}

static run *start_with(const char *objects) {
    ll_host *host = memory_host_create();
    put_scene(host, MAIN, objects);
    return start(host, "", 0);
}

static bool apply(run *run, cJSON *ops, ll_edit_origin origin, ll_error *error) {
    ll_edit_result result;
    bool done = ll_link_edit(run->link, &(ll_edit){.ops = ops, .origin = origin}, &result, error);
    if (done) ll_edit_result_free(&result);
    cJSON_Delete(ops);
    return done;
}

static cJSON *parse(const char *json) {
    ll_text text = quoted(json);
    cJSON *parsed = cJSON_Parse(text.data);
    ll_text_free(&text);
    return parsed;
}

static void edit(run *run, const char *ops) {
    ll_error error;
    if (!apply(run, parse(ops), LL_FROM_CLIENT, &error)) fail_msg("%s", error.message);
}

static void name(run *run, const char *id, int number) {
    char ops[128];
    (void)snprintf(ops, sizeof ops, "[{'op': 'set', 'id': '%s', 'path': '/name', 'value': 'n%d'}]",
                   id, number);
    edit(run, ops);
}

static const char *entry(const run *run, const char *id) {
    const ll_object *object = ll_scene_find(ll_link_scene(run->link), ll_guid_parse(id));
    return object ? ll_object_text(object) : NULL;
}

static const char *said(const run *run) {
    return ll_text_string(&run->store.said);
}

/* Its entries in file order, then its tree, members and all. */
static ll_text describe(const ll_scene *scene, ll_listing file) {
    ll_text out = {0};
    for (const ll_object *each = file.first; each; each = ll_listing_next(each))
        ll_text_printf(&out, "%s\n", ll_object_text(each));
    for (const ll_object *each = *file.name ? NULL : ll_scene_first_child(scene, NULL); each;
         each = ll_object_walk(each, NULL))
        ll_object_write_json(scene, each, &out);
    return out;
}

/* A prefab that the second has not opened is one that it has no edits for, and no use. */
static void assert_same_scene(const run *first, const run *second) {
    const ll_scene *a = ll_link_scene(first->link);
    const ll_scene *b = ll_link_scene(second->link);
    for (uint32_t i = 0; i < ll_listing_count(a); i++) {
        ll_listing file = ll_listing_at(a, i);
        bool found = false;
        for (uint32_t j = 0; j < ll_listing_count(b); j++) {
            if (strcmp(file.name, ll_listing_at(b, j).name) != 0) continue;
            ll_text texts[] = {describe(a, file), describe(b, ll_listing_at(b, j))};
            assert_string_equal(ll_text_string(&texts[0]), ll_text_string(&texts[1]));
            ll_text_free(&texts[0]);
            ll_text_free(&texts[1]);
            found = true;
        }
        assert_true(found || !file.outline || first->host->exists(first->host->context, file.name));
    }
}

static void assert_same_conflicts(const run *first, const run *second) {
    const run *runs[] = {first, second};
    ll_text texts[2] = {0};
    for (size_t i = 0; i < LL_COUNT(runs); i++) {
        LL_VEC_EACH (const ll_conflict, conflict, &runs[i]->conflicts.list)
            ll_conflict_write(conflict, &texts[i]);
    }
    assert_string_equal(ll_text_string(&texts[0]), ll_text_string(&texts[1]));
    assert_int_equal(first->conflicts.dropped, second->conflicts.dropped);
    ll_text_free(&texts[0]);
    ll_text_free(&texts[1]);
}

/* Twice, since the first restart leaves a compacted journal. */
static void assert_survives(const run *first) {
    run *second = restart(first);
    if (second->store.kept.size) fail_msg("%s", said(second));
    assert_same_conflicts(first, second);
    assert_same_scene(first, second);
    run *third = restart(second);
    assert_same_scene(first, third);
    assert_same_conflicts(first, third);
    stop(second);
    stop(third);
}

static void edit_at_random(run *run, test_random *random, int count) {
    ll_error ignored;
    while (count-- > 0)
        apply(run, random_ops(random, run->link, false), LL_FROM_CLIENT, &ignored);
}

static run *start_random_project(void) {
    ll_host *host = memory_host_create();
    random_project_put(host);
    return start(host, "", 0);
}

static void restores_random_edits_exactly(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        test_random random = {seed};
        run *run = start_random_project();
        for (int round = 0; round < 4; round++) {
            edit_at_random(run, &random, 12);
            assert_survives(run);
        }
        finish(run, NULL);
    }
}

static void survives_a_crash_at_each_point_of_a_save_under_edits(void **state) {
    (void)state;
    uint32_t most_files = 0;
    for (uint64_t seed = 101; seed <= 120; seed++) {
        test_random random = {seed};
        run *run = start_random_project();
        edit_at_random(run, &random, 25);
        ll_save save;
        ll_error error;
        assert_true(ll_save_prepare(ll_link_scene(run->link), NULL, &save, &error));
        ll_journal_saving(run->journal, &save);
        LL_VEC_EACH (const ll_save_file, file, &save.files) {
            edit_at_random(run, &random, 3);
            memory_host_put(run->host, file->path.text, file->content.data);
            assert_survives(run);
        }
        if (save.files.count > most_files) most_files = save.files.count;
        ll_journal_saved(run->journal, &save, save.files.count);
        ll_save_finish(ll_link_scene(run->link), &save, save.files.count);
        edit_at_random(run, &random, 5);
        assert_survives(run);
        finish(run, NULL);
    }
    assert_true(most_files >= 3);
}

static void survives_half_a_save_of_prefabs_that_changed_places(void **state) {
    (void)state;
    ll_host *host = memory_host_create();
    put_scene(host, MAIN, "{'id': 'x', 'prefab': 'a.scene.json'}");
    put_scene(host, "a.scene.json",
              "{'id': 'a'}, {'id': 'in', 'parent': 'a', 'prefab': 'b.scene.json'}");
    put_scene(host, "b.scene.json", "{'id': 'b'}");
    run *run = start(host, "", 0);
    edit(run, "[{'op': 'delete', 'id': 'a.scene.json:in'}, {'op': 'create', 'id': 'in', "
              "'parent': 'b.scene.json:b', 'prefab': 'a.scene.json'}]");
    assert_survives(run);
    ll_save save;
    ll_error error;
    assert_true(ll_save_prepare(ll_link_scene(run->link), NULL, &save, &error));
    assert_int_equal(save.files.count, 2);
    ll_journal_saving(run->journal, &save);
    memory_host_put(host, save.files.items->path.text, save.files.items->content.data);
    assert_survives(run);
    ll_save_finish(ll_link_scene(run->link), &save, 1);
    finish(run, NULL);
}

static void cut_at_any_byte_it_restores_the_whole_records(void **state) {
    (void)state;
    run *first = start_with("{'id': 'a', 'name': 'n0'}");
    size_t ends[4] = {strlen("livelink journal 1\n")};
    for (int i = 1; i < 4; i++) {
        name(first, "a", i);
        ends[i] = first->store.content.size;
    }
    for (size_t size = 0, whole = 0; size <= ends[3]; size++) {
        if (size == ends[whole + 1]) whole++;
        run *second = start(first->host, first->store.content.data, size);
        assert_contains(entry(second, "a"), ((char[]){'n', (char)('0' + whole), '\0'}));
        assert_int_equal(strstr(said(second), "dropped an unfinished") != NULL,
                         size > 0 && size != ends[whole]);
        assert_int_equal(second->store.kept.size, 0);
        name(second, "a", 9);
        assert_survives(second);
        stop(second);
    }
    finish(first, NULL);
}

static void damage_at_any_byte_is_reported_and_the_file_kept(void **state) {
    (void)state;
    run *first = start_with("{'id': 'a'}, {'id': 'b'}, {'id': 'c'}");
    name(first, "a", 1);
    name(first, "b", 2);
    name(first, "c", 3);
    ll_text *content = &first->store.content;
    for (size_t at = 0; at < content->size; at++) {
        content->data[at] ^= 0x40;
        run *second = restart(first);
        assert_contains(said(second), "is damaged at line");
        assert_string_equal(second->store.kept.data, content->data);
        assert_true(strstr(entry(second, "a"), "n1") || strstr(entry(second, "c"), "n3"));
        stop(second);
        content->data[at] ^= 0x40;
    }
    finish(first, NULL);
}

static void merges_by_field_with_a_file_that_changed_meanwhile(void **state) {
    (void)state;
    run *first = start_with("{'id': 'a', 'name': 'old'}, {'id': 'b', 'name': 'old'}");
    name(first, "a", 1);
    name(first, "b", 2);
    put_scene(first->host, MAIN,
              "{'id': 'a', 'name': 'old', 'active': false}, {'id': 'b', 'name': 'theirs'}");
    run *second = restart(first);
    assert_json_equal(entry(second, "a"), "{\"id\": \"a\", \"name\": \"n1\", \"active\": false}");
    assert_contains(entry(second, "b"), "theirs");
    assert_int_equal(second->conflicts.list.count, 1);
    assert_string_equal(second->conflicts.list.items[0].path, "/name");
    assert_string_equal(second->conflicts.list.items[0].lost, "\"n2\"");
    assert_contains(said(second), "merged with changes on the disk");
    assert_string_equal(second->store.kept.data, first->store.content.data);
    finish(first, second);
}

static void keeps_what_no_longer_fits_and_restores_the_rest(void **state) {
    (void)state;
    run *first = start_with("{'id': 'gone'}, {'id': 'doomed'}, {'id': 'a'}, {'id': 'b'}, "
                            "{'id': 'c'}");
    put_scene(first->host, "p.scene.json", "{'id': 'root'}");
    edit(first, "[{'op': 'create', 'id': 'orphan', 'parent': 'gone'},"
                "{'op': 'create', 'id': 'below', 'parent': 'orphan'},"
                "{'op': 'create', 'id': 'copy', 'prefab': 'p.scene.json'},"
                "{'op': 'set', 'id': 'p.scene.json:root', 'path': '/name', 'value': 'x'},"
                "{'op': 'delete', 'id': 'doomed'}, {'op': 'move', 'id': 'a', 'parent': 'b'}]");
    name(first, "c", 1);
    memory_host_remove(first->host, "p.scene.json");
    put_scene(first->host, MAIN,
              "{'id': 'doomed'}, {'id': 'child', 'parent': 'doomed'}, {'id': 'a'}, "
              "{'id': 'b', 'parent': 'a'}, {'id': 'c'}");
    run *second = restart(first);
    assert_contains(entry(second, "c"), "n1");
    assert_non_null(entry(second, "child"));
    assert_null(entry(second, "orphan"));
    assert_contains(said(second), "could not restore 6 objects");
    assert_int_equal(second->conflicts.list.count, 6);
    assert_survives(second);
    assert_string_equal(second->store.kept.data, first->store.content.data);
    finish(first, second);
}

static bool edit_link(void *context, const ll_edit *edit, ll_edit_result *result, ll_error *error) {
    return ll_link_edit(((run *)context)->link, edit, result, error);
}

static void adopted(void *context, uint32_t number, bool clashed) {
    ll_journal_file_changed(((run *)context)->journal, number, clashed);
}

static void bring_in(run *run, const char *path) {
    ll_sync_paths(&(ll_sync){run->link, &run->conflicts, run, edit_link, adopted}, &path, 1);
}

static void an_edit_to_a_field_that_came_from_the_disk_is_no_conflict(void **state) {
    (void)state;
    run *first = start_with("{'id': 'a', 'name': 'old'}, {'id': 'b'}");
    edit(first, "[{'op': 'set', 'id': 'a', 'path': '/active', 'value': false},"
                "{'op': 'create', 'id': 'new', 'before': 'b'}]");
    put_scene(first->host, MAIN, "{'id': 'a', 'name': 'theirs'}");
    bring_in(first, MAIN);
    assert_contains(entry(first, "a"), "theirs");
    name(first, "a", 1);
    assert_survives(first);
    assert_int_equal(first->store.kept.size, 0);

    put_scene(first->host, MAIN, "{'id': 'a', 'name': 'again'}");
    bring_in(first, MAIN);
    assert_contains(first->store.kept.data, "n1");
    assert_survives(first);
    finish(first, NULL);
}

static void conflicts_outlast_compaction_until_their_end_is_written(void **state) {
    (void)state;
    run *run = start_with("{'id': 'a'}, {'id': 'b'}");
    name(run, "a", 1);
    name(run, "b", 2);
    run->conflicts.dropped = 7;
    put_scene(run->host, MAIN, "{'id': 'a', 'name': 'theirs'}");
    bring_in(run, MAIN);
    assert_int_equal(run->conflicts.list.count, 2);
    for (int i = 0; run->store.content.size >= run->store.largest || run->store.largest < 1 << 20;
         i++)
        name(run, "a", i);
    assert_survives(run);

    ll_error error;
    run->store.full = true;
    assert_false(ll_journal_resolving(run->journal, 1, &error));
    assert_contains(error.message, "stays open");
    assert_survives(run);
    run->store.full = false;
    assert_true(ll_journal_resolving(run->journal, 1, &error));
    ll_conflicts_remove(&run->conflicts, 1);
    assert_survives(run);
    finish(run, NULL);
}

/* The changes on the disk are another run's saves. */
static void survives_random_changes_on_the_disk(void **state) {
    (void)state;
    for (uint64_t seed = 201; seed <= 220; seed++) {
        test_random random = {seed};
        run *ours = start_random_project();
        run *theirs = start(ours->host, "", 0);
        for (int round = 0; round < 4; round++) {
            edit_at_random(ours, &random, 5);
            edit_at_random(theirs, &random, 3);
            ll_save save;
            ll_error error;
            assert_true(ll_save_prepare(ll_link_scene(theirs->link), MAIN, &save, &error));
            ll_text before = {0};
            assert_true(ours->host->read(ours->host->context, MAIN, &before, &error));
            memory_host_put(ours->host, MAIN, save.files.items->content.data);
            ll_save_finish(ll_link_scene(theirs->link), &save, 0);
            bring_in(ours, MAIN);
            if (ll_scene_get_file(ll_link_scene(ours->link), 0).fault)
                memory_host_put(ours->host, MAIN, before.data);
            ll_text_free(&before);
            edit_at_random(ours, &random, 2);
            assert_survives(ours);
        }
        finish(ours, theirs);
    }
}

static void a_failed_write_refuses_the_edit(void **state) {
    (void)state;
    run *run = start_with("{'id': 'a'}");
    name(run, "a", 1);
    run->store.full = true;
    ll_error error;
    assert_false(apply(run, parse("[{'op': 'delete', 'id': 'a'}]"), LL_FROM_CLIENT, &error));
    assert_int_equal(error.code, LL_ERROR_FILE);
    assert_contains(error.message, "no space left");
    assert_contains(entry(run, "a"), "n1");
    assert_survives(run);
    finish(run, NULL);
}

static void saving_empties_it_but_saving_a_copy_does_not(void **state) {
    (void)state;
    run *run = start_with("{'id': 'a'}");
    name(run, "a", 1);
    const char *const paths[] = {"copy.scene.json", NULL};
    for (size_t i = 0; i < LL_COUNT(paths); i++) {
        ll_save save;
        ll_error error;
        assert_true(ll_save_prepare(ll_link_scene(run->link), paths[i], &save, &error));
        ll_journal_saving(run->journal, &save);
        memory_host_put(run->host, save.files.items->path.text, save.files.items->content.data);
        ll_journal_saved(run->journal, &save, 1);
        ll_save_finish(ll_link_scene(run->link), &save, 1);
        assert_int_equal(run->store.content.size > 0, paths[i] != NULL);
        assert_survives(run);
    }
    finish(run, NULL);
}

static void is_compacted_as_it_grows(void **state) {
    (void)state;
    run *run = start_with("{'id': 'a'}, {'id': 'b'}");
    for (int i = 0; i < 8000; i++) {
        char ops[192];
        (void)snprintf(ops, sizeof ops,
                       "[{'op': 'create', 'id': 't%d', 'before': 'b'}, {'op': 'delete', 'id': "
                       "'t%d'}, {'op': 'set', 'id': 'a', 'path': '/name', 'value': '%d'}]",
                       i, i, i);
        edit(run, ops);
    }
    assert_in_range(run->store.largest, 1 << 20, (1 << 20) + 1024);
    assert_survives(run);
    finish(run, NULL);
}

static void leaves_the_journal_of_a_later_release_alone(void **state) {
    (void)state;
    memory_store store;
    memory_store_init(&store);
    ll_text_add(&store.content, "livelink journal 2\nanything\n");
    ll_journal *journal = ll_journal_create(&store.store, NULL);
    ll_error error;
    assert_false(ll_journal_claim(journal, MAIN, false, &error));
    assert_contains(error.message, "use a newer livelink");
    ll_journal_destroy(journal);
    assert_contains(store.content.data, "anything");
    memory_store_free(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restores_random_edits_exactly),
        cmocka_unit_test(survives_a_crash_at_each_point_of_a_save_under_edits),
        cmocka_unit_test(survives_half_a_save_of_prefabs_that_changed_places),
        cmocka_unit_test(cut_at_any_byte_it_restores_the_whole_records),
        cmocka_unit_test(damage_at_any_byte_is_reported_and_the_file_kept),
        cmocka_unit_test(merges_by_field_with_a_file_that_changed_meanwhile),
        cmocka_unit_test(keeps_what_no_longer_fits_and_restores_the_rest),
        cmocka_unit_test(an_edit_to_a_field_that_came_from_the_disk_is_no_conflict),
        cmocka_unit_test(conflicts_outlast_compaction_until_their_end_is_written),
        cmocka_unit_test(survives_random_changes_on_the_disk),
        cmocka_unit_test(a_failed_write_refuses_the_edit),
        cmocka_unit_test(saving_empties_it_but_saving_a_copy_does_not),
        cmocka_unit_test(is_compacted_as_it_grows),
        cmocka_unit_test(leaves_the_journal_of_a_later_release_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
