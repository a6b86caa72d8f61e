/* The live link: one authoring scene, its bake and its live world, and the one way to change them.
 * A transaction is applied, converted, diffed and patched in at once, wholly or not at all. */
#ifndef LL_DIFF_LINK_H
#define LL_DIFF_LINK_H

#include "diff/recording/tap.h"
#include "diff/subscenes/store.h"
#include "livelink/module.h"
#include "world/convert/bake.h"
#include "world/ecs/world.h"
#include "world/scene/scene.h"

enum { LL_TRANSACTION_OPS_MAX = 200000 };

typedef struct ll_link ll_link;

typedef struct ll_link_desc {
    const ll_host *host; /* Must outlive the link. */
    const char *path;    /* The scene, from the project root. */
    /* Besides the built-in features; NULL, or ended by NULL. */
    ll_module_fn *const *modules;
    /* After those, the ones that can be reloaded; NULL, or ended by a zeroed one. */
    const ll_module_build *builds;
    uint32_t threads; /* For parallel systems. 0: one. */
    uint64_t seed;
    uint64_t revision;          /* The revision to start from. */
    const char *const *prefabs; /* See ll_scene_desc. */
    const char *const *subscenes;
    /* The cache of baked subscenes; NULL keeps them in memory. If `path` is a package's, which ends
     * in ".baked", this is its folder of sections. It must outlive the link. */
    const ll_section_store *sections;
    ll_bake_progress progress; /* While it opens. */
    bool leaves_unloaded;      /* Its sections, until a step of streaming. */
} ll_link_desc;

/* On failure returns NULL, with at least one error in `problems`. */
ll_link *ll_link_open(const ll_link_desc *desc, ll_diagnostics *problems);
void ll_link_close(ll_link *link);

ll_scene *ll_link_scene(const ll_link *link); /* To read and save; edit it only through the link. */
ll_world *ll_link_world(const ll_link *link); /* The same one for the link's whole life. */
const ll_schema *ll_link_schema(const ll_link *link);
const ll_bake *ll_link_bake(const ll_link *link);
const ll_registry *ll_link_registry(const ll_link *link);
const ll_module_build *ll_link_builds(const ll_link *link); /* Ended by a zeroed one. */
struct ll_catalog *ll_link_catalog(ll_link *link);
/* Its owner takes a step of streaming after each tick, and records what arrived. */
struct ll_streamer *ll_link_streamer(const ll_link *link);
/* Adds to the error that there is no such id, if a closed subscene has it. Returns false. */
bool ll_link_explain_missing(ll_link *link, const char *id, ll_error *error);
/* Whether anything has read the file at `path`, from the main scene's folder, for the bake. */
bool ll_link_uses_asset(const ll_link *link, const char *path);
/* Says why a module's file cannot be reloaded, until it is; NULL takes that back. */
void ll_link_set_module_fault(ll_link *link, const char *name, const ll_error *fault);
ll_tap *ll_link_tap(ll_link *link); /* Through which it reads every file. */
uint64_t ll_link_revision(const ll_link *link);
/* Goes on from a later revision, as after others have been given out in its place. */
void ll_link_skip_to(ll_link *link, uint64_t revision);
/* Adds the scene's warnings and the converters' errors and warnings, sorted. */
void ll_link_problems(const ll_link *link, ll_diagnostics *problems);

/* --- Editing the scene --- */

typedef enum ll_edit_origin {
    LL_FROM_CLIENT,
    LL_FROM_UNDO,
    LL_FROM_REDO,
    LL_FROM_FILE,    /* It brings in what is on the disk already. */
    LL_FROM_JOURNAL, /* It restores what an earlier run had not saved. */
} ll_edit_origin;

extern const char *const ll_origin_names[]; /* By ll_edit_origin, and ended by NULL. */

static inline const char *ll_author_or_default(const char *author) {
    return author ? author : "anonymous";
}

typedef struct ll_edit_result ll_edit_result;

