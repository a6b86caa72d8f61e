/* What a file of binary values keeps of their type, so that they can still be read, and then
 * migrated, once the type has other fields. */
#ifndef LL_SCHEMA_LAYOUT_H
#define LL_SCHEMA_LAYOUT_H

#include "world/base/arena.h"
#include "world/schema/schema.h"

typedef struct ll_layout {
    ll_field value; /* A struct, with its fields placed in turn as a C compiler would. */
    ll_arena arena;
} ll_layout;

/* Writes the fields as a scene file would declare them, with nothing but kinds and names. */
void ll_layout_write(const ll_type *type, ll_text *out);
/* The text is not trusted. NULL on failure. */
ll_layout *ll_layout_read(ll_pool *pool, ll_span text, ll_error *error);
void ll_layout_free(ll_layout *layout); /* Takes NULL. */

#endif
