/* How the bake is held. An object's output is a list of runs, one for each converter of each of its
 * components. A run is immutable, so the old and the new form of an object share those that did not
 * have to run again. */
#ifndef LL_CONVERT_STORE_H
#define LL_CONVERT_STORE_H

#include "world/base/index.h"
#include "world/convert/bake.h"
#include "world/scene/subscenes.h"

/* In the order in which they run. */
typedef enum ll__stage {
    LL__DECLARE,
    LL__BEFORE,
    LL__CONVERT,
    LL__AFTER,
    LL__EXPORT,
    LL__STAGES
} ll__stage;

typedef enum ll__aspect {
    LL__COMPONENT,
    LL__ALL_COMPONENTS, /* Of one type. */
    LL__PARENT,
    LL__NAME,
    LL__ACTIVE,
    LL__CHILDREN,
    LL__OUTPUT,
    LL__ENTITIES,
    LL__ASSET_EXISTS,
    LL__ASSET_CONTENT,
} ll__aspect;

/* A read keeps a hash of what it saw. A change near it only makes it look again: the converter runs
 * if the hash is another. */
typedef struct ll__read {
    ll_guid object;
    const ll_string *name; /* A type's, or an asset's path. */
    uint64_t seen;
    ll__aspect aspect;
} ll__read;

typedef enum ll__item_kind {
    LL__VALUE,
    LL__DEFAULT_VALUE,
    LL__ENTITY,       /* An additional one. Keeps its spelling alive. */
    LL__CHILD_ENTITY, /* The same, placed where its object is. */
    LL__DECLARATION,  /* Its value is the GUID of a template's root or of an asset. */
    LL__GROUP,
} ll__item_kind;

typedef struct ll__item {
    uint64_t member; /* Of the entity's GUID; the owner is the object's. */
    uint32_t offset; /* Into the run's values. */
    uint16_t type;
    uint8_t kind;
    bool carried; /* An authoring component, as it is. */
} ll__item;

static inline bool ll__item_is_entity(const ll__item *item) {
    return item->kind == LL__ENTITY || item->kind == LL__CHILD_ENTITY;
}

/* What there is to tell about a run. One from the scene's opening that went well has none. */
typedef struct ll__notes {
    uint64_t revision;
    const ll_string *cause; /* NULL for an object's first conversion. */
    const ll_string *error, *warning;
} ll__notes;

/* One allocation: this, then its notes if it has any, its reads, items and values. */
typedef struct ll__run {
    uint32_t holders;
    uint32_t read_count, item_count;
    bool retyped, recoded; /* Carried over from other types, or other code: it must run again. */
    bool noted;
    /* Of its own object. Nearly every object has such a run, so neither is a `read`. */
    bool read_parent : 1, read_static : 1, saw_static : 1;
    const ll_converter_desc *converter;
    const ll_string *key; /* Its component's. */
    uint64_t input;       /* A hash of that component. */
} ll__run;

static inline const ll__notes *ll__run_notes(const ll__run *run) {
    static const ll__notes NONE = {0};
    return run->noted ? (const ll__notes *)(run + 1) : &NONE;
}

static inline ll__read *ll__run_reads(const ll__run *run) {
    return (ll__read *)((const ll__notes *)(run + 1) + run->noted);
}

static inline ll__item *ll__run_items(const ll__run *run) {
    return (ll__item *)(ll__run_reads(run) + run->read_count);
}

static inline void *ll__item_value(const ll__run *run, const ll__item *item) {
    return (char *)(ll__run_items(run) + run->item_count) + item->offset;
}

typedef LL_VEC(ll__run *) ll__runs;

enum { LL__FEW_RUNS = 2 };

/* What few objects have. */
typedef struct ll__rarities {
    ll_guid realm; /* The template's root, or the asset itself; null in the scene. */
    ll_list group; /* Empty if it has none. */
} ll__rarities;

/* There is one for each of a scene's millions of objects, so it is packed tight. */
struct ll_baked {
    ll_guid guid;
    const ll_string *name;
    uint64_t parent_key;             /* Of its object's parent. */
    ll__runs runs;                   /* By stage, then as the components are ordered. */
    ll__run *few_runs[LL__FEW_RUNS]; /* Where `runs` keeps them, if they fit. */
    ll__rarities *rare;              /* Read it with ll__rarities_of. */
    ll_scene_tag tag;                /* Empty outside subscenes. */
    ll_scene_section section;
    uint32_t staged : 28; /* While an update is open: its change's index, plus one. */
    bool is_asset : 1, disabled : 1, heads_branch : 1;
    bool reconverted : 1; /* In the open update. */
};

