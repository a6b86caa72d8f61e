/* The authoring scene: a tree of objects, and reading it. Pointers last until the next edit. */
#ifndef LL_SCENE_SCENE_H
#define LL_SCENE_SCENE_H

#include "livelink/math.h"
#include "world/base/diagnostics.h"
#include "world/base/host.h"
#include "world/base/path.h"
#include "world/schema/schema.h"

enum {
    LL_SCENE_FORMAT = 1,
    LL_OBJECTS_MAX = 1 << 23,
    LL_HIERARCHY_DEPTH_MAX = 1024,
    LL_OBJECT_COMPONENTS_MAX = 128,
    LL_PREFAB_DEPTH_MAX = 32, /* Prefabs within prefabs. */
    LL_DOCUMENTS_MAX = 65536, /* Files: the scene and its prefabs. */
};

typedef struct ll_scene ll_scene;
typedef struct ll_object ll_object;

/* How far conversion goes. In a prefab file's own objects, `stop` is ignored. */
typedef enum ll_mode {
    LL_MODE_CONVERT,
    LL_MODE_STOP,   /* It and its subtree are for authoring only. */
    LL_MODE_INJECT, /* Its entity also carries its authoring components; its subtree is not
                       converted. */
} ll_mode;

/* An authoring component. Immutable, and shared between a prefab and its instances. */
typedef struct ll_authored {
    uint32_t holders;
    bool enabled;
    const ll_string *key; /* "Spin", or "Spin#second". */
    const ll_type *type;  /* NULL if it is unknown; its text is kept all the same. */
    _Alignas(8) unsigned char value[];
} ll_authored;

typedef struct ll_scene_desc {
    const ll_host *host; /* Both must outlive the scene. */
    ll_schema *schema;   /* Must have `Transform`; receives the types that files declare. */
    const char *path;    /* From the project root: a scene file, or one that can be imported. */
    /* Prefabs to open even if nothing names them, from the project root; NULL, or ended by NULL. */
    const char *const *prefabs;
    const char *const *subscenes; /* The ids of those to open for editing, likewise. */
    bool empty;                   /* Read no file, and start with no objects. */
} ll_scene_desc;

/* On failure returns NULL, and adds all the errors and warnings it found to `problems`. */
ll_scene *ll_scene_load(const ll_scene_desc *desc, ll_diagnostics *problems);
void ll_scene_destroy(ll_scene *scene);

const char *ll_scene_path(const ll_scene *scene);
const char *ll_scene_folder(const ll_scene *scene); /* From the project root; may be "". */
bool ll_scene_has_file(const ll_scene *scene, const char *path); /* Its own, or an open prefab's. */
bool ll_scene_imported(const ll_scene *scene);                   /* Then saving needs a new path. */
bool ll_scene_unsaved(const ll_scene *scene);
/* An array of the prefabs that edits have made and no save has written, from the project root. */
void ll_scene_write_unwritten(const ll_scene *scene, ll_text *out);
uint32_t ll_scene_object_count(const ll_scene *scene);
/* Adds the warnings that stand now; and as errors, the values and files that are at odds with a
 * type that can change. */
void ll_scene_problems(const ll_scene *scene, ll_diagnostics *problems);
/* Fills in the file, line and column of error->path, which points into the resolved object. */
void ll_scene_locate(const ll_scene *scene, const ll_object *object, ll_error *error);

const ll_object *ll_scene_find(const ll_scene *scene, ll_guid guid); /* NULL if there is none. */
/* By spelling; fails with LL_ERROR_NOT_FOUND. */
const ll_object *ll_scene_require(const ll_scene *scene, const char *id, ll_error *error);

/* A NULL parent stands for the top of the main scene. */
const ll_object *ll_scene_first_child(const ll_scene *scene, const ll_object *parent);
uint32_t ll_scene_child_count(const ll_scene *scene, const ll_object *parent);
const ll_object *ll_object_next_sibling(const ll_object *object);
const ll_object *ll_object_parent(const ll_object *object); /* NULL for a root. */
/* Depth first, staying below `within` unless that is NULL. */
const ll_object *ll_object_walk(const ll_object *object, const ll_object *within);
/* As ll_object_walk, passing over the object's own descendants. */
const ll_object *ll_object_skip(const ll_object *object, const ll_object *within);

ll_guid ll_object_guid(const ll_object *object);
const ll_string *ll_object_name(const ll_object *object);
bool ll_object_active(const ll_object *object); /* Its own switch. */
bool ll_object_active_in_hierarchy(const ll_object *object);
ll_mode ll_object_mode(const ll_object *object);
bool ll_object_converts(const ll_object *object); /* No mode, its own or above it, forbids it. */
/* The root of the prefab file that it is in; NULL in the main scene. */
const ll_object *ll_object_prefab_root(const ll_object *object);
/* For an instance or one of its members, the object in the prefab that it follows; else NULL. */
const ll_object *ll_object_source(const ll_object *object);
/* An instance's prefab, from the main scene's folder; else NULL. */
const char *ll_object_prefab(const ll_object *object);
bool ll_object_is_member(const ll_object *object);
/* Whether it differs from its source, in more than an instance's name, position and rotation. */
bool ll_object_is_overridden(const ll_scene *scene, const ll_object *object);
/* An array of the JSON Pointers at which it does. */
void ll_object_write_overrides(const ll_scene *scene, const ll_object *object, ll_text *out);
bool ll_object_has_problems(const ll_object *object);
/* Transform comes first. Returns how many there are. */
uint32_t ll_object_components(const ll_object *object, const ll_authored *const **components);
/* Hints, for a walk over more than the cache holds. The second reads what the first fetches. */
void ll_object_prefetch(const ll_object *object); /* Both take NULL. */
void ll_object_prefetch_components(const ll_object *object);
const ll_transform *ll_object_transform(const ll_object *object);
ll_mat4 ll_object_world_matrix(const ll_object *object); /* Identity for NULL. */

/* Its entry in its file, as it would be saved; NULL for a member, which has none. */
const char *ll_object_text(const ll_object *object);
const ll_object *ll_object_previous_in_file(const ll_object *object);
/* In the file's shape, with prefab values resolved and defaults left out. */
void ll_object_write_json(const ll_scene *scene, const ll_object *object, ll_text *out);
/* Adds the entries of its subtree to an open array, as `paste` takes them. It is not a member. */
void ll_object_write_copy(const ll_scene *scene, const ll_object *root, ll_text *out);

#endif
