/* Who is whose child: the inverse of the Parent components, and the list of entities whose matrix
 * is out of date. It holds nothing that could not be rebuilt from the components.
 *
 * An entity's node is numbered by its index plus one. The entities whose Parent names one GUID
 * are a family, whether or not an entity has that GUID; if one has, it is the family's head. A
 * family lasts as long as it has a child. Node 0 and family 0 stand for none, and stay zeroed. */
#ifndef LL_FEATURES_HIERARCHY_H
#define LL_FEATURES_HIERARCHY_H

#include <stdatomic.h>

#include "world/features/transform/matrices.h"

typedef struct ll__node {
    uint32_t family;         /* The one in which it is a child. */
    uint32_t previous, next; /* Its siblings. */
    uint32_t headed;         /* The family of its children. */
    bool dirty;              /* It is in the dirty list, and not computed yet. */
    bool on_path;            /* It is among the ancestors being climbed. */
    bool in_cycle;           /* It is its own ancestor, and so counts as a root. */
    bool computed;           /* A root that is dirty only for its children's sake. */
    uint32_t settled_in;     /* The last run in which it and its ancestors were found final. */
} ll__node;

typedef struct ll__family {
    ll_guid guid;
    uint32_t head, first_child;
    uint32_t next;     /* In its bucket, or in the free list. */
    bool placed;       /* The children were computed against `matrix`; otherwise as roots. */
    bool shifted;      /* In run `moved_in`, only the position in `matrix` changed. */
    uint32_t moved_in; /* The last run in which `placed` or `matrix` changed. */
    ll_mat4 matrix;
} ll__family;

typedef struct ll__hierarchy {
    ll_world *world;
    ll_observer observer;
    uint32_t run; /* Counts the times that it has been brought up to date; never 0 during one. */

    ll__node *nodes;
    uint32_t *dirty; /* With room for every node, so that threads can add to it. */
    uint32_t node_count, node_capacity;
    atomic_uint dirty_count;

    ll__family *families;
    uint32_t *buckets; /* By GUID; as many as there is room for families, a power of two. */
    uint32_t family_capacity, free_family;
    uint32_t family_count, headless_count;
} ll__hierarchy;

/* Follows the world's creations and destructions until it is freed; it must not move meanwhile. */
void ll__hierarchy_init(ll__hierarchy *hierarchy, ll_world *world);
/* Gives new entities their nodes, unless no entity has a Parent: only parents and children need
 * one. */
void ll__hierarchy_begin_run(ll__hierarchy *hierarchy, bool any_parent);
void ll__hierarchy_free(ll__hierarchy *hierarchy);

/* The family of the entities whose Parent is `guid`; 0 if there are none. */
uint32_t ll__hierarchy_family(const ll__hierarchy *hierarchy, ll_guid guid);

/* Moves a node to the family of `parent`, which may be null. False if it was there already. */
bool ll__hierarchy_link(ll__hierarchy *hierarchy, uint32_t id, ll_guid parent);

/* Threads may call this at once for different nodes. */
static inline void ll__hierarchy_mark(ll__hierarchy *hierarchy, uint32_t id) {
    if (hierarchy->nodes[id].dirty) return;
    hierarchy->nodes[id].dirty = true;
    uint32_t at = atomic_fetch_add_explicit(&hierarchy->dirty_count, 1, memory_order_relaxed);
    hierarchy->dirty[at] = id;
}

static inline uint32_t ll__node_id(ll_entity entity) {
    return entity.index + 1;
}

static inline ll_entity ll__node_entity(const ll__hierarchy *hierarchy, uint32_t id) {
    return ll_world_entity_at(hierarchy->world, id - 1);
}

static inline uint32_t ll__node_parent(const ll__hierarchy *hierarchy, uint32_t id) {
    return hierarchy->families[hierarchy->nodes[id].family].head;
}

static inline bool ll__node_is_root(const ll__hierarchy *hierarchy, const ll__node *node) {
    return node->in_cycle || !hierarchy->families[node->family].head;
}

/* Gives a node's children its matrix, or NULL if it has none. Returns whether they must follow. */
static inline bool ll__hierarchy_pass_on(ll__hierarchy *hierarchy, const ll__node *node,
                                         const ll_mat4 *matrix) {
    if (!node->headed) return false;
    ll__family *children = &hierarchy->families[node->headed];
    if (matrix ? children->placed && ll__same_matrix(matrix, &children->matrix) : !children->placed)
        return false;
    children->shifted = matrix && children->placed && ll__same_basis(matrix, &children->matrix) &&
                        (children->shifted || children->moved_in != hierarchy->run);
    children->placed = matrix != NULL;
    children->moved_in = hierarchy->run;
    if (matrix) children->matrix = *matrix;
    return true;
}

#endif
