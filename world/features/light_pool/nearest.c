/* One pass over 16 bytes a light. Most fall at the first test, being farther than the farthest pick
 * so far; that is cheaper than keeping a tree of lights that move. */
#include "world/features/light_pool/nearest.h"

#include <math.h>

#include "world/features/transform/transform.h"

enum { LIGHT, MATRIX, TERM_COUNT };

typedef struct sphere {
    ll_vec3 center;
    float range;
} sphere;

static void update_light(void *context, void *record, ll_view *view, uint32_t row) {
    (void)context;
    const ll_light *light = (const ll_light *)ll_view_read(view, LIGHT) + row;
    const float *m = ((const ll_local_to_world *)ll_view_read(view, MATRIX))[row].value.m;
    *(sphere *)record = (sphere){{m[12], m[13], m[14]},
                                 light->type == LL_LIGHT_DIRECTIONAL ? INFINITY : light->range};
}

bool ll__lights_init(ll_roster *lights, ll_world *world, ll_error *error) {
    static const ll_roster_desc desc = {.query = {.all = {"Light", "LocalToWorld", "PooledLight"}},
                                        .watched = TERM_COUNT,
                                        .record_size = sizeof(sphere),
                                        .update = update_light};
    return ll_roster_init(lights, world, &desc, error);
}

static bool farther(const ll__pick *a, const ll__pick *b) {
    if (a->distance_squared != b->distance_squared)
        return a->distance_squared > b->distance_squared;
    return ll_guid_order(a->guid, b->guid) > 0;
}

/* The picks are a heap, with the farthest on top. This puts `pick` in place of that one. */
static void replace_top(ll__pick *heap, uint32_t count, ll__pick pick) {
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && farther(&heap[child + 1], &heap[child]);
        if (!farther(&heap[child], &pick)) break;
        heap[at] = heap[child];
    }
    heap[at] = pick;
}

static void append(ll__pick *heap, uint32_t at, ll__pick pick) {
    for (; at > 0 && farther(&pick, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = pick;
}

static void sort_heap(ll__pick *heap, uint32_t count) {
    while (count-- > 1) {
        ll__pick top = heap[0];
        replace_top(heap, count, heap[count]);
        heap[count] = top;
    }
}

static uint32_t pick_within(float limit, const ll_roster *lights, const ll_viewpoint *view,
                            float radius, ll__pick *picks, uint32_t wanted) {
    const sphere *spheres = lights->records.items;
    const ll_entity *entities = lights->entities.items;
    const ll_vec3 eye = view->position;
    uint32_t count = 0;
    for (uint32_t i = 0, end = lights->records.count; i < end; i++) {
        ll_vec3 at = spheres[i].center;
        float x = at.x - eye.x, y = at.y - eye.y, z = at.z - eye.z;
        float distance_squared = x * x + y * y + z * z;
        if (!(distance_squared <= limit)) continue;
        if (!ll_frustum_touches(&view->frustum, at,
                                spheres[i].range > 0 ? spheres[i].range : radius))
            continue;
        ll__pick pick = {distance_squared, ll_entity_guid(lights->world, entities[i]), entities[i]};
        if (count < wanted)
            append(picks, count++, pick);
        else if (farther(&picks[0], &pick))
            replace_top(picks, count, pick);
        if (count == wanted) limit = picks[0].distance_squared;
    }
    return count;
}

uint32_t ll__lights_pick(const ll_roster *lights, const ll_viewpoint *view, float radius,
                         ll__pick *picks, uint32_t wanted) {
    if (!wanted) return 0;
    /* If there are enough within a little more than last time's reach, the rest cannot matter. */
    float guess = picks[wanted - 1].distance_squared * 1.5F;
    uint32_t count = guess > 0 ? pick_within(guess, lights, view, radius, picks, wanted) : 0;
    if (count < wanted) count = pick_within(INFINITY, lights, view, radius, picks, wanted);
    if (count < wanted) picks[wanted - 1].distance_squared = 0;
    sort_heap(picks, count);
    return count;
}
