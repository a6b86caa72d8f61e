/* `Hlod` gets its last level as one mesh, on the entity "id#merged". The objects of its levels are
 * told which they belong to, and go to a section of their own. */
#include <math.h>

#include "livelink/sections.h"
#include "world/features/lod/merge.h"
#include "world/features/lod/parts.h"
#include "world/features/tracking/tracking.h"
#include "world/features/transform/transform.h"

enum { DETAIL_SECTION = 1, NO_LEVEL = -2 };

static const ll_hlod_level *level_at(const ll_lod_group *hlod, uint32_t level) {
    return (const ll_hlod_level *)hlod->levels.items + level;
}

static int32_t level_rooted_at(const ll_lod_group *hlod, ll_guid object) {
    for (uint32_t i = 0; i < hlod->levels.count; i++)
        if (ll_guid_equal(level_at(hlod, i)->root, object)) return (int32_t)i;
    return NO_LEVEL;
}

static void enrol(ll_convert *context, ll_guid entity, ll_guid hlod, int32_t level) {
    ll_convert_add(context, entity, "HlodParent", &(ll_hlod_parent){hlod});
    ll_convert_add(context, entity, "HlodMember",
                   &(ll_hlod_member){hlod.owner, hlod.member, level});
}

/* --- The objects below --- */

bool ll__convert_hlod_member(ll_convert *context, const void *value) {
    const ll_lod_group *hlod = value;
    ll_guid self = ll_convert_self(context), above = self;
    int32_t level = NO_LEVEL;
    do {
        if (level == NO_LEVEL) level = level_rooted_at(hlod, above);
        above = ll_convert_parent(context, above);
    } while (!ll_guid_is_null(above) && !ll_convert_read(context, above, "Hlod"));
    if (level == NO_LEVEL) return true;

    if (level_rooted_at(hlod, self) != NO_LEVEL && !ll_convert_read(context, self, "Section"))
        ll_convert_add(context, self, "Section", &(ll_scene_section){DETAIL_SECTION});
    const void *const *renderers = NULL;
    if (!ll_convert_read_all(context, self, "MeshRenderer", &renderers) &&
        !ll_convert_read(context, self, "Hlod"))
        return true;
    if ((uint32_t)level + 1 == hlod->levels.count) level = LL_HLOD_MERGED;
    const ll_guid *entities = NULL;
    for (uint32_t i = 0, count = ll_convert_entities(context, self, &entities); i < count; i++)
        enrol(context, entities[i], above, level);
    return true;
}

/* --- Gathering what is merged --- */

typedef struct gathering {
    ll_convert *context;
    ll__merger merger;
    ll_tally left_out; /* By GUID: the finer levels of the groups and HLODs met so far. */
} gathering;

static ll_mat4 local_matrix(ll_convert *context, ll_guid object) {
    ll_pose pose = ll_transform_pose(ll_convert_read(context, object, "Transform"));
    return ll_mat4_from_pose(&pose);
}

static void leave_out_finer_meshes(gathering *work, const ll_lod_group *group) {
    for (uint32_t level = 0; level < group->levels.count; level++) {
        ll_list objects = {0};
        ll__lod_level_objects(work->context,
                              (const ll_lod_group_level *)group->levels.items + level, &objects);
        for (uint32_t i = 0; i < objects.count; i++)
            ll_tally_set(&work->left_out, ll_tally_key(((ll_guid *)objects.items)[i]),
                         level + 1 < group->levels.count);
        ll_list_free(&objects);
    }
}

/* The level whose meshes make the merged one. */
static uint32_t source_level(const ll_lod_group *hlod) {
    uint32_t last = hlod->levels.count - 1;
    return last > 0 && ll_guid_is_null(level_at(hlod, last)->root) ? last - 1 : last;
}

enum { ITS_MESH = 1, ITS_SUBTREE };

static void leave_out_finer_subtrees(gathering *work, const ll_lod_group *hlod) {
    for (uint32_t level = 0; hlod->levels.count && level < source_level(hlod); level++)
        ll_tally_set(&work->left_out, ll_tally_key(level_at(hlod, level)->root), ITS_SUBTREE);
}

/* `above` leads from its parent's space to the HLOD's. */
static bool gather(gathering *work, ll_guid object, const ll_mat4 *above, bool hlod_active) {
    ll_convert *context = work->context;
    if (ll_tally_get(&work->left_out, ll_tally_key(object)) == ITS_SUBTREE) return true;
    if (hlod_active && !ll_convert_active(context, object)) return true;
    const ll_lod_group *group = ll_convert_read(context, object, "LodGroup");
    const ll_lod_group *hlod = ll_convert_read(context, object, "Hlod");
    if (group) leave_out_finer_meshes(work, group);
    if (hlod) leave_out_finer_subtrees(work, hlod);

    ll_mat4 local = local_matrix(context, object), matrix = ll_mat4_multiply(above, &local);
    const void *const *renderers = NULL;
    uint32_t count = ll_convert_read_all(context, object, "MeshRenderer", &renderers);
    if (ll_tally_get(&work->left_out, ll_tally_key(object)) == ITS_MESH) count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!ll__merger_add(&work->merger, context, renderers[i], &matrix)) return false;

    const ll_guid *children = NULL;
    count = ll_convert_children(context, object, &children);
    for (uint32_t i = 0; i < count; i++)
        if (!gather(work, children[i], &matrix, hlod_active)) return false;
    return true;
}

