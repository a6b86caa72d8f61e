/* The scene file as JSON Schema (draft 7), for text editors. */
#ifndef LL_SCENE_JSON_SCHEMA_H
#define LL_SCENE_JSON_SCHEMA_H

#include "world/schema/schema.h"

/* If `complete`, a component that `schema` lacks is a fault; otherwise it may be one that a scene
 * declares. The caller deletes the result. */
cJSON *ll_scene_json_schema(const ll_schema *schema, bool complete);

#endif
