/* Most operations name what they change, and carry over as they are. A `put` holds a whole entry,
 * and would wipe out what is newer in it. So the recording is played alongside, to learn what each
 * `put` changed, and only that is merged in. `apply` and `revert` take whatever they find, so where
 * the scenes differ they are turned into the `put`s that they came to. */
#include "diff/recording/reapply.h"

#include <string.h>

#include "diff/object_merge.h"
#include "diff/recording/player.h"
#include "world/scene/subscenes.h"
#include "world/scene/types.h"

typedef struct reapplying {
    const ll_reapply_desc *desc;
    ll_player *player;
    ll_reapply_report *report;
    ll_map merged; /* The entries that the present edit has written so far, by id. */
    const char *id;
    ll_error misfit;
} reapplying;

static cJSON *parse_entry(const char *text) {
    ll_error ignored;
    if (!text || !ll_json_validate((ll_span){text, strlen(text)}, &ignored)) return NULL;
    return ll_tape_parse((ll_span){text, strlen(text)});
}

static cJSON *entry_in(const ll_link *link, const char *id) {
    const ll_object *object = ll_scene_find_entry(ll_link_scene(link), id);
    return parse_entry(object ? ll_object_text(object) : NULL);
}

static void note_clash(void *context, const char *path, const cJSON *base, const cJSON *ours,
                       const cJSON *theirs) {
    (void)base, (void)ours, (void)theirs;
    reapplying *state = context;
    ll_fail(&state->misfit, LL_ERROR_CONFLICT, "\"%s\"%s%s has changed since the recording",
            state->id, *path ? " at " : "", path);
}

/* Each `put` is merged against the entries as they were before the edit, so of several for one
 * entry the last decides, as it did when it was recorded. */
static void merge_put(reapplying *state, cJSON *op) {
    const ll_link *target = state->desc->target;
    state->id = ll_json_text(op, "id");
    cJSON *base = entry_in(state->player->link, state->id);
    cJSON *ours = entry_in(target, state->id);
    cJSON *theirs = ll_json_text(op, "text") ? parse_entry(ll_json_text(op, "text"))
                                             : cJSON_Duplicate(ll_json_member(op, "object"), true);
    cJSON *merged =
        ll_json_equal(base, ours) ? NULL : ll_object_merge(base, ours, theirs, note_clash, state);
    if (merged) {
        cJSON_DeleteItemFromObjectCaseSensitive(op, "text");
        ll_json_put(op, "object", merged);
    }
    /* The entry that it followed may be gone; that is no reason to give the edit up. */
    const char *after = ll_json_text(op, "after");
    if (after && !ll_scene_find_entry(ll_link_scene(target), after) &&
        !ll_map_find(&state->merged, ll_hash_text(after)))
        cJSON_DeleteItemFromObjectCaseSensitive(op, "after");
    ll_map_insert(&state->merged, ll_hash_text(state->id));
    cJSON_Delete(base);
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
}

/* The same for a `declare` that gives a file's types whole. */
static void merge_types(reapplying *state, cJSON *op) {
    const char *text = ll_json_text(op, "text");
    if (!text && !cJSON_IsTrue(ll_json_member(op, "whole"))) return;
    const char *prefab = ll_json_text(op, "prefab");
    ll_text id = {0};
    ll_text_printf(&id, "%s%s" LL_TYPES_ID, prefab ? prefab : "", prefab ? ":" : "");
    state->id = id.data;
    cJSON *base = parse_entry(ll_scene_types_text(ll_link_scene(state->player->link), id.data));
    cJSON *ours = parse_entry(ll_scene_types_text(ll_link_scene(state->desc->target), id.data));
    cJSON *theirs = text ? parse_entry(text) : cJSON_Duplicate(ll_json_member(op, "types"), true);
    if (base && ours && theirs && !ll_json_equal(base, ours)) {
        cJSON_DeleteItemFromObjectCaseSensitive(op, "text");
        ll_json_put(op, "types", ll_object_merge(base, ours, theirs, note_clash, state));
        ll_json_put(op, "whole", cJSON_CreateTrue());
    }
    cJSON_Delete(base);
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
    ll_text_free(&id);
}

/* --- Operations that take whatever they find --- */

static bool takes_what_it_finds(const cJSON *ops) {
    const cJSON *op = NULL;
    cJSON_ArrayForEach (op, ops)
        if (ll_op_is(op, "apply") || (ll_op_is(op, "revert") && !ll_json_member(op, "path")))
            return true;
    return false;
}

static void add_step(cJSON *ops, const ll_step *step) {
    if (ll_step_is_types(step)) {
        cJSON_AddItemToArray(ops, ll_types_op(step->id, step->after.text, NULL));
        return;
    }
    cJSON *op = ll_ops_add(ops, step->after.text ? "put" : "delete", step->id);
    if (!step->after.text) return;
    cJSON_AddStringToObject(op, "text", step->after.text);
    const char *after = step->after.previous;
    if (!step->before.text || ll_step_moves(step))
        ll_json_put(op, "after", after ? cJSON_CreateString(after) : cJSON_CreateNull());
}

