/* Writing a section's image, which image.h describes. The same entities give the same bytes. */
#include "diff/subscenes/image.h"
#include "diff/subscenes/layout.h"
#include "diff/subscenes/packing.h"
#include "world/base/map.h"
#include "world/base/pool.h"
#include "world/ecs/bulk.h"
#include "world/scene/subscenes.h"
#include "world/schema/layout.h"

typedef struct writer {
    const ll_section_layout *layout;
    ll_pool *pool;
    ll_text *out;
    ll_image_head head;
    LL_VEC(const ll_blob *) strings;
    LL_VEC(ll_image_type) types;
    ll_map string_numbers, type_numbers; /* By address, from 1. */
} writer;

static uint32_t number_of(void *context, const ll_blob *blob) {
    writer *work = context;
    if (!blob) return 0;
    ll_map_entry *entry = ll_map_insert(&work->string_numbers, (uintptr_t)blob);
    if (!entry->number) {
        ll_vec_push(&work->strings, ll_blob_retain(blob));
        entry->number = work->strings.count;
    }
    return (uint32_t)entry->number;
}

static uint32_t number_of_text(writer *work, const char *text) {
    const ll_string *string = ll_string_make(work->pool, text);
    uint32_t number = number_of(work, string);
    ll_blob_release(string);
    return number;
}

static uint32_t number_of_type(writer *work, const ll_type *type) {
    ll_map_entry *entry = ll_map_insert(&work->type_numbers, (uintptr_t)type);
    if (entry->number) return (uint32_t)entry->number - 1;
    ll_text fields = {0};
    ll_layout_write(type, &fields);
    ll_image_type stored = {.name = number_of_text(work, type->name)};
    stored.fields = number_of_text(work, fields.data);
    stored.shared = (type->flags & LL_TYPE_SHARED) != 0;
    ll_text_free(&fields);
    ll_vec_push(&work->types, stored);
    entry->number = work->types.count;
    return work->types.count - 1;
}

/* In a copy, "door" becomes "holder/door". The new spelling joins the strings, and so lasts. */
static ll_guid rename_in_copy(void *context, ll_guid guid) {
    writer *work = context;
    const ll_section_layout *layout = work->layout;
    const ll_object *owner =
        layout->copy ? ll_scene_find(layout->scene, (ll_guid){guid.owner, 0}) : NULL;
    if (!owner || !ll_object_subscene(owner)) return guid;
    char id[LL_GUID_BYTES_MAX];
    ll_text text = {0};
    ll_text_printf(&text, "%s/%s", ll_string_text(ll_object_subscene(owner)),
                   ll_guid_spell(work->pool, guid, id));
    ll_guid renamed = ll_guid_intern(work->pool, text.data);
    ll_text_free(&text);
    if (ll_guid_is_null(renamed)) return guid;
    number_of(work, ll_pool_find(work->pool, renamed.member));
    ll_guid_release(work->pool, renamed);
    return renamed;
}

static void pad(ll_text *out) {
    size_t missing = ll_image_align(out->size) - out->size;
    memset(ll_text_extend(out, missing), 0, missing);
}

static void write_names(writer *work, const ll_section_row *rows, uint32_t count) {
    uint32_t numbers[3 * LL_BLOCK_ROWS_MAX];
    for (uint32_t row = 0; row < count; row++) {
        ll_guid guid = rename_in_copy(work, rows[row].guid);
        numbers[row] = number_of(work, ll_pool_find(work->pool, guid.owner));
        numbers[count + row] = number_of(work, ll_pool_find(work->pool, guid.member));
        numbers[2 * count + row] = number_of(work, rows[row].name);
    }
    ll_text_append(work->out, numbers, (size_t)3 * count * sizeof *numbers);
    pad(work->out);
}

static ll_column_head write_column(writer *work, const ll_section_row *rows, uint32_t count,
                                   uint32_t column) {
    const ll_baked_part *parts = work->layout->parts.items + column;
    const ll_type *type = parts[rows->first].type;
    ll_packer packer = {work->out, work, number_of, rename_in_copy};
    size_t start = work->out->size;
    for (uint32_t row = 0; row < (type->flags & LL_TYPE_SHARED ? 1 : count); row++)
        ll_pack(&packer, &type->value, parts[rows[row].first].value);
    ll_column_head head = {number_of_type(work, type), (uint32_t)(work->out->size - start)};
    pad(work->out);
    return head;
}

static void write_block(writer *work, const ll_section_row *rows, uint32_t count) {
    ll_text *out = work->out;
    size_t start = out->size, columns_at = start + sizeof(ll_block_head);
    ll_text_extend(out, sizeof(ll_block_head) + rows->count * sizeof(ll_column_head));
    write_names(work, rows, count);
    for (uint32_t column = 0; column < rows->count; column++) {
        ll_column_head head = write_column(work, rows, count, column);
        memcpy(out->data + columns_at + column * sizeof head, &head, sizeof head);
    }
    ll_block_head head = {(uint32_t)(out->size - start), count, rows->count, 0};
    memcpy(out->data + start, &head, sizeof head);
    work->head.blocks++;
    work->head.entities += count;
}

static uint64_t burden_of(const writer *work, const ll_section_row *row) {
    const ll_baked_part *parts = work->layout->parts.items + row->first;
    uint64_t burden = 0;
    for (uint32_t i = 0; i < row->count; i++)
        burden += ll_value_burden(&parts[i].type->value, parts[i].value);
    return burden;
}

/* A block loads whole, so one with long lists has fewer rows. */
static void write_blocks(writer *work, uint32_t number) {
    const ll_section_row *rows = work->layout->rows.items;
    uint32_t total = work->layout->rows.count;
    for (uint32_t first = 0, end = 0; first < total; first = end) {
        uint64_t cost = 0;
        while (end < total && cost < LL_BLOCK_ROWS_MAX &&
               rows[end].section == rows[first].section && rows[end].depth == rows[first].depth &&
               rows[end].kind == rows[first].kind)
            cost += 1 + burden_of(work, &rows[end++]);
        if (rows[first].section == number) write_block(work, rows + first, end - first);
    }
}

static void write_tables(writer *work) {
    ll_text *out = work->out;
    work->head.types = work->types.count;
    work->head.strings = work->strings.count;
    work->head.types_at = out->size;
    ll_text_append(out, work->types.items, work->types.count * sizeof(ll_image_type));
    uint32_t end = 0;
    LL_VEC_EACH (const ll_blob *const, string, &work->strings) {
        end += (uint32_t)ll_blob_size(*string);
        ll_text_append(out, &end, sizeof end);
    }
    LL_VEC_EACH (const ll_blob *const, string, &work->strings) {
        ll_text_append(out, ll_blob_data(*string), ll_blob_size(*string));
        ll_blob_release(*string);
    }
}

uint64_t ll_section_layout_write(const ll_section_layout *layout, uint32_t number, ll_text *out) {
    writer work = {layout, ll_schema_pool(ll_bake_schema(layout->bake)), .out = out};
    ll_seal_begin(out, LL_BAKED_SECTION);
    ll_text_extend(out, sizeof work.head);
    write_blocks(&work, number);
    write_tables(&work);
    memcpy(out->data + LL_SEAL_BYTES, &work.head, sizeof work.head);
    ll_vec_free(&work.strings);
    ll_vec_free(&work.types);
    ll_map_free(&work.string_numbers);
    ll_map_free(&work.type_numbers);
    return ll_seal_end(out);
}
