/* Carrying a value over from one version of its type to another. */
#ifndef LL_SCHEMA_MIGRATE_H
#define LL_SCHEMA_MIGRATE_H

#include "world/schema/value.h"

/* Fills `to`, which holds nothing yet, from a value of the field `old`. A struct's fields are
 * matched by name or by `was`, an enum's values by name, and a number keeps its value if its new
 * kind can hold that. Whatever has no match takes its default. */
void ll_value_migrate(ll_pool *pool, const ll_field *field, void *to, const ll_field *old,
                      const void *from);

/* The field of a struct that used to be called `name`; or NULL. */
const ll_field *ll_field_find_renamed(const ll_field *parent, const char *name);

#endif
