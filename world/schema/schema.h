/* The component types of one running scene: those that modules add, then those that files declare.
 *
 * A type keeps its number and its name's address for life, but changing it makes a new ll_type. The
 * old one stays readable until the schema is settled, so that values can be carried over, or the
 * change taken back. */
#ifndef LL_SCHEMA_SCHEMA_H
#define LL_SCHEMA_SCHEMA_H

#include "livelink/types.h"
#include "world/base/json.h"
#include "world/base/text.h"

enum {
    LL_TYPES_MAX = 4096,
    LL_TYPE_BYTES_MAX = 8192,
    LL_FIELD_DEPTH_MAX = 8,
    LL_LIST_ITEMS_MAX = 1 << 20, /* In a list that is read from JSON. */
};

/* The shape of a value. A whole component is a field of kind LL_STRUCT. */
typedef struct ll_field {
    const char *name, *description, *was;
    ll_kind kind;
    uint32_t offset, size, align; /* `align` is at most 8. */
    /* How many `fields` a struct has, `values` an enum or asset, or axes a vector or colour. */
    uint32_t count;
    const struct ll_field *fields;
    const struct ll_field *item; /* Of a list; or the axis of a vector or colour. */
    const char *const *values;
    const void *min, *max; /* Values of this field's kind, or NULL. */
    const void *initial;   /* The default value. */
    bool owns;             /* Holds a string, blob or list, so memcpy is not a copy. */
    bool refers;           /* Holds an entity or prefab reference. */
    bool renames;          /* Holds a field that has a `was`. */
} ll_field;

typedef struct ll_type {
    ll_type_id id;
    const char *name;
    uint64_t name_hash;
    uint64_t layout; /* A hash of its kinds, offsets and sizes: of what compiled code relies on. */
    uint64_t shape;  /* A hash of all that describes it. */
    uint32_t flags;
    bool declared;   /* By a file, not by code. */
    bool changeable; /* Declared, or from a module that can be reloaded. */
    bool removed;    /* It stands in, as a tag, for a type that is gone. No name finds it. */
    ll_field value;  /* Of size 0 for a tag. */
} ll_type;

typedef struct ll_schema ll_schema;

/* Starts with Disabled, Prefab, LinkedEntityGroup and Asset. The pool must outlive it. */
ll_schema *ll_schema_create(ll_pool *pool);
void ll_schema_destroy(ll_schema *schema);
ll_pool *ll_schema_pool(const ll_schema *schema);

const ll_type *ll_schema_add(ll_schema *schema, const ll_type_desc *desc, ll_error *error);
/* Adds a member of the `types` of a scene file in `folder`, which is given from the main scene's.
 * Declaring the same type again is no error. error->path leads from `fields` to the fault. */
const ll_type *ll_schema_declare(ll_schema *schema, const char *name, const cJSON *fields,
                                 const char *folder, ll_error *error);
/* Whether that declaration is of the type that is running. */
bool ll_schema_agrees(const ll_schema *schema, const char *name, const cJSON *fields,
                      const char *folder);

/* --- Changing types --- */

/* As ll_schema_add and ll_schema_declare, but each replaces a changeable type of its own sort, and
 * returns the running one if nothing differs. */
const ll_type *ll_schema_define(ll_schema *schema, const ll_type_desc *desc, bool changeable,
                                ll_error *error);
const ll_type *ll_schema_redeclare(ll_schema *schema, const char *name, const cJSON *fields,
                                   const char *folder, ll_error *error);
void ll_schema_remove(ll_schema *schema, ll_type_id id);

/* How many changes, additions included, are not settled yet. */
uint32_t ll_schema_mark(const ll_schema *schema);
void ll_schema_revert(ll_schema *schema, uint32_t mark); /* Takes back those after the mark. */
/* Frees every ll_type that is no longer current, of which no value may be left. */
void ll_schema_settle(ll_schema *schema);
/* The type as it was last settled; NULL if it is newer. */
const ll_type *ll_schema_settled_type(const ll_schema *schema, ll_type_id id);

uint64_t ll_schema_version(const ll_schema *schema); /* Rises with each change and revert. */
/* Whether anything but additions has happened since that version. */
bool ll_schema_replaced_since(const ll_schema *schema, uint64_t version);
bool ll_schema_has_renames(const ll_schema *schema); /* Or ever had. */

/* --- Reading --- */

uint32_t ll_schema_count(const ll_schema *schema); /* Numbers run from 1 to this. */
const ll_type *ll_schema_type(const ll_schema *schema, ll_type_id id);
const ll_type *ll_schema_find(const ll_schema *schema, const char *name); /* NULL if none. */

typedef enum ll_side { LL_SIDE_AUTHORING, LL_SIDE_RUNTIME } ll_side;

bool ll_type_on_side(const ll_type *type, ll_side side);
/* As ll_schema_find, for a type that can be on that side; the error suggests a name. */
const ll_type *ll_schema_require(const ll_schema *schema, const char *name, ll_side side,
                                 ll_error *error);

/* {"name", "description"?, "authoring", "runtime", "shared", "derived", "declared", "fields"},
 * with `fields` as a scene file would declare them and every "default" filled in. */
void ll_type_write(const ll_type *type, ll_text *out);
cJSON *ll_type_json(const ll_type *type); /* The same, as a tree. */

#endif
