/* A service that plays a recording. Until it branches, the player alone changes the link, and the
 * play commands move through the recording. */
#ifndef LL_PROTOCOL_PLAYBACK_H
#define LL_PROTOCOL_PLAYBACK_H

#include "diff/recording/player.h"
#include "protocol/waiting.h"

typedef struct ll_playback {
    ll_player *player; /* NULL unless the link came from a recording; it is then the link's host. */
    bool active;       /* It has not branched. */
    bool editing;      /* The edit under way is the player's. */
    bool opening;      /* The next link to be adopted is a new player's first. */
    bool is_past;      /* The recording is the rewind buffer of the session that waits... */
    uint64_t start;    /* ...from this position of it. */
    ll_waiting waiting;
    ll_link_listener guard;
} ll_playback;

/* Takes `text`. The session that the service has, if any, waits; a recording that it is playing is
 * closed. On failure nothing changes. No save may be under way. */
bool ll__playback_open(ll_service *service, ll_text *text, ll_error *error);
void ll__playback_close(ll_service *service); /* After the link that it made is closed. */
/* Fails for a method that makes no sense on a recording. */
bool ll__playback_allows(const ll_service *service, const char *method, const cJSON *params,
                         ll_error *error);
bool ll__playback_require_live(const ll_service *service, ll_error *error);

void ll__playback_step(ll_service *service); /* One recorded tick; it pauses at the end. */
/* For one slice of time; the seek may be left unfinished. It counts as a play command. */
bool ll__playback_seek(ll_service *service, ll_seek *seek, ll_error *error);
void ll__playback_branch(ll_service *service);

#endif