typedef struct ll_edit {
    const cJSON *ops;
    const char *author; /* NULL: "anonymous". */
    const char *label, *gesture;
    ll_edit_origin origin;
    bool dry_run;
    bool replayed; /* From a recording, so it was allowed once. */
    /* A file that changed on disk, from the main scene's folder: what read it reconverts. Or NULL.
     */
    const char *changed_asset;
    /* A build to run in place of the one of its name; or NULL. Such an edit has no operations, is
     * no dry run, and no listener can refuse it. */
    const ll_module_build *changed_module;
    /* Called as soon as the edit is in the journal and patched in, and the result is whole but for
     * `changes`; what is left is bookkeeping that cannot fail. It must not use the link. Or NULL.
     */
    void (*acknowledge)(void *context, const ll_edit_result *result);
    void *context;
} ll_edit;

ll_edit ll_edit_for_reload(const ll_module_build *build);

/* JSON is given as text, since all it goes on to is clients and files. */
struct ll_edit_result {
    uint64_t revision;
    uint32_t converted;    /* Objects. */
    ll_text created;       /* An array: one id for each create and duplicate. */
    ll_text ops;           /* The operations, with the ids that were made up filled in. */
    ll_text changes;       /* The change set: {"created", "destroyed", "changed"}. */
    ll_text types;         /* The items of an array: the types that came, changed or went. */
    bool opened_or_closed; /* A subscene. */
    /* Where the game disagreed, as the items of two arrays; see ll_patch_report. */
    ll_text overwritten, missed;
    ll_diagnostics problems; /* What the edit could only approximate, and converters' reports. */
};

/* error->path leads from `ops` to the fault: "/2/value". Free the result only after success. */
bool ll_link_edit(ll_link *link, const ll_edit *edit, ll_edit_result *result, ll_error *error);
void ll_edit_result_free(ll_edit_result *result);

/* One edit, as the journal, undo and recordings all see it. It lasts for the callback. */
typedef struct ll_transaction {
    const ll_edit *edit; /* With its author filled in. */
    uint64_t revision, tick;
    const ll_step *steps; /* The old and new text of each object that it changed. */
    uint32_t step_count;
    const ll_edit_result *result; /* Its `changes` are not written until it is applied. */
    const ll_bake_update *baked;  /* What was reconverted; for `accept` alone. */
} ll_transaction;

/* Callbacks may be NULL, and must not edit. Dry runs are told to none. */
typedef struct ll_link_listener {
    void *context;
    /* The last moment at which the edit can be refused. */
    bool (*accept)(void *context, const ll_transaction *transaction, ll_error *error);
    void (*applied)(void *context, const ll_transaction *transaction);
} ll_link_listener;

/* The listener must stay where it is until it is removed, or the link is closed. */
void ll_link_listen(ll_link *link, const ll_link_listener *listener);
void ll_link_unlisten(ll_link *link, const ll_link_listener *listener);

/* Converts everything afresh and writes, as members of an open JSON object, "equal",
 * "differences" (the change set from the kept bake to the fresh one) and "stale" (the objects
 * that a converter is failing on, whose last good output is taken as it is). Returns "equal". */
bool ll_link_verify(ll_link *link, ll_text *out);

/* --- Playing --- */

typedef enum ll_play_state { LL_STOPPED, LL_PLAYING, LL_PAUSED } ll_play_state;

ll_play_state ll_link_state(const ll_link *link);
/* LL_STOPPED, from any state, rebuilds the live world from the bake. */
void ll_link_set_state(ll_link *link, ll_play_state state);
/* One fixed step. The link has no clock: its owner calls this while it is playing, or to step. */
void ll_link_tick(ll_link *link);
/* The baked entities that the game has destroyed, in no order. */
void ll_link_each_destroyed(const ll_link *link, void (*visit)(void *context, ll_guid guid),
                            void *context);

/* Running totals of the work done, by which tests show that cost follows the edit. */
typedef struct ll_link_work {
    uint64_t objects, entities, chunks;
} ll_link_work;

ll_link_work ll_link_get_work(const ll_link *link);

#endif
