/* Shapes that several methods share. Each list of members is ended by a zeroed one. */
#ifndef LL_PROTOCOL_SHAPES_H
#define LL_PROTOCOL_SHAPES_H

#include "protocol/filter.h"
#include "protocol/rpc/shape.h"
#include "world/base/diagnostics.h"

enum { LL_LABEL_BYTES_MAX = 1024 };

#define LL_AUTHOR_PARAM                                                            \
    {                                                                              \
        LL_OPTIONAL("author", STRING, "Who is editing; \"anonymous\" if absent."), \
            .max = LL_LABEL_BYTES_MAX                                              \
    }

#define LL_OPS_PARAM                                                         \
    {                                                                        \
        LL_REQUIRED("ops", ARRAY, "Applied in order, all of them or none."), \
            .of = &ll__operation_shape, .max = LL_TRANSACTION_OPS_MAX        \
    }

#define LL_CURSOR_PARAM \
    { LL_OPTIONAL("cursor", STRING, "From the page before."), .nullable = true }
#define LL_CURSOR_RESULT \
    { LL_REQUIRED("cursor", STRING, "Gives the next page; null at the end."), .nullable = true }

#define LL_TYPES_PARAM(key, text) \
    { LL_OPTIONAL(key, ARRAY, text), .of = &ll__string_shape, .max = LL_FILTER_TYPES_MAX }

#define LL_FILTER_PARAMS                                                                     \
    {LL_OPTIONAL("entities", ARRAY, "Only these GUIDs."), .of = &ll__string_shape,           \
     .max = LL_FILTER_ENTITIES_MAX},                                                         \
        LL_TYPES_PARAM("all", "An entity must have all of these types."),                    \
        LL_TYPES_PARAM("any", "An entity must have one of these types."),                    \
        LL_TYPES_PARAM("none", "An entity must have none of these types."),                  \
        LL_TYPES_PARAM("components", "The types to return; all if absent."),                 \
        {LL_OPTIONAL("includeDisabled", BOOL, "Also match entities tagged Disabled.")}, {    \
        LL_OPTIONAL("includePrefab", BOOL, "Also match templates, which are tagged Prefab.") \
    }

extern const ll_shape ll__operation_shape, ll__entity_shape, ll__problem_shape;
extern const ll_shape ll__changes_members[]; /* Of a change set. */

/* Writes an array of ll__problem_shape. */
void ll__write_problems(const ll_diagnostics *problems, ll_text *out);

#endif
