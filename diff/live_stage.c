#include "diff/live_stage.h"

#include <assert.h>

#include "world/base/guid.h"
#include "world/ecs/replica.h"
#include "world/schema/value.h"

typedef enum step_kind {
    STEP_SET,
    STEP_REMOVE,
    STEP_RENAME,
    STEP_SPAWN,
    STEP_INSTANTIATE,
    STEP_ENABLE,
    STEP_DISABLE,
    STEP_DESTROY,
} step_kind;

struct ll__stage_step {
    step_kind kind;
    ll_type_id type;
    ll_guid target;    /* Or the source of an instance. */
    const void *value; /* Or the text of a name. */
};

typedef LL_VEC(ll__staged *) staged_list;

void ll__stage_init(ll__stage *stage, ll_world *world) {
    *stage = (ll__stage){
        .world = world,
        .schema = ll_world_schema(world),
        .next_serial = ll_world_next_serial(world),
        .entity_count = ll_world_entity_count(world),
        .era = 1,
    };
}

void ll__stage_free(ll__stage *stage) {
    LL_MAP_EACH (entry, &stage->entities) {
        ll__staged *entity = entry->pointer;
        ll_vec_free(&entity->components);
    }
    LL_VEC_EACH (ll_component, owned, &stage->values)
        ll_value_free(&ll_schema_type(stage->schema, owned->type)->value, (void *)owned->value);
    LL_VEC_EACH (ll_guid, guid, &stage->spellings)
        ll_guid_release(ll_world_pool(stage->world), *guid);
    ll_map_free(&stage->entities);
    ll_vec_free(&stage->steps);
    ll_vec_free(&stage->values);
    ll_vec_free(&stage->spellings);
    ll_arena_free(&stage->arena);
}

static void record(ll__stage *stage, step_kind kind, const ll__staged *entity, ll_type_id type,
                   const void *value) {
    ll_vec_push(&stage->steps, (ll__stage_step){kind, type, entity->guid, value});
}

/* --- Entities and their components --- */

static ll__staged *add_entity(ll__stage *stage, ll_guid guid) {
    ll__staged *entity = ll_arena_alloc(&stage->arena, sizeof *entity);
    entity->guid = guid;
    ll_map_put(&stage->entities, ll_guid_key(guid), entity);
    return entity;
}

ll__staged *ll__stage_find(ll__stage *stage, ll_guid guid) {
    ll__staged *entity = ll_map_get(&stage->entities, ll_guid_key(guid));
    if (entity) return entity->destroyed ? NULL : entity;
    ll_entity live = ll_world_find(stage->world, guid);
    if (!live.generation) return NULL;

    entity = add_entity(stage, guid);
    const ll_type_id *types;
    uint32_t count = ll_entity_types(stage->world, live, &types);
    for (uint32_t i = 0; i < count; i++)
        ll_vec_push(&entity->components,
                    (ll__staged_component){ll_schema_type(stage->schema, types[i]),
                                           ll_entity_get(stage->world, live, types[i]), 0});
    return entity;
}

static ll__staged_component *find_component(const ll__staged *entity, ll_type_id type) {
    LL_VEC_EACH (ll__staged_component, component, &entity->components)
        if (component->type->id == type) return component;
    return NULL;
}

const void *ll__stage_get(const ll__staged *entity, ll_type_id type) {
    const ll__staged_component *component = find_component(entity, type);
    return component ? component->value : NULL;
}

static ll__staged_component *ensure_component(ll__staged *entity, const ll_type *type,
                                              ll_error *error) {
    ll__staged_component *component = find_component(entity, type->id);
    if (component) return component;
    if (entity->components.count >= LL_ENTITY_COMPONENTS_MAX) {
        ll_fail(error, LL_ERROR_LIMIT, "an entity can have at most %d components",
                LL_ENTITY_COMPONENTS_MAX);
        return NULL;
    }
    const void *initial = type->value.size ? type->value.initial : type; /* Not NULL for a tag. */
    ll_vec_push(&entity->components, (ll__staged_component){type, initial, 0});
    return &entity->components.items[entity->components.count - 1];
}

static void drop_component(ll__staged *entity, ll_type_id type) {
    ll__staged_component *component = find_component(entity, type);
    if (component) *component = entity->components.items[--entity->components.count];
}