/* From the space of the root's parent to the HLOD's. False if the root is not below it, or is below
 * another. Reading no higher means that moving the HLOD merges nothing again. */
static bool path_to_root(ll_convert *context, ll_guid root, ll_mat4 *matrix) {
    *matrix = ll_mat4_identity();
    ll_guid above = ll_convert_parent(context, root);
    for (; !ll_guid_equal(above, ll_convert_self(context));
         above = ll_convert_parent(context, above)) {
        if (ll_guid_is_null(above) || ll_convert_read(context, above, "Hlod")) return false;
        ll_mat4 local = local_matrix(context, above);
        *matrix = ll_mat4_multiply(&local, matrix);
    }
    return true;
}

static bool merge(ll_convert *context, const ll_lod_group *hlod, ll_merged_mesh *mesh) {
    gathering work = {.context = context};
    ll_guid root = level_at(hlod, source_level(hlod))->root;
    ll_mat4 above;
    bool merged = path_to_root(context, root, &above) &&
                  gather(&work, root, &above, ll_convert_active(context, ll_convert_self(context)));
    if (merged) *mesh = ll__merger_result(&work.merger, context);
    ll__merger_free(&work.merger);
    ll_tally_free(&work.left_out);
    return merged;
}

/* --- The HLOD itself --- */

static bool check_roots(ll_convert *context, const ll_lod_group *hlod) {
    for (uint32_t level = 0; level <= source_level(hlod); level++) {
        ll_guid root = level_at(hlod, level)->root;
        ll_mat4 ignored;
        if (!path_to_root(context, root, &ignored))
            return ll_convert_fail(context,
                                   "the root of level %u must be an object below this one, with no "
                                   "other Hlod between them",
                                   level);
        if (level_rooted_at(hlod, root) != (int32_t)level)
            return ll_convert_fail(context, "levels %d and %u have the same root",
                                   level_rooted_at(hlod, root), level);
    }
    return true;
}

static void add_merged_entity(ll_convert *context, const ll_merged_mesh *mesh, uint32_t level) {
    ll_guid self = ll_convert_self(context), entity = ll_convert_entity(context, "merged");
    ll_convert_add(context, entity, "MergedMesh", mesh);
    enrol(context, entity, self, (int32_t)level);
    ll_convert_add(context, self, "Extent", &(ll_extent){mesh->min, mesh->max});
    ll_convert_add(context, entity, "Parent", &(ll_parent){self});
    ll_convert_add(context, entity, "Translation", NULL);
    ll_convert_add(context, entity, "Rotation", NULL);
    ll_convert_add(context, entity, "LocalToWorld", NULL);
}

static void add_sections(ll_convert *context, const ll_lod_group *hlod) {
    ll_hlod_sections sections = {0};
    for (uint32_t level = 0; level + 1 < hlod->levels.count; level++) {
        const ll_scene_section *own =
            ll_convert_read(context, level_at(hlod, level)->root, "Section");
        *(uint32_t *)ll_list_push(&sections.value, sizeof(uint32_t)) =
            own ? own->number : DETAIL_SECTION;
    }
    ll_convert_add(context, ll_convert_self(context), "HlodSections", &sections);
    ll_list_free(&sections.value);
}

static void fit(ll_lod_levels *levels, ll_vec3 min, ll_vec3 max) {
    levels->size = fmaxf(max.x - min.x, fmaxf(max.y - min.y, max.z - min.z));
    levels->center = (ll_vec3){min.x / 2 + max.x / 2, min.y / 2 + max.y / 2, min.z / 2 + max.z / 2};
}

bool ll__convert_hlod(ll_convert *context, const void *value) {
    const ll_lod_group *hlod = value;
    if (!hlod->levels.count) return true; /* As it is when it has just been added. */
    ll_lod_levels levels = {.size = hlod->size, .center = hlod->center};
    for (uint32_t i = 0; i < hlod->levels.count; i++)
        *(float *)ll_list_push(&levels.heights, sizeof(float)) = level_at(hlod, i)->height;
    ll_merged_mesh mesh;
    bool sound = ll__check_heights(context, &levels.heights) && check_roots(context, hlod) &&
                 merge(context, hlod, &mesh);
    if (sound) {
        if (!mesh.indices) ll_convert_warn(context, "its last level has no mesh to merge");
        if (levels.size == 0) fit(&levels, mesh.min, mesh.max);
        ll_convert_add(context, ll_convert_self(context), "LodLevels", &levels);
        ll_convert_add(context, ll_convert_self(context), "LodLevel", NULL);
        add_sections(context, hlod);
        add_merged_entity(context, &mesh, hlod->levels.count - 1);
    }
    ll_list_free(&levels.heights);
    return sound;
}
