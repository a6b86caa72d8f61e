/* Converting runtime values back into operations on the scene. */
#include <string.h>

#include "diff/divergence.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"
#include "world/ecs/entity_json.h"

typedef struct keeping {
    const ll_link *link;
    ll_entity entity;
    const ll_object *object;
    char id[LL_GUID_BYTES_MAX]; /* The object's. */
    const char *key;            /* "#key" for an additional entity, else "". */
    ll_text *ops, *skipped;
} keeping;

static void skip(const keeping *work, const ll_leaf *leaf, const char *reason) {
    ll_write_begin_object(work->skipped);
    ll_write_string(ll_write_key(work->skipped, "path"), leaf->path);
    ll_write_string(ll_write_key(work->skipped, "reason"), reason);
    ll_write_end_object(work->skipped);
}

/* Leaves the operation's object open. */
static ll_text *begin_op(const keeping *work, const char *op, const char *path) {
    ll_write_begin_object(work->ops);
    ll_write_string(ll_write_key(work->ops, "op"), op);
    ll_write_string(ll_write_key(work->ops, "id"), work->id);
    if (path) ll_write_string(ll_write_key(work->ops, "path"), path);
    return work->ops;
}

static void note_spawned(void *found, const ll_field *field, void *part) {
    (void)field;
    *(bool *)found |= ll_guid_is_spawned(*(ll_guid *)part);
}

static bool refers_to_spawned(const ll_leaf *leaf) {
    bool found = false;
    if (leaf->after)
        ll_value_visit(leaf->field, (void *)leaf->after, LL_REFERENCE_KINDS, note_spawned, &found);
    return found;
}

/* A prefab is the GUID "file:root" at run time, and "file" in the scene. */
static void turn_prefabs_into_paths(const ll_field *field, cJSON *json) {
    char *colon =
        field->kind == LL_PREFAB && cJSON_IsString(json) ? strrchr(json->valuestring, ':') : NULL;
    if (colon) *colon = '\0';
    for (cJSON *part = field->refers ? json->child : NULL; part; part = part->next)
        turn_prefabs_into_paths(part->string ? ll_field_find(field, part->string) : field->item,
                                part);
}

/* The scene may name an object that the game has destroyed. */
static bool can_be_named(const void *link, ll_guid guid) {
    return ll_bake_owner(ll_link_bake(link), guid) != NULL;
}

static void write_value(const keeping *work, const ll_leaf *leaf, ll_text *out) {
    ll_value_writer writer = {ll_world_pool(ll_link_world(work->link)), work->link, can_be_named};
    ll_text text = {0};
    ll_value_write(&writer, leaf->field, leaf->after, &text);
    cJSON *json = ll_json_parse_valid((ll_span){text.data, text.size}, LL_JSON_ALL_LITERALS);
    turn_prefabs_into_paths(leaf->field, json);
    ll_write_json(out, json);
    cJSON_Delete(json);
    ll_text_free(&text);
}

static const ll_authored *find_authored(const keeping *work, const char *key) {
    const ll_authored *const *components = NULL;
    for (uint32_t i = ll_object_components(work->object, &components); i-- > 0;)
        if (strcmp(ll_string_text(components[i]->key), key) == 0) return components[i];
    return NULL;
}

/* Where in the scene a runtime type's values come from. */
typedef struct origin {
    const char *type, *field;
} origin;

static origin find_origin(const keeping *work, const ll_type *type) {
    LL_VEC_EACH (const ll_converter_desc, converter, &ll_link_registry(work->link)->converters) {
        for (const ll_counterpart *each = converter->counterparts; each && each->type; each++)
            if (strcmp(each->type, type->name) == 0) return (origin){converter->type, each->field};
    }
    bool same = ll_type_on_side(type, LL_SIDE_AUTHORING) && strcmp(type->name, "Transform") != 0;
    return (origin){same ? type->name : NULL, NULL};
}

/* An author who wrote Euler angles gets them back. */
static bool write_as_angles(const ll_authored *component, const char *name, const ll_leaf *leaf,
                            ll_text *out) {
    const ll_field *field = component && name ? ll_field_find(&component->type->value, name) : NULL;
    if (!field || field->kind != LL_ROTATION || leaf->field->kind != LL_QUAT ||
        ((const ll_rotation *)(component->value + field->offset))->count == 4)
        return false;
    ll_vec3 angles = ll_quat_to_euler(*(const ll_quat *)leaf->after);
    ll_write_begin_array(out);
    ll_write_f32(out, angles.x);
    ll_write_f32(out, angles.y);
    ll_write_f32(out, angles.z);
    ll_write_end_array(out);
    return true;
}

