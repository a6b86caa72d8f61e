/* Reading each file once, however many imports want it. */
#include <stdarg.h>
#include <stdio.h>

#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/json.h"
#include "world/import/unity/unity.h"

enum { STEPS_MAX = 1 << 28 };

/* --- The cache --- */

ll_import_cache *ll_import_cache_create(void) {
    return ll_alloc(sizeof(ll_import_cache));
}

static void close_file(ll__unity_file *file) {
    ll_vec_free(&file->documents);
    ll_map_free(&file->items);
    ll_map_free(&file->members);
    ll_vec_free(&file->instances);
    ll_vec_free(&file->objects);
    ll_vec_free(&file->scripts);
    ll__unity_report_free(&file->report);
}

void ll_import_cache_trim(ll_import_cache *cache) {
    if (cache->files.count == 0) return;
    LL_VEC_EACH (ll__unity_file *, file, &cache->files)
        close_file(*file);
    ll_vec_free(&cache->files);
    ll_map_free(&cache->files_by_path);
    ll_arena_free(&cache->arena);
    ll_map_free(&cache->scripts);
    ll_map_free(&cache->scripts_by_name);
    ll_vec_free(&cache->script_names);
    LL_MAP_EACH (entry, &cache->defaults)
        cJSON_Delete(entry->pointer);
    ll_map_free(&cache->defaults);
    LL_VEC_EACH (ll__unity_project *, project, &cache->projects)
        ll__unity_project_age(*project);
    cache->files_observed = cache->stamp = 0;
    cache->steps = 0;
    cache->fault = NULL;
}

bool ll_import_cache_forget(ll_import_cache *cache, const char *path) {
    if (!ll_map_find(&cache->inputs, ll_hash_text(path))) return false;
    ll_import_cache_trim(cache);
    LL_VEC_EACH (ll__unity_project *, project, &cache->projects)
        ll__unity_project_forget(*project, path);
    return true;
}

void ll_import_cache_destroy(ll_import_cache *cache) {
    if (!cache) return;
    ll_import_cache_trim(cache);
    LL_VEC_EACH (ll__unity_project *, project, &cache->projects)
        ll__unity_project_destroy(*project);
    ll_vec_free(&cache->projects);
    ll_map_free(&cache->imported);
    ll_map_free(&cache->inputs);
    ll_arena_free(&cache->lasting);
    ll_free(cache);
}

/* --- Helpers for the whole import --- */

static void stop(ll__unity *unity, const ll_error *error) {
    if (!unity->fault) unity->fault = ll_arena_copy(&unity->arena, error, sizeof *error);
}

bool ll__unity_spend(ll__unity *unity, uint64_t steps) {
    unity->steps += steps;
    if (unity->steps <= STEPS_MAX) return true;
    if (unity->fault) return false;
    ll_error error;
    ll_fail(&error, LL_ERROR_LIMIT,
            "its prefabs' overrides and references take over %d steps to work out", STEPS_MAX);
    stop(unity, &error);
    return false;
}

void ll__unity_progress(const ll__unity *unity, const char *format, ...) {
    const ll_host *host = ll_host_plain(unity->host);
    if (!host->progress) return;
    char doing[LL_MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(doing, sizeof doing, format, arguments);
    va_end(arguments);
    host->progress->report(host->progress, doing);
}

const char *ll__unity_print(ll__unity *unity, const char *format, ...) {
    char text[2 * LL_PATH_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return ll_arena_text(&unity->arena, text);
}

const char *ll__unity_stem(ll__unity *unity, const char *path) {
    const char *name = ll_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot ? ll__unity_print(unity, "%.*s", (int)(dot - name), name) : name;
}

/* --- Files --- */

bool ll__unity_read(ll__unity *unity, const char *path, ll_text *text, ll_error *error) {
    ll_map_insert(&unity->inputs, ll_hash_text(path));
    return unity->host->read(unity->host->context, path, text, error);
}

static void tell_progress(const ll__yaml_source *source, size_t bytes_read) {
    ll__unity_progress(source->origin->unity, "reading %s: %zu%%", source->origin->path,
                       100 * bytes_read / source->text->size);
}

/* From its GUID, which outlasts a move. */
static uint32_t make_mark(const ll__unity_file *file) {
    ll_text meta = {0};
    ll_error ignored;
    ll__unity_read(file->unity, ll__unity_print(file->unity, "%s.meta", file->path), &meta,
                   &ignored);
    uint64_t hash = ll__unity_guid_in(ll_text_string(&meta));
    ll_text_free(&meta);
    return (hash ? hash : ll_hash_text(ll_path_name(file->path))) & 0xFFFFFF;
}

static bool read_file(ll__unity_file *file, ll_error *error) {
    ll__unity *unity = file->unity;
    ll__unity_progress(unity, "reading %s (file %u)", file->path, unity->files.count);
    ll_text text = {0};
    ll__yaml_source source = {&text, file, &unity->arena, tell_progress};
    bool parsed = ll__unity_read(unity, file->path, &text, error) &&
                  ll__yaml_parse(&source, &file->documents, error);
    ll_text_free(&text);
    if (!parsed) return false;
    if (ll_import_is_unity(file->path)) file->mark = make_mark(file);
    return ll__unity_assemble(file, error);
}

ll__unity_file *ll__unity_open(ll__unity *unity, const char *path) {
    uint64_t key = ll_hash_text(path);
    ll__unity_file *file = ll_map_get(&unity->files_by_path, key);
    if (file) return file;
    file = ll_arena_alloc(&unity->arena, sizeof *file);
    file->unity = unity;
    file->path = ll_arena_text(&unity->arena, path);
    file->project = ll__unity_project_of(unity, path);
    ll_vec_push(&unity->files, file);
    ll_map_put(&unity->files_by_path, key, file);

    ll_error error;
    unity->depth++;
    file->state = read_file(file, &error) ? LL__UNITY_READ : LL__UNITY_BROKEN;
    unity->depth--;
    ll_map_entry *was_whole = ll_map_insert(&unity->inputs, key);
    if (file->state == LL__UNITY_READ) {
        was_whole->number = 1;
        return file;
    }
    ll_error_in_file(&error, path);
    file->fault = ll_arena_copy(&unity->arena, &error, sizeof error);
    /* It may be half written. Placeholders must not take the place of what is running. */
    if (was_whole->number) stop(unity, &error);
    return file;
}

const char *ll__unity_path(const ll__yaml_link *link) {
    if (!link || !link->guid[0]) return NULL;
    return ll__unity_project_find(link->origin->unity, link->origin->project, link->guid);
}

ll__unity_file *ll__unity_open_link(const ll__yaml_link *link, const char *extension) {
    const char *path = ll__unity_path(link);
    return path && ll_path_has_extension(path, extension)
               ? ll__unity_open(link->origin->unity, path)
               : NULL;
}
