/* Writing one Unity file as scene text. YAML is always read through the field that it is going to,
 * so built-in components and scripts share one conversion, and the result is sure to load. */
#ifndef LL_IMPORT_UNITY_WRITER_H
#define LL_IMPORT_UNITY_WRITER_H

#include "world/base/json.h"
#include "world/import/unity/unity.h"

/* The type of the placeholder that lists what an object has lost. */
#define LL__UNITY_UNCONVERTED "Unconverted"

/* The files that `import` writes, each of which may name more. */
typedef struct ll__unity_export {
    const char *folder; /* For all but the first. */
    LL_VEC(ll__unity_file *) files;
    ll_map taken; /* The hashes of their destinations, in lower case. */
} ll__unity_export;

typedef struct ll__unity_writer {
    ll__unity *unity;
    ll__unity_file *file;
    ll__unity_export *export; /* NULL if the text stands in for the file itself. */
    ll_path folder;           /* Where the paths in the text start. */
    bool may_change_types, holds_subscenes;
    uint32_t written; /* Objects. */
    ll__unity_report report;
    cJSON *types;        /* What the text declares. */
    ll_schema *declared; /* The same, built. Both are made when they are first wanted. */

    /* Of the object that is being converted. */
    bool inherited;     /* As it would be without its instance's changes. */
    cJSON *unconverted; /* Names; or NULL. */
    const ll__unity_item *item;
} ll__unity_writer;

static inline const ll__yaml *ll__unity_body(const ll__unity_writer *writer,
                                             const ll__unity_item *item) {
    return writer->inherited ? &item->source->body : &item->body;
}

/* --- components.c --- */

/* A member's, without the scripts that are just as in its prefab. */
cJSON *ll__unity_components(ll__unity_writer *writer, ll__unity_object *object);
/* About the present item, unless its prefab's report has said so already. */
void ll__unity_remark(ll__unity_writer *writer, const char *format, ...) LL_PRINTF(2, 3);
void ll__unity_leave_placeholder(ll__unity_writer *writer, const char *what);
/* NULL if the object has none of that class, or writer->inherited and its prefab has none. */
const ll__unity_item *ll__unity_component(const ll__unity_writer *writer,
                                          const ll__unity_object *object, const char *class_name);

/* --- classes.c --- */

/* What one of Unity's own classes becomes. */
typedef struct ll__unity_class {
    const char *name;
    const char *type; /* NULL if it is only a part of another's conversion. */
    /* Each is a field of the type, then the keys that Unity has had for it. */
    const char *fields[8][3];
    /* Adds the rest. False if there is to be no component after all. May be NULL. */
    bool (*finish)(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                   cJSON *json);
} ll__unity_class;

const ll__unity_class *ll__unity_class_of(const ll__unity_item *item); /* NULL if it has none. */
const ll__yaml_link *ll__unity_subscene_of(const ll__unity_item *item);

/* --- assets.c --- */

/* Each says what is wrong with a link that it cannot follow, and gives a stand-in. */
const char *ll__unity_mesh(ll__unity_writer *writer, const ll__yaml_link *link);
cJSON *ll__unity_sprite(ll__unity_writer *writer, const ll__yaml_link *link);
const ll__yaml *ll__unity_material_color(ll__unity_writer *writer, const ll__yaml_link *link);
const ll__yaml *ll__unity_physics_material(ll__unity_writer *writer, const ll__yaml_link *link);
/* The path by which the text names a prefab or a subscene; NULL if the file cannot be used. */
const char *ll__unity_name_file(ll__unity_writer *writer, ll__unity_file *file);
const char *ll__unity_name_asset(ll__unity_writer *writer,
                                 const ll__yaml_link *link); /* Or NULL. */
const char *ll__unity_describe(const ll__yaml_link *link);   /* For the report. */

/* --- values.c --- */

/* Sets a field of `json`, a struct. A value that does not fit is reported; NULL is passed over. */
void ll__unity_put(ll__unity_writer *writer, const ll_field *parent, const char *name,
                   const ll__yaml *node, cJSON *json);
/* The same for a number, which is held to the field's range. */
void ll__unity_put_number(ll__unity_writer *writer, const ll_field *parent, const char *name,
                          double value, cJSON *json);
double ll__unity_number(const ll__yaml *map, const char *key, double absent);

/* --- scripts.c --- */

/* Opens all that the open files name, and notes what their scripts hold. */
void ll__unity_observe(ll__unity *unity);
const char *ll__unity_script_name(const ll__unity_item *behaviour); /* NULL if it has no script. */
cJSON *ll__unity_script_value(ll__unity_writer *writer, const ll__yaml *body, const ll_type *type);
/* A script's type, or the placeholder's, which the text then declares. NULL if there is no room. */
const ll_type *ll__unity_declare(ll__unity_writer *writer, const char *name);
const ll_type *ll__unity_type_of_key(const ll__unity_writer *writer, const char *key);
void ll__unity_types_free(ll__unity_writer *writer);

/* --- overrides.c --- */

/* Adds "components" and "overrides" to an instance's record. */
void ll__unity_add_overrides(ll__unity_writer *writer, ll__unity_instance *instance, cJSON *record);

#endif
