/* A change set as clients get it. */
#include "diff/change_set.h"
#include "diff/leaves.h"
#include "world/base/json_write.h"

typedef struct writing {
    const ll_change_set *set;
    ll_value_writer before, after;
    ll_text *out;
    char guid[LL_GUID_BYTES_MAX]; /* Of the entity in hand. */
    uint32_t entries;
} writing;

static void write_created(writing *work, const ll_entity_change *entity, const ll_world *world) {
    ll_text *out = work->out;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"), work->guid);
    ll_write_string(ll_write_key(out, "name"), ll_string_text(entity->name));
    ll_write_begin_object(ll_write_key(out, "components"));
    for (uint32_t i = 0; i < entity->count; i++) {
        const ll_component_change *component = &work->set->components.items[entity->first + i];
        const ll_type *type = component->type;
        const void *value = component->after;
        if (type->flags & LL_TYPE_DERIVED)
            value =
                world ? ll_entity_get(world, ll_world_find(world, entity->guid), type->id) : NULL;
        if (value) ll_value_write(&work->after, &type->value, value, ll_write_key(out, type->name));
    }
    ll_write_end_object(out);
    ll_write_end_object(out);
}

static void write_leaf(void *context, const ll_leaf *leaf) {
    writing *work = context;
    ll_text *out = work->out;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"), work->guid);
    ll_write_string(ll_write_key(out, "path"), leaf->path);
    if (leaf->before)
        ll_value_write(&work->before, leaf->field, leaf->before, ll_write_key(out, "old"));
    if (leaf->after)
        ll_value_write(&work->after, leaf->field, leaf->after, ll_write_key(out, "new"));
    ll_write_end_object(out);
    work->entries++;
}

static void write_changed(writing *work, const ll_entity_change *entity) {
    if (entity->old_name != entity->name) {
        ll_leaf leaf = ll_name_leaf(&entity->old_name, &entity->name);
        write_leaf(work, &leaf);
    }
    for (uint32_t i = 0; i < entity->count; i++) {
        const ll_component_change *component = &work->set->components.items[entity->first + i];
        ll_leaves_each(component->type, (ll_leaf_side){&work->before, component->before},
                       (ll_leaf_side){&work->after, component->after}, write_leaf, work);
    }
}

static void write_list(writing *work, const char *key, bool existed, bool exists,
                       const ll_world *world) {
    ll_write_begin_array(ll_write_key(work->out, key));
    LL_VEC_EACH (const ll_entity_change, entity, &work->set->entities) {
        if (entity->existed != existed || entity->exists != exists) continue;
        ll_guid_spell(work->after.pool, entity->guid, work->guid);
        work->entries += existed != exists;
        if (!existed)
            write_created(work, entity, world);
        else if (!exists)
            ll_write_string(work->out, work->guid);
        else
            write_changed(work, entity);
    }
    ll_write_end_array(work->out);
}

bool ll_change_set_write(const ll_change_set *set, const ll_world *world, ll_text *out) {
    const ll_pool *pool = ll_schema_pool(ll_bake_schema(set->bake));
    writing work = {.set = set,
                    .before = {pool, set, ll_change_set_had},
                    .after = {pool, set, ll_change_set_has},
                    .out = out};
    ll_write_begin_object(out);
    write_list(&work, "created", false, true, world);
    write_list(&work, "destroyed", true, false, world);
    write_list(&work, "changed", true, true, world);
    ll_write_end_object(out);
    return work.entries > 0;
}
