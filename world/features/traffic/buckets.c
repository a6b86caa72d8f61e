#include "world/features/traffic/buckets.h"

#include <string.h>

static void grow(ll__buckets *buckets) {
    buckets->capacity = buckets->capacity ? buckets->capacity * 2 : 64;
    buckets->gathered = ll_realloc(buckets->gathered, buckets->capacity * buckets->item_size);
    buckets->sorted = ll_realloc(buckets->sorted, buckets->capacity * buckets->item_size);
    buckets->keys = ll_realloc(buckets->keys, buckets->capacity * sizeof(uint32_t));
}

void ll__buckets_reset(ll__buckets *buckets, size_t item_size, uint32_t bucket_count) {
    size_t bytes = ((size_t)bucket_count + 2) * sizeof(uint32_t);
    if (!buckets->starts || bucket_count != buckets->bucket_count)
        buckets->starts = ll_realloc(buckets->starts, bytes);
    memset(buckets->starts, 0, bytes);
    buckets->item_size = item_size;
    buckets->bucket_count = bucket_count;
    buckets->count = 0;
    if (!buckets->capacity) grow(buckets);
}

/* Counts are kept two places on, so that placing the items leaves each start where it belongs. */
void *ll__buckets_add(ll__buckets *buckets, uint32_t bucket) {
    if (buckets->count == buckets->capacity) grow(buckets);
    buckets->starts[bucket + 2]++;
    buckets->keys[buckets->count] = bucket;
    return buckets->gathered + buckets->count++ * buckets->item_size;
}

void ll__buckets_sort(ll__buckets *buckets) {
    size_t size = buckets->item_size;
    for (uint32_t i = 2; i <= buckets->bucket_count; i++)
        buckets->starts[i] += buckets->starts[i - 1];
    for (uint32_t i = 0; i < buckets->count; i++) {
        uint32_t place = buckets->starts[buckets->keys[i] + 1]++;
        memcpy(buckets->sorted + place * size, buckets->gathered + i * size, size);
    }
}

void ll__buckets_free(ll__buckets *buckets) {
    ll_free(buckets->gathered);
    ll_free(buckets->sorted);
    ll_free(buckets->keys);
    ll_free(buckets->starts);
    *buckets = (ll__buckets){0};
}
