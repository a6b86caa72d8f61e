/* Putting a prefab inside a file, unless that would close a loop or nest too deep. */
#include <string.h>

#include "world/base/error.h"
#include "world/scene/census.h"

static bool fail_loop(ll_text *chain, ll_error *error) {
    ll_fail(error, LL_ERROR_INVALID, "a prefab cannot contain itself: %s", chain->data);
    ll_text_free(chain);
    return false;
}

static bool fail_nesting(ll_error *error) {
    return ll_fail(error, LL_ERROR_LIMIT, "prefabs may nest at most %d deep", LL_PREFAB_DEPTH_MAX);
}

/* A loop that is written in the files shows among those that are being read. */
static bool check_not_being_read(const ll_scene *scene, const ll_document *holder,
                                 const char *relative, ll_error *error) {
    ll_path path;
    if (!ll_path_resolve(&path, holder->folder.text, relative, error)) return false;
    uint32_t count = scene->populating.count;
    const ll_document *const *open =
        count > 0 ? (const ll_document *const *)scene->populating.items : &holder;
    const ll_document *first = NULL;
    ll_text chain = {0};
    for (uint32_t i = 0; i < count || i == 0; i++) {
        if (!first && strcmp(open[i]->path.text, path.text) == 0) first = open[i];
        if (first) ll_text_printf(&chain, "%s -> ", open[i]->name.text);
    }
    if (!first) return count <= LL_PREFAB_DEPTH_MAX || fail_nesting(error);
    ll_text_add(&chain, first->name.text);
    return fail_loop(&chain, error);
}

/* Adds the files from `inner` down to `wanted`, if the one holds the other. */
static bool find_chain(const ll_document *inner, const ll_document *wanted, ll_text *chain,
                       ll_map *seen) {
    if (ll_map_insert(seen, (uintptr_t)inner)->number++ > 0) return false;
    size_t mark = chain->size;
    ll_text_printf(chain, " -> %s", inner->name.text);
    if (inner == wanted) return true;
    for (const ll_object *object = inner->first; object; object = object->record.next)
        if (ll__source_of(object) &&
            find_chain(ll__source_of(object)->document, wanted, chain, seen))
            return true;
    ll_text_truncate(chain, mark);
    return false;
}

/* The most prefabs in a row that start with this one, going inwards or outwards. */
static uint64_t count_levels(const ll_document *document, bool inwards, ll_map *known) {
    const ll_map_entry *entry = ll_map_find(known, (uintptr_t)document);
    if (entry || !document->is_prefab) return entry ? entry->number : 0;
    const ll_object *root = document->top.first_child;
    uint64_t most = 0;
    for (const ll_object *each = inwards ? document->first
                                 : root  ? ll__first_copy(root)
                                         : NULL;
         each; each = inwards ? each->record.next : ll__next_copy(each)) {
        if (!ll__source_of(each)) continue;
        uint64_t levels =
            count_levels((inwards ? ll__source_of(each) : each)->document, inwards, known);
        if (levels > most) most = levels;
    }
    return ll_map_insert(known, (uintptr_t)document)->number = most + 1;
}

/* A loop that an edit would close shows among the prefabs that are held. Any prefab fits in the
 * main scene, having passed this check itself. */
static bool check_fits(const ll_document *holder, const ll_document *prefab, ll_error *error) {
    if (!holder->is_prefab) return true;
    ll_map seen = {0};
    ll_text chain = {0};
    ll_text_add(&chain, holder->name.text);
    bool loops = find_chain(prefab, holder, &chain, &seen);
    ll_map_free(&seen);
    if (loops) return fail_loop(&chain, error);
    ll_text_free(&chain);

    uint64_t levels = count_levels(prefab, true, &seen);
    ll_map_free(&seen);
    levels += count_levels(holder, false, &seen);
    ll_map_free(&seen);
    return levels <= LL_PREFAB_DEPTH_MAX || fail_nesting(error);
}

ll_document *ll__prefab_open_within(ll_scene *scene, const ll_document *holder,
                                    const char *relative, ll_error *error) {
    if (!check_not_being_read(scene, holder, relative, error)) return NULL;
    return ll__prefab_open(scene, holder->folder.text, relative, error);
}

bool ll__follow_prefab(ll_scene *scene, ll_object *object, const cJSON *path, ll_error *error) {
    if (!cJSON_IsString(path)) return ll_json_expected(error, "a path in a string", path);
    const ll_document *holder = object->document;
    ll_document *prefab = ll__prefab_open_within(scene, holder, path->valuestring, error);
    if (!prefab) return false;
    if (ll__source_of(object) && ll__source_of(object)->document == prefab) return true;
    if (!ll__document_populate(scene, prefab, error) || !check_fits(holder, prefab, error))
        return false;
    if (holder->state == LL__POPULATED && !ll__census_of_instance(object, prefab, error))
        return false;
    ll__follow(object, prefab->top.first_child);
    return true;
}
