/* When fixed steps are due. Each deadline is reckoned from the start, so lateness never adds up. */
#ifndef LL_PROTOCOL_PACER_H
#define LL_PROTOCOL_PACER_H

#include <stdint.h>

#define LL_SECOND_NS UINT64_C(1000000000)

/* Time lost beyond this many ticks is given up: the game slows down instead of racing. */
enum { LL_CATCH_UP_TICKS_MAX = 6 };

typedef struct ll_pacer {
    uint64_t start_ns;
    uint64_t ticks; /* Taken or given up since then. */
} ll_pacer;

uint64_t ll__pacer_deadline(const ll_pacer *pacer);
/* How many ticks to run now; count each in `ticks` as it is run. */
uint32_t ll__pacer_owed(ll_pacer *pacer, uint64_t now_ns);

#endif
