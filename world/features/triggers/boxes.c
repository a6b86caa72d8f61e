/* The grid has levels, each with cells four times as wide as the last. A box is at the first level
 * whose cells are as wide as it is, and is linked into the cells there that it touches: at most
 * eight. So a point needs one look for each level in use, whatever the number of boxes. */
#include "world/features/triggers/boxes.h"

#include <math.h>
#include <string.h>

#include "world/features/transform/transform.h"
#include "world/features/triggers/triggers.h"

enum { BOX, MATRIX, TERM_COUNT };
enum { FINEST_CELL_METRES = 16, CELL_INDEX_MAX = 1 << 30 };

/* The last level has one cell, for whatever is too large for the others. */
enum { BOUNDLESS = LL__GRID_LEVELS - 1 };

typedef struct cell_range {
    int32_t level, low[3], high[3];
} cell_range;

typedef struct box {
    ll_guid guid;
    ll_mat4 to_local;
    ll_vec3 center, half;
    cell_range cells;
    uint32_t entity_index;
    bool linked; /* False if it has no inside. */
} box;

typedef struct link {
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

static cell_range cells_touched(const ll_mat4 *matrix, ll_vec3 center, ll_vec3 half) {
    ll_vec3 at = ll_point_through(matrix, center);
    const double middle[3] = {at.x, at.y, at.z};
    double reach[3], widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float *m = &matrix->m[axis];
        reach[axis] = fabsf(m[0] * half.x) + fabsf(m[4] * half.y) + fabsf(m[8] * half.z);
        reach[axis] += (reach[axis] + fabs(middle[axis])) * 1e-5; /* For rounding. */
        widest = fmax(widest, 2 * reach[axis]);
    }
    cell_range range = {0};
    while (range.level < BOUNDLESS && !(widest < cell_width(range.level)))
        range.level++;
    for (int axis = 0; axis < 3; axis++) {
        range.low[axis] = cell_index(middle[axis] - reach[axis], range.level);
        range.high[axis] = cell_index(middle[axis] + reach[axis], range.level);
    }
    return range;
}

static void link_into(ll__boxes *boxes, uint64_t key, uint32_t entity_index) {
    if (!boxes->spare_link) {
        ll_list_push(&boxes->links, sizeof(link));
        boxes->spare_link = boxes->links.count;
    }
    uint32_t taken = boxes->spare_link;
    link *added = (link *)boxes->links.items + taken - 1;
    boxes->spare_link = added->next;
    *added = (link){entity_index, ll_tally_get(&boxes->cells, key)};
    ll_tally_set(&boxes->cells, key, taken);
}

static void unlink_from(ll__boxes *boxes, uint64_t key, uint32_t entity_index) {
    link *links = boxes->links.items;
    uint32_t first = ll_tally_get(&boxes->cells, key), *leading = &first;
    while (links[*leading - 1].entity_index != entity_index)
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
    const cell_range *cells = &it->cells;
    boxes->at_level[cells->level] += linked ? 1 : UINT32_MAX;
    for (int32_t x = cells->low[0]; x <= cells->high[0]; x++)
        for (int32_t y = cells->low[1]; y <= cells->high[1]; y++)
            for (int32_t z = cells->low[2]; z <= cells->high[2]; z++)
                (linked ? link_into : unlink_from)(boxes, cell_key(cells->level, x, y, z),
                                                   it->entity_index);
}

static void update_box(void *context, void *record, ll_view *view, uint32_t row) {
    box *it = record;
    const ll_box_trigger *trigger = (const ll_box_trigger *)ll_view_read(view, BOX) + row;
    const ll_mat4 *matrix = &((const ll_local_to_world *)ll_view_read(view, MATRIX))[row].value;
    it->guid = ll_view_guids(view)[row];
    it->entity_index = ll_view_entities(view)[row].index;
    it->center = trigger->center;
    it->half = (ll_vec3){trigger->size.x / 2, trigger->size.y / 2, trigger->size.z / 2};
    cell_range cells = cells_touched(matrix, it->center, it->half);
    if (memcmp(&cells, &it->cells, sizeof cells) != 0) set_linked(context, it, false);
    it->cells = cells;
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

void ll__boxes_around(const ll__boxes *boxes, ll_vec3 point, ll_list *found) {
    const link *links = boxes->links.items;
    for (int level = 0; level < LL__GRID_LEVELS; level++) {
        if (!boxes->at_level[level]) continue;
        uint64_t key = cell_key(level, cell_index(point.x, level), cell_index(point.y, level),
                                cell_index(point.z, level));
        for (uint32_t at = ll_tally_get(&boxes->cells, key); at; at = links[at - 1].next) {
            const box *it = ll_roster_find(&boxes->roster, links[at - 1].entity_index);
            if (holds(it, point, 0)) *(ll_guid *)ll_list_push(found, sizeof(ll_guid)) = it->guid;
        }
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
