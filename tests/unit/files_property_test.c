/* Two sides edit a small scene at random. Whatever they do, the merge is a scene, it drops nothing
 * in silence, and a running link can be brought to it. */
#include "diff/files/scene_diff.h"
#include "diff/files/scene_merge.h"
#include "diff/files/sync.h"
#include "diff/object_merge.h"
#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/random.h"
#include "tests/unit/support/test.h"
#include "world/scene/files.h"

enum { OBJECTS = 10, MERGE_SEEDS = 3000, LINK_SEEDS = 300, NONE = -1 };

typedef struct thing {
    bool alive, instance, on_member;
    int parent, name, axes[3];
} thing;

typedef struct model {
    thing things[OBJECTS];
    int order[OBJECTS];
} model;

static bool is_within(const model *scene, int id, int top) {
    while (id != NONE && id != top)
        id = scene->things[id].parent;
    return id == top;
}

static void delete_branch(model *scene, int top) {
    for (int id = 0; id < OBJECTS; id++)
        if (is_within(scene, id, top)) scene->things[id].alive = false;
    for (int id = 0; id < OBJECTS; id++)
        if (!scene->things[id].alive) scene->things[id] = (thing){.parent = NONE};
}

static void move_in_file(model *scene, int from, int to) {
    for (int step = from < to ? 1 : -1; from != to; from += step) {
        int moved = scene->order[from];
        scene->order[from] = scene->order[from + step];
        scene->order[from + step] = moved;
    }
}

static void edit(model *scene, test_random *random, uint32_t count) {
    while (count-- > 0) {
        int id = (int)test_below(random, OBJECTS), other = (int)test_below(random, OBJECTS);
        thing *it = &scene->things[id];
        uint32_t kind = it->alive ? test_below(random, 9) : 0;
        it->alive = true;
        if (kind < 3) {
            it->parent = scene->things[other].alive && !is_within(scene, other, id) ? other : NONE;
            it->on_member = test_below(random, 2);
        }
        if (kind == 3) it->name = other;
        if (kind == 4 || kind == 5) it->axes[test_below(random, 3)] = other;
        if (kind == 6) delete_branch(scene, id);
        if (kind == 7) move_in_file(scene, id, other);
        if (kind == 8) it->instance = !it->instance;
    }
}

static void write_thing(const model *scene, int id, ll_text *out) {
    const thing *it = &scene->things[id];
    ll_text_printf(out, "{\"id\": \"o%d\"", id);
    if (it->name) ll_text_printf(out, ", \"name\": \"n%d\"", it->name);
    if (it->parent != NONE)
        ll_text_printf(out, ", \"parent\": \"o%d%s\"", it->parent,
                       it->on_member && scene->things[it->parent].instance ? "/gun" : "");
    if (it->instance) ll_text_add(out, ", \"prefab\": \"p.scene.json\"");
    if (it->axes[0] || it->axes[1] || it->axes[2])
        ll_text_printf(out, ", \"components\": {\"Transform\": {\"position\": [%d, %d, %d]}}",
                       it->axes[0], it->axes[1], it->axes[2]);
    ll_text_char(out, '}');
}

typedef struct version {
    ll_text bytes;
    ll_scene_text text;
} version;

static void read_version(version *file) {
    ll_error error;
    if (!ll_scene_text_read(&file->text, ll__span_of(&file->bytes), &error))
        fail_msg("%s in %s", error.message, file->bytes.data);
}

static void write_version(const model *scene, version *file) {
    ll_text_add(&file->bytes, "{\"livelink\": 1, \"objects\": [");
    int written = 0;
    for (int i = 0; i < OBJECTS; i++) {
        if (!scene->things[scene->order[i]].alive) continue;
        ll_text_add(&file->bytes, written++ ? ",\n " : "\n ");
        write_thing(scene, scene->order[i], &file->bytes);
    }
    ll_text_add(&file->bytes, written ? "\n]}\n" : "]}\n");
    read_version(file);
}

typedef struct trial {
    version base, winner, other, merged;
    uint32_t losses;
    ll_map losers; /* By id. */
} trial;

static void note_loss(void *context, const char *id, const char *path, const cJSON *lost,
                      const cJSON *won) {
    (void)path;
    trial *run = context;
    assert_false(ll_json_equal(lost, won));
    run->losses++;
    ll_map_insert(&run->losers, ll_hash_text(id));
}

static void trial_begin(trial *run, uint64_t seed) {
    *run = (trial){0};
    test_random random = {seed};
    model base;
    for (int id = 0; id < OBJECTS; id++) {
        base.things[id] = (thing){.parent = NONE};
        base.order[id] = id;
    }
    edit(&base, &random, test_below(&random, 30));
    model winner = base, other = base;
    edit(&winner, &random, test_below(&random, 10));
    edit(&other, &random, test_below(&random, 10));
    write_version(&base, &run->base);
    write_version(&winner, &run->winner);
    write_version(&other, &run->other);
    ll_scene_merge(&(ll_scene_merge_desc){&run->base.text, &run->winner.text, &run->other.text,
                                          note_loss, run},
                   &run->merged.bytes);
    read_version(&run->merged);
}

