/* What one subscriber has asked to see of entities: the components of a look, and overlays. It
 * keeps names, so that it can outlive a scene, or a build of a module. */
#ifndef LL_PROTOCOL_STYLER_H
#define LL_PROTOCOL_STYLER_H

#include "protocol/filter.h"
#include "protocol/viewport/looks.h"
#include "world/module/registry.h"

typedef struct ll_styler {
    ll_arena names;
    LL_VEC(const char *) types, titles;
    ll_pen pen;
} ll_styler;

/* Takes the filter's `components`, and `titles` (an array, or NULL). On failure there is nothing to
 * free. */
bool ll__styler_read(ll_styler *styler, const ll_filter *filter, const cJSON *titles,
                     const ll_registry *registry, ll_error *error);
void ll__styler_free(ll_styler *styler);

bool ll__styler_wants_overlay(const ll_styler *styler, const ll_overlay_desc *overlay);
/* An entity's look, which lasts until the next call. `components` is cut down to be part of it. */
ll_look_desc ll__styler_dress(ll_styler *styler, const ll_registry *registry, ll_guid entity,
                              ll_typed_value *components, uint32_t count);

#endif
