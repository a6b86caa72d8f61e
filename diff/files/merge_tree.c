/* Each side's parents form a tree, but a mixture of the two may have orphans and cycles. Both are
 * mended by giving the winner its way, as little as is needed, and no object is dropped for it. */
#include <assert.h>

#include "diff/files/merger.h"

static bool is_alive(const ll__merged *entry) {
    return entry && entry->text.size > 0;
}

static void set_parent(ll__merger *merger, ll__merged *entry, const char *parent) {
    ll__merger_lose_id(merger, entry, "/parent", entry->parent, parent);
    cJSON *value = ll__parse_span(entry->text);
    if (parent)
        ll_json_put(value, "parent", cJSON_CreateString(parent));
    else
        cJSON_DeleteItemFromObjectCaseSensitive(value, "parent");
    ll__merged_rewrite(merger, entry, value, entry->text);
    cJSON_Delete(value);
}

/* Whether the winner has it too, but somewhere else. */
static bool moved_by_other(const ll__merger *merger, const ll__merged *entry) {
    return entry->winner &&
           ll__merged_find(merger, entry->parent) != ll__merged_find(merger, entry->winner->parent);
}

static void bring_back(ll__merger *merger, ll__merged *entry) {
    cJSON *value = ll__parse_span(entry->winner->text);
    merger->desc.lose(merger->desc.context, entry->id, "", NULL, value);
    entry->text = entry->winner->text;
    entry->parent = entry->winner->parent;
    entry->instance = entry->winner->instance;
    cJSON_Delete(value);
}

static const char *nearest_survivor(const ll__merger *merger, const char *id) {
    while (id && !is_alive(ll__merged_find(merger, id)))
        id = ll__merged_find(merger, id)->other->parent;
    return id;
}

/* Returns a parent that is alive, or NULL for a root. */
static ll__merged *secure_parent(ll__merger *merger, ll__merged *entry) {
    while (entry->parent) {
        ll__merged *parent = ll__merged_find(merger, entry->parent);
        if (is_alive(parent)) {
            if (!parent->instance && strchr(entry->parent, '/'))
                set_parent(merger, entry, parent->id);
            return parent;
        }
        if (moved_by_other(merger, entry))
            set_parent(merger, entry, entry->winner->parent);
        else if (parent->winner)
            bring_back(merger, parent);
        else
            set_parent(merger, entry, nearest_survivor(merger, entry->parent));
    }
    return NULL;
}

typedef LL_VEC(ll__merged *) trail;

/* Since the winner has no cycle, some entry in this one was moved by the other side. */
static ll__merged *break_cycle(ll__merger *merger, trail *climbed) {
    for (;;) {
        assert(climbed->count > 0);
        ll__merged *entry = climbed->items[--climbed->count];
        entry->state = LL__UNSEEN;
        if (!moved_by_other(merger, entry)) continue;
        set_parent(merger, entry, entry->winner->parent);
        return entry;
    }
}

void ll__merge_tree(ll__merger *merger) {
    trail climbed = {0};
    LL_VEC_EACH (ll__merged, first, &merger->entries) {
        for (ll__merged *at = first; is_alive(at) && at->state != LL__ROOTED;) {
            if (at->state == LL__CLIMBING) at = break_cycle(merger, &climbed);
            at->state = LL__CLIMBING;
            ll_vec_push(&climbed, at);
            at = secure_parent(merger, at);
        }
        while (climbed.count > 0)
            climbed.items[--climbed.count]->state = LL__ROOTED;
    }
    ll_vec_free(&climbed);
}
