/* The grid has levels, each with cells four times as wide as the last. A box is at the first level
 * whose cells are as wide as it is, and is linked into the cells there that it touches: at most
 * eight. So a point needs one look for each level in use, whatever the number of boxes. */
#include "world/features/triggers/boxes.h"

#include <math.h>

#include "world/features/transform/transform.h"
#include "world/features/triggers/triggers.h"

enum { BOX, MATRIX, TERM_COUNT };
enum { FINEST_CELL_METRES = 16, CELL_INDEX_MAX = 1 << 30 };

/* The last level has one cell, for whatever is too large for the others. */
enum { BOUNDLESS = LL__GRID_LEVELS - 1 };

/* Along the world's axes. */
typedef struct bounds {
    float low[3], high[3];
} bounds;

typedef struct box {
    ll_guid guid;
    ll_mat4 to_local;
    ll_vec3 center, half;
    bounds bounds;
    uint32_t entity_index;
    bool linked; /* False if it has no inside. */
} box;

typedef struct link {
    bounds bounds;               /* Its box's, so that most boxes need not be looked at. */
    uint32_t entity_index, next; /* The next link, plus one. */
} link;

static double cell_width(int level) {
    return (double)((uint64_t)FINEST_CELL_METRES << 2 * level);
}

static int32_t cell_index(double coordinate, int level) {
    double index = level == BOUNDLESS ? 0 : coordinate / cell_width(level);
    if (!(fabs(index) < CELL_INDEX_MAX)) return index < 0 ? -CELL_INDEX_MAX : CELL_INDEX_MAX;
    return (int32_t)index - (index < (int32_t)index);
}

/* Far cells may share a key, which only gives a point more boxes to test. Neighbours never do. */
static uint64_t cell_key(int level, int32_t x, int32_t y, int32_t z) {
    const uint64_t mask = (1 << 20) - 1;
    return (uint64_t)level << 60 | ((uint64_t)x & mask) << 40 | ((uint64_t)y & mask) << 20 |
           ((uint64_t)z & mask);
}

static bounds bounds_of(const ll_mat4 *matrix, ll_vec3 center, ll_vec3 half) {
    ll_vec3 at = ll_point_through(matrix, center);
    const float middle[3] = {at.x, at.y, at.z};
    bounds result;
    for (int axis = 0; axis < 3; axis++) {
        const float *m = &matrix->m[axis];
        float reach = fabsf(m[0] * half.x) + fabsf(m[4] * half.y) + fabsf(m[8] * half.z);
        reach += (reach + fabsf(middle[axis])) * 1e-5F; /* For rounding. */
        result.low[axis] = middle[axis] - reach;
        result.high[axis] = middle[axis] + reach;
    }
    return result;
}

static bool is_within(const bounds *it, ll_vec3 p) {
    return (p.x >= it->low[0]) & (p.x <= it->high[0]) & (p.y >= it->low[1]) & (p.y <= it->high[1]) &
           (p.z >= it->low[2]) & (p.z <= it->high[2]);
}

static int level_of(const bounds *it) {
    int level = 0;
    for (int axis = 0; axis < 3; axis++)
        while (level < BOUNDLESS && !((double)it->high[axis] - it->low[axis] < cell_width(level)))
            level++;
    return level;
}

static void link_into(ll__boxes *boxes, uint64_t key, const box *it) {
    if (!boxes->spare_link) {
        ll_list_push(&boxes->links, sizeof(link));
        boxes->spare_link = boxes->links.count;
    }
    uint32_t taken = boxes->spare_link;
    link *added = (link *)boxes->links.items + taken - 1;
    boxes->spare_link = added->next;
    *added = (link){it->bounds, it->entity_index, ll_tally_get(&boxes->cells, key)};
    ll_tally_set(&boxes->cells, key, taken);
}

static void unlink_from(ll__boxes *boxes, uint64_t key, const box *it) {
    link *links = boxes->links.items;
    uint32_t first = ll_tally_get(&boxes->cells, key), *leading = &first;
    while (links[*leading - 1].entity_index != it->entity_index)
        leading = &links[*leading - 1].next;
    uint32_t freed = *leading;
    *leading = links[freed - 1].next;
    links[freed - 1].next = boxes->spare_link;
    boxes->spare_link = freed;
    ll_tally_set(&boxes->cells, key, first);
}

