/* What a converter's read sees, as a hash. Finding nothing is 0, and is a result like any other. */
#include <string.h>

#include "world/convert/store.h"
#include "world/schema/value.h"

uint64_t ll__read_key(ll__aspect aspect, uint64_t subject) {
    /* These are told of together. */
    if (aspect < LL__CHILDREN) aspect = LL__COMPONENT;
    if (aspect == LL__ENTITIES) aspect = LL__OUTPUT;
    if (aspect == LL__ASSET_CONTENT) aspect = LL__ASSET_EXISTS;
    return ll_hash_mix(subject, aspect) | 1;
}

uint64_t ll__key_of_read(const ll__read *read) {
    bool of_asset = read->aspect >= LL__ASSET_EXISTS;
    return ll__read_key(read->aspect,
                        of_asset ? ll_blob_hash(read->name) : ll_guid_key(read->object));
}

const ll_authored *ll__find_component(const ll_bake *bake, ll_guid guid, const char *key) {
    const ll_object *object = ll__object_of(bake, guid);
    const ll_authored *const *components = NULL;
    uint32_t count = object ? ll_object_components(object, &components) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const ll_authored *each = components[i];
        /* The first is the Transform, which cannot be switched off. */
        if (each->type && (each->enabled || i == 0) && strcmp(ll_string_text(each->key), key) == 0)
            return each;
    }
    return NULL;
}

uint32_t ll__find_components(const ll_bake *bake, ll_guid guid, const char *type,
                             const ll_authored *found[LL_OBJECT_COMPONENTS_MAX]) {
    const ll_object *object = ll__object_of(bake, guid);
    const ll_authored *const *components = NULL;
    uint32_t count = object ? ll_object_components(object, &components) : 0, kept = 0;
    for (uint32_t i = 0; i < count && kept < LL_OBJECT_COMPONENTS_MAX; i++) {
        const ll_authored *each = components[i];
        if (each->type && (each->enabled || i == 0) && strcmp(each->type->name, type) == 0)
            found[kept++] = each;
    }
    return kept;
}

const void *ll__find_output(const ll_bake *bake, ll_guid object, const ll_type *type,
                            ll__stage before) {
    const ll_baked *baked = ll__baked_of(bake, object);
    if (!baked || !type) return NULL;
    if (type->id == LL_TYPE_GROUP && before == LL__EXPORT &&
        ll__rarities_of(baked)->group.count > 0)
        return &ll__rarities_of(baked)->group;
    return ll__own_output(baked, object.member, type, before);
}

const void *ll__own_output(const ll_baked *baked, uint64_t member, const ll_type *type,
                           ll__stage before) {
    if (!baked || !type) return NULL;
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        if (ll__stage_of((*run)->converter) >= before) break;
        for (uint32_t i = 0; i < (*run)->item_count; i++) {
            const ll__item *item = &ll__run_items(*run)[i];
            if (item->type == type->id && item->member == member)
                return item->kind == LL__VALUE ? ll__item_value(*run, item) : type->value.initial;
        }
    }
    return NULL;
}

static uint64_t look_at_object(const ll_bake *bake, const ll__read *read) {
    const ll_object *object = ll__object_of(bake, read->object);
    if (!object) return 0;
    if (read->aspect == LL__NAME) return ll_blob_hash(ll_object_name(object)) + 1;
    if (read->aspect == LL__ACTIVE) return ll_object_active_in_hierarchy(object);
    if (read->aspect == LL__PARENT)
        return ll_object_parent(object) ? ll_guid_key(ll_object_guid(ll_object_parent(object))) : 0;

    uint64_t hash = 0;
    for (const ll_object *child = ll_scene_first_child(bake->scene, object); child;
         child = ll_object_next_sibling(child))
        hash = ll_hash_mix(hash, ll_guid_key(ll_object_guid(child)));
    return hash;
}

static uint64_t look_at_entities(const ll_bake *bake, ll_guid object, ll__stage stage) {
    /* In the first phase, which objects have an entity is still being settled. */
    const ll_baked *baked = stage == LL__DECLARE ? NULL : ll__baked_of(bake, object);
    ll_list entities = {0};
    if (baked) ll__baked_entities(baked, stage, &entities);
    uint64_t hash = baked ? ll_hash_bytes(entities.items, entities.count * sizeof(ll_guid)) : 0;
    ll_list_free(&entities);
    return hash;
}

static uint64_t hash_found(const ll_type *type, const void *value) {
    return value ? ll_value_hash(&type->value, value, 0) | 1 : 0;
}

static uint64_t look_at_components(const ll_bake *bake, const ll__read *read) {
    const ll_authored *found[LL_OBJECT_COMPONENTS_MAX];
    uint32_t count = ll__find_components(bake, read->object, ll_string_text(read->name), found);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        hash = ll_hash_mix(hash, ll_blob_hash(found[i]->key));
        hash = ll_hash_mix(hash, hash_found(found[i]->type, found[i]->value)) | 1;
    }
    return hash;
}

uint64_t ll__look(ll_bake *bake, const ll__read *read, ll__stage stage) {
    switch (read->aspect) {
    case LL__COMPONENT: {
        const ll_authored *found =
            ll__find_component(bake, read->object, ll_string_text(read->name));
        return found ? hash_found(found->type, found->value) : 0;
    }
    case LL__ALL_COMPONENTS: return look_at_components(bake, read);
    case LL__OUTPUT: {
        const ll_type *type = ll_schema_find(bake->schema, ll_string_text(read->name));
        return hash_found(type, ll__find_output(bake, read->object, type, stage));
    }
    case LL__ENTITIES: return look_at_entities(bake, read->object, stage);
    case LL__ASSET_EXISTS: return ll__asset_exists(bake, read->name);
    case LL__ASSET_CONTENT: return ll__asset_hash(bake, read->name);
    default: return look_at_object(bake, read);
    }
}

void ll__describe_read(const ll_bake *bake, const ll__read *read, ll_text *out) {
    static const char *const NOUNS[] = {
        [LL__COMPONENT] = "",        [LL__PARENT] = "parent",     [LL__NAME] = "name",
        [LL__ACTIVE] = "activity",   [LL__CHILDREN] = "children", [LL__OUTPUT] = "converted ",
        [LL__ENTITIES] = "entities", [LL__ALL_COMPONENTS] = "",
    };
    const char *name = ll_string_text(read->name);
    if (read->aspect >= LL__ASSET_EXISTS) {
        ll_text_printf(out, "the file %s", name);
        return;
    }
    char id[LL_GUID_BYTES_MAX];
    ll_guid_spell(bake->pool, read->object, id);
    ll_text_printf(out, "the %s%s of %s", NOUNS[read->aspect], name,
                   id[0] ? id : "a missing object");
}
