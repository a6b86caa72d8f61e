/* The order of a merged file: the winner's, into which what the other side added or moved is put,
 * each after the entry that it follows there. */
#include "diff/conflicts.h"
#include "diff/files/merger.h"

static void put_after(ll__merged *entry, ll__merged *anchor) {
    if (entry == anchor) return;
    if (entry->next) {
        entry->previous->next = entry->next;
        entry->next->previous = entry->previous;
    }
    entry->previous = anchor;
    entry->next = anchor->next;
    anchor->next = entry->next->previous = entry;
}

static bool is_everywhere(const ll__merged *entry) {
    return entry->base && entry->winner && entry->other;
}

/* For each of the winner's entries, the nearest before it that all three files have. */
static const ll__merged **find_neighbours(const ll__merger *merger) {
    uint32_t count = merger->desc.winner->entries.count;
    const ll__merged **neighbours = ll_alloc(((size_t)count + 1) * sizeof(ll__merged *));
    for (uint32_t i = 1; i < count; i++) {
        const ll__merged *previous = &merger->entries.items[i - 1];
        neighbours[i] = is_everywhere(previous) ? previous : neighbours[i - 1];
    }
    return neighbours;
}

/* Where both sides added entries at one place, the winner's come first. */
static ll__merged *past_additions(ll__merged *anchor) {
    while (anchor->next->winner && !anchor->next->base && !anchor->next->other)
        anchor = anchor->next;
    return anchor;
}

static void place_others(ll__merger *merger, const bool *winner_kept, const bool *other_kept) {
    const ll_scene_text *other = merger->desc.other;
    const ll__merged **neighbours = find_neighbours(merger);
    const ll__merged *neighbour = NULL;
    ll__merged *anchor = &merger->start;
    for (uint32_t i = 0; i < other->entries.count; i++) {
        ll__merged *entry = ll__merged_find(merger, other->entries.items[i].id);
        if (entry->text.size == 0) continue;
        if (!is_everywhere(entry)) {
            if (!entry->winner) put_after(entry, past_additions(anchor));
            anchor = entry;
            continue;
        }
        size_t index = (size_t)(entry - merger->entries.items);
        bool agreed = neighbours[index] == neighbour;
        if (winner_kept[index]) {
            if (!other_kept[i] && !(agreed && anchor == entry->previous)) put_after(entry, anchor);
            anchor = entry;
        } else if (agreed) {
            anchor = entry;
        } else if (!other_kept[i] && ll__same_id(entry->winner->parent, entry->other->parent)) {
            ll__merger_lose_id(merger, entry, LL_PLACE_PATH, neighbour ? neighbour->id : NULL,
                               neighbours[index] ? neighbours[index]->id : NULL);
        }
        neighbour = entry;
    }
    ll_free((void *)neighbours);
}

void ll__merge_order(ll__merger *merger) {
    const ll_scene_merge_desc *desc = &merger->desc;
    merger->start.previous = merger->start.next = &merger->start;
    LL_VEC_EACH (ll__merged, entry, &merger->entries) {
        if (entry->winner && entry->text.size > 0) put_after(entry, merger->start.previous);
    }
    bool *winner_kept = ll__find_unmoved(desc->base, desc->winner, desc->other);
    bool *other_kept = ll__find_unmoved(desc->base, desc->other, desc->winner);
    place_others(merger, winner_kept, other_kept);
    ll_free(winner_kept);
    ll_free(other_kept);
}
