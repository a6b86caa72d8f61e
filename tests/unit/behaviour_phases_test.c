/* Phases, and the entities that conversion makes: primary, additional, keyed and of assets. */
#include "tests/unit/support/studio.h"

#define SET(id, path, value) \
    "{'op': 'set', 'id': '" id "', 'path': '/components/" path "', 'value': " value "}"

/* --- The order of phases --- */

#define NOTING(name)                                                  \
    static bool note_##name(ll_convert *context, const void *value) { \
        (void)value;                                                  \
        probes_note(context, #name);                                  \
        return true;                                                  \
    }
NOTING(declare)
NOTING(before)
NOTING(convert)
NOTING(after)
NOTING(export)

static void add_converter(ll_module *module, const char *type, ll_phase phase,
                          bool (*convert)(ll_convert *context, const void *value)) {
    ll_module_add_converter(module,
                            &(ll_converter_desc){.type = type, .convert = convert, .phase = phase});
}

static void add_tag(ll_module *module, const char *type, ll_phase phase,
                    bool (*convert)(ll_convert *context, const void *value)) {
    probes_add_tag(module, &(ll_converter_desc){.type = type, .convert = convert, .phase = phase});
}

static void order_module(ll_module *module) {
    add_tag(module, "Staged", LL_PHASE_EXPORT, note_export);
    add_converter(module, "Staged", LL_PHASE_CONVERT, note_convert);
    add_converter(module, "Staged", LL_PHASE_DECLARE, note_declare);
    add_converter(module, "Staged", LL_PHASE_AFTER, note_after);
    add_converter(module, "Staged", LL_PHASE_BEFORE, note_before);
}

static void each_phase_covers_the_scene_and_its_templates_before_the_next(void **state) {
    static const char ORDER[] =
        "declare declare before before convert convert after after export export";
    studio *s = *state;
    s->module = order_module;
    studio_put_scene(s, "p.scene.json", "{'id': 'root', 'components': {'Staged': {}}}");
    studio_open(s, "{'id': 'a', 'components': {'Staged': {},"
                   "'Launcher': {'prefab': 'p.scene.json'}}}");
    assert_string_equal(probes_order(), ORDER);
    author_delete(s, "a");
    author_create(s, "'components': {'Staged': {}, 'Launcher': {'prefab': 'p.scene.json'}}");
    assert_string_equal(probes_order(), ORDER);
}

static void a_converter_sees_the_output_of_earlier_phases_only(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {'hp': 5}}},"
                   "{'id': 'same', 'components': {'Probe':"
                   "{'reads': 'output', 'target': 'a', 'key': 'Health'}}},"
                   "{'id': 'later', 'components': {'Survey':"
                   "{'reads': 'output', 'target': 'a', 'key': 'Health'}}}");
    author_set(s, "a", "Health/hp", "6");
    assert_ran(s, "Survey@later");
    assert_live(s, "same", "Seen/text", "'none'");
    assert_live(s, "later", "Seen/text", "'6'");
}

/* --- What each phase allows --- */

static bool count_group(ll_convert *context, const void *value) {
    (void)value;
    const ll_list *group =
        ll_convert_output(context, ll_convert_self(context), "LinkedEntityGroup");
    probes_report(context, "%u", group ? group->count : 0);
    return true;
}

static bool count_entities(ll_convert *context, const void *value) {
    (void)value;
    const ll_guid *entities = NULL;
    probes_report(context, "%u", ll_convert_entities(context, ll_guid_parse("b"), &entities));
    return true;
}

static bool make_entity(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_entity(context, "late"), "Enemy", NULL);
    return true;
}

static bool declare_group(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_declare_group(context);
    return true;
}

static bool add_group(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_add(context, ll_convert_self(context), "LinkedEntityGroup", NULL);
    return true;
}

static void limits_module(ll_module *module) {
    add_tag(module, "Census", LL_PHASE_EXPORT, count_group);
    add_tag(module, "EarlyCensus", LL_PHASE_DECLARE, count_entities);
    add_tag(module, "AfterEntity", LL_PHASE_AFTER, make_entity);
    add_tag(module, "AfterGroup", LL_PHASE_AFTER, declare_group);
    add_tag(module, "ExportEntity", LL_PHASE_EXPORT, make_entity);
    add_tag(module, "ExportGroup", LL_PHASE_EXPORT, declare_group);
    add_tag(module, "ExportList", LL_PHASE_EXPORT, add_group);
}

