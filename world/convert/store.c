/* Baked objects' lives, their indexes, and keeping or dropping an update. */
#include "world/convert/store.h"

#include <string.h>

#include "world/base/pool.h"
#include "world/schema/value.h"

void ll__prefetch_object(const ll_bake *bake, ll_guid guid) {
    ll_map_prefetch(&bake->objects, ll_guid_key(guid));
    ll_pool_prefetch(bake->pool, guid.owner);
}

void ll__run_release(const ll_bake *bake, ll__run *run, ll_guid object) {
    if (--run->holders > 0) return;
    for (uint32_t i = 0; i < run->read_count; i++)
        ll_blob_release(ll__run_reads(run)[i].name);
    for (uint32_t i = 0; i < run->item_count; i++) {
        const ll__item *item = &ll__run_items(run)[i];
        if (item->kind == LL__VALUE)
            ll_value_free(&ll__item_type(bake, item)->value, ll__item_value(run, item));
        else if (ll__item_is_entity(item))
            ll_guid_release(bake->pool, (ll_guid){object.owner, item->member});
        else if (item->kind == LL__DECLARATION)
            ll_guid_release(bake->pool, *(ll_guid *)ll__item_value(run, item));
    }
    ll_blob_release(run->key);
    ll_blob_release(ll__run_notes(run)->cause);
    ll_blob_release(ll__run_notes(run)->error);
    ll_blob_release(ll__run_notes(run)->warning);
    ll_free(run);
}

static void *copy_bytes(const void *data, size_t size) {
    return size ? memcpy(ll_realloc(NULL, size), data, size) : NULL;
}

void ll__baked_set_runs(ll_baked *baked, ll__run *const *runs, uint32_t count) {
    if (baked->runs.count > LL__FEW_RUNS) ll_vec_free(&baked->runs);
    baked->runs = (ll__runs){.items = baked->few_runs, .count = count};
    if (count > LL__FEW_RUNS) baked->runs.items = ll_realloc(NULL, count * sizeof *runs);
    for (uint32_t i = 0; i < count; i++)
        baked->runs.items[i] = runs[i];
}

void ll__baked_set_realm(ll_baked *baked, ll_guid realm) {
    if (!baked->rare && !ll_guid_is_null(realm)) baked->rare = ll_alloc(sizeof *baked->rare);
    if (baked->rare) baked->rare->realm = realm;
}

void ll__baked_set_group(ll_baked *baked, ll_list group) {
    if (!baked->rare && group.items) baked->rare = ll_alloc(sizeof *baked->rare);
    if (!baked->rare) return;
    ll_list_free(&baked->rare->group);
    baked->rare->group = group;
}

static void baked_free(const ll_bake *bake, ll_baked *baked) {
    if (!baked) return;
    LL_VEC_EACH (ll__run *, run, &baked->runs)
        ll__run_release(bake, *run, baked->guid);
    ll__baked_set_runs(baked, NULL, 0);
    ll__baked_set_group(baked, (ll_list){0});
    ll_free(baked->rare);
    ll_blob_release(baked->name);
    ll_blob_release(baked->tag.subscene);
    ll_guid_release(bake->pool, baked->guid);
    ll_free(baked);
}

ll_baked *ll__baked_copy(const ll_bake *bake, const ll_baked *baked) {
    ll_baked *copy = copy_bytes(baked, sizeof *baked);
    ll_guid_retain(bake->pool, copy->guid);
    ll_blob_retain(copy->name);
    ll_blob_retain(copy->tag.subscene);
    copy->runs.count = 0;
    ll__baked_set_runs(copy, baked->runs.items, baked->runs.count);
    LL_VEC_EACH (ll__run *, run, &copy->runs)
        (*run)->holders++;
    if (!baked->rare) return copy;
    copy->rare = copy_bytes(baked->rare, sizeof *baked->rare);
    ll_list *group = &copy->rare->group;
    group->items = copy_bytes(group->items, group->count * sizeof(ll_guid));
    group->capacity = group->count;
    return copy;
}

typedef struct indexing {
    ll_bake *bake;
    const ll_baked *baked;
    uint64_t key;
    bool add;
} indexing;

static void index_pair(const indexing *work, ll_index *index, uint64_t key) {
    if (work->add)
        ll_index_add(index, key, work->key);
    else
        ll_index_remove(index, key, work->key);
}

static void index_entry(const indexing *work, ll_map *map, uint64_t key) {
    if (work->add)
        ll_map_put(map, key, (void *)work->baked);
    else
        ll_map_remove(map, key);
}

