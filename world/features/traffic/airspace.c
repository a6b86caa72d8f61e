#include "world/features/traffic/airspace.h"

#include "world/features/traffic/vectors.h"

enum {
    CELL_METRES = 64,
    SWEEP_METRES_MAX = 512, /* However fast a body is, it looks no further. */
    /* A vehicle is filed by its centre alone, so this is how far aside one can be noticed. */
    MARGIN_METRES = 16,
};

typedef struct cells {
    int32_t x_low, x_high, z_low, z_high;
} cells;

/* Shifted, so that truncating rounds down. Positions are bounded well inside the shift. */
static int32_t cell_of(float metres) {
    return (int32_t)(metres / CELL_METRES + 65536);
}

static cells cells_swept(const ll__body *body, float seconds, float margin) {
    ll_vec3 from = body->position;
    ll_vec3 to = moved(from, within_cube(times(body->velocity, seconds), SWEEP_METRES_MAX), 1);
    return (cells){cell_of(lesser(from.x, to.x) - margin), cell_of(greater(from.x, to.x) + margin),
                   cell_of(lesser(from.z, to.z) - margin), cell_of(greater(from.z, to.z) + margin)};
}

static uint32_t bucket_of(const ll__buckets *airspace, int32_t x, int32_t z) {
    uint32_t hash = ((uint32_t)x * 0x9e3779b1U >> 12) + (uint32_t)z; /* Neighbours lie together. */
    return hash & (airspace->bucket_count - 1);
}

void ll__airspace_reset(ll__buckets *airspace, uint32_t bodies) {
    uint32_t buckets = 16;
    while (buckets < bodies)
        buckets *= 2;
    ll__buckets_reset(airspace, sizeof(ll__body), buckets);
}

/* An obstacle, or a very large vehicle, is filed wherever it will be in the next second. */
void ll__airspace_add(ll__buckets *airspace, const ll__body *body) {
    bool small = body->lane && body->radius <= MARGIN_METRES;
    cells area = small ? cells_swept(body, 0, 0) : cells_swept(body, 1, body->radius);
    for (int32_t x = area.x_low; x <= area.x_high; x++)
        for (int32_t z = area.z_low; z <= area.z_high; z++)
            *(ll__body *)ll__buckets_add(airspace, bucket_of(airspace, x, z)) = *body;
}

typedef struct threat {
    float seconds;
    ll_vec3 miss; /* From `self` to the other, when they are nearest. */
    ll_vec3 velocity;
} threat;

static void consider(const ll__body *self, ll_vec3 heading, const ll__body *other, float horizon,
                     threat *first) {
    ll_vec3 offset = minus(other->position, self->position);
    if (other->lane == self->lane || dot(offset, heading) <= 0) return;
    ll_vec3 closing = minus(self->velocity, other->velocity);
    float seconds =
        within(dot(offset, closing) / greater(dot(closing, closing), 1e-6F), 0, horizon);
    if (seconds >= first->seconds) return;
    ll_vec3 miss = moved(offset, closing, -seconds);
    float reach = self->radius + other->radius;
    if (dot(miss, miss) < reach * reach) *first = (threat){seconds, miss, other->velocity};
}

ll_vec3 ll__airspace_dodge(const ll__buckets *airspace, const ll__body *self, ll_vec3 heading,
                           float seconds) {
    threat first = {.seconds = INFINITY};
    cells area = cells_swept(self, seconds, self->radius + MARGIN_METRES);
    for (int32_t x = area.x_low; x <= area.x_high; x++) {
        for (int32_t z = area.z_low; z <= area.z_high; z++) {
            uint32_t count;
            const ll__body *bodies = ll__buckets_get(airspace, bucket_of(airspace, x, z), &count);
            for (uint32_t i = 0; i < count; i++)
                consider(self, heading, &bodies[i], seconds, &first);
        }
    }
    if (first.seconds == INFINITY) return (ll_vec3){0, 0, 0};

    /* On a dead-centre course both turn right; and where they cross, one climbs and one dives. */
    ll_vec3 right = right_of(heading);
    ll_vec3 away = moved(times(first.miss, -1), heading, dot(first.miss, heading));
    away = moved(away, right, 0.05F);
    away.y += dot(right, unit_or(first.velocity, heading));
    return unit_or(away, right);
}
