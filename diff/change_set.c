/* Comparing takes two passes: first which entities come or go, and then the components, since a
 * reference that is written the same differs all the same if its target came or went. */
#include "diff/change_set.h"

#include "world/schema/value.h"

typedef struct comparison {
    ll_change_set *set;
    const ll_bake *old_bake;
    ll_baked_parts before, after;
    const ll_baked *listed[2]; /* Whose parts those are. */
    ll_map referrers;          /* Those that have been compared. */
} comparison;

static bool exists_in(const ll_change_set *set, ll_guid guid, bool older) {
    bool in_newer = ll_bake_owner(set->bake, guid) != NULL;
    return older && ll_map_find(&set->flipped, ll_guid_key(guid)) ? !in_newer : in_newer;
}

bool ll_change_set_has(const void *set, ll_guid guid) {
    return exists_in(set, guid, ((const ll_change_set *)set)->reversed);
}

bool ll_change_set_had(const void *set, ll_guid guid) {
    return exists_in(set, guid, !((const ll_change_set *)set)->reversed);
}

/* Steps through two lists of parts together. One side is NULL where only the other has it. */
typedef struct pairing {
    uint32_t left, right;
    const ll_baked_part *before, *after;
} pairing;

static bool next_pair(const comparison *work, pairing *pair) {
    pair->before = pair->left < work->before.count ? &work->before.items[pair->left] : NULL;
    pair->after = pair->right < work->after.count ? &work->after.items[pair->right] : NULL;
    int order = pair->before && pair->after ? ll_part_compare(pair->before, pair->after) : 0;
    if (order > 0) pair->before = NULL;
    if (order < 0) pair->after = NULL;
    pair->left += pair->before != NULL;
    pair->right += pair->after != NULL;
    return pair->before || pair->after;
}

static void list_both(comparison *work, const ll_baked *before, const ll_baked *after) {
    if (before == work->listed[0] && after == work->listed[1]) return;
    work->listed[0] = before;
    work->listed[1] = after;
    ll_baked_list(work->old_bake, before, &work->before);
    ll_baked_list(work->set->bake, after, &work->after);
}

static void note_flips(comparison *work, const ll_baked *before, const ll_baked *after) {
    list_both(work, before, after);
    for (pairing pair = {0}; next_pair(work, &pair);) {
        const ll_baked_part *part = pair.before ? pair.before : pair.after;
        if (!part->type && !(pair.before && pair.after))
            ll_map_insert(&work->set->flipped, ll_guid_key(part->entity));
    }
}

typedef struct flip_search {
    const ll_map *flipped;
    bool found;
} flip_search;

static void find_flip(void *context, const ll_field *field, void *part) {
    (void)field;
    flip_search *search = context;
    search->found |= ll_map_find(search->flipped, ll_guid_key(*(ll_guid *)part)) != NULL;
}

static bool differs(const ll_change_set *set, const pairing *pair) {
    if (!pair->before || !pair->after) return true;
    const ll_field *field = &pair->after->type->value;
    if (!ll_value_equal(field, pair->before->value, pair->after->value)) return true;
    flip_search search = {&set->flipped, false};
    if (set->flipped.count > 0)
        ll_value_visit(field, (void *)pair->after->value, LL_REFERENCE_KINDS, find_flip, &search);
    return search.found;
}

static void add_if_changed(ll_change_set *set, ll_entity_change *entity) {
    entity->count = set->components.count - entity->first;
    if (entity->count > 0 || entity->existed != entity->exists || entity->old_name != entity->name)
        ll_vec_push(&set->entities, *entity);
}

