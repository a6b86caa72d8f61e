/* Cost follows the edit, never the scene: the same edit visits no more objects, entities or chunks
 * in a scene forty times the size. Edits go through the service, first alone and then with
 * subscribers. Nothing here is timed. */
#include "tests/unit/support/level.h"
#include "tests/unit/support/rig.h"

enum { SMALL_OBJECTS = 500, LARGE_OBJECTS = 20000, INSTANCES = 20 };
/* Which entities share a chunk depends on the scene, so a count may differ by a little. A walk over
 * the large scene would add over a hundred chunks. */
enum { SPARE_CHUNKS = 4 };

typedef void scene_writer(uint32_t objects, ll_text *out);

typedef struct subject {
    rig *rig;
    peer *editor, *subscriber;
} subject;

typedef struct pair {
    subject small, large;
} pair;

/* --- Scenes --- */

static void write_siblings(uint32_t objects, const char *parent, ll_text *out) {
    ll_text_add(out, LEVEL_HEAD "{\"id\": \"hub\"}, {\"id\": \"other\"}");
    for (uint32_t i = 0; i < objects; i++)
        ll_text_printf(out, ",\n{\"id\": \"o%u\", %s\"components\": {\"MeshRenderer\": {}}}", i,
                       parent);
    ll_text_add(out, "]}");
}

static void write_roots(uint32_t objects, ll_text *out) {
    write_siblings(objects, "", out);
}

static void write_children(uint32_t objects, ll_text *out) {
    write_siblings(objects, "\"parent\": \"hub\", ", out);
}

static void write_level(uint32_t objects, ll_text *out) {
    level_write(&(level){objects, .instances = INSTANCES}, out);
}

static subject open_subject(scene_writer *write, uint32_t objects) {
    subject subject = {.rig = rig_create("")};
    ll_text scene = {0};
    write(objects, &scene);
    memory_host_put(subject.rig->host, LEVEL_PATH, scene.data);
    memory_host_put(subject.rig->host, LEVEL_PLACED, LEVEL_PREFAB);
    memory_host_put(subject.rig->host, LEVEL_SPAWNED, LEVEL_PREFAB);
    ll_text_free(&scene);
    subject.editor = peer_open(subject.rig, false);
    peer_call(subject.editor, "scene.open", "{'path': '" LEVEL_PATH "'}");
    assert_true(ll_world_entity_count(rig_world(subject.rig)) >= objects);
    return subject;
}

static pair open_pair(scene_writer *write) {
    return (pair){open_subject(write, SMALL_OBJECTS), open_subject(write, LARGE_OBJECTS)};
}

static void close_pair(const pair *pair) {
    rig_destroy(pair->small.rig);
    rig_destroy(pair->large.rig);
}

/* What the inspector asks for, but with few components, to keep the first message small. */
static void subscribe(subject *subject) {
    subject->subscriber = peer_open(subject->rig, true);
    peer_call(subject->subscriber, "scene.subscribe", "{}");
    peer_call(subject->subscriber, "viewport.subscribe", "{}");
    peer_call(subject->subscriber, "world.subscribe", "{'components': ['Parent', 'Translation']}");
    rig_run(subject->rig, SECOND);
    assert_true(peer_heard(subject->subscriber) > 0 && subject->subscriber->frames.count > 0);
}

static void spawn(const subject *subject, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        peer_call(subject->editor, "world.edit",
                  "{'ops': [{'op': 'create', 'prefab': '" LEVEL_SPAWNED ":cart'}]}");
}

/* --- Counting --- */

static ll_link_work work_of(const subject *subject, const char *ops) {
    if (subject->subscriber) peer_forget(subject->subscriber);
    const ll_link *link = ll_service_link(subject->rig->service);
    ll_link_work before = ll_link_get_work(link);
    peer_call(subject->editor, "scene.edit", "{'ops': %s}", ops);
    rig_run(subject->rig, 100 * MILLISECOND);
    ll_link_work after = ll_link_get_work(link);
    if (subject->subscriber) assert_true(peer_heard(subject->subscriber) > 0);
    return (ll_link_work){after.objects - before.objects, after.entities - before.entities,
                          after.chunks - before.chunks};
}

static void assert_no_growth(ll_link_work small, ll_link_work large, const char *ops) {
    if (small.objects > 0 && large.objects <= small.objects && large.entities <= small.entities &&
        large.chunks <= small.chunks + SPARE_CHUNKS)
        return;
    fail_msg("%s\nobjects %g and %g, entities %g and %g, chunks %g and %g", ops,
             (double)small.objects, (double)large.objects, (double)small.entities,
             (double)large.entities, (double)small.chunks, (double)large.chunks);
}

/* The edits must leave the scene such that they can be made again. */
static void check_edits(pair *pair, const char *const *edits, size_t count) {
    for (int pass = 0; pass < 2; pass++) {
        if (pass == 1) {
            subscribe(&pair->small);
            subscribe(&pair->large);
        }
        for (size_t i = 0; i < count; i++)
            assert_no_growth(work_of(&pair->small, edits[i]), work_of(&pair->large, edits[i]),
                             edits[i]);
    }
}

