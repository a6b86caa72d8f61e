#include "world/schema/field.h"

#include <string.h>

#include "world/base/error.h"
#include "world/schema/kinds.h"
#include "world/schema/value_json.h"

enum { NAME_BYTES_MAX = 128, STRUCT_FIELDS_MAX = 256, ENUM_VALUES_MAX = 1024 };

static bool build(const ll__field_builder *builder, ll_field *field, const ll_field_desc *desc,
                  uint32_t depth, ll_error *error);

bool ll__check_name(const char *noun, const char *name, ll_error *error) {
    if (!name || !name[0]) return ll_fail(error, LL_ERROR_INVALID, "a %s needs a name", noun);
    if (strlen(name) > NAME_BYTES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a %s's name may have at most %d bytes", noun,
                       NAME_BYTES_MAX);
    if (name[0] == '$' || strchr(name, '#'))
        return ll_fail(error, LL_ERROR_INVALID,
                       "a %s's name may not start with '$' or contain '#', as \"%s\" does", noun,
                       name);
    return true;
}

static uint32_t round_up(uint32_t size, uint32_t align) {
    return (size + align - 1) / align * align;
}

static bool read_text(const ll__field_builder *builder, const ll_field *field, void *value,
                      const char *text, ll_error *error) {
    cJSON *json = ll_json_parse((ll_span){text, strlen(text)}, error);
    ll_value_reader reader = {.pool = builder->pool, .folder = builder->folder};
    bool read = json && ll_value_read(&reader, field, value, json, error);
    cJSON_Delete(json);
    return read;
}

static bool build_values(const ll__field_builder *builder, ll_field *field,
                         const char *const *values, ll_error *error) {
    uint32_t count = 0;
    while (values && values[count])
        count++;
    if (count == 0 && field->kind == LL_ENUM)
        return ll_fail(error, LL_ERROR_INVALID, "an enum needs \"values\", a list of names");
    if (count > ENUM_VALUES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "at most %d values are allowed", ENUM_VALUES_MAX);

    const char **copies = ll_arena_alloc(builder->arena, (count + 1) * sizeof *copies);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(values[earlier], values[i]) != 0) continue;
            ll_fail(error, LL_ERROR_INVALID, "\"%s\" is listed twice", values[i]);
            ll_error_in_index(error, i);
            return ll_error_in_key(error, "values");
        }
        copies[i] = ll_arena_text(builder->arena, values[i]);
    }
    field->values = copies;
    field->count = count;
    return true;
}

static bool build_list(const ll__field_builder *builder, ll_field *list, const ll_field_desc *of,
                       uint32_t depth, ll_error *error) {
    if (!of) return ll_fail(error, LL_ERROR_INVALID, "a list needs \"of\", its item's type");
    ll_field *item = ll_arena_alloc(builder->arena, sizeof *item);
    list->item = item;
    if (!build(builder, item, of, depth + 1, error)) return ll_error_in_key(error, "of");
    if (item->size == 0) return ll_fail(error, LL_ERROR_INVALID, "a list's item may not be empty");
    list->owns = true;
    list->refers = item->refers;
    list->renames = item->renames;
    return true;
}

/* Builds the next field of `parent`, whose fields so far end at *end. */
static bool add_member(const ll__field_builder *builder, ll_field *parent, ll_field *member,
                       const ll_field_desc *desc, uint32_t *end, uint32_t depth, ll_error *error) {
    if (!ll__check_name("field", desc->name, error)) return false;
    for (const ll_field *earlier = parent->fields; earlier < member; earlier++)
        if (strcmp(earlier->name, desc->name) == 0)
            return ll_fail(error, LL_ERROR_INVALID, "two fields are named \"%s\"", desc->name);

    parent->count++;
    if (!build(builder, member, desc, depth + 1, error)) return false;
    size_t offset = builder->lay_out ? round_up(*end, member->align) : desc->offset;
    size_t limit = builder->lay_out ? LL_TYPE_BYTES_MAX : parent->size;
    if (builder->lay_out && offset + member->size > limit)
        return ll_fail(error, LL_ERROR_LIMIT, "a type may take at most %d bytes",
                       LL_TYPE_BYTES_MAX);
    if (offset > limit || offset + member->size > limit || offset % member->align != 0)
        return ll_fail(error, LL_ERROR_INVALID, "\"%s\" does not fit at offset %zu of %zu bytes",
                       desc->name, offset, limit);

    member->offset = (uint32_t)offset;
    *end = member->offset + member->size;
    if (member->align > parent->align) parent->align = member->align;
    parent->owns |= member->owns;
    parent->refers |= member->refers;
    parent->renames |= member->renames || member->was;
    return true;
}