static void compare(comparison *work, const ll_baked *before, const ll_baked *after) {
    ll_change_set *set = work->set;
    ll_entity_change entity = {.first = set->components.count};
    list_both(work, before, after);
    for (pairing pair = {0}; next_pair(work, &pair);) {
        const ll_baked_part *part = pair.before ? pair.before : pair.after;
        if (!part->type) {
            add_if_changed(set, &entity);
            entity =
                (ll_entity_change){.guid = part->entity,
                                   .template_root = ll_baked_template(after ? after : before),
                                   .existed = pair.before != NULL,
                                   .exists = pair.after != NULL,
                                   .old_name = pair.before ? ll_baked_name(before) : NULL,
                                   .name = pair.after ? ll_baked_name(after) : NULL,
                                   .first = set->components.count,
                                   .old_home = ll_baked_home(work->old_bake, before, part->entity),
                                   .home = ll_baked_home(set->bake, after, part->entity)};
        } else if (differs(set, &pair)) {
            ll_component_change change = {part->type, pair.before ? pair.before->value : NULL,
                                          pair.after ? pair.after->value : NULL};
            ll_vec_push(&set->components, change);
        }
    }
    add_if_changed(set, &entity);
}

static void compare_referrer(void *context, const ll_baked *referrer) {
    comparison *work = context;
    if (ll_map_insert(&work->referrers, ll_guid_key(ll_baked_guid(referrer)))->number++ == 0)
        compare(work, referrer, referrer);
}

static void comparison_free(comparison *work) {
    ll_vec_free(&work->before);
    ll_vec_free(&work->after);
    ll_map_free(&work->referrers);
}

void ll_change_set_of_update(ll_change_set *set, const ll_bake *bake,
                             const ll_bake_update *update) {
    *set = (ll_change_set){.bake = bake};
    comparison work = {.set = set, .old_bake = bake};
    for (uint32_t i = 0; i < update->count; i++)
        note_flips(&work, update->changes[i].before, update->changes[i].after);
    for (uint32_t i = 0; i < update->count; i++)
        compare(&work, update->changes[i].before, update->changes[i].after);
    for (uint32_t i = 0, count = set->entities.count; i < count; i++) {
        ll_entity_change entity = set->entities.items[i];
        if (entity.existed != entity.exists)
            ll_bake_each_referrer(bake, entity.guid, compare_referrer, &work);
    }
    comparison_free(&work);
}

typedef struct sweep {
    comparison *work;
    void (*visit)(comparison *work, const ll_baked *before, const ll_baked *after);
} sweep;

static void visit_old(void *context, const ll_baked *before) {
    const sweep *pass = context;
    pass->visit(pass->work, before, ll_bake_find(pass->work->set->bake, ll_baked_guid(before)));
}

static void visit_new(void *context, const ll_baked *after) {
    const sweep *pass = context;
    if (!ll_bake_find(pass->work->old_bake, ll_baked_guid(after)))
        pass->visit(pass->work, NULL, after);
}

void ll_change_set_between(ll_change_set *set, const ll_bake *before, const ll_bake *after) {
    *set = (ll_change_set){.bake = after};
    comparison work = {.set = set, .old_bake = before};
    sweep passes[] = {{&work, note_flips}, {&work, compare}};
    for (size_t i = 0; i < LL_COUNT(passes); i++) {
        ll_bake_each(before, visit_old, &passes[i]);
        ll_bake_each(after, visit_new, &passes[i]);
    }
    comparison_free(&work);
}

void ll_change_set_reverse(ll_change_set *set) {
    set->reversed = !set->reversed;
    LL_VEC_EACH (ll_entity_change, entity, &set->entities) {
        ll_entity_change forward = *entity;
        entity->existed = forward.exists;
        entity->exists = forward.existed;
        entity->old_name = forward.name;
        entity->name = forward.old_name;
        entity->old_home = forward.home;
        entity->home = forward.old_home;
    }
    LL_VEC_EACH (ll_component_change, component, &set->components)
        *component = (ll_component_change){component->type, component->after, component->before};
}

void ll_change_set_free(ll_change_set *set) {
    ll_vec_free(&set->entities);
    ll_vec_free(&set->components);
    ll_map_free(&set->flipped);
}
