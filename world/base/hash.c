/* XXH3, whose output has been frozen since xxHash 0.8.0. */
#include "world/base/hash.h"

#include <string.h>
#include <xxhash.h>

uint64_t ll_hash_bytes(const void *data, size_t size) {
    uint64_t hash = XXH3_64bits(data, size) & (UINT64_MAX >> 1);
    return hash ? hash : 1;
}

uint64_t ll_hash_text(const char *text) {
    return ll_hash_bytes(text, strlen(text));
}
