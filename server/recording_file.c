#include "server/recording_file.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum { LISTED_NAMES_MAX = 100000, LISTED_FILES_MAX = 1000 }; /* Looked at, for each folder. */

typedef LL_VEC(ll_text) text_queue;

typedef struct recording_file {
    int descriptor;
    ll_path path;
    pthread_t thread;
    pthread_mutex_t lock; /* Over all that follows. */
    pthread_cond_t news;
    text_queue queue;
    size_t queued_bytes;
    bool closing;
    int cause; /* Of the first failure. Nothing is written after it, so the file has no hole. */
} recording_file;

static bool fail(ll_error *error, const char *path, const char *reason) {
    return ll_fail(error, LL_ERROR_FILE, "cannot write %s: %s", path, reason);
}

static bool check(const recording_file *file, int cause, ll_error *error) {
    return !cause || fail(error, file->path.text, uv_strerror(uv_translate_sys_error(cause)));
}

static int write_all(int descriptor, const ll_text *text) {
    for (size_t done = 0; done < text->size;) {
        ssize_t count = write(descriptor, text->data + done, text->size - done);
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) done += (size_t)count;
    }
    return 0;
}

static void *drain(void *argument) {
    recording_file *file = argument;
    pthread_mutex_lock(&file->lock);
    for (int cause = 0;; file->cause = cause) {
        while (!file->queue.count && !file->closing)
            pthread_cond_wait(&file->news, &file->lock);
        if (!file->queue.count) break;
        text_queue taken = file->queue;
        file->queue = (text_queue){0};
        file->queued_bytes = 0;
        pthread_mutex_unlock(&file->lock);
        LL_VEC_EACH (ll_text, text, &taken) {
            if (!cause) cause = write_all(file->descriptor, text);
            ll_text_free(text);
        }
        ll_vec_free(&taken);
        pthread_mutex_lock(&file->lock);
    }
    pthread_mutex_unlock(&file->lock);
    return NULL;
}

static bool sink_write(void *handle, ll_text *text, ll_error *error) {
    recording_file *file = handle;
    pthread_mutex_lock(&file->lock);
    int cause = file->cause;
    bool has_room = file->queued_bytes <= LL_RECORDING_BACKLOG_BYTES_MAX;
    if (!cause && has_room) {
        file->queued_bytes += text->size;
        ll_vec_push(&file->queue, *text);
        *text = (ll_text){0};
        pthread_cond_signal(&file->news);
    }
    pthread_mutex_unlock(&file->lock);
    return check(file, cause, error) &&
           (has_room || fail(error, file->path.text, "the disk does not keep up"));
}

static bool release(recording_file *file, ll_error *error) {
    if (close(file->descriptor) != 0 && !file->cause) file->cause = errno;
    bool whole = check(file, file->cause, error);
    pthread_cond_destroy(&file->news);
    pthread_mutex_destroy(&file->lock);
    ll_free(file);
    return whole;
}

static bool sink_close(void *handle, ll_error *error) {
    recording_file *file = handle;
    pthread_mutex_lock(&file->lock);
    file->closing = true;
    pthread_cond_signal(&file->news);
    pthread_mutex_unlock(&file->lock);
    pthread_join(file->thread, NULL);
    return release(file, error);
}

bool ll_recording_is_in(int descriptor) {
    char start[LL_RECORDING_START_BYTES];
    ssize_t size = pread(descriptor, start, sizeof start, 0);
    return size > 0 && ll_is_recording((ll_span){start, (size_t)size});
}

/* Returns why the file may not be written over, or NULL once it is empty and ours. */
static const char *claim(int descriptor) {
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return "it is in use";
    char start[LL_RECORDING_START_BYTES];
    ssize_t size = pread(descriptor, start, sizeof start, 0);
    if (size > 0 && !ll_is_recording((ll_span){start, (size_t)size}))
        return "it exists, and is not a recording";
    if (size >= 0 && ftruncate(descriptor, 0) == 0) return NULL;
    return uv_strerror(uv_translate_sys_error(errno));
}

static void *sink_open(void *disk, const char *path, ll_error *error) {
    int descriptor = ll_disk_open_for_writing(disk, path, error);
    if (descriptor < 0) return NULL;
    const char *refusal = claim(descriptor);
    if (refusal) {
        close(descriptor);
        fail(error, path, refusal);
        return NULL;
    }
    recording_file *file = ll_alloc(sizeof *file);
    file->descriptor = descriptor;
    ll_copy_text(file->path.text, sizeof file->path.text, path);
    pthread_mutex_init(&file->lock, NULL);
    pthread_cond_init(&file->news, NULL);
    int cause = pthread_create(&file->thread, NULL, drain, file);
    if (!cause) return file;
    file->cause = cause;
    release(file, error);
    return NULL;
}

static void list_file(const ll_disk *disk, const char *path, ll_recording_fn *visit,
                      void *visitor) {
    ll_disk_file file;
    ll_error ignored;
    if (!ll_disk_open_file(disk, path, &file, &ignored)) return;
    struct stat status;
    if (ll_recording_is_in(file.descriptor) && fstat(file.descriptor, &status) == 0)
        visit(visitor, &(ll_recording_file){path, file.size, (uint64_t)status.st_mtime * 1000});
    close(file.descriptor);
}

/* A folder outside the root lists nothing, since the disk opens none of its files. */
static void sink_list(void *context, const char *folder, ll_recording_fn *visit, void *visitor) {
    const ll_disk *disk = context;
    ll_text absolute = {0};
    ll_text_printf(&absolute, "%s%s", disk->root, folder);
    DIR *directory = opendir(absolute.data);
    ll_text_free(&absolute);
    if (!directory) return;
    for (uint32_t names = 0, files = 0; names < LISTED_NAMES_MAX && files < LISTED_FILES_MAX;
         names++) {
        const struct dirent *entry = readdir(directory);
        if (!entry) break;
        ll_path path;
        ll_error ignored;
        if (entry->d_name[0] == '.' || !ll_path_has_extension(entry->d_name, ".jsonl") ||
            !ll_path_resolve(&path, folder, entry->d_name, &ignored))
            continue;
        files++;
        list_file(disk, path.text, visit, visitor);
    }
    closedir(directory);
}

ll_recording_sink ll_recording_sink_on(const ll_disk *disk) {
    return (ll_recording_sink){.context = (void *)disk,
                               .open = sink_open,
                               .write = sink_write,
                               .close = sink_close,
                               .list = sink_list};
}
