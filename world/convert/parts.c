/* An object's entities and their components, gathered from its runs. */
#include "world/convert/store.h"

ll__stage ll__stage_of(const ll_converter_desc *converter) {
    static const ll__stage STAGES[] = {
        [LL_PHASE_DECLARE] = LL__DECLARE, [LL_PHASE_BEFORE] = LL__BEFORE,
        [LL_PHASE_CONVERT] = LL__CONVERT, [LL_PHASE_AFTER] = LL__AFTER,
        [LL_PHASE_EXPORT] = LL__EXPORT,
    };
    return STAGES[converter->phase];
}

ll_guid ll_baked_guid(const ll_baked *baked) {
    return baked->guid;
}

const ll_string *ll_baked_name(const ll_baked *baked) {
    return baked->name;
}

ll_guid ll_baked_template(const ll_baked *baked) {
    return baked->is_asset ? (ll_guid){0} : baked->realm;
}

bool ll_baked_stale(const ll_baked *baked) {
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        if ((*run)->error) return true;
    }
    return false;
}

static bool is_entity(const ll__item *item) {
    return item->kind == LL__ENTITY || item->kind == LL__CHILD_ENTITY;
}

void ll__baked_entities(const ll_baked *baked, ll__stage before, ll_list *entities) {
    *(ll_guid *)ll_list_push(entities, sizeof(ll_guid)) = baked->guid;
    ll_map seen = {0};
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        if (ll__stage_of((*run)->converter) >= before) break;
        for (uint32_t i = 0; i < (*run)->item_count; i++) {
            const ll__item *item = &ll__run_items(*run)[i];
            if (is_entity(item) && ll_map_insert(&seen, item->member)->number++ == 0)
                *(ll_guid *)ll_list_push(entities, sizeof(ll_guid)) =
                    (ll_guid){baked->guid.owner, item->member};
        }
    }
    ll_map_free(&seen);
}

int ll_part_compare(const ll_baked_part *a, const ll_baked_part *b) {
    if (a->entity.member != b->entity.member) return a->entity.member < b->entity.member ? -1 : 1;
    ll_type_id first = a->type ? a->type->id : 0;
    ll_type_id second = b->type ? b->type->id : 0;
    return (first > second) - (first < second);
}

static void add_part(ll_baked_parts *parts, ll_guid entity, const ll_type *type,
                     const void *value) {
    ll_vec_push(parts, (ll_baked_part){entity, type, value || !type ? value : type->value.initial});
}

static void add_entity(const ll_bake *bake, const ll_baked *baked, ll_guid entity,
                       ll_baked_parts *parts) {
    add_part(parts, entity, NULL, NULL);
    if (baked->disabled)
        add_part(parts, entity, ll_schema_type(bake->schema, LL_TYPE_DISABLED), NULL);
    if (!ll_guid_is_null(ll_baked_template(baked)))
        add_part(parts, entity, ll_schema_type(bake->schema, LL_TYPE_PREFAB), NULL);
}

static void add_run(const ll_bake *bake, const ll_baked *baked, const ll__run *run,
                    ll_baked_parts *parts) {
    for (uint32_t i = 0; i < run->item_count; i++) {
        const ll__item *item = &ll__run_items(run)[i];
        ll_guid entity = {baked->guid.owner, item->member};
        const ll_type *type = ll_schema_type(bake->schema, item->type);
        if (type && !(type->flags & LL_TYPE_BAKE_ONLY))
            add_part(parts, entity, type,
                     item->kind == LL__VALUE ? ll__item_value(run, item) : NULL);
        if (is_entity(item)) add_entity(bake, baked, entity, parts);
        if (item->kind != LL__CHILD_ENTITY) continue;
        add_part(parts, entity, bake->parent_type, &baked->guid);
        add_part(parts, entity, bake->matrix_type, NULL);
    }
}

/* A merge sort, since of two parts that clash the earlier must stay first. */
static void sort_parts(ll_baked_part *parts, uint32_t count, ll_baked_part *spare) {
    if (count < 2) return;
    uint32_t half = count / 2;
    sort_parts(parts, half, spare);
    sort_parts(parts + half, count - half, spare);
    if (ll_part_compare(&parts[half - 1], &parts[half]) <= 0) return;
    for (uint32_t i = 0; i < half; i++)
        spare[i] = parts[i];
    for (uint32_t left = 0, right = half, out = 0; left < half; out++) {
        bool from_right = right < count && ll_part_compare(&parts[right], &spare[left]) < 0;
        parts[out] = from_right ? parts[right++] : spare[left++];
    }
}

ll_baked_part ll__list_parts(const ll_bake *bake, const ll_baked *baked, ll_baked_parts *parts) {
    ll_baked_part clash = {0};
    parts->count = 0;
    if (!baked) return clash;
    add_entity(bake, baked, baked->guid, parts);
    if (baked->group.count > 0)
        add_part(parts, baked->guid, ll_schema_type(bake->schema, LL_TYPE_GROUP), &baked->group);
    LL_VEC_EACH (ll__run *const, run, &baked->runs)
        add_run(bake, baked, *run, parts);

    ll_vec_reserve(parts, parts->count + parts->count / 2);
    sort_parts(parts->items, parts->count, parts->items + parts->count);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < parts->count; i++) {
        const ll_baked_part *last = &parts->items[kept - 1];
        const ll_baked_part *part = &parts->items[i];
        if (ll_part_compare(last, part) != 0)
            parts->items[kept++] = *part;
        else if (last->value != part->value && !clash.type)
            clash = *part;
    }
    parts->count = kept;
    return clash;
}

void ll_baked_list(const ll_bake *bake, const ll_baked *baked, ll_baked_parts *parts) {
    ll__list_parts(bake, baked, parts);
}
