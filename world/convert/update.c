/* An update, phase by phase. It starts from the objects that the scene says changed and from those
 * that read them, and draws in others only through the indexes, so its cost follows the edit. The
 * first, whole conversion is the same update with every object in it. */
#include <string.h>

#include "world/base/pool.h"
#include "world/convert/store.h"

static bool is_converted(const ll_bake *bake, ll_guid guid, const ll_object *object) {
    if (!object) return guid.member == 0 && ll__is_declared(bake, guid);
    const ll_object *root = ll_object_prefab_root(object);
    return ll_object_converts(object) && (!root || ll__is_declared(bake, ll_object_guid(root)));
}

static void describe_asset(const ll_bake *bake, ll_baked *baked) {
    if (baked->is_asset) return;
    char id[LL_GUID_BYTES_MAX];
    ll_guid_spell(bake->pool, baked->guid, id);
    baked->name = ll_blob_make(bake->pool, id, strlen(id) - 1); /* Without the colon. */
    ll__baked_set_realm(baked, baked->guid);
    baked->is_asset = true;
}

/* What the object's entities get from the object itself, not from a component. */
static void describe_object(ll_baked *baked, const ll_object *object) {
    const ll_object *parent = ll_object_parent(object);
    const ll_object *root = ll_object_prefab_root(object);
    bool disabled = !ll_object_active_in_hierarchy(object);
    baked->reconverted |= baked->name != ll_object_name(object) || baked->disabled != disabled;
    ll_blob_assign(&baked->name, ll_object_name(object));
    ll_blob_assign(&baked->tag.subscene, ll_object_subscene(object));
    ll__baked_set_realm(baked, root ? ll_object_guid(root) : (ll_guid){0});
    baked->parent_key = parent ? ll_guid_key(ll_object_guid(parent)) : 0;
    baked->disabled = disabled;
    baked->heads_branch = disabled && (!parent || ll_object_active_in_hierarchy(parent));
}

static void tell_output_readers(ll_bake *bake, ll_guid guid) {
    if (!bake->whole) ll__stage_readers(bake, ll__read_key(LL__OUTPUT, ll_guid_key(guid)));
}

static void prefetch_after(const ll_bake *bake, uint32_t index) {
    const ll_bake_change *next = bake->changes.items + index + 1;
    if (index + LL__LOOK_AHEAD + 1 >= bake->changes.count) return;
    ll_object_prefetch(next[LL__LOOK_AHEAD].object);
    ll_object_prefetch_components(next[LL__LOOK_AHEAD / 2].object);
}

static void declare_object(ll_bake *bake, uint32_t index) {
    ll_guid guid = bake->changes.items[index].guid;
    const ll_object *object = bake->changes.items[index].object;
    if (index + LL__LOOK_AHEAD < bake->changes.count)
        ll__prefetch_object(bake, bake->changes.items[index + LL__LOOK_AHEAD].guid);
    prefetch_after(bake, index);
    bool was_converted = bake->changes.items[index].after != NULL;
    ll__set_converted(bake, index, is_converted(bake, guid, object));

    ll_baked *baked = bake->changes.items[index].after;
    bool moved = baked && object && baked->tag.subscene != ll_object_subscene(object);
    if (baked && object)
        describe_object(baked, object);
    else if (baked)
        describe_asset(bake, baked);
    bool changed = baked && ll__update_runs(bake, baked, LL__DECLARE);
    if (changed || moved || was_converted != (baked != NULL)) tell_output_readers(bake, guid);
}

static void declare_again(ll_bake *bake, ll_guid guid, uint32_t done) {
    uint32_t index = ll__stage_object(bake, guid);
    if (index < done) declare_object(bake, index);
}

/* A template that comes or goes brings its objects in, which may declare others in turn. */
static void run_declare_stage(ll_bake *bake) {
    ll_list flipped = {0};
    uint32_t done = 0;
    do {
        for (uint32_t i = 0; i < flipped.count; i++) {
            ll_guid guid = ((ll_guid *)flipped.items)[i];
            const ll_object *root = ll_scene_find(bake->scene, guid);
            if (!root) declare_again(bake, guid, done);
            for (const ll_object *each = root; each; each = ll_object_walk(each, root))
                declare_again(bake, ll_object_guid(each), done);
        }
        for (; done < bake->changes.count; done++)
            declare_object(bake, done);
        flipped.count = 0;
        ll__trace_declarations(bake, &flipped);
    } while (flipped.count > 0);
    ll_list_free(&flipped);
}

