/* The shapes of parameters and results. Requests are checked against them, and `rpc.discover`
 * prints them as JSON Schema, so the two cannot disagree. */
#ifndef LL_PROTOCOL_SHAPE_H
#define LL_PROTOCOL_SHAPE_H

#include "world/base/json_write.h"

typedef enum ll_shape_kind {
    LL_SHAPE_ANY,
    LL_SHAPE_NULL,
    LL_SHAPE_BOOL,
    LL_SHAPE_COUNT, /* A whole number that is not negative. */
    LL_SHAPE_NUMBER,
    LL_SHAPE_STRING,
    LL_SHAPE_ARRAY,
    LL_SHAPE_OBJECT,
} ll_shape_kind;

typedef struct ll_shape {
    const char *name, *summary;
    ll_shape_kind kind;
    bool optional, nullable;
    /* A number's range. `max` also bounds an array's items or a string's bytes; 0 is no bound. */
    double min, max;
    const char *const *values;      /* A string's choices, ended by NULL. */
    const struct ll_shape *of;      /* An array's items, or every member of an object. */
    const struct ll_shape *members; /* An object's, ended by a zeroed one. */
    /* For a shape that holds itself: the name of one of the document's `components.schemas`. */
    const char *like;
} ll_shape;

/* Each opens a member's description: {LL_OPTIONAL("limit", COUNT, "How many."), .min = 1}. */
#define LL_REQUIRED(key, shape, text) .name = (key), .kind = LL_SHAPE_##shape, .summary = (text)
#define LL_OPTIONAL(key, shape, text) LL_REQUIRED(key, shape, text), .optional = true
#define LL_MEMBERS(...) ((const ll_shape[]){__VA_ARGS__, {0}})
#define LL_OBJECT_OF(list) (&(const ll_shape){.kind = LL_SHAPE_OBJECT, .members = (list)})

extern const ll_shape ll__string_shape;

/* Checks named parameters, and removes optional ones that are null. What is inside an object is
 * left to the method. `params` and `shapes` may be NULL. */
bool ll__params_check(cJSON *params, const ll_shape *shapes, ll_error *error);
void ll__shape_write_schema(const ll_shape *shape, ll_text *out);
void ll__shape_write_param(const ll_shape *param, ll_text *out); /* As OpenRPC describes one. */

#endif
