#include "server/journal/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/user_files.h"
#include "world/base/hash.h"
#include "world/import/import.h"

#define FOLDER ".livelink"
#define LOCK ".lock"

enum { LOCK_ATTEMPTS_MAX = 8 };

static void follow_links(const ll_disk *disk, const char *scene, ll_path *real) {
    ll_disk_file file;
    ll_error ignored;
    bool exists = ll_disk_open_file(disk, scene, &file, &ignored);
    if (exists) close(file.descriptor);
    ll_copy_text(real->text, sizeof real->text, exists ? file.target.text : "");
}

/* With a folder for each folder of scenes. */
static void find_state_folder(ll_shelf *shelf) {
    ll_path folder;
    ll_text text = {0};
    ll_path_folder(&folder, shelf->scene.text);
    ll_text_printf(&text, "%s%s", shelf->disk->root, folder.text);
    uint64_t key = ll_hash_bytes(text.data, text.size - (text.data[text.size - 1] == '/'));
    ll_text_truncate(&text, 0);
    if (ll_user_state_folder(&text)) ll_text_printf(&text, "/%016" PRIx64, key);
    if (!ll_copy_text(shelf->away.text, sizeof shelf->away.text, text.data))
        shelf->away.text[0] = '\0';
    ll_text_free(&text);
}

void ll_shelf_init(ll_shelf *shelf, const ll_disk *disk, const char *scene) {
    *shelf = (ll_shelf){.disk = disk, .folder = -1, .lock = -1};
    follow_links(disk, scene, &shelf->scene);
    const char *name = ll_path_name(shelf->scene.text);
    if (!ll_copy_text(shelf->stem, sizeof shelf->stem, name))
        snprintf(shelf->stem, sizeof shelf->stem, "%016" PRIx64, ll_hash_text(name));
    if (ll_import_handles(scene) && shelf->scene.text[0] &&
        !ll_shelf_may_create(disk, shelf->scene.text))
        find_state_folder(shelf);
}

bool ll_shelf_is_for(const ll_shelf *shelf, const char *scene) {
    ll_path real;
    follow_links(shelf->disk, scene, &real);
    return strcmp(real.text, shelf->scene.text) == 0;
}

ll_shelf_name ll_shelf_name_of(const ll_shelf *shelf, const char *suffix) {
    ll_shelf_name name;
    snprintf(name.text, sizeof name.text, "%s%s", shelf->stem, suffix);
    return name;
}

void ll_shelf_path(const ll_shelf *shelf, const char *suffix, ll_path *path) {
    ll_text text = {0};
    ll_text_append(&text, shelf->scene.text,
                   (size_t)(ll_path_name(shelf->scene.text) - shelf->scene.text));
    if (shelf->away.text[0]) ll_text_truncate(&text, 0);
    ll_text_printf(&text, "%s/%s%s", shelf->away.text[0] ? shelf->away.text : FOLDER, shelf->stem,
                   suffix);
    ll_copy_text(path->text, sizeof path->text, text.data);
    ll_text_free(&text);
}

int ll_shelf_open(const ll_shelf *shelf, const char *suffix, int flags, int *descriptor) {
    *descriptor = openat(shelf->folder, ll_shelf_name_of(shelf, suffix).text,
                         flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    return *descriptor < 0 ? errno : 0;
}

void ll_shelf_remove(const ll_shelf *shelf, const char *suffix) {
    unlinkat(shelf->folder, ll_shelf_name_of(shelf, suffix).text, 0);
}

int ll_shelf_sync(const ll_shelf *shelf) {
    /* EINVAL: this file system cannot sync a folder. */
    return fsync(shelf->folder) == 0 || errno == EINVAL ? 0 : errno;
}

int ll_write_at(int descriptor, const char *data, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(descriptor, data + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) done += (size_t)count;
    }
    return 0;
}

static void close_if_open(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

/* Root could write there all the same, but a folder without write bits is not meant for that. */
static int check_writable(int folder) {
    struct stat status;
    if (fstat(folder, &status) != 0) return errno;
    if (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))) return EROFS;
    return faccessat(folder, ".", W_OK, AT_EACCESS) == 0 ? 0 : errno;
}

