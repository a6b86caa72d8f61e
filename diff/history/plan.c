/* Turning an action into the operations that take it back: its steps in reverse, each merged into
 * what its entry has become since. An entry that nobody else has touched gets its old text. */
#include "diff/history/planner.h"
#include "world/base/json_write.h"
#include "world/scene/entries.h"

static cJSON *add_op(ll__planner *planner, const char *kind, const char *id, const char *text) {
    ll_map_put(&planner->entries, ll__id_key(id), (void *)text);
    return ll_ops_add(planner->ops, kind, id);
}

/* If the entry that it followed has been deleted, it follows the one which that followed. Where the
 * log no longer knows, it is given no place: it stays, or goes last. */
static void add_place(const ll__planner *planner, cJSON *op, const char *previous) {
    for (uint32_t hops = 0; previous && !ll__planned_text(planner, previous); hops++) {
        const ll_step *deletion = ll__log_deletion(planner->log, previous);
        if (!deletion || hops == planner->log->latest.count) return;
        previous = deletion->before.previous;
    }
    if (ll__same_text(previous, ll_json_text(op, "id"))) return;
    ll_json_put(op, "after", previous ? cJSON_CreateString(previous) : cJSON_CreateNull());
}

static bool undo_creation(ll__planner *planner, const ll_step *step) {
    if (!ll__planned_text(planner, step->id)) return true;
    if (!ll__check_deletion(planner, step->id, step->after.text)) return false;
    add_op(planner, "delete", step->id, NULL);
    return true;
}

static bool undo_deletion(ll__planner *planner, const ll_step *step) {
    if (ll__planned_text(planner, step->id))
        return ll__refuse(planner, "created another", step->id, "");
    if (!ll__check_place(planner, step->id, NULL, step->before.text)) return false;
    cJSON *op = add_op(planner, "put", step->id, step->before.text);
    cJSON_AddStringToObject(op, "text", step->before.text);
    add_place(planner, op, step->before.previous);
    if (step->before.gap) cJSON_AddStringToObject(op, "gap", step->before.gap);
    return true;
}

static bool says(const char *text, const cJSON *entry) {
    cJSON *parsed = ll_json_parse_exact(text);
    bool same = ll_json_equal(parsed, entry);
    cJSON_Delete(parsed);
    return same;
}

/* The text that the entry is to have, or NULL after a conflict. */
static const char *merge_back(ll__planner *planner, const ll_step *step, const char *current) {
    if (strcmp(current, step->after.text) == 0) return step->before.text;
    const char *texts[] = {step->after.text, current, step->before.text};
    const char *result = NULL;
    cJSON *merged = NULL;
    ll_text text = {0};
    if (!ll__entry_merge(planner->scene, step->id, texts, &merged, &text)) {
        ll__refuse(planner, "changed", step->id, text.data);
    } else if (says(step->before.text, merged)) {
        result = step->before.text;
    } else if (says(current, merged)) {
        result = current;
    } else {
        ll_write_json(&text, merged);
        result = ll_arena_text(&planner->texts, text.data);
    }
    cJSON_Delete(merged);
    ll_text_free(&text);
    return result;
}

static bool undo_change(ll__planner *planner, const ll__kept_step *kept) {
    const ll_step *step = &kept->step;
    const char *current = ll__planned_text(planner, step->id);
    if (!current) return ll__refuse(planner, "deleted", step->id, "");
    const char *text = merge_back(planner, step, current);
    if (!text || !ll__check_place(planner, step->id, current, text) ||
        (kept->moved && !ll__check_order(planner, step)))
        return false;
    if (text == current && !kept->moved) return true;

    bool as_written = text == step->before.text && !kept->rebased;
    cJSON *op = add_op(planner, "put", step->id, text);
    if (as_written)
        cJSON_AddStringToObject(op, "text", text);
    else
        ll_json_put(op, "object", ll_json_parse_exact(text));
    if (kept->moved) add_place(planner, op, step->before.previous);
    if (kept->carried) cJSON_AddTrueToObject(op, "keepWorld");
    return true;
}

static bool undo_declaration(ll__planner *planner, const ll__kept_step *kept) {
    const ll_step *step = &kept->step;
    const char *current = ll__planned_text(planner, step->id);
    const char *text = merge_back(planner, step, current);
    if (!text || text == current) return text != NULL;
    bool as_written = text == step->before.text && !kept->rebased;
    cJSON_AddItemToArray(planner->ops, ll_types_op(step->id, as_written ? text : NULL,
                                                   as_written ? NULL : ll_json_parse_exact(text)));
    ll_map_put(&planner->entries, ll__id_key(step->id), (void *)text);
    return true;
}

static bool undo_step(ll__planner *planner, const ll__kept_step *kept) {
    if (ll_step_is_types(&kept->step)) return undo_declaration(planner, kept);
    if (!kept->step.before.text) return undo_creation(planner, &kept->step);
    if (!kept->step.after.text) return undo_deletion(planner, &kept->step);
    return undo_change(planner, kept);
}

/* A prefab that the action made is left whole once it has been saved, or put to another use. */
static void find_lasting_prefabs(const ll__planner *planner, ll_map *lasting) {
    const ll__action *action = planner->action;
    if (planner->origin != LL_FROM_UNDO || action->prefabs.count == 0) return;
    ll_map own = {0};
    LL_VEC_EACH (const ll__kept_step, kept, &action->steps)
        ll_map_insert(&own, ll__id_key(kept->step.id));
    LL_VEC_EACH (char *const, name, &action->prefabs) {
        const ll_object *root = ll_scene_unwritten_prefab(planner->scene, *name);
        if (!root || ll_scene_prefab_used(planner->scene, root, &own))
            ll_map_insert(lasting, ll_hash_text(*name));
    }
    ll_map_free(&own);
}

static bool is_in(const ll_map *files, const char *id) {
    const char *colon = strrchr(id, ':');
    return colon && ll_map_find(files, ll_hash_bytes(id, (size_t)(colon - id)));
}

static bool undo_action(ll__planner *planner) {
    const ll__action *action = planner->action;
    ll_map lasting = {0};
    find_lasting_prefabs(planner, &lasting);
    bool done = true;
    for (uint32_t i = action->steps.count; done && i-- > 0;)
        done = is_in(&lasting, action->steps.items[i].step.id) ||
               undo_step(planner, &action->steps.items[i]);
    LL_VEC_EACH (char *const, name, &action->prefabs)
        if (done && planner->origin == LL_FROM_UNDO && !ll_map_find(&lasting, ll_hash_text(*name)))
            done = ll__check_emptied(planner, ll_scene_unwritten_prefab(planner->scene, *name));
    ll_map_free(&lasting);
    return done;
}

bool ll_history_plan(const ll_history *history, const char *author, ll_edit_origin origin,
                     ll_undo_plan *plan, ll_error *error) {
    ll__planner planner;
    if (!ll__planner_begin(&planner, history, author, origin, error)) return false;
    *plan = (ll_undo_plan){.ops = cJSON_CreateArray()};
    planner.ops = plan->ops;
    if (planner.action->label) ll_text_add(&plan->label, planner.action->label);
    bool done = undo_action(&planner);
    ll_map_free(&planner.entries);
    ll_arena_free(&planner.texts);
    if (!done) ll_undo_plan_free(plan);
    return done;
}

void ll_undo_plan_free(ll_undo_plan *plan) {
    cJSON_Delete(plan->ops);
    ll_text_free(&plan->label);
}
