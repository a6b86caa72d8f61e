/* What every copy of one group has in common: which members it has, how their GUIDs end, and where
 * their references lead. It reads no world, so it also foretells a copy that is only staged. */
#ifndef LL_ECS_REPLICA_H
#define LL_ECS_REPLICA_H

#include "world/base/map.h"
#include "world/base/vec.h"
#include "world/schema/schema.h"

typedef struct ll_replica_member {
    ll_guid source;
    const ll_string *suffix; /* What follows "~17" in the copy's GUID; NULL for the root. */
} ll_replica_member;

typedef struct ll_replica {
    LL_VEC(ll_replica_member) members; /* The root, then the living members of its group. */
    ll_map places; /* From each GUID in the group to one more than its index; 0 if it is dead. */
} ll_replica;

typedef struct ll_replica_desc {
    ll_pool *pool;
    ll_guid root;
    const ll_list *group; /* The root's LinkedEntityGroup, or NULL. */
    bool (*exists)(void *context, ll_guid guid);
    void *context;
} ll_replica_desc;

ll_replica ll_replica_plan(const ll_replica_desc *desc);
void ll_replica_free(ll_replica *replica); /* Releases the suffixes. */

/* The GUID of a member of the copy that has this owner. */
static inline ll_guid ll_replica_guid(const ll_replica_member *member, uint64_t owner) {
    return (ll_guid){owner, ll_blob_hash(member->suffix)};
}

/* Turns a source's component into the copy's: references inside the group lead to the members that
 * have `owner`, or are null for the dead, and a LinkedEntityGroup keeps only those members. */
void ll_replica_remap(const ll_replica *replica, uint64_t owner, const ll_type *type, void *value);

#endif