static void *copy_value(ll__stage *stage, ll__staged_component *component) {
    const ll_field *field = &component->type->value;
    void *copy = ll_arena_alloc(&stage->arena, field->size ? field->size : 1);
    if (field->size) ll_value_copy(field, copy, component->value);
    if (field->owns) ll_vec_push(&stage->values, (ll_component){component->type->id, copy});
    component->value = copy;
    return copy;
}

void *ll__stage_write(ll__stage *stage, ll__staged *entity, const ll_type *type, ll_error *error) {
    ll__staged_component *component = ensure_component(entity, type, error);
    if (!component) return NULL;
    if (component->era != stage->era) {
        component->era = stage->era;
        record(stage, STEP_SET, entity, type->id, copy_value(stage, component));
    }
    return (void *)component->value;
}

void ll__stage_remove(ll__stage *stage, ll__staged *entity, ll_type_id type) {
    drop_component(entity, type);
    record(stage, STEP_REMOVE, entity, type, NULL);
}

void ll__stage_rename(ll__stage *stage, ll__staged *entity, const char *name) {
    record(stage, STEP_RENAME, entity, 0, ll_arena_text(&stage->arena, name));
}

/* --- Groups --- */

/* The entity, then the other living members of its group, each once. */
static staged_list group_of(ll__stage *stage, ll__staged *entity) {
    staged_list members = {0};
    ll_vec_push(&members, entity);
    const ll_list *group = ll__stage_get(entity, LL_TYPE_GROUP);
    ll_map seen = {0};
    for (uint32_t i = 0; group && i < group->count; i++) {
        ll__staged *member = ll__stage_find(stage, ((const ll_guid *)group->items)[i]);
        if (!member || member == entity || ll_map_get(&seen, ll_guid_key(member->guid))) continue;
        ll_map_put(&seen, ll_guid_key(member->guid), member);
        ll_vec_push(&members, member);
    }
    ll_map_free(&seen);
    return members;
}

/* A group that is written after this step must not reach back and change what the step acts on. */
static void record_group_step(ll__stage *stage, step_kind kind, ll__staged *entity) {
    ll__staged_component *group = find_component(entity, LL_TYPE_GROUP);
    if (group) group->era = 0;
    record(stage, kind, entity, 0, NULL);
}

bool ll__stage_enable(ll__stage *stage, ll__staged *entity, bool enabled, ll_error *error) {
    const ll_type *disabled = ll_schema_type(stage->schema, LL_TYPE_DISABLED);
    staged_list members = group_of(stage, entity);
    bool fits = true;
    for (uint32_t i = 0; fits && i < members.count; i++) {
        if (enabled)
            drop_component(members.items[i], LL_TYPE_DISABLED);
        else
            fits = ensure_component(members.items[i], disabled, error) != NULL;
    }
    ll_vec_free(&members);
    record_group_step(stage, enabled ? STEP_ENABLE : STEP_DISABLE, entity);
    return fits;
}

void ll__stage_destroy(ll__stage *stage, ll__staged *entity) {
    staged_list members = group_of(stage, entity);
    for (uint32_t i = 0; i < members.count; i++)
        members.items[i]->destroyed = true;
    stage->entity_count -= members.count;
    ll_vec_free(&members);
    record_group_step(stage, STEP_DESTROY, entity);
}

/* --- Creating --- */

bool ll__stage_check_created(uint64_t count, ll_error *error) {
    return count <= LL_STAGE_CREATED_MAX ||
           ll_fail(error, LL_ERROR_LIMIT, "one edit can create at most %d entities",
                   LL_STAGE_CREATED_MAX);
}

static bool count_created(ll__stage *stage, uint32_t count, ll_error *error) {
    if (count > LL_ENTITIES_MAX - stage->entity_count)
        return ll_fail(error, LL_ERROR_LIMIT, "the world can hold at most %d entities",
                       LL_ENTITIES_MAX);
    if (!ll__stage_check_created((uint64_t)stage->created_count + count, error)) return false;
    stage->entity_count += count;
    stage->created_count += count;
    return true;
}

