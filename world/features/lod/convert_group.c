/* `LodGroup` becomes one list of meshes, each with the levels at which it shows. */
#include "world/features/lod/parts.h"
#include "world/features/tracking/tracking.h"

bool ll__check_heights(ll_convert *context, const ll_list *heights) {
    const float *height = heights->items;
    if (heights->count > LL_LOD_LEVELS_MAX)
        return ll_convert_fail(context, "it may have at most %d levels, and has %u",
                               LL_LOD_LEVELS_MAX, heights->count);
    for (uint32_t i = 1; i < heights->count; i++)
        if (height[i] > height[i - 1])
            return ll_convert_fail(context,
                                   "the height of level %u, %g, is above that of level %u, %g: the "
                                   "finest level comes first",
                                   i, height[i], i - 1, height[i - 1]);
    return true;
}

static bool has_mesh(ll_convert *context, ll_guid object) {
    const void *const *renderers = NULL;
    return ll_convert_read_all(context, object, "MeshRenderer", &renderers) > 0;
}

static void list_meshes_below(ll_convert *context, ll_guid object, ll_list *objects) {
    const ll_guid *children = NULL;
    for (uint32_t i = 0, count = ll_convert_children(context, object, &children); i < count; i++) {
        if (has_mesh(context, children[i])) ll__push_guid(objects, children[i]);
        list_meshes_below(context, children[i], objects);
    }
}

void ll__lod_level_objects(ll_convert *context, const ll_lod_group_level *level, ll_list *objects) {
    for (uint32_t i = 0; i < level->objects.count; i++) {
        ll_guid object = ((const ll_guid *)level->objects.items)[i];
        if (has_mesh(context, object)) {
            ll__push_guid(objects, object);
            continue;
        }
        uint32_t before = objects->count;
        list_meshes_below(context, object, objects);
        /* It may draw in another way, as a sprite does. */
        if (objects->count == before && !ll_guid_is_null(object)) ll__push_guid(objects, object);
    }
}

typedef struct mesh_list {
    ll_list meshes;
    ll_tally places; /* By GUID, plus one. */
} mesh_list;

static void add_mesh(mesh_list *list, ll_guid entity, uint32_t level) {
    uint32_t place = ll_tally_get(&list->places, ll_tally_key(entity));
    ll_lod_mesh *mesh = place && place <= list->meshes.count
                            ? (ll_lod_mesh *)list->meshes.items + place - 1
                            : ll_list_push(&list->meshes, sizeof *mesh);
    if (!place) ll_tally_set(&list->places, ll_tally_key(entity), list->meshes.count);
    *mesh = (ll_lod_mesh){entity, mesh->levels | 1U << level};
}

static void add_level(ll_convert *context, const ll_lod_group *group, uint32_t level,
                      mesh_list *list) {
    ll_list objects = {0};
    ll__lod_level_objects(context, (const ll_lod_group_level *)group->levels.items + level,
                          &objects);
    for (uint32_t i = 0; i < objects.count; i++) {
        const ll_guid *entities = NULL;
        uint32_t count = ll_convert_entities(context, ((ll_guid *)objects.items)[i], &entities);
        if (!count) ll_convert_warn(context, "level %u names an object that is missing", level);
        for (uint32_t e = 0; e < count; e++)
            add_mesh(list, entities[e], level);
    }
    ll_list_free(&objects);
}

bool ll__convert_lod_group(ll_convert *context, const void *value) {
    const ll_lod_group *group = value;
    ll_lod_levels levels = {.size = group->size, .center = group->center};
    for (uint32_t i = 0; i < group->levels.count; i++)
        *(float *)ll_list_push(&levels.heights, sizeof(float)) =
            ((const ll_lod_group_level *)group->levels.items)[i].height;
    bool sound = ll__check_heights(context, &levels.heights);
    mesh_list list = {0};
    for (uint32_t i = 0; sound && i < group->levels.count; i++)
        add_level(context, group, i, &list);
    levels.meshes = list.meshes;
    ll_convert_add(context, ll_convert_self(context), "LodLevels", &levels);
    ll_convert_add(context, ll_convert_self(context), "LodLevel", NULL);
    ll_list_free(&levels.heights);
    ll_list_free(&list.meshes);
    ll_tally_free(&list.places);
    return sound;
}
