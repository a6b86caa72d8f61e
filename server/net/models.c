#include "server/net/models.h"

#include <stdlib.h>

#include "world/import/import.h"

typedef struct candidate {
    const char *model;
    size_t likeness; /* How much of its path it shares with the file that is sought. */
} candidate;

typedef struct search {
    const char *path;
    bool found;
} search;

void ll_models_list(ll_models *models, const ll_assets *assets) {
    LL_MAP_EACH (entry, &assets->paths) {
        const char *path = entry->pointer;
        if (ll_import_is_gltf(path)) ll_text_append(&models->paths, path, strlen(path) + 1);
    }
}

static int likeliest_first(const void *a, const void *b) {
    size_t first = ((const candidate *)a)->likeness, second = ((const candidate *)b)->likeness;
    return (first < second) - (first > second);
}

static void compare_part(void *context, const char *part) {
    search *sought = context;
    sought->found |= strcmp(part, sought->path) == 0;
}

bool ll_models_use(const ll_models *models, const ll_host *host, const char *path) {
    LL_VEC(candidate) candidates = {0};
    for (size_t at = 0; at < models->paths.size; at += strlen(models->paths.data + at) + 1) {
        candidate next = {models->paths.data + at, 0};
        while (path[next.likeness] && path[next.likeness] == next.model[next.likeness])
            next.likeness++;
        ll_vec_push(&candidates, next);
    }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof(candidate), likeliest_first);
    search sought = {path, false};
    for (uint32_t i = 0; i < candidates.count && !sought.found; i++)
        ll_import_parts(host, candidates.items[i].model, compare_part, &sought);
    ll_vec_free(&candidates);
    return sought.found;
}

void ll_models_free(ll_models *models) {
    ll_text_free(&models->paths);
}
