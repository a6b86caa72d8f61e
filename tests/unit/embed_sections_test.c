/* A game that opens what was baked for shipping, with none of the scene files. */
#include <stdio.h>
#include <unistd.h>

#include "tests/unit/support/embedded.h"

#include "diff/subscenes/package.h"
#include "server/project.h"

static const char MAIN[] =
    "{\"livelink\": 1, \"objects\": [{\"id\": \"eye\", \"components\": {\"Viewer\": {}}},"
    "{\"id\": \"near\", \"components\": {\"SubScene\": {\"scene\": \"near.scene.json\"}}},"
    "{\"id\": \"far\", \"components\": {\"SubScene\": {\"scene\": \"far.scene.json\"}}}]}";
static const char NEAR[] =
    "{\"livelink\": 1, \"objects\": ["
    "{\"id\": \"a\", \"components\": {\"Cargo\": {\"tons\": 3, \"kind\": \"ore\"}}},"
    "{\"id\": \"b\", \"components\": {\"Cargo\": {\"tons\": 4}}}]}";
static const char FAR[] = "{\"livelink\": 1, \"objects\": [{\"id\": \"tower\", \"components\": "
                          "{\"Transform\": {\"position\": [5000, 0, 0]}}}]}";

typedef struct old_cargo {
    int32_t tons, kind;
} old_cargo;

static void old_module(ll_module *module) {
    static const char *const kinds[] = {"grain", "ore", NULL};
    static const ll_field_desc fields[] = {{LL_FIELD(old_cargo, tons, LL_I32)},
                                           {LL_FIELD(old_cargo, kind, LL_ENUM), .values = kinds},
                                           {0}};
    ll_module_add_type(module, &(ll_type_desc){"Cargo", sizeof(old_cargo), .fields = fields});
}

typedef struct new_cargo {
    int32_t kind;
    bool sealed;
    double weight;
} new_cargo;

static void new_module(ll_module *module) {
    static const char *const kinds[] = {"ore", "oil", "grain", NULL};
    static const ll_field_desc fields[] = {
        {LL_FIELD(new_cargo, kind, LL_ENUM), .values = kinds},
        {LL_FIELD(new_cargo, sealed, LL_BOOL), .initial = "true"},
        {LL_FIELD(new_cargo, weight, LL_F64), .was = "tons"},
        {0}};
    ll_module_add_type(
        module, &(ll_type_desc){"Cargo", sizeof(new_cargo), fields, .flags = LL_TYPE_SHARED});
}

static ll_module_fn *const OLD[] = {old_module, NULL}, *const NEW[] = {new_module, NULL};

/* Returns the path of a subscene's one section, within the project. */
static ll_path bake(embedded *it, const char *subscene) {
    embedded_write(it, EMBEDDED_SCENE, MAIN);
    embedded_write(it, "near.scene.json", NEAR);
    embedded_write(it, "far.scene.json", FAR);
    ll_project project;
    ll_diagnostics problems = {0};
    assert_true(ll_project_find(&project, it->scene, NULL, &it->error));
    ll_link *link = ll_link_open(
        &(ll_link_desc){&project.disk.host, EMBEDDED_SCENE, .modules = OLD}, &problems);
    ll_save_file index = {.path = {"game.baked"}};
    ll_section_folder sections;
    ll_map written = {0};
    ll_section_folder_init(&sections, &project.disk, index.path.text);
    assert_true(ll_package_write(ll_link_catalog(link), ll_link_bake(link), &sections.store,
                                 &index.content, &written, &(ll_package_totals){0}, &it->error));
    assert_true(ll_disk_save(&project.disk, &(ll_save){.files = {&index, 1, 1}}, &it->error));

    const ll_mount *mount = ll_mounts_find(&ll_link_catalog(link)->mounts, ll_guid_parse(subscene));
    ll_path path;
    (void)snprintf(
        path.text, sizeof path.text, "game.sections/%s",
        ll_baked_file_name(LL_BAKED_SECTION, mount->manifest->sections.items[0].file).text);
    ll_link_close(link);
    ll_map_free(&written);
    ll_text_free(&index.content);
    const char *const sources[] = {EMBEDDED_SCENE, "near.scene.json", "far.scene.json"};
    for (size_t i = 0; i < LL_COUNT(sources); i++)
        assert_int_equal(unlink(embedded_path(it, sources[i])), 0);
    return path;
}

static ll_game *open_package(embedded *it, ll_module_fn *const *modules, bool waits) {
    ll_game_desc desc = embedded_desc(it, modules);
    desc.scene = embedded_path(it, "game.baked");
    desc.waits_for_sections = waits;
    return it->game = ll_game_open(&desc, &it->error);
}

