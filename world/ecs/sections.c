/* What a module may ask about sections. */
#include "livelink/sections.h"

#include <math.h>
#include <stdio.h>

#include "world/base/guid.h"

ll_extent ll_extent_placed(ll_extent extent, const ll_mat4 *matrix) {
    const float low[] = {extent.min.x, extent.min.y, extent.min.z};
    const float high[] = {extent.max.x, extent.max.y, extent.max.z};
    float min[3], max[3];
    for (int row = 0; row < 3; row++) {
        min[row] = max[row] = matrix->m[12 + row];
        for (int column = 0; column < 3; column++) {
            float scale = matrix->m[4 * column + row];
            min[row] += fminf(scale * low[column], scale * high[column]);
            max[row] += fmaxf(scale * low[column], scale * high[column]);
        }
    }
    return (ll_extent){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

ll_guid ll_section_guid(const char *subscene, uint32_t number) {
    char id[LL_GUID_BYTES_MAX];
    int size = snprintf(id, sizeof id, "%s#section-%u", subscene ? subscene : "", number);
    return size < (int)sizeof id ? ll_guid_parse(id) : (ll_guid){0};
}

static const void *get(const ll_world *world, ll_entity entity, const char *type) {
    return ll_entity_get(world, entity, ll_world_type(world, type));
}

bool ll_section_loaded(const ll_world *world, ll_entity entity, uint32_t number) {
    const ll_scene_tag *tag = get(world, entity, "SceneTag");
    if (!tag) return true;
    ll_guid section = ll_section_guid(ll_string_text(tag->subscene), number);
    const ll_section_state *state = get(world, ll_world_find(world, section), "SectionState");
    return !state || state->state == LL_SECTION_LOADED;
}

void ll_section_join(ll_world *world, ll_entity entity, ll_entity owner) {
    const ll_scene_tag *tag = get(world, owner, "SceneTag");
    const ll_scene_section *section = get(world, owner, "SceneSection");
    if (!tag || !section) return;
    ll_entity_set(world, entity, ll_world_type(world, "SceneTag"), tag);
    ll_entity_set(world, entity, ll_world_type(world, "SceneSection"), section);
}
