/* An object's entities and their components, gathered from its runs. */
#include "world/convert/store.h"
#include "world/schema/value.h"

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
    return baked->is_asset ? (ll_guid){0} : ll__rarities_of(baked)->realm;
}

bool ll_baked_stale(const ll_baked *baked) {
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        if (ll__run_notes(*run)->error) return true;
    }
    return false;
}

void ll__baked_entities(const ll_baked *baked, ll__stage before, ll_list *entities) {
    *(ll_guid *)ll_list_push(entities, sizeof(ll_guid)) = baked->guid;
    ll_map seen = {0};
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        if (ll__stage_of((*run)->converter) >= before) break;
        for (uint32_t i = 0; i < (*run)->item_count; i++) {
            const ll__item *item = &ll__run_items(*run)[i];
            if (ll__item_is_entity(item) && ll_map_insert(&seen, item->member)->number++ == 0)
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

/* Adds what comes from the object, and not from a converter. A NULL value is the default. */
static void add_part(ll_baked_parts *parts, ll_guid entity, const ll_type *type,
                     const void *value) {
    if (type && !value) value = type->value.initial;
    ll_vec_push(parts, (ll_baked_part){entity, type, value, .repeatable = true});
}

static void add_entity(const ll_bake *bake, const ll_baked *baked, ll_guid entity,
                       ll_baked_parts *parts) {
    add_part(parts, entity, NULL, NULL);
    if (baked->tag.subscene) {
        add_part(parts, entity, bake->tag_type, &baked->tag);
        add_part(parts, entity, bake->section_type, ll__entity_section(bake, baked, entity));
    }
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
        const ll_type *type = ll__item_type(bake, item);
        if (type && !(type->flags & LL_TYPE_BAKE_ONLY) && type != bake->section_type) {
            bool stored = item->kind == LL__VALUE;
            const void *value = stored ? ll__item_value(run, item) : type->value.initial;
            ll_vec_push(parts, (ll_baked_part){entity, type, value, item->carried || !stored});
        }
        if (ll__item_is_entity(item)) add_entity(bake, baked, entity, parts);
        if (item->kind != LL__CHILD_ENTITY) continue;
        add_part(parts, entity, bake->parent_type, &baked->guid);
        add_part(parts, entity, bake->matrix_type, NULL);
    }
}

enum { FEW_PARTS = 16 };

static void sort_few_parts(ll_baked_part *parts, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        ll_baked_part part = parts[i];
        uint32_t at = i;
        for (; at > 0 && ll_part_compare(&parts[at - 1], &part) > 0; at--)
            parts[at] = parts[at - 1];
        parts[at] = part;
    }
}

/* A merge sort, since of two parts that clash the earlier must stay first. */
static void sort_parts(ll_baked_part *parts, uint32_t count, ll_baked_part *spare) {
    if (count <= FEW_PARTS) {
        sort_few_parts(parts, count);
        return;
    }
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

static bool clashes(const ll_baked_part *first, const ll_baked_part *second) {
    if (!first->type || first->type->id == LL_TYPE_DISABLED) return false;
    return !first->repeatable || !second->repeatable ||
           !ll_value_equal(&first->type->value, first->value, second->value);
}

/* Keeps the first of parts that are given twice, and as many components as an entity can have. */
static ll__omissions drop_extra_parts(ll_baked_parts *parts) {
    ll__omissions omitted = {0};
    uint32_t kept = 1;
    uint32_t entity_at = 0;
    for (uint32_t i = 1; i < parts->count; i++) {
        const ll_baked_part *last = &parts->items[kept - 1];
        const ll_baked_part *part = &parts->items[i];
        if (ll_part_compare(last, part) == 0) {
            if (!omitted.clash.type && clashes(last, part)) omitted.clash = *part;
        } else if (part->type && kept - entity_at > LL_ENTITY_COMPONENTS_MAX) {
            if (ll_guid_is_null(omitted.overfull)) omitted.overfull = part->entity;
        } else {
            if (!part->type) entity_at = kept;
            parts->items[kept++] = *part;
        }
    }
    parts->count = kept;
    return omitted;
}

ll__omissions ll__list_parts(const ll_bake *bake, const ll_baked *baked, ll_baked_parts *parts) {
    parts->count = 0;
    if (!baked) return (ll__omissions){0};
    add_entity(bake, baked, baked->guid, parts);
    if (ll__rarities_of(baked)->group.count > 0)
        add_part(parts, baked->guid, ll_schema_type(bake->schema, LL_TYPE_GROUP),
                 &ll__rarities_of(baked)->group);
    LL_VEC_EACH (ll__run *const, run, &baked->runs)
        add_run(bake, baked, *run, parts);

    if (parts->count > FEW_PARTS) ll_vec_reserve(parts, parts->count + parts->count / 2);
    sort_parts(parts->items, parts->count, parts->items + parts->count);
    return drop_extra_parts(parts);
}

void ll_baked_list(const ll_bake *bake, const ll_baked *baked, ll_baked_parts *parts) {
    ll__list_parts(bake, baked, parts);
}
