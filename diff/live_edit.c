/* Reads the operations of a live edit, and checks each by carrying it out on a stage. */
#include "diff/live_edit.h"

#include <string.h>

#include "diff/link.h"
#include "diff/live_stage.h"
#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"
#include "world/schema/value_json.h"

/* An operation that gave an entity a parent. */
typedef struct adoption {
    ll__staged *child;
    uint32_t op;
    const char *path; /* Within the operation. */
} adoption;

typedef struct edit {
    ll__stage stage;
    ll_value_reader reader;
    const ll_type *parent_type; /* NULL in a world without transforms. */
    uint32_t op;
    LL_VEC(adoption) adoptions;
    LL_VEC(ll_guid) created;
} edit;

static bool is(const char *text, const char *word) {
    return strcmp(text, word) == 0;
}

/* --- Entities and types by name --- */

static const char *require_text(const cJSON *op, const char *key, ll_error *error) {
    const char *text = ll_json_text(op, key);
    if (!text) {
        ll_json_expected(error, "a string", ll_json_member(op, key));
        ll_error_in_key(error, key);
    }
    return text;
}

static ll__staged *require_entity(edit *edit, const cJSON *op, const char *key, ll_error *error) {
    const char *text = require_text(op, key, error);
    if (!text) return NULL;
    ll__staged *entity = ll__stage_find(&edit->stage, ll_guid_parse(text));
    if (!entity) {
        ll_fail(error, LL_ERROR_NOT_FOUND, "there is no entity \"%s\"", text);
        ll_error_in_key(error, key);
    }
    return entity;
}

static const char *runtime_form(const ll_type *type) {
    if (is(type->name, "Transform")) return "Translation, Rotation and NonUniformScale";
    if (is(type->name, "MeshRenderer")) return "RenderMesh";
    return "the components that it converts to";
}

/* An authoring component reaches an entity only by injection or as a companion. */
static const ll_type *require_editable(const edit *edit, const ll__staged *entity, const char *name,
                                       ll_error *error) {
    const ll_type *type = ll_schema_find(edit->stage.schema, name);
    if (!type) return ll_schema_require(edit->stage.schema, name, LL_SIDE_RUNTIME, error);
    if ((type->flags & LL_TYPE_AUTHORING_ONLY) && !ll__stage_get(entity, type->id))
        ll_fail(error, LL_ERROR_INVALID, "%s exists only in the scene; in the live world, use %s",
                name, runtime_form(type));
    else if (type->flags & LL_TYPE_DERIVED)
        ll_fail(error, LL_ERROR_INVALID,
                "%s is computed from other components, so it cannot be edited", name);
    else
        return type;
    return NULL;
}

/* --- Parents --- */

static ll_guid parent_guid(const edit *edit, const ll__staged *entity) {
    const ll_guid *parent = ll__stage_get(entity, edit->parent_type->id);
    return parent ? *parent : (ll_guid){0};
}

static ll__staged *parent_of(edit *edit, const ll__staged *entity) {
    return ll__stage_find(&edit->stage, parent_guid(edit, entity));
}

static bool note_parent(edit *edit, ll__staged *child, const char *path, ll_error *error) {
    if (!ll_guid_is_null(parent_guid(edit, child)) && !parent_of(edit, child)) {
        ll_fail(error, LL_ERROR_NOT_FOUND, "there is no entity with the parent's GUID");
        return ll_error_at(error, path);
    }
    ll_vec_push(&edit->adoptions, (adoption){child, edit->op, path});
    child->adoption = edit->adoptions.count;
    return true;
}

/* Blames the last operation that had a hand in the cycle. One that the game made is let be. */
static bool check_cycle(edit *edit, const ll__staged *member, ll_error *error) {
    uint32_t last = member->adoption;
    for (const ll__staged *at = parent_of(edit, member); at != member; at = parent_of(edit, at))
        if (at->adoption > last) last = at->adoption;
    if (last == 0) return true;

    const adoption *blamed = &edit->adoptions.items[last - 1];
    char child[LL_GUID_BYTES_MAX];
    ll_fail(error, LL_ERROR_INVALID, "that parent makes a cycle: \"%s\" would be its own ancestor",
            ll_guid_spell(edit->reader.pool, blamed->child->guid, child));
    ll_error_at(error, blamed->path);
    return ll_error_in_index(error, blamed->op);
}

