/* Reading a section. Its structure is checked when it opens; after that nothing can fail. */
#include "diff/subscenes/image.h"

#include "diff/subscenes/packing.h"
#include "diff/subscenes/strings.h"
#include "world/base/arena.h"
#include "world/base/guid.h"
#include "world/schema/layout.h"
#include "world/schema/migrate.h"
#include "world/schema/value.h"

/* What a stored type is now. */
typedef struct binding {
    const ll_type *type; /* NULL: it is left out. */
    ll_layout *former;   /* The stored layout, if that is another. */
    bool as_it_is;
} binding;

struct ll_image {
    ll_text file;
    const ll_image_head *head;
    const ll_image_type *types;
    ll__strings strings;
    uint32_t *highest; /* For each block, the highest string that its rows name. */

    const ll_schema *schema;
    ll_pool *pool;
    uint64_t schema_version;
    binding *bindings;
    ll_arena scratch;

    const char *at;
    uint32_t block, progress;
};

static const ll_blob *blob_of(void *image, uint32_t number) {
    return ll__strings_blob(&((ll_image *)image)->strings, number);
}

/* --- Types --- */

static binding bind(ll_image *image, const ll_image_type *stored) {
    const ll_type *type =
        ll_schema_find(image->schema, ll_string_text(blob_of(image, stored->name)));
    if (!type) return (binding){0};
    ll_span then = ll__strings_text(&image->strings, stored->fields);
    ll_text now = {0};
    ll_layout_write(type, &now);
    bool same = now.size == then.size && memcmp(now.data, then.data, now.size) == 0;
    ll_text_free(&now);
    if (same) return (binding){type, .as_it_is = ll_packs_as_it_is(&type->value)};
    ll_layout *former = ll_layout_read(image->pool, then, &(ll_error){0});
    return (binding){former ? type : NULL, former, false};
}

static void unbind_all(ll_image *image) {
    for (uint32_t i = 0; image->bindings && i < image->head->types; i++)
        ll_layout_free(image->bindings[i].former);
    ll_free(image->bindings);
}

static void bind_all(ll_image *image) {
    if (image->bindings && image->schema_version == ll_schema_version(image->schema)) return;
    unbind_all(image);
    image->schema_version = ll_schema_version(image->schema);
    image->bindings = ll_alloc((image->head->types + 1) * sizeof(binding));
    for (uint32_t i = 0; i < image->head->types; i++)
        image->bindings[i] = bind(image, &image->types[i]);
}

/* --- Opening --- */

static const ll_column_head *columns_of(const ll_block_head *block) {
    return (const ll_column_head *)(block + 1);
}

static const uint32_t *numbers_of(const ll_block_head *block) {
    return (const uint32_t *)(columns_of(block) + block->columns);
}

static size_t values_at(const ll_block_head *block) {
    return ll_image_align(sizeof *block + block->columns * sizeof(ll_column_head) +
                          (size_t)3 * block->rows * sizeof(uint32_t));
}

static bool check_block(const ll_image *image, const ll_block_head *block, size_t room) {
    if (room < sizeof *block || block->bytes > room || block->rows - 1 >= LL_BLOCK_ROWS_MAX ||
        block->columns > LL_ENTITY_COMPONENTS_MAX || values_at(block) > block->bytes)
        return false;
    size_t bytes = values_at(block);
    const ll_column_head *columns = columns_of(block);
    for (uint32_t i = 0; i < block->columns; i++) {
        if (columns[i].type >= image->head->types) return false;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (columns[earlier].type == columns[i].type) return false;
        bytes += ll_image_align(columns[i].bytes);
    }
    return bytes == block->bytes;
}

static const char *first_block(const ll_image *image) {
    return (const char *)(image->head + 1);
}

static bool check_blocks(const ll_image *image) {
    const char *at = first_block(image), *end = (const char *)image->types;
    uint64_t entities = 0;
    for (uint32_t i = 0; i < image->head->blocks; i++) {
        const ll_block_head *block = (const ll_block_head *)at;
        if (!check_block(image, block, (size_t)(end - at))) return false;
        entities += block->rows;
        at += block->bytes;
    }
    return at == end && entities == image->head->entities;
}

static const ll_block_head *after(const ll_block_head *block) {
    return (const ll_block_head *)((const char *)block + block->bytes);
}

