/* How a scene is held.
 *
 * A document is a file: the main scene, a prefab or an open subscene. An object written in a file
 * has a record, its own stretch of the file's text. That text is the truth: edits rewrite it, saves
 * join it up, and so nothing that was typed is lost. The typed components beside it are read from
 * it.
 *
 * An instance mirrors its prefab's tree as members, which have no record: each follows a source
 * object, with the instance's overrides on top. Prefabs hold instances too, so a source may itself
 * be a member. Among siblings, members come first, then records in file order. */
#ifndef LL_SCENE_MODEL_H
#define LL_SCENE_MODEL_H

#include "world/base/index.h"
#include "world/scene/edit.h"

typedef struct ll_document ll_document;

typedef struct ll__record {
    char *text; /* NULL in a member. */
    uint32_t size;
    uint32_t line, column; /* Where it started when the file was read; 0 if it is newer. */
    bool borrowed;         /* The text is in the document's source, and has no NUL. */
    const ll_string *gap;  /* The comma and space before it; NULL for the document's usual. */
    ll_object *previous, *next;
    uint64_t order;  /* Rises through the file. */
    uint64_t parent; /* Its ll_guid_key as written, even if that member is gone. */
} ll__record;

/* What only an instance, a member or a source needs; made when it first does. */
typedef struct ll__copies {
    ll_object *instance; /* In a member: the instance that it belongs to. */
    ll_object *source;
    ll_object *first;           /* Of those whose source is this object. */
    ll_object *previous, *next; /* Among those of this object's source. */
    uint32_t stamp;             /* The last sync that wanted this member. */
} ll__copies;

enum { LL__FEW_COMPONENTS = 2 };

/* A scene holds millions of these, so it is packed tight. */
struct ll_object {
    ll_guid guid;
    const ll_string *name;
    ll_document *document;
    ll_object *parent, *first_child, *last_child, *previous, *next;
    union {
        const ll_authored *few[LL__FEW_COMPONENTS], **many;
    } components; /* Read them with ll__components. */

    ll__copies *copies;

    uint32_t child_count;
    uint32_t component_count : 8, depth : 12, mode : 2;
    bool active : 1;
    bool active_in_hierarchy : 1;
    bool converts : 1;
    bool marked_static : 1, is_static : 1; /* By its own component; by that or an ancestor's. */
    bool holds_subscene : 1;
    bool overridden : 1;     /* A member that its instance has overrides for. */
    bool odd_content : 1;    /* Has something unknown, or an override that does not fit. */
    bool lost_overrides : 1; /* An instance with overrides for members that are gone. */
    bool stray : 1; /* Its parent was a member that is gone; it waits under the instance. */

    ll__record record;
};

_Static_assert(LL_HIERARCHY_DEPTH_MAX < 1 << 11 && LL_OBJECT_COMPONENTS_MAX < 1 << 8, "they fit");

typedef enum ll__document_state {
    LL__OPENED, /* Its types and root are known, its objects not yet made. */
    LL__POPULATING,
    LL__POPULATED,
    LL__BROKEN,
} ll__document_state;

struct ll_document {
    const ll_scene *scene;
    ll_path path, folder;      /* From the project root. */
    ll_path name, name_folder; /* From the main scene's folder. */
    ll__document_state state;
    bool is_prefab, is_subscene, imported, read_only;
    bool made;                         /* By an edit, not read from a file. */
    bool on_disk;                      /* False for a new prefab, until it is saved. */
    char root_id[LL_ID_BYTES_MAX + 1]; /* In a prefab. */
    ll_object top;                     /* Stands above the roots. */
    ll_object *first, *last;           /* Records, in file order. */

    ll_text source;  /* The whole file, as it was last read or written. */
    ll_span objects; /* Within `source`, until it is populated. */
    /* The file is: head, opening, records and gaps, closing, tail. */
    ll_text head, opening, closing, tail, usual_gap;
    const char *newline; /* "" if the file is minified. */
    ll_text indent;
    enum { LL__ENDS_UNKNOWN, LL__ENDS_ALIKE, LL__ENDS_MIXED } line_ends; /* In `source`. */

