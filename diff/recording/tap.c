#include "diff/recording/tap.h"

#include <string.h>

#include "world/base/hash.h"

static void note(ll_tap *tap, const char *path, bool exists, const ll_span *content, bool saved) {
    ll_tapped_file now = {path, exists, content ? ll_hash_bytes(content->data, content->size) : 0,
                          saved};
    uint64_t key = ll_hash_text(path) + saved;
    const ll_map_entry *entry = ll_map_find(&tap->numbers, key);
    bool changed = false;
    if (entry) {
        ll_tapped_file *known = &tap->files.items[entry->number - 1];
        if (known->exists == exists && (!content || (saved && known->hash == now.hash))) return;
        changed = known->exists != exists || (known->hash && known->hash != now.hash);
        known->exists = exists;
        known->hash = now.hash;
    } else if (tap->files.count < LL_TAP_FILES_MAX) {
        now.path = memcpy(ll_alloc(strlen(path) + 1), path, strlen(path));
        ll_vec_push(&tap->files, now);
        ll_map_insert(&tap->numbers, key)->number = tap->files.count;
    }
    if (tap->seen) tap->seen(tap->context, &now, content, changed);
}

static bool tap_exists(void *context, const char *path) {
    ll_tap *tap = context;
    bool exists = tap->inner->exists(tap->inner->context, path);
    note(tap, path, exists, NULL, false);
    return exists;
}

static bool pass_on(ll_tap *tap, const char *path, bool saved, ll_text *content, ll_error *error) {
    size_t start = content->size;
    if (!(saved ? ll_host_read_saved(tap->inner, path, content, error)
                : tap->inner->read(tap->inner->context, path, content, error))) {
        if (saved && ll_map_find(&tap->numbers, ll_hash_text(path) + 1))
            note(tap, path, false, NULL, true);
        tap_exists(tap, path);
        return false;
    }
    note(tap, path, true, &(ll_span){ll_text_string(content) + start, content->size - start},
         saved);
    return true;
}

static bool tap_read(void *tap, const char *path, ll_text *content, ll_error *error) {
    return pass_on(tap, path, false, content, error);
}

static bool tap_read_saved(void *tap, const char *path, ll_text *content, ll_error *error) {
    return pass_on(tap, path, true, content, error);
}

static uint64_t tap_random(void *context) {
    const ll_tap *tap = context;
    return tap->inner->random(tap->inner->context);
}

static bool tap_imported(void *context, const char *path, ll_text *scene) {
    const ll_tap *tap = context;
    return tap->inner->imported && tap->inner->imported(tap->inner->context, path, scene);
}

void ll_tap_init(ll_tap *tap, const ll_host *inner) {
    *tap = (ll_tap){.host = {.context = tap,
                             .read = tap_read,
                             .read_saved = tap_read_saved,
                             .exists = tap_exists,
                             .random = tap_random,
                             .imported = tap_imported,
                             .plain = ll_host_plain(inner)},
                    .inner = inner};
}

bool ll_tap_read_again(const ll_tap *tap, const ll_tapped_file *file, ll_text *content) {
    const ll_host *disk = tap->inner;
    ll_error ignored;
    return (file->saved ? ll_host_read_saved(disk, file->path, content, &ignored)
                        : disk->read(disk->context, file->path, content, &ignored)) &&
           ll_hash_bytes(ll_text_string(content), content->size) == file->hash;
}

void ll_tap_free(ll_tap *tap) {
    LL_VEC_EACH (ll_tapped_file, file, &tap->files)
        ll_free((char *)file->path);
    ll_vec_free(&tap->files);
    ll_map_free(&tap->numbers);
}
