/* Which entities one subscriber's camera can see. It only reads the world.
 *
 * An entity is judged when it changes. When the camera moves, a survey goes over a compact list
 * with the bounds of each chunk, and looks at the rows of those alone that it cuts, or that have
 * come into sight or left it. So what stands still, deep inside the view or outside it, costs next
 * to nothing. Whatever is found to be wrongly in or out is queued with the follower. */
#ifndef LL_PROTOCOL_SIGHT_H
#define LL_PROTOCOL_SIGHT_H

#include "protocol/streams/follower.h"
#include "protocol/viewport/footprint.h"
#include "world/ecs/bookmark.h"

enum {
    LL_OVERVIEW_ENTITIES_MAX = 30000, /* What is sent while there is no camera. */
    LL_KEPT_MAX = 20000,
};

typedef struct ll_surveyed_chunk {
    ll_cluster cluster;
    uint8_t seen; /* An ll_share, as of the last survey. */
    bool stale;   /* It has changed since then. */
    bool blank;   /* Nothing in it has a size: the camera makes no difference. */
    bool in_hlod, mesh_hidden;
    ll_bookmark *bookmark;
} ll_surveyed_chunk;

typedef struct ll_sight {
    ll_follower *follower;
    ll_footprint_rules rules;
    bool has_lens;
    ll_lens lens;
    ll_map kept; /* The keys of the GUIDs that are sent wherever they are. */
    LL_VEC(ll_guid) kept_guids;
    uint32_t offered; /* With no lens: how many have been queued to come in. */

    /* Queued entities have waited past a frame. They may have been judged under a level that an
     * HLOD had only between two surveys, so the next one that it causes is to be `thorough`. */
    bool lagged, thorough;

    ll_query *placed, *hlods;
    uint64_t placed_version, hlods_version;
    LL_VEC(ll_surveyed_chunk) chunks;
    ll_map chunk_numbers;  /* By bookmark: the place in `chunks`, plus one. */
    uint32_t next, unseen; /* A survey goes round from where the last one stopped. */
    LL_VEC(ll_ball) balls; /* Of the chunk in hand. */
} ll_sight;

/* For a sight that is zeroed, or was attached to the scene before. Starts a survey. */
void ll__sight_attach(ll_sight *sight, ll_follower *follower);
void ll__sight_free(ll_sight *sight);

void ll__sight_aim(ll_sight *sight, const ll_lens *lens); /* NULL for an overview. */
void ll__sight_keep(ll_sight *sight, const cJSON *guids); /* In place of those kept before. */
void ll__sight_remeasure(ll_sight *sight);                /* After a change to the rules. */
/* Starts a survey if an HLOD has changed its level, which its members do not show. */
void ll__sight_check_hlods(ll_sight *sight);
void ll__sight_survey(ll_sight *sight, uint32_t work);

/* `matrix` may be NULL. */
bool ll__sight_admits(const ll_sight *sight, ll_entity entity, const ll_mat4 *matrix, bool seated);
/* Judges a changed chunk, whose term 0 is the matrix. Sets `stays` for the rows that are seated and
 * still in sight, and queues those that come or go. */
void ll__sight_review(ll_sight *sight, const ll_view *chunk, uint64_t since, bool *stays);

#endif
