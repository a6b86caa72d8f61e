#include "tests/unit/support/ecs_fixture.h"

static const ll_field_desc number[] = {
    {.name = "value", .size = sizeof(int32_t), .kind = LL_I32, .initial = "7"}, {0}};
static const ll_field_desc label[] = {
    {.name = "text", .size = sizeof(ll_string *), .kind = LL_STRING}, {0}};
static const ll_field_desc other_fields[] = {
    {.name = "who", .size = sizeof(ll_guid), .kind = LL_ENTITY}, {0}};
static const ll_field_desc other = {
    .size = sizeof(ll_guid), .kind = LL_STRUCT, .fields = other_fields};
static const ll_field_desc links[] = {{LL_FIELD(ecs_links, target, LL_ENTITY)},
                                      {LL_FIELD(ecs_links, prefab, LL_PREFAB)},
                                      {LL_FIELD(ecs_links, others, LL_LIST), .of = &other},
                                      {0}};
static const ll_type_desc types[] = {
    {.name = "A", .size = sizeof(int32_t), .fields = number},
    {.name = "B", .size = sizeof(int32_t), .fields = number},
    {.name = "Team", .size = sizeof(int32_t), .fields = number, .flags = LL_TYPE_SHARED},
    {.name = "Tag"},
    {.name = "Label", .size = sizeof(ll_string *), .fields = label},
    {.name = "Links", .size = sizeof(ecs_links), .fields = links},
};

ll_schema *ecs_schema(void) {
    ll_schema *schema = ll_schema_create(ll_pool_create());
    ll_error error;
    for (size_t i = 0; i < LL_COUNT(types); i++)
        if (!ll_schema_add(schema, &types[i], &error)) fail_msg("%s", error.message);
    return schema;
}

void ecs_schema_free(ll_schema *schema) {
    ll_pool *pool = ll_schema_pool(schema);
    ll_schema_destroy(schema);
    ll_pool_destroy(pool);
}

ll_world *ecs_open(ll_world_desc desc) {
    if (!desc.schema) desc.schema = ecs_schema();
    ll_error error;
    ll_world *world = ll_world_create(&desc, &error);
    if (!world) fail_msg("%s", error.message);
    return world;
}

void ecs_validate(const ll_world *world) {
    ll_error error;
    if (!ll_world_validate(world, &error)) fail_msg("%s", error.message);
}

void ecs_close(ll_world *world) {
    ecs_validate(world);
    ll_schema *schema = (ll_schema *)ll_world_schema(world);
    ll_world_destroy(world);
    ecs_schema_free(schema);
}

int ecs_setup(void **state) {
    *state = ecs_open((ll_world_desc){0});
    return 0;
}

int ecs_teardown(void **state) {
    ecs_close(*state);
    return 0;
}

ll_entity ecs_create(ll_world *world, const char *guid, const ll_component *components,
                     uint32_t count) {
    ll_entity_desc desc = {.guid = ll_guid_intern(ll_world_pool(world), guid),
                           .components = components,
                           .component_count = count};
    ll_entity entity = ll_entity_create(world, &desc);
    ll_guid_release(ll_world_pool(world), desc.guid);
    return entity;
}

void ecs_spawn(ll_world *world, uint32_t copies, const ll_component *components, uint32_t count) {
    assert_true(ll_world_spawn(
        world,
        &(ll_spawn_desc){.components = components, .component_count = count, .count = copies},
        NULL));
}

ll_entity ecs_find(const ll_world *world, const char *guid) {
    return ll_world_find(world, ll_guid_parse(guid));
}

int32_t ecs_int(const ll_world *world, ll_entity entity, ll_type_id type) {
    const int32_t *value = ll_entity_get(world, entity, type);
    return value ? *value : -1;
}

ll_query *ecs_query(ll_world *world, ll_query_desc desc) {
    ll_error error;
    ll_query *query = ll_query_create(world, &desc, &error);
    if (!query) fail_msg("%s", error.message);
    return query;
}
