#include "world/schema/layout.h"

#include "world/base/json_write.h"
#include "world/schema/field.h"
#include "world/schema/kinds.h"

static void write_fields(const ll_field *parent, ll_text *out);

static void write_field(const ll_field *field, ll_text *out) {
    if (field->kind != LL_ENUM && field->kind != LL_LIST && field->kind != LL_STRUCT) {
        ll_write_string(out, ll__kind(field->kind)->name);
        return;
    }
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "type"), ll__kind(field->kind)->name);
    if (field->kind == LL_ENUM) {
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

void ll_layout_write(const ll_type *type, ll_text *out) {
    write_fields(&type->value, out);
}

ll_layout *ll_layout_read(ll_pool *pool, ll_span text, ll_error *error) {
    if (!ll_json_validate(text, error)) return NULL;
    cJSON *fields = ll_json_parse_valid(text, LL_JSON_LONG_LITERALS);
    ll_layout *layout = ll_alloc(sizeof *layout);
    ll__field_builder builder = {pool, &layout->arena, "", .lay_out = true};
    ll_field_desc desc = {.name = "Stored"};
    bool built = ll__fields_describe(&layout->arena, &desc, fields, error) &&
                 ll__field_build(&builder, &layout->value, &desc, error);
    cJSON_Delete(fields);
    if (built) return layout;
    ll_layout_free(layout);
    return NULL;
}

void ll_layout_free(ll_layout *layout) {
    if (!layout) return;
    ll__field_release(&layout->value);
    ll_arena_free(&layout->arena);
    ll_free(layout);
}
