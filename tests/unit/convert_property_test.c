/* Seeded edits to a scene whose converters read each other across phases, declare templates and
 * assets, and fail. The studio compares the bake with a fresh one after each. */
#include <stdlib.h>

#include "tests/unit/support/random.h"
#include "tests/unit/support/studio.h"

enum { SEEDS = 6, EDITS = 150 };

#define PICK(random, list) (list)[test_below(random, LL_COUNT(list))]

/* What each file calls its objects, and how a request names them. */
static const char *const IDS[] = {"a", "b", "c", "d"};
static const char *const FILES[] = {"", "", "", "p.scene.json:", "q.scene.json:"};
static const char *const ASSETS[] = {"x.txt", "y.txt"};

static bool declare_file(ll_convert *context, const void *value) {
    ll_guid entity = ll_convert_declare_asset(context, *(const ll_string *const *)value);
    return ll_convert_active(context, ll_convert_self(context)) && !ll_guid_is_null(entity);
}

static bool convert_asset(ll_convert *context, const void *value) {
    const ll_blob *content = ll_convert_asset(context, *(const ll_string *const *)value);
    ll_convert_declare_group(context);
    if (content) ll_convert_entity(context, ll_blob_data(content));
    return true;
}

static bool export_group_size(ll_convert *context, const void *value) {
    (void)value;
    ll_guid parent = ll_convert_parent(context, ll_convert_self(context));
    const ll_list *group = ll_convert_output(context, parent, "LinkedEntityGroup");
    probe_mark size = {group ? (float)group->count : 0};
    ll_convert_add(context, ll_convert_entity(context, "k"), "Size", &size);
    return true;
}

static void phases_module(ll_module *module) {
    static const ll_field_desc file[] = {
        {.name = "file", .size = sizeof(const ll_string *), .kind = LL_ASSET}, {0}};
    static const ll_field_desc size[] = {{LL_FIELD(probe_mark, value, LL_F32)}, {0}};
    static const ll_converter_desc converters[] = {
        {.type = "Sound", .convert = declare_file, .phase = LL_PHASE_DECLARE},
        {.type = "Asset", .convert = convert_asset},
        {.type = "Census", .convert = export_group_size, .phase = LL_PHASE_EXPORT},
    };
    ll_module_add_type(module, &(ll_type_desc){"Sound", file->size, .fields = file});
    ll_module_add_type(module, &(ll_type_desc){"Size", sizeof(probe_mark), .fields = size});
    ll_module_add_type(module, &(ll_type_desc){.name = "Census"});
    for (size_t i = 0; i < LL_COUNT(converters); i++)
        ll_module_add_converter(module, &converters[i]);
}

/* Writes the rest of a `set`: a component's path, and a value for it. */
static void write_component(test_random *random, const char *other, ll_text *op) {
    static const char *const READS[] = {"health", "parent",  "children", "name",    "active",
                                        "matrix", "content", "output",   "entities"};
    static const char *const KEYS[] = {"", "'k'", "'j', 'k'"};
    static const char *const OUTPUTS[] = {"Mark", "Health", "Translation"};
    static const char *const PREFABS[] = {"null", "'p.scene.json'", "'q.scene.json'"};
    int number = (int)test_below(random, 4) - 1;
    const char *asset = PICK(random, ASSETS);
    const char *text = NULL;
    switch (test_below(random, 9)) {
    case 0:
        ll_text_printf(op, "Health', 'value': {'hp': %d, 'guard': '%s#k'}", number, other);
        break;
    case 1: ll_text_printf(op, "Fragile', 'value': {'value': %d}", number); break;
    case 2: ll_text_printf(op, "Launcher', 'value': {'prefab': %s}", PICK(random, PREFABS)); break;
    case 3: ll_text_printf(op, "Sound', 'value': {'file': '%s'}", asset); break;
    case 4: ll_text_add(op, "Census', 'value': {}"); break;
    case 5: ll_text_printf(op, "Transform/position/0', 'value': %d", number); break;
    case 6:
        ll_text_printf(op, "Maker', 'value': {'keys': [%s], 'group': %s}", PICK(random, KEYS),
                       number > 0 ? "true" : "false");
        break;
    default:
        text = PICK(random, READS);
        ll_text_printf(
            op, "%s', 'value': {'reads': '%s', 'target': '%s', 'asset': '%s', 'key': '%s'}",
            number > 0 ? "Survey" : "Probe#k", text, other, asset, PICK(random, OUTPUTS));
    }
}