/* Tries them on the recorded scene. NULL if they fail there. */
static cJSON *spell_out(ll_scene *recorded, const cJSON *ops) {
    ll_text unread = {0};
    ll_diagnostics warnings = {0};
    ll_error ignored;
    cJSON *plain = NULL;
    if (ll_scene_apply(recorded, ops, &(ll_scene_report){&unread, &unread, &warnings}, &ignored)) {
        plain = cJSON_CreateArray();
        const ll_step *steps = NULL;
        for (uint32_t i = 0, count = ll_scene_get_steps(recorded, &steps); i < count; i++)
            add_step(plain, &steps[i]);
        ll_scene_rollback(recorded);
    }
    ll_diagnostics_free(&warnings);
    ll_text_free(&unread);
    return plain;
}

static uint32_t child_count(const ll_link *link, const char *id) {
    const ll_object *object = ll_scene_find_entry(ll_link_scene(link), id);
    return object ? ll_scene_child_count(ll_link_scene(link), object) : 0;
}

/* Whether the entries that they change are as they were. One that has changed must not go. */
static bool finds_the_same(reapplying *state, const cJSON *plain) {
    const ll_link *recorded = state->player->link, *target = state->desc->target;
    bool all_same = true;
    const cJSON *op = NULL;
    cJSON_ArrayForEach (op, plain) {
        if (!(state->id = ll_json_text(op, "id"))) continue;
        cJSON *base = entry_in(recorded, state->id), *ours = entry_in(target, state->id);
        bool deletes = ll_op_is(op, "delete");
        bool same = ll_json_equal(base, ours) &&
                    !(deletes && child_count(target, state->id) > child_count(recorded, state->id));
        if (deletes && !same) note_clash(state, "", NULL, NULL, NULL);
        all_same &= same;
        cJSON_Delete(base);
        cJSON_Delete(ours);
    }
    return all_same;
}

static cJSON *choose_ops(reapplying *state, const cJSON *recorded) {
    cJSON *plain = takes_what_it_finds(recorded)
                       ? spell_out(ll_link_scene(state->player->link), recorded)
                       : NULL;
    if (plain && !finds_the_same(state, plain)) return plain;
    cJSON_Delete(plain);
    return cJSON_Duplicate(recorded, true);
}

/* --- Edits --- */

static void report_misfit(reapplying *state, const ll_edit *edit) {
    if (state->report->skipped++ >= LL_REAPPLY_LISTED_MAX) return;
    ll_text *out = &state->report->misfits;
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "line"), ll_player_line(state->player));
    ll_write_string(ll_write_key(out, "author"), ll_author_or_default(edit->author));
    if (edit->label) ll_write_string(ll_write_key(out, "label"), edit->label);
    ll_write_string(ll_write_key(out, "message"), state->misfit.message);
    ll_write_end_object(out);
}

static void carry_over(reapplying *state, const ll_edit *recorded) {
    state->misfit.code = LL_OK;
    cJSON *ops = choose_ops(state, recorded->ops);
    for (cJSON *op = cJSON_IsArray(ops) ? ops->child : NULL; op; op = op->next) {
        if (ll_op_is(op, "put") && ll_json_text(op, "id")) merge_put(state, op);
        if (ll_op_is(op, "declare")) merge_types(state, op);
    }
    ll_edit edit = {.ops = ops,
                    .author = state->desc->author ? state->desc->author : recorded->author,
                    .label = recorded->label,
                    .gesture = recorded->gesture};
    ll_edit_result result;
    if (!state->misfit.code &&
        state->desc->edit(state->desc->context, &edit, &result, &state->misfit)) {
        ll_edit_result_free(&result);
        state->report->applied++;
    } else {
        report_misfit(state, recorded);
    }
    ll_map_free(&state->merged);
    cJSON_Delete(ops);
}

static bool on_edit(void *context, const ll_edit *edit, ll_edit_result *result, ll_error *error) {
    reapplying *state = context;
    if (cJSON_GetArraySize(edit->ops) > 0) carry_over(state, edit);
    return ll_link_edit(state->player->link, edit, result, error);
}

bool ll_reapply(const ll_reapply_desc *desc, ll_text *recording, ll_reapply_report *report,
                ll_error *error) {
    *report = (ll_reapply_report){0};
    reapplying state = {desc, .report = report};
    state.player =
        ll_player_open(&(ll_player_desc){.link = desc->link, .context = &state, .edit = on_edit},
                       recording, error);
    if (!state.player) return false;
    ll_player_run_edits(state.player);
    ll_player_close(state.player);
    return true;
}
