#include "diff/subscenes/packing.h"

#include "livelink/math.h"
#include "world/base/json.h"

bool ll_packs_as_it_is(const ll_field *field) {
    if (field->kind != LL_STRUCT)
        return !field->owns && field->kind != LL_BOOL && field->kind != LL_ENUM &&
               field->kind != LL_ROTATION;
    uint32_t end = 0;
    for (const ll_field *part = field->fields; part < field->fields + field->count; part++) {
        if (part->offset != end || !ll_packs_as_it_is(part)) return false;
        end += part->size;
    }
    return end == field->size;
}

void ll_pack(const ll_packer *packer, const ll_field *field, const void *value) {
    if (field->kind == LL_STRUCT) {
        for (uint32_t i = 0; i < field->count; i++)
            ll_pack(packer, &field->fields[i], (const char *)value + field->fields[i].offset);
    } else if (field->kind == LL_LIST) {
        const ll_list *list = value;
        ll_text_append(packer->out, &list->count, sizeof list->count);
        for (size_t i = 0; i < list->count; i++)
            ll_pack(packer, field->item, (const char *)list->items + i * field->item->size);
    } else if (field->owns) {
        uint32_t number = packer->number_of(packer->context, *(const ll_blob *const *)value);
        ll_text_append(packer->out, &number, sizeof number);
    } else if (field->kind == LL_ENTITY) {
        ll_guid guid = packer->rename(packer->context, *(const ll_guid *)value);
        ll_text_append(packer->out, &guid, sizeof guid);
    } else {
        ll_text_append(packer->out, value, field->size);
    }
}

/* --- Unpacking --- */

enum { VARIES = -1 };

/* The size of a packed value, or VARIES if there is a list in it. */
static ptrdiff_t packed_size(const ll_field *field) {
    if (field->kind == LL_LIST) return VARIES;
    if (field->kind != LL_STRUCT) return field->owns ? (ptrdiff_t)sizeof(uint32_t) : field->size;
    ptrdiff_t sum = 0;
    for (const ll_field *part = field->fields; part < field->fields + field->count; part++) {
        ptrdiff_t size = packed_size(part);
        if (size == VARIES) return VARIES;
        sum += size;
    }
    return sum;
}

/* The same part of each of several values, packed and in memory. */
typedef struct stripe {
    const char *from;
    char *to;
    size_t from_stride, to_stride, count;
} stripe;

static inline void copy_stripe(stripe it, size_t size) {
    for (size_t i = 0; i < it.count; i++)
        memcpy(it.to + i * it.to_stride, it.from + i * it.from_stride, size);
}

static uint32_t number_at(const char *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

/* JSON is copied into messages as it is. */
static const ll_blob *unpack_blob(const ll_unpacker *unpacker, ll_kind kind, uint32_t number) {
    const ll_blob *blob = unpacker->blob_of(unpacker->context, number);
    ll_error ignored;
    bool valid = kind != LL_JSON || !blob ||
                 ll_json_validate((ll_span){ll_string_text(blob), ll_blob_size(blob)}, &ignored);
    return valid ? ll_blob_retain(blob) : NULL;
}

/* One of the kinds that not all bytes are valid for. */
static void unpack_checked(const ll_unpacker *unpacker, const ll_field *field, const char *from,
                           void *to) {
    if (field->owns) {
        *(const ll_blob **)to = unpack_blob(unpacker, field->kind, number_at(from));
    } else if (field->kind == LL_BOOL) {
        *(bool *)to = *from != 0;
    } else if (field->kind == LL_ENUM) {
        *(uint32_t *)to = number_at(from) < field->count ? number_at(from) : 0;
    } else {
        ll_rotation *rotation = memcpy(to, from, sizeof *rotation);
        if (rotation->count > 4) rotation->count = 3;
    }
}

/* Leaf by leaf, so that the type is gone through once and not for each value. Returns the size of
 * one packed value. */
static size_t unpack_stripe(const ll_unpacker *unpacker, const ll_field *field, stripe it) {
    if (field->kind == LL_STRUCT) {
        size_t size = 0;
        for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
            size += unpack_stripe(unpacker, part,
                                  (stripe){it.from + size, it.to + part->offset, it.from_stride,
                                           it.to_stride, it.count});
        return size;
    }
    if (!ll_packs_as_it_is(field)) {
        for (size_t i = 0; i < it.count; i++)
            unpack_checked(unpacker, field, it.from + i * it.from_stride, it.to + i * it.to_stride);
    } else if (field->size == sizeof(uint32_t)) { /* A size that is known takes no call. */
        copy_stripe(it, sizeof(uint32_t));
    } else if (field->size == sizeof(ll_guid)) {
        copy_stripe(it, sizeof(ll_guid));
    } else {
        copy_stripe(it, field->size);
    }
    return (size_t)packed_size(field);
}

/* NULL, if there are not so many left; then there are none. */
static const char *take(ll_unpacker *unpacker, size_t size) {
    const char *bytes = size <= (size_t)(unpacker->end - unpacker->at) ? unpacker->at : NULL;
    unpacker->at = bytes ? bytes + size : unpacker->end;
    return bytes;
}

static void unpack_list(ll_unpacker *unpacker, const ll_field *item, ll_list *list) {
    const char *head = take(unpacker, sizeof(uint32_t));
    uint32_t count = head ? number_at(head) : 0;
    if (count == 0 || count > (size_t)(unpacker->end - unpacker->at)) return;
    *list = (ll_list){ll_alloc((size_t)count * item->size), count, count};
    ll_unpack(unpacker, item, list->items, count);
}

void ll_unpack(ll_unpacker *unpacker, const ll_field *field, void *values, size_t count) {
    ptrdiff_t size = packed_size(field);
    if (size != VARIES) {
        const char *from = take(unpacker, count * (size_t)size);
        if (from)
            unpack_stripe(unpacker, field,
                          (stripe){from, values, (size_t)size, field->size, count});
        return;
    }
    for (char *value = values; count > 0; count--, value += field->size) {
        if (field->kind == LL_LIST) unpack_list(unpacker, field->item, (ll_list *)value);
        for (uint32_t i = 0; field->kind == LL_STRUCT && i < field->count; i++)
            ll_unpack(unpacker, &field->fields[i], value + field->fields[i].offset, 1);
    }
}
