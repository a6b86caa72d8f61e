/* Component types as data. One description drives validation, JSON, diffing, hashing, reference
 * remapping and the inspector's widgets. */
#ifndef LIVELINK_TYPES_H
#define LIVELINK_TYPES_H

#include "livelink/base.h"

LL_API_BEGIN

/* A type's number within one running scene; 0 is none. Names last, numbers do not. */
typedef uint32_t ll_type_id;

/* What a field holds, and the C type that stores it. */
typedef enum ll_kind {
    LL_BOOL = 1, /* bool */
    LL_I16,      /* int16_t */
    LL_I32,      /* int32_t */
    LL_U32,      /* uint32_t */
    LL_I64,      /* int64_t */
    LL_U64,      /* uint64_t */
    LL_F32,      /* float */
    LL_F64,      /* double */
    LL_VEC2,     /* ll_vec2 */
    LL_VEC3,     /* ll_vec3 */
    LL_VEC4,     /* ll_vec4 */
    LL_QUAT,     /* ll_quat */
    LL_COLOR,    /* ll_color */
    LL_MAT4,     /* ll_mat4 */
    LL_ROTATION, /* ll_rotation */
    LL_STRING,   /* const ll_string * */
    LL_ENTITY,   /* ll_guid */
    LL_PREFAB,   /* ll_guid of the template's root; authored as a path */
    LL_ASSET,    /* const ll_string *: a path from the main scene's folder, then "#part" or not */
    LL_BLOB,     /* const ll_blob * */
    LL_JSON,     /* const ll_string *: any JSON value, minified */
    LL_ENUM,     /* int32_t: an index into `values` */
    LL_LIST,     /* ll_list */
    LL_STRUCT,
} ll_kind;

typedef struct ll_field_desc {
    const char *name;
    size_t offset, size; /* Within the enclosing struct; LL_FIELD fills them in. */
    ll_kind kind;
    /* JSON text. NULL: zero, empty or null; identity for rotations and matrices; white. */
    const char *initial;
    const char *min, *max; /* Decimal text, inclusive, for numbers and each axis. NULL: open. */
    /* NULL-terminated. An enum's names, or the names that an asset takes besides paths. */
    const char *const *values;
    const struct ll_field_desc *of;     /* A list's item. A struct item needs its `size`. */
    const struct ll_field_desc *fields; /* A struct's fields, ended by a zeroed one. */
    const char *description;
    const char *was; /* Its name before a rename: values under that name carry over. Or NULL. */
    LL_RESERVED(7);
} ll_field_desc;

/* Opens a field's description: {LL_FIELD(spin, speed, LL_F32), .initial = "90"}. */
#define LL_FIELD(type, member, field_kind) LL_NAMED_FIELD(#member, type, member, field_kind)
#define LL_NAMED_FIELD(field_name, type, member, field_kind)                                     \
    .name = (field_name), .offset = offsetof(type, member), .size = sizeof(((type *)0)->member), \
    .kind = (field_kind)

/* With no flag, a type is written in scenes and carried over to entities as it is. */
enum {
    LL_TYPE_AUTHORING_ONLY = 1 << 0, /* Only in scenes; a converter turns it into other types. */
    LL_TYPE_RUNTIME_ONLY = 1 << 1,   /* Only on entities. */
    LL_TYPE_SHARED = 1 << 2,         /* Stored once a chunk. May hold no reference. */
    LL_TYPE_DERIVED = 1 << 3,        /* Computed by a system from other components; not editable. */
    LL_TYPE_IMPLIED = 1 << 4,        /* An entity without it counts as having its default value. */
    LL_TYPE_BAKE_ONLY = 1 << 5, /* For converters of later phases; it never reaches an entity. */
    LL_TYPE_MOVES = 1 << 6, /* It moves its entity, so a static object that has it is warned of. */
    /* In neither place: an event, or what a method takes or gives. */
    LL_TYPE_MESSAGE = LL_TYPE_AUTHORING_ONLY | LL_TYPE_RUNTIME_ONLY,
};

typedef struct ll_type_desc {
    const char *name;
    size_t size;                 /* 0 with no fields: a tag. */
    const ll_field_desc *fields; /* Ended by a zeroed one. */
    uint32_t flags;
    const char *description;
    LL_RESERVED(8);
} ll_type_desc;

/* The types that every world has, with fixed numbers. */
enum {
    LL_TYPE_DISABLED = 1, /* `Disabled`: a tag that hides an entity from queries. */
    LL_TYPE_PREFAB,       /* `Prefab`: a tag that marks a template, and hides it too. */
    LL_TYPE_GROUP,        /* `LinkedEntityGroup`: an ll_list of ll_guid, its holder first. */
    LL_TYPE_ASSET,        /* `Asset`: the path of the declared asset that an entity stands for. */
};

LL_API_END

#endif
