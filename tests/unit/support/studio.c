#include "tests/unit/support/studio.h"

#include <stdlib.h>

#include "diff/live_edit.h"
#include "world/base/pointer.h"
#include "world/ecs/entity_json.h"
#include "world/scene/save.h"

static const char TYPES[] =
    "'Health': {'hp': {'type': 'f32', 'default': 100}, 'armor': {'type': 'f32'},"
    " 'guard': {'type': 'entity'}, 'squad': {'type': 'list', 'of': {'type': 'entity'}}},"
    "'Inventory': {'slots': {'type': 'list', 'of': {'type': 'i32'}}},"
    "'Launcher': {'prefab': {'type': 'prefab'}, 'rate': {'type': 'f32'}}, 'Enemy': {}";

static void requote(char *json) {
    for (char *at = strchr(json, '\''); at; at = strchr(at, '\''))
        *at = '"';
}

static cJSON *parse(const char *text) {
    ll_error error;
    cJSON *json = ll_json_parse((ll_span){text, strlen(text)}, &error);
    if (!json) fail_msg("%s in %s", error.message, text);
    return json;
}

static cJSON *parse_ops(const char *items) {
    ll_text text = {0};
    ll_text_printf(&text, "[%s]", items);
    requote(text.data);
    cJSON *ops = parse(text.data);
    ll_text_free(&text);
    return ops;
}

static cJSON *LL_PRINTF(1, 0) format_ops(const char *format, va_list arguments) {
    char *items = NULL;
    assert_true(vasprintf(&items, format, arguments) >= 0);
    cJSON *ops = parse_ops(items);
    free(items);
    return ops;
}

static const char *path_prefix(const char *path) {
    return path[0] == '/' ? "" : "/components/";
}

/* Takes `text`. */
static const char *keep(studio *s, ll_text text) {
    ll_text_free(&s->text);
    s->text = text;
    return ll_text_string(&s->text);
}

/* Frees `problems`. */
static const char *list_problems(studio *s, ll_diagnostics *problems) {
    ll_text text = {0};
    LL_VEC_EACH (const ll_diagnostic, each, &problems->list) {
        ll_text_printf(&text, "%s on %s: %s\n", each->severity == LL_ERROR ? "error" : "warning",
                       each->object, each->error.message);
    }
    ll_diagnostics_free(problems);
    return keep(s, text);
}

static const char *verify(studio *s) {
    ll_text report = {0};
    ll_write_begin_object(&report);
    bool equal = ll_link_verify(s->link, &report);
    ll_write_end_object(&report);
    keep(s, report);
    if (!equal) fail_msg("the bake differs from a fresh one: %s", s->text.data);
    ll_error error;
    if (!ll_world_validate(s->world, &error)) fail_msg("%s", error.message);
    return s->text.data;
}

/* --- Opening and closing --- */

int studio_setup(void **state) {
    studio *s = ll_alloc(sizeof *s);
    s->host = memory_host_create();
    *state = s;
    return 0;
}

static void close_link(studio *s) {
    ll_edit_result_free(&s->result);
    ll_link_close(s->link);
    s->link = NULL;
    s->played = false;
}

static bool equals_rebuilt_world(const studio *s) {
    uint64_t patched = ll_world_hash(s->world);
    ll_link_set_state(s->link, LL_STOPPED);
    return ll_world_hash(s->world) == patched;
}

int studio_teardown(void **state) {
    studio *s = *state;
    bool sound = !s->link || s->played || equals_rebuilt_world(s);
    if (!sound) print_error("the patched world differs from one built from the bake\n");
    close_link(s);
    memory_host_destroy(s->host);
    ll_text_free(&s->text);
    ll_free(s);
    probes_listen(false);
    probes_forget();
    return sound ? 0 : -1;
}

void studio_put_scene(studio *s, const char *path, const char *objects) {
    ll_text scene = {0};
    ll_text_printf(&scene, "{'livelink': 1, 'types': {%s%s%s}, 'objects': [%s]}", TYPES,
                   s->types ? "," : "", s->types ? s->types : "", objects);
    requote(scene.data);
    memory_host_put(s->host, path, scene.data);
    ll_text_free(&scene);
}

