/* Listing the systems, and editing the components by which a scene switches, orders and tunes them.
 */
#include <stdlib.h>
#include <string.h>

#include "protocol/methods/scene_edit.h"
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/base/error.h"
#include "world/base/pointer.h"
#include "world/ecs/entity_json.h"
#include "world/ecs/schedule.h"

/* --- Listing --- */

static void write_holder(const ll_world *world, const ll_holder *holder, ll_text *out) {
    char guid[LL_GUID_BYTES_MAX];
    ll_guid_spell(ll_world_pool(world), ll_entity_guid(world, holder->entity), guid);
    ll_write_string(ll_write_key(out, "object"), holder->candidates ? guid : NULL);
}

static void write_names(const char *const *names, ll_text *out) {
    ll_write_begin_array(out);
    for (uint32_t i = 0; i < LL_SYSTEM_ORDERINGS_MAX && names[i]; i++)
        ll_write_string(out, names[i]);
    ll_write_end_array(out);
}

static void write_settings(const ll_world *world, const ll_holder *settings, ll_text *out) {
    ll_value_writer writer = ll_world_value_writer(world);
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "type"), settings->type->name);
    write_holder(world, settings, out);
    ll_value_write(&writer, &settings->type->value, settings->value, ll_write_key(out, "value"));
    ll_write_end_object(out);
}

static void write_actions(const ll_registry *registry, const char *system, ll_text *out) {
    ll_write_begin_array(out);
    LL_VEC_EACH (const ll_method_desc, method, &registry->methods) {
        if (!method->system || strcmp(method->system, system) != 0) continue;
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "method"), method->name);
        ll_write_string(ll_write_key(out, "description"),
                        method->description ? method->description : "");
        ll_write_bool(ll_write_key(out, "readOnly"), method->read_only);
        if (method->params) ll_write_string(ll_write_key(out, "params"), method->params);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
}

static void write_time(const ll_system_info *system, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_f64(ll_write_key(out, "last"), (double)system->last_ns / 1e6);
    ll_write_f64(ll_write_key(out, "mean"), (double)system->mean_ns / 1e6);
    ll_write_f64(ll_write_key(out, "max"), (double)system->max_ns / 1e6);
    ll_write_end_object(out);
}

static void write_system(const ll_link *link, const ll_system_info *system, ll_text *out) {
    const ll_system_desc *desc = system->desc;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "name"), desc->name);
    if (desc->description) ll_write_string(ll_write_key(out, "description"), desc->description);
    ll_write_string(ll_write_key(out, "group"), ll_group_name(desc->group));
    ll_write_bool(ll_write_key(out, "enabled"), system->enabled);
    ll_write_bool(ll_write_key(out, "required"), desc->group == LL_GROUP_DERIVE);
    write_names(desc->before, ll_write_key(out, "before"));
    write_names(desc->after, ll_write_key(out, "after"));
    if (system->query) ll_write_uint(ll_write_key(out, "entities"), ll_query_count(system->query));
    if (system->settings.type)
        write_settings(ll_link_world(link), &system->settings, ll_write_key(out, "settings"));
    write_actions(ll_link_registry(link), desc->name, ll_write_key(out, "actions"));
    write_time(system, ll_write_key(out, "time"));
    ll_write_end_object(out);
}

static bool systems_list(ll_call *call) {
    ll_world *world = ll_link_world(call->service->link);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "systems"));
    for (uint32_t place = 0; place < ll_world_system_count(world); place++) {
        ll_system_info system = ll_world_get_system(world, place);
        write_system(call->service->link, &system, out);
    }
    ll_write_end_array(out);
    ll_holder schedule = ll_world_schedule(world);
    write_holder(world, &schedule, out);
    ll_error problem;
    if (!ll_world_check_schedule(world, schedule.value, &problem))
        ll_write_string(ll_write_key(out, "problem"), problem.message);
    ll_write_end_object(out);
    return true;
}

/* --- Editing --- */

#define HOME_ID "systems"

typedef struct plan {
    ll_call *call;
    ll_world *world;
    const ll_scene *scene;
    cJSON *ops;
    cJSON *causes; /* For each operation, the JSON Pointer to the parameter behind it. */
    bool home_made;
} plan;

/* Where a component is, or is to go. */
typedef struct target {
    char id[LL_GUID_BYTES_MAX];
    const char *type;
    const void *value; /* As authored; NULL if it has just been added. */
} target;

static cJSON *add_op(plan *plan, const char *verb, const char *id, const char *cause) {
    cJSON_AddItemToArray(plan->causes, cJSON_CreateString(cause));
    return ll_ops_add(plan->ops, verb, id);
}

/* Takes `value`. With no `field` it sets the whole component. */
static void add_set(plan *plan, const target *target, const char *field, cJSON *value,
                    const char *cause) {
    ll_text path = {0};
    ll_text_printf(&path, "/components/%s", target->type);
    if (field) ll_pointer_add_key(&path, field);
    cJSON *op = add_op(plan, cJSON_IsNull(value) ? "unset" : "set", target->id, cause);
    cJSON_AddStringToObject(op, "path", path.data);
    if (cJSON_IsNull(value))
        cJSON_Delete(value);
    else
        ll_json_put(op, "value", value);
    ll_text_free(&path);
}

