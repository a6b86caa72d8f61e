/* A field's values as JSON Schema (draft 7), as a scene file would write them. */
#ifndef LL_SCHEMA_JSON_SCHEMA_H
#define LL_SCHEMA_JSON_SCHEMA_H

#include "world/schema/schema.h"

/* Each is the caller's to delete. */
cJSON *ll_field_json_schema(const ll_field *field);
cJSON *ll_kind_names_json(void); /* An array of what a field's "type" may be. */

#endif
