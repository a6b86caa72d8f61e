/* Seeded properties of subscenes: however they were edited, streamed, opened and closed on the way,
 * the world ends as the saved files give it; and no bytes make a section unsafe to load. */
#include <stdlib.h>

#include "diff/subscenes/image.h"
#include "diff/subscenes/streamer.h"
#include "tests/unit/support/district.h"
#include "tests/unit/support/random.h"
#include "world/base/pool.h"
#include "world/ecs/entity_json.h"
#include "world/ecs/snapshot.h"
#include "world/scene/subscenes.h"

enum { SEEDS = 8, MOVES = 150, IDS = 14, SECTIONS = 3, MUTATIONS = 3000 };

static const char *const HOLDERS[] = {"east", "west"};

static void open_town(studio *s) {
    studio_put_scene(s, "lamp.scene.json",
                     "{'id': 'lamp', 'components': {'Health': {'guard': 'bulb'}}},"
                     "{'id': 'bulb', 'parent': 'lamp', 'components': {'MeshRenderer': {}}}");
    studio_put_scene(s, "east.scene.json",
                     "{'id': 'o0', 'components': {'Inventory': {}, 'Light': {'shadows': true},"
                     "'Health': {'squad': ['o1', 'o2']}}},"
                     "{'id': 'o1', 'parent': 'o0', 'prefab': 'lamp.scene.json'},"
                     "{'id': 'o2', 'components': {'Section': {'number': 1}, 'Static': {}}}");
    studio_put_scene(s, "west.scene.json",
                     "{'id': 'o3', 'components': {'Launcher': {'prefab': 'lamp.scene.json'}}}");
    studio_open(s,
                SUBSCENE("east", "") "," SUBSCENE(
                    "west", "") ",{'id': 'o4'},"
                                "{'id': 'settings', 'components': {'Streaming': {'budget': 1}}}");
    s->played = true;
}

/* Only roots get a section: a child whose parent unloads is the game's from then on. */
static void write_op(test_random *random, ll_text *op) {
    uint32_t id = test_below(random, IDS), other = test_below(random, IDS);
    const char *holder = HOLDERS[test_below(random, 2)];
    static const char set[] = "{'op': 'set', 'id': 'o%u', 'path': '%s', 'value': ";
    switch (test_below(random, 12)) {
    case 0: ll_text_printf(op, "{'op': 'create', 'id': 'o%u', 'parent': 'o%u'}", id, other); break;
    case 1:
        ll_text_printf(op,
                       "{'op': 'create', 'id': 'o%u', 'parent': '%s', 'prefab': 'lamp.scene.json'}",
                       id, holder);
        break;
    case 2: ll_text_printf(op, "{'op': 'delete', 'id': 'o%u'}", id); break;
    case 3: ll_text_printf(op, "{'op': 'move', 'id': 'o%u', 'parent': '%s'}", id, holder); break;
    case 4: ll_text_printf(op, "{'op': 'move', 'id': 'o%u', 'parent': null}", id); break;
    case 5:
        ll_text_printf(op, "{'op': 'move', 'id': 'o%u', 'parent': '%s'},", id, holder);
        ll_text_printf(op, set, id, "/components/Section");
        ll_text_printf(op, "{'number': %u}}", other % SECTIONS);
        break;
    case 6:
        ll_text_printf(op, set, id, "/components/Health");
        ll_text_printf(op, "{'guard': 'o%u'}}", other);
        break;
    case 7:
        ll_text_printf(op, set, id, "/components/Transform/position/0");
        ll_text_printf(op, "%u}", other);
        break;
    case 8:
        ll_text_printf(op, set, id, "/components/Static");
        ll_text_printf(op, "{'$enabled': %s}}", other % 2 ? "true" : "false");
        break;
    case 9: ll_text_printf(op, "{'op': 'close', 'id': '%s'}", holder); break;
    default: ll_text_printf(op, "{'op': 'open', 'id': '%s'}", holder);
    }
}

static ll_entity section_of(const studio *s, uint32_t index) {
    return ll_world_find(s->world, ll_section_guid(HOLDERS[index % 2], index / 2));
}

static void request(studio *s, uint32_t index, bool loaded) {
    ll_entity_set(s->world, section_of(s, index), ll_world_type(s->world, "LoadRequest"), &loaded);
    ll_world_settle(s->world);
}

static void go_through_snapshot(studio *s) {
    ll_text snapshot = {0};
    ll_error error;
    ll_snapshot_save(s->world, &snapshot);
    assert_true(ll_snapshot_load(s->world, (ll_span){snapshot.data, snapshot.size}, &error));
    ll_text_free(&snapshot);
}

static void make_move(studio *s, test_random *random, ll_text *log) {
    uint32_t kind = test_below(random, 12);
    ll_text ops = {0};
    if (kind < 6) {
        write_op(random, &ops);
        if (test_below(random, 4) == 0) write_op(random, (ll_text_char(&ops, ','), &ops));
        if (author_try(s, ops.data, kind == 0) && kind) ll_text_printf(log, "%s\n", ops.data);
    } else if (kind < 8) {
        request(s, test_below(random, 2 * SECTIONS), test_below(random, 2));
    } else if (kind < 10) {
        district_step(s);
    } else {
        (kind == 10 ? district_save : go_through_snapshot)(s);
    }
    ll_text_free(&ops);
}

