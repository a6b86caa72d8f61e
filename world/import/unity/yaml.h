/* Unity's dialect of YAML, as trees. Scalars stay text, since a GUID can look like a number. */
#ifndef LL_IMPORT_UNITY_YAML_H
#define LL_IMPORT_UNITY_YAML_H

#include "world/base/arena.h"
#include "world/base/text.h"
#include "world/base/vec.h"

enum { LL__UNITY_GUID_DIGITS = 32 };

/* Stands for a '#' that libyaml would take for a comment. U+FDD0 is set aside for such uses. */
#define LL__YAML_HASH "\xEF\xB7\x90"

typedef enum ll__yaml_kind {
    LL__YAML_NOTHING, /* A place that an override made, and has not filled. */
    LL__YAML_SCALAR,
    LL__YAML_LIST,
    LL__YAML_MAP,
    LL__YAML_LINK,
} ll__yaml_kind;

/* {fileID: 4, guid: ...} */
typedef struct ll__yaml_link {
    int64_t id;                           /* 0 leads nowhere. */
    char guid[LL__UNITY_GUID_DIGITS + 1]; /* In lower case; empty within the file. */
    struct ll__unity_file *origin;        /* Where it was written. */
} ll__yaml_link;

typedef struct ll__yaml {
    const char *key; /* In a map. */
    union {
        const char *text;
        struct ll__yaml *items;
        const ll__yaml_link *link;
    };
    uint32_t count, line;
    uint32_t owner; /* Who may change `items` in place; see modifications.c. */
    uint8_t kind;
    bool quoted;
} ll__yaml;

/* `--- !u!4 &123 stripped`, and what follows. */
typedef struct ll__yaml_document {
    int64_t id;
    uint32_t line;
    bool stripped;
    ll__yaml body; /* Its key is the class, such as "Transform". */
} ll__yaml_document;

typedef LL_VEC(ll__yaml_document) ll__yaml_documents;

typedef struct ll__yaml_source {
    ll_text *text; /* It is changed. */
    struct ll__unity_file *origin;
    ll_arena *arena;
    void (*progress)(const struct ll__yaml_source *source, size_t bytes_read);
} ll__yaml_source;

/* yaml_text.c: lists the documents, without their bodies, and leaves text that is standard YAML.
 * Says what a file is instead, if it is not Unity's text. */
bool ll__yaml_prepare(ll_text *text, ll__yaml_documents *documents, ll_error *error);
/* Gives the error a line. Returns false. */
bool ll__yaml_at_line(ll_error *error, uint32_t line);

/* yaml_parse.c */
bool ll__yaml_parse(const ll__yaml_source *source, ll__yaml_documents *documents, ll_error *error);

/* yaml_values.c: each takes NULL, or a node of another kind, and finds nothing in it. */
#define LL__YAML_EACH(it, node) \
    for (const ll__yaml *it = ll__yaml_next(node, NULL); it; it = ll__yaml_next(node, it))
const ll__yaml *ll__yaml_next(const ll__yaml *container, const ll__yaml *previous);
const ll__yaml *ll__yaml_get(const ll__yaml *map, const char *key);
const char *ll__yaml_text(const ll__yaml *node);             /* Else "". */
const ll__yaml_link *ll__yaml_link_of(const ll__yaml *node); /* NULL if it leads nowhere. */
const ll__yaml_link *ll__yaml_link_at(const ll__yaml *map, const char *key);
bool ll__yaml_is_empty(const ll__yaml *node); /* It says nothing, so none of it can be lost. */
bool ll__yaml_integer(const char *text, int64_t *value);
/* Infinity gives the largest float. NaN is no number. */
bool ll__yaml_number(const ll__yaml *node, double *value);
/* Unity writes an array of integers as one run of hexadecimal digits. False if it is none. */
bool ll__yaml_unpack(const ll__yaml *scalar, ll_arena *arena, ll__yaml *list);

#endif
