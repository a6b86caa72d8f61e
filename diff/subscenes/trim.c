#include "diff/subscenes/trim.h"

#include "world/features/lod/lod.h"

static bool is_named(const ll_baked_part *part, const char *type) {
    return part->type && strcmp(part->type->name, type) == 0;
}

static bool is_merged(const ll_baked_parts *parts) {
    LL_VEC_EACH (const ll_baked_part, part, parts)
        if (is_named(part, "HlodMember"))
            return ((const ll_hlod_member *)part->value)->level == LL_HLOD_MERGED;
    return false;
}

static bool only_places(const ll_baked_part *part) {
    static const char *const PLACING[] = {
        "Translation", "Rotation", "NonUniformScale", "LocalToWorld", "Parent",
        "Static",      "SceneTag", "SceneSection",    "HlodParent",   "HlodMember"};
    for (size_t i = 0; i < LL_COUNT(PLACING); i++)
        if (is_named(part, PLACING[i])) return true;
    return !part->type;
}

static void note_referrer(void *needed, const ll_baked *referrer) {
    (void)referrer;
    *(bool *)needed = true;
}

bool ll_trim_merged_meshes(const ll_bake *bake, const ll_scene *scene, const ll_baked *baked,
                           ll_baked_parts *parts) {
    if (!is_merged(parts)) return true;
    bool needed = ll_scene_child_count(scene, ll_scene_find(scene, ll_baked_guid(baked))) > 0;
    uint32_t kept = 0;
    LL_VEC_EACH (const ll_baked_part, part, parts) {
        if (is_named(part, "RenderMesh")) continue;
        if (!part->type) ll_bake_each_referrer(bake, part->entity, note_referrer, &needed);
        needed |= !only_places(part);
        parts->items[kept++] = *part;
    }
    parts->count = kept;
    return needed;
}
