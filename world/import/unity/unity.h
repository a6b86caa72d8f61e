/* How Unity's files are held while they are imported.
 *
 * A file is a set of items: GameObjects and their components. A prefab instance adds members, each
 * of which follows an item of the prefab's file, with the instance's modifications applied to its
 * own copy of the YAML. Members are made only when something asks for them, so an instance costs
 * what it overrides. An instance is written as the difference between what its members convert to
 * and what their sources do. */
#ifndef LL_IMPORT_UNITY_H
#define LL_IMPORT_UNITY_H

#include "world/base/map.h"
#include "world/base/path.h"
#include "world/import/import.h"
#include "world/import/unity/yaml.h"

#define LL__UNITY_ROOT_ID "root"

typedef struct ll_import_cache ll__unity;
typedef struct ll__unity_file ll__unity_file;
typedef struct ll__unity_object ll__unity_object;
typedef struct ll__unity_instance ll__unity_instance;
typedef struct ll__unity_project ll__unity_project;
typedef struct ll__unity_script ll__unity_script;

/* Warnings about one file. Equal ones are counted, and placed at the first. Zeroed is empty. */
typedef struct ll__unity_report {
    LL_VEC(struct ll__unity_note) notes;
    ll_map numbers; /* From 1, by the hash of the message. */
    uint32_t unlisted;
} ll__unity_report;

typedef struct ll__unity_item {
    ll__unity_file *file;
    int64_t id;    /* 0 in a member. */
    uint32_t line; /* A member has its instance's. */
    ll__yaml body; /* Its key is the class. */
    ll__unity_object
        *object; /* Itself, or what it is a component of; NULL in settings and assets. */
    struct ll__unity_item *source, *next_component;
    const char *key;  /* A component's, in the scene file; NULL if it is not converted. */
    uint32_t changed; /* Non-zero once its instance has modified it. */
    bool removed;
} ll__unity_item;

struct ll__unity_object {
    ll__unity_item item;
    ll__unity_item *transform, *first_component, *last_component;
    ll__unity_instance *instance; /* In a member, which an instance's root is too. */
    ll__unity_object *parent;
    /* Those that the file writes out below it. An instance's root has its members' too. */
    ll__unity_object *first_child, *next_sibling;
    ll__unity_object *next_touched;
    const char *id;         /* Spelled when it is first wanted. */
    const char *stands_for; /* The model or missing prefab that it is a placeholder of. */
    int64_t order;          /* Among its siblings. */
    bool touched, keyed;
};

struct ll__unity_instance {
    const ll__yaml_document *document;
    ll__unity_file *file, *prefab; /* `prefab` is NULL if a placeholder stands for it. */
    ll__unity_object *root;
    ll__unity_object *first_touched, *last_touched; /* The members that differ from the prefab. */
    bool has_copies; /* The oldest files hold its objects whole, not stripped. */
};

typedef enum ll__unity_state {
    LL__UNITY_READING,
    LL__UNITY_READ,
    LL__UNITY_BROKEN
} ll__unity_state;

struct ll__unity_file {
    ll__unity *unity;
    ll__unity_project *project;
    const char *path;
    const char *destination; /* Where `import` writes it, once that is chosen. */
    ll__unity_state state;
    const ll_error *fault; /* Why it is broken. */
    ll__yaml_documents documents;
    ll_map items;   /* By file id; NULL for an id that is known to lead nowhere. */
    ll_map members; /* Objects, by their instance and source. */
    LL_VEC(ll__unity_instance *) instances;
    LL_VEC(ll__unity_object *) objects; /* Its own, and its instances' roots. */
    LL_VEC(ll__unity_item *) scripts;   /* The MonoBehaviours that it writes or modifies. */
    ll__unity_object *root;             /* In a prefab. */
    ll__unity_object *first_top;
    uint64_t expanded; /* How many objects it comes to, with its instances' members. */
    uint32_t nesting;  /* The most prefabs in a row inside it. */
    uint32_t mark;     /* Sets its ids apart from other files'. */
    ll__unity_report report;
};

struct ll_import_cache {
    /* Of the import that is running. */
    const ll_host *host;
    const ll_schema *schema;
    const char *project_folder;

    /* What lasts until it is trimmed. */
    ll_arena arena;
    LL_VEC(ll__unity_file *) files;
    ll_map files_by_path;
    uint32_t files_observed; /* The shapes of scripts include those before this. */
    ll_map scripts, scripts_by_name;
    LL_VEC(const char *) script_names; /* In the order that they were met. */
    ll_map defaults;                   /* Of built-in types, as JSON. */
    uint32_t depth, stamp;
    uint64_t steps;        /* Spent on work that a small file can ask much of. */
    const ll_error *fault; /* Stops every import. */

