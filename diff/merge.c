#include "diff/merge.h"

#include "world/base/guid.h"
#include "world/base/map.h"
#include "world/base/pointer.h"

typedef struct sides {
    const ll_field *field;
    char *live;
    const char *before, *after;
} sides;

static bool merge_value(ll_merge *merge, sides value);

static bool may_overwrite(const ll_merge *merge, sides value) {
    if (merge->overwriting)
        merge->overwriting(merge->context,
                           &(ll_leaf){merge->path.data, value.field, value.live, value.after});
    return merge->overwriting != NULL;
}

static bool merge_parts(ll_merge *merge, sides whole, uint32_t count) {
    bool changed = false;
    size_t mark = merge->path.size;
    for (uint32_t i = 0; i < count; i++) {
        size_t at = 0;
        const ll_field *part = ll_part_enter(whole.field, i, &merge->path, &at);
        changed |=
            merge_value(merge, (sides){part, whole.live + at, whole.before + at, whole.after + at});
        ll_text_truncate(&merge->path, mark);
    }
    return changed;
}

enum { IN_BEFORE = 1, IN_AFTER = 2, IN_LIVE = 4 };

static uint64_t *mark_of(ll_map *marks, ll_guid guid) {
    return &ll_map_insert(marks, ll_guid_key(guid) | ll_guid_is_null(guid))->number;
}

static void mark_all(ll_map *marks, const ll_list *list, uint64_t mark) {
    for (uint32_t i = 0; i < list->count; i++)
        *mark_of(marks, ((const ll_guid *)list->items)[i]) |= mark;
}

/* References are their own keys, so the game's additions and removals both stand. */
static bool merge_references(ll_list *live, const ll_list *before, const ll_list *after) {
    ll_map marks = {0};
    mark_all(&marks, before, IN_BEFORE);
    mark_all(&marks, after, IN_AFTER);
    mark_all(&marks, live, IN_LIVE);
    ll_guid *items = live->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < live->count; i++)
        if (*mark_of(&marks, items[i]) != (IN_BEFORE | IN_LIVE)) items[kept++] = items[i];
    bool changed = kept != live->count;
    live->count = kept;
    for (uint32_t i = 0; i < after->count; i++) {
        ll_guid guid = ((const ll_guid *)after->items)[i];
        if (*mark_of(&marks, guid) == IN_AFTER) *(ll_guid *)ll_list_push(live, sizeof guid) = guid;
    }
    ll_map_free(&marks);
    return changed || kept != live->count;
}

static const void *item_at(const ll_field *item, const ll_list *list, uint32_t index) {
    return (const char *)list->items + (size_t)index * item->size;
}

static bool items_equal(const ll_field *item, const ll_list *a, uint32_t i, const ll_list *b,
                        uint32_t j) {
    return i < a->count && j < b->count &&
           ll_value_equal(item, item_at(item, a, i), item_at(item, b, j));
}

static void append_items(const ll_field *item, ll_list *to, const ll_list *from, uint32_t first,
                         uint32_t end) {
    for (uint32_t i = first; i < end && i < from->count; i++)
        ll_value_copy(item, ll_list_push(to, item->size), item_at(item, from, i));
}

/* Replaces the one stretch that the author changed, and keeps the game's items on either side. */
static bool merge_range(ll_merge *merge, sides value) {
    const ll_field *item = value.field->item;
    ll_list *live = (ll_list *)value.live;
    const ll_list *before = (const ll_list *)value.before;
    const ll_list *after = (const ll_list *)value.after;
    uint32_t first = 0;
    uint32_t old_end = before->count;
    uint32_t new_end = after->count;
    while (items_equal(item, before, first, after, first))
        first++;
    while (old_end > first && new_end > first &&
           items_equal(item, before, old_end - 1, after, new_end - 1)) {
        old_end--;
        new_end--;
    }
    ll_list merged = {0};
    append_items(item, &merged, live, 0, first);
    append_items(item, &merged, after, first, new_end);
    append_items(item, &merged, live, old_end, live->count);

    uint32_t intact = first;
    while (intact < old_end && items_equal(item, before, intact, live, intact))
        intact++;
    value.after = (const char *)&merged;
    bool replace = intact == old_end || may_overwrite(merge, value);
    ll_value_free(value.field, replace ? live : &merged);
    if (replace) *live = merged;
    return replace;
}

/* For lists that the author left the same length. */
static bool merge_items(ll_merge *merge, sides value) {
    const ll_field *item = value.field->item;
    ll_list *live = (ll_list *)value.live;
    const ll_list *before = (const ll_list *)value.before;
    const ll_list *after = (const ll_list *)value.after;
    size_t mark = merge->path.size;
    for (uint32_t i = live->count; merge->missing && i < after->count; i++) {
        if (items_equal(item, before, i, after, i)) continue;
        ll_pointer_add_index(&merge->path, i);
        merge->missing(merge->context,
                       &(ll_leaf){merge->path.data, item, NULL, item_at(item, after, i)});
        ll_text_truncate(&merge->path, mark);
    }
    return merge_parts(merge, (sides){value.field, live->items, before->items, after->items},
                       live->count < after->count ? live->count : after->count);
}

static bool merge_list(ll_merge *merge, sides value) {
    ll_list *live = (ll_list *)value.live;
    const ll_list *before = (const ll_list *)value.before;
    const ll_list *after = (const ll_list *)value.after;
    if (value.field->item->kind == LL_ENTITY) return merge_references(live, before, after);
    return before->count == after->count ? merge_items(merge, value) : merge_range(merge, value);
}

static bool merge_value(ll_merge *merge, sides value) {
    const ll_field *field = value.field;
    if (ll_value_equal(field, value.before, value.after) ||
        ll_value_equal(field, value.live, value.after))
        return false;
    if (!ll_value_equal(field, value.live, value.before)) {
        if (field->kind == LL_LIST) return merge_list(merge, value);
        if (ll_part_count(field) > 0) return merge_parts(merge, value, ll_part_count(field));
        if (!may_overwrite(merge, value)) return false;
    }
    ll_value_assign(field, value.live, value.after);
    return true;
}

bool ll_merge_component(ll_merge *merge, const ll_type *type, void *live, const void *before,
                        const void *after) {
    ll_component_path(type, &merge->path);
    return merge_value(merge, (sides){&type->value, live, before, after});
}
