/* Recipes: an entity's types and values, listed so that they can be altered and given a family. */
#include <string.h>

#include "world/ecs/storage.h"

/* Where the type is, or belongs. */
static uint32_t place_of(const ll__recipe *recipe, ll_type_id type) {
    uint32_t at = recipe->count;
    while (at > 0 && recipe->types[at - 1] >= type)
        at--;
    return at;
}

void ll__recipe_read(ll__recipe *recipe, const ll__chunk *chunk, uint32_t row) {
    recipe->count = chunk->archetype->count;
    recipe->origin = chunk->family->origin;
    for (uint32_t i = 0; i < recipe->count; i++) {
        recipe->types[i] = chunk->archetype->types[i];
        recipe->values[i] = ll__chunk_value(chunk, i, row);
    }
}

bool ll__recipe_set(ll__recipe *recipe, const ll_schema *schema, ll_component component) {
    const ll_type *type = ll_schema_type(schema, component.type);
    if (!type || type->removed) return false;
    uint32_t at = place_of(recipe, component.type);
    if (at == recipe->count || recipe->types[at] != component.type) {
        if (recipe->count == LL_ENTITY_COMPONENTS_MAX) return false;
        for (uint32_t i = recipe->count++; i > at; i--) {
            recipe->types[i] = recipe->types[i - 1];
            recipe->values[i] = recipe->values[i - 1];
        }
        recipe->types[at] = component.type;
    }
    recipe->values[at] = component.value ? component.value : type->value.initial;
    return true;
}

void ll__recipe_remove(ll__recipe *recipe, ll_type_id type) {
    uint32_t at = place_of(recipe, type);
    if (at == recipe->count || recipe->types[at] != type) return;
    recipe->count--;
    for (uint32_t i = at; i < recipe->count; i++) {
        recipe->types[i] = recipe->types[i + 1];
        recipe->values[i] = recipe->values[i + 1];
    }
}

void ll__recipe_write_image(const ll__recipe *recipe, const ll__archetype *archetype, void *image) {
    for (uint32_t i = 0; i < recipe->count; i++) {
        const ll__member *member = &archetype->members[i];
        if (member->stride)
            memcpy((unsigned char *)image + member->offset, recipe->values[i], member->stride);
    }
}
