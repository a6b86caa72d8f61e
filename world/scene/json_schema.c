#include "world/scene/json_schema.h"

#include <string.h>

#include "world/scene/scene.h"
#include "world/schema/json_schema.h"

/* In these outlines ' stands for ", so that they can be read. */

#define ID_PATTERN "[A-Za-z0-9_-]{1,64}"

static const char FILE_OUTLINE[] =
    "{'$schema': 'http://json-schema.org/draft-07/schema#', 'title': 'livelink scene',"
    " 'type': 'object', 'required': ['livelink'], 'additionalProperties': false, 'properties': {"
    "  '$schema': {'type': 'string', 'description': 'Where text editors find this schema.'},"
    "  'livelink': {'description': 'The version of the format.'},"
    "  'types': {'type': 'object', 'description': 'Data components, each with its fields.',"
    "   'additionalProperties': {'$ref': '#/definitions/fields'}},"
    "  'objects': {'type': 'array', 'description': 'Siblings are ordered as they stand here.',"
    "   'items': {'$ref': '#/definitions/object'}}}}";

static const char OBJECT_OUTLINE[] =
    "{'type': 'object', 'required': ['id'], 'additionalProperties': false, 'properties': {"
    "  'id': {'type': 'string', 'description': 'Unique, and never changed.',"
    "   'pattern': '^" ID_PATTERN "$'},"
    "  'name': {'type': 'string', 'description': 'Any text; by default, the id.'},"
    "  'parent': {'type': ['string', 'null'],"
    "   'description': 'An id, or a member of an instance, such as e1/gun.'},"
    "  'active': {'type': 'boolean', 'default': true,"
    "   'description': 'If false, it and its descendants are Disabled.'},"
    "  'mode': {'enum': ['convert', 'stop', 'inject'], 'default': 'convert',"
    "   'description': 'How far conversion goes.'},"
    "  'prefab': {'type': ['string', 'null'],"
    "   'description': 'The scene or glTF file that this is an instance of.'},"
    "  'overrides': {'type': 'object',"
    "   'description': 'For each member of the prefab, values by JSON Pointer; null removes.',"
    "   'additionalProperties': {'type': ['object', 'null'], 'propertyNames': {'pattern': '^/'}}},"
    "  'components': {'type': 'object', 'description': 'By type; further ones as Type#key.'}},"
    /* Only an instance can remove a component, or override anything. */
    " 'if': {'required': ['prefab']},"
    " 'else': {'properties': {'overrides': {'maxProperties': 0},"
    "  'components': {'additionalProperties': {'type': 'object'}}}}}";

static const char FIELDS_OUTLINE[] =
    "{'type': 'object', 'additionalProperties': {'$ref': '#/definitions/field'}}";

static const char FIELD_OUTLINE[] =
    "{'anyOf': [{'$ref': '#/definitions/kind'},"
    " {'type': 'object', 'required': ['type'], 'additionalProperties': false, 'properties': {"
    "  'type': {'$ref': '#/definitions/kind'},"
    "  'default': {'description': 'The value when none is given.'},"
    "  'min': {'type': ['number', 'string'], 'description': 'The least value, of each axis.'},"
    "  'max': {'type': ['number', 'string'], 'description': 'The greatest value, of each axis.'},"
    "  'description': {'type': 'string'},"
    "  'was': {'type': 'string', 'description': 'Its former name, whose values carry over.'},"
    "  'values': {'type': 'array', 'items': {'type': 'string'},"
    "   'description': 'The names that an enum or asset takes.'},"
    "  'of': {'$ref': '#/definitions/field'},"
    "  'fields': {'$ref': '#/definitions/fields'}}}]}";

static const char ENABLED_OUTLINE[] =
    "{'type': 'boolean', 'description': 'False switches the component off.', 'default': true}";

static cJSON *parse_outline(const char *outline) {
    ll_text text = {0};
    for (const char *at = outline; *at; at++)
        ll_text_char(&text, (char)(*at == '\'' ? '"' : *at));
    cJSON *json = ll_json_parse_exact(text.data);
    ll_text_free(&text);
    return json;
}

static cJSON *property(const cJSON *schema, const char *name) {
    return ll_json_member(ll_json_member(schema, "properties"), name);
}

static cJSON *component_schema(const ll_type *type) {
    cJSON *schema = ll_field_json_schema(&type->value);
    ll_json_put(schema, "type", parse_outline("['object', 'null']"));
    ll_json_put(ll_json_member(schema, "properties"), "$enabled",
                parse_outline("{'$ref': '#/definitions/enabled'}"));
    return schema;
}

/* `Type#key` refers to the schema of `Type`, whose name may hold anything. */
static void put_further_components(cJSON *patterns, const char *name) {
    ll_text pattern = {0}, reference = {0};
    ll_text_char(&pattern, '^');
    ll_text_add(&reference, "#/definitions/object/properties/components/properties/");
    for (const char *at = name; *at; at++) {
        if (strchr("^$\\.*+?()[]{}|", *at)) ll_text_char(&pattern, '\\');
        ll_text_char(&pattern, *at);
        if (*at == '~' || *at == '/')
            ll_text_add(&reference, *at == '~' ? "~0" : "~1");
        else
            ll_text_printf(&reference, ll_id_valid((char[]){*at, '\0'}) ? "%c" : "%%%02X",
                           (unsigned char)*at);
    }
    ll_text_add(&pattern, "#" ID_PATTERN "$");
    cJSON *further = ll_json_put(patterns, pattern.data, cJSON_CreateObject());
    ll_json_put(further, "$ref", cJSON_CreateString(reference.data));
    ll_text_free(&pattern);
    ll_text_free(&reference);
}

static void put_components(cJSON *components, const ll_schema *schema, bool complete) {
    cJSON *properties = ll_json_put(components, "properties", cJSON_CreateObject());
    cJSON *patterns = ll_json_put(components, "patternProperties", cJSON_CreateObject());
    for (ll_type_id id = 1; id <= ll_schema_count(schema); id++) {
        const ll_type *type = ll_schema_type(schema, id);
        if (!ll_type_on_side(type, LL_SIDE_AUTHORING)) continue;
        ll_json_put(properties, type->name, component_schema(type));
        if (strcmp(type->name, "Transform") != 0) put_further_components(patterns, type->name);
    }
    ll_json_put(components, "additionalProperties",
                complete ? cJSON_CreateFalse() : parse_outline("{'type': ['object', 'null']}"));
}

cJSON *ll_scene_json_schema(const ll_schema *schema, bool complete) {
    cJSON *root = parse_outline(FILE_OUTLINE);
    ll_json_put(property(root, "livelink"), "const", cJSON_CreateNumber(LL_SCENE_FORMAT));
    cJSON *definitions = ll_json_put(root, "definitions", cJSON_CreateObject());
    cJSON *object = ll_json_put(definitions, "object", parse_outline(OBJECT_OUTLINE));
    put_components(property(object, "components"), schema, complete);
    ll_json_put(definitions, "enabled", parse_outline(ENABLED_OUTLINE));
    ll_json_put(definitions, "fields", parse_outline(FIELDS_OUTLINE));
    ll_json_put(definitions, "field", parse_outline(FIELD_OUTLINE));
    ll_json_put(ll_json_put(definitions, "kind", cJSON_CreateObject()), "enum",
                ll_kind_names_json());
    return root;
}