static inline const ll__rarities *ll__rarities_of(const ll_baked *baked) {
    static const ll__rarities NONE = {0};
    return baked->rare ? baked->rare : &NONE;
}

enum {
    LL__RECENT_RUNS = 4096,
    LL__LOOK_AHEAD = 8, /* Objects. Enough for a load from memory to arrive. */
};

struct ll_bake {
    const ll_scene *scene;
    const ll_registry *registry;
    const ll_host *host;
    const ll_schema *schema;
    ll_pool *pool;
    const ll_type *parent_type, *matrix_type; /* For child entities. */
    const ll_type *tag_type, *section_type, *choice_type, *subscene_type;
    ll_subscene_needs needs;

    /* All by ll_guid_key. An object in an open update is in none of the indexes. */
    ll_map objects;
    ll_map extras;      /* Additional entity -> its object. */
    ll_map troubled;    /* Objects with a diagnostic. */
    ll_index readers;   /* ll__read_key -> objects. */
    ll_index referrers; /* Entity -> objects. */

    ll_index declarations; /* Realm -> the templates and assets that its objects declare. */
    ll_map declared;       /* Each of those -> whether the scene reaches it. */
    bool declarations_changed;

    ll_map assets; /* A path's hash -> what the file was like when it was last looked at. */
    LL_VEC(uint64_t) forgotten_assets;

    LL_VEC(ll_bake_change) changes;
    /* The first changes have a migrated `before`: these are the objects as they really were. */
    LL_VEC(ll_baked *) originals;
    bool in_original; /* One of them is in hand, so its types are the settled ones. */
    ll_map absent;    /* Changes that have no `after` -> their index. */
    uint64_t revision;
    bool whole;             /* The open update is the first, and has every object. */
    const ll_bake *history; /* During that update only; see ll_bake_desc. */

    /* During that update only: runs by their input, for objects that convert alike to share. */
    ll__run *recent_runs[LL__RECENT_RUNS];

    /* Of the converters whose type any object has had: a bit for the stage of each, and whether one
     * runs on descendants. A scene pays for neither until then. */
    uint8_t stages_met;
    bool met_on_descendants;

    const ll_object *in_hand; /* The one being converted, which most reads are of; or NULL. */
    struct ll_convert *context;
    /* Scratch. */
    ll_baked_parts parts;
    ll__runs runs;
    uint64_t objects_visited;
};

static inline const ll_object *ll__object_of(const ll_bake *bake, ll_guid guid) {
    bool in_hand = bake->in_hand && ll_guid_equal(ll_object_guid(bake->in_hand), guid);
    const ll_object *object = in_hand ? bake->in_hand : ll_scene_find(bake->scene, guid);
    return in_hand || !object || !bake->in_hand || ll_object_sees(bake->in_hand, object) ? object
                                                                                         : NULL;
}

static inline bool ll__in_hand_is_static(const ll_bake *bake) {
    return bake->in_hand && ll_object_static(bake->in_hand);
}

/* As ll_bake_find, for the converter in hand. */
static inline const ll_baked *ll__baked_of(const ll_bake *bake, ll_guid guid) {
    const ll_baked *baked = ll_bake_find(bake, guid);
    return baked && (baked->is_asset || ll__object_of(bake, guid)) ? baked : NULL;
}

static inline const ll_type *ll__item_type(const ll_bake *bake, const ll__item *item) {
    return bake->in_original ? ll_schema_settled_type(bake->schema, item->type)
                             : ll_schema_type(bake->schema, item->type);
}

/* --- store.c --- */

/* A hint, in a loop over many objects, that this one's turn is near. */
void ll__prefetch_object(const ll_bake *bake, ll_guid guid);
void ll__run_release(const ll_bake *bake, ll__run *run, ll_guid object);
/* Copies the pointers, in place of those that it has. No run's count changes. */
void ll__baked_set_runs(ll_baked *baked, ll__run *const *runs, uint32_t count);
void ll__baked_set_realm(ll_baked *baked, ll_guid realm);
void ll__baked_set_group(ll_baked *baked, ll_list group); /* Takes it. */
/* Makes the object part of the open update, and returns its change's index. */
uint32_t ll__stage_object(ll_bake *bake, ll_guid guid);
ll_baked *ll__baked_copy(const ll_bake *bake, const ll_baked *baked); /* It shares the runs. */
/* As ll__stage_object, with `migrated` as its `before`. These must come first in an update. */
void ll__stage_migrated(ll_bake *bake, ll_baked *original, ll_baked *migrated);
void ll__stage_readers(ll_bake *bake, uint64_t read_key);
void ll__set_converted(ll_bake *bake, uint32_t change, bool converted);
/* Ends the update's work by indexing what it made. */
void ll__index_staged(ll_bake *bake);

