/* A key is in its home bucket, or in the first after it that had room. Nothing moves between
 * buckets when a key leaves; a search ends at the first bucket that no key has passed. */
#include "world/ecs/directory.h"

#include <assert.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "world/base/pages.h"

/* Keys for each bucket, on average: at most, and once it has grown. Few buckets fill up. */
enum { LOAD_MAX = 9, LOAD_GROWN = 6 };
enum { ARRIVALS_MAX = 256 }; /* Keys that are worked out at a time. */
enum { LOOK_AHEAD = 16 };    /* Enough for a load from memory to arrive. */

enum { INDEX_BITS = 24, ALL_TAKEN = (1 << LL__BUCKET_SEATS) - 1 };

static_assert(LL_ENTITIES_MAX <= 1 << INDEX_BITS, "an index leaves a byte free");
static_assert(sizeof(ll__bucket) == 64, "a bucket is one cache line");

static inline uint8_t tag_of(uint64_t hash) {
    return (uint8_t)(hash >> 24);
}

/* So that a key that only shares a tag seldom has its whole hash fetched. */
static inline uint32_t mark_of(uint64_t hash) {
    return (uint32_t)(hash >> 16) << INDEX_BITS;
}

static ll__bucket *after(const ll__directory *directory, ll__bucket *bucket) {
    return ++bucket < directory->buckets + directory->bucket_count ? bucket : directory->buckets;
}

/* A bit for each taken seat that has the tag. */
static inline uint32_t seats_tagged(const ll__bucket *bucket, uint8_t tag) {
#if defined(__SSE2__)
    __m128i tags = _mm_loadu_si128((const void *)bucket);
    uint32_t seats = (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(tags, _mm_set1_epi8((char)tag)));
#else
    uint32_t seats = 0;
    for (uint32_t seat = 0; seat < LL__BUCKET_SEATS; seat++)
        seats |= (uint32_t)(bucket->tags[seat] == tag) << seat;
#endif
    return seats & bucket->taken;
}

static uint32_t find_hash(const ll__directory *directory, uint64_t hash) {
    ll__bucket *home = ll__directory_home(directory, hash), *bucket = home;
    do {
        for (uint32_t seats = seats_tagged(bucket, tag_of(hash)); seats; seats &= seats - 1) {
            uint32_t index = bucket->indexes[__builtin_ctz(seats)] ^ mark_of(hash);
            if (index >> INDEX_BITS == 0 && directory->hashes.items[index] == hash) return index;
        }
    } while (bucket->passed && (bucket = after(directory, bucket)) != home);
    return LL__NO_INDEX;
}

uint32_t ll__directory_find(const ll__directory *directory, ll_guid guid) {
    return directory->buckets ? find_hash(directory, ll__directory_hash(guid)) : LL__NO_INDEX;
}

/* The bucket has a free seat. */
static inline void sit(ll__bucket *bucket, uint64_t hash, uint32_t index) {
    uint32_t next = bucket->taken + 1U;
    int seat = __builtin_ctz(next);
    bucket->taken |= (uint16_t)next;
    bucket->indexes[seat] = index | mark_of(hash);
    bucket->tags[seat] = tag_of(hash);
}

static void find_seat(const ll__directory *directory, uint64_t hash, uint32_t index) {
    ll__bucket *bucket = ll__directory_home(directory, hash);
    for (; bucket->taken == ALL_TAKEN; bucket = after(directory, bucket))
        bucket->passed += bucket->passed < UINT16_MAX;
    sit(bucket, hash, index);
}

/* Keys on their way in. Their homes load while the rest are worked out. */
typedef struct arrivals {
    uint64_t hashes[ARRIVALS_MAX];
    ll__bucket *homes[ARRIVALS_MAX];
    const ll_entity *entities;
    size_t count;
    ll__pending_copy copy;
} arrivals;

static void find_homes(const ll__directory *directory, const ll_guid *guids,
                       arrivals *restrict keys) {
    for (size_t i = 0; i < keys->count; i++) {
        keys->hashes[i] = ll__directory_hash(guids[i]);
        keys->homes[i] = ll__directory_home(directory, keys->hashes[i]);
        __builtin_prefetch(keys->homes[i]);
    }
}

/* Nearly always, a key's home has room and shows at a glance that the key is new. Enters such keys
 * from `i` on, and returns where it stopped. */
