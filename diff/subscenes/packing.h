/* Values in a section: their leaves in the order of the fields, with nothing between them. A string
 * or blob is its number in the section's table (4 bytes, 0 for the empty one), and a list is its
 * length (4 bytes) and then its items. */
#ifndef LL_SUBSCENES_PACKING_H
#define LL_SUBSCENES_PACKING_H

#include "world/base/text.h"
#include "world/schema/schema.h"

/* Whether values lie in memory just as they are packed, and any bytes make a valid one. */
bool ll_packs_as_it_is(const ll_field *field);

typedef struct ll_packer {
    ll_text *out;
    void *context;
    uint32_t (*number_of)(void *context, const ll_blob *blob);
    ll_guid (*rename)(void *context, ll_guid reference);
} ll_packer;

void ll_pack(const ll_packer *packer, const ll_field *field, const void *value);

typedef struct ll_unpacker {
    const char *at, *end;
    void *context;
    const ll_blob *(*blob_of)(void *context, uint32_t number); /* Borrowed. */
} ll_unpacker;

/* `values` are zeroed. Whatever the bytes, they end up valid; past the end they stay zero. */
void ll_unpack(ll_unpacker *unpacker, const ll_field *field, void *values, size_t count);

#endif
