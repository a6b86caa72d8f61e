/* Each operation must leave a valid scene, so they go in this order: new prefabs; types and
 * entries, prefabs first and parents before children; deletions; places. Where the scene still
 * refuses one, that one is put off and then given up, and the rest are tried again. */
#include "diff/journal/restore.h"

#include <stdlib.h>
#include <string.h>

#include "diff/journal/plan.h"
#include "world/scene/files.h"
#include "world/scene/subscenes.h"
#include "world/scene/types.h"

enum { ATTEMPTS_MAX = 256, ROUNDS_MAX = 3 };

/* What an operation is for: a move, or else a plan as a whole. */
typedef struct purpose {
    ll__plan *plan;
    ll__move *move;
} purpose;

typedef struct restoration {
    LL_VEC(ll__plan) plans;
    cJSON *ops;
    LL_VEC(purpose) purposes; /* One for each operation. */
} restoration;

static cJSON *add_op(restoration *work, const char *name, purpose purpose) {
    ll_vec_push(&work->purposes, purpose);
    return ll_ops_add(work->ops, name, NULL);
}

static cJSON *add_entry_op(restoration *work, ll__move *move, bool deletes) {
    char id[LL_GUID_BYTES_MAX];
    cJSON *op = add_op(work, deletes ? "delete" : "put", (purpose){move->plan, move});
    cJSON_AddStringToObject(op, "id", ll__plan_full_id(move->plan, move->change->id, id));
    if (deletes) return op;
    if (move->action == LL__LEAVE)
        cJSON_AddStringToObject(op, "text", move->on_disk->text);
    else if (move->merged)
        cJSON_AddItemToObject(op, "object", cJSON_Duplicate(move->merged, true));
    else
        cJSON_AddStringToObject(op, "text", move->change->new_text);
    return op;
}

static void add_types_op(restoration *work, ll__move *move) {
    char id[LL_GUID_BYTES_MAX];
    cJSON_AddItemToArray(work->ops, ll_types_op(ll__plan_full_id(move->plan, LL_TYPES_ID, id),
                                                move->merged ? NULL : move->change->new_text,
                                                cJSON_Duplicate(move->merged, true)));
    ll_vec_push(&work->purposes, (purpose){move->plan, move});
}

/* A prefab must be opened while the running types are still those that it declares. */
static void open_for_types(restoration *work, ll__plan *plan) {
    ll__move *move = ll__plan_find(plan, ll_hash_text(LL_TYPES_ID));
    if (plan->kind == LL__MAIN || plan->kind == LL__LATE_SUBSCENE || !move ||
        move->action != LL__PUT)
        return;
    cJSON *op = add_op(work, "declare", (purpose){plan, move});
    cJSON_AddStringToObject(op, "prefab", plan->file->name);
    cJSON_AddObjectToObject(op, "types");
}

/* Its types may be those of an edit that is yet to be restored, and a file that disagrees with the
 * running ones does not open. So it starts with none. */
static void add_new_prefab(restoration *work, ll__plan *plan) {
    const char *outline = plan->file->outline;
    ll_span types = ll_types_in((ll_span){outline, strlen(outline)});
    ll_text text = {0};
    if (types.size > strlen("{}"))
        ll_text_printf(&text, "%.*s{}%s", (int)(types.data - outline), outline,
                       types.data + types.size);
    cJSON *op = add_op(work, "newPrefab", (purpose){plan, NULL});
    cJSON_AddStringToObject(op, "prefab", plan->file->name);
    cJSON_AddStringToObject(op, "text", text.size ? text.data : outline);
    ll_text_free(&text);
}

static void add_new_prefab_types(restoration *work, ll__plan *plan) {
    const char *outline = plan->file->outline;
    ll_span types = ll_types_in((ll_span){outline, strlen(outline)});
    if (types.size <= strlen("{}")) return;
    char id[LL_GUID_BYTES_MAX];
    ll_text text = {0};
    ll_text_append(&text, types.data, types.size);
    cJSON_AddItemToArray(work->ops,
                         ll_types_op(ll__plan_full_id(plan, LL_TYPES_ID, id), text.data, NULL));
    ll_vec_push(&work->purposes, (purpose){plan, NULL});
    ll_text_free(&text);
}

