/* A converter's context. context_read.c records what it reads and context_write.c what it writes;
 * execute.c runs it, and packs both into a run. */
#ifndef LL_CONVERT_CONTEXT_H
#define LL_CONVERT_CONTEXT_H

#include "world/base/arena.h"
#include "world/convert/store.h"

enum { LL__RUN_ITEMS_MAX = 1 << 16, LL__RUN_READS_MAX = 1 << 22 };

/* One is kept, and emptied between converters. */
struct ll_convert {
    ll_bake *bake;
    const ll__job *job;
    ll__stage stage;

    LL_VEC(ll__read) reads;
    LL_VEC(ll__item) items;
    ll_text values;
    ll_map written; /* Entities and their types, once there are too many items to search. */
    bool read_parent, read_static;
    const ll_string *error, *warning;
    const ll_string *absent; /* The file that it last asked for, if it did not get it. */

    ll_arena lent; /* What the converter may use until it returns. */
    LL_VEC(const ll_blob *) blobs;
};

/* The file of an asset field's value, lent; NULL if it names none. */
const ll_string *ll__asset_file(ll_convert *context, const ll_string *asset);
/* Whether an earlier phase made this entity of the object's. It counts as a read. */
bool ll__made_earlier(ll_convert *context, ll_guid entity);
void ll__declare(ll_convert *context, ll_guid target); /* A template's root, or an asset. */
/* Returns room for the item's value; NULL if there are too many items. */
void *ll__add_item(ll_convert *context, ll__item item, size_t size);

#endif