/* Sections keep the bounds and the demands that they came by, so they are left out. */
static void describe_world(const studio *s, ll_text *out) {
    static const char *const ENDS[] = {"", "/bulb"};
    for (uint32_t i = 0; i < IDS * LL_COUNT(ENDS); i++) {
        ll_text guid = {0};
        ll_text_printf(&guid, "o%u%s", i / 2, ENDS[i % 2]);
        ll_text_char(out, '\n');
        ll_entity_write_json(s->world, studio_entity(s, guid.data), NULL, 0, out);
        ll_text_free(&guid);
    }
}

static void the_world_ends_as_the_saved_files_give_it(void **state) {
    studio *s = *state;
    const char *wanted = getenv("LIVELINK_SEEDS");
    for (uint64_t seed = 1; seed <= (wanted ? strtoull(wanted, NULL, 10) : SEEDS); seed++) {
        test_random random = {seed};
        ll_text log = {0}, live = {0}, fresh = {0};
        open_town(s);
        for (int i = 0; i < MOVES; i++)
            make_move(s, &random, &log);
        for (uint32_t i = 0; i < 2 * SECTIONS; i++)
            request(s, i, true);
        district_settle(s);
        describe_world(s, &live);
        district_save(s);
        studio_save_and_reopen(s);
        describe_world(s, &fresh);
        if (strcmp(live.data, fresh.data) != 0) {
            (void)fprintf(stderr, "%s\nlive:%s\nfresh:%s\n", log.data, live.data, fresh.data);
            fail_msg("seed %llu", (unsigned long long)seed);
        }
        ll_text_free(&log);
        ll_text_free(&live);
        ll_text_free(&fresh);
    }
}

static void insert(void *world, const ll_batch *batch) {
    ll_world_insert(world, batch);
}

/* The checksum is made good again, as a tool that wrote it wrongly would. */
static void any_bytes_are_refused_or_load_into_a_sound_world(void **state) {
    studio *s = *state;
    open_town(s);
    ll_catalog *catalog = ll_link_catalog(s->link);
    const ll_mount *east = ll_mounts_find(&catalog->mounts, ll_guid_parse("east"));
    ll_error error;
    ll_world *world = ll_world_create(&(ll_world_desc){.schema = ll_link_schema(s->link)}, &error);
    test_random random = {1};
    uint32_t refused = 0;
    for (int i = 0; i < MUTATIONS; i++) {
        ll_text file = {0};
        assert_true(ll_catalog_read(catalog, east, LL_BAKED_SECTION,
                                    east->manifest->sections.items[0].file, &file, &error));
        for (uint32_t changes = 1 + test_below(&random, 3); changes > 0; changes--)
            file.data[LL_SEAL_BYTES + test_below(&random, (uint32_t)file.size - LL_SEAL_BYTES)] =
                (char)test_below(&random, i % 2 ? 8 : 256);
        ll_image *image = ll_image_open(&file, ll_link_schema(s->link), &error);
        refused += !image;
        while (image && ll_image_progress(image) < ll_image_entities(image))
            ll_image_next(image, NULL, 0, insert, world);
        ll_image_close(image);
        if (!ll_world_validate(world, &error)) fail_msg("%s", error.message);
        ll_world_clear(world);
    }
    assert_in_range(refused, MUTATIONS / 10, MUTATIONS - MUTATIONS / 10);
    ll_world_destroy(world);
}

/* An image takes the counts for all its rows ahead, and must give back those that it does not use.
 */
static void an_image_read_in_any_order_leaves_the_pool_as_it_was(void **state) {
    studio *s = *state;
    open_town(s);
    ll_catalog *catalog = ll_link_catalog(s->link);
    const ll_mount *east = ll_mounts_find(&catalog->mounts, ll_guid_parse("east"));
    ll_error error;
    ll_pool *pool = ll_pool_create();
    ll_schema *schema = ll_schema_create(pool);
    uint32_t before = ll_pool_count(pool), inserted = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        test_random random = {seed};
        ll_world *world = ll_world_create(&(ll_world_desc){.schema = schema}, &error);
        ll_text file = {0};
        assert_true(ll_catalog_read(catalog, east, LL_BAKED_SECTION,
                                    east->manifest->sections.items[0].file, &file, &error));
        ll_image *image = ll_image_open(&file, schema, &error);
        for (uint32_t moves = test_below(&random, 8); moves > 0; moves--) {
            if (test_below(&random, 2))
                ll_image_seek(image, test_below(&random, ll_image_entities(image) + 1));
            else if (ll_image_progress(image) < ll_image_entities(image))
                ll_image_next(image, NULL, 0, insert, world);
        }
        ll_image_close(image);
        if (!ll_world_validate(world, &error)) fail_msg("%s", error.message);
        inserted += ll_world_entity_count(world);
        ll_world_destroy(world);
        assert_int_equal(ll_pool_count(pool), before);
    }
    assert_true(inserted > 100);
    ll_schema_destroy(schema);
    ll_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(the_world_ends_as_the_saved_files_give_it),
        studio_test(an_image_read_in_any_order_leaves_the_pool_as_it_was),
        studio_test(any_bytes_are_refused_or_load_into_a_sound_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
