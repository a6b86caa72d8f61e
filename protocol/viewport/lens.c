#include "protocol/viewport/lens.h"

#include <math.h>

enum { X, Y, Z, W };

/* Keeps rounding from making a cluster's verdict differ from that of one of its balls. */
static const float SLACK = 1e-4F;

static double row_length(const double clip[16], int row) {
    return hypot(hypot(clip[row], clip[4 + row]), clip[8 + row]);
}

/* Where w + sign * row is positive. A camera that sees without end has no far plane. */
static ll_vec4 plane(const double clip[16], int row, double sign, double margin) {
    double p[4];
    for (int column = 0; column < 4; column++)
        p[column] = clip[column * 4 + W] + sign * clip[column * 4 + row];
    double length = hypot(hypot(p[X], p[Y]), p[Z]);
    if (!(length > 0)) return (ll_vec4){.w = INFINITY};
    return (ll_vec4){(float)(p[X] / length), (float)(p[Y] / length), (float)(p[Z] / length),
                     (float)(p[W] / length + margin)};
}

bool ll__lens_make(ll_lens *lens, const double clip[16], double margin, double min_size) {
    double zoom = row_length(clip, Y);
    if (!isnormal(zoom) || !isnormal(row_length(clip, X))) return false;
    /* A ball's diameter fills radius * zoom / w of the view's height. */
    double scale = min_size / zoom;
    *lens = (ll_lens){
        .planes = {plane(clip, X, 1, margin), plane(clip, X, -1, margin), plane(clip, Y, 1, margin),
                   plane(clip, Y, -1, margin), plane(clip, Z, -1, margin)},
        .least_size = {(float)(clip[W] * scale), (float)(clip[4 + W] * scale),
                       (float)(clip[8 + W] * scale), (float)(clip[12 + W] * scale)},
        .spread = (float)(row_length(clip, W) * scale),
    };
    return true;
}

ll_share ll__lens_judge(const ll_lens *lens, const ll_cluster *cluster) {
    const ll_ball *bounds = &cluster->bounds;
    float least = ll__plane_at(lens->least_size, bounds->center);
    float leeway = lens->spread * bounds->radius + fabsf(least) * SLACK;
    if (bounds->size < least - leeway) return LL_SEES_NONE;
    bool all = cluster->smallest >= least + leeway;
    for (int i = 0; i < LL_LENS_PLANES; i++) {
        float inside = ll__plane_at(lens->planes[i], bounds->center);
        if (inside < -bounds->radius) return LL_SEES_NONE;
        all &= inside >= bounds->radius;
    }
    return all ? LL_SEES_ALL : LL_SEES_SOME;
}

static float larger(float a, float b) {
    return a > b ? a : b;
}

static float smaller(float a, float b) {
    return a < b ? a : b;
}

ll_cluster ll__cluster_around(const ll_ball *balls, uint32_t count) {
    ll_vec3 low = balls->center, high = low;
    float radius = 0, largest = 0, smallest = INFINITY, sum = 0;
    for (const ll_ball *ball = balls; ball < balls + count; ball++) {
        ll_vec3 at = ball->center;
        low = (ll_vec3){smaller(low.x, at.x), smaller(low.y, at.y), smaller(low.z, at.z)};
        high = (ll_vec3){larger(high.x, at.x), larger(high.y, at.y), larger(high.z, at.z)};
        radius = larger(radius, ball->radius);
        largest = larger(largest, ball->size);
        smallest = smaller(smallest, ball->size);
        sum += at.x + at.y + at.z + ball->radius;
    }
    if (!isfinite(sum)) return (ll_cluster){.bounds = {.radius = INFINITY, .size = INFINITY}};
    ll_vec3 half = {(high.x - low.x) / 2, (high.y - low.y) / 2, (high.z - low.z) / 2};
    ll_vec3 center = {low.x + half.x, low.y + half.y, low.z + half.z};
    radius += sqrtf(half.x * half.x + half.y * half.y + half.z * half.z);
    radius += (radius + fabsf(center.x) + fabsf(center.y) + fabsf(center.z)) * SLACK;
    return (ll_cluster){{center, radius, largest}, smallest};
}
