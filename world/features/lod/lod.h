/* Levels of detail, chosen by the system "Lod" from how large things look to the viewer. A renderer
 * leaves out the entities that have `LodHidden`, and the chunks whose `HlodMember` does not show.
 */
#ifndef LL_FEATURES_LOD_H
#define LL_FEATURES_LOD_H

#include "livelink/module.h"

enum { LL_LOD_LEVELS_MAX = 8 };

/* --- Authoring --- */

typedef struct ll_lod_group_level {
    float height;
    ll_list objects; /* Of ll_guid. */
} ll_lod_group_level;

typedef struct ll_hlod_level {
    float height;
    ll_guid root;
} ll_hlod_level;

/* Both `LodGroup` and `Hlod`, whose levels are of the two types above. */
typedef struct ll_lod_group {
    float size;
    ll_vec3 center;
    ll_list levels;
} ll_lod_group;

/* --- Run time --- */

typedef struct ll_lod_mesh {
    ll_guid entity;
    uint32_t levels; /* A bit for each at which it shows. */
} ll_lod_mesh;

typedef struct ll_lod_levels {
    float size;
    ll_vec3 center;
    ll_list heights; /* Of float. */
    ll_list meshes;  /* Of ll_lod_mesh; an HLOD has none. */
} ll_lod_levels;

typedef struct ll_lod_level {
    uint32_t value; /* Past the last: nothing shows. */
} ll_lod_level;

typedef struct ll_hlod_sections {
    ll_list value; /* Of uint32_t: the section of each level but the last. */
} ll_hlod_sections;

typedef struct ll_hlod_parent {
    ll_guid value;
} ll_hlod_parent;

enum { LL_HLOD_MERGED = -1 }; /* The level of a mesh that the merged one has replaced. */

/* Shared, so that a whole chunk shows or not. The two numbers are the GUID in `HlodParent`. */
typedef struct ll_hlod_member {
    uint64_t owner, member;
    int32_t level;
} ll_hlod_member;

/* Triangles. For each vertex there are 3 floats of position, 3 of normal, 4 of linear RGBA and,
 * unless nothing glows, 1 of emission. Indices are uint32_t. */
typedef struct ll_merged_mesh {
    const ll_blob *positions, *normals, *colors, *emissions, *indices;
    ll_vec3 min, max;
} ll_merged_mesh;

typedef struct ll_lod_settings {
    float bias;
    int32_t force;
} ll_lod_settings;

/* Whether its HLOD, and every one around that, is at the member's level. True for NULL. */
bool ll_hlod_shows(const ll_world *world, const ll_hlod_member *member);

void ll_lod_module(ll_module *module);

#endif
