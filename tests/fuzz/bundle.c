#include "tests/fuzz/bundle.h"

#include <stdio.h>

#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/map.h"

ll_span span_cut(ll_span *rest, const char *separator) {
    const char *found = memmem(rest->data, rest->size, separator, strlen(separator));
    ll_span before = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    size_t taken = before.size + (found ? strlen(separator) : 0);
    *rest = (ll_span){rest->data + taken, rest->size - taken};
    return before;
}

static bundled_file *find(const bundle *self, const char *path) {
    LL_VEC_EACH (bundled_file, file, &self->files)
        if (strcmp(file->path.text, path) == 0) return file;
    return NULL;
}

static bool read_file(void *context, const char *path, ll_text *content, ll_error *error) {
    const bundled_file *file = find(context, path);
    if (file) ll_text_append(content, file->content.data, file->content.size);
    return file || ll_fail(error, LL_ERROR_FILE, "cannot read \"%s\": no such file", path) ||
           ll_error_in_file(error, path);
}

static bool file_exists(void *context, const char *path) {
    return find(context, path) != NULL;
}

static uint64_t draw(void *context) {
    bundle *self = context;
    self->draws++;
    return ll_hash_bytes(&self->draws, sizeof self->draws);
}

static bool list_folder(void *context, const char *folder, ll_folder_entry_fn *visit, void *visitor,
                        ll_error *error) {
    const bundle *self = context;
    size_t length = strlen(folder);
    ll_map seen = {0};
    bool found = length == 0;
    LL_VEC_EACH (const bundled_file, file, &self->files) {
        const char *path = file->path.text;
        if (length && (strncmp(path, folder, length) != 0 || path[length] != '/')) continue;
        found = true;
        ll_path name;
        ll_copy_text(name.text, sizeof name.text, path + length + (length > 0));
        char *slash = strchr(name.text, '/');
        if (slash) *slash = '\0';
        uint64_t key = ll_hash_text(name.text);
        if (name.text[0] == '.' || !name.text[0] || ll_map_find(&seen, key)) continue;
        ll_map_insert(&seen, key);
        if (!visit(visitor, name.text, slash != NULL)) break;
    }
    ll_map_free(&seen);
    return found || ll_fail(error, LL_ERROR_FILE, "cannot list \"%s\": no such folder", folder);
}

void bundle_put(bundle *self, const char *path, ll_span content) {
    bundled_file *file = find(self, path);
    if (!file) {
        ll_vec_push(&self->files, (bundled_file){0});
        file = &self->files.items[self->files.count - 1];
        ll_copy_text(file->path.text, sizeof file->path.text, path);
    }
    ll_text_truncate(&file->content, 0);
    ll_text_append(&file->content, content.data, content.size);
}

void bundle_open(bundle *self, const char *first_path, ll_span input) {
    *self = (bundle){.host = {.context = self,
                              .read = read_file,
                              .exists = file_exists,
                              .random = draw,
                              .list = list_folder}};
    bundle_put(self, first_path, span_cut(&input, "\n==> "));
    while (input.size) {
        ll_span name = span_cut(&input, " <==\n");
        ll_path path;
        (void)snprintf(path.text, sizeof path.text, "%.*s", (int)name.size, name.data);
        bundle_put(self, path.text, span_cut(&input, "\n==> "));
    }
}

void bundle_close(bundle *self) {
    LL_VEC_EACH (bundled_file, file, &self->files)
        ll_text_free(&file->content);
    ll_vec_free(&self->files);
}