/* It may open the folder and still fail, if that is read-only. */
static int open_parent(const ll_disk *disk, const char *scene, int *parent) {
    ll_path above;
    ll_path_folder(&above, scene);
    ll_text path = {0};
    ll_text_printf(&path, "%s%s", disk->root, above.text);
    *parent = open(path.data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int cause = *parent < 0 ? errno : check_writable(*parent);
    ll_text_free(&path);
    return cause;
}

bool ll_shelf_may_create(const ll_disk *disk, const char *scene) {
    int parent = -1;
    int cause = open_parent(disk, scene, &parent);
    close_if_open(&parent);
    return !cause;
}

static void hide_from_git(const ll_shelf *shelf) {
    int file = openat(shelf->folder, ".gitignore", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return;
    if (ll_write_at(file, "*\n", 2, 0) != 0) unlinkat(shelf->folder, ".gitignore", 0);
    close(file);
}

static int open_state_folder(ll_shelf *shelf) {
    int cause = ll_user_folder_open(shelf->away.text, &shelf->folder);
    return cause ? cause : check_writable(shelf->folder);
}

static int open_folder(ll_shelf *shelf) {
    close_if_open(&shelf->folder);
    if (!shelf->scene.text[0]) return ENOENT;
    if (shelf->away.text[0]) return open_state_folder(shelf);
    int parent = -1;
    int cause = open_parent(shelf->disk, shelf->scene.text, &parent);
    if (parent < 0) return cause;

    if (!cause && mkdirat(parent, FOLDER, 0777) == 0)
        fsync(parent);
    else if (!cause && errno != EEXIST)
        cause = errno;
    shelf->folder = openat(parent, FOLDER, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (!cause) cause = shelf->folder < 0 ? errno : check_writable(shelf->folder);
    close(parent);
    if (!cause) hide_from_git(shelf);
    return cause;
}

/* A holder removes the file as it leaves, so a lock on a file that has lost its name is none. */
static bool holds_lock(const ll_shelf *shelf) {
    struct stat held;
    struct stat named;
    return shelf->lock >= 0 && fstat(shelf->lock, &held) == 0 &&
           fstatat(shelf->folder, ll_shelf_name_of(shelf, LOCK).text, &named,
                   AT_SYMLINK_NOFOLLOW) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* A file system without locks gets none: refusing every edit there would be worse. */
static int try_lock(ll_shelf *shelf, int flags, int kind) {
    close_if_open(&shelf->lock);
    int cause = ll_shelf_open(shelf, LOCK, flags, &shelf->lock);
    if (cause || flock(shelf->lock, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK) return cause;
    ssize_t size = pread(shelf->lock, shelf->holder, sizeof shelf->holder - 1, 0);
    shelf->holder[size > 0 ? size : 0] = '\0';
    shelf->holder[strcspn(shelf->holder, "\n")] = '\0';
    close_if_open(&shelf->lock);
    return EWOULDBLOCK;
}

static int take_lock(ll_shelf *shelf, const char *holder) {
    for (int attempt = 0; !holds_lock(shelf); attempt++) {
        int cause =
            attempt < LOCK_ATTEMPTS_MAX ? try_lock(shelf, O_RDWR | O_CREAT, LOCK_EX) : EBUSY;
        if (cause) return cause;
        /* On a full disk the lock holds all the same, without saying whose it is. */
        if (ftruncate(shelf->lock, 0) == 0) ll_write_at(shelf->lock, holder, strlen(holder), 0);
    }
    return 0;
}

int ll_shelf_take(ll_shelf *shelf, const char *holder) {
    int cause = open_folder(shelf);
    if (!cause) cause = take_lock(shelf, holder);
    shelf->writable = !cause;
    if (!cause || cause == EWOULDBLOCK || shelf->folder < 0 || shelf->lock >= 0) return cause;
    if (try_lock(shelf, O_RDONLY, LOCK_SH) == EWOULDBLOCK) cause = EWOULDBLOCK;
    close_if_open(&shelf->lock);
    return cause;
}

void ll_shelf_leave(ll_shelf *shelf) {
    if (shelf->writable && holds_lock(shelf)) ll_shelf_remove(shelf, LOCK);
    close_if_open(&shelf->lock);
    close_if_open(&shelf->folder);
}