static int compare_moves(const void *first, const void *second) {
    const ll__move *a = *(ll__move *const *)first;
    const ll__move *b = *(ll__move *const *)second;
    if (a->round != b->round) return a->round < b->round ? -1 : 1;
    if (a->action != b->action) return a->action == LL__PUT ? -1 : 1;
    if (a->plan->kind != b->plan->kind) return a->plan->kind < b->plan->kind ? -1 : 1;
    if (a->plan != b->plan) return a->plan < b->plan ? -1 : 1;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return strcmp(a->change->id, b->change->id);
}

static bool needs_op(const ll__move *move) {
    if (move->action != LL__DELETE) return move->action == LL__PUT;
    const ll__move *above = ll__plan_find(move->plan, move->on_disk->parent);
    return !above || above->action != LL__DELETE;
}

static void add_moves(restoration *work) {
    LL_VEC(ll__move *) moves = {0};
    LL_VEC_EACH (ll__plan, plan, &work->plans) {
        LL_VEC_EACH (ll__move, move, &plan->moves)
            if (needs_op(move)) ll_vec_push(&moves, move);
    }
    if (moves.count) qsort((void *)moves.items, moves.count, sizeof *moves.items, compare_moves);
    LL_VEC_EACH (ll__move *, move, &moves) {
        if (ll_id_is_types((*move)->change->id))
            add_types_op(work, *move);
        else
            add_entry_op(work, *move, (*move)->action == LL__DELETE);
    }
    ll_vec_free(&moves);
}

/* If the head of the chain is gone, the next stays where it is, and the others follow that. */
static void add_chain(restoration *work, ll__plan *plan, const ll__change *head) {
    const char *after = *head->id ? NULL : "";
    for (const ll__change *each = head; each; each = each->next) {
        if (!ll__plan_will_have(plan, each->id)) continue;
        if (after) {
            char id[LL_GUID_BYTES_MAX];
            cJSON *op = add_entry_op(work, ll__plan_find(plan, ll_hash_text(each->id)), false);
            cJSON_AddItemToObject(op, "after",
                                  *after ? cJSON_CreateString(ll__plan_full_id(plan, after, id))
                                         : cJSON_CreateNull());
        }
        after = each->id;
    }
}

static void write_ops(restoration *work) {
    cJSON_Delete(work->ops);
    work->ops = cJSON_CreateArray();
    work->purposes.count = 0;
    LL_VEC_EACH (ll__plan, plan, &work->plans) {
        ll__plan_settle(plan);
        if (plan->is_new) add_new_prefab(work, plan);
    }
    LL_VEC_EACH (ll__plan, plan, &work->plans)
        open_for_types(work, plan);
    LL_VEC_EACH (ll__plan, plan, &work->plans)
        if (plan->is_new) add_new_prefab_types(work, plan);
    add_moves(work);
    LL_VEC_EACH (ll__plan, plan, &work->plans) {
        LL_VEC_EACH (const ll__move, move, &plan->moves)
            if (!move->change->previous) add_chain(work, plan, move->change);
    }
}

static void give_way(restoration *work, const ll_error *error, bool last_attempt) {
    unsigned long index = error->path[0] ? strtoul(error->path + 1, NULL, 10) : UINT32_MAX;
    if (last_attempt || index >= work->purposes.count) {
        LL_VEC_EACH (ll__plan, plan, &work->plans)
            ll__plan_give_up_all(plan, error);
        return;
    }
    purpose failed = work->purposes.items[index];
    if (!failed.move || failed.move->action == LL__LEAVE)
        ll__plan_give_up_all(failed.plan, error);
    else if (++failed.move->round >= ROUNDS_MAX)
        ll__plan_give_up(failed.move, error);
}

static void apply(restoration *work, ll_link *link) {
    for (uint32_t attempt = 1;; attempt++) {
        write_ops(work);
        if (work->purposes.count == 0) return;
        ll_edit edit = {.ops = work->ops,
                        .author = "journal",
                        .label = "Restore unsaved edits",
                        .origin = LL_FROM_JOURNAL};
        ll_edit_result result;
        ll_error error;
        if (ll_link_edit(link, &edit, &result, &error)) {
            ll_edit_result_free(&result);
            return;
        }
        give_way(work, &error, attempt >= ATTEMPTS_MAX);
    }
}

