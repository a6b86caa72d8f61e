/* Queries: which archetypes match. The world tells each query of each new archetype, so matching
 * is never done during a walk. */
#include "world/ecs/query.h"

/* Appends the named types to `types`. Authoring types count, since an entity may carry them. */
static bool resolve(const ll_schema *schema, const char *const *names, ll_type_id *types,
                    uint32_t *count, ll_error *error) {
    for (uint32_t i = 0; i < LL_QUERY_TERMS_MAX && names[i]; i++) {
        const ll_type *type = ll_schema_find(schema, names[i]);
        if (!type) type = ll_schema_require(schema, names[i], LL_SIDE_RUNTIME, error);
        if (!type) return false;
        types[(*count)++] = type->id;
    }
    return true;
}

static void hide_unless_named(ll_query *query, ll_type_id tag) {
    for (uint32_t i = 0; i < query->all_count + query->any_count; i++)
        if (query->terms[i] == tag) return;
    query->none[query->none_count++] = tag;
}

static bool read_desc(ll_query *query, const ll_query_desc *desc, ll_error *error) {
    const ll_schema *schema = query->world->schema;
    if (!resolve(schema, desc->all, query->terms, &query->term_count, error)) return false;
    query->all_count = query->term_count;
    if (!resolve(schema, desc->any, query->terms, &query->term_count, error)) return false;
    query->any_count = query->term_count - query->all_count;
    if (!resolve(schema, desc->optional, query->terms, &query->term_count, error)) return false;
    if (!resolve(schema, desc->none, query->none, &query->none_count, error)) return false;
    if (!desc->include_disabled) hide_unless_named(query, LL_TYPE_DISABLED);
    if (!desc->include_prefab) hide_unless_named(query, LL_TYPE_PREFAB);
    return true;
}

static uint32_t count_present(const ll__archetype *archetype, const ll_type_id *types,
                              uint32_t count) {
    uint32_t present = 0;
    for (uint32_t i = 0; i < count; i++)
        present += ll__archetype_has(archetype, types[i]);
    return present;
}

void ll__query_offer(ll_query *query, ll__archetype *archetype) {
    const ll_type_id *any = query->terms + query->all_count;
    bool matches = count_present(archetype, query->terms, query->all_count) == query->all_count &&
                   (query->any_count == 0 || count_present(archetype, any, query->any_count) > 0) &&
                   count_present(archetype, query->none, query->none_count) == 0;
    ll_vec_push(&query->matches, matches);
    if (matches) ll_vec_push(&query->archetypes, archetype);
}

void ll__query_forget(ll_query *query) {
    ll_vec_free(&query->archetypes);
    ll_vec_free(&query->matches);
}

ll_query *ll_query_create(ll_world *world, const ll_query_desc *desc, ll_error *error) {
    if (world->parallel && !world->inspecting) {
        ll_fail(error, LL_ERROR_INVALID, "a query cannot be created during a parallel walk");
        return NULL;
    }
    ll_query *query = ll_alloc(sizeof *query);
    query->world = world;
    if (!read_desc(query, desc, error)) {
        ll_free(query);
        return NULL;
    }
    for (uint32_t i = 0; i < world->listed.count; i++)
        ll__query_offer(query, world->listed.items[i]);
    ll_vec_push(&world->queries, query);
    return query;
}

static void withdraw(ll_world *world, const ll_query *query) {
    uint32_t at = world->queries.count - 1;
    while (world->queries.items[at] != query)
        at--;
    world->queries.items[at] = world->queries.items[--world->queries.count];
}

void ll_query_destroy(ll_query *query) {
    if (!query) return;
    if (query->world) withdraw(query->world, query);
    ll__query_forget(query);
    ll_free(query);
}

bool ll_query_matches(const ll_query *query, ll_entity entity) {
    const ll__slot *slot = query->world ? ll__slot_visit(query->world, entity) : NULL;
    return slot && query->matches.items[slot->chunk->archetype->order];
}

uint32_t ll_query_count(const ll_query *query) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < query->archetypes.count; i++)
        count += query->archetypes.items[i]->entity_count;
    return count;
}
