/* Reading a snapshot, whose records snapshot_save.c lists. It comes from a file, so nothing in it
 * is trusted. Rows are added whole, and observers told only once all is known to be sound. */
#include <string.h>

#include "world/base/error.h"
#include "world/ecs/snapshot_systems.h"
#include "world/ecs/storage.h"
#include "world/schema/layout.h"
#include "world/schema/migrate.h"

/* Type numbers may differ from the writer's, and with them the order of an archetype's members. */
typedef struct stored_archetype {
    ll__archetype *archetype;
    uint16_t members[LL_ENTITY_COMPONENTS_MAX]; /* In the snapshot's order. */
    bool migrates; /* So its chunks may hold fewer rows than they did. */
} stored_archetype;

typedef struct stored_chunk {
    ll__chunk *chunk;
    uint32_t position;
} stored_chunk;

typedef struct loader {
    ll_world *world;
    ll__word_reader reader;
    LL_VEC(stored_archetype) archetypes;
    LL_VEC(stored_chunk) chunks;
    ll_map layouts; /* Of the types that have other fields now, by their numbers. */
    const char *faulty_type;
} loader;

static bool expect(loader *load, bool holds, const char *fault) {
    return ll__words_expect(&load->reader, holds, fault);
}

static void take_keys(loader *load, ll__keys *keys) {
    uint32_t count = ll__take_word(&load->reader);
    if (!expect(load, count <= LL_KEYS_HELD_MAX, "too many keys are held")) return;
    for (; keys->count < count; keys->count++) {
        ll__key *key = &keys->items[keys->count];
        const char *name = ll_string_text(ll__take_blob(&load->reader));
        expect(load, ll_copy_text(key->name, sizeof key->name, name), "a key's name is too long");
        key->down = ll__take_word(&load->reader) != 0;
        key->pressed = ll__take_word(&load->reader) != 0;
    }
}

static void make_slots(loader *load, uint32_t limit) {
    ll_world *world = load->world;
    /* Each index takes at least a bit of what is left. */
    size_t most = 8 * (size_t)(load->reader.end - load->reader.at);
    if (!expect(load, limit <= LL_ENTITIES_MAX && limit <= most, "there are too many entities"))
        return;
    while (world->slots.count < limit)
        ll_vec_push(&world->slots, (ll__slot){0});
    ll__directory_reserve(&world->by_guid, limit);
    ll__directory_cover(&world->by_guid, limit);
    world->index_limit = limit;
}

static const ll_type *take_type(loader *load, bool *changed) {
    const char *name = ll_string_text(ll__take_blob(&load->reader));
    uint64_t signature = ll__take_wide(&load->reader);
    if (load->reader.fault) return NULL;
    const ll_type *type = ll_schema_find(load->world->schema, name);
    if (!expect(load, type != NULL, "a type is unknown")) load->faulty_type = name;
    *changed = type && ll__field_signature(&type->value) != signature;
    return type;
}

static void take_layout(loader *load, const ll_type *type, bool changed) {
    bool given = load->reader.taken < load->reader.words.count;
    const char *text = ll_string_text(given ? ll__take_blob(&load->reader) : NULL);
    if (!changed || load->reader.fault || ll_map_find(&load->layouts, type->id)) return;
    ll_error ignored;
    ll_layout *layout = ll_layout_read(load->world->pool, (ll_span){text, strlen(text)}, &ignored);
    if (expect(load, layout != NULL, "a type has other fields now"))
        ll_map_put(&load->layouts, type->id, layout);
    else
        load->faulty_type = type->name;
}

static void take_component(loader *load, const ll_type *type, void *value) {
    const ll_layout *stored = ll_map_get(&load->layouts, type->id);
    if (!stored) {
        ll__take_value(&load->reader, &type->value, value);
        return;
    }
    ll_value_buffer old;
    ll__take_value(&load->reader, &stored->value, old.bytes);
    if (load->reader.fault)
        ll_value_copy(&type->value, value, NULL);
    else
        ll_value_migrate(load->world->pool, &type->value, value, &stored->value, old.bytes);
    ll_value_free(&stored->value, old.bytes);
}

