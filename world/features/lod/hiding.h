/* Keeping `LodHidden` on exactly those entities that some group wants hidden. Wishes go by GUID,
 * since a group and its meshes may be loaded, and unloaded, on different ticks. */
#ifndef LL_FEATURES_LOD_HIDING_H
#define LL_FEATURES_LOD_HIDING_H

#include "world/features/tracking/tracking.h"

typedef struct ll__hiding {
    ll_world *world;
    ll_type_id tag;
    ll_query *hidden;
    ll_tally wishes; /* For each GUID, how many groups hide it. */
    ll_list changes; /* To those, waiting to be counted. */
    ll_list newborn; /* Of ll_entity. */
    ll_observer observer;
    bool observing;
} ll__hiding;

/* It must stay where it is. */
void ll__hiding_init(ll__hiding *hiding, ll_world *world, ll_error *error);
void ll__hiding_free(ll__hiding *hiding);
/* Adds one wish, or takes one back. */
void ll__hiding_wish(ll__hiding *hiding, ll_guid mesh, bool add);
/* Says that the world has been replaced, so that no tag in it can be trusted. */
void ll__hiding_restart(ll__hiding *hiding);
/* Makes the tags agree with the wishes. */
void ll__hiding_apply(ll__hiding *hiding);

#endif
