/* Joining meshes into one. */
#ifndef LL_FEATURES_LOD_MERGE_H
#define LL_FEATURES_LOD_MERGE_H

#include "world/features/lod/lod.h"
#include "world/features/render/render.h"

/* Zeroed is empty. */
typedef struct ll__merger {
    ll_list positions, normals, colors, emissions, indices;
    ll_list sources; /* Each mesh is read once. */
    bool glows;
} ll__merger;

/* A mesh that cannot be read is left out, with a warning. False if it has failed the conversion. */
bool ll__merger_add(ll__merger *merger, ll_convert *context, const ll_mesh_renderer *renderer,
                    const ll_mat4 *matrix);
/* Its blobs are the context's. */
ll_merged_mesh ll__merger_result(const ll__merger *merger, ll_convert *context);
void ll__merger_free(ll__merger *merger);

#endif
