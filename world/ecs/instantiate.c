/* Copying a group in bulk. All that the copies have in common is worked out once, as a mould for
 * each member; the copies are then cast a run of rows at a time, and differ only in their serial.
 */
#include "world/base/pool.h"
#include "world/ecs/replica.h"
#include "world/ecs/storage.h"

/* In a mould, the owner of a reference to the copy's own members. Serials start at 1. */
#define OWN_COPY LL_GUID_SPAWNED

typedef struct mould {
    const ll_replica_member *member;
    const ll_string *name;
    ll__family *family;
    unsigned char *image; /* Owns its values. */
} mould;

/* --- Making the moulds --- */

static void make_mould(ll_world *world, const ll_replica *replica, mould *mould) {
    const ll__slot *slot = ll__slot_find(world, ll_world_find(world, mould->member->source));
    ll__recipe recipe;
    ll__recipe_read(&recipe, slot->chunk, slot->row);
    if (ll__archetype_has(slot->chunk->archetype, LL_TYPE_PREFAB)) {
        ll__recipe_remove(&recipe, LL_TYPE_PREFAB);
        recipe.origin = slot->chunk->guids[slot->row];
    }
    mould->name = slot->chunk->names[slot->row];
    mould->family = ll__family_get(world, &recipe);

    const ll__archetype *archetype = mould->family->archetype;
    mould->image = ll_alloc(archetype->image_bytes);
    for (uint32_t m = 0; m < archetype->count; m++) {
        const ll__member *member = &archetype->members[m];
        if (!member->stride) continue;
        void *value = mould->image + member->offset;
        ll_value_copy(&member->type->value, value, recipe.values[m]);
        ll_replica_remap(replica, OWN_COPY, member->type, value);
    }
}

static void free_mould(mould *mould) {
    const ll__archetype *archetype = mould->family->archetype;
    for (uint32_t m = 0; m < archetype->count; m++) {
        const ll__member *member = &archetype->members[m];
        if (member->stride) ll_value_free(&member->type->value, mould->image + member->offset);
    }
    ll_free(mould->image);
}

/* --- Casting --- */

static void give_owner(void *owner, const ll_field *field, void *part) {
    (void)field;
    ll_guid *reference = part;
    if (reference->owner == OWN_COPY) reference->owner = *(const uint64_t *)owner;
}

/* Only references in lists have no fixed place, and must be looked for in each copy. */
static void give_owners(const ll_field *field, ll__rows rows, uint32_t member, size_t offset,
                        uint64_t owner) {
    if (!field->refers) return;
    if (field->kind == LL_STRUCT) {
        for (const ll_field *part = field->fields; part < field->fields + field->count; part++)
            give_owners(part, rows, member, offset + part->offset, owner);
        return;
    }
    for (uint32_t row = rows.first; row < rows.first + rows.count; row++, owner++) {
        void *value = (char *)ll__chunk_value(rows.chunk, member, row) + offset;
        if (field->kind == LL_ENTITY)
            give_owner(&owner, field, value);
        else
            ll_value_visit(field, value, LL_KIND_BIT(LL_ENTITY), give_owner, &owner);
    }
}

static void bind_references(ll__rows rows, uint64_t first_owner) {
    const ll__archetype *archetype = rows.chunk->archetype;
    for (uint32_t m = 0; m < archetype->count; m++)
        give_owners(&archetype->members[m].type->value, rows, m, 0, first_owner);
}

/* Makes one member of every copy. Their handles are `step` apart in `entities`. */
static void cast(ll_world *world, const mould *mould, uint32_t count, const ll_entity *entities,
                 size_t step) {
    ll_guid guid = ll_replica_guid(mould->member, LL_GUID_SPAWNED | world->next_serial);
    if (mould->member->suffix) ll_blob_retain_many(mould->member->suffix, count);
    for (uint32_t done = 0; done < count;) {
        ll__rows rows = ll__rows_add(world, mould->family, count - done);
        ll__rows_fill(rows, mould->name, mould->image);
        bind_references(rows, guid.owner);
        for (uint32_t row = rows.first; row < rows.first + rows.count; row++, guid.owner++) {
            rows.chunk->entities[row] = entities[done++ * step];
            rows.chunk->guids[row] = guid;
        }
        ll__rows_bind(world, rows);
    }
}

static void announce(ll_world *world, const ll_replica *replica, uint32_t count,
                     const ll_entity *entities) {
    uint32_t members = replica->members.count;
    ll_guid *guids = ll_alloc(members * sizeof *guids);
    for (uint64_t serial = world->next_serial - count; serial < world->next_serial; serial++) {
        for (uint32_t i = 0; i < members; i++)
            guids[i] = ll_replica_guid(&replica->members.items[i], LL_GUID_SPAWNED | serial);
        ll__observers_created(world, entities, guids, members);
        entities += members;
    }
    ll_free(guids);
}

static void cast_all(ll_world *world, const ll_replica *replica, uint32_t count, ll_entity *roots) {
    uint32_t members = replica->members.count;
    uint32_t total = count * members;
    mould *moulds = ll_alloc(members * sizeof *moulds);
    for (uint32_t i = 0; i < members; i++) {
        moulds[i].member = &replica->members.items[i];
        make_mould(world, replica, &moulds[i]);
    }

    /* Numbered copy by copy, as if each had been made by a call of its own. */
    ll_entity *entities = ll_realloc(NULL, total * sizeof *entities);
    ll__entities_reserve(world, entities, total);
    for (uint32_t i = 0; i < members; i++) {
        cast(world, &moulds[i], count, entities + i, members);
        free_mould(&moulds[i]);
    }
    ll_free(moulds);
    world->next_serial += count;

    for (size_t i = 0; roots && i < count; i++)
        roots[i] = entities[i * members];
    announce(world, replica, count, entities);
    ll_free(entities);
}

static bool exists(void *world, ll_guid guid) {
    return ll_world_find(world, guid).generation != 0;
}

bool ll_world_instantiate(ll_world *world, ll_entity source, uint32_t count, ll_entity *roots) {
    if (world->locks || !ll_entity_alive(world, source)) return false;
    if (count == 0) return true;
    ll_replica replica = ll_replica_plan(&(ll_replica_desc){
        .pool = world->pool,
        .root = ll_entity_guid(world, source),
        .group = ll_entity_get(world, source, LL_TYPE_GROUP),
        .exists = exists,
        .context = world,
    });
    bool fits = ll__entities_fit(world, (uint64_t)count * replica.members.count);
    if (fits) cast_all(world, &replica, count, roots);
    ll_replica_free(&replica);
    return fits;
}
