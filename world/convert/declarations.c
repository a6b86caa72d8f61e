/* Which templates and assets exist: those that the scene declares, those that they declare, and so
 * on. Prefabs may name each other in a ring, so counting declarations is not enough; reach is
 * traced over the graph of files, which is small, whenever an edge comes or goes. */
#include "world/convert/store.h"

typedef struct declared {
    ll_guid guid;
    uint32_t edges;
    bool reached, traced;
} declared;

static uint64_t realm_key(ll_guid realm) {
    return ll_guid_is_null(realm) ? 1 : ll_guid_key(realm);
}

static void count_edge(ll_bake *bake, uint64_t from, ll_guid target, bool add) {
    uint64_t key = ll_guid_key(target);
    if (!(add ? ll_index_add : ll_index_remove)(&bake->declarations, from, key)) return;
    bake->declarations_changed = true;
    declared *node = ll_map_get(&bake->declared, key);
    if (!node) {
        node = ll_alloc(sizeof *node);
        node->guid = ll_guid_retain(bake->pool, target);
        ll_map_put(&bake->declared, key, node);
    }
    if (add)
        node->edges++;
    else
        node->edges--;
}

void ll__count_run(ll_bake *bake, ll_guid realm, const ll__run *run, bool add) {
    for (uint32_t i = 0; i < run->item_count; i++) {
        const ll__item *item = &ll__run_items(run)[i];
        if (item->kind == LL__DECLARATION)
            count_edge(bake, realm_key(realm), *(ll_guid *)ll__item_value(run, item), add);
    }
}

void ll__count_declarations(ll_bake *bake, const ll_baked *baked, bool add) {
    for (uint32_t i = 0; baked && i < baked->runs.count; i++)
        if (ll__stage_of(baked->runs.items[i]->converter) == LL__DECLARE)
            ll__count_run(bake, ll__rarities_of(baked)->realm, baked->runs.items[i], add);
}

bool ll__is_declared(const ll_bake *bake, ll_guid target) {
    const declared *node = ll_map_get(&bake->declared, ll_guid_key(target));
    return node && node->reached;
}

static void trace(ll_bake *bake) {
    LL_VEC(uint64_t) pending = {0};
    ll_vec_push(&pending, realm_key((ll_guid){0}));
    while (pending.count > 0) {
        const ll_map *edges = ll_index_get(&bake->declarations, pending.items[--pending.count]);
        LL_MAP_EACH (edge, edges) {
            declared *node = ll_map_get(&bake->declared, edge->key);
            if (!node->traced) ll_vec_push(&pending, edge->key);
            node->traced = true;
        }
    }
    ll_vec_free(&pending);
}

static void forget(ll_bake *bake, declared *node) {
    ll_guid_release(bake->pool, node->guid);
    ll_free(node);
}

void ll__trace_declarations(ll_bake *bake, ll_list *flipped) {
    if (!bake->declarations_changed) return;
    bake->declarations_changed = false;
    trace(bake);
    LL_VEC(declared *) unused = {0};
    LL_MAP_EACH (entry, &bake->declared) {
        declared *node = entry->pointer;
        if (node->reached != node->traced)
            *(ll_guid *)ll_list_push(flipped, sizeof(ll_guid)) = node->guid;
        node->reached = node->traced;
        node->traced = false;
        if (node->edges == 0) ll_vec_push(&unused, node);
    }
    LL_VEC_EACH (declared *, node, &unused) {
        ll_map_remove(&bake->declared, ll_guid_key((*node)->guid));
        forget(bake, *node);
    }
    ll_vec_free(&unused);
}

void ll__declarations_free(ll_bake *bake) {
    LL_MAP_EACH (entry, &bake->declared)
        forget(bake, entry->pointer);
    ll_map_free(&bake->declared);
    ll_index_free(&bake->declarations);
}
