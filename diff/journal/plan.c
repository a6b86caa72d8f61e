#include "diff/journal/plan.h"

#include <stdio.h>
#include <string.h>

#include "diff/journal/format.h"
#include "diff/object_merge.h"
#include "world/base/error.h"
#include "world/scene/types.h"

static cJSON *parse_entry(const char *text) {
    ll_error ignored;
    ll_span span = {text, text ? strlen(text) : 0};
    if (!text || !ll_json_validate(span, &ignored)) return NULL;
    return ll_json_parse_valid(span, LL_JSON_ALL_LITERALS);
}

static const char *text_on_disk(const ll__move *move) {
    return move->on_disk ? move->on_disk->text : NULL;
}

const char *ll__plan_full_id(const ll__plan *plan, const char *id, char full[LL_GUID_BYTES_MAX]) {
    const char *file = plan->file->name;
    (void)snprintf(full, LL_GUID_BYTES_MAX, "%s%s%s", file, *file ? ":" : "", id);
    return full;
}

static void note_clash(void *context, const char *path, const cJSON *base, const cJSON *ours,
                       const cJSON *theirs) {
    (void)base;
    const ll__move *move = context;
    char id[LL_GUID_BYTES_MAX];
    /* Conflicts name what is outside the entries by its path in the file. */
    bool in_types = ll_id_is_types(move->change->id);
    ll_text place = {0};
    ll_text_printf(&place, "%s%s", in_types ? "/types" : "", path);
    ll_conflicts_add(move->plan->conflicts,
                     ll__plan_full_id(move->plan, in_types ? "" : move->change->id, id),
                     ll_text_string(&place), ours, theirs, move->plan->name);
    ll_text_free(&place);
}

void ll__plan_give_up(ll__move *move, const ll_error *reason) {
    if (move->action == LL__LEAVE) return;
    cJSON *ours = parse_entry(move->change->new_text);
    cJSON *theirs = parse_entry(text_on_disk(move));
    note_clash(move, "", NULL, ours, theirs);
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
    move->action = LL__LEAVE;
    if (move->plan->lost++ > 0) return;
    move->plan->fault = *reason;
    ll_error_prepend(&move->plan->fault, "\"%s\": ", move->change->id);
}

void ll__plan_give_up_all(ll__plan *plan, const ll_error *reason) {
    LL_VEC_EACH (ll__move, move, &plan->moves)
        ll__plan_give_up(move, reason);
    if (plan->lost == 0) {
        plan->lost = 1;
        plan->fault = *reason;
    }
    plan->is_new = false;
    ll_map_free(&plan->sheet.indexes); /* So that nothing is put in order either. */
}

/* --- Each entry by itself --- */

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void aim_at(ll__move *move, const cJSON *entry) {
    move->action = entry ? LL__PUT : move->on_disk ? LL__DELETE : LL__LEAVE;
    move->parent = ll__sheet_parent(ll_json_text(entry, "parent"));
}

static void merge(ll__move *move, const cJSON *ours) {
    cJSON *base = parse_entry(move->change->old_text);
    cJSON *theirs = parse_entry(text_on_disk(move));
    cJSON *merged = ll_object_merge(base, ours, theirs, note_clash, move);
    move->plan->merging = true;
    if (!ll_json_equal(merged, theirs)) aim_at(move, merged);
    if (move->action == LL__PUT && !ll_json_equal(merged, ours))
        move->merged = merged;
    else
        cJSON_Delete(merged);
    cJSON_Delete(base);
    cJSON_Delete(theirs);
}

static void decide(ll__move *move, bool readable) {
    const ll__change *change = move->change;
    if (same_text(change->new_text, change->old_text) ||
        (readable && same_text(change->new_text, text_on_disk(move))))
        return;
    cJSON *ours = parse_entry(change->new_text);
    if (!readable || same_text(change->old_text, text_on_disk(move)))
        aim_at(move, ours);
    else
        merge(move, ours);
    cJSON_Delete(ours);
}

static bool read_sheet(ll__plan *plan, const ll_host *host, const char *scene, ll_error *error) {
    if (plan->known.size) return ll__sheet_parse(&plan->sheet, plan->known, error);
    ll_path path;
    if (!ll__format_locate(scene, plan->file->name, &path, error)) return false;
    const char *outline = plan->file->outline;
    plan->is_new = outline && !host->exists(host->context, path.text);
    return plan->is_new ? ll__sheet_parse(&plan->sheet, (ll_span){outline, strlen(outline)}, error)
                        : ll__sheet_read(&plan->sheet, host, path.text, error);
}

