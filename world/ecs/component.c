/* One entity's components: reading and writing them in place, and moving the entity to another
 * family when its types or its shared values change. */
#include <string.h>

#include "world/ecs/storage.h"

uint32_t ll_entity_types(const ll_world *world, ll_entity entity, const ll_type_id **types) {
    const ll__slot *slot = ll__slot_visit(world, entity);
    *types = slot ? slot->chunk->archetype->types : NULL;
    return slot ? slot->chunk->archetype->count : 0;
}

bool ll_entity_has(const ll_world *world, ll_entity entity, ll_type_id type) {
    return ll_entity_get(world, entity, type) != NULL;
}

const void *ll_entity_get(const ll_world *world, ll_entity entity, ll_type_id type) {
    const ll__slot *slot = ll__slot_visit(world, entity);
    if (!slot) return NULL;
    uint32_t member = ll__archetype_member(slot->chunk->archetype, type);
    return member == LL__ABSENT ? NULL : ll__chunk_value(slot->chunk, member, slot->row);
}

void *ll__value_open(ll_world *world, ll__chunk *chunk, uint32_t member, uint32_t row) {
    const ll__member *about = &chunk->archetype->members[member];
    void *value = ll__chunk_value(chunk, member, row);
    /* The writer may release any of them; in a parallel walk, no one may. */
    if (about->holds_blobs && !world->parallel)
        ll__retire_value(&world->retired, &about->type->value, value);
    chunk->columns[member].written = chunk->row_versions[row] = world->version;
    return value;
}

void ll__value_discard(ll_world *world, ll__chunk *chunk, uint32_t member, uint32_t row) {
    const ll__member *about = &chunk->archetype->members[member];
    if (!about->stride || !about->type->value.owns) return;
    void *value = ll__chunk_value(chunk, member, row);
    if (about->holds_blobs) ll__retire_value(&world->retired, &about->type->value, value);
    ll_value_free(&about->type->value, value);
}

static void *write_in_place(ll_world *world, const ll__slot *slot, uint32_t member) {
    ll__chunk_touch(world, slot->chunk);
    return ll__value_open(world, slot->chunk, member, slot->row);
}

void *ll_entity_write(ll_world *world, ll_entity entity, ll_type_id type) {
    const ll__slot *slot = ll__slot_visit(world, entity);
    if (!slot || world->parallel) return NULL;
    const ll__archetype *archetype = slot->chunk->archetype;
    uint32_t member = ll__archetype_member(archetype, type);
    if (member == LL__ABSENT || !archetype->members[member].stride) return NULL;
    return write_in_place(world, slot, member);
}

/* Moves an entity to another family, with the values that both have and without the rest. */
static void move(ll_world *world, ll__slot *slot, ll__family *family) {
    ll__chunk *from = slot->chunk;
    uint32_t row = slot->row;
    ll__rows to = ll__rows_add(world, family, 1);
    to.chunk->entities[to.first] = from->entities[row];
    to.chunk->guids[to.first] = from->guids[row];
    to.chunk->names[to.first] = from->names[row];
    for (uint32_t member = 0; member < from->archetype->count; member++) {
        uint32_t kept = ll__archetype_member(family->archetype, from->archetype->types[member]);
        uint32_t stride = from->archetype->members[member].stride;
        if (kept == LL__ABSENT)
            ll__value_discard(world, from, member, row);
        else if (stride)
            memcpy(ll__chunk_value(to.chunk, kept, to.first), ll__chunk_value(from, member, row),
                   stride);
    }
    ll__row_remove(world, from, row);
    slot->chunk = to.chunk;
    slot->row = to.first;
}

static ll__family *family_with(ll_world *world, const ll__slot *slot, ll_component component) {
    const ll_type *type = ll_schema_type(world->schema, component.type);
    if (type && !(type->flags & LL_TYPE_SHARED))
        return ll__family_toggle(world, slot->chunk, slot->row, component.type);
    ll__recipe recipe;
    ll__recipe_read(&recipe, slot->chunk, slot->row);
    return ll__recipe_set(&recipe, world->schema, component) ? ll__family_get(world, &recipe)
                                                             : NULL;
}

/* For a type that the entity lacks, or a shared value that differs from its own. */
static bool set_by_moving(ll_world *world, ll__slot *slot, ll_component component) {
    ll__family *family = world->locks ? NULL : family_with(world, slot, component);
    if (!family) return false;
    uint32_t member = ll__archetype_member(family->archetype, component.type);
    const ll__member *about = &family->archetype->members[member];

    /* Copied first, since the value may lie in a chunk that the move rearranges. */
    ll_value_buffer value;
    if (about->stride) ll_value_copy(&about->type->value, value.bytes, component.value);
    move(world, slot, family);
    if (about->stride)
        memcpy(ll__chunk_value(slot->chunk, member, slot->row), value.bytes, about->stride);
    return true;
}

bool ll_entity_set(ll_world *world, ll_entity entity, ll_type_id type, const void *value) {
    ll__slot *slot = ll__slot_visit(world, entity);
    if (!slot || world->parallel) return false;
    uint32_t member = ll__archetype_member(slot->chunk->archetype, type);
    if (member == LL__ABSENT) return set_by_moving(world, slot, (ll_component){type, value});

    const ll__member *about = &slot->chunk->archetype->members[member];
    const ll_field *field = &about->type->value;
    if (!value) value = field->initial;
    if (about->shared && !ll_value_equal(field, slot->chunk->columns[member].data, value))
        return set_by_moving(world, slot, (ll_component){type, value});
    if (about->stride) ll_value_assign(field, write_in_place(world, slot, member), value);
    return true;
}

void ll_entity_remove(ll_world *world, ll_entity entity, ll_type_id type) {
    ll__slot *slot = ll__slot_visit(world, entity);
    if (!slot || world->locks || !ll__archetype_has(slot->chunk->archetype, type)) return;
    move(world, slot, ll__family_toggle(world, slot->chunk, slot->row, type));
}

const void *ll_entity_field(const ll_world *world, ll_entity entity, const char *type,
                            const char *field, ll_kind kind) {
    const ll_type *found = type && field ? ll_schema_find(world->schema, type) : NULL;
    const ll_field *part = found ? ll_field_find(&found->value, field) : NULL;
    const char *value = part && part->kind == kind ? ll_entity_get(world, entity, found->id) : NULL;
    return value ? value + part->offset : NULL;
}
