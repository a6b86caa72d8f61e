#include "world/ecs/replica.h"

#include <stdio.h>

#include "world/base/guid.h"
#include "world/schema/value.h"

/* Tries out a suffix with as long a serial as will ever precede it. */
#define LONGEST_SERIAL "~9999999999999999"

/* --- Finding and naming the members --- */

/* NULL if it is taken, or makes no GUID. */
static const ll_string *claim_suffix(ll_pool *pool, ll_map *taken, const char *suffix) {
    char text[sizeof LONGEST_SERIAL + 2 * (size_t)LL_GUID_BYTES_MAX];
    (void)snprintf(text, sizeof text, LONGEST_SERIAL "%s", suffix);
    uint64_t member = ll_guid_parse(text).member;
    if (!member || ll_map_find(taken, member)) return NULL;
    ll_map_insert(taken, member);
    return ll_string_make(pool, suffix);
}

/* Members from different places may have one name: later ones add their place in the group. */
static const ll_string *name_member(const ll_replica_desc *desc, ll_map *taken, ll_guid guid,
                                    uint32_t place) {
    char plain[LL_GUID_BYTES_MAX];
    char numbered[LL_GUID_BYTES_MAX + sizeof "-4294967295"];
    ll_guid_suffix(desc->pool, desc->root, guid, plain);
    const ll_string *suffix = claim_suffix(desc->pool, taken, plain);
    if (suffix) return suffix;
    (void)snprintf(numbered, sizeof numbered, "%s-%u", plain, place);
    while (!suffix) {
        suffix = claim_suffix(desc->pool, taken, numbered);
        (void)snprintf(numbered, sizeof numbered, "/member-%u", place++);
    }
    return suffix;
}

static void add_member(ll_replica *replica, ll_guid source, const ll_string *suffix) {
    ll_vec_push(&replica->members, (ll_replica_member){source, suffix});
    ll_map_insert(&replica->places, ll_guid_key(source))->number = replica->members.count;
}

ll_replica ll_replica_plan(const ll_replica_desc *desc) {
    ll_replica replica = {0};
    ll_map taken = {0};
    add_member(&replica, desc->root, NULL);
    for (uint32_t i = 0; desc->group && i < desc->group->count; i++) {
        ll_guid guid = ((const ll_guid *)desc->group->items)[i];
        if (ll_guid_is_null(guid) || ll_map_find(&replica.places, ll_guid_key(guid))) continue;
        if (desc->exists(desc->context, guid))
            add_member(&replica, guid, name_member(desc, &taken, guid, replica.members.count));
        else
            ll_map_insert(&replica.places, ll_guid_key(guid));
    }
    ll_map_free(&taken);
    return replica;
}

void ll_replica_free(ll_replica *replica) {
    LL_VEC_EACH (const ll_replica_member, member, &replica->members)
        ll_blob_release(member->suffix);
    ll_vec_free(&replica->members);
    ll_map_free(&replica->places);
}

/* --- References --- */

typedef struct remapping {
    const ll_replica *replica;
    uint64_t owner;
} remapping;

static void lead_into_copy(void *context, const ll_field *field, void *part) {
    (void)field;
    const remapping *copy = context;
    ll_guid *reference = part;
    const ll_map_entry *place = ll_map_find(&copy->replica->places, ll_guid_key(*reference));
    if (!place) return;
    const ll_replica_member *members = copy->replica->members.items;
    *reference =
        place->number ? ll_replica_guid(&members[place->number - 1], copy->owner) : (ll_guid){0};
}

/* Otherwise destroying a copy could take the source's relatives with it. */
static void drop_outsiders(const ll_replica *replica, ll_list *group) {
    ll_guid *members = group->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        const ll_map_entry *place = ll_map_find(&replica->places, ll_guid_key(members[i]));
        if (place && place->number) members[kept++] = members[i];
    }
    group->count = kept;
}

void ll_replica_remap(const ll_replica *replica, uint64_t owner, const ll_type *type, void *value) {
    if (type->id == LL_TYPE_GROUP) drop_outsiders(replica, value);
    ll_value_visit(&type->value, value, LL_KIND_BIT(LL_ENTITY), lead_into_copy,
                   &(remapping){replica, owner});
}
