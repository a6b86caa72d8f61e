#include "world/features/transform/hierarchy.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

/* Spare room is left untouched, and so takes no memory. */
static void grow_nodes(ll__hierarchy *hierarchy) {
    uint32_t count = ll_world_index_limit(hierarchy->world) + 1;
    if (count > hierarchy->node_capacity) {
        uint32_t capacity = hierarchy->node_capacity = count + count / 2 + FIRST_CAPACITY;
        hierarchy->nodes = ll_realloc(hierarchy->nodes, capacity * sizeof(ll__node));
        hierarchy->dirty = ll_realloc(hierarchy->dirty, capacity * sizeof(uint32_t));
    }
    while (hierarchy->node_count < count)
        hierarchy->nodes[hierarchy->node_count++] = (ll__node){0};
}

void ll__hierarchy_begin_run(ll__hierarchy *hierarchy, bool any_parent) {
    if (any_parent) grow_nodes(hierarchy);
    if (++hierarchy->run > 0) return;
    /* After two years of ticks the count comes round, and old stamps would look new. */
    hierarchy->run = 1;
    for (uint32_t id = 0; id < hierarchy->node_count; id++)
        hierarchy->nodes[id].settled_in = 0;
    for (uint32_t id = 0; id < hierarchy->family_capacity; id++)
        hierarchy->families[id].moved_in = 0;
}

/* --- Families by GUID --- */

static uint32_t *bucket_of(const ll__hierarchy *hierarchy, ll_guid guid) {
    uint64_t mixed = (guid.owner + 3 * guid.member) * 0x9e3779b97f4a7c15U;
    return &hierarchy->buckets[(mixed >> 32) & (hierarchy->family_capacity - 1)];
}

uint32_t ll__hierarchy_family(const ll__hierarchy *hierarchy, ll_guid guid) {
    uint32_t id = *bucket_of(hierarchy, guid);
    while (id && !ll_guid_equal(hierarchy->families[id].guid, guid))
        id = hierarchy->families[id].next;
    return id;
}

static void push_family(ll__hierarchy *hierarchy, uint32_t *list, uint32_t id) {
    hierarchy->families[id].next = *list;
    *list = id;
}

static void grow_families(ll__hierarchy *hierarchy) {
    uint32_t old = hierarchy->family_capacity;
    uint32_t capacity = old ? 2 * old : FIRST_CAPACITY;
    hierarchy->families = ll_realloc(hierarchy->families, capacity * sizeof(ll__family));
    memset(hierarchy->families + old, 0, (capacity - old) * sizeof(ll__family));
    hierarchy->family_capacity = capacity;
    ll_free(hierarchy->buckets);
    hierarchy->buckets = ll_alloc(capacity * sizeof(uint32_t));
    for (uint32_t id = capacity - 1; id > 0; id--) {
        uint32_t *list =
            id < old ? bucket_of(hierarchy, hierarchy->families[id].guid) : &hierarchy->free_family;
        push_family(hierarchy, list, id);
    }
}

/* The head is marked, since computing it is what gives the family its matrix. */
static void give_head(ll__hierarchy *hierarchy, uint32_t family, uint32_t head) {
    hierarchy->families[family].head = head;
    hierarchy->nodes[head].headed = family;
    hierarchy->headless_count--;
    ll__hierarchy_mark(hierarchy, head);
}

static void on_created(void *context, ll_entity entity, ll_guid guid) {
    ll__hierarchy *hierarchy = context;
    uint32_t waiting = ll__hierarchy_family(hierarchy, guid);
    if (waiting) {
        grow_nodes(hierarchy);
        give_head(hierarchy, waiting, ll__node_id(entity));
    }
    if (!hierarchy->headless_count) hierarchy->observer.created = NULL;
}

/* New entities are of interest only while some family has no head. */
static void await_head(ll__hierarchy *hierarchy) {
    hierarchy->headless_count++;
    hierarchy->observer.created = on_created;
}