    ll_error fault;          /* Why it is broken. */
    ll_diagnostics warnings; /* About the file, not any object. */
    ll_error *disk_fault;    /* Why the disk's newer text could not be brought in; or NULL. */
    ll_text types;           /* Its `types`, as they stand in `head` or `tail`; else "{}". */
    bool types_key_added;    /* By an edit. */
    uint64_t edits, saved_edits;
    ll_text started_as; /* In a prefab that an edit made: its first text. */
    ll_path save_path;  /* Empty until an imported scene is given one. */
    bool being_saved;

    /* In a subscene. Once it has closed, it is empty and has no path. */
    ll_guid holder;
    const ll_string *holder_id;
    bool is_copy;
    bool wants_closed; /* When the operations that are being applied end. */
};

enum { LL__RECENT_COMPONENTS = 4096 };

struct ll_scene {
    const ll_host *host;
    ll_schema *schema;
    ll_pool *pool;
    const ll_authored *default_transform;
    LL_VEC(ll_document *) documents; /* The main scene is the first. */
    ll_map documents_by_path;
    LL_VEC(ll_document *) subscenes;         /* Those that are open. */
    ll_map holders;                          /* The objects that have a SubScene. */
    const char *subscene_name, *static_name; /* The schema's own strings; or NULL. */
    struct ll_import_cache *imports;
    LL_VEC(ll_document *) populating; /* Each holds an instance of the next. */

    ll_map objects;  /* By ll_guid_key. */
    ll_map troubled; /* Those with odd content, lost overrides or no parent. */
    /* In the main scene: a GUID's owner -> the owners of the objects that refer to it. */
    ll_index referrers;
    uint32_t main_object_count, stray_count, stamp;
    uint32_t documents_finished; /* Those before this are populated. */
    uint64_t types_applied;      /* The schema's version when components were last looked up. */
    bool types_edited;           /* So files may have come to disagree about them. */
    bool refuses_misfits;        /* New ones, in the operations being applied. */
    bool too_deep;
    bool from_file; /* The operations being applied say what a file holds already. */
    bool replaying;

    /* While the scene loads: components by their hash, for equal ones to share. */
    const ll_authored *recent_components[LL__RECENT_COMPONENTS];
    ll_diagnostics *load_errors;         /* While the scene loads. */
    struct ll__transaction *transaction; /* While it is being edited. */
    ll_scene_changes changes;
    ll_arena view_arena; /* For the record that an operation is looking at. */
    uint64_t objects_visited;
};

static inline ll_object *ll__find(const ll_scene *scene, ll_guid guid) {
    return ll_map_get(&scene->objects, ll_guid_key(guid));
}

static inline const ll_authored *const *ll__components(const ll_object *object) {
    return object->component_count > LL__FEW_COMPONENTS ? object->components.many
                                                        : object->components.few;
}

static inline ll_object *ll__instance_of(const ll_object *member) {
    return member->copies ? member->copies->instance : NULL;
}

static inline ll_object *ll__source_of(const ll_object *copy) {
    return copy->copies ? copy->copies->source : NULL;
}

static inline ll_object *ll__first_copy(const ll_object *source) {
    return source->copies ? source->copies->first : NULL;
}

static inline ll_object *ll__next_copy(const ll_object *copy) {
    return copy->copies ? copy->copies->next : NULL;
}

static inline bool ll__is_main(const ll_document *document) {
    return !document->is_prefab && !document->is_subscene;
}

static inline bool ll__is_instance(const ll_object *object) {
    return ll__source_of(object) && !ll__instance_of(object);
}

/* The object whose record describes this one. */
static inline ll_object *ll__holder(const ll_object *object) {
    return ll__instance_of(object) ? ll__instance_of(object) : (ll_object *)object;
}

static inline ll_span ll__record_span(const ll_object *object) {
    return (ll_span){object->record.text, object->record.size};
}

/* Gives the fields that have been renamed their new names; see retype.c. */
void ll__rename_fields(const ll_scene *scene, cJSON *record);

static inline cJSON *ll__record_parse(const ll_object *object) {
    cJSON *record = ll_json_parse_valid((ll_span){object->record.text, object->record.size},
                                        LL_JSON_ALL_LITERALS);
    ll__rename_fields(object->document->scene, record);
    return record;
}

