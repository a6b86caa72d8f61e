/* A converted subscene, sorted into sections and ready to be written as their images. It points
 * into the bake, so it lasts only until that changes. */
#ifndef LL_SUBSCENES_LAYOUT_H
#define LL_SUBSCENES_LAYOUT_H

#include "livelink/sections.h"
#include "world/base/text.h"
#include "world/convert/bake.h"

/* What is known of a section without reading it. */
typedef struct ll_outline {
    uint32_t number, entities;
    ll_extent bounds;
    uint64_t file; /* Its image's checksum; 0 until that is written. */
} ll_outline;

typedef LL_VEC(ll_outline) ll_outlines; /* By number, from 0. */

typedef struct ll_section_row {
    ll_guid guid;
    const ll_string *name;
    uint32_t section, depth;
    uint32_t kind;         /* The same for rows with the same types and shared values. */
    uint32_t first, count; /* In the layout's parts, which are by name. */
} ll_section_row;

typedef struct ll_section_layout {
    /* The caller fills in these five. */
    const ll_scene *scene;
    const ll_bake *bake;
    ll_guid holder; /* Null: the main scene, with its templates, as one section. */
    bool copy;      /* Its GUIDs go under the holder's, which is the parent of its roots. */
    bool open;      /* It is being edited, so it keeps the meshes that HLODs have merged. */

    ll_outlines sections;
    LL_VEC(ll_section_row) rows; /* By section, depth and kind. */
    ll_baked_parts parts;
} ll_section_layout;

void ll_section_layout_make(ll_section_layout *layout);
void ll_section_layout_free(ll_section_layout *layout);
/* Replaces `out` with the image of a section, which may have no entities. Returns its checksum. */
uint64_t ll_section_layout_write(const ll_section_layout *layout, uint32_t number, ll_text *out);

/* The room that an object takes, in world space. False if it only groups others, and so has just a
 * position, which may be far from them. */
bool ll_object_extent(const ll_bake *bake, const ll_scene *scene, const ll_object *object,
                      ll_extent *extent);
bool ll_extent_include(ll_extent *extent, const ll_extent *other); /* Returns whether it grew. */
/* Warns of each reference that leads from the object into a section that is neither its own nor 0.
 */
void ll_warn_of_crossings(const ll_bake *bake, const ll_scene *scene, const ll_baked *baked,
                          ll_diagnostics *problems);

#endif
