/* Comparing and merging versions of an entry by what they mean. Setting one axis writes out the
 * whole vector, so the versions are first made to spell out the same things, from a backdrop of
 * defaults; what a merge then leaves at its default is left out again. */
#include "diff/history/state.h"
#include "world/base/pointer.h"
#include "world/scene/entries.h"
#include "world/scene/subscenes.h"

enum { BASE, OURS, THEIRS, VERSIONS };

/* Above this depth in an entry are only containers: of components, or of members' overrides. */
enum { FIELD_DEPTH = 2 };

typedef struct filling {
    bool scalars;
    bool structs; /* Look inside them too. An instance's are its own or its prefab's, whole. */
} filling;

static bool is_optional(const cJSON *usual) {
    return ll_json_member(usual, LL_BACKDROP_OPTIONAL) != NULL;
}

static bool is_implied(const filling *how, const cJSON *usual) {
    return !is_optional(usual) && (how->scalars || cJSON_IsArray(usual) || cJSON_IsObject(usual));
}

static bool is_container(const cJSON *usual, uint32_t depth) {
    return depth < FIELD_DEPTH && cJSON_IsObject(usual);
}

static bool looks_inside(const filling *how, const cJSON *usual, uint32_t depth) {
    return cJSON_IsObject(usual) && (depth < FIELD_DEPTH || how->structs || is_optional(usual));
}

static void fill(const filling *how, cJSON *const nodes[VERSIONS], const cJSON *backdrop,
                 uint32_t depth) {
    for (const cJSON *usual = backdrop->child; usual; usual = usual->next) {
        cJSON *parts[VERSIONS];
        for (int i = 0; i < VERSIONS; i++)
            parts[i] = ll_json_member(nodes[i], usual->string);
        if (!parts[BASE] && !parts[OURS] && !parts[THEIRS]) continue;
        for (int i = 0; i < VERSIONS && is_implied(how, usual); i++)
            if (!parts[i] && cJSON_IsObject(nodes[i]))
                parts[i] = ll_json_put(nodes[i], usual->string,
                                       is_container(usual, depth) ? cJSON_CreateObject()
                                                                  : cJSON_Duplicate(usual, true));
        if (looks_inside(how, usual, depth)) fill(how, parts, usual, depth + 1);
    }
}

/* A default stays written only where someone wrote it so. `written` are the versions unfilled. */
static void prune(const filling *how, cJSON *merged, cJSON *const written[VERSIONS],
                  const cJSON *backdrop, uint32_t depth) {
    for (const cJSON *usual = backdrop->child; usual; usual = usual->next) {
        cJSON *part = ll_json_member(merged, usual->string);
        if (!part) continue;
        cJSON *parts[VERSIONS];
        for (int i = 0; i < VERSIONS; i++)
            parts[i] = ll_json_member(written[i], usual->string);
        bool says_nothing = ll_json_equal(part, usual) && !is_container(usual, depth);
        if (looks_inside(how, usual, depth)) prune(how, part, parts, usual, depth + 1);
        says_nothing |= is_container(usual, depth) && cJSON_IsObject(part) && !part->child;
        bool wanted = parts[!parts[BASE] == !parts[THEIRS] ? OURS : THEIRS] &&
                      (ll_json_equal(part, parts[OURS]) || ll_json_equal(part, parts[THEIRS]));
        if (says_nothing && !wanted && is_implied(how, usual))
            cJSON_Delete(cJSON_DetachItemViaPointer(merged, part));
    }
}

/* Returns the backdrop that it used. */
static cJSON *fill_entries(const ll_scene *scene, const ll_object *object, filling *how,
                           cJSON *const entries[VERSIONS]) {
    uint32_t instances = 0;
    uint32_t present = 0;
    for (int i = 0; i < VERSIONS; i++) {
        present += entries[i] != NULL;
        instances += ll_json_text(entries[i], "prefab") != NULL;
    }
    how->structs = instances == 0;
    cJSON *backdrop = cJSON_CreateObject();
    /* Where only some are instances, what they leave out does not mean one thing. A file's types
     * have no id, and no defaults. */
    for (int i = 0; i < VERSIONS && (instances == 0 || instances == present); i++)
        if (ll_json_text(entries[i], "id"))
            ll_scene_add_backdrop(scene, object, entries[i], backdrop);
    fill(how, entries, backdrop, 0);
    return backdrop;
}

void ll__step_each_field(const ll_scene *scene, const ll_step *step, ll_field_change_fn *visit,
                         void *context) {
    cJSON *entries[VERSIONS] = {ll_json_parse_exact(step->before.text),
                                ll_json_parse_exact(step->after.text)};
    if (entries[0] && entries[1]) {
        /* No object: what its prefab says now may not be what it said then. */
        cJSON_Delete(fill_entries(scene, NULL, &(filling){.scalars = true}, entries));
        ll_object_diff(entries[0], entries[1], visit, context);
    } else {
        visit(context, "", entries[0], entries[1]);
    }
    cJSON_Delete(entries[0]);
    cJSON_Delete(entries[1]);
}

static void note_clash(void *context, const char *path, const cJSON *base, const cJSON *ours,
                       const cJSON *theirs) {
    (void)base;
    (void)ours;
    (void)theirs;
    ll_text *first = context;
    if (first->size == 0) ll_text_add(first, path);
}

bool ll__entry_merge(const ll_scene *scene, const char *id, const char *const texts[3],
                     cJSON **merged, ll_text *clash) {
    cJSON *written[VERSIONS];
    cJSON *filled[VERSIONS];
    for (int i = 0; i < VERSIONS; i++) {
        written[i] = ll_json_parse_exact(texts[i]);
        filled[i] = cJSON_Duplicate(written[i], true);
    }
    filling how = {0};
    cJSON *backdrop = fill_entries(scene, ll_scene_find_entry(scene, id), &how, filled);
    *merged = ll_object_merge(filled[BASE], filled[OURS], filled[THEIRS], note_clash, clash);
    prune(&how, *merged, written, backdrop, 0);
    cJSON_Delete(backdrop);
    for (int i = 0; i < VERSIONS; i++) {
        cJSON_Delete(written[i]);
        cJSON_Delete(filled[i]);
    }
    return clash->size == 0;
}

void ll__field_name(const char *id, const char *path, ll_text *object, ll_text *field) {
    ll_pointer pointer;
    ll_error ignored;
    ll_text_add(object, id);
    if (!ll_pointer_within(path, "/overrides") || !ll_pointer_parse(&pointer, path, &ignored) ||
        pointer.count < 2) {
        ll_text_add(field, path);
        return;
    }
    if (pointer.steps[1][0]) ll_text_printf(object, "/%s", pointer.steps[1]);
    if (pointer.count > 2) ll_text_add(field, pointer.steps[2]);
    for (uint32_t i = 3; i < pointer.count; i++)
        ll_pointer_add_key(field, pointer.steps[i]);
}

size_t ll__holder_length(const char *id) {
    const char *colon = strrchr(id, ':');
    const char *local = colon ? colon + 1 : id;
    return (size_t)(local - id) + strcspn(local, "/");
}
