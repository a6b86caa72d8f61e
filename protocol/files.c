#include "protocol/files.h"

#include "diff/files/sync.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/streams/subscription.h"

static bool edit(void *context, const ll_edit *change, ll_edit_result *result, ll_error *error) {
    return ll__service_edit(context, change, result, error);
}

static void adopted(void *context, uint32_t number, bool clashed) {
    const ll_service *service = context;
    ll_journal_file_changed(service->journal, number, clashed);
}

static ll_sync sync_of(ll_service *service) {
    return (ll_sync){service->link, &service->conflicts, service, edit, adopted};
}

bool ll_service_files_changed(ll_service *service, const char *const *paths, uint32_t count) {
    if (service->playback.waiting.count) ll__waiting_note_files(service, paths, count);
    if (ll_service_is_from_recording(service)) return true;
    if (service->saving) return false;
    ll_sync sync = sync_of(service);
    if (ll_sync_paths(&sync, paths, count)) ll__streams_notice(service, LL_EVENT_FILES_CHECKED);
    return true;
}

bool ll__files_before_save(ll_service *service, const char *path, ll_error *error) {
    if (ll_service_is_from_recording(service)) return true;
    ll_sync sync = sync_of(service);
    return ll_sync_before_save(&sync, path, error);
}