ll__staged *ll__stage_spawn(ll__stage *stage, ll_error *error) {
    if (!count_created(stage, 1, error)) return NULL;
    ll__staged *entity = add_entity(stage, (ll_guid){LL_GUID_SPAWNED | stage->next_serial++, 0});
    record(stage, STEP_SPAWN, entity, 0, NULL);
    return entity;
}

/* --- Instances --- */

static bool is_staged(void *stage, ll_guid guid) {
    return ll__stage_find(stage, guid) != NULL;
}

static void copy_member(ll__stage *stage, const ll_replica *replica,
                        const ll_replica_member *member, uint64_t owner) {
    ll_guid guid = ll_guid_retain(ll_world_pool(stage->world), ll_replica_guid(member, owner));
    ll_vec_push(&stage->spellings, guid);
    const ll__staged *original = ll__stage_find(stage, member->source);
    ll__staged *copy = add_entity(stage, guid);
    LL_VEC_EACH (ll__staged_component, from, &original->components) {
        if (from->type->id == LL_TYPE_PREFAB) continue;
        ll__staged_component component = {from->type, from->value, 0};
        if (from->type->value.refers)
            ll_replica_remap(replica, owner, from->type, copy_value(stage, &component));
        ll_vec_push(&copy->components, component);
    }
}

ll__staged *ll__stage_instantiate(ll__stage *stage, ll__staged *source, ll_error *error) {
    ll_replica replica = ll_replica_plan(&(ll_replica_desc){
        .pool = ll_world_pool(stage->world),
        .root = source->guid,
        .group = ll__stage_get(source, LL_TYPE_GROUP),
        .exists = is_staged,
        .context = stage,
    });
    ll__staged *root = NULL;
    if (count_created(stage, replica.members.count, error)) {
        uint64_t owner = LL_GUID_SPAWNED | stage->next_serial++;
        LL_VEC_EACH (const ll_replica_member, member, &replica.members)
            copy_member(stage, &replica, member, owner);
        root = ll__stage_find(stage, (ll_guid){owner, 0});
        record(stage, STEP_INSTANTIATE, source, 0, NULL);
        stage->era++;
    }
    ll_replica_free(&replica);
    return root;
}

/* --- Committing --- */

/* Takes in the values that follow, so that the entity starts in the chunk where it will stay.
 * Returns how many steps that was. */
static uint32_t commit_spawn(const ll__stage *stage, uint32_t at) {
    ll_component components[LL_ENTITY_COMPONENTS_MAX];
    uint32_t count = 0;
    const ll__stage_step *spawn = &stage->steps.items[at];
    for (; at + 1 + count < stage->steps.count; count++) {
        const ll__stage_step *next = &spawn[1 + count];
        if (next->kind != STEP_SET || !ll_guid_equal(next->target, spawn->target)) break;
        components[count] = (ll_component){next->type, next->value};
    }
    bool spawned = ll_world_spawn(
        stage->world, &(ll_spawn_desc){.components = components, .component_count = count}, NULL);
    assert(spawned);
    (void)spawned;
    return count;
}

static void commit_rename(ll_world *world, ll_entity entity, const char *text) {
    const ll_string *name = ll_string_make(ll_world_pool(world), text);
    ll_entity_rename(world, entity, name);
    ll_blob_release(name);
}

void ll__stage_commit(ll__stage *stage) {
    ll_world *world = stage->world;
    for (uint32_t i = 0; i < stage->steps.count; i++) {
        const ll__stage_step *step = &stage->steps.items[i];
        ll_entity entity = ll_world_find(world, step->target);
        switch (step->kind) {
        case STEP_SET: ll_entity_set(world, entity, step->type, step->value); break;
        case STEP_REMOVE: ll_entity_remove(world, entity, step->type); break;
        case STEP_RENAME: commit_rename(world, entity, step->value); break;
        case STEP_SPAWN: i += commit_spawn(stage, i); break;
        case STEP_INSTANTIATE: ll_world_instantiate(world, entity, 1, NULL); break;
        case STEP_ENABLE: ll_entity_enable(world, entity, true); break;
        case STEP_DISABLE: ll_entity_enable(world, entity, false); break;
        case STEP_DESTROY: ll_entity_destroy(world, entity); break;
        }
    }
}