static void groups_are_final_before_export(void **state) {
    studio *s = *state;
    s->module = limits_module;
    studio_open(s, "{'id': 'g', 'components': {'Census': {}, 'AfterGroup': {}}},"
                   "{'id': 'x', 'parent': 'g'}");
    assert_live(s, "g", "Seen/text", "'2'");
    author_set(s, "x", "AfterEntity", "{}");
    assert_group(s, "g", "['g', 'x', 'x#late']");
    assert_live(s, "g", "Seen/text", "'3'");
    author_unset(s, "g", "AfterGroup");
    assert_live(s, "g", "Seen/text", "'0'");
}

static void export_can_add_no_entity_or_group(void **state) {
    studio *s = *state;
    s->module = limits_module;
    studio_open(s, "{'id': 'a', 'components': {'ExportEntity': {}}},"
                   "{'id': 'b', 'components': {'ExportGroup': {}}},"
                   "{'id': 'c', 'components': {'ExportList': {}}}");
    assert_contains(studio_problems(s), "a#late comes too late: entities are final");
    assert_contains(studio_problems(s), "ExportGroup: a group is declared too late");
    assert_contains(studio_problems(s), "ExportList: a group is declared too late");
    assert_gone(s, "a#late");
    assert_lacks(s, "b", "LinkedEntityGroup");
}

static void export_can_add_components_to_an_entity_that_exists(void **state) {
    studio *s = *state;
    s->module = limits_module;
    studio_open(s, "{'id': 'a', 'components': {'ExportEntity': {}}}");
    author_set(s, "a", "Maker", "{'keys': ['late']}");
    assert_string_equal(studio_problems(s), "");
    assert_has(s, "a#late", "Enemy");
    author_unset(s, "a", "Maker");
    assert_gone(s, "a#late");
}

static void the_first_phase_sees_no_entities_whatever_the_order_of_objects(void **state) {
    studio *s = *state;
    s->module = limits_module;
    studio_open(s, "{'id': 'a'}, {'id': 'b'}, {'id': 'c'}");
    author_edit(s, SET("a", "EarlyCensus", "{}") "," SET("c", "EarlyCensus", "{}"));
    assert_live(s, "a", "Seen/text", "'0'");
    assert_live(s, "c", "Seen/text", "'0'");
}

/* --- Additional and keyed entities --- */

static bool list_entities(ll_convert *context, const void *value) {
    (void)value;
    const ll_guid *entities = NULL;
    ll_guid self = ll_convert_self(context);
    uint32_t count = ll_convert_entities(context, ll_convert_parent(context, self), &entities);
    ll_convert_add(context, self, "Roster", &(ll_list){(void *)entities, count, count});
    return true;
}

static void roster_module(ll_module *module) {
    static const ll_field_desc entity = {.kind = LL_ENTITY};
    static const ll_field_desc fields[] = {
        {.name = "value", .size = sizeof(ll_list), .kind = LL_LIST, .of = &entity}, {0}};
    ll_module_add_type(module, &(ll_type_desc){"Roster", sizeof(ll_list), .fields = fields});
    add_tag(module, "Clerk", LL_PHASE_AFTER, list_entities);
}

static void all_the_entities_of_an_object_can_be_looked_up(void **state) {
    studio *s = *state;
    s->module = roster_module;
    studio_open(s, "{'id': 'a', 'components': {'Maker': {'keys': ['z', 'b']}}},"
                   "{'id': 'c', 'parent': 'a', 'components': {'Clerk': {}}}");
    assert_live(s, "c", "Roster/value", "['a', 'a#z', 'a#b']");
    author_set(s, "a", "Health#b", "{}");
    author_set(s, "a", "Fragile", "{}");
    assert_live(s, "c", "Roster/value", "['a', 'a#z', 'a#b', 'a#part']");
    const ll_baked *owner = ll_bake_owner(ll_link_bake(s->link), ll_guid_parse("a#part"));
    assert_true(ll_guid_equal(ll_baked_guid(owner), ll_guid_parse("a")));
}

static void many_additional_entities_are_each_their_own(void **state) {
    studio *s = *state;
    ll_text keys = {0};
    for (int i = 0; i < 100; i++)
        ll_text_printf(&keys, "%s'k%d'", i ? "," : "", i);
    studio_open(s, "{'id': 'a', 'components': {'Maker': {}}}");
    author_edit(s, SET("a", "Maker/keys", "[%s]"), keys.data);
    assert_int_equal(ll_world_entity_count(s->world), 101);
    assert_live(s, "a#k99", "Mark/value", "99");
    author_edit(s, SET("a", "Maker/keys", "[%s, 'k3']"), keys.data);
    assert_contains(studio_problems(s), "Mark is added to \"a#k3\" twice");
    ll_text_free(&keys);
}