/* An object is looked at whenever it or its parent goes, so it need not be listed under those. */
static void index_reference(void *context, const ll_field *field, void *part) {
    (void)field;
    const indexing *work = context;
    uint64_t target = ll_guid_key(*(ll_guid *)part);
    if (target && target != work->key && target != work->baked->parent_key)
        index_pair(work, &work->bake->referrers, target);
}

/* Its reads of itself need no entry, since an object that changes is looked at anyway. Reads of one
 * other object, such as an ancestor's transform and then its parent, share one. */
static void index_reads(const indexing *work, const ll__run *run) {
    uint64_t last = 0;
    for (uint32_t i = 0; i < run->read_count; i++) {
        const ll__read *read = &ll__run_reads(run)[i];
        if (read->aspect < LL__CHILDREN && ll_guid_equal(read->object, work->baked->guid)) continue;
        uint64_t key = ll__key_of_read(read);
        if (key != last) index_pair(work, &work->bake->readers, key);
        last = key;
    }
}

static void index_object(ll_bake *bake, const ll_baked *baked, bool add) {
    if (!baked) return;
    indexing work = {bake, baked, ll_guid_key(baked->guid), add};
    ll__omissions omitted = ll__list_parts(bake, baked, &bake->parts);
    bool troubled = omitted.clash.type || !ll_guid_is_null(omitted.overfull);
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        index_reads(&work, *run);
        troubled |= ll__run_notes(*run)->error || ll__run_notes(*run)->warning;
    }
    if (troubled) index_entry(&work, &bake->troubled, work.key);

    LL_VEC_EACH (const ll_baked_part, part, &bake->parts) {
        if (!part->type && part->entity.member != baked->guid.member)
            index_entry(&work, &bake->extras, ll_guid_key(part->entity));
        if (part->type && !(baked->rare && part->value == &baked->rare->group))
            ll_value_visit(&part->type->value, (void *)part->value, LL_REFERENCE_KINDS,
                           index_reference, &work);
    }
}

/* Puts the change's `after` where lookups find it. */
static void publish(ll_bake *bake, uint32_t index) {
    const ll_bake_change *change = &bake->changes.items[index];
    uint64_t key = ll_guid_key(change->guid);
    if (change->after) {
        change->after->staged = index + 1;
        ll_map_put(&bake->objects, key, change->after);
    } else {
        ll_map_remove(&bake->objects, key);
        ll_map_insert(&bake->absent, key)->number = index;
    }
}

uint32_t ll__stage_object(ll_bake *bake, ll_guid guid) {
    ll_baked *current = ll_map_get(&bake->objects, ll_guid_key(guid));
    if (current && current->staged) return current->staged - 1;
    const ll_map_entry *absent = current ? NULL : ll_map_find(&bake->absent, ll_guid_key(guid));
    if (absent) return (uint32_t)absent->number;

    bake->objects_visited++;
    index_object(bake, current, false);
    ll_bake_change change = {guid, current, current ? ll__baked_copy(bake, current) : NULL,
                             ll_scene_find(bake->scene, guid)};
    ll_vec_push(&bake->changes, change);
    publish(bake, bake->changes.count - 1);
    return bake->changes.count - 1;
}

static void index_original(ll_bake *bake, const ll_baked *original, bool add) {
    bake->in_original = true;
    index_object(bake, original, add);
    bake->in_original = false;
}

void ll__stage_migrated(ll_bake *bake, ll_baked *original, ll_baked *migrated) {
    index_original(bake, original, false);
    ll_vec_push(&bake->originals, original);
    ll_vec_push(&bake->changes,
                (ll_bake_change){migrated->guid, migrated, ll__baked_copy(bake, migrated),
                                 ll_scene_find(bake->scene, migrated->guid)});
    publish(bake, bake->changes.count - 1);
}

void ll__stage_readers(ll_bake *bake, uint64_t read_key) {
    /* Staging takes each out of the set, so that is copied first. */
    LL_VEC(ll_guid) readers = {0};
    LL_MAP_EACH (entry, ll_index_get(&bake->readers, read_key)) {
        const ll_baked *reader = ll_map_get(&bake->objects, entry->key);
        ll_vec_push(&readers, reader->guid);
    }
    LL_VEC_EACH (const ll_guid, reader, &readers)
        ll__stage_object(bake, *reader);
    ll_vec_free(&readers);
}