#define SET(id, path, value) \
    "[{'op': 'set', 'id': '" id "', 'path': '" path "', 'value': " value "}]"
#define UNSET(id, path) "[{'op': 'unset', 'id': '" id "', 'path': '" path "'}]"
#define CREATE(id, rest) "[{'op': 'create', 'id': '" id "', " rest "}]"
#define DELETE(id) "[{'op': 'delete', 'id': '" id "'}]"
#define MOVE(id, rest) "[{'op': 'move', 'id': '" id "', " rest "}]"
#define POSITION "/components/Transform/position"

/* --- Tests --- */

static void check_siblings(scene_writer *write, const char *const *moves, size_t count) {
    static const char *const EDITS[] = {
        SET("o250", POSITION, "[1, 2, 3]"),
        UNSET("o250", POSITION),
        SET("o251", "/name", "'Renamed'"),
        UNSET("o251", "/name"),
        SET("o252", "/components/MeshRenderer/color", "[1, 0, 0, 1]"),
        UNSET("o252", "/components/MeshRenderer/color"),
        SET("o253", "/active", "false"),
        SET("o253", "/active", "true"),
        SET("o254", "/components/Follow", "{'target': 'o7'}"),
        UNSET("o254", "/components/Follow"),
    };
    const char *edits[2 * LL_COUNT(EDITS)];
    assert_true(count <= LL_COUNT(EDITS));
    memcpy(edits, EDITS, sizeof EDITS);
    memcpy(edits + LL_COUNT(EDITS), moves, count * sizeof *moves);
    pair pair = open_pair(write);
    check_edits(&pair, edits, LL_COUNT(EDITS) + count);
    close_pair(&pair);
}

/* One entity's worth of changes to the tree, among siblings whose parent is `parent`. */
#define TREE_EDITS(parent)                                                        \
    {                                                                             \
        CREATE("last", "'parent': " parent), DELETE("last"), DELETE("o100"),      \
            CREATE("o100", "'parent': " parent ", 'before': 'o101'"),             \
            MOVE("o200", "'parent': 'other'"), MOVE("o200", "'parent': " parent), \
            MOVE("o200", "'parent': " parent ", 'before': 'o3'"),                 \
            "[{'op': 'duplicate', 'id': 'o300'}]"                                 \
    }

static void edits_among_many_roots_cost_the_same(void **state) {
    (void)state;
    static const char *const EDITS[] = TREE_EDITS("null");
    check_siblings(write_roots, EDITS, LL_COUNT(EDITS));
}

static void edits_among_many_children_cost_the_same(void **state) {
    (void)state;
    static const char *const EDITS[] = TREE_EDITS("'hub'");
    check_siblings(write_children, EDITS, LL_COUNT(EDITS));
}

static ll_link_work work_of_level_edit(const subject *subject, uint32_t objects,
                                       const level_edit *edit) {
    ll_text ops = {0}, repair = {0};
    level_write_edit(&(level){.objects = objects}, edit, &ops);
    ll_link_work work = work_of(subject, ops.data);
    level_write_repair(&(level){.objects = objects}, edit, &repair);
    if (edit->kind != LEVEL_SET) work_of(subject, repair.data);
    ll_text_free(&ops);
    ll_text_free(&repair);
    return work;
}

static void edits_of_a_level_with_references_cost_the_same(void **state) {
    (void)state;
    pair pair = open_pair(write_level);
    /* Each kind, on each object of a prop: parents, leaves, a referrer and its target. */
    for (uint32_t i = 0; i < (LEVEL_REPARENT + 1) * LEVEL_PROP_OBJECTS; i++) {
        level_edit edit = {i / LEVEL_PROP_OBJECTS, 400 + i % LEVEL_PROP_OBJECTS, 123, i};
        assert_no_growth(work_of_level_edit(&pair.small, SMALL_OBJECTS, &edit),
                         work_of_level_edit(&pair.large, LARGE_OBJECTS, &edit), "a level's edit");
    }
    close_pair(&pair);
}

#define PREFAB_EDITS(prefab)                                                             \
    SET(prefab ":lamp", POSITION, "[0, 5, 0]"),                                          \
        SET(prefab ":left", "/components/MeshRenderer/color", "[1, 0, 0, 1]"),           \
        UNSET(prefab ":left", "/components/MeshRenderer/color"), DELETE(prefab ":lamp"), \
        CREATE(prefab ":lamp", "'parent': '" prefab ":axle'"),                           \
        MOVE(prefab ":lamp", "'parent': '" prefab ":cart'")

