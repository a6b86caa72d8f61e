/* Entities: their slots and GUIDs, from creation to destruction. An index is used again under a new
 * generation. */
#include <inttypes.h>
#include <stdio.h>

#include "world/ecs/storage.h"

uint32_t ll_world_entity_count(const ll_world *world) {
    return world->by_guid.count;
}

uint32_t ll_world_spawned_count(const ll_world *world) {
    return world->spawned_count;
}

uint32_t ll_world_index_limit(const ll_world *world) {
    return world->index_limit;
}

uint64_t ll_world_next_serial(const ll_world *world) {
    return world->next_serial;
}

ll_entity ll_world_entity_at(const ll_world *world, uint32_t index) {
    if (index >= world->index_limit || !world->slots.items[index].chunk) return (ll_entity){0};
    return (ll_entity){index, world->slots.items[index].generation};
}

ll_entity ll_world_find(const ll_world *world, ll_guid guid) {
    return ll_world_entity_at(world, ll__directory_find(&world->by_guid, guid));
}

bool ll_entity_alive(const ll_world *world, ll_entity entity) {
    return ll__slot_find(world, entity) != NULL;
}

ll_guid ll_entity_guid(const ll_world *world, ll_entity entity) {
    const ll__slot *slot = ll__slot_visit(world, entity);
    return slot ? slot->chunk->guids[slot->row] : (ll_guid){0};
}

const ll_string *ll_entity_name(const ll_world *world, ll_entity entity) {
    const ll__slot *slot = ll__slot_visit(world, entity);
    return slot ? slot->chunk->names[slot->row] : NULL;
}

void ll_entity_rename(ll_world *world, ll_entity entity, const ll_string *name) {
    const ll__slot *slot = ll__slot_visit(world, entity);
    if (!slot || world->parallel) return;
    ll__chunk *chunk = slot->chunk;
    if (chunk->names[slot->row] == name) return;
    const ll_string *old = chunk->names[slot->row];
    chunk->names[slot->row] = ll_blob_retain(name);
    ll__retire_blob(&world->retired, old);
    ll_blob_release(old);
    chunk->row_versions[slot->row] = world->version;
    ll__chunk_touch(world, chunk);
}

/* --- Creating --- */

bool ll__entities_fit(const ll_world *world, uint64_t count) {
    return !world->locks && ll_world_entity_count(world) + count <= LL_ENTITIES_MAX;
}

static void free_slot(ll_world *world, uint32_t index) {
    world->slots.items[index].chunk = NULL;
    ll__vacancies_add(&world->vacancies, index);
}

void ll_world_reserve(ll_world *world, size_t count) {
    ll__directory_reserve(&world->by_guid, count);
    ll_vec_reserve(&world->slots, count);
}

void ll_world_prefetch(const ll_world *world, ll_guid guid) {
    if (world->by_guid.buckets)
        __builtin_prefetch(ll__directory_home(&world->by_guid, ll__directory_hash(guid)));
}

/* Takes slots, and points them at rows from `row` on. */
static void take_slots(ll_world *world, ll_entity *restrict entities, uint32_t count,
                       ll__chunk *chunk, uint32_t row) {
    ll_world_reserve(world, (size_t)ll_world_entity_count(world) + count);
    ll__slot *slots = world->slots.items;
    uint32_t end = row + count;
    while (row < end && world->vacancies.count) {
        ll__index_run run = ll__vacancies_take(&world->vacancies, end - row);
        for (uint32_t index = run.first; index < run.first + run.count; index++)
            *entities++ = ll__slot_renew(&slots[index], index, chunk, row++);
    }
    for (; row < end; row++) {
        uint32_t index = world->index_limit++;
        if (index == world->slots.count) slots[world->slots.count++] = (ll__slot){0};
        *entities++ = ll__slot_renew(&slots[index], index, chunk, row);
    }
    ll__directory_cover(&world->by_guid, world->index_limit);
    world->work->entities += count;
}

void ll__entities_reserve(ll_world *world, ll_entity *entities, uint32_t count) {
    take_slots(world, entities, count, NULL, 0);
}

uint32_t ll__rows_claim(ll_world *world, ll__rows rows, ll__pending_copy copy) {
    ll_entity *entities = rows.chunk->entities + rows.first;
    take_slots(world, entities, rows.count, rows.chunk, rows.first);
    uint32_t claimed = ll__directory_add(&world->by_guid, rows.chunk->guids + rows.first, entities,
                                         rows.count, copy);
    for (uint32_t i = rows.count; i-- > claimed;) {
        free_slot(world, entities[i].index);
        ll__row_remove(world, rows.chunk, rows.first + i);
    }
    return claimed;
}