static const char *after_steps(const char *path, int steps) {
    while (*path && steps-- > 0)
        path += 1 + strcspn(path + 1, "/");
    return path;
}

/* As a sprite's path becomes its entity. Only the converter knows how, and it has no way back. */
static bool was_a_path(const ll_authored *component, const ll_leaf *leaf, origin from) {
    if (!component || leaf->field->kind != LL_ENTITY) return false;
    const char *name = from.field ? from.field : leaf->field->name;
    const ll_field *field = name ? ll_field_find(&component->type->value, name) : NULL;
    return field && field->kind == LL_ASSET;
}

static void keep_value(const keeping *work, const ll_leaf *leaf, origin from) {
    ll_text key = {0};
    ll_text path = {0};
    ll_text_printf(&key, "%s%s", from.type, work->key);
    ll_text_add(&path, "/components");
    ll_pointer_add_key(&path, key.data);
    if (from.field) ll_pointer_add_key(&path, from.field);
    ll_text_add(&path, after_steps(leaf->path, from.field ? 3 : 2));

    const ll_authored *component = find_authored(work, key.data);
    bool whole = !leaf->before || !leaf->after;
    if (whole ? from.field || (!leaf->after && !component) : !component) {
        skip(work, leaf, "the object has no component that this comes from");
    } else if (was_a_path(component, leaf, from)) {
        skip(work, leaf, "the object names a file here, not an entity");
    } else {
        ll_text *op = begin_op(work, leaf->after ? "set" : "unset", path.data);
        if (leaf->after && !write_as_angles(component, from.field, leaf, ll_write_key(op, "value")))
            write_value(work, leaf, op);
        ll_write_end_object(op);
    }
    ll_text_free(&key);
    ll_text_free(&path);
}

/* The live local pose is kept by its own leaves, so the move leaves the pose alone. */
static void keep_parent(const keeping *work, const ll_type *type) {
    const ll_world *world = ll_link_world(work->link);
    const ll_guid *parent = ll_entity_get(world, work->entity, type->id);
    char id[LL_GUID_BYTES_MAX];
    ll_text *op = begin_op(work, "move", NULL);
    ll_write_string(ll_write_key(op, "parent"),
                    parent && can_be_named(work->link, *parent)
                        ? ll_guid_spell(ll_world_pool(world), *parent, id)
                        : NULL);
    ll_write_bool(ll_write_key(op, "keepWorld"), false);
    ll_write_end_object(op);
}

static void keep_leaf(void *context, const ll_type *type, const ll_leaf *leaf) {
    const keeping *work = context;
    bool primary = !work->key[0];
    origin from = type ? find_origin(work, type) : (origin){0};
    if (refers_to_spawned(leaf)) {
        skip(work, leaf, "it refers to an entity that was made at run time");
    } else if (from.type) {
        keep_value(work, leaf, from);
    } else if (primary && (!type || type->id == LL_TYPE_DISABLED)) {
        ll_text *op = ll_write_key(begin_op(work, "set", type ? "/active" : "/name"), "value");
        if (type)
            ll_write_bool(op, !leaf->after);
        else
            write_value(work, leaf, op);
        ll_write_end_object(op);
    } else if (primary && strcmp(type->name, "Parent") == 0 && !ll_object_is_member(work->object)) {
        keep_parent(work, type);
    } else {
        skip(work, leaf, "it exists only at run time");
    }
}

static void skip_leaf(void *context, const ll_type *type, const ll_leaf *leaf) {
    (void)type;
    skip(context, leaf, "the entity stands for a file, not for an object");
}

void ll_divergence_keep(const ll_link *link, ll_entity entity, const cJSON *paths, ll_text *ops,
                        ll_text *skipped) {
    const ll_world *world = ll_link_world(link);
    ll_guid guid = ll_entity_guid(world, entity);
    ll_guid owner = ll_baked_guid(ll_bake_owner(ll_link_bake(link), guid));
    keeping work = {link, entity, ll_scene_find(ll_link_scene(link), owner), .ops = ops,
                    .skipped = skipped};
    char spelling[LL_GUID_BYTES_MAX];
    ll_guid_spell(ll_world_pool(world), guid, spelling);
    work.key = spelling + strlen(ll_guid_spell(ll_world_pool(world), owner, work.id));
    ll_divergence_each(link, entity, paths, work.object ? keep_leaf : skip_leaf, &work);
}
