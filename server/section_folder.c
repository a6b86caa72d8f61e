#include "server/section_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "diff/subscenes/package.h"
#include "world/base/hash.h"

/* Another scene in the folder, another branch or another server may still want a cached file. */
enum { SPARED_SECONDS = 7 * 24 * 60 * 60, KEY_DIGITS = 16 };

static bool read_file(void *context, const char *name, ll_text *content, ll_error *error) {
    const ll_section_folder *folder = context;
    ll_path path;
    return ll_path_join(&path, folder->path.text, name, error) &&
           folder->disk->host.read(folder->disk->host.context, path.text, content, error);
}

/* --- Writing --- */

/* NULL if it is missing, or leads outside the project. */
static DIR *open_folder(const ll_section_folder *folder) {
    char joined[PATH_MAX + LL_PATH_BYTES_MAX], real[PATH_MAX];
    (void)snprintf(joined, sizeof joined, "%s%s", folder->disk->root, folder->path.text);
    return realpath(joined, real) && ll_disk_within(folder->disk, real) ? opendir(real) : NULL;
}

static int write_all(int descriptor, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, data + done, size - done);
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) done += (size_t)count;
    }
    return 0;
}

static void hide_from_git(DIR *stream) {
    int file = openat(dirfd(stream), ".gitignore", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return;
    (void)write_all(file, "*\n", 2);
    close(file);
}

static bool write_file(void *context, const char *name, const ll_text *content, ll_error *error) {
    const ll_section_folder *folder = context;
    const ll_host *host = &folder->disk->host;
    char temporary[sizeof "0123456789abcdef.tmp"];
    (void)snprintf(temporary, sizeof temporary, "%016" PRIx64 ".tmp", host->random(host->context));
    ll_path path;
    if (!ll_path_join(&path, folder->path.text, temporary, error)) return false;
    int descriptor = ll_disk_open_for_writing(folder->disk, path.text, error);
    if (descriptor < 0) return false;
    int cause = write_all(descriptor, content->data, content->size);
    if (close(descriptor) != 0 && !cause) cause = errno;

    DIR *stream = open_folder(folder);
    if (!stream && !cause) cause = ENOENT;
    if (!cause && renameat(dirfd(stream), temporary, dirfd(stream), name) != 0) cause = errno;
    if (stream && cause) unlinkat(dirfd(stream), temporary, 0);
    if (stream && folder->is_cache) hide_from_git(stream);
    if (stream) closedir(stream);
    return !cause || ll_fail(error, LL_ERROR_FILE, "cannot write %s/%s: %s", folder->path.text,
                             name, ll_cause_of(cause).text);
}

/* --- Sweeping --- */

static bool is_ours(const char *name) {
    static const char *const EXTENSIONS[] = {".section", ".ids", ".manifest", ".tmp"};
    for (size_t i = 0; strspn(name, "0123456789abcdef") == KEY_DIGITS && i < LL_COUNT(EXTENSIONS);
         i++)
        if (strcmp(name + KEY_DIGITS, EXTENSIONS[i]) == 0) return true;
    return false;
}

static bool was_used_lately(DIR *stream, const char *name) {
    struct stat status;
    time_t since = time(NULL) - SPARED_SECONDS;
    return fstatat(dirfd(stream), name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
           status.st_atime > since || status.st_mtime > since;
}

static void sweep(void *context, ll_wanted_fn *wanted, void *visitor) {
    const ll_section_folder *folder = context;
    DIR *stream = open_folder(folder);
    if (!stream) return;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (is_ours(entry->d_name) && !wanted(visitor, entry->d_name) &&
            !(folder->is_cache && was_used_lately(stream, entry->d_name)))
            unlinkat(dirfd(stream), entry->d_name, 0);
    closedir(stream);
}

/* --- Builds --- */

typedef struct search {
    uintptr_t address;
    uint64_t hash;
} search;

static bool has_build_id(const char *notes, size_t size) {
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        if (note->n_type == NT_GNU_BUILD_ID) return true;
        at += sizeof *note + (note->n_namesz + 3) / 4 * 4 + (note->n_descsz + 3) / 4 * 4;
    }
    return false;
}

/* The linker's build id where there is one, and otherwise the machine code itself. */
static int look_in(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    search *wanted = context;
    const ElfW(Phdr) *found = NULL, *notes = NULL;
    for (const ElfW(Phdr) *each = object->dlpi_phdr; each < object->dlpi_phdr + object->dlpi_phnum;
         each++) {
        uintptr_t start = object->dlpi_addr + each->p_vaddr;
        if (each->p_type == PT_LOAD && wanted->address - start < each->p_memsz) found = each;
        if (each->p_type == PT_NOTE && has_build_id((const char *)start, each->p_memsz))
            notes = each;
    }
    if (!found) return 0;
    if (notes) found = notes;
    wanted->hash =
        ll_hash_bytes((const void *)(object->dlpi_addr + found->p_vaddr), found->p_filesz);
    return 1;
}

static uint64_t identify(ll_code_fn *code) {
    search wanted = {(uintptr_t)code, (uintptr_t)code};
    dl_iterate_phdr(look_in, &wanted);
    return wanted.hash;
}

void ll_section_folder_init(ll_section_folder *folder, const ll_disk *disk, const char *scene) {
    *folder =
        (ll_section_folder){{folder, folder->path.text, read_file, write_file, sweep, identify},
                            disk,
                            .is_cache = !ll_path_has_extension(scene, LL_PACKAGE_EXTENSION)};
    size_t kept = folder->is_cache ? (size_t)(ll_path_name(scene) - scene)
                                   : strlen(scene) - strlen(LL_PACKAGE_EXTENSION);
    (void)snprintf(folder->path.text, sizeof folder->path.text, "%.*s%s", (int)kept, scene,
                   folder->is_cache ? ".livelink/sections" : ".sections");
}
