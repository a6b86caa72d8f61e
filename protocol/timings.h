/* How long the latest ticks of real-time play took. */
#ifndef LL_PROTOCOL_TIMINGS_H
#define LL_PROTOCOL_TIMINGS_H

#include "world/base/text.h"

enum { LL_TIMED_TICKS_MAX = 3600 };

typedef struct ll_timings {
    float work_ms[LL_TIMED_TICKS_MAX], response_ms[LL_TIMED_TICKS_MAX];
    uint64_t count;
} ll_timings;

void ll__timings_add(ll_timings *timings, uint64_t due_ns, uint64_t began_ns, uint64_t ended_ns);
/* {"ticks", "work", "response"}, over the last `ticks` at most. */
void ll__timings_write(const ll_timings *timings, uint64_t ticks, ll_text *out);

#endif
