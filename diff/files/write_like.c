/* Writing a changed value in the layout of its old text, so that a merge touches only the lines
 * that it must, whatever style the file is in. */
#include "diff/files/scene_text.h"
#include "world/base/hash.h"
#include "world/base/json_write.h"

/* One member or item of a container's text. */
typedef struct piece {
    ll_span lead; /* The space before it, without the comma. */
    ll_span key;  /* With the colon and the space around it. */
    ll_span value;
    cJSON *name; /* The key, decoded; NULL in an array. */
} piece;

typedef struct pieces {
    LL_VEC(piece) list;
    ll_map by_name;
    ll_span trail; /* The space before the closing bracket. */
} pieces;

static void append(ll_text *out, ll_span text) {
    if (text.size) ll_text_append(out, text.data, text.size);
}

static pieces split(ll_span text, char bracket) {
    pieces all = {0};
    if (text.size == 0 || text.data[0] != bracket) return all;
    const char *end = text.data + 1;
    for (ll_json_cursor cursor = ll_json_enter(text); ll_json_next(&cursor);) {
        const char *start = cursor.key.size ? cursor.key.data : cursor.value.data;
        const char *comma = memchr(end, ',', (size_t)(start - end));
        const char *lead = comma ? comma + 1 : end;
        piece next = {{lead, (size_t)(start - lead)},
                      {start, (size_t)(cursor.value.data - start)},
                      cursor.value,
                      ll__parse_span(cursor.key)};
        if (next.name)
            ll_map_insert(&all.by_name, ll_hash_text(next.name->valuestring))->number =
                all.list.count;
        ll_vec_push(&all.list, next);
        end = cursor.value.data + cursor.value.size;
    }
    all.trail = (ll_span){end, (size_t)(text.data + text.size - 1 - end)};
    return all;
}

static void pieces_free(pieces *all) {
    LL_VEC_EACH (piece, each, &all->list)
        cJSON_Delete(each->name);
    ll_vec_free(&all->list);
    ll_map_free(&all->by_name);
}

static piece find_piece(const pieces *all, const char *name) {
    const ll_map_entry *found = ll_map_find(&all->by_name, ll_hash_text(name));
    return found && all->list.items ? all->list.items[found->number] : (piece){0};
}

static void write_members(const cJSON *object, const pieces *model, const pieces *spare,
                          ll_text *out) {
    ll_map members = {0};
    for (cJSON *member = object->child; member; member = member->next)
        ll_map_put(&members, ll_hash_text(member->string), member);
    ll_span first_lead = model->list.items[0].lead;
    size_t start = out->size;
    LL_VEC_EACH (const piece, old, &model->list) {
        const cJSON *member = ll_map_get(&members, ll_hash_text(old->name->valuestring));
        if (!member) continue;
        bool first = out->size == start;
        if (!first) ll_text_char(out, ',');
        append(out, first ? first_lead : old->lead);
        append(out, old->key);
        ll__write_like(member, old->value, find_piece(spare, member->string).value, out);
    }
    for (const cJSON *member = object->child; member; member = member->next) {
        if (find_piece(model, member->string).name) continue;
        ll_span lead = model->list.items[model->list.count - 1].lead;
        if (out->size > start) ll_text_add(out, lead.size ? "," : ", ");
        append(out, lead);
        ll_text key = {0};
        ll_write_string(&key, member->string);
        ll_text_printf(out, "%s: ", key.data);
        ll_text_free(&key);
        ll__write_like(member, find_piece(spare, member->string).value, (ll_span){0}, out);
    }
    ll_map_free(&members);
}

static void write_items(const cJSON *array, const pieces *model, ll_text *out) {
    const cJSON *item = array->child;
    for (uint32_t i = 0; item && i < model->list.count; i++, item = item->next) {
        if (i > 0) ll_text_char(out, ',');
        append(out, model->list.items[i].lead);
        ll__write_like(item, model->list.items[i].value, (ll_span){0}, out);
    }
}

static bool says(ll_span text, const cJSON *value) {
    cJSON *parsed = ll__parse_span(text);
    bool same = ll_json_equal(parsed, value);
    cJSON_Delete(parsed);
    return same;
}

static void write_afresh(const cJSON *value, ll_span spare, ll_text *out) {
    ll_text text = {0};
    if (!says(spare, value)) ll_write_json_spaced(&text, value);
    append(out, text.size ? ll__span_of(&text) : spare);
    ll_text_free(&text);
}

void ll__write_like(const cJSON *value, ll_span model, ll_span spare, ll_text *out) {
    if (says(model, value)) {
        append(out, model);
        return;
    }
    bool is_object = cJSON_IsObject(value);
    pieces old = split(model, is_object ? '{' : '['), other = split(spare, '{');
    if (!value->child || old.list.count == 0 ||
        (!is_object && (int)old.list.count != cJSON_GetArraySize(value))) {
        write_afresh(value, spare, out);
    } else {
        ll_text_char(out, is_object ? '{' : '[');
        if (is_object)
            write_members(value, &old, &other, out);
        else
            write_items(value, &old, out);
        append(out, old.trail);
        ll_text_char(out, is_object ? '}' : ']');
    }
    pieces_free(&old);
    pieces_free(&other);
}