/* Something other than space must come before `at`. */
static inline const char *ll__skip_space_back(const char *at) {
    while (at[-1] == ' ' || at[-1] == '\t' || at[-1] == '\r' || at[-1] == '\n')
        at--;
    return at;
}

/* What the disk held when the file was last read or written. */
static inline ll_span ll__document_known(const ll_document *document) {
    return (ll_span){ll_text_string(&document->source),
                     document->on_disk ? document->source.size : 0};
}

/* --- names.c --- */

/* A GUID's spelling, or the part of it that a file uses. */
typedef struct ll__id {
    char text[LL_GUID_BYTES_MAX];
} ll__id;

/* Returns how `object` is named inside its own file: "gun", "turret/barrel". */
const char *ll__local_id(const ll_scene *scene, const ll_object *object, ll__id *id);
/* Spells out what `document` calls `local`. False if that is too long. */
bool ll__full_id(const ll_document *document, const char *local, ll__id *id);
/* What `document` calls an id from a request, which may be in full. */
const char *ll__shorten_id(const ll_document *document, const char *id);
bool ll__guid_in(const ll_document *document, const char *local, ll_guid *guid, ll_error *error);
/* What an instance's file calls that which its prefab calls `local`. */
void ll__id_through_instance(const ll_scene *scene, const ll_object *instance, const char *local,
                             ll_text *out);
/* The other way round. False, with nothing written, if `local` is outside the instance. */
bool ll__id_within_prefab(const ll_scene *scene, const ll_object *instance, const char *local,
                          ll_text *out);
/* Returns the key of an instance's or member's overrides. */
const char *ll__override_key(const ll_scene *scene, const ll_object *object, ll__id *key);
/* The type of a component key such as "Spin#second"; NULL, and the reason, if it is unknown. */
const ll_type *ll__key_type(const ll_scene *scene, const char *key, ll_error *why_not);
bool ll__check_id(const cJSON *id, ll_error *error);

/* --- tree.c --- */

/* Makes an object with no content and no place. Fails on a GUID that is taken. */
ll_object *ll__object_create(ll_scene *scene, ll_document *document, const char *local_id,
                             ll_error *error);
void ll__object_destroy(ll_scene *scene, ll_object *object); /* It must have no children. */
/* Puts it before `next`, or last. */
void ll__link(ll_scene *scene, ll_object *object, ll_object *parent, ll_object *next);
/* Puts it where its place in the file says; `hint` may be the sibling that follows it there. */
void ll__link_in_order(ll_scene *scene, ll_object *object, ll_object *parent, ll_object *hint);
void ll__unlink(ll_scene *scene, ll_object *object);
/* Brings depth, activity and conversion up to date, from `object` down as far as they change. */
void ll__derive(ll_scene *scene, ll_object *object);
bool ll__fail_too_deep(ll_error *error);
void ll__follow(ll_object *object, ll_object *source); /* NULL stops following. */
ll__copies *ll__copies_of(ll_object *object);          /* Made if need be. */
void ll__touch(ll_scene *scene, const ll_object *object);
void ll__update_troubled(ll_scene *scene, ll_object *object);
/* The parent that a record names, or the instance that has lost it; sets `stray`. */
ll_object *ll__find_parent(ll_scene *scene, ll_object *object, const char *written,
                           ll_error *error);

/* --- record_text.c --- */

void ll__record_set_text(ll__record *record, ll_span text); /* Copies it. */
void ll__record_free_text(ll__record *record);
bool ll__record_says(const ll_object *object, ll_span text); /* Byte for byte. */
ll_json_cursor ll__enter_objects(ll_span text);              /* Of a valid scene file. */
/* The object that an entry of such a file is about, or NULL. `previous` is a hint: the object of
 * the entry before. */
ll_object *ll__entry_object(const ll_scene *scene, const ll_document *document, ll_span text,
                            const ll_object *previous);
/* Takes over what the disk now holds. */
void ll__document_set_source(const ll_scene *scene, ll_document *document, ll_text source);

/* --- file_order.c --- */

void ll__file_insert(ll_object *object, ll_object *previous); /* NULL: at the start. */
void ll__file_remove(ll_object *object);

/* --- content.c --- */

