#include "tests/unit/support/memory_store.h"

static void add(ll_text *to, const ll_text *from) {
    ll_text_append(to, ll_text_string(from), from->size);
}

static void notify(void *context, const char *message) {
    ll_text_printf(&((memory_store *)context)->said, "%s\n", message);
}

static void *open_file(void *context, const char *scene, ll_text *content, ll_error *error) {
    (void)scene, (void)error;
    add(content, &((memory_store *)context)->content);
    return context;
}

static bool is_for(void *file, const char *scene) {
    (void)file, (void)scene;
    return true;
}

static void close_file(void *file) {
    (void)file;
}

static bool sound(void *file, ll_error *error) {
    (void)file, (void)error;
    return true;
}

static uint64_t unsynced(void *file) {
    (void)file;
    return 0;
}

static bool has_room(const memory_store *memory, ll_error *error) {
    return !memory->full || ll_fail(error, LL_ERROR_FILE, "no space left on device");
}

static bool append(void *file, const ll_text *bytes, ll_error *error) {
    memory_store *memory = file;
    if (!has_room(memory, error)) return false;
    add(&memory->content, bytes);
    if (memory->content.size > memory->largest) memory->largest = memory->content.size;
    return true;
}

static bool clear(void *file, ll_error *error) {
    (void)error;
    ll_text_free(&((memory_store *)file)->content);
    return true;
}

static bool replace(void *file, const ll_text *content, ll_error *error) {
    return has_room(file, error) && clear(file, error) && append(file, content, error);
}

static bool compact(void *file, const ll_text *content) {
    ll_error ignored;
    return replace(file, content, &ignored);
}

static bool keep(void *file, const ll_text *content, ll_path *path, ll_error *error) {
    memory_store *memory = file;
    if (!has_room(memory, error)) return false;
    ll_text_free(&memory->kept);
    add(&memory->kept, content);
    return ll_copy_text(path->text, sizeof path->text, "kept");
}

void memory_store_init(memory_store *memory) {
    *memory = (memory_store){.store = {memory, notify, open_file, is_for, close_file, sound, append,
                                       unsynced, clear, replace, compact, keep}};
}

void memory_store_free(memory_store *memory) {
    ll_text_free(&memory->content);
    ll_text_free(&memory->kept);
    ll_text_free(&memory->said);
}