static void a_further_component_of_a_type_goes_to_a_child_entity(void **state) {
    studio *s = *state;
    studio_open(s, "{'id': 'a', 'components': {'Health': {'hp': 1}, 'Health#left': {'hp': 2},"
                   "'MeshRenderer#left': {}, 'Transform': {'position': [4, 0, 0]}}}");
    assert_string_equal(studio_problems(s), "");
    assert_lacks(s, "a", "RenderMesh");
    assert_live(s, "a#left", "Parent/value", "'a'");
    assert_live(s, "a#left", "LocalToWorld/value/12", "4");
    author_set(s, "a", "Health#left/hp", "3");
    assert_live(s, "a", "Health/hp", "1");
    assert_live(s, "a#left", "Health/hp", "3");
    author_unset(s, "a", "Health#left");
    assert_has(s, "a#left", "RenderMesh");
    author_unset(s, "a", "MeshRenderer#left");
    assert_gone(s, "a#left");
}

/* --- Assets --- */

static bool declare_file(ll_convert *context, const void *value) {
    const ll_string *file = *(const ll_string *const *)value;
    ll_convert_declare_asset(context, file);
    return strstr(ll_string_text(file), ".ogg") || ll_convert_fail(context, "that is no sound");
}

static bool refer_to_file(ll_convert *context, const void *value) {
    ll_guid entity = ll_convert_asset_entity(context, *(const ll_string *const *)value);
    ll_convert_add(context, ll_convert_self(context), "Uses", &entity);
    return true;
}

/* The file's content is the key of an additional entity, in the asset's group. */
static bool convert_asset(ll_convert *context, const void *value) {
    const ll_blob *content = ll_convert_asset(context, *(const ll_string *const *)value);
    probes_note(context, "Asset");
    ll_convert_declare_group(context);
    if (content) ll_convert_entity(context, ll_blob_data(content));
    return true;
}

static void assets_module(ll_module *module) {
    static const ll_field_desc file[] = {
        {.name = "file", .size = sizeof(const ll_string *), .kind = LL_ASSET}, {0}};
    static const ll_field_desc uses[] = {
        {.name = "value", .size = sizeof(ll_guid), .kind = LL_ENTITY}, {0}};
    ll_module_add_type(module, &(ll_type_desc){"Sound", file->size, .fields = file});
    ll_module_add_type(module, &(ll_type_desc){"LateSound", file->size, .fields = file});
    ll_module_add_type(module, &(ll_type_desc){"Uses", uses->size, .fields = uses});
    add_converter(module, "Sound", LL_PHASE_DECLARE, declare_file);
    add_converter(module, "Sound", LL_PHASE_CONVERT, refer_to_file);
    add_converter(module, "LateSound", LL_PHASE_BEFORE, declare_file);
    add_converter(module, "Asset", LL_PHASE_CONVERT, convert_asset);
}

static studio *open_sounds(void **state) {
    studio *s = *state;
    s->module = assets_module;
    memory_host_put(s->host, "hum.ogg", "low");
    studio_open(s, "{'id': 'a', 'components': {'Sound': {'file': 'hum.ogg'}}},"
                   "{'id': 'b', 'components': {'Sound': {'file': 'hum.ogg#left'}}}");
    return s;
}

static void a_declared_asset_has_one_entity_while_anything_declares_it(void **state) {
    studio *s = open_sounds(state);
    assert_ran(s, "Asset@hum.ogg:");
    assert_live(s, "hum.ogg:", "/name", "'hum.ogg'");
    assert_live(s, "hum.ogg:", "Asset/path", "'hum.ogg'");
    assert_lacks(s, "hum.ogg:", "Prefab");
    assert_live(s, "a", "Uses/value", "'hum.ogg:'");
    assert_live(s, "b", "Uses/value", "'hum.ogg:'");
    author_delete(s, "a");
    assert_alive(s, "hum.ogg:");
    author_dry_run(s, SET("b", "Sound/file", "'other.ogg'"));
    author_set(s, "b", "Sound/file", "'other.ogg'");
    assert_gone(s, "hum.ogg:");
    assert_gone(s, "hum.ogg:#low");
    assert_live(s, "b", "Uses/value", "'other.ogg:'");
}

