/* Playing a recording on a link of its own. The player is always between two lines: all before
 * have been carried out, and the world has been ticked to `position`. It leaves the link's state
 * of play to its owner. */
#ifndef LL_RECORDING_PLAYER_H
#define LL_RECORDING_PLAYER_H

#include "diff/recording/archive.h"

typedef struct ll_player_desc {
    /* Its host has the assets that are named by hash, and its path is unused. Its builds are those
     * to choose from, and may have several of one module. */
    ll_link_desc link;
    void *context;
    /* Takes each link that the player opens, and closes the one before. NULL: the player does. */
    void (*adopt)(void *context, ll_link *link);
    /* Carries out a recorded scene edit on the adopted link. NULL: ll_link_edit does. */
    bool (*edit)(void *context, const ll_edit *edit, ll_edit_result *result, ll_error *error);
} ll_player_desc;

typedef struct ll_player {
    ll_player_desc desc;
    ll_tape tape;
    ll_archive archive;
    ll_link *link;
    uint64_t position;
    uint32_t next;        /* The index of the next line. */
    uint32_t scene_lines; /* The index after the last edit or file that was carried out. */
    uint64_t ticks_run, keyframes_loaded; /* Running totals: what seeking has cost. */

    /* The first line that did not come out as recorded; LL_OK if none. Play goes on, and the next
     * keyframe puts the world right, after `difference` has been found from it. */
    ll_error mismatch, difference;
    ll_error other_build; /* The first module that is not the build recorded; LL_OK if none. */
} ll_player;

/* Takes `text`, and starts at the first keyframe. Errors have a line of the recording. */
ll_player *ll_player_open(const ll_player_desc *desc, ll_text *text, ll_error *error);
void ll_player_close(ll_player *player);

bool ll_player_ended(const ll_player *player);
/* Carries out the lines that are due, then one tick, then that tick's lines. */
void ll_player_step(ll_player *player);
/* Goes to just after a position's last line, by one keyframe and under LL_KEYFRAME_TICKS ticks.
 * Going back past a scene edit opens a new link. */
bool ll_player_seek(ll_player *player, uint64_t position, ll_error *error);

/* A seek that can be taken in parts. */
typedef struct ll_seek {
    uint64_t position;
    uint32_t line; /* If it is not 0, it counts in place of `position`, and sets that. */
    bool (*is_late)(void *context); /* Asked after each tick; may be NULL. */
    void *context;
    bool unfinished; /* It was late, and stopped on the way. Asked again, it goes on from there. */
} ll_seek;

bool ll_player_pursue(ll_player *player, ll_seek *seek, ll_error *error);

/* Carries out the remaining scene edits alone, for a caller that has no use for the world. */
void ll_player_run_edits(ll_player *player);
uint32_t ll_player_line(const ll_player *player); /* The number of the line last begun. */

#endif
