#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

static const fuzz_target TARGETS[] = {
    {"scene", fuzz_scene, false},      {"request", fuzz_request, false},
    {"gltf", fuzz_gltf, false},        {"unity", fuzz_unity, false},
    {"journal", fuzz_journal, false},  {"recording", fuzz_recording, false},
    {"keyframe", fuzz_keyframe, true}, {"section", fuzz_section, true},
    {"wav", fuzz_wav, true},
};

const fuzz_target *fuzz_target_named(const char *name) {
    for (size_t i = 0; name && i < LL_COUNT(TARGETS); i++)
        if (strcmp(TARGETS[i].name, name) == 0) return &TARGETS[i];
    (void)fputs("name one of these targets:", stderr);
    for (size_t i = 0; i < LL_COUNT(TARGETS); i++)
        (void)fprintf(stderr, " %s", TARGETS[i].name);
    (void)fputc('\n', stderr);
    exit(2);
}