static void an_assets_entities_follow_its_file(void **state) {
    studio *s = open_sounds(state);
    author_write_asset(s, "hum.ogg", "high");
    assert_ran(s, "Asset@hum.ogg:");
    assert_group(s, "hum.ogg:", "['hum.ogg:', 'hum.ogg:#high']");
}

static void a_failing_converter_keeps_what_it_declared(void **state) {
    studio *s = open_sounds(state);
    author_delete(s, "b");
    author_set(s, "a", "Sound/file", "'notes.txt'");
    assert_json(studio_stale(s), "['a']");
    assert_alive(s, "hum.ogg:");
    assert_gone(s, "notes.txt:");
}

static void declaring_an_asset_after_the_first_phase_says_it_is_too_late(void **state) {
    studio *s = open_sounds(state);
    author_set(s, "a", "LateSound", "{'file': 'late.ogg'}");
    assert_string_equal(studio_problems(s),
                        "error on a: cannot convert LateSound: \"late.ogg\" is declared too late: "
                        "assets can only be declared in the declare phase, which is the first\n");
    assert_gone(s, "late.ogg:");
}

/* --- Companions --- */

static bool carry_renderer(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_companion(context, "MeshRenderer");
    return true;
}

static void companions_module(ll_module *module) {
    add_tag(module, "Host", LL_PHASE_CONVERT, carry_renderer);
    add_tag(module, "OtherHost", LL_PHASE_AFTER, carry_renderer);
}

static void a_companion_is_carried_unconverted_and_follows_edits(void **state) {
    studio *s = *state;
    s->module = companions_module;
    studio_open(s, "{'id': 'a', 'components': {'Host': {}}}");
    assert_lacks(s, "a", "MeshRenderer");
    author_set(s, "a", "MeshRenderer", "{'mesh': 'sphere'}");
    assert_live(s, "a", "MeshRenderer/mesh", "'sphere'");
    assert_has(s, "a", "RenderMesh");
    author_unset(s, "a", "Host");
    assert_lacks(s, "a", "MeshRenderer");
}

static void several_may_carry_the_same_companion(void **state) {
    studio *s = *state;
    s->module = companions_module;
    studio_open(s, "{'id': 'a', 'mode': 'inject',"
                   "'components': {'Host': {}, 'OtherHost': {}, 'MeshRenderer': {}}}");
    assert_string_equal(studio_problems(s), "");
    assert_has(s, "a", "MeshRenderer");
}

static void an_emitter_is_cloned_with_its_entity_moves_with_it_and_dies_with_it(void **state) {
    const ll_query_desc emitters = {.all = {"ParticleEmitter", "LocalToWorld"}};
    studio *s = *state;
    studio_put_scene(s, "p.scene.json",
                     "{'id': 'root'},"
                     "{'id': 'jet', 'parent': 'root', 'components': {'ParticleEmitter': {}}}");
    studio_open(s, "{'id': 'l', 'components': {'Launcher': {'prefab': 'p.scene.json'}}}");
    game_instantiate(s, "p.scene.json:root", 2);
    assert_int_equal(studio_count(s, &emitters), 2);
    game_set(s, "~1", "Translation/value/0", "4");
    assert_live(s, "~1/jet", "LocalToWorld/value/12", "4");
    game_destroy(s, "~1");
    assert_int_equal(studio_count(s, &emitters), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(each_phase_covers_the_scene_and_its_templates_before_the_next),
        studio_test(a_converter_sees_the_output_of_earlier_phases_only),
        studio_test(groups_are_final_before_export),
        studio_test(export_can_add_no_entity_or_group),
        studio_test(export_can_add_components_to_an_entity_that_exists),
        studio_test(the_first_phase_sees_no_entities_whatever_the_order_of_objects),
        studio_test(all_the_entities_of_an_object_can_be_looked_up),
        studio_test(many_additional_entities_are_each_their_own),
        studio_test(a_further_component_of_a_type_goes_to_a_child_entity),
        studio_test(a_declared_asset_has_one_entity_while_anything_declares_it),
        studio_test(an_assets_entities_follow_its_file),
        studio_test(a_failing_converter_keeps_what_it_declared),
        studio_test(declaring_an_asset_after_the_first_phase_says_it_is_too_late),
        studio_test(a_companion_is_carried_unconverted_and_follows_edits),
        studio_test(several_may_carry_the_same_companion),
        studio_test(an_emitter_is_cloned_with_its_entity_moves_with_it_and_dies_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
