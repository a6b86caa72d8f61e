#include "diff/divergence.h"

#include <string.h>

#include "diff/patch.h"
#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"
#include "world/ecs/entity_json.h"

static bool is_chosen(const cJSON *paths, const char *leaf) {
    for (const cJSON *path = paths ? paths->child : NULL; path; path = path->next)
        if (ll_pointer_within(leaf, path->valuestring) ||
            ll_pointer_within(path->valuestring, leaf))
            return true;
    return !paths;
}

/* A reference is compared as it is stored: one to an entity that the game destroyed has not itself
 * been changed. */
static bool always_exists(const void *context, ll_guid guid) {
    (void)context;
    (void)guid;
    return true;
}

/* A baked entity beside its live one. */
typedef struct pair {
    const ll_baked *baked;
    ll_baked_parts parts;
    uint32_t first;
    ll_entity_desc authored;
    ll_component components[LL_ENTITY_COMPONENTS_MAX];
    LL_VEC(const ll_type *) types; /* Of either side. */
} pair;

static const void *authored_value(const pair *both, const ll_type *type) {
    for (uint32_t i = 0; i < both->authored.component_count; i++)
        if (both->components[i].type == type->id) return both->components[i].value;
    return NULL;
}

static bool pair_up(pair *both, const ll_link *link, ll_guid guid) {
    const ll_bake *bake = ll_link_bake(link);
    both->baked = ll_bake_owner(bake, guid);
    if (!both->baked) return false;
    both->parts = (ll_baked_parts){0};
    ll_baked_list(bake, both->baked, &both->parts);
    for (both->first = 0; !ll_guid_equal(both->parts.items[both->first].entity, guid);)
        both->first++;
    both->authored = ll__baked_entity(both->baked, &both->parts, both->first, both->components);

    const ll_world *world = ll_link_world(link);
    const ll_type_id *live = NULL;
    uint32_t live_count = ll_entity_types(world, ll_world_find(world, guid), &live);
    memset(&both->types, 0, sizeof both->types);
    for (uint32_t i = 0; i < both->authored.component_count + live_count; i++) {
        bool is_live = i >= both->authored.component_count;
        const ll_type *type =
            ll_schema_type(ll_link_schema(link), is_live ? live[i - both->authored.component_count]
                                                         : both->components[i].type);
        if (!(type->flags & LL_TYPE_DERIVED) && !(is_live && authored_value(both, type)))
            ll_vec_push(&both->types, type);
    }
    return true;
}

static void pair_free(pair *both) {
    ll_vec_free(&both->parts);
    ll_vec_free(&both->types);
}

typedef struct selection {
    const cJSON *paths;
    const ll_type *type;
    ll_divergence_fn *visit;
    void *context;
} selection;

static void visit_if_chosen(void *context, const ll_leaf *leaf) {
    const selection *chosen = context;
    if (is_chosen(chosen->paths, leaf->path)) chosen->visit(chosen->context, chosen->type, leaf);
}

static const void *or_implied(const ll_type *type, const void *value) {
    return !value && (type->flags & LL_TYPE_IMPLIED) ? type->value.initial : value;
}

static void compare(selection *chosen, const ll_type *type, const void *authored,
                    const void *live) {
    static const ll_value_writer AS_STORED = {.exists = always_exists};
    chosen->type = type;
    ll_leaves_each(type, (ll_leaf_side){&AS_STORED, or_implied(type, authored)},
                   (ll_leaf_side){&AS_STORED, or_implied(type, live)}, visit_if_chosen, chosen);
}

void ll_divergence_each(const ll_link *link, ll_entity entity, const cJSON *paths,
                        ll_divergence_fn *visit, void *context) {
    const ll_world *world = ll_link_world(link);
    pair both;
    if (!pair_up(&both, link, ll_entity_guid(world, entity))) return;
    selection chosen = {paths, NULL, visit, context};
    const ll_string *name = ll_entity_name(world, entity);
    if (name != both.authored.name) {
        ll_leaf leaf = ll_name_leaf(&both.authored.name, &name);
        visit_if_chosen(&chosen, &leaf);
    }
    LL_VEC_EACH (const ll_type *const, type, &both.types) {
        compare(&chosen, *type, authored_value(&both, *type),
                ll_entity_get(world, entity, (*type)->id));
    }
    pair_free(&both);
}

typedef struct listing {
    ll_value_writer authored, live;
    char guid[LL_GUID_BYTES_MAX];
    ll_text *out;
} listing;

static bool is_baked(const void *bake, ll_guid guid) {
    return ll_bake_owner(bake, guid) != NULL;
}

static void write_difference(void *context, const ll_type *type, const ll_leaf *leaf) {
    (void)type;
    const listing *list = context;
    ll_text *out = list->out;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"), list->guid);
    ll_write_string(ll_write_key(out, "path"), leaf->path);
    if (leaf->before)
        ll_value_write(&list->authored, leaf->field, leaf->before, ll_write_key(out, "authored"));
    if (leaf->after)
        ll_value_write(&list->live, leaf->field, leaf->after, ll_write_key(out, "runtime"));
    ll_write_end_object(out);
}

