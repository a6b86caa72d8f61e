/* An object's components, under their keys. */
#include <stdarg.h>
#include <stdio.h>

#include "world/import/unity/writer.h"
#include "world/scene/scene.h"

/* Less the Transform that it may lack, and the placeholder. */
enum { COMPONENTS_MAX = LL_OBJECT_COMPONENTS_MAX - 2 };

static bool is_as_in_prefab(const ll__unity_item *item) {
    return item->source && !item->changed && !item->removed;
}

void ll__unity_remark(ll__unity_writer *writer, const char *format, ...) {
    if (writer->inherited || is_as_in_prefab(writer->item)) return;
    char message[LL_MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ll__unity_note(&writer->report, writer->item->line, "%s", message);
}

void ll__unity_leave_placeholder(ll__unity_writer *writer, const char *what) {
    if (!writer->unconverted) writer->unconverted = cJSON_CreateArray();
    for (const cJSON *listed = writer->unconverted->child; listed; listed = listed->next)
        if (strcmp(listed->valuestring, what) == 0) return;
    cJSON_AddItemToArray(writer->unconverted, cJSON_CreateString(what));
}

static bool is_present(const ll__unity_writer *writer, const ll__unity_item *component) {
    return writer->inherited ? component->source != NULL : !component->removed;
}

const ll__unity_item *ll__unity_component(const ll__unity_writer *writer,
                                          const ll__unity_object *object, const char *class_name) {
    const ll__unity_item *each = object->first_component;
    while (each && !(is_present(writer, each) && ll__unity_is(each, class_name)))
        each = each->next_component;
    return each;
}

/* --- Keys --- */

/* NULL if it becomes no component. */
static const char *type_name_of(const ll__unity_item *component) {
    const ll__unity_class *class = ll__unity_class_of(component);
    if (!class)
        return ll__unity_is(component, "MonoBehaviour") ? ll__unity_script_name(component) : NULL;
    bool is_transform = class->type && strcmp(class->type, "Transform") == 0;
    return is_transform && component != component->object->transform ? NULL : class->type;
}

static bool has_key(const ll__unity_object *object, const char *key) {
    for (const ll__unity_item *each = object->first_component; each; each = each->next_component)
        if (each->key && !each->removed && strcmp(each->key, key) == 0) return true;
    return false;
}

/* A member's component keeps its source's, so that removing one moves no other. */
static void assign_keys(ll__unity_object *object) {
    if (object->keyed) return;
    object->keyed = true;
    if (object->item.source) assign_keys(object->item.source->object);
    uint32_t count = 0;
    for (ll__unity_item *each = object->first_component; each && count < COMPONENTS_MAX;
         each = each->next_component) {
        const char *name = each->source ? NULL : type_name_of(each);
        const char *key = each->source ? each->source->key : name;
        for (uint32_t number = 2; name && has_key(object, key); number++)
            key = ll__unity_print(each->file->unity, "%s#%u", name, number);
        each->key = key;
        count += key != NULL;
    }
}

/* --- Converting --- */

static cJSON *convert_class(ll__unity_writer *writer, const ll__unity_class *class,
                            const ll__yaml *body) {
    const ll_field *type =
        class->type ? &ll_schema_find(writer->unity->schema, class->type)->value : NULL;
    cJSON *json = cJSON_CreateObject();
    for (size_t i = 0; i < LL_COUNT(class->fields) && class->fields[i][0]; i++) {
        const char *const *names = class->fields[i];
        /* An override may have either spelling, and is added last. */
        const ll__yaml *node = ll__yaml_get(body, names[1]);
        const ll__yaml *other = names[2] ? ll__yaml_get(body, names[2]) : NULL;
        if (other && (!node || other > node)) node = other;
        ll__unity_put(writer, type, names[0], node, json);
    }
    if (!class->finish || class->finish(writer, body, type, json)) return json;
    cJSON_Delete(json);
    return NULL;
}

static cJSON *convert(ll__unity_writer *writer, const ll__unity_item *component) {
    const ll__yaml *body = ll__unity_body(writer, component);
    const ll__unity_class *class = ll__unity_class_of(component);
    if (class && (component->key || !class->type)) return convert_class(writer, class, body);
    const char *script = ll__unity_script_name(component);
    if (script && component->key) {
        if (is_as_in_prefab(component)) return NULL;
        const ll_type *type = ll__unity_declare(writer, script);
        if (type) return ll__unity_script_value(writer, body, type);
    }
    const char *what = script ? script : body->key;
    ll__unity_remark(writer, "%s is not converted%s", what,
                     ll__unity_is(component, "MonoBehaviour") && !script ? ": it has no script"
                                                                         : "");
    ll__unity_leave_placeholder(writer, what);
    return NULL;
}

static void remark_on_object(ll__unity_writer *writer, const ll__unity_object *object) {
    writer->item = &object->item;
    const char *tag = ll__yaml_text(ll__yaml_get(&object->item.body, "m_TagString"));
    if ((tag[0] && strcmp(tag, "Untagged") != 0) ||
        ll__unity_number(&object->item.body, "m_Layer", 0) != 0)
        ll__unity_remark(writer, "tags and layers are left out");
}

/* An instance of a model or a missing prefab is a cube, so that it can be seen and picked. */
static void show_stand_in(ll__unity_writer *writer, const ll__unity_object *object,
                          cJSON *components) {
    while (object->item.source)
        object = object->item.source->object;
    if (!object->stands_for) return;
    ll__unity_leave_placeholder(writer, object->stands_for);
    cJSON_AddObjectToObject(components, "MeshRenderer");
}

cJSON *ll__unity_components(ll__unity_writer *writer, ll__unity_object *object) {
    assign_keys(object);
    remark_on_object(writer, object);
    cJSON *components = cJSON_CreateObject();
    show_stand_in(writer, object, components);
    for (const ll__unity_item *each = object->first_component; each; each = each->next_component) {
        writer->item = each;
        cJSON *json = is_present(writer, each) ? convert(writer, each) : NULL;
        if (!json) continue;
        if (ll__unity_number(ll__unity_body(writer, each), "m_Enabled", 1) == 0)
            cJSON_AddFalseToObject(json, "$enabled");
        ll_json_put(components, each->key, json);
    }
    if (writer->unconverted && ll__unity_declare(writer, LL__UNITY_UNCONVERTED))
        cJSON_AddItemToObject(cJSON_AddObjectToObject(components, LL__UNITY_UNCONVERTED), "what",
                              writer->unconverted);
    else
        cJSON_Delete(writer->unconverted);
    writer->unconverted = NULL;
    return components;
}
