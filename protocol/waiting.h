/* Sessions that wait, untouched, while a recording is played in their place. Each keeps its world,
 * unsaved edits, undo and journal. A branch can wait too, so they form a stack. */
#ifndef LL_PROTOCOL_WAITING_H
#define LL_PROTOCOL_WAITING_H

#include "diff/history/history.h"
#include "diff/recording/player.h"
#include "protocol/service.h"

enum { LL_WAITING_MAX = 8 };

typedef struct ll_waiter {
    ll_link *link;
    ll_history *history;
    ll_player *player; /* The link's host, if it is a branch. */
    double speed;
} ll_waiter;

typedef struct ll_waiting {
    ll_waiter items[LL_WAITING_MAX];
    uint32_t count;
    ll_map changed_files; /* Paths, by their hashes, of what changed on the disk meanwhile. */
} ll_waiting;

/* Keeps the service's link from being closed when the next one is adopted. There must be room. */
void ll__waiting_push(ll_service *service);
bool ll__waiting_holds(const ll_service *service, const ll_link *link);
/* Closes the recording, and goes on with the session that it interrupted. */
void ll__waiting_resume(ll_service *service);

void ll__waiting_note_files(ll_service *service, const char *const *paths, uint32_t count);
/* Brings in the files that were noted, once no session waits any more. */
void ll__waiting_catch_up(ll_service *service);
void ll__waiting_free(ll_service *service); /* Resumes them all, so that the first can be closed. */

#endif
