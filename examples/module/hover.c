/* A component and a system. docs/modules.md says how to build it and run it. */
#include <livelink/module.h>

typedef struct hover {
    float height, stiffness, speed;
} hover;

static const ll_field_desc HOVER_FIELDS[] = {
    {LL_FIELD(hover, height, LL_F32), .initial = "2", .description = "Where it floats, in metres."},
    {LL_FIELD(hover, stiffness, LL_F32), .initial = "4", .min = "0"},
    {LL_FIELD(hover, speed, LL_F32)},
    {0},
};

static void float_up(const ll_tick *tick, ll_view *view) {
    hover *hovers = ll_view_write(view, 0);
    ll_vec3 *positions = ll_view_write(view, 1);
    for (uint32_t i = 0; i < ll_view_count(view); i++) {
        hovers[i].speed += (hovers[i].height - positions[i].y) * hovers[i].stiffness * tick->dt;
        positions[i].y += hovers[i].speed * tick->dt;
    }
}

LL_MODULE(hover) {
    ll_module_add_type(
        module, &(ll_type_desc){.name = "Hover", .size = sizeof(hover), .fields = HOVER_FIELDS});
    ll_module_add_system(module, &(ll_system_desc){.name = "Hover",
                                                   .query.all = {"Hover", "Translation"},
                                                   .each = float_up});
}
