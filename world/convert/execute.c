/* Running one converter, and packing what it read and wrote into a run. */
#include <string.h>

#include "world/convert/context.h"
#include "world/schema/value.h"

static void copy_bytes(void *to, const void *from, size_t size) {
    if (size > 0) memcpy(to, from, size);
}

/* Moves the context's reads and writes into a run. */
static ll__run *pack(ll_convert *context, ll__notes notes) {
    bool noted = notes.revision || notes.cause || notes.error || notes.warning;
    size_t head = sizeof(ll__run) + (noted ? sizeof notes : 0);
    size_t reads = context->reads.count * sizeof(ll__read);
    size_t items = context->items.count * sizeof(ll__item);
    ll__run *run = ll_realloc(NULL, head + reads + items + context->values.size);
    *run = (ll__run){.holders = 1,
                     .read_count = context->reads.count,
                     .item_count = context->items.count,
                     .noted = noted,
                     .read_parent = context->read_parent,
                     .read_static = context->read_static,
                     .saw_static = ll__in_hand_is_static(context->bake)};
    if (noted) memcpy(run + 1, &notes, sizeof notes);
    copy_bytes(ll__run_reads(run), context->reads.items, reads);
    copy_bytes(ll__run_items(run), context->items.items, items);
    copy_bytes(ll__run_items(run) + run->item_count, context->values.data, context->values.size);
    context->reads.count = context->items.count = 0;
    ll_text_truncate(&context->values, 0);
    ll_map_free(&context->written);
    return run;
}

static void restore_item(ll_convert *context, const ll__run *previous, const ll__item *item) {
    const ll_bake *bake = context->bake;
    const void *value = ll__item_value(previous, item);
    if (item->type && ll_schema_type(bake->schema, item->type)->removed) return;
    if (item->kind == LL__VALUE) {
        const ll_field *field = &ll_schema_type(bake->schema, item->type)->value;
        ll_value_copy(field, ll__add_item(context, *item, field->size), value);
    } else if (item->kind == LL__DECLARATION) {
        ll_guid *target = ll__add_item(context, *item, sizeof *target);
        *target = ll_guid_retain(bake->pool, *(const ll_guid *)value);
    } else {
        ll__add_item(context, *item, 0);
        if (ll__item_is_entity(item))
            ll_guid_retain(bake->pool, (ll_guid){ll_convert_self(context).owner, item->member});
    }
}

/* Drops what a failed converter wrote, for what it wrote last time. Its reads stay, so that it runs
 * again when the cause is put right. */
static void restore_output(ll_convert *context, const ll__run *previous) {
    ll_guid self = ll_convert_self(context);
    uint32_t read_count = context->reads.count;
    context->reads.count = 0;
    ll__run_release(context->bake, pack(context, (ll__notes){0}), self);
    context->reads.count = read_count;

    for (uint32_t i = 0; previous && i < previous->item_count; i++) {
        const ll__item *item = &ll__run_items(previous)[i];
        ll_guid entity = {self.owner, item->member};
        /* Not even by failing can the export phase keep an entity alive. */
        if (context->stage != LL__EXPORT || ll__made_earlier(context, entity))
            restore_item(context, previous, item);
    }
}

ll__run *ll__execute(ll_bake *bake, const ll__job *job) {
    if (!bake->context) bake->context = ll_alloc(sizeof *bake->context);
    ll_convert *context = bake->context;
    context->bake = bake;
    context->job = job;
    context->stage = ll__stage_of(job->converter);
    context->error = context->warning = context->absent = NULL;
    context->read_parent = context->read_static = false;

    const ll_type *type = job->component->type;
    if ((type->flags & LL_TYPE_MOVES) && ll_convert_static(context))
        ll_convert_warn(context, "%s cannot move an object that is Static, or under one",
                        type->name);
    if (!job->converter->convert(context, job->component->value))
        ll_convert_fail(context, "it failed without giving a reason");
    if (context->error) restore_output(context, job->previous);
    const ll_string *cause = ll_blob_make(bake->pool, job->cause.data, job->cause.size);
    ll__run *run =
        pack(context, (ll__notes){bake->revision, cause, context->error, context->warning});
    run->converter = job->converter;
    run->key = ll_blob_retain(job->component->key);

    while (context->blobs.count > 0)
        ll_blob_release(context->blobs.items[--context->blobs.count]);
    ll_arena_reset(&context->lent);
    return run;
}

void ll__context_destroy(ll_convert *context) {
    if (!context) return;
    ll_vec_free(&context->reads);
    ll_vec_free(&context->items);
    ll_vec_free(&context->blobs);
    ll_text_free(&context->values);
    ll_arena_free(&context->lent);
    ll_free(context);
}