static void take_archetype(loader *load) {
    ll__next_record(&load->reader);
    uint32_t count = ll__take_word(&load->reader);
    if (!expect(load, count <= LL_ENTITY_COMPONENTS_MAX, "an entity has too many types")) return;
    ll__recipe recipe = {0};
    ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
    bool changed[LL_ENTITY_COMPONENTS_MAX];
    for (uint32_t i = 0; i < count; i++) {
        const ll_type *type = take_type(load, &changed[i]);
        if (!type) return;
        types[i] = type->id;
        ll__recipe_set(&recipe, load->world->schema, (ll_component){type->id, NULL});
    }
    stored_archetype stored = {.archetype =
                                   ll__archetype_get(load->world, recipe.types, recipe.count)};
    if (!expect(load, recipe.count == count && !stored.archetype->listed, "a type comes twice"))
        return;
    for (uint32_t i = 0; i < count; i++) {
        stored.members[i] = (uint16_t)ll__archetype_member(stored.archetype, types[i]);
        stored.migrates |= changed[i];
        take_layout(load, ll_schema_type(load->world->schema, types[i]), changed[i]);
    }
    ll__archetype_list(load->world, stored.archetype);
    ll_vec_push(&load->archetypes, stored);
}

static ll_guid take_guid(loader *load) {
    uint64_t serial = ll__take_wide(&load->reader);
    const ll_string *owner = ll__take_blob(&load->reader);
    const ll_string *member = ll__take_blob(&load->reader);
    ll_guid guid = {serial ? LL_GUID_SPAWNED | serial : ll_blob_hash(owner), ll_blob_hash(member)};
    char text[LL_GUID_BYTES_MAX];
    bool spelled = (serial && !member) ||
                   ll_guid_equal(guid, ll_guid_parse(ll_guid_spell(load->world->pool, guid, text)));
    expect(load, spelled && guid.owner && serial < load->world->next_serial, "a GUID is malformed");
    expect(load, !ll_world_find(load->world, guid).generation, "a GUID comes twice");
    return guid;
}

/* With a NULL `chunk` it starts one. Returns the row's chunk, or NULL if it added no row. */
static ll__chunk *take_row(loader *load, const stored_archetype *stored, const ll__recipe *recipe,
                           ll__chunk *chunk) {
    ll_world *world = load->world;
    ll__next_record(&load->reader);
    uint32_t index = ll__take_word(&load->reader);
    ll_guid guid = take_guid(load);
    const ll_string *name = ll__take_blob(&load->reader);
    if (!expect(load, index < world->index_limit && !world->slots.items[index].chunk,
                "an entity's index is wrong"))
        return NULL;

    ll__rows rows = chunk ? ll__rows_add(world, chunk->family, 1)
                          : ll__chunk_start(world, ll__family_get(world, recipe));
    rows.chunk->entities[rows.first] =
        ll__slot_renew(&world->slots.items[index], index, rows.chunk, rows.first);
    rows.chunk->guids[rows.first] = ll_guid_retain(world->pool, guid);
    ll__rows_bind(world, rows);
    rows.chunk->names[rows.first] = ll_blob_retain(name);
    for (uint32_t i = 0; i < stored->archetype->count; i++) {
        uint32_t m = stored->members[i];
        const ll__member *member = &stored->archetype->members[m];
        if (member->stride)
            take_component(load, member->type, ll__chunk_value(rows.chunk, m, rows.first));
    }
    return rows.chunk;
}

static void take_chunk(loader *load, const stored_archetype *stored, const ll__recipe *recipe) {
    ll__next_record(&load->reader);
    stored_chunk taken = {NULL, ll__take_word(&load->reader)};
    uint32_t count = ll__take_word(&load->reader);
    expect(load, count > 0 && (stored->migrates || count <= stored->archetype->rows_max),
           "a chunk's size is wrong");
    for (uint32_t row = 0; row < count && !load->reader.fault; row++)
        taken.chunk = take_row(load, stored, recipe, taken.chunk);
    if (taken.chunk) ll_vec_push(&load->chunks, taken);
}

static void take_family(loader *load) {
    ll__next_record(&load->reader);
    uint32_t order = ll__take_word(&load->reader);
    if (!expect(load, order < load->archetypes.count, "an archetype is missing")) return;
    const stored_archetype *stored = &load->archetypes.items[order];
    const ll__archetype *archetype = stored->archetype;
    ll__recipe recipe = {.count = archetype->count};
    recipe.origin.owner = ll__take_wide(&load->reader);
    recipe.origin.member = ll__take_wide(&load->reader);
    uint32_t chunks = ll__take_word(&load->reader);

    void *shared[LL_ENTITY_COMPONENTS_MAX] = {0};
    for (uint32_t i = 0; i < recipe.count; i++) {
        uint32_t m = stored->members[i];
        const ll_field *field = &archetype->members[m].type->value;
        recipe.types[m] = archetype->types[m];
        if (!archetype->members[m].shared) continue;
        recipe.values[m] = shared[m] = ll_alloc(field->size);
        take_component(load, archetype->members[m].type, shared[m]);
    }
    for (uint32_t i = 0; i < chunks && !load->reader.fault; i++)
        take_chunk(load, stored, &recipe);
    for (uint32_t m = 0; m < recipe.count; m++) {
        if (shared[m]) ll_value_free(&archetype->members[m].type->value, shared[m]);
        ll_free(shared[m]);
    }
}

