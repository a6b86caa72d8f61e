#include "server/modules/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "world/base/guid.h"
#include "world/base/hash.h"

/* --- The copy --- */

static bool fail_with_errno(ll_error *error) {
    return ll_fail(error, LL_ERROR_FILE, "%s", strerror(errno));
}

static bool copy_bytes(int from, int to, size_t *size, ll_error *error) {
    struct stat status;
    if (fstat(from, &status) != 0) return fail_with_errno(error);
    if (!S_ISREG(status.st_mode)) return ll_fail(error, LL_ERROR_FILE, "not a regular file");
    for (ssize_t sent = 1; sent != 0; *size += (size_t)sent) {
        if (*size > LL_MODULE_BYTES_MAX || status.st_size > LL_MODULE_BYTES_MAX)
            return ll_fail(error, LL_ERROR_LIMIT, "a module may take at most %d MiB",
                           LL_MODULE_BYTES_MAX >> 20);
        if ((sent = sendfile(to, from, NULL, LL_MODULE_BYTES_MAX)) < 0)
            return fail_with_errno(error);
    }
    return true;
}

static bool copy_file(const char *path, int to, size_t *size, ll_error *error) {
    int from = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (from < 0) return fail_with_errno(error);
    bool copied = copy_bytes(from, to, size, error);
    close(from);
    return copied;
}

/* --- Whether it is whole ---
 * The loader maps a file without looking at its size, and the process dies at the first page that
 * is missing. */

static bool lies_within(size_t size, uint64_t offset, uint64_t length) {
    return offset <= size && length <= size - offset;
}

static bool has_its_segments(const char *bytes, size_t size, const ElfW(Ehdr) * header) {
    ElfW(Phdr) segment;
    if (!lies_within(size, header->e_phoff, header->e_phnum * sizeof segment)) return false;
    for (size_t i = 0; i < header->e_phnum; i++) {
        memcpy(&segment, bytes + header->e_phoff + i * sizeof segment, sizeof segment);
        if (!lies_within(size, segment.p_offset, segment.p_filesz)) return false;
    }
    return true;
}

/* The table of sections ends the file, so it also shows up one that was sized before it was filled.
 */
static bool has_its_end(const char *bytes, size_t size, const ElfW(Ehdr) * header) {
    ElfW(Shdr) names;
    if (!lies_within(size, header->e_shoff, header->e_shnum * sizeof names)) return false;
    if (header->e_shstrndx >= header->e_shnum) return true;
    memcpy(&names, bytes + header->e_shoff + header->e_shstrndx * sizeof names, sizeof names);
    return names.sh_type == SHT_STRTAB;
}

static bool check_whole(const char *bytes, size_t size, ll_error *error) {
    const ElfW(Ehdr) *header = (const void *)bytes;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "not a shared library; build it with cc -shared -fPIC");
    if (header->e_ehsize != sizeof *header)
        return ll_fail(error, LL_ERROR_SYNTAX, "it is built for another kind of machine");
    return (has_its_segments(bytes, size, header) && has_its_end(bytes, size, header)) ||
           ll_fail(error, LL_ERROR_SYNTAX, "it is only partly written");
}

static bool inspect_copy(ll_library *library, size_t size, ll_error *error) {
    if (size < sizeof(ElfW(Ehdr)))
        return ll_fail(error, LL_ERROR_SYNTAX, "it is too short for a shared library");
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, library->copy, 0);
    if (bytes == MAP_FAILED) return fail_with_errno(error);
    library->build.hash = ll_hash_bytes(bytes, size);
    bool whole = check_whole(bytes, size, error);
    munmap(bytes, size);
    return whole;
}

/* --- Loading --- */

typedef struct copy_path {
    char text[64];
} copy_path;

/* With the process's number rather than "self", so that a debugger can open it too. */
static copy_path name_copy(const ll_library *library) {
    char process[24] = "";
    copy_path path;
    bool numbered = readlink("/proc/self", process, sizeof process - 1) > 0;
    (void)snprintf(path.text, sizeof path.text, "/proc/%s/fd/%d", numbered ? process : "self",
                   library->copy);
    return path;
}

static bool load_copy(ll_library *library, ll_error *error) {
    copy_path path = name_copy(library);
    library->handle = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
    if (library->handle) return true;
    const char *cause = dlerror();
    size_t length = strlen(path.text);
    if (strncmp(cause, path.text, length) == 0 && cause[length] == ':') cause += length + 2;
    return ll_fail(error, LL_ERROR_FILE, "%s", cause);
}

static bool read_entry(ll_library *library, ll_error *error) {
    const ll_module_entry *entry = dlsym(library->handle, "ll_this_module");
    if (!entry)
        return ll_fail(error, LL_ERROR_INVALID,
                       "it has no entry point; start the module with LL_MODULE(name)");
    if (entry->abi_version != LL_ABI_VERSION)
        return ll_fail(error, LL_ERROR_INVALID,
                       "it is built for ABI version %u, and this livelink has %d; rebuild it with "
                       "this livelink's headers",
                       entry->abi_version, LL_ABI_VERSION);
    if (!entry->name || !ll_id_valid(entry->name) || !entry->declare)
        return ll_fail(error, LL_ERROR_INVALID, "a module's name is 1 to %d of A-Z a-z 0-9 _",
                       LL_ID_BYTES_MAX);
    ll_copy_text(library->build.name, sizeof library->build.name, entry->name);
    library->build.declare = entry->declare;
    return true;
}

bool ll_library_open(ll_library *library, const char *path, ll_error *error) {
    *library = (ll_library){.copy = memfd_create("livelink-module", MFD_CLOEXEC)};
    if (library->copy < 0) return fail_with_errno(error);
    size_t size = 0;
    if (copy_file(path, library->copy, &size, error) && inspect_copy(library, size, error) &&
        load_copy(library, error) && read_entry(library, error))
        return true;
    ll_library_close(library);
    return false;
}

/* Some libraries, many in C++, never unload. The loader would take the next copy that had the same
 * path for that one, so the path is kept in use. */
void ll_library_close(ll_library *library) {
    if (library->handle) dlclose(library->handle);
    void *lingering = dlopen(name_copy(library).text, RTLD_LAZY | RTLD_NOLOAD);
    if (lingering)
        dlclose(lingering);
    else
        close(library->copy);
}