/* Once for the whole edit, so that no ancestor is climbed twice. */
static bool check_cycles(edit *edit, ll_error *error) {
    for (uint32_t walk = 1; walk <= edit->adoptions.count; walk++) {
        ll__staged *at = edit->adoptions.items[walk - 1].child;
        if (at->destroyed) continue;
        for (; at && !at->walk; at = parent_of(edit, at))
            at->walk = walk;
        if (at && at->walk == walk && !check_cycle(edit, at, error)) return false;
    }
    return true;
}

/* --- set and unset ---
 * They share their code: a NULL value unsets. */

static bool change_name(edit *edit, ll__staged *entity, const cJSON *value, ll_error *error) {
    if (value && !cJSON_IsString(value)) return ll_json_expected(error, "a string", value);
    char guid[LL_GUID_BYTES_MAX];
    ll__stage_rename(&edit->stage, entity,
                     value ? value->valuestring
                           : ll_guid_spell(edit->reader.pool, entity->guid, guid));
    return true;
}

static bool change_active(edit *edit, ll__staged *entity, const cJSON *value, ll_error *error) {
    if (value && !cJSON_IsBool(value)) return ll_json_expected(error, "true or false", value);
    return ll__stage_enable(&edit->stage, entity, !cJSON_IsFalse(value), error);
}

/* Follows the steps below the type, with *initial following along in the default value. */
static bool find_part(ll_place *place, const void **initial, const ll_pointer *path,
                      ll_error *error) {
    *initial = place->field->initial;
    for (uint32_t i = 2; i < path->count; i++) {
        ll_place outer = *place;
        if (!ll_place_step(place, path->steps[i], error)) return false;
        *initial = outer.field->kind == LL_LIST
                       ? place->field->initial
                       : (const char *)*initial + ((char *)place->value - (char *)outer.value);
    }
    return true;
}

static bool change_component(edit *edit, ll__staged *entity, const ll_pointer *path,
                             const cJSON *value, ll_error *error) {
    const ll_type *type = require_editable(edit, entity, path->steps[1], error);
    if (!type) return ll_error_at(error, "/path");
    if (path->count == 2 && !value) {
        ll__stage_remove(&edit->stage, entity, type->id);
        return true;
    }
    /* An absent scale is a scale of 1, so it has axes to set all the same. */
    if (path->count > 2 && !ll__stage_get(entity, type->id) && !is(type->name, "NonUniformScale")) {
        ll_fail(error, LL_ERROR_INVALID, "the entity has no %s; set /components/%s to add it",
                type->name, type->name);
        return ll_error_at(error, "/path");
    }

    ll_place place = {&type->value, ll__stage_write(&edit->stage, entity, type, error)};
    const void *initial;
    if (!place.value || !find_part(&place, &initial, path, error))
        return ll_error_at(error, "/path");
    if (!value)
        ll_value_assign(place.field, place.value, initial);
    else if (!ll_value_read(&edit->reader, place.field, place.value, value, error))
        return ll_error_in_key(error, "value");
    return type != edit->parent_type || note_parent(edit, entity, "/value", error);
}

static bool refuse_path(const ll_pointer *path, ll_error *error) {
    ll_fail(error, LL_ERROR_INVALID,
            "an entity's paths are /name, /active, and /components/TYPE and below");
    ll_suggestion suggestion = {.given = path->count ? path->steps[0] : ""};
    static const char *const first_steps[] = {"name", "active", "components"};
    for (size_t i = 0; i < LL_COUNT(first_steps); i++)
        if (!is(suggestion.given, first_steps[i])) ll_suggestion_offer(&suggestion, first_steps[i]);
    if (is(suggestion.given, "parent")) suggestion.best = "/components/Parent";
    ll_error_suggest(error, &suggestion);
    return ll_error_at(error, "/path");
}

