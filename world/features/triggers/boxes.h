/* The triggers' boxes in world space, in a grid that finds those around a point. */
#ifndef LL_FEATURES_TRIGGERS_BOXES_H
#define LL_FEATURES_TRIGGERS_BOXES_H

#include "world/features/tracking/tracking.h"

enum { LL__GRID_LEVELS = 16, LL__POINTS_MAX = 32 };

typedef struct ll__hit {
    ll_guid box;
    uint32_t point; /* Its index. */
} ll__hit;

typedef struct ll__boxes {
    ll_roster roster;
    ll_tally cells; /* A cell's key -> its first link, plus one. */
    ll_list links;
    uint32_t spare_link;                /* Plus one. */
    uint32_t at_level[LL__GRID_LEVELS]; /* How many boxes. */
} ll__boxes;

bool ll__boxes_init(ll__boxes *boxes, ll_world *world, ll_error *error);
void ll__boxes_free(ll__boxes *boxes);

/* Appends a hit for each box and each point inside it, in no particular order. It takes at most
 * LL__POINTS_MAX at a time. */
void ll__boxes_around(const ll__boxes *boxes, const ll_vec3 *points, uint32_t count, ll_list *hits);
/* Whether the entity is a box that holds the point, once widened by `margin` metres. */
bool ll__box_holds(const ll__boxes *boxes, ll_entity entity, ll_vec3 point, float margin);

#endif
