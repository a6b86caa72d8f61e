/* When the service takes steps of streaming: one after each tick and, while no ticks come, at
 * about their rate. A paused game stands still, until something other than a tick wants other
 * sections. */
#ifndef LL_PROTOCOL_STREAMING_H
#define LL_PROTOCOL_STREAMING_H

#include "protocol/service.h"

/* Zeroed will do. */
typedef struct ll_streaming_pace {
    uint64_t demand; /* As the last tick left it. */
    bool stirred;    /* It has been another since. */
    uint64_t next_ns;
    uint32_t failures; /* That clients have been told of. */
} ll_streaming_pace;

void ll__stream_after_tick(ll_service *service);
uint64_t ll__stream_between_ticks(ll_service *service); /* Returns when to call it next. */

#endif
