/* Reading a JSON number into a field of any number kind, exactly or not at all. */
#ifndef LL_SCHEMA_NUMBER_READ_H
#define LL_SCHEMA_NUMBER_READ_H

#include "world/schema/schema.h"

bool ll__number_read(const ll_field *field, void *value, const cJSON *json, ll_error *error);
/* A float with no range. */
bool ll__float_read(float *value, const cJSON *json, ll_error *error);

#endif
