/* Spelling GUIDs. A GUID is only hashes, so whatever will be asked for its name keeps the two
 * strings behind them alive in the pool.
 *
 *   spelling               owner               member
 *   ship                   "ship"              0
 *   ship#trail             "ship"              "#trail"
 *   e1/turret/barrel       "e1"                "/turret/barrel"
 *   a/b.scene.json:gun#x   "a/b.scene.json:"   "/gun#x"
 *   ~17/gun                LL_GUID_SPAWNED|17  "/gun"
 *   a/b.png:               "a/b.png:"          0 (the entity of a declared asset)
 *
 * Ids and keys are 1 to 64 of A-Z a-z 0-9 _ -; a file is any text before the last colon. */
#ifndef LL_BASE_GUID_H
#define LL_BASE_GUID_H

#include "world/base/hash.h"

enum { LL_ID_BYTES_MAX = 64, LL_GUID_BYTES_MAX = 1024 /* With its NUL. */ };

#define LL_GUID_SPAWNED (UINT64_C(1) << 63)

bool ll_id_valid(const char *text);

/* Whether stored text can be that half of a GUID that was not spawned. */
typedef enum ll_guid_half { LL_GUID_OWNER = 1, LL_GUID_MEMBER = 2 } ll_guid_half;
bool ll_guid_half_valid(ll_guid_half half, const char *data, size_t size);

static inline bool ll_guid_is_spawned(ll_guid guid) {
    return (guid.owner & LL_GUID_SPAWNED) != 0;
}

/* A map key, 0 only for null. Indexes take it for the GUID's identity: among ten million GUIDs,
 * the chance that any two share a key is 1 in 180,000, and the second is refused as a duplicate. */
static inline uint64_t ll_guid_key(ll_guid guid) {
    uint64_t key =
        guid.owner + guid.member * 0xd6e8feb86659fd93U; /* The halves are hashes already. */
    return key ? key : guid.owner;
}

/* As ll_guid_parse, and retains the spelling. */
ll_guid ll_guid_intern(ll_pool *pool, const char *text);
/* The spelling must be alive already. Both do nothing for null. */
ll_guid ll_guid_retain(ll_pool *pool, ll_guid guid);
void ll_guid_release(ll_pool *pool, ll_guid guid);

/* Returns `text`, which is "" for null, or if nothing keeps the spelling alive. */
const char *ll_guid_spell(const ll_pool *pool, ll_guid guid, char text[LL_GUID_BYTES_MAX]);

/* What `guid` adds to the GUID of a copy of `root`, written to `text` and returned: "" for the
 * root itself, "#trail" or "/gun" for what is spelled below it, and otherwise a slash and its name
 * within its file ("/wing" for `wing`, "/gun" for `enemy.scene.json:gun` or `~3/gun`, "/_3" for
 * `~3`). */
const char *ll_guid_suffix(const ll_pool *pool, ll_guid root, ll_guid guid,
                           char text[LL_GUID_BYTES_MAX]);

#endif
