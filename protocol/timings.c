#include "protocol/timings.h"

#include <stdlib.h>

#include "world/base/json_write.h"

static float milliseconds(uint64_t from_ns, uint64_t to_ns) {
    uint64_t microseconds = to_ns > from_ns ? (to_ns - from_ns) / 1000 : 0;
    return (float)microseconds / 1000;
}

void ll__timings_add(ll_timings *timings, uint64_t due_ns, uint64_t began_ns, uint64_t ended_ns) {
    uint64_t at = timings->count++ % LL_TIMED_TICKS_MAX;
    timings->work_ms[at] = milliseconds(began_ns, ended_ns);
    timings->response_ms[at] = milliseconds(due_ns, ended_ns);
}

static int compare_times(const void *first, const void *second) {
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

static void write_spread(const float *ring, uint64_t end, uint64_t count, ll_text *out) {
    float sorted[LL_TIMED_TICKS_MAX] = {0};
    for (uint64_t i = 0; i < count; i++)
        sorted[i] = ring[(end - 1 - i) % LL_TIMED_TICKS_MAX];
    qsort(sorted, count, sizeof *sorted, compare_times);
    ll_write_begin_object(out);
    ll_write_f32(ll_write_key(out, "p50"), sorted[count / 2]);
    ll_write_f32(ll_write_key(out, "p99"), sorted[count * 99 / 100]);
    ll_write_f32(ll_write_key(out, "max"), sorted[count ? count - 1 : 0]);
    ll_write_end_object(out);
}

void ll__timings_write(const ll_timings *timings, uint64_t ticks, ll_text *out) {
    if (ticks > timings->count) ticks = timings->count;
    if (ticks > LL_TIMED_TICKS_MAX) ticks = LL_TIMED_TICKS_MAX;
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "ticks"), ticks);
    write_spread(timings->work_ms, timings->count, ticks, ll_write_key(out, "work"));
    write_spread(timings->response_ms, timings->count, ticks, ll_write_key(out, "response"));
    ll_write_end_object(out);
}
