/* What a camera can see, by its matrix from the world to OpenGL's clip space. */
#ifndef LL_PROTOCOL_LENS_H
#define LL_PROTOCOL_LENS_H

#include "livelink/math.h"

enum { LL_LENS_PLANES = 5 }; /* The near one would leave out next to nothing. */

typedef struct ll_lens {
    ll_vec4 planes[LL_LENS_PLANES]; /* Each gives a point's distance inside it, in metres. */
    /* Gives the least size that counts at a point; `spread` is how fast that grows with depth. */
    ll_vec4 least_size;
    float spread;
} ll_lens;

/* Everything of an entity is within `radius`. It is judged large enough by `size`, also a radius.
 */
typedef struct ll_ball {
    ll_vec3 center;
    float radius, size;
} ll_ball;

/* Around some balls: `bounds.size` is the largest of their sizes. */
typedef struct ll_cluster {
    ll_ball bounds;
    float smallest;
} ll_cluster;

typedef enum ll_share { LL_SEES_NONE, LL_SEES_SOME, LL_SEES_ALL } ll_share;

/* It sees `margin` metres past the edges, and nothing under `min_size` of the view's height. False
 * if the matrix is not a camera's. */
bool ll__lens_make(ll_lens *lens, const double clip[16], double margin, double min_size);
ll_share ll__lens_judge(const ll_lens *lens, const ll_cluster *cluster);
ll_cluster ll__cluster_around(const ll_ball *balls, uint32_t count);

static inline float ll__plane_at(ll_vec4 plane, ll_vec3 point) {
    return plane.x * point.x + plane.y * point.y + plane.z * point.z + plane.w;
}

/* What is not a number is seen, so that nothing goes missing for that. */
static inline bool ll__lens_sees(const ll_lens *lens, const ll_ball *ball) {
    for (int i = 0; i < LL_LENS_PLANES; i++)
        if (ll__plane_at(lens->planes[i], ball->center) < -ball->radius) return false;
    return !(ball->size < ll__plane_at(lens->least_size, ball->center));
}

#endif
