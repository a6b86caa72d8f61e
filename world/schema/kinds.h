/* What is the same for every field of a kind. */
#ifndef LL_SCHEMA_KINDS_H
#define LL_SCHEMA_KINDS_H

#include "world/schema/schema.h"

typedef struct ll__kind_info {
    const char *name;
    uint32_t size, align; /* A struct's follow from its fields. */
    uint32_t floats;      /* How many floats it is made of, if it is nothing else. */
    bool has_axes;        /* Each float is a leaf of its own. */
    bool ranged;          /* Takes `min` and `max`. */
    bool counted;         /* Stored as a pointer into the pool. */
    const char *initial;  /* JSON text, where zeroed memory is not the default. */
} ll__kind_info;

const ll__kind_info *ll__kind(ll_kind kind); /* NULL if it is not one. */
bool ll__kind_parse(const char *name, ll_kind *kind, ll_error *error);

/* Orders two values of a number kind, as strcmp does. */
int ll__number_compare(ll_kind kind, const void *a, const void *b);

#endif
