#include "server/modules/modules.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "world/base/error.h"
#include "world/base/hash.h"

uint64_t ll_module_file_stamp(const ll_module_file *file) {
    struct stat status;
    if (stat(file->path.data, &status) != 0) return 0;
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    return ll_hash_bytes(facts, sizeof facts);
}

static void forget_names(ll_module_file *file) {
    ll_text_free(&file->name);
    ll_text_free(&file->path);
}

static bool add_file(ll_modules *modules, const char *name, ll_error *error) {
    if (modules->count == LL_MODULES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "at most %d are allowed", LL_MODULES_MAX);
    ll_module_file *file = &modules->files[modules->count];
    char here[PATH_MAX];
    if (name[0] != '/' && getcwd(here, sizeof here)) ll_text_printf(&file->path, "%s/", here);
    ll_text_printf(&file->path, "%s", name);
    ll_text_add(&file->name, name);
    file->tried = ll_module_file_stamp(file);
    if (!ll_library_open(&file->library, file->path.data, error)) {
        forget_names(file);
        return false;
    }
    modules->builds[modules->count++] = file->library.build;
    return true;
}

ll_modules *ll_modules_open(const char *const *paths, ll_error *error) {
    ll_modules *modules = ll_alloc(sizeof *modules);
    for (; paths && *paths; paths++) {
        if (add_file(modules, *paths, error)) continue;
        ll_error_prepend(error, "cannot load the module %s: ", *paths);
        ll_modules_close(modules);
        return NULL;
    }
    return modules;
}

void ll_modules_close(ll_modules *modules) {
    while (modules && modules->count > 0) {
        ll_module_file *file = &modules->files[--modules->count];
        ll_library_close(&file->library);
        forget_names(file);
    }
    ll_free(modules);
}
