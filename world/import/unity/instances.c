/* A prefab instance: finding its prefab, and applying what it changes and removes. */
#include "world/import/unity/unity.h"
#include "world/scene/scene.h"

const ll__yaml_link *ll__unity_either(const ll__yaml *body, const char *key, const char *old) {
    const ll__yaml *node = ll__yaml_get(body, key);
    return ll__yaml_link_of(node ? node : ll__yaml_get(body, old));
}

const ll__yaml *ll__unity_changes(const ll__unity_instance *instance, const char *key) {
    return ll__yaml_get(ll__yaml_get(&instance->document->body, "m_Modification"), key);
}

/* NULL if it can be used, and is then instance->prefab. */
static const char *open_prefab(ll__unity_instance *instance, const char *path) {
    ll__unity *unity = instance->file->unity;
    if (!ll_path_has_extension(path, ".prefab")) return "models are not converted";
    const char *too_deep = "prefabs are nested too deep";
    if (unity->depth > LL_PREFAB_DEPTH_MAX) return too_deep;
    ll__unity_file *prefab = ll__unity_open(unity, path);
    if (prefab->state == LL__UNITY_READING) return "it would contain itself";
    if (prefab->state == LL__UNITY_BROKEN && prefab->fault->line > 1)
        return ll__unity_print(unity, "line %u: %s", prefab->fault->line, prefab->fault->message);
    if (prefab->state == LL__UNITY_BROKEN) return prefab->fault->message;
    if (prefab->nesting >= LL_PREFAB_DEPTH_MAX) return too_deep;
    instance->prefab = prefab;
    return NULL;
}

static void stand_in(ll__unity_instance *instance, const ll__yaml_link *source, const char *path,
                     const char *why) {
    ll__unity_file *file = instance->file;
    const char *what =
        path ? path : ll__unity_print(file->unity, "the prefab %s", source ? source->guid : "0");
    ll__unity_note(&file->report, instance->document->line, "%s %s: %s",
                   instance->has_copies ? "plain objects stand for" : "a placeholder stands for",
                   what, why);
    if (!instance->has_copies)
        ll__unity_placeholder(instance, path ? ll__unity_stem(file->unity, path) : "Missing Prefab",
                              what);
}

void ll__unity_instance_open(ll__unity_instance *instance, const ll__yaml_link *source) {
    ll__unity_file *file = instance->file;
    const char *path = ll__unity_path(source);
    const char *why_not = path ? open_prefab(instance, path) : "no .meta file has that GUID";
    const ll__unity_file *prefab = instance->prefab;
    if (prefab) {
        instance->root = ll__unity_member(instance, &prefab->root->item)->object;
        file->expanded += prefab->expanded - 1;
        if (file->nesting <= prefab->nesting) file->nesting = prefab->nesting + 1;
    } else {
        stand_in(instance, source, path, why_not);
    }
    if (!instance->root) return;
    ll_vec_push(&file->objects, instance->root);
    /* SceneRoots names an instance by this id. */
    ll_map_put(&file->items, (uint64_t)instance->document->id, &instance->root->item);
}

bool ll__unity_is_gone(const ll__unity_item *item) {
    for (const ll__unity_object *object = item->object; object; object = object->parent)
        if (object->item.removed) return true;
    return item->removed || !item->object;
}

static ll__unity_item *find_target(ll__unity_instance *instance, const ll__yaml_link *link) {
    ll__unity_item *source = link ? ll__unity_find(instance->prefab, link->id) : NULL;
    return source && !ll__unity_is_gone(source) ? ll__unity_member(instance, source) : NULL;
}

static void note_stale(const ll__unity_instance *instance, const ll__yaml *entry) {
    ll__unity_note(&instance->file->report, entry->line,
                   "this override is left out: its target is not in the prefab");
}

static void apply(ll__unity_instance *instance, const ll__yaml *modification) {
    ll__unity_item *target = find_target(instance, ll__yaml_link_at(modification, "target"));
    bool was_changed = target && target->changed;
    if (!target || !ll__unity_modify(target, modification)) note_stale(instance, modification);
    if (!target || was_changed || !target->changed) return;
    ll__unity_touch(target->object);
    if (ll__unity_is(target, "MonoBehaviour")) ll_vec_push(&instance->file->scripts, target);
}

/* What makes room goes first, from the outside in: a managed reference, or an array's size. */
static uint32_t pass_of(const ll__yaml *modification, uint32_t last) {
    const char *path = ll__yaml_text(ll__yaml_get(modification, "propertyPath"));
    const char *dot = strrchr(path, '.');
    if (!dot) return strchr(path, '[') ? 0 : last;
    if (strcmp(dot, ".size") != 0) return last;
    uint32_t pass = 0;
    for (const char *at = path; (at = strstr(at, ".Array.")) && pass < last; at++)
        pass++;
    return pass ? pass : last;
}

static void remove_listed(ll__unity_instance *instance, const char *key) {
    const ll__yaml *list = ll__unity_changes(instance, key);
    LL__YAML_EACH(entry, list) {
        ll__unity_item *target = find_target(instance, ll__yaml_link_of(entry));
        if (!target || target == &instance->root->item || target == target->object->transform) {
            note_stale(instance, entry);
            continue;
        }
        target->removed = true;
        ll__unity_touch(target->object);
    }
}

void ll__unity_instance_modify(ll__unity_instance *instance) {
    enum { LAST_PASS = 8 };
    const ll__yaml *list = ll__unity_changes(instance, "m_Modifications");
    for (uint32_t pass = 0, next = 0; pass <= LAST_PASS; pass = next) {
        next = LAST_PASS + 1;
        LL__YAML_EACH(modification, list) {
            uint32_t own = pass_of(modification, LAST_PASS);
            if (own == pass) apply(instance, modification);
            if (own > pass && own < next) next = own;
        }
    }
    remove_listed(instance, "m_RemovedComponents");
    remove_listed(instance, "m_RemovedGameObjects");
}
