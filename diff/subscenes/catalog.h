/* The scene's subscenes, and for each closed one the bake that it runs. The catalog follows the
 * scene inside each transaction, and is committed or rolled back with it. */
#ifndef LL_SUBSCENES_CATALOG_H
#define LL_SUBSCENES_CATALOG_H

#include "diff/subscenes/oven.h"

enum { LL_SUBSCENES_MAX = 1 << 16 };

typedef struct ll_mount {
    ll_guid holder;
    const ll_string *id, *file;
    bool copy, open;
    ll_manifest
        *manifest; /* The last good one. NULL while it is open, or if there has been none. */
    const ll_blob *faults; /* An array of ll_diagnostic: why there is no newer one. */
} ll_mount;

typedef struct ll_mounts {
    LL_VEC(ll_mount) list; /* By id. */
    ll_map indexes;        /* By the holder's key. */
} ll_mounts;

typedef struct ll_catalog {
    /* The owner fills in the oven's first members, and these. */
    ll_oven oven;
    ll_scene *scene;
    ll_bake_progress progress;

    ll_mounts mounts;
    ll_mounts former; /* While `staged`. */
    bool staged;      /* The open transaction has looked at them again. */
    bool shipped;     /* They come from a package, and never change. */
} ll_catalog;

/* Brings it up to date with the scene: declares the subscenes' types, opens the prefabs that they
 * name, and bakes what is stale. With `files`, any file may have changed. What is wrong with one
 * subscene is among the problems; it fails only if the transaction cannot stand. */
bool ll_catalog_refresh(ll_catalog *catalog, bool files, ll_error *error);
/* Whether the scene's open transaction gives cause to refresh. */
bool ll_catalog_is_concerned(const ll_catalog *catalog);
bool ll_catalog_opens_or_closes(const ll_catalog *catalog); /* Any, in the open transaction. */
void ll_catalog_commit(ll_catalog *catalog);
void ll_catalog_rollback(ll_catalog *catalog);
void ll_catalog_sweep(ll_catalog *catalog, bool thoroughly); /* See ll_depot_sweep. */
void ll_catalog_free(ll_catalog *catalog);

const ll_mount *ll_mounts_find(const ll_mounts *mounts, ll_guid holder); /* Or NULL. */
void ll_mounts_add(ll_mounts *mounts, ll_mount mount);                   /* Takes its counts. */
/* Makes the error say which section it keeps from loading. */
void ll_mount_blame_section(const ll_mount *mount, uint32_t number, ll_error *error);
uint32_t ll_catalog_needs(void *catalog, ll_guid holder, const ll_guid **needs); /* For the bake. */
/* Whether a closed subscene may rest on the file at `path`, from the project root. */
bool ll_catalog_uses(const ll_catalog *catalog, const char *path);
/* A subscene whose own file that is, or which is closed and was baked from it; or NULL. */
const ll_mount *ll_catalog_user(const ll_catalog *catalog, const char *path);
/* Of them all; or, if it is staged, of those that the transaction has changed. */
void ll_catalog_problems(const ll_catalog *catalog, ll_diagnostics *problems);
/* One of a closed subscene's files. If the cache has lost it, the subscene is baked again. */
bool ll_catalog_read(ll_catalog *catalog, const ll_mount *mount, ll_baked_kind kind, uint64_t key,
                     ll_text *file, ll_error *error);

/* --- clashes.c --- */

/* The closed subscene that has an object with this GUID's owner for an id; or NULL. */
const ll_mount *ll_catalog_owner(ll_catalog *catalog, ll_guid guid);
/* Fails if the open transaction makes an object with an id that a closed subscene has. */
bool ll_catalog_check_created(ll_catalog *catalog, ll_error *error);
/* Refuses each new bake that has an id which is taken. */
void ll__catalog_check_ids(ll_catalog *catalog);
/* Declares the mount's types, or refuses it. */
void ll__catalog_join_types(ll_catalog *catalog, ll_mount *mount);

/* --- For clashes.c --- */

/* Takes a mount back to its last good bake, for this reason. */
void ll__catalog_refuse(ll_catalog *catalog, ll_mount *mount, ll_error *reason);
bool ll__catalog_is_new(const ll_catalog *catalog, const ll_mount *mount); /* Its manifest. */

#endif
