/* Each author's two stacks of actions, kept within their bounds as edits go by. */
#include "diff/history/state.h"
#include "world/base/json_write.h"
#include "world/scene/subscenes.h"

static ll__author *find_author(const ll_history *history, const char *name) {
    for (uint32_t i = history->authors.count; i-- > 0;)
        if (strcmp(history->authors.items[i].name, name) == 0) return &history->authors.items[i];
    return NULL;
}

static ll__stack *stack_for(ll__author *author, ll_edit_origin origin) {
    return origin == LL_FROM_UNDO ? &author->undo : &author->redo;
}

static ll__action *top(const ll__stack *stack) {
    return stack->count ? stack->items[stack->count - 1] : NULL;
}

static void drop(ll_history *history, ll__stack *stack, uint32_t index) {
    history->action_bytes -= stack->items[index]->bytes;
    ll__action_destroy(stack->items[index]);
    memmove((void *)&stack->items[index], (const void *)&stack->items[index + 1],
            (--stack->count - index) * sizeof(ll__action *));
}

static void clear(ll_history *history, ll__stack *stack) {
    while (stack->count > 0)
        drop(history, stack, stack->count - 1);
    ll_vec_free(stack);
}

static ll__author take_author(ll_history *history, ll__author *place) {
    ll__author author = *place;
    const ll__author *last = &history->authors.items[--history->authors.count];
    memmove(place, place + 1, (size_t)(last - place) * sizeof *place);
    return author;
}

static void forget_idlest_author(ll_history *history) {
    ll__author author = take_author(history, history->authors.items);
    clear(history, &author.undo);
    clear(history, &author.redo);
    ll_free(author.name);
}

static ll__author *bring_forward(ll_history *history, const char *name) {
    ll__author *known = find_author(history, name);
    if (!known && history->authors.count == LL_UNDO_AUTHORS_MAX) forget_idlest_author(history);
    ll__author author =
        known ? take_author(history, known) : (ll__author){.name = ll__text_copy(name)};
    ll_vec_push(&history->authors, author);
    return &history->authors.items[history->authors.count - 1];
}

static void forget_oldest_action(ll_history *history) {
    ll__stack *oldest = NULL;
    LL_VEC_EACH (ll__author, author, &history->authors) {
        ll__stack *stacks[] = {&author->undo, &author->redo};
        for (size_t i = 0; i < LL_COUNT(stacks); i++)
            if (stacks[i]->count &&
                (!oldest || stacks[i]->items[0]->revision < oldest->items[0]->revision))
                oldest = stacks[i];
    }
    if (oldest) drop(history, oldest, 0);
}

/* Adds the transaction to `action`, the top of the stack; or, if that is NULL, to a new one. */
static void record(ll_history *history, ll__stack *stack, ll__action *action,
                   const ll_transaction *transaction, const ll__action *undone) {
    if (action) {
        history->action_bytes -= action->bytes;
    } else {
        if (stack->count == LL_UNDO_STEPS_MAX) drop(history, stack, 0);
        action = ll__action_create(transaction, undone);
        ll_vec_push(stack, action);
    }
    ll__action_extend(action, ll_link_scene(history->desc.link), transaction);
    history->action_bytes += action->bytes;
}

static void record_edit(ll_history *history, const ll_transaction *transaction) {
    ll__author *author = bring_forward(history, transaction->edit->author);
    ll__action *last = top(&author->undo);
    bool goes_on = last && last->gesture && author->redo.count == 0 &&
                   ll__same_text(last->gesture, transaction->edit->gesture);
    if (last && !goes_on) ll_map_free(&last->open);
    clear(history, &author->redo);
    record(history, &author->undo, goes_on ? last : NULL, transaction, NULL);
}

static void record_reversal(ll_history *history, const ll_transaction *transaction) {
    ll__author *author = bring_forward(history, transaction->edit->author);
    ll__stack *from = stack_for(author, transaction->edit->origin);
    if (from->count == 0) return;
    record(history, from == &author->undo ? &author->redo : &author->undo, NULL, transaction,
           top(from));
    drop(history, from, from->count - 1);
}

