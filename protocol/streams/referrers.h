/* Who refers to a GUID. A reference is written as null while its target is absent, so it changes
 * when the target comes or goes, though the referrer's bytes do not. */
#ifndef LL_PROTOCOL_REFERRERS_H
#define LL_PROTOCOL_REFERRERS_H

#include "world/base/map.h"

/* One reference, in the chain of all those to its target. */
typedef struct ll_reference {
    uint64_t target; /* A GUID's key. */
    uint32_t seat;
    struct ll_reference *previous, *next;
} ll_reference;

/* The references of one seat. Zeroed is none. */
typedef struct ll_references {
    ll_reference *items;
    uint32_t count;
} ll_references;

/* Replaces a seat's references; `chains` leads from each target to the first of its chain. */
void ll__references_set(ll_map *chains, ll_references *references, uint32_t seat,
                        const uint64_t *targets, uint32_t count);

#endif
