#include "diff/subscenes/streamer.h"
#include "protocol/state.h"
#include "protocol/streams/streams.h"

static bool take_step(ll_service *service, ll_pace pace) {
    ll_streamer *streamer = ll_link_streamer(service->link);
    ll_arrivals arrivals;
    if (!ll_streamer_step(streamer, pace, &arrivals)) return false;
    ll_recorder_streamed(&service->recorder, &arrivals);
    if (service->streaming.failures != ll_streamer_failures(streamer))
        ll__streams_notice(service, LL_EVENT_FILES_CHECKED);
    service->streaming.failures = ll_streamer_failures(streamer);
    return true;
}

/* Single steps wait for the disk, so that the same steps give the same world. */
void ll__stream_after_tick(ll_service *service) {
    take_step(service, ll_link_state(service->link) == LL_PLAYING ? LL_PACE_POLL : LL_PACE_WAIT);
    service->streaming.demand = ll_streamer_demand_hash(ll_link_streamer(service->link));
    service->streaming.stirred = false;
}

uint64_t ll__stream_between_ticks(ll_service *service) {
    ll_streaming_pace *pace = &service->streaming;
    ll_streamer *streamer = ll_link_streamer(service->link);
    ll_play_state state = ll_link_state(service->link);
    if (state == LL_PLAYING || service->playback.active || !ll_streamer_busy(streamer))
        return LL_NEVER;
    pace->stirred |= state == LL_STOPPED || pace->demand != ll_streamer_demand_hash(streamer);
    if (!pace->stirred) return LL_NEVER;
    uint64_t now = ll__service_now(service);
    if (now < pace->next_ns) return pace->next_ns;
    if (take_step(service, LL_PACE_POLL)) {
        service->ticks++; /* For streams, which look at the world when this has changed. */
        ll__streams_notice(service, LL_EVENT_HALTED);
    }
    return pace->next_ns = now + LL_SECOND_NS / LL_TICKS_PER_SECOND;
}
