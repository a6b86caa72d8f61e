/* Which section each entity of a subscene is in, and what closed subscenes declare. */
#include "world/convert/context.h"
#include "world/scene/subscenes.h"

static uint32_t inherited_section(ll_bake *bake, const ll_object *object) {
    for (; object; object = ll_object_parent(object)) {
        const ll_scene_section *chosen =
            ll__own_output(ll_bake_find(bake, ll_object_guid(object)),
                           ll_object_guid(object).member, bake->choice_type, LL__STAGES);
        if (chosen) return chosen->number;
    }
    return 0;
}

void ll__update_sections(ll_bake *bake) {
    for (uint32_t i = 0; ll_scene_open_count(bake->scene) > 0 && i < bake->changes.count; i++) {
        ll_bake_change change = bake->changes.items[i];
        if (!change.after || !change.object) continue;
        uint32_t number = change.after->tag.subscene ? inherited_section(bake, change.object) : 0;
        if (number == change.after->section.number) continue;
        change.after->section.number = number;
        for (const ll_object *child = ll_scene_first_child(bake->scene, change.object);
             child && !bake->whole; child = ll_object_next_sibling(child))
            ll__stage_object(bake, ll_object_guid(child));
    }
}

const ll_scene_section *ll__entity_section(const ll_bake *bake, const ll_baked *baked,
                                           ll_guid entity) {
    const ll_scene_section *own =
        ll__own_output(baked, entity.member, bake->section_type, LL__STAGES);
    return own ? own : &baked->section;
}

ll_home ll_baked_home(const ll_bake *bake, const ll_baked *baked, ll_guid entity) {
    if (!baked || !baked->tag.subscene) return (ll_home){0};
    return (ll_home){baked->tag.subscene, ll__entity_section(bake, baked, entity)->number};
}

const ll_extent *ll_baked_extent(const ll_bake *bake, const ll_baked *baked) {
    return ll__own_output(baked, baked->guid.member, ll_schema_find(bake->schema, "Extent"),
                          LL__STAGES);
}

/* --- Templates and assets --- */

uint32_t ll__subscene_needs(const ll_bake *bake, ll_guid holder, const ll_guid **needs) {
    return bake->needs.list ? bake->needs.list(bake->needs.context, holder, needs) : 0;
}

static bool declare_needs(ll_convert *context, const void *value) {
    (void)value;
    const ll_guid *needs = NULL;
    uint32_t count = ll__subscene_needs(context->bake, ll_convert_self(context), &needs);
    for (uint32_t i = 0; i < count; i++)
        ll__declare(context, needs[i]);
    return true;
}

const ll_converter_desc ll__declare_needs = {.convert = declare_needs, .phase = LL_PHASE_DECLARE};

void ll_baked_declarations(const ll_baked *baked, ll_list *targets) {
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        for (uint32_t i = 0; i < (*run)->item_count; i++) {
            const ll__item *item = &ll__run_items(*run)[i];
            if (item->kind == LL__DECLARATION)
                *(ll_guid *)ll_list_push(targets, sizeof(ll_guid)) =
                    *(const ll_guid *)ll__item_value(*run, item);
        }
    }
}
