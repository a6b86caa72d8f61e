#include "diff/files/scene_diff.h"

#include <stdlib.h>

#include "diff/conflicts.h"
#include "diff/object_merge.h"
#include "world/base/json_write.h"
#include "world/scene/edit.h"
#include "world/scene/types.h"

/* --- For people --- */

typedef struct listing {
    ll_difference_fn *visit;
    void *context;
    const char *id;
} listing;

static void list_field(void *context, const char *path, const cJSON *before, const cJSON *after) {
    const listing *list = context;
    list->visit(list->context, list->id, path, before, after);
}

static void list_fields(listing *list, const char *id, ll_span before, ll_span after) {
    if (ll__same_bytes(before, after)) return;
    cJSON *old = ll__parse_span(before), *new = ll__parse_span(after);
    list->id = id;
    ll_object_diff(old, new, list_field, list);
    cJSON_Delete(old);
    cJSON_Delete(new);
}

static cJSON *describe_place(const ll_scene_text *text, const ll_entry *entry) {
    return entry == text->entries.items ? cJSON_CreateNull() : cJSON_CreateString(entry[-1].id);
}

void ll_scene_diff(const ll_scene_text *before, const ll_scene_text *after, ll_difference_fn *visit,
                   void *context) {
    listing list = {.visit = visit, .context = context};
    if (before->frame.size && after->frame.size)
        list_fields(&list, "", ll_json_root(ll__span_of(&before->frame)),
                    ll_json_root(ll__span_of(&after->frame)));
    LL_VEC_EACH (const ll_entry, old, &before->entries) {
        if (!ll_scene_text_find(after, old->id))
            list_fields(&list, old->id, old->text, (ll_span){0});
    }
    bool *unmoved = ll__find_unmoved(before, after, NULL);
    LL_VEC_EACH (const ll_entry, new, &after->entries) {
        const ll_entry *old = ll_scene_text_find(before, new->id);
        list_fields(&list, new->id, old ? old->text : (ll_span){0}, new->text);
        if (!old || unmoved[ll__entry_index(after, new)]) continue;
        cJSON *from = describe_place(before, old), *to = describe_place(after, new);
        visit(context, new->id, LL_PLACE_PATH, from, to);
        cJSON_Delete(from);
        cJSON_Delete(to);
    }
    ll_free(unmoved);
}

/* --- As operations ---
 * Puts go from the top of the new tree down, so that each finds its parent and none makes a cycle.
 * Deletes follow, from the bottom up, once all that stays has left their subtrees. */

typedef struct change {
    const ll_entry *entry;
    bool placed;
    const ll_entry *follows; /* If it is placed; NULL for the start. */
} change;

typedef LL_VEC(change) changes;

static int compare_depths(const void *left, const void *right) {
    const ll_entry *a = ((const change *)left)->entry, *b = ((const change *)right)->entry;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return (a > b) - (a < b);
}

static void sort_top_down(changes *list) {
    if (list->items) qsort(list->items, list->count, sizeof(change), compare_depths);
}

/* Each goes after the nearest entry that is in its place by then. Taking them out of the finished
 * file, last first, finds those without a search. */
static void choose_places(const ll_scene_text *after, changes *puts) {
    struct link {
        uint32_t previous, next;
    } *links = ll_alloc(((size_t)after->entries.count + 2) * sizeof *links);
    for (uint32_t number = 1; number <= after->entries.count; number++)
        links[number] = (struct link){number - 1, number + 1};
    for (uint32_t i = puts->count; i-- > 0;) {
        change *put = &puts->items[i];
        if (!put->placed) continue;
        struct link link = links[ll__entry_index(after, put->entry) + 1];
        put->follows = link.previous ? &after->entries.items[link.previous - 1] : NULL;
        links[link.previous].next = link.next;
        links[link.next].previous = link.previous;
    }
    ll_free(links);
}

static cJSON *full_id(const char *prefab, const ll_entry *entry) {
    if (!entry) return cJSON_CreateNull();
    ll_text id = {0};
    ll_text_printf(&id, "%s%s%s", prefab ? prefab : "", prefab ? ":" : "", entry->id);
    cJSON *json = cJSON_CreateString(id.data);
    ll_text_free(&id);
    return json;
}

static void add_puts(const ll_scene_text *before, const ll_scene_text *after, const char *prefab,
                     cJSON *ops) {
    changes puts = {0};
    bool *unmoved = ll__find_unmoved(before, after, NULL);
    LL_VEC_EACH (const ll_entry, new, &after->entries) {
        bool placed = !unmoved[ll__entry_index(after, new)];
        if (placed || !ll__same_meaning(ll_scene_text_find(before, new->id)->text, new->text))
            ll_vec_push(&puts, (change){new, placed, NULL});
    }
    ll_free(unmoved);
    sort_top_down(&puts);
    choose_places(after, &puts);

    ll_text text = {0};
    LL_VEC_EACH (const change, put, &puts) {
        cJSON *op = ll_ops_add(ops, "put", NULL);
        cJSON_AddItemToObject(op, "id", full_id(prefab, put->entry));
        ll_text_truncate(&text, 0);
        ll_text_append(&text, put->entry->text.data, put->entry->text.size);
        cJSON_AddStringToObject(op, "text", text.data);
        if (put->placed) cJSON_AddItemToObject(op, "after", full_id(prefab, put->follows));
    }
    ll_text_free(&text);
    ll_vec_free(&puts);
}

static void add_deletes(const ll_scene_text *before, const ll_scene_text *after, const char *prefab,
                        cJSON *ops) {
    changes gone = {0};
    LL_VEC_EACH (const ll_entry, old, &before->entries) {
        if (!ll_scene_text_find(after, old->id)) ll_vec_push(&gone, (change){.entry = old});
    }
    sort_top_down(&gone);
    for (uint32_t i = gone.count; i-- > 0;)
        cJSON_AddItemToObject(ll_ops_add(ops, "delete", NULL), "id",
                              full_id(prefab, gone.items[i].entry));
    ll_vec_free(&gone);
}

static ll_span types_of(const ll_scene_text *text) {
    return ll_types_in(text->frame.size ? ll__span_of(&text->frame) : (ll_span){"{}", 2});
}

/* Unlike that of an entry's keys, the order of a type's fields has a meaning. */
static void write_without_layout(ll_span text, ll_text *out) {
    cJSON *json = ll__parse_span(text);
    ll_write_json(out, json);
    cJSON_Delete(json);
}

/* Last, so that the new types are held against the objects' new values only. */
static void add_declaration(const ll_scene_text *before, const ll_scene_text *after,
                            const char *prefab, cJSON *ops) {
    ll_text old = {0}, new = {0};
    write_without_layout(types_of(before), &old);
    write_without_layout(types_of(after), &new);
    if (strcmp(old.data, new.data) != 0) {
        cJSON *op = ll_ops_add(ops, "declare", NULL);
        if (prefab) cJSON_AddStringToObject(op, "prefab", prefab);
        ll_text_truncate(&new, 0);
        ll_text_append(&new, types_of(after).data, types_of(after).size);
        cJSON_AddStringToObject(op, "text", new.data);
    }
    ll_text_free(&old);
    ll_text_free(&new);
}

cJSON *ll_scene_diff_ops(const ll_scene_text *before, const ll_scene_text *after,
                         const char *prefab) {
    cJSON *ops = cJSON_CreateArray();
    add_puts(before, after, prefab, ops);
    add_deletes(before, after, prefab, ops);
    add_declaration(before, after, prefab, ops);
    return ops;
}
