#include "protocol/reload.h"

#include "protocol/methods/scene_edit.h"
#include "protocol/streams/subscription.h"

bool ll_service_can_reload(const ll_service *service) {
    return !service->playback.active && service->playback.waiting.count == 0;
}

bool ll_service_reload(ll_service *service, const ll_module_build *build, uint32_t *converted,
                       ll_error *error) {
    ll_edit edit = ll_edit_for_reload(build);
    ll_edit_result result;
    if (!ll__service_edit(service, &edit, &result, error)) return false;
    *converted = result.converted;
    ll_edit_result_free(&result);
    return true;
}

void ll_service_set_module_fault(ll_service *service, const char *name, const ll_error *fault) {
    ll_link_set_module_fault(service->link, name, fault);
    ll__streams_notice(service, LL_EVENT_FILES_CHECKED);
}
