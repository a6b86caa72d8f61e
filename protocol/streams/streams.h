/* The kinds of subscription. The session owns each, and must have room for it. */
#ifndef LL_PROTOCOL_STREAMS_H
#define LL_PROTOCOL_STREAMS_H

#include "protocol/filter.h"
#include "protocol/streams/subscription.h"

typedef struct ll_scene_change {
    const char *author;
    const char *label, *gesture; /* May be NULL. */
    const ll_edit_result *edit;
    const char *asset; /* The file that changed on the disk, or NULL. */
} ll_scene_change;

ll_subscription *ll__scene_stream_open(ll_session *session);
/* Queues every edit after `since`, or else none and returns false. */
bool ll__scene_stream_catch_up(ll_subscription *subscription, uint64_t since);
void ll__scene_streams_publish(ll_service *service, const ll_scene_change *change);

/* Takes the filter over. */
ll_subscription *ll__world_stream_open(ll_session *session, const ll_filter *filter,
                                       uint64_t period_ns);

/* `types` is an array of names, which it copies; or NULL for all. */
ll_subscription *ll__event_stream_open(ll_session *session, const cJSON *types);
void ll__event_streams_collect(ll_service *service); /* Call it after each tick. */

extern const char *const ll__play_state_names[]; /* By ll_play_state, then NULL. */

ll_subscription *ll__play_stream_open(ll_session *session);
/* Adds `state`, `tick` and `revision` to an open object. */
void ll__write_play_status(const ll_link *link, ll_text *out);

#endif
