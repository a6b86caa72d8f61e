/* A host that passes on to another, and remembers what it learnt of each file. A link reads through
 * one, so that a recording can begin at any time and still hold all that the link rests on. */
#ifndef LL_RECORDING_TAP_H
#define LL_RECORDING_TAP_H

#include "world/base/host.h"
#include "world/base/json.h"
#include "world/base/map.h"
#include "world/base/vec.h"

/* Past this many files, further ones are passed on and told of, but not remembered. */
enum { LL_TAP_FILES_MAX = 1 << 18 };

typedef struct ll_tapped_file {
    const char *path;
    bool exists;
    uint64_t hash; /* Of its content; 0 unless it was read. */
    bool saved;    /* It was read as it is saved, which is kept apart. */
} ll_tapped_file;

typedef struct ll_tap {
    ll_host host; /* Points back here. */
    const ll_host *inner;
    LL_VEC(ll_tapped_file) files; /* In the order first asked for. */
    ll_map numbers;               /* From a path's hash to one more than its index. */
    /* Told of every read, with `content`, and of news about what exists or is saved. May be NULL.
     * `changed`: it has come, gone or been rewritten. */
    void (*seen)(void *context, const ll_tapped_file *file, const ll_span *content, bool changed);
    void *context;
} ll_tap;

void ll_tap_init(ll_tap *tap, const ll_host *inner);
void ll_tap_free(ll_tap *tap);
/* Appends a file that was read. False if the disk no longer has what was read then. */
bool ll_tap_read_again(const ll_tap *tap, const ll_tapped_file *file, ll_text *content);

#endif