static bool stage_is_used(const ll_bake *bake, ll__stage stage) {
    return stage == LL__CONVERT || bake->stages_met >> stage & 1;
}

static void run_stage(ll_bake *bake, ll__stage stage) {
    if (!stage_is_used(bake, stage)) return;
    for (uint32_t i = 0; i < bake->changes.count; i++) {
        ll_baked *baked = bake->changes.items[i].after;
        prefetch_after(bake, i);
        if (baked && ll__update_runs(bake, baked, stage)) tell_output_readers(bake, baked->guid);
    }
}

static ll_bake_update run_stages(ll_bake *bake, const ll_scene_changes *changes) {
    run_declare_stage(bake);
    ll__stage_descendants(bake);
    run_stage(bake, LL__BEFORE);
    run_stage(bake, LL__CONVERT);
    run_stage(bake, LL__AFTER);
    ll__update_groups(bake, changes);
    run_stage(bake, LL__EXPORT);
    ll__update_sections(bake);
    ll__index_staged(bake);

    ll_bake_update update = {.changes = bake->changes.items, .count = bake->changes.count};
    LL_VEC_EACH (const ll_bake_change, change, &bake->changes) {
        update.converted += change->after && change->after->reconverted;
    }
    return update;
}

ll_bake_update ll_bake_begin(ll_bake *bake, const ll_scene_changes *changes, uint64_t revision) {
    bake->revision = revision;
    LL_VEC_EACH (const ll_guid, guid, &changes->objects) {
        ll__stage_object(bake, *guid);
        ll__stage_readers(bake, ll__read_key(LL__COMPONENT, ll_guid_key(*guid)));
    }
    LL_VEC_EACH (const ll_guid, guid, &changes->families) {
        ll__stage_readers(bake, ll__read_key(LL__CHILDREN, ll_guid_key(*guid)));
    }
    while (bake->forgotten_assets.count > 0)
        ll__stage_readers(
            bake, ll__read_key(LL__ASSET_EXISTS,
                               bake->forgotten_assets.items[--bake->forgotten_assets.count]));
    return run_stages(bake, changes);
}

static void stage_file(ll_bake *bake, const ll_object *first_root) {
    for (const ll_object *each = first_root; each; each = ll_object_walk(each, NULL))
        ll_vec_push(&bake->changes, (ll_bake_change){ll_object_guid(each), .object = each});
}

ll_bake *ll_bake_create(const ll_bake_desc *desc) {
    ll_bake *bake = ll_alloc(sizeof *bake);
    bake->scene = desc->scene;
    bake->registry = desc->registry;
    bake->host = desc->host;
    bake->schema = desc->registry->schema;
    bake->pool = ll_schema_pool(bake->schema);
    bake->parent_type = ll_schema_find(bake->schema, "Parent");
    bake->matrix_type = ll_schema_find(bake->schema, "LocalToWorld");
    bake->tag_type = ll_schema_find(bake->schema, "SceneTag");
    bake->section_type = ll_schema_find(bake->schema, "SceneSection");
    bake->choice_type = ll_schema_find(bake->schema, "Section");
    bake->subscene_type = ll_schema_find(bake->schema, "SubScene");
    bake->needs = desc->needs;

    bake->whole = true;
    bake->history = desc->history;
    ll_map_reserve(&bake->objects, ll_scene_object_count(desc->scene));
    ll_vec_reserve(&bake->changes, ll_scene_object_count(desc->scene));
    stage_file(bake, ll_scene_first_child(desc->scene, NULL));
    for (uint32_t i = 0; i < ll_scene_open_count(desc->scene); i++)
        stage_file(bake, ll_subscene_first_root(desc->scene, ll_scene_open_holder(desc->scene, i)));
    bake->objects_visited = bake->changes.count;
    run_stages(bake, NULL);
    ll_bake_commit(bake);
    return bake;
}
