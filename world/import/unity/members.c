/* Finding items by their ids, and making the members of instances as they are found. */
#include "world/base/hash.h"
#include "world/import/unity/unity.h"

enum { STEPS_AN_ITEM = 16 };

static ll__unity_object *member_object(ll__unity_instance *instance, ll__unity_object *source) {
    ll__unity_file *file = instance->file;
    uint64_t key = ll_hash_mix(ll_hash_mix(0, (uintptr_t)instance), (uintptr_t)source) | 1;
    ll__unity_object *member = ll_map_get(&file->members, key);
    if (member) return member;

    uint32_t line = instance->document->line;
    member = ll__unity_object_create(file, 0, line);
    ll_map_put(&file->members, key, member);
    member->instance = instance;
    member->item.source = &source->item;
    member->item.body = source->item.body;
    member->item.removed = source->item.removed;
    if (source->parent) member->parent = member_object(instance, source->parent);
    for (ll__unity_item *each = source->first_component; each; each = each->next_component) {
        if (each->removed || !ll__unity_spend(file->unity, STEPS_AN_ITEM)) continue;
        ll__unity_item *component = ll_arena_alloc(&file->unity->arena, sizeof *component);
        *component =
            (ll__unity_item){.file = file, .line = line, .body = each->body, .source = each};
        ll__unity_attach(member, component);
    }
    return member;
}

/* NULL for a component that the prefab has removed. */
ll__unity_item *ll__unity_member(ll__unity_instance *instance, ll__unity_item *source) {
    ll__unity_object *object = member_object(instance, source->object);
    if (source == &source->object->item) return &object->item;
    ll__unity_item *component = object->first_component;
    while (component && component->source != source)
        component = component->next_component;
    return component;
}

void ll__unity_touch(ll__unity_object *member) {
    ll__unity_instance *instance = member->instance;
    if (!instance || member->touched) return;
    member->touched = true;
    *(instance->last_touched ? &instance->last_touched->next_touched : &instance->first_touched) =
        member;
    instance->last_touched = member;
}

/* A member's id is (source ^ instance) & INT64_MAX, and the file need not mention it. */
static ll__unity_item *search(const ll__unity_file *file, int64_t id) {
    const ll_map_entry *known = ll_map_find(&file->items, (uint64_t)id);
    if (known || id <= 0) return known ? known->pointer : NULL;
    if (!ll__unity_spend(file->unity, file->instances.count)) return NULL;
    LL_VEC_EACH (ll__unity_instance *const, each, &file->instances) {
        const ll__unity_file *prefab = (*each)->prefab;
        if (!prefab) continue;
        int64_t inner = (id ^ (*each)->document->id) & INT64_MAX;
        ll__unity_item *source = ll_map_get(&prefab->items, (uint64_t)(inner | INT64_MIN));
        if (!source) source = search(prefab, inner);
        if (source && source->object) return ll__unity_member(*each, source);
    }
    return NULL;
}

ll__unity_item *ll__unity_find(ll__unity_file *file, int64_t id) {
    ll__unity_item *item = search(file, id);
    if (id) ll_map_put(&file->items, (uint64_t)id, item);
    return item;
}

ll__unity_item *ll__unity_follow(const ll__unity_item *holder, const ll__yaml_link *link) {
    if (holder->file == link->origin) return ll__unity_find(holder->file, link->id);
    ll__unity_item *source = holder->source ? ll__unity_follow(holder->source, link) : NULL;
    return source && source->object ? ll__unity_member(holder->object->instance, source) : NULL;
}
