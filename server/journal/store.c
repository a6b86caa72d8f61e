/* A compacted journal starts as a draft. Records go to both files until the thread has synced the
 * draft and renamed it, so whichever has the journal's name holds all that was acknowledged. */
#include "server/journal/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "world/base/hash.h"

#define JOURNAL ".journal"
#define DRAFT ".draft"

/* One sync covers the edits of this long, which leaves the disk most of the 50 ms promised. */
enum { GATHER_MS = 10, KEPT_MAX = 10000, READ_BYTES = 1 << 20 };

/* Causes beside errno's. */
enum { REMOVED = -1, NOT_OURS = -2 };

typedef struct output {
    int descriptor; /* -1 if there is none. */
    uint64_t size;
} output;

typedef struct journal_file {
    ll_disk_store *store;
    ll_shelf shelf;
    bool ours;          /* It has been locked ever since it was read. */
    uint64_t found_sum; /* Of what was read. */
    uv_thread_t thread;
    uv_mutex_t busy;  /* Held while waiting for the disk; taken before `mutex`. */
    uv_mutex_t mutex; /* Guards the rest. */
    uv_cond_t work;
    output current, draft;
    uint64_t written, synced;
    bool named; /* The folder has been synced since the journal got its name. */
    bool asleep, closing;
    int fault; /* Why it is unsound. */
    const char *fault_verb;
} journal_file;

static bool fail(const journal_file *file, const char *verb, int cause, ll_error *error) {
    if (cause == EWOULDBLOCK)
        return ll_fail(error, LL_ERROR_FILE, "another livelink is serving it%s%s",
                       file->shelf.holder[0] ? ": " : "", file->shelf.holder);
    ll_path path;
    ll_shelf_path(&file->shelf, JOURNAL, &path);
    const char *reason = cause == REMOVED    ? "it has been removed"
                         : cause == NOT_OURS ? "another livelink has changed it; restart this one"
                         : cause == EROFS    ? "the folder is read-only"
                                             : uv_strerror(uv_translate_sys_error(cause));
    return ll_fail(error, LL_ERROR_FILE, "cannot %s %s: %s", verb, path.text, reason);
}

static void set_fault(journal_file *file, const char *verb, int cause) {
    file->fault = cause;
    file->fault_verb = verb;
}

static void close_output(output *output) {
    if (output->descriptor >= 0) close(output->descriptor);
    *output = (struct output){-1, 0};
}

/* --- Drafts --- */

static void drop_draft(journal_file *file) {
    if (file->draft.descriptor >= 0) ll_shelf_remove(&file->shelf, DRAFT);
    close_output(&file->draft);
}

static int write_draft(journal_file *file, const ll_text *content) {
    ll_shelf_remove(&file->shelf, DRAFT);
    int cause =
        ll_shelf_open(&file->shelf, DRAFT, O_WRONLY | O_CREAT | O_EXCL, &file->draft.descriptor);
    if (!cause) cause = ll_write_at(file->draft.descriptor, content->data, content->size, 0);
    file->draft.size = content->size;
    if (cause) drop_draft(file);
    return cause;
}

static int publish_draft(const ll_shelf *shelf, int draft) {
    if (fsync(draft) != 0 || renameat(shelf->folder, ll_shelf_name_of(shelf, DRAFT).text,
                                      shelf->folder, ll_shelf_name_of(shelf, JOURNAL).text) != 0)
        return errno;
    return 0;
}

/* Returns the old file, for closing: freeing its blocks may take a while. */
static output adopt_draft(journal_file *file) {
    output old = file->current;
    file->current = file->draft;
    file->draft = (output){-1, 0};
    file->named = false;
    return old;
}

/* --- The thread --- */

static int sync_output(const journal_file *file, int descriptor, bool named) {
    struct stat status;
    if (fsync(descriptor) != 0 || fstat(descriptor, &status) != 0) return errno;
    if (status.st_nlink == 0) return REMOVED;
    return named ? 0 : ll_shelf_sync(&file->shelf);
}

/* Holds `busy`. Returns false if it failed. */
static bool sync_now(journal_file *file) {
    uv_mutex_lock(&file->mutex);
    uint64_t target = file->written;
    int draft = file->draft.descriptor;
    bool unsound = file->fault != 0;
    uv_mutex_unlock(&file->mutex);
    if (unsound) return false;

    int cause = draft >= 0 ? publish_draft(&file->shelf, draft) : 0;
    if (draft >= 0 && !cause) {
        uv_mutex_lock(&file->mutex);
        output old = adopt_draft(file);
        uv_mutex_unlock(&file->mutex);
        cause = ll_shelf_sync(&file->shelf);
        close_output(&old);
    } else if (!cause) {
        cause = sync_output(file, file->current.descriptor, file->named);
    }

    uv_mutex_lock(&file->mutex);
    if (cause)
        set_fault(file, "sync", cause);
    else
        file->synced = target;
    file->named = !cause;
    uv_mutex_unlock(&file->mutex);
    return !cause;
}