static void add_up(const ll__plan *plan, ll__restored *restored) {
    uint32_t objects = 0;
    LL_VEC_EACH (const ll__move, move, &plan->moves)
        objects += move->action != LL__LEAVE ||
                   (move->change->previous && ll__plan_will_have(plan, move->change->id));
    restored->objects += objects;
    restored->files += objects > 0;
    restored->merged |= plan->merging;
    if (plan->lost && !restored->lost) restored->fault = plan->fault;
    restored->lost += plan->lost;
}

static ll_span known_text(const ll_scene *scene, const char *name) {
    for (uint32_t i = 0; i < ll_scene_file_count(scene); i++) {
        ll_scene_file file = ll_scene_get_file(scene, i);
        if (strcmp(file.prefab ? file.prefab : "", name) == 0) return file.known;
    }
    return (ll_span){0};
}

/* --- Subscenes --- */

static bool names_subscene(const char *entry, const char *file) {
    cJSON *json = entry && strstr(entry, "SubScene")
                      ? ll_json_parse((ll_span){entry, strlen(entry)}, &(ll_error){0})
                      : NULL;
    const char *named =
        ll_json_text(ll_json_member(ll_json_member(json, "components"), "SubScene"), "scene");
    ll_path path;
    bool same =
        named && ll_path_join(&path, "", named, &(ll_error){0}) && strcmp(path.text, file) == 0;
    cJSON_Delete(json);
    return same;
}

static void find_kind(ll__plan *plan, const ll_scene *scene, const ll__net *net) {
    const char *name = plan->file->name;
    char id[LL_GUID_BYTES_MAX];
    bool held = ll_scene_closed_holder(scene, ll__plan_full_id(plan, "", id)) != NULL;
    plan->kind = !*name ? LL__MAIN : held ? LL__SUBSCENE : LL__PREFAB;
    const ll__net_file *main = ll_map_get(&net->by_name, ll_hash_text(""));
    if (plan->kind != LL__PREFAB || !main) return;
    LL_MAP_EACH (entry, &main->changes)
        if (names_subscene(((const ll__change *)entry->pointer)->new_text, name))
            plan->kind = LL__LATE_SUBSCENE;
}

/* An object that has moved to another file must leave the old one first. */
static void put_off_arrivals(const restoration *work) {
    ll_map leaving = {0};
    LL_VEC_EACH (const ll__plan, plan, &work->plans)
        LL_VEC_EACH (const ll__move, move, &plan->moves)
            if (plan->kind != LL__PREFAB && move->action == LL__DELETE)
                ll_map_insert(&leaving, ll_hash_text(move->change->id));
    LL_VEC_EACH (const ll__plan, plan, &work->plans)
        LL_VEC_EACH (ll__move, move, &plan->moves)
            if (plan->kind != LL__PREFAB && move->action == LL__PUT &&
                ll_map_find(&leaving, ll_hash_text(move->change->id)))
                move->round = 1;
    ll_map_free(&leaving);
}

void ll__restore(ll_link *link, const ll_host *host, const ll__net *net, ll_conflicts *conflicts,
                 ll__restored *restored) {
    const char *scene = ll_scene_path(ll_link_scene(link));
    restoration work = {0};
    LL_VEC_EACH (ll__net_file *const, file, &net->files) {
        const char *name = *(*file)->name ? (*file)->name : ll_path_name(scene);
        if (ll__net_file_is_empty(*file)) continue;
        ll_vec_push(&work.plans, (ll__plan){.file = *file,
                                            .name = name,
                                            .known = known_text(ll_link_scene(link), (*file)->name),
                                            .conflicts = conflicts});
    }
    LL_VEC_EACH (ll__plan, plan, &work.plans) {
        find_kind(plan, ll_link_scene(link), net);
        ll__plan_make(plan, host, scene);
    }
    put_off_arrivals(&work);
    apply(&work, link);

    *restored = (ll__restored){0};
    LL_VEC_EACH (ll__plan, plan, &work.plans) {
        add_up(plan, restored);
        ll__plan_free(plan);
    }
    cJSON_Delete(work.ops);
    ll_vec_free(&work.purposes);
    ll_vec_free(&work.plans);
}