void ll__plan_make(ll__plan *plan, const ll_host *host, const char *scene) {
    ll_error error;
    bool readable = read_sheet(plan, host, scene, &error);
    ll_vec_reserve(&plan->moves, plan->file->changes.count); /* The map points into it. */
    LL_MAP_EACH (entry, &plan->file->changes) {
        const ll__change *change = entry->pointer;
        ll__move *move = &plan->moves.items[plan->moves.count++];
        *move = (ll__move){plan, change, .on_disk = ll__sheet_find(&plan->sheet, change->id)};
        ll_map_put(&plan->moves_by_id, entry->key, move);
        decide(move, readable);
    }
    if (!readable) ll__plan_give_up_all(plan, &error);
}

/* --- The tree that they make together --- */

ll__move *ll__plan_find(const ll__plan *plan, uint64_t id_hash) {
    return ll_map_get(&plan->moves_by_id, id_hash);
}

static ll__move *find_doing(const ll__plan *plan, uint64_t id_hash, ll__action action) {
    ll__move *move = ll__plan_find(plan, id_hash);
    return move && move->action == action ? move : NULL;
}

bool ll__plan_will_have(const ll__plan *plan, const char *id) {
    uint64_t hash = ll_hash_text(id);
    return find_doing(plan, hash, LL__PUT) ||
           (ll__sheet_find(&plan->sheet, id) && !find_doing(plan, hash, LL__DELETE));
}

static uint64_t parent_on_disk(const ll__plan *plan, uint64_t id_hash) {
    const ll_map_entry *index = ll_map_find(&plan->sheet.indexes, id_hash);
    return index ? plan->sheet.entries.items[index->number].parent : 0;
}

static uint64_t parent_after(const ll__plan *plan, uint64_t id_hash) {
    const ll__move *move = find_doing(plan, id_hash, LL__PUT);
    return move ? move->parent : parent_on_disk(plan, id_hash);
}

/* It goes after all that will be above it. */
static bool place_in_tree(const ll__plan *plan, ll__move *move, ll_error *error) {
    if (move->parent && !find_doing(plan, move->parent, LL__PUT) &&
        !ll_map_find(&plan->sheet.indexes, move->parent))
        return ll_fail(error, LL_ERROR_NOT_FOUND, "its parent is gone");
    move->depth = 0;
    for (uint64_t above = move->parent; above && move->depth <= LL_HIERARCHY_DEPTH_MAX;
         above = parent_after(plan, above), move->depth++) {
        const ll__move *other = find_doing(plan, above, LL__PUT);
        if (other == move) return ll_fail(error, LL_ERROR_INVALID, "its parent would make a cycle");
        if (other && other->round > move->round) move->round = other->round;
    }
    return true;
}

static bool place_all(ll__plan *plan) {
    bool placed = true;
    LL_VEC_EACH (ll__move, move, &plan->moves) {
        ll_error error;
        if (move->action != LL__PUT || place_in_tree(plan, move, &error)) continue;
        ll__plan_give_up(move, &error);
        placed = false;
    }
    return placed;
}

/* Deleting takes all below with it, so what holds an entry that stays must stay too. */
static void spare_above(ll__plan *plan, uint64_t parent) {
    for (ll__move *move; (move = find_doing(plan, parent, LL__DELETE));
         parent = move->on_disk->parent) {
        ll_error reason;
        ll_fail(&reason, LL_ERROR_CONFLICT, "it was deleted, but the file has more below it");
        ll__plan_give_up(move, &reason);
    }
}

/* Nothing is deleted until what leaves it has left. */
static void hold_deletes(ll__plan *plan, const ll__move *move) {
    uint64_t above = move->on_disk ? move->on_disk->parent : 0;
    for (uint32_t depth = 0; above && depth <= LL_HIERARCHY_DEPTH_MAX; depth++) {
        ll__move *other = find_doing(plan, above, LL__DELETE);
        if (other && other->round < move->round) other->round = move->round;
        above = parent_on_disk(plan, above);
    }
}

void ll__plan_settle(ll__plan *plan) {
    while (!place_all(plan)) {
    }
    LL_VEC_EACH (const ll__sheet_entry, entry, &plan->sheet.entries) {
        if (!find_doing(plan, entry->parent, LL__DELETE)) continue;
        const ll__move *move = ll__plan_find(plan, ll_hash_text(entry->id));
        if (!move || move->action == LL__LEAVE) spare_above(plan, entry->parent);
    }
    LL_VEC_EACH (const ll__move, move, &plan->moves) {
        if (move->action != LL__PUT) continue;
        spare_above(plan, move->parent);
        if (move->round > 0) hold_deletes(plan, move);
    }
}

void ll__plan_free(ll__plan *plan) {
    LL_VEC_EACH (ll__move, move, &plan->moves)
        cJSON_Delete(move->merged);
    ll_vec_free(&plan->moves);
    ll_map_free(&plan->moves_by_id);
    ll__sheet_free(&plan->sheet);
}
