/* Patching the entities that the bake made. Those spawned from them are patch_copies.c's. */
#include "diff/patch.h"

#include "world/base/json_write.h"
#include "world/ecs/entity_json.h"

typedef struct patching {
    ll_world *world;
    const ll_change_set *set;
    const ll_patch_report *report;
    ll_merge merge;
    ll_guid guid; /* Of the entity in hand. */
} patching;

static void begin_entry(const patching *work, const char *path, ll_text *out) {
    char guid[LL_GUID_BYTES_MAX];
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"),
                    ll_guid_spell(ll_world_pool(work->world), work->guid, guid));
    if (path) ll_write_string(ll_write_key(out, "path"), path);
}

static void report_overwritten(void *context, const ll_leaf *leaf) {
    const patching *work = context;
    ll_text *out = work->report->overwritten;
    ll_value_writer live = ll_world_value_writer(work->world);
    ll_value_writer baked = {live.pool, work->set, ll_change_set_has};
    begin_entry(work, leaf->path, out);
    ll_value_write(&live, leaf->field, leaf->before, ll_write_key(out, "runtime"));
    if (leaf->after)
        ll_value_write(&baked, leaf->field, leaf->after, ll_write_key(out, "authored"));
    ll_write_end_object(out);
}

static void report_missed(const patching *work, const char *path) {
    begin_entry(work, path, work->report->missed);
    ll_write_end_object(work->report->missed);
}

static void report_missing_item(void *work, const ll_leaf *leaf) {
    report_missed(work, leaf->path);
}

/* For a component that the bake adds or drops whole, while the game has a value of its own. */
static bool may_replace(ll_merge *merge, const ll_component_change *change, const void *live) {
    const ll_field *field = &change->type->value;
    const void *baked = change->after ? change->after : change->before;
    if (!live || (change->type->flags & LL_TYPE_DERIVED) || ll_value_equal(field, live, baked))
        return true;
    if (!merge->overwriting) return !change->after;
    ll_component_path(change->type, &merge->path);
    merge->overwriting(merge->context, &(ll_leaf){merge->path.data, field, live, change->after});
    return true;
}

/* Where an implied component is absent, from either bake or the world, its default stands in. */
static void merge_into(ll_world *world, ll_entity entity, const ll_component_change *change,
                       const void *live, ll_merge *merge) {
    const ll_type *type = change->type;
    const void *initial = type->value.initial;
    ll_value_buffer value;
    ll_value_copy(&type->value, value.bytes, live);
    bool changed =
        ll_merge_component(merge, type, value.bytes, change->before ? change->before : initial,
                           change->after ? change->after : initial);
    if (!change->after && ll_value_equal(&type->value, value.bytes, initial))
        ll_entity_remove(world, entity, type->id);
    else if (changed || (!live && !change->before))
        ll_entity_set(world, entity, type->id, value.bytes);
    ll_value_free(&type->value, value.bytes);
}

bool ll__patch_component(ll_world *world, ll_entity entity, const ll_component_change *change,
                         ll_merge *merge) {
    const ll_type *type = change->type;
    const void *live = ll_entity_get(world, entity, type->id);
    bool in_both = change->before && change->after;
    if ((type->flags & LL_TYPE_IMPLIED) || (in_both && live)) {
        merge_into(world, entity, change, live, merge);
        return true;
    }
    if (change->before && !live) /* Nothing is missed if only a reference's target came or went. */
        return in_both && ll_value_equal(&type->value, change->before, change->after);
    if (!may_replace(merge, change, live)) return true;
    if (change->after)
        ll_entity_set(world, entity, type->id, change->after);
    else
        ll_entity_remove(world, entity, type->id);
    return true;
}

static void create(const patching *work, const ll_entity_change *change) {
    ll_component components[LL_ENTITY_COMPONENTS_MAX];
    for (uint32_t i = 0; i < change->count; i++) {
        const ll_component_change *component = &work->set->components.items[change->first + i];
        components[i] = (ll_component){component->type->id, component->after};
    }
    ll_entity_desc desc = {change->guid, change->name, .components = components,
                           .component_count = change->count};
    if (!ll_entity_alive(work->world, ll_entity_create(work->world, &desc)))
        report_missed(work, NULL);
}

static void update(patching *work, const ll_entity_change *change, ll_entity entity) {
    if (change->old_name != change->name) {
        const ll_string *live = ll_entity_name(work->world, entity);
        ll_leaf leaf = ll_name_leaf(&live, &change->name);
        if (live != change->old_name && live != change->name) report_overwritten(work, &leaf);
        ll_entity_rename(work->world, entity, change->name);
    }
    for (uint32_t i = 0; i < change->count; i++) {
        const ll_component_change *component = &work->set->components.items[change->first + i];
        if (ll__patch_component(work->world, entity, component, &work->merge)) continue;
        ll_component_path(component->type, &work->merge.path);
        report_missed(work, work->merge.path.data);
    }
}

/* A reference that only gained or lost its target needs nothing written. */
static bool writes_anything(const ll_change_set *set, const ll_entity_change *change) {
    for (uint32_t i = 0; i < change->count; i++) {
        const ll_component_change *component = &set->components.items[change->first + i];
        if (!component->before || !component->after ||
            !ll_value_equal(&component->type->value, component->before, component->after))
            return true;
    }
    return change->old_name != change->name;
}

void ll_patch_apply(ll_world *world, const ll_change_set *set, const ll_patch_report *report) {
    patching work = {.world = world, .set = set, .report = report};
    work.merge = (ll_merge){
        .overwriting = report_overwritten, .missing = report_missing_item, .context = &work};
    LL_VEC_EACH (const ll_entity_change, change, &set->entities) {
        work.guid = change->guid;
        if (!change->existed) {
            create(&work, change);
        } else if (change->exists && writes_anything(set, change)) {
            ll_entity entity = ll_world_find(world, change->guid);
            if (ll_entity_alive(world, entity))
                update(&work, change, entity);
            else
                report_missed(&work, NULL);
        }
    }
    ll__patch_copies(world, set);
    /* Last, so that a runtime reference to one of these can still be reported by name. */
    LL_VEC_EACH (const ll_entity_change, change, &set->entities) {
        if (!change->exists) ll_entity_destroy_alone(world, ll_world_find(world, change->guid));
    }
    ll_text_free(&work.merge.path);
}
