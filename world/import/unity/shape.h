/* The type of a script, worked out from its values: a Unity file does not state it. */
#ifndef LL_IMPORT_UNITY_SHAPE_H
#define LL_IMPORT_UNITY_SHAPE_H

#include "world/base/json.h"
#include "world/import/unity/unity.h"

typedef struct ll__shape {
    const char *name;
    ll_kind kind;            /* 0 while nothing has shown it. */
    bool linked;             /* A link has been seen, if only a null one. */
    uint32_t leaves;         /* In a script or a list's item: the fields within it, however deep. */
    struct ll__shape *first; /* A struct's first field, or a list's item. */
    struct ll__shape *next;
} ll__shape;

struct ll__unity_script {
    ll__shape shape;    /* It has the type's name. */
    const char *source; /* Its C#, or "". */
    bool missing;       /* The project does not have it. */
};

/* shape.c: widens the script's shape to hold one of its fields. */
void ll__shape_observe(ll__unity *unity, ll__unity_script *script, const ll__yaml *field);
cJSON *ll__shape_declare_fields(const ll__shape *shape);

/* csharp.c: the kind that the source gives a field, or its items if *is_list; else 0. */
ll_kind ll__csharp_kind(const char *source, const char *field, bool *is_list);

#endif
