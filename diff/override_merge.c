#include "diff/override_merge.h"

#include <string.h>

#include "world/base/arena.h"
#include "world/base/hash.h"
#include "world/base/map.h"
#include "world/base/pointer.h"
#include "world/base/vec.h"

/* One thing that an instance's entry says. */
typedef struct claim {
    const char *path; /* Where it is written. */
    /* What it is about: the member's key, a slash, and a pointer; or the key alone, for all of the
     * member. So one target lies within another as pointers do. */
    const char *target;
    const cJSON *value;
    bool is_override, removes;
} claim;

typedef struct claims {
    LL_VEC(claim *) list;
    ll_map by_path, by_target;
    ll_arena arena;
} claims;

/* --- Reading an entry --- */

static uint64_t target_key(const char *target, size_t length, bool is_override) {
    return ll_hash_mix(ll_hash_bytes(target, length), is_override);
}

static bool names_component(const char *pointer) {
    return ll_pointer_within(pointer, "/components") &&
           strrchr(pointer, '/') == pointer + strlen("/components");
}

/* `member` is NULL for the instance's own keys, and `pointer` for a whole member. */
static void add_claim(claims *all, const char *member, const char *pointer, const cJSON *value) {
    ll_text path = {0}, target = {0};
    if (member) {
        ll_text_add(&path, "/overrides");
        ll_pointer_add_key(&path, member);
        if (pointer) ll_pointer_add_key(&path, pointer);
    } else if (pointer) {
        ll_text_add(&path, pointer);
    }
    ll_text_printf(&target, "%s%s%s", member ? member : "", pointer ? "/" : "",
                   pointer ? pointer : "");
    claim *added = ll_arena_alloc(&all->arena, sizeof *added);
    *added = (claim){ll_arena_text(&all->arena, path.data),
                     ll_arena_text(&all->arena, ll_text_string(&target)), value, member != NULL,
                     .removes = cJSON_IsNull(value) && (!pointer || names_component(pointer))};
    ll_vec_push(&all->list, added);
    ll_map_put(&all->by_path, ll_hash_text(added->path), added);
    ll_map_put(&all->by_target, target_key(added->target, target.size, added->is_override), added);
    ll_text_free(&path);
    ll_text_free(&target);
}

static const cJSON *first_member(const cJSON *object) {
    return cJSON_IsObject(object) ? object->child : NULL;
}

static void add_component(claims *all, const cJSON *component) {
    ll_text pointer = {0};
    ll_text_add(&pointer, "/components");
    ll_pointer_add_key(&pointer, component->string);
    size_t mark = pointer.size;
    if (!cJSON_IsObject(component)) add_claim(all, NULL, pointer.data, component);
    for (const cJSON *field = first_member(component); field; field = field->next) {
        ll_text_truncate(&pointer, mark);
        ll_pointer_add_key(&pointer, field->string);
        add_claim(all, NULL, pointer.data, field);
    }
    ll_text_free(&pointer);
}

static void read_claims(claims *all, const cJSON *entry) {
    static const char *const SWITCHES[] = {"/name", "/active", "/mode"};
    for (size_t i = 0; i < LL_COUNT(SWITCHES); i++)
        if (ll_json_member(entry, SWITCHES[i] + 1))
            add_claim(all, NULL, SWITCHES[i], ll_json_member(entry, SWITCHES[i] + 1));
    for (const cJSON *it = first_member(ll_json_member(entry, "components")); it; it = it->next)
        add_component(all, it);
    for (const cJSON *it = first_member(ll_json_member(entry, "overrides")); it; it = it->next) {
        if (cJSON_IsNull(it)) add_claim(all, it->string, NULL, it);
        for (const cJSON *value = first_member(it); value; value = value->next)
            add_claim(all, it->string, value->string, value);
    }
}

static void free_claims(claims *all) {
    ll_vec_free(&all->list);
    ll_map_free(&all->by_path);
    ll_map_free(&all->by_target);
    ll_arena_free(&all->arena);
}

/* --- What an entry means --- */

/* As a scene resolves them. `later` is no wider than `earlier`. */
static bool prevails(const claim *later, const claim *earlier) {
    if (earlier->removes) return later->is_override && strcmp(later->target, earlier->target) == 0;
    return later->is_override || !earlier->is_override;
}

/* The claim that has the last word on a target; or NULL. */
static const claim *deciding(const claims *all, const char *target) {
    const claim *last = NULL;
    for (size_t length = 1; target[length - 1]; length++) {
        for (int is_override = 0; is_override < 2 && strchr("/", target[length]); is_override++) {
            const claim *next =
                ll_map_get(&all->by_target, target_key(target, length, is_override));
            if (next && (!last || prevails(next, last))) last = next;
        }
    }
    return last;
}

