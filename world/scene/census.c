/* Counts are doubles, which cannot overflow here, and are exact wherever that matters. */
#include "world/scene/census.h"

#include <string.h>

#include "world/base/error.h"
#include "world/base/hash.h"

#define COUNT_MAX 1e14 /* What a file is taken to have at most. */

static bool check_room(const ll_scene *scene, double added, ll_error *error) {
    double total = scene->objects.count + added;
    return total <= LL_OBJECTS_MAX || ll_fail(error, LL_ERROR_LIMIT,
                                              "this would expand to %.15g objects or more; a scene "
                                              "may have at most %d, prefabs' included",
                                              total, LL_OBJECTS_MAX);
}

static double count_subtree(const ll_object *root) {
    double count = 0;
    for (const ll_object *each = root; each; each = ll_object_walk(each, root))
        count++;
    return count;
}

/* --- Files --- */

typedef struct census {
    ll_scene *scene;
    ll_map sizes; /* A document -> how many objects it has, or will have. */
    double total; /* Of the documents whose objects are yet to be made. */
    /* The outermost file's largest instance. */
    double largest;
    size_t largest_index;
} census;

static double size_of(census *work, ll_document *document, uint32_t depth);

/* The key may be spelled with escapes. */
static bool may_name_prefabs(ll_span text) {
    return memmem(text.data, text.size, "\"prefab\"", strlen("\"prefab\"")) ||
           (memchr(text.data, '\\', text.size) &&
            memmem(text.data, text.size, "\\u00", strlen("\\u00")));
}

static ll_span find_prefab(ll_span record) {
    if (record.data[0] != '{') return (ll_span){0};
    for (ll_json_cursor member = ll_json_enter(record); ll_json_next(&member);)
        if (ll_json_key_is(&member, "prefab") && member.value.data[0] == '"') return member.value;
    return (ll_span){0};
}

/* A prefab that does not open counts for nothing: making its instance says what is wrong. */
static ll_document *open_named(census *work, const ll_document *holder, ll_span quoted,
                               ll_map *opened) {
    uint64_t key = ll_hash_bytes(quoted.data, quoted.size) | 1;
    const ll_map_entry *known = ll_map_find(opened, key);
    if (known) return known->pointer;
    cJSON *path = ll_json_parse_valid(quoted, LL_JSON_LONG_LITERALS);
    ll_path resolved;
    ll_error ignored;
    bool is_other = ll_path_resolve(&resolved, holder->folder.text, path->valuestring, &ignored) &&
                    strcmp(resolved.text, ll_scene_path(work->scene)) != 0;
    ll_document *prefab =
        is_other ? ll__prefab_open(work->scene, holder->folder.text, path->valuestring, &ignored)
                 : NULL;
    cJSON_Delete(path);
    ll_map_put(opened, key, prefab);
    return prefab;
}

static double count_records(census *work, const ll_document *document, uint32_t depth) {
    if (!document->objects.data) return 0;
    ll_map opened = {0};
    double count = 0;
    size_t index = 0;
    for (ll_json_cursor record = ll_json_enter(document->objects); ll_json_next(&record); index++) {
        ll_span quoted = find_prefab(record.value);
        ll_document *prefab = quoted.data ? open_named(work, document, quoted, &opened) : NULL;
        double size = prefab ? size_of(work, prefab, depth + 1) : 1;
        count += size;
        if (depth > 0 || size <= work->largest) continue;
        work->largest = size;
        work->largest_index = index;
    }
    ll_map_free(&opened);
    return count;
}

/* A loop, or nesting that is too deep, is cut short here and refused elsewhere. */
static double size_of(census *work, ll_document *document, uint32_t depth) {
    const ll_map_entry *known = ll_map_find(&work->sizes, (uintptr_t)document);
    if (known) return (double)known->number;
    if (depth > LL_PREFAB_DEPTH_MAX) return 1;
    ll_map_insert(&work->sizes, (uintptr_t)document)->number = 1;

    double size = 1;
    if (document->state == LL__POPULATED) size = count_subtree(document->top.first_child);
    if (document->state == LL__OPENED) {
        size = count_records(work, document, depth);
        work->total += size;
    }
    if (size > COUNT_MAX) size = COUNT_MAX;
    ll_map_insert(&work->sizes, (uintptr_t)document)->number = (uint64_t)size;
    return size;
}

bool ll__census_of_file(ll_scene *scene, ll_document *document, ll_error *error) {
    if (!document->objects.data || !may_name_prefabs(document->objects)) return true;
    census work = {.scene = scene};
    size_of(&work, document, 0);
    ll_map_free(&work.sizes);
    if (check_room(scene, work.total, error)) return true;
    ll_error_in_key(error, "prefab");
    ll_error_in_index(error, work.largest_index);
    ll_error_in_key(error, "objects");
    return ll__document_locate(document, false, error);
}

/* --- Edits --- */

/* Itself too. It recurses no deeper than prefabs nest. */
static double count_copies(const ll_object *source) {
    double count = 1;
    for (const ll_object *copy = ll__first_copy(source); copy; copy = ll__next_copy(copy))
        count += count_copies(copy);
    return count;
}

static double count_places_in(const ll_document *document) {
    const ll_object *root = document->is_prefab ? document->top.first_child : NULL;
    return root ? count_copies(root) : 1;
}

bool ll__census_of_instance(const ll_object *object, const ll_document *prefab, ll_error *error) {
    double before = ll__source_of(object) ? count_subtree(ll__source_of(object)) : 1;
    double added = count_subtree(prefab->top.first_child) - before;
    return check_room(prefab->scene, count_places_in(object->document) * added, error);
}

static const ll_object *find_named(const ll_scene *scene, const cJSON *op, const char *key) {
    const char *id = ll_json_text(op, key);
    return id ? ll__find(scene, ll_guid_parse(id)) : NULL;
}

/* What an operation copies, and into which file; or NULL. */
static const ll_object *find_original(const ll_scene *scene, const cJSON *op,
                                      const ll_document **holder) {
    const char *name = ll_json_text(op, "op"), *relative = ll_json_text(op, "prefab");
    if (name && strcmp(name, "duplicate") == 0) {
        const ll_object *original = find_named(scene, op, "id");
        if (original) *holder = original->document;
        return original;
    }
    if (!name || strcmp(name, "create") != 0 || !relative) return NULL;
    const ll_object *parent = find_named(scene, op, "parent");
    *holder = parent ? parent->document : scene->documents.items[0];
    ll_path path;
    ll_error ignored;
    if (!ll_path_resolve(&path, ll_scene_folder(scene), relative, &ignored)) return NULL;
    const ll_document *prefab = ll_map_get(&scene->documents_by_path, ll_hash_text(path.text));
    return prefab ? prefab->top.first_child : NULL;
}

/* It stops at the limit, so it never looks at many more objects than that. */
bool ll__census_of_ops(const ll_scene *scene, const cJSON *op, ll_error *error) {
    ll_map known = {0}; /* An original or a file -> its count. */
    double added = 0;
    for (; op && added <= LL_OBJECTS_MAX; op = op->next) {
        const ll_document *holder = NULL;
        const ll_object *original = find_original(scene, op, &holder);
        if (!original) continue;
        ll_map_entry *entry = ll_map_insert(&known, (uintptr_t)original);
        if (!entry->number) entry->number = (uint64_t)count_subtree(original);
        double size = (double)entry->number;
        entry = ll_map_insert(&known, (uintptr_t)holder);
        if (!entry->number) entry->number = (uint64_t)count_places_in(holder);
        added += size * (double)entry->number;
    }
    ll_map_free(&known);
    return check_room(scene, added, error);
}
