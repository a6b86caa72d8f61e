#include "world/schema/value.h"

#include <math.h>
#include <string.h>

#include "livelink/math.h"
#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/pointer.h"
#include "world/schema/kinds.h"

static void *item_at(const ll_field *list_field, const ll_list *list, uint32_t index) {
    return (char *)list->items + (size_t)index * list_field->item->size;
}

/* Turns a bytewise copy into one that owns its parts. */
static void take_ownership(const ll_field *field, void *value) {
    if (field->kind == LL_STRUCT) {
        for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
            if (part->owns) take_ownership(part, (char *)value + part->offset);
    } else if (field->kind == LL_LIST) {
        ll_list *list = value;
        size_t bytes = (size_t)list->count * field->item->size;
        list->items = bytes ? memcpy(ll_realloc(NULL, bytes), list->items, bytes) : NULL;
        list->capacity = list->count;
        for (uint32_t i = 0; field->item->owns && i < list->count; i++)
            take_ownership(field->item, item_at(field, list, i));
    } else {
        ll_blob_retain(*(const ll_blob **)value);
    }
}

void ll_value_copy(const ll_field *field, void *to, const void *from) {
    if (field->size == 0) return;
    memcpy(to, from ? from : field->initial, field->size);
    if (field->owns) take_ownership(field, to);
}

void ll_value_assign(const ll_field *field, void *to, const void *from) {
    if (field->size == 0) return;
    if (!field->owns) {
        memmove(to, from ? from : field->initial, field->size);
        return;
    }
    ll_value_buffer copy;
    ll_value_copy(field, copy.bytes, from);
    ll_value_free(field, to);
    memcpy(to, copy.bytes, field->size);
}

void ll_value_free(const ll_field *field, void *value) {
    if (!field->owns) return;
    if (field->kind == LL_STRUCT) {
        for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
            ll_value_free(part, (char *)value + part->offset);
    } else if (field->kind == LL_LIST) {
        ll_list *list = value;
        for (uint32_t i = 0; field->item->owns && i < list->count; i++)
            ll_value_free(field->item, item_at(field, list, i));
        ll_list_free(list);
    } else {
        ll_blob_release(*(const ll_blob **)value);
        *(const ll_blob **)value = NULL;
    }
}

/* The same bits for numbers that count as equal. */
static uint64_t number_bits(double number) {
    if (number == 0) return 0;
    if (isnan(number)) return 1;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* How many floats a value is, if that is all it is. */
static uint32_t float_count(const ll_field *field, const void *value) {
    if (field->kind == LL_ROTATION) return ((const ll_rotation *)value)->count == 4 ? 4 : 3;
    return ll__kind(field->kind)->floats;
}

static bool lists_equal(const ll_field *field, const ll_list *a, const ll_list *b) {
    if (a->count != b->count) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!ll_value_equal(field->item, item_at(field, a, i), item_at(field, b, i))) return false;
    return true;
}

bool ll_value_equal(const ll_field *field, const void *a, const void *b) {
    if (field->size == 0 || memcmp(a, b, field->size) == 0) return true;
    if (field->kind == LL_LIST) return lists_equal(field, a, b);
    if (field->kind == LL_F64)
        return number_bits(*(const double *)a) == number_bits(*(const double *)b);
    if (field->kind == LL_STRUCT) {
        for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
            if (!ll_value_equal(part, (const char *)a + part->offset,
                                (const char *)b + part->offset))
                return false;
        return true;
    }
    uint32_t floats = float_count(field, a);
    if (floats == 0 || floats != float_count(field, b)) return false;
    for (uint32_t i = 0; i < floats; i++)
        if (number_bits(((const float *)a)[i]) != number_bits(((const float *)b)[i])) return false;
    return true;
}