static void prefab_edits_cost_the_same(void **state) {
    (void)state;
    static const char *const EDITS[] = {
        PREFAB_EDITS(LEVEL_PLACED),
        PREFAB_EDITS(LEVEL_SPAWNED),
        SET("cart3/right", POSITION, "[4, 0, 0]"),
        UNSET("cart3/right", POSITION),
        CREATE("extra", "'prefab': '" LEVEL_PLACED "'"),
        DELETE("extra"),
    };
    pair pair = open_pair(write_level);
    spawn(&pair.small, INSTANCES);
    spawn(&pair.large, INSTANCES);
    check_edits(&pair, EDITS, LL_COUNT(EDITS));
    close_pair(&pair);
}

/* Serves two instances of a prefab with that many objects. */
static subject open_large_prefab(uint32_t objects) {
    subject subject = {.rig = rig_create("")};
    ll_text members = {0};
    ll_text_add(&members, "{'id': 'root'}");
    for (uint32_t i = 0; i < objects / 2; i++)
        ll_text_printf(&members, ", {'id': 'o%u', 'parent': 'root'}", i);
    rig_put_scene(subject.rig, "big.scene.json", members.data);
    ll_text_free(&members);
    subject.editor = peer_open(subject.rig, false);
    work_of(&subject, CREATE("a", "'prefab': 'big.scene.json'"));
    work_of(&subject, CREATE("b", "'prefab': 'big.scene.json'"));
    return subject;
}

/* Otherwise adding or deleting a subtree there would take quadratic time. */
static void one_object_costs_the_same_in_a_large_prefab(void **state) {
    (void)state;
    static const char *const EDITS[] = {
        CREATE("big.scene.json:new", "'parent': 'big.scene.json:root'"),
        SET("big.scene.json:new", POSITION, "[1, 2, 3]"),
        DELETE("big.scene.json:new"),
    };
    pair pair = {open_large_prefab(SMALL_OBJECTS / 10), open_large_prefab(LARGE_OBJECTS / 10)};
    check_edits(&pair, EDITS, LL_COUNT(EDITS));
    close_pair(&pair);
}

static void a_prefab_edit_costs_in_proportion_to_its_instances(void **state) {
    (void)state;
    subject subject = open_subject(write_level, SMALL_OBJECTS);
    spawn(&subject, 10 * INSTANCES); /* Enough that both edits' matrices are swept. */
    uint64_t few = work_of(&subject, SET(LEVEL_SPAWNED ":lamp", POSITION, "[0, 2, 0]")).entities;
    spawn(&subject, 90 * INSTANCES);
    uint64_t many = work_of(&subject, SET(LEVEL_SPAWNED ":lamp", POSITION, "[0, 3, 0]")).entities;
    assert_in_range(many, 8 * few, 10 * few);
    rig_destroy(subject.rig);
}

/* Otherwise the tests above could not fail. */
static void an_edit_that_reaches_everything_moves_every_counter(void **state) {
    (void)state;
    pair pair = open_pair(write_children);
    ll_link_work small = work_of(&pair.small, SET("hub", "/active", "false"));
    ll_link_work large = work_of(&pair.large, SET("hub", "/active", "false"));
    assert_true(small.objects >= SMALL_OBJECTS && large.objects >= LARGE_OBJECTS);
    assert_true(small.entities >= SMALL_OBJECTS && large.entities >= LARGE_OBJECTS);
    assert_true(large.objects > 10 * small.objects && large.entities > 10 * small.entities);
    assert_true(large.chunks > 10 * (small.chunks + SPARE_CHUNKS));
    close_pair(&pair);
}

static uint64_t entities_visited_to_follow_one(const subject *subject) {
    peer_call(subject->editor, "scene.edit",
              "{'ops': " CREATE("lamp", "'components': {'Light': {}}") "}");
    const ll_link *link = ll_service_link(subject->rig->service);
    ll_link_work before = ll_link_get_work(link);
    peer *follower = peer_open(subject->rig, true);
    peer_call(follower, "world.subscribe", "{'all': ['Light']}");
    rig_run(subject->rig, SECOND);
    assert_int_equal(peer_heard(follower), 1);
    ll_link_work after = ll_link_get_work(link);
    /* One of each chunk tells what types it has. */
    return after.entities - before.entities - (after.chunks - before.chunks);
}

static void subscribing_to_a_few_entities_does_not_visit_the_rest(void **state) {
    (void)state;
    pair pair = open_pair(write_roots);
    assert_in_range(entities_visited_to_follow_one(&pair.large), 1,
                    entities_visited_to_follow_one(&pair.small));
    close_pair(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_among_many_roots_cost_the_same),
        cmocka_unit_test(edits_among_many_children_cost_the_same),
        cmocka_unit_test(edits_of_a_level_with_references_cost_the_same),
        cmocka_unit_test(prefab_edits_cost_the_same),
        cmocka_unit_test(one_object_costs_the_same_in_a_large_prefab),
        cmocka_unit_test(a_prefab_edit_costs_in_proportion_to_its_instances),
        cmocka_unit_test(subscribing_to_a_few_entities_does_not_visit_the_rest),
        cmocka_unit_test(an_edit_that_reaches_everything_moves_every_counter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
