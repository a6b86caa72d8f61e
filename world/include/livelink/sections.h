/* Subscenes, and the sections in which they are streamed.
 *
 * Each section has an entity, "ID#section-N" for the SubScene object ID. A system says there which
 * sections are wanted; between ticks, they are read, added and taken away within a budget, and
 * their state is written back. The built-in system "Streaming" goes by distance and by request. */
#ifndef LIVELINK_SECTIONS_H
#define LIVELINK_SECTIONS_H

#include "livelink/math.h"
#include "livelink/world.h"

LL_API_BEGIN

enum { LL_LOAD_BY_DISTANCE, LL_LOAD_ALWAYS, LL_LOAD_ON_REQUEST };

/* `SubScene`. */
typedef struct ll_subscene {
    const ll_string *scene;
    int32_t load;
    bool copy;
} ll_subscene;

/* `SceneTag`, shared by the entities of a subscene: the id of its object. */
typedef struct ll_scene_tag {
    const ll_string *subscene;
} ll_scene_tag;

/* `SceneSection`, shared by the entities of a section. A converter may give it to one of its
 * entities. Also `Section`, which an author or a converter gives to an object and its descendants.
 */
typedef struct ll_scene_section {
    uint32_t number;
} ll_scene_section;

/* `Extent`: a box in an object's own space, which its section's bounds must hold. */
typedef struct ll_extent {
    ll_vec3 min, max;
} ll_extent;

/* The box along the axes that holds `extent` once `matrix` has placed it. */
ll_extent ll_extent_placed(ll_extent extent, const ll_mat4 *matrix);

/* --- On a section's entity --- */

/* `SectionInfo`. The bounds are in world space or, for a copy, in its object's. Section 0's hold
 * all the others'. */
typedef struct ll_section_info {
    ll_guid subscene;
    uint32_t number;
    ll_vec3 min, max;
} ll_section_info;

/* `SectionDemand`. Section 0 stays for as long as any other is wanted. */
typedef struct ll_section_demand {
    bool wanted;
    float distance; /* Of those that are wanted, the least comes first. */
} ll_section_demand;

typedef enum ll_section_stage {
    LL_SECTION_UNLOADED, /* It may be being read. */
    LL_SECTION_LOADING,
    LL_SECTION_LOADED,
    LL_SECTION_UNLOADING,
    LL_SECTION_FAILED, /* It is tried again once it has ceased to be wanted. */
} ll_section_stage;

/* `SectionState`, which is only for reading. */
typedef struct ll_section_state {
    int32_t state;     /* An ll_section_stage. */
    uint32_t progress; /* While it is loading: how many of its entities are in. */
} ll_section_state;

/* `Streaming`: the settings of the system of that name. */
typedef struct ll_streaming {
    float load_distance, unload_distance, base_scale;
    uint32_t budget;
} ll_streaming;

/* The GUID of a section's entity, given the id of the SubScene object. */
ll_guid ll_section_guid(const char *subscene, uint32_t number);
/* Whether that section of the entity's subscene is wholly in. True outside subscenes, and for a
 * number that the subscene does not use. */
bool ll_section_loaded(const ll_world *world, ll_entity entity, uint32_t number);
/* Makes `entity`, with its LinkedEntityGroup, go when the section of `owner` does. It does nothing
 * if that is in no subscene. Not inside a walk. */
void ll_section_join(ll_world *world, ll_entity entity, ll_entity owner);

LL_API_END

#endif
