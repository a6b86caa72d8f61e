/* Which asset has which GUID. That takes every .meta file of a project, so they are read past
 * whatever watches or records files; only those that turn out to be wanted are read through it. */
#include <stdlib.h>

#include "world/base/hash.h"
#include "world/base/utf8.h"
#include "world/import/unity/unity.h"

enum { ENTRIES_MAX = 1 << 22, FOLDER_DEPTH_MAX = 64, PROGRESS_ENTRIES = 256 };

static const char META[] = ".meta";

typedef struct asset {
    uint64_t guid; /* Its hash; 0 if it has to be read again. */
    bool watched;
    const char *meta, *path;
} asset;

struct ll__unity_project {
    const char *folder;
    bool has_assets; /* Else it is a loose folder, and all of it is searched. */
    bool searched;   /* Since a .meta file last changed. */
    bool fresh;      /* Since any file last changed. */
    uint32_t entries;
    ll_map by_meta, by_guid;
    ll_map scripts; /* By the hash of a file name: the first that has it. */
};

uint64_t ll__unity_guid_in(const char *meta) {
    const char *at = strstr(meta, "guid:");
    while (at && at > meta && !strchr("\r\n\xBF", at[-1]))
        at = strstr(at + 1, "guid:");
    if (!at) return 0;
    at += strlen("guid:");
    at += strspn(at, " \t'\"");
    char guid[LL__UNITY_GUID_DIGITS];
    for (size_t i = 0; i < sizeof guid; i++) {
        if (ll_hex_value(at + i, 1) < 0) return 0;
        guid[i] = ll_ascii_lower(at[i]);
    }
    return ll_hash_bytes(guid, sizeof guid);
}

/* --- Searching --- */

typedef struct entry {
    const char *name;
    bool is_folder;
} entry;

typedef struct listing {
    ll_arena names;
    LL_VEC(entry) entries;
} listing;

