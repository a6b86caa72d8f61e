/* Several files in one input, as `tail -n +1` prints them: a line "==> PATH <==" starts each,
 * except the first, which the target names. */
#ifndef TESTS_FUZZ_BUNDLE_H
#define TESTS_FUZZ_BUNDLE_H

#include "world/base/host.h"
#include "world/base/json.h"
#include "world/base/path.h"
#include "world/base/vec.h"

typedef struct bundled_file {
    ll_path path;
    ll_text content;
} bundled_file;

typedef struct bundle {
    ll_host host; /* Serves the files, and points back here. */
    LL_VEC(bundled_file) files;
    uint64_t draws;
} bundle;

void bundle_open(bundle *self, const char *first_path, ll_span input);
void bundle_put(bundle *self, const char *path, ll_span content); /* Replaces one that is there. */
void bundle_close(bundle *self);

static inline ll_span span_of(const ll_text *text) {
    return (ll_span){ll_text_string(text), text->size};
}

/* Takes what comes before the first `separator` off `rest`, and the separator too. */
ll_span span_cut(ll_span *rest, const char *separator);

#endif
