#include "world/features/lod/copies.h"

#include "world/features/lod/lod.h"

enum { PARENT, MEMBER };

typedef struct search {
    uint64_t since;
    ll_list strays; /* Of ll_entity. */
} search;

static void find_strays(ll_view *view, void *context) {
    search *it = context;
    if (!ll_view_changed(view, PARENT, it->since)) return;
    const ll_hlod_member *member = ll_view_read(view, MEMBER);
    const ll_hlod_parent *parents = ll_view_read(view, PARENT);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++)
        if (!ll_guid_equal(parents[row].value, (ll_guid){member->owner, member->member}))
            *(ll_entity *)ll_list_push(&it->strays, sizeof(ll_entity)) =
                ll_view_entities(view)[row];
}

ll_query *ll__hlod_members_query(ll_world *world, ll_error *error) {
    return ll_query_create(world, &(ll_query_desc){.all = {"HlodParent", "HlodMember"}}, error);
}

void ll__rebind_copies(ll_world *world, ll_query *members, uint64_t since) {
    search it = {.since = since};
    ll_query_each_changed(members, since, find_strays, &it);
    for (uint32_t i = 0; i < it.strays.count; i++) {
        ll_entity entity = ((ll_entity *)it.strays.items)[i];
        ll_type_id type = ll_world_type(world, "HlodMember");
        const ll_hlod_member *member = ll_entity_get(world, entity, type);
        const ll_hlod_parent *parent =
            ll_entity_get(world, entity, ll_world_type(world, "HlodParent"));
        ll_entity_set(world, entity, type,
                      &(ll_hlod_member){parent->value.owner, parent->value.member, member->level});
    }
    ll_list_free(&it.strays);
}
