/* What every baked file starts with: four letters that say what it is, the format's number (4
 * bytes), and a checksum of all that follows (8). docs/subscenes.md describes the formats. */
#ifndef LL_SUBSCENES_SEAL_H
#define LL_SUBSCENES_SEAL_H

#include "world/base/json.h"
#include "world/base/text.h"

enum { LL_BAKED_FORMAT = 1, LL_SEAL_BYTES = 16 };

typedef enum ll_baked_kind {
    LL_BAKED_SECTION,
    LL_BAKED_IDS,
    LL_BAKED_MANIFEST,
    LL_BAKED_PACKAGE,
} ll_baked_kind;

/* A file is named by a key, which for a section or an id table is its checksum. */
typedef struct ll_file_name {
    char text[sizeof "0123456789abcdef.manifest"];
} ll_file_name;

ll_file_name ll_baked_file_name(ll_baked_kind kind, uint64_t key);

/* Write the content between these two. The second returns the checksum. */
void ll_seal_begin(ll_text *out, ll_baked_kind kind);
uint64_t ll_seal_end(ll_text *out);
/* Fails with the cause, as the end of a sentence. Any thread may call it. */
bool ll_seal_check(const ll_text *file, ll_baked_kind kind, ll_error *error);
uint64_t ll_seal_checksum(const ll_text *file);

static inline ll_span ll_sealed(const ll_text *file) {
    return (ll_span){file->data + LL_SEAL_BYTES, file->size - LL_SEAL_BYTES};
}

#endif
