/* An attached game: a subscription that brings it the bake, in batches. The next batch is made only
 * when the last is acknowledged, so a game that is paused is owed one message, however long. */
#ifndef LL_PROTOCOL_ATTACHED_H
#define LL_PROTOCOL_ATTACHED_H

#include "protocol/games/agenda.h"
#include "protocol/streams/subscription.h"

enum {
    LL_GAMES_MAX = 64,
    /* A batch ends with the entity that takes it to either of these. */
    LL_GAME_BATCH_CHANGES_DEFAULT = 256,
    LL_GAME_BATCH_BYTES_MAX = 256 << 10,
};

/* A game that leaves a batch unanswered for this long is shown as stalled. */
#define LL_GAME_STALL_NS LL_SECOND_NS

struct ll_attached {
    ll_subscription base;
    cJSON *params; /* Of its game.attach. */
    uint32_t batch_changes_max;

    ll_link_listener listener;
    ll_agenda agenda;
    ll_ledger ledger;

    bool resuming; /* It is still saying what it holds. */
    size_t resumed_bytes;
    bool types_owed; /* Another scene has been opened, which may lack them. */
    uint64_t schema_version;
    ll_text problem;

    uint64_t batch; /* The number of the last one sent. */
    bool awaiting, stalled;
    uint64_t sent_ns;
    bool syncing;      /* No batch has yet ended the first state. */
    bool live;         /* It has answered that batch. */
    uint64_t revision; /* It has answered everything up to this one... */
    uint64_t leads_to; /* ...and will have up to this one, with the batch that it has now. */

    bool watched_owed;
    ll_map values; /* The cJSON that it last reported, by ll_guid_key. */
};

/* Takes `params` over. */
ll_attached *ll__attached_open(ll_session *session, cJSON *params);
/* Ends the batch, whose rejected offers have been given their reasons. */
void ll__attached_settle(ll_attached *game);

#endif
