/* The leaves in which two values differ. Each axis of a vector is a leaf, and a quaternion is one.
 * Lists of equal length differ item by item, and others whole. */
#ifndef LL_DIFF_LEAVES_H
#define LL_DIFF_LEAVES_H

#include "world/schema/value_json.h"

typedef struct ll_leaf {
    const char *path;
    const ll_field *field;
    const void *before, *after;
} ll_leaf;

/* The leaf "/name" of an entity, which is no component's. */
ll_leaf ll_name_leaf(const ll_string *const *before, const ll_string *const *after);

typedef void ll_leaf_fn(void *context, const ll_leaf *leaf);

/* One side of a comparison. References without a target count as null. */
typedef struct ll_leaf_side {
    const ll_value_writer *writer;
    const void *value; /* NULL: the component is absent, which makes the whole of it one leaf. */
} ll_leaf_side;

/* Paths start at the entity: "/components/Spin/axis/1". */
void ll_leaves_each(const ll_type *type, ll_leaf_side before, ll_leaf_side after, ll_leaf_fn *visit,
                    void *context);

/* The parts of a struct or vector, which are always there; 0 for anything else. */
uint32_t ll_part_count(const ll_field *field);
/* Also for a list's item. Adds the part's step to `path`, and gives its offset in the struct, the
 * vector or the list's items. */
const ll_field *ll_part_enter(const ll_field *field, uint32_t index, ll_text *path, size_t *offset);
void ll_component_path(const ll_type *type, ll_text *path); /* Replaces `path`. */

#endif
