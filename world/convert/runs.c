/* Deciding which of an object's converters must run. */
#include <string.h>

#include "world/convert/store.h"
#include "world/schema/value.h"

/* One object, in one stage. */
typedef struct update {
    ll_bake *bake;
    ll_baked *baked;
    ll__stage stage;
    ll__run **old; /* This stage's runs as they were. */
    uint32_t old_count;
    ll__runs *runs; /* And as they are now. */
    bool is_new, reparented, injects, changed;
} update;

static ll__run *find_old(const update *work, const ll_authored *component,
                         const ll_converter_desc *converter) {
    for (uint32_t i = 0; i < work->old_count; i++)
        if (work->old[i]->key == component->key && work->old[i]->converter == converter)
            return work->old[i];
    return NULL;
}

/* The same converter's run in the other bake, if it is failing there too. */
static const ll__run *find_in_history(const update *work, const ll_authored *component,
                                      const ll_converter_desc *converter) {
    const ll_bake *history = work->bake->history;
    const ll_baked *baked = history ? ll_bake_find(history, work->baked->guid) : NULL;
    for (uint32_t i = 0; baked && i < baked->runs.count; i++) {
        const ll__run *run = baked->runs.items[i];
        if (ll__run_notes(run)->error && run->key == component->key && run->converter == converter)
            return run;
    }
    return NULL;
}

static bool blame_read(const update *work, ll__read read, ll_text *cause) {
    ll__describe_read(work->bake, &read, cause);
    ll_text_add(cause, " changed");
    return true;
}

/* Writes why the run is out of date, if it is. */
static bool find_cause(const update *work, const ll__run *old, const ll_authored *component,
                       uint64_t input, ll_text *cause) {
    const char *key = ll_string_text(component->key);
    if (old && (old->recoded || old->retyped)) {
        ll_text_add(cause, old->recoded ? "its converter was reloaded" : "a type changed");
        return true;
    }
    if (!old || old->input != input) {
        if (work->is_new) return true;
        ll_text_add(cause, key);
        ll_text_add(cause, old ? " changed" : " was added or switched on");
        return true;
    }
    if (old->read_static && old->saw_static != ll__in_hand_is_static(work->bake)) {
        ll_text_add(cause, "Static was added or removed, here or above");
        return true;
    }
    if (old->read_parent && work->reparented)
        return blame_read(work, ll__read_of_parent(work->baked), cause);
    for (uint32_t i = 0; i < old->read_count; i++) {
        const ll__read *read = &ll__run_reads(old)[i];
        if (ll__look(work->bake, read, work->stage) != read->seen)
            return blame_read(work, *read, cause);
    }
    return false;
}

/* Whether it would do for any object: it read nothing, and has only values for the primary entity.
 */
static bool is_impersonal(const ll__run *run) {
    for (uint32_t i = 0; i < run->item_count; i++)
        if (ll__run_items(run)[i].kind > LL__DEFAULT_VALUE) return false;
    const ll__notes *notes = ll__run_notes(run);
    return run->read_count == 0 && !run->read_parent && !run->read_static && !notes->error &&
           !notes->warning;
}

static bool same_output(const ll_bake *bake, const ll__run *a, const ll__run *b) {
    if (a->item_count != b->item_count ||
        memcmp(ll__run_items(a), ll__run_items(b), a->item_count * sizeof(ll__item)) != 0)
        return false;
    for (uint32_t i = 0; i < a->item_count; i++) {
        const ll__item *item = &ll__run_items(a)[i];
        if (item->kind == LL__VALUE &&
            memcmp(ll__item_value(a, item), ll__item_value(b, item),
                   ll_schema_type(bake->schema, item->type)->value.size) != 0)
            return false;
    }
    return true;
}

/* A level has far fewer looks than objects. Returns `run`, or an equal one in its place. */
static ll__run *share(ll_bake *bake, ll__run *run) {
    if (!is_impersonal(run)) return run;
    ll__run **slot = &bake->recent_runs[run->input % LL__RECENT_RUNS];
    ll__run *recent = *slot;
    bool same = recent && recent->input == run->input && recent->converter == run->converter &&
                recent->key == run->key && same_output(bake, recent, run);
    if (!same) *slot = run;
    (*slot)->holders++;
    if (recent) ll__run_release(bake, same ? run : recent, (ll_guid){0});
    return *slot;
}

uint64_t ll__input_of(const ll_authored *component) {
    return ll_value_hash(&component->type->value, component->value, component->enabled);
}

/* 0 if the object holds no closed subscene that declares anything. */
static uint64_t hash_needs(const update *work) {
    const ll_guid *needs = NULL;
    uint32_t count = ll__subscene_needs(work->bake, work->baked->guid, &needs);
    return count ? ll_hash_bytes(needs, count * sizeof *needs) : 0;
}

static void update_run(update *work, const ll_authored *component,
                       const ll_converter_desc *converter) {
    if (ll__stage_of(converter) != work->stage) return;
    ll__run *run = find_old(work, component, converter);
    uint64_t input = converter == &ll__declare_needs ? hash_needs(work) : ll__input_of(component);
    ll_text cause = {0};
    if (find_cause(work, run, component, input, &cause)) {
        const ll__run *previous = run ? run : find_in_history(work, component, converter);
        run =
            ll__execute(work->bake, &(ll__job){work->baked, component, converter, previous, cause});
        run->input = input;
        if (work->bake->whole) run = share(work->bake, run);
        work->changed = true;
    } else {
        run->holders++;
    }
    ll_text_free(&cause);
    ll_vec_push(work->runs, run);
}

