/* The fuzz targets. Each gives an input to one of our parsers, uses what comes out, and aborts if a
 * promise is broken. It returns whether the input was accepted. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "diff/link.h"
#include "tests/fuzz/bundle.h"

typedef bool fuzz_fn(ll_span input);

fuzz_fn fuzz_scene, fuzz_gltf, fuzz_unity, fuzz_wav; /* sources.c */
fuzz_fn fuzz_request, fuzz_journal;                  /* service.c */
fuzz_fn fuzz_recording, fuzz_keyframe, fuzz_section; /* stored.c */

typedef struct fuzz_target {
    const char *name;
    fuzz_fn *run;
    bool binary;
} fuzz_target;

const fuzz_target *fuzz_target_named(const char *name); /* Exits if there is none. */

/* --- The promises: checks.c --- */

/* `detail` may be NULL. */
void fuzz_require(bool holds, const char *promise, const char *detail);
void fuzz_require_json(ll_span text);
/* As ll_link_open. A refusal must give a cause. */
ll_link *fuzz_open(const ll_link_desc *desc);
/* The world is sound, can be written out and takes a few ticks. */
void fuzz_use_world(ll_link *link);
/* That, and the scene can be written out, and converts afresh to the same. */
void fuzz_use_link(ll_link *link);

#endif
