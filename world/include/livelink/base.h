/* The vocabulary that every other header shares: errors, memory, strings, blobs, lists, GUIDs. */
#ifndef LIVELINK_BASE_H
#define LIVELINK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LL_VERSION "0.1.0"
/* The number in the shared library's name. What was built for one runs with any later release that
 * has the same. */
#define LL_ABI_VERSION 1

#if defined(__GNUC__)
#define LL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define LL_PRAGMA(text) _Pragma(#text)
#else
#define LL_PRINTF(format_at, first_at)
#define LL_PRAGMA(text)
#endif

/* What is declared between these has C linkage and is exported. Nothing else is. */
#ifdef __cplusplus
#define LL_API_BEGIN LL_PRAGMA(GCC visibility push(default)) extern "C" {
#define LL_API_END \
    }              \
    LL_PRAGMA(GCC visibility pop)
#else
#define LL_API_BEGIN LL_PRAGMA(GCC visibility push(default))
#define LL_API_END LL_PRAGMA(GCC visibility pop)
#endif

/* Ends each struct that callers fill in. Leave it zero, as any initialiser does. A later release
 * takes its new fields from this room, with zero as their default, so no size or offset changes. */
#define LL_RESERVED(words) uint64_t reserved[words]

LL_API_BEGIN

/* --- Errors --- */

typedef enum ll_code {
    LL_OK,
    LL_ERROR_SYNTAX,    /* Not the format that was asked for. */
    LL_ERROR_INVALID,   /* Well formed, but not an allowed operation or value. */
    LL_ERROR_NOT_FOUND, /* No such object or entity. */
    LL_ERROR_CONFLICT,  /* Would overwrite something that the caller has not seen. */
    LL_ERROR_LIMIT,     /* Over a named bound. */
    LL_ERROR_FILE,      /* A file could not be read or written, or its path is forbidden. */
} ll_code;

enum { LL_MESSAGE_BYTES_MAX = 512, LL_POINTER_BYTES_MAX = 512, LL_PATH_BYTES_MAX = 1024 };

/* A function that fails returns false or NULL and fills all of this; on success it is untouched. */
typedef struct ll_error {
    ll_code code;
    char message[LL_MESSAGE_BYTES_MAX]; /* "expected a number, got a string" */
    char path[LL_POINTER_BYTES_MAX];    /* JSON Pointer to the offending value, or "". */
    char file[LL_PATH_BYTES_MAX];       /* From the project root, or "". */
    uint32_t line, column;              /* From 1, the column in characters; 0 when unknown. */
} ll_error;

/* Resets *error to a code and a message. Returns false, for `return ll_fail(...)`. The message
 * is always one line of valid UTF-8: control characters in it are spelled as escapes. */
bool ll_fail(ll_error *error, ll_code code, const char *format, ...) LL_PRINTF(3, 4);

/* --- Memory ---
 * Input sizes are bounded before anything is allocated for them, so these never return NULL: when
 * the system has no memory left, they say so and end the process. */

void *ll_alloc(size_t bytes); /* Zeroed. */
void *ll_realloc(void *memory, size_t bytes);
void ll_free(void *memory);

/* --- Strings and blobs ---
 * Immutable, counted, and stored once for each content in their pool, so equal pointers mean equal
 * content. NULL is the empty one. Any thread may read or retain; only the thread that owns the
 * pool makes or releases, and not while a parallel system runs. */

typedef struct ll_pool ll_pool;
typedef struct ll_blob ll_blob;
typedef struct ll_blob ll_string; /* A blob of UTF-8. */

/* The caller owns one count of the result. 4 GiB or more gives the empty one. */
const ll_blob *ll_blob_make(ll_pool *pool, const void *data, size_t size);
const ll_blob *ll_blob_retain(const ll_blob *blob);
void ll_blob_release(const ll_blob *blob);
const void *ll_blob_data(const ll_blob *blob); /* Aligned to 8 bytes, and followed by a NUL. */
size_t ll_blob_size(const ll_blob *blob);
uint64_t ll_blob_hash(const ll_blob *blob); /* Of the content; 0 for the empty one alone. */

const ll_string *ll_string_make(ll_pool *pool, const char *text);
const char *ll_string_text(const ll_string *string); /* Never NULL. */

/* --- Lists ---
 * A dynamic buffer: the storage of a `list` field. Zeroed is empty. It owns `items`. */

typedef struct ll_list {
    void *items;
    uint32_t count, capacity;
} ll_list;

void *ll_list_push(ll_list *list, size_t item_size); /* Appends a zeroed item and returns it. */
void ll_list_remove(ll_list *list, size_t item_size, uint32_t index); /* Keeps the order. */
void ll_list_free(ll_list *list); /* Frees the buffer, not what its items own. */

/* --- GUIDs ---
 * The lasting name of an object or entity, and the storage of every reference to one. Both halves
 * are hashes of the spelling (or the serial number of a spawned entity), so a GUID is plain data
 * that means the same in every process. A reference is null while nothing has its GUID, and bound
 * again as soon as something does. Zeroed is null. */

typedef struct ll_guid {
    uint64_t owner, member;
} ll_guid;

static inline bool ll_guid_is_null(ll_guid guid) {
    return guid.owner == 0;
}

static inline bool ll_guid_equal(ll_guid a, ll_guid b) {
    return a.owner == b.owner && a.member == b.member;
}

/* The GUID spelled `text`, such as "ship", "e1/gun" or "~17"; null if that is not a GUID. */
ll_guid ll_guid_parse(const char *text);

LL_API_END

#endif
