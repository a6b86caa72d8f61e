/* Making a file's objects, one record at a time. While the scene loads, every fault is collected;
 * during an edit, the first one ends the work. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/pool.h"
#include "world/scene/census.h"
#include "world/scene/transaction.h"

static bool read_prefab(ll_scene *scene, ll_object *object, const cJSON *record, ll_error *error) {
    const cJSON *path = ll_json_member(record, "prefab");
    const cJSON *overrides = ll_json_member(record, "overrides");
    if (overrides && !ll__check_overrides(overrides, error))
        return ll_error_in_key(error, "overrides");
    if (path && !cJSON_IsNull(path))
        return ll__follow_prefab(scene, object, path, error) ||
               (!error->file[0] && ll_error_in_key(error, "prefab"));

    if (ll__source_of(object)) ll__instance_clear(scene, object);
    ll__follow(object, NULL);
    object->lost_overrides = false;
    if (!overrides || !overrides->child) return true;
    ll_fail(error, LL_ERROR_INVALID, "only an object with a \"prefab\" can have overrides");
    return ll_error_in_key(error, "overrides");
}

static bool read_parent(ll_object *object, const cJSON *parent, ll_error *error) {
    object->record.parent = 0;
    if (!parent || cJSON_IsNull(parent)) return true;
    if (!cJSON_IsString(parent)) return ll_json_expected(error, "an id or null", parent);
    ll_guid guid;
    if (!ll__guid_in(object->document, parent->valuestring, &guid, error)) return false;
    object->record.parent = ll_guid_key(guid);
    return true;
}

static bool read_record(ll_scene *scene, ll_object *object, const cJSON *record, ll_error *error) {
    if (!read_parent(object, ll_json_member(record, "parent"), error))
        return ll_error_in_key(error, "parent");
    if (!read_prefab(scene, object, record, error)) return false;
    if (!ll__content_refresh(scene, object, record, error)) {
        if (!error->file[0] && ll__source_of(object)) ll__path_in_record(scene, object, error);
        return false;
    }
    return !ll__source_of(object) || ll__instance_sync(scene, object, record, error);
}

bool ll__record_apply(ll_scene *scene, ll_object *object, const cJSON *record, ll_error *error) {
    if (!ll_schema_has_renames(scene->schema)) return read_record(scene, object, record, error);
    cJSON *renamed = ll__record_parse(object);
    bool valid = read_record(scene, object, renamed, error);
    cJSON_Delete(renamed);
    return valid;
}

enum { SAMPLED_BYTES_MIN = 1 << 20, SAMPLE_PARTS = 16 };

typedef struct population {
    ll_scene *scene;
    ll_document *document;
    ll_error *error; /* The first fault. */
    bool failed;
    ll_arena trees;
    uint32_t objects_before, strings_before;
} population;

/* Returns whether to go on. */
static bool report(population *work, const ll_error *fault) {
    ll_diagnostics *all = work->scene->load_errors;
    if (!work->failed) *work->error = *fault;
    work->failed = true;
    /* Each instance of a broken prefab meets the same fault. */
    bool repeated = fault->file[0] && strcmp(fault->file, work->document->path.text) != 0;
    for (uint32_t i = 0; repeated && all && i < all->list.count; i++) {
        const ll_error *seen = &all->list.items[i].error;
        if (strcmp(seen->file, fault->file) == 0 && seen->line == fault->line &&
            strcmp(seen->message, fault->message) == 0)
            return true;
    }
    if (all) ll_diagnostics_add(all, LL_ERROR, NULL, fault);
    return all && all->errors < LL_DIAGNOSTICS_MAX && fault->code != LL_ERROR_LIMIT;
}

static bool report_in(population *work, const ll_object *object, ll_error *fault) {
    if (!fault->file[0]) ll__record_locate(object, false, fault);
    return report(work, fault);
}

static ll_object *create_object(population *work, const cJSON *record, ll_error *fault) {
    if (!cJSON_IsObject(record)) {
        ll_json_expected(fault, "an object with an \"id\"", record);
        return NULL;
    }
    const cJSON *id = ll_json_member(record, "id");
    ll_object *object = NULL;
    if (!id)
        ll_fail(fault, LL_ERROR_INVALID, "this object needs an \"id\"");
    else if (ll__check_id(id, fault))
        object = ll__object_create(work->scene, work->document, id->valuestring, fault);
    if (!object && id) ll_error_in_key(fault, "id");
    return object;
}

