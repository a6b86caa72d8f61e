#include "tests/unit/support/feature_world.h"

#include "tests/unit/support/test.h"
#include "world/base/guid.h"
#include "world/base/pool.h"
#include "world/features/features.h"
#include "world/module/registry.h"

feature_world *feature_world_create(uint32_t threads) {
    feature_world *w = ll_alloc(sizeof *w);
    w->pool = ll_pool_create();
    w->schema = ll_schema_create(w->pool);
    ll_registry registry = {.schema = w->schema};
    ll_error error;
    if (!ll_registry_load(&registry, ll_features_module, &error)) fail_msg("%s", error.message);
    w->world = ll_world_create(&(ll_world_desc){.schema = w->schema,
                                                .systems = registry.systems.items,
                                                .system_count = registry.systems.count,
                                                .threads = threads,
                                                .seed = 7},
                               &error);
    if (!w->world) fail_msg("%s", error.message);
    ll_registry_free(&registry);
    return w;
}

void feature_world_destroy(feature_world *w) {
    ll_world_destroy(w->world);
    ll_schema_destroy(w->schema);
    ll_pool_destroy(w->pool);
    ll_free(w);
}

int feature_world_setup(void **state) {
    *state = feature_world_create(1);
    return 0;
}

int feature_world_teardown(void **state) {
    feature_world_destroy(*state);
    return 0;
}

void feature_add(feature_world *w, const char *id, const char *parent) {
    ll_guid parent_guid = parent ? ll_guid_parse(parent) : (ll_guid){0};
    const ll_component components[] = {
        {ll_world_type(w->world, "Translation"), NULL},
        {ll_world_type(w->world, "Rotation"), NULL},
        {ll_world_type(w->world, "LocalToWorld"), NULL},
        {ll_world_type(w->world, "Parent"), &parent_guid},
    };
    ll_entity_desc desc = {.guid = ll_guid_intern(w->pool, id),
                           .name = ll_string_make(w->pool, id),
                           .components = components,
                           .component_count = parent ? 4 : 3};
    assert_true(ll_entity_create(w->world, &desc).generation != 0);
    ll_blob_release(desc.name);
    ll_guid_release(w->pool, desc.guid);
}

ll_entity feature_find(const feature_world *w, const char *id) {
    return ll_world_find(w->world, ll_guid_parse(id));
}

void feature_set(feature_world *w, const char *id, const char *type, const void *value) {
    assert_true(ll_entity_set(w->world, feature_find(w, id), ll_world_type(w->world, type), value));
}

void feature_set_parent(feature_world *w, const char *id, const char *parent) {
    ll_guid guid = ll_guid_parse(parent);
    feature_set(w, id, "Parent", &guid);
}

void feature_remove(feature_world *w, const char *id, const char *type) {
    ll_entity_remove(w->world, feature_find(w, id), ll_world_type(w->world, type));
}

const void *feature_get(const feature_world *w, const char *id, const char *type) {
    return ll_entity_get(w->world, feature_find(w, id), ll_world_type(w->world, type));
}

void feature_tick(feature_world *w, int ticks) {
    for (int i = 0; i < ticks; i++)
        ll_world_tick(w->world);
}

typedef struct row_count {
    uint64_t since;
    uint32_t rows;
} row_count;

static void count_rows(ll_view *view, void *context) {
    row_count *count = context;
    if (!ll_view_changed(view, 0, count->since)) return;
    bool all = ll_view_rewritten(view, 0, count->since);
    for (uint32_t row = 0; row < ll_view_count(view); row++)
        count->rows += all || ll_view_row_versions(view)[row] > count->since;
}

uint32_t feature_rows_changed(feature_world *w, const char *type, uint64_t since) {
    ll_error error;
    ll_query *query = ll_query_create(w->world, &(ll_query_desc){.all = {type}}, &error);
    row_count count = {.since = since};
    ll_query_each_changed(query, since, count_rows, &count);
    ll_query_destroy(query);
    return count.rows;
}