static void trial_end(trial *run) {
    version *files[] = {&run->base, &run->winner, &run->other, &run->merged};
    for (size_t i = 0; i < LL_COUNT(files); i++) {
        ll_scene_text_free(&files[i]->text);
        ll_text_free(&files[i]->bytes);
    }
    ll_map_free(&run->losers);
}

static ll_span entry_text(const version *file, const char *id) {
    const ll_entry *entry = ll_scene_text_find(&file->text, id);
    return entry ? entry->text : (ll_span){0};
}

/* Making a side's changes once more must find them all made. */
static void check_holds(const trial *run, const version *side, const char *id) {
    cJSON *base = ll__parse_span(entry_text(&run->base, id));
    cJSON *changed = ll__parse_span(entry_text(side, id));
    cJSON *merged = ll__parse_span(entry_text(&run->merged, id));
    cJSON *again = ll_object_merge(base, merged, changed, NULL, NULL);
    bool holds = ll_json_equal(again, merged);
    cJSON *all[] = {base, changed, merged, again};
    for (size_t i = 0; i < LL_COUNT(all); i++)
        cJSON_Delete(all[i]);
    if (!holds)
        fail_msg("%s is lost:\n%s%s%s", id, run->base.bytes.data, side->bytes.data,
                 run->merged.bytes.data);
}

static void every_change_is_kept_or_reported(void **state) {
    (void)state;
    uint32_t clean = 0;
    for (uint64_t seed = 1; seed <= MERGE_SEEDS; seed++) {
        trial run;
        trial_begin(&run, seed);
        clean += run.losses == 0;
        for (int i = 0; i < OBJECTS; i++) {
            char id[16];
            (void)snprintf(id, sizeof id, "o%d", i);
            if (ll_map_find(&run.losers, ll_hash_text(id))) continue;
            check_holds(&run, &run.winner, id);
            check_holds(&run, &run.other, id);
            if (ll__same_bytes(entry_text(&run.base, id), entry_text(&run.other, id)))
                assert_true(
                    ll__same_bytes(entry_text(&run.winner, id), entry_text(&run.merged, id)));
        }
        trial_end(&run);
    }
    assert_in_range(clean, MERGE_SEEDS / 10, MERGE_SEEDS * 9 / 10);
}

static bool edit_link(void *context, const ll_edit *change, ll_edit_result *result,
                      ll_error *error) {
    return ll_link_edit(context, change, result, error);
}

static void make_unsaved_edits(ll_link *link, const trial *run) {
    cJSON *ops = ll_scene_diff_ops(&run->base.text, &run->other.text, NULL);
    ll_edit_result result;
    ll_error error;
    if (!ll_link_edit(link, &(ll_edit){.ops = ops}, &result, &error)) fail_msg("%s", error.message);
    ll_edit_result_free(&result);
    cJSON_Delete(ops);
}

static void check_link(ll_link *link, const version *expected) {
    const ll_scene *scene = ll_link_scene(link);
    ll_scene_file file = ll_scene_get_file(scene, 0);
    if (file.fault) fail_msg("%s", file.fault->message);
    ll_text held = {0}, report = {0};
    ll_scene_file_write(scene, 0, &held);
    assert_json_equal(held.data, expected->bytes.data);
    assert_int_equal(file.unsaved, !ll__same_bytes(file.known, ll__span_of(&held)));
    assert_true(ll_link_verify(link, &report));
    ll_text_free(&held);
    ll_text_free(&report);
}

static void a_running_link_reaches_the_merge(void **state) {
    (void)state;
    const char *path = "main.scene.json";
    ll_host *host = memory_host_create();
    memory_host_put(host, "p.scene.json",
                    "{\"livelink\": 1, \"objects\": [{\"id\": \"r\"}, "
                    "{\"id\": \"gun\", \"parent\": \"r\"}]}");
    for (uint64_t seed = 1; seed <= LINK_SEEDS; seed++) {
        trial run;
        trial_begin(&run, seed);
        memory_host_put(host, path, run.base.bytes.data);
        ll_diagnostics problems = {0};
        ll_link *link = ll_link_open(&(ll_link_desc){.host = host, .path = path}, &problems);
        assert_non_null(link);
        make_unsaved_edits(link, &run);
        check_link(link, &run.other);

        ll_conflicts conflicts = {0};
        memory_host_put(host, path, run.winner.bytes.data);
        ll_sync_paths(&(ll_sync){link, &conflicts, link, edit_link, NULL}, &path, 1);
        check_link(link, &run.merged);
        assert_int_equal(conflicts.list.count, run.losses);
        assert_in_range(ll_link_revision(link), 1, 2);
        ll_conflicts_free(&conflicts);
        ll_diagnostics_free(&problems);
        ll_link_close(link);
        trial_end(&run);
    }
    memory_host_destroy(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_change_is_kept_or_reported),
        cmocka_unit_test(a_running_link_reaches_the_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
