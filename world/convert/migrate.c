/* The start of an update after types or converters have changed. The old output of each object that
 * they affect is carried over to the new types, and stands as the update's `before`: so the diff
 * finds only what really differs, and the game keeps the rest. */
#include <stdlib.h>
#include <string.h>

#include "world/convert/store.h"
#include "world/schema/migrate.h"

typedef struct migration {
    ll_bake *bake;
    const ll_registry *former; /* Whose converters the runs still name; NULL if those stand. */
    ll_map names;              /* The hashes of the changed types' names. */
    ll_map converted_anew;     /* The same, of types with a converter that is new. */
} migration;

/* --- Converters --- */

static bool same_place(const ll_converter_desc *a, const ll_converter_desc *b) {
    return a->type == b->type && a->phase == b->phase;
}

/* The converter of the same type and phase that has the same rank among those; or NULL. */
static const ll_converter_desc *find_counterpart(const ll_converter_desc *converter,
                                                 const ll_registry *own, const ll_registry *other) {
    uint32_t rank = 0;
    for (const ll_converter_desc *each = own->converters.items; each < converter; each++)
        rank += same_place(each, converter);
    LL_VEC_EACH (const ll_converter_desc, each, &other->converters)
        if (same_place(each, converter) && rank-- == 0) return each;
    return NULL;
}

static void find_new_converters(migration *work) {
    const ll_registry *registry = work->bake->registry;
    LL_VEC_EACH (const ll_converter_desc, converter, &registry->converters) {
        const ll_converter_desc *old = find_counterpart(converter, registry, work->former);
        if (!old || old->convert != converter->convert)
            ll_map_insert(&work->converted_anew, ll_hash_text(converter->type));
    }
}

static bool is_former(const migration *work, const ll_converter_desc *converter) {
    uintptr_t first = work->former ? (uintptr_t)work->former->converters.items : 0;
    return first &&
           (uintptr_t)converter - first < work->former->converters.count * sizeof *converter;
}

static bool is_recoded(const migration *work, const ll__run *run) {
    if (!is_former(work, run->converter)) return false;
    const ll_converter_desc *heir =
        find_counterpart(run->converter, work->former, work->bake->registry);
    return !heir || heir->convert != run->converter->convert;
}

/* A run whose converter has no heir is about to be dropped. */
static void rebind(const migration *work, const ll_baked *baked) {
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        const ll_converter_desc *old = (*run)->converter;
        const ll_converter_desc *heir =
            is_former(work, old) ? find_counterpart(old, work->former, work->bake->registry) : NULL;
        if (heir) (*run)->converter = heir;
    }
}

/* --- What is affected --- */

static bool has_key(const ll_map *names, const ll_string *key) {
    const char *text = ll_string_text(key);
    return ll_map_find(names, ll_hash_bytes(text, strcspn(text, "#"))) != NULL;
}

/* A converter may have failed for want of a type that has now come. */
static bool meets_changed_type(const migration *work, const ll__run *run) {
    if (ll__run_notes(run)->error || has_key(&work->names, run->key)) return true;
    for (uint32_t i = 0; i < run->read_count; i++)
        if (has_key(&work->names, ll__run_reads(run)[i].name)) return true;
    const ll_schema *schema = work->bake->schema;
    for (uint32_t i = 0; i < run->item_count; i++) {
        ll_type_id type = ll__run_items(run)[i].type;
        if (ll_schema_type(schema, type) != ll_schema_settled_type(schema, type)) return true;
    }
    return false;
}

static bool gains_converter(const migration *work, const ll_baked *baked) {
    if (work->converted_anew.count == 0) return false;
    if (baked->is_asset) return ll_map_find(&work->converted_anew, ll_hash_text("Asset")) != NULL;
    const ll_object *object = ll_scene_find(work->bake->scene, baked->guid);
    const ll_authored *const *components = NULL;
    for (uint32_t i = object ? ll_object_components(object, &components) : 0; i-- > 0;)
        if (has_key(&work->converted_anew, components[i]->key)) return true;
    return false;
}

static bool is_affected(const migration *work, const ll_baked *baked) {
    LL_VEC_EACH (ll__run *const, run, &baked->runs)
        if (is_recoded(work, *run) || meets_changed_type(work, *run)) return true;
    return gains_converter(work, baked);
}

/* --- Carrying output over --- */

