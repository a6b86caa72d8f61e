#include <inttypes.h>
#include <stdio.h>

#include "livelink/math.h"
#include "world/base/base64.h"
#include "world/base/guid.h"
#include "world/base/json_write.h"
#include "world/schema/kinds.h"
#include "world/schema/value_json.h"

static void write_floats(const float *floats, uint32_t count, ll_text *out) {
    ll_write_begin_array(out);
    for (uint32_t i = 0; i < count; i++)
        ll_write_f32(out, floats[i]);
    ll_write_end_array(out);
}

/* As a string, since most JSON readers round what is beyond 2^53. */
static void write_wide_integer(ll_kind kind, const void *value, ll_text *out) {
    char digits[24];
    if (kind == LL_I64)
        snprintf(digits, sizeof digits, "%" PRId64, *(const int64_t *)value);
    else
        snprintf(digits, sizeof digits, "%" PRIu64, *(const uint64_t *)value);
    ll_write_string(out, digits);
}

static void write_reference(const ll_value_writer *writer, ll_guid guid, ll_text *out) {
    char text[LL_GUID_BYTES_MAX];
    bool bound = !ll_guid_is_null(guid) && writer->exists && writer->exists(writer->context, guid);
    ll_write_string(out, bound ? ll_guid_spell(writer->pool, guid, text) : NULL);
}

static void write_base64(const ll_blob *blob, ll_text *out) {
    ll_write_raw(out, "\"", 1);
    ll_base64_encode((ll_span){ll_blob_data(blob), ll_blob_size(blob)}, out);
    ll_text_char(out, '"');
}

/* A system can store any text there. */
static void write_any_json(const ll_string *json, ll_text *out) {
    ll_span text = {ll_string_text(json), ll_blob_size(json)};
    ll_error ignored;
    if (ll_json_validate(text, &ignored))
        ll_write_raw(out, text.data, text.size);
    else
        ll_write_null(out);
}

static void write_counted(ll_kind kind, const ll_blob *blob, ll_text *out) {
    if (kind == LL_BLOB)
        write_base64(blob, out);
    else if (!blob && kind != LL_STRING)
        ll_write_null(out);
    else if (kind == LL_JSON)
        write_any_json(blob, out);
    else
        ll_write_string(out, ll_string_text(blob));
}

static void write_list(const ll_value_writer *writer, const ll_field *item, const ll_list *list,
                       ll_text *out) {
    ll_write_begin_array(out);
    for (size_t i = 0; i < list->count; i++)
        ll_value_write(writer, item, (const char *)list->items + i * item->size, out);
    ll_write_end_array(out);
}

static void write_struct(const ll_value_writer *writer, const ll_field *field, const char *value,
                         ll_text *out) {
    ll_write_begin_object(out);
    for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
        ll_value_write(writer, part, value + part->offset, ll_write_key(out, part->name));
    ll_write_end_object(out);
}

void ll_value_write(const ll_value_writer *writer, const ll_field *field, const void *value,
                    ll_text *out) {
    switch (field->kind) {
    case LL_BOOL: ll_write_bool(out, *(const bool *)value); break;
    case LL_I16: ll_write_int(out, *(const int16_t *)value); break;
    case LL_I32: ll_write_int(out, *(const int32_t *)value); break;
    case LL_U32: ll_write_uint(out, *(const uint32_t *)value); break;
    case LL_I64:
    case LL_U64: write_wide_integer(field->kind, value, out); break;
    case LL_F32: ll_write_f32(out, *(const float *)value); break;
    case LL_F64: ll_write_f64(out, *(const double *)value); break;
    case LL_VEC2:
    case LL_VEC3:
    case LL_VEC4:
    case LL_QUAT:
    case LL_COLOR:
    case LL_MAT4: write_floats(value, ll__kind(field->kind)->floats, out); break;
    case LL_ROTATION:
        write_floats(value, ((const ll_rotation *)value)->count == 4 ? 4 : 3, out);
        break;
    case LL_STRING:
    case LL_ASSET:
    case LL_BLOB:
    case LL_JSON: write_counted(field->kind, *(const ll_blob *const *)value, out); break;
    case LL_ENTITY:
    case LL_PREFAB: write_reference(writer, *(const ll_guid *)value, out); break;
    case LL_ENUM: {
        /* A system can store any number there. */
        uint32_t index = *(const uint32_t *)value;
        ll_write_string(out, index < field->count ? field->values[index] : NULL);
        break;
    }
    case LL_LIST: write_list(writer, field->item, value, out); break;
    case LL_STRUCT: write_struct(writer, field, value, out); break;
    }
}
