/* A section as bytes: blocks of entities that are alike, a column for each type, so that loading is
 * mostly copying. After the seal come a head, the blocks, the types and the strings.
 *
 * Parents are in earlier blocks than their children. The SceneTag and SceneSection are left out. */
#ifndef LL_SUBSCENES_IMAGE_H
#define LL_SUBSCENES_IMAGE_H

#include "diff/subscenes/seal.h"
#include "world/ecs/bulk.h"

enum { LL_BLOCK_ROWS_MAX = 512, LL_IMAGE_ALIGN_BYTES = 8 };

typedef struct ll_image_head {
    uint32_t entities, blocks, types, strings;
    uint64_t types_at; /* From the file's start. The types are followed by where each string ends,
                          4 bytes each, and then by the strings. */
} ll_image_head;

/* Followed by its columns' heads; by the numbers of the strings that are each row's GUID's owner,
 * each one's member and each one's name; and then, each aligned, by the columns. */
typedef struct ll_block_head {
    uint32_t bytes, rows, columns, unused;
} ll_block_head;

typedef struct ll_column_head {
    uint32_t type, bytes;
} ll_column_head;

typedef struct ll_image_type {
    uint32_t name, fields; /* Strings. The second is from ll_layout_write. */
    uint32_t shared;       /* 1: a block has one value for all its rows. */
} ll_image_type;

static inline size_t ll_image_align(size_t size) {
    return (size + LL_IMAGE_ALIGN_BYTES - 1) / LL_IMAGE_ALIGN_BYTES * LL_IMAGE_ALIGN_BYTES;
}

/* --- Reading --- */

typedef struct ll_image ll_image;

/* Takes `file`, whose seal has been checked. Fails with the cause, as the end of a sentence. */
ll_image *ll_image_open(ll_text *file, const ll_schema *schema, ll_error *error);
void ll_image_close(ll_image *image); /* Takes NULL. */

uint32_t ll_image_entities(const ll_image *image);
uint32_t ll_image_progress(const ll_image *image);      /* How many of them are behind it. */
void ll_image_seek(ll_image *image, uint32_t progress); /* To the first block from there on. */

/* Gets what ll_world_insert would: it must take that over. */
typedef void ll_batch_fn(void *context, const ll_batch *batch);
/* Gives the next block, which there must be, with `marks` added. Values have their types' present
 * layouts, whatever they were baked with; types that are gone are left out. */
void ll_image_next(ll_image *image, const ll_component *marks, uint32_t mark_count,
                   ll_batch_fn *take, void *context);

#endif
