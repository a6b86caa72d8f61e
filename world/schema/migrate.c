#include "world/schema/migrate.h"

#include <string.h>

#include "world/schema/value_json.h"

static void carry(ll_pool *pool, const ll_field *field, void *to, const ll_field *old,
                  const void *from);

const ll_field *ll_field_find_renamed(const ll_field *parent, const char *name) {
    for (uint32_t i = 0; parent->kind == LL_STRUCT && i < parent->count; i++)
        if (parent->fields[i].was && strcmp(parent->fields[i].was, name) == 0)
            return &parent->fields[i];
    return NULL;
}

/* The last case is a rename that is being taken back. */
static const ll_field *find_forerunner(const ll_field *old, const ll_field *field) {
    const ll_field *found = ll_field_find(old, field->name);
    if (!found && field->was) found = ll_field_find(old, field->was);
    return found ? found : ll_field_find_renamed(old, field->name);
}

static void carry_fields(ll_pool *pool, const ll_field *field, char *to, const ll_field *old,
                         const char *from) {
    for (const ll_field *part = field->fields; part < field->fields + field->count; part++) {
        const ll_field *source = find_forerunner(old, part);
        if (source) carry(pool, part, to + part->offset, source, from + source->offset);
    }
}

static void carry_items(ll_pool *pool, const ll_field *field, ll_list *to, const ll_field *old,
                        const ll_list *from) {
    ll_value_free(field, to);
    for (size_t i = 0; i < from->count; i++)
        ll_value_migrate(pool, field->item, ll_list_push(to, field->item->size), old->item,
                         (const char *)from->items + i * old->item->size);
}

/* By the same rules as what an author wrote, so that the scene and the game agree on what fits. */
static void carry_as_json(ll_pool *pool, const ll_field *field, void *to, const ll_field *old,
                          const void *from) {
    ll_text text = {0};
    ll_value_write(&(ll_value_writer){.pool = pool}, old, from, &text);
    bool is_quoted_number = (old->kind == LL_I64 || old->kind == LL_U64) && !field->owns;
    ll_span span = is_quoted_number ? (ll_span){text.data + 1, text.size - 2}
                                    : (ll_span){text.data, text.size};
    cJSON *json = ll_json_parse_valid(span, LL_JSON_LONG_LITERALS);
    ll_value_buffer value;
    ll_error ignored;
    ll_value_copy(field, value.bytes, NULL);
    if (ll_value_read(&(ll_value_reader){.pool = pool}, field, value.bytes, json, &ignored))
        ll_value_assign(field, to, value.bytes);
    ll_value_free(field, value.bytes);
    cJSON_Delete(json);
    ll_text_free(&text);
}

/* `to` holds its default, and keeps it if nothing fits. */
static void carry(ll_pool *pool, const ll_field *field, void *to, const ll_field *old,
                  const void *from) {
    if (field->kind != old->kind || field->kind == LL_ENUM) {
        if (!field->refers) carry_as_json(pool, field, to, old, from);
    } else if (field->kind == LL_STRUCT) {
        carry_fields(pool, field, to, old, from);
    } else if (field->kind == LL_LIST) {
        carry_items(pool, field, to, old, from);
    } else {
        ll_value_assign(field, to, from);
    }
}

void ll_value_migrate(ll_pool *pool, const ll_field *field, void *to, const ll_field *old,
                      const void *from) {
    ll_value_copy(field, to, NULL);
    carry(pool, field, to, old, from);
}
