/* What overlays have drawn of one entity. */
#ifndef LL_MODULE_PEN_H
#define LL_MODULE_PEN_H

#include "livelink/overlay.h"
#include "world/base/vec.h"
#include "world/schema/schema.h"

typedef struct ll_typed_value {
    const ll_type *type;
    const void *value;
} ll_typed_value;

/* A run of points that are drawn alike. It has no padding, so that its bytes can be hashed. */
typedef struct ll_stroke {
    ll_color color;
    uint32_t frame; /* An ll_pen_frame. */
    uint32_t dots;  /* 0: each two points are a line. */
    uint32_t count;
} ll_stroke;

/* Zeroed is empty. */
struct ll_pen {
    LL_VEC(ll_stroke) strokes;
    LL_VEC(ll_vec3) points;

    ll_guid entity;
    const ll_typed_value *components;
    uint32_t component_count;
    const ll_overlay_desc *overlay;
    ll_stroke style;
};

/* Starts afresh. The components are borrowed until the last overlay has drawn. */
void ll_pen_begin(ll_pen *pen, ll_guid entity, const ll_typed_value *components, uint32_t count);
void ll_pen_draw(ll_pen *pen, const ll_overlay_desc *overlay); /* If the entity has its type. */
void ll_pen_free(ll_pen *pen);

#endif
