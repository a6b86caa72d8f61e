/* Pacing the fixed step. */
#include "protocol/pacer.h"

#include "livelink/systems.h"

uint64_t ll__pacer_deadline(const ll_pacer *pacer) {
    uint64_t scaled = (pacer->ticks + 1) * LL_SECOND_NS;
    return pacer->start_ns + (scaled + LL_TICKS_PER_SECOND - 1) / LL_TICKS_PER_SECOND;
}

uint32_t ll__pacer_owed(ll_pacer *pacer, uint64_t now_ns) {
    uint64_t due = (now_ns - pacer->start_ns) * LL_TICKS_PER_SECOND / LL_SECOND_NS;
    if (due - pacer->ticks > LL_CATCH_UP_TICKS_MAX) pacer->ticks = due - LL_CATCH_UP_TICKS_MAX;
    return (uint32_t)(due - pacer->ticks);
}
