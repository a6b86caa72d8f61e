/* Serving a game that has a loop of its own. The service then keeps no time: the game offers each
 * tick, and the state of play decides whether it is taken. */
#include "protocol/methods/record.h"
#include "protocol/state.h"

void ll_service_set_paced(ll_service *service, bool paced) {
    service->hosted = !paced;
    service->pacer = (ll_pacer){.start_ns = ll__service_now(service)};
}

uint32_t ll_service_offer_tick(ll_service *service) {
    if (ll_link_state(service->link) == LL_PLAYING)
        return ll__service_pace(service, ll__service_now(service));
    if (service->steps.began != service->play_commands ||
        service->steps.taken == service->steps.asked)
        return 0;
    service->steps.taken++;
    ll__service_tick(service);
    return 1;
}

bool ll_service_input(ll_service *service, const char *key, bool down, ll_error *error) {
    if (service->playback.active || ll_link_state(service->link) == LL_STOPPED) return true;
    if (!ll__keys_input(service, NULL, key, down, error)) return false;
    ll__record_key(service, "game", key, down);
    return true;
}

uint64_t ll_service_generation(const ll_service *service) {
    return service->scenes_opened + 1;
}
