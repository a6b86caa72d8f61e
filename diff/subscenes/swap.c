#include "diff/subscenes/swap.h"

#include "world/base/guid.h"
#include "world/schema/value.h"

static void copy_entry(ll_change_set *to, const ll_change_set *from, ll_entity_change entry) {
    uint32_t first = entry.first;
    entry.first = to->components.count;
    for (uint32_t i = 0; i < entry.count; i++)
        ll_vec_push(&to->components, from->components.items[first + i]);
    ll_vec_push(&to->entities, entry);
}

void ll_swap_add_change(ll_swap *swap, const ll_change_set *set, const ll_entity_change *change) {
    copy_entry(change->exists ? &swap->coming : &swap->going, set, *change);
}

static ll_entity_change *begin_entry(ll_change_set *set, ll_guid guid, const ll_string *name,
                                     bool comes) {
    ll_vec_push(&set->entities, (ll_entity_change){.guid = guid,
                                                   .existed = !comes,
                                                   .exists = comes,
                                                   .old_name = comes ? NULL : name,
                                                   .name = comes ? name : NULL,
                                                   .first = set->components.count});
    return &set->entities.items[set->entities.count - 1];
}

static void add_component(ll_change_set *set, ll_entity_change *entry, const ll_type *type,
                          const void *value) {
    ll_component_change added = {type, entry->exists ? NULL : value, entry->exists ? value : NULL};
    ll_vec_push(&set->components, added);
    ll_component_change *components = set->components.items + entry->first;
    uint32_t at = entry->count++;
    for (; at > 0 && components[at - 1].type->id > type->id; at--)
        components[at] = components[at - 1];
    components[at] = added;
}

void ll_swap_add_baked(ll_swap *swap, const ll_bake *bake, ll_guid entity) {
    const ll_baked *baked = ll_bake_owner(bake, entity);
    ll_baked_parts parts = {0};
    ll_baked_list(bake, baked, &parts);
    ll_entity_change *entry = begin_entry(&swap->coming, entity, ll_baked_name(baked), true);
    LL_VEC_EACH (const ll_baked_part, part, &parts)
        if (part->type && ll_guid_equal(part->entity, entity))
            add_component(&swap->coming, entry, part->type, part->value);
    ll_vec_free(&parts);
}

/* --- Images --- */

typedef struct intake {
    ll_swap *swap;
    bool comes;
} intake;

/* Returns the values, and how far apart they are. */
static const char *keep_column(ll_swap *swap, const ll_type *type, const void *column,
                               uint32_t rows, size_t *stride) {
    size_t size = type->value.size;
    bool shared = (type->flags & LL_TYPE_SHARED) != 0;
    uint32_t count = shared ? 1 : rows;
    char *values = ll_arena_take(&swap->values, size * count + 1);
    if (shared)
        ll_value_copy(&type->value, values, column);
    else
        memcpy(values, column, size * count);
    for (size_t i = 0; type->value.owns && i < count; i++)
        ll_vec_push(&swap->owned, (ll_component){type->id, values + i * size});
    *stride = shared ? 0 : size;
    return values;
}

static void take_batch(void *context, const ll_batch *batch) {
    const intake *work = context;
    ll_swap *swap = work->swap;
    ll_change_set *set = work->comes ? &swap->coming : &swap->going;
    struct {
        const ll_type *type;
        const char *values;
        size_t stride;
    } columns[LL_ENTITY_COMPONENTS_MAX + 2];
    for (uint32_t i = 0; i < batch->column_count; i++) {
        columns[i].type = ll_schema_type(swap->schema, batch->columns[i].type);
        columns[i].values = keep_column(swap, columns[i].type, batch->columns[i].value,
                                        batch->count, &columns[i].stride);
    }
    for (uint32_t row = 0; row < batch->count; row++) {
        ll_vec_push(&swap->guids, batch->guids[row]);
        ll_vec_push(&swap->names, batch->names[row]);
        ll_entity_change *entry =
            begin_entry(set, batch->guids[row], batch->names[row], work->comes);
        for (uint32_t i = 0; i < batch->column_count && i < LL_ENTITY_COMPONENTS_MAX; i++)
            add_component(set, entry, columns[i].type, columns[i].values + row * columns[i].stride);
    }
}

void ll_swap_add_image(ll_swap *swap, ll_image *image, const ll_component marks[2], bool comes) {
    ll_image_seek(image, 0);
    while (ll_image_progress(image) < ll_image_entities(image))
        ll_image_next(image, marks, 2, take_batch, &(intake){swap, comes});
}

/* --- Pairing --- */

static void add_pair(const ll_swap *swap, const ll_entity_change *gone, ll_entity_change entry,
                     ll_change_set *set) {
    const ll_component_change *olds = swap->going.components.items + gone->first;
    const ll_component_change *news = swap->coming.components.items + entry.first;
    entry.first = set->components.count;
    for (uint32_t o = 0, n = 0; o < gone->count || n < entry.count;) {
        ll_type_id old_id = o < gone->count ? olds[o].type->id : UINT32_MAX;
        ll_type_id new_id = n < entry.count ? news[n].type->id : UINT32_MAX;
        ll_component_change change = {.type = old_id < new_id ? olds[o].type : news[n].type};
        if (old_id <= new_id) change.before = olds[o++].before;
        if (new_id <= old_id) change.after = news[n++].after;
        if (old_id != new_id || !ll_value_equal(&change.type->value, change.before, change.after))
            ll_vec_push(&set->components, change);
    }
    entry.count = set->components.count - entry.first;
    entry.existed = true;
    entry.old_name = gone->old_name;
    if (entry.count > 0 || entry.old_name != entry.name) ll_vec_push(&set->entities, entry);
}

void ll_swap_resolve(ll_swap *swap, ll_change_set *set) {
    ll_map going = {0};
    ll_map_reserve(&going, swap->going.entities.count);
    LL_VEC_EACH (ll_entity_change, entry, &swap->going.entities)
        ll_map_put(&going, ll_guid_key(entry->guid), entry);
    LL_VEC_EACH (const ll_entity_change, entry, &swap->coming.entities) {
        ll_entity_change *gone =
            entry->existed ? NULL : ll_map_get(&going, ll_guid_key(entry->guid));
        if (gone) {
            add_pair(swap, gone, *entry, set);
            ll_map_remove(&going, ll_guid_key(entry->guid));
        } else {
            copy_entry(set, &swap->coming, *entry);
        }
    }
    LL_VEC_EACH (const ll_entity_change, entry, &swap->going.entities)
        if (ll_map_find(&going, ll_guid_key(entry->guid))) copy_entry(set, &swap->going, *entry);
    ll_map_free(&going);
}

void ll_swap_free(ll_swap *swap) {
    LL_VEC_EACH (const ll_component, owned, &swap->owned)
        ll_value_free(&ll_schema_type(swap->schema, owned->type)->value, (void *)owned->value);
    LL_VEC_EACH (const ll_guid, guid, &swap->guids)
        ll_guid_release(ll_schema_pool(swap->schema), *guid);
    LL_VEC_EACH (const ll_string *const, name, &swap->names)
        ll_blob_release(*name);
    ll_change_set_free(&swap->going);
    ll_change_set_free(&swap->coming);
    ll_arena_free(&swap->values);
    ll_vec_free(&swap->owned);
    ll_vec_free(&swap->guids);
    ll_vec_free(&swap->names);
}