/* A value that is written under a name must have only one field to go to. */
static bool check_old_name(const ll_field_desc *fields, uint32_t count, uint32_t index,
                           ll_error *error) {
    const char *was = fields[index].was;
    if (!was) return true;
    if (!ll__check_name("field", was, error)) return ll_error_in_key(error, "was");
    for (uint32_t i = 0; i < count; i++) {
        if (fields[i].name && strcmp(fields[i].name, was) == 0)
            ll_fail(error, LL_ERROR_INVALID, "there is still a field named \"%s\"", was);
        else if (i < index && fields[i].was && strcmp(fields[i].was, was) == 0)
            ll_fail(error, LL_ERROR_INVALID, "\"%s\" was \"%s\" too", fields[i].name, was);
        else
            continue;
        return ll_error_in_key(error, "was");
    }
    return true;
}

static bool build_struct(const ll__field_builder *builder, ll_field *field,
                         const ll_field_desc *desc, uint32_t depth, ll_error *error) {
    uint32_t count = 0;
    while (desc->fields && (desc->fields[count].name || desc->fields[count].kind))
        count++;
    if (count > STRUCT_FIELDS_MAX || desc->size > LL_TYPE_BYTES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a type may have at most %d fields and %d bytes",
                       STRUCT_FIELDS_MAX, LL_TYPE_BYTES_MAX);

    ll_field *members = ll_arena_alloc(builder->arena, (count + 1) * sizeof *members);
    field->fields = members;
    field->size = (uint32_t)desc->size;
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (add_member(builder, field, &members[i], &desc->fields[i], &end, depth, error) &&
            check_old_name(desc->fields, count, i, error))
            continue;
        ll_error_in_key(error, desc->fields[i].name ? desc->fields[i].name : "");
        return depth > 0 && ll_error_in_key(error, "fields");
    }
    if (builder->lay_out) field->size = round_up(end, field->align);
    return true;
}

static bool read_bound(const ll__field_builder *builder, const ll_field *number, const void **bound,
                       const char *text, ll_error *error) {
    if (!text) return true;
    void *value = ll_arena_alloc(builder->arena, number->size);
    if (!read_text(builder, number, value, text, error)) return false;
    *bound = value;
    return true;
}

static bool build_range(const ll__field_builder *builder, ll_field *number,
                        const ll_field_desc *desc, ll_error *error) {
    const void *min = NULL;
    const void *max = NULL;
    if (!read_bound(builder, number, &min, desc->min, error)) return ll_error_in_key(error, "min");
    if (!read_bound(builder, number, &max, desc->max, error)) return ll_error_in_key(error, "max");
    if (min && max && ll__number_compare(number->kind, min, max) > 0) {
        ll_fail(error, LL_ERROR_INVALID, "\"min\" is above \"max\"");
        return ll_error_in_key(error, "min");
    }
    number->min = min;
    number->max = max;
    return true;
}

static bool build_axes(const ll__field_builder *builder, ll_field *vector,
                       const ll_field_desc *desc, ll_error *error) {
    static const float ZERO = 0;
    ll_field *axis = ll_arena_alloc(builder->arena, sizeof *axis);
    *axis = (ll_field){.kind = LL_F32, .size = sizeof ZERO, .align = sizeof ZERO, .initial = &ZERO};
    vector->item = axis;
    vector->count = ll__kind(vector->kind)->floats;
    return build_range(builder, axis, desc, error);
}

