#include "diff/journal/sheet.h"

#include <string.h>

#include "world/base/hash.h"
#include "world/import/import.h"

uint64_t ll__sheet_parent(const char *parent) {
    return parent ? ll_hash_bytes(parent, strcspn(parent, "/")) : 0;
}

static cJSON *parse_member(ll_span object, const char *key) {
    if (object.data[0] != '{') return NULL;
    for (ll_json_cursor member = ll_json_enter(object); ll_json_next(&member);)
        if (ll_json_key_is(&member, key))
            return ll_json_parse_valid(member.value, LL_JSON_LONG_LITERALS);
    return NULL;
}

static void add_entry(ll__sheet *sheet, ll_span text) {
    cJSON *id = parse_member(text, "id");
    cJSON *parent = parse_member(text, "parent");
    if (cJSON_IsString(id)) {
        ll_map_insert(&sheet->indexes, ll_hash_text(id->valuestring))->number =
            sheet->entries.count;
        ll__sheet_entry entry = {
            ll_arena_text(&sheet->texts, id->valuestring),
            memcpy(ll_arena_alloc(&sheet->texts, text.size + 1), text.data, text.size),
            ll__sheet_parent(cJSON_GetStringValue(parent))};
        ll_vec_push(&sheet->entries, entry);
    }
    cJSON_Delete(id);
    cJSON_Delete(parent);
}

bool ll__sheet_parse(ll__sheet *sheet, ll_span content, ll_error *error) {
    if (!ll_json_validate(content, error)) return false;
    ll_span root = ll_json_root(content);
    if (root.data[0] != '{') return ll_fail(error, LL_ERROR_SYNTAX, "this is not a scene file");
    for (ll_json_cursor member = ll_json_enter(root); ll_json_next(&member);) {
        if (!ll_json_key_is(&member, "objects") || member.value.data[0] != '[') continue;
        for (ll_json_cursor item = ll_json_enter(member.value); ll_json_next(&item);)
            add_entry(sheet, item.value);
    }
    return true;
}

bool ll__sheet_read(ll__sheet *sheet, const ll_host *host, const char *path, ll_error *error) {
    ll_text content = {0};
    bool read = ll_import_handles(path)
                    ? ll_import(&(ll_import_desc){.host = host, .path = path}, &content, error)
                    : host->read(host->context, path, &content, error);
    read = read && ll__sheet_parse(sheet, (ll_span){ll_text_string(&content), content.size}, error);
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