/* By swaps, so that the archetypes are sound at whichever chunk turns out to be wrong. */
static void order_chunks(loader *load) {
    LL_VEC_EACH (const stored_chunk, stored, &load->chunks) {
        ll__archetype *archetype = stored->chunk->archetype;
        if (!expect(load, stored->position < archetype->chunks.count, "a chunk's place is wrong"))
            return;
        ll__chunk *displaced = archetype->chunks.items[stored->position];
        displaced->position = stored->chunk->position;
        archetype->chunks.items[displaced->position] = displaced;
        stored->chunk->position = stored->position;
        archetype->chunks.items[stored->position] = stored->chunk;
    }
}

static void take_free_indexes(loader *load) {
    ll_world *world = load->world;
    if (!ll__next_record(&load->reader)) return;
    uint32_t count = world->index_limit - ll_world_entity_count(world);
    if (!expect(load, load->reader.words.count == count, "an index is neither used nor free"))
        return;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = ll__take_word(&load->reader);
        bool unused = index < world->index_limit && !world->slots.items[index].chunk;
        if (!expect(load, unused && !ll__vacancies_have(&world->vacancies, index),
                    "a free index is wrong"))
            return;
        ll__vacancies_add(&world->vacancies, index);
    }
}

static void take_world(loader *load) {
    ll_world *world = load->world;
    ll__word_reader *reader = &load->reader;
    ll__next_record(reader);
    uint64_t seed = ll__take_wide(reader);
    world->tick = ll__take_wide(reader);
    world->next_serial = ll__take_wide(reader);
    expect(load, world->next_serial > 0 && world->next_serial < LL_GUID_SPAWNED / 2,
           "the next serial is out of range");
    make_slots(load, ll__take_word(reader));
    uint32_t archetypes = ll__take_word(reader);
    uint32_t families = ll__take_word(reader);
    take_keys(load, &world->input.current);
    take_keys(load, &world->input.next);
    for (uint32_t i = 0; i < archetypes && !reader->fault; i++)
        take_archetype(load);
    for (uint32_t i = 0; i < families && !reader->fault; i++)
        take_family(load);
    order_chunks(load);
    take_free_indexes(load);
    ll__take_systems(reader, world);
    if (expect(load, reader->at == reader->end, "something follows its end")) world->seed = seed;
}

static void announce(ll_world *world) {
    LL_VEC_EACH (ll__archetype *const, archetype, &world->listed)
        LL_VEC_EACH (ll__chunk *const, chunk, &(*archetype)->chunks)
            ll__observers_created(world, (*chunk)->entities, (*chunk)->guids, (*chunk)->count);
    ll_world_settle(world);
}

static void abandon(const loader *load, ll_error *error) {
    ll_fail(error, LL_ERROR_INVALID, "the snapshot cannot be loaded: %s", load->reader.fault);
    if (load->faulty_type) ll_error_append(error, ": %s", load->faulty_type);
    for (uint32_t index = 0; index < load->world->index_limit; index++) {
        ll_entity entity = ll_world_entity_at(load->world, index);
        if (entity.generation) ll__entity_erase(load->world, entity);
    }
    ll_world_clear(load->world);
}

bool ll_snapshot_load(ll_world *world, ll_span bytes, ll_error *error) {
    loader load = {.world = world};
    if (!ll__words_open(&load.reader, world->pool, bytes, error)) return false;
    ll_world_clear(world);
    /* Systems must be done with the old entities' ends before new ones take the same GUIDs. */
    ll_world_settle(world);
    ll_world_clear(world);
    take_world(&load);
    bool sound = !load.reader.fault;
    if (sound)
        announce(world);
    else
        abandon(&load, error);
    ll__words_close(&load.reader);
    LL_MAP_EACH (entry, &load.layouts)
        ll_layout_free(entry->pointer);
    ll_map_free(&load.layouts);
    ll_vec_free(&load.archetypes);
    ll_vec_free(&load.chunks);
    return sound;
}
