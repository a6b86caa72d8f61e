/* Items that are gathered afresh on each tick, and then read by bucket: a counting sort. */
#ifndef LL_FEATURES_TRAFFIC_BUCKETS_H
#define LL_FEATURES_TRAFFIC_BUCKETS_H

#include "livelink/base.h"

typedef struct ll__buckets {
    size_t item_size;
    uint32_t count, capacity, bucket_count;
    char *gathered, *sorted;
    uint32_t *keys;   /* The bucket of each gathered item. */
    uint32_t *starts; /* Of each bucket in `sorted`, and then the end. */
} ll__buckets;

void ll__buckets_reset(ll__buckets *buckets, size_t item_size, uint32_t bucket_count);
void *ll__buckets_add(ll__buckets *buckets, uint32_t bucket); /* Returns an item to fill in. */
void ll__buckets_sort(ll__buckets *buckets); /* A bucket keeps the order of adding. */
void ll__buckets_free(ll__buckets *buckets);

static inline void *ll__buckets_get(const ll__buckets *buckets, uint32_t bucket, uint32_t *count) {
    *count = buckets->starts[bucket + 1] - buckets->starts[bucket];
    return buckets->sorted + buckets->starts[bucket] * buckets->item_size;
}

#endif
