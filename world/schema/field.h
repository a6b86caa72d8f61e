/* Checking a field's description and building the ll_field for it. */
#ifndef LL_SCHEMA_FIELD_H
#define LL_SCHEMA_FIELD_H

#include "world/base/arena.h"
#include "world/schema/schema.h"

typedef struct ll__field_builder {
    ll_pool *pool;
    ll_arena *arena;    /* Receives everything that the field points to. */
    const char *folder; /* Where a default asset's path starts. */
    bool lay_out;       /* Choose offsets as a C compiler would, instead of checking the given. */
} ll__field_builder;

/* error->path leads through the field's declaration. Release the field even after a failure. */
bool ll__field_build(const ll__field_builder *builder, ll_field *field, const ll_field_desc *desc,
                     ll_error *error);
/* Lets go of the strings and lists in its defaults. */
void ll__field_release(const ll_field *field);

/* The description of a struct with the fields that a scene file declares. It points into `arena`
 * and `fields`. */
bool ll__fields_describe(ll_arena *arena, ll_field_desc *desc, const cJSON *fields,
                         ll_error *error);

/* For the names of types and fields. */
bool ll__check_name(const char *noun, const char *name, ll_error *error);

#endif
