#include "tests/unit/support/random_edits.h"

#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/test.h"

static const char *const FILES[][2] = {
    {"main.scene.json",
     "{'livelink': 1, 'types': {"
     "'Link': {'to': 'entity', 'all': {'type': 'list', 'of': 'entity'}, 'n': 'i32'},"
     "'Maker': {'what': 'prefab'}}, 'objects': [\n"
     "{'id': 'b', 'parent': 'a', 'components': {'Link': {'to': 'c'}, 'Spin': {}}},\n"
     "{'id': 'a', 'components': {'Survey': {}, 'Maker': {'what': 'parts/tank.scene.json'}}},\n"
     "{'id': 'c', 'prefab': 'parts/tank.scene.json', 'overrides': {'turret/barrel': "
     "{'/components/Transform/position/1': 2}}},\n"
     "{'id': 'd', 'parent': 'c/turret', 'components': {'Bounce': {}, 'Late': {'x': 1}}},\n"
     "{'id': 'e', 'prefab': 'heavy.scene.json'}]}"},
    {"parts/turret.scene.json",
     "{'livelink': 1, 'objects': [{'id': 'base', 'components': {'Link': {'to': 'barrel'}}},"
     "{'id': 'barrel', 'parent': 'base', 'components': {'Survey': {'extras': 1}}}]}"},
    {"parts/tank.scene.json",
     "{'livelink': 1, 'objects': [{'id': 'hull', 'components': {'MeshRenderer': {}}},"
     "{'id': 'turret', 'parent': 'hull', 'prefab': 'turret.scene.json'},"
     "{'id': 'flag', 'parent': 'hull', 'active': false, 'components': "
     "{'Link': {'to': 'turret/barrel', 'all': ['hull', 'flag']}}}]}"},
    {"heavy.scene.json",
     "{'livelink': 1, 'objects': [{'id': 'heavy', 'prefab': 'parts/tank.scene.json', "
     "'overrides': {'flag': null}}, {'id': 'armour', 'parent': 'heavy/turret'}]}"},
    {"late.scene.json", "{'livelink': 1, 'types': {'Late': {'x': 'f32'}}, 'objects': ["
                        "{'id': 'late', 'components': {'Maker': {'what': 'late.scene.json'}}}]}"},
};

static const char *const PREFAB_ROOTS[] = {"parts/turret.scene.json:base",
                                           "parts/tank.scene.json:hull", "heavy.scene.json:heavy"};

static void unquote(char *text) {
    for (; *text; text++)
        if (*text == '\'') *text = '"';
}

void random_project_put(ll_host *host) {
    for (size_t i = 0; i < LL_COUNT(FILES); i++) {
        ll_text text = {0};
        ll_text_add(&text, FILES[i][1]);
        unquote(text.data);
        memory_host_put(host, FILES[i][0], text.data);
        ll_text_free(&text);
    }
}

typedef struct survey {
    uint32_t extras;
    bool group;
} survey;

typedef struct findings {
    ll_vec3 where;
    uint32_t sum;
} findings;

static bool convert_survey(ll_convert *context, const void *value) {
    const survey *settings = value;
    ll_guid self = ll_convert_self(context);
    ll_mat4 world = ll_convert_world_matrix(context, self);
    findings found = {{world.m[12], world.m[13], world.m[14]}, 0};
    const ll_guid *children = NULL;
    for (uint32_t i = ll_convert_children(context, self, &children); i-- > 0;)
        found.sum = found.sum * 31 + (uint32_t)strlen(ll_convert_name(context, children[i])) +
                    2 * ll_convert_active(context, children[i]) +
                    4 * (ll_convert_read(context, children[i], "Spin") != NULL);
    ll_convert_add(context, self, "Findings", &found);
    for (uint32_t i = 0; i < settings->extras; i++)
        ll_convert_add(context, ll_convert_entity(context, i ? "y" : "x"), "Findings", &found);
    if (settings->group) ll_convert_declare_group(context);
    return true;
}

static bool export_survey(ll_convert *context, const void *value) {
    (void)value;
    ll_guid self = ll_convert_self(context);
    ll_guid parent = ll_convert_parent(context, self);
    const ll_guid *entities = NULL;
    const ll_list *group = ll_convert_output(context, parent, "LinkedEntityGroup");
    uint32_t total =
        ll_convert_entities(context, parent, &entities) + (group ? 10 * group->count : 0);
    ll_convert_add(context, self, "Total", &total);
    return true;
}