/* NULL if it leaves that to the prefab. */
static const cJSON *value_for(const claim *said, const char *target) {
    if (!said || said->removes) return said ? said->value : NULL;
    ll_pointer rest;
    ll_error ignored;
    if (!ll_pointer_parse(&rest, target + strlen(said->target), &ignored)) return NULL;
    const cJSON *value = said->value;
    for (uint32_t i = 0; value && i < rest.count; i++)
        value = ll_json_step(value, rest.steps[i]);
    return value;
}

static const cJSON *written_at(const claims *all, const char *path) {
    const claim *said = ll_map_get(&all->by_path, ll_hash_text(path));
    return said ? said->value : NULL;
}

/* --- Settling --- */

typedef struct dispute {
    claims base, ours, theirs, merged; /* `merged` reads a copy, as it was at the start. */
    cJSON *result;
    ll_map told; /* By the path's hash. */
    ll_clash_fn *clash;
    void *context;
} dispute;

static void tell(dispute *work, const char *path, const cJSON *lost) {
    if (work->clash && ll_map_insert(&work->told, ll_hash_text(path))->number++ == 0)
        work->clash(work->context, path, written_at(&work->base, path), lost,
                    written_at(&work->theirs, path));
}

static bool is_news(const dispute *work, const claim *said) {
    return said && !ll_json_equal(said->value, written_at(&work->base, said->path));
}

/* Whether the merge by key has left it standing. */
static bool has_lasted(const dispute *work, const claim *ours) {
    const cJSON *merged = written_at(&work->merged, ours->path);
    return merged && !ll_json_equal(merged, written_at(&work->theirs, ours->path));
}

static void settle(dispute *work, const char *target) {
    const claim *ours = deciding(&work->ours, target), *theirs = deciding(&work->theirs, target);
    if (!is_news(work, ours) || !is_news(work, theirs) || strcmp(ours->path, theirs->path) == 0 ||
        !has_lasted(work, ours))
        return;
    const cJSON *before = value_for(deciding(&work->base, target), target);
    const cJSON *wanted = value_for(ours, target), *winner = value_for(theirs, target);
    if (ll_json_equal(winner, before) || ll_json_equal(winner, wanted)) return;

    bool clashes = !ll_json_equal(wanted, before);
    if (!theirs->removes && ll_pointer_within(theirs->target, ours->target) &&
        prevails(theirs, ours)) {
        if (clashes) tell(work, theirs->path, wanted);
        return;
    }
    if (clashes && theirs->removes) tell(work, theirs->path, written_at(&work->ours, theirs->path));
    if (theirs->removes && !ll_pointer_within(ours->target, theirs->target)) return;
    ll_error ignored;
    ll_object_set(work->result, ours->path, written_at(&work->theirs, ours->path), &ignored);
    if (clashes) tell(work, ours->path, ours->value);
}

/* Drops the braces that only lost overrides had needed. */
static void tidy(cJSON *merged, const cJSON *theirs) {
    cJSON *overrides = ll_json_member(merged, "overrides");
    const cJSON *written = ll_json_member(theirs, "overrides");
    if (!cJSON_IsObject(overrides)) return;
    for (cJSON *member = overrides->child, *next = NULL; member; member = next) {
        next = member->next;
        if (cJSON_IsObject(member) && !member->child && !ll_json_member(written, member->string))
            cJSON_Delete(cJSON_DetachItemViaPointer(overrides, member));
    }
    if (!overrides->child && !written) cJSON_DeleteItemFromObjectCaseSensitive(merged, "overrides");
}

void ll__merge_overrides(const cJSON *base, const cJSON *ours, const cJSON *theirs, cJSON *merged,
                         ll_clash_fn *clash, void *context) {
    dispute work = {.result = merged, .clash = clash, .context = context};
    cJSON *by_key = cJSON_Duplicate(merged, true);
    read_claims(&work.base, base);
    read_claims(&work.ours, ours);
    read_claims(&work.theirs, theirs);
    read_claims(&work.merged, by_key);
    LL_VEC_EACH (claim *const, said, &work.merged.list)
        settle(&work, (*said)->target);
    if (!ll_json_equal(merged, by_key)) tidy(merged, theirs);
    claims *all[] = {&work.base, &work.ours, &work.theirs, &work.merged};
    for (size_t i = 0; i < LL_COUNT(all); i++)
        free_claims(all[i]);
    ll_map_free(&work.told);
    cJSON_Delete(by_key);
}
