/* An instance's overrides: the difference between what its members convert to, and what they would
 * without its modifications. So no class needs to know how its properties are overridden. */
#include "world/base/pointer.h"
#include "world/import/unity/writer.h"
#include "world/scene/object_json.h"
#include "world/schema/value.h"

typedef struct difference {
    cJSON *overrides; /* By path. */
    ll_text path;
} difference;

static void add(difference *work, const cJSON *value) {
    cJSON_AddItemToObject(work->overrides, work->path.data,
                          value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
}

/* A vector that has changed along every axis is overridden whole. */
static bool shares_an_axis(const ll_field *field, const cJSON *old, const cJSON *new) {
    if (!field->item || field->kind == LL_LIST || field->kind == LL_QUAT) return false;
    for (old = old->child, new = new->child; old &&new; old = old->next, new = new->next)
        if (ll_json_equal(old, new)) return true;
    return false;
}

static void compare(difference *work, const ll_field *field, const cJSON *old, const cJSON *new);

static void compare_axes(difference *work, const cJSON *old, const cJSON *new) {
    size_t size = work->path.size, index = 0;
    for (old = old->child, new = new->child; old &&new; old = old->next, new = new->next) {
        ll_pointer_add_index(&work->path, index++);
        compare(work, NULL, old, new);
        ll_text_truncate(&work->path, size);
    }
}

static void compare_fields(difference *work, const ll_field *parent, const cJSON *old,
                           const cJSON *new) {
    size_t size = work->path.size;
    for (const cJSON *each = new->child; each; each = each->next) {
        ll_pointer_add_key(&work->path, each->string);
        compare(work, ll_field_find(parent, each->string), ll_json_member(old, each->string), each);
        ll_text_truncate(&work->path, size);
    }
    /* What is no longer written has its default, and the only key that is no field is $enabled. */
    for (const cJSON *each = old->child; each; each = each->next) {
        if (ll_json_member(new, each->string)) continue;
        const ll_field *field = ll_field_find(parent, each->string);
        cJSON *initial = field ? ll__value_json(field, field->initial) : cJSON_CreateTrue();
        ll_pointer_add_key(&work->path, each->string);
        compare(work, NULL, each, initial);
        ll_text_truncate(&work->path, size);
        cJSON_Delete(initial);
    }
}

static void compare(difference *work, const ll_field *field, const cJSON *old, const cJSON *new) {
    if (ll_json_equal(old, new)) return;
    /* A path has a bound, and the names of a script's fields can reach it. */
    bool may_split = field && old && new && work->path.size <= LL_POINTER_BYTES_MAX / 2;
    if (may_split && field->kind == LL_STRUCT)
        compare_fields(work, field, old, new);
    else if (may_split && shares_an_axis(field, old, new))
        compare_axes(work, old, new);
    else
        add(work, new);
}

static void compare_component(ll__unity_writer *writer, difference *work, const char *key,
                              const cJSON *old, const cJSON *new) {
    ll_text_truncate(&work->path, 0);
    ll_text_add(&work->path, "/components");
    ll_pointer_add_key(&work->path, key);
    compare(work, &ll__unity_type_of_key(writer, key)->value, old, new);
}

/* Unity pins an instance's position and rotation even where they equal the prefab's. */
static void pin_pose(cJSON *old, cJSON *new, cJSON *record) {
    static const char *const FIELDS[] = {"position", "rotation"};
    for (size_t i = 0; i < LL_COUNT(FIELDS); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(ll_json_member(old, "Transform"), FIELDS[i]);
        cJSON *value =
            cJSON_DetachItemFromObjectCaseSensitive(ll_json_member(new, "Transform"), FIELDS[i]);
        if (value)
            ll_json_put(ll__json_object_at(ll__json_object_at(record, "components"), "Transform"),
                        FIELDS[i], value);
    }
}

/* `record` is given for the root alone. */
static cJSON *compare_components(ll__unity_writer *writer, ll__unity_object *member,
                                 cJSON *record) {
    writer->inherited = true;
    cJSON *old = ll__unity_components(writer, member);
    writer->inherited = false;
    cJSON *new = ll__unity_components(writer, member);
    if (record) pin_pose(old, new, record);

    difference work = {.overrides = cJSON_CreateObject()};
    for (const cJSON *each = new->child; each; each = each->next) {
        const cJSON *before = ll_json_member(old, each->string);
        if (record && !before)
            ll_json_put(ll__json_object_at(record, "components"), each->string,
                        cJSON_Duplicate(each, true));
        else
            compare_component(writer, &work, each->string, before, each);
    }
    for (const cJSON *each = old->child; each; each = each->next)
        if (!ll_json_member(new, each->string))
            compare_component(writer, &work, each->string, each, NULL);
    ll_text_free(&work.path);
    cJSON_Delete(old);
    cJSON_Delete(new);
    return work.overrides;
}

static cJSON *compare_member(ll__unity_writer *writer, ll__unity_object *member) {
    if (member->item.removed) return cJSON_CreateNull();
    cJSON *overrides = compare_components(writer, member, NULL);
    const ll__unity_object *source = member->item.source->object;
    if (strcmp(ll__unity_name(member), ll__unity_name(source)) != 0)
        cJSON_AddStringToObject(overrides, "/name", ll__unity_name(member));
    if (ll__unity_active(member) != ll__unity_active(source))
        cJSON_AddBoolToObject(overrides, "/active", ll__unity_active(member));
    return overrides;
}

static void add_member(cJSON *all, const char *key, cJSON *overrides) {
    if (overrides->child || cJSON_IsNull(overrides))
        cJSON_AddItemToObject(all, key, overrides);
    else
        cJSON_Delete(overrides);
}

void ll__unity_add_overrides(ll__unity_writer *writer, ll__unity_instance *instance,
                             cJSON *record) {
    cJSON *all = cJSON_CreateObject();
    add_member(all, "", compare_components(writer, instance->root, record));
    for (ll__unity_object *each = instance->first_touched; each; each = each->next_touched) {
        if (each == instance->root || ll__unity_is_gone(each->item.source) ||
            ll__unity_is_gone(&each->parent->item))
            continue;
        add_member(all, strchr(ll__unity_id(each), '/') + 1, compare_member(writer, each));
    }
    add_member(record, "overrides", all);
}
