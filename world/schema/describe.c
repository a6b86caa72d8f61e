/* Writes a type as JSON, in the form in which a scene file would declare it. */
#include "world/base/json_write.h"
#include "world/schema/kinds.h"
#include "world/schema/value_json.h"

static void write_fields(const ll_field *parent, ll_text *out);

static void write_value(const char *key, const ll_field *field, const void *value, ll_text *out) {
    if (value) ll_value_write(&(ll_value_writer){0}, field, value, ll_write_key(out, key));
}

static void write_field(const ll_field *field, ll_text *out) {
    const ll__kind_info *kind = ll__kind(field->kind);
    const ll_field *number = kind->has_axes ? field->item : field;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "type"), kind->name);
    write_value("default", field, field->initial, out);
    write_value("min", number, number->min, out);
    write_value("max", number, number->max, out);
    if (field->description) ll_write_string(ll_write_key(out, "description"), field->description);
    if (field->was) ll_write_string(ll_write_key(out, "was"), field->was);
    if (field->values && field->count > 0) {
        ll_write_begin_array(ll_write_key(out, "values"));
        for (uint32_t i = 0; i < field->count; i++)
            ll_write_string(out, field->values[i]);
        ll_write_end_array(out);
    }
    if (field->kind == LL_LIST) write_field(field->item, ll_write_key(out, "of"));
    if (field->kind == LL_STRUCT) write_fields(field, ll_write_key(out, "fields"));
    ll_write_end_object(out);
}

static void write_fields(const ll_field *parent, ll_text *out) {
    ll_write_begin_object(out);
    for (uint32_t i = 0; i < parent->count; i++)
        write_field(&parent->fields[i], ll_write_key(out, parent->fields[i].name));
    ll_write_end_object(out);
}

void ll_type_write(const ll_type *type, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "name"), type->name);
    if (type->value.description)
        ll_write_string(ll_write_key(out, "description"), type->value.description);
    ll_write_bool(ll_write_key(out, "authoring"), ll_type_on_side(type, LL_SIDE_AUTHORING));
    ll_write_bool(ll_write_key(out, "runtime"), ll_type_on_side(type, LL_SIDE_RUNTIME));
    ll_write_bool(ll_write_key(out, "shared"), type->flags & LL_TYPE_SHARED);
    ll_write_bool(ll_write_key(out, "derived"), type->flags & LL_TYPE_DERIVED);
    ll_write_bool(ll_write_key(out, "declared"), type->declared);
    write_fields(&type->value, ll_write_key(out, "fields"));
    ll_write_end_object(out);
}

cJSON *ll_type_json(const ll_type *type) {
    ll_text text = {0};
    ll_type_write(type, &text);
    cJSON *json = ll_json_parse_valid((ll_span){text.data, text.size}, LL_JSON_LONG_LITERALS);
    ll_text_free(&text);
    return json;
}
