/* What the files of this feature give to each other. */
#ifndef LL_FEATURES_LOD_PARTS_H
#define LL_FEATURES_LOD_PARTS_H

#include "world/features/lod/lod.h"

/* system.c */
extern const ll_system_desc ll__lod_system;

/* convert_group.c */
bool ll__convert_lod_group(ll_convert *context, const void *value);
/* Appends, as ll_guid, the objects whose meshes make up one level of a group. */
void ll__lod_level_objects(ll_convert *context, const ll_lod_group_level *level, ll_list *objects);
/* Fails the conversion if there are too many, or one is above the one before. */
bool ll__check_heights(ll_convert *context, const ll_list *heights);

/* convert_hlod.c */
bool ll__convert_hlod(ll_convert *context, const void *value);
bool ll__convert_hlod_member(ll_convert *context, const void *value);

static inline void ll__push_guid(ll_list *list, ll_guid guid) {
    *(ll_guid *)ll_list_push(list, sizeof guid) = guid;
}

#endif