static bool holds_prefab(const ll_field *field) {
    if (!field->refers || field->kind == LL_PREFAB) return field->refers;
    if (field->kind == LL_LIST) return holds_prefab(field->item);
    for (uint32_t i = 0; i < field->count; i++)
        if (holds_prefab(&field->fields[i])) return true;
    return false;
}

/* Whether the component's own converter has put that very type on the entity. */
static bool has_given(const update *work, const ll_authored *component) {
    LL_VEC_EACH (ll__run *const, run, work->runs) {
        for (uint32_t i = 0; (*run)->key == component->key && i < (*run)->item_count; i++)
            if (ll__run_items(*run)[i].type == component->type->id) return true;
    }
    return false;
}

static void update_component(update *work, const ll_authored *component) {
    const ll_type *type = component->type;
    if (!type) return;
    bool has_converter = false;
    bool in_use = component->enabled;
    const ll_registry *registry = work->bake->registry;
    for (ll_converter_range at = ll_registry_range(registry, type->id); at.first < at.end;
         at.first++) {
        const ll_converter_desc *converter = &registry->converters.items[at.first];
        if (converter->type != type->name) continue; /* The registry keeps the schema's own. */
        work->bake->stages_met |= 1U << ll__stage_of(converter);
        work->bake->met_on_descendants |= converter->on_descendants;
        if (converter->on_descendants) continue;
        has_converter |= converter->phase == LL_PHASE_CONVERT;
        if (!component->enabled && !converter->when_switched_off) continue;
        in_use = true;
        update_run(work, component, converter);
    }
    if (in_use && work->stage == LL__DECLARE && holds_prefab(&type->value))
        update_run(work, component, &ll__declare_prefabs);
    if (type == work->bake->subscene_type && hash_needs(work))
        update_run(work, component, &ll__declare_needs);

    if (!component->enabled) return;
    bool as_it_is = !has_converter && ll_type_on_side(type, LL_SIDE_RUNTIME);
    if (as_it_is || ((work->injects || work->baked->is_asset) && !has_given(work, component)))
        update_run(work, component, &ll__carry_over);
}

static void update_as_descendant(update *work, const ll_object *object) {
    LL_VEC_EACH (const ll_converter_desc, converter, &work->bake->registry->converters) {
        if (!converter->on_descendants || ll__stage_of(converter) != work->stage) continue;
        const ll_authored *above =
            ll__find_at_or_above(work->bake, ll_object_parent(object), converter->type);
        if (above) update_run(work, above, converter);
    }
}

static void update_components(update *work) {
    const ll_baked *baked = work->baked;
    if (!baked->is_asset) {
        const ll_object *object = work->bake->in_hand;
        const ll_authored *const *components = NULL;
        uint32_t count = ll_object_components(object, &components);
        work->injects = ll_object_mode(object) == LL_MODE_INJECT;
        for (uint32_t i = 0; i < count; i++)
            update_component(work, components[i]);
        if (work->bake->met_on_descendants) update_as_descendant(work, object);
        return;
    }
    /* A declared asset converts like an object with the one component `Asset`. */
    ll_authored *asset = ll_alloc(sizeof *asset + sizeof(const ll_string *));
    asset->enabled = true;
    asset->type = ll_schema_type(work->bake->schema, LL_TYPE_ASSET);
    asset->key = ll_string_make(work->bake->pool, asset->type->name);
    memcpy(asset->value, (const void *)&baked->name, sizeof(const ll_string *));
    update_component(work, asset);
    ll_blob_release(asset->key);
    ll_free(asset);
}

/* Puts the new runs in place of the old, with the other stages' around them. */
static void replace_runs(update *work, uint32_t first) {
    ll_baked *baked = work->baked;
    /* The new are counted first, so that a declaration that stays never looks gone. */
    LL_VEC_EACH (ll__run *, run, work->runs)
        ll__count_run(work->bake, ll__rarities_of(baked)->realm, *run, true);
    for (uint32_t i = 0; i < work->old_count; i++) {
        ll__count_run(work->bake, ll__rarities_of(baked)->realm, work->old[i], false);
        ll__run_release(work->bake, work->old[i], baked->guid);
    }
    uint32_t fresh = work->runs->count;
    for (uint32_t i = 0; i < first; i++)
        ll_vec_push(work->runs, baked->runs.items[i]);
    for (uint32_t i = 0; i < fresh; i++) {
        ll__run *run = work->runs->items[i];
        ll_vec_push(work->runs, run);
    }
    for (uint32_t i = first + work->old_count; i < baked->runs.count; i++)
        ll_vec_push(work->runs, baked->runs.items[i]);
    ll__baked_set_runs(baked, work->runs->items + fresh, work->runs->count - fresh);
}

bool ll__update_runs(ll_bake *bake, ll_baked *baked, ll__stage stage) {
    uint32_t first = 0;
    uint32_t end = 0;
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        first += ll__stage_of((*run)->converter) < stage;
        end += ll__stage_of((*run)->converter) <= stage;
    }
    const ll_bake_change *change = &bake->changes.items[baked->staged - 1];
    update work = {.bake = bake,
                   .baked = baked,
                   .stage = stage,
                   .old = end > first ? baked->runs.items + first : NULL,
                   .old_count = end - first,
                   .runs = &bake->runs,
                   .is_new = !change->before,
                   .reparented = change->before && change->before->parent_key != baked->parent_key};
    bake->runs.count = 0;
    bake->in_hand = change->object;
    update_components(&work);
    bake->in_hand = NULL;

    bool changed = work.changed || work.runs->count != work.old_count;
    for (uint32_t i = 0; !changed && i < work.old_count; i++)
        changed = work.runs->items[i] != work.old[i];
    if (work.runs->count > 0 || work.old_count > 0) replace_runs(&work, first);
    baked->reconverted |= changed;
    return changed;
}
