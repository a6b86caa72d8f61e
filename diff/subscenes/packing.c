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

/* Zeros, past the end. */
static void take(ll_unpacker *unpacker, void *to, size_t size) {
    if (size > (size_t)(unpacker->end - unpacker->at)) {
        unpacker->at = unpacker->end;
        memset(to, 0, size);
        return;
    }
    memcpy(to, unpacker->at, size);
    unpacker->at += size;
}

static uint32_t take_number(ll_unpacker *unpacker) {
    uint32_t number;
    take(unpacker, &number, sizeof number);
    return number;
}

static void unpack_list(ll_unpacker *unpacker, const ll_field *item, ll_list *list) {
    uint32_t count = take_number(unpacker);
    *list = (ll_list){0};
    if (count == 0 || count > (size_t)(unpacker->end - unpacker->at)) return;
    *list = (ll_list){ll_alloc((size_t)count * item->size), count, count};
    for (size_t i = 0; i < count; i++)
        ll_unpack(unpacker, item, (char *)list->items + i * item->size);
}

/* JSON is copied into messages as it is. */
static const ll_blob *unpack_blob(ll_unpacker *unpacker, ll_kind kind) {
    const ll_blob *blob = unpacker->blob_of(unpacker->context, take_number(unpacker));
    ll_error ignored;
    bool valid = kind != LL_JSON || !blob ||
                 ll_json_validate((ll_span){ll_string_text(blob), ll_blob_size(blob)}, &ignored);
    return valid ? ll_blob_retain(blob) : NULL;
}

void ll_unpack(ll_unpacker *unpacker, const ll_field *field, void *value) {
    if (field->kind == LL_STRUCT) {
        if (field->size) memset(value, 0, field->size);
        for (uint32_t i = 0; i < field->count; i++)
            ll_unpack(unpacker, &field->fields[i], (char *)value + field->fields[i].offset);
    } else if (field->kind == LL_LIST) {
        unpack_list(unpacker, field->item, value);
    } else if (field->owns) {
        *(const ll_blob **)value = unpack_blob(unpacker, field->kind);
    } else if (field->kind == LL_BOOL) {
        unsigned char byte;
        take(unpacker, &byte, 1);
        *(bool *)value = byte != 0;
    } else if (field->kind == LL_ENUM) {
        uint32_t index = take_number(unpacker);
        *(uint32_t *)value = index < field->count ? index : 0;
    } else {
        take(unpacker, value, field->size);
        ll_rotation *rotation = field->kind == LL_ROTATION ? value : NULL;
        if (rotation && rotation->count > 4) rotation->count = 3;
    }
}