void ll__rows_bind(ll_world *world, ll__rows rows) {
    const ll_guid *guids = rows.chunk->guids + rows.first;
    const ll_entity *entities = rows.chunk->entities + rows.first;
    ll__directory_add(&world->by_guid, guids, entities, rows.count, (ll__pending_copy){0});
    for (uint32_t i = 0; i < rows.count; i++) {
        world->slots.items[entities[i].index] =
            (ll__slot){rows.chunk, rows.first + i, entities[i].generation};
        world->spawned_count += ll_guid_is_spawned(guids[i]);
    }
}

/* Finds the family for new entities, and leaves their values in world->image: a component may point
 * into the very chunk that is about to grow. NULL if the components will not do. */
static ll__family *prepare(ll_world *world, const ll_component *components, uint32_t count,
                           ll_guid origin) {
    ll__recipe recipe;
    recipe.count = 0;
    recipe.origin = origin;
    for (uint32_t i = 0; i < count; i++)
        if (!ll__recipe_set(&recipe, world->schema, components[i])) return NULL;
    ll__family *family = ll__family_get(world, &recipe);
    ll_vec_reserve(&world->image, family->archetype->image_bytes / sizeof(uint64_t));
    ll__recipe_write_image(&recipe, family->archetype, world->image.items);
    return family;
}

ll_entity ll_entity_create(ll_world *world, const ll_entity_desc *desc) {
    ll_entity entity = {0};
    if (!ll__entities_fit(world, 1) || ll_guid_is_null(desc->guid)) return entity;
    if (ll_world_find(world, desc->guid).generation) return entity;
    ll__family *family = prepare(world, desc->components, desc->component_count, desc->origin);
    if (!family) return entity;

    ll_guid guid = ll_guid_retain(world->pool, desc->guid);
    ll__entities_reserve(world, &entity, 1);
    ll__rows rows = ll__rows_add(world, family, 1);
    ll__rows_fill(rows, desc->name, world->image.items);
    rows.chunk->entities[rows.first] = entity;
    rows.chunk->guids[rows.first] = guid;
    ll__rows_bind(world, rows);
    uint64_t serial = guid.owner & ~LL_GUID_SPAWNED;
    if (ll_guid_is_spawned(guid) && serial >= world->next_serial) world->next_serial = serial + 1;
    ll__observers_created(world, &entity, &guid, 1);
    return entity;
}

static const ll_string *serial_name(ll_pool *pool, uint64_t serial) {
    char text[sizeof "~18446744073709551615"];
    snprintf(text, sizeof text, "~%" PRIu64, serial);
    return ll_string_make(pool, text);
}

bool ll_world_spawn(ll_world *world, const ll_spawn_desc *desc, ll_entity *created) {
    uint32_t count = desc->count ? desc->count : 1;
    if (!ll__entities_fit(world, count)) return false;
    ll__family *family = prepare(world, desc->components, desc->component_count, (ll_guid){0});
    if (!family) return false;

    ll_entity *entities = created ? created : ll_alloc(count * sizeof *entities);
    ll__entities_reserve(world, entities, count);
    const ll_string *name = desc->name ? ll_string_make(world->pool, desc->name) : NULL;
    for (uint32_t done = 0; done < count;) {
        ll__rows rows = ll__rows_add(world, family, count - done);
        ll__rows_fill(rows, name, world->image.items);
        for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
            uint64_t serial = world->next_serial++;
            if (!desc->name) rows.chunk->names[row] = serial_name(world->pool, serial);
            rows.chunk->guids[row] = (ll_guid){.owner = LL_GUID_SPAWNED | serial};
            rows.chunk->entities[row] = entities[done++];
        }
        ll__rows_bind(world, rows);
    }
    ll_blob_release(name);
    for (uint32_t i = 0; i < count; i++) {
        ll_guid guid = {.owner = LL_GUID_SPAWNED | (world->next_serial - count + i)};
        ll__observers_created(world, &entities[i], &guid, 1);
    }
    if (!created) ll_free(entities);
    return true;
}

/* --- Destroying --- */

void ll__entity_erase(ll_world *world, ll_entity entity) {
    ll__slot *slot = &world->slots.items[entity.index];
    ll__chunk *chunk = slot->chunk;
    uint32_t row = slot->row;
    for (uint32_t member = 0; member < chunk->archetype->count; member++)
        ll__value_discard(world, chunk, member, row);
    ll__retire_blob(&world->retired, chunk->names[row]);
    ll_blob_release(chunk->names[row]);
    ll__directory_remove(&world->by_guid, entity.index);
    world->spawned_count -= ll_guid_is_spawned(chunk->guids[row]);
    ll_guid_release(world->pool, chunk->guids[row]);
    ll__row_remove(world, chunk, row);
    free_slot(world, entity.index);
}

void ll_entity_destroy_alone(ll_world *world, ll_entity entity) {
    if (world->locks || !ll__slot_visit(world, entity)) return;
    ll__observers_destroying(world, entity);
    ll__entity_erase(world, entity);
}
