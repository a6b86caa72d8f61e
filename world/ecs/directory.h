/* Which index each entity has, by its GUID's key. A map would do, but entities arrive by the
 * hundred thousand, and this is several times smaller where it is written at random: a bucket is
 * one cache line, which holds a dozen indexes and a byte of each one's hash. Zeroed is empty. */
#ifndef LL_ECS_DIRECTORY_H
#define LL_ECS_DIRECTORY_H

#include "livelink/world.h"
#include "world/base/vec.h"

enum { LL__BUCKET_SEATS = 12 };

#define LL__NO_INDEX UINT32_MAX

typedef struct ll__bucket {
    uint8_t tags[LL__BUCKET_SEATS]; /* 0 from `count` on. */
    uint16_t count;
    uint16_t passed; /* Keys that found it full, and are in a later bucket. Sticks at the top. */
    uint32_t indexes[LL__BUCKET_SEATS];
} ll__bucket;

typedef struct ll__directory {
    ll__bucket *buckets;
    uint32_t bucket_count, count;
    LL_VEC(uint64_t) keys; /* By index; 0 where there is no entity. */
} ll__directory;

/* Makes room for `count` keys in all, with indexes below that. */
void ll__directory_reserve(ll__directory *directory, size_t count);
uint32_t ll__directory_find(const ll__directory *directory, uint64_t key); /* Or LL__NO_INDEX. */
/* Enters each entity under its GUID, and stops at one that is there already. Returns how many it
 * entered. There must be room. */
uint32_t ll__directory_add(ll__directory *directory, const ll_guid *guids,
                           const ll_entity *entities, uint32_t count);
void ll__directory_remove(ll__directory *directory, uint32_t index);
void ll__directory_free(ll__directory *directory);

/* Keys are hashes already, or serial numbers, which this spreads evenly. */
static inline uint64_t ll__directory_hash(uint64_t key) {
    return key * 0x9e3779b97f4a7c15U;
}

static inline ll__bucket *ll__directory_home(const ll__directory *directory, uint64_t key) {
    return directory->buckets + ((ll__directory_hash(key) >> 32) * directory->bucket_count >> 32);
}

/* A hint that the key will be wanted soon. GCC drops calls to it unless it is inlined first. */
__attribute__((always_inline)) static inline void
ll__directory_prefetch(const ll__directory *directory, uint64_t key) {
    if (directory->buckets) __builtin_prefetch(ll__directory_home(directory, key));
}

#endif
