#include "world/base/letter_case.h"

#include <string.h>

#include "world/base/error.h"
#include "world/base/utf8.h"

/* One name in a path, which is respelled in place. */
typedef struct step {
    char *name;
    size_t size;
    bool is_folder, found;
    ll_path wanted;
} step;

/* An exact match wins, and else the first in byte order, whatever the order of the listing. */
static bool consider(void *context, const char *name, bool is_folder) {
    step *self = context;
    if (is_folder != self->is_folder || strlen(name) != self->size) return true;
    for (size_t i = 0; i < self->size; i++)
        if (ll_ascii_lower(name[i]) != ll_ascii_lower(self->name[i])) return true;
    bool exact = memcmp(name, self->wanted.text, self->size) == 0;
    if (exact || !self->found || memcmp(name, self->name, self->size) < 0)
        memcpy(self->name, name, self->size);
    self->found = true;
    return !exact;
}

bool ll_find_other_case(const ll_host *host, const char *path, ll_path *found) {
    host = ll_host_plain(host);
    if (!host->list || !ll_copy_text(found->text, sizeof found->text, path)) return false;
    ll_path folder = {0};
    for (char *name = found->text;;) {
        step next = {name, .size = strcspn(name, "/")};
        next.is_folder = name[next.size] == '/';
        memcpy(next.wanted.text, name, next.size);
        ll_error ignored;
        if (!host->list(host->context, folder.text, consider, &next, &ignored) || !next.found)
            return false;
        if (!next.is_folder) return strcmp(found->text, path) != 0;
        memcpy(folder.text, found->text, (size_t)(name - found->text) + next.size);
        name += next.size + 1;
    }
}

bool ll_error_other_case(ll_error *error, const ll_host *host, const char *path) {
    ll_path found;
    return ll_find_other_case(host, path, &found) &&
           ll_error_append(error, LL_OTHER_CASE, found.text);
}