static const ll_object *object_of(const plan *plan, const ll_holder *holder) {
    return ll_scene_find(plan->scene, ll_entity_guid(plan->world, holder->entity));
}

static const ll_authored *find_authored(const ll_object *object, const ll_type *type) {
    const ll_authored *const *components;
    for (uint32_t i = 0, count = object ? ll_object_components(object, &components) : 0; i < count;
         i++)
        if (strcmp(ll_string_text(components[i]->key), type->name) == 0) return components[i];
    return NULL;
}

/* The object that has the component; else the one that has `Systems`; else HOME_ID. */
static bool find_target(plan *plan, const ll_holder *holder, target *target) {
    ll_holder schedule = ll_world_schedule(plan->world);
    const ll_object *object = object_of(plan, holder);
    if (!object) object = object_of(plan, &schedule);
    if (!object) object = ll_scene_find(plan->scene, ll_guid_parse(HOME_ID));
    *target = (struct target){.id = HOME_ID, .type = holder->type->name};
    if (object) ll_guid_spell(ll_world_pool(plan->world), ll_object_guid(object), target->id);
    const ll_authored *authored = find_authored(object, holder->type);
    if ((object && !ll_object_active_in_hierarchy(object)) || (authored && !authored->enabled))
        return ll_fail(&plan->call->error, LL_ERROR_CONFLICT,
                       "%s on \"%s\" would not count: it is switched off", target->type,
                       target->id);
    if (!object && !plan->home_made)
        cJSON_AddStringToObject(add_op(plan, "create", HOME_ID, ""), "name", "Systems");
    plan->home_made |= !object;
    if (authored)
        target->value = authored->value;
    else
        add_set(plan, target, NULL, cJSON_CreateObject(), "");
    return true;
}

static bool plan_settings(plan *plan, const ll_system_info *system, const cJSON *settings) {
    if (!system->settings.type) {
        ll_fail(&plan->call->error, LL_ERROR_INVALID, "system \"%s\" has no settings",
                system->desc->name);
        return ll_error_at(&plan->call->error, "/settings");
    }
    target target;
    if (!find_target(plan, &system->settings, &target)) return false;
    for (const cJSON *field = settings->child; field; field = field->next) {
        ll_text cause = {0};
        ll_text_add(&cause, "/settings");
        ll_pointer_add_key(&cause, field->string);
        add_set(plan, &target, field->string, cJSON_Duplicate(field, true), cause.data);
        ll_text_free(&cause);
    }
    return true;
}

static cJSON *disabled_after(const ll_systems *schedule, const char *name, bool enabled) {
    cJSON *names = cJSON_CreateArray();
    for (uint32_t i = 0; schedule && i < schedule->disabled.count; i++) {
        const char *other = ll_string_text(((const ll_string **)schedule->disabled.items)[i]);
        if (strcmp(other, name) != 0) cJSON_AddItemToArray(names, cJSON_CreateString(other));
    }
    if (!enabled) cJSON_AddItemToArray(names, cJSON_CreateString(name));
    return names;
}

static bool check_order(const plan *plan, const cJSON *order) {
    ll_error *error = &plan->call->error;
    ll_system_info system;
    size_t index = 0;
    for (const cJSON *name = order ? order->child : NULL; name; name = name->next, index++) {
        if (ll_world_find_system(plan->world, name->valuestring, &system, error)) continue;
        ll_error_in_index(error, index);
        return ll_error_in_key(error, "order");
    }
    return true;
}

static bool plan_schedule(plan *plan, const cJSON *enabled, const cJSON *order) {
    ll_holder holder = ll_world_schedule(plan->world);
    target target;
    if (!check_order(plan, order) || !find_target(plan, &holder, &target)) return false;
    if (enabled)
        add_set(plan, &target, "disabled",
                disabled_after(target.value, ll__param_text(plan->call, "system"),
                               cJSON_IsTrue(enabled)),
                "/enabled");
    if (order) add_set(plan, &target, "order", cJSON_Duplicate(order, true), "/order");
    return true;
}

static bool plan_edit(plan *plan) {
    ll_call *call = plan->call;
    const char *name = ll__param_text(call, "system");
    const cJSON *enabled = ll_json_member(call->params, "enabled");
    const cJSON *settings = ll_json_member(call->params, "settings");
    const cJSON *order = ll_json_member(call->params, "order");
    ll_system_info system = {0};
    if (!name && (enabled || settings)) {
        ll_fail(&call->error, LL_ERROR_INVALID, "missing parameter \"system\"");
        return ll_error_at(&call->error, "/system");
    }
    if (name && !ll_world_find_system(plan->world, name, &system, &call->error))
        return ll_error_at(&call->error, "/system");
    if ((enabled || order) && !plan_schedule(plan, enabled, order)) return false;
    return !settings || plan_settings(plan, &system, settings);
}