static uint32_t start_family(ll__hierarchy *hierarchy, ll_guid guid) {
    if (!hierarchy->free_family) grow_families(hierarchy);
    uint32_t id = hierarchy->free_family;
    hierarchy->free_family = hierarchy->families[id].next;
    hierarchy->families[id].guid = guid;
    push_family(hierarchy, bucket_of(hierarchy, guid), id);
    hierarchy->family_count++;
    await_head(hierarchy);
    ll_entity head = ll_world_find(hierarchy->world, guid);
    if (head.generation) give_head(hierarchy, id, ll__node_id(head));
    return id;
}

static void end_family(ll__hierarchy *hierarchy, uint32_t id) {
    ll__family *family = &hierarchy->families[id];
    uint32_t *link = bucket_of(hierarchy, family->guid);
    while (*link != id)
        link = &hierarchy->families[*link].next;
    *link = family->next;
    if (family->head)
        hierarchy->nodes[family->head].headed = 0;
    else
        hierarchy->headless_count--;
    hierarchy->family_count--;
    *family = (ll__family){0};
    push_family(hierarchy, &hierarchy->free_family, id);
}

/* --- Children --- */

static void dissolve_cycle(ll__hierarchy *hierarchy, uint32_t id) {
    for (; hierarchy->nodes[id].in_cycle; id = ll__node_parent(hierarchy, id)) {
        hierarchy->nodes[id].in_cycle = false;
        ll__hierarchy_mark(hierarchy, id);
    }
}

static void leave_family(ll__hierarchy *hierarchy, uint32_t id) {
    ll__node *node = &hierarchy->nodes[id];
    if (!node->family) return;
    dissolve_cycle(hierarchy, id);
    ll__family *family = &hierarchy->families[node->family];
    if (node->previous)
        hierarchy->nodes[node->previous].next = node->next;
    else
        family->first_child = node->next;
    if (node->next) hierarchy->nodes[node->next].previous = node->previous;
    if (!family->first_child) end_family(hierarchy, node->family);
    node->family = node->previous = node->next = 0;
}

bool ll__hierarchy_link(ll__hierarchy *hierarchy, uint32_t id, ll_guid parent) {
    ll__node *node = &hierarchy->nodes[id];
    if (ll_guid_equal(hierarchy->families[node->family].guid, parent)) return false;
    leave_family(hierarchy, id);
    if (ll_guid_is_null(parent)) return true;

    node->family = ll__hierarchy_family(hierarchy, parent);
    if (!node->family) node->family = start_family(hierarchy, parent);
    ll__family *family = &hierarchy->families[node->family];
    node->next = family->first_child;
    if (node->next) hierarchy->nodes[node->next].previous = id;
    family->first_child = id;
    return true;
}

/* --- Following the world --- */

static void on_destroying(void *context, ll_entity entity, ll_guid guid) {
    (void)guid;
    ll__hierarchy *hierarchy = context;
    if (ll__node_id(entity) >= hierarchy->node_count) return;
    ll__node *node = &hierarchy->nodes[ll__node_id(entity)];
    leave_family(hierarchy, ll__node_id(entity));
    if (node->headed) {
        hierarchy->families[node->headed].head = 0;
        await_head(hierarchy);
    }
    /* It stays in the dirty list, so the index's next entity must not be added again. */
    *node = (ll__node){.dirty = node->dirty};
}

void ll__hierarchy_init(ll__hierarchy *hierarchy, ll_world *world) {
    *hierarchy = (ll__hierarchy){
        .world = world,
        .observer = {.destroying = on_destroying, .context = hierarchy},
    };
    grow_nodes(hierarchy);
    grow_families(hierarchy);
    ll_world_observe(world, &hierarchy->observer);
}

void ll__hierarchy_free(ll__hierarchy *hierarchy) {
    ll_world_unobserve(hierarchy->world, &hierarchy->observer);
    ll_free(hierarchy->nodes);
    ll_free(hierarchy->dirty);
    ll_free(hierarchy->families);
    ll_free(hierarchy->buckets);
}