static size_t room_for(const ll_bake *bake, const ll__item *item) {
    if (item->kind == LL__DECLARATION) return sizeof(ll_guid);
    if (item->kind != LL__VALUE) return 0;
    return ((size_t)ll_schema_type(bake->schema, item->type)->value.size + 7) / 8 * 8;
}

static void migrate_item(const ll_bake *bake, ll_guid object, const ll__item *item, void *to,
                         const void *from) {
    if (item->kind == LL__VALUE)
        ll_value_migrate(bake->pool, &ll_schema_type(bake->schema, item->type)->value, to,
                         &ll_schema_settled_type(bake->schema, item->type)->value, from);
    else if (item->kind == LL__DECLARATION)
        *(ll_guid *)to = ll_guid_retain(bake->pool, *(const ll_guid *)from);
    else if (ll__item_is_entity(item))
        ll_guid_retain(bake->pool, (ll_guid){object.owner, item->member});
}

static ll__run *migrate_run(const migration *work, ll_guid object, const ll__run *old) {
    size_t head = (size_t)((char *)(ll__run_items(old) + old->item_count) - (const char *)old);
    size_t values = 0;
    for (uint32_t i = 0; i < old->item_count; i++)
        values += room_for(work->bake, &ll__run_items(old)[i]);
    ll__run *run = memcpy(ll_alloc(head + values), old, head);
    run->holders = 1;
    run->recoded = is_recoded(work, old);
    run->retyped = meets_changed_type(work, old);
    const ll_string *texts[] = {run->key, ll__run_notes(run)->cause, ll__run_notes(run)->error,
                                ll__run_notes(run)->warning};
    for (size_t i = 0; i < LL_COUNT(texts); i++)
        ll_blob_retain(texts[i]);
    for (uint32_t i = 0; i < run->read_count; i++)
        ll_blob_retain(ll__run_reads(run)[i].name);

    values = 0;
    for (uint32_t i = 0; i < run->item_count; i++) {
        ll__item *item = &ll__run_items(run)[i];
        const void *from = ll__item_value(old, item);
        item->offset = (uint32_t)values;
        values += room_for(work->bake, item);
        migrate_item(work->bake, object, item, ll__item_value(run, item), from);
    }
    return run;
}

static void migrate_object(const migration *work, ll_baked *original) {
    ll_baked *migrated = ll__baked_copy(work->bake, original);
    LL_VEC_EACH (ll__run *, run, &migrated->runs) {
        (*run)->holders--;
        *run = migrate_run(work, original->guid, *run);
    }
    ll__stage_migrated(work->bake, original, migrated);
}

static int compare_objects(const void *first, const void *second) {
    uint64_t a = ll_guid_key((*(ll_baked *const *)first)->guid);
    uint64_t b = ll_guid_key((*(ll_baked *const *)second)->guid);
    return (a > b) - (a < b);
}

/* Returns whether any of them had output or readers before. */
static bool find_changed_types(migration *work) {
    const ll_schema *schema = work->bake->schema;
    bool replaced = false;
    for (ll_type_id id = 1; id <= ll_schema_count(schema); id++) {
        const ll_type *settled = ll_schema_settled_type(schema, id);
        if (ll_schema_type(schema, id) == settled) continue;
        ll_map_insert(&work->names, ll_schema_type(schema, id)->name_hash);
        replaced |= settled && !settled->removed;
    }
    return replaced;
}

void ll_bake_migrate(ll_bake *bake, const ll_registry *former) {
    migration work = {.bake = bake, .former = former};
    if (former) find_new_converters(&work);
    bool anywhere = find_changed_types(&work) || former;
    LL_VEC(ll_baked *) affected = {0};
    const ll_map *candidates = anywhere ? &bake->objects : &bake->troubled;
    bake->objects_visited += candidates->count;
    LL_MAP_EACH (entry, candidates)
        if (is_affected(&work, entry->pointer)) ll_vec_push(&affected, entry->pointer);

    /* A map's order depends on its past, and a replay must patch in the same order. */
    if (affected.count > 0)
        qsort((void *)affected.items, affected.count, sizeof *affected.items, compare_objects);
    LL_VEC_EACH (ll_baked *const, baked, &affected)
        migrate_object(&work, *baked);
    for (ll_map_entry *entry = NULL; former && (entry = ll_map_next(&bake->objects, entry));)
        rebind(&work, entry->pointer);
    ll_vec_free(&affected);
    ll_map_free(&work.names);
    ll_map_free(&work.converted_anew);
}
