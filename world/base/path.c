/* A folded path has no empty or "." names, and ".." only at its front. */
#include "world/base/path.h"

#include <string.h>

#include "world/base/text.h"
#include "world/base/utf8.h"

static bool is_absolute(const char *path) {
    char drive = ll_ascii_lower(path[0]);
    if (drive >= 'a' && drive <= 'z' && path[1] == ':') path += 2;
    return *path == '/' || *path == '\\';
}

static bool leads_up(const char *path) {
    return strcmp(path, "..") == 0 || strncmp(path, "../", 3) == 0;
}

static void add_name(ll_text *folded, const char *name, size_t size) {
    if (size == 0 || (size == 1 && name[0] == '.')) return;
    const char *last = ll_path_name(ll_text_string(folded));
    if (size == 2 && name[0] == '.' && name[1] == '.' && *last && !leads_up(last)) {
        size_t start = folded->size - strlen(last);
        ll_text_truncate(folded, start > 1 ? start - 1 : start); /* A leading slash stays. */
        return;
    }
    if (*last) ll_text_char(folded, '/');
    ll_text_append(folded, name, size);
}

static void add_names(ll_text *folded, const char *path) {
    while (*path) {
        size_t size = strcspn(path, "/\\");
        add_name(folded, path, size);
        path += size + (path[size] != '\0');
    }
}

bool ll_path_join(ll_path *joined, const char *folder, const char *relative, ll_error *error) {
    if (!*relative) return ll_fail(error, LL_ERROR_FILE, "the path is empty");
    if (is_absolute(relative)) {
        return ll_fail(error, LL_ERROR_FILE, "\"%s\" is an absolute path; give a relative one",
                       relative);
    }
    ll_text folded = {0};
    if (*folder == '/') ll_text_char(&folded, '/');
    add_names(&folded, folder);
    add_names(&folded, relative);
    bool fits = ll_copy_text(joined->text, sizeof joined->text, ll_text_string(&folded));
    ll_text_free(&folded);
    return fits ||
           ll_fail(error, LL_ERROR_FILE, "the path is longer than %d bytes", LL_PATH_BYTES_MAX - 1);
}

bool ll_path_resolve(ll_path *resolved, const char *folder, const char *relative, ll_error *error) {
    ll_path joined = {""};
    if (!ll_path_join(&joined, folder, relative, error)) return false;
    if (leads_up(joined.text)) {
        return ll_fail(error, LL_ERROR_FILE, "\"%s\" is outside the project root", relative);
    }
    *resolved = joined;
    return true;
}

static const char *after_first_name(const char *path) {
    path += strcspn(path, "/");
    return path + (*path == '/');
}

bool ll_path_relative(ll_path *relative, const char *folder, const char *target) {
    while (*folder) {
        size_t size = strcspn(folder, "/");
        if (strcspn(target, "/") != size || memcmp(folder, target, size) != 0) break;
        folder = after_first_name(folder);
        target = after_first_name(target);
    }
    ll_text path = {0};
    for (; *folder; folder = after_first_name(folder))
        add_names(&path, "..");
    add_names(&path, target);
    bool fits = ll_copy_text(relative->text, sizeof relative->text, path.size ? path.data : ".");
    ll_text_free(&path);
    return fits;
}

void ll_path_folder(ll_path *folder, const char *path) {
    size_t size = (size_t)(ll_path_name(path) - path);
    if (size > 1) size--; /* The folder of "/a" is "/". */
    ll_copy_text(folder->text, size < sizeof folder->text ? size + 1 : sizeof folder->text, path);
}

const char *ll_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool ll_path_has_extension(const char *path, const char *extension) {
    if (*extension == '.') extension++;
    size_t path_size = strlen(path), size = strlen(extension);
    if (path_size <= size || path[path_size - size - 1] != '.') return false;
    for (size_t i = 0; i < size; i++) {
        if (ll_ascii_lower(path[path_size - size + i]) != ll_ascii_lower(extension[i]))
            return false;
    }
    return true;
}

bool ll_path_is_hidden(const char *path) {
    for (const char *name = path; *name; name += strspn(name, "/")) {
        size_t size = strcspn(name, "/");
        if (name[0] == '.' && size > 1 && !(size == 2 && name[1] == '.')) return true;
        name += size;
    }
    return false;
}

bool ll_path_resolve_new(ll_path *resolved, const char *folder, const char *relative,
                         ll_error *error) {
    ll_path folded = {0};
    if (!ll_path_join(&folded, "", relative, error)) return false;
    if (ll_path_is_hidden(folded.text))
        return ll_fail(error, LL_ERROR_FILE,
                       "cannot write \"%s\": neither its name nor a folder's may start with a dot",
                       relative);
    return ll_path_resolve(resolved, folder, relative, error);
}