static bool change(edit *edit, const cJSON *op, const cJSON *value, ll_error *error) {
    ll__staged *entity = require_entity(edit, op, "id", error);
    const char *text = entity ? require_text(op, "path", error) : NULL;
    if (!text) return false;
    ll_pointer path;
    if (!ll_pointer_parse(&path, text, error)) return ll_error_at(error, "/path");

    if (path.count == 1 && is(path.steps[0], "name"))
        return change_name(edit, entity, value, error) || ll_error_in_key(error, "value");
    if (path.count == 1 && is(path.steps[0], "active"))
        return change_active(edit, entity, value, error) || ll_error_in_key(error, "value");
    if (path.count >= 2 && is(path.steps[0], "components"))
        return change_component(edit, entity, &path, value, error);
    return refuse_path(&path, error);
}

static bool stage_set(edit *edit, const cJSON *op, ll_error *error) {
    const cJSON *value = ll_json_member(op, "value");
    if (value) return change(edit, op, value, error);
    ll_fail(error, LL_ERROR_INVALID, "set needs a value");
    return ll_error_at(error, "/value");
}

static bool stage_unset(edit *edit, const cJSON *op, ll_error *error) {
    return change(edit, op, NULL, error);
}

/* --- create and delete --- */

/* Field by field, so that a copy keeps what is not mentioned. */
static bool override_component(edit *edit, ll__staged *entity, const cJSON *json, ll_error *error) {
    const ll_type *type = require_editable(edit, entity, json->string, error);
    if (!type) return false;
    if (!cJSON_IsObject(json)) return ll_json_expected(error, "an object", json);
    char *value = ll__stage_write(&edit->stage, entity, type, error);
    if (!value) return false;
    const cJSON *member;
    cJSON_ArrayForEach (member, json) {
        const ll_field *field = ll_field_require(&type->value, member->string, error);
        if (!field) {
            ll_error_at(error, "");
            return ll_error_in_key(error, member->string);
        }
        if (!ll_value_read(&edit->reader, field, value + field->offset, member, error))
            return ll_error_in_key(error, member->string);
    }
    return true;
}

static bool give_components(edit *edit, ll__staged *entity, const cJSON *components,
                            ll_error *error) {
    if (components && !cJSON_IsObject(components))
        return ll_json_expected(error, "an object", components);
    const cJSON *component;
    cJSON_ArrayForEach (component, components) {
        if (!override_component(edit, entity, component, error))
            return ll_error_in_key(error, component->string);
    }
    static const char *const placement[] = {"Translation", "Rotation", "LocalToWorld"};
    for (size_t i = 0; i < LL_COUNT(placement); i++) {
        const ll_type *type = ll_schema_find(edit->stage.schema, placement[i]);
        if (!type || ll__stage_get(entity, type->id)) continue;
        if (!ll__stage_write(&edit->stage, entity, type, error)) return false;
    }
    return true;
}

static bool give_parent(edit *edit, ll__staged *entity, const cJSON *op, ll_error *error) {
    const cJSON *given = ll_json_member(op, "parent");
    if (!given) {
        bool as_component = ll_json_member(ll_json_member(op, "components"), "Parent") != NULL;
        return !as_component || !edit->parent_type ||
               note_parent(edit, entity, "/components/Parent", error);
    }
    if (!edit->parent_type) {
        ll_fail(error, LL_ERROR_INVALID, "this world has no Parent type");
        return ll_error_at(error, "/parent");
    }
    if (cJSON_IsNull(given)) {
        ll__stage_remove(&edit->stage, entity, edit->parent_type->id);
        return true;
    }
    const ll__staged *parent = require_entity(edit, op, "parent", error);
    if (!parent) return false;
    ll_guid *value = ll__stage_write(&edit->stage, entity, edit->parent_type, error);
    if (!value) return ll_error_at(error, "/parent");
    *value = parent->guid;
    return note_parent(edit, entity, "/parent", error);
}

static ll__staged *make_entity(edit *edit, const cJSON *op, ll_error *error) {
    const cJSON *prefab = ll_json_member(op, "prefab");
    if (!prefab || cJSON_IsNull(prefab)) return ll__stage_spawn(&edit->stage, error);
    ll__staged *source = require_entity(edit, op, "prefab", error);
    return source ? ll__stage_instantiate(&edit->stage, source, error) : NULL;
}

