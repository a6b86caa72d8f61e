/* Confinement works on real paths: a path is resolved, checked against the root, and only the
 * resolved path is then used. */
#include "server/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "world/base/hash.h"
#include "world/base/letter_case.h"
#include "world/base/utf8.h"

enum { READ_BYTES = 64 * 1024 };

/* Causes beside errno's. The functions here return one or the other, or 0 for success. */
enum { OUTSIDE_ROOT = -1, NOT_REGULAR = -2, CHANGED = -3, DISGUISED = -4 };

ll_cause ll_cause_of(int number) {
    ll_cause cause;
    ll_copy_text(cause.text, sizeof cause.text, strerror(number));
    cause.text[0] = ll_ascii_lower(cause.text[0]);
    return cause;
}

static bool fail(ll_error *error, const char *verb, const char *path, int cause) {
    if (cause == CHANGED)
        return ll_fail(error, LL_ERROR_CONFLICT, "%s has been changed outside", path);
    ll_cause known = ll_cause_of(cause);
    const char *reason = cause == OUTSIDE_ROOT  ? "it leads outside the project root (see --root)"
                         : cause == NOT_REGULAR ? "not a regular file"
                         : cause == DISGUISED
                             ? "a symlink leads from there to what is hidden, or no scene"
                             : known.text;
    return ll_fail(error, LL_ERROR_FILE, "cannot %s %s: %s", verb, path, reason);
}

const char *ll_disk_within(const ll_disk *disk, const char *absolute) {
    size_t length = strlen(disk->root) - 1;
    if (strncmp(absolute, disk->root, length) != 0) return NULL;
    if (absolute[length] == '\0') return "";
    return absolute[length] == '/' ? absolute + length + 1 : NULL;
}

static int resolve(const ll_disk *disk, const char *path, char real[PATH_MAX]) {
    char joined[PATH_MAX];
    if (snprintf(joined, sizeof joined, "%s%s", disk->root, path) >= PATH_MAX) return ENAMETOOLONG;
    if (!realpath(joined, real)) return errno;
    return ll_disk_within(disk, real) ? 0 : OUTSIDE_ROOT;
}

/* --- Reading --- */

static int open_regular(const ll_disk *disk, const char *path, ll_disk_file *file) {
    char real[PATH_MAX];
    int cause = resolve(disk, path, real);
    if (cause) return cause;
    if (!ll_copy_text(file->target.text, sizeof file->target.text, ll_disk_within(disk, real)))
        return ENAMETOOLONG;

    /* Without O_NONBLOCK, opening a named pipe waits for a writer. */
    file->descriptor = open(real, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    if (file->descriptor < 0) return errno;
    struct stat status;
    if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(file->descriptor);
        return NOT_REGULAR;
    }
    file->size = (uint64_t)status.st_size;
    return 0;
}

bool ll_disk_open_file(const ll_disk *disk, const char *path, ll_disk_file *file, ll_error *error) {
    *file = (ll_disk_file){.descriptor = -1};
    file->cause = open_regular(disk, path, file);
    return !file->cause || fail(error, "read", path, file->cause);
}

/* The file may grow or shrink meanwhile, so its size is only a first guess. */
static int read_all(const ll_disk_file *file, ll_text *content) {
    if (file->size > LL_FILE_BYTES_MAX) return EFBIG;
    size_t start = content->size;
    for (size_t expected = start + (size_t)file->size;;) {
        /* One byte to spare finds the end without moving all that was read. */
        size_t before = content->size;
        size_t room = before <= expected ? expected - before + 1 : READ_BYTES;
        ssize_t count = read(file->descriptor, ll_text_extend(content, room), room);
        int cause = count < 0 ? errno : 0;
        ll_text_truncate(content, before + (count > 0 ? (size_t)count : 0));
        if (count == 0) return 0;
        if (cause && cause != EINTR) return cause;
        if (content->size - start > LL_FILE_BYTES_MAX) return EFBIG;
    }
}

static bool host_read(void *context, const char *path, ll_text *content, ll_error *error) {
    ll_disk_file file;
    const ll_disk *disk = context;
    if (!ll_disk_open_file(disk, path, &file, error))
        return file.cause == ENOENT && ll_error_other_case(error, &disk->host, path);
    size_t start = content->size;
    int cause = read_all(&file, content);
    close(file.descriptor);
    if (!cause) return true;
    ll_text_truncate(content, start);
    if (cause != EFBIG) return fail(error, "read", path, cause);
    return ll_fail(error, LL_ERROR_LIMIT, "cannot read %s: it is larger than %zu MiB", path,
                   LL_FILE_BYTES_MAX >> 20);
}

