/* A set of things found by a hash of their content. Those with one hash are chained, and the caller
 * tells them apart. Each starts with an ll__table_node. Zeroed is empty. */
#ifndef LL_ECS_TABLE_H
#define LL_ECS_TABLE_H

#include "world/base/map.h"

typedef struct ll__table_node {
    uint64_t hash;
    struct ll__table_node *next;
} ll__table_node;

typedef struct ll__table {
    ll_map chains;
    uint32_t count;
} ll__table;

ll__table_node *ll__table_chain(const ll__table *table, uint64_t hash);
void ll__table_add(ll__table *table, ll__table_node *node, uint64_t hash);
void ll__table_remove(ll__table *table, const ll__table_node *node);
void ll__table_free(ll__table *table); /* Not what is in it. */

#endif