/* Notes what the blocks that are still to come name. False if one names no string. */
static bool count_uses(ll_image *image) {
    const ll_block_head *block = (const ll_block_head *)image->at;
    for (uint32_t i = image->block; i < image->head->blocks; i++, block = after(block)) {
        image->highest[i] = ll__strings_count(&image->strings, numbers_of(block), block->rows);
        if (image->highest[i] > image->strings.count) return false;
    }
    return true;
}

static bool check_guids(const ll_image *image) {
    size_t longest = 0;
    if (!ll__strings_check(&image->strings, &longest)) return false;
    const ll_block_head *block = (const ll_block_head *)first_block(image);
    for (uint32_t i = 0; longest >= LL_GUID_BYTES_MAX && i < image->head->blocks; i++) {
        const uint32_t *owners = numbers_of(block), *members = owners + block->rows;
        for (uint32_t row = 0; row < block->rows; row++)
            if (ll__strings_text(&image->strings, owners[row]).size +
                    ll__strings_text(&image->strings, members[row]).size >=
                LL_GUID_BYTES_MAX)
                return false;
        block = after(block);
    }
    return true;
}

static bool find_tables(ll_image *image) {
    size_t size = image->file.size, blocks_at = LL_SEAL_BYTES + sizeof(ll_image_head);
    if (size < blocks_at) return false;
    const ll_image_head *head = (const ll_image_head *)ll_sealed(&image->file).data;
    if (head->types_at < blocks_at || head->types_at > size ||
        head->types_at % LL_IMAGE_ALIGN_BYTES || head->types > LL_TYPES_MAX)
        return false;
    size_t ends_at = head->types_at + head->types * sizeof(ll_image_type);
    size_t bytes_at = ends_at + head->strings * sizeof(uint32_t);
    if (bytes_at > size) return false;
    image->head = head;
    image->types = (const ll_image_type *)(image->file.data + head->types_at);
    const uint32_t *ends = (const uint32_t *)(image->file.data + ends_at);
    image->strings =
        (ll__strings){image->pool, ends, image->file.data + bytes_at, .count = head->strings};

    uint32_t end = 0;
    for (uint32_t i = 0; i < head->strings; end = ends[i++])
        if (ends[i] <= end) return false;
    return end == size - bytes_at;
}

static bool check_types(ll_image *image) {
    for (uint32_t i = 0; i < image->head->types; i++) {
        const ll_image_type *type = &image->types[i];
        if (type->fields > image->head->strings || !blob_of(image, type->name)) return false;
        for (const ll_image_type *earlier = image->types; earlier < type; earlier++)
            if (strcmp(ll_string_text(blob_of(image, earlier->name)),
                       ll_string_text(blob_of(image, type->name))) == 0)
                return false;
    }
    return true;
}

ll_image *ll_image_open(ll_text *file, const ll_schema *schema, ll_error *error) {
    ll_image *image = ll_alloc(sizeof *image);
    *image = (ll_image){.file = *file, .schema = schema, .pool = ll_schema_pool(schema)};
    *file = (ll_text){0};
    if (find_tables(image) && check_blocks(image)) {
        ll__strings_init(&image->strings);
        image->highest = ll_alloc(image->head->blocks * sizeof *image->highest);
        image->at = first_block(image);
        if (count_uses(image) && check_guids(image) && check_types(image)) return image;
    }
    ll_image_close(image);
    ll_fail(error, LL_ERROR_SYNTAX, "it is damaged: its parts do not fit together");
    return NULL;
}

/* With the counts of the rows that were never given. */
static void release_strings(ll_image *image) {
    ll__strings_uncount(&image->strings);
    count_uses(image);
    ll__strings_release(&image->strings);
}

void ll_image_close(ll_image *image) {
    if (!image) return;
    unbind_all(image);
    if (image->highest) release_strings(image);
    ll__strings_free(&image->strings);
    ll_free(image->highest);
    ll_arena_free(&image->scratch);
    ll_text_free(&image->file);
    ll_free(image);
}

uint32_t ll_image_entities(const ll_image *image) {
    return image->head->entities;
}

uint32_t ll_image_progress(const ll_image *image) {
    return image->progress;
}

static const ll_block_head *take_block(ll_image *image) {
    const ll_block_head *block = (const ll_block_head *)image->at;
    image->at += block->bytes;
    image->block++;
    image->progress += block->rows;
    return block;
}

