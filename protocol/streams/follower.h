/* A subscription that follows entities. It finds out which of them may have changed, and when to
 * look; its mirror compares each with what was last sent, and writes the difference.
 *
 * Only *which* entities are waiting is queued, never their values, so a subscriber that stalls
 * costs bounded memory and later gets the latest state. What an edit touched is looked at first
 * and at once. What systems touched is gathered in rounds, at most one in each period. */
#ifndef LL_PROTOCOL_FOLLOWER_H
#define LL_PROTOCOL_FOLLOWER_H

#include "protocol/filter.h"
#include "protocol/streams/roster.h"
#include "protocol/streams/subscription.h"
#include "protocol/streams/worklist.h"

typedef struct ll_follower ll_follower;

/* The world stands still from one `flush` to the next, so a message has each GUID once. */
typedef struct ll_mirror_kind {
    /* The entity matches, and is `fresh` if its seat is new. Both return the work done. */
    uint32_t (*show)(ll_follower *follower, uint32_t seat, ll_entity entity, bool fresh);
    uint32_t (*hide)(ll_follower *follower, uint32_t seat);
    /* Sends what was written. If nothing was, it sends an empty message only if `always`. */
    void (*flush)(ll_follower *follower, bool always);
    void (*destroy)(ll_follower *follower);

    /* Optional: some entity, matching or not, is appearing or vanishing. */
    void (*presence)(ll_follower *follower, ll_guid guid);
    /* Optional: a quicker way through a round's matching chunk, whose term 0 is `swept_type`.
     * It may queue some rows, or return false to have all the changed ones queued. */
    bool (*sweep)(ll_follower *follower, const ll_view *view, uint64_t since);
    const char *swept_type;

    /* Optional, all four or none: for a mirror that holds only some of the entities that match. */
    bool (*admits)(ll_follower *follower, ll_entity entity, bool seated);
    void (*attached)(ll_follower *follower); /* To a world: the first, or a new scene's. */
    void (*gathered)(ll_follower *follower); /* An edit's or a round's changes are queued. */
    /* Queues those that it would now judge otherwise, for as long as it keeps `surveying` set.
     * Rounds wait meanwhile, so that what leaves goes out along with what takes its place. */
    void (*survey)(ll_follower *follower, uint32_t work);
} ll_mirror_kind;

/* The first member of each mirror's own struct. */
struct ll_follower {
    ll_subscription base;
    const ll_mirror_kind *mirror;
    ll_filter filter;
    ll_roster roster;

    ll_world *world;
    ll_query *everything; /* Since an entity that stops matching moves to a chunk that does not. */
    ll_observer observer;
    uint64_t schema_version;

    /* The first state: the last scene's seats are emptied, then the world is scanned. */
    bool starting;
    uint32_t leftovers, scanned, scan_end;
    LL_VEC(uint32_t) candidates; /* The only indexes to scan, if there are few that match. */

    ll_worklist edited, played;
    bool editing, surveying;
    uint64_t edit_version;

    uint64_t period_ns, next_round_ns;
    bool hurried;                        /* Start a round now, whatever the period. */
    uint64_t round_version, round_ticks; /* The world when the last round began. */
    uint64_t round_end;                  /* In `played`. */

    uint64_t awaited_edited, awaited_played; /* The places in the lists that a reply waits for. */
};

/* Takes the filter over, and adds the subscription to the session. */
void ll__follower_open(ll_follower *follower, ll_session *session, const ll_mirror_kind *mirror,
                       const ll_filter *filter, uint64_t period_ns);
bool ll__follower_has_mirror(const ll_subscription *subscription, const ll_mirror_kind *mirror);
void ll__follower_queue_entity(ll_follower *follower, ll_entity entity);
void ll__follower_queue_seat(ll_follower *follower, uint32_t seat);

#endif
