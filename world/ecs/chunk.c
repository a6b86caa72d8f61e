/* Chunks. A chunk's rows are a block of memory, or a place in a slab: handles, GUIDs, names and row
 * versions, then a column for each type that is stored by row. A family's first chunk starts as
 * small as it can and doubles; a family that has filled one gets its next ones at full size. */
#include <string.h>

#include "world/base/pool.h"
#include "world/ecs/storage.h"

static size_t column_bytes(size_t stride, uint32_t capacity) {
    return (stride * capacity + LL__COLUMN_ALIGN_BYTES - 1) & ~(size_t)(LL__COLUMN_ALIGN_BYTES - 1);
}

size_t ll__chunk_bytes(const ll__archetype *archetype, uint32_t capacity) {
    size_t bytes =
        column_bytes(sizeof(ll_entity), capacity) + column_bytes(sizeof(ll_guid), capacity) +
        column_bytes(sizeof(ll_string *), capacity) + column_bytes(sizeof(uint64_t), capacity);
    for (uint32_t i = 0; i < archetype->count; i++)
        bytes += column_bytes(archetype->members[i].stride, capacity);
    return bytes;
}

/* Where a chunk's next column goes, in memory that `sharers` chunks have between them. */
typedef struct layout {
    unsigned char *next;
    uint32_t index, sharers;
} layout;

/* Copies a column to its new place, and returns that. */
static void *move_column(const ll__chunk *chunk, layout *cursor, const void *column,
                         size_t stride) {
    size_t bytes = column_bytes(stride, chunk->capacity);
    void *moved = cursor->next + cursor->index * bytes;
    if (column) memcpy(moved, column, stride * chunk->count);
    cursor->next += cursor->sharers * bytes;
    return moved;
}

/* A small archetype fits the cache, and would leave most of a slab unused. */
static layout find_room(ll_world *world, ll__chunk *chunk, size_t bytes, uint32_t coming) {
    ll__archetype *archetype = chunk->archetype;
    bool large = archetype->chunks.count + coming / archetype->rows_max >= 2 * LL__SLAB_CHUNKS;
    if (!large || chunk->capacity < archetype->rows_max || bytes > LL_CHUNK_BYTES)
        return (layout){ll_realloc(NULL, bytes), 0, 1};
    chunk->home = ll__slab_take(&world->quarry, &archetype->slabs);
    return (layout){chunk->home.slab->bytes, chunk->home.index, LL__SLAB_CHUNKS};
}

/* `coming` is how many rows the family is about to get, in this chunk and others. */
static void grow(ll_world *world, ll__chunk *chunk, uint32_t capacity, uint32_t coming) {
    const ll__archetype *archetype = chunk->archetype;
    size_t bytes = ll__chunk_bytes(archetype, capacity);
    world->chunk_bytes += bytes - ll__chunk_bytes(archetype, chunk->capacity);
    chunk->capacity = capacity;

    void *old_block = chunk->entities;
    layout cursor = find_room(world, chunk, bytes, coming);
    chunk->entities = move_column(chunk, &cursor, chunk->entities, sizeof(ll_entity));
    chunk->guids = move_column(chunk, &cursor, chunk->guids, sizeof(ll_guid));
    chunk->names = move_column(chunk, &cursor, chunk->names, sizeof(ll_string *));
    chunk->row_versions = move_column(chunk, &cursor, chunk->row_versions, sizeof(uint64_t));
    for (uint32_t i = 0; i < archetype->count; i++) {
        ll__column *column = &chunk->columns[i];
        uint32_t stride = archetype->members[i].stride;
        if (stride) column->data = move_column(chunk, &cursor, column->data, stride);
    }
    ll_free(old_block);
}

/* A walk reads every chunk's header several times, so headers lie together, away from the rows. */
static ll__chunk *take_header(ll__archetype *archetype) {
    size_t bytes = sizeof(ll__chunk) + archetype->count * sizeof(ll__column);
    ll__chunk *spare = archetype->spare_header;
    if (!spare) return ll_arena_alloc(&archetype->headers, bytes);
    archetype->spare_header = spare->in_family.le_next;
    return memset(spare, 0, bytes);
}

static ll__chunk *create(ll_world *world, ll__family *family) {
    ll__archetype *archetype = family->archetype;
    ll__chunk *chunk = take_header(archetype);
    chunk->archetype = archetype;
    chunk->family = family;
    for (uint32_t i = 0; i < archetype->count; i++) {
        if (archetype->members[i].stride) continue;
        chunk->columns[i].data = family->shared[i] ? family->shared[i]->value : (void *)chunk;
    }
    LIST_INSERT_HEAD(&family->open, chunk, in_family);
    TAILQ_INSERT_HEAD(&world->by_change, chunk, by_change);
    ll__archetype_add_chunk(world, archetype, chunk);
    world->chunk_count++;
    return chunk;
}

