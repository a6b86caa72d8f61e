/* Operations and steps as data, for those who make or read them with no scene at hand. */
#include "world/scene/edit.h"

#include <string.h>

#include "world/base/json.h"

bool ll_step_moves(const ll_step *step) {
    const char *from = step->before.previous, *to = step->after.previous;
    return step->before.text && step->after.text &&
           (from && to ? strcmp(from, to) != 0 : from != to);
}

cJSON *ll_ops_add(cJSON *ops, const char *name, const char *id) {
    cJSON *op = cJSON_CreateObject();
    cJSON_AddStringToObject(op, "op", name);
    if (id) cJSON_AddStringToObject(op, "id", id);
    cJSON_AddItemToArray(ops, op);
    return op;
}

bool ll_op_is(const cJSON *op, const char *name) {
    const char *own = ll_json_text(op, "op");
    return own && strcmp(own, name) == 0;
}
