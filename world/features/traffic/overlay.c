/* The overlay that colours the road network: a hue for each road, and amber for ramps. */
#include "world/features/traffic/flow.h"
#include "world/features/traffic/vectors.h"

enum { LINES_A_SEGMENT = 6 };

static const ll_color RAMP = {1, 0.55F, 0.05F, 1};
static const ll_color HUES[] = {{0.1F, 0.8F, 1, 1},   {0.2F, 1, 0.3F, 1},  {1, 0.2F, 0.7F, 1},
                                {0.5F, 0.35F, 1, 1},  {0.1F, 1, 0.75F, 1}, {0.15F, 0.35F, 1, 1},
                                {0.75F, 1, 0.15F, 1}, {1, 0.15F, 0.2F, 1}};

static ll_vec3 beside(ll__curve_point point, float metres) {
    return moved(point.position, right_of(point.tangent), metres);
}

/* Its two edges, and between them a chevron that points the way. */
static void draw_segment(ll_pen *pen, const ll__curve *curve, float half_width) {
    ll__curve_point from = ll__curve_at(curve, 0), middle = ll__curve_at(curve, 0.5F);
    for (uint32_t i = 1; i <= LINES_A_SEGMENT; i++) {
        ll__curve_point to = ll__curve_at(curve, (float)i / LINES_A_SEGMENT);
        ll_pen_line(pen, beside(from, -half_width), beside(to, -half_width));
        ll_pen_line(pen, beside(from, half_width), beside(to, half_width));
        from = to;
    }
    ll_vec3 tip = moved(middle.position, middle.tangent, half_width);
    ll_pen_line(pen, beside(middle, -half_width), tip);
    ll_pen_line(pen, beside(middle, half_width), tip);
}

static void draw_road(ll_pen *pen, const void *value) {
    const ll_road_path *path = value;
    const ll_road *road = ll_pen_get(pen, "Road");
    if (!road || path->points.count > LL_ROAD_WAYPOINTS_MAX) return;
    ll_guid guid = ll_pen_entity(pen);
    ll_pen_space(pen, LL_PEN_WORLD);
    ll_pen_color(pen, road->ramp ? RAMP
                                 : HUES[(guid.owner ^ guid.member) % (sizeof HUES / sizeof *HUES)]);
    for (uint32_t i = 0; i + 1 < path->points.count; i++) {
        ll__curve curve;
        ll__curve_make(&curve, path, i);
        draw_segment(pen, &curve, within(road->width, 0, 1000) / 2);
    }
}

/* One that is `at` another is left out: dragging it would move nothing. */
static void draw_waypoint(ll_pen *pen, const void *value) {
    if (ll_guid_is_null(((const ll_road_waypoint *)value)->at)) ll_pen_dot(pen, (ll_vec3){0, 0, 0});
}

void ll__traffic_overlay_module(ll_module *module) {
    ll_module_add_overlay(
        module, &(ll_overlay_desc){
                    .title = "Roads", .type = "RoadPath", .reads = {"Road"}, .draw = draw_road});
    ll_module_add_overlay(module, &(ll_overlay_desc){.title = "Waypoints",
                                                     .type = "RoadWaypoint",
                                                     .draw = draw_waypoint,
                                                     .radius = 20});
}