void ll_divergence_write(const ll_link *link, ll_entity entity, ll_text *out) {
    const ll_world *world = ll_link_world(link);
    listing list = {{ll_world_pool(world), ll_link_bake(link), is_baked},
                    ll_world_value_writer(world),
                    .out = out};
    ll_guid_spell(ll_world_pool(world), ll_entity_guid(world, entity), list.guid);
    ll_divergence_each(link, entity, NULL, write_difference, &list);
}

static bool check_path(const ll_link *link, const char *path, ll_error *error) {
    ll_pointer pointer;
    if (!ll_pointer_parse(&pointer, path, error)) return false;
    if (strcmp(path, "/name") == 0 || strcmp(path, "/components") == 0) return true;
    if (pointer.count < 2 || strcmp(pointer.steps[0], "components") != 0)
        return ll_fail(error, LL_ERROR_INVALID, "expected /name, or /components/TYPE and so on");
    const ll_type *type =
        ll_schema_require(ll_link_schema(link), pointer.steps[1], LL_SIDE_RUNTIME, error);
    return type && (pointer.count < 3 || ll_field_require(&type->value, pointer.steps[2], error));
}

bool ll_divergence_check(const ll_link *link, const char *id, const cJSON *paths, ll_error *error) {
    ll_guid guid = ll_guid_parse(id);
    if (!ll_bake_owner(ll_link_bake(link), guid)) {
        const ll_world *world = ll_link_world(link);
        if (ll_entity_alive(world, ll_world_find(world, guid)))
            ll_fail(error, LL_ERROR_INVALID,
                    ll_guid_is_spawned(guid)
                        ? "\"%s\" was made at run time, so it has no authored state"
                        : "\"%s\" has no authored state, unless its subscene is open",
                    id);
        else
            ll_fail(error, LL_ERROR_NOT_FOUND, "there is no entity \"%s\"", id);
        return ll_error_at(error, "/entity");
    }
    size_t index = 0;
    for (const cJSON *path = paths ? paths->child : NULL; path; path = path->next, index++) {
        if (cJSON_IsString(path) ? check_path(link, path->valuestring, error)
                                 : ll_json_expected(error, "a JSON Pointer in a string", path))
            continue;
        ll_error_in_index(error, index);
        return ll_error_in_key(error, "paths");
    }
    return true;
}

/* The live side is a copy, which the authored leaves are written into. */
static void restore_leaf(void *changed, const ll_type *type, const ll_leaf *leaf) {
    (void)type;
    if (leaf->before && leaf->after)
        ll_value_assign(leaf->field, (void *)leaf->after, leaf->before);
    *(bool *)changed = true;
}

static void reset_component(ll_world *world, ll_entity entity, const ll_type *type,
                            const void *authored, const cJSON *paths) {
    const void *live = or_implied(type, ll_entity_get(world, entity, type->id));
    ll_value_buffer value;
    ll_value_copy(&type->value, value.bytes, live ? live : authored);
    bool changed = false;
    compare(&(selection){paths, type, restore_leaf, &changed}, type, authored,
            live ? value.bytes : NULL);

    bool implied = (type->flags & LL_TYPE_IMPLIED) != 0;
    bool goes =
        !authored &&
        (implied ? ll_value_equal(&type->value, value.bytes, type->value.initial) : changed);
    if (goes)
        ll_entity_remove(world, entity, type->id);
    else if (changed || (implied && !paths))
        ll_entity_set(world, entity, type->id, value.bytes);
    ll_value_free(&type->value, value.bytes);
}

void ll_divergence_reset(ll_link *link, ll_guid guid, const cJSON *paths) {
    ll_world *world = ll_link_world(link);
    ll_entity entity = ll_world_find(world, guid);
    pair both;
    if (!pair_up(&both, link, guid)) return;
    if (!ll_entity_alive(world, entity)) {
        ll_entity_create(world, &both.authored);
        pair_free(&both);
        return;
    }
    if (is_chosen(paths, "/name") && ll_entity_name(world, entity) != both.authored.name)
        ll_entity_rename(world, entity, both.authored.name);
    LL_VEC_EACH (const ll_type *const, type, &both.types) {
        reset_component(world, entity, *type, authored_value(&both, *type), paths);
    }
    /* A derived value is never compared, but the game may have taken the component away. */
    for (uint32_t i = 0; !paths && i < both.authored.component_count; i++)
        if (!ll_entity_has(world, entity, both.components[i].type))
            ll_entity_set(world, entity, both.components[i].type, both.components[i].value);
    pair_free(&both);
}

void ll_divergence_reset_subtree(ll_link *link, ll_guid guid, const cJSON *paths) {
    const ll_bake *bake = ll_link_bake(link);
    const ll_object *root = ll_scene_find(ll_link_scene(link), guid);
    ll_baked_parts parts = {0};
    for (const ll_object *each = root; each; each = ll_object_walk(each, root)) {
        ll_baked_list(bake, ll_bake_find(bake, ll_object_guid(each)), &parts);
        LL_VEC_EACH (const ll_baked_part, part, &parts) {
            if (!part->type) ll_divergence_reset(link, part->entity, paths);
        }
    }
    ll_vec_free(&parts);
}
