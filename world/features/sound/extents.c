/* A chunk goes by its first entity. If that was first in another chunk last time, it has arrived in
 * this one since, which counts as a change; so a box is never taken for the wrong chunk. */
#include "world/features/sound/extents.h"

#include <math.h>
#include <string.h>

static ll__extent *slot_for(const ll__extents *extents, uint32_t key) {
    uint32_t at = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        ll__extent *slot = &extents->known[at & (extents->slots - 1)];
        if (!slot->key || slot->key == key) return slot;
    }
}

static void stretch(float *low, float *high, float value) {
    *low = value < *low ? value : *low;
    *high = value > *high ? value : *high;
}

static ll__extent measure(const ll_view *view, uint32_t term, uint32_t key) {
    const ll_mat4 *matrices = ll_view_read(view, term);
    ll__extent box = {key, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        stretch(&box.low.x, &box.high.x, matrices[row].m[12]);
        stretch(&box.low.y, &box.high.y, matrices[row].m[13]);
        stretch(&box.low.z, &box.high.z, matrices[row].m[14]);
    }
    return box;
}

static float gap(float low, float high, float point) {
    return point < low ? low - point : point > high ? high - point : 0;
}

float ll__extents_gap_squared(ll__extents *extents, const ll_view *view, uint32_t term,
                              ll_vec3 point) {
    uint32_t key = ll_view_entities(view)[0].index + 1;
    const ll__extent *known = extents->slots ? slot_for(extents, key) : NULL;
    bool good = known && known->key && !ll_view_changed(view, term, extents->since);
    ll__extent *box = ll_list_push(&extents->seen, sizeof *box);
    *box = good ? *known : measure(view, term, key);
    float x = gap(box->low.x, box->high.x, point.x), y = gap(box->low.y, box->high.y, point.y);
    float z = gap(box->low.z, box->high.z, point.z);
    return x * x + y * y + z * z;
}

void ll__extents_finish(ll__extents *extents, ll_world *world) {
    uint32_t slots = 16;
    while (slots < 2 * extents->seen.count)
        slots *= 2;
    if (slots != extents->slots)
        extents->known = ll_realloc(extents->known, slots * sizeof *extents->known);
    extents->slots = slots;
    memset(extents->known, 0, slots * sizeof *extents->known);
    const ll__extent *seen = extents->seen.items;
    for (uint32_t i = 0; i < extents->seen.count; i++)
        *slot_for(extents, seen[i].key) = seen[i];
    extents->seen.count = 0;
    extents->since = ll_world_mark(world);
}

void ll__extents_free(ll__extents *extents) {
    ll_free(extents->known);
    ll_list_free(&extents->seen);
    *extents = (ll__extents){0};
}
