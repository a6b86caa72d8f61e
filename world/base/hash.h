/* Hashes that are the same in every process. Recordings and GUIDs depend on these values. */
#ifndef LL_BASE_HASH_H
#define LL_BASE_HASH_H

#include "livelink/base.h"

/* XXH3, cut to 63 bits and never 0: the top bit is left to mark spawned GUIDs. */
uint64_t ll_hash_bytes(const void *data, size_t size);
uint64_t ll_hash_text(const char *text);

/* Folds `value` into `hash`; the order matters. */
static inline uint64_t ll_hash_mix(uint64_t hash, uint64_t value) {
    uint64_t x = (hash ^ (hash >> 29)) * 0x9e3779b97f4a7c15u + value + 1;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93u;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93u;
    return x ^ (x >> 32);
}

#endif