static void set_linked(ll__boxes *boxes, box *it, bool linked) {
    if (it->linked == linked) return;
    it->linked = linked;
    int level = level_of(&it->bounds);
    int32_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_index(it->bounds.low[axis], level);
        high[axis] = cell_index(it->bounds.high[axis], level);
    }
    boxes->at_level[level] += linked ? 1 : UINT32_MAX;
    for (int32_t x = low[0]; x <= high[0]; x++)
        for (int32_t y = low[1]; y <= high[1]; y++)
            for (int32_t z = low[2]; z <= high[2]; z++)
                (linked ? link_into : unlink_from)(boxes, cell_key(level, x, y, z), it);
}

static void update_box(void *context, void *record, ll_view *view, uint32_t row) {
    box *it = record;
    const ll_box_trigger *trigger = (const ll_box_trigger *)ll_view_read(view, BOX) + row;
    const ll_mat4 *matrix = &((const ll_local_to_world *)ll_view_read(view, MATRIX))[row].value;
    it->guid = ll_view_guids(view)[row];
    it->entity_index = ll_view_entities(view)[row].index;
    it->center = trigger->center;
    it->half = (ll_vec3){trigger->size.x / 2, trigger->size.y / 2, trigger->size.z / 2};
    set_linked(context, it, false);
    it->bounds = bounds_of(matrix, it->center, it->half);
    set_linked(context, it, ll_mat4_invert(matrix, &it->to_local));
}

static void remove_box(void *context, void *record) {
    set_linked(context, record, false);
}

/* How far the margin reaches along one of the box's own axes. */
static float local_margin(const box *it, int axis, float margin) {
    const float *m = &it->to_local.m[axis];
    return margin == 0 ? 0 : margin * sqrtf(m[0] * m[0] + m[4] * m[4] + m[8] * m[8]);
}

static bool holds(const box *it, ll_vec3 point, float margin) {
    ll_vec3 local = ll_point_through(&it->to_local, point);
    return fabsf(local.x - it->center.x) < it->half.x + local_margin(it, 0, margin) &&
           fabsf(local.y - it->center.y) < it->half.y + local_margin(it, 1, margin) &&
           fabsf(local.z - it->center.z) < it->half.z + local_margin(it, 2, margin);
}

bool ll__box_holds(const ll__boxes *boxes, ll_entity entity, ll_vec3 point, float margin) {
    const box *it = entity.generation ? ll_roster_find(&boxes->roster, entity.index) : NULL;
    return it && it->linked && holds(it, point, margin);
}

static void search_cell(const ll__boxes *boxes, uint32_t first_link, ll_vec3 point, uint32_t number,
                        ll_list *hits) {
    const link *links = boxes->links.items;
    for (uint32_t at = first_link; at; at = links[at - 1].next) {
        if (!is_within(&links[at - 1].bounds, point)) continue;
        const box *it = ll_roster_find(&boxes->roster, links[at - 1].entity_index);
        if (holds(it, point, 0))
            *(ll__hit *)ll_list_push(hits, sizeof(ll__hit)) = (ll__hit){it->guid, number};
    }
}

/* In passes, so that the loads for different points overlap. */
void ll__boxes_around(const ll__boxes *boxes, const ll_vec3 *points, uint32_t count,
                      ll_list *hits) {
    uint64_t keys[LL__POINTS_MAX];
    uint32_t firsts[LL__POINTS_MAX];
    for (int level = 0; level < LL__GRID_LEVELS; level++) {
        if (!boxes->at_level[level]) continue;
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = cell_key(level, cell_index(points[i].x, level),
                               cell_index(points[i].y, level), cell_index(points[i].z, level));
            ll_tally_prefetch(&boxes->cells, keys[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            firsts[i] = ll_tally_get(&boxes->cells, keys[i]);
            if (firsts[i]) __builtin_prefetch((const link *)boxes->links.items + firsts[i] - 1);
        }
        for (uint32_t i = 0; i < count; i++)
            search_cell(boxes, firsts[i], points[i], i, hits);
    }
}

bool ll__boxes_init(ll__boxes *boxes, ll_world *world, ll_error *error) {
    ll_roster_desc desc = {.query = {.all = {"BoxTrigger", "LocalToWorld"}},
                           .watched = TERM_COUNT,
                           .record_size = sizeof(box),
                           .update = update_box,
                           .remove = remove_box,
                           .context = boxes};
    return ll_roster_init(&boxes->roster, world, &desc, error);
}

void ll__boxes_free(ll__boxes *boxes) {
    ll_roster_free(&boxes->roster);
    ll_tally_free(&boxes->cells);
    ll_list_free(&boxes->links);
}