/* From "/ops/2/value/0" to the parameter that the operation came from. */
static void blame_param(const plan *plan, ll_error *error) {
    if (strncmp(error->path, "/ops", 4) != 0) return;
    if (error->path[4] != '/') {
        bool ordered = ll_json_member(plan->call->params, "order");
        ll_error_at(error, ordered && error->code == LL_ERROR_INVALID ? "/order" : "");
        return;
    }
    char *rest;
    const cJSON *cause = cJSON_GetArrayItem(plan->causes, (int)strtol(error->path + 5, &rest, 10));
    char below[LL_POINTER_BYTES_MAX];
    ll_copy_text(below, sizeof below, strncmp(rest, "/value", 6) == 0 ? rest + 6 : "");
    ll_error_at(error, below);
    if (cause) ll_error_in_pointer(error, cause->valuestring);
}

static bool systems_edit(ll_call *call) {
    ll_link *link = call->service->link;
    plan plan = {call, ll_link_world(link), ll_link_scene(link), .ops = cJSON_CreateArray(),
                 .causes = cJSON_CreateArray()};
    ll_write_begin_object(&call->result);
    bool done = plan_edit(&plan) && ll__run_edit(call, (ll_edit){.ops = plan.ops});
    if (!done) blame_param(&plan, &call->error);
    cJSON_Delete(plan.ops);
    cJSON_Delete(plan.causes);
    return done;
}

/* --- Shapes --- */

#define HOLDER(text) \
    { LL_REQUIRED("object", STRING, text), .nullable = true }

static const ll_shape SETTINGS[] = {
    {LL_REQUIRED("type", STRING, "The component that holds them.")},
    HOLDER("The entity that has it; null while the defaults count."),
    {LL_REQUIRED("value", OBJECT, "Every field, as the system gets it.")},
    {0},
};

static const ll_shape ACTION[] = {
    {LL_REQUIRED("method", STRING, "What to call.")},
    {LL_REQUIRED("description", STRING, "What it does.")},
    {LL_REQUIRED("readOnly", BOOL, "It changes nothing, and is not recorded.")},
    {LL_OPTIONAL("params", STRING, "The type whose fields it takes.")},
    {0},
};

static const ll_shape TIME[] = {
    {LL_REQUIRED("last", NUMBER, "In the last tick.")},
    {LL_REQUIRED("mean", NUMBER, "Over the last 60.")},
    {LL_REQUIRED("max", NUMBER, "In the worst of them.")},
    {0},
};

static const char *const GROUPS[] = {"begin", "simulation", "derive", "end", NULL};

static const ll_shape SYSTEM[] = {
    {LL_REQUIRED("name", STRING, "Unique among the systems.")},
    {LL_OPTIONAL("description", STRING, "What it does.")},
    {LL_REQUIRED("group", STRING, "Groups run in this order."), .values = GROUPS},
    {LL_REQUIRED("enabled", BOOL, "It runs.")},
    {LL_REQUIRED("required", BOOL, "It cannot be switched off.")},
    {LL_REQUIRED("before", ARRAY, "Systems that its code says it precedes."),
     .of = &ll__string_shape},
    {LL_REQUIRED("after", ARRAY, "Systems that its code says it follows."),
     .of = &ll__string_shape},
    {LL_OPTIONAL("entities", COUNT, "How many match its query, if it has one.")},
    {LL_OPTIONAL("settings", OBJECT, "If it takes any."), .members = SETTINGS},
    {LL_REQUIRED("actions", ARRAY, "Its methods."), .of = LL_OBJECT_OF(ACTION)},
    {LL_REQUIRED("time", OBJECT, "Milliseconds that it took."), .members = TIME},
    {0},
};

static const ll_shape LIST_RESULT[] = {
    {LL_REQUIRED("systems", ARRAY, "In the order in which they run."), .of = LL_OBJECT_OF(SYSTEM)},
    HOLDER("The entity whose Systems component counts, if any."),
    {LL_OPTIONAL("problem", STRING, "Why that component is not followed in full.")},
    {0},
};

static const ll_shape EDIT_PARAMS[] = {
    {LL_OPTIONAL("system", STRING, "The one that `enabled` and `settings` are about.")},
    {LL_OPTIONAL("enabled", BOOL, "Whether it runs.")},
    {LL_OPTIONAL("settings", OBJECT, "The fields to change; null brings back a default.")},
    {LL_OPTIONAL("order", ARRAY, "Systems of which each is to run before the next."),
     .of = &ll__string_shape, .max = LL_SYSTEMS_MAX},
    LL_EDIT_PARAMS,
    {0},
};

static const ll_shape EDIT_RESULT[] = {LL_EDIT_RESULT, {0}};

const ll_method ll__systems_methods[] = {
    {"systems.list", "Lists the systems, with their settings, actions and timings.", NULL,
     LL_OBJECT_OF(LIST_RESULT), systems_list},
    {"systems.edit", "Switches, tunes or orders systems, by an edit of the scene.", EDIT_PARAMS,
     LL_OBJECT_OF(EDIT_RESULT), systems_edit},
    {0},
};
