#include "world/features/traffic/roads.h"

#include "world/features/traffic/network.h"
#include "world/features/traffic/vectors.h"

enum { WAYPOINT_HOPS_MAX = 8 };

static bool is_one_place(ll_vec3 a, ll_vec3 b) {
    return fabsf(a.x - b.x) <= LL__JUNCTION_METRES && fabsf(a.y - b.y) <= LL__JUNCTION_METRES &&
           fabsf(a.z - b.z) <= LL__JUNCTION_METRES;
}

/* Where a waypoint is, by way of those that it is `at`. */
static bool locate(ll_convert *context, ll_guid waypoint, ll_vec3 *position) {
    const char *name = ll_convert_name(context, waypoint);
    for (uint32_t hops = 0;; hops++) {
        const ll_road_waypoint *point = ll_convert_read(context, waypoint, "RoadWaypoint");
        if (!point || ll_guid_is_null(point->at)) break;
        if (hops == WAYPOINT_HOPS_MAX)
            return ll_convert_fail(
                context,
                "the \"at\" of waypoint \"%s\" leads in a circle, or through more than %d others",
                name, WAYPOINT_HOPS_MAX);
        if (!ll_convert_name(context, point->at)) {
            ll_convert_warn(context, "waypoint \"%s\" is \"at\" an object that is missing", name);
            break;
        }
        waypoint = point->at;
    }
    ll_mat4 matrix = ll_convert_world_matrix(context, waypoint);
    *position = (ll_vec3){matrix.m[12], matrix.m[13], matrix.m[14]};
    if (is_one_place(*position, within_cube(*position, LL_ROAD_METRES_MAX))) return true;
    return ll_convert_fail(context, "waypoint \"%s\" is more than %d m from the origin", name,
                           LL_ROAD_METRES_MAX);
}

static bool trace(ll_convert *context, ll_road_path *path) {
    ll_guid self = ll_convert_self(context);
    bool active = ll_convert_active(context, self);
    const ll_guid *children;
    uint32_t count = ll_convert_children(context, self, &children);
    ll_vec3 position = {0}, last = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!ll_convert_read(context, children[i], "RoadWaypoint")) continue;
        if (active && !ll_convert_active(context, children[i])) continue;
        if (!locate(context, children[i], &position)) return false;
        /* As one is that has just been duplicated. */
        if (path->points.count && is_one_place(position, last)) continue;
        if (path->points.count == LL_ROAD_WAYPOINTS_MAX)
            return ll_convert_fail(context, "a road has at most %d waypoints",
                                   LL_ROAD_WAYPOINTS_MAX);
        *(ll_vec3 *)ll_list_push(&path->points, sizeof(ll_vec3)) = last = position;
        *(ll_guid *)ll_list_push(&path->waypoints, sizeof(ll_guid)) = children[i];
    }
    path->closed = path->points.count > 3 && is_one_place(*(ll_vec3 *)path->points.items, last);
    return true;
}

bool ll__convert_road(ll_convert *context, const void *value) {
    const ll_road *road = value;
    ll_road_path path = {0};
    bool traced = trace(context, &path);
    if (traced) {
        if (path.points.count < 2)
            ll_convert_warn(context,
                            "a road needs two children with RoadWaypoint, in different places");
        if (road->min_speed > road->max_speed)
            ll_convert_warn(context, "\"minSpeed\" is above \"maxSpeed\"");
        ll_convert_add(context, ll_convert_self(context), "Road", road);
        ll_convert_add(context, ll_convert_self(context), "RoadPath", &path);
    }
    ll_list_free(&path.points);
    ll_list_free(&path.waypoints);
    return traced;
}