uint64_t ll_value_hash(const ll_field *field, const void *value, uint64_t seed) {
    uint64_t hash = seed;
    switch (field->kind) {
    case LL_BOOL: return ll_hash_mix(hash, *(const bool *)value);
    case LL_I16: return ll_hash_mix(hash, *(const uint16_t *)value);
    case LL_I32:
    case LL_U32:
    case LL_ENUM: return ll_hash_mix(hash, *(const uint32_t *)value);
    case LL_I64:
    case LL_U64: return ll_hash_mix(hash, *(const uint64_t *)value);
    case LL_F64: return ll_hash_mix(hash, number_bits(*(const double *)value));
    case LL_ENTITY:
    case LL_PREFAB: {
        const ll_guid *guid = value;
        return ll_hash_mix(ll_hash_mix(hash, guid->owner), guid->member);
    }
    case LL_LIST: {
        const ll_list *list = value;
        for (uint32_t i = 0; i < list->count; i++)
            hash = ll_value_hash(field->item, item_at(field, list, i), hash);
        return ll_hash_mix(hash, list->count);
    }
    case LL_STRUCT:
        for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
            hash = ll_value_hash(part, (const char *)value + part->offset, hash);
        return hash;
    default: break;
    }
    if (field->owns) return ll_hash_mix(hash, ll_blob_hash(*(const ll_blob *const *)value));
    for (uint32_t i = 0, floats = float_count(field, value); i < floats; i++)
        hash = ll_hash_mix(hash, number_bits(((const float *)value)[i]));
    return hash;
}

void ll_value_visit(const ll_field *field, void *value, uint32_t kinds, ll_part_fn *visit,
                    void *context) {
    if (!field->refers && !(kinds & ~LL_REFERENCE_KINDS)) return;
    if (kinds & LL_KIND_BIT(field->kind)) visit(context, field, value);
    if (field->kind == LL_STRUCT) {
        for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
            ll_value_visit(part, (char *)value + part->offset, kinds, visit, context);
    } else if (field->kind == LL_LIST) {
        const ll_list *list = value;
        for (uint32_t i = 0; i < list->count; i++)
            ll_value_visit(field->item, item_at(field, list, i), kinds, visit, context);
    }
}

const ll_field *ll_field_find(const ll_field *parent, const char *name) {
    for (uint32_t i = 0; parent->kind == LL_STRUCT && i < parent->count; i++)
        if (*parent->fields[i].name == *name && strcmp(parent->fields[i].name, name) == 0)
            return &parent->fields[i];
    return NULL;
}

const ll_field *ll_field_require(const ll_field *parent, const char *name, ll_error *error) {
    const ll_field *found = ll_field_find(parent, name);
    if (found) return found;
    ll_suggestion suggestion = {.given = name};
    for (uint32_t i = 0; parent->kind == LL_STRUCT && i < parent->count; i++)
        ll_suggestion_offer(&suggestion, parent->fields[i].name);
    ll_fail(error, LL_ERROR_INVALID, "unknown field \"%s\"", name);
    if (parent->name) ll_error_append(error, " in %s", parent->name);
    ll_error_suggest(error, &suggestion);
    return NULL;
}

bool ll_place_step(ll_place *place, const char *step, ll_error *error) {
    const ll_field *field = place->field;
    if (field->kind == LL_STRUCT) {
        const ll_field *part = ll_field_require(field, step, error);
        if (part) *place = (ll_place){part, (char *)place->value + part->offset};
        return part != NULL;
    }
    if (!field->item)
        return ll_fail(error, LL_ERROR_INVALID, "a value of type %s is set whole; it has no \"%s\"",
                       ll__kind(field->kind)->name, step);

    const ll_list *list = field->kind == LL_LIST ? place->value : NULL;
    uint32_t count = list ? list->count : field->count;
    uint32_t index = 0;
    if (!ll_pointer_index(step, &index) || index >= count)
        return ll_fail(error, LL_ERROR_INVALID, "expected an index below %u, got \"%s\"", count,
                       step);
    char *items = list ? list->items : place->value;
    *place = (ll_place){field->item, items + (size_t)index * field->item->size};
    return true;
}
