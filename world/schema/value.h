/* Working with any value by its field. A value is laid out the same way in the scene, in the bake
 * and in the live world. It owns its lists, and a count of each of its strings and blobs. */
#ifndef LL_SCHEMA_VALUE_H
#define LL_SCHEMA_VALUE_H

#include "world/schema/schema.h"

/* Room for any component. */
typedef struct ll_value_buffer {
    _Alignas(8) unsigned char bytes[LL_TYPE_BYTES_MAX];
} ll_value_buffer;

/* `to` holds nothing yet. A NULL `from` is the default. Safe on worker threads. */
void ll_value_copy(const ll_field *field, void *to, const void *from);
/* `to` holds a value, which may be `from` or contain it. */
void ll_value_assign(const ll_field *field, void *to, const void *from);
void ll_value_free(const ll_field *field, void *value);

/* Both go by content, skip padding, and take -0 for 0 and one NaN for another. */
bool ll_value_equal(const ll_field *field, const void *a, const void *b);
uint64_t ll_value_hash(const ll_field *field, const void *value, uint64_t seed);

/* Calls `visit` on each part whose kind is in `kinds`, a set made with LL_KIND_BIT. */
#define LL_KIND_BIT(kind) (1u << (kind))
#define LL_REFERENCE_KINDS (LL_KIND_BIT(LL_ENTITY) | LL_KIND_BIT(LL_PREFAB))
typedef void ll_part_fn(void *context, const ll_field *field, void *part);
void ll_value_visit(const ll_field *field, void *value, uint32_t kinds, ll_part_fn *visit,
                    void *context);

/* A part of a value. */
typedef struct ll_place {
    const ll_field *field;
    void *value;
} ll_place;

/* Moves into a struct's field, a list's item or a vector's axis. A quaternion has no parts. */
bool ll_place_step(ll_place *place, const char *step, ll_error *error);
/* A struct's field, or NULL; the error suggests a name. */
const ll_field *ll_field_find(const ll_field *parent, const char *name);
const ll_field *ll_field_require(const ll_field *parent, const char *name, ll_error *error);

#endif
