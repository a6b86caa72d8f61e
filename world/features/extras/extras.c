#include "world/features/extras/extras.h"

static const ll_field_desc extras_fields[] = {
    {LL_FIELD(ll_extras, node, LL_JSON), .description = "The node's own extras."},
    {LL_FIELD(ll_extras, mesh, LL_JSON), .description = "The extras of its mesh."},
    {LL_FIELD(ll_extras, material, LL_JSON), .description = "The extras of its material."},
    {0},
};

static const ll_type_desc extras_type = {
    .name = "Extras",
    .size = sizeof(ll_extras),
    .fields = extras_fields,
    .description = "Custom properties from a glTF file.",
};

void ll_extras_module(ll_module *module) {
    ll_module_add_type(module, &extras_type);
}
