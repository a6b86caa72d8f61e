/* Files are kept by the hash of their path. */
#include "tests/unit/support/memory_host.h"

#include <string.h>

#include "tests/unit/support/random.h"
#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/map.h"

typedef struct memory_host {
    ll_host host;
    ll_map files; /* To ll_text. */
    test_random random;
} memory_host;

static ll_text *find_file(const memory_host *memory, const char *path) {
    return ll_map_get(&memory->files, ll_hash_text(path));
}

static void free_file(ll_text *file) {
    if (file) ll_text_free(file);
    ll_free(file);
}

static bool read_file(void *context, const char *path, ll_text *content, ll_error *error) {
    const ll_text *file = find_file(context, path);
    if (!file) {
        ll_fail(error, LL_ERROR_FILE, "cannot read \"%s\": no such file or directory", path);
        return ll_error_in_file(error, path);
    }
    ll_text_append(content, file->data, file->size);
    return true;
}

static bool file_exists(void *context, const char *path) {
    return find_file(context, path) != NULL;
}

static uint64_t next_random(void *context) {
    memory_host *memory = context;
    return test_next(&memory->random);
}

ll_host *memory_host_create(void) {
    memory_host *memory = ll_alloc(sizeof *memory);
    memory->host = (ll_host){
        .context = memory, .read = read_file, .exists = file_exists, .random = next_random};
    memory->random = (test_random){1};
    return &memory->host;
}

void memory_host_destroy(ll_host *host) {
    if (!host) return;
    memory_host *memory = host->context;
    LL_MAP_EACH (entry, &memory->files)
        free_file(entry->pointer);
    ll_map_free(&memory->files);
    ll_free(memory);
}

void memory_host_put(ll_host *host, const char *path, const char *text) {
    memory_host_put_bytes(host, path, text, strlen(text));
}

void memory_host_put_bytes(ll_host *host, const char *path, const void *data, size_t size) {
    memory_host *memory = host->context;
    ll_text *file = ll_alloc(sizeof *file);
    ll_text_append(file, data, size);
    free_file(find_file(memory, path));
    ll_map_put(&memory->files, ll_hash_text(path), file);
}

void memory_host_remove(ll_host *host, const char *path) {
    memory_host *memory = host->context;
    free_file(find_file(memory, path));
    ll_map_remove(&memory->files, ll_hash_text(path));
}