/* False once there is nothing left to do, ever. */
static bool await_work(journal_file *file) {
    uv_mutex_lock(&file->mutex);
    bool any = false;
    while (!(any = !file->fault && (file->synced < file->written || file->draft.descriptor >= 0)) &&
           !file->closing) {
        file->asleep = true;
        uv_cond_wait(&file->work, &file->mutex);
    }
    file->asleep = false;
    if (any && !file->closing && !file->store->eager)
        (void)!uv_cond_timedwait(&file->work, &file->mutex, GATHER_MS * UINT64_C(1000000));
    uv_mutex_unlock(&file->mutex);
    return any;
}

static void keep_synced(void *argument) {
    journal_file *file = argument;
    ll_disk_store *store = file->store;
    while (await_work(file)) {
        uv_mutex_lock(&file->busy);
        bool synced = sync_now(file);
        uv_mutex_unlock(&file->busy);
        uv_mutex_lock(&store->mutex);
        if (!store->stopped && (store->eager || !synced)) uv_async_send(&store->synced);
        uv_mutex_unlock(&store->mutex);
    }
}

static void unlock_and_rouse(journal_file *file) {
    bool asleep = file->asleep;
    file->asleep = false;
    uv_mutex_unlock(&file->mutex);
    if (asleep) uv_cond_signal(&file->work);
}

/* --- Writing --- */

static bool sound(void *handle, ll_error *error) {
    journal_file *file = handle;
    uv_mutex_lock(&file->mutex);
    bool is_sound = !file->fault || fail(file, file->fault_verb, file->fault, error);
    uv_mutex_unlock(&file->mutex);
    return is_sound;
}

static uint64_t unsynced(void *handle) {
    journal_file *file = handle;
    uv_mutex_lock(&file->mutex);
    uint64_t count = file->written - file->synced;
    uv_mutex_unlock(&file->mutex);
    return count;
}

static int add_to(const output *output, const ll_text *bytes) {
    if (output->descriptor < 0) return 0;
    return ll_write_at(output->descriptor, bytes->data, bytes->size, output->size);
}

static void cut(journal_file *file, output *output, uint64_t size) {
    output->size = size;
    if (output->descriptor >= 0 && ftruncate(output->descriptor, (off_t)size) != 0)
        set_fault(file, "shorten", errno);
}

static bool append(void *handle, const ll_text *bytes, ll_error *error) {
    journal_file *file = handle;
    uv_mutex_lock(&file->mutex);
    int cause = file->fault;
    if (!cause) cause = add_to(&file->current, bytes);
    if (!cause) cause = add_to(&file->draft, bytes);
    if (!cause) {
        file->current.size += bytes->size;
        file->draft.size += bytes->size;
        file->written++;
    } else if (!file->fault) {
        cut(file, &file->current, file->current.size);
        cut(file, &file->draft, file->draft.size);
    }
    unlock_and_rouse(file);
    return !cause || fail(file, "write", cause, error);
}

static bool clear(void *handle, ll_error *error) {
    journal_file *file = handle;
    uv_mutex_lock(&file->mutex);
    if (!file->fault) {
        cut(file, &file->current, 0);
        cut(file, &file->draft, 0);
        file->written++;
    }
    unlock_and_rouse(file);
    return sound(file, error);
}

static bool compact(void *handle, const ll_text *content) {
    journal_file *file = handle;
    uv_mutex_lock(&file->mutex);
    /* An empty draft would take later records without the line that names the format. */
    bool started = !file->fault && file->draft.descriptor < 0 && content->size > 0 &&
                   write_draft(file, content) == 0;
    unlock_and_rouse(file);
    return started;
}

static int read_journal(const ll_shelf *shelf, ll_text *content) {
    int descriptor = -1;
    int cause = shelf->folder < 0 ? ENOENT : ll_shelf_open(shelf, JOURNAL, O_RDONLY, &descriptor);
    if (cause) return cause == ENOENT ? 0 : cause;
    for (ssize_t count = 1; count != 0 && !cause;) {
        size_t before = content->size;
        count = read(descriptor, ll_text_extend(content, READ_BYTES), READ_BYTES);
        if (count < 0 && errno != EINTR) cause = errno;
        ll_text_truncate(content, before + (count > 0 ? (size_t)count : 0));
    }
    close(descriptor);
    return cause;
}

static uint64_t sum_of(const ll_text *content) {
    return ll_hash_bytes(ll_text_string(content), content->size);
}

/* Holds `busy`. The folder may have become writable, or been removed, since it was opened. */
static int take_shelf(journal_file *file) {
    int cause = ll_shelf_take(&file->shelf, file->store->holder);
    if (cause == EWOULDBLOCK) file->ours = false;
    if (cause || file->ours) return cause;
    ll_text content = {0};
    cause = read_journal(&file->shelf, &content);
    if (!cause && content.size > 0 && sum_of(&content) != file->found_sum) cause = NOT_OURS;
    ll_text_free(&content);
    file->ours = !cause;
    if (cause) ll_shelf_leave(&file->shelf);
    return cause;
}