void ll__set_converted(ll_bake *bake, uint32_t index, bool converted) {
    ll_bake_change *change = &bake->changes.items[index];
    if (converted == (change->after != NULL)) return;
    ll__count_declarations(bake, change->after, false);
    baked_free(bake, change->after);
    change->after = NULL;
    if (converted && change->before) {
        change->after = ll__baked_copy(bake, change->before);
        ll__count_declarations(bake, change->after, true);
    } else if (converted) {
        change->after = ll_alloc(sizeof *change->after);
        change->after->guid = ll_guid_retain(bake->pool, change->guid);
    }
    publish(bake, index);
}

void ll__index_staged(ll_bake *bake) {
    LL_VEC_EACH (const ll_bake_change, change, &bake->changes) {
        index_object(bake, change->after, true);
    }
}

static void end_update(ll_bake *bake) {
    ll_vec_free(&bake->changes);
    ll_vec_free(&bake->originals);
    ll_map_free(&bake->absent);
    for (uint32_t i = 0; bake->whole && i < LL__RECENT_RUNS; i++) {
        if (bake->recent_runs[i]) ll__run_release(bake, bake->recent_runs[i], (ll_guid){0});
        bake->recent_runs[i] = NULL;
    }
    bake->whole = false;
    bake->history = NULL;
}

void ll_bake_commit(ll_bake *bake) {
    bake->in_original = true;
    LL_VEC_EACH (ll_baked *const, original, &bake->originals)
        baked_free(bake, *original);
    bake->in_original = false;
    LL_VEC_EACH (const ll_bake_change, change, &bake->changes) {
        baked_free(bake, change->before);
        if (!change->after) continue;
        change->after->staged = 0;
        change->after->reconverted = false;
    }
    end_update(bake);
}

static void restore_originals(ll_bake *bake) {
    for (uint32_t i = 0; i < bake->originals.count; i++) {
        ll_baked *original = bake->originals.items[i];
        index_object(bake, bake->changes.items[i].before, false);
        baked_free(bake, bake->changes.items[i].before);
        ll_map_put(&bake->objects, ll_guid_key(original->guid), original);
        index_original(bake, original, true);
    }
}

void ll_bake_rollback(ll_bake *bake) {
    LL_VEC_EACH (const ll_bake_change, change, &bake->changes) {
        index_object(bake, change->after, false);
        ll__count_declarations(bake, change->before, true);
        ll__count_declarations(bake, change->after, false);
        baked_free(bake, change->after);
        if (change->before)
            ll_map_put(&bake->objects, ll_guid_key(change->guid), change->before);
        else
            ll_map_remove(&bake->objects, ll_guid_key(change->guid));
        index_object(bake, change->before, true);
    }
    restore_originals(bake);
    ll_list flipped = {0};
    ll__trace_declarations(bake, &flipped);
    ll_list_free(&flipped);
    end_update(bake);
}

void ll_bake_destroy(ll_bake *bake) {
    if (!bake) return;
    LL_MAP_EACH (entry, &bake->objects)
        baked_free(bake, entry->pointer);
    ll_map_free(&bake->objects);
    ll_map_free(&bake->extras);
    ll_map_free(&bake->troubled);
    ll_index_free(&bake->readers);
    ll_index_free(&bake->referrers);
    ll__declarations_free(bake);
    ll__assets_free(bake);
    ll__context_destroy(bake->context);
    ll_vec_free(&bake->parts);
    ll_vec_free(&bake->runs);
    ll_free(bake);
}

uint32_t ll_bake_count(const ll_bake *bake) {
    return bake->objects.count;
}

const ll_schema *ll_bake_schema(const ll_bake *bake) {
    return bake->schema;
}

const ll_baked *ll_bake_find(const ll_bake *bake, ll_guid object) {
    return ll_map_get(&bake->objects, ll_guid_key(object));
}

const ll_baked *ll_bake_owner(const ll_bake *bake, ll_guid entity) {
    const ll_baked *baked = ll_bake_find(bake, entity);
    return baked ? baked : ll_map_get(&bake->extras, ll_guid_key(entity));
}

void ll_bake_each(const ll_bake *bake, ll_baked_fn *visit, void *context) {
    LL_MAP_EACH (entry, &bake->objects)
        visit(context, entry->pointer);
}

void ll_bake_each_referrer(const ll_bake *bake, ll_guid entity, ll_baked_fn *visit, void *context) {
    LL_MAP_EACH (entry, ll_index_get(&bake->referrers, ll_guid_key(entity))) {
        const ll_baked *referrer = ll_map_get(&bake->objects, entry->key);
        if (!referrer->staged) visit(context, referrer);
    }
}

uint64_t ll_bake_objects_visited(const ll_bake *bake) {
    return bake->objects_visited;
}