    /* What lasts. */
    ll_arena lasting;
    LL_VEC(ll__unity_project *) projects;
    ll_map imported; /* Paths, by their hashes. */
    const char *first_imported;
    ll_map inputs; /* The hashes of the paths that were asked for; 1 for one that was whole. */
};

/* --- files.c --- */

/* Reads a file once. The result may be broken, or still being read. */
ll__unity_file *ll__unity_open(ll__unity *unity, const char *path);
/* The path of the asset that a link leads into; NULL if the project has none with that GUID. */
const char *ll__unity_path(const ll__yaml_link *link);
/* The same file, opened, if it has that extension. */
ll__unity_file *ll__unity_open_link(const ll__yaml_link *link, const char *extension);
/* Reads a file through the host, so that it is watched and recorded. */
bool ll__unity_read(ll__unity *unity, const char *path, ll_text *text, ll_error *error);
/* False, and the import will fail, once too much has been spent. */
bool ll__unity_spend(ll__unity *unity, uint64_t steps);
void ll__unity_progress(const ll__unity *unity, const char *format, ...) LL_PRINTF(2, 3);
const char *ll__unity_print(ll__unity *unity, const char *format, ...) LL_PRINTF(2, 3);
const char *ll__unity_stem(ll__unity *unity, const char *path); /* No folder, no extension. */

/* --- guids.c --- */

ll__unity_project *ll__unity_project_of(ll__unity *unity, const char *path);
const char *ll__unity_project_find(ll__unity *unity, ll__unity_project *project, const char *guid);
/* Whether another script of the same name comes before this one. */
bool ll__unity_project_has_namesake(const ll__unity_project *project, const char *script);
/* Files may have come since it was searched. */
void ll__unity_project_age(ll__unity_project *project);
/* A path has changed; if it is a .meta file's, that is read again. */
void ll__unity_project_forget(ll__unity_project *project, const char *path);
void ll__unity_project_destroy(ll__unity_project *project);
bool ll__unity_is_built_in(const char *guid);
uint64_t ll__unity_guid_in(const char *meta); /* The hash of its GUID, or 0. */

/* --- objects.c --- */

/* Makes a file's items from its documents. */
bool ll__unity_assemble(ll__unity_file *file, ll_error *error);
bool ll__unity_is(const ll__unity_item *item, const char *class_name);
ll__unity_object *ll__unity_object_create(ll__unity_file *file, int64_t id, uint32_t line);
const char *ll__unity_name(const ll__unity_object *object);
bool ll__unity_active(const ll__unity_object *object);
void ll__unity_attach(ll__unity_object *object, ll__unity_item *component);

/* --- hierarchy.c --- */

bool ll__unity_arrange(ll__unity_file *file, ll_error *error);
const char *ll__unity_id(ll__unity_object *object); /* As its file's scene text spells it. */

/* --- members.c --- */

ll__unity_item *ll__unity_find(ll__unity_file *file, int64_t id); /* Or NULL. */
/* What a link within a file leads to, among the items of `holder`'s file. The link may be inherited
 * from any prefab below. */
ll__unity_item *ll__unity_follow(const ll__unity_item *holder, const ll__yaml_link *link);
ll__unity_item *ll__unity_member(ll__unity_instance *instance, ll__unity_item *source);
void ll__unity_touch(ll__unity_object *member);

/* --- instances.c and placeholder.c --- */

/* A document's member that has had two names; `old` is that before Unity 2018.3. */
const ll__yaml_link *ll__unity_either(const ll__yaml *body, const char *key, const char *old);
const ll__yaml *ll__unity_changes(const ll__unity_instance *instance, const char *key);
/* Whether an instance has removed it, or an object above it. */
bool ll__unity_is_gone(const ll__unity_item *item);
void ll__unity_instance_open(ll__unity_instance *instance, const ll__yaml_link *source);
void ll__unity_instance_modify(ll__unity_instance *instance);
void ll__unity_placeholder(ll__unity_instance *instance, const char *name, const char *stands_for);

/* --- modifications.c --- */

/* Applies one entry of m_Modifications. False if its path does not fit the item. */
bool ll__unity_modify(ll__unity_item *item, const ll__yaml *modification);

/* --- report.c --- */

void ll__unity_note(ll__unity_report *report, uint32_t line, const char *format, ...)
    LL_PRINTF(3, 4);
void ll__unity_report_copy(ll__unity_report *empty, const ll__unity_report *report);
void ll__unity_report_tell(const ll__unity_report *report, const char *path,
                           ll_diagnostics *warnings);
void ll__unity_report_free(ll__unity_report *report);

/* --- write.c --- */

bool ll__unity_import(const ll_import_desc *desc, ll_text *scene, ll_error *error);

#endif
