/* Reading filters, and matching entities against them. */
#include "protocol/filter.h"

#include "world/base/error.h"
#include "world/base/guid.h"

static bool read_terms(ll_filter *filter, ll_filter_terms *terms, const cJSON *names,
                       const ll_schema *schema, ll_error *error) {
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next) {
        /* Authoring types count: an entity carries them by injection, or as companions. */
        if (!ll_schema_find(schema, name->valuestring) &&
            !ll_schema_require(schema, name->valuestring, LL_SIDE_RUNTIME, error)) {
            ll_error_in_index(error, terms->count);
            return ll_error_in_key(error, names->string);
        }
        const char *kept = ll_arena_text(&filter->names, name->valuestring);
        ll_vec_push(terms, (ll_filter_term){.name = kept});
    }
    return true;
}

static void read_entities(ll_filter *filter, const cJSON *guids) {
    filter->lists = guids != NULL;
    for (const cJSON *text = guids ? guids->child : NULL; text; text = text->next) {
        ll_guid guid = ll_guid_parse(text->valuestring);
        if (ll_guid_is_null(guid) || ll__filter_lists(filter, guid)) continue;
        ll_map_insert(&filter->listed, ll_guid_key(guid));
        ll_vec_push(&filter->entities, guid);
    }
}

bool ll__filter_read(ll_filter *filter, const cJSON *params, const ll_schema *schema,
                     ll_error *error) {
    const cJSON *components = ll_json_member(params, "components");
    *filter = (ll_filter){
        .include_disabled = cJSON_IsTrue(ll_json_member(params, "includeDisabled")),
        .include_prefab = cJSON_IsTrue(ll_json_member(params, "includePrefab")),
        .selects = components != NULL,
    };
    if (!read_terms(filter, &filter->all, ll_json_member(params, "all"), schema, error) ||
        !read_terms(filter, &filter->any, ll_json_member(params, "any"), schema, error) ||
        !read_terms(filter, &filter->none, ll_json_member(params, "none"), schema, error) ||
        !read_terms(filter, &filter->components, components, schema, error)) {
        ll__filter_free(filter);
        return false;
    }
    read_entities(filter, ll_json_member(params, "entities"));
    ll__filter_bind(filter, schema);
    return true;
}

void ll__filter_add(ll_filter *filter, ll_filter_terms *terms, const char *type) {
    ll_filter_term term = {.name = ll_arena_text(&filter->names, type)};
    ll_vec_push(terms, term);
}

void ll__filter_bind(ll_filter *filter, const ll_schema *schema) {
    ll_filter_terms *lists[] = {&filter->all, &filter->any, &filter->none, &filter->components};
    for (size_t i = 0; i < LL_COUNT(lists); i++) {
        LL_VEC_EACH (ll_filter_term, term, lists[i]) {
            const ll_type *type = ll_schema_find(schema, term->name);
            term->type = type ? type->id : 0;
        }
    }
    filter->judged = NULL;
}

void ll__filter_free(ll_filter *filter) {
    ll_vec_free(&filter->all);
    ll_vec_free(&filter->any);
    ll_vec_free(&filter->none);
    ll_vec_free(&filter->components);
    ll_vec_free(&filter->entities);
    ll_map_free(&filter->listed);
    ll_arena_free(&filter->names);
}

static bool names(const ll_filter_terms *terms, ll_type_id type) {
    LL_VEC_EACH (ll_filter_term, term, terms)
        if (term->type == type) return true;
    return false;
}

static uint32_t count_present(const ll_filter_terms *terms, const ll_type_id *types,
                              uint32_t count) {
    uint32_t present = 0;
    LL_VEC_EACH (ll_filter_term, term, terms)
        for (uint32_t i = 0; i < count; i++)
            present += types[i] == term->type;
    return present;
}

static bool hides(const ll_filter *filter, ll_type_id type) {
    bool hidden = (type == LL_TYPE_DISABLED && !filter->include_disabled) ||
                  (type == LL_TYPE_PREFAB && !filter->include_prefab);
    return hidden && !names(&filter->all, type) && !names(&filter->any, type);
}

static bool judge(const ll_filter *filter, const ll_type_id *types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (hides(filter, types[i])) return false;
    return count_present(&filter->all, types, count) == filter->all.count &&
           (filter->any.count == 0 || count_present(&filter->any, types, count) > 0) &&
           count_present(&filter->none, types, count) == 0;
}

bool ll__filter_matches_types(ll_filter *filter, const ll_world *world, ll_entity entity) {
    const ll_type_id *types = NULL;
    uint32_t count = ll_entity_types(world, entity, &types);
    if (count == 0) return judge(filter, types, 0);
    if (types != filter->judged) filter->verdict = judge(filter, types, count);
    filter->judged = types;
    return filter->verdict;
}

bool ll__filter_lists(const ll_filter *filter, ll_guid guid) {
    return !filter->lists || ll_map_find(&filter->listed, ll_guid_key(guid));
}

bool ll__filter_matches(ll_filter *filter, const ll_world *world, ll_entity entity) {
    return ll_entity_alive(world, entity) && ll__filter_matches_types(filter, world, entity) &&
           (!filter->lists || ll__filter_lists(filter, ll_entity_guid(world, entity)));
}

uint32_t ll__filter_select(const ll_filter *filter, const ll_world *world, ll_entity entity,
                           ll_type_id selected[LL_ENTITY_COMPONENTS_MAX]) {
    const ll_type_id *types = NULL;
    uint32_t count = ll_entity_types(world, entity, &types);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!filter->selects || names(&filter->components, types[i])) selected[kept++] = types[i];
    return kept;
}
