/* The triggers' components and events. */
#include "world/features/triggers/triggers.h"

#include "world/features/triggers/system.h"

static const ll_field_desc box_fields[] = {
    {LL_FIELD(ll_box_trigger, center, LL_VEC3), .description = "In the object's own space."},
    {LL_FIELD(ll_box_trigger, size, LL_VEC3), .initial = "[1, 1, 1]", .min = "0",
     .description = "Along the object's own axes, before its scale."},
    {0},
};

static const ll_field_desc event_fields[] = {
    {LL_FIELD(ll_trigger_event, trigger, LL_ENTITY), .description = "The box."},
    {LL_FIELD(ll_trigger_event, visitor, LL_ENTITY), .description = "What crossed it."},
    {LL_FIELD(ll_trigger_event, viewer, LL_BOOL), .description = "Whether that is the viewer."},
    {0},
};

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_trigger_settings, margin, LL_F32), .min = "0",
     .description = "Metres that a visitor must be outside a box to have left it."},
    {LL_FIELD(ll_trigger_settings, viewer, LL_BOOL), .initial = "true",
     .description = "Whether the viewer is a visitor even without TriggerVisitor."},
    {0},
};

enum { SYSTEMS_OWN = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED };

static const ll_type_desc types[] = {
    {"BoxTrigger", sizeof(ll_box_trigger), box_fields,
     .description = "A box that tells when a visitor enters or leaves it."},
    {"TriggerVisitor", .description = "Sets off triggers, as the viewer does."},
    {"TriggerSettings", sizeof(ll_trigger_settings), settings_fields,
     .description = "How all triggers behave."},
    {"TriggerEntered", .flags = SYSTEMS_OWN,
     .description = "On a box for one tick, after a visitor has entered."},
    {"TriggerExited", .flags = SYSTEMS_OWN,
     .description = "On a box for one tick, after a visitor has left."},
    {"TriggerOccupied", .flags = SYSTEMS_OWN, .description = "On a box that has a visitor inside."},
    {"TriggerEnter", sizeof(ll_trigger_event), event_fields, .flags = LL_TYPE_MESSAGE,
     .description = "A visitor has entered a box."},
    {"TriggerExit", sizeof(ll_trigger_event), event_fields, .flags = LL_TYPE_MESSAGE,
     .description = "A visitor has left a box, or either has gone."},
};

static void draw_box(ll_pen *pen, const void *value) {
    static const ll_color EMPTY = {1, 0.6F, 0.05F, 1}, OCCUPIED = {0.25F, 1, 0.25F, 1};
    const ll_box_trigger *box = value;
    ll_pen_color(pen, ll_pen_get(pen, "TriggerOccupied") ? OCCUPIED : EMPTY);
    ll_pen_box(pen, box->center, (ll_vec3){box->size.x / 2, box->size.y / 2, box->size.z / 2});
}

void ll_triggers_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_system(module, &ll__triggers_system);
    ll_module_add_overlay(module, &(ll_overlay_desc){.title = "Trigger boxes",
                                                     .type = "BoxTrigger",
                                                     .reads = {"TriggerOccupied"},
                                                     .draw = draw_box,
                                                     .shown = true});
}