static bool stage_create(edit *edit, const cJSON *op, ll_error *error) {
    ll__staged *entity = make_entity(edit, op, error);
    if (!entity) return false;
    ll_vec_push(&edit->created, entity->guid);
    if (!give_components(edit, entity, ll_json_member(op, "components"), error))
        return ll_error_in_key(error, "components");
    if (!give_parent(edit, entity, op, error)) return false;
    const cJSON *name = ll_json_member(op, "name");
    return !name || change_name(edit, entity, name, error) || ll_error_in_key(error, "name");
}

static bool stage_delete(edit *edit, const cJSON *op, ll_error *error) {
    ll__staged *entity = require_entity(edit, op, "id", error);
    if (entity) ll__stage_destroy(&edit->stage, entity);
    return entity != NULL;
}

/* --- The whole edit --- */

static const struct {
    const char *name;
    bool (*stage)(edit *edit, const cJSON *op, ll_error *error);
    const char *keys[6];
} operations[] = {
    {"set", stage_set, {"op", "id", "path", "value"}},
    {"unset", stage_unset, {"op", "id", "path"}},
    {"create", stage_create, {"op", "name", "parent", "prefab", "components"}},
    {"delete", stage_delete, {"op", "id"}},
};

static bool stage_op(edit *edit, const cJSON *op, ll_error *error) {
    if (!cJSON_IsObject(op)) return ll_json_expected(error, "an object", op);
    const char *name = require_text(op, "op", error);
    if (!name) return false;
    if (is(name, "create") && ll_json_member(op, "id")) {
        ll_fail(error, LL_ERROR_INVALID, "a live entity takes no id: the world gives it a GUID");
        return ll_error_at(error, "/id");
    }
    for (size_t i = 0; i < LL_COUNT(operations); i++)
        if (is(name, operations[i].name))
            return ll_json_check_keys(op, operations[i].keys, "key", error) &&
                   operations[i].stage(edit, op, error);

    ll_fail(error, LL_ERROR_INVALID,
            "the live world's operations are set, unset, create and delete, not \"%s\"", name);
    ll_suggestion suggestion = {.given = name};
    for (size_t i = 0; i < LL_COUNT(operations); i++)
        ll_suggestion_offer(&suggestion, operations[i].name);
    ll_error_suggest(error, &suggestion);
    return ll_error_at(error, "/op");
}

/* Staging a million entities only to refuse the next would take seconds. */
static uint64_t count_instantiated(const ll_world *world, const cJSON *ops) {
    uint64_t count = 0;
    for (const cJSON *op = ops->child; op; op = op->next) {
        const char *prefab = ll_json_text(op, "prefab");
        ll_entity root = prefab ? ll_world_find(world, ll_guid_parse(prefab)) : (ll_entity){0};
        const ll_list *group = ll_entity_get(world, root, LL_TYPE_GROUP);
        if (group) count += group->count;
    }
    return count;
}

static bool stage_ops(edit *edit, const cJSON *ops, ll_error *error) {
    if (!cJSON_IsArray(ops)) return ll_json_expected(error, "an array", ops);
    if (cJSON_GetArraySize(ops) > LL_TRANSACTION_OPS_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "an edit can have at most %d operations",
                       LL_TRANSACTION_OPS_MAX);
    if (!ll__stage_check_created(count_instantiated(edit->stage.world, ops), error)) return false;
    const cJSON *op;
    cJSON_ArrayForEach (op, ops) {
        if (!stage_op(edit, op, error)) return ll_error_in_index(error, edit->op);
        edit->op++;
    }
    return check_cycles(edit, error);
}

bool ll_live_edit(ll_world *world, const cJSON *ops, ll_text *created, ll_error *error) {
    edit edit = {
        .reader = {.pool = ll_world_pool(world)},
        .parent_type = ll_schema_find(ll_world_schema(world), "Parent"),
    };
    ll__stage_init(&edit.stage, world);
    bool valid = stage_ops(&edit, ops, error);
    if (valid) {
        ll__stage_commit(&edit.stage);
        ll_world_settle(world);
        char text[LL_GUID_BYTES_MAX];
        ll_write_begin_array(created);
        LL_VEC_EACH (ll_guid, guid, &edit.created)
            ll_write_string(created, ll_guid_spell(edit.reader.pool, *guid, text));
        ll_write_end_array(created);
    }
    ll_vec_free(&edit.adoptions);
    ll_vec_free(&edit.created);
    ll__stage_free(&edit.stage);
    return valid;
}
