/* What must hold of anything that was accepted, however odd. */
#include <stdio.h>
#include <stdlib.h>

#include "diff/subscenes/streamer.h"
#include "tests/fuzz/fuzz.h"
#include "world/base/json_write.h"
#include "world/ecs/entity_json.h"
#include "world/ecs/snapshot.h"

/* A small input may rightly stand for a million entities, which would only slow the search. */
enum { TICKS = 2, ENTITIES_WORTH_USING_MAX = 2000 };

void fuzz_require(bool holds, const char *promise, const char *detail) {
    if (holds) return;
    (void)fprintf(stderr, "broken promise: %s\n%s\n", promise, detail ? detail : "");
    abort();
}

void fuzz_require_json(ll_span text) {
    ll_error error;
    if (ll_json_validate(text, &error) || error.code == LL_ERROR_LIMIT) return;
    (void)fprintf(stderr, "%.*s\n", (int)text.size, text.data);
    fuzz_require(false, "what we write is JSON", error.message);
}

static void require_causes(const ll_diagnostics *problems) {
    ll_text text = {0};
    LL_VEC_EACH (const ll_diagnostic, problem, &problems->list) {
        fuzz_require(problem->error.message[0], "a problem has a cause", NULL);
        ll_text_truncate(&text, 0);
        ll_write_string(&text, problem->error.message);
        fuzz_require_json(span_of(&text));
    }
    ll_text_free(&text);
}

ll_link *fuzz_open(const ll_link_desc *desc) {
    ll_diagnostics problems = {0};
    ll_link *link = ll_link_open(desc, &problems);
    fuzz_require(link || problems.errors, "a refusal has an error", NULL);
    if (link) ll_link_problems(link, &problems);
    require_causes(&problems);
    ll_diagnostics_free(&problems);
    return link;
}

static bool is_worth_using(const ll_link *link) {
    return ll_world_entity_count(ll_link_world(link)) <= ENTITIES_WORTH_USING_MAX;
}

static void write_entities(const ll_world *world) {
    ll_text text = {0};
    for (uint32_t index = 0; index < ll_world_index_limit(world); index++) {
        ll_entity entity = ll_world_entity_at(world, index);
        if (!ll_entity_alive(world, entity)) continue;
        ll_text_truncate(&text, 0);
        ll_entity_write_json(world, entity, NULL, 0, &text);
        fuzz_require_json(span_of(&text));
    }
    ll_text_free(&text);
}

static void reload_snapshot(ll_world *world) {
    ll_text snapshot = {0};
    ll_error error;
    ll_snapshot_save(world, &snapshot);
    fuzz_require(ll_snapshot_load(world, span_of(&snapshot), &error), "our own snapshot loads",
                 error.message);
    ll_text_free(&snapshot);
}

void fuzz_use_world(ll_link *link) {
    ll_world *world = ll_link_world(link);
    ll_link_set_state(link, LL_PLAYING);
    for (int i = 0; i < TICKS && is_worth_using(link); i++) {
        ll_link_tick(link);
        ll_streamer_step(ll_link_streamer(link), LL_PACE_WAIT, &(ll_arrivals){0});
    }
    if (!is_worth_using(link)) return;
    ll_error error;
    fuzz_require(ll_world_validate(world, &error), "the world is sound", error.message);
    write_entities(world);
    reload_snapshot(world);
}

void fuzz_use_link(ll_link *link) {
    if (!is_worth_using(link)) return;
    const ll_scene *scene = ll_link_scene(link);
    ll_text text = {0};
    for (const ll_object *object = ll_scene_first_child(scene, NULL); object;
         object = ll_object_walk(object, NULL)) {
        ll_object_write_json(scene, object, &text);
        fuzz_require_json(span_of(&text));
        ll_text_truncate(&text, 0);
    }
    ll_write_begin_object(&text);
    bool equal = ll_link_verify(link, &text);
    fuzz_require(equal, "a fresh conversion gives the same", text.data);
    ll_text_free(&text);
    fuzz_use_world(link);
}