/* A record that is parsed, and not yet an object. */
typedef struct entry {
    const cJSON *json;
    ll__record place;
    ll_span gap;
} entry;

static bool add_record(population *work, const entry *read) {
    ll_error fault;
    ll_document *document = work->document;
    ll_object *object = create_object(work, read->json, &fault);
    if (!object)
        return report_in(work, &(ll_object){.document = document, .record = read->place}, &fault);

    ll_span gap = read->gap;
    object->record = read->place;
    if (gap.data && (gap.size != document->usual_gap.size ||
                     memcmp(gap.data, document->usual_gap.data, gap.size) != 0))
        object->record.gap = ll_blob_make(work->scene->pool, gap.data, gap.size);
    ll__file_insert(object, document->last);
    return ll__record_apply(work->scene, object, read->json, &fault) ||
           report_in(work, object, &fault);
}

/* In a large scene, the indexes are not in the cache. */
static void prefetch_indexes(const ll_scene *scene, const cJSON *record) {
    const char *id = ll_json_text(record, "id");
    const char *name = ll_json_text(record, "name");
    uint64_t hash = id ? ll_hash_text(id) : 0;
    ll_map_prefetch(&scene->objects, hash);
    ll_pool_prefetch(scene->pool, hash);
    if (name) ll_pool_prefetch(scene->pool, ll_hash_text(name));
}

/* Works out where an entry lies, given the one before it. */
static entry place_entry(const cJSON *json, ll_span text, const entry *previous) {
    entry read = {json, .place = {(char *)text.data, (uint32_t)text.size, previous->place.line,
                                  previous->place.column, .borrowed = true}};
    ll_json_advance(previous->place.text, text.data, &read.place.line, &read.place.column);
    if (previous->json) {
        const char *end = previous->place.text + previous->place.size;
        read.gap = (ll_span){end, (size_t)(text.data - end)};
    }
    return read;
}

/* Goes by the records so far, to spare the indexes most of their doublings. */
static void make_room(const population *work, const char *read_to) {
    ll_scene *scene = work->scene;
    ll_span all = work->document->objects;
    double more = (double)(all.data + all.size - read_to) / (double)(read_to - all.data);
    double objects = scene->objects.count, strings = ll_pool_count(scene->pool);
    ll_map_reserve(&scene->objects, (size_t)(objects + more * (objects - work->objects_before)));
    ll_pool_reserve(scene->pool, (size_t)(strings + more * (strings - work->strings_before)));
}

static bool add_records(population *work) {
    enum { BATCH_ENTRIES = 8 };
    const ll_document *document = work->document;
    if (!document->objects.data) return true;
    ll_json_cursor cursor = ll_json_enter(document->objects);
    size_t sample_bytes = document->objects.size / SAMPLE_PARTS;
    bool sampled = document->objects.size < SAMPLED_BYTES_MIN;
    entry last = {.place = {document->source.data, .line = 1, .column = 1}};
    for (uint32_t count = BATCH_ENTRIES; count == BATCH_ENTRIES; ll_arena_reset(&work->trees)) {
        entry batch[BATCH_ENTRIES];
        for (count = 0; count < BATCH_ENTRIES; count++) {
            const cJSON *json = ll_json_next_view(&cursor, LL_JSON_LONG_LITERALS, &work->trees);
            if (!json) break;
            prefetch_indexes(work->scene, json);
            batch[count] = last = place_entry(json, cursor.value, &last);
        }
        for (uint32_t i = 0; i < count; i++) {
            if (document->imported) batch[i].place.line = 0;
            if (!add_record(work, &batch[i])) return false;
        }
        if (!sampled && (size_t)(cursor.at - document->objects.data) > sample_bytes) {
            make_room(work, cursor.at);
            sampled = true;
        }
    }
    return true;
}

