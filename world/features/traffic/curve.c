#include "world/features/traffic/curve.h"

#include "world/features/traffic/vectors.h"

enum { CHORDS = 1024 };

static ll_vec3 point_of(const ll_road_path *path, uint32_t index) {
    return within_cube(((const ll_vec3 *)path->points.items)[index], LL_ROAD_METRES_MAX);
}

/* Relative to the segment's start, which keeps chords exact far from the origin. */
static ll_vec3 offset_at(const ll__curve *curve, float u) {
    return times(moved(curve->terms[1], moved(curve->terms[2], curve->terms[3], u), u), u);
}

static void measure(ll__curve *curve) {
    float reached[CHORDS + 1] = {0};
    double length = 0;
    ll_vec3 last = {0, 0, 0};
    for (uint32_t i = 1; i <= CHORDS; i++) {
        ll_vec3 next = offset_at(curve, (float)i / CHORDS);
        length += length_of(minus(next, last));
        reached[i] = (float)length;
        last = next;
    }
    curve->length = greater((float)length, 0.001F);
    for (uint32_t piece = 0, i = 0; piece <= LL__CURVE_PIECES; piece++) {
        float wanted = reached[CHORDS] * (float)piece / LL__CURVE_PIECES;
        while (i + 1 < CHORDS && reached[i + 1] < wanted)
            i++;
        float chord = greater(reached[i + 1] - reached[i], 1e-9F);
        curve->u_at[piece] = ((float)i + within((wanted - reached[i]) / chord, 0, 1)) / CHORDS;
    }
}

void ll__curve_make(ll__curve *curve, const ll_road_path *path, uint32_t index) {
    uint32_t last = path->points.count - 1;
    ll_vec3 start = point_of(path, index);
    ll_vec3 end = minus(point_of(path, index + 1), start);
    ll_vec3 before = times(end, -1), after = times(end, 2);
    if (index > 0 || path->closed)
        before = minus(point_of(path, (index ? index : last) - 1), start);
    if (index + 1 < last || path->closed)
        after = minus(point_of(path, index + 1 < last ? index + 2 : 1), start);

    curve->terms[0] = start;
    curve->terms[1] = times(minus(end, before), 0.5F);
    curve->terms[2] = moved(moved(before, end, 2), after, -0.5F);
    curve->terms[3] = times(moved(minus(after, before), end, -3), 0.5F);
    measure(curve);
}

ll__curve_point ll__curve_at(const ll__curve *curve, float progress) {
    float pieces = within(progress, 0, 1) * LL__CURVE_PIECES;
    uint32_t piece = (uint32_t)lesser(pieces, LL__CURVE_PIECES - 1);
    const float *us = &curve->u_at[piece];
    float u = us[0] + (us[1] - us[0]) * (pieces - (float)piece);
    ll_vec3 slope =
        moved(moved(curve->terms[1], curve->terms[2], 2 * u), curve->terms[3], 3 * u * u);
    return (ll__curve_point){moved(curve->terms[0], offset_at(curve, u), 1),
                             unit_or(slope, (ll_vec3){0, 0, -1})};
}

float ll__curve_nearest(const ll__curve *curve, ll_vec3 position, float *square) {
    float best = 0;
    *square = INFINITY;
    ll_vec3 from = curve->terms[0];
    for (uint32_t piece = 0; piece < LL__CURVE_PIECES; piece++) {
        ll_vec3 to = moved(curve->terms[0], offset_at(curve, curve->u_at[piece + 1]), 1);
        ll_vec3 chord = minus(to, from), offset = minus(position, from);
        float part = within(dot(offset, chord) / greater(dot(chord, chord), 1e-9F), 0, 1);
        ll_vec3 miss = moved(offset, chord, -part);
        if (dot(miss, miss) < *square) {
            *square = dot(miss, miss);
            best = ((float)piece + part) / LL__CURVE_PIECES;
        }
        from = to;
    }
    return best;
}