static bool replace(void *handle, const ll_text *content, ll_error *error) {
    journal_file *file = handle;
    uv_mutex_lock(&file->busy);
    uv_mutex_lock(&file->mutex);
    drop_draft(file);
    int cause = take_shelf(file);
    if (!cause) cause = write_draft(file, content);
    if (!cause) cause = publish_draft(&file->shelf, file->draft.descriptor);
    if (!cause) {
        output old = adopt_draft(file);
        close_output(&old);
        cause = ll_shelf_sync(&file->shelf);
    }
    drop_draft(file);
    if (!cause) file->synced = file->written;
    set_fault(file, "write", cause);
    uv_mutex_unlock(&file->mutex);
    uv_mutex_unlock(&file->busy);
    return !cause || fail(file, "write", cause, error);
}

static int write_kept(const ll_shelf *shelf, const char *suffix, const ll_text *content) {
    int descriptor = -1;
    int cause = ll_shelf_open(shelf, suffix, O_WRONLY | O_CREAT | O_EXCL, &descriptor);
    if (cause) return cause;
    cause = ll_write_at(descriptor, content->data, content->size, 0);
    if (!cause && fsync(descriptor) != 0) cause = errno;
    close(descriptor);
    if (cause) ll_shelf_remove(shelf, suffix);
    return cause;
}

static bool keep(void *handle, const ll_text *content, ll_path *path, ll_error *error) {
    journal_file *file = handle;
    uv_mutex_lock(&file->busy);
    int cause = take_shelf(file);
    if (!cause) cause = EEXIST;
    for (int number = 1; cause == EEXIST && number <= KEPT_MAX; number++) {
        char suffix[32];
        snprintf(suffix, sizeof suffix, ".kept-%d", number);
        ll_shelf_path(&file->shelf, suffix, path);
        cause = write_kept(&file->shelf, suffix, content);
    }
    uv_mutex_unlock(&file->busy);
    return !cause || fail(file, "keep a copy of", cause, error);
}

/* --- Life --- */

static void free_file(journal_file *file) {
    drop_draft(file);
    if (file->current.descriptor >= 0 && file->current.size == 0 && !file->fault)
        ll_shelf_remove(&file->shelf, JOURNAL);
    close_output(&file->current);
    ll_shelf_leave(&file->shelf);
    uv_cond_destroy(&file->work);
    uv_mutex_destroy(&file->mutex);
    uv_mutex_destroy(&file->busy);
    ll_free(file);
}

static bool start(journal_file *file, ll_text *content, ll_error *error) {
    int refusal = ll_shelf_take(&file->shelf, file->store->holder);
    int cause = refusal == EWOULDBLOCK ? refusal : read_journal(&file->shelf, content);
    if (cause) return fail(file, "read", cause, error);
    file->ours = !refusal;
    file->found_sum = sum_of(content);
    file->current.size = content->size;
    if (!refusal)
        refusal =
            ll_shelf_open(&file->shelf, JOURNAL, O_WRONLY | O_CREAT, &file->current.descriptor);
    set_fault(file, "write", refusal);
    int status = uv_thread_create(&file->thread, keep_synced, file);
    return !status ||
           ll_fail(error, LL_ERROR_FILE, "cannot start syncing: %s", uv_strerror(status));
}

static void *open_file(void *context, const char *scene, ll_text *content, ll_error *error) {
    journal_file *file = ll_alloc(sizeof *file);
    file->store = context;
    file->current.descriptor = file->draft.descriptor = -1;
    uv_mutex_init(&file->busy);
    uv_mutex_init(&file->mutex);
    uv_cond_init(&file->work);
    ll_shelf_init(&file->shelf, file->store->disk, scene);
    if (start(file, content, error)) return file;
    free_file(file);
    return NULL;
}

static bool is_for(void *handle, const char *scene) {
    const journal_file *file = handle;
    return ll_shelf_is_for(&file->shelf, scene);
}

static void close_file(void *handle) {
    journal_file *file = handle;
    uv_mutex_lock(&file->mutex);
    file->closing = true;
    uv_cond_signal(&file->work);
    uv_mutex_unlock(&file->mutex);
    uv_thread_join(&file->thread);
    free_file(file);
}

static void notify(void *context, const char *message) {
    const ll_disk_store *store = context;
    if (store->notify) store->notify(store->context, message);
}

void ll_disk_store_init(ll_disk_store *store, uv_loop_t *loop, const char *url) {
    store->store = (ll_journal_store){.context = store,
                                      .notify = notify,
                                      .open = open_file,
                                      .is_for = is_for,
                                      .close = close_file,
                                      .sound = sound,
                                      .append = append,
                                      .unsynced = unsynced,
                                      .clear = clear,
                                      .replace = replace,
                                      .compact = compact,
                                      .keep = keep};
    snprintf(store->holder, sizeof store->holder, "pid %ld at %s\n", (long)getpid(), url);
    uv_mutex_init(&store->mutex);
    uv_async_init(loop, &store->synced, NULL);
}

void ll_disk_store_stop(ll_disk_store *store) {
    uv_mutex_lock(&store->mutex);
    store->stopped = true;
    uv_mutex_unlock(&store->mutex);
}

void ll_disk_store_free(ll_disk_store *store) {
    uv_mutex_destroy(&store->mutex);
}