static size_t enter_plain(uint64_t *hashes, const arrivals *restrict keys, size_t i) {
    for (; i < keys->count; i++) {
        ll__bucket *home = keys->homes[i];
        uint64_t hash = keys->hashes[i];
        if (home->taken == ALL_TAKEN || home->passed || seats_tagged(home, tag_of(hash))) break;
        uint32_t index = keys->entities[i].index;
        __builtin_prefetch((const void *)(keys->copy.from + i * keys->copy.stride));
        __builtin_prefetch((const void *)(keys->copy.to + i * keys->copy.stride), 1);
        sit(home, hash, index);
        hashes[index] = hash;
    }
    return i;
}

static size_t enter(const ll__directory *directory, const arrivals *keys) {
    size_t i = 0;
    while ((i = enter_plain(directory->hashes.items, keys, i)) < keys->count &&
           find_hash(directory, keys->hashes[i]) == LL__NO_INDEX) {
        find_seat(directory, keys->hashes[i], keys->entities[i].index);
        directory->hashes.items[keys->entities[i].index] = keys->hashes[i];
        i++;
    }
    return i;
}

uint32_t ll__directory_add(ll__directory *directory, const ll_guid *guids,
                           const ll_entity *entities, uint32_t count, ll__pending_copy copy) {
    assert(directory->count + count <= directory->bucket_count * LOAD_MAX);
    arrivals keys;
    uint32_t done = 0;
    for (size_t entered = ARRIVALS_MAX; entered == ARRIVALS_MAX; done += (uint32_t)entered) {
        keys.entities = entities + done;
        keys.count = count - done < ARRIVALS_MAX ? count - done : ARRIVALS_MAX;
        keys.copy = (ll__pending_copy){copy.from + done * copy.stride, copy.to + done * copy.stride,
                                       copy.stride};
        find_homes(directory, guids + done, &keys);
        entered = enter(directory, &keys);
    }
    directory->count += done;
    return done;
}

static bool unseat(ll__bucket *bucket, uint64_t hash, uint32_t index) {
    for (uint32_t seats = seats_tagged(bucket, tag_of(hash)); seats; seats &= seats - 1) {
        if (bucket->indexes[__builtin_ctz(seats)] != (index | mark_of(hash))) continue;
        bucket->taken ^= (uint16_t)(seats & -seats);
        return true;
    }
    return false;
}

void ll__directory_remove(ll__directory *directory, uint32_t index) {
    uint64_t hash = directory->hashes.items[index];
    ll__bucket *bucket = ll__directory_home(directory, hash);
    for (; !unseat(bucket, hash, index); bucket = after(directory, bucket))
        bucket->passed -= bucket->passed < UINT16_MAX;
    directory->hashes.items[index] = 0;
    directory->count--;
}

void ll__directory_cover(ll__directory *directory, uint32_t index_limit) {
    if (index_limit) ll_vec_cover(&directory->hashes, index_limit - 1);
}

/* A small table stays in the cache, however it is aligned. */
static bool is_paged(size_t buckets) {
    return buckets * sizeof(ll__bucket) >= LL_HUGE_PAGE_BYTES / 4;
}

static void free_buckets(const ll__directory *directory) {
    if (is_paged(directory->bucket_count))
        ll_pages_give_back(directory->buckets, directory->bucket_count * sizeof(ll__bucket));
    else
        ll_free(directory->buckets);
}

void ll__directory_reserve(ll__directory *directory, size_t count) {
    if (count <= (size_t)directory->bucket_count * LOAD_MAX) return;
    ll_vec_reserve(&directory->hashes, count);
    free_buckets(directory);
    size_t buckets = count / LOAD_GROWN + 1;
    directory->buckets =
        (is_paged(buckets) ? ll_pages_take : ll_alloc)(buckets * sizeof(ll__bucket));
    directory->bucket_count = (uint32_t)buckets;

    const uint64_t *hashes = directory->hashes.items;
    for (uint32_t index = 0; index < directory->hashes.count; index++) {
        if (index + LOOK_AHEAD < directory->hashes.count)
            __builtin_prefetch(ll__directory_home(directory, hashes[index + LOOK_AHEAD]));
        if (hashes[index]) find_seat(directory, hashes[index], index);
    }
}

void ll__directory_free(ll__directory *directory) {
    free_buckets(directory);
    ll_vec_free(&directory->hashes);
    *directory = (ll__directory){0};
}
