/* Converters that run on the descendants of an object that has their type. */
#include "world/convert/store.h"

const ll_authored *ll__find_at_or_above(const ll_bake *bake, const ll_object *object,
                                        const char *type) {
    for (; object; object = ll_object_parent(object)) {
        const ll_authored *found = ll__find_component(bake, ll_object_guid(object), type);
        if (found) return found;
    }
    return NULL;
}

static bool has_run_on(const ll_baked *baked, const ll_converter_desc *converter,
                       const ll_authored *component) {
    LL_VEC_EACH (ll__run *const, run, &baked->runs) {
        if ((*run)->converter == converter)
            return component && (*run)->input == ll__input_of(component);
    }
    return !component;
}

/* Those that are out of date join the update, where their own children are looked at in turn. */
static void stage_children(ll_bake *bake, const ll_object *object,
                           const ll_converter_desc *converter) {
    const ll_authored *component = ll__find_at_or_above(bake, object, converter->type);
    for (const ll_object *child = ll_scene_first_child(bake->scene, object); child;
         child = ll_object_next_sibling(child)) {
        const ll_baked *baked = ll_bake_find(bake, ll_object_guid(child));
        if (baked && !has_run_on(baked, converter, component)) ll__stage_object(bake, baked->guid);
    }
}

void ll__stage_descendants(ll_bake *bake) {
    if (bake->whole || !bake->met_on_descendants) return;
    for (uint32_t i = 0; i < bake->changes.count; i++) {
        const ll_object *object = bake->changes.items[i].object;
        LL_VEC_EACH (const ll_converter_desc, converter, &bake->registry->converters) {
            if (object && converter->on_descendants) stage_children(bake, object, converter);
        }
    }
}