/* Unity passes over folders that end in a tilde. */
static bool add_entry(void *context, const char *name, bool is_folder) {
    listing *list = context;
    if (is_folder ? name[strlen(name) - 1] != '~' : ll_path_has_extension(name, META))
        ll_vec_push(&list->entries, (entry){ll_arena_text(&list->names, name), is_folder});
    return list->entries.count < ENTRIES_MAX;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

/* In order, so that a repeated GUID goes to the same asset on every machine. */
static listing list_folder(const ll__unity *unity, const char *folder) {
    const ll_host *host = ll_host_plain(unity->host);
    listing list = {0};
    ll_error ignored; /* What is in it is reported as missing. */
    if (host->list) host->list(host->context, folder, add_entry, &list, &ignored);
    if (list.entries.count > 1)
        qsort(list.entries.items, list.entries.count, sizeof(entry), compare_entries);
    return list;
}

static void listing_free(listing *list) {
    ll_arena_free(&list->names);
    ll_vec_free(&list->entries);
}

static asset *asset_of(ll__unity *unity, ll__unity_project *project, const char *meta) {
    ll_map_entry *known = ll_map_insert(&project->by_meta, ll_hash_text(meta));
    if (known->pointer) return known->pointer;
    asset *added = ll_arena_alloc(&unity->lasting, sizeof *added);
    size_t size = strlen(meta) - strlen(META);
    added->meta = ll_arena_text(&unity->lasting, meta);
    added->path = memcpy(ll_arena_alloc(&unity->lasting, size + 1), meta, size);
    return known->pointer = added;
}

static void put_first(ll_map *map, uint64_t key, asset *found) {
    if (key && !ll_map_find(map, key)) ll_map_put(map, key, found);
}

static void add_meta(ll__unity *unity, ll__unity_project *project, const char *meta) {
    asset *found = asset_of(unity, project, meta);
    if (!found->guid) {
        const ll_host *host = ll_host_plain(unity->host);
        ll_text text = {0};
        ll_error ignored;
        host->read(host->context, meta, &text, &ignored);
        found->guid = ll__unity_guid_in(ll_text_string(&text));
        ll_text_free(&text);
    }
    put_first(&project->by_guid, found->guid, found);
    if (ll_path_has_extension(found->path, ".cs"))
        put_first(&project->scripts, ll_hash_text(ll_path_name(found->path)), found);
}

static void search_folder(ll__unity *unity, ll__unity_project *project, const char *folder,
                          uint32_t depth) {
    listing list = list_folder(unity, folder);
    LL_VEC_EACH (const entry, each, &list.entries) {
        ll_path path;
        ll_error ignored;
        if (++project->entries > ENTRIES_MAX) break;
        if (project->entries % PROGRESS_ENTRIES == 0)
            ll__unity_progress(unity, "finding assets: %u so far", project->by_guid.count);
        if (!ll_path_resolve(&path, folder, each->name, &ignored)) continue;
        if (!each->is_folder)
            add_meta(unity, project, path.text);
        else if (depth < FOLDER_DEPTH_MAX)
            search_folder(unity, project, path.text, depth + 1);
    }
    listing_free(&list);
}

static void search(ll__unity *unity, ll__unity_project *project) {
    static const char *const FOLDERS[] = {"Assets", "Packages", "Library/PackageCache"};
    ll_map_free(&project->by_guid);
    ll_map_free(&project->scripts);
    project->entries = 0;
    project->searched = project->fresh = true;
    if (!project->has_assets) search_folder(unity, project, project->folder, 0);
    for (size_t i = 0; project->has_assets && i < LL_COUNT(FOLDERS); i++) {
        ll_path path;
        ll_error ignored;
        if (ll_path_resolve(&path, project->folder, FOLDERS[i], &ignored))
            search_folder(unity, project, path.text, 0);
    }
}

/* Unity's own meshes, materials and sprites have GUIDs that are zeros but for one digit. */
bool ll__unity_is_built_in(const char *guid) {
    return strspn(guid, "0") == LL__UNITY_GUID_DIGITS / 2;
}

const char *ll__unity_project_find(ll__unity *unity, ll__unity_project *project, const char *guid) {
    if (ll__unity_is_built_in(guid)) return NULL;
    uint64_t key = ll_hash_text(guid);
    if (!project->searched || (!project->fresh && !ll_map_find(&project->by_guid, key)))
        search(unity, project);
    asset *found = ll_map_get(&project->by_guid, key);
    if (!found) return NULL;
    if (!found->watched) {
        ll_text text = {0};
        ll_error ignored;
        ll__unity_read(unity, found->meta, &text, &ignored);
        ll_text_free(&text);
        found->watched = true;
    }
    return found->path;
}

bool ll__unity_project_has_namesake(const ll__unity_project *project, const char *script) {
    const asset *first = ll_map_get(&project->scripts, ll_hash_text(ll_path_name(script)));
    return first && strcmp(first->path, script) != 0;
}

void ll__unity_project_age(ll__unity_project *project) {
    project->fresh = false;
}

void ll__unity_project_forget(ll__unity_project *project, const char *path) {
    asset *changed = ll_map_get(&project->by_meta, ll_hash_text(path));
    if (!changed) return;
    changed->guid = 0;
    changed->watched = project->searched = false;
}

/* --- Projects --- */

static bool find_assets(void *found, const char *name, bool is_folder) {
    return !(*(bool *)found = is_folder && strcmp(name, "Assets") == 0);
}

static bool holds_assets(const ll__unity *unity, const char *folder) {
    const ll_host *host = ll_host_plain(unity->host);
    bool found = false;
    ll_error ignored;
    if (host->list) host->list(host->context, folder, find_assets, &found, &ignored);
    return found;
}

/* A package or a folder of art may hold an Assets folder of its own, so within a project's Assets
 * or Packages, that project wins. */
void ll_import_project_folder(const char *path, ll_holds_assets_fn *holds, const void *context,
                              ll_text *folder) {
    size_t best = SIZE_MAX;
    for (size_t size = strlen(path); size-- > 0;) {
        if (size > 0 && path[size - 1] != '/') continue;
        const char *rest = path + size;
        bool inside = strncmp(rest, "Assets/", 7) == 0 || strncmp(rest, "Packages/", 9) == 0;
        if (best != SIZE_MAX && !inside) continue;
        ll_text_truncate(folder, 0);
        ll_text_printf(folder, "%.*s.", (int)size, path);
        if (holds(context, folder->data)) best = size;
    }
    ll_text_truncate(folder, 0);
    if (best != SIZE_MAX) ll_text_printf(folder, "%.*s.", (int)best, path);
}

static bool host_holds_assets(const void *unity, const char *dotted) {
    ll_path folder;
    ll_path_folder(&folder, dotted);
    return holds_assets(unity, folder.text);
}

static bool is_within(const char *path, const char *folder) {
    size_t size = strlen(folder);
    return size == 0 || (strncmp(path, folder, size) == 0 && path[size] == '/');
}

ll__unity_project *ll__unity_project_of(ll__unity *unity, const char *path) {
    LL_VEC_EACH (ll__unity_project *, known, &unity->projects)
        if (is_within(path, (*known)->folder)) return *known;
    ll_text dotted = {0};
    bool is_given = unity->project_folder && unity->project_folder[0];
    if (!is_given) ll_import_project_folder(path, host_holds_assets, unity, &dotted);
    ll_path found;
    ll_path_folder(&found, ll_text_string(&dotted));
    ll_text_free(&dotted);

    ll__unity_project *project = ll_arena_alloc(&unity->lasting, sizeof *project);
    project->folder = ll_arena_text(&unity->lasting, is_given ? unity->project_folder : found.text);
    project->has_assets = holds_assets(unity, project->folder);
    ll_vec_push(&unity->projects, project);
    return project;
}

void ll__unity_project_destroy(ll__unity_project *project) {
    ll_map_free(&project->by_meta);
    ll_map_free(&project->by_guid);
    ll_map_free(&project->scripts);
}
