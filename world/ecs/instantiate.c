/* Copying a group in bulk. All that the copies have in common is worked out once, as a mould for
 * each member; the copies are then cast a run of rows at a time, and differ only in their serial.
 */
#include <stdio.h>

#include "world/base/pool.h"
#include "world/ecs/storage.h"

/* In a mould, the owner of a reference to the copy's own members. Serials start at 1. */
#define OWN_COPY LL_GUID_SPAWNED
/* Tries out a suffix with as long a serial as will ever precede it. */
#define LONGEST_SERIAL "~9999999999999999"

typedef struct mould {
    ll_entity source;
    uint64_t member;         /* That half of each copy's GUID... */
    const ll_string *suffix; /* ...and its spelling, retained. */
    const ll_string *name;
    ll__family *family;
    unsigned char *image; /* Owns its values. */
} mould;

typedef struct plan {
    ll_world *world;
    LL_VEC(mould) moulds; /* The root's first. */
    ll_map mould_of;      /* From each GUID in the group to one more than its index; 0 if dead. */
    ll_map suffixes;      /* Those taken, by hash. */
} plan;

/* --- Finding and naming the members --- */

static bool claim_suffix(plan *plan, mould *mould, const char *suffix) {
    char text[sizeof LONGEST_SERIAL + 2 * (size_t)LL_GUID_BYTES_MAX];
    snprintf(text, sizeof text, LONGEST_SERIAL "%s", suffix);
    uint64_t member = ll_guid_parse(text).member;
    if (!member || ll_map_find(&plan->suffixes, member)) return false;
    ll_map_insert(&plan->suffixes, member);
    mould->member = ll_guid_intern(plan->world->pool, text).member;
    mould->suffix = ll_pool_find(plan->world->pool, member);
    return true;
}

/* Members from different places may have one name: later ones add their place in the group. */
static void name_member(plan *plan, mould *mould, ll_guid root, ll_guid guid) {
    char suffix[LL_GUID_BYTES_MAX], numbered[LL_GUID_BYTES_MAX + sizeof "-4294967295"];
    if (claim_suffix(plan, mould, ll_guid_suffix(plan->world->pool, root, guid, suffix))) return;
    uint32_t number = plan->moulds.count;
    snprintf(numbered, sizeof numbered, "%s-%u", suffix, number);
    while (!claim_suffix(plan, mould, numbered))
        snprintf(numbered, sizeof numbered, "/member-%u", number++);
}

static void add_member(plan *plan, ll_guid root, ll_guid guid) {
    if (ll_guid_is_null(guid) || ll_map_find(&plan->mould_of, ll_guid_key(guid))) return;
    mould mould = {.source = ll_world_find(plan->world, guid)};
    ll_map_entry *entry = ll_map_insert(&plan->mould_of, ll_guid_key(guid));
    if (!mould.source.generation) return;
    if (plan->moulds.count > 0) name_member(plan, &mould, root, guid);
    ll_vec_push(&plan->moulds, mould);
    entry->number = plan->moulds.count;
}

static void find_members(plan *plan, ll_entity source) {
    ll_guid root = ll_entity_guid(plan->world, source);
    add_member(plan, root, root);
    const ll_list *group = ll_entity_get(plan->world, source, LL_TYPE_GROUP);
    for (uint32_t i = 0; group && i < group->count; i++)
        add_member(plan, root, ((const ll_guid *)group->items)[i]);
}

/* --- Making the moulds --- */

static void point_into_copy(void *context, const ll_field *field, void *part) {
    (void)field;
    const plan *plan = context;
    ll_guid *reference = part;
    const ll_map_entry *entry = ll_map_find(&plan->mould_of, ll_guid_key(*reference));
    if (!entry) return;
    *reference = entry->number ? (ll_guid){OWN_COPY, plan->moulds.items[entry->number - 1].member}
                               : (ll_guid){0};
}

/* Otherwise destroying a copy could take the source's relatives with it. */
static void drop_outsiders(ll_list *group) {
    ll_guid *members = group->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < group->count; i++)
        if (members[i].owner == OWN_COPY) members[kept++] = members[i];
    group->count = kept;
}

