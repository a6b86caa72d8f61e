/* Finding the pairs that may touch, by sweeping bounding boxes from left to right. */
#include <stdlib.h>

#include "world/features/physics2d/simulation.h"

typedef struct box {
    cpBB bounds;
    const ll__part *part;
} box;

static int compare_guids(ll_guid a, ll_guid b) {
    if (a.owner != b.owner) return a.owner < b.owner ? -1 : 1;
    return (a.member > b.member) - (a.member < b.member);
}

/* A total order, so that which pairs a limit cuts off owes nothing to the past. */
static int compare_boxes(const void *first, const void *second) {
    const box *a = first, *b = second;
    if (a->bounds.l != b->bounds.l) return a->bounds.l < b->bounds.l ? -1 : 1;
    int by_guid = compare_guids(a->part->actor->guid, b->part->actor->guid);
    return by_guid ? by_guid : (int)a->part->index - (int)b->part->index;
}

static int compare_pairs(const void *first, const void *second) {
    return ll__pair_compare(&((const ll__pair *)first)->key, &((const ll__pair *)second)->key);
}

static void list_boxes(ll_list *boxes, const ll_list *actors, bool moving) {
    boxes->count = 0;
    for (uint32_t i = 0; i < actors->count; i++) {
        const ll__actor *actor = ((ll__actor **)actors->items)[i];
        for (uint32_t p = 0; actor->present && actor->moving == moving && p < actor->part_count;
             p++)
            *(box *)ll_list_push(boxes, sizeof(box)) =
                (box){actor->parts[p].shape->bb, &actor->parts[p]};
    }
    if (boxes->count) qsort(boxes->items, boxes->count, sizeof(box), compare_boxes);
}

static void add_pair(ll_list *pairs, const ll__part *a, const ll__part *b) {
    if (a->actor == b->actor) return;
    if (compare_guids(a->actor->guid, b->actor->guid) > 0) {
        const ll__part *first = b;
        b = a;
        a = first;
    }
    ll__touch_kind kind = b->shape->sensor ? LL__B_TRIGGERS : LL__SOLID;
    if (a->shape->sensor) kind = LL__A_TRIGGERS;
    if (kind == LL__SOLID && a->actor->body.m_inv == 0 && b->actor->body.m_inv == 0) return;
    uint64_t bodies = ll__stir(ll__stir(0, kind), a->actor->guid.owner);
    bodies = ll__stir(ll__stir(ll__stir(bodies, a->actor->guid.member), b->actor->guid.owner),
                      b->actor->guid.member);
    *(ll__pair *)ll_list_push(pairs, sizeof(ll__pair)) =
        (ll__pair){{bodies, a->index * LL_COMPOUND_SHAPES_MAX + b->index, kind}, a, b};
}

/* Against the boxes from `first` on, none of which starts further left. */
static void sweep(ll__broadphase *broadphase, const box *one, const ll_list *boxes,
                  uint32_t first) {
    const box *others = boxes->items;
    if (broadphase->tests >= LL__BOX_TESTS_MAX) return;
    uint32_t i = first;
    for (; i < boxes->count && others[i].bounds.l <= one->bounds.r; i++) {
        bool overlaps =
            (others[i].bounds.b <= one->bounds.t) & (one->bounds.b <= others[i].bounds.t);
        if (overlaps && broadphase->pairs.count < LL__PAIRS_MAX)
            add_pair(&broadphase->pairs, one->part, others[i].part);
    }
    broadphase->tests += i - first;
}

void ll__broadphase_run(ll__broadphase *broadphase, ll__cast *cast, const ll_list *movers) {
    if (cast->statics_changed) list_boxes(&broadphase->still, &cast->all, false);
    cast->statics_changed = false;
    list_boxes(&broadphase->moving, movers, true);
    broadphase->pairs.count = broadphase->tests = 0;

    const box *moving = broadphase->moving.items, *still = broadphase->still.items;
    uint32_t next_still = 0;
    for (uint32_t m = 0; m < broadphase->moving.count; m++) {
        while (next_still < broadphase->still.count &&
               still[next_still].bounds.l < moving[m].bounds.l)
            sweep(broadphase, &still[next_still++], &broadphase->moving, m);
        sweep(broadphase, &moving[m], &broadphase->still, next_still);
    }
    /* These come last, so that an overfull heap sinks into itself and not through the floor. */
    for (uint32_t m = 0; m < broadphase->moving.count; m++)
        sweep(broadphase, &moving[m], &broadphase->moving, m + 1);
    if (broadphase->pairs.count)
        qsort(broadphase->pairs.items, broadphase->pairs.count, sizeof(ll__pair), compare_pairs);
}

void ll__broadphase_free(ll__broadphase *broadphase) {
    ll_list_free(&broadphase->moving);
    ll_list_free(&broadphase->still);
    ll_list_free(&broadphase->pairs);
}
