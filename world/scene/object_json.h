/* An object's JSON, worked on with the schema's knowledge of what is in it. */
#ifndef LL_SCENE_OBJECT_JSON_H
#define LL_SCENE_OBJECT_JSON_H

#include "world/base/pointer.h"
#include "world/scene/model.h"

static inline cJSON *ll__first_member(const cJSON *object) {
    return cJSON_IsObject(object) ? object->child : NULL;
}

/* --- object_path.c --- */

/* What a path such as "/components/Spin/axis/1" leads to. */
typedef struct ll__target {
    ll_pointer pointer;
    const char *text;
    /* For each step, the field that it reaches; NULL above components, and in what is unknown. */
    const ll_field *fields[LL_POINTER_STEPS_MAX];
} ll__target;

enum { LL__COMPONENT_STEPS = 2, LL__FIELD_STEPS = 3 };

/* Accepts /name, /active, /mode, and anything below /components. */
bool ll__target_parse(const ll_scene *scene, ll__target *target, const char *path, ll_error *error);
const ll_field *ll__target_field(const ll__target *target);
cJSON *ll__target_get(const cJSON *object, const ll__target *target); /* NULL if not written. */
/* As ll__target_get, but a copy, and the default where nothing is written. NULL: no such place. */
cJSON *ll__target_value(const cJSON *object, const ll__target *target);

/* The value that is written there, if the schema knows the target and to set it is just to replace
 * that; or NULL. */
cJSON *ll__target_overwritable(const cJSON *object, const ll__target *target);

/* Both start at `node`, which the target's first `depth` steps have reached, and write out defaults
 * on the way as needed. ll__target_set takes `value`, even when it fails. */
bool ll__target_set(cJSON *node, uint32_t depth, const ll__target *target, cJSON *value,
                    ll_error *error);
bool ll__target_unset(cJSON *node, uint32_t depth, const ll__target *target, ll_error *error);

/* The member, made an empty object if it is not one. */
cJSON *ll__json_object_at(cJSON *object, const char *key);
cJSON *ll__value_json(const ll_field *field, const void *value); /* References become null. */

/* --- rewrite.c --- */

/* Changes the ids and file paths in JSON that moves from one file or object to another. */
typedef struct ll__rewriter {
    const ll_scene *scene;
    const void *context;
    void (*rename)(const struct ll__rewriter *rewriter, const char *id,
                   ll_text *out);        /* Or NULL. */
    const char *from_folder, *to_folder; /* From the project root; or both NULL. */
    bool spell_integers;                 /* Write 64-bit ones as strings. */
} ll__rewriter;

/* Each returns whether anything changed. */
bool ll__rewrite_value(const ll__rewriter *rewriter, const ll_field *field, cJSON *json);
bool ll__rewrite_object(const ll__rewriter *rewriter, cJSON *object); /* All but its own id. */

/* From a request's ids and paths to a file's, and back. */
ll__rewriter ll__rewriter_into(const ll_scene *scene, const ll_document *document);
ll__rewriter ll__rewriter_out_of(const ll_scene *scene, const ll_document *document);

#endif
