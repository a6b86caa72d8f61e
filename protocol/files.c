#include "protocol/files.h"

#include "diff/files/sync.h"
#include "diff/subscenes/catalog.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/streams/subscription.h"
#include "world/base/error.h"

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

void ll__files_catch_up(ll_service *service) {
    if (ll_service_is_from_recording(service)) return;
    const ll_tap *tap = ll_link_tap(service->link);
    LL_VEC(const char *) outdated = {0};
    LL_VEC_EACH (const ll_tapped_file, file, &tap->files) {
        ll_text content = {0};
        bool held = !file->saved && ll_scene_has_file(ll_link_scene(service->link), file->path);
        if (file->hash && !held && !ll_tap_read_again(tap, file, &content))
            ll_vec_push(&outdated, file->path);
        ll_text_free(&content);
    }
    if (outdated.count) ll_service_files_changed(service, outdated.items, outdated.count);
    ll_vec_free(&outdated);
}

bool ll__files_check_copy(ll_service *service, const char *path, bool may_replace,
                          ll_error *error) {
    const ll_host *disk = service->desc.link.host;
    ll_path whole;
    if (!ll_path_resolve_new(&whole, ll_scene_folder(ll_link_scene(service->link)), path, error))
        return false;
    const ll_mount *mount = ll_catalog_user(ll_link_catalog(service->link), whole.text);
    if (mount)
        return ll_fail(error, LL_ERROR_FILE,
                       "the subscene \"%s\" needs \"%s\"; choose another path",
                       ll_string_text(mount->id), path);
    return may_replace || !disk->exists(disk->context, whole.text) ||
           ll_fail(error, LL_ERROR_CONFLICT, "\"%s\" exists already", path);
}