void random_project_module(ll_module *module) {
    static const ll_field_desc SURVEY[] = {
        {LL_FIELD(survey, extras, LL_U32), .max = "2"}, {LL_FIELD(survey, group, LL_BOOL)}, {0}};
    static const ll_field_desc FINDINGS[] = {
        {LL_FIELD(findings, where, LL_VEC3)}, {LL_FIELD(findings, sum, LL_U32)}, {0}};
    static const ll_field_desc TOTAL[] = {{.name = "value", .kind = LL_U32}, {0}};
    static const ll_type_desc TYPES[] = {
        {"Survey", sizeof(survey), SURVEY, .flags = LL_TYPE_AUTHORING_ONLY},
        {"Findings", sizeof(findings), FINDINGS, .flags = LL_TYPE_RUNTIME_ONLY},
        {"Total", sizeof(uint32_t), TOTAL, .flags = LL_TYPE_RUNTIME_ONLY},
    };
    for (size_t i = 0; i < LL_COUNT(TYPES); i++)
        ll_module_add_type(module, &TYPES[i]);
    ll_module_add_converter(module, &(ll_converter_desc){"Survey", .convert = convert_survey});
    ll_module_add_converter(
        module, &(ll_converter_desc){"Survey", .convert = export_survey, .phase = LL_PHASE_EXPORT});
}

ll_link *random_project_open(const ll_host *host) {
    static ll_module_fn *const MODULES[] = {random_project_module, NULL};
    ll_diagnostics problems = {0};
    ll_link *link =
        ll_link_open(&(ll_link_desc){host, "main.scene.json", .modules = MODULES}, &problems);
    LL_VEC_EACH (const ll_diagnostic, problem, &problems.list) {
        print_error("%s:%u: %s\n", problem->error.file, problem->error.line,
                    problem->error.message);
    }
    ll_diagnostics_free(&problems);
    assert_non_null(link);
    return link;
}

void random_project_each(const ll_link *link, void (*visit)(void *context, const ll_object *object),
                         void *context) {
    const ll_scene *scene = ll_link_scene(link);
    for (size_t i = 0; i <= LL_COUNT(PREFAB_ROOTS); i++) {
        const ll_object *each = i == 0 ? ll_scene_first_child(scene, NULL)
                                       : ll_scene_find(scene, ll_guid_parse(PREFAB_ROOTS[i - 1]));
        for (; each; each = ll_object_walk(each, NULL))
            visit(context, each);
    }
}

typedef struct dice {
    test_random *random;
    const ll_pool *pool;
    LL_VEC(const ll_object *) objects;
    ll_text *out;
} dice;

static void list_object(void *context, const ll_object *object) {
    ll_vec_push(&((dice *)context)->objects, object);
}

#define PICK(roll, array) (array)[test_below((roll)->random, LL_COUNT(array))]

/* Mostly one from the same file as `near`, if that is given. */
static const ll_object *pick_object(const dice *roll, const ll_object *near) {
    const ll_object *object = NULL;
    for (int tries = 0; tries < 6 && roll->objects.count > 0; tries++) {
        object = roll->objects.items[test_below(roll->random, roll->objects.count)];
        if (!near || ll_object_prefab_root(object) == ll_object_prefab_root(near)) break;
    }
    return object;
}

static void add_id(const dice *roll, const ll_object *object, const char *suffix) {
    char id[LL_GUID_BYTES_MAX] = "a";
    if (object) ll_guid_spell(roll->pool, ll_object_guid(object), id);
    ll_text_printf(roll->out, "'%s%s'", id, suffix);
}

/* In a template, '@' is the subject's id, '&' another object's, '%' a reference, '?' a digit, '!' a
 * boolean, '*' a prefab and '^' a new id. */
