#include "world/features/schedule/schedule.h"

static const ll_field_desc name_item = {.kind = LL_STRING};

static const ll_field_desc systems_fields[] = {
    {LL_FIELD(ll_systems, disabled, LL_LIST), .of = &name_item,
     .description = "Systems that do not run."},
    {LL_FIELD(ll_systems, order, LL_LIST), .of = &name_item,
     .description = "Systems of which each runs before the next."},
    {0},
};

void ll_schedule_module(ll_module *module) {
    ll_module_add_type(module,
                       &(ll_type_desc){.name = "Systems",
                                       .size = sizeof(ll_systems),
                                       .fields = systems_fields,
                                       .description = "Which systems run, and in what order."});
}