static void make_mould(plan *plan, mould *mould) {
    const ll__slot *slot = ll__slot_find(plan->world, mould->source);
    ll__recipe recipe;
    ll__recipe_read(&recipe, slot->chunk, slot->row);
    if (ll__archetype_has(slot->chunk->archetype, LL_TYPE_PREFAB)) {
        ll__recipe_remove(&recipe, LL_TYPE_PREFAB);
        recipe.origin = slot->chunk->guids[slot->row];
    }
    mould->name = slot->chunk->names[slot->row];
    mould->family = ll__family_get(plan->world, &recipe);

    const ll__archetype *archetype = mould->family->archetype;
    mould->image = ll_alloc(archetype->image_bytes);
    for (uint32_t m = 0; m < archetype->count; m++) {
        const ll__member *member = &archetype->members[m];
        if (!member->stride) continue;
        void *value = mould->image + member->offset;
        ll_value_copy(&member->type->value, value, recipe.values[m]);
        ll_value_visit(&member->type->value, value, LL_KIND_BIT(LL_ENTITY), point_into_copy, plan);
        if (member->type->id == LL_TYPE_GROUP) drop_outsiders(value);
    }
}

static void free_mould(mould *mould) {
    ll_blob_release(mould->suffix);
    if (!mould->family) return;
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

static void bind_references(ll__rows rows, uint64_t first_owner) {
    const ll__archetype *archetype = rows.chunk->archetype;
    for (uint32_t m = 0; m < archetype->count; m++) {
        const ll_field *field = &archetype->members[m].type->value;
        for (uint32_t i = 0; field->refers && i < rows.count; i++) {
            uint64_t owner = first_owner + i;
            ll_value_visit(field, ll__chunk_value(rows.chunk, m, rows.first + i),
                           LL_KIND_BIT(LL_ENTITY), give_owner, &owner);
        }
    }
}

/* Makes one member of every copy. Their handles are `step` apart in `entities`. */
static void cast(ll_world *world, const mould *mould, uint32_t count, const ll_entity *entities,
                 size_t step) {
    ll_guid guid = {LL_GUID_SPAWNED | world->next_serial, mould->member};
    if (mould->suffix) ll_blob_retain_many(mould->suffix, count);
    for (uint32_t done = 0; done < count;) {
        ll__rows rows = ll__rows_add(world, mould->family, count - done);
        ll__rows_fill(rows, mould->name, mould->image);
        bind_references(rows, guid.owner);
        for (uint32_t i = 0; i < rows.count; i++, done++, guid.owner++)
            ll__entity_bind(world, entities[done * step], guid, rows.chunk, rows.first + i);
    }
}

static void cast_all(plan *plan, uint32_t count, ll_entity *roots) {
    ll_world *world = plan->world;
    uint32_t members = plan->moulds.count, total = count * members;
    for (uint32_t i = 0; i < members; i++)
        make_mould(plan, &plan->moulds.items[i]);

    /* Numbered copy by copy, as if each had been made by a call of its own. */
    ll_entity *entities = ll_realloc(NULL, total * sizeof *entities);
    ll__entities_reserve(world, entities, total);
    for (uint32_t i = 0; i < members; i++)
        cast(world, &plan->moulds.items[i], count, entities + i, members);
    world->next_serial += count;

    for (size_t i = 0; roots && i < count; i++)
        roots[i] = entities[i * members];
    ll__observers_created(world, entities, total);
    ll_free(entities);
}

bool ll_world_instantiate(ll_world *world, ll_entity source, uint32_t count, ll_entity *roots) {
    if (world->locks || !ll_entity_alive(world, source)) return false;
    if (count == 0) return true;
    plan plan = {.world = world};
    find_members(&plan, source);
    bool fits = ll__entities_fit(world, (uint64_t)count * plan.moulds.count);
    if (fits) cast_all(&plan, count, roots);

    for (uint32_t i = 0; i < plan.moulds.count; i++)
        free_mould(&plan.moulds.items[i]);
    ll_vec_free(&plan.moulds);
    ll_map_free(&plan.mould_of);
    ll_map_free(&plan.suffixes);
    return fits;
}