/* That changes what can be edited, and not the scene. */
static bool only_opens_or_closes(const cJSON *ops) {
    for (const cJSON *op = ops->child; op; op = op->next)
        if (!ll_op_is(op, "open") && !ll_op_is(op, "close")) return false;
    return true;
}

static void applied(void *context, const ll_transaction *transaction) {
    ll_history *history = context;
    const ll_history_desc *desc = &history->desc;
    const ll_edit *edit = transaction->edit;
    ll__log_add(&history->log, transaction, desc->wall_ms ? desc->wall_ms(desc->context) : 0);
    if (edit->origin == LL_FROM_UNDO || edit->origin == LL_FROM_REDO)
        record_reversal(history, transaction);
    else if (edit->origin == LL_FROM_CLIENT && !only_opens_or_closes(edit->ops))
        record_edit(history, transaction);
    while (history->action_bytes > LL_UNDO_BYTES_MAX)
        forget_oldest_action(history);
}

ll_history *ll_history_create(const ll_history_desc *desc) {
    ll_history *history = ll_alloc(sizeof *history);
    history->desc = *desc;
    history->log.horizon = ll_link_revision(desc->link);
    history->listener = (ll_link_listener){.context = history, .applied = applied};
    ll_link_listen(desc->link, &history->listener);
    return history;
}

void ll_history_destroy(ll_history *history) {
    if (!history) return;
    while (history->authors.count > 0)
        forget_idlest_author(history);
    ll_vec_free(&history->authors);
    ll__log_free(&history->log);
    ll_free(history);
}

size_t ll_history_bytes(const ll_history *history) {
    return history->action_bytes + history->log.bytes;
}

const ll__action *ll__history_next(const ll_history *history, const char *author,
                                   ll_edit_origin origin, ll_error *error) {
    ll__author *known = find_author(history, author);
    const ll__action *action = known ? top(stack_for(known, origin)) : NULL;
    if (!action)
        ll_fail(error, LL_ERROR_INVALID, "\"%s\" has nothing to %s", author, ll__verb(origin));
    return action;
}

cJSON *ll_history_openings(const ll_history *history, const char *author, ll_edit_origin origin) {
    const ll_scene *scene = ll_link_scene(history->desc.link);
    const ll__action *action = ll__history_next(history, author, origin, &(ll_error){0});
    cJSON *ops = cJSON_CreateArray();
    ll_map seen = {0};
    for (uint32_t i = 0; action && i < action->steps.count; i++) {
        const ll_object *holder = ll_scene_closed_holder(scene, action->steps.items[i].step.id);
        if (!holder || ll_map_insert(&seen, (uintptr_t)holder)->number++ > 0) continue;
        char id[LL_GUID_BYTES_MAX];
        ll_ops_add(ops, "open", ll_object_entry_id(holder, id));
    }
    ll_map_free(&seen);
    return ops;
}

bool ll_history_skip(ll_history *history, const char *author, ll_edit_origin origin,
                     ll_error *error) {
    if (!ll__history_next(history, author, origin, error)) return false;
    ll__stack *stack = stack_for(find_author(history, author), origin);
    drop(history, stack, stack->count - 1);
    return true;
}

static void write_stack(const ll__stack *stack, ll_text *out) {
    const ll__action *next = top(stack);
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "steps"), stack->count);
    if (next) ll_write_uint(ll_write_key(out, "revision"), next->revision);
    if (next && next->label) ll_write_string(ll_write_key(out, "label"), next->label);
    ll_write_end_object(out);
}

void ll_history_write_authors(const ll_history *history, const char *author, ll_text *out) {
    ll_write_begin_array(out);
    for (uint32_t i = history->authors.count; i-- > 0;) {
        const ll__author *each = &history->authors.items[i];
        if (author && strcmp(author, each->name) != 0) continue;
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "author"), each->name);
        write_stack(&each->undo, ll_write_key(out, "undo"));
        write_stack(&each->redo, ll_write_key(out, "redo"));
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
}
