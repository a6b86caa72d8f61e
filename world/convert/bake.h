/* The bake: what each object last converted to, and what its converters read on the way.
 *
 * An update reconverts what a scene's open transaction affects. Until it is committed or rolled
 * back, both the old and the new form of each such object can be read, which is what a diff
 * compares. References are kept as written, whether or not they have a target. */
#ifndef LL_CONVERT_BAKE_H
#define LL_CONVERT_BAKE_H

#include "livelink/sections.h"
#include "world/module/registry.h"
#include "world/scene/edit.h"

typedef struct ll_bake ll_bake;
typedef struct ll_baked ll_baked; /* One object's, or one declared asset's, entities. */

/* The templates and assets that a closed subscene declares, by the object that holds it. They last
 * for the update; the object must be among its changes when they change. */
typedef struct ll_subscene_needs {
    uint32_t (*list)(void *context, ll_guid holder, const ll_guid **needs); /* May be NULL. */
    void *context;
} ll_subscene_needs;

typedef struct ll_bake_desc {
    const ll_scene *scene; /* All three must outlive the bake. */
    const ll_registry *registry;
    const ll_host *host;
    /* Another bake of the same scene, or NULL. Where a converter is failing in both, the last good
     * output is taken from there, so that the two can be compared. */
    const ll_bake *history;
    ll_subscene_needs needs;
} ll_bake_desc;

/* Converts the whole scene. */
ll_bake *ll_bake_create(const ll_bake_desc *desc);
void ll_bake_destroy(ll_bake *bake);

/* --- Updating --- */

typedef struct ll_bake_change {
    ll_guid guid;
    ll_baked *before, *after; /* NULL where it is not converted. */
    const ll_object *object;  /* NULL for an asset, or if it is gone. */
} ll_bake_change;

typedef struct ll_bake_update {
    const ll_bake_change *changes; /* A superset of what differs. */
    uint32_t count;
    uint32_t converted; /* Objects. */
} ll_bake_update;

/* Whether a converter has asked about the file at `path`, from the main scene's folder. */
bool ll_bake_uses_asset(const ll_bake *bake, const char *path);
/* Makes the next update look at a file again. `path` is from the main scene's folder. */
void ll_bake_forget_asset(ll_bake *bake, const char *path);
/* Call it before ll_bake_begin if the schema has unsettled changes, or the registry new converters.
 * Then `former` is the registry as it was, which must last until the update is committed; such an
 * update cannot be rolled back. Else it is NULL. */
void ll_bake_migrate(ll_bake *bake, const ll_registry *former);
/* `revision` is noted beside the reason that each converter ran for. */
ll_bake_update ll_bake_begin(ll_bake *bake, const ll_scene_changes *changes, uint64_t revision);
void ll_bake_commit(ll_bake *bake);
void ll_bake_rollback(ll_bake *bake);

/* --- Reading --- */

uint32_t ll_bake_count(const ll_bake *bake); /* Objects and assets. */
const ll_schema *ll_bake_schema(const ll_bake *bake);
const ll_baked *ll_bake_find(const ll_bake *bake, ll_guid object);
/* The object that a primary or additional entity comes from; NULL if there is no such entity. */
const ll_baked *ll_bake_owner(const ll_bake *bake, ll_guid entity);

typedef void ll_baked_fn(void *context, const ll_baked *baked);
void ll_bake_each(const ll_bake *bake, ll_baked_fn *visit, void *context); /* In no order. */
/* The main scene depth first, then templates and assets by GUID: past edits make no difference.
 * Subscenes are left out. */
void ll_bake_each_in_order(const ll_bake *bake, ll_baked_fn *visit, void *context);
/* Those that refer to `entity`, apart from its children and the objects of an open update. */
void ll_bake_each_referrer(const ll_bake *bake, ll_guid entity, ll_baked_fn *visit, void *context);

ll_guid ll_baked_guid(const ll_baked *baked);
const ll_string *ll_baked_name(const ll_baked *baked);
ll_guid ll_baked_template(const ll_baked *baked); /* The root of its template; null if in none. */
bool ll_baked_stale(const ll_baked *baked);       /* A converter is failing on it. */

/* The section that an entity is in. Zeroed is outside subscenes. */
typedef struct ll_home {
    const ll_string *subscene; /* The id of its object. */
    uint32_t number;
} ll_home;

ll_home ll_baked_home(const ll_bake *bake, const ll_baked *baked, ll_guid entity); /* Takes NULL. */
const ll_extent *ll_baked_extent(const ll_bake *bake, const ll_baked *baked);      /* Or NULL. */
/* Appends, as ll_guid, the templates' roots and the assets that it declares. */
void ll_baked_declarations(const ll_baked *baked, ll_list *targets);

/* An entity opens with a part that has no type; its components follow, by type number. */
typedef struct ll_baked_part {
    ll_guid entity;
    const ll_type *type;
    const void *value;
    bool repeatable; /* Not a converter's own work, so giving it again is no mistake. */
} ll_baked_part;

typedef LL_VEC(ll_baked_part) ll_baked_parts;

/* Replaces `parts` with those of `baked`, which may be NULL. Entities are in ll_part_compare's
 * order, and have at most LL_ENTITY_COMPONENTS_MAX components each. */
void ll_baked_list(const ll_bake *bake, const ll_baked *baked, ll_baked_parts *parts);
int ll_part_compare(const ll_baked_part *a, const ll_baked_part *b);

/* --- Reporting --- */

bool ll_baked_has_problems(const ll_bake *bake, const ll_baked *baked);
void ll_baked_problems(const ll_bake *bake, const ll_baked *baked, ll_diagnostics *problems);
void ll_bake_problems(const ll_bake *bake, ll_diagnostics *problems);
/* An array with an entry for each of its converters: {"component", "phase", "revision"?, "because",
 * "reads", "error"?}. */
void ll_baked_explain(const ll_bake *bake, const ll_baked *baked, ll_text *out);
uint64_t ll_bake_objects_visited(const ll_bake *bake); /* A running total. */

#endif