void ll_image_seek(ll_image *image, uint32_t progress) {
    if (progress == image->progress) return;
    release_strings(image);
    if (progress < image->progress) {
        image->at = first_block(image);
        image->block = image->progress = 0;
    }
    while (image->progress < progress && image->progress < image->head->entities)
        take_block(image);
    ll__strings_uncount(&image->strings);
    count_uses(image);
}

/* --- Blocks --- */

static bool is_shared(const ll_type *type) {
    return (type->flags & LL_TYPE_SHARED) != 0;
}

static void unpack_values(ll_image *image, const binding *bound, ll_unpacker from, char *to,
                          uint32_t count) {
    const ll_field *now = &bound->type->value;
    if (!bound->former) ll_unpack(&from, now, to, count);
    for (size_t i = 0; bound->former && i < count; i++) {
        ll_value_buffer old;
        memset(old.bytes, 0, bound->former->value.size);
        ll_unpack(&from, &bound->former->value, old.bytes, 1);
        ll_value_migrate(image->pool, now, to + i * now->size, &bound->former->value, old.bytes);
        ll_value_free(&bound->former->value, old.bytes);
    }
}

/* Returns `count` values, which are all the first if only one is stored. */
static void *unpack_column(ll_image *image, const ll_column_head *column, const char *bytes,
                           uint32_t count) {
    const binding *bound = &image->bindings[column->type];
    bool repeats = image->types[column->type].shared;
    size_t size = bound->type->value.size;
    if (bound->as_it_is && column->bytes == size * count) return (void *)bytes;
    char *values = ll_arena_alloc(&image->scratch, size * count + 1);
    ll_unpacker from = {bytes, bytes + column->bytes, image, blob_of};
    for (uint32_t i = 0, step = repeats ? 1 : count; size && i < count; i += step)
        unpack_values(image, bound, from, values + i * size, step);
    return values;
}

static void free_shared(const ll_image *image, const ll_component *columns, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const ll_type *type = ll_schema_type(image->schema, columns[i].type);
        if (is_shared(type)) ll_value_free(&type->value, (void *)columns[i].value);
    }
}

/* Whether a type that was stored by row is shared now, so that the rows must go one at a time. */
static bool falls_apart(const ll_image *image, const ll_block_head *block) {
    for (uint32_t i = 0; i < block->columns; i++) {
        uint32_t number = columns_of(block)[i].type;
        const ll_type *type = image->bindings[number].type;
        if (type && is_shared(type) && !image->types[number].shared) return true;
    }
    return false;
}

static uint32_t unpack_columns(ll_image *image, const ll_block_head *block, bool apart,
                               ll_component *columns) {
    const char *bytes = (const char *)block + values_at(block);
    uint32_t count = 0;
    for (const ll_column_head *column = columns_of(block);
         column < columns_of(block) + block->columns; column++) {
        const ll_type *type = image->bindings[column->type].type;
        uint32_t values = type && is_shared(type) && !apart ? 1 : block->rows;
        if (type)
            columns[count++] =
                (ll_component){type->id, unpack_column(image, column, bytes, values)};
        bytes += ll_image_align(column->bytes);
    }
    return count;
}

void ll_image_next(ll_image *image, const ll_component *marks, uint32_t mark_count,
                   ll_batch_fn *take, void *context) {
    bind_all(image);
    const ll_block_head *block = take_block(image);
    uint32_t rows = block->rows;
    ll_guid guids[LL_BLOCK_ROWS_MAX];
    const ll_string *names[LL_BLOCK_ROWS_MAX];
    ll__strings_name_rows(&image->strings, numbers_of(block), rows,
                          image->highest[image->block - 1], guids, names);

    bool apart = falls_apart(image, block);
    ll_component *columns =
        ll_arena_take(&image->scratch, (block->columns + mark_count + 1) * sizeof *columns);
    uint32_t count = unpack_columns(image, block, apart, columns);
    for (uint32_t i = 0; i < mark_count; i++)
        columns[count + i] = marks[i];
    for (uint32_t row = 0, step = apart ? 1 : rows; row < rows; row += step) {
        take(context, &(ll_batch){step, guids + row, names + row, columns, count + mark_count});
        free_shared(image, columns, count);
        for (uint32_t i = 0; apart && i < count; i++)
            columns[i].value = (const char *)columns[i].value +
                               ll_schema_type(image->schema, columns[i].type)->value.size;
    }
    ll_arena_reset(&image->scratch);
}