static void destroy(ll_world *world, ll__chunk *chunk) {
    ll__family *family = chunk->family;
    LIST_REMOVE(chunk, in_family);
    TAILQ_REMOVE(&world->by_change, chunk, by_change);
    ll__archetype_remove_chunk(chunk->archetype, chunk);
    ll__hash_forget(world, chunk);
    world->chunk_count--;
    world->chunk_bytes -= ll__chunk_bytes(chunk->archetype, chunk->capacity);
    if (chunk->home.slab)
        ll__slab_give_back(&world->quarry, &chunk->archetype->slabs, chunk->home);
    else
        ll_free(chunk->entities);
    chunk->in_family.le_next = chunk->archetype->spare_header;
    chunk->archetype->spare_header = chunk;
    if (LIST_EMPTY(&family->open) && LIST_EMPTY(&family->full)) ll__family_free(world, family);
}

static void move_to_list(ll__chunk *chunk, struct ll__chunk_list *list) {
    LIST_REMOVE(chunk, in_family);
    LIST_INSERT_HEAD(list, chunk, in_family);
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Each pass copies all that is there already, so a whole column takes a few calls. */
static inline void repeat(void *to, const void *value, size_t size, uint32_t count) {
    memcpy(to, value, size);
    for (uint32_t done = 1; done < count; done *= 2)
        memcpy((char *)to + done * size, to, smaller(done, count - done) * size);
}

ll__rows ll__rows_add(ll_world *world, ll__family *family, uint32_t wanted) {
    ll__archetype *archetype = family->archetype;
    ll__chunk *chunk =
        LIST_EMPTY(&family->open) ? create(world, family) : LIST_FIRST(&family->open);
    ll__rows rows = {chunk, chunk->count, smaller(wanted, archetype->rows_max - chunk->count)};
    uint32_t needed = rows.first + rows.count;
    if (needed > chunk->capacity) {
        uint32_t next = chunk->capacity || LIST_EMPTY(&family->full)
                            ? smaller(2 * chunk->capacity, archetype->rows_max)
                            : archetype->rows_max;
        grow(world, chunk, needed > next ? needed : next, wanted);
    }

    chunk->count = needed;
    archetype->entity_count += rows.count;
    if (chunk->count == archetype->rows_max) move_to_list(chunk, &family->full);
    repeat(chunk->row_versions + rows.first, &world->version, sizeof world->version, rows.count);
    chunk->arrived = world->version;
    ll__chunk_touch(world, chunk);
    return rows;
}

ll__rows ll__chunk_start(ll_world *world, ll__family *family) {
    create(world, family);
    return ll__rows_add(world, family, 1);
}

void ll__rows_fill(ll__rows rows, const ll_string *name, const void *image) {
    const ll__chunk *chunk = rows.chunk;
    for (uint32_t i = 0; i < rows.count; i++)
        chunk->names[rows.first + i] = name;
    if (name) ll_blob_retain_many(name, rows.count);

    for (uint32_t m = 0; m < chunk->archetype->count; m++) {
        const ll__member *member = &chunk->archetype->members[m];
        if (!member->stride) continue;
        const void *value = (const unsigned char *)image + member->offset;
        if (!member->type->value.owns) {
            repeat(ll__chunk_value(chunk, m, rows.first), value, member->stride, rows.count);
            continue;
        }
        for (uint32_t i = 0; i < rows.count; i++)
            ll_value_copy(&member->type->value, ll__chunk_value(chunk, m, rows.first + i), value);
    }
}

/* The row keeps its version, and the chunk its stamps, so no follower misses a change. */
static void move_row(ll_world *world, const ll__chunk *chunk, uint32_t to, uint32_t from) {
    chunk->entities[to] = chunk->entities[from];
    chunk->guids[to] = chunk->guids[from];
    chunk->names[to] = chunk->names[from];
    chunk->row_versions[to] = chunk->row_versions[from];
    for (uint32_t m = 0; m < chunk->archetype->count; m++) {
        uint32_t stride = chunk->archetype->members[m].stride;
        if (stride) memcpy(ll__chunk_value(chunk, m, to), ll__chunk_value(chunk, m, from), stride);
    }
    world->slots.items[chunk->entities[to].index].row = to;
}

void ll__row_remove(ll_world *world, ll__chunk *chunk, uint32_t row) {
    if (chunk->count == chunk->archetype->rows_max) move_to_list(chunk, &chunk->family->open);
    chunk->count--;
    chunk->archetype->entity_count--;
    if (row != chunk->count) move_row(world, chunk, row, chunk->count);
    if (chunk->count == 0)
        destroy(world, chunk);
    else
        ll__hash_invalidate(world, chunk);
}
