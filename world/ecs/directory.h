/* Which index each entity has, by its GUID's key. A map would do, but entities arrive by the
 * hundred thousand, and this is several times smaller where it is written at random: a bucket is
 * one cache line, which holds a dozen indexes and two bytes of each one's hash. Zeroed is empty. */
#ifndef LL_ECS_DIRECTORY_H
#define LL_ECS_DIRECTORY_H

#include "livelink/world.h"
#include "world/base/guid.h"
#include "world/base/vec.h"

enum { LL__BUCKET_SEATS = 12 };

#define LL__NO_INDEX UINT32_MAX

typedef struct ll__bucket {
    uint8_t tags[LL__BUCKET_SEATS];
    uint16_t taken;  /* A bit for each seat. */
    uint16_t passed; /* Keys that found it full, and are in a later bucket. Sticks at the top. */
    uint32_t indexes[LL__BUCKET_SEATS]; /* Each with a second byte of the hash above it. */
} ll__bucket;

typedef struct ll__directory {
    ll__bucket *buckets;
    uint32_t bucket_count, count;
    LL_VEC(uint64_t) hashes; /* By index; 0 where there is no entity. */
} ll__directory;

/* A column that is about to be copied, with a value for each key. Entering keys leaves memory idle,
 * so both its ends are fetched meanwhile. Zeroed is none. */
typedef struct ll__pending_copy {
    uintptr_t from, to;
    size_t stride;
} ll__pending_copy;

/* One makes room for `count` keys in all, and the other for indexes below a limit. */
void ll__directory_reserve(ll__directory *directory, size_t count);
void ll__directory_cover(ll__directory *directory, uint32_t index_limit);
uint32_t ll__directory_find(const ll__directory *directory, ll_guid guid); /* Or LL__NO_INDEX. */
/* Enters each entity under its GUID, and stops at one that is there already. Returns how many it
 * entered. There must be room. */
uint32_t ll__directory_add(ll__directory *directory, const ll_guid *guids,
                           const ll_entity *entities, uint32_t count, ll__pending_copy copy);
void ll__directory_remove(ll__directory *directory, uint32_t index);
void ll__directory_free(ll__directory *directory);

/* A key is a hash already, or has a serial number in it, which this spreads evenly. No two keys
 * have the same, and only null has 0. */
static inline uint64_t ll__directory_hash(ll_guid guid) {
    return ll_guid_key(guid) * 0x9e3779b97f4a7c15U;
}

static inline ll__bucket *ll__directory_home(const ll__directory *directory, uint64_t hash) {
    return directory->buckets + ((hash >> 32) * directory->bucket_count >> 32);
}

#endif
