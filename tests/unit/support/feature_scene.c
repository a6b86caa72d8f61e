#include "tests/unit/support/feature_scene.h"

#include "tests/unit/support/memory_host.h"

static void use_double_quotes(ll_text *json) {
    for (char *quote = strchr(json->data, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
}

static void put_file(ll_host *host, const scene_file *file) {
    if (!file->objects) {
        memory_host_put(host, file->name, "");
        return;
    }
    char path[LL_PATH_BYTES_MAX];
    (void)snprintf(path, sizeof path, "%s.scene.json", file->name);
    ll_text json = {0};
    ll_text_printf(&json, "{'livelink':1,'objects':[%s]}", file->objects);
    use_double_quotes(&json);
    memory_host_put(host, path, json.data);
    ll_text_free(&json);
}

feature_scene *feature_scene_open(const char *objects, const scene_file *files, uint32_t threads) {
    feature_scene *s = ll_alloc(sizeof *s);
    s->host = memory_host_create();
    put_file(s->host, &(scene_file){"main", objects});
    for (; files->name; files++)
        put_file(s->host, files);
    ll_diagnostics problems = {0};
    ll_link_desc desc = {.host = s->host, .path = "main.scene.json", .threads = threads};
    s->link = ll_link_open(&desc, &problems);
    if (problems.list.count > 0) fail_msg("%s", problems.list.items[0].error.message);
    ll_diagnostics_free(&problems);
    s->world = ll_link_world(s->link);
    return s;
}

void feature_scene_close(feature_scene *s) {
    ll_link_close(s->link);
    memory_host_destroy(s->host);
    ll_free(s);
}

int feature_scene_teardown(void **state) {
    if (*state) feature_scene_close(*state);
    return 0;
}

uint32_t feature_scene_edit(feature_scene *s, const char *ops) {
    ll_text text = {0};
    ll_text_printf(&text, "%s", ops);
    use_double_quotes(&text);
    ll_error error;
    cJSON *json = ll_json_parse((ll_span){text.data, text.size}, &error);
    ll_edit_result result = {0};
    if (!json || !ll_link_edit(s->link, &(ll_edit){.ops = json}, &result, &error))
        fail_msg("%s in %s", error.message, text.data);
    uint32_t converted = result.converted;
    ll_edit_result_free(&result);
    cJSON_Delete(json);
    ll_text_free(&text);
    return converted;
}

uint32_t feature_scene_set(feature_scene *s, const char *id, const char *path, const char *value) {
    ll_text ops = {0};
    ll_text_printf(&ops, "[{'op':'set','id':'%s','path':'%s','value':%s}]", id, path, value);
    uint32_t converted = feature_scene_edit(s, ops.data);
    ll_text_free(&ops);
    return converted;
}

void feature_scene_tick(feature_scene *s, int ticks) {
    for (int i = 0; i < ticks; i++) {
        ll_link_set_state(s->link, LL_PLAYING);
        ll_link_tick(s->link);
    }
}

ll_entity feature_scene_find(const feature_scene *s, const char *id) {
    return ll_world_find(s->world, ll_guid_parse(id));
}

const void *feature_scene_get(const feature_scene *s, const char *id, const char *type) {
    return ll_entity_get(s->world, feature_scene_find(s, id), ll_world_type(s->world, type));
}

void feature_scene_expect_problem(const feature_scene *s, ll_severity severity, const char *part) {
    ll_diagnostics problems = {0};
    ll_link_problems(s->link, &problems);
    assert_int_equal(problems.list.count, 1);
    LL_VEC_EACH (const ll_diagnostic, problem, &problems.list) {
        assert_int_equal(problem->severity, severity);
        assert_contains(problem->error.message, part);
    }
    ll_diagnostics_free(&problems);
}

bool feature_scene_is_at(const feature_scene *s, const char *id, ll_vec3 position) {
    const ll_mat4 *matrix = feature_scene_get(s, id, "LocalToWorld");
    return matrix && matrix->m[12] == position.x && matrix->m[13] == position.y &&
           matrix->m[14] == position.z;
}
