/* How much room an entity takes in a picture, and whether it is in the picture at all, by the
 * built-in features' components: its mesh, its level of detail, and its place in the light pool. */
#ifndef LL_PROTOCOL_FOOTPRINT_H
#define LL_PROTOCOL_FOOTPRINT_H

#include "protocol/viewport/lens.h"
#include "protocol/viewport/styler.h"

enum { LL_MODELS_MAX = 1 << 16 };

/* Goes by types and shared values alone, so it holds for a whole chunk. */
typedef struct ll_footprint {
    bool everywhere; /* Nothing is known of its size, or it acts at a distance, as a light does. */
    bool in_hlod;    /* `mesh_hidden` can change while the entity does not. */
    bool mesh_hidden;
    bool merged;  /* Each entity has bounds of its own. */
    float extent; /* Of its RenderMesh: the largest coordinate. Infinite while it is not known. */
    float overlay_radius; /* In the world's metres. */
} ll_footprint;

typedef struct ll_sized_type {
    ll_type_id type;
    float radius; /* 0: everywhere. */
} ll_sized_type;

/* Zeroed is empty. */
typedef struct ll_footprint_rules {
    ll_type_id mesh, merged, light, pooled, lit, lod_hidden, hlod_member; /* 0 if not asked for. */
    LL_VEC(ll_sized_type) others;
    ll_map extents; /* The bits of a float, by the hash of a mesh's name. */
} ll_footprint_rules;

void ll__footprint_bind(ll_footprint_rules *rules, const ll_styler *styler,
                        const ll_registry *registry);
/* Returns whether that is news. Past LL_MODELS_MAX, models stay without a size. */
bool ll__footprint_measure_model(ll_footprint_rules *rules, const char *mesh, float extent);
void ll__footprint_free(ll_footprint_rules *rules);

ll_footprint ll__footprint_of(const ll_footprint_rules *rules, const ll_world *world,
                              ll_entity entity);
/* For an entity that is not everywhere. */
ll_ball ll__footprint_ball(const ll_footprint_rules *rules, const ll_footprint *footprint,
                           const ll_world *world, ll_entity entity, const ll_mat4 *matrix);

static inline bool ll__footprint_has_mesh(const ll_footprint *footprint) {
    return !footprint->mesh_hidden && (footprint->merged || footprint->extent > 0);
}

static inline bool ll__footprint_has_size(const ll_footprint *footprint) {
    return ll__footprint_has_mesh(footprint) || footprint->overlay_radius > 0;
}

#endif
