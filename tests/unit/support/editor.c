#include "tests/unit/support/editor.h"

#include <stdlib.h>

static void swap_quotes(ll_text *text, char from, char to) {
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] == from) text->data[i] = to;
}

int editor_set_up(void **state) {
    *state = peer_open(rig_create(""), true);
    return 0;
}

int editor_tear_down(void **state) {
    rig_destroy(((peer *)*state)->rig);
    return 0;
}

void editor_put(peer *editor, const char *path, const char *text) {
    ll_text file = {0};
    ll_text_add(&file, text);
    swap_quotes(&file, '\'', '"');
    memory_host_put(editor->rig->host, path, ll_text_string(&file));
    ll_text_free(&file);
}

static void reopen(peer *editor) {
    peer_call(editor, "scene.open", "{'path': 'main.scene.json', 'discard': true}");
}

void editor_open(peer *editor, const char *objects) {
    rig_put_scene(editor->rig, "main.scene.json", objects);
    reopen(editor);
}

void editor_open_text(peer *editor, const char *text) {
    editor_put(editor, "main.scene.json", text);
    reopen(editor);
}

void editor_edit(peer *editor, const char *ops) {
    peer_call(editor, "scene.edit", "{'ops': [%s]}", ops);
    ll_text report = {0};
    if (!ll_link_verify(ll_service_link(editor->rig->service), &report))
        fail_msg("%s", report.data);
    ll_text_free(&report);
}

void editor_refused(peer *editor, const char *ops, int code, const char *path, const char *cause) {
    ll_link *link = ll_service_link(editor->rig->service);
    uint64_t revision = ll_link_revision(link);
    uint64_t hash = ll_world_hash(ll_link_world(link));
    peer_request(editor, "scene.edit", "{'ops': [%s]}", ops);
    rig_settle(editor->rig);
    const cJSON *error = ll_json_member(editor->reply_json, "error");
    assert_contains(error ? ll_json_text(error, "message") : editor->reply.data, cause);
    assert_int_equal(strtol(peer_reply_at(editor, "/error/code"), NULL, 10), code);
    assert_string_equal(ll_json_text(ll_json_member(error, "data"), "path"), path);
    assert_int_equal(ll_link_revision(link), revision);
    assert_int_equal(ll_world_hash(ll_link_world(link)), hash);
}

static const char *ask(peer *editor, const char *method, const char *key, const char *id,
                       const char *pointer) {
    char path[LL_POINTER_BYTES_MAX];
    (void)snprintf(path, sizeof path, "/result%s", pointer);
    peer_request(editor, method, "{'%s': '%s'}", key, id);
    return peer_reply_at(editor, path);
}

const char *editor_object(peer *editor, const char *id, const char *pointer) {
    return ask(editor, "scene.get", "id", id, pointer);
}

const char *editor_entity(peer *editor, const char *guid, const char *pointer) {
    return ask(editor, "world.get", "entity", guid, pointer);
}

const char *editor_children(peer *editor, const char *parent) {
    const cJSON *page = parent ? peer_call(editor, "scene.list", "{'parent': '%s'}", parent)
                               : peer_call(editor, "scene.list", "{}");
    ll_text_free(&editor->picked);
    for (const cJSON *row = ll_json_member(page, "objects")->child; row; row = row->next)
        ll_text_printf(&editor->picked, "%s%s", ll_json_text(row, "id"), row->next ? " " : "");
    return ll_text_string(&editor->picked);
}

const char *editor_saved(peer *editor, const char *path) {
    const ll_host *host = editor->rig->host;
    ll_error error;
    peer_call(editor, "scene.save", "{}");
    ll_text_free(&editor->picked);
    assert_true(host->read(host->context, path, &editor->picked, &error));
    swap_quotes(&editor->picked, '"', '\'');
    return ll_text_string(&editor->picked);
}

const char *editor_check(peer *editor, const char *path) {
    ll_diagnostics problems = {0};
    ll_link *link = ll_link_open(&(ll_link_desc){editor->rig->host, .path = path}, &problems);
    if (link) ll_link_problems(link, &problems);
    ll_link_close(link);
    ll_text_free(&editor->picked);
    LL_VEC_EACH (const ll_diagnostic, problem, &problems.list) {
        const ll_error *error = &problem->error;
        ll_text_printf(&editor->picked, "%s:%u:%u: %s%s\n", error->file, error->line, error->column,
                       problem->severity == LL_WARNING ? "warning: " : "", error->message);
    }
    ll_diagnostics_free(&problems);
    swap_quotes(&editor->picked, '"', '\'');
    return ll_text_string(&editor->picked);
}