/* Returns the problems that it met. */
static const char *try_open(studio *s) {
    close_link(s);
    ll_module_fn *const modules[] = {probes_module, s->module, NULL};
    ll_link_desc desc = {
        .host = s->host, .path = "main.scene.json", .modules = modules, .threads = s->threads};
    ll_diagnostics problems = {0};
    probes_listen(true);
    s->link = ll_link_open(&desc, &problems);
    probes_listen(false);
    s->world = s->link ? ll_link_world(s->link) : NULL;
    return list_problems(s, &problems);
}

static void open_link(studio *s) {
    const char *problems = try_open(s);
    if (!s->link) fail_msg("%s", problems);
    verify(s);
}

void studio_open(studio *s, const char *objects) {
    studio_put_scene(s, "main.scene.json", objects);
    open_link(s);
}

const char *studio_refused(studio *s, const char *objects) {
    studio_put_scene(s, "main.scene.json", objects);
    const char *problems = try_open(s);
    assert_null(s->link);
    return problems;
}

void studio_save_and_reopen(studio *s) {
    ll_save save;
    ll_error error;
    if (!ll_save_prepare(ll_link_scene(s->link), NULL, &save, &error))
        fail_msg("%s", error.message);
    for (uint32_t i = 0; i < save.files.count; i++)
        memory_host_put(s->host, save.files.items[i].path.text, save.files.items[i].content.data);
    ll_save_finish(ll_link_scene(s->link), &save, save.files.count);
    open_link(s);
}

/* --- The author --- */

/* Frees the edit's operations. */
static bool try_edit(studio *s, ll_edit edit, ll_error *error) {
    ll_edit_result_free(&s->result);
    probes_listen(true);
    bool done = ll_link_edit(s->link, &edit, &s->result, error);
    probes_listen(false);
    cJSON_Delete((cJSON *)edit.ops);
    verify(s);
    return done;
}

static void make_edit(studio *s, ll_edit edit) {
    ll_error error;
    if (!try_edit(s, edit, &error)) fail_msg("at %s: %s", error.path, error.message);
}

void author_edit(studio *s, const char *ops, ...) {
    va_list arguments;
    va_start(arguments, ops);
    cJSON *json = format_ops(ops, arguments);
    va_end(arguments);
    make_edit(s, (ll_edit){.ops = json});
}

void author_dry_run(studio *s, const char *ops) {
    make_edit(s, (ll_edit){.ops = parse_ops(ops), .dry_run = true});
}

const char *author_refused(studio *s, const char *ops) {
    ll_error error;
    assert_false(try_edit(s, (ll_edit){.ops = parse_ops(ops)}, &error));
    ll_text message = {0};
    ll_text_add(&message, error.message);
    return keep(s, message);
}

bool author_try(studio *s, const char *ops, bool dry_run) {
    ll_error error;
    return try_edit(s, (ll_edit){.ops = parse_ops(ops), .dry_run = dry_run}, &error);
}

#define SET_OP "{'op': 'set', 'id': '%s', 'path': '%s%s', 'value': %s}"
#define UNSET_OP "{'op': 'unset', 'id': '%s', 'path': '%s%s'}"
#define DELETE_OP "{'op': 'delete', 'id': '%s'}"

void author_set(studio *s, const char *id, const char *path, const char *json) {
    author_edit(s, SET_OP, id, path_prefix(path), path, json);
}

void author_unset(studio *s, const char *id, const char *path) {
    author_edit(s, UNSET_OP, id, path_prefix(path), path);
}

void author_create(studio *s, const char *members) {
    author_edit(s, "{'op': 'create', %s}", members);
}

void author_delete(studio *s, const char *id) {
    author_edit(s, DELETE_OP, id);
}

void author_move(studio *s, const char *id, const char *parent) {
    const char *quote = parent ? "'" : "";
    author_edit(s, "{'op': 'move', 'id': '%s', 'parent': %s%s%s, 'keepWorld': false}", id, quote,
                parent ? parent : "null", quote);
}

