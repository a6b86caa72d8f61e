#include "diff/journal/sheet.h"

#include <string.h>

#include "diff/files/scene_text.h"
#include "world/base/hash.h"
#include "world/scene/types.h"

uint64_t ll__sheet_parent(const char *parent) {
    return parent ? ll_hash_bytes(parent, strcspn(parent, "/")) : 0;
}

static void add_entry(ll__sheet *sheet, const ll_entry *found) {
    ll_span text = found->text;
    ll__sheet_entry entry = {
        ll_arena_text(&sheet->texts, found->id),
        memcpy(ll_arena_alloc(&sheet->texts, text.size + 1), text.data, text.size),
        ll__sheet_parent(found->parent)};
    ll_map_insert(&sheet->indexes, ll_hash_text(entry.id))->number = sheet->entries.count;
    ll_vec_push(&sheet->entries, entry);
}

bool ll__sheet_parse(ll__sheet *sheet, ll_span content, ll_error *error) {
    ll_scene_text text = {0};
    bool valid = ll_scene_text_read(&text, content, error);
    for (uint32_t i = 0; valid && i < text.entries.count; i++)
        add_entry(sheet, &text.entries.items[i]);
    if (valid)
        add_entry(sheet, &(ll_entry){LL_TYPES_ID, .text = ll_types_in(ll__span_of(&text.frame))});
    ll_scene_text_free(&text);
    return valid;
}

bool ll__sheet_read(ll__sheet *sheet, const ll_host *host, const char *path, ll_error *error) {
    ll_text content = {0};
    bool read = host->read(host->context, path, &content, error) &&
                ll__sheet_parse(sheet, ll__span_of(&content), error);
    ll_text_free(&content);
    return read;
}

const ll__sheet_entry *ll__sheet_find(const ll__sheet *sheet, const char *id) {
    const ll_map_entry *index = ll_map_find(&sheet->indexes, ll_hash_text(id));
    return index ? &sheet->entries.items[index->number] : NULL;
}

void ll__sheet_free(ll__sheet *sheet) {
    ll_vec_free(&sheet->entries);
    ll_map_free(&sheet->indexes);
    ll_arena_free(&sheet->texts);
}
