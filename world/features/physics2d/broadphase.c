/* Finding the pairs that may touch, by sweeping bounding boxes from left to right. Moving ones are
 * swept in level bands, so that a tall world costs no more than a wide one. */
#include <stdlib.h>

#include "world/features/physics2d/simulation.h"

typedef struct box {
    cpBB bounds;
    const ll__part *part;
} box;

enum { BANDS = 64, BOXES_A_BAND_HEIGHT = 4, SHIFTS_A_BOX = 16 };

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

/* Bodies move little in a tick, so the last order is nearly right. It ends as list_boxes would. */
static void refresh_boxes(ll_list *list) {
    box *boxes = list->items;
    for (uint32_t i = 0; i < list->count; i++)
        boxes[i].bounds = boxes[i].part->shape->bb;
    uint64_t shifts = 0;
    for (uint32_t i = 1; i < list->count; i++) {
        box placed = boxes[i];
        uint32_t at = i;
        for (; at > 0 && compare_boxes(&boxes[at - 1], &placed) > 0; at--)
            boxes[at] = boxes[at - 1];
        boxes[at] = placed;
        if ((shifts += i - at) <= (uint64_t)SHIFTS_A_BOX * list->count) continue;
        qsort(boxes, list->count, sizeof(box), compare_boxes);
        return;
    }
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

/* --- Bands ---
 * Levels that are BANDS apart share one. */

typedef struct band {
    double levels_a_metre;
    uint32_t number;
} band;

/* Counted from below the lowest place that a box can be. */
static uint64_t level_of(double y, double levels_a_metre) {
    return (uint64_t)((y + 2 * LL__DISTANCE_MAX) * levels_a_metre);
}

/* Returns how many levels there are to a metre. A band is in the order of `moving`. */
static double fill_bands(ll__broadphase *broadphase) {
    const box *boxes = broadphase->moving.items;
    uint32_t count = broadphase->moving.count;
    double heights = 0;
    for (uint32_t i = 0; i < count; i++)
        heights += boxes[i].bounds.t - boxes[i].bounds.b + LL__SHAPE_SIZE_MIN;
    double levels_a_metre = count ? count / (BOXES_A_BAND_HEIGHT * heights) : 1;

    while (broadphase->bands.count < BANDS)
        ll_list_push(&broadphase->bands, sizeof(ll_list));
    ll_list *bands = broadphase->bands.items;
    for (uint32_t i = 0; i < BANDS; i++)
        bands[i].count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t first = level_of(boxes[i].bounds.b, levels_a_metre);
        uint64_t last = level_of(boxes[i].bounds.t, levels_a_metre);
        for (uint64_t level = first; level <= last && level - first < BANDS; level++)
            *(box *)ll_list_push(&bands[level % BANDS], sizeof(box)) = boxes[i];
    }
    return levels_a_metre;
}

/* Two boxes may meet in several, and count in that where their overlap starts. */
static bool counts_in(const band *band, const box *a, const box *b) {
    return level_of(cpfmax(a->bounds.b, b->bounds.b), band->levels_a_metre) % BANDS == band->number;
}

/* --- Sweeping --- */

/* Against the boxes from `first` on, none of which starts further left. `band` may be NULL. */
static void sweep(ll__broadphase *broadphase, const box *one, const ll_list *boxes, uint32_t first,
                  const band *band) {
    const box *others = boxes->items;
    if (broadphase->tests >= LL__BOX_TESTS_MAX) return;
    uint32_t i = first;
    for (; i < boxes->count && others[i].bounds.l <= one->bounds.r; i++) {
        bool overlaps =
            (others[i].bounds.b <= one->bounds.t) & (one->bounds.b <= others[i].bounds.t);
        if (overlaps && broadphase->pairs.count < LL__PAIRS_MAX &&
            (!band || counts_in(band, one, &others[i])))
            add_pair(&broadphase->pairs, one->part, others[i].part);
    }
    broadphase->tests += i - first;
}

static void sweep_still(ll__broadphase *broadphase) {
    const box *moving = broadphase->moving.items, *still = broadphase->still.items;
    uint32_t next_still = 0;
    for (uint32_t m = 0; m < broadphase->moving.count; m++) {
        while (next_still < broadphase->still.count &&
               still[next_still].bounds.l < moving[m].bounds.l)
            sweep(broadphase, &still[next_still++], &broadphase->moving, m, NULL);
        sweep(broadphase, &moving[m], &broadphase->still, next_still, NULL);
    }
}

static void sweep_moving(ll__broadphase *broadphase) {
    for (band each = {fill_bands(broadphase), 0}; each.number < BANDS; each.number++) {
        const ll_list *boxes = (const ll_list *)broadphase->bands.items + each.number;
        for (uint32_t i = 0; i < boxes->count; i++)
            sweep(broadphase, (const box *)boxes->items + i, boxes, i + 1, &each);
    }
}

void ll__broadphase_run(ll__broadphase *broadphase, ll__cast *cast, const ll_list *movers) {
    if (cast->statics_changed) list_boxes(&broadphase->still, &cast->all, false);
    if (cast->parts_changed)
        list_boxes(&broadphase->moving, movers, true);
    else
        refresh_boxes(&broadphase->moving);
    cast->statics_changed = cast->parts_changed = false;
    broadphase->pairs.count = broadphase->tests = 0;

    /* In this order, so that an overfull heap sinks into itself and not through the floor. */
    sweep_still(broadphase);
    sweep_moving(broadphase);
    if (broadphase->pairs.count)
        qsort(broadphase->pairs.items, broadphase->pairs.count, sizeof(ll__pair), compare_pairs);
}

void ll__broadphase_free(ll__broadphase *broadphase) {
    ll_list_free(&broadphase->moving);
    ll_list_free(&broadphase->still);
    for (uint32_t i = 0; i < broadphase->bands.count; i++)
        ll_list_free((ll_list *)broadphase->bands.items + i);
    ll_list_free(&broadphase->bands);
    ll_list_free(&broadphase->pairs);
}