static void expand(const dice *roll, const char *template, const ll_object *subject) {
    static const char *const NEW_IDS[] = {"'f'", "'g'", "'h'",    "'i'",
                                          "'j'", "'b'", "'flag'", "null"};
    static const char *const SUFFIXES[] = {"", "", "", "#x", "/turret"};
    for (const char *at = template; *at; at++) {
        if (*at == '@')
            add_id(roll, subject, "");
        else if (*at == '&')
            add_id(roll, pick_object(roll, subject), "");
        else if (*at == '%')
            add_id(roll, pick_object(roll, subject), PICK(roll, SUFFIXES));
        else if (*at == '?')
            ll_text_printf(roll->out, "%u", test_below(roll->random, 3));
        else if (*at == '!')
            ll_text_add(roll->out, test_below(roll->random, 3) ? "true" : "false");
        else if (*at == '*')
            ll_text_printf(roll->out, "'%s'", FILES[1 + test_below(roll->random, 4)][0]);
        else if (*at == '^')
            ll_text_add(roll->out, PICK(roll, NEW_IDS));
        else
            ll_text_char(roll->out, *at);
    }
}

#define SET(path, value) "{'op': 'set', 'id': @, 'path': '" path "', 'value': " value "}"
#define AT(op, path) "{'op': '" op "', 'id': @, 'path': '" path "'}"

static const char *const OPS[] = {
    SET("/name", "'n?'"),
    SET("/active", "!"),
    SET("/mode", "'stop'"),
    SET("/mode", "'inject'"),
    AT("unset", "/mode"),
    AT("unset", "/mode"),
    AT("unset", "/active"),
    SET("/components/Transform/position/?", "?.5"),
    SET("/components/Transform/position", "[?, ?, ?]"),
    SET("/components/Transform/rotation", "[0, 1?0, 0]"),
    SET("/components/Transform/scale", "[1, 1.?, 1]"),
    AT("unset", "/components/Transform/position/?"),
    AT("unset", "/components/Transform/scale"),
    SET("/components/Link", "{'to': %, 'all': [%, %]}"),
    SET("/components/Link#more", "{'to': %}"),
    SET("/components/Link/to", "%"),
    SET("/components/Link/all/-", "%"),
    AT("unset", "/components/Link/all/0"),
    AT("unset", "/components/Link"),
    SET("/components/Spin", "{'speed': ?, '$enabled': !}"),
    AT("unset", "/components/Spin"),
    SET("/components/MeshRenderer", "{'mesh': 'art/rock.glb#?', 'color': [?, 0, 0, 1]}"),
    SET("/components/Survey", "{'extras': ?, 'group': !}"),
    AT("unset", "/components/Survey"),
    SET("/components/Maker", "{'what': *}"),
    AT("unset", "/components/Maker"),
    "{'op': 'create', 'id': ^}",
    "{'op': 'create', 'id': ^, 'parent': @, 'components': {'Link': {'to': %}}}",
    "{'op': 'create', 'id': ^, 'parent': @, 'before': &}",
    "{'op': 'create', 'id': ^, 'parent': @, 'prefab': *}",
    "{'op': 'delete', 'id': @}",
    "{'op': 'delete', 'id': @}",
    "{'op': 'move', 'id': @, 'parent': &, 'keepWorld': !}",
    "{'op': 'move', 'id': @, 'parent': null}",
    "{'op': 'move', 'id': @, 'parent': null, 'before': &}",
    "{'op': 'duplicate', 'id': @}",
    "{'op': 'revert', 'id': @}",
    AT("revert", "/components/Transform/position/?"),
    AT("revert", "/components/Link"),
    "{'op': 'apply', 'id': @}",
    AT("apply", "/components/Transform/position"),
    "{'op': 'makePrefab', 'id': @, 'prefab': 'made/m??.scene.json'}",
};

cJSON *random_ops(test_random *random, const ll_link *link, bool spoil) {
    enum { OBJECTS_WANTED = 80 };
    ll_text text = {0};
    dice roll = {random, ll_world_pool(ll_link_world(link)), .out = &text};
    random_project_each(link, list_object, &roll);
    bool crowded = roll.objects.count > OBJECTS_WANTED;
    ll_text_char(&text, '[');
    for (uint32_t left = 1 + test_below(random, 5) / 2; left > 0; left--) {
        const char *op = PICK(&roll, OPS);
        expand(&roll, crowded && strstr(op, "prefab") ? "{'op': 'delete', 'id': @}" : op,
               pick_object(&roll, NULL));
        if (left > 1) ll_text_char(&text, ',');
    }
    ll_text_add(&text, spoil ? ", {'op': 'delete', 'id': 'nobody'}]" : "]");
    unquote(text.data);
    ll_error error;
    cJSON *ops = ll_json_parse((ll_span){text.data, text.size}, &error);
    assert_non_null(ops);
    ll_text_free(&text);
    ll_vec_free(&roll.objects);
    return ops;
}
