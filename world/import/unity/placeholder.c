/* An instance of something that cannot be read becomes a plain object. Its name and pose are among
 * its modifications, but only the missing file could say which targets are its root. */
#include "world/import/unity/unity.h"

/* The root of every model that Unity 2019 or later has imported. */
#define MODEL_OBJECT INT64_C(919132149155446097)
#define MODEL_TRANSFORM INT64_C(-8679921383154817045)

static int64_t target_of(const ll__yaml *modification) {
    const ll__yaml_link *link = ll__yaml_link_at(modification, "target");
    return link ? link->id : 0;
}

/* `usual` if anything targets it; else the first target of the likeliest of the properties, which
 * Unity always overrides on a root. */
static int64_t guess_root(const ll__yaml *modifications, int64_t usual,
                          const char *const *properties) {
    LL__YAML_EACH(each, modifications)
    if (target_of(each) == usual) return usual;
    for (; *properties; properties++)
        LL__YAML_EACH(each, modifications)
    if (strcmp(ll__yaml_text(ll__yaml_get(each, "propertyPath")), *properties) == 0)
        return target_of(each);
    return usual;
}

/* Instances of this file will override it by the id that a member would have. */
static void take_over(const ll__unity_instance *instance, ll__unity_item *item, int64_t target) {
    const ll__yaml *modifications = ll__unity_changes(instance, "m_Modifications");
    LL__YAML_EACH(each, modifications)
    if (target_of(each) == target) ll__unity_modify(item, each);
    int64_t id = (target ^ instance->document->id) & INT64_MAX;
    if (id) ll_map_put(&instance->file->items, (uint64_t)id, item);
}

void ll__unity_placeholder(ll__unity_instance *instance, const char *name, const char *stands_for) {
    static const char *const OF_OBJECT[] = {"m_Name", "m_IsActive", NULL};
    static const char *const OF_TRANSFORM[] = {"m_RootOrder", "m_LocalEulerAnglesHint.x",
                                               "m_LocalRotation.w", "m_LocalPosition.x", NULL};
    ll__unity_file *file = instance->file;
    ll_arena *arena = &file->unity->arena;
    uint32_t line = instance->document->line;
    ll__unity_object *object = ll__unity_object_create(file, instance->document->id, line);
    ll__yaml named = {.key = "m_Name", .kind = LL__YAML_SCALAR, .text = name};
    object->item.body.items = ll_arena_copy(arena, &named, sizeof named);
    object->item.body.count = 1;
    object->stands_for = stands_for;
    instance->root = object;

    ll__unity_item *transform = ll_arena_alloc(arena, sizeof *transform);
    *transform = (ll__unity_item){
        .file = file, .line = line, .body = {.key = "Transform", .kind = LL__YAML_MAP}};
    ll__unity_attach(object, transform);

    const ll__yaml *modifications = ll__unity_changes(instance, "m_Modifications");
    take_over(instance, &object->item, guess_root(modifications, MODEL_OBJECT, OF_OBJECT));
    take_over(instance, transform, guess_root(modifications, MODEL_TRANSFORM, OF_TRANSFORM));
}
