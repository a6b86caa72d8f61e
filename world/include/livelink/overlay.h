/* Overlays: lines and dots by which a viewport shows what has no mesh, such as a collider or a
 * road. They are drawn only for viewports that ask, and are no part of the world. */
#ifndef LIVELINK_OVERLAY_H
#define LIVELINK_OVERLAY_H

#include "livelink/math.h"
#include "livelink/types.h"

LL_API_BEGIN

enum {
    LL_OVERLAY_READS_MAX = 8,
    LL_PEN_POINTS_MAX = 1 << 16, /* For one entity; the rest are left out. A line takes two. */
};

/* It starts white, and in LL_PEN_LOCAL. */
typedef struct ll_pen ll_pen;

typedef struct ll_overlay_desc {
    const char *title; /* Of its switch in the viewport: "Trigger boxes". */
    const char *type;  /* It draws each entity that has this runtime type. */
    /* The other types that it looks at, up to the first NULL. An entity is drawn again when one of
     * these or `type` changes. What is drawn in its own space follows it without that. */
    const char *reads[LL_OVERLAY_READS_MAX];
    void (*draw)(ll_pen *pen, const void *value);
    /* Metres around the entity that hold its drawing, which is then not sent while it is out of
     * sight or far away. 0: it is always sent. */
    float radius;
    bool shown; /* Whether its switch starts on. */
    LL_RESERVED(4);
} ll_overlay_desc;

typedef enum ll_pen_frame {
    LL_PEN_LOCAL,    /* The entity's LocalToWorld; the world, if it has none. */
    LL_PEN_UNSCALED, /* Its position and rotation. */
    LL_PEN_PLANAR,   /* Its position, turned about Z as its X axis is. */
    LL_PEN_WORLD,
} ll_pen_frame;

ll_guid ll_pen_entity(const ll_pen *pen);
/* One of the types in `reads`; NULL if the entity lacks it. */
const void *ll_pen_get(const ll_pen *pen, const char *type);

/* Both hold for what is drawn next. */
void ll_pen_color(ll_pen *pen, ll_color color);
void ll_pen_space(ll_pen *pen, ll_pen_frame frame);

void ll_pen_dot(ll_pen *pen, ll_vec3 at);
void ll_pen_line(ll_pen *pen, ll_vec3 from, ll_vec3 to);
void ll_pen_box(ll_pen *pen, ll_vec3 center, ll_vec3 half_size);
/* Through center + x cos(a) + y sin(a), from one angle to the other, and at most once around. */
void ll_pen_arc(ll_pen *pen, ll_vec3 center, ll_vec3 x, ll_vec3 y, float from_degrees,
                float to_degrees);
void ll_pen_sphere(ll_pen *pen, ll_vec3 center, float radius); /* As three circles. */

LL_API_END

#endif