static void suggest_parent(const population *work, const char *written, ll_error *fault) {
    enum { CANDIDATES_MAX = 20000 };
    ll_suggestion suggestion = {.given = written};
    ll__id ids[2];
    uint32_t spare = 0;
    uint32_t tried = 0;
    for (const ll_object *each = work->document->first; each && tried++ < CANDIDATES_MAX;
         each = each->record.next) {
        const char *id = ll__local_id(work->scene, each, &ids[spare]);
        ll_suggestion_offer(&suggestion, id);
        if (suggestion.best == id) spare = !spare;
    }
    ll_error_suggest(fault, &suggestion);
}

static bool link_record(population *work, ll_object *object) {
    ll_error fault;
    ll_object *parent = ll__find_parent(work->scene, object, NULL, &fault);
    bool go_on = true;
    if (!parent) {
        cJSON *record = ll__record_parse(object);
        const char *written = ll_json_text(record, "parent");
        parent = ll__find_parent(work->scene, object, written, &fault);
        if (!parent) {
            suggest_parent(work, written, &fault);
            ll_error_at(&fault, "/parent");
            go_on = report_in(work, object, &fault);
        }
        cJSON_Delete(record);
    }
    ll__link(work->scene, object, parent ? parent : &work->document->top, NULL);
    return go_on;
}

/* `object` hangs from no root, so going up from it must come round. */
static void report_loop(population *work, const ll_object *object) {
    for (const ll_object *fast = object->parent; fast != object; fast = fast->parent->parent)
        object = object->parent;
    object = ll__holder(object);
    ll_error fault;
    ll__id id;
    ll_fail(&fault, LL_ERROR_INVALID, "the parents form a cycle: %s",
            ll__local_id(work->scene, object, &id));
    const ll_object *each = object;
    do {
        each = each->parent;
        ll_error_append(&fault, " -> %s", ll__local_id(work->scene, each, &id));
    } while (each != object && strlen(fault.message) + 1 < sizeof fault.message - 8);
    ll_error_at(&fault, "/parent");
    report_in(work, object, &fault);
}

static bool check_loops(population *work) {
    for (const ll_object *object = work->document->first; object; object = object->record.next) {
        if (object->depth == 0) {
            report_loop(work, object);
            return false;
        }
    }
    return true;
}

static void check_depth(population *work) {
    if (!work->scene->too_deep) return;
    const ll_object *deep = work->document->top.first_child;
    while (deep && deep->depth <= LL_HIERARCHY_DEPTH_MAX)
        deep = ll_object_walk(deep, NULL);
    if (!deep) return;
    ll_error fault;
    ll__fail_too_deep(&fault);
    report_in(work, ll__holder(deep), &fault);
}

static void link_records(population *work) {
    ll_document *document = work->document;
    bool all_rooted = true;
    for (ll_object *object = document->first; object; object = object->record.next) {
        if (!link_record(work, object)) return;
        ll__derive(work->scene, object);
        all_rooted &= object->depth > 0;
    }
    if (all_rooted || check_loops(work)) check_depth(work);
}

static bool check_census(population *work) {
    ll_error fault;
    if (ll__census_of_file(work->scene, work->document, &fault)) return true;
    report(work, &fault);
    return false;
}

bool ll__document_populate(ll_scene *scene, ll_document *document, ll_error *error) {
    if (document->state == LL__POPULATED) return true;
    if (document->state == LL__BROKEN) {
        *error = document->fault;
        return false;
    }
    population work = {scene, document, .error = &document->fault,
                       .objects_before = scene->objects.count,
                       .strings_before = ll_pool_count(scene->pool)};
    bool has_room = scene->populating.count > 0 || check_census(&work);
    document->state = LL__POPULATING;
    ll_vec_push(&scene->populating, document);
    if (has_room && add_records(&work)) link_records(&work);
    ll_arena_free(&work.trees);
    scene->populating.count--;
    document->state = work.failed ? LL__BROKEN : LL__POPULATED;
    if (work.failed) *error = document->fault;
    return !work.failed;
}

bool ll__finish_loading(ll_scene *scene, ll_error *error) {
    while (scene->documents_finished < scene->documents.count ||
           scene->types_applied != ll_schema_version(scene->schema)) {
        while (scene->documents_finished < scene->documents.count)
            if (!ll__document_populate(scene, scene->documents.items[scene->documents_finished++],
                                       error))
                return false;
        if (scene->types_applied != ll_schema_version(scene->schema) &&
            !ll__apply_types(scene, error))
            return false;
    }
    return true;
}
