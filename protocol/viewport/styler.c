#include "protocol/viewport/styler.h"

#include <string.h>

#include "protocol/viewport/frames.h"
#include "world/base/error.h"

static bool is_title(const ll_registry *registry, const char *title) {
    LL_VEC_EACH (const ll_overlay_desc, overlay, &registry->overlays)
        if (strcmp(overlay->title, title) == 0) return true;
    return false;
}

bool ll__styler_read(ll_styler *styler, const ll_filter *filter, const cJSON *titles,
                     const ll_registry *registry, ll_error *error) {
    *styler = (ll_styler){0};
    for (const cJSON *title = titles ? titles->child : NULL; title; title = title->next) {
        if (!is_title(registry, title->valuestring)) {
            ll_fail(error, LL_ERROR_INVALID,
                    "there is no such overlay: viewport.overlays lists them");
            ll_error_in_index(error, styler->titles.count);
            ll__styler_free(styler);
            return ll_error_in_key(error, titles->string);
        }
        const char *kept = ll_arena_text(&styler->names, title->valuestring);
        ll_vec_push(&styler->titles, kept);
    }
    LL_VEC_EACH (const ll_filter_term, term, &filter->components) {
        const char *kept = ll_arena_text(&styler->names, term->name);
        if (strcmp(kept, LL_MATRIX_TYPE) != 0) ll_vec_push(&styler->types, kept);
    }
    return true;
}

void ll__styler_free(ll_styler *styler) {
    ll_arena_free(&styler->names);
    ll_vec_free(&styler->types);
    ll_vec_free(&styler->titles);
    ll_pen_free(&styler->pen);
}

static bool lists(const char *const *names, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0) return true;
    return false;
}

static bool wants_type(const ll_styler *styler, const char *type) {
    return lists(styler->types.items, styler->types.count, type);
}

bool ll__styler_wants_overlay(const ll_styler *styler, const ll_overlay_desc *overlay) {
    return lists(styler->titles.items, styler->titles.count, overlay->title);
}

ll_look_desc ll__styler_dress(ll_styler *styler, const ll_registry *registry, ll_guid entity,
                              ll_typed_value *components, uint32_t count) {
    ll_pen_begin(&styler->pen, entity, components, count);
    LL_VEC_EACH (const ll_overlay_desc, overlay, &registry->overlays)
        if (ll__styler_wants_overlay(styler, overlay)) ll_pen_draw(&styler->pen, overlay);

    ll_look_desc look = {.parts = components, .drawing = &styler->pen};
    for (uint32_t i = 0; i < count; i++)
        if (wants_type(styler, components[i].type->name))
            components[look.part_count++] = components[i];
    return look;
}