static bool build_shape(const ll__field_builder *builder, ll_field *field,
                        const ll_field_desc *desc, uint32_t depth, ll_error *error) {
    const ll__kind_info *kind = ll__kind(field->kind);
    if ((desc->min || desc->max) && !kind->ranged) {
        ll_fail(error, LL_ERROR_INVALID, "a field of type %s has no range", kind->name);
        return ll_error_in_key(error, desc->min ? "min" : "max");
    }
    if (field->kind == LL_STRUCT) return build_struct(builder, field, desc, depth, error);
    if (desc->size && desc->size != kind->size)
        return ll_fail(error, LL_ERROR_INVALID, "a field of type %s takes %u bytes, not %zu",
                       kind->name, kind->size, desc->size);
    if (field->kind == LL_LIST) return build_list(builder, field, desc->of, depth, error);
    if (field->kind == LL_ENUM || field->kind == LL_ASSET)
        return build_values(builder, field, desc->values, error);
    if (kind->has_axes) return build_axes(builder, field, desc, error);
    return !kind->ranged || build_range(builder, field, desc, error);
}

/* A default that nobody wrote is the nearest value in range. */
static void clamp(const ll_field *number, void *value) {
    if (number->min && ll__number_compare(number->kind, value, number->min) < 0)
        memcpy(value, number->min, number->size);
    if (number->max && ll__number_compare(number->kind, value, number->max) > 0)
        memcpy(value, number->max, number->size);
}

static void note_reference(void *found, const ll_field *field, void *part) {
    (void)field;
    *(bool *)found |= !ll_guid_is_null(*(ll_guid *)part);
}

static bool build_initial(const ll__field_builder *builder, ll_field *field, const char *text,
                          ll_error *error) {
    const ll__kind_info *kind = ll__kind(field->kind);
    char *initial = ll_arena_alloc(builder->arena, field->size + 1);
    field->initial = initial;
    for (uint32_t i = 0; field->kind == LL_STRUCT && i < field->count; i++)
        ll_value_copy(&field->fields[i], initial + field->fields[i].offset, NULL);

    if (!text) {
        if (field->kind == LL_COLOR)
            for (uint32_t i = 0; i < field->count; i++)
                ((float *)initial)[i] = 1;
        else if (kind->initial)
            read_text(builder, field, initial, kind->initial, error);
        for (uint32_t i = 0; kind->has_axes && i < field->count; i++)
            clamp(field->item, initial + i * sizeof(float));
        clamp(field, initial);
        return true;
    }
    if (!read_text(builder, field, initial, text, error)) return ll_error_in_key(error, "default");

    /* A default serves every file that uses the type, so it cannot name an object in one. */
    bool refers = false;
    ll_value_visit(field, initial, LL_REFERENCE_KINDS, note_reference, &refers);
    if (!refers) return true;
    ll_fail(error, LL_ERROR_INVALID, "a reference's default can only be null");
    return ll_error_in_key(error, "default");
}

static bool build(const ll__field_builder *builder, ll_field *field, const ll_field_desc *desc,
                  uint32_t depth, ll_error *error) {
    const ll__kind_info *kind = ll__kind(desc->kind);
    if (!kind) return ll_fail(error, LL_ERROR_INVALID, "a field needs a kind");
    if (depth > LL_FIELD_DEPTH_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "lists and structs may nest at most %d deep",
                       LL_FIELD_DEPTH_MAX);
    *field = (ll_field){
        .name = ll_arena_text(builder->arena, desc->name),
        .description = ll_arena_text(builder->arena, desc->description),
        .was = ll_arena_text(builder->arena, desc->was),
        .kind = desc->kind,
        .size = kind->size,
        .align = kind->align,
        .owns = kind->counted,
        .refers = desc->kind == LL_ENTITY || desc->kind == LL_PREFAB,
    };
    return build_shape(builder, field, desc, depth, error) &&
           build_initial(builder, field, desc->initial, error);
}

bool ll__field_build(const ll__field_builder *builder, ll_field *field, const ll_field_desc *desc,
                     ll_error *error) {
    return build(builder, field, desc, 0, error);
}

void ll__field_release(const ll_field *field) {
    if (field->initial && field->owns) ll_value_free(field, (void *)field->initial);
    if (field->kind == LL_LIST && field->item) ll__field_release(field->item);
    for (uint32_t i = 0; field->kind == LL_STRUCT && i < field->count; i++)
        ll__field_release(&field->fields[i]);
}