void author_write_asset(studio *s, const char *path, const char *text) {
    if (text)
        memory_host_put(s->host, path, text);
    else
        memory_host_remove(s->host, path);
    make_edit(s, (ll_edit){.ops = parse_ops(""), .changed_asset = path});
}

/* --- The game --- */

void game_edit(studio *s, const char *ops, ...) {
    va_list arguments;
    va_start(arguments, ops);
    cJSON *json = format_ops(ops, arguments);
    va_end(arguments);
    ll_error error;
    ll_text created = {0};
    bool done = ll_live_edit(s->world, json, &created, &error);
    ll_text_free(&created);
    cJSON_Delete(json);
    s->played = true;
    if (!done) fail_msg("at %s: %s", error.path, error.message);
}

void game_set(studio *s, const char *guid, const char *path, const char *json) {
    game_edit(s, SET_OP, guid, path_prefix(path), path, json);
}

void game_unset(studio *s, const char *guid, const char *path) {
    game_edit(s, UNSET_OP, guid, path_prefix(path), path);
}

void game_destroy(studio *s, const char *guid) {
    game_edit(s, DELETE_OP, guid);
}

void game_enable(studio *s, const char *guid, bool enabled) {
    assert_alive(s, guid);
    ll_entity_enable(s->world, studio_entity(s, guid), enabled);
    ll_world_settle(s->world);
    s->played = true;
}

void game_instantiate(studio *s, const char *guid, uint32_t count) {
    assert_true(ll_world_instantiate(s->world, studio_entity(s, guid), count, NULL));
    ll_world_settle(s->world);
    s->played = true;
}

void game_tick(studio *s, int ticks) {
    ll_link_set_state(s->link, LL_PLAYING);
    for (int i = 0; i < ticks; i++)
        ll_link_tick(s->link);
    s->played = true;
}

/* --- Looking --- */

ll_entity studio_entity(const studio *s, const char *guid) {
    ll_guid parsed = ll_guid_parse(guid);
    assert_false(ll_guid_is_null(parsed));
    return ll_world_find(s->world, parsed);
}

const void *studio_value(const studio *s, const char *guid, const char *type) {
    ll_type_id id = ll_world_type(s->world, type);
    assert_int_not_equal(id, 0);
    return ll_entity_get(s->world, studio_entity(s, guid), id);
}

uint32_t studio_count(studio *s, const ll_query_desc *query) {
    ll_error error;
    ll_query *made = ll_query_create(s->world, query, &error);
    if (!made) fail_msg("%s", error.message);
    uint32_t count = ll_query_count(made);
    ll_query_destroy(made);
    return count;
}

const char *studio_pick(studio *s, const char *json, const char *pointer) {
    ll_pointer steps;
    ll_error error;
    assert_true(ll_pointer_parse(&steps, pointer, &error));
    cJSON *root = parse(json);
    const cJSON *part = root;
    for (uint32_t i = 0; part && i < steps.count; i++)
        part = ll_json_step(part, steps.steps[i]);
    ll_text text = {0};
    if (part) ll_write_json(&text, part);
    cJSON_Delete(root);
    return keep(s, text);
}

const char *studio_live(studio *s, const char *guid, const char *path) {
    char pointer[LL_POINTER_BYTES_MAX];
    (void)snprintf(pointer, sizeof pointer, "%s%s", path_prefix(path), path);
    ll_text entity = {0};
    ll_entity_write_json(s->world, studio_entity(s, guid), NULL, 0, &entity);
    return studio_pick(s, keep(s, entity), pointer);
}

const char *studio_items(studio *s, const ll_text *items) {
    ll_text text = {0};
    ll_text_printf(&text, "[%s]", ll_text_string(items));
    return keep(s, text);
}

const char *studio_problems(studio *s) {
    ll_diagnostics problems = {0};
    ll_link_problems(s->link, &problems);
    return list_problems(s, &problems);
}

const char *studio_stale(studio *s) {
    return studio_pick(s, verify(s), "/stale");
}
