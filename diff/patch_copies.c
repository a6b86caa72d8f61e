/* Spawned instances follow their template, leaf by leaf, for as long as they still equal its old
 * value. References within the template lead to each instance's own members. */
#include "diff/patch.h"

/* An owner that no entity has: it stands for "this instance" until one is chosen. */
#define THIS_INSTANCE UINT64_MAX

/* A template's component with its inner references made relative. */
typedef struct relative_change {
    const ll_type *type;
    void *before, *after;
} relative_change;

typedef struct following {
    ll_world *world;
    const ll_change_set *set;
    const ll_entity_change *entity;
    bool (*exists)(const void *set, ll_guid guid);
    LL_VEC(relative_change) components;
    ll_merge merge;
} following;

/* That half of the GUID which the template's entity has in every instance. */
static uint64_t member_in_instance(const following *work, ll_guid guid) {
    char suffix[LL_GUID_BYTES_MAX];
    ll_guid_suffix(ll_world_pool(work->world), work->entity->template_root, guid, suffix);
    return suffix[0] ? ll_hash_text(suffix) : 0;
}

static void make_relative(void *context, const ll_field *field, void *part) {
    (void)field;
    const following *work = context;
    ll_guid *guid = part;
    bool in_template = guid->owner == work->entity->template_root.owner && guid->member &&
                       work->exists(work->set, *guid);
    if (in_template) *guid = (ll_guid){THIS_INSTANCE, member_in_instance(work, *guid)};
}

static void *relative_value(following *work, const ll_type *type, const void *value,
                            bool (*exists)(const void *set, ll_guid guid)) {
    if (!value) return NULL;
    void *copy = ll_alloc(type->value.size + 1);
    ll_value_copy(&type->value, copy, value);
    work->exists = exists;
    ll_value_visit(&type->value, copy, LL_KIND_BIT(LL_ENTITY), make_relative, work);
    return copy;
}

static void free_value(const ll_type *type, void *value) {
    if (value) ll_value_free(&type->value, value);
    ll_free(value);
}

static void prepare(following *work) {
    for (uint32_t i = 0; i < work->entity->count; i++) {
        const ll_component_change *change = &work->set->components.items[work->entity->first + i];
        if (change->type->id == LL_TYPE_PREFAB) continue;
        relative_change relative = {
            change->type, relative_value(work, change->type, change->before, ll_change_set_had),
            relative_value(work, change->type, change->after, ll_change_set_has)};
        ll_vec_push(&work->components, relative);
    }
}

typedef struct owners {
    uint64_t from, to;
} owners;

static void change_owner(void *context, const ll_field *field, void *part) {
    (void)field;
    const owners *change = context;
    ll_guid *guid = part;
    if (guid->owner == change->from) guid->owner = change->to;
}

static void aim_at(const following *work, owners change) {
    LL_VEC_EACH (const relative_change, component, &work->components) {
        const ll_field *field = &component->type->value;
        if (component->before)
            ll_value_visit(field, component->before, LL_KIND_BIT(LL_ENTITY), change_owner, &change);
        if (component->after)
            ll_value_visit(field, component->after, LL_KIND_BIT(LL_ENTITY), change_owner, &change);
    }
}

static void follow_name(const following *work, ll_entity copy) {
    if (ll_entity_name(work->world, copy) == work->entity->old_name &&
        work->entity->old_name != work->entity->name)
        ll_entity_rename(work->world, copy, work->entity->name);
}

static bool in_disabled_instance(const ll_world *world, ll_guid guid) {
    return guid.member &&
           ll_entity_has(world, ll_world_find(world, (ll_guid){guid.owner, 0}), LL_TYPE_DISABLED);
}

static void update_copy(following *work, ll_entity copy, ll_guid guid) {
    follow_name(work, copy);
    LL_VEC_EACH (const relative_change, component, &work->components) {
        ll_component_change change = {component->type, component->before, component->after};
        bool enables = change.type->id == LL_TYPE_DISABLED && !change.after;
        if (!enables || !in_disabled_instance(work->world, guid))
            ll__patch_component(work->world, copy, &change, &work->merge);
    }
}

