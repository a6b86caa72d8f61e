/* Calling a module's method with JSON, as the protocol and a replay both do. */
#ifndef LL_DIFF_CALL_H
#define LL_DIFF_CALL_H

#include "diff/link.h"

typedef enum ll_call_outcome {
    LL_CALL_REFUSED, /* The parameters will not do, and it was not run. */
    LL_CALL_FAILED,
    LL_CALL_DONE,
} ll_call_outcome;

/* The struct that a method's `params` or `result` names; one with no fields for NULL. */
const ll_field *ll_method_field(const ll_schema *schema, const char *type_name);

/* `params` is an object or NULL, and error->path leads from it. Writes one value to `result`. */
ll_call_outcome ll_link_call(ll_link *link, const ll_method_desc *method, const cJSON *params,
                             ll_text *result, ll_error *error);

#endif