static bool host_exists(void *context, const char *path) {
    char real[PATH_MAX];
    struct stat status;
    return resolve(context, path, real) == 0 && stat(real, &status) == 0 && S_ISREG(status.st_mode);
}

/* A symlink to a folder is left out, since it may lead round in a circle. */
static bool visit_entry(void *disk, const char *folder, DIR *stream, const char *name,
                        ll_folder_entry_fn *visit, void *visitor) {
    struct stat status;
    if (name[0] == '.' || fstatat(dirfd(stream), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    ll_path path;
    ll_error ignored;
    bool listed = S_ISLNK(status.st_mode)
                      ? ll_path_join(&path, folder, name, &ignored) && host_exists(disk, path.text)
                      : S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
    return !listed || visit(visitor, name, S_ISDIR(status.st_mode));
}

static bool host_list(void *context, const char *folder, ll_folder_entry_fn *visit, void *visitor,
                      ll_error *error) {
    char real[PATH_MAX];
    int cause = resolve(context, folder, real);
    if (!cause && ll_path_is_hidden(ll_disk_within(context, real))) cause = EACCES;
    DIR *stream = cause ? NULL : opendir(real);
    if (!stream) return fail(error, "list", *folder ? folder : ".", cause ? cause : errno);
    const struct dirent *entry = readdir(stream);
    while (entry && visit_entry(context, folder, stream, entry->d_name, visit, visitor))
        entry = readdir(stream);
    closedir(stream);
    return true;
}

static uint64_t host_random(void *context) {
    (void)context;
    uint64_t value;
    if (getentropy(&value, sizeof value) == 0) return value;
    /* Ids and temporary names need to be distinct, not secret. */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ll_hash_mix(ll_hash_mix((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec),
                       (uint64_t)getpid());
}

bool ll_disk_open(ll_disk *disk, const char *root, ll_error *error) {
    const char *verb = "use the project root";
    disk->host = (ll_host){.context = disk,
                           .read = host_read,
                           .exists = host_exists,
                           .random = host_random,
                           .list = host_list};
    struct stat status;
    if (!realpath(root, disk->root) || stat(disk->root, &status) != 0)
        return fail(error, verb, root, errno);
    if (!S_ISDIR(status.st_mode)) return fail(error, verb, root, ENOTDIR);
    size_t length = strlen(disk->root);
    if (length + 2 > sizeof disk->root) return fail(error, verb, root, ENAMETOOLONG);
    if (disk->root[length - 1] != '/') memcpy(disk->root + length, "/", 2);
    return true;
}

/* --- Writing --- */

/* Opens the folder at `path`, making it and those above it where they are missing. */
static int open_folder(const ll_disk *disk, const char *path, int *folder) {
    char real[PATH_MAX];
    int cause = resolve(disk, path, real);
    if (cause == ENOENT && *path) {
        ll_path above;
        ll_path_folder(&above, path);
        int parent = -1;
        if ((cause = open_folder(disk, above.text, &parent))) return cause;
        if (mkdirat(parent, ll_path_name(path), 0777) != 0) cause = errno;
        fsync(parent);
        close(parent);
        if (!cause) cause = resolve(disk, path, real);
    }
    if (cause) return cause;
    if (ll_path_is_hidden(ll_disk_within(disk, real)) && !ll_path_is_hidden(path)) return DISGUISED;
    *folder = open(real, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return *folder < 0 ? errno : 0;
}

int ll_disk_open_for_writing(const ll_disk *disk, const char *path, ll_error *error) {
    ll_path above;
    ll_path_folder(&above, path);
    int folder = -1, descriptor = -1;
    int cause = open_folder(disk, above.text, &folder);
    if (!cause) {
        descriptor =
            openat(folder, ll_path_name(path),
                   O_RDWR | O_CREAT | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC, 0666);
        if (descriptor < 0) cause = errno == ELOOP ? NOT_REGULAR : errno;
        close(folder);
    }
    struct stat status;
    if (!cause && (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)))
        cause = NOT_REGULAR;
    if (!cause) return descriptor;
    if (descriptor >= 0) close(descriptor);
    fail(error, "write", path, cause);
    return -1;
}

/* `old` is the file being replaced, or NULL. */
static int fill(int descriptor, const ll_text *content, const struct stat *old) {
    if (old) {
        /* Only root may give a file away, and some file systems have no modes. Save regardless. */
        (void)!fchown(descriptor, old->st_uid, old->st_gid);
        (void)!fchmod(descriptor, old->st_mode & 0777);
    }
    for (size_t done = 0; done < content->size;) {
        ssize_t count = write(descriptor, content->data + done, content->size - done);
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) done += (size_t)count;
    }
    return fsync(descriptor) == 0 ? 0 : errno;
}

/* The last look before a file is replaced. One that is gone has nothing to lose. */
static int check_unchanged(int folder, const char *name, uint64_t expected) {
    if (!expected) return 0;
    ll_disk_file file = {.descriptor =
                             openat(folder, name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC)};
    if (file.descriptor < 0) return errno == ENOENT ? 0 : errno;
    ll_text content = {0};
    int cause = read_all(&file, &content);
    close(file.descriptor);
    if (!cause && ll_hash_bytes(ll_text_string(&content), content.size) != expected)
        cause = CHANGED;
    ll_text_free(&content);
    return cause;
}

/* A file on its way to its place. It is locked for as long as its writer lives. */
typedef struct draft {
    int descriptor;
    char name[sizeof ".livelink-0123456789abcdef.tmp"];
    bool is_named;
} draft;

static void remove_if_abandoned(int folder, const char *name) {
    int descriptor = openat(folder, name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return;
    if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) unlinkat(folder, name, 0);
    close(descriptor);
}

/* Those of a writer that was killed. */
static void remove_abandoned_drafts(int folder) {
    int own = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = own < 0 ? NULL : fdopendir(own);
    if (!stream && own >= 0) close(own);
    if (!stream) return;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (fnmatch(".livelink-????????????????.tmp", entry->d_name, 0) == 0)
            remove_if_abandoned(folder, entry->d_name);
    closedir(stream);
}

/* Where the system allows, it has no name until it is whole, so that a kill leaves nothing. */
static int begin_draft(int folder, draft *self) {
    snprintf(self->name, sizeof self->name, ".livelink-%016" PRIx64 ".tmp", host_random(NULL));
    bool can_name_later = access("/proc/self/fd", X_OK) == 0;
    self->descriptor =
        can_name_later ? openat(folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    self->is_named = self->descriptor < 0;
    if (self->is_named)
        self->descriptor =
            openat(folder, self->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (self->descriptor < 0) return errno;
    flock(self->descriptor, LOCK_EX);
    return 0;
}

static int place_draft(int folder, const draft *self, const char *name) {
    char handle[sizeof "/proc/self/fd/2147483647"];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", self->descriptor);
    if (!self->is_named && linkat(AT_FDCWD, handle, folder, self->name, AT_SYMLINK_FOLLOW) != 0)
        return errno;
    return renameat(folder, self->name, folder, name) == 0 ? 0 : errno;
}

static int replace(int folder, const char *name, const ll_save_file *file) {
    struct stat old;
    bool exists = fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) == 0;
    if (exists && !S_ISREG(old.st_mode)) return NOT_REGULAR;
    /* A rename would succeed on a read-only file, which is how some version control marks a lock.
     */
    if (exists && faccessat(folder, name, W_OK, 0) != 0) return errno;

    draft next;
    int cause = begin_draft(folder, &next);
    if (cause) return cause;
    cause = fill(next.descriptor, &file->content, exists ? &old : NULL);
    if (!cause) cause = check_unchanged(folder, name, file->replaces);
    if (!cause) cause = place_draft(folder, &next, name);
    if (cause) unlinkat(folder, next.name, 0);
    close(next.descriptor);
    if (cause) return cause;
    remove_abandoned_drafts(folder);
    /* EINVAL: this file system cannot sync a folder. */
    return fsync(folder) == 0 || errno == EINVAL ? 0 : errno;
}

/* Of a file that was never read as a scene, all that has been checked is its name. */
static bool is_disguised(const char *path, const char *target) {
    return (ll_path_is_hidden(target) && !ll_path_is_hidden(path)) ||
           (strcmp(ll_path_name(path), ll_path_name(target)) != 0 &&
            !ll_path_has_extension(target, ".scene.json"));
}

static int write_file(const ll_disk *disk, const ll_save_file *file) {
    const char *path = file->path.text;
    /* Replace what a symlink leads to, not the link. */
    char real[PATH_MAX];
    int cause = resolve(disk, path, real);
    if (cause && cause != ENOENT) return cause;
    const char *target = cause ? path : ll_disk_within(disk, real);
    if (strlen(target) >= LL_PATH_BYTES_MAX) return ENAMETOOLONG;
    if (!file->replaces && is_disguised(path, target)) return DISGUISED;

    ll_path above;
    ll_path_folder(&above, target);
    int folder = -1;
    if ((cause = open_folder(disk, above.text, &folder))) return cause;
    cause = replace(folder, ll_path_name(target), file);
    close(folder);
    return cause;
}

uint32_t ll_disk_save(const ll_disk *disk, const ll_save *save, ll_error *error) {
    for (uint32_t i = 0; i < save->files.count; i++) {
        const ll_save_file *file = &save->files.items[i];
        int cause = write_file(disk, file);
        if (cause) {
            fail(error, "write", file->name.text, cause);
            return i;
        }
    }
    return save->files.count;
}
