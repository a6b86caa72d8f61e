#include "diff/recording/archive.h"

#include "world/base/error.h"

typedef struct archived {
    bool exists;
    ll_span content, imported, saved; /* Lines; empty where there has been none. */
} archived;

bool ll_archive_put(ll_archive *archive, ll_span line, ll_error *error) {
    cJSON *json = ll_tape_parse(line);
    const char *path = ll_json_text(json, "path");
    if (path) {
        ll_map_entry *entry = ll_map_insert(&archive->files, ll_hash_text(path));
        if (!entry->pointer) entry->pointer = ll_alloc(sizeof(archived));
        archived *file = entry->pointer;
        const cJSON *exists = ll_json_member(json, "exists");
        file->exists = !cJSON_IsFalse(exists);
        if (ll_json_text(json, "imported"))
            file->imported = line;
        else if (cJSON_IsTrue(ll_json_member(json, "saved")))
            file->saved = exists ? (ll_span){0} : line;
        else if (!exists)
            file->content = line;
    }
    cJSON_Delete(json);
    return path || ll_fail(error, LL_ERROR_SYNTAX, "a file needs a \"path\"");
}

static bool read_by_hash(ll_archive *archive, const char *path, const cJSON *line, ll_text *content,
                         ll_error *error) {
    size_t start = content->size;
    uint64_t hash = 0;
    if (archive->disk->read(archive->disk->context, path, content, error)) {
        if (ll__line_hash(line, &hash) &&
            hash == ll_hash_bytes(ll_text_string(content) + start, content->size - start))
            return true;
        ll_text_truncate(content, start);
        ll_fail(error, LL_ERROR_FILE, "%s is not the file that was recorded", path);
    }
    ll_error_append(error, "; the recording names it by hash, from the project root (see --root)");
    archive->missed = *error;
    return false;
}

static bool on_live_disk(const ll_archive *archive, const char *path) {
    return archive->live && archive->disk->exists(archive->disk->context, path);
}

static bool read_line(ll_archive *archive, const char *path, bool saved, ll_text *content,
                      ll_error *error) {
    if (on_live_disk(archive, path))
        return archive->disk->read(archive->disk->context, path, content, error);
    const archived *file = ll_map_get(&archive->files, ll_hash_text(path));
    ll_span text = !file || !file->exists ? (ll_span){0} : saved ? file->saved : file->content;
    if (!text.size)
        return ll_fail(error, LL_ERROR_FILE, "cannot read %s: it is not in the recording", path);
    cJSON *line = ll_tape_parse(text);
    bool done = true;
    if (ll_json_text(line, "text"))
        ll_text_add(content, ll_json_text(line, "text"));
    else if (!ll__read_base64(ll_json_member(line, "base64"), content))
        done = read_by_hash(archive, path, line, content, error);
    cJSON_Delete(line);
    return done;
}

static bool archive_read(void *archive, const char *path, ll_text *content, ll_error *error) {
    return read_line(archive, path, false, content, error);
}

static bool archive_read_saved(void *archive, const char *path, ll_text *content, ll_error *error) {
    return read_line(archive, path, true, content, error);
}

static bool archive_exists(void *context, const char *path) {
    const ll_archive *archive = context;
    const archived *file = ll_map_get(&archive->files, ll_hash_text(path));
    return (file && file->exists) || on_live_disk(archive, path);
}

static bool archive_imported(void *context, const char *path, ll_text *scene) {
    const ll_archive *archive = context;
    const archived *file = ll_map_get(&archive->files, ll_hash_text(path));
    if (!file || !file->imported.size) return false;
    cJSON *line = ll_tape_parse(file->imported);
    ll_text_add(scene, ll_json_text(line, "imported"));
    cJSON_Delete(line);
    return true;
}

static uint64_t archive_random(void *context) {
    const ll_archive *archive = context;
    return archive->disk->random(archive->disk->context);
}

void ll_archive_init(ll_archive *archive, const ll_host *disk) {
    *archive = (ll_archive){.host = {.context = archive,
                                     .read = archive_read,
                                     .read_saved = archive_read_saved,
                                     .exists = archive_exists,
                                     .random = archive_random,
                                     .imported = archive_imported,
                                     .plain = disk ? ll_host_plain(disk) : NULL},
                            .disk = disk};
}

void ll_archive_clear(ll_archive *archive) {
    LL_MAP_EACH (entry, &archive->files)
        ll_free(entry->pointer);
    ll_map_free(&archive->files);
}