static void write_op(test_random *random, ll_text *op) {
    static const char *const TYPES[] = {"Health", "Fragile", "Launcher", "Sound", "Maker"};
    static const char *const SWITCHES[] = {
        "/active', 'value': false",  "/active', 'value': true",    "/mode', 'value': 'stop'",
        "/mode', 'value': 'inject'", "/mode', 'value': 'convert'", "/mode', 'value': 'convert'"};
    const char *file = PICK(random, FILES);
    char other[32];
    (void)snprintf(other, sizeof other, "%s%s", file, PICK(random, IDS));
    ll_text_printf(op, "{'id': '%s%s', 'op': ", file, PICK(random, IDS));
    uint32_t kind = test_below(random, 16);
    if (kind == 0) {
        ll_text_add(op, "'delete'");
    } else if (kind < 4) {
        ll_text_printf(op, "'create', 'parent': '%s'", other);
    } else if (kind == 4 && !file[0]) {
        ll_text_add(op, "'create'");
    } else if (kind < 6) {
        ll_text_printf(op, "'move', 'parent': '%s'", other);
    } else if (kind < 8) {
        ll_text_printf(op, "'set', 'path': '%s", PICK(random, SWITCHES));
    } else if (kind == 8) {
        ll_text_printf(op, "'unset', 'path': '/components/%s'", PICK(random, TYPES));
    } else {
        ll_text_add(op, "'set', 'path': '/components/");
        write_component(random, other, op);
    }
    ll_text_char(op, '}');
}

/* Returns how many edits were accepted. */
static uint64_t edit_randomly(studio *s, uint64_t seed) {
    static const char *const CONTENTS[] = {"one", "two", NULL};
    static const char TREE[] =
        "{'id': 'a'}, {'id': 'b', 'parent': 'a'}, {'id': 'c', 'parent': 'b'}";
    test_random random = {seed};
    studio_put_scene(s, "p.scene.json", TREE);
    studio_put_scene(s, "q.scene.json", TREE);
    studio_open(s, TREE);
    author_create(s, "'id': 'e', 'parent': 'b', 'prefab': 'p.scene.json'");
    uint64_t applied = 0;
    for (int i = 0; i < EDITS; i++) {
        ll_text ops = {0};
        for (uint32_t left = 1 + test_below(&random, 3) / 2; left > 0; left--) {
            write_op(&random, &ops);
            if (left > 1) ll_text_char(&ops, ',');
        }
        applied += author_try(s, ops.data, test_below(&random, 6) == 0);
        ll_text_free(&ops);
        const char *asset = PICK(&random, ASSETS);
        if (i % 10 == 0) author_write_asset(s, asset, PICK(&random, CONTENTS));
    }
    uint64_t patched = ll_world_hash(s->world);
    ll_link_set_state(s->link, LL_STOPPED);
    assert_int_equal(ll_world_hash(s->world), patched);
    return applied;
}

/* LIVELINK_SEEDS asks for a longer search. */
static void tracked_reads_keep_every_phase_equal_to_a_fresh_conversion(void **state) {
    studio *s = *state;
    s->module = phases_module;
    const char *wanted = getenv("LIVELINK_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : SEEDS;
    uint64_t applied = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++)
        applied += edit_randomly(s, seed);
    assert_true(applied > seeds * EDITS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(tracked_reads_keep_every_phase_equal_to_a_fresh_conversion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