/* --- reads.c --- */

/* Whom to tell about a change to that aspect of the object, or of the asset with that hash. */
uint64_t ll__read_key(ll__aspect aspect, uint64_t subject);
uint64_t ll__key_of_read(const ll__read *read);
/* What the read would see now, from a converter of that stage. */
uint64_t ll__look(ll_bake *bake, const ll__read *read, ll__stage stage);
static inline ll__read ll__read_of_parent(const ll_baked *baked) {
    return (ll__read){baked->guid, .aspect = LL__PARENT};
}
void ll__describe_read(const ll_bake *bake, const ll__read *read, ll_text *out);
const ll_authored *ll__find_component(const ll_bake *bake, ll_guid object, const char *key);
/* Those of a type that are switched on, whatever their keys. Returns how many. */
uint32_t ll__find_components(const ll_bake *bake, ll_guid guid, const char *type,
                             const ll_authored *found[LL_OBJECT_COMPONENTS_MAX]);
const void *ll__find_output(const ll_bake *bake, ll_guid object, const ll_type *type,
                            ll__stage before);

/* What the stages before `before` gave one of the entities of `baked`, which may be NULL. */
const void *ll__own_output(const ll_baked *baked, uint64_t member, const ll_type *type,
                           ll__stage before);

/* --- assets.c. Paths are from the main scene's folder; NULL names no file. --- */

bool ll__asset_exists(ll_bake *bake, const ll_string *path);
const char *ll__asset_other_case(ll_bake *bake, const ll_string *path); /* Or "". */
uint64_t ll__asset_hash(ll_bake *bake, const ll_string *path); /* 0 if it cannot be read. */
/* Reads the file as it is now, and returns that content's hash. */
uint64_t ll__asset_read(ll_bake *bake, const ll_string *path, ll_text *content);
void ll__assets_free(ll_bake *bake);

/* --- parts.c --- */

ll__stage ll__stage_of(const ll_converter_desc *converter);
/* Appends, as ll_guid, the entities that the stages before `before` made. */
void ll__baked_entities(const ll_baked *baked, ll__stage before, ll_list *entities);

/* What had to be left out of an object's parts: the first case of each kind. */
typedef struct ll__omissions {
    ll_baked_part clash; /* Given twice. It has no type if nothing was. */
    ll_guid overfull;    /* An entity with too many components, or null. */
} ll__omissions;

/* As ll_baked_list. */
ll__omissions ll__list_parts(const ll_bake *bake, const ll_baked *baked, ll_baked_parts *parts);

/* --- execute.c and context_write.c --- */

typedef struct ll__job {
    const ll_baked *baked;
    const ll_authored *component;
    const ll_converter_desc *converter;
    const ll__run *previous; /* Its output is kept if this one fails. May be NULL. */
    ll_text cause;
} ll__job;

ll__run *ll__execute(ll_bake *bake, const ll__job *job);
void ll__context_destroy(struct ll_convert *context);

/* The converters that every type gets for free. */
extern const ll_converter_desc ll__carry_over, ll__declare_prefabs;

/* --- runs.c --- */

/* Runs the object's converters of that stage whose inputs changed. Returns whether any run did. */
bool ll__update_runs(ll_bake *bake, ll_baked *baked, ll__stage stage);
uint64_t ll__input_of(const ll_authored *component);

/* --- descendants.c --- */

/* The nearest component of that type that is switched on; or NULL. `object` may be NULL. */
const ll_authored *ll__find_at_or_above(const ll_bake *bake, const ll_object *object,
                                        const char *type);
/* Draws in the objects below the changed ones for which such a component is now another. */
void ll__stage_descendants(ll_bake *bake);

/* --- declarations.c --- */

void ll__count_run(ll_bake *bake, ll_guid realm, const ll__run *run, bool add);
void ll__count_declarations(ll_bake *bake, const ll_baked *baked, bool add);
bool ll__is_declared(const ll_bake *bake, ll_guid target);
/* Works out what the scene reaches through declarations. Appends, as ll_guid, each template root
 * and asset that it has just come to reach or ceased to. */
void ll__trace_declarations(ll_bake *bake, ll_list *flipped);
void ll__declarations_free(ll_bake *bake);

/* --- sections.c --- */

void ll__update_sections(ll_bake *bake);
const ll_scene_section *ll__entity_section(const ll_bake *bake, const ll_baked *baked,
                                           ll_guid entity);
uint32_t ll__subscene_needs(const ll_bake *bake, ll_guid holder, const ll_guid **needs);
extern const ll_converter_desc ll__declare_needs;

/* --- groups.c --- */

void ll__update_groups(ll_bake *bake, const ll_scene_changes *changes);

#endif
