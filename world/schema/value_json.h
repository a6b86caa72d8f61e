/* Values to and from JSON. */
#ifndef LL_SCHEMA_VALUE_JSON_H
#define LL_SCHEMA_VALUE_JSON_H

#include "world/base/path.h"
#include "world/schema/value.h"

typedef struct ll_value_reader {
    ll_pool *pool;
    void *context;
    /* Reads the text of an entity or prefab field. NULL: it is a GUID. */
    bool (*reference)(void *context, const ll_field *field, const char *text, ll_guid *guid,
                      ll_error *error);
    /* The folder, from the main scene's, that asset paths start in. NULL: that one. */
    const char *folder;
    /* The main scene's folder, from the project root. If set, an asset may not leave the root. */
    const char *confine_from;
    /* Told of an unknown field, which is then skipped. NULL: an unknown field is an error. */
    void (*unknown)(void *context, const ll_error *warning);
    /* Told of a field whose value does not fit, which then has its default. NULL: an error. */
    void (*misfit)(void *context, const ll_error *error);
    /* The text of a path to put before those of warnings, if `unknown` is set. */
    ll_text *path;
} ll_value_reader;

/* Replaces `value`, which holds one; fields left out get their defaults. A struct's key that
 * starts with '$' is passed over if `unknown` is set. On failure the value is valid but partly
 * changed, and error->path leads from `json` to the fault. */
bool ll_value_read(const ll_value_reader *reader, const ll_field *field, void *value,
                   const cJSON *json, ll_error *error);

typedef struct ll_value_writer {
    const ll_pool *pool;
    const void *context;
    /* Whether a reference has a target; those without are written as null. NULL: none has. */
    bool (*exists)(const void *context, ll_guid guid);
} ll_value_writer;

/* Writes every field, defaults too. */
void ll_value_write(const ll_value_writer *writer, const ll_field *field, const void *value,
                    ll_text *out);

/* Whether an asset field's text is a path, and not empty or one of the field's own names. */
bool ll_asset_is_path(const ll_field *field, const char *text);
/* Splits "a.glb#3" into the file, and the "#3" or "" that it returns. */
const char *ll_asset_file(const char *text, ll_path *file);

#endif
