#include "world/module/pen.h"

#include <math.h>
#include <string.h>

enum { DEGREES_PER_CHORD = 12 };

static const void *find(const ll_pen *pen, const char *type) {
    for (uint32_t i = 0; i < pen->component_count; i++)
        if (strcmp(pen->components[i].type->name, type) == 0) return pen->components[i].value;
    return NULL;
}

void ll_pen_begin(ll_pen *pen, ll_guid entity, const ll_typed_value *components, uint32_t count) {
    pen->strokes.count = pen->points.count = 0;
    pen->entity = entity;
    pen->components = components;
    pen->component_count = count;
}

void ll_pen_draw(ll_pen *pen, const ll_overlay_desc *overlay) {
    const void *value = find(pen, overlay->type);
    if (!value) return;
    pen->overlay = overlay;
    pen->style = (ll_stroke){.color = {1, 1, 1, 1}};
    overlay->draw(pen, value);
}

void ll_pen_free(ll_pen *pen) {
    ll_vec_free(&pen->strokes);
    ll_vec_free(&pen->points);
}

ll_guid ll_pen_entity(const ll_pen *pen) {
    return pen->entity;
}

const void *ll_pen_get(const ll_pen *pen, const char *type) {
    const char *const *reads = pen->overlay->reads;
    for (size_t i = 0; i < LL_OVERLAY_READS_MAX && reads[i]; i++)
        if (strcmp(reads[i], type) == 0) return find(pen, type);
    return NULL;
}

void ll_pen_color(ll_pen *pen, ll_color color) {
    if (isfinite(color.r + color.g + color.b + color.a)) pen->style.color = color;
}

void ll_pen_space(ll_pen *pen, ll_pen_frame frame) {
    if ((uint32_t)frame <= LL_PEN_WORLD) pen->style.frame = frame;
}

static bool alike(const ll_stroke *a, const ll_stroke *b) {
    return a->frame == b->frame && a->dots == b->dots && a->color.r == b->color.r &&
           a->color.g == b->color.g && a->color.b == b->color.b && a->color.a == b->color.a;
}

/* One point is a dot, and two are a line. */
static void add(ll_pen *pen, const ll_vec3 *points, uint32_t count) {
    if (pen->points.count + count > LL_PEN_POINTS_MAX) return;
    for (uint32_t i = 0; i < count; i++)
        if (!isfinite(points[i].x + points[i].y + points[i].z)) return;
    pen->style.dots = count == 1;
    if (!pen->strokes.count || !alike(&pen->strokes.items[pen->strokes.count - 1], &pen->style))
        ll_vec_push(&pen->strokes, pen->style);
    pen->strokes.items[pen->strokes.count - 1].count += count;
    for (uint32_t i = 0; i < count; i++)
        ll_vec_push(&pen->points, points[i]);
}

void ll_pen_dot(ll_pen *pen, ll_vec3 at) {
    add(pen, &at, 1);
}

void ll_pen_line(ll_pen *pen, ll_vec3 from, ll_vec3 to) {
    add(pen, (ll_vec3[]){from, to}, 2);
}

static ll_vec3 corner(ll_vec3 center, ll_vec3 half, unsigned bits) {
    return (ll_vec3){center.x + (bits & 1 ? half.x : -half.x),
                     center.y + (bits & 2 ? half.y : -half.y),
                     center.z + (bits & 4 ? half.z : -half.z)};
}

void ll_pen_box(ll_pen *pen, ll_vec3 center, ll_vec3 half_size) {
    for (unsigned from = 0; from < 8; from++)
        for (unsigned axis = 1; axis < 8; axis *= 2)
            if (!(from & axis))
                ll_pen_line(pen, corner(center, half_size, from),
                            corner(center, half_size, from | axis));
}

static ll_vec3 on_arc(ll_vec3 center, ll_vec3 x, ll_vec3 y, double degrees) {
    double s, c;
    ll_sincos_degrees(degrees, &s, &c);
    return (ll_vec3){(float)(center.x + x.x * c + y.x * s), (float)(center.y + x.y * c + y.y * s),
                     (float)(center.z + x.z * c + y.z * s)};
}

void ll_pen_arc(ll_pen *pen, ll_vec3 center, ll_vec3 x, ll_vec3 y, float from_degrees,
                float to_degrees) {
    if (!isfinite(to_degrees - from_degrees)) return;
    double sweep = fmax(-360, fmin(360, to_degrees - from_degrees));
    int chords = (int)ceil(fabs(sweep) / DEGREES_PER_CHORD);
    ll_vec3 last = on_arc(center, x, y, from_degrees);
    for (int i = 1; i <= chords; i++) {
        ll_vec3 next = on_arc(center, x, y, from_degrees + sweep * i / chords);
        ll_pen_line(pen, last, next);
        last = next;
    }
}

void ll_pen_sphere(ll_pen *pen, ll_vec3 center, float radius) {
    const ll_vec3 axes[] = {{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}};
    for (size_t i = 0; i < 3; i++)
        ll_pen_arc(pen, center, axes[i], axes[(i + 1) % 3], 0, 360);
}
