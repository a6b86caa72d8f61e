/* Gathering transactions into what one undo takes back. Steps on one object are joined wherever the
 * order in which they are taken back cannot matter, so a drag keeps only its net change. */
#include "diff/history/state.h"
#include "world/base/json_write.h"
#include "world/scene/subscenes.h"

static char *keep_text(ll__action *action, const char *text) {
    action->bytes += text ? strlen(text) + 1 : 0;
    return ll__text_copy(text);
}

ll__action *ll__action_create(const ll_transaction *transaction, const ll__action *undone) {
    ll__action *action = ll_alloc(sizeof *action);
    action->bytes = sizeof *action;
    action->revision = transaction->revision;
    action->label = keep_text(action, undone ? undone->label : transaction->edit->label);
    action->gesture = keep_text(action, undone ? NULL : transaction->edit->gesture);
    for (uint32_t i = 0; undone && i < undone->prefabs.count; i++)
        ll_vec_push(&action->prefabs, keep_text(action, undone->prefabs.items[i]));
    return action;
}

void ll__action_destroy(ll__action *action) {
    LL_VEC_EACH (ll__kept_step, kept, &action->steps)
        ll__step_free(kept);
    LL_VEC_EACH (char *, name, &action->prefabs)
        ll_free(*name);
    ll_vec_free(&action->steps);
    ll_vec_free(&action->prefabs);
    ll_map_free(&action->open);
    ll_free(action->label);
    ll_free(action->gesture);
    ll_free(action);
}

static bool changes_the_tree(const ll_step *step) {
    if (step->values_only) return false;
    const char *before = step->before.text;
    const char *after = step->after.text;
    return !before || !after || ll_step_moves(step) ||
           ll__entries_differ_in(before, after, "parent") ||
           ll__entries_differ_in(before, after, "prefab");
}

/* Writes where `first` would have started, had what others did before `next` been done before it.
 * Their values win, so that undo never takes them back. */
static void rebase(const ll_scene *scene, const ll_step *first, const ll_step *next, ll_text *out) {
    const char *texts[] = {first->after.text, first->before.text, next->before.text};
    cJSON *merged = NULL;
    ll_text clash = {0};
    ll__entry_merge(scene, first->id, texts, &merged, &clash);
    ll_write_json(out, merged);
    cJSON_Delete(merged);
    ll_text_free(&clash);
}

static bool join(ll__action *action, const ll_scene *scene, ll__kept_step *kept,
                 const ll_step *next, bool carried) {
    const ll_step *first = &kept->step;
    if (!first->before.text || !first->after.text || !next->before.text || !next->after.text)
        return false;
    ll_step both = {first->id, first->before, next->after, .values_only = false};
    if (!kept->moved) both.before.previous = next->before.previous;
    ll_text rebased = {0};
    if (strcmp(first->after.text, next->before.text) != 0) {
        rebase(scene, first, next, &rebased);
        both.before.text = rebased.data;
    }
    ll__kept_step joined = ll__step_keep(&both);
    joined.carried = kept->carried || carried;
    joined.rebased = kept->rebased || rebased.size > 0;
    action->bytes += joined.bytes - kept->bytes;
    ll__step_free(kept);
    *kept = joined;
    ll_text_free(&rebased);
    return true;
}

static void add_step(ll__action *action, const ll_scene *scene, const ll_step *step, bool carried) {
    uint64_t key = ll__id_key(step->id);
    bool reshapes = changes_the_tree(step);
    if (reshapes) ll_map_free(&action->open);
    if (action->steps.count > 0) {
        const ll_map_entry *open = ll_map_find(&action->open, key);
        ll__kept_step *earlier =
            &action->steps.items[open ? open->number : action->steps.count - 1];
        if (strcmp(earlier->step.id, step->id) == 0 && join(action, scene, earlier, step, carried))
            return;
    }

    ll__kept_step kept = ll__step_keep(step);
    kept.carried = carried;
    action->bytes += kept.bytes;
    if (!reshapes) ll_map_insert(&action->open, key)->number = action->steps.count;
    ll_vec_push(&action->steps, kept);
}

static void note_prefabs(ll__action *action, const ll_scene *scene, const cJSON *ops) {
    for (const cJSON *op = ops->child; op; op = op->next) {
        ll_path path;
        ll_path name;
        ll_error ignored;
        if (ll_op_is(op, "makePrefab") &&
            ll_path_resolve(&path, ll_scene_folder(scene), ll_json_text(op, "prefab"), &ignored) &&
            ll_path_relative(&name, ll_scene_folder(scene), path.text))
            ll_vec_push(&action->prefabs, keep_text(action, name.text));
    }
}

void ll__action_extend(ll__action *action, const ll_scene *scene,
                       const ll_transaction *transaction) {
    ll_map carried = {0};
    LL_VEC_EACH (const ll_guid, guid, &ll_scene_get_changes(scene)->carried)
        ll_map_insert(&carried, ll_guid_key(*guid));
    for (uint32_t i = 0; i < transaction->step_count; i++) {
        const ll_step *step = &transaction->steps[i];
        uint64_t key = ll__id_key(ll_scene_entry_guid(scene, step->id));
        add_step(action, scene, step, ll_map_find(&carried, key) != NULL);
    }
    ll_map_free(&carried);
    note_prefabs(action, scene, transaction->edit->ops);
    if (!action->gesture) ll_map_free(&action->open);
}
