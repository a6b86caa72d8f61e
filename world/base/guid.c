/* A GUID has exactly one spelling, and each half that is not 0 or a serial number is the
 * ll_blob_hash of its string in the pool. */
#include "world/base/guid.h"

#include <assert.h>
#include <string.h>

#include "world/base/number.h"
#include "world/base/pool.h"
#include "world/base/utf8.h"

/* A spelling taken apart. The owner's text is the first `owner_size` bytes of the spelling. */
typedef struct halves {
    uint64_t serial; /* Of a spawned entity, whose `owner_size` is 0. */
    size_t owner_size, member_size;
    char member[LL_GUID_BYTES_MAX];
} halves;

static bool is_id_byte(char byte) {
    /* A bit for each of - 0-9, and A-Z _ a-z. Ids are random, so a test for each kind would be
     * guessed wrong half the time. */
    static const uint64_t BITS[4] = {0x03ff200000000000U, 0x07fffffe87fffffeU};
    return BITS[(unsigned char)byte / 64] >> (unsigned char)byte % 64 & 1;
}

/* The size of the id that starts `text`; 0 if there is none, or it is too long. */
static size_t id_size(const char *text) {
    size_t size = 0;
    while (size <= LL_ID_BYTES_MAX && is_id_byte(text[size]))
        size++;
    return size <= LL_ID_BYTES_MAX ? size : 0;
}

bool ll_id_valid(const char *text) {
    size_t size = text ? id_size(text) : 0;
    return size > 0 && text[size] == '\0';
}

/* Any number of "/id", then perhaps one "#key". */
static bool member_valid(const char *member) {
    while (*member == '/') {
        size_t size = id_size(member + 1);
        if (!size) return false;
        member += 1 + size;
    }
    return *member == '\0' || (*member == '#' && ll_id_valid(member + 1));
}

bool ll_guid_half_valid(ll_guid_half half, const char *data, size_t size) {
    size_t plain = 0;
    while (half == LL_GUID_OWNER && plain < size && is_id_byte(data[plain]))
        plain++;
    if (plain > 0 && plain == size) return size <= LL_ID_BYTES_MAX;
    char text[LL_GUID_BYTES_MAX];
    if (size >= sizeof text || memchr(data, '\0', size)) return false;
    memcpy(text, data, size);
    text[size] = '\0';
    if (half == LL_GUID_MEMBER) return member_valid(text);
    return size > 1 && text[size - 1] == ':';
}

/* Returns what follows the number, or NULL if it is 0, starts with 0 or is too large. */
static const char *read_serial(const char *digits, uint64_t *serial) {
    if (*digits < '1' || *digits > '9') return NULL;
    for (; ll_is_digit(*digits); digits++) {
        uint64_t digit = (uint64_t)(*digits - '0');
        if (*serial > (LL_GUID_SPAWNED - 1 - digit) / 10) return NULL;
        *serial = *serial * 10 + digit;
    }
    return digits;
}

static bool split(const char *text, halves *parts) {
    if (!text || strnlen(text, LL_GUID_BYTES_MAX) == LL_GUID_BYTES_MAX) return false;
    parts->serial = 0;
    parts->owner_size = parts->member_size = 0;
    const char *colon = strrchr(text, ':');
    const char *rest = NULL;
    if (colon) {
        if (colon == text) return false;
        rest = colon + 1;
        parts->owner_size = (size_t)(rest - text);
        if (*rest && *rest != '#') parts->member[parts->member_size++] = '/';
    } else if (*text == '~') {
        rest = read_serial(text + 1, &parts->serial);
        if (!rest) return false;
    } else {
        parts->owner_size = id_size(text);
        if (!parts->owner_size) return false;
        rest = text + parts->owner_size;
    }
    size_t size = strlen(rest);
    memcpy(parts->member + parts->member_size, rest, size + 1);
    parts->member_size += size;
    return member_valid(parts->member);
}

ll_guid ll_guid_parse(const char *text) {
    halves parts;
    if (!split(text, &parts)) return (ll_guid){0};
    return (ll_guid){
        parts.serial ? LL_GUID_SPAWNED | parts.serial : ll_hash_bytes(text, parts.owner_size),
        parts.member_size ? ll_hash_bytes(parts.member, parts.member_size) : 0,
    };
}

ll_guid ll_guid_intern(ll_pool *pool, const char *text) {
    halves parts;
    if (!split(text, &parts)) return (ll_guid){0};
    return (ll_guid){
        parts.serial ? LL_GUID_SPAWNED | parts.serial
                     : ll_blob_hash(ll_blob_make(pool, text, parts.owner_size)),
        ll_blob_hash(ll_blob_make(pool, parts.member, parts.member_size)),
    };
}

static const ll_string *live_half(const ll_pool *pool, uint64_t half) {
    if (!half || (half & LL_GUID_SPAWNED)) return NULL;
    const ll_string *string = ll_pool_find(pool, half);
    assert(string && "nothing keeps this GUID's spelling alive");
    return string;
}

ll_guid ll_guid_retain(ll_pool *pool, ll_guid guid) {
    ll_blob_retain(live_half(pool, guid.owner));
    ll_blob_retain(live_half(pool, guid.member));
    return guid;
}

void ll_guid_release(ll_pool *pool, ll_guid guid) {
    ll_blob_release(live_half(pool, guid.owner));
    ll_blob_release(live_half(pool, guid.member));
}

static const char *half_text(const ll_pool *pool, uint64_t half) {
    return ll_string_text(ll_pool_find(pool, half));
}

static bool names_a_file(const char *owner) {
    return *owner && owner[strlen(owner) - 1] == ':';
}

/* Returns `text`, which is "" if the three do not fit. */
static const char *join(char text[LL_GUID_BYTES_MAX], const char *a, const char *b, const char *c) {
    text[0] = '\0';
    if (strlen(a) + strlen(b) + strlen(c) < LL_GUID_BYTES_MAX)
        stpcpy(stpcpy(stpcpy(text, a), b), c);
    return text;
}

static const char *join_serial(char text[LL_GUID_BYTES_MAX], const char *prefix, ll_guid guid,
                               const char *member) {
    char serial[LL_NUMBER_BYTES_MAX];
    serial[ll_format_uint(serial, guid.owner & ~LL_GUID_SPAWNED)] = '\0';
    return join(text, prefix, serial, member);
}

const char *ll_guid_spell(const ll_pool *pool, ll_guid guid, char text[LL_GUID_BYTES_MAX]) {
    text[0] = '\0';
    const char *member = half_text(pool, guid.member);
    if (guid.member && !*member) return text;
    if (ll_guid_is_spawned(guid)) return join_serial(text, "~", guid, member);
    const char *owner = half_text(pool, guid.owner);
    if (!*owner) return text;
    return join(text, owner, "", member + (*member == '/' && names_a_file(owner)));
}

const char *ll_guid_suffix(const ll_pool *pool, ll_guid root, ll_guid guid,
                           char text[LL_GUID_BYTES_MAX]) {
    const char *member = half_text(pool, guid.member);
    if (guid.owner == root.owner) {
        const char *above = half_text(pool, root.member);
        size_t size = strlen(above);
        if (strncmp(member, above, size) == 0 && !is_id_byte(member[size])) {
            return join(text, "", "", member + size);
        }
    }
    const char *owner = half_text(pool, guid.owner);
    if (*owner && !names_a_file(owner)) return join(text, "/", owner, member);
    if (*member == '/') return join(text, "", "", member);
    /* A spawned root or an asset has no name within a file, so its number stands in. */
    return join_serial(text, "/_", guid, member);
}