/* Where reading an object reports what it keeps but cannot use. */
typedef struct ll__warnings {
    void (*report)(void *context, const ll_error *warning);
    void *context;
    void (*misfit)(void *context, const ll_error *error); /* For values; may be NULL. */
} ll__warnings;

const ll_authored *ll__authored_default(ll_scene *scene, const ll_type *type);
void ll__authored_release(const ll_authored *component);
void ll__content_release(ll_scene *scene, ll_object *object);
/* Reads the object's name, switches and components again. `record` is its holder's, if the caller
 * has it parsed. error->path points into the resolved object. Changes nothing on failure. */
bool ll__content_refresh(ll_scene *scene, ll_object *object, const cJSON *record, ll_error *error);
void ll__content_inspect(ll_scene *scene, const ll_object *object, const ll__warnings *warnings);
/* Checks a value that a request would write into `document`: nothing in it may be unknown. */
bool ll__check_value(ll_scene *scene, ll_document *document, const ll_field *field,
                     const cJSON *json, ll_error *error);
bool ll__read_mode(const cJSON *json, ll_mode *mode, ll_error *error);

/* --- resolve.c --- */

/* The object with its prefab's values and its overrides, in its own file's ids and paths. */
cJSON *ll__resolve(const ll_scene *scene, const ll_object *object, const cJSON *record,
                   const ll__warnings *warnings);
/* What an instance or member would be without overrides. */
cJSON *ll__inherited(const ll_scene *scene, const ll_object *object);
bool ll__check_overrides(const cJSON *overrides, ll_error *error);

/* --- instance.c --- */

/* Makes an instance's members match its prefab and overrides. */
bool ll__instance_sync(ll_scene *scene, ll_object *instance, const cJSON *record, ll_error *error);
void ll__instance_clear(ll_scene *scene, ll_object *instance);
/* Passes a change to an object's content on to all that follow it. */
bool ll__refresh_copies(ll_scene *scene, ll_object *source, ll_error *error);
/* Passes a change to a prefab's tree on to its instances. */
bool ll__sync_instances(ll_scene *scene, ll_document *prefab, ll_error *error);
/* The same for just one object of a prefab, which has come or is about to go. After success,
 * ll__recheck_overrides must follow; after failure, ll__sync_instances. */
bool ll__add_copies(ll_scene *scene, ll_object *source);
bool ll__remove_copies(ll_scene *scene, const ll_object *source);
/* Notes which of a prefab's instances, however indirect, override members that are not there. */
void ll__recheck_overrides(ll_scene *scene, ll_document *prefab, bool only_lost);
/* What in the prefab an override's key stands for, even if the instance removes it; or NULL. */
ll_object *ll__override_source(const ll_scene *scene, const ll_object *instance, const char *key);

/* --- nesting.c --- */

/* As ll__prefab_open, for an instance in `holder`. */
ll_document *ll__prefab_open_within(ll_scene *scene, const ll_document *holder,
                                    const char *relative, ll_error *error);
/* Makes an object an instance of the prefab at `path`, reading that if need be. */
bool ll__follow_prefab(ll_scene *scene, ll_object *object, const cJSON *path, ll_error *error);

/* --- document.c and populate.c --- */

ll_document *ll__document_open_main(ll_scene *scene, const char *path, bool empty, ll_error *error);
/* Finds or reads the prefab that a file in `folder` names. Its objects may come later. */
ll_document *ll__prefab_open(ll_scene *scene, const char *folder, const char *relative,
                             ll_error *error);
/* Appends the scene text of another program's file; see files.c. */
bool ll__document_import(const ll_scene *scene, const ll_document *document, ll_text *text,
                         ll_diagnostics *warnings, ll_error *error);
/* Reads a file, named from the main scene's folder, as the subscene of the object `holder`. */
ll_document *ll__subscene_open(ll_scene *scene, const char *name, const char *holder,
                               ll_error *error);
void ll__document_close(ll_scene *scene, ll_document *subscene);
/* Adds a prefab that has no file yet. */
ll_document *ll__prefab_create(ll_scene *scene, const char *relative, const char *text,
                               ll_error *error);
