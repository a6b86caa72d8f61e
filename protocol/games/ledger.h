/* What one game holds: each entity as the game last accepted it. Offering an entity writes the
 * changes that lead from there to it, and settling the batch records which of them were taken.
 *
 * Entities are kept as JSON text, so the ledger outlasts a change of scene or of a type's layout,
 * and a game that reconnects can fill it in again. */
#ifndef LL_PROTOCOL_LEDGER_H
#define LL_PROTOCOL_LEDGER_H

#include "world/base/guid.h"
#include "world/base/map.h"
#include "world/base/vec.h"
#include "world/schema/schema.h"

enum { LL_GAME_REASON_BYTES_MAX = 512 /* With its NUL; a longer one is cut. */ };

typedef struct ll_holding {
    ll_guid guid;
    bool present;       /* The game has the entity... */
    char *held;         /* ...as this ENTITY, or NULL if it did not say how. */
    bool in_batch;      /* It has changes in the open batch... */
    char *offered;      /* ...which lead to this ENTITY, or NULL for a deletion. */
    ll_text rejections; /* The items of a JSON array. */
    uint32_t rejection_count;
    char spelling[];
} ll_holding;

typedef struct ll_offer {
    ll_holding *holding;
    const char *op;
    char *path;         /* NULL for a whole entity. */
    const char *reason; /* Set it to reject the change, just before settling. */
} ll_offer;

/* Zeroed is empty. */
typedef struct ll_ledger {
    ll_map holdings;         /* By ll_guid_key. */
    ll_map disputed;         /* Those with rejections that still stand. */
    LL_VEC(ll_offer) offers; /* The open batch... */
    ll_text changes;         /* ...and the items of its JSON array. */
    uint32_t present, rejected;
    uint64_t accepted;
} ll_ledger;

/* Records that the game has an entity. `entity` is its text, or NULL. */
void ll__ledger_hold(ll_ledger *ledger, const char *spelling, const char *entity);
/* Adds the changes, if any, that lead to `entity`; NULL stands for its absence. A GUID that is in
 * the open batch already is passed over. */
void ll__ledger_offer(ll_ledger *ledger, const ll_schema *schema, ll_guid guid, const char *entity);
void ll__ledger_settle(ll_ledger *ledger);
void ll__ledger_free(ll_ledger *ledger);

#endif