static const void *value_of(const embedded *it, const char *guid, const char *type) {
    const ll_world *world = ll_game_world(it->game);
    return ll_entity_get(world, ll_world_find(world, ll_guid_parse(guid)),
                         ll_world_type(world, type));
}

static void fly_far(const embedded *it) {
    ll_world *world = ll_game_world(it->game);
    ll_entity_set(world, ll_world_find(world, ll_guid_parse("eye")),
                  ll_world_type(world, "Translation"), &(ll_vec3){5000, 0, 0});
}

static void a_package_streams_while_the_game_ticks(void **state) {
    embedded *it = *state;
    bake(it, "far");
    assert_non_null(open_package(it, OLD, false));
    assert_int_equal(((const old_cargo *)value_of(it, "a", "Cargo"))->tons, 3);
    assert_null(value_of(it, "tower", "SceneTag"));
    fly_far(it);
    for (int waited_ms = 0; !value_of(it, "tower", "SceneTag"); waited_ms++) {
        assert_true(waited_ms < 30000);
        ll_game_tick(it->game);
        usleep(1000);
    }
    assert_null(value_of(it, "a", "Cargo"));
}

static void values_carry_over_to_a_type_that_has_changed_since(void **state) {
    embedded *it = *state;
    bake(it, "far");
    assert_non_null(open_package(it, NEW, true));
    const new_cargo *a = value_of(it, "a", "Cargo"), *b = value_of(it, "b", "Cargo");
    assert_true(a->weight == 3 && a->kind == 0 && a->sealed);
    assert_true(b->weight == 4 && b->kind == 2);
}

static void a_package_that_needs_a_missing_module_does_not_open(void **state) {
    embedded *it = *state;
    bake(it, "far");
    assert_null(open_package(it, NULL, true));
    assert_holds(it->error.message, "the type \"Cargo\", which none of the game's modules defines");
}

static void a_damaged_section_that_is_wanted_at_once_keeps_the_game_from_opening(void **state) {
    embedded *it = *state;
    ll_path section = bake(it, "near");
    assert_int_equal(truncate(embedded_path(it, section.text), 40), 0);
    assert_null(open_package(it, OLD, true));
    assert_holds(it->error.message, "section 0 of the subscene \"near\" does not load");
    assert_holds(it->error.message, section.text);
    assert_holds(it->error.message, "its checksum is wrong");
}

static void one_that_is_wanted_later_is_reported_and_the_game_goes_on(void **state) {
    embedded *it = *state;
    ll_path section = bake(it, "far");
    embedded_write(it, section.text, "something else");
    assert_non_null(open_package(it, OLD, true));
    fly_far(it);
    ll_game_tick(it->game);
    assert_holds(ll_text_string(&it->heard), "it is not a baked section");
    const ll_section_state *far = value_of(it, "far#section-0", "SectionState");
    assert_int_equal(far->state, LL_SECTION_FAILED);
    assert_int_equal(ll_game_tick(it->game), 1);
}

static bool convert_slowly(ll_convert *context, const void *value) {
    (void)context, (void)value;
    enum { LONGER_THAN_PROGRESS_WAITS_US = 600000 };
    return usleep(LONGER_THAN_PROGRESS_WAITS_US) == 0;
}

static void slow_module(ll_module *module) {
    old_module(module);
    ll_module_add_converter(module, &(ll_converter_desc){"Cargo", .convert = convert_slowly});
}

static void hear_progress(void *context, const char *line) {
    ll_text_add(&((embedded *)context)->reply, line);
}

static void a_long_bake_is_progress_and_no_problem(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, MAIN);
    embedded_write(it, "near.scene.json", NEAR);
    embedded_write(it, "far.scene.json", FAR);
    ll_game_desc desc = embedded_desc(it, (ll_module_fn *const[]){slow_module, NULL});
    desc.progress = hear_progress;
    assert_non_null(it->game = ll_game_open(&desc, &it->error));
    assert_holds(it->reply.data, "(2 of 2)");
    assert_string_equal(ll_text_string(&it->heard), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMBEDDED_TEST(a_package_streams_while_the_game_ticks),
        EMBEDDED_TEST(values_carry_over_to_a_type_that_has_changed_since),
        EMBEDDED_TEST(a_package_that_needs_a_missing_module_does_not_open),
        EMBEDDED_TEST(a_damaged_section_that_is_wanted_at_once_keeps_the_game_from_opening),
        EMBEDDED_TEST(a_long_bake_is_progress_and_no_problem),
        EMBEDDED_TEST(one_that_is_wanted_later_is_reported_and_the_game_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
