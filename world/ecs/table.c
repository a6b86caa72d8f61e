#include "world/ecs/table.h"

static uint64_t key_of(uint64_t hash) {
    return hash ? hash : 1;
}

ll__table_node *ll__table_chain(const ll__table *table, uint64_t hash) {
    return ll_map_get(&table->chains, key_of(hash));
}

void ll__table_add(ll__table *table, ll__table_node *node, uint64_t hash) {
    ll_map_entry *entry = ll_map_insert(&table->chains, key_of(hash));
    *node = (ll__table_node){.hash = hash, .next = entry->pointer};
    entry->pointer = node;
    table->count++;
}

void ll__table_remove(ll__table *table, const ll__table_node *node) {
    ll_map_entry *entry = ll_map_find(&table->chains, key_of(node->hash));
    table->count--;
    if (entry->pointer != node) {
        ll__table_node *before = entry->pointer;
        while (before->next != node)
            before = before->next;
        before->next = node->next;
    } else if (node->next) {
        entry->pointer = node->next;
    } else {
        ll_map_remove(&table->chains, key_of(node->hash));
    }
}

void ll__table_free(ll__table *table) {
    ll_map_free(&table->chains);
    table->count = 0;
}
