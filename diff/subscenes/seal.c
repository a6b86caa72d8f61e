#include "diff/subscenes/seal.h"

#include <inttypes.h>
#include <stdio.h>

#include "world/base/hash.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "baked files are copied as they are");

typedef struct seal {
    char magic[4];
    uint32_t format;
    uint64_t checksum;
} seal;

static const struct {
    const char *magic, *extension, *noun;
} KINDS[] = {
    [LL_BAKED_SECTION] = {"LLSC", "section", "a baked section"},
    [LL_BAKED_IDS] = {"LLID", "ids", "a table of ids"},
    [LL_BAKED_MANIFEST] = {"LLMF", "manifest", "a subscene's manifest"},
    [LL_BAKED_PACKAGE] = {"LLPK", "baked", "a baked scene"},
};

ll_file_name ll_baked_file_name(ll_baked_kind kind, uint64_t key) {
    ll_file_name name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 ".%s", key, KINDS[kind].extension);
    return name;
}

static uint64_t checksum_of(const ll_text *file) {
    return ll_hash_bytes(ll_sealed(file).data, ll_sealed(file).size);
}

void ll_seal_begin(ll_text *out, ll_baked_kind kind) {
    seal head = {.format = LL_BAKED_FORMAT};
    memcpy(head.magic, KINDS[kind].magic, sizeof head.magic);
    ll_text_truncate(out, 0);
    ll_text_append(out, &head, sizeof head);
}

uint64_t ll_seal_end(ll_text *out) {
    return ((seal *)out->data)->checksum = checksum_of(out);
}

uint64_t ll_seal_checksum(const ll_text *file) {
    return ((const seal *)file->data)->checksum;
}

bool ll_seal_check(const ll_text *file, ll_baked_kind kind, ll_error *error) {
    const seal *head = (const seal *)file->data;
    if (file->size < sizeof *head || memcmp(head->magic, KINDS[kind].magic, 4) != 0)
        return ll_fail(error, LL_ERROR_SYNTAX, "it is not %s", KINDS[kind].noun);
    if (head->format > LL_BAKED_FORMAT)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "it has format %u, and this livelink reads up to %d; use a newer livelink",
                       head->format, LL_BAKED_FORMAT);
    return (head->format > 0 && head->checksum == checksum_of(file)) ||
           ll_fail(error, LL_ERROR_SYNTAX, "it is damaged: its checksum is wrong");
}
