#include "tests/bench/stage.h"

#include <string.h>

#include "tests/bench/bench.h"
#include "tests/unit/support/memory_host.h"
#include "world/base/json.h"

stage stage_open_text(const ll_text *scene) {
    stage stage = {.host = memory_host_create()};
    memory_host_put_bytes(stage.host, LEVEL_PATH, scene->data, scene->size);
    memory_host_put(stage.host, LEVEL_PLACED, LEVEL_PREFAB);
    memory_host_put(stage.host, LEVEL_SPAWNED, LEVEL_PREFAB);
    ll_diagnostics problems = {0};
    double start = bench_cpu_now();
    stage.link = ll_link_open(&(ll_link_desc){.host = stage.host, .path = LEVEL_PATH}, &problems);
    stage.opening_seconds = bench_cpu_now() - start;
    if (stage.link) ll_link_problems(stage.link, &problems);
    if (problems.list.count) bench_fail("in the scene: %s", problems.list.items[0].error.message);
    return stage;
}

stage stage_open(const level *level) {
    ll_text scene = {0};
    level_write(level, &scene);
    stage stage = stage_open_text(&scene);
    ll_text_free(&scene);
    return stage;
}

void stage_close(stage *stage) {
    ll_link_close(stage->link);
    memory_host_destroy(stage->host);
}

static double time_edit(const stage *stage, const char *ops, bool valid) {
    ll_error error = {0};
    cJSON *json = ll_json_parse((ll_span){ops, strlen(ops)}, &error);
    if (!json) bench_fail("%s: %.200s", error.message, ops);
    ll_edit_result result;
    double start = bench_cpu_now();
    bool applied = ll_link_edit(stage->link, &(ll_edit){.ops = json}, &result, &error);
    if (applied) ll_edit_result_free(&result);
    double seconds = bench_cpu_now() - start;
    if (applied != valid) bench_fail("%s: %.200s", applied ? "not refused" : error.message, ops);
    cJSON_Delete(json);
    return seconds;
}

double stage_edit(const stage *stage, const char *ops) {
    return time_edit(stage, ops, true);
}

double stage_refuse(const stage *stage, const char *ops) {
    return time_edit(stage, ops, false);
}

ll_entity stage_find(const stage *stage, const char *guid) {
    ll_entity entity = ll_world_find(ll_link_world(stage->link), ll_guid_parse(guid));
    if (!entity.generation) bench_fail("there is no entity %s", guid);
    return entity;
}

double stage_spawn(const stage *stage, uint32_t count) {
    ll_world *world = ll_link_world(stage->link);
    ll_entity template = stage_find(stage, LEVEL_SPAWNED ":cart");
    uint32_t expected = ll_world_entity_count(world) + count * LEVEL_PREFAB_OBJECTS;
    double start = bench_cpu_now();
    ll_world_instantiate(world, template, count, NULL);
    double seconds = bench_cpu_now() - start;
    if (ll_world_entity_count(world) != expected) bench_fail("the prefab was not instantiated");
    ll_world_settle(world);
    return seconds;
}
