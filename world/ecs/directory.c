/* A key is in its home bucket, or in the first after it that had room. Nothing moves between
 * buckets when a key leaves; a search ends at the first bucket that no key has passed. */
#include "world/ecs/directory.h"

#include <assert.h>
#include <string.h>

#include "world/base/guid.h"
#include "world/base/pages.h"

/* Keys for each bucket, on average: at most, and once it has grown. Few buckets fill up. */
enum { LOAD_MAX = 9, LOAD_GROWN = 6 };
enum { LOOK_AHEAD = 32 }; /* Enough for a load from memory to arrive. */

static_assert(sizeof(ll__bucket) == 64, "a bucket is one cache line");

static uint8_t tag_of(uint64_t key) {
    uint8_t tag = (uint8_t)(ll__directory_hash(key) >> 24);
    return tag ? tag : 1;
}

static ll__bucket *after(const ll__directory *directory, ll__bucket *bucket) {
    return ++bucket < directory->buckets + directory->bucket_count ? bucket : directory->buckets;
}

/* Compares all the tags at once, as two words in which a match leaves a zero byte. */
static inline bool has_tag(const ll__bucket *bucket, uint8_t tag) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t first, last;
    memcpy(&first, bucket->tags, sizeof first);
    memcpy(&last, bucket->tags + LL__BUCKET_SEATS - sizeof last, sizeof last);
    first ^= ones * tag;
    last ^= ones * tag;
    return (((first - ones) & ~first) | ((last - ones) & ~last)) & (ones << 7);
}

uint32_t ll__directory_find(const ll__directory *directory, uint64_t key) {
    if (!directory->buckets) return LL__NO_INDEX;
    uint8_t tag = tag_of(key);
    ll__bucket *home = ll__directory_home(directory, key), *bucket = home;
    do {
        for (uint32_t seat = 0, seats = has_tag(bucket, tag) ? bucket->count : 0; seat < seats;
             seat++)
            if (bucket->tags[seat] == tag && directory->keys.items[bucket->indexes[seat]] == key)
                return bucket->indexes[seat];
    } while (bucket->passed && (bucket = after(directory, bucket)) != home);
    return LL__NO_INDEX;
}

static inline void seat_key(const ll__directory *directory, uint64_t key, uint32_t index) {
    ll__bucket *bucket = ll__directory_home(directory, key);
    for (; bucket->count == LL__BUCKET_SEATS; bucket = after(directory, bucket))
        bucket->passed += bucket->passed < UINT16_MAX;
    uint32_t seat = bucket->count++;
    bucket->indexes[seat] = index;
    bucket->tags[seat] = tag_of(key);
}

static void extend_keys(ll__directory *directory, uint32_t count) {
    ll_vec_reserve(&directory->keys, count);
    while (directory->keys.count < count)
        directory->keys.items[directory->keys.count++] = 0;
}

/* Enters a key unless it is there. `table` is a copy of the directory that no store can alias, and
 * so stays in registers. */
static inline bool enter(ll__directory *directory, const ll__directory *table, uint64_t key,
                         uint32_t index) {
    const ll__bucket *home = ll__directory_home(table, key);
    bool may_be_there = has_tag(home, tag_of(key)) || home->passed;
    if (may_be_there && ll__directory_find(directory, key) != LL__NO_INDEX) return false;
    seat_key(table, key, index);
    if (index >= directory->keys.count) extend_keys(directory, index + 1);
    directory->keys.items[index] = key;
    return true;
}

static inline uint64_t look_ahead(const ll__directory *table, ll_guid guid) {
    uint64_t key = ll_guid_key(guid);
    __builtin_prefetch(ll__directory_home(table, key));
    return key;
}

uint32_t ll__directory_add(ll__directory *directory, const ll_guid *guids,
                           const ll_entity *entities, uint32_t count) {
    assert(directory->count + count <= directory->bucket_count * LOAD_MAX);
    const ll__directory table = {directory->buckets, .bucket_count = directory->bucket_count};
    uint64_t keys[LOOK_AHEAD];
    for (uint32_t i = 0; i < count && i < LOOK_AHEAD; i++)
        keys[i] = look_ahead(&table, guids[i]);
    uint32_t done = 0;
    for (; done < count; done++) {
        uint64_t *key = &keys[done % LOOK_AHEAD];
        if (!enter(directory, &table, *key, entities[done].index)) break;
        if (done + LOOK_AHEAD < count) *key = look_ahead(&table, guids[done + LOOK_AHEAD]);
    }
    directory->count += done;
    return done;
}

static bool unseat(ll__bucket *bucket, uint32_t index) {
    for (uint32_t seat = 0; seat < bucket->count; seat++) {
        if (bucket->indexes[seat] != index) continue;
        uint32_t last = --bucket->count;
        bucket->indexes[seat] = bucket->indexes[last];
        bucket->tags[seat] = bucket->tags[last];
        bucket->tags[last] = 0;
        return true;
    }
    return false;
}

void ll__directory_remove(ll__directory *directory, uint32_t index) {
    ll__bucket *bucket = ll__directory_home(directory, directory->keys.items[index]);
    for (; !unseat(bucket, index); bucket = after(directory, bucket))
        bucket->passed -= bucket->passed < UINT16_MAX;
    directory->keys.items[index] = 0;
    directory->count--;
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
    ll_vec_reserve(&directory->keys, count);
    free_buckets(directory);
    size_t buckets = count / LOAD_GROWN + 1;
    directory->buckets =
        (is_paged(buckets) ? ll_pages_take : ll_alloc)(buckets * sizeof(ll__bucket));
    directory->bucket_count = (uint32_t)buckets;

    const uint64_t *keys = directory->keys.items;
    for (uint32_t index = 0; index < directory->keys.count; index++) {
        if (index + LOOK_AHEAD < directory->keys.count)
            ll__directory_prefetch(directory, keys[index + LOOK_AHEAD]);
        if (keys[index]) seat_key(directory, keys[index], index);
    }
}

void ll__directory_free(ll__directory *directory) {
    free_buckets(directory);
    ll_vec_free(&directory->keys);
    *directory = (ll__directory){0};
}
