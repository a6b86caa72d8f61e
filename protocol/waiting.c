#include "protocol/waiting.h"

#include <assert.h>
#include <string.h>

#include "protocol/streams/subscription.h"
#include "world/base/hash.h"

void ll__waiting_push(ll_service *service) {
    ll_waiting *waiting = &service->playback.waiting;
    assert(waiting->count < LL_WAITING_MAX);
    LL_VEC_EACH (ll_session *, session, &service->sessions)
        ll__keys_release(*session);
    waiting->items[waiting->count++] =
        (ll_waiter){service->link, service->history, service->playback.player, service->speed};
    service->playback.player = NULL;
}

bool ll__waiting_holds(const ll_service *service, const ll_link *link) {
    const ll_waiting *waiting = &service->playback.waiting;
    return waiting->count && waiting->items[waiting->count - 1].link == link;
}

void ll__waiting_resume(ll_service *service) {
    ll_playback *playback = &service->playback;
    ll_waiter waiter = playback->waiting.items[--playback->waiting.count];
    ll_link_skip_to(waiter.link, ll_link_revision(service->link) + 1);
    ll__service_adopt(service, waiter.link, waiter.history);
    ll__playback_close(service);
    playback->player = waiter.player;
    if (service->recorder.link != waiter.link) ll_recorder_follow(&service->recorder, waiter.link);
    service->speed = waiter.speed;
    service->pacer = (ll_pacer){.start_ns = ll__service_now(service)};
}

void ll__waiting_note_files(ll_service *service, const char *const *paths, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ll_map_entry *entry =
            ll_map_insert(&service->playback.waiting.changed_files, ll_hash_text(paths[i]));
        size_t size = strlen(paths[i]) + 1;
        if (!entry->pointer) entry->pointer = memcpy(ll_alloc(size), paths[i], size);
    }
}

static void forget_files(ll_waiting *waiting) {
    LL_MAP_EACH (entry, &waiting->changed_files)
        ll_free(entry->pointer);
    ll_map_free(&waiting->changed_files);
}

void ll__waiting_catch_up(ll_service *service) {
    ll_waiting *waiting = &service->playback.waiting;
    if (waiting->count || !waiting->changed_files.count) return;
    LL_VEC(const char *) paths = {0};
    LL_MAP_EACH (entry, &waiting->changed_files)
        ll_vec_push(&paths, entry->pointer);
    ll_service_files_changed(service, paths.items, paths.count);
    ll_vec_free(&paths);
    forget_files(waiting);
}

void ll__waiting_free(ll_service *service) {
    while (service->playback.waiting.count)
        ll__waiting_resume(service);
    forget_files(&service->playback.waiting);
}
