#include "diff/leaves.h"

#include "world/base/pointer.h"

ll_leaf ll_name_leaf(const ll_string *const *before, const ll_string *const *after) {
    static const ll_field NAME = {.kind = LL_STRING, .size = sizeof(void *), .owns = true};
    return (ll_leaf){"/name", &NAME, (const void *)before, (const void *)after};
}

uint32_t ll_part_count(const ll_field *field) {
    bool is_vector = field->item && field->kind != LL_LIST;
    return field->kind == LL_STRUCT || is_vector ? field->count : 0;
}

const ll_field *ll_part_enter(const ll_field *field, uint32_t index, ll_text *path,
                              size_t *offset) {
    if (field->kind == LL_STRUCT) {
        ll_pointer_add_key(path, field->fields[index].name);
        *offset = field->fields[index].offset;
        return &field->fields[index];
    }
    ll_pointer_add_index(path, index);
    *offset = (size_t)index * field->item->size;
    return field->item;
}

void ll_component_path(const ll_type *type, ll_text *path) {
    ll_text_truncate(path, 0);
    ll_text_add(path, "/components");
    ll_pointer_add_key(path, type->name);
}

typedef struct walk {
    const ll_value_writer *before, *after;
    ll_leaf_fn *visit;
    void *context;
    ll_text path;
} walk;

static ll_guid bound(const ll_value_writer *writer, const void *value) {
    ll_guid guid = *(const ll_guid *)value;
    return writer->exists(writer->context, guid) ? guid : (ll_guid){0};
}

static void compare(walk *work, const ll_field *field, const char *before, const char *after) {
    if (!field->refers && ll_value_equal(field, before, after)) return;
    uint32_t count = ll_part_count(field);
    const ll_list *old_list = (const ll_list *)before;
    const ll_list *new_list = (const ll_list *)after;
    if (field->kind == LL_LIST && old_list->count == new_list->count) {
        count = old_list->count;
        before = old_list->items;
        after = new_list->items;
    } else if (count == 0) {
        bool is_reference = field->refers && field->kind != LL_LIST;
        if (!is_reference || !ll_guid_equal(bound(work->before, before), bound(work->after, after)))
            work->visit(work->context, &(ll_leaf){work->path.data, field, before, after});
    }
    size_t mark = work->path.size;
    for (uint32_t i = 0; i < count; i++) {
        size_t offset = 0;
        const ll_field *part = ll_part_enter(field, i, &work->path, &offset);
        compare(work, part, before + offset, after + offset);
        ll_text_truncate(&work->path, mark);
    }
}

void ll_leaves_each(const ll_type *type, ll_leaf_side before, ll_leaf_side after, ll_leaf_fn *visit,
                    void *context) {
    walk work = {before.writer, after.writer, visit, context, {0}};
    ll_component_path(type, &work.path);
    if (before.value && after.value)
        compare(&work, &type->value, before.value, after.value);
    else if (before.value || after.value)
        visit(context, &(ll_leaf){work.path.data, &type->value, before.value, after.value});
    ll_text_free(&work.path);
}