/* Notes the layout and the warnings of a new `source`, which is known to be valid. */
void ll__document_reread(ll_scene *scene, ll_document *document);
void ll__document_destroy_last(ll_scene *scene);
/* Fills in the file, line and column of error->path, which points into the document's source. */
bool ll__document_locate(const ll_document *document, bool at_key, ll_error *error);

bool ll__document_populate(ll_scene *scene, ll_document *document, ll_error *error);
/* Reads an object's record: its prefab, parent's name, content and members. */
bool ll__record_apply(ll_scene *scene, ll_object *object, const cJSON *record, ll_error *error);
/* Populates the prefabs that fields have named, and reads components whose types they brought. */
bool ll__finish_loading(ll_scene *scene, ll_error *error);

/* Between these two, every fault goes to `problems`, and equal components are shared. */
void ll__begin_loading(ll_scene *scene, ll_diagnostics *problems);
void ll__end_loading(ll_scene *scene);

/* --- subscenes.c and op_subscene.c --- */

void ll__note_markers(ll_scene *scene, ll_object *object); /* Its components have changed. */
ll_object *ll__holder_of_file(const ll_scene *scene, const char *name); /* Or NULL. */
ll_document *ll__open_subscene(const ll_scene *scene, ll_guid holder);  /* Or NULL. */
ll_document *ll__open_held(ll_scene *scene, const ll_object *holder, ll_error *error);
/* The subscene or prefab of that name, from the main scene's folder; it is read if need be. */
ll_document *ll__file_open(ll_scene *scene, const char *name, ll_error *error);
/* Returns what follows the file in "file:id"; NULL if there is no file. */
const char *ll__split_entry(const char *entry, ll_path *file);
/* An entry's id, given its GUID's spelling: that itself, or else `id`'s text. */
const char *ll__entry_id(const ll_document *document, const char *guid, ll__id *id);
void ll__subscene_problems(const ll_scene *scene, ll_diagnostics *problems);
/* After a transaction's operations, for each subscene that must close; then one of the others. */
bool ll__begin_closing(ll_scene *scene, ll_error *error);
void ll__cancel_closing(ll_scene *scene);
void ll__end_closing(ll_scene *scene);

/* --- types.c and retype.c --- */

void ll__types_note(ll_document *document, ll_span types);   /* As its frame has them, if at all. */
void ll__types_put(ll_document *document, const char *text); /* Changes the text alone. */
/* Lays `types` out as the file's present ones, keeping the text of each that is as it was. */
void ll__types_format(const ll_document *document, const cJSON *types, ll_text *out);
/* Whether what it declares counts: a file that will never be saved has no say. */
bool ll__types_count(const ll_scene *scene, const ll_document *document);
void ll__types_problems(const ll_scene *scene, ll_diagnostics *problems);
/* Reads again each object that a change to the schema may affect. */
bool ll__apply_types(ll_scene *scene, ll_error *error);

/* --- entries.c --- */

/* A prefab whose making was undone: never written, empty and unused. It is not to be saved. */
bool ll__document_vacant(const ll_scene *scene, const ll_document *document);
/* Gives a vacant prefab the outline `text`, if that has the same root. */
bool ll__document_reuse(const ll_scene *scene, ll_document *document, const char *text);

/* --- save.c --- */

/* Appends the file as it would be saved at `path`. */
void ll__document_write(const ll_scene *scene, const ll_document *document, const char *path,
                        ll_text *out);

/* --- format.c --- */

/* Writes a record in the house style, with the document's indentation and line ends. */
void ll__format_record(const ll_document *document, const cJSON *record, ll_text *out);

/* Appends text that is meant for the file. Unless the file mixes them, it gets the file's line
 * ends: they may have changed since the text was last in it. */
void ll__format_line_ends(ll_document *document, const char *text, ll_text *out);

/* --- problems.c --- */

/* Fills in the file, line and column of error->path, which points into the object's record. */
bool ll__record_locate(const ll_object *holder, bool at_key, ll_error *error);
/* Adds its problems. Once the list is full, it counts as one warning without being read. */
void ll__object_problems(const ll_scene *scene, const ll_object *object, ll_diagnostics *problems);
/* Makes error->path point into the holder's record. False if what it names is inherited. */
bool ll__path_in_record(const ll_scene *scene, const ll_object *object, ll_error *error);

#endif