/* One that was spawned apart from its root has no instance for references to lead into. Its group
 * is left alone, or destroying the copy would take a part of the template with it. */
static void update_loose_copy(following *work, ll_entity copy) {
    follow_name(work, copy);
    for (uint32_t i = 0; i < work->entity->count; i++) {
        const ll_component_change *change = &work->set->components.items[work->entity->first + i];
        if (change->type->id != LL_TYPE_GROUP)
            ll__patch_component(work->world, copy, change, &work->merge);
    }
}

/* A member that joins a disabled instance is disabled with it. */
static void add_member(const following *work, ll_entity root) {
    ll_world *world = work->world;
    ll_pool *pool = ll_world_pool(world);
    ll_component components[LL_ENTITY_COMPONENTS_MAX];
    uint32_t count = 0;
    bool disable = ll_entity_has(world, root, LL_TYPE_DISABLED);
    LL_VEC_EACH (const relative_change, component, &work->components) {
        disable &= component->type->id != LL_TYPE_DISABLED;
        components[count++] = (ll_component){component->type->id, component->after};
    }
    /* There is room, since the template has `Prefab` besides. */
    if (disable) components[count++] = (ll_component){.type = LL_TYPE_DISABLED};

    char suffix[LL_GUID_BYTES_MAX];
    const ll_string *member = ll_string_make(
        pool, ll_guid_suffix(pool, work->entity->template_root, work->entity->guid, suffix));
    ll_guid guid = {ll_entity_guid(world, root).owner, ll_blob_hash(member)};
    ll_entity_create(
        world, &(ll_entity_desc){guid, work->entity->name, work->entity->guid, components, count});
    ll_blob_release(member);
}

/* `copies` are those of the entity, or for a new one those of its template's root. */
static void follow(following *work, const ll_list *copies) {
    const ll_entity_change *entity = work->entity;
    uint64_t member = entity->existed ? member_in_instance(work, entity->guid) : 0;
    uint64_t aimed = THIS_INSTANCE;
    if (entity->exists) prepare(work);
    for (uint32_t i = 0; i < copies->count; i++) {
        ll_entity copy = ((const ll_entity *)copies->items)[i];
        ll_guid guid = ll_entity_guid(work->world, copy);
        aim_at(work, (owners){aimed, guid.owner});
        aimed = guid.owner;
        if (!entity->exists) {
            /* One that is a root in its own right outlives its source, as instances do. */
            if (guid.member) ll_entity_destroy_alone(work->world, copy);
        } else if (!entity->existed) {
            if (!guid.member) add_member(work, copy);
        } else if (guid.member == member) {
            update_copy(work, copy, guid);
        } else {
            update_loose_copy(work, copy);
        }
    }
    while (work->components.count > 0) {
        relative_change *component = &work->components.items[--work->components.count];
        free_value(component->type, component->before);
        free_value(component->type, component->after);
    }
}

static void follow_all(following *work, bool roots) {
    ll_list copies = {0};
    LL_VEC_EACH (const ll_entity_change, entity, &work->set->entities) {
        ll_guid root = entity->template_root;
        if (ll_guid_is_null(root) || ll_guid_equal(root, entity->guid) != roots) continue;
        /* When a whole template comes or goes, its instances live on as they are. */
        if (ll_map_find(&work->set->flipped, ll_guid_key(root))) continue;
        copies.count = 0;
        ll_world_copies(work->world, entity->existed ? entity->guid : root, &copies);
        work->entity = entity;
        if (copies.count > 0) follow(work, &copies);
    }
    ll_list_free(&copies);
}

void ll__patch_copies(ll_world *world, const ll_change_set *set) {
    following work = {.world = world, .set = set};
    /* Roots first, since members ask whether theirs is disabled. */
    follow_all(&work, true);
    follow_all(&work, false);
    ll_vec_free(&work.components);
    ll_text_free(&work.merge.path);
}
